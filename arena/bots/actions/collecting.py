"""Actions that fetch items."""

from arena.bots.actions.ranges import Distance, Share
from arena.bots.knowledge import closest_worthwhile, expects_item, look_at_item, whereabouts_of_mate
from arena.bots.travel import go_to
from arena.game_rules import STARTING_WEAPON, Gives
from arena.jit.decorators import compiled, subroutine
from arena.jit.maths import length
from arena.jit.records import rows
from arena.jit.rng import uniform
from arena.sim.agent import NOTHING, Agent
from arena.sim.phases.items import needs
from arena.sim.phases.mission import WAYPOINT_REACH, has_waypoint, next_waypoint
from arena.sim.world import Pickup, World

ANYWHERE = 100_000.0
FRESH_SECONDS = 60.0  # a tour prefers the sites that it has left alone, up to this long
ANYTHING = sum(Gives)
COMMITMENT = 300.0  # an errand under way counts as this much shorter, so that it is not dropped lightly
FAR_IS_DOUBTFUL = 0.25  # of the way to an item counts as detour, since straight lines ignore the walls
DAWDLING = 0.25  # a slower pace would be taken for being stuck
TOUR_STRIDE = 1000.0  # sites much closer than this are all about equally convenient


@compiled
def seek_health(world: World, agent: Agent, within: Distance = ANYWHERE) -> bool:
    """Fetch the closest health that it expects to find."""
    return _run_errand(world, agent, Gives.HEALTH.value, within, False)


@compiled
def fetch_weapon(world: World, agent: Agent, within: Distance = ANYWHERE, seen: Share = 0) -> bool:
    """Fetch the closest weapon that it lacks. With `seen=1`, only one that it has caught sight of."""
    return _run_errand(world, agent, Gives.WEAPON.value, within, seen > 0)


@compiled
def fetch_armour(world: World, agent: Agent, within: Distance = ANYWHERE) -> bool:
    """Fetch the closest armour that it expects to find."""
    return _run_errand(world, agent, Gives.ARMOUR.value, within, False)


@subroutine
def restock(world: World, agent: Agent, detour: Distance = 10) -> bool:
    """Fetch what lies on the way to the teammate, going `detour` units aside for each point gained.

    Points are health or armour. A first good weapon is 120, a further one 30, and ammunition 10.
    """
    mind, items = agent.mind, rows(world.level.items)
    x, y = whereabouts_of_mate(world, agent)
    direct, best, best_bargain = length(x - agent.x, y - agent.y), NOTHING, 0.0
    for index in range(len(items)):
        item = items[index]
        if _is_worthwhile(world, agent, index):
            away = length(item.x - agent.x, item.y - agent.y)
            cost = away + length(item.x - x, item.y - y) - direct + FAR_IS_DOUBTFUL * away
            bargain = detour * _points(agent, world.pickups[item.kind]) - cost
            bargain += COMMITMENT if index == mind.errand and mind.errand_gives == ANYTHING else 0.0
            if bargain > 0 and bargain / (away + COMMITMENT) > best_bargain:
                best, best_bargain = index, bargain / (away + COMMITMENT)
    mind.errand, mind.errand_gives, mind.errand_at = best, ANYTHING, world.tick
    return best != NOTHING and _visit(world, agent, best)


@compiled
def _points(agent: Agent, pickup: Pickup) -> float:
    if pickup.gives == Gives.WEAPON:
        armed = False
        for slot in range(len(agent.ammo)):
            armed |= slot != STARTING_WEAPON and agent.ammo[slot] > 0
        return 30.0 if armed else 120.0
    if pickup.gives == Gives.AMMO:
        return 10.0
    return min(
        pickup.supply.amount,
        pickup.supply.limit - (agent.health if pickup.gives == Gives.HEALTH else agent.armour),
    )


@compiled
def collect(world: World, agent: Agent, within: Distance = 300) -> bool:
    """Take the weapons and armour that are close by, or else tour the items."""
    gear = Gives.WEAPON.value | Gives.ARMOUR.value
    return _run_errand(world, agent, gear, within, False) or tour(world, agent, 0.0)


