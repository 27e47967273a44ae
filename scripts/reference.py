"""Rewrite the tables of the docs that come from the code: facts, actions, outputs, sensors and metrics."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from arena.bots.outputs import MEANINGS
from arena.bots.reference import action_rows, fact_rows, sensor_rows
from arena.sim.metrics.definitions import METRICS

DOCS = Path(__file__).parents[1] / "docs"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *([f"`{name}`", *rest] for name, *rest in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def tables() -> list[tuple[Path, str]]:
    sensors = [(name, at, f"`{names.replace(' ', '`, `')}`", text) for name, at, names, text in sensor_rows()]
    better = {"max": "More", "min": "Less"}
    metrics = [(name, better[metric.direction], metric.meaning) for name, metric in METRICS.items()]
    return [
        (DOCS / "bots.md", table(["Fact", "Meaning"], fact_rows())),
        (DOCS / "bots.md", table(["Action", "Meaning"], action_rows())),
        (DOCS / "bots.md", table(["Output", "Meaning"], MEANINGS.items())),
        (DOCS / "bots.md", table(["Group", "Inputs", "Names", "Meaning"], sensors)),
        (DOCS / "experiments.md", table(["Metric", "Better", "Meaning"], metrics)),
    ]


if __name__ == "__main__":
    for page, text in tables():
        before, after = re.split(re.escape(text.split("\n")[0]) + r"\n(?:\|.*\n)*", page.read_text("utf-8"))
        page.write_text(before + text + after, "utf-8")
