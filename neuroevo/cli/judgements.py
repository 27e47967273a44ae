"""The commands that play matches and judge bots: match, compare, ladder and explain."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from neuroevo import api
from neuroevo.cli.options import REQUIRED, argument, methods, option, several, shared, split_names
from neuroevo.cli.output import show, show_blocks, show_json
from neuroevo.progress import say
from neuroevo.storage.catalog import DEFAULT_MATCHES, EXPLAIN_MATCHES, LADDER_MATCHES, MAX_MATCHES


@option("team", str, "BOT,BOT", "The companion, the player, and any more companions.", default=REQUIRED)
@option("matches", int, "N", "How many.", default=1, min=1, max=MAX_MATCHES)
@option("record", Path, "FILE", "Save a recording, as JSON. With .gz it is compressed.")
@shared("against scenario map seconds first_seed mode game engine rules physics workers ray json")
def match(team: str, as_json: bool, **given: Any) -> None:
    """Play matches between two teams of bots."""
    call = partial(api.match, split_names(team), **given)
    if as_json:
        call(on_round=lambda results: print("\n".join(json.dumps(each) for each in results), flush=True))
    else:
        _present(call, as_json=False)


@argument("bots", list[str], "BOT BOT...", "Bots, runs, folders of repeats, or NAME=RUN,RUN to pool some.")
@several("partners", "BOT", "A partner.", "every simulated player")
@several("metrics", "NAME", "A metric, or average(EXPRESSION).", "the usual")
@option("matches", int, "N", "For each bot, over all partners and maps.", default=DEFAULT_MATCHES)
@option("out", Path, "DIR", "A new folder for a report, figures and a CSV.")
@shared("companions against scenario maps seconds seed mode game engine rules physics workers ray json")
def compare(bots: list[str], as_json: bool, **given: Any) -> None:
    """Find which is the better teammate, in what way, and how sure that is."""
    _present(partial(api.compare, *methods(bots), **given), as_json)


@argument("bots", list[str], "BOT BOT...", "Bots or runs.")
@option("matches", int, "N", "For each pair, over all maps.", default=LADDER_MATCHES)
@option("out", Path, "DIR", "A new folder for a report and a CSV.")
@shared("maps seconds seed mode game rules workers ray json")
def ladder(bots: list[str], as_json: bool, **given: Any) -> None:
    """Rate bots as fighters: two copies of each play two of each other."""
    _present(partial(api.ladder, *bots, **given), as_json)


@argument("bot", str, "BOT", "A bot or a run.")
@several("partners", "BOT", "A partner.", "those that are not held out")
@several("maps", "MAP", "A map.", "those that are not held out")
@option("matches", int, "N", "For the bot, and again for each part taken away.", default=EXPLAIN_MATCHES)
@option("out", Path, "DIR", "A new folder for a page, with plots and replays.")
@shared("companions against scenario seconds seed mode game rules workers ray json")
def explain(as_json: bool, **given: Any) -> None:
    """Find which of a bot's rules act, what its network adds, and what that chooses."""
    _present(partial(api.explain, **given), as_json)


def _present(call: Callable[[], Any], as_json: bool) -> None:
    """Show what it returns, or what it had finished when it was stopped."""
    results = None
    try:
        results = call()
    except BaseException as stop:
        results = getattr(stop, "finished", None)
        raise
    finally:
        if results and as_json:
            show_json(results.to_json())
        elif results:
            show_blocks(results.blocks())
        if page := getattr(results, "page", None):
            (say if as_json else show)(f"Report: {page}")
