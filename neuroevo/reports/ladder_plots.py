"""A ladder's figure."""

from functools import partial

from neuroevo.reports.ladder import Ladder
from neuroevo.reports.style import Plots, interval_rows


def plots_of(ladder: Ladder) -> Plots:
    ranked = [(ladder.names[bot], ladder.ratings[bot]) for bot in ladder.order]
    draw = partial(interval_rows, ranked, "Elo rating (more is better)")
    return {"ratings": ("Ratings, with 95% intervals.", draw)}
