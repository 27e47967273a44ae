"""Actions for combat: whole fights with the closest enemy in sight, and small steps with one target."""

from arena.bots.actions.declarations import (
    GONE,
    NO_ENEMY,
    THERE,
    Actions,
    Distance,
    Output,
    Seconds,
    Share,
    Slot,
)
from arena.bots.actions.items import ANYWHERE, seek_health
from arena.bots.blackboard import Blackboard, Purpose, state_purpose
from arena.bots.knowledge import has_searched, last_enemy, target_of
from arena.bots.observation import NOBODY, Observation, contacts
from arena.bots.shared_rules import blow_reach, can_fire, can_reload
from arena.bots.travel import go_to_agent
from arena.jit import at_most, clamp, compiled, direction_to, happens, rotate, subroutine, uniform

SHORTEST_LEG, LONGEST_LEG = 0.4, 1.2
RANGE_TOLERANCE = 200.0  # this far from its weapon's range, a bot closes or backs off as hard as it strafes

FIGHTING = Actions()
ARMING = Actions()


@FIGHTING.action(unless=NO_ENEMY)
def charge(me: Observation, board: Blackboard) -> bool:
    """Run straight at the enemy, firing."""
    if me.enemy == NOBODY:
        return False
    go_to_agent(me, board, me.contacts[me.enemy], me.kind.radius + me.contacts[me.enemy].kind.radius + 2)
    fire_back(me, board)
    return True


@FIGHTING.action(unless=NO_ENEMY)
def skirmish(
    me: Observation, board: Blackboard, still: Share = 0.2, jump_every: Seconds = 10, closer: Share = 0
) -> bool:
    """Fire from the weapon's range, or `closer` by that share of it, strafing to and fro.

    It stands still for a share of the legs, and jumps about every `jump_every` seconds (0 for never).
    """
    if me.enemy == NOBODY:
        return False
    rules = me.rules
    toward, strafe = footwork(me, board, me.enemy, still, closer)
    if board.standing:
        return steer(me, board, 0.0, 0.0, 1.0, 0.0)
    jump = jump_every > 0 and happens(board.rng, rules.ticks_per_decision / rules.tick_rate / jump_every)
    return steer(me, board, toward, strafe, 1.0, 1.0 if jump else 0.0)


@FIGHTING.action(unless=NO_ENEMY, large=True)
def steer(
    me: Observation,
    board: Blackboard,
    toward: Output = 0,
    strafe: Output = 0,
    shoot: Output = 1,
    jump: Output = 0,
) -> bool:
    """Fight as a network with these constant outputs would. A positive `strafe` is to the right."""
    if me.enemy == NOBODY:
        return False
    steer_at(me, board, me.enemy, toward, strafe, shoot, jump)
    return True


@FIGHTING.action(unless=NO_ENEMY)
def spare(me: Observation, board: Blackboard) -> bool:
    """Leave the closest enemy to the teammate: fire at the next in sight, or else hold fire."""
    command = board.command
    command.target, command.fire = me.enemy, False
    for contact in contacts(me):
        closer = not command.fire or contact.distance < me.contacts[command.target].distance
        if not contact.teammate and contact.index != me.enemy and contact.seen and closer:
            command.target, command.fire = contact.index, True
    return me.enemy != NOBODY


@FIGHTING.action(unless=f"it expects no health in range that it needs, {GONE}")
def retreat(me: Observation, board: Blackboard) -> bool:
    """Fetch health while firing back."""
    if not seek_health(me, board, ANYWHERE):
        return False
    fire_back(me, board)
    return True


@FIGHTING.action(unless="it remembers no living enemy, or has given up the last one's place")
def chase(me: Observation, board: Blackboard) -> bool:
    """Go to where an enemy last was."""
    enemy = last_enemy(me, board)
    if enemy == NOBODY or has_searched(board, me.contacts[enemy]):
        return False
    if go_to_agent(me, board, me.contacts[enemy], 2 * me.rules.radius):
        return True
    board.searched_at[enemy] = me.time
    return False


@FIGHTING.action(unless="nobody has hit it in this life, or it faces that way already")
def turn_to_attacker(me: Observation, board: Blackboard) -> bool:
    """Turn to face where the last hit came from."""
    hit = me.attacked_from
    if me.attacker == NOBODY or me.face_x * hit.x + me.face_y * hit.y > me.aim_cone_cosine:
        return False
    board.command.face_x, board.command.face_y = hit.x, hit.y
    return True


