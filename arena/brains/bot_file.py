"""Bots as TOML files."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from arena.brains.bot import Bot, Rule, Selector
from arena.brains.network import read_network
from arena.inputs import Description, Document, Place, Settings, choice, format_up_to, unknown
from arena.rules import SKILLS, WEAPONS
from arena.state.brain import MAX_RULES

FORMAT = 1
MAX_ANCESTORS = 16
INHERITED = ("skill", "reaction", "weapon")
NEVER_INHERITED = ("description", "role", "held_out")

Finder = Callable[[str, Path], Path]
"""Gives the file of the bot with this name, as seen from this folder. Raises LookupError with advice."""


class Traits(Settings):
    """What bot files and Python bots can both say of themselves."""

    description: Description = ""
    skill: Annotated[int, Field(ge=0, lt=SKILLS)] = 5
    reaction: Annotated[float, Field(ge=0, le=10)] = 0
    role: Annotated[str, choice("role", ("bot", "player"))] = "bot"
    held_out: bool = False
    weapon: Annotated[str, choice("weapon", WEAPONS)] | None = None
    network: str | None = None


class BotFile(Traits):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    extends: str | None = None
    choose: Selector = "order"
    rule: Annotated[tuple[Rule, ...], Field(max_length=MAX_RULES)] = ()


def read_bot(path: Path, find: Finder, heirs: tuple[Path, ...] = ()) -> Bot:
    """The bot with all that it inherits. `heirs` are the files that led here through `extends`."""
    document = Document.from_toml(path)
    file = document.validate(BotFile)
    own = Rule(choose=file.choose, rule=file.rule)
    _check_groups(document, own, ())

    if file.extends:
        bot = _read_parent(document, file.extends, path, find, heirs)
        assert bot.root is not None
        choose = file.choose if "choose" in file.model_fields_set else bot.root.choose
        root = _override(document, bot.root, file.rule).model_copy(update={"choose": choose})
    elif file.rule:
        bot, root = Bot(path.stem), own
    else:
        raise document.error((), "has no rules. Add a [[rule]], or extend another bot")

    rules = list(root.walk())[1:]
    names = [rule.name for rule in rules if rule.name]
    if len(rules) > MAX_RULES:
        raise document.error(("rule",), f"has {len(rules)} rules, and the limit is {MAX_RULES}")
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise document.error(("rule",), f"two rules are named {twice!r}. Rename one")

    keys = file.model_fields_set & set(INHERITED) | set(NEVER_INHERITED)
    changes: dict[str, Any] = {key: getattr(file, key) for key in keys}
    if file.network:
        if not (path.parent / file.network).is_file():
            raise document.error(("network",), f"there is no file {file.network!r} beside this one")
        changes["network"] = read_network(path.parent / file.network)
    return replace(bot, name=path.stem, root=root, **changes)


def bot_settings(bot: Bot, network_file: str | None) -> dict[str, Any]:
    """The contents of a file for `bot` that stands alone, with nothing inherited."""
    assert bot.root is not None
    file = BotFile(network=network_file, **{key: getattr(bot, key) for key in NEVER_INHERITED + INHERITED})
    settings = file.model_dump(exclude_defaults=True) | bot.root.model_dump(
        mode="json", exclude_defaults=True
    )
    return {"format": FORMAT, "skill": bot.skill} | settings


def _read_parent(document: Document, name: str, path: Path, find: Finder, heirs: tuple[Path, ...]) -> Bot:
    try:
        parent = find(name, path.parent)
    except LookupError as error:
        raise document.error(("extends",), str(error)) from None
    line = (*heirs, path.resolve())
    if parent.resolve() in line:
        circle = " -> ".join(file.name for file in (*line, parent))
        raise document.error(("extends",), f"the bots extend each other in a circle ({circle}). Break it")
    if len(line) > MAX_ANCESTORS:
        raise document.error(("extends",), f"the limit is {MAX_ANCESTORS} bots in a line of `extends`")
    return read_bot(parent, find, line)


def _check_groups(document: Document, group: Rule, place: Place) -> None:
    for index, rule in enumerate(group.rule):
        here = (*place, "rule", index)
        if bool(rule.do) == bool(rule.rule):
            raise document.error(here, 'give it either an action, such as do = "tour", or rules of its own')
        if group.choose == "utility" and rule.score is None:
            raise document.error(here, "needs a score, because its group chooses by utility")
        if group.choose == "order" and rule.score and (place or "extends" not in document.data):
            raise document.error((*here, "score"), 'has no effect unless its group has choose = "utility"')
        _check_groups(document, rule, here)


def _override(document: Document, root: Rule, rules: tuple[Rule, ...]) -> Rule:
    names = [rule.name for rule in root.walk() if rule.name]
    for index, rule in enumerate(rules):
        if rule.name not in names:
            problem = unknown("rule", rule.name, names) if rule.name else f"name one of: {', '.join(names)}"
            raise document.error(
                ("rule", index, "name"), f"each rule here replaces an inherited one: {problem}"
            )
    replacements = {rule.name: rule for rule in rules}
    if len(replacements) < len(rules):
        raise document.error(("rule",), "two rules have the same name. Rename one")

    def rebuilt(rule: Rule) -> Rule:
        return replacements.get(rule.name) or rule.model_copy(update={"rule": tuple(map(rebuilt, rule.rule))})

    return rebuilt(root)
