"""What a bot's rules can do. To add one, write a function and list it in `ACTIONS`.

An action sets the blackboard's command and returns True, or leaves the command alone and returns False
because it cannot act. Its further parameters are the numbers that a bot file can give it.
"""

import inspect
from collections.abc import Callable
from functools import cache
from typing import NamedTuple, get_args

from arena.bots.actions.combat import (
    approach,
    charge,
    chase,
    melee,
    reload,
    retreat,
    set_target,
    shoot,
    skirmish,
    spare,
    steer,
    turn_to_attacker,
)
from arena.bots.actions.company import explore, flank, follow, give_way, hide, roam, seek_mate, wait
from arena.bots.actions.flags import FLAG_ACTIONS
from arena.bots.actions.footwork import drive, go_to, network
from arena.bots.actions.habits import double_back, hold, pause
from arena.bots.actions.items import collect, fetch_armour, fetch_weapon, patrol, restock, seek_health, tour
from arena.bots.actions.talk import SPEAKING, help_mate, investigate, obey
from arena.bots.brain import MAX_ARGUMENTS
from arena.jit import switch

ACTIONS: tuple[Callable[..., bool], ...] = (
    network,
    charge,
    skirmish,
    steer,
    spare,
    retreat,
    chase,
    turn_to_attacker,
    set_target,
    approach,
    shoot,
    melee,
    reload,
    follow,
    seek_mate,
    give_way,
    flank,
    hide,
    roam,
    explore,
    seek_health,
    fetch_weapon,
    fetch_armour,
    restock,
    collect,
    tour,
    patrol,
    hold,
    pause,
    double_back,
    go_to,
    drive,
    wait,
    *FLAG_ACTIONS,
    obey,
    investigate,
    help_mate,
    *SPEAKING,
)
FIRST_SPEAKING = len(ACTIONS) - len(SPEAKING)

act = switch(ACTIONS, "me, board", "arguments")


class Parameter(NamedTuple):
    default: float
    low: float
    high: float


@cache
def parameters(action: Callable[..., bool]) -> dict[str, Parameter]:
    """Each is declared as `name: Annotated[float, low, high] = default`."""
    further = list(inspect.signature(action).parameters.values())[2:]
    assert len(further) <= MAX_ARGUMENTS, f"raise MAX_ARGUMENTS for {action.__name__}"
    return {each.name: Parameter(each.default, *get_args(each.annotation)[1:]) for each in further}
