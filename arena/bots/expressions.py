"""Working out an expression: a condition, a score, or an input of a network."""

from collections.abc import Sequence

from arena import expressions
from arena.bots.blackboard import Blackboard, raw_output, workspace
from arena.bots.brain import Span, Step
from arena.bots.facts import FACTS
from arena.bots.observation import NOTHING, Observation
from arena.expressions import Op
from arena.jit import Table, compiled, operate, rows, subroutine, switch
from arena.jit.lanes import where


@compiled
def network(me: Observation, board: Blackboard) -> float:
    """The output that the bot's network has for this rule."""
    return raw_output(board, rows(board.brain.rules)[board.scoring].output)


@compiled
def acting(me: Observation, board: Blackboard) -> float:
    """Whether this rule, or one in it, acted at the last decision. Add some, or close scores will dither."""
    rules = rows(board.brain.rules)
    for last in board.last_rule, board.last_attack_rule:
        while last > board.scoring:  # a group comes before its rules
            last = rules[last].parent
        if last != NOTHING and last == board.scoring:
            return 1.0
    return 0.0


SCORE_FACTS = network, acting
"""What only a score can ask."""

read_fact = switch(FACTS + SCORE_FACTS, "me, board")


@subroutine
def calculate(me: Observation, board: Blackboard, steps: Table[Step], span: Span) -> float:
    earlier, count, last = workspace(board).values, 0, 1.0
    for step in rows(steps)[span.start : span.end]:
        if step.op <= Op.NAME:
            earlier[count], count = last, count + 1
            last = read_fact(int(step.value), me, board) if step.op == Op.NAME else step.value
        else:
            other, count = where(step.popped, earlier[count - 1], step.value), count - step.popped
            last = operate(step.op, where(step.on_right, last, other), where(step.on_right, other, last))
    return last


def folded(postfix: Sequence[expressions.Step]) -> list[tuple[Op, float, bool, bool]]:
    """As `Step`s. A number goes into the step that uses it, which leaves about half as many."""
    operands: list[list[tuple[Op, float, bool, bool]]] = []
    for op, value in postfix:
        if op <= Op.NAME:
            operands.append([(op, value, False, False)])
            continue
        right, left = operands.pop(), operands.pop()
        if right[-1][0] == Op.NUMBER:
            operands.append([*left, (op, right[0][1], False, True)])
        elif left[-1][0] == Op.NUMBER:
            operands.append([*right, (op, left[0][1], False, False)])
        else:
            operands.append([*left, *right, (op, 0.0, True, False)])
    return operands[0] if operands else []
