"""Bots as TOML files."""

import itertools
import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from arena import (
    MAX_RULES,
    PREFACE_ACTIONS,
    SKILLS,
    Bot,
    Expression,
    ItemName,
    ModeName,
    Network,
    Origin,
    Range,
    Rule,
    Selector,
    Settings,
    Terms,
    choice,
    format_up_to,
    parse_action,
    parse_facts,
    parse_score,
    shorten,
    unknown,
)
from neuroevo.config.network_file import read_network
from neuroevo.storage.catalog import typed_path
from neuroevo.storage.documents import Description, Document
from neuroevo.storage.toml_keys import Place

FORMAT = 2
MAX_TERMS = 64
INHERITED = ("skill", "reaction", "plan_every", "manners", "weapon", "firepower", "mode")
OBEDIENT = "obedient"  # the shipped bot whose rules `orders` adds
NEVER_INHERITED = ("description", "role", "held_out")

_PARSERS = {"when": parse_facts, "keep": parse_facts, "score": parse_score, "do": parse_action}

Relatives = Callable[[str], Bot]
"""Loads a bot that this one's file names. Raises LookupError with advice."""


class Traits(Settings):
    """What bot files and Python bots can both say of themselves."""

    description: Description = ""
    skill: Annotated[int, Field(ge=0, lt=SKILLS)] = 5
    reaction: Annotated[float, Field(ge=0, le=10)] = 0
    manners: bool = True
    role: Annotated[str, choice("role", ("bot", "player", "ctf-player"))] = "bot"
    mode: ModeName | None = None
    held_out: bool = False
    weapon: ItemName | None = None  # checked against the game that it plays
    network: str | None = None


class BotFile(Traits):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    extends: str | None = None
    plan_every: Annotated[float, Field(ge=0, le=10)] = Bot.plan_every
    orders: bool | None = None  # it stands for a rule, so a saved bot has that instead
    firepower: Expression | None = None
    let: Annotated[dict[str, Expression], Field(max_length=MAX_TERMS)] = {}  # noqa: RUF012 (pydantic copies it)
    tune: Annotated[dict[str, tuple[float, float]], Field(max_length=MAX_TERMS)] = {}  # noqa: RUF012
    do: Annotated[dict[str, str], Field(max_length=MAX_RULES)] = {}  # noqa: RUF012
    choose: Selector = "order"
    rule: Annotated[tuple[Rule, ...], Field(max_length=MAX_RULES)] = ()
    origin: Origin | None = None


def bot_settings(bot: Bot, network_file: str | None) -> dict[str, Any]:
    """The contents of a file for `bot` that stands alone, with nothing inherited."""
    assert bot.root is not None
    traits = {key: getattr(bot, key) for key in NEVER_INHERITED + INHERITED}
    settings = BotFile(
        network=network_file,
        let=dict(bot.terms),
        tune={name: (low, high) for name, low, high in bot.ranges},
        **traits,
    ).model_dump(mode="json", exclude_defaults=True)
    return (
        {"format": FORMAT, "skill": bot.skill}
        | settings
        | bot.root.model_dump(mode="json", exclude_defaults=True)
        | ({"origin": bot.origin.model_dump(mode="json", exclude_none=True)} if bot.origin else {})
    )


def bot_in(document: Document, path: Path, relatives: Relatives) -> Bot:
    """It is named after `path`, and its network's path starts from there."""
    return _Assembly(document, path, relatives).bot(document.validate(BotFile))


