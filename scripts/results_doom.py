"""The section of results.py on playing in Doom."""

from collections.abc import Iterator
from dataclasses import replace

from arena.bots.bot import Bot
from measuring import champion, compared, table
from neuroevo.engines.doom.engine import Doom
from neuroevo.executors.scheduler import Scheduler
from neuroevo.reports.comparison import metrics_table, pairs_table

METRICS = ["net_score", "kills", "deaths", "together", "crowding", "stuck"]


def doom(scheduler: Scheduler) -> None:
    evolved = replace(champion(scheduler, "ace", "game=doom", "generations=400"), name="champion")
    bots: list[Bot | str] = ["idle", "jude", "duellist", "wingman", "ace", evolved]
    both = {"maps": ["foundry"], "metrics": METRICS}

    def columns() -> Iterator[list[str]]:
        for game in None, "doom":
            found = compared(scheduler, bots, "native", 1000, partners=["native"], game=game, **both)
            yield list(metrics_table(found.to_json()).rows[0][2:])

    in_doom = compared(scheduler, bots, None, 200, engine=Doom(), **both).to_json()
    table(*metrics_table(in_doom))
    table(*pairs_table(in_doom, ["net_score"]))
    names = [each["name"] for each in in_doom["bots"]]
    table(["Bot", "Arena, default game", "Arena, `--game doom`"], zip(names, *columns(), strict=True))
