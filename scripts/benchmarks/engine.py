"""What a match, a network and a decision cost on one core."""

import math
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import shapely
from numba import types

import neuroevo
from arena import Bot, GameRules, Map, Match, Node, Setup, bake, play, player
from arena.bots.blackboard import Blackboard, Workspace
from arena.bots.brain import MAX_NEURONS, Brain
from arena.bots.generator import LIBRARY
from arena.bots.neurons import activate
from arena.bots.observation import Observation
from arena.bots.terrain import walks_to_items
from arena.jit.decorators import entry
from arena.jit.records import array_of, blank, numba_type
from arena.maps.level import Point
from neuroevo.api.values import describe_match
from neuroevo.config.bots import load_bot
from neuroevo.genomes.breeding import to_bot
from neuroevo.genomes.population import Population
from neuroevo.genomes.vectors import with_vector
from neuroevo.levels.map_reader import read_map
from neuroevo.search.plan import read_plans
from neuroevo.search.strategy import Samples
from neuroevo.storage.catalog import DEFAULT_MAP, find
from scripts.benchmarks.plain_match import as_neat_python, play_plainly
from scripts.godot_example import GodotExample
from scripts.results.lab import EXPERIMENTS
from scripts.sections import SHARED_MAPS, table

ROUNDS = 9
DEN312D = SHARED_MAPS / "den312d.map"

Work = tuple[Callable[[], object], int]
"""Something to time, and how many matches or calls it holds."""


def seconds_each(works: dict[str, Work], trial: bool) -> dict[str, float]:
    """Medians over rounds that each time all the works, so that a drift in the machine meets them alike."""
    times: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(_rounds(trial) + 1):
        for name, (work, count) in works.items():
            start = time.perf_counter()
            work()
            times[name].append((time.perf_counter() - start) / count)
    return {name: statistics.median(taken[1:]) for name, taken in times.items()}  # the first round loads


def _rounds(trial: bool) -> int:
    return 1 if trial else ROUNDS


def usual_match() -> Setup:
    """Two `ethan`s against two `native`s, on `foundry`."""
    team = (load_bot("ethan"),) * 2
    return describe_match(team).setup(team)


def _matches(setup: Setup, count: int) -> Work:
    return partial(play, setup, range(count)), count


def plain_matches(setup: Setup) -> Work:
    return partial(play_plainly, setup, range(6)), 6


