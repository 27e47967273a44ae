"""Leading one participant after another through a study. Every change is on disk before it is shown."""

import datetime
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from arena import InputError, Setup
from neuroevo.formats.recording_file import write_recording
from neuroevo.study.opening import Study
from neuroevo.study.protocol import PREFERRED, Question
from neuroevo.study.responses import MAX_PARTICIPANTS
from neuroevo.study.study_folder import ORDINALS, STEPS, Participant, Step, StudyFolder
from neuroevo.web.journal import add_order, read_orders
from neuroevo.web.person import PERSON
from neuroevo.web.screens import Blank, Button, LiveMatch, Sheet

PILOT = "This is a pilot, with no consent text. Your answers and your play will be saved."
CONTROLS = (
    "You see the arena from above, and only what is in front of you: the lit part. "
    "A dashed ring is someone that you hear.\n\n"
    "W, A, S and D move. The mouse aims, and a click fires. Space jumps, and Esc pauses. "
    "Walk over an item to take it, and keep out of the black pits. Each kill scores a point."
)
STOP = Button("stop", "Stop taking part", aside=True)
WAYS_TO_STOP = (
    Button("back", "Go back"),
    Button("leave", "Leave, and keep my answers so far"),
    Button("withdraw", "Leave, and do not use my answers"),
)


def setup_for(study: Study, bot: str | None) -> Setup:
    """With no bot, the tutorial's."""
    protocol = study.protocol
    if bot is None:
        return Setup(study.baked, (PERSON,), (study.tutor,), protocol.rules, protocol.tutorial_seconds)
    (companion,) = (each for each in study.bots if each.name == bot)
    return Setup(study.baked, (companion, PERSON), study.opponents, protocol.rules, protocol.round_seconds)


