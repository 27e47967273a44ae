"""`neuroevo compare`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena import split_values
from neuroevo import api
from neuroevo.api.progress import say
from neuroevo.cli import options
from neuroevo.cli.output import show, show_table
from neuroevo.formats.catalog import DEFAULT_MATCHES

if TYPE_CHECKING:
    from neuroevo.evaluation.playing import Played


def compare(
    bots: Annotated[
        list[str],
        typer.Argument(
            metavar="BOT BOT...", help="Bots, runs, folders of repeats, or NAME=RUN,RUN to pool some."
        ),
    ],
    partners: options.Partners = None,
    against: options.Against = None,
    scenario: options.Scenario = None,
    maps: options.Maps = None,
    metrics: Annotated[
        list[str] | None,
        options.several("--metric", "NAME", "A metric, or average(EXPRESSION).", "the usual"),
    ] = None,
    matches: Annotated[
        int, typer.Option(metavar="N", help="For each bot, over all partners and maps.")
    ] = DEFAULT_MATCHES,
    seconds: options.Seconds = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed gives other matches.")] = 0,
    mode: options.Mode = None,
    game: options.Game = None,
    engine: options.Engine = None,
    changes: options.RuleChanges = None,
    physics: options.Physics = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for a report, figures and a CSV.")
    ] = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    as_json: options.Json = False,
) -> None:
    """Find which is the better teammate, in what way, and how sure that is."""

    def present(played: "Played", comparison: "api.Comparison", page: Path | None) -> None:
        if as_json:
            print(json.dumps(comparison.to_json(), allow_nan=False), flush=True)
        else:
            _show(played, comparison.to_json())
        if page:
            (say if as_json else show)(f"Report: {page}")

    from neuroevo.formats.pools import pooled_or_not

    given = api.MatchOptions(
        against,
        scenario,
        None,
        seconds,
        options.rule_changes(changes, physics),
        game,
        api.engine_named(engine),
        mode,
    )
    api.compare_and_save(
        list(map(pooled_or_not, bots)),
        given,
        out=out,
        workers=workers,
        ray=ray,
        on_results=present,
        matches=matches,
        seed=seed,
        metrics=[name for listed in metrics or [] for name in split_values(listed)],
        partners=options.split_names(partners or []),
        maps=options.split_names(maps or []),
    )


def _show(played: "Played", whole: dict[str, Any]) -> None:
    from neuroevo.reports.comparison import wording
    from neuroevo.reports.comparison.results import strictest_held_out
    from neuroevo.reports.html import mode_words, roll_call

    design = played.design
    against = roll_call([bot.name for bot in design.config.opponents])
    partners, maps = (", ".join(each.name for each in listed) for listed in (design.partners, design.maps))
    mode = mode_words(design.config.mode.name)
    show(f"{played.done:,} matches{mode} each, against {against}, in {design.config.game_words}")
    show(f"Partners: {partners}\nMaps: {maps}")
    held_out = ", ".join(name for names in whole["held_out"].values() for name in names)
    show(f"Held out: {held_out or 'none'}\n")
    show_table(*wording.metrics_table(whole))
    for title, section in strictest_held_out(whole).items():
        show(f"\n{title} ({section['matches']:,} matches each)\n")
        show_table(*wording.headlines_table(section))
    show("\n".join(["", wording.LEGEND, *wording.cautions(whole), ""]))
    show_table(
        *wording.pairs_table(whole, ["net_score"] if "net_score" in design.metrics else design.metrics[:1])
    )
    show(f"\n{wording.worst_partners(whole)}")
