"""When a bot chooses what to do, and the steps by which its generated code goes through its rules.

It has two rates. Its action runs at every decision, and so do its rules in a fight. Otherwise it goes through
those when it plans, twice a second, and at once when something happens or the action can no longer act.
"""

import math

from arena.bots.actions.declarations import LONGEST
from arena.bots.blackboard import (
    Blackboard,
    Outcome,
    Purpose,
    Stage,
    raw_output,
    stand_by,
    state_purpose,
    workspace,
)
from arena.bots.brain import ATTACK, MOVE
from arena.bots.exploration import draw_rule, is_learning
from arena.bots.knowledge import best_weapon, is_lull, note_supplies
from arena.bots.observation import NEVER, NOBODY, NOTHING, Observation
from arena.bots.outputs import ATTACKING
from arena.bots.shared_rules import can_reload
from arena.bots.sharing import leave_items
from arena.jit import assign, clamp, compiled, rows, run, subroutine

USUAL_RANGE = 600.0  # what a bot prepares for while it sees no enemy
# Until its next plan, it keeps a weapon while the distance changes by less than this share.
_SAME_RANGE = 0.15
MAX_FIREPOWER = 10.0
_ROUNDING = 1e-6  # of times
_HIGHEST_SCORE = 1e300


@compiled
def must_choose(me: Observation, board: Blackboard) -> bool:
    """It also notes when the errands are due to be chosen anew."""
    news = _digest_news(me)
    plans = (news != board.news) | (me.time - board.planned_at >= board.brain.plan_every - _ROUNDING)
    if plans:
        board.news_at = me.time if (news != board.news) | (board.planned_at == NEVER) else board.news_at
        board.news, board.planned_at = news, me.time
        board.planned_from.x, board.planned_from.y = me.x, me.y
        leave_items(me, board)
        if board.brain.watches_supplies:
            note_supplies(me, board)
        return True
    two_rules = (board.attack_rule != NOTHING) & (board.attack_rule != board.rule)
    return (me.time <= me.alert_until) | two_rules | (board.rule == NOTHING)


@compiled
def _digest_news(me: Observation) -> float:
    """It changes with an enemy in or out of sight, an attack, a message, a flag or a waypoint."""
    counts = (me.enemy != NOBODY) + 2 * me.our_flag.state + 8 * me.their_flag.state + 32 * me.messages
    return me.alarmed_at + me.waypoint.x + 3 * me.waypoint.y + counts


@compiled
def carry_on(me: Observation, board: Blackboard) -> bool:
    """Run the action that it chose last. Returns whether that could act."""
    command = board.command
    weapon, reload, firepower = command.weapon, command.reload, command.firepower
    _clear_command(me, board)
    command.weapon, command.reload, command.firepower = weapon, reload, firepower
    board.choosing = False
    run(board.brain.rules, me, board, board.activity)
    return board.unfilled != MOVE | ATTACK


@compiled
def begin_choice(me: Observation, board: Blackboard) -> None:
    _clear_command(me, board)
    board.stage, board.choosing, board.acts, board.wielding = Stage.TO_CHOOSE.value, True, 0, False
    board.was_ordering, board.ordering = board.ordering, False
    distance = USUAL_RANGE if me.enemy == NOBODY else me.contacts[me.enemy].distance
    due = board.planned_at == me.time or not me.ammo[board.weapon]
    if due or abs(distance - board.armed_for) > _SAME_RANGE * distance:
        board.weapon, board.armed_for = best_weapon(me, board, distance), distance
    board.command.weapon = board.weapon
    board.command.reload = can_reload(me, me.weapon) and is_lull(me)


@compiled
def choose(me: Observation, board: Blackboard) -> None:
    """The first rule that holds, and whose action can act, gives the command."""
    if board.traces.length:
        _begin_trace(me, board)
    board.last_rule, board.last_attack_rule = board.rule, board.attack_rule
    board.rule = board.attack_rule = NOTHING
    run(board.brain.rules, me, board, board.activity)


@compiled
def _clear_command(me: Observation, board: Blackboard) -> None:
    stand_by(board.command, me.weapon)
    board.following, board.on_route, board.unfilled, board.outputs_read = NOBODY, False, MOVE | ATTACK, 0
    state_purpose(board, Purpose.NONE, NOTHING)


@subroutine
def _begin_trace(me: Observation, board: Blackboard) -> None:
    run(board.read_facts, me, board, board.trace.facts)
    for rule in range(board.brain.rule_count):
        board.trace.outcomes[rule], board.trace.scores[rule] = Outcome.NOT_REACHED.value, 0.0


@subroutine
def keep_trace(me: Observation, board: Blackboard) -> None:
    trace = board.trace
    trace.tick, trace.on_route = me.tick, board.on_route
    trace.goal_x, trace.goal_y = board.goal.x, board.goal.y
    for output in range(board.brain.output_count):
        trace.outputs[output] = raw_output(board, output)
    assign(rows(board.traces)[board.traced % board.traces.length], trace)
    board.traced += 1


# The rest are called by generated code.


@compiled
def rule_to_carry_on(board: Blackboard) -> int:
    return NOTHING if board.choosing else board.rule


