"""The learning curve on seeds that selection never sees, of one run or of a method's repeats."""

from collections import defaultdict
from collections.abc import Sequence

from neuroevo.formats.run.curve import Curve, Point
from neuroevo.formats.run.run_folder import Estimate
from neuroevo.reports.statistics import plain_mean


def pooled(curves: Sequence[Curve]) -> Curve:
    """The mean over the runs that have begun, with the interval across them.

    It has only the points that all share, or a change of runs would pass for learning.
    """
    points, baselines = defaultdict(list), defaultdict(list)
    for curve in curves:
        for point in curve.points:
            points[point.generation, point.matches].append(point)
        for name, score in curve.baselines.items():
            baselines[name].append(score)
    return Curve(
        points=tuple(
            Point(generation=generation, matches=matches, **_across(found))
            for (generation, matches), found in sorted(points.items())
            if len(found) == sum(bool(curve.points) for curve in curves)
        ),
        baselines={name: Estimate(**_across(found)) for name, found in baselines.items()},
    )


def _across(found: Sequence[Estimate]) -> dict[str, float]:
    if len(found) == 1:
        return found[0].model_dump(include={"mean", "low", "high"})
    mean = plain_mean([each.mean for each in found])
    return dict(Estimate.model_validate({"mean": mean.value, "low": mean.low, "high": mean.high}))
