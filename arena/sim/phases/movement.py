"""Bodies: turning, running, jumping, and being stopped by walls and by each other."""

import math

from arena.bots.observation import NOBODY
from arena.bots.shared_rules import grip
from arena.game_rules import GameRules
from arena.jit import (
    assign,
    at_most,
    call,
    clamp,
    compiled,
    cross,
    distance_to,
    length,
    rotate,
    square,
    squared_length,
    subroutine,
    unit,
)
from arena.jit.lanes import WIDTH, bits_of, load, root, spread, store, sum_of, where
from arena.maps.clearances import clearance_at
from arena.maps.level import Clearance, in_pit
from arena.maps.segments import FAR, cast, near, offset_from
from arena.sim.world import HISTORY, Agent, World, agents

LONGEST_STEP = 0.9  # radii: a centre that moves less than its radius cannot cross a wall
_FASTEST = 1.1  # times the run speed, as a corner may push a body on
_LONGEST_APART = 100.0  # ticks
_PUSHES = 4
_APART = 0.02  # so that no two bodies of a crowd seem to be on the very same spot
_SLACK = 0.01  # how deep a body may stay in a wall


def substeps(rules: GameRules, fastest: float) -> int:
    """Into how many steps a tick's movement is cut."""
    return math.ceil(fastest / rules.tick_rate / (LONGEST_STEP * rules.radius))


@compiled
def move(world: World) -> None:
    for agent in agents(world):
        if agent.alive:
            turn(world, agent)
            _accelerate(world, agent)
    if world.move_bodies.address:
        call(world.move_bodies, 0)
        for agent in agents(world):
            _note_clearance(world, agent, agent.x, agent.y)
    else:
        _move_bodies(world)
    for agent in agents(world):
        if agent.alive:
            _rise_and_fall(world, agent)
            remember_pose(agent, world.tick)


@compiled
def _move_bodies(world: World) -> None:
    seconds = world.substep_seconds
    for _ in range(world.substeps):
        if world.first_of_horde < world.agent_count:
            _move_crowd(world)
            continue
        for agent in agents(world):
            if agent.alive:
                slide(world, agent, agent.vx * seconds, agent.vy * seconds)
        if world.tick >= world.apart_until:
            _separate(world)


@compiled
def remember_pose(agent: Agent, tick: int) -> None:
    pose = agent.history[tick % HISTORY]
    pose.x, pose.y, pose.vx, pose.vy = agent.x, agent.y, agent.vx, agent.vy


@compiled
def slide(world: World, agent: Agent, dx: float, dy: float) -> None:
    """Move a body by less than its radius, sliding along any wall in the way."""
    x, y = agent.x + dx, agent.y + dy
    if _note_clearance(world, agent, x, y).wall >= world.rules.radius:
        agent.x, agent.y = x, y
    else:
        _slide_among_walls(world, agent, x, y)
        if agent.x != x or agent.y != y:
            _note_clearance(world, agent, agent.x, agent.y)


@compiled
def _note_clearance(world: World, agent: Agent, x: float, y: float) -> Clearance:
    clearance = clearance_at(world.level, x, y)
    assign(agent.clearance, clearance)
    return clearance


@compiled
def _slide_among_walls(world: World, agent: Agent, x: float, y: float) -> None:
    radius = world.rules.radius
    for _ in range(_PUSHES):
        # The deepest wall goes first, so that the seam between two walls catches nobody.
        closest, away_x, away_y = square(radius - _SLACK), 0.0, 0.0
        for wall in near(world.level.collision_walls, x, y):
            aside = cross(wall.dx, wall.dy, x - wall.x, y - wall.y)
            if square(aside) >= closest * squared_length(wall.dx, wall.dy):
                continue  # its whole line is too far, which takes no division to tell
            off_x, off_y = offset_from(wall, x, y)
            if off_x * off_x + off_y * off_y < closest:
                closest, away_x, away_y = off_x * off_x + off_y * off_y, off_x, off_y
        if away_x == 0 and away_y == 0:
            if closest > 0 and squared_length(x - agent.x, y - agent.y) < radius * radius:
                agent.x, agent.y = x, y
                return
            break
        gap = math.sqrt(closest)
        away_x, away_y = away_x / gap, away_y / gap
        x, y = x + away_x * (radius - gap), y + away_y * (radius - gap)
        agent.touching_wall = True
        _stop_going(agent, -away_x, -away_y)
    agent.vx = agent.vy = 0.0  # wedged: it stays where it was


