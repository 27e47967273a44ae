"""A study's folder: what was fixed when it began, and each participant's answers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import Field

from arena import InputError, Settings, format_up_to
from neuroevo.storage import migrations
from neuroevo.storage.documents import Document
from neuroevo.storage.outputs import write_json
from neuroevo.storage.run_folder import holds
from neuroevo.study.protocol import PREFERRED, Protocol
from neuroevo.study.responses import MAX_PARTICIPANTS, Question, Response, Responses, Round

FORMAT = 2

Step = Literal[
    "background",
    "before_tutorial",
    "tutorial",
    "before_round_1",
    "round_1",
    "after_round_1",
    "before_round_2",
    "round_2",
    "after_round_2",
    "final",
    "thanks",
    "left",
]
STEPS: tuple[Step, ...] = get_args(Step)
ORDINALS = ("The first teammate", "The second teammate")
"""The answers to the question of preference."""


class Manifest(Settings):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    version: str
    rules_version: int
    bots: tuple[str, str]
    bot_files: tuple[str, str]
    pilot: bool  # it has no consent text
    enrolled: int = 0  # kept here, so that the number of someone who was erased is not given again


class Participant(Settings):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    number: Annotated[int, Field(ge=1, le=MAX_PARTICIPANTS)]
    consented_on: str
    order: tuple[str, str]  # the bots of the two rounds
    step: Step = STEPS[0]
    left_early: bool = False
    withdrew: bool = False  # and so is left out of the results
    answers: dict[Step, dict[str, str]] = {}  # noqa: RUF012 (pydantic copies it)
    metrics: dict[Step, dict[str, float | None]] = {}  # noqa: RUF012

    @property
    def is_taking_part(self) -> bool:
        return self.step not in ("thanks", "left")

    @property
    def has_finished(self) -> bool:
        return not (self.is_taking_part or self.left_early)


@dataclass(frozen=True)
class StudyFolder:
    path: Path

    @property
    def exists(self) -> bool:
        return holds(self.path, "study.json")

    @property
    def protocol_file(self) -> Path:
        return self.path / "protocol.toml"

    @property
    def consent_file(self) -> Path:
        return self.path / "consent.txt"

    def participant_file(self, number: int) -> Path:
        return self.path / "participants" / f"{number:04}.json"

    def recording_file(self, number: int, step: Step) -> Path:
        return self.path / "recordings" / f"{number:04}-{step}.json.gz"

    def journal_file(self, number: int, step: Step) -> Path:
        """The person's inputs in a match that is not over."""
        return self.path / "recordings" / f"{number:04}-{step}.orders"

    def manifest(self) -> Manifest:
        return migrations.study(Document.from_json(self.path / "study.json")).validate(Manifest)

    def write_manifest(self, manifest: Manifest) -> None:
        write_json(self.path / "study.json", manifest.model_dump(mode="json"))

    def protocol(self) -> Protocol:
        return migrations.protocol(Document.from_toml(self.protocol_file)).validate(Protocol)

    def participants(self) -> list[Participant]:
        bots, found = sorted(self.manifest().bots), []
        for path in sorted(self.path.glob("participants/" + "[0-9]" * 4 + ".json")):
            document = Document.from_json(path)
            found.append(each := document.validate(Participant))
            if sorted(each.order) != bots or each.number != int(path.stem):
                raise document.error((), "is from another study, or was renamed. Move it out of the folder")
        return found

    def write_participant(self, participant: Participant) -> None:
        write_json(self.participant_file(participant.number), participant.model_dump(mode="json"))


def read_responses(path: Path) -> Responses:
    folder = StudyFolder(path)
    if not folder.exists:
        raise InputError(f"{path}: is not a study, as it has no study.json. `neuroevo study run` makes one.")
    manifest, protocol, everyone = folder.manifest(), folder.protocol(), folder.participants()
    stayed = [each for each in everyone if not each.withdrew]
    unfinished = sum(not each.has_finished for each in stayed)
    notes = (
        (manifest.pilot, "This is a pilot: it was run without a consent text."),
        (len(stayed) < len(everyone), f"Left out, as they withdrew: {len(everyone) - len(stayed)}."),
        (unfinished, f"Counted, although they have not finished: {unfinished}."),
    )
    return Responses(
        source=str(path),
        bots=manifest.bots,
        questions=tuple(question.id for question in protocol.after_round if question.scale),
        people=tuple(_response(folder, protocol, each) for each in stayed),
        notes=tuple(note for applies, note in notes if applies),
        asked=tuple(question for _, _, question in protocol.questions),
    )


def _response(folder: StudyFolder, protocol: Protocol, participant: Participant) -> Response:
    def given(step: Step, questions: tuple[Question, ...]) -> list[tuple[Question, str]]:
        answers = participant.answers.get(step, {})
        found = [(question, answers[question.id]) for question in questions if answers.get(question.id)]
        for question, answer in found:
            if question.options and answer not in question.options:
                place = f"{folder.path}, participant {participant.number}, {question.id}"
                raise InputError(f"{place}: should be one of {', '.join(question.options)}. Put it back.")
        return found

    rounds = {}
    steps: tuple[tuple[Step, Step], ...] = ("round_1", "after_round_1"), ("round_2", "after_round_2")
    for bot, (played, asked) in zip(participant.order, steps, strict=True):
        if played in participant.metrics:
            answers = given(asked, protocol.after_round)
            rounds[bot] = Round(
                {question.id: int(answer) for question, answer in answers if question.scale},
                {name: value for name, value in participant.metrics[played].items() if value is not None},
                {question.id: answer for question, answer in answers if not question.scale},
            )
    others = given("background", protocol.background) + given("final", protocol.final)
    preference = participant.answers.get("final", {}).get(PREFERRED, "")
    return Response(
        participant=str(participant.number),
        rounds=rounds,
        preferred=dict(zip(ORDINALS, participant.order, strict=True)).get(preference),
        first=participant.order[0],
        background={question.id: answer for question, answer in others if question.options},
        remarks={question.id: answer for question, answer in others if not question.options},
    )
