"""Whether the companion is doing as it was told, judged by its body alone."""

from arena.bots.messages import ordered_place, standing_order
from arena.bots.observation import Say
from arena.jit import compiled, length, subroutine, unit
from arena.maps.routes import plan_to
from arena.sim.agent import Agent
from arena.sim.tally import COMPANION
from arena.sim.world import World

ON_ITS_WAY = 0.25  # of the run speed, along the shortest route


@subroutine
def measure_obedience(world: World) -> None:
    """The companion lives, and its observation is fresh."""
    companion = world.agents[COMPANION]
    if standing_order(companion) != Say.FREE:
        world.obeying = _is_obeying(world, companion)
        world.tally.ordered += 1
        world.tally.obeying += world.obeying


@compiled
def _is_obeying(world: World, agent: Agent) -> bool:
    order, route = agent.order, world.route
    if order.kind == Say.HUNT and agent.command.target == order.about and agent.command.fire:
        return True
    x, y, within = ordered_place(agent)
    if length(x - agent.x, y - agent.y) <= within:
        return True
    if not plan_to(world.level, world.workspace.search, route, agent, x, y, world.rules.radius):
        return False
    # A body that is rounding a corner is already heading for the stop after it.
    stop = route.stops[0]
    if route.stop_count > 1 and length(stop.x - agent.x, stop.y - agent.y) < 2 * world.rules.radius:
        stop = route.stops[1]
    dx, dy = unit(stop.x - agent.x, stop.y - agent.y)
    return agent.vx * dx + agent.vy * dy >= ON_ITS_WAY * world.rules.run_speed
