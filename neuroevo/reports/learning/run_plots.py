"""A run's learning curves and its Pareto front."""

import itertools

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from neuroevo.formats.objectives import Objective
from neuroevo.reports.colours import BLUE, GREY, ORANGE
from neuroevo.reports.learning.curves import draw_unseen
from neuroevo.reports.learning.run_figures import RunFigures
from neuroevo.reports.style import (
    add_legend,
    axis_label,
    label_members,
    note_constant,
    note_undefined,
    panels,
    varying,
    wrapped,
)


def draw(run: RunFigures, plot: str) -> Figure:
    """One of `PLOTS`."""
    return (learning_curves if plot == "learning" else pareto_front)(run)


def learning_curves(run: RunFigures) -> Figure:
    rows, goals = run.rows, {goal.name: goal for goal in run.objectives}
    shown = varying(
        {name: [row[f"{end} {name}"] for row in rows for end in ("best", "worst")] for name in goals}
    )
    objectives = [goals[name] for name in shown]
    figure, all_axes = panels(len(objectives), banner=bool(run.curve.points))
    note_constant(figure, goals, shown)
    if run.curve.points:
        all_axes[0].set_title("The leader on seeds that selection never sees, with its 95% interval")
        direction = goals[run.curve.objective].direction if run.curve.objective in goals else "max"
        draw_unseen(all_axes.pop(0), {"_leader": run.curve}, direction)  # "_" keeps it out of the legend
    all_axes[0].set_title("In training, which luck flatters", loc="left")
    generations = [row["generation"] for row in rows]
    dots = "o" if len(rows) < 10 else ""
    for axes, objective in zip(all_axes, objectives, strict=True):
        best, mean, worst = (
            [row[f"{name} {objective.name}"] for row in rows] for name in ("best", "mean", "worst")
        )
        axes.fill_between(generations, worst, best, color=BLUE, alpha=0.15, linewidth=0, label="range")
        axes.plot(generations, best, marker=dots, color=ORANGE, linewidth=1, label="best")
        axes.plot(generations, mean, marker=dots, color=BLUE, linewidth=2, label="mean")
        if objective.limit is not None:
            axes.axhline(objective.limit, color=GREY, linestyle=":", label="limit")
        axes.set(xlabel="generation", ylabel=_label(objective))
        note_undefined(axes, np.isnan(worst), "generations have undefined scores")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    add_legend(figure)
    return figure


def pareto_front(run: RunFigures) -> Figure:
    """Each pair of the objectives that are no constraints. A single one is set against the network's size."""
    free = [
        (goal, fitness)
        for goal, fitness in zip(run.objectives, run.fitness.T, strict=True)
        if goal.limit is None
    ]
    scores = {
        goal.name: np.array([goal.score_of(value) for value in fitness], float) for goal, fitness in free
    }
    shown = varying(scores)
    columns = [(_label(goal), scores[goal.name]) for goal, _ in free if goal.name in shown]
    if len(columns) == 1:
        columns.append(("links", np.array(run.links)))
    pairs = list(itertools.combinations(columns, 2))
    figure, all_axes = panels(len(pairs))
    figure.suptitle(f"The population after generation {run.generation}, with the ids of its front")
    note_constant(figure, scores, shown)
    for axes, ((x_label, x), (y_label, y)) in zip(all_axes, pairs, strict=True):
        axes.scatter(x, y, s=18, color=GREY, label="behind the front")
        axes.scatter(x[run.front], y[run.front], s=40, color=BLUE, label="Pareto front")
        if run.champion is not None:
            label = "champion, chosen on fresh seeds"
            axes.scatter(
                x[run.champion], y[run.champion], 190, "none", edgecolor=ORANGE, linewidth=2, label=label
            )
        axes.set(xlabel=x_label, ylabel=y_label)
        note_undefined(axes, np.isnan(x + y), "are undefined")
    add_legend(figure)
    for axes, ((_, x), (_, y)) in zip(all_axes, pairs, strict=True):
        label_members(axes, run.ids, x[run.front].tolist(), y[run.front].tolist())
    return figure


def _label(objective: Objective) -> str:
    return wrapped(axis_label(objective.name, objective.direction), 34)
