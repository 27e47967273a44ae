"""The state of one hosted bot."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from arena.bots.blackboard import Blackboard, Workspace
from arena.bots.bot import Bot
from arena.bots.game_record import fill_game, view_cosine
from arena.bots.hosted.reports import MAX_REPORTED_PROJECTILES, Pose
from arena.bots.knowledge import NOWHERE
from arena.bots.observation import NOBODY, Message, Observation, Projectile
from arena.game_rules import GameRules
from arena.jit import copy_into, layout, point, records
from arena.maps.baked import BakedMap
from arena.maps.level import Box
from arena.maps.map import MAX_ITEMS
from arena.maps.routes import Route


class Guest:
    """It shares nothing that changes with any other, so each can be on a thread of its own."""

    me: Observation
    board: Blackboard
    team: int  # as the host numbers them
    dead: bool
    lead: int
    seconds_left: float  # as it was at `score_noted_at`
    score_noted_at: float
    bounds: Box
    route: Route  # scratch: to the place of an order
    other: Pose  # scratch: a contact's, in arena units
    heard: Message  # scratch: likewise
    workspace: Workspace
    item_back_at: Annotated[list[float], MAX_ITEMS]
    projectiles: Annotated[list[Projectile], MAX_REPORTED_PROJECTILES]


def new_guest(bot: Bot, level: BakedMap, rules: GameRules) -> tuple[NDArray[Any], object]:
    """An array of one that has yet to `join`, and the scratch arrays that it points at, to keep alive."""
    state = np.zeros(1, layout(Guest))
    guest = records(state, Guest)[0]
    fill_game(guest.me, rules)
    guest.me.view_cosine, guest.me.full_health = view_cosine(rules, bot.skill), rules.spawn_health
    guest.me.our_flag.carrier = guest.me.their_flag.carrier = NOBODY
    guest.seconds_left = NOWHERE
    guest.bounds.left, guest.bounds.top, guest.bounds.right, guest.bounds.bottom = level.bounds
    copy_into(state["me"]["level"], level.level)
    copy_into(state["board"]["brain"], bot.brain)
    guest.board.brain.favourite_weapon = bot.favourite_slot(rules)
    point(state["board"]["workspace"], state["workspace"])
    point(state["me"]["item_back_at"], state["item_back_at"][0])
    point(state["me"]["projectiles"], state["projectiles"][0, :0])
    return state, level.make_scratch(guest.workspace.search)
