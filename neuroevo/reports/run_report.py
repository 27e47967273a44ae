"""How runs and methods learned and ended, as tables."""

import logging
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import moocore
import numpy as np

from arena import InputError
from neuroevo.config.calls import Name, as_path, checked
from neuroevo.config.pools import Pool
from neuroevo.reports.characters import Front, Watch, front_of, with_replays
from neuroevo.reports.methods import Method, read_methods, summary_table, unseen_of
from neuroevo.reports.report import Report, noting_cautions, write_report
from neuroevo.reports.run_history import RunHistory, Scores
from neuroevo.reports.run_status import champion_scores, interval_of
from neuroevo.reports.statistics import plain_mean
from neuroevo.reports.tables import Blocks, Row, Table, listing, select, write_csv, write_table
from neuroevo.storage.outputs import check_empty, write_text
from neuroevo.storage.run_folder import holds
from neuroevo.storage.run_groups import distinct

if TYPE_CHECKING:
    from neuroevo.reports.style import Plots

log = logging.getLogger(__name__)

MAX_METHODS = 26
OURS = ".report"  # marks a folder that holds nothing which cannot be made again
OPTIONAL_FILES = r"(unseen|hypervolume|network-\d+)\.(csv|png|pdf)|character-\d+\.html"
MARGIN = 0.1  # the reference point lies this share of each objective's range beyond its worst


class RunReport(Report):
    _kind = "run"

    def __init__(self, given: Sequence[Path | Pool], watch: Watch | None = None) -> None:
        self._watch = watch
        with noting_cautions() as cautions:
            found = [method for each in given for method in read_methods(each).items()]
            if len(modes := {each.mode: None for _, histories in found for each in histories}) > 1:
                log.warning(
                    "These runs differ in mode (%s), so their scores cannot be compared.", ", ".join(modes)
                )
        if not 1 <= len(found) <= MAX_METHODS:
            raise InputError(
                f"A report takes 1 to {MAX_METHODS} runs or folders of repeats, not {len(found)}."
            )
        names = distinct([name for name, _ in found])
        self.methods = [Method(name, histories) for name, (_, histories) in zip(names, found, strict=True)]
        self._histories = [history for method in self.methods for history in method.histories]
        super().__init__(cautions + [text for method in self.methods for text in method.cautions()])
        if not any(history.rows for history in self._histories):
            first = given[0].name if isinstance(given[0], Pool) else given[0]
            raise InputError(
                f"{first}: no generation has finished yet, or generations.csv is gone. Resume the run."
            )

    @cached_property
    def runs(self) -> Table:
        """For each run: its progress, and its champion's scores on fresh seeds, with a 95% interval."""
        rows = Table()
        for method in self.methods:
            goal = method.objectives[0].name
            for history in method.histories:
                state = history.status
                row: Row = {"method": method.name, "run": str(history.run.path)}
                row |= {"generations": state.generations_done, "matches": state.matches_played}
                row |= {"champion": state.champion, "within_limits": state.within_limits, "objective": goal}
                for name, estimate in champion_scores(state, goal).items():
                    row |= _columns(name, estimate)
                rows.append(row | {"baseline": state.baseline if state.finished else None})
        return rows

    @cached_property
    def curves(self) -> Table:
        """For each method, quantity and generation: the mean over its runs, and the 95% interval of that.

        A run counts only where its value is defined.
        """
        rows, volumes = Table(), _Hypervolumes(self._histories)
        for method in self.methods:
            series: dict[tuple[str, int], list[float]] = defaultdict(list)
            for history in method.histories:
                for quantity, generation, value in *_points(history), *volumes.points(history):
                    series[quantity, generation] += [] if math.isnan(value) else [value]
            for (quantity, generation), values in sorted(series.items()):
                row = {
                    "method": method.name,
                    "quantity": quantity,
                    "generation": generation,
                    "runs": len(values),
                }
                rows.append(row | plain_mean(values).interval)
        return rows

    @cached_property
    def unseen(self) -> Table:
        """For each method: the leader's `net_score` and objective on unseen seeds, by matches spent."""
        return Table(
            {"method": name, **point.model_dump(exclude={"objective"}), "objective": curve.objective}
            | _columns("score", interval_of(point.objective))
            for name, curve in unseen_of(self.methods).items()
            for point in curve.points
        )

    @cached_property
    def summary(self) -> Table:
        """As `report` prints it: a row for each method."""
        return Table.of(summary_table(self.methods))

    @checked
    def save(self, folder: Name) -> Path:
        """Write the tables, the figures and the page, over any earlier report. Returns the page's path."""
        if not holds(path := as_path("folder", folder), OURS):
            check_empty(path)
        write_text(path / OURS, "")
        for older in path.iterdir():
            if re.fullmatch(OPTIONAL_FILES, older.name):
                older.unlink()
        return write_report(self, path)

    def blocks(self) -> Blocks:
        return [summary_table(self.methods)]

    def _write_data(self, folder: Path) -> dict[str, Any]:
        write_csv(folder / "curves.csv", self.curves)
        if self.unseen:
            write_csv(folder / "unseen.csv", self.unseen)
        write_table(folder, "runs", self.runs, self.summary)
        verdicts: list[str] = []
        for each in self.methods:
            verdicts += each.verdicts(select(self.curves, method=each.name, quantity=each.objectives[0].name))
        return {
            "title": listing([each.name for each in self.methods]),
            "verdicts": verdicts,
            "summary": summary_table(self.methods),
            "results": {each.name: each.results() for each in self.methods},
            "fronts": {each.name: self._fronts(each, folder) for each in self.methods},
        }

    def _plots(self) -> "Plots":
        from neuroevo.reports.run_plots import plots_of_report  # Matplotlib is slow to load

        return plots_of_report(self.methods, self.curves)

    def _fronts(self, method: Method, folder: Path) -> list[Front]:
        """Only a report of one run has replays, as each is half a megabyte."""
        fronts = [front_of(name, each) for name, each in method.runs.items() if each.status.front]
        if self._watch and len(self._histories) == 1:
            return [with_replays(each, self._histories[0], self._watch, folder) for each in fronts]
        return fronts

    def __repr__(self) -> str:
        return f"<RunReport of {', '.join(each.name for each in self.methods)}>"