@compiled
def number_in(board: Blackboard, slot: int) -> float:
    return rows(board.brain.numbers)[slot]


@compiled
def in_arena_units(me: Observation, length: float) -> float:
    return clamp(length * me.rules.scale, -float(LONGEST), float(LONGEST))


@compiled
def set_firepower(board: Blackboard, firepower: float) -> None:
    board.command.firepower = clamp(firepower, 0.0, MAX_FIREPOWER)


@compiled
def mean_any_mate(board: Blackboard, any_mate: int) -> None:
    board.any_mate = any_mate != 0


@compiled
def is_wanted(board: Blackboard, rule: int, channels: int) -> bool:
    """Whether one of its channels is still to be given. If so, it is noted as failing until it holds."""
    wanted = channels & board.unfilled != 0
    board.trace.outcomes[rule] = Outcome.DID_NOT_HOLD.value if wanted else Outcome.CHANNEL_TAKEN.value
    return wanted


@compiled
def open_group(board: Blackboard, rule: int) -> None:
    board.trace.outcomes[rule] = Outcome.OPENED.value


@compiled
def note_score(board: Blackboard, rule: int, score: float, output: int) -> None:
    board.trace.scores[rule], workspace(board).score_outputs[rule] = score, output
    workspace(board).untried[rule] = clamp(score, -_HIGHEST_SCORE, _HIGHEST_SCORE)


@compiled
def note_tried(board: Blackboard, rule: int) -> None:
    workspace(board).untried[rule], workspace(board).score_outputs[rule] = -math.inf, 0


@compiled
def begin_scoring(me: Observation, board: Blackboard, group: int, keep: float) -> None:
    """The group's last choice lapses after `keep` seconds, or with any news."""
    kept, workspace(board).acts_before[group] = board.kept[group], board.acts
    if (kept.at < board.news_at) | (me.time - kept.at >= keep - _ROUNDING):
        kept.rule = NOTHING


@compiled
def take_best(me: Observation, board: Blackboard, group: int, start: int, end: int) -> int:
    """Of those rules, the one that it keeps to, or else the best that is untried, or NOTHING."""
    untried, kept = workspace(board).untried, board.kept[group]
    best, highest = kept.rule, -math.inf
    if best == NOTHING or untried[best] == -math.inf:
        best = NOTHING
        for rule in range(start, end):
            best, highest = rule if untried[rule] > highest else best, max(highest, untried[rule])
        if board.acts == workspace(board).acts_before[group]:  # or one has acted, and is its choice
            best = draw_rule(board, start, end, best) if is_learning(board) else best
            kept.rule, kept.at = best, me.time
    if best != NOTHING:
        untried[best] = -math.inf
    return best


@compiled
def begin_action(board: Blackboard, rule: int, channels: int) -> None:
    board.trying = rule
    if channels & board.unfilled != MOVE | ATTACK:
        _set_aside(board)


@compiled
def end_action(board: Blackboard, rule: int, channels: int, acted: int) -> bool:
    """Keep the parts of its command that are on its channels. Returns whether the command is whole."""
    channels &= board.unfilled
    if channels != MOVE | ATTACK:
        _put_back(board, channels)
    if not acted:
        board.trace.outcomes[rule] = Outcome.COULD_NOT_ACT.value
        return False
    board.acts += 1
    board.rule = rule if channels & MOVE else board.rule
    board.attack_rule = rule if channels & ATTACK else board.attack_rule
    board.trace.outcomes[rule], board.unfilled = Outcome.OPENED.value + channels, board.unfilled - channels
    return board.unfilled == 0


@compiled
def end_aside(board: Blackboard, rule: int, outcome: int, acted: int) -> None:
    """Of an action that takes no channel."""
    board.acts += acted != 0
    board.trace.outcomes[rule] = outcome if acted else Outcome.COULD_NOT_ACT.value


@subroutine
def _set_aside(board: Blackboard) -> None:
    space = workspace(board)
    assign(space.before, board.command)
    assign(space.former_goal, board.goal)
    assign(space.former_heading, board.heading)
    space.former_reads = board.outputs_read
    space.was_on_route, space.former_purpose, space.former_about = board.on_route, board.purpose, board.about


@subroutine
def _put_back(board: Blackboard, channels: int) -> None:
    space, command, before = workspace(board), board.command, workspace(board).before
    on_its_channels = ATTACKING * (channels & ATTACK != 0) | ~ATTACKING * (channels & MOVE)
    board.outputs_read &= space.former_reads | on_its_channels
    if not channels & MOVE:
        command.move_x, command.move_y, command.jump = before.move_x, before.move_y, before.jump
        assign(board.goal, space.former_goal)
        assign(board.heading, space.former_heading)
        board.on_route = space.was_on_route
        board.purpose, board.about = space.former_purpose, space.former_about
    if not channels & ATTACK:
        command.target, command.fire, command.melee = before.target, before.fire, before.melee
        if board.attack_rule != NOTHING:
            command.face_x, command.face_y = before.face_x, before.face_y


@compiled
def moves_by(board: Blackboard, rule: int) -> bool:
    return board.rule == rule
