"""Running a bot's rules: the first that holds, and whose action can act, gives the command."""

from arena.bots.actions import ACTIONS, FIRST_SPEAKING, act
from arena.bots.actions.declarations import LONGEST
from arena.bots.actions.network import network, weave
from arena.bots.blackboard import MAX_FACTS, Blackboard, Outcome, Trace, raw_output, workspace
from arena.bots.brain import ATTACK, BY_ORDER, BY_UTILITY, MOVE, Rule
from arena.bots.expressions import calculate, read_fact
from arena.bots.facts import FACTS
from arena.bots.observation import NOTHING, Observation
from arena.bots.sensors import think
from arena.jit import clamp, compiled, rows, subroutine

MAX_FIREPOWER = 10.0
NETWORK = ACTIONS.index(network)
_FACT_COUNT = len(FACTS)
assert _FACT_COUNT <= MAX_FACTS


@compiled
def run_rules(me: Observation, board: Blackboard) -> None:
    """Walk the tree depth first, with the rules still to try on a stack, until both channels are given."""
    rules, pending = rows(board.brain.rules), workspace(board).pending
    if board.traces.length:
        _begin_trace(me, board)
    if board.brain.firepower.end:
        firepower = calculate(me, board, board.brain.steps, board.brain.firepower)
        board.command.firepower = clamp(firepower, 0.0, MAX_FIREPOWER)
    if board.brain.decides:
        think(me, board)
    board.last_rule, board.last_attack_rule = board.rule, board.attack_rule
    board.rule = board.attack_rule = NOTHING
    count, unfilled = _open_group(me, board, rules[0], 0), MOVE | ATTACK
    while count and unfilled:
        index = pending[count - 1]
        rule = rules[index]
        pending[count - 1], count = rule.next, count - (rule.next == 0)
        channels = rule.channels & unfilled
        if not channels:
            outcome = Outcome.CHANNEL_TAKEN.value
        elif not _holds(me, board, rule):
            outcome = Outcome.DID_NOT_HOLD.value
        elif rule.action == BY_ORDER or rule.action == BY_UTILITY:
            outcome, count = Outcome.OPENED.value, _open_group(me, board, rule, count)
        elif not _act_on(me, board, rule, channels):
            outcome = Outcome.COULD_NOT_ACT.value
        elif rule.action >= FIRST_SPEAKING:
            outcome = Outcome.SPOKE.value
        else:
            board.rule = index if channels & MOVE else board.rule
            board.attack_rule = index if channels & ATTACK else board.attack_rule
            outcome, unfilled = Outcome.OPENED.value + channels, unfilled - channels
        _note_outcome(board, index, outcome)
    if board.brain.decides and board.rule != NOTHING and rules[board.rule].action != NETWORK:
        weave(me, board)
    if board.traces.length:
        _end_trace(board)


@compiled
def _open_group(me: Observation, board: Blackboard, group: Rule, count: int) -> int:
    """Put a group's first rule on the stack, or all of them by score. Returns the new height."""
    if group.action == BY_UTILITY:
        return _stack_by_score(me, board, group, count)
    workspace(board).pending[count] = group.children.start
    return count + (group.children.start < group.children.end)


@subroutine
def _stack_by_score(me: Observation, board: Blackboard, group: Rule, bottom: int) -> int:
    pending, scores, count = workspace(board).pending, workspace(board).scores, bottom
    for child in range(group.children.end - 1, group.children.start - 1, -1):
        board.scoring = child
        score = calculate(me, board, board.brain.steps, rows(board.brain.rules)[child].score)
        _note_score(board, child, score)
        place, count = count, count + 1
        while place > bottom and scores[place - 1] > score:  # the best ends up on top
            pending[place], scores[place] = pending[place - 1], scores[place - 1]
            place -= 1
        pending[place], scores[place] = child, score
    return count


@compiled
def _holds(me: Observation, board: Blackboard, rule: Rule) -> bool:
    for gate in rows(board.brain.gates)[rule.gates.start : rule.gates.end]:
        value = read_fact(gate.fact, me, board)
        if ((value >= gate.low) & (value <= gate.high)) != gate.inside:
            return False
    rest = rule.condition
    return rest.start == rest.end or calculate(me, board, board.brain.steps, rest) != 0


@compiled
def _act_on(me: Observation, board: Blackboard, rule: Rule, channels: int) -> bool:
    """Run a rule's action, and keep only the parts of its command that are on these channels."""
    command = board.command
    moving = command.move_x, command.move_y, command.jump, board.on_route
    purpose = board.purpose, board.about
    attacking = command.target, command.fire, command.melee
    facing = command.face_x, command.face_y
    arguments = _in_arena_units(me, board, rule) if rule.in_game_units else rule.arguments
    acted = bool(act(rule.action, me, board, arguments))
    if not channels & MOVE:
        command.move_x, command.move_y, command.jump, board.on_route = moving
        board.purpose, board.about = purpose
    if not channels & ATTACK:
        command.target, command.fire, command.melee = attacking
        if board.attack_rule != NOTHING:
            command.face_x, command.face_y = facing
    return acted


@subroutine
def _in_arena_units(me: Observation, board: Blackboard, rule: Rule) -> list[float]:
    arguments = workspace(board).arguments
    for place in range(len(arguments)):
        scale = me.rules.scale if rule.in_game_units & (1 << place) else 1.0
        arguments[place] = clamp(rule.arguments[place] * scale, -float(LONGEST), float(LONGEST))
    return arguments


@compiled
def _current(board: Blackboard) -> Trace:
    """A bot's traces are a ring, so one row holds just the last decision."""
    return rows(board.traces)[board.traced % board.traces.length]


@subroutine
def _begin_trace(me: Observation, board: Blackboard) -> None:
    trace = _current(board)
    trace.tick = me.tick
    for fact in range(_FACT_COUNT):
        trace.facts[fact] = read_fact(fact, me, board)
    for rule in range(board.brain.rules.length):
        trace.outcomes[rule], trace.scores[rule] = Outcome.NOT_REACHED.value, 0.0


@compiled
def _note_outcome(board: Blackboard, rule: int, outcome: int) -> None:
    if board.traces.length:
        _current(board).outcomes[rule] = outcome


@compiled
def _note_score(board: Blackboard, rule: int, score: float) -> None:
    if board.traces.length:
        _current(board).scores[rule] = score


@subroutine
def _end_trace(board: Blackboard) -> None:
    trace = _current(board)
    trace.on_route, trace.goal_x, trace.goal_y = board.on_route, board.route.goal_x, board.route.goal_y
    for output in range(board.brain.output_count):
        trace.outputs[output] = raw_output(board, output)
    board.traced += 1
