"""A bot: its skill, its tree of rules and its network."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

from numpy.typing import NDArray

from arena.bots.actions.talk import ORDERING, obey
from arena.bots.blackboard import Blackboard
from arena.bots.brain import MOVE, Brain
from arena.bots.facts import SUPPLY_FACTS
from arena.bots.generator import LIBRARY, code_of_inputs, code_of_rules
from arena.bots.heeded_orders import heeded_by
from arena.bots.network import Network
from arena.bots.observation import NOTHING
from arena.bots.origin import Origin
from arena.bots.outputs import NAMES
from arena.bots.program import Program, Terms, argument_limits, bare_lengths, compile_rules, units_in
from arena.bots.rule import Rule
from arena.bots.script import Script
from arena.errors import InputError, unknown
from arena.expressions import MAX_NUMBER
from arena.game_rules import GameRules
from arena.jit import array_of, blank, point
from arena.jit.library import Generated


class Range(NamedTuple):
    name: str
    low: float
    high: float


class Settable(NamedTuple):
    name: str
    value: float
    low: float  # that every action which takes it allows
    high: float
    slots: list[int]


@dataclass(frozen=True)
class Bot:
    """With no rules and no script, its agent is controlled from outside, by writing its command."""

    name: str
    description: str = ""
    skill: int = 5
    weapon: str | None = None  # used whenever it is loaded
    root: Rule | None = None
    network: Network | None = None
    reaction: float = 0
    plan_every: float = 0.5  # seconds between its choices of goal, while nothing happens
    manners: bool = True  # it makes way, holds its fire for a teammate, and leaves items to others
    role: str = "bot"
    mode: str | None = None  # that which it was written for
    held_out: bool = False
    script: Script | None = None  # in place of rules
    terms: Terms = ()
    ranges: tuple[Range, ...] = ()  # of the terms that evolution may tune
    firepower: str | None = None  # an expression that its damage is multiplied by
    origin: Origin | None = None  # of its tuned numbers. Its network has one of its own
    engine: str = ""  # if set, it stands for a bot of that engine's own
    is_learner: bool = False  # its network has only inputs and outputs, and the rest is outside the match
    parts: tuple["Bot", ...] = field(default=(), compare=False, repr=False)  # which it plays as, in turn
    changes_at: float = field(default=0, compare=False, repr=False)  # seconds, from one of those to the next
    weapon_place: str = field(default="", compare=False, repr=False)  # in its file, for messages

    @property
    def uses_network(self) -> bool:
        return bool(self.network_rules or self.decides or (self.script and self.network))

    @property
    def training(self) -> Origin | None:
        """All that evolution gave it comes from here. None for a bot that was written by hand."""
        of_network = self.network.origin if self.network and self.uses_network else None
        return of_network.after(self.origin) if of_network and self.origin else of_network or self.origin

    def with_origin(self, origin: Origin) -> "Bot":
        network = self.network and replace(self.network, origin=origin)
        return replace(self, network=network, origin=origin if self.ranges else None)

    @property
    def decides(self) -> bool:
        """Whether its network scores any of its rules."""
        return bool(self.program.scores)

    @property
    def gives_orders(self) -> bool:
        """By its rules. Of a Python bot, this cannot be known."""
        return self.does_any([each.__name__ for each in ORDERING])

    @property
    def may_give_orders(self) -> bool:
        return self.gives_orders or bool(self.script)

    @property
    def obeys(self) -> bool:
        return self.does_any([obey.__name__])

    @cached_property
    def heeded_orders(self) -> frozenset[str]:
        names = self.script.names if self.script else frozenset[str]()
        inputs = self.network.sensors.facts if self.network and self.uses_network else frozenset[str]()
        return heeded_by(self.program.root, names | inputs)

    def does_any(self, actions: Collection[str]) -> bool:
        """Whether a rule has one of those actions."""
        return any(rule.action in actions for *_, rule in self.lineages)

    @cached_property
    def network_rules(self) -> frozenset[int]:
        """The positions of the rules that hand control to the network."""
        return frozenset(place for place, (*_, rule) in enumerate(self.lineages) if rule.action == "network")

    @property
    def thinks_to_move(self) -> bool:
        rules = self.program.root.walk() if self.program.root else ()
        return any(rule.place in self.network_rules and rule.channels & MOVE for rule in rules)

    @property
    def numbers(self) -> list[float]:
        """The present value of each of its `ranges`."""
        return [float(dict(self.terms)[each.name]) for each in self.ranges]

    def with_numbers(self, numbers: Sequence[float]) -> "Bot":
        names = (each.name for each in self.ranges)
        return self._with_terms(dict(zip(names, numbers, strict=True)))

    def _with_terms(self, numbers: dict[str, float]) -> "Bot":
        terms = dict(self.terms) | {name: repr(float(value)) for name, value in numbers.items()}
        return replace(self, terms=tuple(terms.items()))

    def settable(self) -> list[Settable]:
        """Each of its terms that is a plain number. The slots that move with it are those that hold it."""
        limits, own, found = argument_limits(self.program), self.program.numbers, []
        for name, text in self.terms:
            if _is_number(text):
                value = float(text)
                nudged = self._with_terms({name: math.nextafter(value, 0.5 if value != 0.5 else 0)})
                slots = [slot for slot, number in enumerate(nudged.program.numbers) if number != own[slot]]
                bounds = [(-MAX_NUMBER, MAX_NUMBER), *(limits[slot] for slot in slots if slot in limits)]
                lows, highs = zip(*bounds, strict=True)
                found.append(Settable(name, value, max(lows), min(highs), slots))
        return found

    def check_fit(self, rules: GameRules, engine: str = "") -> None:
        """Raises InputError if it was written for another game."""
        if self.engine and self.engine != engine:
            advice = f"Choose the engine {self.engine} in `match`, `compare` or `replay`, or name another bot"
            raise InputError(f"{self.name}: is no bot of the arena. {advice}.")
        self.favourite_slot(rules)
        for unit in sorted(self._units - {rules.unit}):
            advice = "Choose its game, as with --game FILE. The folder of a run stands for that run's game"
            raise InputError(
                f"{self.name}: has lengths in {unit}, and this game's unit is {rules.unit!r}. {advice}."
            )

    def tiny_lengths(self, rules: GameRules) -> list[str]:
        """Those in its conditions that are under a body's width, and so likely lack the game's unit."""
        conditions = (rule.when for *_, rule in self.lineages)
        return bare_lengths(conditions, 2 * rules.radius) if rules.scale != 1 else []

    def favourite_slot(self, rules: GameRules) -> int:
        if self.weapon is None:
            return NOTHING
        if (own := rules.stand_ins.get(self.weapon)) not in rules.weapons:
            place = self.weapon_place or self.name
            raise InputError(f"{place}: {unknown('weapon', self.weapon, rules.weapons)}")
        return rules.weapon_names.index(own)

    def doing(self, board: Blackboard) -> str:
        """The name of the rule that is acting, or of both if it moves by one and attacks by another."""
        return " + ".join(self.labels[place] for place in acting_rules(board))

    def lines(self, board: Blackboard) -> tuple[str, ...]:
        """What the acting rule, or the innermost of its groups that has anything, has to say."""
        around = [rule for place in acting_rules(board) for rule in reversed(self.lineages[place])]
        return next((rule.say for rule in around if rule.say), ())

    def __getstate__(self) -> dict[str, Any]:
        """What is cached holds addresses, which mean nothing in another process."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def brain(self) -> Brain:
        """It points at this bot's arrays, so a copy is valid for as long as this object lives."""
        brain = blank(Brain)
        if self.uses_network and not self.network:
            raise ValueError(f"{self.name} has a rule that needs a network, and no network")
        brain.favourite_weapon = NOTHING  # its slot depends on the game
        brain.reaction, brain.plan_every = self.reaction, self.plan_every if self.root else 0
        brain.manners, brain.rule_count, brain.is_learner = self.manners, len(self.lineages), self.is_learner
        brain.takes_orders = bool(self.heeded_orders) or self.is_learner or not (self.root or self.script)
        own: Any = brain  # by name, which is quicker
        senses = own["senses"]
        for name, array in self.tables.items():
            point((own if name in Brain.__annotations__ else senses)[name], array)
        for name, code in self.code.items():
            (own if name in Brain.__annotations__ else senses)[name]["address"] = LIBRARY.address_of(code)
        if self.network:
            brain.senses.count, brain.recurrent = len(self.network.sensors.names), self.network.recurrent
            brain.watches_supplies = not self.network.sensors.facts.isdisjoint(SUPPLY_FACTS)
            brain.output_count, brain.decides = len(NAMES) + len(self.program.scores), self.decides
        return brain

    @property
    def _units(self) -> frozenset[str]:
        in_rules = (text for *_, rule in self.lineages for text in (rule.when, rule.score, rule.do))
        return units_in([*in_rules, *dict(self.terms).values(), self.firepower])

    @cached_property
    def lineages(self) -> list[tuple[Rule, ...]]:
        return list(self.root.lineages()) if self.root else []

    @cached_property
    def labels(self) -> list[str]:
        """A name that several rules share comes after that of its outermost group."""
        own = [lineage[-1].label for lineage in self.lineages]
        return [
            f"{lineage[1].label}: {label}"
            if own.count(label) > 1 and len(lineage) > 2 and lineage[1].label != label
            else label
            for label, lineage in zip(own, self.lineages, strict=True)
        ]

    @cached_property
    def program(self) -> Program:
        return compile_rules(self.root, self.terms, self.firepower) if self.root else Program()

    @property
    def code(self) -> dict[str, Generated]:
        """For each `Code` of its `brain` that it needs."""
        formulas = self.network.sensors.parsed_formulas() if self.network else ()
        apart = self.is_learner or not self.decides
        code = {"formulas": code_of_inputs(formulas)} if formulas and apart else {}
        return code | ({"rules": code_of_rules(self.program, () if apart else formulas)} if self.root else {})

    @cached_property
    def tables(self) -> dict[str, NDArray[Any]]:
        """The arrays that `brain` points at."""
        rules, network = self.program, self.network
        numbers = {"numbers": array_of(float, rules.numbers)}
        return numbers | (network.tables(rules.scores) | network.sensors.tables() if network else {})


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False


def acting_rules(board: Blackboard) -> list[int]:
    return [place for place in dict.fromkeys([int(board.rule), int(board.attack_rule)]) if place != NOTHING]
