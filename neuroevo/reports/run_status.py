"""The tables of a run's status: its curve, and its front as a menu of characters."""

from collections.abc import Iterable, Mapping

from neuroevo.reports.tables import TextTable, listing, number, with_margin
from neuroevo.storage.run_folder import Curve, Estimate, Gain, Member, Reading, Status

MEMBERS_SHOWN = 20
POINTS_LISTED = 8
LONGEST_NAME = 40
CHOOSING = "That is in training. A champion is chosen on fresh seeds, and meets them if any finalist does."


def baseline_name(baselines: Iterable[str]) -> str:
    """What a sentence calls the bots that some champions are set against."""
    name, *others = set(baselines) or {"jude"}
    return "the baseline" if others else {"jude": "Jude"}.get(name, name)


def curve_table(curve: Curve) -> TextTable:
    """A long curve is thinned evenly, and keeps its ends."""

    def scores(reading: Reading) -> list[str]:
        by_name = {curve.objective: reading.objective, "net_score": reading}
        return [with_margin(dict(each)) if each else number(None) for each in by_name.values()]

    last = len(curve.points) - 1
    shown = sorted({round(last * step / (POINTS_LISTED - 1)) for step in range(POINTS_LISTED)})
    rows = [
        [
            f"generation {point.generation}" if point.generation else "untrained",
            f"{point.matches:,}",
            *scores(point),
        ]
        for point in (curve.points[place] for place in shown)
    ]
    rows += [[name, "", *scores(reading)] for name, reading in curve.baselines.items()]
    return TextTable(["bot", "matches spent", *dict.fromkeys([curve.objective, "net_score"])], rows)


def progress_of(curve: Curve) -> str:
    """In a few words. Empty if the curve has no two scores yet."""
    first, last = (curve.points[0], curve.points[-1]) if curve.points else (None, None)
    if first is last or not (first and first.objective and last and last.objective):
        return ""
    name = curve.objective if len(curve.objective) <= LONGEST_NAME else "objective"
    start = f"in generation {first.generation}" if first.generation else "untrained"
    before, now = (with_margin(dict(each)) for each in (first.objective, last.objective))
    return f"unseen {name} {now}, from {before} {start}"


def gain_table(gains: Mapping[str, Gain]) -> TextTable:
    rows = [
        [name, *(with_margin(dict(each)) for each in (gain.untrained, gain.champion, gain.difference))]
        for name, gain in gains.items()
    ]
    return TextTable(["score", "untrained", "champion", "what evolution added"], rows)


def gain_sentence(name: str, gap: Estimate, direction: str) -> str:
    worse, better = (gap.high < 0, gap.low > 0) if direction == "max" else (gap.low > 0, gap.high < 0)
    verdict = "a real gain" if better else "a real loss" if worse else "which cannot be told from no change"
    change = with_margin(dict(gap))
    return f"changed {name} by {'+' if gap.mean > 0 else ''}{change} from the untrained bot, {verdict}"


def menu_table(status: Status) -> TextTable:
    front, characters = status.front, _characters(status)
    rows = [
        [characters.get(each.id, "in between"), str(each.id), *map(number, each.objectives.values())]
        for each in shown_members(status)
    ]
    return TextTable(["character", "id", *(front[0].objectives if front else ())], rows)


def shown_members(status: Status) -> list[Member]:
    """A long front is thinned evenly, but keeps the champion and those that are best at something."""
    step, characters = -(-len(status.front) // MEMBERS_SHOWN) or 1, _characters(status)
    return [each for place, each in enumerate(status.front) if place % step == 0 or each.id in characters]


def _characters(status: Status) -> dict[int, str]:
    virtues: dict[int, list[str]] = {}
    for name, direction in status.better.items():
        scores = {each.id: score for each in status.front if (score := each.objectives[name]) is not None}
        if scores:
            best = (max if direction == "max" else min)(scores, key=scores.__getitem__)
            place = list(status.front[0].objectives).index(name) + 1
            virtues.setdefault(best, []).append(name if len(name) <= LONGEST_NAME else f"objective {place}")
    characters = {member: f"best at {listing(names)}" for member, names in virtues.items()}
    if status.champion is not None:
        characters[status.champion] = f"champion, {characters.get(status.champion, 'in between')}"
    return characters
