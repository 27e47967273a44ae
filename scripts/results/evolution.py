"""What the paper's algorithm gains from each ingredient, and what evolving in one's own game gains."""

from collections.abc import Sequence

import numpy as np

from neuroevo.storage.catalog import CONFIGS
from scripts.results.lab import BOTS, EXPERIMENTS, Floats, Lab, interval, margin, welch
from scripts.results.learners import FIGHTER
from scripts.sections import table

REPEATS = 5

INGREDIENTS = {
    "Speciated NEAT, in place of NSGA-II": ["selection=speciated"],
    "Up to three modules": ["breeding.modules=3"],
    "Fixed rules, in place of tuned": ["breeding.tune=false"],
    "One partner, in place of four": ["partners=[rusher]"],
    "Racing, in place of fixed trials": ["racing=true"],
    "Stock footwork alone, with no network": [f"bot={BOTS / 'scripted-teammate.toml'}"],
}
UNSEEN = {"partners": ["native", "naive"], "maps": [f"generated-{seed}" for seed in range(12)]}
"""Neither trained on nor held out, so that these results can choose defaults and leave those untouched."""

STARTER_GAME = CONFIGS / "starter" / "game.toml"
BRIEF = *FIGHTER, "generations=10", "partners=self", "opponents=[duellist, duellist]"


def ingredients(lab: Lab) -> None:
    def worths(changes: Sequence[str]) -> Floats:
        """Each run's mean of the first objective."""
        runs = lab.evolve(EXPERIMENTS / "ingredients.toml", *changes, repeats=REPEATS).runs
        means = lab.compare(runs, 480, metrics=["net_score", "together"], **UNSEEN).means
        net, together = (
            np.array([row["mean"] for row in means.where(subset="all", metric=name)])
            for name in ("net_score", "together")
        )
        return np.asarray(net + 20 * together)

    usual = worths([])
    changed = {name: worths(changes) for name, changes in INGREDIENTS.items()}
    rows = ([name, margin(found), welch(found, usual)] for name, found in changed.items())
    table(["Change", "Worth", "Gain in worth"], [["None", margin(usual), ""], *rows])


def games(lab: Lab) -> None:
    def row(seed: int) -> list[str]:
        twin = lab.evolve("teammate", *BRIEF, f"seed={seed}")
        evolved = lab.evolve("teammate", *BRIEF, f"seed={seed}", f"game={STARTER_GAME}")
        duels = (twin, STARTER_GAME), (twin, "unreal"), ("ace", STARTER_GAME), ("duellist", STARTER_GAME)
        return [str(seed), *(interval(lab.duel(evolved, other, 1000, game=game)) for other, game in duels)]

    headings = [
        "Seed",
        "Against its twin",
        "The same, in the default game",
        "Against `ace`",
        "Against `duellist`",
    ]
    table(headings, map(row, range(lab.count(3, 1))))


SECTIONS = [ingredients, games]
