"""A comparison's folder: its matches, its figures and its report."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.ticker import MaxNLocator

from arena import DIED, WENT, CaptureTheFlag, ends_of, heat_square, intensity_by_second, metric_named
from neuroevo.evaluation.comparison import ALONE, Played
from neuroevo.evaluation.comparison_folder import write_cast
from neuroevo.reports import colours
from neuroevo.reports import comparison as wording
from neuroevo.reports.comparison import (
    ALL,
    PARTNER_METRICS,
    SUBSETS,
    ComparisonTables,
    Section,
    letters_of,
    strictest_held_out,
)
from neuroevo.reports.replay.painter import draw_bases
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
    save_figures,
    varying,
    wrapped,
)
from neuroevo.reports.tables import (
    Table,
    TextTable,
    listing,
    mode_words,
    roll_call,
    write_csv,
    write_page,
    write_table,
)
from neuroevo.storage.outputs import write_json

MAX_HEAT_MAPS = 6
STILL_GOING = 0.5  # a curve ends where fewer of the matches than this are left
SHARED_AXES = 10  # matches. With fewer, a panel's intervals would squash the first panel into a dot
_CORNERS = (9, 9), (-9, 9), (9, -9), (-9, -9)


def _scatter(sections: dict[str, Section], across: str, up: str) -> Figure:
    """One metric against another, in a panel for each titled section."""
    figure, all_axes = panels(len(sections), size=(5.6, 4.2))
    for axes, (title, section) in zip(all_axes, sections.items(), strict=True):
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
        axes.set(title=title, xlabel=labels[0], ylabel=labels[1])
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
                axes.errorbar(
                    found["mean"],
                    series,
                    None,
                    _reach(found),
                    "o",
                    color=colour(series),
                    capsize=3,
                    label=bot["name"],
                )
        axes.set(yticks=[], ylim=(len(bots) - 0.4, -0.6))
        axes.set_title(wrapped(axis_label(metric, section["better"][metric]), 36), size=9.5)
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.tick_params(labelsize=8)
        axes.spines["left"].set_visible(False)
    note_constant(figure, metrics, shown)
    add_legend(figure)
    return figure


def heat_maps(played: Played, layer: int) -> Figure:
    """A row for each map and a column for each bot. One row shares one scale."""
    design = played.design
    levels = sorted({level for _, level in played.heat})[:MAX_HEAT_MAPS]
    figure = Plot(figsize=(3.4 * len(design.contenders) + 1.3, 2.6 * len(levels) + 0.3), layout="constrained")
    grid = figure.subplots(len(levels), len(design.contenders), squeeze=False)
    for row, level in zip(grid, levels, strict=True):
        level_map, (left, top, side) = design.maps[level], heat_square(design.config.baked[level])
        matches = (design.schedule["map"][: played.done] == level).sum()
        unit = matches * (1 if layer == DIED else design.config.rules.tick_rate)
        counts = [
            played.heat[place, level][layer] / len(each.bots) / unit
            for place, each in enumerate(design.contenders)
        ]
        # A few cells, such as a camper's post, would otherwise wash out all the rest.
        hottest = float(np.percentile([*np.array(counts)[np.array(counts) > 0], 1e-9], 98))
        west, north, east, south = level_map.open_area.bounds
        walls = level_map.open_area.envelope.buffer(side).difference(level_map.open_area)
        for axes, contender, heat in zip(row, design.contenders, counts, strict=True):
            extent = left, left + side, top + side, top
            image = axes.imshow(
                heat,
                "Reds" if layer == DIED else "Blues",
                vmin=0,
                vmax=hottest,
                extent=extent,
                interpolation="bilinear",
            )
            for area, shade in (walls, colours.WALL), (level_map.pits, colours.PIT):
                if not area.is_empty:
                    axes.add_patch(PathPatch(outline(area), facecolor=shade, linewidth=0))
            if isinstance(design.config.mode, CaptureTheFlag):
                draw_bases(axes, [end.base for end in ends_of(design.config.baked[level])])
            axes.set(
                xlim=(west, east),
                ylim=(south, north),
                xticks=[],
                yticks=[],
                title=wrapped(contender.name) if level == levels[0] else "",
            )
        row[0].set_ylabel(level_map.name + (" (held out)" if design.held_out(level_map) else ""))
        label = f"{'deaths' if layer == DIED else 'seconds'} a match, in each cell"
        figure.colorbar(image, ax=row, label=label, extend="max", fraction=0.03, pad=0.01)
    return figure


def intensity_over_time(played: Played) -> Figure:
    """One panel for each partner."""
    design = played.design
    figure, all_axes = panels(len(design.partners), 2, size=(5.6, 3.4))
    for partner, axes in enumerate(all_axes):
        for series, contender in enumerate(design.contenders):
            means, going = intensity_by_second(played.heat_by_partner[series, partner])
            means = means[going >= STILL_GOING]
            axes.plot(
                np.arange(len(means)) + 0.5,
                means,
                line_style(series),
                color=colour(series),
                label=contender.name,
            )
        title = f"Beside {design.partners[partner].name}"
        axes.set(
            title=title, xlabel="seconds", ylabel="the player's intensity", ylim=(0, 1.02), xlim=(0, None)
        )
    add_legend(figure)
    return figure


def _reach(estimate: dict[str, Any]) -> float:
    return 0.0 if estimate["high"] is None else float(estimate["high"] - estimate["mean"])


def write_report(comparison: ComparisonTables, played: Played, cautions: list[str], folder: Path) -> Path:
    whole, design = comparison.to_json(), played.design
    write_csv(folder / "matches.csv", comparison.matches)
    write_json(folder / "comparison.json", whole)
    write_cast(folder, design, played.done)
    write_table(folder, "means", comparison.means, Table.of(wording.metrics_table(whole)))
    write_table(folder, "pairs", comparison.pairs, Table.of(wording.pairs_table(whole, design.metrics)))
    subsets = {SUBSETS[name]: section for name, section in whole["subsets"].items()}
    by_partner: tuple[str, ...] = (
        ("net_score", "defending") if "defending" in design.metrics else PARTNER_METRICS
    )
    if wording.has_few_metrics(whole):
        by_partner = "net_score", *design.metrics
    write_page(
        folder / "report.html",
        "comparison.html",
        title=listing([contender.name for contender in design.contenders]),
        design=design,
        mode=mode_words(design.config.mode.name),
        opponents=roll_call([bot.name for bot in design.config.opponents]),
        matches=played.done,
        cautions=[*cautions, *wording.cautions(whole)],
        verdicts=[*wording.verdicts(whole), wording.worst_partners(whole)],
        pictures=save_figures(folder, plots_of(whole, played)),
        legend=wording.LEGEND,
        metrics=wording.metrics_table(whole),
        pairs=wording.pairs_table(whole, design.metrics),
        partners={metric: wording.partners_table(whole, metric) for metric in by_partner},
        subsets={
            f"{title} ({section['matches']:,} matches each)": wording.headlines_table(section)
            for title, section in subsets.items()
        },
        glossary=TextTable(
            ["metric", "meaning"],
            [[name, metric_named(name).meaning_in(design.config.rules.units)] for name in design.metrics],
        ),
    )
    return folder / "report.html"


def trade_off(whole: wording.Section, across: str, up: str) -> Figure:
    return _scatter({SUBSETS[ALL]: whole} | strictest_held_out(whole), across, up)


def plots_of(whole: wording.Section, played: Played) -> Plots:
    design, plots = played.design, Plots()
    has_flags = isinstance(design.config.mode, CaptureTheFlag)
    bases = " Flags mark the bases. It played from both." * has_flags
    if {"net_score", "together"} <= set(design.metrics):
        reading = (
            "With flags, a good teammate must sometimes leave."
            if has_flags
            else "The best teammate is at the top right."
        )
        caption = f"{reading} Bars are 95% intervals."
        plots["skill_and_company"] = caption, lambda: trade_off(whole, "together", "net_score")
    plots |= {
        "metrics": ("Each metric's mean, with its 95% interval.", lambda: each_metric(whole)),
        "went": (f"Where each bot spent its time.{bases}", lambda: heat_maps(played, WENT)),
        "died": (f"Where each bot died.{bases}", lambda: heat_maps(played, DIED)),
    }
    if design.config.scenario and ALONE not in design.partners:
        caption = "The player's mean intensity, for as long as half of the matches are still going."
        plots["intensity"] = caption, lambda: intensity_over_time(played)
    return plots
