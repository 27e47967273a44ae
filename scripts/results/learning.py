"""What offspring that learn gain in a short run, what each of their parts is worth, and with no rules."""

from collections.abc import Sequence

import numpy as np

from neuroevo import Run
from neuroevo.config.bots import load_bot
from neuroevo.reports.run_report import hypervolume
from neuroevo.reports.tables import with_margin
from neuroevo.search.menus import GROUPS, OUTPUTS
from neuroevo.storage.catalog import CONFIGS
from neuroevo.storage.outputs import write_toml
from scripts.results.lab import (
    EXPERIMENTS,
    HELD_OUT_PLAYERS,
    REAL_LEVELS,
    Floats,
    Lab,
    lead,
    margin,
    print_means,
    welch,
)
from scripts.sections import table

SEEDS = 5
MENU = CONFIGS / "experiments" / "bots" / "menu.toml"
BESIDE_NATIVE = {"partners": "native", "maps": "foundry"}
COMPANY = ["net_score", "together", "player_share"]

LEAST_TOGETHER = 0.42  # the experiment's constraint, less the noise of measuring it
WORST = np.array([-15, 0])  # the hypervolume's reference, in `net_score` and `player_share`
MUTATION = (
    *("optimizer=mutation", "population=14", "trials=8"),
    # The paper's large steps would wreck a network of this many links.
    "breeding={initial_links=0.1, initial_weight=0.05, weight_rate=0.1, weight_power=0.2}",
    "breeding={add_link=0.5, add_node=0.05, number_rate=0.12}",
)
ONE_CHILD = "learning.selection=false", "trials=12"  # as many matches in a generation as two children play
# Each has the generations that take it about as long as the default takes.
METHODS = {
    "The default": (),
    "The paper's algorithm": (*MUTATION, "generations=135"),
    "The strategy": ("optimizer=strategy", "trials=1", "breeding.recurrent=false", "generations=80"),
    "Separate learners": (*ONE_CHILD, "learning.sharing=0"),
    "No selection": ONE_CHILD,
    "No change of structure": ("learning={hidden_nodes=0, pruning=0}", "generations=23"),
    "No evolved numbers": ("breeding.tune=false",),
    "Without the paper's inputs": (f"sensors.groups=[{', '.join(GROUPS)}]", "generations=25"),
}


def teammate(lab: Lab) -> None:
    def row(seed: int) -> list[str]:
        runs = {
            "teammate": lab.evolve("teammate", f"seed={seed}"),
            "tactics": lab.evolve("tactics", f"seed={seed}"),
        }
        found = lab.compare([runs], 1500, metrics=COMPANY[:2], **BESIDE_NATIVE)
        shares = _front(lab, runs["teammate"], 150)[:, 2]
        means = [with_margin(each) for each in found.means.where(subset="all", metric="net_score")]
        leads = lead(found, "teammate", "tactics"), lead(found, "teammate", "tactics", "together", 3)
        return [str(seed), *means, *leads, str(len(shares)), f"{shares.min():.2f} to {shares.max():.2f}"]

    headings = "`teammate`", "`tactics`", "Its lead", "In `together`", "Characters", "Their `player_share`"
    table(["Seed", *headings], map(row, range(lab.count(SEEDS, 1))))


def optimizers(lab: Lab) -> None:
    def measured(seed: int, changes: Sequence[str]) -> list[float]:
        run = lab.evolve("teammate", f"seed={seed}", *changes)
        means = lab.compare([run, "idle"], 1000, metrics=COMPANY[:2], **BESIDE_NATIVE).means
        front = _front(lab, run, 100)
        volume = hypervolume(np.maximum(front[front[:, 1] >= LEAST_TOGETHER][:, ::2] - WORST, 0))
        return [*(row["mean"] for row in means.where(subset="all")[:2]), volume]

    seeds = range(lab.count(SEEDS))
    found = {name: np.array([measured(seed, each) for seed in seeds]).T for name, each in METHODS.items()}
    _print_against_first(found)
    guessed = {
        name: np.array([measured(seed, [*_with_guesses(lab, seed), *each]) for seed in seeds]).T
        for name, each in {
            "Guessed numbers, evolved": (),
            "Left as guessed": ("breeding.tune=false",),
        }.items()
    }
    _print_against_first(guessed)


def _print_against_first(found: dict[str, Floats]) -> None:
    usual_scores, _, usual_volumes = next(iter(found.values()))
    rows = (
        [
            *(name, f"{together.mean():.3f}"),
            *(margin(scores), welch(scores, usual_scores), margin(volumes), welch(volumes, usual_volumes)),
        ]
        for name, (scores, together, volumes) in found.items()
    )
    gain = "Against the first"
    table(["Method", "`together`", "`net_score`", gain, "Hypervolume", gain], rows)


def _with_guesses(lab: Lab, seed: int) -> list[str]:
    """The settings for a menu whose numbers are drawn at random from their ranges, as in a new game."""
    rng, path = np.random.default_rng(seed), lab.runs / f"guessed-{seed}.toml"
    ranges = load_bot(str(MENU), to_evolve=True).ranges
    write_toml(
        path, {"extends": str(MENU), "let": {name: rng.uniform(low, high) for name, low, high in ranges}}
    )
    return [
        f"bot={path}",
        f"sensors.groups=[standard, {', '.join(GROUPS)}]",
        f"outputs=[{', '.join(OUTPUTS)}]",
    ]


def _front(lab: Lab, run: Run, matches: int) -> Floats:
    """Each member's `COMPANY`, on fresh seeds."""
    members = {str(place): bot for place, bot in enumerate(run.front)}
    means = lab.compare([members, "idle"], matches, metrics=COMPANY, **BESIDE_NATIVE).means
    return np.array([[row["mean"] for row in means.where(subset="all", bot=name)] for name in members], float)


def scratch(lab: Lab) -> None:
    net = lab.duel(lab.evolve("scratch"), "native", 1000)
    print(f"Two of its champion win {(net > 0).mean():.0%} against two `native`s, by {margin(net)}.\n")


def without_network(lab: Lab) -> None:
    """The menu of `wingman` chooses by a tuned score for each action, over as many matches."""
    tuned = lab.evolve(EXPERIMENTS / "scored-menu.toml")
    for maps in filter(None, ["warren", REAL_LEVELS]):
        print_means(
            lab.compare(["wingman", tuned], 2000, partners=HELD_OUT_PLAYERS, maps=maps, metrics=COMPANY)
        )


SECTIONS = [teammate, optimizers, scratch, without_network]
