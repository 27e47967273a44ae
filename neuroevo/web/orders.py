"""A person's orders to their teammate: from a key and the pointer to the message that a bot would send."""

import math
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from arena import MAX_SIDE, NOBODY, CaptureTheFlag, Match, Say, Setup
from neuroevo.formats.recording import ORDERS, OrderName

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
