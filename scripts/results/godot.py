"""Companions that were made in the arena, in the Godot example."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from scipy.stats import spearmanr

import neuroevo
from neuroevo.reports.tables import with_margin
from scripts.godot_example import GodotExample
from scripts.results.lab import Lab, interval, lead, margin, print_means
from scripts.sections import table

GAMES = 200
FIRST_TRAINING_LEVEL, LEVELS = 1000, 12  # the trials' levels start at 0
VARIED = "vary={numbers=0.2, aim=0.5, reaction=0.2}"
SCRIPTS = "medic", "duellist", "jude", "idle"


def godot(lab: Lab) -> None:
    project = GodotExample(lab.runs / "godot")
    game = project.game
    project.add({"medic": "medic"})
    project.trials("maps", "medic", FIRST_TRAINING_LEVEL, lab.count(LEVELS, 1))
    maps = sorted(map(str, (project.folder / "maps").glob("*.toml")))
    settings = f"game={game}", f"maps={json.dumps(maps)}", "generations=50"
    bots: dict[str, Any] = {"guardian": lab.evolve("guardian", *settings)}
    if not lab.trial:
        bots |= {"varied": lab.evolve("guardian", *settings, VARIED)} | {name: name for name in SCRIPTS}
    with neuroevo.Evaluator("guardian", settings=settings[:2]) as start:
        bots["untrained"] = start.save(start.initial, lab.runs / "untrained.toml", overwrite=True)
    project.add(bots)
    arena = lab.compare([bots], 1000, partners="casual", maps=maps, game=game, metrics="cleared")
    ours = {row["bot"]: row for row in arena.means.where(subset="all")}
    with ThreadPoolExecutor(lab.workers or os.cpu_count()) as pool:
        names = [*bots, "tree"]
        games = pool.map(lambda name: project.trials("waves", name, 0, lab.count(GAMES)), names)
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
        found = project.trials(trial, name, 0, lab.count(100))
        print(f"{name}, {trial}: {sum(each['reached'] for each in found)} of {len(found)}")


def varied_in_doom(lab: Lab) -> None:
    short = "game=doom", "generations=12", "curve.every=0"
    bots = {"plain": lab.evolve("teammate", *short), "varied": lab.evolve("teammate", *short, VARIED)}
    found = lab.compare(
        [bots], 60, engine="doom", maps="foundry", metrics="net_score", seconds=lab.count(120, 5)
    )
    print_means(found)
    print(lead(found, "plain", "varied"))


SECTIONS = [godot, varied_in_doom]
