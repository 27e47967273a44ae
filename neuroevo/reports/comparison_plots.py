"""A comparison's figures."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.ticker import MaxNLocator

from arena import DIED, NOBODY, WENT, Bot, Match, heat_square, intensity_by_second
from neuroevo.config.match_spec import MatchSpec
from neuroevo.config.origins import held_out
from neuroevo.evaluation.comparison import Trials
from neuroevo.reports import colours
from neuroevo.reports.comparison import Comparison
from neuroevo.reports.comparison_words import ALL, SUBSETS, Section, letters_of
from neuroevo.reports.replay.moments import Moments
from neuroevo.reports.replay.painter import draw_marks
from neuroevo.reports.replay.scenery import outline
from neuroevo.reports.style import (
    Plot,
    Plots,
    add_legend,
    axis_label,
    colour,
    line_style,
    note_constant,
    panels,
    varying,
    wrapped,
)
from neuroevo.reports.tables import select
from neuroevo.storage.recording import Mark

MAX_HEAT_MAPS = 6
STILL_GOING = 0.5  # a curve ends where fewer of the matches than this are left
SHARED_AXES = 10  # matches. With fewer, a panel's intervals would squash the first panel into a dot
_CORNERS = (9, 9), (-9, 9), (9, -9), (-9, -9)


def trade_off(comparison: Comparison, across: str, up: str) -> Figure:
    """One metric against another, over all the matches and over the strictest held-out ones."""
    whole = comparison.to_json()
    sections = [(ALL, whole), *list(whole["subsets"].items())[-1:]]
    figure, all_axes = panels(len(sections), size=(5.6, 4.2))
    for axes, (subset, section) in zip(all_axes, sections, strict=True):
        for series, bot in enumerate(section["bots"]):
            x, y = bot["metrics"][across], bot["metrics"][up]
            if x["mean"] is not None and y["mean"] is not None:
                at, letter = (x["mean"], y["mean"]), letters_of(section)[bot["name"]]
                label = f"{letter}: {bot['name']}"
                axes.errorbar(*at, _reach(y), _reach(x), "o", color=colour(series), capsize=3, label=label)
                # Neighbours in the list are often neighbours in the plot, so they take turns at the corners.
                axes.annotate(
                    letter, at, _CORNERS[series % 4], textcoords="offset points", ha="center", va="center"
                )
        if up == "net_score":
            axes.axhline(0, color=colours.GREY, linewidth=0.8)
        axes.margins(0.22)
        labels = [wrapped(axis_label(name, section["better"][name]), 50) for name in (across, up)]
        axes.set(title=SUBSETS[subset], xlabel=labels[0], ylabel=labels[1])
        if axes is not all_axes[0] and section["matches"] >= SHARED_AXES:
            axes.sharex(all_axes[0])
            axes.sharey(all_axes[0])
    all_axes[0].autoscale()
    add_legend(figure)
    return figure


def each_metric(section: Section) -> Figure:
    bots = section["bots"]
    metrics = bots[0]["metrics"]
    shown = varying(
        {name: [each for bot in bots for each in bot["metrics"][name].values()] for name in metrics}
    )
    figure, all_axes = panels(len(shown), 4, size=(3.0, 1.0 + 0.2 * len(bots)))
    figure.set_layout_engine("constrained", hspace=0.12)
    for axes, metric in zip(all_axes, shown, strict=True):
        for series, bot in enumerate(bots):
            if (found := bot["metrics"][metric])["mean"] is not None:
                at, reach = (found["mean"], series), _reach(found)
                axes.errorbar(*at, xerr=reach, fmt="o", color=colour(series), capsize=3, label=bot["name"])
        axes.set(yticks=[], ylim=(len(bots) - 0.4, -0.6))
        axes.set_title(wrapped(axis_label(metric, section["better"][metric]), 36), size=9.5)
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.tick_params(labelsize=8)
        axes.spines["left"].set_visible(False)
    note_constant(figure, metrics, shown)
    add_legend(figure)
    return figure


def cross_play(comparison: Comparison) -> Figure:
    plan, rows = comparison.trials.plan, select(comparison.partners, metric="net_score")
    partners = [each for each in plan.partners if select(rows, partner=each.name)]
    scores = np.array([row["mean"] for row in rows], float).reshape(len(partners), -1).T
    figure = Plot(figsize=(3.5 + 0.6 * len(partners), 1.8 + 0.45 * len(scores)), layout="constrained")
    axes, most = figure.subplots(), max(abs(scores).max(), 1)
    figure.colorbar(axes.imshow(scores, "RdBu", vmin=-most, vmax=most, aspect="auto"), label="net_score")
    for (row, column), score in np.ndenumerate(scores):
        shade, bots = "white" if abs(score) > 0.6 * most else "black", plan.contenders[row].bots
        axes.text(column, row, f"{score:.1f}", ha="center", va="center", color=shade, size=9)
        if bots[0].training and bots[0].training.met and not held_out(partners[column], bots):
            axes.add_patch(Rectangle((column - 0.46, row - 0.44), 0.92, 0.88, fill=False, linewidth=2))
    axes.set_xticks(range(len(partners)), [each.name for each in partners], rotation=35, ha="right")
    axes.set_yticks(range(len(scores)), [wrapped(each.name) for each in plan.contenders])
    each = len(comparison.matches) // scores.size
    axes.set(xlabel=f"partner: about {each:,} matches a cell, framed if met in training", ylabel="companion")
    axes.grid(visible=False)
    return figure


def heat_maps(trials: Trials, layer: int) -> Figure:
    """A row for each map and a column for each bot. One row shares one scale."""
    plan = trials.plan
    levels = sorted({level for _, level in trials.heat})[:MAX_HEAT_MAPS]
    figure = Plot(figsize=(3.4 * len(plan.contenders) + 1.3, 2.6 * len(levels) + 0.3), layout="constrained")
    grid = figure.subplots(len(levels), len(plan.contenders), squeeze=False)
    for row, level in zip(grid, levels, strict=True):
        level_map, (left, top, side) = plan.spec.maps[level], heat_square(plan.spec.baked[level])
        matches = (plan.schedule["map"][: trials.done] == level).sum()
        unit = matches * (1 if layer == DIED else plan.spec.rules.tick_rate)
        counts = [
            trials.heat[place, level][layer] / len(each.bots) / unit
            for place, each in enumerate(plan.contenders)
        ]
        # A few cells, such as a camper's post, would otherwise wash out all the rest.
        hottest = float(np.percentile([*np.array(counts)[np.array(counts) > 0], 1e-9], 98))
        west, north, east, south = level_map.open_area.bounds
        walls = level_map.open_area.envelope.buffer(side).difference(level_map.open_area)
        marks = _shared_marks(plan.spec, level)
        extent, shades = (left, left + side, top + side, top), "Reds" if layer == DIED else "Blues"
        for axes, contender, heat in zip(row, plan.contenders, counts, strict=True):
            image = axes.imshow(heat, shades, vmin=0, vmax=hottest, extent=extent, interpolation="bilinear")
            for area, shade in (walls, colours.WALL), (level_map.pits, colours.PIT):
                if not area.is_empty:
                    axes.add_patch(PathPatch(outline(area), facecolor=shade, linewidth=0))
            draw_marks(axes, marks)
            axes.set(xlim=(west, east), ylim=(south, north), xticks=[], yticks=[])
            axes.set_title(wrapped(contender.name) if level == levels[0] else "")
        row[0].set_ylabel(level_map.name + (" (held out)" if plan.held_out(level_map) else ""))
        label = f"{'deaths' if layer == DIED else 'seconds'} a match, in each cell"
        figure.colorbar(image, ax=row, label=label, extend="max", fraction=0.03, pad=0.01)
    return figure


def _shared_marks(spec: MatchSpec, level: int) -> list[Mark]:
    """Those that its matches start with. The teams swap ends, so a team's own place has no owner or label."""
    stand_in = Bot("stand-in")
    match = Match(spec.changed(opponents=(stand_in,) * len(spec.opponents)).setup((stand_in,), level), 0)
    marks = Moments(match).marks()
    return [
        each if each.owner == NOBODY else each._replace(label="", owner=-1, beacon=True) for each in marks
    ]


