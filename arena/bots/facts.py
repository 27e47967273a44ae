"""What the conditions of a bot's rules can ask. To add one, write a function and list it in `FACTS`."""

from arena.bots.knowledge import closest_mate, last_seen, target_of
from arena.jit.decorators import compiled, switch
from arena.jit.maths import length
from arena.sim.agent import ALARM_SECONDS, NEVER, NOBODY, Agent
from arena.sim.world import World, agents

NOWHERE = 1e6  # the distance to somebody who is not there


@compiled
def health(world: World, agent: Agent) -> float:
    """Its health: 100 at spawn, and 199 at most."""
    return agent.health


@compiled
def armour(world: World, agent: Agent) -> float:
    """Its armour, from 0 to 150."""
    return agent.armour


@compiled
def loaded_weapons(world: World, agent: Agent) -> float:
    """How many of its weapons have ammunition."""
    count = 0.0
    for rounds in agent.ammo:
        count += rounds > 0
    return count


@compiled
def has_ammo(world: World, agent: Agent) -> float:
    """Whether any of its weapons is loaded."""
    return loaded_weapons(world, agent) > 0


@compiled
def full_health(world: World, agent: Agent) -> float:
    """The health that it spawns with."""
    return agent.station.health or world.rules.spawn_health


@compiled
def energy(world: World, agent: Agent) -> float:
    """Its energy for firing, from 0 to 1. It is 0 with no weapon loaded."""
    return agent.energy * has_ammo(world, agent)


@compiled
def speed(world: World, agent: Agent) -> float:
    """How fast it is going. A run is 440."""
    return length(agent.vx, agent.vy)


@compiled
def hurt_ago(world: World, agent: Agent) -> float:
    """Seconds since it was last hurt."""
    return world.time - agent.hurt_at


@compiled
def hurt_by_unseen(world: World, agent: Agent) -> float:
    """Whether an enemy hurt it in the last 1.5 s, and has not been seen since."""
    if world.time - agent.attacked_at >= ALARM_SECONDS or not world.agents[agent.attacker].alive:
        return 0.0
    if world.time - agent.alarmed_at < agent.brain.reaction:
        return 0.0
    # An attacker that was in sight at the decision before the hit was not unseen.
    decision = world.rules.ticks_per_decision / world.rules.tick_rate
    return agent.contacts[agent.attacker].seen_at < agent.attacked_at - decision


@compiled
def intensity(world: World, agent: Agent) -> float:
    """Its own game intensity, from 0 to 1."""
    return agent.intensity


@compiled
def enemy_visible(world: World, agent: Agent) -> float:
    """Whether it sees an enemy."""
    return agent.enemy != NOBODY


@compiled
def enemies_visible(world: World, agent: Agent) -> float:
    """How many enemies it sees."""
    count = 0.0
    for other in agents(world):
        count += other.team != agent.team and agent.contacts[other.index].seen
    return count


@compiled
def enemy_distance(world: World, agent: Agent) -> float:
    """Distance to the closest enemy that it sees."""
    return NOWHERE if agent.enemy == NOBODY else agent.contacts[agent.enemy].distance


@compiled
def enemy_seen_ago(world: World, agent: Agent) -> float:
    """Seconds since it last saw an enemy that is still alive."""
    enemy = last_seen(world, agent, False)
    return world.time - (NEVER if enemy == NOBODY else agent.contacts[enemy].seen_at)


@compiled
def enemy_harm_by_me(world: World, agent: Agent) -> float:
    """The damage that it has done to the closest enemy in sight, in their present lives."""
    return 0.0 if agent.enemy == NOBODY else agent.contacts[agent.enemy].harm_by_me


@compiled
def enemy_harm_by_mates(world: World, agent: Agent) -> float:
    """The same for its teammates, who call out their hits."""
    return 0.0 if agent.enemy == NOBODY else agent.contacts[agent.enemy].harm_by_mates


