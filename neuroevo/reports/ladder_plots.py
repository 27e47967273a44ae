"""A ladder's figure."""

from functools import partial

from matplotlib.figure import Figure

from arena import shorten
from neuroevo.reports.colours import BLUE
from neuroevo.reports.ladder import Ladder
from neuroevo.reports.style import Plots, panels


def plots_of(ladder: Ladder) -> Plots:
    return {"ratings": ("Ratings, with 95% intervals.", partial(_ratings, ladder))}


def _ratings(ladder: Ladder) -> Figure:
    figure, (axes,) = panels(1, size=(6.5, 0.3 * len(ladder.order) + 0.3))
    ranked = [ladder.ratings[bot] for bot in ladder.order]
    means, margins = [each["mean"] for each in ranked], [each["high"] - each["mean"] for each in ranked]
    axes.errorbar(means, range(len(ranked)), xerr=margins, fmt="o", color=BLUE)
    axes.set_yticks(range(len(ranked)), [shorten(ladder.names[bot]) for bot in ladder.order])
    axes.set(xlabel="Elo rating (more is better)", ylim=(len(ranked) - 0.5, -0.5))
    return figure
