"""Leading one participant after another through a study. Every change is on disk before it is shown."""

import datetime
from collections.abc import Callable, Sequence
from typing import Any

from arena import COMPANION, InputError, Setup
from neuroevo.live.person import PERSON, Input, add_input, orders_in, read_inputs
from neuroevo.live.screens import Button, LiveMatch, Sheet
from neuroevo.reports.tables import listing
from neuroevo.storage.recording import write_recording
from neuroevo.study.folder import ORDINALS, STEPS, Participant, Step, StudyFolder
from neuroevo.study.protocol import PREFERRED
from neuroevo.study.responses import MAX_PARTICIPANTS, Question
from neuroevo.study.setup import Study

PILOT = "This is a pilot, with no consent text. Your answers and your play will be saved."
CONTROLS = (
    "You see the arena from above, and only what is in front of you: the lit part. "
    "A dashed ring is someone that you hear.\n\n"
    "W, A, S and D move. The mouse aims, and a click fires. {reload}Space jumps, and Esc pauses. "
    "Walk over an item to take it, and keep out of the black pits."
)
ORDER_KEYS = {
    "follow": "F is follow me",
    "hold": "H is hold here",
    "go": "G is go to where the mouse points",
    "hunt": "T is attack the enemy nearest the mouse",
    "attack": "Q is go for their flag",
    "defend": "E is defend yours",
    "free": "X is do as you like",
}
PREFERENCE = Question(id=PREFERRED, text="Which did you prefer playing with?", choices=ORDINALS)
STOP = Button("stop", "Stop taking part", aside=True)
SOMEONE_ELSE = Button("who", "I am someone else", aside=True)
WAYS_TO_STOP = (
    Button("back", "Go back"),
    Button("leave", "Leave, and keep my answers so far"),
    Button("withdraw", "Leave, and do not use my answers"),
)


def setup_for(study: Study, bot: str | None) -> Setup:
    """With no bot, the tutorial's."""
    if bot is None:
        against = study.spec.opponents if study.spec.mode.has_horde else (study.tutor,)
        tutorial = study.spec.changed(opponents=against, seconds=study.protocol.tutorial_seconds)
        return tutorial.setup((PERSON,))
    (companion,) = (each for each in study.bots if each.name == bot)
    return study.spec.setup((companion, PERSON))


