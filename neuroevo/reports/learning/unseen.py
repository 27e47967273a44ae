"""The learning curve on seeds that selection never sees, of one run or of a method's repeats."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from neuroevo.formats.run.curve import Curve, Point, Reading
from neuroevo.formats.run.run_folder import Estimate
from neuroevo.reports.statistics import plain_mean


def pooled(curves: Sequence[Curve]) -> Curve:
    """The mean over the runs that have begun, with the interval across them.

    It has only the points that all share, or a change of runs would pass for learning.
    """
    if len({curve.objective for curve in curves if curve.points}) > 1:
        curves = list(map(by_net_score, curves))
    points, baselines = defaultdict(list), defaultdict(list)
    for curve in curves:
        for point in curve.points:
            points[point.generation, point.matches].append(point)
        for name, score in curve.baselines.items():
            baselines[name].append(score)
    return Curve(
        objective=next((curve.objective for curve in curves if curve.points), ""),
        points=tuple(
            Point(generation=generation, matches=matches, **_pooled(found))
            for (generation, matches), found in sorted(points.items())
            if len(found) == sum(bool(curve.points) for curve in curves)
        ),
        baselines={name: Reading(**_pooled(found)) for name, found in baselines.items()},
    )


def by_net_score(curve: Curve) -> Curve:
    """For runs with different objectives, which have only that in common."""

    def turned(reading: Reading) -> dict[str, Any]:
        return dict(reading) | {"objective": across([reading])}

    points = tuple(Point(**turned(each)) for each in curve.points)
    baselines = {name: Reading(**turned(each)) for name, each in curve.baselines.items()}
    return Curve(objective="net_score", points=points, baselines=baselines)


def _pooled(found: Sequence[Reading]) -> dict[str, Any]:
    scores = [each.objective for each in found if each.objective]
    return dict(across(found)) | {"objective": across(scores) if len(scores) == len(found) else None}


def across(found: Sequence[Estimate]) -> Estimate:
    """The mean of some runs. One has no spread, so it keeps the interval across its matches."""
    if len(found) == 1:
        return Estimate(**found[0].model_dump(include=set(Estimate.model_fields)))
    mean = plain_mean([each.mean for each in found])
    return Estimate.model_validate({"mean": mean.value, "low": mean.low, "high": mean.high})
