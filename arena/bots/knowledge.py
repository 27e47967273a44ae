"""What a bot can work out from its perceptions and from what it is told."""

from arena.jit.decorators import compiled
from arena.jit.maths import exp, length
from arena.jit.records import rows
from arena.sim.agent import NEVER, NOBODY, NOTHING, Agent
from arena.sim.phases.items import is_present, needs
from arena.sim.phases.sight import sees_point
from arena.sim.world import World, agents

LOST_SECONDS = 5.0
AGENT_SCALE = 1000.0  # nearness is exp(-distance / scale)
LOYALTY = 1.1  # the weapon in hand is kept unless another is this much better


@compiled
def nearness(distance: float) -> float:
    return exp(-distance / AGENT_SCALE)


@compiled
def is_mate(agent: Agent, other: Agent) -> bool:
    return other.team == agent.team and other.index != agent.index


@compiled
def last_seen(world: World, agent: Agent, teammate: bool) -> int:
    """The enemy, or teammate, seen most lately: the closest, if several are in sight."""
    latest = agent.mate if teammate else agent.enemy
    if latest != NOBODY:
        return latest
    when = NEVER
    for other in agents(world):
        if (other.team == agent.team) == teammate and agent.contacts[other.index].seen_at > when:
            latest, when = other.index, agent.contacts[other.index].seen_at
    return latest


@compiled
def closest_mate(world: World, agent: Agent) -> tuple[int, float]:
    """The closest living teammate, seen or not, and its distance. A bot is told this much."""
    closest, least = NOBODY, 0.0
    for other in agents(world):
        if other.alive and is_mate(agent, other):
            distance = length(other.x - agent.x, other.y - agent.y)
            if closest == NOBODY or distance < least:
                closest, least = other.index, distance
    return closest, least


@compiled
def whereabouts_of_mate(world: World, agent: Agent) -> tuple[float, float]:
    """Where it lately perceived its teammate, or else guesses it to be, or else its own place."""
    mate, guess = last_seen(world, agent, True), agent.mind.guess
    if mate != NOBODY and world.time - agent.contacts[mate].sensed_at < LOST_SECONDS:
        return agent.contacts[mate].x, agent.contacts[mate].y
    if guess != NOTHING:
        return rows(world.level.items)[guess].x, rows(world.level.items)[guess].y
    return agent.x, agent.y


@compiled
def target_of(world: World, agent: Agent) -> int:
    """The enemy that it chose, until that one dies or has been lost for a while."""
    target = agent.mind.target
    return (
        target
        if target != NOBODY and world.time - agent.contacts[target].sensed_at < LOST_SECONDS
        else NOBODY
    )


@compiled
def sees_site(world: World, agent: Agent, index: int) -> bool:
    item = rows(world.level.items)[index]
    return sees_point(world, agent, item.x, item.y, agent.mind.blockers[index])


@compiled
def expects_item(world: World, agent: Agent, item: int) -> bool:
    return world.time >= agent.mind.empty_until[item]


@compiled
def look_at_item(world: World, agent: Agent, index: int) -> None:
    """Correct the bot's belief about an item, if its site is in sight. It never learns the timer."""
    item, present = rows(world.level.items)[index], is_present(world, index)
    if present == expects_item(world, agent, index):
        return
    underfoot = length(item.x - agent.x, item.y - agent.y) <= world.rules.pickup_reach
    if underfoot or sees_site(world, agent, index):
        # It cannot tell when the item was taken, so it expects to wait half of the full time.
        wait = 0.0 if present else world.pickups[item.kind].supply.returns_after / 2
        agent.mind.empty_until[index] = world.time + wait


@compiled
def closest_worthwhile(world: World, agent: Agent, gives: int, within: float, must_see: bool) -> int:
    items, by_kind, starts = (
        rows(world.level.items),
        rows(world.level.items_by_kind),
        rows(world.level.kind_starts),
    )
    closest, least = NOTHING, within * within
    for kind in range(len(world.pickups)):
        if world.pickups[kind].gives & gives and needs(world, agent, world.pickups[kind]):
            for index in by_kind[starts[kind] : starts[kind + 1]]:
                distance = (items[index].x - agent.x) ** 2 + (items[index].y - agent.y) ** 2
                closer = distance <= least and expects_item(world, agent, index)
                if closer and (not must_see or sees_site(world, agent, index)):
                    closest, least = index, distance
    return closest


@compiled
def best_weapon(world: World, agent: Agent, distance: float) -> int:
    """The loaded weapon that suits a distance best."""
    favourite = agent.brain.favourite_weapon
    if favourite != NOTHING and agent.ammo[favourite]:
        return favourite
    best, best_worth = agent.weapon, -1.0
    for slot in range(len(agent.ammo)):
        if agent.ammo[slot]:
            weapon = world.weapons[slot]
            worth = (
                weapon.rating * weapon.best_range / (weapon.best_range + abs(distance - weapon.best_range))
            )
            worth *= LOYALTY if slot == agent.weapon else 1.0
            worth *= 0.0 if distance < weapon.splash else 1.0
            if worth > best_worth:
                best, best_worth = slot, worth
    return best
