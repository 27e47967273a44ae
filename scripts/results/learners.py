"""The default optimizer against PPO, and what training beside a population does for a companion."""

import resource
import runpy
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from scripts.results.lab import HELD_OUT_PLAYERS, Lab, margin, print_means
from scripts.sections import ROOT, table

SEEDS = 5
REWARD = "maximize net_score + (own_damage_dealt - own_damage_taken) / 200"
FIGHTER = f'objectives=["{REWARD}"]', "curve.every=0", "finals={finalists=1, matches=2, report_matches=2}"
UPDATES = 150
SCRIPTS = "novice", "native", "rusher", "camper", "explorer"


def ppo(lab: Lab) -> None:
    """Both have `menu`'s inputs and actions, and that reward, beside `native` on `foundry`."""
    example = runpy.run_path(str(ROOT / "examples" / "ppo.py"))
    lab.runs.mkdir(parents=True, exist_ok=True)
    updates = lab.count(UPDATES, 1)
    played = updates * example["MATCHES"] * example["STEPS"] // 1200
    rows = []

    def measure(name: str, matches: int, train: Callable[[int], Path]) -> None:
        began, bots = _processor_seconds(), [train(seed) for seed in range(lab.count(SEEDS))]
        seconds = (_processor_seconds() - began) / len(bots)
        found = lab.compare(bots, 1000, partners="native", maps="foundry", metrics="net_score")
        scores = np.array([row["mean"] for row in found.means.where(subset="all")])
        rows.append(
            [
                name,
                f"{matches:,}",
                f"{seconds:.0f}",
                margin(scores),
                ", ".join(f"{each:.1f}" for each in scores),
            ]
        )

    measure("PPO", played, lambda seed: example["train"](lab.runs / f"ppo-{seed}.toml", updates, seed))

    def evolved(generations: int, seed: int) -> Path:
        return lab.evolve("teammate", *FIGHTER, f"generations={generations}", f"seed={seed}").folder

    for generations in (3, 20)[: lab.count(2, 1)]:
        measure("The default", 864 * generations, partial(evolved, generations))
    table(["Method", "Matches", "CPU-seconds", "`net_score`", "Each seed"], rows)


def _processor_seconds() -> float:
    workers = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + workers.ru_utime + workers.ru_stime


def cross_play(lab: Lab) -> None:
    """The population is that of fictitious co-play: runs that played beside themselves, at each age."""
    short = *FIGHTER, "generations=10"
    pool = [
        lab.evolve("teammate", *short, "partners=self", "keep_every=3", f"seed={seed}") for seed in (100, 101)
    ]
    casts = {
        "one": "native",
        "scripts": ",".join(SCRIPTS),
        "population": ",".join(f"{run.folder}@all" for run in pool),
    }
    methods = {
        name: lab.evolve("teammate", *short, f"partners={cast}", repeats=3) for name, cast in casts.items()
    }
    strangers = [*HELD_OUT_PLAYERS, "drifter", "rusher then camper"]
    for partners in ["native"], strangers[:3], strangers[3:]:
        print(f"Beside {', '.join(partners)}")
        print_means(
            lab.compare([methods], 600, partners=partners, maps="foundry", metrics=["net_score", "together"])
        )


SECTIONS = [ppo, cross_play]
