"""The tables of a run's status: its curve, and its front as a menu of characters."""

from neuroevo.formats.run.curve import Curve
from neuroevo.formats.run.run_folder import Status
from neuroevo.reports.html import TextTable, listing, number, with_margin

MEMBERS_SHOWN = 20
POINTS_LISTED = 8
LONGEST_NAME = 40


def curve_table(curve: Curve) -> TextTable:
    """A long curve is thinned evenly, and keeps its ends."""
    last = len(curve.points) - 1
    shown = sorted({round(last * step / (POINTS_LISTED - 1)) for step in range(POINTS_LISTED)})
    rows = [
        [f"generation {point.generation}", f"{point.matches:,}", with_margin(dict(point))]
        for point in (curve.points[place] for place in shown)
    ]
    rows += [[name, "", with_margin(dict(score))] for name, score in curve.baselines.items()]
    return TextTable(["bot", "matches spent", "net_score"], rows)


def menu_table(status: Status) -> TextTable:
    """A long front is thinned evenly, but keeps those that are best at something."""
    front, characters = status.front, _characters(status)
    step = -(-len(front) // MEMBERS_SHOWN) or 1
    shown = [each for place, each in enumerate(front) if place % step == 0 or each.id in characters]
    rows = [
        [characters.get(each.id, "in between"), str(each.id), *map(number, each.objectives.values())]
        for each in shown
    ]
    return TextTable(["character", "id", *(front[0].objectives if front else ())], rows)


def _characters(status: Status) -> dict[int, str]:
    virtues: dict[int, list[str]] = {}
    for name, direction in status.better.items():
        scores = {each.id: score for each in status.front if (score := each.objectives[name]) is not None}
        if scores:
            best = (max if direction == "max" else min)(scores, key=scores.__getitem__)
            place = list(status.front[0].objectives).index(name) + 1
            virtues.setdefault(best, []).append(name if len(name) <= LONGEST_NAME else f"objective {place}")
    return {member: f"best at {listing(names)}" for member, names in virtues.items()}
