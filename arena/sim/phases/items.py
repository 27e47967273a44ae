"""Picking things up."""

from arena.bots.controller import note_item
from arena.bots.observation import NOBODY, Pickup
from arena.bots.shared_rules import full_magazine, needs
from arena.game_rules import Gives
from arena.jit import compiled, distance_to, rows, square, subroutine
from arena.jit.lanes import WIDTH, bits_of, load, lowest_bit
from arena.maps.sight import is_in_sight
from arena.sim.metrics.measure import measure_pickup
from arena.sim.tally import COMPANION
from arena.sim.world import Agent, Happening, World, known_to_all, report


@compiled
def pick_up(world: World) -> None:
    near = 0
    for agent in known_to_all(world):
        near |= ((agent.clearance.pickup <= world.rules.pickup_reach) & (not agent.kind.unit)) << agent.index
    for turn in range(world.first_of_horde if near else 0):
        index = turn if world.tick % 2 else world.first_of_horde - 1 - turn  # ties go both ways
        if near >> index & 1 and world.agents[index].alive and world.agents[index].health > 0:
            _search_floor(world, world.agents[index])


@compiled
def _search_floor(world: World, agent: Agent) -> None:
    level, reach = world.level, world.rules.pickup_reach + 1  # lanes are not exact
    for start in range(0, level.items.length, WIDTH):
        dx, dy = load(rows(level.item_xs), start) - agent.x, load(rows(level.item_ys), start) - agent.y
        within = bits_of(dx * dx + dy * dy <= square(reach))
        while within:
            _take_if_wanted(world, agent, start + lowest_bit(within))
            within &= within - 1


@subroutine
def _take_if_wanted(world: World, agent: Agent, index: int) -> None:
    item = rows(world.level.items)[index]
    pickup = world.pickups[item.kind]
    wanted = world.time >= world.item_back_at[index] and needs(agent, pickup)
    within = wanted and distance_to(agent, item) <= world.rules.pickup_reach
    if within and is_in_sight(world.level, agent.x, agent.y, item.x, item.y):
        if agent.index == COMPANION:
            measure_pickup(world, item.x, item.y, pickup)
        _take(world, agent, pickup)
        world.item_back_at[index] = back_at = world.time + pickup.supply.returns_after
        note_item(agent.blackboard, index, back_at)
        report(world, Happening.PICKUP.value, agent.index, NOBODY, item.x, item.y, back_at)


@compiled
def _take(world: World, agent: Agent, pickup: Pickup) -> None:
    supply = pickup.supply
    if pickup.gives == Gives.HEALTH:
        agent.health = min(agent.health + supply.amount, supply.limit)
    elif pickup.gives == Gives.ARMOUR:
        agent.armour_absorbs = max(supply.absorbs, agent.armour_absorbs if agent.armour else 0.0)
        agent.armour = min(agent.armour + supply.amount, supply.limit)
    else:
        agent.owns[pickup.weapon] = True
        agent.ammo[pickup.weapon] = int(min(agent.ammo[pickup.weapon] + supply.amount, supply.limit))
        if pickup.gives == Gives.WEAPON:
            agent.magazine[pickup.weapon] = full_magazine(agent, pickup.weapon)