def intensity_over_time(trials: Trials) -> Figure:
    """One panel for each partner."""
    plan = trials.plan
    figure, all_axes = panels(len(plan.partners), 2, size=(5.6, 3.4))
    for partner, axes in enumerate(all_axes):
        for series, contender in enumerate(plan.contenders):
            means, going = intensity_by_second(trials.heat_by_partner[series, partner])
            means = means[going >= STILL_GOING]
            seconds = np.arange(len(means)) + 0.5
            axes.plot(seconds, means, line_style(series), color=colour(series), label=contender.name)
        title = f"Beside {plan.partners[partner].name}"
        axes.set(
            title=title, xlabel="seconds", ylabel="the player's intensity", ylim=(0, 1.02), xlim=(0, None)
        )
    add_legend(figure)
    return figure


def _reach(estimate: dict[str, Any]) -> float:
    return 0.0 if estimate["high"] is None else float(estimate["high"] - estimate["mean"])


def plots_of(comparison: Comparison) -> Plots:
    trials, plan, plots = comparison.trials, comparison.trials.plan, Plots()
    if {"net_score", "together"} <= set(plan.metrics):
        reading = "Here a good teammate must sometimes leave."
        if "together" in plan.spec.mode.headlines:
            reading = "The best teammate is at the top right."
        caption = f"{reading} Bars are 95% intervals."
        plots["skill_and_company"] = caption, partial(trade_off, comparison, "together", "net_score")
    plots |= {
        "metrics": ("Each metric's mean, with its 95% interval.", lambda: each_metric(comparison.to_json())),
        "went": ("Where each bot spent its time.", partial(heat_maps, trials, WENT)),
        "died": ("Where each bot died.", partial(heat_maps, trials, DIED)),
    }
    if len(plan.partners) > 1:
        caption = "Each companion's net score beside each partner. A frame marks one that it met in training."
        plots["cross_play"] = caption, partial(cross_play, comparison)
    if plan.spec.scenario and plan.spec.partners:
        caption = "The player's mean intensity, for as long as half of the matches are still going."
        plots["intensity"] = caption, partial(intensity_over_time, trials)
    return plots
