"""What a bot's rules can do. To add one, mark a function as an `action` of one of the groups here.

An action sets the blackboard's command and returns True, or leaves the command alone and returns False
because it cannot act. Its further parameters are the numbers that a bot file can give it.
"""

import inspect
from functools import cache
from typing import NamedTuple, get_args

from arena.bots.actions.combat import ARMING, FIGHTING
from arena.bots.actions.company import COMPANY
from arena.bots.actions.crowds import CROWDS
from arena.bots.actions.declarations import Action
from arena.bots.actions.flags import FLAG_ACTIONS
from arena.bots.actions.items import FETCHING
from arena.bots.actions.movement import MOVING
from arena.bots.actions.network import BY_NETWORK
from arena.bots.actions.talk import HEEDING, SPEAKING

ASIDES = (*ARMING, *SPEAKING)  # they take no channel, so the rules below them go on
ACTIONS = (*BY_NETWORK, *FIGHTING, *COMPANY, *FETCHING, *MOVING, *FLAG_ACTIONS, *CROWDS, *HEEDING, *ASIDES)
FIRST_ASIDE = len(ACTIONS) - len(ASIDES)


class Parameter(NamedTuple):
    default: float
    low: float
    high: float


@cache
def parameters(action: Action) -> dict[str, Parameter]:
    """Each is declared as `name: Annotated[float, low, high] = default`."""
    further = list(inspect.signature(action).parameters.values())[2:]
    return {each.name: Parameter(each.default, *get_args(each.annotation)[1:]) for each in further}