class Visits:
    def __init__(self, folder: StudyFolder, study: Study, tell: Callable[[str], None]) -> None:
        """`tell` is for the researcher, and never names a bot, as the participant may see it too."""
        self._folder, self._study, self._tell = folder, study, tell
        self._everyone = {each.number: each for each in folder.participants()}
        self._number = max([folder.manifest().enrolled, *self._everyone])
        self._pressed = ""

    def screen(self) -> Sheet | LiveMatch:
        if self._number not in self._everyone or self._current.step == "left":
            return self._welcome()
        if self._pressed == STOP.id:
            return Sheet(f"{self._number}-stop", "Stop taking part?", buttons=WAYS_TO_STOP)
        step, protocol = self._current.step, self._study.protocol
        match step:
            case "background":
                return self._sheet("About you", "You may skip any question.", protocol.background)
            case "before_tutorial":
                length = _length(protocol.tutorial_seconds)
                return self._sheet(
                    "Practice", f"First you practise for {length}, against one bot.\n\n{CONTROLS}"
                )
            case "before_round_1" | "before_round_2":
                which, length = ORDINALS[int(step[-1]) - 1].lower(), _length(protocol.round_seconds)
                text = f"You now play for {length} beside {which}, a bot. Your points count together."
                return self._sheet(f"Round {step[-1]} of 2", f"{text}\n\n{CONTROLS}")
            case "tutorial":
                return self._match("Practice", None)
            case "round_1" | "round_2":
                return self._match(f"Round {step[-1]} of 2", self._current.order[int(step[-1]) - 1])
            case "after_round_1" | "after_round_2":
                return self._sheet(
                    ORDINALS[int(step[-1]) - 1], "You may skip any question.", protocol.after_round
                )
            case "final":
                preference = Question(
                    id=PREFERRED, text="Which did you prefer playing with?", choices=ORDINALS
                )
                return self._sheet("Last questions", "", [preference, *protocol.final])
        text = (
            "Your answers will be left out of the results."
            if self._current.withdrew
            else "Your answers are saved."
        )
        buttons = [Button("on", "Next participant")]
        return Sheet(
            f"{self._number}-thanks", "Thank you", f"{text} You were participant {self._number}.", buttons
        )

    def answer(self, question: str, value: str) -> None:
        answers, step = self._current.answers, self._current.step
        self._change(answers=answers | {step: answers.get(step, {}) | {question: value}})

    def press(self, button: str) -> None:
        self._pressed = button
        if button == "agree":
            self._enrol()
        elif button in ("leave", "withdraw"):
            self._folder.journal_file(self._number, self._current.step).unlink(missing_ok=True)
            self._change(step="thanks", left_early=True, withdrew=button == "withdraw")
            self._tell(f"Participant {self._number} has left early.")
        elif button == "on":
            self._change(step=self._first_step(STEPS.index(self._current.step) + 1))
            if self._current.step == "thanks":
                self._tell(f"Participant {self._number} has finished.")

    def finish(self, live: LiveMatch) -> None:
        step, recording = self._current.step, live.recording()
        write_recording(self._folder.recording_file(self._number, step), recording)
        self._change(
            metrics=self._current.metrics | {step: recording.metrics}, step=STEPS[STEPS.index(step) + 1]
        )
        self._folder.journal_file(self._number, step).unlink(missing_ok=True)

    @property
    def _current(self) -> Participant:
        return self._everyone[self._number]

    def _change(self, **changes: Any) -> None:
        self._save(self._current.model_copy(update=changes))

    def _save(self, participant: Participant) -> None:
        self._folder.write_participant(participant)
        self._everyone[participant.number], self._number = participant, participant.number

    def _enrol(self) -> None:
        """The order that fewer have had. One who withdrew does not count, so the next takes their place."""
        if self._number == MAX_PARTICIPANTS:
            raise InputError(f"{self._folder.path}: has {MAX_PARTICIPANTS} participants, which is the limit.")
        first, second = (bot.name for bot in self._study.bots)
        orders = [each.order for each in self._everyone.values() if not each.withdrew]
        order = min((first, second), (second, first), key=orders.count)
        self._folder.write_manifest(self._folder.manifest().model_copy(update={"enrolled": self._number + 1}))
        today = datetime.date.today().isoformat()
        self._save(
            Participant(number=self._number + 1, consented_on=today, order=order, step=self._first_step(0))
        )
        self._tell(f"Participant {self._number} has begun.")

    def _first_step(self, start: int) -> Step:
        """From there on, the first that has something in it."""
        protocol = self._study.protocol
        contents = {
            "background": protocol.background,
            "before_tutorial": protocol.tutorial_seconds,
            "tutorial": protocol.tutorial_seconds,
        }
        return next(step for step in STEPS[start:] if contents.get(step, True))

    def _welcome(self) -> Sheet:
        name = f"{self._number + 1}-welcome"
        if self._pressed == "decline":
            return Sheet(
                f"{name}-declined", "Thank you", "Nothing was saved.", [Button("back", "Next participant")]
            )
        buttons = [Button("agree", "I agree to take part"), Button("decline", "I do not agree")]
        return Sheet(name, "Welcome", self._study.consent or PILOT, buttons)

    def _sheet(self, title: str, text: str, questions: Sequence[Question] = ()) -> Sheet:
        step = self._current.step
        blanks = [Blank(each.id, each.text, each.options, each.scale or ()) for each in questions]
        buttons, answers = [Button("on", "Continue"), STOP], self._current.answers.get(step, {})
        heading = f"Participant {self._number}"
        return Sheet(f"{self._number}-{step}", title, text, buttons, blanks, answers, heading=heading)

    def _match(self, title: str, bot: str | None) -> LiveMatch:
        """A participant's rounds share a seed. Each pair of participants starts from the other end."""
        journal = self._folder.journal_file(self._number, self._current.step)
        seed = self._study.protocol.seed + 2 * self._number + (self._number - 1) // 2 % 2
        setup = setup_for(self._study, bot)
        return LiveMatch(
            title, setup, self._study.map, seed, STOP, read_orders(journal), partial(add_order, journal)
        )


def _length(seconds: float) -> str:
    return f"{seconds / 60:g} minutes" if seconds >= 120 and seconds % 30 == 0 else f"{seconds:g} seconds"
