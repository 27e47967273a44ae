"""Turning a network's outputs into a command."""

from arena.bots import outputs
from arena.bots.actions.collecting import ANYWHERE, DAWDLING, seek_health
from arena.bots.actions.company import follow as go_to_mate
from arena.bots.actions.fighting import footwork, steer_at
from arena.bots.actions.ranges import Share
from arena.bots.knowledge import best_weapon, last_seen
from arena.bots.neurons import activate
from arena.bots.sensors import sense
from arena.jit.decorators import compiled, subroutine
from arena.jit.maths import at_most, clamp, rotate, unit
from arena.jit.records import rows
from arena.sim.agent import NOBODY, Agent
from arena.sim.world import World, agents

OUTPUT_COUNT = len(outputs.NAMES)
DECIDED = 1 / 3  # how far from 0 the `target` output must be to choose
PATIENCE = 3.0


@compiled
def network(world: World, agent: Agent, follow: Share = 0, skirmish: Share = 0, closer: Share = 0) -> bool:
    """Let the bot's evolved network fight. With `follow=1` it also follows, while no enemy is in sight.

    With `skirmish`, that share of `skirmish(still=0, jump_every=0, closer)` is added to its `toward` and
    `strafe`, and the share itself is added to `shoot` and taken from `jump`. It starts from stock tactics.
    """
    if agent.enemy == NOBODY and not (follow and go_to_mate(world, agent, 0.0, PATIENCE, 0.0, 0.0)):
        return False
    _think(world, agent)
    if agent.enemy == NOBODY:
        _escort(agent)
    else:
        _fight(world, agent, skirmish, closer)
    return True


@subroutine
def _think(world: World, agent: Agent) -> None:
    mind = agent.mind
    sense(world, agent, agent.brain.senses, mind.activity)
    activate(agent.brain, mind.activity, world.workspace.activity)
    slots, mind.module = rows(agent.brain.outputs), 0
    for module in range(1, len(slots) // OUTPUT_COUNT):
        if mind.activity[slots[module * OUTPUT_COUNT + outputs.PREFERENCE]] > _raw(agent, outputs.PREFERENCE):
            mind.module = module


@compiled
def _raw(agent: Agent, output: int) -> float:
    """Of the module that is acting."""
    return agent.mind.activity[rows(agent.brain.outputs)[agent.mind.module * OUTPUT_COUNT + output]]


@compiled
def _read(agent: Agent, output: int) -> float:
    return clamp(_raw(agent, output), -1.0, 1.0)


@subroutine
def _fight(world: World, agent: Agent, skirmish: float, closer: float) -> None:
    target, command = _choose_target(world, agent), agent.command
    toward, strafe = _read(agent, outputs.TOWARD), _read(agent, outputs.STRAFE)
    if skirmish:
        stock_toward, stock_strafe = footwork(world, agent, target, 0.0, closer)
        toward, strafe = toward + skirmish * stock_toward, strafe + skirmish * stock_strafe
    shoot, jump = _read(agent, outputs.SHOOT) + skirmish, _read(agent, outputs.JUMP) - skirmish
    steer_at(agent, target, toward, strafe, shoot, jump)
    if _read(agent, outputs.RANGE):
        command.weapon = best_weapon(
            world, agent, agent.contacts[target].distance * (1 + _read(agent, outputs.RANGE))
        )
    if _read(agent, outputs.HEAL) > 0 and seek_health(world, agent, ANYWHERE):
        return
    nearer, around = _read(agent, outputs.TO_MATE), _read(agent, outputs.AROUND_MATE)
    mate = last_seen(world, agent, True) if nearer or around else NOBODY
    if mate != NOBODY and agent.contacts[mate].sensed:
        x, y = unit(agent.contacts[mate].x - agent.x, agent.contacts[mate].y - agent.y)
        x, y = rotate(x, y, nearer, around)
        command.move_x, command.move_y = at_most(command.move_x + x, command.move_y + y, 1.0)


@compiled
def _escort(agent: Agent) -> None:
    """The way to the teammate is known, and the network says how far to take it."""
    command, mate = agent.command, agent.contacts[agent.mind.following]
    x, y = (command.move_x, command.move_y) if agent.mind.on_route else (mate.x - agent.x, mate.y - agent.y)
    command.face_x, command.face_y = unit(x, y)
    x, y = rotate(
        command.face_x, command.face_y, _read(agent, outputs.TO_MATE), _read(agent, outputs.AROUND_MATE)
    )
    command.move_x, command.move_y = at_most(x, y, 1.0)
    agent.mind.on_route &= _read(agent, outputs.TO_MATE) >= DAWDLING


@compiled
def _choose_target(world: World, agent: Agent) -> int:
    wish, target = _read(agent, outputs.TARGET), agent.enemy
    if abs(wish) > DECIDED:
        for other in agents(world):
            one, best = agent.contacts[other.index], agent.contacts[target]
            gain = one.harm_by_me + one.harm_by_mates - best.harm_by_me - best.harm_by_mates
            if one.seen and other.team != agent.team and wish * gain > 0:
                target = other.index
    return target
