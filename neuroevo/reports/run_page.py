"""The folder of a report on evolution: its curves, its figures and its page."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from arena import InputError
from neuroevo.config.network_file import read_network
from neuroevo.reports import run_plots as figures
from neuroevo.reports.run_history import RunHistory, pooled
from neuroevo.reports.run_plots import draw_network
from neuroevo.reports.run_report import (
    RunTables,
    champions_mean,
    fronts_of,
    result_table,
    summary_table,
    unseen_of,
)
from neuroevo.reports.run_status import baseline_name, gain_sentence, progress_of
from neuroevo.reports.style import Plots, axis_label, save_figures
from neuroevo.reports.tables import listing, number, select, with_margin, write_csv, write_page, write_table
from neuroevo.storage.outputs import check_empty, write_text
from neuroevo.storage.run_folder import Estimate, holds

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
            sentence for name, histories in methods.items() for sentence in _verdicts(report, name, histories)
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
        goal = next(iter(methods.values()))[0].objectives[0]
        direction = goal.direction if goal.name == next(iter(unseen.values())).objective else "max"
        plots["unseen"] = caption, partial(figures.unseen_curves, unseen, direction)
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


def _verdicts(report: RunTables, method: str, histories: list[RunHistory]) -> Iterator[str]:
    """What evolution added comes first, as a lead over a script may be all the work of hand-written rules."""
    finished = [run for run in select(report.runs, method=method) if run["champion"] is not None]
    one, goal = len(finished) == 1, histories[0].objectives[0]
    whose, across = ("the champion's", "its matches") if one else ("the champions'", f"{len(finished)} runs")
    interval = f"(95% interval, across {across})"
    if (gain := champions_mean(finished, "gain"))["high"] is not None:
        change = gain_sentence(goal.name, Estimate(**gain), goal.direction)
        yield f"In {method}, evolution {change} {interval}."
    elif progress := progress_of(pooled([each.curve for each in histories])):
        yield f"In {method}, the leader has {progress}."
    elif curve := select(report.curves, method=method, quantity=goal.name):
        first, last = (
            f"{number(row['mean'])} in generation {row['generation']}" for row in (curve[0], curve[-1])
        )
        yield f"In {method}, the survivors' mean {goal.name} went from {first} to {last}."
    else:
        yield f"{method} has not finished a generation."
    if finished:
        gap = with_margin(champions_mean(finished, "over_jude"))
        baseline = baseline_name(run["baseline"] for run in finished)
        yield (
            f"In {method}, {whose} net_score less {baseline}'s, on fresh seeds, is {gap} {interval}. "
            "That counts its hand-written rules too."
        )
