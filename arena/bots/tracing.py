"""Filling in a `Trace`. A bot's traces are a ring, so one row holds just the last decision."""

from arena.bots.blackboard import Blackboard, raw_output
from arena.bots.calculating import read_fact
from arena.bots.facts import FACTS
from arena.bots.observation import Observation
from arena.bots.trace import MAX_FACTS, Outcome, Trace
from arena.jit import compiled, rows, subroutine

_FACT_COUNT = len(FACTS)
assert _FACT_COUNT <= MAX_FACTS


@compiled
def _current(board: Blackboard) -> Trace:
    return rows(board.traces)[board.traced % board.traces.length]


@subroutine
def begin_trace(me: Observation, board: Blackboard) -> None:
    trace = _current(board)
    trace.tick = me.tick
    for fact in range(_FACT_COUNT):
        trace.facts[fact] = read_fact(fact, me, board)
    for rule in range(board.brain.rules.length):
        trace.outcomes[rule], trace.scores[rule] = Outcome.NOT_REACHED.value, 0.0


@compiled
def note_outcome(board: Blackboard, rule: int, outcome: int) -> None:
    if board.traces.length:
        _current(board).outcomes[rule] = outcome


@compiled
def note_score(board: Blackboard, rule: int, score: float) -> None:
    if board.traces.length:
        _current(board).scores[rule] = score


@subroutine
def end_trace(board: Blackboard) -> None:
    trace = _current(board)
    trace.on_route, trace.goal_x, trace.goal_y = board.on_route, board.route.goal_x, board.route.goal_y
    for output in range(board.brain.output_count):
        trace.outputs[output] = raw_output(board, output)
    board.traced += 1
