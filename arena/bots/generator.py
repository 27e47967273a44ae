"""Generating straight-line code for a bot's rules, a network's formula inputs, and any other expressions.

It works from parsed steps alone, so no text of a user's can become code. What it writes is only calls and
jumps: each fact, action and operator is a compiled function of the `LIBRARY`.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial, reduce
from typing import Any

from arena.bots import choice
from arena.bots.actions import ACTIONS, FIRST_ASIDE, parameters
from arena.bots.actions.network import network as network_action
from arena.bots.actions.network import weave
from arena.bots.actions.talk import SPEAKING
from arena.bots.blackboard import MAX_FACTS, Outcome
from arena.bots.brain import BY_ORDER, BY_UTILITY, MOVE
from arena.bots.facts import FACTS, SCORE_FACTS, SUPPLY_FACTS, acting, network
from arena.bots.program import Clause, Program, Steps
from arena.bots.sensors import as_input, think
from arena.expressions import Op
from arena.jit import operate
from arena.jit.library import Generated, Library, Value, Writer

Formulas = tuple[tuple[int, Steps], ...]
"""Each with its place in the array that it is written to."""

COSTLY_FACTS = [each for each in FACTS if each.__name__ in (*SUPPLY_FACTS, "room_right", "room_left")]
"""Copies of these would only slow a bot's compiling down."""

LIBRARY = Library(
    called=[*ACTIONS, *COSTLY_FACTS, think, weave],
    inlined=[
        *(each for each in FACTS if each not in COSTLY_FACTS),
        *SCORE_FACTS,
        operate,
        as_input,
        *(choice.rule_to_carry_on, choice.number_in, choice.in_arena_units, choice.set_firepower),
        *(choice.is_wanted, choice.open_group, choice.note_score, choice.take_best, choice.moves_by),
        *(choice.begin_action, choice.end_action, choice.end_aside, choice.note_tried, choice.mean_any_mate),
        choice.begin_scoring,
    ],
)
assert len(FACTS) <= MAX_FACTS


def code_of_rules(program: Program, inputs: Formulas) -> Generated:
    """Its array is the network's inputs."""
    return Generated(_write_rules, (program.root, program.firepower, inputs if program.scores else None))


def code_of_inputs(inputs: Formulas) -> Generated:
    return Generated(_write_inputs, inputs)


def code_of_values(expressions: Iterable[Steps]) -> Generated:
    return Generated(_write_values, tuple(expressions))


def code_of_action(action: int) -> Generated:
    """Its array holds whether it acted, and then the arguments."""
    return Generated(_write_action, action)


class _Expressions:
    """Each fact is worked out once, where it is first needed."""

    def __init__(self, code: Writer) -> None:
        self.code, (self.me, self.board) = code, code.records
        self._facts: dict[tuple[int, bool], Any] = {}

    def value(self, steps: Steps, clause: Clause | None = None) -> Value:
        stack: list[Value] = []
        for op, value in steps:
            if op == Op.NUMBER:
                stack.append(value)
            elif op == Op.SLOT:
                stack.append(self.code.call(choice.number_in, self.board, value))
            elif op == Op.NAME:
                stack.append(self._fact(int(value), clause))
            else:
                stack[-2:] = [self.code.call(operate, op, *stack[-2:])]
        return stack[0] if stack else 1.0

    def write_inputs(self, inputs: Formulas) -> None:
        """They are all worked out before any is stored, so that facts can share their parts."""
        for place, value in [(place, self.code.call(as_input, self.value(steps))) for place, steps in inputs]:
            self.code.write(place, value)

    def _fact(self, index: int, clause: Clause | None) -> Value:
        fact = (FACTS + SCORE_FACTS)[index]
        ask = partial(self.code.call, fact, self.me, self.board)
        if clause and fact is network:
            return ask(clause.output)
        if clause and fact is acting:
            either = partial(self.code.call, operate, Op.OR)
            return reduce(either, (ask(each.place) for each in clause.actions()), 0.0)
        key = index, bool(clause and clause.any_mate)
        if key not in self._facts:
            self._facts[key] = self.code.once(ask)
        with self._meaning(clause):
            return self._facts[key]()

    @contextmanager
    def _meaning(self, clause: Clause | None) -> Iterator[None]:
        """What is written in here takes the mate to be whom that rule means."""
        if any_mate := clause and clause.any_mate:
            self.code.call(choice.mean_any_mate, self.board, 1)
        yield
        if any_mate:
            self.code.call(choice.mean_any_mate, self.board, 0)


