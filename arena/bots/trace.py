"""A note of one decision, for replays and explanations. Nothing is noted unless a trace is attached."""

from enum import IntEnum, auto
from typing import Annotated

from arena.bots.brain import MAX_RULES
from arena.bots.outputs import NAMES

MAX_FACTS = 96


class Outcome(IntEnum):
    """Of one rule. Recordings store these, so a new one goes last."""

    NOT_REACHED = 0
    CHANNEL_TAKEN = auto()
    DID_NOT_HOLD = auto()
    COULD_NOT_ACT = auto()
    OPENED = auto()  # a group, whose rules were then tried
    GAVE_MOVE = auto()  # these three are OPENED plus the channels
    GAVE_ATTACK = auto()
    GAVE_BOTH = auto()
    SPOKE = auto()  # which takes no channel


class Trace:
    tick: int
    on_route: bool
    goal_x: float
    goal_y: float
    facts: Annotated[list[float], MAX_FACTS]  # before any rule acted
    outputs: Annotated[
        list[float], len(NAMES) + MAX_RULES
    ]  # of the network's acting module, when it last ran
    outcomes: Annotated[list[int], MAX_RULES + 1]
    scores: Annotated[list[float], MAX_RULES + 1]  # of the rules in each utility group that was opened
