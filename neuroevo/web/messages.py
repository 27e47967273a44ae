"""All that the page may send. Whatever else arrives is dropped."""

import time
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from arena import MAX_WEAPONS, Settings
from neuroevo.study.protocol import LONGEST_ANSWER
from neuroevo.web.orders import Order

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
