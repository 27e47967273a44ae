"""A person in a match: all that their page may send, the commands that this makes, and a journal of those."""

import json
import math
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from arena import MAX_SIDE, MAX_WEAPONS, NOBODY, Bot, Match, Say, Settings, Setup
from neuroevo.storage.outputs import naming_the_file, write_text
from neuroevo.storage.recording import ORDERS, OrderName
from neuroevo.study.protocol import LONGEST_ANSWER

POINTED_WITHIN = 120  # a click this near an enemy is on it
LONGEST_MESSAGE = 8 * LONGEST_ANSWER  # characters: JSON can take six for each one
MAX_PER_SECOND = 300  # the page sends under 100
PERSON = Bot("person", "Someone at the keyboard.")
BUTTONS = "fire", "melee", "jump", "reload"

Coordinate = Annotated[float, Field(ge=-2 * MAX_SIDE, le=2 * MAX_SIDE)]
_Way = Annotated[float, Field(ge=-1, le=1)]


class Order(NamedTuple):
    """As the person gives it. `point` is `hunt` on an enemy, and `go` anywhere else."""

    kind: OrderName | Literal["point"]
    x: Coordinate = 0  # of the pointer
    y: Coordinate = 0


def orders_in(setup: Setup) -> list[OrderName]:
    """Those that make sense there."""
    unfit = () if setup.mode.has_flags else ("attack", "defend")
    return [kind for kind in ORDERS if len(setup.team) > 1 and kind not in unfit]


def _say(match: Match, speaker: int, order: Order) -> bool:
    """Returns whether it could be said. The engine checks nothing, so what it must not get ends here."""
    own, (kind, x, y), about = match.agents[speaker], order, NOBODY
    enemies = [each for each in own.contacts[: len(match.agents)] if each.seen and not each.teammate]
    gaps = [(math.hypot(each.x - x, each.y - y), int(each.index)) for each in enemies if own.alive]
    gap, enemy = min(gaps, default=(math.inf, NOBODY))
    if kind == "point":
        kind = "hunt" if gap < POINTED_WITHIN else "go"
    if kind not in orders_in(match.setup) or (kind == "hunt" and enemy == NOBODY):
        return False
    if kind == "hunt":
        about, x, y = enemy, own.contacts[enemy].x, own.contacts[enemy].y
    elif kind != "go":
        x, y = own.x, own.y
    message = own.blackboard.message
    message.kind, message.about, message.x, message.y = Say[kind.upper()], about, x, y
    return True


class _Message(Settings):
    """Its subclasses are all that the page may send. Whatever else arrives is dropped."""

    model_config = ConfigDict(strict=True)


class Controls(_Message):
    type: Literal["controls"] = "controls"
    move: tuple[_Way, _Way] = (0, 0)
    aim: Annotated[float, Field(ge=-7, le=7)] | None = None  # radians
    fire: bool = False
    melee: bool = False
    jump: bool = False
    reload: bool = False


class Weapon(_Message):
    type: Literal["weapon"]
    slot: Annotated[int, Field(ge=0, lt=MAX_WEAPONS)]


class Tell(_Message):
    type: Literal["tell"]
    order: Order


class Pause(_Message):
    type: Literal["pause"]
    paused: bool


class Answer(_Message):
    type: Literal["answer"]
    screen: str  # a message for a screen that has gone, such as a double click, must not act on the next
    question: str
    value: Annotated[str, Field(max_length=LONGEST_ANSWER)]


class Press(_Message):
    type: Literal["press"]
    screen: str
    button: str


class Idle(_Message):
    """Nobody has used the tab for minutes."""

    type: Literal["idle"]


Message = Controls | Weapon | Tell | Pause | Answer | Press | Idle
_MESSAGES: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="type")])


