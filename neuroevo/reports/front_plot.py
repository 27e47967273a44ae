"""A run's last population, with its front."""

import io
import itertools
from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from neuroevo.config.objectives import Objective
from neuroevo.reports.colours import BLUE, GREY, ORANGE
from neuroevo.reports.run_history import RunFigures
from neuroevo.reports.style import (
    add_legend,
    axis_label,
    drawing,
    label_members,
    note_constant,
    note_undefined,
    panels,
    varying,
    wrapped,
)


def linked_front(run: RunFigures, links: Mapping[int, str]) -> str:
    """As SVG to put in a page. `links` has an address for some of the ids."""
    picture = io.StringIO()
    with drawing():
        pareto_front(run, links).savefig(picture, format="svg")
    svg = picture.getvalue()
    return svg[svg.index("<svg") :]


def pareto_front(run: RunFigures, links: Mapping[int, str] = {}) -> Figure:
    """Each pair of the objectives that are no constraints. A single one is set against the network's size."""
    free = {goal: run.fitness[:, place] for place, goal in enumerate(run.objectives) if goal.limit is None}
    scores = {goal.name: np.array(list(map(goal.score_of, free[goal])), float) for goal in free}
    shown = varying(scores)
    columns = [(objective_label(goal), scores[goal.name]) for goal in free if goal.name in shown]
    if len(columns) == 1:
        columns.append(("links", np.array(run.links)))
    floors = [goal.floor for goal in run.objectives]
    pairs = list(itertools.combinations(columns, 2))
    figure, all_axes = panels(len(pairs))
    figure.suptitle(f"The population after generation {run.generation}, with the ids of its front")
    note_constant(figure, scores, shown)
    for axes, ((x_label, x), (y_label, y)) in zip(all_axes, pairs, strict=True):
        if behind := sorted(set(range(len(x))) - set(run.front)):
            axes.scatter(x[behind], y[behind], s=18, color=GREY, label="behind the front")
        axes.scatter(x[run.front], y[run.front], s=40, color=BLUE, label="Pareto front")
        if missing := [place for place in run.front if (run.fitness[place] < floors).any()]:
            label = "missed a constraint in training"
            axes.scatter(x[missing], y[missing], 40, "white", edgecolor=BLUE, label=label)
        if run.champion is not None:
            label = "champion, chosen on fresh seeds"
            axes.scatter(
                x[run.champion], y[run.champion], 190, "none", edgecolor=ORANGE, linewidth=2, label=label
            )
        for place, member in enumerate(run.ids):
            if member in links:
                axes.scatter(x[place], y[place], 600, BLUE, alpha=0.12, linewidth=0, urls=[links[member]])
        axes.set(xlabel=x_label, ylabel=y_label)
        note_undefined(axes, np.isnan(x + y), "are undefined")
    add_legend(figure)
    ids = [run.ids[place] for place in run.front]
    for axes, ((_, x), (_, y)) in zip(all_axes, pairs, strict=True):
        label_members(axes, ids, x[run.front].tolist(), y[run.front].tolist())
    return figure


def objective_label(objective: Objective) -> str:
    return wrapped(axis_label(objective.name, objective.direction), 34)
