"""The folder of a report on evolution: its curves, its figures and its page."""

from functools import partial
from pathlib import Path

from arena import InputError
from neuroevo.formats.bots.network_file import read_network
from neuroevo.formats.run.curve import Curve
from neuroevo.formats.run.run_folder import holds
from neuroevo.formats.writing import check_empty, write_text
from neuroevo.reports.html import listing, number, select, with_margin, write_page
from neuroevo.reports.learning import curves as figures
from neuroevo.reports.learning.endings import fronts_of, result_table
from neuroevo.reports.learning.menu import baseline_name
from neuroevo.reports.learning.network_drawing import draw_network
from neuroevo.reports.learning.run_history import RunHistory
from neuroevo.reports.learning.run_report import RunTables, champions_mean, summary_table, unseen_of
from neuroevo.reports.style import Plots, axis_label, save_figures
from neuroevo.reports.tables import write_csv, write_table

OURS = ".report"
BANDS = " Bands are 95% intervals across repeats."


def save_report(
    report: RunTables, methods: dict[str, list[RunHistory]], cautions: list[str], folder: Path
) -> Path:
    if not holds(folder, OURS):  # an earlier report holds nothing that cannot be made again
        check_empty(folder)
    write_text(folder / OURS, "")
    write_csv(folder / "curves.csv", report.curves)
    if report.unseen:
        write_csv(folder / "unseen.csv", report.unseen)
    write_table(folder, "runs", report.runs, report.summary)
    write_page(
        folder / "report.html",
        "runs.html",
        title=listing(list(methods)),
        cautions=cautions,
        verdicts=[
            *filter(None, (_result(report, name) for name in methods)),
            *(_gain(name, curve) for name, curve in unseen_of(methods).items()),
            *(_progress(report, name, histories[0]) for name, histories in methods.items()),
        ],
        summary=summary_table(report.runs),
        results={name: result_table(histories) for name, histories in methods.items()},
        fronts={name: fronts_of(histories) for name, histories in methods.items()},
        pictures=save_figures(folder, plots_of(report, methods)),
    )
    return folder / "report.html"


def plots_of(report: RunTables, methods: dict[str, list[RunHistory]]) -> Plots:
    plots, across = Plots(), BANDS * any(len(histories) > 1 for histories in methods.values())
    if unseen := unseen_of(methods):
        lines = f"Dashed lines are other bots in its place, in the setting of {next(iter(unseen))}."
        bands = "Bands are 95% intervals: across repeats, or across one run's matches."
        caption = f"The leader on seeds that selection never sees. {bands} {lines}"
        plots["unseen"] = caption, partial(figures.unseen_curves, unseen)
    goals = {
        goal.name: axis_label(goal.name, goal.direction)
        for histories in methods.values()
        for goal in histories[0].objectives
    }
    sizes = {"hidden_nodes": "hidden nodes", "links": "enabled links"}
    plots |= {
        "learning": (
            f"The survivors' mean in training, which luck flatters.{across}",
            partial(figures.curves, report.curves, goals),
        ),
        "fronts": (
            "The members of each kept generation's front, in all runs, with a ring at each champion. "
            "One run's last front has its ids.",
            partial(figures.fronts_over_time, methods),
        ),
        "size": (f"The survivors' mean.{across}", partial(figures.curves, report.curves, sizes)),
    }
    if select(report.curves, quantity="hypervolume"):
        caption = f"On the objectives that all share. 1 would be the best seen on each, all at once.{across}"
        plots["hypervolume"] = caption, partial(figures.curves, report.curves, {"hypervolume": "hypervolume"})
    for place, (name, histories) in enumerate(methods.items(), start=1):
        if finished := [
            history
            for history in histories
            if history.status.finished and history.run.champion_file.with_suffix(".json").exists()
        ]:
            best = max(finished, key=lambda history: history.status.against_jude["net_score"].champion)
            try:
                network = read_network(best.run.champion_file.with_suffix(".json"))
            except InputError as damage:
                raise best.run.remakeable(damage) from None
            which = f"its best run by net_score, {best.run.path.name}" if len(finished) > 1 else "its run"
            plots[f"network-{place}"] = (
                f"The champion of {name}, from {which}. Stronger links are bolder.",
                partial(draw_network, network, name),
            )
    return plots


def _result(report: RunTables, method: str) -> str:
    """Empty if it has no champion."""
    if not (finished := [run for run in select(report.runs, method=method) if run["champion"] is not None]):
        return ""
    one = len(finished) == 1
    whose, across = ("the champion's", "its matches") if one else ("the champions'", f"{len(finished)} runs")
    gap = f"{champions_mean(finished, 'over_jude')} (95% interval, across {across})"
    baseline = baseline_name(run["baseline"] for run in finished)
    return f"In {method}, {whose} net_score less {baseline}'s, on fresh seeds, is {gap}."


def _gain(method: str, curve: Curve) -> str:
    first, last = (
        f"{with_margin(dict(point))} after {point.matches:,} matches"
        for point in (curve.points[0], curve.points[-1])
    )
    return f"In {method}, the leader's net_score on unseen seeds went from {first} to {last}."


def _progress(report: RunTables, method: str, history: RunHistory) -> str:
    goal = history.objectives[0].name
    if not (curve := select(report.curves, method=method, quantity=goal)):
        return f"{method} has not finished a generation."
    first, last = (
        f"{number(row['mean'])} in generation {row['generation']}" for row in (curve[0], curve[-1])
    )
    return f"In {method}, the survivors' mean {goal} went from {first} to {last}."
