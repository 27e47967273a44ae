"""The sections of results.py on evolving for companionship."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.stats import ttest_ind

from arena.bots.bot import Bot
from measuring import FRESH, champion, compared, finished, outcome, play, sample, signed, table
from neuroevo.config.bots import load_bot, simulated_players
from neuroevo.executors.scheduler import Scheduler
from neuroevo.reports.comparison import metrics_table
from neuroevo.reports.statistics import Finding, Sample, difference, plain_mean
from neuroevo.reports.tables import select, with_margin
from neuroevo.storage.catalog import CONFIGS
from neuroevo.storage.run_groups import runs_in

REPEATS = 5
SCRIPTED = CONFIGS / "experiments/bots/scripted-teammate.toml"
HAND_CODED = [
    "jude",
    "base",
    "cautious",
    "support",
    "aggressive",
    "adaptive",
    "utility",
    "utility-channels",
    "stock",
    "mimic",
    "complementary",
]
CHANGES = {
    "None": [],
    "Speciated NEAT, in place of NSGA-II": ["selection=speciated"],
    "Up to three modules": ["breeding.modules=3"],
    "Fixed rules, in place of tuned": ["breeding.tune=false"],
    "One partner, in place of four": ["partners=[rusher]"],
    "Racing, in place of fixed trials": ["racing=true"],
    "Stock footwork alone, with no network": [f"bot={SCRIPTED}"],
}
UNSEEN = {"partners": ["native", "naive"], "maps": [f"generated-{seed}" for seed in range(12)]}
"""Neither trained on nor held out, so that these results can choose defaults and leave those untouched."""


def ingredients(scheduler: Scheduler) -> None:
    def worths(changes: list[str]) -> Any:
        bots = [
            load_bot(str(run.path)) for run in runs_in(finished(scheduler, "ingredients", changes, REPEATS))
        ]
        means = compared(scheduler, bots, "native", 480, metrics=["net_score", "together"], **UNSEEN).means
        net, together = (
            np.array([row["mean"] for row in select(means, metric=name)])
            for name in ("net_score", "together")
        )
        return net + 20 * together, net, together

    def row(name: str) -> list[str]:
        found = usual if name == "None" else worths(CHANGES[name])
        means = [with_margin({"mean": each.value, "high": each.high}) for each in map(plain_mean, found)]
        low, high = ttest_ind(found[0], usual[0], equal_var=False).confidence_interval()
        gain = f"{(low + high) / 2:+.2f} ({low:+.2f} to {high:+.2f})"
        return [name, *means, "" if name == "None" else gain]

    usual = worths([])
    table(["Change", "Worth", "`net_score`", "`together`", "Gain in worth"], map(row, CHANGES))


def companion(scheduler: Scheduler) -> None:
    held_out = {"partners": [each.name for each in simulated_players() if each.held_out], "maps": ["warren"]}
    metrics = ["net_score", "together", "seen", "crowding", "player_share", "kills", "kill_steals", "jumps"]
    names = ["jude", "ethan", "hybrid", "companion", "sidekick"]
    found = compared(scheduler, names, "native", 2000, metrics=metrics, **held_out)
    table(*metrics_table(found.to_json()))

    def gap(metric: str, other: str, share: float) -> str:
        ours, theirs = (sample(found, name, metric) for name in ("companion", other))
        return signed(difference(ours, Sample(share * theirs.amounts, theirs.weights)))

    aims = [
        ("together", "jude", 1),
        ("seen", "jude", 1),
        ("net_score", "ethan", 1),
        ("crowding", "jude", 0.5),
        ("kill_steals / kills", "hybrid", 0.5),
    ]
    table(
        ["Metric", "`companion`", "Against", "Difference"],
        (
            [
                f"`{metric}`",
                f"{sample(found, 'companion', metric).mean:.3f}",
                f"{share:g} x `{other}`",
                gap(metric, other, share),
            ]
            for metric, other, share in aims
        ),
    )

    changes = (
        f"bot={CONFIGS / 'experiments/bots/tunable-jude.toml'}",
        "objectives=[net_score]",
        "generations=20",
    )
    tuned = replace(champion(scheduler, "ingredients", *changes), name="tuned jude")
    print(f"The tuned Jude: {dict(tuned.terms)}\n")
    rivals: list[Bot | str] = [tuned, *HAND_CODED]
    ranked = compared(scheduler, ["companion", *rivals], "native", 400, metrics=["net_score"], **held_out)
    pairs = sorted(select(ranked.pairs, subset="all", a="companion"), key=lambda pair: pair["difference"])
    table(
        ["Hand-coded", "`companion` is ahead by"],
        ([pair["b"], signed(Finding(pair["difference"], pair["low"], pair["high"]), 1)] for pair in pairs),
    )

    bare = replace(load_bot(str(SCRIPTED)).with_numbers(load_bot("companion").numbers), name="no network")
    twins = compared(scheduler, ["companion", bare], "native", 2000, metrics=metrics[:2], **held_out)
    table(*metrics_table(twins.to_json()))

    pair, seeds = [load_bot("companion")] * 2, range(FRESH, FRESH + 1000)
    rows = (
        [f"`{name}`", *outcome(play(scheduler, pair, "veteran", name, seeds))]
        for name in ("foundry", "warren")
    )
    table(["Two against two veterans, on", "Won", "Lost", "`net_score`"], rows)
