"""Actions that imitate the habits of people, for simulated players."""

from arena.bots.actions.collecting import next_stop, stop_at
from arena.bots.actions.ranges import Seconds
from arena.bots.travel import go_to
from arena.jit.decorators import compiled
from arena.jit.maths import rotate
from arena.jit.rng import happens, uniform
from arena.sim.agent import NOTHING, Agent
from arena.sim.world import World

POST_WITHIN = 120.0
GLANCES_PER_SECOND = 0.7


@compiled
def hold(world: World, agent: Agent, seconds: Seconds = 60) -> bool:
    """Go to a place and watch from it, returning after a death. Pick another after about `seconds`."""
    mind = agent.mind
    if world.time >= mind.post_until:
        mind.post, mind.post_until = next_stop(world, agent, 1.0), world.time + _about(agent, seconds)
    x, y = stop_at(world, mind.post)
    if not go_to(world, agent, x, y, POST_WITHIN):
        _look_around(world, agent)
    return True


@compiled
def pause(world: World, agent: Agent, every: Seconds = 5, seconds: Seconds = 1.5) -> bool:
    """After about `every` seconds, stop and look around for about `seconds`. In between, it cannot act."""
    mind = agent.mind
    if world.time >= mind.pause_until:
        mind.pause_at = world.time + _about(agent, every)
        mind.pause_until = mind.pause_at + _about(agent, seconds)
    if world.time < mind.pause_at:
        return False
    _look_around(world, agent)
    return True


@compiled
def double_back(world: World, agent: Agent, every: Seconds = 3) -> bool:
    """After about `every` seconds, go back to where it was halfway, and tour elsewhere from there."""
    mind = agent.mind
    if world.time >= mind.turn_back_at:
        if world.time < mind.turn_back_at + every and go_to(
            world, agent, mind.crumb.x, mind.crumb.y, POST_WITHIN
        ):
            mind.tour_stop = NOTHING
            return True
        stretch = _about(agent, every)
        mind.crumb_at, mind.turn_back_at = world.time + stretch / 2, world.time + stretch
    if world.time <= mind.crumb_at:
        mind.crumb.x, mind.crumb.y = agent.x, agent.y
    return False


@compiled
def _about(agent: Agent, seconds: float) -> float:
    return seconds * uniform(agent.mind.rng, 0.5, 1.5)


@compiled
def _look_around(world: World, agent: Agent) -> None:
    mind = agent.mind
    if happens(mind.rng, GLANCES_PER_SECOND * world.rules.ticks_per_decision / world.rules.tick_rate):
        side = 1.0 if happens(mind.rng, 0.5) else -1.0
        mind.gaze.x, mind.gaze.y = rotate(agent.face_x, agent.face_y, uniform(mind.rng, -1.0, 1.0), side)
    agent.command.face_x, agent.command.face_y = mind.gaze.x, mind.gaze.y