def _columns(name: str, estimate: Row) -> Row:
    return {name: estimate["mean"], f"{name}_low": estimate["low"], f"{name}_high": estimate["high"]}


def _points(history: RunHistory) -> Iterator[tuple[str, int, float]]:
    """A quantity, a generation and the value."""
    for row in history.rows:
        generation = int(row["generation"])
        yield from ((goal.name, generation, row[f"mean {goal.name}"]) for goal in history.objectives)
        yield from ((size, generation, row[size]) for size in ("hidden_nodes", "links"))


class _Hypervolumes:
    """On the objectives that all the runs share, and on one scale, or they could not be compared."""

    def __init__(self, histories: list[RunHistory]) -> None:
        self._goals = [
            goal for goal in histories[0].objectives if all(goal in each.objectives for each in histories)
        ]
        every = self._fitness(
            [scores for each in histories for front in each.fronts.values() for scores in front]
        )
        self._scale = (every.min(axis=0), np.ptp(every, axis=0)) if every.size else None

    def points(self, history: RunHistory) -> Iterator[tuple[str, int, float]]:
        if self._scale:
            worst, spans = self._scale
            for generation, front in history.fronts.items():
                shares = (self._fitness(front) - worst) / np.where(spans > 0, spans, 1)
                yield "hypervolume", generation, hypervolume((shares + MARGIN) / (1 + MARGIN))

    def _fitness(self, front: list[Scores]) -> np.ndarray:
        """Without the members that have an undefined score, as those enclose no volume."""
        fitness = np.array([[goal.sign * scores[goal.name] for goal in self._goals] for scores in front])
        return np.asarray(fitness[~np.isnan(fitness).any(axis=-1)])


def hypervolume(fitness: np.ndarray) -> float:
    """The volume between the origin and a front, where more is better."""
    if not len(fitness):
        return 0.0
    if fitness.shape[1] == 1:
        return float(fitness.max())
    return float(moocore.hypervolume(fitness, ref=np.zeros(fitness.shape[1]), maximise=True))
