"""The figures of evolution: learning curves, fronts and networks."""

import io
import itertools
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.bezier import BezierSegment
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from arena import STANDARD_RULES, InputError, Network
from neuroevo.config.network_file import read_network
from neuroevo.config.objectives import Objective
from neuroevo.genomes.population import Population
from neuroevo.reports.colours import BLUE, GREY, INK, ORANGE, VERMILION
from neuroevo.reports.methods import Method, unseen_of
from neuroevo.reports.replay.network_layout import module_keys, name_nodes, place_nodes
from neuroevo.reports.run_history import RunHistory
from neuroevo.reports.style import (
    Plot,
    Plots,
    add_legend,
    axis_label,
    colour,
    drawing,
    label_members,
    line_style,
    note_constant,
    note_undefined,
    panels,
    varying,
    wrapped,
)
from neuroevo.reports.tables import Row, select
from neuroevo.storage.run_folder import Curve, Member, RunFolder, Status

BANDS = " Bands are 95% intervals across repeats."
MOST_LINKS = 400  # in a drawing
NEVER_NEGATIVE = ("hidden_nodes", "links", "hypervolume")


def unseen_curves(methods: dict[str, Curve], direction: str) -> Figure:
    figure, (axes,) = panels(1, size=(8.4, 4.2))
    draw_unseen(axes, methods, direction)
    add_legend(figure)
    return figure


def draw_unseen(axes: Axes, methods: dict[str, Curve], direction: str) -> None:
    """All have one objective. The baselines are the first's, since each may have other opponents."""
    first = next(iter(methods.values()))
    for series, (method, curve) in enumerate(methods.items()):
        scores = [(each.matches, *dict(each.objective).values()) for each in curve.points if each.objective]
        _draw_series(axes, series, np.array(scores).reshape(-1, 4), marker="o", markersize=3, label=method)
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


def _draw_series(axes: Axes, series: int, points: np.ndarray, **line: Any) -> None:
    """A point is a row: x, the mean, and the two ends of its band."""
    x, mean, low, high = points.T
    axes.fill_between(x, low, high, color=colour(series), alpha=0.18, linewidth=0)
    axes.plot(x, mean, linestyle=line_style(series), color=colour(series), **line)


def curves(rows: list[Row], labels: dict[str, str]) -> Figure:
    """One panel for each labelled quantity, with a line and a band for each method."""
    shown = varying({name: [row["mean"] for row in select(rows, quantity=name)] for name in labels})
    figure, all_axes = panels(len(shown))
    note_constant(figure, labels, shown)
    methods = list(dict.fromkeys(row["method"] for row in rows))
    for axes, quantity in zip(all_axes, shown, strict=True):
        for series, method in enumerate(methods):
            if own := select(rows, quantity=quantity, method=method):
                keys = "generation", "mean", "low", "high"
                points = np.array([[row[key] for key in keys] for row in own], float)
                if quantity in NEVER_NEGATIVE:
                    points = np.maximum(points, 0)
                _draw_series(axes, series, points, marker="o" if len(own) < 10 else "", label=method)
        axes.set(xlabel="generation", ylabel=wrapped(labels[quantity], 34))
        means = np.array([row["mean"] for row in select(rows, quantity=quantity)], float)
        note_undefined(axes, np.isnan(means), "means are undefined")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    add_legend(figure)
    return figure


def fronts_over_time(methods: list[Method]) -> Figure:
    """The first two objectives of each method, coloured by generation. A single one is set against time."""
    begun = [method for method in methods if any(each.fronts for each in method.histories)]
    figure, all_axes = panels(len(begun), size=(4.8, 3.8))
    labelled = []
    for axes, method in zip(all_axes, begun, strict=True):
        histories, goals = (
            method.histories,
            sorted(method.objectives, key=lambda goal: goal.limit is not None)[:2],
        )
        points = sorted(
            (generation, *(scores[goal.name] for goal in goals))
            for history in histories
            for generation, front in history.fronts.items()
            for scores in front
        )
        columns = np.array(points).T
        labels = ["generation", *(_label(goal, 40) for goal in goals)]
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
        axes.set(title=wrapped(method.name), xlabel=labels[-2], ylabel=labels[-1])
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


