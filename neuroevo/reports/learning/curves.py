"""The figures of a report on evolution."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from neuroevo.formats.objectives import Objective
from neuroevo.formats.run.curve import Curve
from neuroevo.formats.run.run_folder import Member, Status
from neuroevo.reports.colours import GREY, VERMILION
from neuroevo.reports.html import Row, select
from neuroevo.reports.learning.run_history import RunHistory
from neuroevo.reports.style import (
    add_legend,
    axis_label,
    colour,
    label_members,
    line_style,
    note_constant,
    note_undefined,
    panels,
    varying,
    wrapped,
)

NEVER_NEGATIVE = ("hidden_nodes", "links", "hypervolume")


def unseen_curves(methods: dict[str, Curve], direction: str = "max") -> Figure:
    figure, (axes,) = panels(1, size=(8.4, 4.2))
    draw_unseen(axes, methods, direction)
    add_legend(figure)
    return figure


def draw_unseen(axes: Axes, methods: dict[str, Curve], direction: str) -> None:
    """All have one objective. The baselines are the first's, since each may have other opponents."""
    first = next(iter(methods.values()))
    for series, (method, curve) in enumerate(methods.items()):
        scores = [(each.matches, *dict(each.objective).values()) for each in curve.points if each.objective]
        x, mean, low, high = np.array(scores).reshape(-1, 4).T
        axes.fill_between(x, low, high, color=colour(series), alpha=0.18, linewidth=0)
        axes.plot(
            x,
            mean,
            linestyle=line_style(series),
            marker="o",
            markersize=3,
            color=colour(series),
            label=method,
        )
    untrained = {} if first.points[0].generation else {"untrained": first.points[0]}
    for name, reading in (first.baselines | untrained).items():
        if not (score := reading.objective):
            continue
        axes.axhline(score.mean, color=GREY, linestyle="--", linewidth=1)
        place = (0.995, score.mean)
        axes.annotate(
            name, place, xycoords=("axes fraction", "data"), ha="right", va="bottom", parse_math=False
        )
    axes.set(xlabel="matches spent", ylabel=wrapped(axis_label(first.objective, direction), 40))
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def curves(rows: list[Row], labels: dict[str, str]) -> Figure:
    """One panel for each labelled quantity, with a line and a band for each method."""
    shown = varying({name: [row["mean"] for row in select(rows, quantity=name)] for name in labels})
    figure, all_axes = panels(len(shown))
    note_constant(figure, labels, shown)
    methods = list(dict.fromkeys(row["method"] for row in rows))
    for axes, quantity in zip(all_axes, shown, strict=True):
        for series, method in enumerate(methods):
            if own := select(rows, quantity=quantity, method=method):
                x, mean, low, high = (
                    np.array([row[key] for row in own], float)
                    for key in ("generation", "mean", "low", "high")
                )
                if quantity in NEVER_NEGATIVE:
                    low = np.maximum(low, 0)
                axes.fill_between(x, low, high, color=colour(series), alpha=0.18, linewidth=0)
                axes.plot(
                    x,
                    mean,
                    linestyle=line_style(series),
                    marker="o" * (len(x) < 10),
                    color=colour(series),
                    label=method,
                )
        axes.set(xlabel="generation", ylabel=wrapped(labels[quantity], 34))
        means = np.array([row["mean"] for row in select(rows, quantity=quantity)], float)
        note_undefined(axes, np.isnan(means), "means are undefined")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    add_legend(figure)
    return figure


def fronts_over_time(methods: dict[str, list[RunHistory]]) -> Figure:
    """The first two objectives of each method, coloured by generation. A single one is set against time."""
    begun = {name: histories for name, histories in methods.items() if any(each.fronts for each in histories)}
    figure, all_axes = panels(len(begun), size=(4.8, 3.8))
    labelled = []
    for axes, (name, histories) in zip(all_axes, begun.items(), strict=True):
        goals = sorted(histories[0].objectives, key=lambda goal: goal.limit is not None)[:2]
        points = sorted(
            (generation, *(scores[goal.name] for goal in goals))
            for history in histories
            for generation, front in history.fronts.items()
            for scores in front
        )
        columns = np.array(points).T
        labels = ["generation", *(wrapped(axis_label(goal.name, goal.direction), 40) for goal in goals)]
        dots = axes.scatter(
            columns[-2],
            columns[-1],
            c=columns[0],
            s=14,
            cmap="viridis",
            alpha=0.8,
            linewidth=0,
            rasterized=len(points) > 5000,
        )
        axes.set(title=wrapped(name), xlabel=labels[-2], ylabel=labels[-1])
        note_undefined(axes, np.isnan(columns).any(axis=0), "are undefined")
        figure.colorbar(dots, label="generation", ticks=MaxNLocator(integer=True, min_n_ticks=1))
        if champions := [(each.status, each.champion) for each in histories if each.champion]:
            x, y = _places(champions, goals)
            axes.scatter(x, y, 130, "none", edgecolor=VERMILION, linewidth=1.8, label="champion")
        if len(histories) == 1 and (last := histories[0].status).front:
            places = _places([(last, each) for each in last.front], goals)
            labelled.append((axes, [each.id for each in last.front], *places))
    add_legend(figure)
    for each in labelled:  # last, as the legend moves the panels
        label_members(*each)
    return figure


def _places(members: list[tuple[Status, Member]], goals: list[Objective]) -> tuple[list[float], list[float]]:
    ends = [[end.generations_done, *(each.objectives[goal.name] for goal in goals)] for end, each in members]
    x, y = np.array(ends, float).T[-2:].tolist()
    return x, y
