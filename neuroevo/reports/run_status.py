"""A run's status in words and tables: what evolution added, its curve, and its front as a menu."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from neuroevo.reports.tables import Blocks, Row, TextTable, listing, number, with_margin
from neuroevo.storage.run_folder import Contrast, Curve, Estimate, Gain, Member, Reading, Status

MEMBERS_SHOWN = 20
POINTS_LISTED = 8
LONGEST_NAME = 40
RUNS_NAMED = 5


def interval_of(estimate: Estimate | None) -> Row:
    return {key: getattr(estimate, key, None) for key in Estimate.model_fields}


def champion_scores(status: Status, goal: str) -> dict[str, Row]:
    """On fresh seeds: its gain in that objective, its `net_score`, and its lead over the baseline."""
    gain, own, net = status.gain.get(goal), status.gain.get("net_score"), status.against_jude.get("net_score")
    return {
        "gain": interval_of(gain.difference if gain else None),
        "net_score": interval_of(own.champion if own else None) | {"mean": net.champion if net else None},
        "over_jude": interval_of(net.difference if net else None),
    }


def some_of(names: Sequence[str]) -> str:
    more = len(names) - RUNS_NAMED
    return listing([*names[:RUNS_NAMED], f"{more:,} more"] if more > 0 else names)


def front_cautions(states: Mapping[str, Status], where: Callable[[list[str]], str] = some_of) -> list[str]:
    """`where` makes words of the names of some runs."""
    found = []
    if outside := [name for name, state in states.items() if not state.within_limits]:
        found.append(
            f"Not all of the front is within the constraints in {where(outside)}. That is in training. "
            "On fresh seeds, the champion misses them only if all finalists do."
        )
    if undefined := [
        name
        for name, state in states.items()
        if any(None in each.objectives.values() for each in state.front)
    ]:
        found.append(
            f"The front has an undefined score in {where(undefined)}. "
            "That divides by zero or needs a metric that had no value, and it ranks last."
        )
    return found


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
    return TextTable(["bot", "matches spent", *dict.fromkeys([curve.objective, "net_score"])], rows, 1)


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
    return TextTable(["score", "untrained", "champion", "what evolution added"], rows, 1)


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
    return TextTable(["character", "id", *(front[0].objectives if front else ())], rows, 1)


def shown_members(status: Status) -> list[Member]:
    """A long front is thinned evenly, but keeps the champion and those that are best at something."""
    step, characters = -(-len(status.front) // MEMBERS_SHOWN) or 1, _characters(status)
    return [each for place, each in enumerate(status.front) if place % step == 0 or each.id in characters]


def more_members(status: Status) -> list[str]:
    """A note, if some are not shown."""
    more = len(status.front) - len(shown_members(status))
    return [f"The front has {more:,} more, which status --json lists."] if more else []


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


def champion_blocks(status: Status) -> Blocks:
    """What evolution added comes first, as a lead over a script may be all the work of hand-written rules."""
    if not status.finished:
        return []
    added: list[str | TextTable] = []
    for name, gain in list(status.gain.items())[:1]:
        added += (
            f"Evolution {gain_sentence(name, gain.difference, status.better.get(name, 'max'))}:",
            gain_table(status.gain),
        )
    against = f"Set against {baseline_name([status.baseline])} in its place, on fresh seeds"
    sentence = f"The champion is genome {status.champion}. {against}. This counts its hand-written rules too:"
    return [*added, sentence, baseline_table(status.baseline, "metric", status.against_jude)]


def baseline_table(baseline: str, heading: str, contrasts: Mapping[str, Contrast]) -> TextTable:
    rows = [
        [name, number(each.champion, "z.2f"), number(each.jude, "z.2f"), with_margin(dict(each.difference))]
        for name, each in contrasts.items()
    ]
    return TextTable([heading, "champion", baseline, "difference"], rows, 1)


def curve_blocks(curve: Curve) -> Blocks:
    sentence = "The leader on seeds that selection never sees, and other bots in its place:"
    return [sentence, curve_table(curve)] if curve.points else []


def front_blocks(name: str, status: Status) -> Blocks:
    if not status.front:
        return []
    sentence = f"The front, by its last training scores. Play a member as {name}#ID."
    notes = [*more_members(status), *front_cautions({name: status})]
    return [f"Digest: {status.digest}", sentence, menu_table(status), *notes]


def group_blocks(states: Mapping[str, Status]) -> Blocks:
    goals = list(dict.fromkeys(name for state in states.values() for name in list(state.better)[:1]))
    rows = []
    for name, state in states.items():
        gains, own = [champion_scores(state, goal)["gain"] for goal in goals], champion_scores(state, "")
        scores = map(with_margin, [*gains, own["net_score"], own["over_jude"]])
        rows.append([name, f"{state.generations_done}/{state.generations}", *scores])
    baseline = baseline_name(state.baseline for state in states.values() if state.generations_done)
    headings = [*(f"change in {goal}" for goal in goals), "champion's net_score", f"over {baseline}'s"]
    note = (
        "A change is from the untrained bot. Each 95% interval is over one run's matches, and another seed "
        "gives another champion. To judge settings, `compare` the folder."
    )
    return [TextTable(["run", "generations", *headings], rows, 1), note, *front_cautions(states)]
