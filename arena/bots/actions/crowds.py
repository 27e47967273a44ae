"""Actions against a crowd of enemies, and for a teammate that is down."""

import math

from arena.bots.actions.combat import duel, fire_back
from arena.bots.actions.company import ARRIVED
from arena.bots.actions.declarations import NO_ENEMY, Actions, Distance, Share
from arena.bots.blackboard import Blackboard, Purpose, state_purpose
from arena.bots.crowd import downed_mate, health_left, is_foe, menace, pressure_on
from arena.bots.knowledge import known_mate, present_mate
from arena.bots.observation import NOBODY, Observation, contacts
from arena.bots.shared_rules import blow_reach
from arena.bots.terrain import room_along
from arena.bots.travel import go_to, go_to_agent
from arena.jit import compiled, cos, cross, distance_to, length, rotate, sin, square, subroutine

WELL_WITHIN = 0.6  # of the reach of a revive, so that a shove does not break it off
FRAIL = 0.25  # of its own full health: an enemy with so much is as urgent whatever `weak` is
OFF_LINE_COSINE, OFF_LINE_SINE = 0.87, 0.5  # so that neither is in the other's line of fire
CLOSE = 500.0  # within this, distance matters little to urgency
LOYALTY = 1.3  # it keeps its target unless another is this much more urgent
WAYS = 12  # that it tries when it kites
_WAY_COSINE, _WAY_SINE = float(cos(math.tau / WAYS)), float(sin(math.tau / WAYS))
STRIDE_SECONDS = 0.4  # it judges a way by where it would be so soon
OPEN_STRIDES = 3.0  # a way that ends sooner leads into a corner
CORNER_COST, TURN_COST = 0.8, 0.12  # as shares of the danger where it stands
_UNPRESSED = "it knows of no teammate, or perceives no enemy that could soon reach that one"

CROWDS = Actions()


@CROWDS.action(unless="no teammate is down, or there is no way to it")
def revive(me: Observation, board: Blackboard) -> bool:
    """Go to a teammate that is down, its player first, and stay beside it while firing back."""
    mate = downed_mate(me, board)
    if mate == NOBODY:
        return False
    down, reach = me.contacts[mate].told.down, me.rules.revive.reach
    if not go_to(me, board, down.x, down.y, WELL_WITHIN * reach, Purpose.REVIVE, mate):
        if distance_to(me, down) > reach:
            return False
        state_purpose(board, Purpose.REVIVE, mate)
    fire_back(me, board)
    return True


@CROWDS.action(unless=NO_ENEMY, large=True)
def attack_threat(
    me: Observation, board: Blackboard, mate: Share = 0.5, weak: Share = 0.5, closer: Share = 0
) -> bool:
    """Skirmish with the enemy in sight that is the most dangerous: to itself, or with `mate=1` to its mate.

    With `weak=1` it divides that by the health that the enemy has left, and so ends the most danger soonest.
    """
    if me.enemy == NOBODY:
        return False
    other, best, most = known_mate(me, board), me.enemy, 0.0
    for enemy in contacts(me):
        if enemy.seen and not enemy.teammate:
            to_me = _urgency(menace(enemy, enemy.distance), enemy.distance)
            gap = enemy.distance if other == NOBODY else distance_to(enemy, me.contacts[other])
            urgency = to_me + mate * (_urgency(menace(enemy, gap), gap) - to_me)
            urgency /= 1 + weak * (health_left(enemy) / (FRAIL * me.full_health) - 1)
            urgency *= LOYALTY if enemy.index == board.target else 1.0
            best, most = enemy.index if urgency > most else best, max(urgency, most)
    board.target = best
    duel(me, board, best, closer)
    return True


@CROWDS.action(unless=_UNPRESSED)
def protect(me: Observation, board: Blackboard, distance: Distance = 150) -> bool:
    """Stand between its mate and the enemies that press on that one, `distance` from it, and fire."""
    return _take_station(me, board, distance, Purpose.SHIELD)


@CROWDS.action(unless=_UNPRESSED)
def fall_back(me: Observation, board: Blackboard, distance: Distance = 200) -> bool:
    """Get `distance` behind its mate, away from those enemies, and fire. Two give ground in turn."""
    return _take_station(me, board, -distance, Purpose.FALL_BACK)


@CROWDS.action(unless="it perceives no enemy that close", large=True)
def kite(me: Observation, board: Blackboard, distance: Distance = 400, together: Share = 0.3) -> bool:
    """Run from the enemies within `distance` by an open way, and fire. `together` draws it to its mate."""
    here = _danger(me, me.x, me.y, distance)
    if not here:
        return False
    stride, mate = STRIDE_SECONDS * me.rules.run_speed, present_mate(me, board)
    dx, dy, least, command = 1.0, 0.0, math.inf, board.command
    for _ in range(WAYS):
        dx, dy = rotate(dx, dy, _WAY_COSINE, _WAY_SINE)
        room = room_along(me, me.x, me.y, dx, dy, OPEN_STRIDES * stride)
        x, y = me.x + dx * min(room, stride), me.y + dy * min(room, stride)
        cost = _danger(me, x, y, distance) / here + CORNER_COST * square(1 - room / (OPEN_STRIDES * stride))
        cost -= TURN_COST * (dx * board.last_move.x + dy * board.last_move.y)
        if mate != NOBODY:
            apart = length(me.contacts[mate].x - x, me.contacts[mate].y - y)
            cost += together * max(apart, distance) / stride
        if cost < least:
            least, command.move_x, command.move_y = cost, dx, dy
    state_purpose(board, Purpose.KITE, NOBODY)
    fire_back(me, board)
    return True


@CROWDS.action(unless=NO_ENEMY)
def rush(me: Observation, board: Blackboard) -> bool:
    """Run at the enemy, and strike whenever it is within reach."""
    if me.enemy == NOBODY:
        return False
    enemy = me.contacts[me.enemy]
    reach = blow_reach(me, enemy.kind.radius)
    go_to_agent(me, board, enemy, max(reach / 2, me.kind.radius + enemy.kind.radius))
    board.command.target, board.command.melee = me.enemy, enemy.distance <= reach
    return True


@compiled
def _urgency(danger: float, distance: float) -> float:
    """Of those that are as dangerous, the closer is the more urgent."""
    return (danger + 1) / (distance + CLOSE)


@subroutine
def _take_station(me: Observation, board: Blackboard, ahead: float, purpose: Purpose) -> bool:
    """So far from its mate toward the enemies."""
    mate = known_mate(me, board)
    if mate == NOBODY:
        return False
    other = me.contacts[mate]
    pressure, dx, dy = pressure_on(me, other.x, other.y)
    if not pressure:
        return False
    dx, dy = (dx, dy) if ahead > 0 else (-dx, -dy)
    side = cross(dx, dy, me.x - other.x, me.y - other.y)
    dx, dy = rotate(dx, dy, OFF_LINE_COSINE, math.copysign(OFF_LINE_SINE, side))
    room = room_along(me, other.x, other.y, dx, dy, abs(ahead))
    if not go_to(me, board, other.x + dx * room, other.y + dy * room, ARRIVED, purpose, mate):
        state_purpose(board, purpose, mate)
    fire_back(me, board)
    return True


@compiled
def _danger(me: Observation, x: float, y: float, within: float) -> float:
    total = 0.0
    for enemy in contacts(me):
        if is_foe(enemy) and enemy.distance < 2 * within:
            nearness = max(1 - (length(enemy.x - x, enemy.y - y) - enemy.kind.radius) / within, 0.0)
            total += enemy.kind.threat * nearness * nearness
    return total
