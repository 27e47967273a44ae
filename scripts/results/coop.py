"""Co-op against waves: how hard `horde` is, and `guardian` against `medic`."""

import numpy as np

import neuroevo
from scripts.results.champions import HELD_OUT_MAPS
from scripts.results.lab import Lab, lead, print_means
from scripts.sections import FRESH, table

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
    found = lab.compare(["guardian", "medic"], 1500, partners=HELD_OUT, maps=HELD_OUT_MAPS, metrics=METRICS)
    print_means(found)
    print(*(f"{name}: {lead(found, 'guardian', 'medic', name, 3)}" for name in METRICS[:3]), "", sep="\n")


def coop_film(lab: Lab) -> None:
    seconds = lab.count(13, 1)
    wave = {"wave": [{"units": {"biter": 28, "archer": 6, "brute": 2}, "pause": 0}]}
    out = lab.pictures / "coop.gif"
    neuroevo.replay(
        "guardian", partner="casual", map="courtyard", rules=wave, seconds=seconds, seed=FRESH, out=out
    )


SECTIONS = [difficulty, guardian, coop_film]
