"""Scott's companions beside each simulated player: their predictions, overlap and pace."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena import COMPANION, PLAYER, Match, Setup
from neuroevo.api.values import describe_match
from neuroevo.config.bots import load_bot, simulated_players
from neuroevo.contrib.activities import Activity, Episode
from neuroevo.contrib.imagination import Witness
from neuroevo.contrib.prediction import ACTIVITIES, Examples, Method, examples_of
from neuroevo.executors.factory import start_workers
from neuroevo.executors.jobs import Stage, Task
from neuroevo.reports.statistics import Finding, Sample, difference, mean_of
from scripts.results.lab import Lab
from scripts.sections import FRESH, table

BOTS = "complementary", "mimic"
ALL = "all"


class Guesses(NamedTuple):
    """Of the player's changes of activity, how many each way of guessing got right."""

    changes: int
    model: int
    commonest: int
    commonest_other: int  # than the present activity


class Verdict(NamedTuple):
    player: str
    method: Method
    witnessed: Guesses  # over all that the player did
    perceived: Guesses  # over what the companion made of it
    moments: int  # decisions at which both had an activity
    duplicated: int
    both_fighting: int
    seconds: list[float]  # of processor time for each decision, with the engine's ticks up to the next


Verdicts = dict[str, list[Verdict]]
"""For each player, and for them all."""


def scott(lab: Lab) -> None:
    ours, mimics = (_play(lab, name) for name in BOTS)
    print("Predicting the next activity, over all that the player did:\n")
    _prediction(ours, lambda verdict: verdict.witnessed)
    print("Predicting the next activity, over what the companion perceived of it:\n")
    _prediction(ours, lambda verdict: verdict.perceived)
    print("The share of time in the same activity as the player:\n")
    _duplication(ours, mimics, lambda verdict: (verdict.duplicated, verdict.moments))
    print("The same, leaving out the time in which both are fighting:\n")
    _duplication(
        ours, mimics, lambda each: (each.duplicated - each.both_fighting, each.moments - each.both_fighting)
    )
    print("Processor time for a decision of `complementary`, in ms:\n")
    table(["Beside", "Decisions", "Median", "99th percentile", "Worst"], map(_pace, ours.items()))


def _play(lab: Lab, name: str) -> Verdicts:
    bot, found = load_bot(name), Verdicts()
    spec, seeds = describe_match([bot]), range(FRESH, FRESH + lab.count(20))

    def task() -> Task[None]:
        for player in simulated_players()[: 1 if lab.trial else None]:
            found[f"`{player.name}`"] = yield Stage(judge, spec.setup((bot, player)), seeds, 1)

    with start_workers(lab.workers) as scheduler:
        scheduler.drive([task()])
    return found | {ALL: [verdict for verdicts in found.values() for verdict in verdicts]}


def judge(setup: Setup, seed: int) -> Verdict:
    """The model is judged as it stood before the match, so it has seen none of what it is asked."""
    match = Match(setup, seed)
    companion = match.pilots[COMPANION].instance
    learnt = companion.predictor.examples
    method = companion.predictor.method
    fitted = companion.predictor.fitted
    ours, theirs = Witness(match, COMPANION), Witness(match, PLAYER)
    pairs, seconds = [], []
    while not match.over:
        alive, start = match.agents[COMPANION].alive, time.thread_time()
        match.step(setup.rules.ticks_per_decision)
        if alive:
            seconds.append(time.thread_time() - start)
        ours.look()
        theirs.look()
        if ours.activity and theirs.activity:
            pairs.append((ours.activity, theirs.activity))

    def guesses(episodes: Sequence[Episode]) -> Guesses:
        asked = examples_of(episodes, companion.predictor.ahead)
        return count_right(learnt, asked, method, fitted)

    return Verdict(
        setup.team[PLAYER].name,
        method,
        guesses(theirs.episodes),
        guesses(companion.awareness.observer.episodes),
        len(pairs),
        sum(one == other for one, other in pairs),
        pairs.count((Activity.FIGHT, Activity.FIGHT)),
        seconds,
    )


def count_right(learnt: Examples, asked: Examples, method: Method, fitted: object) -> Guesses:
    if fitted is None or not len(asked):
        return Guesses(0, 0, 0, 0)
    first, second = np.argsort(-np.bincount(learnt[:, -1], minlength=len(ACTIVITIES)), kind="stable")[:2]
    guessed = (
        method.chances(fitted, asked).argmax(axis=1),
        first,
        np.where(asked[:, 0] == first, second, first),
    )
    return Guesses(len(asked), *(int((guess == asked[:, -1]).sum()) for guess in guessed))


def _prediction(found: Verdicts, part: Callable[[Verdict], Guesses]) -> None:
    def row(player: str, verdicts: list[Verdict]) -> list[str]:
        changes, *counts = zip(*map(part, verdicts), strict=True)
        model, commonest, other = (_sample(zip(right, changes, strict=True)) for right in counts)
        strata = _strata(verdicts)
        shares = [_percent(mean_of(sample, strata)) for sample in (model, commonest, other)]
        gains = [_percent(difference(model, sample, strata), "+") for sample in (commonest, other)]
        return [player, "" if player == ALL else ", ".join(verdicts[0].method), *shares, *gains]

    headings = ["Right, %", "Commonest", "Commonest other", "Gain over commonest", "Gain over other"]
    table(["Beside", "Model", *headings], (row(*each) for each in found.items()))


def _duplication(ours: Verdicts, mimics: Verdicts, parts: Callable[[Verdict], tuple[int, int]]) -> None:
    def row(player: str) -> list[str]:
        a, b = (_sample(map(parts, found[player])) for found in (ours, mimics))
        strata = _strata(ours[player])
        shares = [_percent(mean_of(sample, strata)) for sample in (a, b)]
        return [player, *shares, _percent(difference(a, b, strata), "+")]

    table(["Beside", *(f"`{name}`, %" for name in BOTS), "Difference"], map(row, ours))


def _pace(found: tuple[str, list[Verdict]]) -> list[str]:
    player, verdicts = found
    times = np.sort(1000 * np.concatenate([verdict.seconds for verdict in verdicts]))
    # Decisions within a match are alike, so the median's interval resamples whole matches.
    picks = np.random.default_rng(0).integers(len(verdicts), size=(200, len(verdicts)))
    each = [np.array(verdict.seconds) for verdict in verdicts]
    medians = [1000 * np.median(np.concatenate([each[match] for match in pick])) for pick in picks]
    low, high = np.percentile(medians, [2.5, 97.5])
    median = f"{np.median(times):.2f} ({low:.2f} to {high:.2f})"
    return [player, f"{len(times):,}", median, f"{np.percentile(times, 99):.1f}", f"{times[-1]:.1f}"]


def _strata(verdicts: list[Verdict]) -> NDArray[np.int64]:
    return np.unique([verdict.player for verdict in verdicts], return_inverse=True)[1]


def _sample(ratios: Iterable[tuple[int, int]]) -> Sample:
    """From each match's amount and weight."""
    amounts, weights = np.array(list(ratios), float).T
    return Sample(amounts[None], weights[None])


def _percent(finding: Finding, sign: str = "") -> str:
    value, low, high = ("?" if each is None else f"{100 * each:{sign}.1f}" for each in finding[:3])
    return f"{value} ({low} to {high})"


SECTIONS = [scott]
