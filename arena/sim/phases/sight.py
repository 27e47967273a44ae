"""Perception: the only way in which a bot learns where anyone is."""

from arena.bots.common import in_view
from arena.bots.observation import NEVER, NOBODY, Contact
from arena.jit import compiled, length
from arena.maps.segments import is_clear_again
from arena.sim.agent import Agent
from arena.sim.world import World, agents

EXPECTED_SECONDS = 0.5  # an enemy that is back in view this soon takes no time to notice
FIRING_SECONDS = 0.5  # for how long after a shot an agent looks as if it is firing


@compiled
def perceive(world: World) -> None:
    for agent in agents(world):
        agent.enemy = agent.mate = NOBODY
    for one in agents(world):
        for other in world.agents[: one.index]:
            dx, dy = other.x - one.x, other.y - one.y
            distance = length(dx, dy)
            one_looks, other_looks = in_view(one, dx, dy, distance), in_view(other, -dx, -dy, distance)
            audible = distance <= world.rules.hearing
            clear = one.alive and other.alive and (one_looks or other_looks or audible)
            blocker = one.contacts[other.index].blocker
            clear = clear and is_clear_again(world.level.walls, one.x, one.y, other.x, other.y, blocker)
            _notice(world, one, other, distance, clear and one_looks, clear and audible)
            _notice(world, other, one, distance, clear and other_looks, clear and audible)


@compiled
def forget(contact: Contact) -> None:
    contact.seen = contact.sensed = False
    contact.seen_at = contact.sensed_at = contact.firing_at = contact.mate_hit_at = NEVER
    contact.harm_by_me = contact.harm_by_mates = 0.0


@compiled
def call_out_hit(world: World, attacker: Agent, victim: Agent, damage: float) -> None:
    """Teammates are told whom it hit and how hard, but not where."""
    attacker.contacts[victim.index].harm_by_me += damage
    for agent in agents(world):
        contact = agent.contacts[victim.index]
        if agent.team == attacker.team and agent.index != attacker.index:
            contact.harm_by_mates, contact.mate_hit_at = contact.harm_by_mates + damage, world.time


@compiled
def _notice(world: World, agent: Agent, other: Agent, distance: float, seen: bool, heard: bool) -> None:
    contact = agent.contacts[other.index]
    teammates = contact.teammate
    marked = teammates and world.rules.teammate_markers and agent.alive and other.alive
    if not seen:
        contact.hidden_at = world.time
    elif not teammates and world.time - contact.seen_at > EXPECTED_SECONDS:
        seen = world.time - contact.hidden_at >= agent.blackboard.brain.reaction
    if seen and not contact.seen:
        contact.sighted_at = world.time
    contact.seen, contact.sensed = seen, seen or heard or marked
    if not contact.sensed:
        return
    contact.x, contact.y, contact.z, contact.vx, contact.vy = other.x, other.y, other.z, other.vx, other.vy
    contact.firing = world.time - other.fired_at < FIRING_SECONDS
    contact.firing_at = world.time if contact.firing else contact.firing_at
    contact.face_x, contact.face_y = other.face_x, other.face_y
    contact.distance, contact.sensed_at = distance, world.time
    if seen or marked:
        contact.seen_at = world.time
    closest = agent.mate if teammates else agent.enemy
    if seen and (closest == NOBODY or distance < agent.contacts[closest].distance):
        if teammates:
            agent.mate = other.index
        else:
            agent.enemy = other.index