class _RuleWriter(_Expressions):
    def __init__(self, code: Writer, root: Clause, inputs: Formulas | None) -> None:
        """`inputs` is None unless a network scores the rules."""
        super().__init__(code)
        self._root, self._inputs, self._whole, self._end = root, inputs, code.label(), code.label()

    def write(self, firepower: Steps) -> None:
        code, root = self.code, self._root
        self._carry_on()
        if firepower:
            code.call(choice.set_firepower, self.board, self.value(firepower))
        self._think()
        self._group(root)
        code.place(self._whole)
        if self._inputs is not None:
            for clause in root.actions():
                if ACTIONS[clause.action] is network_action:
                    code.jump_if(code.call(choice.moves_by, self.board, clause.place), self._end)
            code.call(weave, self.me, self.board)
        code.place(self._end)

    def _carry_on(self) -> None:
        code = self.code
        with code.switch(code.call(choice.rule_to_carry_on, self.board), code.label()) as begin_case:
            for clause in self._root.actions():
                if clause.action < FIRST_ASIDE:
                    begin_case(clause.place)
                    if ACTIONS[clause.action] is network_action and clause.channels & MOVE:
                        self._think()
                    self._act(clause)
                    code.jump(self._end)

    def _think(self) -> None:
        if self._inputs is not None:
            self.write_inputs(self._inputs)
            self.code.call(think, self.me, self.board)

    def _rule(self, clause: Clause) -> None:
        code, onward = self.code, self.code.label()
        code.jump_unless(code.call(choice.is_wanted, self.board, clause.place, clause.channels), onward)
        for condition in clause.conditions:
            code.jump_unless(self.value(condition, clause), onward)
        if clause.action in (BY_ORDER, BY_UTILITY):
            code.call(choice.open_group, self.board, clause.place)
            self._group(clause)
        elif clause.action >= FIRST_ASIDE:
            outcome = Outcome.SPOKE if ACTIONS[clause.action] in SPEAKING else Outcome.WIELDED
            code.call(choice.end_aside, self.board, clause.place, outcome, self._action(clause))
        else:
            code.jump_if(self._act(clause), self._whole)
        code.place(onward)

    def _group(self, group: Clause) -> None:
        """In a group that chooses by utility, rules without a score come first."""
        code = self.code
        children = [child for child in group.children if child.score and group.action == BY_UTILITY]
        for child in group.children:
            if child not in children:
                self._rule(child)
        if not children:
            return
        keep = self.value(group.keep, group) if group.keep else 0.0
        code.call(choice.begin_scoring, self.me, self.board, group.place, keep)
        for child in group.children:
            if child in children:
                score = self.value(child.score, child)
                code.call(choice.note_score, self.board, child.place, score, child.output)
            elif child.place > children[0].place:
                code.call(choice.note_tried, self.board, child.place)
        code.place(again := code.label())
        span = children[0].place, children[-1].place + 1
        best = code.call(choice.take_best, self.me, self.board, group.place, *span)
        with code.switch(best, code.label()) as begin_case:
            for child in children:
                begin_case(child.place)
                self._rule(child)
                code.jump(again)

    def _act(self, clause: Clause) -> Value:
        """Returns whether the command is now whole."""
        self.code.call(choice.begin_action, self.board, clause.place, clause.channels)
        acted = self._action(clause)
        return self.code.call(choice.end_action, self.board, clause.place, clause.channels, acted)

    def _action(self, clause: Clause) -> Value:
        code, arguments = self.code, []
        for slot, in_game_units in clause.arguments:
            number = code.call(choice.number_in, self.board, slot)
            arguments.append(code.call(choice.in_arena_units, self.me, number) if in_game_units else number)
        with self._meaning(clause):
            return code.call(ACTIONS[clause.action], self.me, self.board, *arguments)


def _write_rules(code: Writer, plan: tuple[Clause, Steps, Formulas | None]) -> None:
    root, firepower, inputs = plan
    _RuleWriter(code, root, inputs).write(firepower)


def _write_inputs(code: Writer, inputs: Formulas) -> None:
    _Expressions(code).write_inputs(inputs)


def _write_values(code: Writer, expressions: tuple[Steps, ...]) -> None:
    written = _Expressions(code)
    for place, steps in enumerate(expressions):
        code.write(place, written.value(steps))


def _write_action(code: Writer, action: int) -> None:
    arguments = [code.read(1 + place) for place in range(len(parameters(ACTIONS[action])))]
    code.write(0, code.call(ACTIONS[action], *code.records, *arguments))


ALL_FACTS = code_of_values(((Op.NAME, index),) for index in range(len(FACTS)))