def learning_curves(run: RunHistory) -> Figure:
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


def linked_front(run: RunHistory, population: Population, links: Mapping[int, str]) -> str:
    """As SVG to put in a page. `links` has an address for some of the ids."""
    picture = io.StringIO()
    with drawing():
        pareto_front(run, population, links).savefig(picture, format="svg")
    svg = picture.getvalue()
    return svg[svg.index("<svg") :]


def pareto_front(run: RunHistory, population: Population, links: Mapping[int, str] = {}) -> Figure:
    """Each pair of the objectives that are no constraints. A single one is set against the network's size."""
    front, ids = population.distinct_front, [genome.id for genome in population.genomes]
    free = {
        goal: population.fitness[:, place] for place, goal in enumerate(run.objectives) if goal.limit is None
    }
    scores = {goal.name: np.array(list(map(goal.score_of, free[goal])), float) for goal in free}
    shown = varying(scores)
    columns = [(_label(goal), scores[goal.name]) for goal in free if goal.name in shown]
    if len(columns) == 1:
        columns.append(("links", np.array([genome.enabled_links for genome in population.genomes])))
    floors = [goal.floor for goal in run.objectives]
    pairs = list(itertools.combinations(columns, 2))
    figure, all_axes = panels(len(pairs))
    figure.suptitle(f"The population after generation {population.generation}, with the ids of its front")
    note_constant(figure, scores, shown)
    for axes, ((x_label, x), (y_label, y)) in zip(all_axes, pairs, strict=True):
        if behind := sorted(set(range(len(x))) - set(front)):
            axes.scatter(x[behind], y[behind], s=18, color=GREY, label="behind the front")
        axes.scatter(x[front], y[front], s=40, color=BLUE, label="Pareto front")
        if missing := [place for place in front if (population.fitness[place] < floors).any()]:
            label = "missed a constraint in training"
            axes.scatter(x[missing], y[missing], 40, "white", edgecolor=BLUE, label=label)
        if run.status.champion in ids:
            place, label = ids.index(run.status.champion), "champion, chosen on fresh seeds"
            axes.scatter(x[place], y[place], 190, "none", edgecolor=ORANGE, linewidth=2, label=label)
        for place, member in enumerate(ids):
            if member in links:
                axes.scatter(x[place], y[place], 600, BLUE, alpha=0.12, linewidth=0, urls=[links[member]])
        axes.set(xlabel=x_label, ylabel=y_label)
        note_undefined(axes, np.isnan(x + y), "are undefined")
    add_legend(figure)
    for axes, ((_, x), (_, y)) in zip(all_axes, pairs, strict=True):
        label_members(axes, [ids[place] for place in front], x[front].tolist(), y[front].tolist())
    return figure


def _label(objective: Objective, width: int = 34) -> str:
    return wrapped(axis_label(objective.name, objective.direction), width)