@FIGHTING.action(unless="it perceives no enemy in range, or the closest is its target already")
def set_target(me: Observation, board: Blackboard, within: Distance = 1500) -> bool:
    """Make the closest enemy that it sees or hears its target. It cannot act if that changes nothing."""
    closest, least = NOBODY, within
    for contact in contacts(me):
        if not contact.teammate and contact.sensed and contact.distance <= least:
            closest, least = contact.index, contact.distance
    if closest == NOBODY or closest == target_of(me, board):
        return False
    board.target = closest
    board.command.face_x = me.contacts[closest].x - me.x
    board.command.face_y = me.contacts[closest].y - me.y
    return True


@FIGHTING.action(unless=f"it has no target, {THERE}")
def approach(me: Observation, board: Blackboard) -> bool:
    """Go to its target, or to where that last was, without attacking."""
    target = target_of(me, board)
    return target != NOBODY and go_to_agent(
        me, board, me.contacts[target], 0.7 * blow_reach(me, me.contacts[target].kind.radius)
    )


@FIGHTING.action(unless="it does not perceive a target, or cannot fire")
def shoot(me: Observation, board: Blackboard) -> bool:
    """Stand and fire at its target. It cannot act without a line of fire, ammunition and energy."""
    if not (can_fire(me, board.command.weapon) and _face_target(me, board)):
        return False
    board.command.fire = board.command.target != NOBODY
    return True


@FIGHTING.action(unless="it perceives no target within reach")
def melee(me: Observation, board: Blackboard) -> bool:
    """Strike its target. It cannot act unless that is within reach."""
    target = target_of(me, board)
    if target == NOBODY or me.contacts[target].distance > blow_reach(me, me.contacts[target].kind.radius):
        return False
    board.command.melee = _face_target(me, board)
    return board.command.melee


@FIGHTING.action(unless="a reload would gain nothing")
def reload(me: Observation, board: Blackboard) -> bool:
    """Change the magazine now. Without this, a bot reloads when it is empty, and in a lull."""
    if not can_reload(me, me.weapon):
        return False
    board.command.reload, board.command.weapon = True, me.weapon
    return True


@ARMING.action(unless="it has no such weapon loaded, or an earlier rule has chosen one")
def wield(me: Observation, board: Blackboard, weapon: Slot = 0) -> bool:
    """Hold that one of the game's weapons, counted from 1. With 0, hold the one that suits the range.

    It takes no channel, so put it above the rules that fight.
    """
    slot = int(weapon) - 1
    if board.wielding or (slot >= 0 and not me.ammo[slot]):
        return False
    board.wielding, board.command.weapon = True, slot if slot >= 0 else board.command.weapon
    return True


@compiled
def fire_back(me: Observation, board: Blackboard) -> None:
    board.command.target, board.command.fire = me.enemy, me.enemy != NOBODY


@compiled
def steer_at(
    me: Observation, board: Blackboard, target: int, toward: float, strafe: float, shoot: float, jump: float
) -> None:
    enemy, command = me.contacts[target], board.command
    x, y = direction_to(me, enemy)
    x, y = rotate(x, y, toward, strafe)
    command.move_x, command.move_y = at_most(x, y, 1.0)
    command.target, command.fire, command.jump = target, shoot > 0, jump > 0
    state_purpose(board, Purpose.FOOTWORK, target)


@subroutine
def duel(me: Observation, board: Blackboard, target: int, closer: float) -> None:
    """A skirmish with one enemy that it sees, without a pause or a jump."""
    toward, strafe = footwork(me, board, target, 0.0, closer)
    steer_at(me, board, target, toward, strafe, 1.0, 0.0)


@compiled
def footwork(
    me: Observation, board: Blackboard, target: int, still: float, closer: float
) -> tuple[float, float]:
    """How a skirmisher would go toward its target, and strafe."""
    if me.time >= board.leg_until:
        board.leg_until = me.time + uniform(board.rng, SHORTEST_LEG, LONGEST_LEG)
        board.strafe = -board.strafe if board.strafe else (1.0 if happens(board.rng, 0.5) else -1.0)
        board.standing = happens(board.rng, still)
    too_far = me.contacts[target].distance - me.weapons[me.weapon].best_range * (1 - closer)
    return clamp(too_far / RANGE_TOLERANCE, -1.0, 1.0), board.strafe


@compiled
def _face_target(me: Observation, board: Blackboard) -> bool:
    """One that is only heard must be turned to, before the engine may aim at it."""
    target = target_of(me, board)
    if target == NOBODY or not me.contacts[target].sensed:
        return False
    contact, command = me.contacts[target], board.command
    command.face_x, command.face_y = contact.x - me.x, contact.y - me.y
    command.target = target if contact.seen else NOBODY
    return True
