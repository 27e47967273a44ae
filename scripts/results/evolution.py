"""What evolution gains in a short run, from each ingredient, and in another game."""

from collections.abc import Sequence

import numpy as np

from neuroevo.storage.catalog import CONFIGS
from scripts.results.lab import BOTS, EXPERIMENTS, Floats, Lab, interval, lead, margin, print_means, welch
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
BRIEF = "generations=100", "curve.every=0", "hall_of_fame.size=0", "finals.report_matches=2"


def short_runs(lab: Lab) -> None:
    """Each champion beside a `native`. Generation 1's is chosen on fresh seeds in the same way."""
    for seed in range(lab.count(3, 1)):
        bots = {
            "champion": lab.evolve("quick", f"seed={seed}"),
            "generation 1": lab.evolve("quick", f"seed={seed}", "generations=1"),
        }
        found = lab.compare([bots, "jude"], 2000, partners="native", maps="foundry", metrics=["net_score"])
        print_means(found)
        first, other = (lead(found, "champion", each) for each in ("generation 1", "jude"))
        print(f"Seed {seed}: {first} over generation 1, and {other} over `jude`.\n")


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
        twin = lab.evolve(EXPERIMENTS / "old-ace.toml", *BRIEF, f"seed={seed}")
        evolved = lab.evolve(EXPERIMENTS / "old-ace.toml", *BRIEF, f"seed={seed}", f"game={STARTER_GAME}")
        duels = (
            (twin, STARTER_GAME),
            (twin, "unreal"),
            (BOTS / "old-ace.toml", STARTER_GAME),
            ("duellist", STARTER_GAME),
        )
        return [str(seed), *(interval(lab.duel(evolved, other, 1000, game=game)) for other, game in duels)]

    headings = [
        "Seed",
        "Against its twin",
        "The same, in the default game",
        "Against `old-ace`",
        "Against `duellist`",
    ]
    table(headings, map(row, range(lab.count(3, 1))))


SECTIONS = [short_runs, ingredients, games]
