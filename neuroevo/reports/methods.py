"""Runs as the repeats of one method: what they show together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from neuroevo.config.pools import Pool
from neuroevo.reports.run_history import RunHistory
from neuroevo.reports.run_status import (
    RUNS_NAMED,
    baseline_name,
    baseline_table,
    champion_scores,
    front_cautions,
    gain_sentence,
    interval_of,
    progress_of,
    some_of,
)
from neuroevo.reports.statistics import plain_mean
from neuroevo.reports.tables import Row, TextTable, number, with_margin
from neuroevo.storage.catalog import typed_path
from neuroevo.storage.run_folder import Curve, Estimate, Point, Reading
from neuroevo.storage.run_groups import distinct, methods_in, runs_in


def read_methods(given: Path | Pool) -> dict[str, list[RunHistory]]:
    if isinstance(given, Path):
        return {name: list(map(RunHistory.read, runs)) for name, runs in methods_in(given).items()}
    histories = [RunHistory.read(run) for each in given.members for run in runs_in(typed_path(str(each)))]
    paths = [str(each.run.path) for each in histories]
    for path, each in zip(paths, histories, strict=True):
        if each.objectives != histories[0].objectives:
            raise given.error(f"{paths[0]} and {path} have different objectives. Report them as two methods.")
    given.check(paths, [each.status.digest or each.run.path.resolve() for each in histories])
    return {given.name: histories}


class Method:
    """One run, or several with the same objectives."""

    def __init__(self, name: str, histories: list[RunHistory]) -> None:
        self.name, self.histories, self.objectives = name, histories, histories[0].objectives
        names = [each.run.path.absolute().name for each in histories]
        if len(set(names)) < len(names):  # pooled runs may all be called seed-0
            names = distinct([str(each.run.path) for each in histories])
        self.runs = dict(zip(names, histories, strict=True))
        self.finished = {name: each for name, each in self.runs.items() if each.status.finished}

    @cached_property
    def curve(self) -> Curve:
        """The mean over the runs that have begun.

        It has only the points that all share, or a change of runs would pass for learning.
        """
        curves = alike([each.curve for each in self.histories if each.curve.points])
        points, baselines = defaultdict(list), defaultdict(list)
        for curve in curves:
            for point in curve.points:
                points[point.generation, point.matches].append(point)
            for name, score in curve.baselines.items():
                baselines[name].append(score)
        return Curve(
            objective=curves[0].objective if curves else "",
            points=tuple(
                Point(generation=generation, matches=matches, **_pooled(found))
                for (generation, matches), found in sorted(points.items())
                if len(found) == len(curves)
            ),
            baselines={name: Reading(**_pooled(found)) for name, found in baselines.items()},
        )

    def mean(self, score: str) -> Row:
        """Of one of the `champion_scores`."""
        goal = self.objectives[0].name
        return _across(champion_scores(each.status, goal)[score] for each in self.finished.values())

    def cautions(self) -> list[str]:
        def where(names: Sequence[str]) -> str:
            return self.name if len(self.runs) == 1 else f"{some_of(names)} of {self.name}"

        going = [name for name in self.runs if name not in self.finished]
        found = [f"Not finished, and so without a champion: {where(going)}."] if going else []
        found += front_cautions({name: each.status for name, each in self.runs.items()}, where)
        return found + [text for each in self.histories for text in each.cautions][:RUNS_NAMED]

    def results(self) -> TextTable:
        """Champions against the baseline: each metric of one run, or the `net_score` of each of several."""
        first = self.histories[0].status
        if len(self.runs) == 1:
            return baseline_table(first.baseline, "metric", first.against_jude)
        scores = {name: each.status.against_jude["net_score"] for name, each in self.finished.items()}
        return baseline_table(first.baseline, "run", scores)

    def verdicts(self, in_training: list[Row]) -> Iterator[str]:
        """What evolution added comes first, as a lead over a script may be all the work of its own rules.

        `in_training` is the survivors' mean on the first objective, by generation.
        """
        count, goal = len(self.finished), self.objectives[0]
        whose, spread = (
            ("the champion's", "its matches") if count == 1 else ("the champions'", f"{count} runs")
        )
        interval = f"(95% interval, across {spread})"
        if (gain := self.mean("gain"))["high"] is not None:
            change = gain_sentence(goal.name, Estimate(**gain), goal.direction)
            yield f"In {self.name}, evolution {change} {interval}."
        elif progress := progress_of(self.curve):
            yield f"In {self.name}, the leader has {progress}."
        elif in_training:
            ends = in_training[0], in_training[-1]
            first, last = (f"{number(row['mean'])} in generation {row['generation']}" for row in ends)
            yield f"In {self.name}, the survivors' mean {goal.name} went from {first} to {last}."
        else:
            yield f"{self.name} has not finished a generation."
        if count:
            gap = with_margin(self.mean("over_jude"))
            yield (
                f"In {self.name}, {whose} net_score less {_baseline_of([self])}'s, on fresh seeds, is {gap} "
                f"{interval}. That counts its hand-written rules too."
            )


def summary_table(methods: Sequence[Method]) -> TextTable:
    rows = [
        [
            method.name,
            f"{len(method.finished)} of {len(method.runs)}",
            f"{sum(each.status.matches_played for each in method.histories):,}",
            method.objectives[0].name,
            *(with_margin(method.mean(score)) for score in ("gain", "net_score", "over_jude")),
        ]
        for method in methods
    ]
    headings = "objective", "change from untrained", "champions' net_score", f"over {_baseline_of(methods)}'s"
    return TextTable(["method", "runs finished", "matches", *headings], rows)


def unseen_of(methods: Sequence[Method]) -> dict[str, Curve]:
    """By name, the curves of those that have one."""
    curves = {each.name: each.curve for each in methods if each.curve.points}
    return dict(zip(curves, alike(list(curves.values())), strict=True))


def alike(curves: list[Curve]) -> list[Curve]:
    """With one objective. Those that differ in theirs have only `net_score` in common."""

    def by_net_score(reading: Reading) -> Row:
        return dict(reading) | {"objective": interval_of(reading)}

    if len({each.objective for each in curves}) == 1:
        return curves
    return [
        Curve(
            objective="net_score",
            points=tuple(Point(**by_net_score(each)) for each in curve.points),
            baselines={name: Reading(**by_net_score(each)) for name, each in curve.baselines.items()},
        )
        for curve in curves
    ]


def _baseline_of(methods: Sequence[Method]) -> str:
    return baseline_name(each.status.baseline for method in methods for each in method.finished.values())


def _pooled(found: Sequence[Reading]) -> Row:
    scores = [interval_of(each.objective) for each in found if each.objective]
    return _across(map(interval_of, found)) | {
        "objective": _across(scores) if len(scores) == len(found) else None
    }


def _across(estimates: Iterable[Row]) -> Row:
    """The mean of those that have one. One run has no spread, so it keeps the interval of its matches."""
    known = [each for each in estimates if each["mean"] is not None]
    return known[0] if len(known) == 1 else plain_mean([each["mean"] for each in known]).interval
