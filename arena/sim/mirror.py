"""A match that another engine plays. The world mirrors it, so bots perceive, aim and are measured as ever.

The other engine says where everyone is and how they fare. Of who hit whom, it knows only part.
"""

from arena.bots.observation import NOBODY
from arena.jit import compiled, direction_to, entry, length, seed_rng, square, squared_length
from arena.maps.segments import near, offset_from
from arena.sim.metrics.measure import measure, measure_company
from arena.sim.phases.control import control, perceive
from arena.sim.phases.life import note_hurt, settle_deaths, spawn_at
from arena.sim.phases.movement import remember_pose, turn
from arena.sim.phases.weapons import aim, has_shot
from arena.sim.tally import COMPANION
from arena.sim.tick import seed_rngs
from arena.sim.world import Agent, World, agents

SUSPECT_SECONDS = 2.0  # a shot can take this long to land
TOUCHING_GAP = 2.0
_FIRST_AIM_STREAM = 1000


class Glimpse:
    """One agent in the other engine, after a tick."""

    x: float
    y: float
    face_x: float
    face_y: float
    health: float
    armour: float
    fired: bool  # these three are of that tick
    scored: int
    dealt_damage: bool  # known only of the companion


class Intent:
    """What the companion does in one tick."""

    move_x: float  # a share of the run speed
    move_y: float
    face_x: float  # while it fires, the very way that the shot would go in the arena
    face_y: float
    weapon: int
    fire: bool
    melee: bool


@entry()
def mirror(worlds: list[World], glimpses: list[Glimpse]) -> None:
    """End the tick as the other engine did. The first call only places everyone."""
    world = worlds[0]
    starting, world.event_count = world.looks == 0, 0
    if starting:
        seed_rngs(world)
    for agent in agents(world):
        _follow(world, agent, glimpses[agent.index])
    for agent in agents(world):
        if agent.alive:
            _feel_for_contact(world, agent)
            _take_losses(world, agent, glimpses)
    settle_deaths(world)
    if not starting:
        measure(world)
        world.tick += 1
    world.looks, world.time = world.tick + 1, world.tick / world.rules.tick_rate
    world.tally.ticks, world.tally.seconds = world.tick, world.time


@entry()
def intend(worlds: list[World], intent: Intent) -> None:
    """Begin a tick: the companion perceives and decides if it is time to, and turns."""
    world = worlds[0]
    if world.tick == world.next_decision:
        perceive(world)
        measure_company(world)
        control(world)
    agent = world.agents[COMPANION]
    command = agent.command
    turn(world, agent)
    intent.move_x, intent.move_y = command.move_x, command.move_y
    intent.face_x, intent.face_y = agent.face_x, agent.face_y
    intent.weapon, intent.melee = command.weapon, command.melee
    intent.fire = agent.alive and command.fire and has_shot(world, agent)
    if intent.fire and command.target != NOBODY:
        # Each shot has one error, however many ticks the other engine takes to fire it.
        seed_rng(agent.rng, world.tally.seed, _FIRST_AIM_STREAM + world.companion_shots)
        target = world.agents[command.target]
        intent.face_x, intent.face_y = aim(world, agent, target, world.weapons[agent.weapon])


@compiled
def _follow(world: World, agent: Agent, glimpse: Glimpse) -> None:
    spawned = glimpse.health > 0 and not agent.alive
    if spawned:
        spawn_at(world, agent, glimpse.x, glimpse.y)
        agent.x, agent.y = glimpse.x, glimpse.y  # the other engine makes room for itself
    if not agent.alive:
        return
    agent.vx = (glimpse.x - agent.x) * world.rules.tick_rate
    agent.vy = (glimpse.y - agent.y) * world.rules.tick_rate
    agent.x, agent.y = glimpse.x, glimpse.y
    if spawned or agent.index != COMPANION:  # there, the companion faces its shot, error and all
        agent.face_x, agent.face_y = glimpse.face_x, glimpse.face_y
    remember_pose(agent, world.tick)
    if glimpse.fired and not spawned:
        agent.fired_at = world.time
        world.companion_shots += agent.index == COMPANION


@compiled
def _feel_for_contact(world: World, agent: Agent) -> None:
    """Its bodies are taken to be squares, as Doom's are."""
    radius, agent.touching, agent.touching_wall = world.rules.radius, 0, False
    for other in agents(world):
        apart = max(abs(other.x - agent.x), abs(other.y - agent.y))
        if other.alive and other.index != agent.index and apart < 2 * radius + TOUCHING_GAP:
            agent.touching |= 1 << other.index
    for wall in near(world.level.collision_walls, agent.x, agent.y):
        away_x, away_y = offset_from(wall, agent.x, agent.y)
        agent.touching_wall |= squared_length(away_x, away_y) < square(radius + TOUCHING_GAP)


@compiled
def _take_losses(world: World, victim: Agent, glimpses: list[Glimpse]) -> None:
    now = glimpses[victim.index]
    health = max(now.health, 0.0)
    lost = max(victim.health - health, 0.0) + max(victim.armour - now.armour, 0.0)
    victim.health, victim.armour = health, now.armour
    if lost:
        killer = NOBODY if health else _killer(world, victim, glimpses)
        attacker = world.agents[_suspect(world, victim, glimpses) if killer == NOBODY else killer]
        from_x, from_y = direction_to(victim, attacker)
        note_hurt(world, victim, attacker, lost, from_x, from_y)


@compiled
def _killer(world: World, victim: Agent, glimpses: list[Glimpse]) -> int:
    """The score tells: an opponent gained a point, or one of its own team lost one."""
    for agent in agents(world):
        point = 1 if agent.team != victim.team else -1
        if glimpses[agent.index].scored * point > 0:
            glimpses[agent.index].scored -= point
            return agent.index
    return victim.index


@compiled
def _suspect(world: World, victim: Agent, glimpses: list[Glimpse]) -> int:
    """The opponent that fired lately and faces it most squarely. Failing that, its own blast."""
    if glimpses[COMPANION].dealt_damage and victim.team != world.agents[COMPANION].team:
        return COMPANION
    suspect, squarest = victim.index, -2.0
    for agent in agents(world):
        fired_lately = world.time - agent.fired_at < SUSPECT_SECONDS
        if agent.index != COMPANION and agent.team != victim.team and fired_lately:
            dx, dy = victim.x - agent.x, victim.y - agent.y
            squareness = (agent.face_x * dx + agent.face_y * dy) / max(length(dx, dy), 1.0)
            if squareness > squarest:
                suspect, squarest = agent.index, squareness
    return suspect
