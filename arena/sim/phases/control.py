"""Telling each bot what it may know, and taking its command.

Sight is the only way to learn where anyone is.
"""

from arena.bots.controller import can_decide, decide, locate, notice
from arena.bots.exploration import is_learning
from arena.bots.messages import hear, is_order, is_possible
from arena.bots.observation import NOBODY, Say
from arena.bots.shared_rules import in_view
from arena.game_rules import MAX_WEAPONS
from arena.jit import assign, compiled, distance_to, entry, length, subroutine
from arena.jit.lanes import lowest_bit
from arena.maps.segments import blocks, note_blocker
from arena.maps.sight import find_wall
from arena.sim import modes
from arena.sim.averages import measure_averages
from arena.sim.metrics.measure import measure_obedience
from arena.sim.practice import keep_step
from arena.sim.tally import COMPANION
from arena.sim.world import (
    HORDE_TURNS,
    Agent,
    Happening,
    World,
    agents,
    known_to,
    known_to_all,
    observation_of,
    report,
)

FIRING_SECONDS = 0.5  # for how long after a shot an agent looks as if it is firing


@compiled
def perceive(world: World) -> None:
    for agent in agents(world):
        agent.enemy = agent.mate = NOBODY
    for one in agents(world):
        if not one.alive and one.index >= world.first_of_horde:
            continue
        for other in world.agents[: min(one.index, world.first_of_horde)]:
            screen = one.screens[other.index]
            hidden = not (one.alive & other.alive) or blocks(screen, one.x, one.y, other.x, other.y)
            marked = world.rules.teammate_markers and one.team == other.team
            if hidden and not marked:  # as most pairs are, and by the same wall as before
                notice(one.contacts[other.index], world.time, 0.0, False, False, False)
                notice(other.contacts[one.index], world.time, 0.0, False, False, False)
            else:
                _face_off(world, one, other)


@compiled
def _face_off(world: World, one: Agent, other: Agent) -> None:
    dx, dy = other.x - one.x, other.y - one.y
    distance = length(dx, dy)
    one_looks, other_looks = in_view(one, dx, dy, distance), in_view(other, -dx, -dy, distance)
    one_hears, other_hears = distance <= one.rules.hearing, distance <= other.rules.hearing
    clear = one.alive & other.alive & (one_looks | other_looks | one_hears | other_hears)
    screen = one.screens[other.index]
    clear = clear and not note_blocker(screen, find_wall(world.level, one.x, one.y, other.x, other.y))
    _notice(world, one, other, distance, clear & one_looks, clear & one_hears)
    _notice(world, other, one, distance, clear & other_looks, clear & other_hears)


@compiled
def _notice(world: World, agent: Agent, other: Agent, distance: float, seen: bool, heard: bool) -> None:
    contact = agent.contacts[other.index]
    marked = contact.teammate and world.rules.teammate_markers and agent.alive and other.alive
    if notice(contact, world.time, agent.blackboard.brain.reaction, seen, heard, marked):
        locate(agent, contact, other, distance, world.time - other.fired_at < FIRING_SECONDS, world.time)


@subroutine
def pass_on(world: World, speaker: Agent) -> None:
    """What is on its blackboard, whoever wrote it there. The dead hear orders too."""
    message = speaker.blackboard.message
    message.speaker, message.at = speaker.index, world.time
    x, y = message.x, message.y
    report(world, Happening.MESSAGE.value, speaker.index, message.about, x, y, float(message.kind))
    has_way = is_possible(observation_of(speaker), speaker.blackboard, message.kind, x, y)
    for agent in known_to(world, speaker):
        if not speaker.contacts[agent.index].teammate:
            continue
        if not has_way:
            report(world, Happening.NO_WAY.value, speaker.index, agent.index, x, y, 0.0)
        elif agent.alive or is_order(message.kind):
            hear(agent, message)
    message.kind = Say.NOTHING.value


@compiled
def control(world: World) -> None:
    companion = world.agents[COMPANION]
    if companion.order.kind != Say.NOTHING and companion.alive:
        observe(world, companion)
        measure_obedience(world)
    for agent in known_to_all(world):
        if agent.alive and can_decide(agent.blackboard):
            observe(world, agent)
            if agent.index == COMPANION:
                measure_averages(world)
            assign(agent.command, decide(observation_of(agent), agent.blackboard))
            if is_learning(agent.blackboard):
                keep_step(world)
            if agent.blackboard.following != NOBODY:
                world.agents[agent.blackboard.following].followed = True
        if agent.blackboard.message.kind:
            pass_on(world, agent)
    turn = world.tick // world.rules.ticks_per_decision % HORDE_TURNS
    for index in range(world.first_of_horde + turn, world.agent_count, HORDE_TURNS):
        agent = world.agents[index]
        if agent.alive and can_decide(agent.blackboard):
            observe(world, agent)
            assign(agent.command, decide(observation_of(agent), agent.blackboard))
    world.next_decision += world.rules.ticks_per_decision


@compiled
def observe(world: World, agent: Agent) -> None:
    """Bring an observation up to date, but for what is seen and heard, which `perceive` does."""
    agent.tick, agent.time, agent.projectiles.length = world.tick, world.time, world.projectile_count
    agent.attacker_alive = agent.attacker != NOBODY and world.agents[agent.attacker].alive
    teammates = agent.teammates
    while teammates:
        other, teammates = world.agents[lowest_bit(teammates)], teammates & (teammates - 1)
        told = agent.contacts[other.index].told
        told.alive, told.z, told.following = other.alive, other.z, other.blackboard.following
        told.distance = distance_to(agent, other)
        told.health, told.intensity, told.hurt_at = other.health, other.intensity, other.hurt_at
        assign(told.signal, other.blackboard.signal)
        assign(told.down, other.down)
    if agent.player != NOBODY:
        kit, player = agent.players_kit, world.agents[agent.player]
        kit.health, kit.armour = player.health, player.armour
        for weapon in range(MAX_WEAPONS):
            kit.ammo[weapon] = player.ammo[weapon]
    if agent.order.kind == Say.FOLLOW:
        speaker = world.agents[agent.order.speaker]
        agent.order.x, agent.order.y = speaker.x, speaker.y
    modes.brief(world.mode, world, agent)


@entry()
def observe_now(worlds: list[World], agent: int) -> None:
    observe(worlds[0], worlds[0].agents[agent])
