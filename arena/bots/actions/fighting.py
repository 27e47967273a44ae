"""Actions for combat. They fight the closest enemy in sight."""

from arena.bots.actions.collecting import ANYWHERE, seek_health
from arena.bots.actions.ranges import Output, Seconds, Share
from arena.bots.knowledge import last_seen
from arena.bots.travel import go_to
from arena.jit.decorators import compiled, subroutine
from arena.jit.maths import at_most, clamp, rotate, unit
from arena.jit.rng import happens, uniform
from arena.sim.agent import NOBODY, Agent
from arena.sim.world import World, agents

SHORTEST_LEG, LONGEST_LEG = 0.4, 1.2
RANGE_TOLERANCE = 200.0  # this far from its weapon's range, a bot closes or backs off as hard as it strafes


@subroutine
def steer(
    world: World, agent: Agent, toward: Output = 0, strafe: Output = 0, shoot: Output = 1, jump: Output = 0
) -> bool:
    """Fight as a network with these constant outputs would. A positive `strafe` is to the right."""
    if agent.enemy == NOBODY:
        return False
    steer_at(agent, agent.enemy, toward, strafe, shoot, jump)
    return True


@compiled
def steer_at(agent: Agent, target: int, toward: float, strafe: float, shoot: float, jump: float) -> None:
    enemy, command = agent.contacts[target], agent.command
    x, y = unit(enemy.x - agent.x, enemy.y - agent.y)
    x, y = rotate(x, y, toward, strafe)
    command.move_x, command.move_y = at_most(x, y, 1.0)
    command.target, command.fire, command.jump = target, shoot > 0, jump > 0


@compiled
def spare(world: World, agent: Agent) -> bool:
    """Leave the closest enemy to the teammate: fire at the next in sight, or else hold fire."""
    command = agent.command
    command.target, command.fire = agent.enemy, False
    for other in agents(world):
        contact = agent.contacts[other.index]
        closer = not command.fire or contact.distance < agent.contacts[command.target].distance
        if other.team != agent.team and other.index != agent.enemy and contact.seen and closer:
            command.target, command.fire = other.index, True
    return agent.enemy != NOBODY


@compiled
def charge(world: World, agent: Agent) -> bool:
    """Run straight at the enemy, firing."""
    if agent.enemy == NOBODY:
        return False
    enemy = agent.contacts[agent.enemy]
    go_to(world, agent, enemy.x, enemy.y, 2 * world.rules.radius + 2)
    agent.command.target, agent.command.fire = agent.enemy, True
    return True


@compiled
def skirmish(
    world: World, agent: Agent, still: Share = 0.2, jump_every: Seconds = 10, closer: Share = 0
) -> bool:
    """Fire from the weapon's range, or `closer` by that share of it, strafing to and fro.

    It stands still for a share of the legs, and jumps about every `jump_every` seconds (0 for never).
    """
    if agent.enemy == NOBODY:
        return False
    mind, rules = agent.mind, world.rules
    toward, strafe = footwork(world, agent, agent.enemy, still, closer)
    if mind.standing:
        return steer(world, agent, 0.0, 0.0, 1.0, 0.0)
    jump = jump_every > 0 and happens(mind.rng, rules.ticks_per_decision / rules.tick_rate / jump_every)
    return steer(world, agent, toward, strafe, 1.0, 1.0 if jump else 0.0)


@compiled
def footwork(world: World, agent: Agent, target: int, still: float, closer: float) -> tuple[float, float]:
    """How a skirmisher would go toward its target, and strafe."""
    mind = agent.mind
    if world.time >= mind.leg_until:
        mind.leg_until = world.time + uniform(mind.rng, SHORTEST_LEG, LONGEST_LEG)
        mind.strafe = -mind.strafe if mind.strafe else (1.0 if happens(mind.rng, 0.5) else -1.0)
        mind.standing = happens(mind.rng, still)
    too_far = agent.contacts[target].distance - world.weapons[agent.weapon].best_range * (1 - closer)
    return clamp(too_far / RANGE_TOLERANCE, -1.0, 1.0), mind.strafe


@compiled
def retreat(world: World, agent: Agent) -> bool:
    """Fetch health while firing back."""
    if not seek_health(world, agent, ANYWHERE):
        return False
    agent.command.target, agent.command.fire = agent.enemy, agent.enemy != NOBODY
    return True


@compiled
def chase(world: World, agent: Agent) -> bool:
    """Go to where an enemy last was."""
    enemy = last_seen(world, agent, False)
    if enemy == NOBODY or agent.contacts[enemy].searched:
        return False
    contact = agent.contacts[enemy]
    contact.searched = not go_to(world, agent, contact.x, contact.y, 2 * world.rules.radius)
    return not contact.searched


@compiled
def turn_to_attacker(world: World, agent: Agent) -> bool:
    """Turn to face where the last hit came from."""
    hit = agent.attacked_from
    if agent.attacker == NOBODY or agent.face_x * hit.x + agent.face_y * hit.y > world.aim_cone_cosine:
        return False
    agent.command.face_x, agent.command.face_y = hit.x, hit.y
    return True
