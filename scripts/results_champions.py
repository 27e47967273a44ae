"""The sections of results.py on the three experiments that use the evolution strategy."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.stats import binomtest

from arena.bots.bot import Bot
from measuring import (
    FRESH,
    RUNS,
    SHARED_MAPS,
    compared,
    finished,
    interval,
    play,
    sample,
    signed,
    table,
    values,
)
from neuroevo.api.comparisons import Comparison
from neuroevo.config.bots import load_bot, simulated_players
from neuroevo.executors.scheduler import Scheduler
from neuroevo.reports.comparison import metrics_table
from neuroevo.reports.statistics import difference
from neuroevo.storage.catalog import CONFIGS, PYTHON_BOTS, shipped_names
from neuroevo.storage.outputs import write_toml

BOTS = CONFIGS / "experiments" / "bots"
LATER_SCRIPTS = "kiter", "finisher", "tank", "orbiter", "hoarder", "pack-hunter"
REAL_LEVELS = [str(path) for name in ("arena.map", "den312d.map") if (path := SHARED_MAPS / name).exists()]
COMPANY = ["together", "seen", "crowding", "player_stuck"]


def ace(scheduler: Scheduler) -> None:
    pair, maps = [load_bot("ace")] * 2, ["foundry", "warren", *REAL_LEVELS, *_tiled_level()]

    def won(against: str, level: str, matches: int) -> str:
        net = values("net_score", play(scheduler, pair, against, level, range(FRESH, FRESH + matches)))
        low, high = binomtest(int((net > 0).sum()), matches).proportion_ci(method="wilson")
        return f"{(net > 0).mean():.0%} ({low:.0%} to {high:.0%}), {net.mean():+.1f}"

    scripts = {"`duellist`": "duellist", "The tuned `duellist`": str(BOTS / "tuned-duellist.toml")}
    scripts |= {f"`{name}`": str(BOTS / f"{name}.toml") for name in LATER_SCRIPTS}
    rows = ([name, *(won(bot, level, 600) for level in maps)] for name, bot in scripts.items())
    table(["Against two of", *(f"`{level.rpartition('/')[2]}`" for level in maps)], rows)

    rivals = {name: 40 if name in PYTHON_BOTS else 200 for name in shipped_names("bot") if name != "ace"}
    scores = {
        name: values("net_score", play(scheduler, pair, name, seeds=range(FRESH, FRESH + matches)))
        for name, matches in rivals.items()
    }
    closest = sorted(rivals, key=lambda name: scores[name].mean())[:5]
    table(
        [f"The closest of {len(rivals)}", "`net_score`"],
        ([f"`{name}`", interval(scores[name])] for name in closest),
    )


def _tiled_level() -> list[str]:
    """The other Tiled files there are a few cells wide, and only test the reader."""
    if not (source := SHARED_MAPS / "orthogonal-outside.tmx").exists():
        return []
    wrapper = RUNS / "outside.toml"
    write_toml(wrapper, {"source": str(source), "layers": {"wall": ["Fringe", "Fixture"]}})
    return [str(wrapper)]


def wingman(scheduler: Scheduler) -> None:
    players = [each.name for each in simulated_players() if each.held_out]
    rules_alone = replace(load_bot(str(BOTS / "tuned-helper.toml")), name="rules alone")
    metrics = ["net_score", *COMPANY, "player_share", "kills", "kill_steals"]
    bots: list[Bot | str] = ["jude", "duellist", "companion", rules_alone, "wingman"]
    for maps in filter(None, [["warren"], REAL_LEVELS]):
        found = compared(scheduler, bots, "native", 2000, metrics=metrics, partners=players, maps=maps)
        table(*metrics_table(found.to_json()))
        aims = [(metric, "companion") for metric in ["net_score", *COMPANY, "kill_steals / kills"]]
        aims += [("together", "jude"), ("net_score", "rules alone")]
        rows = (
            [
                f"`{metric}`",
                other,
                _lead(found, metric, other),
            ]
            for metric, other in aims
        )
        table(["Metric", "`wingman` less", "Difference"], rows)
    found = compared(
        scheduler,
        ["wingman", "complementary"],
        "native",
        400,
        metrics=metrics[:2],
        partners=players,
        maps=["warren"],
    )
    table(*metrics_table(found.to_json()))
    print(_lead(found, "net_score", "complementary"), "\n")


def _lead(found: Comparison, metric: str, other: str) -> str:
    return signed(difference(sample(found, "wingman", metric), sample(found, other, metric)))


def tactics(scheduler: Scheduler) -> None:
    native, seeds = load_bot("native"), range(FRESH, FRESH + 1000)

    def measured(name: str) -> Sequence[np.ndarray]:
        tallies = play(scheduler, [load_bot(name), native], seeds=seeds)
        return values("net_score", tallies), values("together", tallies)

    def rows() -> Iterator[list[str]]:
        hybrid = measured("hybrid")
        for name, (net, together) in ("hybrid", hybrid), ("duellist", measured("duellist")):
            yield [f"`{name}`", interval(net), f"{together.mean():.2f}", "", "", "", ""]
        for seed in range(5):
            began, run = time.monotonic(), finished(scheduler, "tactics", [f"seed={seed}"])
            seconds, (net, together), (first, _) = (
                time.monotonic() - began,
                measured(str(run)),
                measured(f"{run}@1"),
            )
            gains = interval(net - first), interval(net - hybrid[0]), interval(together - hybrid[1])
            yield [f"Seed {seed}", interval(net), f"{together.mean():.2f}", *gains, f"{seconds:.0f}"]

    over = "Over generation 1", "Over `hybrid`", "`together`, over `hybrid`'s"
    table(["Companion", "`net_score`", "`together`", *over, "Seconds"], rows())