@subroutine
def nudge(world: World, agent: Agent, dx: float, dy: float) -> None:
    """Slide a body that did not ask to move. Nobody is shoved to the brink of a pit."""
    x, y = unit(dx, dy)
    room = length(dx, dy) + world.rules.radius / 2
    if cast(world.level.pit_edges, agent.x, agent.y, x, y, room) >= room:
        slide(world, agent, dx, dy)


@compiled
def _stop_going(agent: Agent, x: float, y: float) -> None:
    speed = max(agent.vx * x + agent.vy * y, 0.0)
    agent.vx, agent.vy = agent.vx - speed * x, agent.vy - speed * y


@compiled
def turn(world: World, agent: Agent) -> None:
    command, skill = agent.command, agent.skill
    x, y = command.face_x, command.face_y
    if command.target != NOBODY:
        x, y = world.agents[command.target].x - agent.x, world.agents[command.target].y - agent.y
    elif x == 0 and y == 0:
        x, y = command.move_x, command.move_y
    if _points_along(agent.face_x, agent.face_y, x, y):
        return
    x, y = unit(x, y)
    if agent.face_x * x + agent.face_y * y < skill.turn_cosine:
        sine = math.copysign(skill.turn_sine, cross(agent.face_x, agent.face_y, x, y))
        x, y = rotate(agent.face_x, agent.face_y, skill.turn_cosine, sine)
    agent.face_x, agent.face_y = x, y


@compiled
def _points_along(face_x: float, face_y: float, x: float, y: float) -> bool:
    """Also true of a vector with no direction. Mostly an agent already faces its way, and needs no roots."""
    return abs(cross(face_x, face_y, x, y)) <= 1e-9 * (face_x * x + face_y * y)


@compiled
def _accelerate(world: World, agent: Agent) -> None:
    rules, command = agent.rules, agent.command
    agent.touching_wall, agent.touching = False, 0
    x, y = command.move_x, command.move_y
    if x * x + y * y > 1.000001:  # nearly all commands have a length of 1, give or take a rounding
        x, y = unit(x, y)
    most = grip(world.rules, agent) * world.tick_seconds
    dx, dy = at_most(x * rules.run_speed - agent.vx, y * rules.run_speed - agent.vy, most)
    agent.vx, agent.vy = agent.vx + dx, agent.vy + dy
    if command.jump and agent.z == 0 and _leaves_the_ground(world):
        agent.vz = rules.jump_speed
        world.tally.agents[agent.bot].jumps += 1


@compiled
def _leaves_the_ground(world: World) -> bool:
    """Whether a jump is still in the air at the end of its first tick. A weaker one is no jump."""
    return world.rules.jump_speed > world.rules.gravity * world.tick_seconds / 2


@subroutine
def _separate(world: World) -> None:
    least_gap = FAR
    for one in agents(world):
        for other in world.agents[: one.index]:
            if one.alive and other.alive:
                gap = distance_to(one, other) - (one.kind.radius + other.kind.radius)
                least_gap = min(least_gap, gap)
                if gap < 0:
                    _push_apart(world, one, other)
    closing = 2 * _FASTEST * world.fastest * world.tick_seconds
    world.apart_until = world.tick + int(clamp(least_gap / closing, 0.0, _LONGEST_APART))


