"""Actions that fetch items."""

from arena.bots.actions.declarations import GONE, THERE, Actions, Distance, Share
from arena.bots.blackboard import Blackboard, Purpose
from arena.bots.knowledge import (
    closest_worthwhile,
    is_worthwhile,
    items_of_kind,
    look_at_item,
    may_fetch,
    whereabouts_of_mate,
)
from arena.bots.observation import NOTHING, Observation, Pickup
from arena.bots.shared_rules import WAYPOINT_REACH, needs
from arena.bots.terrain import walks_from, walks_to_items
from arena.bots.travel import go_to
from arena.game_rules import Gives
from arena.jit import compiled, length, rows, subroutine, uniform

ANYWHERE = 100_000.0
NEGLECT_SECONDS = 60.0  # a tour prefers the sites that it has left alone, up to this long
ANYTHING = sum(Gives)
COMMITMENT = 300.0  # an errand under way counts as this much shorter, so that it is not dropped lightly
FAR_IS_DOUBTFUL = 0.25  # of the way to an item counts as detour, since it may be gone by then
DAWDLING = 0.25  # a slower pace would be taken for being stuck
TOUR_STRIDE = 1000.0  # sites much closer than this are all about equally convenient

FETCHING = Actions()


@FETCHING.action(unless=f"it expects no health in range that it needs, {GONE}")
def seek_health(me: Observation, board: Blackboard, within: Distance = ANYWHERE) -> bool:
    """Fetch the closest health that it expects to find."""
    return _run_errand(me, board, Gives.HEALTH.value, within, False)


@FETCHING.action(unless=f"it expects no weapon in range that it lacks, must see one first, {GONE}")
def fetch_weapon(me: Observation, board: Blackboard, within: Distance = ANYWHERE, seen: Share = 0) -> bool:
    """Fetch the closest weapon that it lacks. With `seen=1`, only one that it has caught sight of."""
    return _run_errand(me, board, Gives.WEAPON.value, within, seen > 0)


@FETCHING.action(unless=f"it expects no armour in range that it needs, {GONE}")
def fetch_armour(me: Observation, board: Blackboard, within: Distance = ANYWHERE) -> bool:
    """Fetch the closest armour that it expects to find."""
    return _run_errand(me, board, Gives.ARMOUR.value, within, False)


@FETCHING.action(unless=f"it expects nothing that is worth the detour, {GONE}")
def restock(me: Observation, board: Blackboard, detour: Distance = 10) -> bool:
    """Fetch what lies on the way to the teammate, going `detour` units aside for each point gained.

    Points are health or armour. A first good weapon is 120, a further one 30, and ammunition 10.
    """
    x, y = whereabouts_of_mate(me, board)
    return fetch_on_the_way(me, board, x, y, detour)


@subroutine
def fetch_on_the_way(me: Observation, board: Blackboard, x: float, y: float, detour: float) -> bool:
    if _must_pick(me, board):
        board.picks[board.trying] = _best_bargain(me, board, x, y, detour)
    best = board.picks[board.trying]
    board.errand, board.errand_gives, board.errand_at = best, ANYTHING, me.tick
    return best != NOTHING and _visit(me, board, best, Purpose.ITEM)


@compiled
def _must_pick(me: Observation, board: Blackboard) -> bool:
    """Whether the rule that is being tried must look over the items. Its pick stands until the next plan."""
    pick, picked_at = board.picks[board.trying], board.picked_at[board.trying]
    board.picked_at[board.trying] = me.time
    stale = picked_at < board.planned_at or board.planned_at == me.time
    return stale or (pick != NOTHING and not is_worthwhile(me, board, pick))


@compiled
def _best_bargain(me: Observation, board: Blackboard, x: float, y: float, detour: float) -> int:
    walks, best, best_bargain = walks_to_items(me, board), NOTHING, 0.0
    onward, direct = walks_from(me, board, x, y), length(x - me.x, y - me.y)
    for index in range(len(walks)):  # with the items as landmarks, the walk to the goal needs no search
        direct = max(direct, abs(walks[index] - onward[index]))
    under_way = board.errand if board.errand_gives == ANYTHING else NOTHING
    for kind in range(me.kind_count):
        if needs(me, me.pickups[kind]):
            worth = detour * _points(me, me.pickups[kind])
            for index in items_of_kind(me, kind):
                away = walks[index]
                cost = away + onward[index] - direct + FAR_IS_DOUBTFUL * away
                gain = worth - cost + COMMITMENT * (index == under_way)
                if (gain > best_bargain * (away + COMMITMENT)) & may_fetch(me, board, index):
                    best, best_bargain = index, gain / (away + COMMITMENT)
    return best


@compiled
def _points(me: Observation, pickup: Pickup) -> float:
    if pickup.gives == Gives.WEAPON:
        armed = False
        for slot in range(me.weapon_count):
            armed |= not me.loadout & (1 << slot) and me.ammo[slot] > 0
        return 30.0 if armed else 120.0
    if pickup.gives == Gives.AMMO:
        return 10.0
    has = me.health if pickup.gives == Gives.HEALTH else me.armour
    return min(pickup.supply.amount, pickup.supply.limit - has)


