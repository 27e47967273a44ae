"""Picking things up."""

from arena.compiled.jit import compiled
from arena.compiled.records import rows
from arena.maps.segments import is_clear
from arena.rules import Gives
from arena.state.agent import Agent
from arena.state.world import Pickup, World


@compiled
def pick_up(world: World) -> None:
    items, reach = rows(world.level.items), world.rules.pickup_reach
    for turn in range(world.agent_count):
        agent = world.agents[(world.tick + turn) % world.agent_count]  # nobody always wins a tie
        if not agent.alive or agent.health <= 0:
            continue
        for index in range(len(items)):
            item = items[index]
            if (item.x - agent.x) ** 2 + (item.y - agent.y) ** 2 > reach * reach:
                continue
            pickup = world.pickups[item.kind]
            wanted = is_present(world, index) and needs(world, agent, pickup)
            if wanted and is_clear(world.level.walls, agent.x, agent.y, item.x, item.y):
                _take(world, agent, pickup)
                back_at = world.time + pickup.supply.returns_after
                world.item_back_at[index] = agent.mind.empty_until[index] = back_at


@compiled
def is_present(world: World, item: int) -> bool:
    return world.time >= world.item_back_at[item]


@compiled
def needs(world: World, agent: Agent, pickup: Pickup) -> bool:
    """Whether the item would give the agent anything. A weapon is lacking again once it is empty."""
    if pickup.gives == Gives.HEALTH:
        return agent.health < pickup.supply.limit
    if pickup.gives == Gives.ARMOUR:
        return agent.armour < pickup.supply.limit
    if pickup.gives == Gives.WEAPON:
        return agent.ammo[pickup.weapon] == 0
    return agent.owns[pickup.weapon] and agent.ammo[pickup.weapon] < world.weapons[pickup.weapon].ammo_most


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