class Gate:
    """Lets through the well-formed messages of one connection, up to a rate."""

    def __init__(self) -> None:
        self._allowance, self._at = float(MAX_PER_SECOND), time.monotonic()

    def admit(self, data: object) -> Message | None:
        now = time.monotonic()
        self._allowance = min(self._allowance + (now - self._at) * MAX_PER_SECOND, MAX_PER_SECOND)
        self._at = now
        if self._allowance < 1:
            return None
        self._allowance -= 1
        if not isinstance(data, str) or len(data) > LONGEST_MESSAGE:
            return None
        try:
            return _MESSAGES.validate_json(data)
        except ValidationError:
            return None


class Input(NamedTuple):
    """What a person does in one tick. Their shots go where they point, with no aim model."""

    move_x: float
    move_y: float
    face_x: float
    face_y: float
    fire: bool
    melee: bool
    jump: bool
    weapon: int
    reload: bool = False
    order: Order | None = None  # to their teammate. The rest is part of a `Command`


class Person:
    def __init__(self, match: Match, agent_index: int) -> None:
        self._match, self._agent = match, match.agents[agent_index]
        self._agent.skill.turn_cosine = -2  # a bot's skill limits its turning, but a mouse has no limit
        self._ratings = [weapon.rating for weapon in match.setup.rules.weapons.values()]
        self._owned = list(self._agent.owns)
        self._chosen: int | None = None
        self._order: Order | None = None
        self.missed_at = -math.inf  # when they last ordered an attack on an enemy, and saw none
        self.let_go()

    def let_go(self) -> None:
        self._controls = Controls()
        self._tapped: set[str] = set()

    def hold(self, controls: Controls) -> None:
        """A click or a tap counts even if it is over before the next tick."""
        self._controls = controls
        self._tapped |= {button for button in BUTTONS if getattr(controls, button)}

    def choose(self, weapon: int) -> None:
        self._chosen = weapon

    def tell(self, order: Order) -> None:
        self._order = order

    def next_input(self) -> Input:
        order, world = None, self._match.world
        if world.tick == world.next_decision:  # any earlier, and its enemy could die before it is heard
            order, self._order = self._order, None
        aim = self._controls.aim
        facing = (0.0, 0.0) if aim is None else (math.cos(aim), math.sin(aim))
        fire, melee, jump, reload = (
            button in self._tapped or getattr(self._controls, button) for button in BUTTONS
        )
        self._tapped.clear()
        return Input(*self._controls.move, *facing, fire, melee, jump, self._weapon(), reload, order)

    def give(self, given: Input) -> None:
        self._owned = list(self._agent.owns)
        self._agent.command.target = NOBODY
        for name in Input._fields[:-1]:
            setattr(self._agent.command, name, getattr(given, name))
        order = given.order
        if order and not _say(self._match, self._agent.index, order) and order.kind == "hunt":
            self.missed_at = float(self._match.world.time)

    def _weapon(self) -> int:
        """The chosen one; else one just picked up; else the one in hand, or the best once that is empty."""
        agent, chosen, self._chosen = self._agent, self._chosen, None
        loaded = [slot for slot, rounds in enumerate(agent.ammo) if rounds]
        new = [slot for slot in loaded if not self._owned[slot]]
        wanted = [chosen, *new, int(agent.weapon), *sorted(loaded, key=lambda slot: -self._ratings[slot])]
        return next((slot for slot in wanted if slot is not None and slot in loaded), int(agent.weapon))


_INPUTS = TypeAdapter(Input, config=ConfigDict(allow_inf_nan=False))


def read_inputs(path: Path) -> list[Input]:
    """A match is a function of them, so it can go on after a crash.

    They end at the first line that the crash tore. The file is cut there too, so that it can grow again.
    """
    inputs = []
    with suppress(FileNotFoundError, ValueError), path.open("rb") as file:
        for given in map(_INPUTS.validate_json, file):
            if given.weapon not in range(MAX_WEAPONS) or max(map(abs, given[:4])) > 1:
                break
            inputs.append(given)
    write_text(path, "".join(json.dumps(given) + "\n" for given in inputs))
    return inputs


def add_input(path: Path, given: Input) -> None:
    with naming_the_file(path), path.open("a", encoding="utf-8") as file:
        file.write(json.dumps(given) + "\n")
