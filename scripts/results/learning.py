"""What offspring that learn gain in a short run, and with no rules at all."""

import numpy as np

from neuroevo import Run
from neuroevo.reports.tables import with_margin
from scripts.results.lab import Floats, Lab, lead, margin
from scripts.sections import table

SEEDS = 5
BESIDE_NATIVE = {"partners": "native", "maps": "foundry"}
COMPANY = ["net_score", "together", "player_share"]


def teammate(lab: Lab) -> None:
    def row(seed: int) -> list[str]:
        runs = {name: lab.evolve(name, f"seed={seed}") for name in ("teammate", "tactics")}
        found = lab.compare([runs], 1500, metrics=COMPANY[:2], **BESIDE_NATIVE)
        shares = _front(lab, runs["teammate"], 150)[:, 2]
        means = [with_margin(each) for each in found.means.where(subset="all", metric="net_score")]
        leads = lead(found, "teammate", "tactics"), lead(found, "teammate", "tactics", "together", 3)
        return [str(seed), *means, *leads, str(len(shares)), f"{shares.min():.2f} to {shares.max():.2f}"]

    headings = "`teammate`", "`tactics`", "Its lead", "In `together`", "Characters", "Their `player_share`"
    table(["Seed", *headings], map(row, range(lab.count(SEEDS, 1))))


def _front(lab: Lab, run: Run, matches: int) -> Floats:
    """Each member's `COMPANY`, on fresh seeds."""
    members = {str(place): bot for place, bot in enumerate(run.front)}
    means = lab.compare([members, "idle"], matches, metrics=COMPANY, **BESIDE_NATIVE).means
    return np.array([[row["mean"] for row in means.where(subset="all", bot=name)] for name in members], float)


def scratch(lab: Lab) -> None:
    net = lab.duel(lab.evolve("scratch"), "native", 1000)
    print(f"Two of its champion win {(net > 0).mean():.0%} against two `native`s, by {margin(net)}.\n")


SECTIONS = [teammate, scratch]
