"""The sections of results.py on evolving for companionship."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import ttest_ind

from measuring import compared, table
from neuroevo.analysis.pages import select, with_margin
from neuroevo.analysis.statistics import plain_mean
from neuroevo.bots import load_bot
from neuroevo.running.backlog import open_backlog
from neuroevo.running.founding import found
from neuroevo.running.plans import read_plans
from neuroevo.store.groups import runs_in
from neuroevo.workers.scheduler import Scheduler

REPEATS = 5
CHANGES = {
    "None": [],
    "Speciated NEAT, in place of NSGA-II": ["selection=speciated"],
    "Up to three modules": ["breeding.modules=3"],
    "Fixed rules, in place of tuned": ["breeding.tune=false"],
    "One partner, in place of four": ["partners=[rusher]"],
    "Racing, in place of fixed trials": ["racing=true"],
}
UNSEEN = {"partner": ["native", "naive"], "map": [f"generated-{seed}" for seed in range(12)]}
"""Neither trained on nor held out, so that these results can choose defaults and leave those untouched."""


def ingredients(scheduler: Scheduler) -> None:
    def worths(changes: list[str]) -> Any:
        with tempfile.TemporaryDirectory() as folder:
            found(Path(folder), read_plans("ingredients", changes), REPEATS)
            with open_backlog(Path(folder)) as backlog:
                scheduler.drive(backlog.tasks())
            bots = [load_bot(str(run.path)) for run in runs_in(Path(folder))]
        means = compared(scheduler, bots, "native", 480, metric=["net_score", "together"], **UNSEEN).means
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
