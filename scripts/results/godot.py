"""Companions that were made in the arena, in the Godot example. It needs `godot`, or NEUROEVO_GODOT."""

import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import spearmanr

import neuroevo
from neuroevo.reports.tables import with_margin
from scripts.results.lab import Lab, Rows, interval, lead, margin, print_means
from scripts.sections import ROOT, table

GAMES = 200
FIRST_TRAINING_LEVEL, LEVELS = 1000, 12  # the trials' levels start at 0
VARIED = "vary={numbers=0.2, aim=0.5, reaction=0.2}"
SCRIPTS = "medic", "duellist", "jude", "idle"


def godot(lab: Lab) -> None:
    project = lab.runs / "godot"
    shutil.copytree(ROOT / "examples" / "godot", project, dirs_exist_ok=True)
    game = project / "game.toml"
    _add(project, {"medic": "medic"})
    _trials(project, "maps", "medic", FIRST_TRAINING_LEVEL, lab.count(LEVELS, 1))
    maps = sorted(map(str, (project / "maps").glob("*.toml")))
    settings = f"game={game}", f"maps={json.dumps(maps)}", "generations=50"
    bots: dict[str, Any] = {"guardian": lab.evolve("guardian", *settings)}
    if not lab.trial:
        bots |= {"varied": lab.evolve("guardian", *settings, VARIED)} | {name: name for name in SCRIPTS}
    with neuroevo.Evaluator("guardian", settings=settings[:2]) as start:
        bots["untrained"] = start.save(start.initial, project.with_name("untrained.toml"), overwrite=True)
    _add(project, bots)
    arena = lab.compare([bots], 1000, partners="casual", maps=maps, game=game, metrics="cleared")
    ours = {row["bot"]: row for row in arena.means.where(subset="all")}
    with ThreadPoolExecutor(lab.workers or os.cpu_count()) as pool:
        names = [*bots, "tree"]
        games = pool.map(lambda name: _trials(project, "waves", name, 0, lab.count(GAMES)), names)
        played = dict(zip(names, games, strict=True))
    cleared, downs = (
        {name: np.array([each[key] for each in rows], float) for name, rows in played.items()}
        for key in ("cleared", "player_downs")
    )
    rows = (
        [
            f"`{name}`",
            with_margin(ours[name]) if name in ours else "",
            margin(cleared[name]),
            margin(downs[name]),
        ]
        for name in names
    )
    table(["Companion", "`cleared` in the arena", "In Godot", "`player_downs` in Godot"], rows)
    ranks = spearmanr([ours[name]["mean"] for name in bots], [cleared[name].mean() for name in bots])
    print(f"Rank correlation: {ranks.statistic:.2f}")
    for name in names[1:]:
        print(f"guardian over {name}: {interval(cleared['guardian'] - cleared[name])}")
    for trial, name in (
        (trial, name) for name in ("medic", "guardian") for trial in ("reach", "reach_in_pairs")
    ):
        found = _trials(project, trial, name, 0, lab.count(100))
        print(f"{name}, {trial}: {sum(each['reached'] for each in found)} of {len(found)}")


def varied_in_doom(lab: Lab) -> None:
    short = "game=doom", "generations=12", "curve.every=0"
    bots = {"plain": lab.evolve("teammate", *short), "varied": lab.evolve("teammate", *short, VARIED)}
    found = lab.compare(
        [bots], 60, engine="doom", maps="foundry", metrics="net_score", seconds=lab.count(120, 5)
    )
    print_means(found)
    print(lead(found, "plain", "varied"))


def _add(project: Path, bots: dict[str, Any]) -> None:
    for name, bot in bots.items():
        neuroevo.export(bot, project, godot=True, name=name, game=project / "game.toml")
    _run(project, "--import", "--frame-delay", 1000)


def _trials(project: Path, *words: object) -> Rows:
    said = _run(project, "--fixed-fps", 30, "--script", "trials.gd", "--", *words)
    return [json.loads(line) for line in said.splitlines() if line.startswith("{")]


def _run(project: Path, *words: object) -> str:
    command = [os.environ.get("NEUROEVO_GODOT", "godot"), "--headless", *map(str, words)]
    return subprocess.check_output(command, cwd=project, text=True, timeout=3600)


SECTIONS = [godot, varied_in_doom]
