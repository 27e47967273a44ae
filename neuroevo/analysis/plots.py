"""A run's learning curves and its Pareto front."""

import itertools
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from arena.replay.colours import BLUE, GREY, ORANGE
from neuroevo.evolution.nsga2 import Population
from neuroevo.evolution.objectives import Objective
from neuroevo.store.files import replacing
from neuroevo.store.folder import RunFolder

MOST_COLUMNS = 3


def plot_run(run: RunFolder, objectives: Sequence[Objective], population: Population, champion: int) -> None:
    _save(learning_curves(run.generations(), objectives), run.path / "learning.png")
    _save(pareto_front(population, objectives, champion), run.path / "front.png")


def learning_curves(rows: list[dict[str, float]], objectives: Sequence[Objective]) -> Figure:
    figure, panels = _panels(len(objectives), "Survivors' scores in training, which luck flatters")
    generations = [row["generation"] for row in rows]
    dots = "o" if len(rows) < 10 else ""
    for axes, objective in zip(panels, objectives, strict=True):
        best, mean, worst = (
            [row[f"{name} {objective.name}"] for row in rows] for name in ("best", "mean", "worst")
        )
        axes.fill_between(generations, worst, best, color=BLUE, alpha=0.15, linewidth=0, label="range")
        axes.plot(generations, best, marker=dots, color=ORANGE, linewidth=1, label="best")
        axes.plot(generations, mean, marker=dots, color=BLUE, linewidth=2, label="mean")
        axes.set(xlabel="generation", ylabel=_label(objective))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    _add_legend(figure)
    return figure


def pareto_front(population: Population, objectives: Sequence[Objective], champion: int) -> Figure:
    """Each pair of objectives. A single objective is set against the size of the network."""
    columns = [
        (_label(goal), goal.sign * gains) for goal, gains in zip(objectives, population.gains.T, strict=True)
    ]
    if len(columns) == 1:
        columns.append(("links", np.array([genome.enabled_links for genome in population.genomes])))
    pairs = list(itertools.combinations(columns, 2))
    figure, panels = _panels(len(pairs), f"The population after generation {population.generation}")
    crowned = [place for place, genome in enumerate(population.genomes) if genome.id == champion]
    for axes, ((x_label, x), (y_label, y)) in zip(panels, pairs, strict=True):
        axes.scatter(x, y, s=18, color=GREY, label="behind the front")
        axes.scatter(x[population.front], y[population.front], s=40, color=BLUE, label="Pareto front")
        axes.scatter(
            x[crowned],
            y[crowned],
            s=190,
            marker="o",
            facecolor="none",
            edgecolor=ORANGE,
            linewidth=2,
            label="champion, chosen on fresh seeds",
        )
        axes.set(xlabel=x_label, ylabel=y_label)
    _add_legend(figure)
    return figure


def _label(objective: Objective) -> str:
    return f"{objective.name} ({'more' if objective.sign > 0 else 'less'} is better)"


def _panels(count: int, title: str) -> tuple[Figure, list[Axes]]:
    columns = 2 if count == 4 else min(count, MOST_COLUMNS)
    lines = math.ceil(count / columns)
    figure = Figure(figsize=(max(4.2 * columns, 6.5), 3.4 * lines + 0.7), layout="constrained")
    figure.suptitle(title)
    panels = [figure.add_subplot(lines, columns, place + 1) for place in range(count)]
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.2)
    return figure, panels


def _add_legend(figure: Figure) -> None:
    figure.legend(
        *figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False
    )


def _save(figure: Figure, path: Path) -> None:
    with replacing(path) as file:
        figure.savefig(file, format="png", dpi=110)
