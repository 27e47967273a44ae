"""The figures of Friedman and Schrum, Tremblay and Verbrugge, and Lebedeva and Brown, beside ours."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from neuroevo import Comparison
from neuroevo.reports.tables import with_margin
from scripts.results.lab import BOTS, HELD_OUT_PLAYERS, Lab, interval, lead, print_means
from scripts.sections import table

MATCHES = 1000
SIGNIFICANT = 0.05


class Claim(NamedTuple):
    """What a paper found of its second bot, against its first."""

    metric: str
    paper: str
    direction: str = ""  # "less" or "more"; with none, the figures are only shown


FRIEDMAN = [
    Claim("team_score", "25.71, 33.75", "more"),
    Claim("deaths", "Rated 2.5, 4.0 for avoiding death", "less"),
    Claim("together", "Rated 2.83, 2.1 for following", "less"),
    Claim("seen", "Rated 3.67, 3.0 for being seen", "less"),
    Claim("player_share", "43.09%, 34.53% of the points", "less"),
]
TREMBLAY = {
    "cul-de-sac": [
        Claim("seconds", "24.9, 23.3", "less"),
        Claim("crowding", "7.7 s, 6.2 s in personal space", "less"),
        Claim("collisions", "In every run, in none", "less"),
        Claim("seen", "5.2 s, 4.1 s in the line of sight", "less"),
    ],
    "pillars": [
        Claim("intensity", "0.68, 0.52", "less"),
        Claim("combat_load", "0.3, 0.1", "less"),
        Claim("seconds", "35.1, 30.3", "less"),
        Claim("hits", "36.8, 43.2", "more"),
        Claim("player_hits", "78.6, 72.6", "less"),
        Claim("player_kills", "3.8, 3.2", "less"),
        Claim("player_health", "83.1, 84.4 of 100"),
        Claim("health", "90.8, 86.7 of 100"),
    ],
    "level": [
        Claim("intensity", "0.43, 0.36", "less"),
        Claim("combat_load", "0.31, 0.14", "less"),
        Claim("seconds", "Shorter with adaptive", "less"),
        Claim("hits", "51.6, 108.9", "more"),
        Claim("player_hits", "238.7, 182.7", "less"),
        Claim("player_kills", "8.55, 6.8", "less"),
        Claim("player_health", "63.5, 71.2 of 100", "more"),
    ],
}
LEBEDEVA = [
    Claim("seconds", "11.97, 15.37", "more"),
    Claim("damage_dealt", "", "more"),
    Claim("damage_share", "0.034, 0.124", "more"),
]


def friedman(lab: Lab) -> None:
    for against in "native", "veteran":
        setting = {"partners": HELD_OUT_PLAYERS, "against": [against, against]}
        found = lab.compare(["jude", "ethan"], 3200, metrics=[each.metric for each in FRIEDMAN], **setting)
        headings = [f"Against `{against}`", "The paper", "`jude`", "`ethan`", "Verdict"]
        table(headings, _beside_the_paper(found, FRIEDMAN))


def paper(lab: Lab) -> None:
    """Friedman and Schrum's own evolution."""

    def team_scores(*settings: str) -> Any:
        run = lab.evolve("paper", *settings)
        return np.array([match["score"][0] for match in lab.match([run, run], None, 400)])

    def row(seed: int) -> list[str]:
        first, last = team_scores(f"seed={seed}", "generations=1"), team_scores(f"seed={seed}")
        return [str(seed), f"{first.mean():.2f}", f"{last.mean():.2f}", interval(last - first)]

    table(["Seed", "`team_score`, generation 1", "Generation 100", "Gain"], map(row, range(lab.count(5, 1))))


def tremblay(lab: Lab) -> None:
    for scenario, claims in TREMBLAY.items():
        found = _in_scenario(lab, scenario, ["base", "adaptive", "duellist"], claims, partners="expert")
        headings = [f"`{scenario}`", "The paper", "`base`", "`adaptive`", "`duellist`", "Verdict"]
        table(headings, _beside_the_paper(found, claims))
    bots = ["base", "adaptive", BOTS / "eager-adaptive.toml", "dda", "adaptive-dda"]
    for player in "expert", "naive":
        found = lab.compare(bots, MATCHES, scenario="level", partners=player, metrics="intensity")
        print(f"In `level`, beside `{player}`:\n")
        print_means(found)
        print(f"`dda` less `adaptive-dda`: {lead(found, 'dda', 'adaptive-dda', 'intensity', 3)}\n")


def lebedeva(lab: Lab) -> None:
    bots = ["stock", "utility", "utility-channels", "duellist"]
    found = _in_scenario(lab, "survival", bots, LEBEDEVA)
    table(
        ["Metric", "The paper", *(f"`{bot}`" for bot in bots), "Verdict"], _beside_the_paper(found, LEBEDEVA)
    )


def _in_scenario(
    lab: Lab, scenario: str, bots: Sequence[str], claims: list[Claim], **more: Any
) -> Comparison:
    return lab.compare(bots, MATCHES, scenario=scenario, metrics=[each.metric for each in claims], **more)


def _beside_the_paper(found: Comparison, claims: list[Claim]) -> Iterator[list[str]]:
    for claim in claims:
        means = found.means.where(subset="all", metric=claim.metric)
        yield [f"`{claim.metric}`", claim.paper, *map(with_margin, means), _verdict(found, claim)]


def _verdict(found: Comparison, claim: Claim) -> str:
    """On the first two bots."""
    pair = found.pairs.where(subset="all", metric=claim.metric)[0]
    if not claim.direction:
        return ""
    if pair["p"] is None or pair["p"] >= SIGNIFICANT:
        return "No difference"
    return "Agrees" if (pair["difference"] > 0) == (claim.direction == "less") else "Disagrees"


SECTIONS = [friedman, paper, tremblay, lebedeva]
