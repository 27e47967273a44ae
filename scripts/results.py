"""Measure the figures of docs/results.md, and print them as its tables.

    python scripts/results.py [skill] [stuck] [ethan] [quick] [paper]

Every figure comes from seeds that start at FRESH, which no run trains or chooses on.
"""

import itertools
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from arena.brains.bot import Bot, Rule
from arena.maps.bake import bake
from arena.maps.reader import read_map
from arena.match import Setup
from arena.metrics.table import METRICS, Tallies
from arena.rules import Rules
from neuroevo.analysis.statistics import plain_mean
from neuroevo.bots import load_bot, simulated_players
from neuroevo.catalog import DEFAULT_MAP, find, shipped
from neuroevo.running.backlog import open_backlog
from neuroevo.running.founding import found
from neuroevo.running.plans import read_plans
from neuroevo.series import play_series
from neuroevo.workers.crews import hire
from neuroevo.workers.scheduler import Scheduler

FRESH, SEARCH = 1_000_000, 2_000_000
MATCHES = 400


def play(
    scheduler: Scheduler,
    team: Sequence[Bot],
    against: str = "native",
    map_name: str = DEFAULT_MAP,
    seeds: range = range(FRESH, FRESH + MATCHES),
) -> Tallies:
    level = bake(read_map(find("map", map_name)), Rules().radius)
    parts: list[Tallies] = []
    scheduler.drive([play_series(Setup(level, tuple(team), (load_bot(against),) * 2), seeds, parts.append)])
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


def skill(scheduler: Scheduler) -> None:
    names = ["idle", "jude", "native-1", "native-3", "native", "native-7", "veteran"]
    rows = ([f"`{name}`", *outcome(play(scheduler, [load_bot(name)] * 2))] for name in names)
    table(["Two of", "Won", "Lost", "`net_score`"], rows)


def stuck(scheduler: Scheduler) -> None:
    def share(name: str, map_name: str) -> str:
        counts = play(scheduler, [load_bot(name)] * 2, map_name=map_name)["agents"][:, :2]
        return f"{counts['ticks_stuck'].sum() / counts['ticks_alive'].sum():.3%}"

    names = ["jude", "ethan", "hybrid", "native-0", "native", "native-7", "veteran"]
    names += [player.name for player in simulated_players()]
    maps = list(shipped("map"))
    table(["Two of", *maps], ([f"`{name}`", *(share(name, each) for each in maps)] for name in names))


def ethan(scheduler: Scheduler) -> None:
    evolved, seeds = load_bot("ethan"), range(FRESH, FRESH + 1000)
    rows = []
    for against in "native", "veteran":
        action, constant = best_constant_outputs(scheduler, evolved, against)
        ours, theirs = (play(scheduler, [bot] * 2, against, seeds=seeds) for bot in (evolved, constant))
        gain = interval(values("net_score", ours) - values("net_score", theirs))
        rows.append([f"`{against}`", "evolved network", *outcome(ours), gain])
        rows.append([f"`{against}`", f"`{action}`", *outcome(theirs), ""])
    table(["Against two", "Combat", "Won", "Lost", "`net_score`", "Gain over constants"], rows)


def best_constant_outputs(scheduler: Scheduler, bot: Bot, against: str) -> tuple[str, Bot]:
    """Race a grid of constant outputs, each round on new seeds and with more matches for fewer."""

    def with_combat(action: str) -> Bot:
        assert bot.root is not None
        rules = [Rule(when=rule.when, do=action) if rule.name == "combat" else rule for rule in bot.root.rule]
        return replace(bot, root=Rule(rule=tuple(rules)), network=None)

    steps = [step / 4 for step in range(-4, 5)]
    grid = itertools.product(steps, steps, (0, 1))
    actions = [f"steer(toward={toward:g}, strafe={strafe:g}, jump={jump})" for toward, strafe, jump in grid]
    for matches, survivors in (40, 24), (200, 6), (800, 1):
        seeds = range(SEARCH + matches, SEARCH + 2 * matches)
        played = {
            action: play(scheduler, [with_combat(action)] * 2, against, seeds=seeds) for action in actions
        }
        actions = sorted(actions, key=lambda action: -values("net_score", played[action]).mean())[:survivors]
    return actions[0], with_combat(actions[0])


def champion(scheduler: Scheduler, experiment: str, *changes: str) -> Bot:
    with tempfile.TemporaryDirectory() as folder:
        found(Path(folder), read_plans(experiment, changes), repeats=None)
        with open_backlog(Path(folder)) as backlog:
            scheduler.drive(backlog.tasks())
        return load_bot(folder)


def quick(scheduler: Scheduler) -> None:
    def row(seed: int) -> list[str]:
        last, first = (
            champion(scheduler, "quick", f"seed={seed}", *more) for more in ([], ["generations=1"])
        )
        ours, firsts, judes = (
            values("net_score", play(scheduler, [bot, native], seeds=seeds)) for bot in (last, first, jude)
        )
        return [str(seed), interval(ours), interval(ours - judes), interval(ours - firsts)]

    native, jude, seeds = load_bot("native"), load_bot("jude"), range(FRESH, FRESH + 2000)
    table(["Seed", "`net_score`", "Gain over Jude", "Gain over generation 1"], map(row, range(3)))


def paper(scheduler: Scheduler) -> None:
    def row(seed: int) -> list[str]:
        last, first = (
            champion(scheduler, "paper", f"seed={seed}", *more) for more in ([], ["generations=1"])
        )
        ours, firsts = (values("team_score", play(scheduler, [bot] * 2)) for bot in (last, first))
        return [str(seed), f"{firsts.mean():.2f}", f"{ours.mean():.2f}", interval(ours - firsts)]

    table(["Seed", "`team_score`, generation 1", "Generation 100", "Gain"], map(row, range(5)))


SECTIONS: dict[str, Callable[[Scheduler], None]] = {
    each.__name__: each for each in (skill, stuck, ethan, quick, paper)
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(SECTIONS):
        sys.exit(__doc__)
    with hire() as workers:
        for section in sys.argv[1:] or SECTIONS:
            SECTIONS[section](workers)