def draw_network(network: Network, title: str) -> Figure:
    names = name_nodes(network, network.origin.game if network.origin else STANDARD_RULES)
    places = place_nodes(network)
    rows = len(network.output_names) + network.modules
    figure = Plot(
        figsize=(9.5, max(0.16 * len(network.sensors.names), 0.24 * rows, 3) + 1), layout="constrained"
    )
    axes = figure.add_subplot(xlim=(-0.27, 1.19), ylim=(1.02, -0.02), title=title)
    axes.axis("off")

    links = [
        (abs(weight), weight, source, node.key) for node in network.nodes for source, weight in node.links
    ]
    links = sorted(link for link in links if link[2] in places)[-MOST_LINKS:]  # the strongest last
    strengths = np.array([link[0] for link in links]) / (links[-1][0] or 1 if links else 1)
    shades = [
        to_rgba(BLUE if weight > 0 else VERMILION, 0.06 + 0.84 * strength**1.5)
        for (_, weight, _, _), strength in zip(links, strengths, strict=True)
    ]
    paths = [_path(places[source], places[target]) for _, _, source, target in links]
    axes.add_collection(LineCollection(paths, colors=shades, linewidths=0.3 + 2.5 * strengths))

    for key, (x, y) in places.items():
        size = 4 if key < 0 else 11 if key in names else 8
        face = INK if key in names else "white"
        axes.plot(x, y, "o", markersize=size, color=INK, markerfacecolor=face)
        if key < 0:
            axes.text(x - 0.012, y, names[key], ha="right", va="center", size=7.5)
        elif key in names:
            axes.text(x + 0.025, y, names[key], va="center", size=11)
    for module, keys in enumerate(module_keys(network)):
        x, y = places[keys[0]]
        axes.text(x + 0.025, y - 1 / rows, f"Module {module + 1}", va="center", size=11, weight="bold")
    legend = [
        Line2D([], [], color=BLUE, label="positive weight"),
        Line2D([], [], color=VERMILION, label="negative weight"),
        Line2D([], [], color=INK, marker="o", markerfacecolor="white", linestyle="", label="hidden node"),
    ]
    figure.legend(handles=legend, loc="outside lower center", ncols=3, frameon=False)
    return figure


def _path(start: tuple[float, float], end: tuple[float, float]) -> np.ndarray:
    """Straight if it runs forward. A link that runs back, or to its own node, loops round."""
    if start[0] < end[0]:
        return np.array([start, end])
    out, back = np.add(start, (0.07, -0.05)), np.add(end, (-0.07, -0.05))
    return np.asarray(BezierSegment(np.array([start, out, back, end]))(np.linspace(0, 1, 24)))


def plots_of_run(run: RunHistory, population: Population) -> Plots:
    return {
        "learning": ("The learning curves.", partial(learning_curves, run)),
        "front": ("The last population.", partial(pareto_front, run, population)),
    }


def plots_of_report(methods: list[Method], in_training: list[Row]) -> Plots:
    plots, across = Plots(), BANDS if any(len(each.runs) > 1 for each in methods) else ""
    if unseen := unseen_of(methods):
        lines = f"Dashed lines are other bots in its place, in the setting of {next(iter(unseen))}."
        bands = "Bands are 95% intervals: across repeats, or across one run's matches."
        caption = f"The leader on seeds that selection never sees. {bands} {lines}"
        goal = methods[0].objectives[0]
        direction = goal.direction if goal.name == next(iter(unseen.values())).objective else "max"
        plots["unseen"] = caption, partial(unseen_curves, unseen, direction)
    goals = {goal.name: axis_label(goal.name, goal.direction) for each in methods for goal in each.objectives}
    sizes = {"hidden_nodes": "hidden nodes", "links": "enabled links"}
    plots |= {
        "learning": (
            f"The survivors' mean in training, which luck flatters.{across}",
            partial(curves, in_training, goals),
        ),
        "fronts": (
            "The members of each kept generation's front, in all runs, with a ring at each champion. "
            "One run's last front has its ids.",
            partial(fronts_over_time, methods),
        ),
        "size": (f"The survivors' mean.{across}", partial(curves, in_training, sizes)),
    }
    if select(in_training, quantity="hypervolume"):
        caption = f"On the objectives that all share. 1 would be the best seen on each, all at once.{across}"
        plots["hypervolume"] = caption, partial(curves, in_training, {"hypervolume": "hypervolume"})
    for place, method in enumerate(methods, start=1):
        if saved := [each for each in method.finished.values() if _network_file(each.run).exists()]:
            best = max(saved, key=lambda history: history.status.against_jude["net_score"].champion).run
            try:
                network = read_network(_network_file(best))
            except InputError as damage:
                raise best.remakeable(damage) from None
            which = f"its best run by net_score, {best.path.name}" if len(saved) > 1 else "its run"
            plots[f"network-{place}"] = (
                f"The champion of {method.name}, from {which}. Stronger links are bolder, "
                f"and at most {MOST_LINKS} are drawn.",
                partial(draw_network, network, method.name),
            )
    return plots


def _network_file(run: RunFolder) -> Path:
    return run.champion_file.with_suffix(".json")
