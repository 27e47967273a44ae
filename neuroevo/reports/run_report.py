"""How runs and methods learned and ended, as tables."""

import logging
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import moocore
import numpy as np

from arena import InputError
from neuroevo.config.calls import Name, as_path, checked
from neuroevo.config.objectives import Objective
from neuroevo.config.pools import Pool
from neuroevo.reports.characters import Front, Watch, front_of, with_replays
from neuroevo.reports.report import Report, noting_cautions, write_report
from neuroevo.reports.run_history import RunHistory, by_net_score, pooled
from neuroevo.reports.run_status import (
    CHOOSING,
    baseline_name,
    baseline_table,
    gain_sentence,
    progress_of,
)
from neuroevo.reports.statistics import plain_mean
from neuroevo.reports.tables import (
    Blocks,
    Row,
    Table,
    TextTable,
    listing,
    number,
    select,
    with_margin,
    write_csv,
    write_table,
)
from neuroevo.storage.catalog import typed_path
from neuroevo.storage.outputs import check_empty, write_text
from neuroevo.storage.run_folder import Curve, Estimate, holds
from neuroevo.storage.run_groups import distinct, methods_in, runs_in

log = logging.getLogger(__name__)

RUNS_NAMED = 5
MAX_METHODS = 26
OURS = ".report"  # marks a folder that holds nothing which cannot be made again
MARGIN = 0.1  # the reference point lies this share of each objective's range beyond its worst


def result_table(histories: Sequence[RunHistory]) -> TextTable:
    """Champions against the baseline: each metric of one run, or the `net_score` of each of several."""
    first = histories[0].status
    if len(histories) == 1:
        return baseline_table(first.baseline, "metric", first.against_jude)
    states = {name: each.status for name, each in _by_name(histories).items()}
    scores = {name: state.against_jude["net_score"] for name, state in states.items() if state.finished}
    return baseline_table(first.baseline, "run", scores)


def cautions_of(method: str, histories: Sequence[RunHistory]) -> list[str]:
    """Those that `status` gives."""
    states = {name: each.status for name, each in _by_name(histories).items()}
    found = {
        "Not finished, and so without a champion: {}.": [
            name for name, state in states.items() if not state.finished
        ],
        f"Not all of the front is within the constraints in {{}}. {CHOOSING}": [
            name for name, state in states.items() if not state.within_limits
        ],
        "The front has an undefined score in {}. That divides by zero or needs a metric that had no value, "
        "and it ranks last.": [
            name
            for name, state in states.items()
            if any(None in member.objectives.values() for member in state.front)
        ],
    }
    return [
        text.format(method if len(states) == 1 else f"{_some_of(names)} of {method}")
        for text, names in found.items()
        if names
    ] + [text for each in histories for text in each.cautions][:RUNS_NAMED]


def _by_name(histories: Sequence[RunHistory]) -> dict[str, RunHistory]:
    """Pooled runs may all be called seed-0, and then their paths tell them apart."""
    names = [each.run.path.absolute().name for each in histories]
    if len(set(names)) < len(names):
        names = distinct([str(each.run.path) for each in histories])
    return dict(zip(names, histories, strict=True))


def _some_of(names: Sequence[str]) -> str:
    more = len(names) - RUNS_NAMED
    return listing([*names[:RUNS_NAMED], *[f"{more:,} more"] * (more > 0)])


