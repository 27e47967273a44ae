"""Every way in which a user calls the project, on a small input and on a large one."""

import itertools
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

import neuroevo
from arena import play
from neuroevo.config.bots import load_bot
from scripts.benchmarks.commands import NEUROEVO, rooms
from scripts.benchmarks.engine import Work, seconds_each, usual_match
from scripts.benchmarks.workers import BRIEF_FINALS
from scripts.sections import table

PYTHON_BOT = """
class Bot:
    def decide(self, view):
        return (view.health < 50 and view.act.seek_health()) or view.act.skirmish() or view.act.follow()
"""
COMMANDS = {
    "`--help`; `bots`": ("--help", "bots"),
    "`status`; `report`": ("status run", "report run --out report-{n}"),
    "`match`: one; 1,000": ("match --team ethan,ethan", "match --team wingman,native --matches 1000"),
    "`match` of a Python bot: one; 20": ("match --team bot.py:Bot", "match --team bot.py:Bot --matches 20"),
    "`match` of Scott's companion: 10 s; 120 s": (
        "match --team complementary,native --seconds 10",
        "match --team complementary,native",
    ),
    "`compare`: 2 bots; 6, with a report": (
        "compare jude ethan --matches 40",
        "compare jude ethan hybrid wingman duellist ace --matches 200 --out compared-{n}",
    ),
    "`ladder`: 2 bots; 6": ("ladder jude ethan", "ladder jude ethan hybrid wingman duellist ace"),
    "`explain`: `jude`; `wingman`": (
        "explain jude --out explained-{n}",
        "explain wingman --out explained-{n}",
    ),
    "`replay` as a page: deathmatch; co-op": ("replay jude --out {n}.html", "replay guardian --out {n}.html"),
    "`replay` as a picture; as 30 s of film": (
        "replay jude --out {n}.png",
        "replay wingman --seconds 30 --out {n}.mp4",
    ),
    "`export`: a network; a library": (
        "export wingman --out {n}.json",
        "export wingman --native --out lib-{n}",
    ),
    "`maps`: a picture of 64 pixels square; of 512": (
        "maps 64.png --set cell=100",
        "maps 512.png --set cell=100",
    ),
}


def commands(trial: bool) -> None:
    """Each is the quicker of two, so what is cached is there."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        neuroevo.evolve(
            "quick", out="run", settings=["generations=2", "population=4", *BRIEF_FINALS], workers=1
        )
        Path("bot.py").write_text(PYTHON_BOT)
        for side in 64, 512:
            Image.fromarray(~rooms((side, side))).save(f"{side}.png")
        numbers = itertools.count()

        def seconds(line: str) -> float:
            start = time.perf_counter()
            subprocess.run(
                [*NEUROEVO, *line.format(n=next(numbers)).split()], check=True, capture_output=True
            )
            return time.perf_counter() - start

        lines = itertools.islice(COMMANDS.items(), 1 if trial else None)
        rows = (
            [name, *(f"{min(seconds(each), seconds(each)):.1f}" for each in pair)] for name, pair in lines
        )
        table(["Command", "Small, s", "Large, s"], rows)


def calls(trial: bool) -> None:
    """In a process that has loaded all that they need."""
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        neuroevo.Evaluator("teammate", workers=1) as judge,
    ):
        Path("bot.py").write_text(PYTHON_BOT)
        vectors, count = np.tile(judge.initial, (32, 1)), 1 if trial else 100
        neuroevo.match(["jude", "native"], record="match.json")
        works: dict[str, Work] = {
            "`match`, of one": (partial(neuroevo.match, ["ethan", "ethan"]), 1),
            "`match`, each of 100": (partial(neuroevo.match, ["ethan"] * 2, matches=count, workers=1), count),
            "`match` of a Python bot": (partial(neuroevo.match, ["bot.py:Bot", "native"]), 1),
            "Loading `wingman`": (partial(load_bot, "wingman"), 1),
            "`evaluate`, each match": (partial(judge.evaluate, vectors, 1), 32),
            "The same with vectors for all": (
                partial(judge.evaluate, vectors, 1, partners=vectors, opponents=vectors),
                32,
            ),
            "`demonstrations`": (partial(neuroevo.demonstrations, "match.json"), 1),
        }
        table(
            ["Call", "ms"],
            ([name, f"{1e3 * taken:.3g}"] for name, taken in seconds_each(works, trial).items()),
        )


def learners(trial: bool) -> None:
    """The compiled bot reads the same inputs at every decision, with a network that has no hidden nodes."""
    steps, rng = 4 if trial else 1200, np.random.default_rng(0)

    def stepping(matches: int, **settings: object) -> Work:
        env = neuroevo.vector_env(matches, **settings)  # type: ignore[arg-type]
        actions = itertools.cycle(rng.uniform(-1, 1, (16, *env.action_space.shape)).astype(np.float32))  # type: ignore[misc]
        env.reset(seed=0)
        return _repeated(lambda: env.step(next(actions)), steps), steps * matches

    def alone() -> None:
        single.step({"team_0": [1, 0, 0.2, 1, 0]}) if single.agents else single.reset()

    single, usual = neuroevo.parallel_env(), usual_match()
    with tempfile.TemporaryDirectory() as folder:
        path = neuroevo.vector_env(1).save([(rng.normal(size=(60, 5)), np.zeros(5))], f"{folder}/bot.toml")
        setup = replace(usual, team=(load_bot(str(path)), load_bot("native")))
    works: dict[str, Work] = {
        "A compiled bot": (partial(play, setup, range(steps // 20 + 1)), 1200 * (steps // 20 + 1)),
        "`vector_env(256)`": stepping(256),
        "With `threads=2`": stepping(256, threads=2),
        "With a `reward`": stepping(256, reward="maximize net_score + own_damage_dealt / 200"),
        'With `bot="menu"`': stepping(256, bot="menu"),
        "`vector_env(16)`": stepping(16),
        "`parallel_env`": (_repeated(alone, steps), steps),
    }
    times = seconds_each(works, trial)
    rows = (
        [name, f"{round(1 / each, -3):,.0f}", f"{times['A compiled bot'] / each:.2f}"]
        for name, each in times.items()
    )
    table(["Stepped by", "Steps a second", "Share"], rows)


def _repeated(work: Callable[[], object], times: int) -> Callable[[], None]:
    def repeat() -> None:
        for _ in range(times):
            work()

    return repeat


SECTIONS = [commands, calls, learners]
