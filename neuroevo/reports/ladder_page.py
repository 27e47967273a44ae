"""The folder of a ladder: its page, its figure and its numbers."""

from functools import partial
from pathlib import Path

from matplotlib.figure import Figure

from arena import shorten
from neuroevo.reports.colours import BLUE
from neuroevo.reports.ladder import Standings
from neuroevo.reports.style import Plots, panels, save_figures
from neuroevo.reports.tables import Table, write_csv, write_page, write_table
from neuroevo.storage.outputs import write_json


def write_ladder(ladder: Standings, folder: Path) -> Path:
    whole = ladder.to_json()
    write_json(folder / "ladder.json", whole)
    write_csv(folder / "pairs.csv", whole["pairs"])
    write_table(folder, "ratings", ladder.rating_rows(), Table.of(ladder.table()))
    pictures = save_figures(folder, plots_of(ladder))
    write_page(folder / "report.html", "ladder.html", title="Ladder", ladder=ladder, pictures=pictures)
    return folder / "report.html"


def plots_of(ladder: Standings) -> Plots:
    return {"ratings": ("Ratings, with 95% intervals.", partial(_ratings, ladder))}


def _ratings(ladder: Standings) -> Figure:
    figure, (axes,) = panels(1, size=(6.5, 0.3 * len(ladder.order) + 0.3))
    ranked = [ladder.ratings[bot] for bot in ladder.order]
    means, margins = [each["mean"] for each in ranked], [each["high"] - each["mean"] for each in ranked]
    axes.errorbar(means, range(len(ranked)), xerr=margins, fmt="o", color=BLUE)
    axes.set_yticks(range(len(ranked)), [shorten(ladder.names[bot]) for bot in ladder.order])
    axes.set(xlabel="Elo rating (more is better)", ylim=(len(ranked) - 0.5, -0.5))
    return figure