class RunReport(Report):
    _kind = "run"

    def __init__(self, given: Sequence[Path | Pool], watch: Watch | None = None) -> None:
        self._watch = watch
        with noting_cautions() as cautions:
            found = [method for each in given for method in _methods_of(each).items()]
            if len(modes := {each.mode: None for _, histories in found for each in histories}) > 1:
                log.warning(
                    "These runs differ in mode (%s), so their scores cannot be compared.", ", ".join(modes)
                )
        if not 1 <= len(found) <= MAX_METHODS:
            raise InputError(
                f"A report takes 1 to {MAX_METHODS} runs or folders of repeats, not {len(found)}."
            )
        names = distinct([name for name, _ in found])
        self.methods = {name: histories for name, (_, histories) in zip(names, found, strict=True)}
        super().__init__(cautions + [text for each in self.methods.items() for text in cautions_of(*each)])
        if not any(history.rows for history in self._histories):
            first = given[0].name if isinstance(given[0], Pool) else given[0]
            raise InputError(
                f"{first}: no generation has finished yet, or generations.csv is gone. Resume the run."
            )

    @cached_property
    def runs(self) -> Table:
        """For each run: its progress, and its champion's scores on fresh seeds, with a 95% interval."""
        rows = Table()
        for method, histories in self.methods.items():
            for history in histories:
                state, net = history.status, history.status.against_jude.get("net_score")
                row: Row = {"method": method, "run": str(history.run.path)}
                row |= {"generations": state.generations_done, "matches": state.matches_played}
                row["champion"] = state.champion
                row["within_limits"] = state.within_limits
                row["objective"] = goal = history.objectives[0].name
                row |= _columns("gain", state.gain[goal].difference if goal in state.gain else None)
                own = state.gain["net_score"].champion if "net_score" in state.gain else None
                row |= _columns("net_score", own) | {"net_score": net and net.champion}
                row |= _columns("over_jude", net.difference if net else None)
                rows.append(row | {"baseline": state.baseline if net else None})
        return rows

    @cached_property
    def curves(self) -> Table:
        """For each method, quantity and generation: the mean over its runs, and the 95% interval of that.

        A run counts only where its value is defined.
        """
        rows = Table()
        for method, histories in self.methods.items():
            series: dict[tuple[str, int], list[float]] = defaultdict(list)
            for history in histories:
                for quantity, generation, value in self._points(history):
                    series[quantity, generation] += [] if math.isnan(value) else [value]
            for (quantity, generation), values in sorted(series.items()):
                row = {"method": method, "quantity": quantity, "generation": generation, "runs": len(values)}
                rows.append(row | plain_mean(values).interval)
        return rows

    @cached_property
    def unseen(self) -> Table:
        """For each method: the leader's `net_score` and objective on unseen seeds, by matches spent."""
        return Table(
            {"method": name, **point.model_dump(exclude={"objective"}), "objective": curve.objective}
            | _columns("score", point.objective)
            for name, curve in unseen_of(self.methods).items()
            for point in curve.points
        )

    @cached_property
    def summary(self) -> Table:
        """As `report` prints it: a row for each method."""
        return Table.of(summary_table(self.runs))

    @checked
    def save(self, folder: Name) -> Path:
        """Write the tables, the figures and the page, over any earlier report. Returns the page's path."""
        if not holds(path := as_path("folder", folder), OURS):
            check_empty(path)
        write_text(path / OURS, "")
        return write_report(self, path)

    def blocks(self) -> Blocks:
        return [summary_table(self.runs)]

    def _write_data(self, folder: Path) -> dict[str, Any]:
        write_csv(folder / "curves.csv", self.curves)
        if self.unseen:
            write_csv(folder / "unseen.csv", self.unseen)
        write_table(folder, "runs", self.runs, self.summary)
        return {
            "title": listing(list(self.methods)),
            "verdicts": [sentence for each in self.methods.items() for sentence in _verdicts(self, *each)],
            "summary": summary_table(self.runs),
            "results": {name: result_table(histories) for name, histories in self.methods.items()},
            "fronts": {name: self._fronts(histories, folder) for name, histories in self.methods.items()},
        }

    def _fronts(self, histories: list[RunHistory], folder: Path) -> list[Front]:
        """Only a report of one run has replays, as each is half a megabyte."""
        fronts = [front_of(name, each) for name, each in _by_name(histories).items() if each.status.front]
        if self._watch and len(self._histories) == 1:
            return [with_replays(each, histories[0], self._watch, folder) for each in fronts]
        return fronts

    def __repr__(self) -> str:
        return f"<RunReport of {', '.join(self.methods)}>"

    @property
    def _histories(self) -> list[RunHistory]:
        return [history for histories in self.methods.values() for history in histories]

    def _points(self, history: RunHistory) -> Iterable[tuple[str, int, float]]:
        for row in history.rows:
            generation = int(row["generation"])
            yield from ((goal.name, generation, row[f"mean {goal.name}"]) for goal in history.objectives)
            yield from ((size, generation, row[size]) for size in ("hidden_nodes", "links"))
        if self._shared_objectives and len(self._all_fitness):
            worst, spans = self._scale
            for generation, front in history.fronts.items():
                scaled = ((self._fitness_of(front) - worst) / spans + MARGIN) / (1 + MARGIN)
                yield "hypervolume", generation, hypervolume(scaled)

    @cached_property
    def _shared_objectives(self) -> list[Objective]:
        first, *others = self._histories
        return [goal for goal in first.objectives if all(goal in other.objectives for other in others)]

    @cached_property
    def _all_fitness(self) -> np.ndarray:
        return self._fitness_of(
            [scores for history in self._histories for front in history.fronts.values() for scores in front]
        )

    @cached_property
    def _scale(self) -> tuple[np.ndarray, np.ndarray]:
        """One scale for every front in the report, or their hypervolumes could not be compared."""
        spans = np.ptp(self._all_fitness, axis=0)
        return self._all_fitness.min(axis=0), np.where(spans > 0, spans, 1)

    def _fitness_of(self, front: list[dict[str, float]]) -> np.ndarray:
        """Without the members that have an undefined score, as those enclose no volume."""
        goals = self._shared_objectives
        fitness = np.array([[goal.sign * scores[goal.name] for goal in goals] for scores in front])
        return np.asarray(fitness[~np.isnan(fitness).any(axis=-1)])


