"""Not shooting teammates: holding fire, minding the splash, and stepping aside for a clear line."""

import math

from arena.bots.blackboard import Blackboard, Purpose, add_move, state_purpose
from arena.bots.knowledge import best_weapon
from arena.bots.observation import NOBODY, Contact, Observation, contacts
from arena.bots.shared_rules import aim_error, aim_lag, decision_seconds, widest_miss
from arena.bots.terrain import FAR, is_in_line, walk_along
from arena.game_rules import Weapon
from arena.jit import compiled, cross, direction_to, length, square, subroutine

_CAUTION = 1.5  # times the error of its aim, which may grow before the next decision
_SIDESTEP = 2.0  # outweighs any move of its own toward the line


@compiled
def mind_the_line(me: Observation, board: Blackboard) -> None:
    """After a decision. Where shots cannot hurt a teammate, only a companion takes the trouble."""
    if board.command.fire and board.brain.manners and (me.rules.friendly_fire or me.player != NOBODY):
        for other in contacts(me):
            if other.teammate and other.sensed and board.command.fire:
                _spare(me, board, other)


@compiled
def _spare(me: Observation, board: Blackboard, mate: Contact) -> None:
    target = board.command.target
    dx, dy = (me.face_x, me.face_y) if target == NOBODY else direction_to(me, me.contacts[target])
    reach = FAR if target == NOBODY else me.contacts[target].distance
    along, aside = dx * (mate.x - me.x) + dy * (mate.y - me.y), cross(dx, dy, mate.x - me.x, mate.y - me.y)
    if me.rules.friendly_fire:
        in_line = _is_at_risk(me, board, mate, dx, dy, reach)
    else:  # it would only stop the shot
        in_line = 0 < along < reach and abs(aside) < me.rules.radius
    if in_line:
        board.command.fire = False
        # The line turns about the target, so it swings the other way beyond that.
        _step_aside(me, board, mate, dx, dy, -math.copysign(1.0, aside * (reach - along)))


@subroutine
def _is_at_risk(
    me: Observation, board: Blackboard, mate: Contact, dx: float, dy: float, reach: float
) -> bool:
    """It changes to a weapon without a splash, if that is all the danger."""
    command = board.command
    weapon = me.weapons[command.weapon]
    if weapon.splash and _could_hit(me, board, mate, weapon, dx, dy, reach):
        command.weapon = board.weapon = best_weapon(me, board, min(reach, weapon.splash - 1))
    return _could_hit(me, board, mate, me.weapons[command.weapon], dx, dy, reach)


@subroutine
def _could_hit(
    me: Observation, board: Blackboard, mate: Contact, weapon: Weapon, dx: float, dy: float, reach: float
) -> bool:
    rules, seconds = me.rules, decision_seconds(me)
    along, aside = dx * (mate.x - me.x) + dy * (mate.y - me.y), cross(dx, dy, mate.x - me.x, mate.y - me.y)
    slope = weapon.spread + weapon.burst_spread + _stray(me, board, weapon, reach)
    flight = seconds + (max(along, 0.0) / weapon.speed if weapon.speed else 0.0)
    by_then = aside + cross(dx, dy, mate.vx, mate.vy) * flight
    gap = min(abs(aside), abs(by_then)) if aside * by_then > 0 else 0.0
    swerve = min(rules.acceleration * square(flight) / 2, rules.run_speed * flight)
    shift = length(me.vx, me.vy) * seconds  # its own, before it decides again
    width = rules.radius + swerve + shift + slope * max(along, 0.0)
    if along > -shift and gap < width:
        return True
    if not weapon.splash or gap > width + weapon.splash or along < -weapon.splash:
        return False
    near_target = along > reach - weapon.splash - swerve
    return near_target or _may_burst_early(me, dx, dy, slope, along + weapon.splash)


@compiled
def _stray(me: Observation, board: Blackboard, weapon: Weapon, reach: float) -> float:
    """How far its aim can be off the line to the target, for each unit along that."""
    if board.command.target == NOBODY:
        return 0.0
    target = me.contacts[board.command.target]
    widest = widest_miss(me.rules, weapon) / reach
    error = min(_CAUTION * aim_error(me, target, target, weapon, me.time), widest)
    # It aims where the target would be, had it not turned.
    seconds = aim_lag(me) + (reach / weapon.speed if weapon.speed else 0.0)
    return error + length(target.vx, target.vy) * seconds / reach


@compiled
def _may_burst_early(me: Observation, dx: float, dy: float, slope: float, within: float) -> bool:
    for side in slope, -slope:
        if not is_in_line(me, me.x, me.y, me.x + (dx - dy * side) * within, me.y + (dy + dx * side) * within):
            return True
    return False


@subroutine
def _step_aside(me: Observation, board: Blackboard, mate: Contact, dx: float, dy: float, side: float) -> None:
    """Along a wall, it moves up past the teammate instead. One that is on a route soon has another line."""
    if board.on_route:
        return
    radius = me.rules.radius
    x, y = -dy * side, dx * side
    if walk_along(me, me.x, me.y, x, y, radius) < radius / 2:
        x, y = x / 2 + dx, y / 2 + dy
    add_move(board.command, _SIDESTEP * x, _SIDESTEP * y)
    state_purpose(board, Purpose.CLEAR_SHOT, mate.index)
