"""Choosing a moment of a match to show each finding by, in as few matches as will do."""

from collections import Counter
from typing import NamedTuple

from arena import Outcome
from neuroevo.formats.recording import Recording
from neuroevo.reports.explanation.findings import Findings

Key = tuple[str, object]
"""The kind of finding, and which one."""

_MOST_TELLING_FIRST = sorted(Outcome, reverse=True)


class Moment(NamedTuple):
    seed: int
    frame: int


def moments_of(findings: Findings) -> dict[Key, Moment]:
    """For a rule, one at which it acts, or comes closest to. For a leaf, one at which it is right."""
    ticks: dict[Key, dict[int, int]] = {}
    for place, entry in enumerate(findings.entries):
        if entry.rule.do:
            best = next(outcome for outcome in _MOST_TELLING_FIRST if findings.outcomes[place, outcome])
            found = ((each.seed, int(each.moments[place, best])) for each in findings.examination.watched)
            ticks["rule", place] = {seed: tick for seed, tick in found if tick >= 0}
    for place, leaf in enumerate(findings.tree.leaves if findings.tree else ()):
        ticks["leaf", place] = leaf.moments
    moments: dict[Key, Moment] = {}
    while seeds := Counter(seed for key in ticks if key not in moments for seed in ticks[key]):
        ((seed, _),) = seeds.most_common(1)
        moments = {key: Moment(seed, found[seed]) for key, found in ticks.items() if seed in found} | moments
    return moments


def parting_frame(one: Recording, other: Recording) -> int:
    """The first at which the two companions act differently, or 0 if they never do."""
    tracks = (each.agents[0].track for each in (one, other))
    ours, theirs = (zip(each.x, each.y, each.ammo, strict=True) for each in tracks)
    return next((frame for frame, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b), 0)