def _columns(name: str, estimate: Estimate | None) -> Row:
    values = dict(estimate).values() if estimate else [None] * 3
    return dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))


def _methods_of(given: Path | Pool) -> dict[str, list[RunHistory]]:
    if isinstance(given, Path):
        return {name: list(map(RunHistory.read, runs)) for name, runs in methods_in(given).items()}
    histories = [RunHistory.read(run) for each in given.members for run in runs_in(typed_path(str(each)))]
    paths = [str(each.run.path) for each in histories]
    for path, each in zip(paths, histories, strict=True):
        if each.objectives != histories[0].objectives:
            raise given.error(f"{paths[0]} and {path} have different objectives. Report them as two methods.")
    given.check(paths, [each.status.digest or each.run.path.resolve() for each in histories])
    return {given.name: histories}


def unseen_of(methods: dict[str, list[RunHistory]]) -> dict[str, Curve]:
    """Of those that have one."""
    curves = {name: pooled([each.curve for each in histories]) for name, histories in methods.items()}
    curves = {name: curve for name, curve in curves.items() if curve.points}
    alike = len({curve.objective for curve in curves.values()}) == 1
    return curves if alike else {name: by_net_score(curve) for name, curve in curves.items()}


def hypervolume(fitness: np.ndarray) -> float:
    """The volume between the origin and a front, where more is better."""
    if not len(fitness):
        return 0.0
    if fitness.shape[1] == 1:
        return float(fitness.max())
    return float(moocore.hypervolume(fitness, ref=np.zeros(fitness.shape[1]), maximise=True))


def summary_table(runs: list[Row]) -> TextTable:
    rows = []
    for method in dict.fromkeys(run["method"] for run in runs):
        own = select(runs, method=method)
        finished = [run for run in own if run["champion"] is not None]
        cells = [f"{len(finished)} of {len(own)}", f"{sum(run['matches'] for run in own):,}"]
        means = [champions_mean(finished, key) for key in ("gain", "net_score", "over_jude")]
        scores = [with_margin(each) for each in means]
        rows.append([method, *cells, own[0]["objective"], *scores])
    baseline = baseline_name(run["baseline"] for run in runs if run["baseline"])
    headings = "objective", "change from untrained", "champions' net_score", f"over {baseline}'s"
    return TextTable(["method", "runs finished", "matches", *headings], rows)


def champions_mean(finished: list[Row], key: str) -> Row:
    """With the interval across the runs. One run has no spread, so it gives that across its matches."""
    known = [run for run in finished if run[key] is not None]
    if len(known) == 1:
        return {"mean": known[0][key], "low": known[0][f"{key}_low"], "high": known[0][f"{key}_high"]}
    return plain_mean([run[key] for run in known]).interval


def _verdicts(report: RunReport, method: str, histories: list[RunHistory]) -> Iterator[str]:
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
