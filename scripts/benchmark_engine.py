"""The sections of benchmark.py on matches and networks, on one core."""

import math
import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import shapely
from numba import types

from arena.bots.brain import MAX_NEURONS, Brain
from arena.bots.neurons import activate
from arena.game_rules import GameRules
from arena.jit.decorators import entry
from arena.jit.records import numba_type
from arena.maps.bake import bake
from arena.maps.map import Map
from arena.sim.match import Setup, play, player
from benchmark_plain import as_neat_python, play_plainly
from measuring import SHARED_MAPS, baked, table
from neuroevo.config.bots import load_bot
from neuroevo.evaluation.sampling import Pairs, Sampler
from neuroevo.genomes.breeding import to_bot
from neuroevo.genomes.population import Population
from neuroevo.genomes.vectors import with_vector
from neuroevo.levels.map_reader import read_map
from neuroevo.search.plan import read_plans
from neuroevo.storage.catalog import DEFAULT_MAP, find

ROUNDS = 9
DEN312D = SHARED_MAPS / "den312d.map"

Work = tuple[Callable[[], object], int]
"""Something to time, and how many matches or calls it holds."""


def seconds_each(works: dict[str, Work]) -> dict[str, float]:
    """Medians over rounds that each time all the works, so that a drift in the machine meets them alike."""
    times: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(ROUNDS + 1):
        for name, (work, count) in works.items():
            start = time.perf_counter()
            work()
            times[name].append((time.perf_counter() - start) / count)
    return {name: statistics.median(taken[1:]) for name, taken in times.items()}  # the first round loads


def usual_match() -> Setup:
    return Setup(baked(DEFAULT_MAP), (load_bot("ethan"),) * 2, (load_bot("native"),) * 2)


def _matches(setup: Setup, count: int) -> Work:
    return partial(play, setup, range(count)), count


def plain_matches(setup: Setup) -> Work:
    return partial(play_plainly, setup, range(6)), 6


def engines() -> None:
    setup = usual_match()
    times = seconds_each(
        {
            "Compiled": _matches(setup, 100),
            "With pymunk physics": _matches(replace(setup, rules=GameRules(physics="pymunk")), 2),
            "Plain pymunk and neat-python": plain_matches(setup),
        }
    )
    alive = play(setup, range(100))["agents"]["ticks_alive"].sum(axis=1).mean()
    decisions = alive / setup.rules.ticks_per_decision
    table(
        ["Engine", "ms a match", "Matches a second", "Decisions a second", "Times real time", "Cost"],
        (
            [
                name,
                f"{taken * 1e3:.3g}",
                *(f"{float(f'{amount / taken:.2g}'):,.0f}" for amount in (1, decisions, setup.seconds)),
                f"{taken / times['Compiled']:.0f}",
            ]
            for name, taken in times.items()
        ),
    )


@entry(numba_type(Brain), types.float64[::1], types.float64[::1], types.int64)
def _activate_often(brain: Brain, activity: list[float], scratch: list[float], times: int) -> None:
    for _ in range(times):
        activate(brain, activity, scratch)


def networks() -> None:
    def row(name: str) -> list[str]:
        bot = load_bot(name)
        assert bot.network
        theirs, activity = as_neat_python(bot.network), np.random.default_rng(0).random(MAX_NEURONS)
        inputs = activity[: len(bot.network.sensors.names)].tolist()
        ours = partial(_activate_often, bot.brain, activity, activity.copy(), 100_000)
        works: dict[str, Work] = {
            "ours": (ours, 100_000),
            "theirs": (lambda: [theirs.activate(inputs) for _ in range(1000)], 1000),
        }
        fast, slow = seconds_each(works).values()
        links = sum(len(node.links) for node in bot.network.nodes)
        return [f"`{name}`", str(links), f"{fast * 1e6:.2f}", f"{slow * 1e6:.0f}", f"{slow / fast:.0f}"]

    headings = ["Network", "Links", "Compiled, µs", "neat-python's `activate`, µs", "Ratio"]
    table(headings, map(row, ["ethan", "companion"]))


