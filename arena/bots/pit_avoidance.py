"""Keeping out of the baked map's pits, whatever a bot commands."""

import math

from arena.bots.blackboard import Blackboard
from arena.bots.observation import Observation
from arena.bots.outer_world import is_outside
from arena.bots.shared_rules import grip
from arena.jit import at_most, compiled, cross, length, square, squared_length, subroutine
from arena.maps.clearances import clearance_at
from arena.maps.level import LEDGE_MARGIN
from arena.maps.segments import FAR, is_clear, near, offset_from

EDGE_ROOM = 0.8  # radii
JUMP_BELOW = 0.5  # times the speed toward an edge that is safe on the ground
CAUTION = 1.15  # times the braking distance


@compiled
def is_near_ledge(me: Observation, within: float) -> bool:
    if not is_outside(me) and clearance_at(me.level, me.x, me.y).pit < within:
        for ledge in near(me.level.near_pit_edges, me.x, me.y):
            dx, dy = offset_from(ledge, me.x, me.y)
            if length(dx, dy) < within:
                return True
    return False


@compiled
def avoid_pits(me: Observation, board: Blackboard) -> None:
    """Allow only commands after which the agent could still brake in time, so that braking is always safe."""
    rules, reach = me.rules, float(LEDGE_MARGIN)
    if me.z == 0 and not board.command.jump:  # then it can run straight at an edge that is farther than this
        stride = rules.run_speed * rules.ticks_per_decision * me.tick_seconds
        reach = min(reach, square(rules.run_speed) / rules.acceleration + max(rules.radius, stride))
    if not is_outside(me) and clearance_at(me.level, me.x, me.y).pit <= reach:
        _keep_back(me, board, reach)


@subroutine
def _keep_back(me: Observation, board: Blackboard, reach: float) -> None:
    command = board.command
    gap = _skirt_ledges(me, board, reach)
    if gap > reach:
        return
    if command.jump and not _could_stop(me, board, gap):
        command.jump = False
    if not command.jump and not _could_stop(me, board, gap):
        command.move_x = command.move_y = 0.0


@compiled
def _skirt_ledges(me: Observation, board: Blackboard, reach: float) -> float:
    """Take from the command what is too fast toward an edge, to glide along it. Returns the least gap."""
    rules, command, least = me.rules, board.command, FAR
    for ledge in near(me.level.near_pit_edges, me.x, me.y):
        if cross(ledge.dx, ledge.dy, me.x - ledge.x, me.y - ledge.y) <= 0:  # it is behind the ledge
            continue
        away_x, away_y = offset_from(ledge, me.x, me.y)
        if squared_length(away_x, away_y) > square(reach):
            continue
        gap = length(away_x, away_y)
        least, room = min(least, gap), gap - EDGE_ROOM * rules.radius
        away_x, away_y = away_x / gap, away_y / gap
        closing = -(me.vx * away_x + me.vy * away_y) / rules.run_speed
        wanted = -(command.move_x * away_x + command.move_y * away_y)
        # From this speed, half of its grip would stop it in that room. With no room, it backs away.
        safe = math.copysign(math.sqrt(grip(me.rules, me) * abs(room)), room) / rules.run_speed
        command.jump &= max(closing, wanted) < JUMP_BELOW * safe
        # It steers away for any speed too much, since a wall or a body may be turning it toward the edge.
        excess = max(wanted - safe + 2 * max(closing - safe, 0.0), 0.0)
        command.move_x += away_x * excess
        command.move_y += away_y * excess
    if least < FAR:
        command.move_x, command.move_y = at_most(command.move_x, command.move_y, 1.0)
    return least


@compiled
def _could_stop(me: Observation, board: Blackboard, gap: float) -> bool:
    rules, command, pit_edges = me.rules, board.command, me.level.pit_edges
    seconds = rules.ticks_per_decision / rules.tick_rate
    hold = rules.acceleration * rules.air_control if command.jump else grip(me.rules, me)
    dx, dy = command.move_x * rules.run_speed - me.vx, command.move_y * rules.run_speed - me.vy
    dx, dy = at_most(dx, dy, grip(me.rules, me) * seconds)
    vx, vy = me.vx + dx, me.vy + dy
    x, y = me.x + vx * seconds, me.y + vy * seconds
    speed = length(vx, vy)
    braking = CAUTION * speed / (2 * max(hold, 1.0))
    if speed * (seconds + braking) < gap:
        return True
    end_x, end_y = x + vx * braking, y + vy * braking
    return is_clear(pit_edges, me.x, me.y, x, y) and is_clear(pit_edges, x, y, end_x, end_y)
