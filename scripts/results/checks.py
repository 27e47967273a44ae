"""Whether the game and the statistics can be trusted."""

from dataclasses import replace
from typing import Any

import numpy as np

from arena import METRICS, usual_metrics
from neuroevo.config.bots import simulated_players
from neuroevo.reports.statistics import Sample, difference, holm, mean_of
from neuroevo.storage.catalog import shipped
from scripts.results.lab import Floats, Lab, interval, most_stuck, net_scores, print_means
from scripts.sections import table

FLAG_TEAMS = {
    "`runner` and `keeper`": (["runner", "keeper"], []),
    "Two `filler`s": (["filler", "filler"], []),
    "The first, with no half time": (["runner", "keeper"], ["ctf.half_time_from=0"]),
}


def skill(lab: Lab) -> None:
    def row(name: str) -> list[str]:
        net = lab.duel(name, "native", 400)
        return [f"`{name}`", f"{(net > 0).mean():.1%}", f"{(net < 0).mean():.1%}", interval(net)]

    names = ["idle", "jude", "native-1", "native-3", "native", "native-7", "veteran", "duellist"]
    table(["Two of", "Won", "Lost", "`net_score`"], map(row, names))


def stuck(lab: Lab) -> None:
    names = ["jude", "ethan", "hybrid", "native-0", "native", "native-7", "veteran"]
    names += [player.name for player in simulated_players()]
    for level in shipped("map"):
        share, name = max((most_stuck(lab.match([name, name], None, 400, map=level)), name) for name in names)
        print(f"On `{level}`: {share:.3%} at most, in the matches of `{name}`.")
    teams = ["jude", "ethan"], ["native", "veteran"]
    share = max(most_stuck(lab.match(*teams, 10, map=f"generated-{seed}")) for seed in range(lab.count(100)))
    print(f"On generated maps: {share:.2%} at most.\n")


def ends(lab: Lab) -> None:
    """Two equal teams play for flags."""

    def played(name: str, level: str, matches: int) -> Floats:
        """For each match: 1, 0 or -1 for the team at the first end, and whether there was a capture."""
        team, rules = FLAG_TEAMS[name]
        found = lab.match(team, team, matches, map=level, rules=rules, mode="ctf")
        won = np.sign(net_scores(found)) * [-1 if match["seed"] % 2 else 1 for match in found]
        return np.array([won, [any(match["score"]) for match in found]])

    def cell(name: str, level: str) -> str:
        won, scored = played(name, level, 1000)
        return f"{interval(won)}, captures in {scored.mean():.0%}"

    rows = ([f"`{level}`", *(cell(name, level) for name in FLAG_TEAMS)] for level in shipped("map"))
    table(["The first end's lead on", *FLAG_TEAMS], rows)
    for name in FLAG_TEAMS:
        found = np.array([played(name, f"generated-{seed}", 200) for seed in range(lab.count(30))])
        won, scored = found[:, 0], found[:, 1].mean(axis=1)
        spread = np.sqrt((won.mean(axis=1) ** 2).mean())
        noise = np.sqrt(won.var(axis=1).mean() / won.shape[1])
        print(f"{name}, on generated maps: a root mean square of {spread:.3f}, and {noise:.3f} by chance.")
        print(f"Captures in {scored.mean():.0%} of matches, and in at least {scored.min():.0%}.\n")


def physics(lab: Lab) -> None:
    """The same seeds under both, beside every simulated player on every map."""
    metrics = ["net_score", "together", "seen", "crowding", "player_share", "collisions", "stuck"]
    for name in "compiled", "pymunk":
        print(f"With {name} physics:\n")
        print_means(lab.compare(["jude", "ethan", "hybrid"], 960, physics=name, metrics=metrics))


def calibration(lab: Lab) -> None:
    """Compare a bot with itself on independent seeds, where every finding is a false one."""
    metrics = [name for name in usual_metrics() if name not in ("seconds", "stuck")]
    # A comparison needs a second bot, and `idle` is the cheapest. Workers would take longer to start.
    sides = [
        replace(lab, workers=1).compare(["hybrid", "idle"], 96, seconds=60, seed=seed).trials
        for seed in range(2 * lab.count(200))
    ]
    strata = sides[0].plan.strata(sides[0].done)
    p_values, rates = [], {}
    for name in metrics:
        truth = METRICS[name].mean(np.concatenate([side.tallies(0)[0] for side in sides]))
        samples = [Sample.of(METRICS[name], side.tallies(0)) for side in sides]
        means: list[Any] = [mean_of(sample, strata) for sample in samples]
        p_values.append(
            [difference(a, b, strata).p for a, b in zip(samples[::2], samples[1::2], strict=True)]
        )
        covered = [each.low is not None and each.low <= truth <= each.high for each in means]
        rates[name] = [np.mean(list(map(_is_finding, p_values[-1]))), np.mean(covered)]
    rates["all metrics"] = np.mean(list(rates.values()), axis=0)
    rows = ([name, *(f"{share:.1%}" for share in shares)] for name, shares in rates.items())
    table(["Metric", "Uncorrected p < 0.05", "Coverage"], rows)
    false = np.mean([any(map(_is_finding, holm(family))) for family in zip(*p_values, strict=True)])
    print(f"Comparisons with any finding after correction: {false:.1%}\n")


def _is_finding(p: float | None) -> bool:
    return p is not None and p < 0.05


SECTIONS = [skill, stuck, ends, physics, calibration]