@compiled
def mate_hit_enemy_ago(world: World, agent: Agent) -> float:
    """Seconds since a teammate hit that enemy."""
    return world.time - (NEVER if agent.enemy == NOBODY else agent.contacts[agent.enemy].mate_hit_at)


@compiled
def has_target(world: World, agent: Agent) -> float:
    """Whether it has set a target, which lives and was perceived in the last 5 s."""
    return target_of(world, agent) != NOBODY


@compiled
def target_in_line(world: World, agent: Agent) -> float:
    """Whether it sees or hears that target now, so that no wall is between."""
    target = target_of(world, agent)
    return target != NOBODY and agent.contacts[target].sensed


@compiled
def target_distance(world: World, agent: Agent) -> float:
    """Distance to where that target was last perceived."""
    target = target_of(world, agent)
    return (
        NOWHERE
        if target == NOBODY
        else length(agent.contacts[target].x - agent.x, agent.contacts[target].y - agent.y)
    )


@compiled
def melee_reach(world: World, agent: Agent) -> float:
    """How far a blow reaches: 110."""
    return world.rules.melee.reach


@compiled
def mate_visible(world: World, agent: Agent) -> float:
    """Whether it sees a teammate."""
    return agent.mate != NOBODY


@compiled
def mate_seen_ago(world: World, agent: Agent) -> float:
    """Seconds since it last saw a teammate that is still alive, or its marker."""
    mate = last_seen(world, agent, True)
    return world.time - (NEVER if mate == NOBODY else agent.contacts[mate].seen_at)


@compiled
def mate_speed(world: World, agent: Agent) -> float:
    """How fast that teammate was going when last perceived. A run is 440."""
    mate = last_seen(world, agent, True)
    return 0.0 if mate == NOBODY else length(agent.contacts[mate].vx, agent.contacts[mate].vy)


@compiled
def mate_fought_ago(world: World, agent: Agent) -> float:
    """Seconds since it perceived its closest teammate firing, or was told of harm to it."""
    mate, _ = closest_mate(world, agent)
    return world.time - (
        NEVER if mate == NOBODY else max(agent.contacts[mate].firing_at, world.agents[mate].hurt_at)
    )


@compiled
def mate_distance(world: World, agent: Agent) -> float:
    """Distance to its closest teammate, seen or not."""
    mate, distance = closest_mate(world, agent)
    return NOWHERE if mate == NOBODY else distance


@compiled
def mate_health(world: World, agent: Agent) -> float:
    """That teammate's health, or 0 with none alive."""
    mate, _ = closest_mate(world, agent)
    return 0.0 if mate == NOBODY else world.agents[mate].health


@compiled
def mate_intensity(world: World, agent: Agent) -> float:
    """That teammate's game intensity, or 0 with none alive."""
    mate, _ = closest_mate(world, agent)
    return 0.0 if mate == NOBODY else world.agents[mate].intensity


@compiled
def followed(world: World, agent: Agent) -> float:
    """Whether a teammate has used `follow` on it in this match, as only another companion does."""
    return agent.mind.followed


@compiled
def time(world: World, agent: Agent) -> float:
    """Seconds since the match began."""
    return world.time


FACTS = (
    health,
    full_health,
    armour,
    has_ammo,
    loaded_weapons,
    energy,
    speed,
    hurt_ago,
    hurt_by_unseen,
    intensity,
    enemy_visible,
    enemies_visible,
    enemy_distance,
    enemy_seen_ago,
    enemy_harm_by_me,
    enemy_harm_by_mates,
    mate_hit_enemy_ago,
    has_target,
    target_in_line,
    target_distance,
    melee_reach,
    mate_visible,
    mate_seen_ago,
    mate_speed,
    mate_fought_ago,
    mate_distance,
    mate_health,
    mate_intensity,
    followed,
    time,
)

read_fact = switch(FACTS, "world, agent")
