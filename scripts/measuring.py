"""What the sections of results.py share."""

import itertools
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from neuroevo.api.comparisons import Comparison
from neuroevo.config.match_options import MatchOptions
from neuroevo.evaluation.evaluator import Series
from neuroevo.search.backlog import open_backlog
from numpy.typing import NDArray

from arena.bots.bot import Bot
from arena.game_rules import GameRules
from arena.maps.bake import bake
from arena.maps.baked import BakedMap
from arena.sim.match import Setup
from arena.sim.metrics.definitions import Tallies
from arena.sim.modes import METRICS
from neuroevo.config.bots import load_bot
from neuroevo.evaluation.comparison import Played, read_design
from neuroevo.executors.scheduler import Scheduler
from neuroevo.levels.map_reader import read_map
from neuroevo.reports.statistics import Finding, Sample, plain_mean
from neuroevo.reports.tables import select
from neuroevo.search.new_run import create_runs
from neuroevo.search.plan import read_plans
from neuroevo.seeds import stable_hash
from neuroevo.storage.catalog import DEFAULT_MAP, find

FRESH, SEARCH = 1_000_000, 2_000_000
MATCHES = 400
RUNS = Path(__file__).parents[1] / "runs" / "results"
SHARED_MAPS = Path(__file__).parents[2] / "shared" / "maps"


@cache
def baked(map_name: str) -> BakedMap:
    return bake(read_map(find("map", map_name)), GameRules().radius)


def play(
    scheduler: Scheduler,
    team: Sequence[Bot],
    against: str = "native",
    map_name: str = DEFAULT_MAP,
    seeds: range = range(FRESH, FRESH + MATCHES),
) -> Tallies:
    level = baked(map_name)
    parts: list[Tallies] = []
    series = Series(Setup(level, tuple(team), (load_bot(against),) * 2))
    scheduler.drive([series.evaluate(team[:1], seeds, lambda done: parts.append(done[0].tallies))])
    return np.concatenate(parts)


def values(metric: str, tallies: Tallies) -> NDArray[np.float64]:
    return METRICS[metric].parts(tallies)[0]


def interval(samples: NDArray[np.float64]) -> str:
    mean = plain_mean(samples)
    return f"{mean.value:+.2f} ({mean.low:+.2f} to {mean.high:+.2f})"


def outcome(tallies: Tallies) -> list[str]:
    net = values("net_score", tallies)
    return [f"{(net > 0).mean():.1%}", f"{(net < 0).mean():.1%}", interval(net)]


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in itertools.chain([headings, ["---"] * len(headings)], rows):
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def compared(
    scheduler: Scheduler,
    bots: Sequence[Bot | str],
    against: str | None,
    matches: int,
    *changes: str,
    **more: Any,
) -> Comparison:
    amounts: dict[str, Any] = {
        "matches": matches,
        "seed": 0,
        "metrics": [],
        "partners": [],
        "maps": [],
    }
    amounts |= more
    scenario, seconds = amounts.pop("scenario", None), amounts.pop("seconds", None)
    game, engine, mode = (amounts.pop(key, None) for key in ("game", "engine", "mode"))
    team = against and f"{against},{against}"
    options = MatchOptions(team, scenario, None, seconds, changes, game, engine, mode)
    played = Played(read_design(bots, options, **amounts))
    played.play(scheduler.drive)
    return Comparison(played)


def finished(
    scheduler: Scheduler, experiment: str, changes: Sequence[str], repeats: int | None = None
) -> Path:
    """The folder of that run. It is kept, so that an interrupted section goes on where it was."""
    folder = RUNS / f"{experiment}-{stable_hash(*changes, repeats or 0):x}"
    if not folder.exists():
        create_runs(folder, read_plans(experiment, changes), repeats)
    with open_backlog(folder) as backlog:
        scheduler.drive(backlog.tasks())
    return folder


def champion(scheduler: Scheduler, experiment: str, *changes: str) -> Bot:
    return load_bot(str(finished(scheduler, experiment, changes)))


def sample(found: Comparison, bot: str, metric: str) -> Sample:
    """`metric` may be one over another, pooled."""
    rows, (above, _, below) = select(found.matches, bot=bot), metric.partition(" / ")
    amounts = [row[above] or 0 for row in rows]
    weights = [row[below] if below else row[above] is not None for row in rows]
    return Sample(np.array([amounts], float), np.array([weights], float))


def signed(found: Finding, places: int = 3) -> str:
    return f"{found.value:+.{places}f} ({found.low:+.{places}f} to {found.high:+.{places}f})"