class Visits:
    if_server_gone = (
        "The server is not answering. Please tell the researcher, who can start it again from where you were."
    )

    def __init__(self, folder: StudyFolder, study: Study, tell: Callable[[str], None]) -> None:
        """`tell` is for the researcher, and never names a bot, as the participant may see it too."""
        self._folder, self._study, self._tell = folder, study, tell
        self._everyone = {each.number: each for each in folder.participants()}
        self._number = max([folder.manifest().enrolled, *self._everyone])
        self._pressed = ""

    def screen(self) -> Sheet | LiveMatch:
        if not self._is_on_file() or self._current.step == "left":
            return self._welcome()
        if self._pressed == SOMEONE_ELSE.id:
            return self._who_is_there()
        if self._pressed == STOP.id:
            return Sheet(f"{self._number}-stop", "Stop taking part?", buttons=WAYS_TO_STOP)
        step, protocol = self._current.step, self._study.protocol
        match step:
            case "background":
                return self._sheet("About you", "You may skip any question.", protocol.background)
            case "before_tutorial":
                how = "alone" if self._study.spec.mode.has_horde else "against one bot"
                text = f"First you practise for {_length(protocol.tutorial_seconds)}, {how}."
                return self._sheet("Practice", f"{text}\n\n{self._controls(protocol.tutorial_seconds)}")
            case "before_round_1" | "before_round_2":
                which, length = ORDINALS[self._round].lower(), _length(protocol.round_seconds)
                text = f"You now play for {length} beside {which}, a bot. Your points count together."
                if protocol.point_to_teammate:
                    text += " When you cannot see it, a marker shows where it is."
                text += f"\n\n{self._controls(protocol.round_seconds)}"
                setup = setup_for(self._study, self._current.order[self._round])
                if keys := listing(self._order_keys(setup)):
                    text += f"\n\nYou can give your teammate orders. {keys}. The keys are on the screen too."
                return self._sheet(f"Round {self._round + 1} of 2", text)
            case "tutorial" | "round_1" | "round_2":
                return self._match()
            case "after_round_1" | "after_round_2":
                return self._sheet(ORDINALS[self._round], "You may skip any question.", protocol.after_round)
            case "final":
                return self._sheet("Last questions", "", [PREFERENCE, *protocol.final])
        fate = "will be left out of the results" if self._current.withdrew else "are saved"
        text = f"Your answers {fate}. You were participant {self._number}."
        return Sheet(f"{self._number}-thanks", "Thank you", text, [Button("on", "Next participant")])

    def answer(self, question: str, value: str) -> None:
        if self._is_on_file():
            answers, step = self._current.answers, self._current.step
            self._change(answers=answers | {step: answers.get(step, {}) | {question: value}})

    def press(self, button: str) -> None:
        self._pressed = button
        if button == "agree":
            self._enrol()
        elif not self._is_on_file():
            return
        elif button in ("leave", "withdraw", "new"):
            self._leave_early("left" if button == "new" else "thanks", withdrew=button == "withdraw")
        elif button == "on":
            self._change(step=self._first_step(STEPS.index(self._current.step) + 1))
            if self._current.step == "thanks":
                self._tell(f"Participant {self._number} has finished.")

    def left_idle(self) -> bool:
        if self._is_on_file() and self._current.is_taking_part:
            self._pressed = SOMEONE_ELSE.id
        return True  # also for one who was erased, whose form may still be showing

    def finish(self, live: LiveMatch) -> None:
        if not self._is_on_file():
            return
        step, recording = self._current.step, live.recording()
        write_recording(self._folder.recording_file(self._number, step), recording)
        metrics = self._current.metrics | {step: recording.metrics}
        self._change(metrics=metrics, step=STEPS[STEPS.index(step) + 1])
        self._folder.journal_file(self._number, step).unlink(missing_ok=True)

    @property
    def _current(self) -> Participant:
        return self._everyone[self._number]

    @property
    def _round(self) -> int:
        """From 0, at a step that belongs to one."""
        return int(self._current.step[-1]) - 1

    def _is_on_file(self) -> bool:
        """Deleting someone's file erases them at any moment, so ask before showing or writing anything."""
        if self._number in self._everyone and not self._folder.participant_file(self._number).exists():
            erased = self._everyone.pop(self._number)
            # A match may have added to it since the researcher deleted it.
            self._folder.journal_file(erased.number, erased.step).unlink(missing_ok=True)
        return self._number in self._everyone

    def _leave_early(self, step: Step, withdrew: bool) -> None:
        """A match in progress is kept as a recording. Its metrics would not compare with a whole one's."""
        journal = self._folder.journal_file(self._number, self._current.step)
        if journal.exists() and not withdrew:
            path = self._folder.recording_file(self._number, self._current.step)
            write_recording(path, self._match().recording())
        self._change(step=step, left_early=True, withdrew=withdrew)
        journal.unlink(missing_ok=True)
        self._tell(f"Participant {self._number} has left early.")

    def _change(self, **changes: Any) -> None:
        self._save(self._current.model_copy(update=changes))

    def _save(self, participant: Participant) -> None:
        self._folder.write_participant(participant)
        self._everyone[participant.number], self._number = participant, participant.number

    def _enrol(self) -> None:
        """The order that fewer have finished, so the next takes the place of one who left early."""
        if self._number == MAX_PARTICIPANTS:
            raise InputError(f"{self._folder.path}: has {MAX_PARTICIPANTS} participants, which is the limit.")
        first, second = (bot.name for bot in self._study.bots)
        orders = [
            each.order
            for each in self._everyone.values()
            if each.has_finished and self._folder.participant_file(each.number).exists()
        ]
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

    def _who_is_there(self) -> Sheet:
        text = "Their visit is not finished. If you are someone else, it ends here, and yours begins."
        buttons = [Button("back", "Yes, go on"), Button("new", "No, I am new here")]
        return Sheet(f"{self._number}-who", f"Are you participant {self._number}?", text, buttons)

    def _controls(self, seconds: float) -> str:
        rules = self._study.protocol.rules
        reloads = any(weapon.magazine for weapon in rules.weapons.values())
        briefing = self._study.spec.mode.briefing(rules, seconds)
        return CONTROLS.format(reload="R reloads, " if reloads else "") + f"\n\n{briefing}"

    def _order_keys(self, setup: Setup) -> list[str]:
        """Of those that a participant can give, and that the companion heeds."""
        given = orders_in(setup) if self._study.protocol.orders else []
        heeded = setup.team[COMPANION].heeded_orders
        return [words for kind, words in ORDER_KEYS.items() if kind in given and kind in heeded]

    def _sheet(self, title: str, text: str, questions: Sequence[Question] = ()) -> Sheet:
        step = self._current.step
        buttons, answers = [Button("on", "Continue"), SOMEONE_ELSE, STOP], self._current.answers.get(step, {})
        heading = f"Participant {self._number}"
        return Sheet(f"{self._number}-{step}", title, text, buttons, questions, answers, heading=heading)

    def _match(self) -> LiveMatch:
        """A participant's rounds share a seed. Each pair of participants starts from the other end."""
        step, study = self._current.step, self._study
        journal = self._folder.journal_file(self._number, step)
        seed = study.protocol.seed + 2 * self._number + (self._number - 1) // 2 % 2
        title, bot = "Practice", None
        if step != "tutorial":
            title, bot = f"Round {self._round + 1} of 2", self._current.order[self._round]

        def note(given: Input) -> None:
            if self._is_on_file():
                add_input(journal, given)

        setup, pointing = setup_for(study, bot), study.protocol.point_to_teammate
        earlier, with_orders = read_inputs(journal), bool(self._order_keys(setup))
        return LiveMatch(title, setup, study.spec.maps[0], seed, STOP, earlier, note, pointing, with_orders)


def _length(seconds: float) -> str:
    return f"{seconds / 60:g} minutes" if seconds >= 120 and seconds % 30 == 0 else f"{seconds:g} seconds"