class _Assembly:
    def __init__(self, document: Document, path: Path, relatives: Relatives) -> None:
        self._document, self._path, self._relatives = document, path, relatives
        self._terms: dict[str, str] = {}
        self._ranges: dict[str, tuple[float, float]] = {}
        self._network: Network | None = None
        self._origins: list[Origin | None] = []  # of the bots that it uses

    def bot(self, file: BotFile) -> Bot:
        bot = self._relative(("extends",), file.extends) if file.extends else Bot("", root=Rule())
        assert bot.root is not None
        own = self._with_uses(Rule(choose=file.choose, rule=file.rule), ())
        self._terms |= dict(bot.terms) | file.let
        self._ranges |= {name: (low, high) for name, low, high in bot.ranges} | file.tune
        self._check(file, own)
        if file.extends:
            choose = file.choose if "choose" in file.model_fields_set else bot.root.choose
            own = self._override(bot.root, own.rule).model_copy(update={"choose": choose})
        elif not file.rule:
            self._refuse((), "has no rules. Add a [[rule]], or extend another bot")
        root = self._with_orders(self._with_actions(own, file.do), file.orders)
        self._check_whole(root, file)
        self._check_ranges(root)

        keys = file.model_fields_set & set(INHERITED) | set(NEVER_INHERITED)
        changes: dict[str, Any] = {key: getattr(file, key) for key in keys}
        if "weapon" in keys:
            changes["weapon_place"] = self._document.where(("weapon",))
        changes["ranges"] = tuple(Range(name, *ends) for name, ends in self._ranges.items())
        if origins := [each for each in (file.origin, bot.origin, *self._origins) if each]:
            changes["origin"] = origins[0].after(*origins[1:])
        network = self._named_network(file.network) if file.network else bot.network or self._network
        return replace(
            bot, name=self._path.stem, root=root, terms=self._all_terms, network=network, **changes
        )

    @property
    def _all_terms(self) -> Terms:
        return tuple(self._terms.items())

    def _refuse(self, place: Place, problem: str) -> None:
        raise self._document.error(place, problem)

    def _relative(self, place: Place, name: str) -> Bot:
        with self._document.blaming(place):
            return self._relatives(name)

    def _named_network(self, name: str) -> Network | None:
        if name.lower().endswith(".json"):
            if not os.path.isfile(path := typed_path(name, self._path.parent)):  # noqa: PTH113 (any name)
                self._refuse(("network",), f"there is no file {shorten(name)!r} beside this one")
            return read_network(path)
        if not (network := self._relative(("network",), name).network):
            self._refuse(
                ("network",), f"{name} has no network. Name a run, a .json file, or a bot such as hybrid"
            )
        return network

    def _with_uses(self, group: Rule, place: Place) -> Rule:
        rules = []
        for index, rule in enumerate(group.rule):
            here = (*place, "rule", index)
            if bool(rule.do) + bool(rule.rule) + bool(rule.use) != 1:
                self._refuse(here, 'give it either an action, such as do = "tour", or rules of its own')
            if rule.use:
                used = self._relative((*here, "use"), rule.use)
                assert used.root is not None
                self._origins.append(used.origin)
                self._terms, self._network = dict(used.terms) | self._terms, self._network or used.network
                self._ranges = {name: (low, high) for name, low, high in used.ranges} | self._ranges
                parts = {"use": None, "name": rule.name or used.name, "choose": used.root.choose}
                rules.append(rule.model_copy(update=parts | {"rule": used.root.rule}))
            else:
                rules.append(self._with_uses(rule, here))
        return group.model_copy(update={"rule": tuple(rules)})

    def _check(self, file: BotFile, own: Rule) -> None:
        """`own` has its rules, with those of the bots that it uses in their places."""
        for name, text in file.let.items():
            if not name.isidentifier():  # it may be a fact's, or each new fact would break some bot
                self._refuse(("let", name), "should be one word. Rename it")
            with self._document.blaming(("let", name)):
                parse_score(text, self._all_terms)
        for name, text in file.do.items():
            with self._document.blaming(("do", name)):
                parse_action(text, self._all_terms)
        self._check_group(Rule(choose=file.choose, rule=file.rule), own, (), inherited=bool(file.extends))

    def _check_group(self, group: Rule, own: Rule, place: Place, inherited: bool = False) -> None:
        for index, rule in enumerate(group.rule):
            here = (*place, "rule", index)
            for key in _PARSERS:
                self._parse((*here, key), rule, key)
            if group.choose == "utility" and rule.score is None and not _is_preface(own.rule[index]):
                self._refuse(here, "needs a score, because its group chooses by utility")
            if group.choose == "order" and rule.score and not inherited:
                self._refuse((*here, "score"), 'has no effect unless its group has choose = "utility"')
            if rule.keep and own.rule[index].choose != "utility":
                self._refuse((*here, "keep"), 'has no effect unless this is a group with choose = "utility"')
            if rule.name and rule.name in [other.name for other in group.rule[:index]]:
                self._refuse((*here, "name"), f"two rules are named {rule.name!r}. Rename one")
            self._check_group(rule, own.rule[index], here)

    def _check_whole(self, root: Rule, file: BotFile) -> None:
        rules = list(root.walk())[1:]
        if len(rules) > MAX_RULES:
            self._refuse(("rule",), f"has {len(rules)} rules, and the limit is {MAX_RULES}")
        if len(self._terms) > MAX_TERMS:
            self._refuse(("let",), f"has {len(self._terms)} names in all, and the limit is {MAX_TERMS}")
        for group in root.walk():  # what it replaces or inherits must suit the group that it ends up in
            for rule in group.rule:
                problem = f"{rule.label} is in a group that chooses by {group.choose}"
                if group.choose == "utility" and rule.score is None and not _is_preface(rule):
                    self._refuse(("rule",), f"{problem}. Give it a score")
                if group.choose != "utility" and rule.score:
                    self._refuse(("rule",), f"{problem}. Remove its score")
        with self._document.blaming(("firepower",)):
            parse_facts(file.firepower or "1", self._all_terms)
        # A new meaning for a name must suit the inherited rules too.
        for rule, key in itertools.product(rules, _PARSERS):
            self._parse(("let",), rule, key)

    def _parse(self, blamed: Place, rule: Rule, key: str) -> None:
        if (text := getattr(rule, key)) is not None:
            with self._document.blaming(blamed):
                _PARSERS[key](text, self._all_terms)

    def _check_ranges(self, root: Rule) -> None:
        for name, (low, high) in self._ranges.items():
            if name not in self._terms:
                self._refuse(("tune", name), f"give it its starting value too, as in let.{name} = {low:g}")
            if not (
                re.fullmatch(r"\s*-?[\d.]+(e[-+]?\d+)?\s*", self._terms[name])
                and low <= float(self._terms[name]) <= high > low
            ):
                self._refuse(("tune", name), f"should be [low, high], around a number in let.{name}")
            with self._document.blaming(("tune", name)):
                for end, rule in itertools.product((low, high), root.walk()):
                    terms = tuple((self._terms | {name: repr(end)}).items())
                    parse_facts(name, terms)
                    parse_action(rule.do or "wait", terms)

    def _override(self, root: Rule, rules: tuple[Rule, ...]) -> Rule:
        names = dict.fromkeys(rule.name for rule in root.walk() if rule.name)
        added = [rule for rule in rules if rule.name not in names and _is_preface(rule)]
        for index, rule in enumerate(rules):
            if rule.name not in names and rule not in added:
                problem = (
                    unknown("rule", rule.name, names) if rule.name else f"name one of: {', '.join(names)}"
                )
                self._refuse(("rule", index, "name"), f"each rule here replaces an inherited one: {problem}")
        replacements = {rule.name: rule for rule in rules if rule not in added}
        root = _rebuilt(root, lambda rule: replacements.get(rule.name))
        return root.model_copy(update={"rule": (*added, *root.rule)})

    def _with_orders(self, root: Rule, orders: bool | None) -> Rule:
        obeys = any(rule.action == "obey" for rule in root.walk())
        if orders and not obeys:
            obedient = self._with_uses(Rule(rule=(Rule(use=OBEDIENT),)), ()).rule
            speaking = len(list(itertools.takewhile(_is_preface, root.rule)))
            return root.model_copy(update={"rule": root.rule[:speaking] + obedient + root.rule[speaking:]})
        if orders is False and obeys:
            root = _without_obeying(root)
            if not root.rule:
                self._refuse(
                    ("orders",), "leaves it no rules, as all that it has are for orders. Remove this"
                )
        return root

    def _with_actions(self, root: Rule, actions: dict[str, str]) -> Rule:
        names = dict.fromkeys(rule.name for rule in root.walk() if rule.name)
        for name in actions.keys() - names:
            self._refuse(("do", name), unknown("rule", name, names))

        def acting(rule: Rule) -> Rule | None:
            changes = {"do": actions.get(rule.name or ""), "rule": (), "choose": "order", "keep": None}
            return rule.model_copy(update=changes) if changes["do"] else None

        return _rebuilt(root, acting)


def _is_preface(rule: Rule) -> bool:
    """One that only obeys or speaks suits any bot, ahead of that bot's own rules."""
    return all(each.action in PREFACE_ACTIONS for each in rule.walk() if each.do)


def _without_obeying(group: Rule) -> Rule:
    rules = (_without_obeying(rule) for rule in group.rule if rule.action != "obey")
    return group.model_copy(update={"rule": tuple(rule for rule in rules if rule.do or rule.rule)})


def _rebuilt(rule: Rule, replacement: Callable[[Rule], Rule | None]) -> Rule:
    children = (_rebuilt(child, replacement) for child in rule.rule)
    return replacement(rule) or rule.model_copy(update={"rule": tuple(children)})