@subroutine
def _move_crowd(world: World) -> None:
    """Each body gives way to the sum of its pushes, which lanes work out, as a part of its step.

    The pushes are those before anybody steps, so those behind cannot press the ones in front into each other.
    """
    for index in range(0, world.agent_count, WIDTH):
        store(world.sizes, index, spread(-FAR))
    for one in agents(world):
        if one.alive:
            world.xs[one.index], world.ys[one.index] = one.x + _APART * one.index, one.y
            world.sizes[one.index] = one.kind.radius
    for one in agents(world):
        if one.alive:
            dx, dy = _give_way(world, one)
            dx, dy = dx + one.vx * world.substep_seconds, dy + one.vy * world.substep_seconds
            dx, dy = at_most(dx, dy, LONGEST_STEP * world.rules.radius)
            if one.kind.unit and one.clearance.pit <= 2 * world.rules.radius:
                nudge(world, one, dx, dy)  # a fast one could not brake in time
            else:
                slide(world, one, dx, dy)


@compiled
def _give_way(world: World, one: Agent) -> tuple[float, float]:
    """Returns how far it has yet to be pushed."""
    x, y, size = world.xs[one.index], world.ys[one.index], one.kind.radius
    push_x = push_y = into_x = into_y = 0.0
    for start in range(0, world.agent_count, WIDTH):
        dx, dy, sizes = x - load(world.xs, start), y - load(world.ys, start), load(world.sizes, start)
        squares, spans = dx * dx + dy * dy, sizes + size
        touches = (squares < spans * abs(spans)) & (squares > 0)
        if bits_of(touches):
            distances = root(squares)
            inverses = where(touches, 1 / distances, 0.0)
            dx, dy = dx * inverses, dy * inverses
            depths = where(touches, (spans - distances) * sizes / spans, 0.0)
            push_x, push_y = push_x + sum_of(depths * dx), push_y + sum_of(depths * dy)
            closing = dx * one.vx + dy * one.vy
            closing = where(closing < 0, closing, 0.0)
            into_x, into_y = into_x + sum_of(closing * dx), into_y + sum_of(closing * dy)
            one.touching |= bits_of(touches) << start
    if push_x or push_y:
        into_x, into_y = unit(into_x, into_y)
        _stop_going(one, into_x, into_y)
        push_x, push_y = at_most(push_x, push_y, LONGEST_STEP * world.rules.radius)
        if one.clearance.pit <= 2 * world.rules.radius:
            nudge(world, one, push_x, push_y)
            return 0.0, 0.0
    return push_x, push_y


@compiled
def _push_apart(world: World, one: Agent, other: Agent) -> None:
    """The smaller gives the more ground."""
    dx, dy, span = other.x - one.x, other.y - one.y, one.kind.radius + other.kind.radius
    overlap, most = max(span - length(dx, dy), 0.0), LONGEST_STEP * world.rules.radius
    own = min(overlap * (other.kind.radius / span), most)
    others = min(overlap * (one.kind.radius / span), most)
    dx, dy = unit(dx, dy) if dx or dy else (one.face_y, -one.face_x)
    _stop_going(one, dx, dy)
    _stop_going(other, -dx, -dy)
    nudge(world, one, -dx * own, -dy * own)
    nudge(world, other, dx * others, dy * others)
    one.touching |= 1 << other.index
    other.touching |= 1 << one.index


@compiled
def _rise_and_fall(world: World, agent: Agent) -> None:
    if agent.z > 0 or agent.vz > 0:
        seconds = world.tick_seconds
        agent.z += (agent.vz - world.rules.gravity * seconds / 2) * seconds
        agent.vz -= world.rules.gravity * seconds
        if agent.z > 0:
            return
        agent.z = agent.vz = 0.0
    if not agent.clearance.pit and in_pit(world.level, agent.x, agent.y):
        agent.health, agent.killer = 0.0, agent.index
