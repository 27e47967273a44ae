"""An explanation's figures."""

from functools import partial

import numpy as np
from matplotlib.figure import Figure

from arena import Units
from neuroevo.reports.colours import INK
from neuroevo.reports.explanation import NOWHERE, Choices, Explanation
from neuroevo.reports.style import Plots, add_legend, colour, interval_rows, panels

AGAINST = {
    "health": "Its health",
    "enemy_distance": "Range to the enemy in sight",
    "mate_distance": "Distance to its teammate",
}
BINS, FEWEST_IN_A_BIN = 10, 20
_HATCHES = "", "//", "..", "xx"  # there may be more choices than colours


def plots_of(findings: Explanation) -> Plots:
    plots: Plots = {}
    if findings.losses:
        plots["losses"] = (
            f"What is lost in {findings.metric} without each part, with 95% intervals.",
            partial(_losses, findings),
        )
    if findings.choices:
        units = findings.examination.plan.spec.rules.lengths
        caption = (
            "Which of the rules that the network scores acted. A rule that cannot act gives way to the next."
        )
        plots["choices"] = caption, partial(_choices, findings.choices, units)
    return plots


def _losses(findings: Explanation) -> Figure:
    parts = [(name or "the whole network", loss) for name, loss in findings.losses.items()]
    figure = interval_rows(parts, f"{findings.metric} lost")
    figure.axes[0].axvline(0, color=INK, linewidth=0.8)
    return figure


def _choices(choices: Choices, units: Units) -> Figure:
    figure, all_axes = panels(len(AGAINST), size=(3.6, 3.2))
    for axes, (fact, title) in zip(all_axes, AGAINST.items(), strict=True):
        known = choices.fact(fact) < NOWHERE
        values = choices.fact(fact)[known] / (1 if fact == "health" else units.scale)
        chosen = choices.chosen[known]
        edges = np.linspace(0, max(np.quantile(values, 0.98), 1e-9) if len(values) else 1, BINS + 1)
        counts = np.array(
            [np.histogram(values[chosen == each], edges)[0] for each in range(len(choices.names))]
        )
        shares = counts / np.maximum(counts.sum(axis=0), 1) * (counts.sum(axis=0) >= FEWEST_IN_A_BIN)
        for place, name in enumerate(choices.names):
            bars = edges[:-1], shares[place], np.diff(edges), shares[:place].sum(axis=0)
            hatch = _HATCHES[place // 7 % len(_HATCHES)]
            axes.bar(*bars, align="edge", label=name, color=colour(place), hatch=hatch, edgecolor="white")
        axes.set(xlabel=title if fact == "health" else f"{title}, in {units.name}", ylim=(0, 1))
    all_axes[0].set_ylabel("Share of decisions")
    add_legend(figure)
    return figure
