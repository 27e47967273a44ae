"""The section of results.py that puts `duellist` in the settings of the tables that have no place for it."""

from dataclasses import replace
from typing import Any

from measuring import FRESH, compared, interval, outcome, play, table, values
from neuroevo.config.bots import load_bot
from neuroevo.executors.scheduler import Scheduler
from neuroevo.reports.tables import select, with_margin
from results_companion import UNSEEN
from results_papers import LEBEDEVA, MATCHES, TREMBLAY


def baseline(scheduler: Scheduler) -> None:
    """Each on that table's seeds. It is measured apart, so that it changes no corrected p-value there."""
    bot, seeds = load_bot("duellist"), range(FRESH, FRESH + 1000)

    def means(
        title: str, against: str | None, matches: int, metrics: list[str], *rules: str, **more: Any
    ) -> None:
        found = compared(scheduler, [bot, "idle"], against, matches, *rules, metrics=metrics, **more)
        own = select(found.means, subset="all", bot=bot.name)
        table([title, *(row["metric"] for row in own)], [["`duellist`", *map(with_margin, own)]])

    means("ingredients", "native", 480, ["net_score", "together"], **UNSEEN)
    for scenario, claims in TREMBLAY.items():
        means(
            scenario, None, MATCHES, [each.metric for each in claims], scenario=scenario, partners=["expert"]
        )
    means("level, naive", None, MATCHES, ["intensity"], scenario="level", partners=["naive"])
    means("survival", None, MATCHES, [each.metric for each in LEBEDEVA], scenario="survival")
    pairs = [("native", "foundry"), ("veteran", "foundry"), ("veteran", "warren")]
    rows = (
        [f"{against}, {level}", *outcome(play(scheduler, [bot] * 2, against, level, seeds))]
        for against, level in pairs
    )
    table(["Two against two", "Won", "Lost", "`net_score`"], rows)
    beside = play(scheduler, [bot, load_bot("native")], seeds=range(FRESH, FRESH + 2000))
    print(f"quick: {interval(values('net_score', beside))}")
    print(f"paper: {interval(values('team_score', play(scheduler, [replace(bot, skill=7)] * 2)))}\n")
