"""The section of benchmark.py on what a user waits for: the processor time until a bot beats `duellist`."""

import math
import re
import statistics
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from arena.bots.bot import Bot
from arena.sim.match import Setup, play
from benchmark_workers import evolve, ready_workers
from measuring import FRESH, baked, table, values
from neuroevo.config.bots import load_bot
from neuroevo.genomes.breeding import to_bot
from neuroevo.reports.statistics import plain_mean
from neuroevo.search.plan import read_plans
from neuroevo.storage.archives import read_population
from neuroevo.storage.catalog import DEFAULT_MAP, find
from neuroevo.storage.run_folder import RunFolder
from results_methods import MUTATION

SEEDS = range(1, 6)
LOOKS = 2, 4, 7, 10, 15, 20, 25, 30, 40, 50, 60, 90  # seconds
MATCHES = 200
ENDLESS = ["generations=2000", "curve.every=0", "keep_every=0"]


class _DoneError(Exception):
    """It ends a run early."""


def duellist() -> None:
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(2) as pool:
        rules = (find("experiment", "methods").parent / "bots/fighter.toml").read_text()
        # With no priorities, and no stock footwork, only the network says what to do and how to move.
        blank = re.sub(r"choice \+ [\d.]+", "choice", rules).replace("stock = 0.9", "stock = 0")
        Path(folder, "blank.toml").write_text(blank)
        from_nothing = f"bot={folder}/blank.toml"
        methods = {
            "The strategy": ("methods", [from_nothing]),
            "The paper's algorithm": (
                "methods",
                [from_nothing, *MUTATION],
            ),
            "`paper`, with its own bot and inputs": ("paper", ["opponents=duellist,duellist", "skill=5"]),
        }

        def row(name: str) -> list[str]:
            starts, times = zip(*pool.map(partial(_race, *methods[name]), SEEDS), strict=True)
            shown = [f"{each:.0f}" if each < math.inf else f"over {LOOKS[-1]}" for each in sorted(times)]
            return [name, f"{statistics.mean(starts):+.1f}", shown[len(shown) // 2], ", ".join(shown)]

        table(
            ["Method", "`net_score` after one generation", "Median CPU-seconds", "Each seed"],
            map(row, methods),
        )


def _race(experiment: str, changes: Sequence[str], seed: int) -> tuple[float, float]:
    """The first leader's score, and when one wins beyond its interval twice over. Looks are not timed."""
    changes = [*changes, *ENDLESS, f"seed={seed}"]
    (plan,), looks, scores = read_plans(experiment, changes), [0, *LOOKS], list[float]()
    spent, since, won = 0.0, 0.0, False

    def look(run: RunFolder) -> None:
        nonlocal spent, since, won
        spent += time.process_time() - since
        if spent >= looks[0]:
            population = read_population(run.checkpoint_file(run.status().generations_done))
            leader = to_bot(plan.evaluator.bot, population.genomes[population.leaders[0]])
            found = _net_scores(leader, 2 * len(scores))
            won = _wins(found) and _wins(_net_scores(leader, 2 * len(scores) + 1))
            scores.append(float(found.mean()))
            looks[:] = [each for each in looks if each > spent]
            if won or not looks:
                raise _DoneError
        since = time.process_time()

    with ready_workers(1) as scheduler, suppress(_DoneError):
        since = time.process_time()
        evolve(scheduler, changes, look, experiment)
    return scores[0], spent if won else math.inf


def _wins(net_scores: NDArray[np.float64]) -> bool:
    return (plain_mean(net_scores).low or 0) > 0


def _net_scores(bot: Bot, batch: int) -> NDArray[np.float64]:
    setup, first = Setup(baked(DEFAULT_MAP), (bot, bot), (load_bot("duellist"),) * 2), FRESH + batch * MATCHES
    return values("net_score", play(setup, range(first, first + MATCHES)))
