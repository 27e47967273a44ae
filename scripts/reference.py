"""Rewrite the tables of the docs that come from the code: facts, actions, outputs, sensors and metrics."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

from arena.bots.descriptions import action_rows, fact_rows, sensor_rows
from arena.bots.outputs import MEANINGS
from arena.sim.modes import METRICS

DOCS = Path(__file__).parents[1] / "docs"

# `neuroevo bots` prints what each name means, so the manual only sorts them. A row starts at each of these.
FACT_TOPICS = {
    "health": "Its own state.",
    "enemy_visible": "Enemies, and its target.",
    "mate_visible": "Its teammates.",
    "time": "The match.",
    "speed_toward": "Footwork, and who is about.",
    "best_range": "Weapons and supplies.",
    "ordered": "Orders.",
    "enemy_called_ago": "Call-outs.",
    "carrying": "Capture the flag.",
    "enemy_unit": "Crowds, and [co-op](coop.md).",
    "network": "Only in a `score`.",
}
ACTION_TOPICS = {
    "network": "Fighting.",
    "follow": "Keeping company.",
    "seek_health": "Fetching items.",
    "tour": "Moving and waiting.",
    "take_flag": "Capture the flag.",
    "revive": "Crowds, and [co-op](coop.md).",
    "obey": "Heeding teammates.",
    "wield": "Choosing a weapon. As speech does, it lets the rules below go on.",
    "order_free": "Giving orders, and calling out.",
}


def by_topic(described: Iterable[tuple[str, str]], topics: dict[str, str]) -> list[tuple[str, str]]:
    names = [name.partition("(")[0] for name, _ in described]
    starts = [*sorted(map(names.index, topics)), len(names)]
    return [("`, `".join(names[start:end]), topics[names[start]]) for start, end in pairwise(starts)]


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *([f"`{name}`", *rest] for name, *rest in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def tables() -> list[tuple[Path, str]]:
    sensors = [(name, at, f"`{names.replace(' ', '`, `')}`", text) for name, at, names, text in sensor_rows()]
    better = {"max": "More", "min": "Less"}
    metrics = [(name, better[metric.direction], metric.meaning) for name, metric in METRICS.items()]
    return [
        (DOCS / "bots.md", table(["Fact", "Meaning"], by_topic(fact_rows(), FACT_TOPICS))),
        (DOCS / "bots.md", table(["Action", "Meaning"], by_topic(action_rows(), ACTION_TOPICS))),
        (DOCS / "bots.md", table(["Output", "Meaning"], MEANINGS.items())),
        (DOCS / "bots.md", table(["Group", "Inputs", "Names", "Meaning"], sensors)),
        (DOCS / "experiments.md", table(["Metric", "Better", "Meaning"], metrics)),
    ]


if __name__ == "__main__":
    for page, text in tables():
        before, after = re.split(re.escape(text.split("\n")[0]) + r"\n(?:\|.*\n)*", page.read_text("utf-8"))
        page.write_text(before + text + after, "utf-8")
