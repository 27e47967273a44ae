"""Facts, actions and a bot's rules in words, for people."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from arena.bots.actions import ACTIONS, parameters
from arena.bots.bot import Bot
from arena.bots.expressions import SCORE_FACTS
from arena.bots.facts import FACTS
from arena.bots.program import SCORE_NAMES, parse_score
from arena.bots.rule import Rule
from arena.bots.sensor_choice import FACT_GROUPS, Sensors
from arena.bots.sensors import GROUPS, STANDARD_GROUPS
from arena.expressions import Op

# Why each action may be unable to act, in words for a replay. One that is not here always can. Each must
# cover every way in which its action returns False.

_NO_ENEMY = "it sees no enemy"
_NO_MATE = "the teammate that it last saw, if any, is out of sight and earshot"
_GONE = "or has just reached it or given it up"
_THERE = "or it is there already or has no way there"
_NO_FLAGS = "the mode has no flags"
_SAID = "it has just spoken"
_STANDS = f"this order or an earlier rule's stands already, or {_SAID}"

OBSTACLES = {
    **dict.fromkeys(["network", "charge", "skirmish", "steer", "spare"], _NO_ENEMY),
    **dict.fromkeys(["flank", "roam"], _NO_MATE),
    **dict.fromkeys(["retreat", "seek_health"], f"it expects no health in range that it needs, {_GONE}"),
    **dict.fromkeys(["collect", "tour"], "it found no stop to go on to"),
    "chase": "it remembers no living enemy, or has given up the last one's place",
    "turn_to_attacker": "nobody has hit it in this life, or it faces that way already",
    "set_target": "it perceives no enemy in range, or the closest is its target already",
    "approach": f"it has no target, {_THERE}",
    "shoot": "it does not perceive a target, or cannot fire",
    "melee": "it perceives no target within reach",
    "reload": "a reload would gain nothing",
    "follow": "it knows of no teammate to go to, or is being followed and leads",
    "seek_mate": "it has no lost teammate, is followed by it, or has no place to look that it can go to",
    "give_way": "it has noticed no teammate close by that is coming straight at it",
    "hide": "it remembers no living enemy, or finds no cover to go to",
    "explore": "it knows of no teammate to go ahead of",
    "fetch_weapon": f"it expects no weapon in range that it lacks, must see one first, {_GONE}",
    "fetch_armour": f"it expects no armour in range that it needs, {_GONE}",
    "restock": f"it expects nothing that is worth the detour, {_GONE}",
    "patrol": f"it has no waypoint, {_THERE}",
    "pause": "it is not time to pause",
    "double_back": f"it is not time to turn back, {_THERE}",
    "go_to": "it is there already, or there is no way",
    "take_flag": f"the enemy's flag is carried, {_NO_FLAGS}, {_THERE}",
    "carry_flag": f"it carries no flag, {_THERE}",
    "recover_flag": f"its own flag is at home, {_NO_FLAGS}, {_THERE}",
    "guard_base": _NO_FLAGS,
    "escort_carrier": "no teammate carries a flag",
    "fight_carrier": "it sees no enemy that carries a flag",
    "obey": "it has no order, or is in place and free to fight",
    **dict.fromkeys(["investigate", "help_mate"], "it has no such call of late that is still to answer"),
    **dict.fromkeys(["order_free", "order_follow", "order_hold"], _STANDS),
    "order_go": f"there is no way to that point, {_STANDS}",
    **dict.fromkeys(["order_attack", "order_defend"], f"{_NO_FLAGS}, {_STANDS}"),
    "order_hunt": f"{_NO_ENEMY}, {_STANDS}",
    "give_orders": "it is not time for another order, or it could not give the one that it drew",
    "call_enemy": f"{_NO_ENEMY}, or {_SAID}",
    "call_hurt": _SAID,
    "call_carrier": f"it does not see the carrier, or {_SAID}",
}


def fact_rows() -> list[tuple[str, str]]:
    only_scores = [(fact.__name__, f"Only in a `score`. {_meaning(fact)}") for fact in SCORE_FACTS]
    return [(fact.__name__, _meaning(fact)) for fact in FACTS] + only_scores


def action_rows() -> list[tuple[str, str]]:
    """Each action as it is called, with the defaults of its arguments."""
    rows = []
    for action in ACTIONS:
        arguments = ", ".join(f"{name}={each.default:g}" for name, each in parameters(action).items())
        rows.append((f"{action.__name__}({arguments})".removesuffix("()"), _meaning(action)))
    return rows


def sensor_rows() -> list[tuple[str, str, str, str]]:
    """Each group's name, its places among the standard inputs, their names, and their meaning."""
    rows, start = [], 0
    for name, group in GROUPS.items():
        end = start + len(Sensors().names_in(name)) - 1
        places = f"{start}-{end}" if end > start else str(start)
        rows.append(
            (name, places if name in STANDARD_GROUPS else "optional", group.names, _meaning(group.read))
        )
        start = end + 1
    return rows + [
        (name, "optional", " ".join(each.inputs), each.meaning) for name, each in FACT_GROUPS.items()
    ]


def _meaning(function: Callable[..., object]) -> str:
    return " ".join((function.__doc__ or "").split())


class Entry(NamedTuple):
    place: int  # in the compiled rules, and so in a trace
    label: str
    lineage: tuple[Rule, ...]  # its groups, without the whole bot's, then itself
    names: frozenset[str]  # the facts that its own condition and score read

    @property
    def rule(self) -> Rule:
        return self.lineage[-1]

    @property
    def channel(self) -> str:
        return next((each.channel for each in reversed(self.lineage) if each.channel != "both"), "both")

    def row(self, indent: str) -> list[str]:
        """For a table: its name, when, and what it does."""
        rule = self.rule
        when = (rule.when or "always") + (f", scoring {rule.score}" if rule.score else "")
        does = rule.do or f"one of these, by {rule.choose}"
        only = "" if rule.channel == "both" else f" ({rule.channel} only)"
        return [indent * (len(self.lineage) - 1) + rule.label, when, does + only]


def outline(bot: Bot) -> list[Entry]:
    """Each group comes just before its rules."""
    lineages = list(bot.root.lineages()) if bot.root else []
    children = bot.program.tables["rules"]["children"].tolist() if bot.root else []

    def under(group: int) -> Iterator[Entry]:
        for place in range(*children[group]):
            rule = lineages[place][-1]
            steps = (
                step for text in (rule.when, rule.score) if text for step in parse_score(text, bot.terms)
            )
            names = frozenset(SCORE_NAMES[int(value)] for op, value in steps if op == Op.NAME)
            yield Entry(place, bot.labels[place], lineages[place][1:], names)
            yield from under(place)

    return list(under(0)) if lineages else []
