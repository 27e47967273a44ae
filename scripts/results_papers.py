"""The sections of results.py that set the other papers' figures beside ours, and rank all the companions."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from arena.sim.match import Setup, play
from measuring import baked, compared, table
from neuroevo.api.comparisons import Comparison
from neuroevo.config.bots import load_bot
from neuroevo.executors.scheduler import Scheduler
from neuroevo.reports.comparison import LEVEL
from neuroevo.reports.tables import select, with_margin
from neuroevo.storage.catalog import DEFAULT_MAP

MATCHES = 1000
FILES = (
    "jude ethan hybrid base cautious support aggressive adaptive dda adaptive-dda adaptive-hybrid "
    "utility utility-channels stock companion sidekick duellist ace wingman"
)


class Claim(NamedTuple):
    """What a paper found of its second bot, against its first."""

    metric: str
    paper: str
    direction: str = ""  # "less" or "more"; with none, the figures are only shown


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


def tremblay(scheduler: Scheduler) -> None:
    rows = []
    for scenario, claims in TREMBLAY.items():
        found = _in_scenario(scheduler, scenario, ["base", "adaptive"], claims, partners=["expert"])
        rows += [[f"`{scenario}`", *row] for row in _beside_the_paper(found, claims)]
    table(["Scenario", "Metric", "The paper: base, adaptive", "`base`", "`adaptive`", "Verdict"], rows)

    adaptive = load_bot("adaptive")
    terms = tuple((dict(adaptive.terms) | {"moderate": "0.1", "high": "0.3"}).items())
    bots = [
        "base",
        "adaptive",
        replace(adaptive, name="adaptive at 0.1 and 0.3", terms=terms),
        "dda",
        "adaptive-dda",
    ]
    casts = [("pillars", "expert"), ("level", "expert"), ("level", "naive")]
    columns = [
        _in_scenario(scheduler, name, bots, [Claim("intensity", "")], partners=[player])
        for name, player in casts
    ]
    means = zip(*(select(found.means, subset="all") for found in columns), strict=True)
    table(
        ["`intensity`", *(f"`{name}`, `{player}`" for name, player in casts)],
        ([f"`{row[0]['bot']}`", *map(with_margin, row)] for row in means),
    )
    (pair,) = select(columns[-1].pairs, subset="all", a="dda", b="adaptive-dda")
    print(f"dda less adaptive-dda: {with_margin(pair | {'mean': pair['difference']})}, p = {pair['p']:.3f}\n")


def lebedeva(scheduler: Scheduler) -> None:
    found = _in_scenario(scheduler, "survival", ["stock", "utility", "utility-channels"], LEBEDEVA)
    headings = [
        "Metric",
        "The paper: built-in, utility",
        "`stock`",
        "`utility`",
        "`utility-channels`",
        "Verdict",
    ]
    table(headings, _beside_the_paper(found, LEBEDEVA))


def ranking(scheduler: Scheduler) -> None:
    metrics = ["net_score", "together", "seen", "crowding", "player_share"]
    names = [*FILES.split(), "complementary", "mimic"]
    bots = compared(scheduler, names, "native", 480, metrics=metrics).to_json()["bots"]
    costs = _costs(FILES.split())
    table(
        ["Companion", *(f"`{metric}`" for metric in metrics), "Cost"],
        (
            [f"`{bot['name']}`", *map(with_margin, bot["metrics"].values()), costs.get(bot["name"], "")]
            for bot in sorted(bots, key=lambda bot: -bot["metrics"]["net_score"]["mean"])
        ),
    )


def _costs(names: list[str]) -> dict[str, str]:
    """Two of each against two natives, in processor time over Jude's: the best of several rounds."""
    natives, least = (load_bot("native"),) * 2, dict.fromkeys(names, float("inf"))
    setups = {name: Setup(baked(DEFAULT_MAP), (load_bot(name),) * 2, natives) for name in names}
    for _ in range(5):
        for name, setup in setups.items():
            began = time.process_time()
            play(setup, range(20))
            least[name] = min(least[name], time.process_time() - began)
    return {name: f"{seconds / least['jude']:.2f}" for name, seconds in least.items()}


def _in_scenario(
    scheduler: Scheduler, scenario: str, bots: list[Any], claims: list[Claim], **more: Any
) -> Comparison:
    return compared(
        scheduler, bots, None, MATCHES, scenario=scenario, metrics=[each.metric for each in claims], **more
    )


def _beside_the_paper(found: Comparison, claims: list[Claim]) -> Iterator[list[str]]:
    for metric, paper, direction in claims:
        means = select(found.means, subset="all", metric=metric)
        first, second = means[0]["mean"], means[1]["mean"]
        held = {"less": second < first, "more": second > first}.get(direction)
        real = select(found.pairs, subset="all", metric=metric)[0]["p"] < LEVEL
        verdict = (
            ""
            if held is None
            else "**No real difference**"
            if not real
            else "Agrees"
            if held
            else "**Disagrees**"
        )
        yield [f"`{metric}`", paper, *map(with_margin, means), verdict]
