"""All that the page may send, and the orders among it. Whatever else arrives is dropped."""

import math
import time
from typing import Annotated, Literal, NamedTuple

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from arena import MAX_SIDE, MAX_WEAPONS, NOBODY, CaptureTheFlag, Match, Say, Settings, Setup
from neuroevo.storage.recording import ORDERS, OrderName
from neuroevo.study.protocol import LONGEST_ANSWER

POINTED_WITHIN = 120  # a click this near an enemy is on it

Coordinate = Annotated[float, Field(ge=-2 * MAX_SIDE, le=2 * MAX_SIDE)]


class Order(NamedTuple):
    """As the person gives it. `point` is `hunt` on an enemy, and `go` anywhere else."""

    kind: OrderName | Literal["point"]
    x: Coordinate = 0  # of the pointer
    y: Coordinate = 0


def orders_in(setup: Setup) -> list[OrderName]:
    """Those that make sense there."""
    has_flags = isinstance(setup.mode, CaptureTheFlag)
    return [
        kind for kind in ORDERS if len(setup.team) > 1 and (has_flags or kind not in ("attack", "defend"))
    ]


def say(match: Match, speaker: int, order: Order) -> bool:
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


LONGEST_MESSAGE = 8 * LONGEST_ANSWER  # characters: JSON can take six for each one
MAX_PER_SECOND = 300  # the page sends under 100

_Way = Annotated[float, Field(ge=-1, le=1)]


class _Message(Settings):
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
