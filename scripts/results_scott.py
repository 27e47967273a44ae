"""The section of results.py that measures `complementary` and `mimic` beside each simulated player."""

from collections.abc import Callable, Iterable

import numpy as np

from arena.game_rules import GameRules
from arena.maps.bake import bake
from arena.sim.match import Setup
from measuring import table
from neuroevo.config.bots import load_bot, simulated_players
from neuroevo.executors.jobs import Stage, Task
from neuroevo.executors.scheduler import Scheduler
from neuroevo.levels.map_reader import load_map
from neuroevo.reports.statistics import Finding, Sample, difference, mean_of
from neuroevo.storage.catalog import DEFAULT_MAP, DEFAULT_OPPONENT
from scott_judging import Guesses, Verdict, judge

SEEDS = range(1_000_000, 1_000_020)  # none is among those that the bots learn from
BOTS = "complementary", "mimic"
ALL = "all"

Verdicts = dict[str, list[Verdict]]
"""For each player, and for them all."""


def scott(scheduler: Scheduler) -> None:
    ours, mimics = (_play(scheduler, name) for name in BOTS)
    print(f"{len(SEEDS)} matches beside each player, on {DEFAULT_MAP}, against two `{DEFAULT_OPPONENT}`.\n")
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


def _play(scheduler: Scheduler, name: str) -> Verdicts:
    level, opponents = bake(load_map(DEFAULT_MAP), GameRules().radius), (load_bot(DEFAULT_OPPONENT),) * 2
    found: Verdicts = {}

    def task() -> Task[None]:
        for player in simulated_players():
            setup = Setup(level, (load_bot(name), player), opponents)
            found[f"`{player.name}`"] = yield Stage(judge, setup, SEEDS, 1)

    scheduler.drive([task()])
    return found | {ALL: [verdict for verdicts in found.values() for verdict in verdicts]}


def _prediction(found: Verdicts, part: Callable[[Verdict], Guesses]) -> None:
    def row(player: str, verdicts: list[Verdict]) -> list[str]:
        changes, *counts = zip(*map(part, verdicts), strict=True)
        model, commonest, other = (_sample(zip(right, changes, strict=True)) for right in counts)
        strata = np.arange(len(verdicts)) // len(SEEDS)
        shares = [_percent(mean_of(sample, strata)) for sample in (model, commonest, other)]
        fitness = [_percent(difference(model, sample, strata), "+") for sample in (commonest, other)]
        return [player, "" if player == ALL else ", ".join(verdicts[0].method), *shares, *fitness]

    headings = ["Right, %", "Commonest", "Commonest other", "Gain over commonest", "Gain over other"]
    table(["Beside", "Model", *headings], (row(*each) for each in found.items()))


def _duplication(ours: Verdicts, mimics: Verdicts, parts: Callable[[Verdict], tuple[int, int]]) -> None:
    def row(player: str) -> list[str]:
        a, b = (_sample(map(parts, found[player])) for found in (ours, mimics))
        strata = np.arange(len(ours[player])) // len(SEEDS)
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


def _sample(ratios: Iterable[tuple[int, int]]) -> Sample:
    """From each match's amount and weight."""
    amounts, weights = np.array(list(ratios), float).T
    return Sample(amounts[None], weights[None])


def _percent(finding: Finding, sign: str = "") -> str:
    value, low, high = ("?" if each is None else f"{100 * each:{sign}.1f}" for each in finding[:3])
    return f"{value} ({low} to {high})"