@FETCHING.action(unless="it found no stop to go on to")
def collect(me: Observation, board: Blackboard, within: Distance = 300) -> bool:
    """Take the weapons and armour that are close by, or else tour the items."""
    gear = Gives.WEAPON.value | Gives.ARMOUR.value
    return _run_errand(me, board, gear, within, False) or tour(me, board, 0.0)


@FETCHING.action(unless="it found no stop to go on to", large=True)
def tour(me: Observation, board: Blackboard, by_need: Share = 0) -> bool:
    """Go from item to item; with `by_need=1`, most often to the most useful. With a waypoint, `patrol`."""
    if me.has_waypoint:
        return patrol(me, board, 1.0, WAYPOINT_REACH / 2)
    for _ in range(2):  # on arriving, it sets off for the next stop at once
        if board.tour_stop == NOTHING:
            board.tour_stop = next_stop(me, board, by_need)
        if board.tour_stop < me.level.items.length:
            if _visit(me, board, board.tour_stop, Purpose.TOUR):
                return True
        else:
            x, y = stop_at(me, board.tour_stop)
            if go_to(me, board, x, y, me.rules.pickup_reach, Purpose.SPAWN, NOTHING):
                return True
        board.tour_stop = NOTHING
    return False


@FETCHING.action(unless=f"it has no waypoint, {THERE}")
def patrol(
    me: Observation, board: Blackboard, pace: Share = 1, within: Distance = WAYPOINT_REACH / 2
) -> bool:
    """Go to the mode's waypoint, such as a scenario's next goal or the hill, at a share of the run speed."""
    if not me.has_waypoint:
        return False
    if not go_to(me, board, me.waypoint.x, me.waypoint.y, within, Purpose.WAYPOINT, NOTHING):
        return False
    board.command.move_x *= pace
    board.command.move_y *= pace
    board.on_route = pace >= DAWDLING
    return True


@compiled
def stop_at(me: Observation, stop: int) -> tuple[float, float]:
    items, spawns = rows(me.level.items), rows(me.level.spawns)
    if stop < len(items):
        return items[stop].x, items[stop].y
    return spawns[stop - len(items)].x, spawns[stop - len(items)].y


@subroutine
def next_stop(me: Observation, board: Blackboard, by_need: float) -> int:
    """An item. A map with too few of them is toured by its spawns, which are numbered after the items."""
    items = rows(me.level.items)
    if len(items) < 3:
        return int(uniform(board.rng, 0.0, float(len(items) + me.level.spawns.length)))
    walks, best, best_appeal = walks_to_items(me, board), 0, -1.0
    for index in range(len(items)):
        item = items[index]
        visited_at = board.visited_at[index]
        appeal = min(me.time - visited_at, NEGLECT_SECONDS) if visited_at else NEGLECT_SECONDS
        appeal *= uniform(board.rng, 0.0, 1.0) / (walks[index] + TOUR_STRIDE)
        if by_need and is_worthwhile(me, board, index):
            appeal *= 1 + by_need * _worth(me.pickups[item.kind])
        if appeal > best_appeal:
            best, best_appeal = index, appeal
    return best


@compiled
def _worth(pickup: Pickup) -> float:
    """How many times more a needed item draws a bot than any other: a new weapon counts as 120 health."""
    if pickup.gives == Gives.WEAPON:
        return 12.0
    return 1.0 if pickup.gives == Gives.AMMO else pickup.supply.amount / 10


@compiled
def _visit(me: Observation, board: Blackboard, index: int, purpose: Purpose) -> bool:
    """Head for an item. False once the agent is there, sees that the item is not, or leaves it."""
    item, within = rows(me.level.items)[index], 0.9 * me.rules.pickup_reach
    look_at_item(me, board, index)
    if may_fetch(me, board, index) and go_to(me, board, item.x, item.y, within, purpose, index):
        return True
    board.visited_at[index] = me.time
    return False


@subroutine
def _run_errand(me: Observation, board: Blackboard, gives: int, within: float, must_see: bool) -> bool:
    """Fetch the closest useful item. A choice stands, or a route that first leads away would undo it."""
    errand = board.errand
    unbroken = board.errand_gives == gives and me.tick - board.errand_at <= me.rules.ticks_per_decision
    if errand == NOTHING or not unbroken or not is_worthwhile(me, board, errand):
        if _must_pick(me, board):
            board.picks[board.trying] = closest_worthwhile(me, board, gives, within, must_see)[0]
        errand = board.picks[board.trying]
    if errand == NOTHING or not _visit(me, board, errand, Purpose.ITEM):
        return False
    board.errand, board.errand_gives, board.errand_at = errand, gives, me.tick
    return True