def vectors() -> None:
    """The same matches three ways. Bare ones are already set up, each with its own bot."""

    def row(experiment: str) -> list[str]:
        (plan,) = read_plans(experiment)
        evaluator, cloud = plan.evaluator, plan.optimizer(Population()).ask()[0]
        sampler = Sampler(evaluator, evaluator.bot, evaluator.metrics, trials=1)
        jobs = [Pairs(cloud, part, part) for part in (range(first, first + 4) for first in range(0, 24, 4))]

        def set_up() -> list[tuple[Setup, int]]:
            return [
                (
                    evaluator.setup(
                        to_bot(evaluator.bot, with_vector(cloud.centre, each)), evaluator.fixture(seed)
                    ),
                    seed,
                )
                for seed, pair in enumerate(cloud.vectors(range(24)))
                for each in pair
            ]

        ready = [(player(setup), seed) for setup, seed in set_up()]
        works: dict[str, Work] = {
            "bare": (lambda: [series([seed]) for series, seed in ready], len(ready)),
            "vectors": (lambda: list(map(sampler.play, jobs)), len(ready)),
            "bots": (lambda: [play(setup, [seed]) for setup, seed in set_up()], len(ready)),
        }
        bare, *others = seconds_each(works).values()
        return [f"`{experiment}`", f"{bare * 1000:.1f}", *(f"{each / bare - 1:+.0%}" for each in others)]

    table(
        ["Experiment", "ms a match", "As a vector", "As a new bot"], map(row, ["tactics", "ace", "wingman"])
    )


def sizes() -> None:
    usual, foundry = usual_match(), read_map(find("map", DEFAULT_MAP))
    maps = {"Each corner rounded": _rounded(foundry), "Pillars added": _with_pillars(foundry)}
    if DEN312D.exists():
        maps["`den312d`"] = read_map(DEN312D)
    setups = {
        "2v2 on `foundry`": usual,
        "8v8": replace(usual, team=usual.team * 4, against=usual.against * 4),
    }
    setups |= {name: replace(usual, map=bake(each, usual.rules.radius)) for name, each in maps.items()}
    times = seconds_each({name: _matches(setup, 160 // len(setup.bots)) for name, setup in setups.items()})
    base = next(iter(times.values()))
    table(
        ["Match", "Walls", "Cost"],
        (
            [name, f"{_walls(maps.get(name, foundry)):,}", f"{taken / base:.2f}"]
            for name, taken in times.items()
        ),
    )


def _walls(level: Map) -> int:
    return sum(len(ring.coords) - 1 for ring in shapely.get_rings(shapely.get_parts(level.open_area)))


def _rounded(level: Map) -> Map:
    """The same level in ten times the walls."""
    smooth = level.open_area.buffer(-12, join_style="mitre").buffer(24, quad_segs=9).buffer(-12, quad_segs=9)
    return replace(level, open_area=shapely.set_precision(smooth, 1 / 64))


def _with_pillars(level: Map) -> Map:
    """Ten times the walls, as small square pillars all over the floor, which is the hard way for routes."""
    sites = shapely.multipoints([(site.x, site.y) for site in level.spawns + level.items])
    room, chance = level.floor.buffer(-85).difference(sites.buffer(70)), np.random.default_rng(0)
    centres: list[tuple[float, float]] = []
    for x, y in chance.uniform(room.bounds[:2], room.bounds[2:], (20_000, 2)).round().tolist():
        if shapely.contains_xy(room, x, y) and all(math.dist((x, y), other) > 100 for other in centres):
            centres.append((x, y))
    pillars = shapely.multipoints(centres[: 9 * _walls(level) // 4]).buffer(12, cap_style="square")
    return replace(level, open_area=level.open_area.difference(pillars))
