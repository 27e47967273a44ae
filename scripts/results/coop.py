"""Co-op against waves: how hard `horde` is, and `guardian` against `medic`."""

import itertools
from pathlib import Path
from typing import Any

import numpy as np

import neuroevo
from scripts.results.champions import HELD_OUT_MAPS
from scripts.results.lab import Lab, lead, print_means
from scripts.sections import FRESH, table

GAMES = Path(__file__).with_name("games")
PLAYERS, HELD_OUT = ["careless", "casual", "careful"], ["reckless", "timid"]
METRICS = ["cleared", "won", "player_downs", "revives", "player_standing", "together", "player_share"]


def difficulty(lab: Lab) -> None:
    def won(*team: str) -> str:
        levels = "foundry", "courtyard", "chasm"
        outcomes = [match["outcome"] for level in levels for match in lab.match(team, None, 100, map=level)]
        return f"{np.mean(np.array(outcomes) == 'won'):.0%}"

    table(
        ["Player", "Alone", "Beside `medic`"],
        ([f"`{each}`", won(each), won("medic", each)] for each in PLAYERS),
    )


def guardian(lab: Lab) -> None:
    runs = {f"seed {seed}": lab.evolve("guardian", f"seed={seed}") for seed in range(lab.count(3, 1))}
    bots = [runs, "medic", lab.variant("medic", weapon="minigun")]
    _against_medic(lab, bots, list(runs), 1500)


def other_games(lab: Lab) -> None:
    for game in sorted(GAMES.glob("*.toml"))[: lab.count(2, 1)]:
        print(game.name)
        _against_medic(
            lab, [{"guardian": lab.evolve("guardian", f"game={game}")}, "medic"], ["guardian"], 1000
        )


def _against_medic(lab: Lab, bots: list[Any], evolved: list[str], matches: int) -> None:
    found = lab.compare(bots, matches, partners=HELD_OUT, maps=HELD_OUT_MAPS, metrics=METRICS)
    print_means(found)
    for bot, name in itertools.product(evolved, METRICS[:3]):
        print(f"{bot}, {name}: {lead(found, bot, 'medic', name, 3)}")


def coop_film(lab: Lab) -> None:
    seconds = lab.count(13, 1)
    wave = {"wave": [{"units": {"biter": 28, "archer": 6, "brute": 2}, "pause": 0}]}
    out = lab.pictures / "coop.gif"
    neuroevo.replay(
        "guardian", partner="casual", map="courtyard", rules=wave, seconds=seconds, seed=FRESH, out=out
    )


SECTIONS = [difficulty, guardian, other_games, coop_film]
