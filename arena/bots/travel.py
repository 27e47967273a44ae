"""Getting somewhere: following a route, and passing other agents."""

import math

from arena.jit.decorators import compiled, subroutine
from arena.jit.maths import at_most, cross, length, rotate, unit
from arena.jit.rng import happens, uniform
from arena.maps.routes import can_walk, plan
from arena.maps.segments import cast, is_clear
from arena.sim.agent import NOTHING, Agent
from arena.sim.world import World, agents

GOAL_DRIFT = 100.0  # a goal that has moved less than this keeps its route
PASSING_RANGE = 7.0  # radii
STALL_SECONDS, STALL_WITHIN = 0.7, 30.0
TURN_EARLY_SECONDS = 0.15
ON_LINE = 0.99  # of the run speed


@subroutine
def go_to(world: World, agent: Agent, x: float, y: float, within: float) -> bool:
    """Move toward a point. Returns False, and does nothing, if the agent is there or there is no way."""
    mind, route = agent.mind, agent.mind.route
    close = (x - agent.x) ** 2 + (y - agent.y) ** 2 <= within * within
    if close and is_clear(world.level.walls, agent.x, agent.y, x, y):
        return False
    if not _keep_route(world, agent, x, y):
        route.goal_x, route.goal_y = x, y
        plan(world.level, world.search, route, agent.x, agent.y, world.rules.radius)
    if not route.stop_count:
        return False
    dx, dy = _heading(world, agent)
    dx, dy = _pass_others(world, agent, dx, dy, length(x - agent.x, y - agent.y))
    if world.time < mind.shuffle_until:
        dx, dy = mind.shuffle.x, mind.shuffle.y
    agent.command.move_x, agent.command.move_y = dx, dy
    mind.on_route = True
    return True


@compiled
def room_along(world: World, x: float, y: float, dx: float, dy: float, most: float) -> float:
    """How far a body can walk straight along a unit vector, and still stand clear of the wall."""
    margin = world.rules.radius / 2
    return max(cast(world.level.barriers, x, y, dx, dy, most + margin) - margin, 0.0)


@compiled
def shake_free(world: World, agent: Agent) -> None:
    """An agent that has stalled on its route backs off to one side, and rethinks where to go."""
    mind = agent.mind
    if not mind.on_route or length(agent.x - mind.progress.x, agent.y - mind.progress.y) > STALL_WITHIN:
        mind.progress.x, mind.progress.y, mind.progress_at = agent.x, agent.y, world.time
    elif world.time - mind.progress_at > STALL_SECONDS:
        side = 0.8 if happens(mind.rng, 0.5) else -0.8
        dx, dy = unit(agent.command.move_x, agent.command.move_y)
        mind.shuffle.x, mind.shuffle.y = rotate(dx, dy, -0.6, side)
        mind.shuffle_until = world.time + uniform(mind.rng, 0.2, 0.6)
        mind.progress_at, mind.tour_stop = world.time, NOTHING


@compiled
def _keep_route(world: World, agent: Agent, x: float, y: float) -> bool:
    """Bring the route up to date, skipping a stop if the next is in reach. False if it no longer serves."""
    route, slack = agent.mind.route, world.rules.radius
    drift = (x - route.goal_x) ** 2 + (y - route.goal_y) ** 2
    if not route.stop_count or drift > GOAL_DRIFT**2:
        return drift == 0  # a goal with no way to it is not searched for again
    last = route.stop_count - 1
    end = route.stops[last]
    if route.reaches_goal and (end.x != x or end.y != y):
        end.x, end.y = x, y
        bend = route.stops[max(last - 1, 0)]
        if route.next_stop < last and not can_walk(world.level, route, bend.x, bend.y, x, y, slack):
            return False
    if not route.reaches_goal and route.next_stop == last:
        return False
    if route.next_stop < last and _in_reach(world, agent, route.next_stop + 1):
        route.next_stop += 1
        return True
    stop = route.stops[route.next_stop]
    dx, dy = stop.x - agent.x, stop.y - agent.y
    # Running straight along a clear line to a fixed place keeps that line clear.
    on_line = agent.vx * dx + agent.vy * dy > ON_LINE * world.rules.run_speed * length(dx, dy)
    return (on_line and drift == 0) or _in_reach(world, agent, route.next_stop)


@compiled
def _in_reach(world: World, agent: Agent, place: int) -> bool:
    route = agent.mind.route
    slack = world.rules.radius if place == route.stop_count - 1 else 0.0
    return can_walk(world.level, route, agent.x, agent.y, route.stops[place].x, route.stops[place].y, slack)


@compiled
def _heading(world: World, agent: Agent) -> tuple[float, float]:
    route, rules = agent.mind.route, world.rules
    stop = route.stops[route.next_stop]
    dx, dy = stop.x - agent.x, stop.y - agent.y
    coasting = (agent.vx * dx + agent.vy * dy) * TURN_EARLY_SECONDS > dx * dx + dy * dy
    if coasting and route.next_stop + 1 < route.stop_count:  # its momentum will carry it round the corner
        after = route.stops[route.next_stop + 1]
        return unit(after.x - stop.x, after.y - stop.y)
    stride = rules.run_speed * rules.ticks_per_decision / rules.tick_rate
    return at_most(dx / stride, dy / stride, 1.0)


@compiled
def _pass_others(world: World, agent: Agent, dx: float, dy: float, to_goal: float) -> tuple[float, float]:
    """Veer round a body that stands in the way. Two that meet head on both keep to the right."""
    radius = world.rules.radius
    for other in agents(world):
        contact = agent.contacts[other.index]
        if not contact.sensed or contact.distance > min(PASSING_RANGE * radius, to_goal - radius):
            continue
        x, y = contact.x - agent.x, contact.y - agent.y
        aside = cross(dx, dy, x, y)
        gaining = (contact.vx * dx + contact.vy * dy) < 0.8 * world.rules.run_speed
        if gaining and x * dx + y * dy > 0 and abs(aside) < 2.3 * radius:
            sine = min(2.3 * radius / contact.distance, 0.9) * (-1.0 if aside > 0.2 * radius else 1.0)
            x, y = unit(x, y)
            return rotate(x, y, math.sqrt(1 - sine * sine), sine)
    return dx, dy
