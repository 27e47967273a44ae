"""Working out an expression: a condition, a score, or an input of a network."""

from arena.bots.blackboard import Blackboard, raw_output, workspace
from arena.bots.brain import Span, Step
from arena.bots.facts import FACTS
from arena.bots.observation import NOTHING, Observation
from arena.expressions import Op
from arena.jit import Table, compiled, operate, rows, subroutine, switch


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
    values, count = workspace(board).values, 0
    for step in rows(steps)[span.start : span.end]:
        if step.op == Op.NUMBER:
            values[count] = step.value
        elif step.op == Op.NAME:
            values[count] = read_fact(int(step.value), me, board)
        else:
            count -= 2
            values[count] = operate(step.op, values[count], values[count + 1])
        count += 1
    return values[0] if count else 1.0