def engines(trial: bool) -> None:
    setup = usual_match()
    times = seconds_each(
        {
            "Compiled": _matches(setup, 100),
            "With pymunk physics": _matches(replace(setup, rules=GameRules(physics="pymunk")), 2),
            "Plain pymunk and neat-python": plain_matches(setup),
        },
        trial,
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


@entry(numba_type(Brain), types.float64[::1], numba_type(Workspace), types.int64)
def _activate_often(brain: Brain, activity: list[float], scratch: Workspace, times: int) -> None:
    for _ in range(times):
        activate(brain, activity, scratch)


def _with_large_network(bot: Bot) -> Bot:
    """Of 15,000 links, in three dense layers."""
    assert bot.network
    chance, nodes, sources = np.random.default_rng(0), [], range(-len(bot.network.sensors.names), 0)
    for keys in range(100, 196), range(200, 292), range(4):
        nodes += [
            Node(key, "tanh", "sum", 0.0, 1.0, tuple((each, chance.normal(0, 0.1)) for each in sources))
            for key in keys
        ]
        sources = keys
    return replace(bot, name="dense", network=replace(bot.network, nodes=tuple(nodes), recurrent=False))


def networks(trial: bool) -> None:
    def row(bot: Bot) -> list[str]:
        assert bot.network
        theirs, activity = as_neat_python(bot.network), np.random.default_rng(0).random(MAX_NEURONS)
        inputs = activity[: len(bot.network.sensors.names)].tolist()
        ours = partial(_activate_often, bot.brain, activity, blank(Workspace), 100_000)
        works: dict[str, Work] = {
            "ours": (ours, 100_000),
            "theirs": (lambda: [theirs.activate(inputs) for _ in range(100)], 100),
        }
        fast, slow = seconds_each(works, trial).values()
        links = sum(len(node.links) for node in bot.network.nodes)
        return [f"`{bot.name}`", str(links), f"{fast * 1e6:.2f}", f"{slow * 1e6:.0f}", f"{slow / fast:.0f}"]

    headings = ["Network", "Links", "Compiled, µs", "neat-python's `activate`, µs", "Ratio"]
    table(
        headings, map(row, [load_bot("ethan"), load_bot("wingman"), _with_large_network(load_bot("ethan"))])
    )


@entry()
def _walk_often(me: Observation, board: Blackboard, places: list[Point]) -> None:
    for place in places:
        me.x, me.y = place.x, place.y
        walks_to_items(me, board)


def bots(trial: bool) -> None:
    """The matches that training plays, the walk to every item, and compiling a bot."""
    pairings = ("ace,ace", "duellist,duellist"), ("wingman,native", "native,native")
    rows = []
    for name in [DEFAULT_MAP, str(DEN312D)] if DEN312D.exists() else [DEFAULT_MAP]:
        works = {}
        for names, against in pairings:
            team = tuple(map(load_bot, names.split(",")))
            setup = describe_match(team, against=against.split(","), map=name).setup(team)
            works[names] = _matches(setup, 60)
        match, places = Match(setup, 0), list[tuple[float, float]]()
        while not match.over:
            match.step(10)
            places += [(each.x, each.y) for each in match.agents]
        walking = partial(
            _walk_often, match.observation(0), match.agents[0].blackboard, array_of(Point, places)
        )
        *matches, walk = seconds_each(works | {"walks": (walking, len(places))}, trial).values()
        rows.append([f"`{Path(name).stem}`", *(f"{each * 1e3:.2f}" for each in matches), f"{walk * 1e6:.2f}"])
    table(["Map", *(f"`{names}`, ms" for names, _ in pairings), "The walk to every item, µs"], rows)
    table(
        ["Bot", "Seconds to compile"],
        map(_compiling, ["native"] if trial else ["native", "ace", "wingman", "raider"]),
    )


def _compiling(name: str) -> list[str]:
    start = time.perf_counter()
    for generated in load_bot(name).code.values():
        LIBRARY._compile(generated, "timed")
    return [f"`{name}`", f"{time.perf_counter() - start:.2f}"]


def vectors(trial: bool) -> None:
    """The same matches three ways. Bare ones are already set up, each with its own bot."""

    def row(experiment: str) -> list[str]:
        (plan,) = read_plans(experiment)
        training, matches = plan.training, plan.training.matches
        asked = [job for job in plan.optimizer(Population()).ask() if isinstance(job, Samples)]
        jobs = [job for job in asked if not job.of_centre][: 1 if trial else 3]

        def set_up() -> Iterator[tuple[Setup, int]]:
            for job in jobs:
                for seed, pair in zip(job.seeds, job.around.vectors(job.places), strict=True):
                    for vector in pair:
                        bot = to_bot(training.bot, with_vector(job.around.centre, vector))
                        yield matches.setup(bot, matches.line_up(seed)), seed

        ready = [(player(setup), seed) for setup, seed in set_up()]
        works: dict[str, Work] = {
            "bare": (lambda: [series([seed]) for series, seed in ready], len(ready)),
            "vectors": (lambda: [job.run(training) for job in jobs], len(ready)),
            "bots": (lambda: [play(setup, [seed]) for setup, seed in set_up()], len(ready)),
        }
        bare, *others = seconds_each(works, trial).values()
        return [
            f"`{Path(experiment).stem}`",
            f"{bare * 1000:.1f}",
            *(f"{each / bare - 1:+.0%}" for each in others),
        ]

    older = [str(EXPERIMENTS / f"old-{name}.toml") for name in ("ace", "wingman")]
    table(["Experiment", "ms a match", "As a vector", "As a new bot"], map(row, ["tactics", *older]))


def sizes(trial: bool) -> None:
    usual, foundry = usual_match(), read_map(find("map", DEFAULT_MAP))
    maps = {"Each corner rounded": _rounded(foundry), "Pillars added": _with_pillars(foundry)}
    if DEN312D.exists():
        maps["`den312d`"] = read_map(DEN312D)
    setups = {
        "2v2 on `foundry`": usual,
        "8v8": replace(usual, team=usual.team * 4, against=usual.against * 4),
    }
    setups |= {name: replace(usual, map=bake(each, usual.rules.radius)) for name, each in maps.items()}
    times = seconds_each(
        {name: _matches(setup, 160 // len(setup.bots)) for name, setup in setups.items()}, trial
    )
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


def native(trial: bool) -> None:
    def row(bot: str) -> list[str]:
        with tempfile.TemporaryDirectory() as scratch:
            folder = neuroevo.export(bot, Path(scratch), native=True)
            subprocess.run(["cc", "-O2", "example.c", "-L.", "-lneuroevo_bot"], cwd=folder, check=True)
            said = (subprocess.check_output("./a.out", cwd=folder, text=True) for _ in range(_rounds(trial)))
            costs = [float(re.findall(r"([\d.]+) microseconds", each)[0]) for each in said]
            size = (folder / "libneuroevo_bot.so").stat().st_size
        return [f"`{bot}`", f"{statistics.median(costs):.1f}", f"{size / 1e6:.1f}"]

    bots = ["jude"] if trial else ["jude", "medic", "wingman", "guardian"]
    table(["Bot", "µs a decision", "Library, MB"], map(row, bots))


def godot(trial: bool) -> None:
    """With the addon's GDScript, and Godot's own rays and routes."""
    bots, timer = ["medic"] if trial else ["medic", "guardian"], Path(__file__).with_name("decisions.gd")
    with tempfile.TemporaryDirectory() as scratch:
        project = GodotExample(Path(scratch))
        project.add({bot: bot for bot in bots})
        games = {bot: project.trials("waves", bot, 0, _rounds(trial), script=timer) for bot in bots}
    rows = ([f"`{bot}`", f"{each[-1]['microseconds']:.0f}"] for bot, each in games.items())
    table(["Bot", "µs a decision in Godot"], rows)


def doom(trial: bool) -> None:
    def seconds(matches: int) -> float:
        began = time.perf_counter()
        neuroevo.match("duellist", engine="doom", matches=matches, workers=1)
        return (time.perf_counter() - began) / matches

    seconds(1)  # loads the compiled code
    table(["Seconds for a match in Doom"], [[f"{seconds(_rounds(trial)):.1f}"]])


def waves(trial: bool) -> None:
    """Nobody dies, so that all the enemies are on the field, and mostly in one crowd."""
    team, usual = (load_bot("casual"),) * 2, usual_match()
    endless = [
        "units.biter.health=1e6",
        "units.archer.health=1e6",
        "units.biter.melee.damage=0",
        "weapons.bow.damage=0",
    ]
    works = {"A deathmatch of 2v2": _matches(usual, 200)}
    for count in 10, 20, 40, 60:
        wave = f"wave=[{{units={{biter={count * 4 // 5}, archer={count // 5}}}, pause=0, every=0}}]"
        setup = describe_match(team, seconds=usual.seconds, rules=[wave, *endless]).setup(team)
        works[f"{count} enemies"] = _matches(setup, 20)
    times = seconds_each(works, trial)
    least = min(times.values())
    rows = (
        [name, f"{taken / usual.seconds * 1e6:.0f}", f"{taken / least:.1f}"] for name, taken in times.items()
    )
    table(["Match", "µs for a second of play", "Cost"], rows)


SECTIONS = [engines, bots, networks, vectors, sizes, waves, native, godot, doom]