@subroutine
def tour(world: World, agent: Agent, by_need: Share = 0) -> bool:
    """Go from item to item; with `by_need=1`, most often to the most useful. In a scenario, `patrol`."""
    if has_waypoint(agent):
        return patrol(world, agent, 1.0)
    mind = agent.mind
    for _ in range(2):  # on arriving, it sets off for the next stop at once
        if mind.tour_stop == NOTHING:
            mind.tour_stop = next_stop(world, agent, by_need)
        if mind.tour_stop < world.level.items.length:
            if _visit(world, agent, mind.tour_stop):
                return True
        else:
            x, y = stop_at(world, mind.tour_stop)
            if go_to(world, agent, x, y, world.rules.pickup_reach):
                return True
        mind.tour_stop = NOTHING
    return False


@compiled
def patrol(world: World, agent: Agent, pace: Share = 1) -> bool:
    """In a scenario, go on to its next waypoint or goal, at a share of the run speed."""
    if not has_waypoint(agent):
        return False
    x, y = next_waypoint(world, agent)
    if not go_to(world, agent, x, y, WAYPOINT_REACH / 2):
        return False
    agent.command.move_x *= pace
    agent.command.move_y *= pace
    agent.mind.on_route = pace >= DAWDLING
    return True


@compiled
def stop_at(world: World, stop: int) -> tuple[float, float]:
    items, spawns = rows(world.level.items), rows(world.level.spawns)
    if stop < len(items):
        return items[stop].x, items[stop].y
    return spawns[stop - len(items)].x, spawns[stop - len(items)].y


@subroutine
def next_stop(world: World, agent: Agent, by_need: float) -> int:
    """An item. A map with too few of them is toured by its spawns, which are numbered after the items."""
    mind, items = agent.mind, rows(world.level.items)
    if len(items) < 3:
        return int(uniform(mind.rng, 0.0, float(len(items) + world.level.spawns.length)))
    best, best_appeal = 0, -1.0
    for index in range(len(items)):
        item = items[index]
        pickup = world.pickups[item.kind]
        visited_at = mind.visited_at[index]
        appeal = min(world.time - visited_at, FRESH_SECONDS) if visited_at else FRESH_SECONDS
        appeal *= uniform(mind.rng, 0.0, 1.0) / (length(item.x - agent.x, item.y - agent.y) + TOUR_STRIDE)
        if by_need and needs(world, agent, pickup) and expects_item(world, agent, index):
            appeal *= 1 + by_need * _worth(pickup)
        if appeal > best_appeal:
            best, best_appeal = index, appeal
    return best


@compiled
def _worth(pickup: Pickup) -> float:
    """How many times more a needed item draws a bot than any other: a new weapon counts as 120 health."""
    if pickup.gives == Gives.WEAPON:
        return 12.0
    return 1.0 if pickup.gives == Gives.AMMO else pickup.supply.amount / 10


@subroutine
def _visit(world: World, agent: Agent, index: int) -> bool:
    """Head for an item. False once the agent is there, or sees that the item is not."""
    item = rows(world.level.items)[index]
    look_at_item(world, agent, index)
    if expects_item(world, agent, index) and go_to(
        world, agent, item.x, item.y, 0.9 * world.rules.pickup_reach
    ):
        return True
    agent.mind.visited_at[index] = world.time
    return False


@subroutine
def _run_errand(world: World, agent: Agent, gives: int, within: float, must_see: bool) -> bool:
    """Fetch the closest useful item. A choice stands, or a route that first leads away would undo it."""
    mind, errand = agent.mind, agent.mind.errand
    unbroken = mind.errand_gives == gives and world.tick - mind.errand_at <= world.rules.ticks_per_decision
    if errand == NOTHING or not unbroken or not _is_worthwhile(world, agent, errand):
        errand = closest_worthwhile(world, agent, gives, within, must_see)
    if errand == NOTHING or not _visit(world, agent, errand):
        return False
    mind.errand, mind.errand_gives, mind.errand_at = errand, gives, world.tick
    return True


@compiled
def _is_worthwhile(world: World, agent: Agent, index: int) -> bool:
    pickup = world.pickups[rows(world.level.items)[index].kind]
    return needs(world, agent, pickup) and expects_item(world, agent, index)
