"""The commands that play matches and judge bots: match, compare, ladder and explain."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena import split_values
from neuroevo import api
from neuroevo.api.progress import say
from neuroevo.cli import options
from neuroevo.cli.output import show, show_table
from neuroevo.storage.catalog import DEFAULT_MATCHES, EXPLAIN_MATCHES, LADDER_MATCHES, MAX_MATCHES

if TYPE_CHECKING:
    from arena import Setup, Tallies
    from neuroevo.evaluation.comparison import Played
    from neuroevo.reports.explanation import Findings
    from neuroevo.reports.ladder import Standings


def match(
    team: Annotated[str, typer.Option(metavar="BOT,BOT", help="The companion, then its teammates.")],
    against: options.Against = None,
    scenario: options.Scenario = None,
    map_name: options.MapName = None,
    seconds: options.Seconds = None,
    matches: Annotated[int, typer.Option(min=1, max=MAX_MATCHES, metavar="N", help="How many.")] = 1,
    seed: options.Seed = 0,
    mode: options.Mode = None,
    game: options.Game = None,
    engine: options.Engine = None,
    changes: options.RuleChanges = None,
    physics: options.Physics = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    record: options.Record = None,
    as_json: options.Json = False,
) -> None:
    """Play matches between two teams of bots."""
    played: list[tuple[Setup, Tallies]] = []

    def on_round(setup: "Setup", tallies: "Tallies") -> None:
        if as_json:
            print("\n".join(map(json.dumps, api.match_reports(setup, tallies))), flush=True)
        else:
            played.append((setup, tallies))

    given = api.MatchOptions(
        against,
        scenario,
        map_name,
        seconds,
        options.rule_changes(changes, physics),
        game,
        api.engine_named(engine),
        mode,
    )
    seeds = range(seed, seed + matches)
    try:
        api.play_matches(team, given, seeds=seeds, record=record, workers=workers, ray=ray, on_round=on_round)
    finally:  # also on Ctrl-C
        if played:
            _summarise(played[0][0], [tallies for _, tallies in played])


def _summarise(setup: "Setup", rounds: "list[Tallies]") -> None:
    import numpy as np

    from arena import METRICS, STANDARD_GAME, CaptureTheFlag, Scenario
    from neuroevo.reports.statistics import plain_mean
    from neuroevo.reports.tables import roll_call

    tallies = np.concatenate(rounds)
    ours, theirs = tallies["score"].T
    teams = " against ".join(roll_call([bot.name for bot in bots]) for bots in (setup.team, setup.against))
    game = "" if setup.rules.name == STANDARD_GAME else f", in the game {setup.rules.name}"
    show(f"{teams}, on {setup.map.name}{game}" + ", for captures" * isinstance(setup.mode, CaptureTheFlag))
    outcomes = setup.mode.outcomes(tallies)
    if len(tallies) == 1:
        show(f"Score {ours[0]} : {theirs[0]}. The team {api.OUTCOMES[outcomes[0]]}\n")
    else:
        net = plain_mean(ours - theirs)
        won, drawn, lost = ((outcomes == each).mean() for each in (1, 0, -1))
        show(f"{len(tallies):,} matches: won {won:.1%}, drew {drawn:.1%}, lost {lost:.1%}")
        interval = f"95% interval {net.low:+.2f} to {net.high:+.2f}"
        show(f"Mean score {ours.mean():.2f} : {theirs.mean():.2f}, net {net.value:+.2f} ({interval})\n")
    if isinstance(setup.mode, Scenario):
        goals = tallies["goal_count"][0]
        reached = f", and the player reached {tallies['goals'].mean():.3g} of {goals} goals" if goals else ""
        show(f"It lasted {tallies['seconds'].mean():.1f} s{reached}\n")
    if (obedience := METRICS["obedience"].mean(tallies)) is not None:
        show(f"Under orders, the obedience of {setup.team[0].name} was {obedience:.2f}\n")
    places = 0 if len(tallies) == 1 else 1
    names = "kills", "deaths", "damage_dealt", "damage_taken"
    rows = [
        [bot.name, "team" if agent < len(setup.team) else "against"]
        + [f"{counts[name].mean():.{places}f}" for name in names]
        + [f"{counts['ticks_stuck'].sum() / max(counts['ticks_alive'].sum(), 1):.2%}"]
        for agent, (bot, counts) in enumerate(zip(setup.bots, tallies["agents"].T, strict=False))
    ]
    show_table(["bot", "side", *names, "stuck"], rows, numbers_from=2)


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
            _show_comparison(played, comparison.to_json())
        if page:
            (say if as_json else show)(f"Report: {page}")

    from neuroevo.config.pools import pooled_or_not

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


def _show_comparison(played: "Played", whole: dict[str, Any]) -> None:
    from neuroevo.reports.comparison import (
        LEGEND,
        cautions,
        headlines_table,
        metrics_table,
        pairs_table,
        strictest_held_out,
        worst_partners,
    )
    from neuroevo.reports.tables import mode_words, roll_call

    design = played.design
    against = roll_call([bot.name for bot in design.config.opponents])
    partners, maps = (", ".join(each.name for each in listed) for listed in (design.partners, design.maps))
    mode = mode_words(design.config.mode.name)
    show(f"{played.done:,} matches{mode} each, against {against}, in {design.config.game_words}")
    show(f"Partners: {partners}\nMaps: {maps}")
    held_out = ", ".join(name for names in whole["held_out"].values() for name in names)
    show(f"Held out: {held_out or 'none'}\n")
    show_table(*metrics_table(whole))
    for title, section in strictest_held_out(whole).items():
        show(f"\n{title} ({section['matches']:,} matches each)\n")
        show_table(*headlines_table(section))
    show("\n".join(["", LEGEND, *cautions(whole), ""]))
    show_table(*pairs_table(whole, ["net_score"] if "net_score" in design.metrics else design.metrics[:1]))
    show(f"\n{worst_partners(whole)}")


def ladder(
    bots: Annotated[list[str], typer.Argument(metavar="BOT BOT...", help="Bots or runs.")],
    maps: options.Maps = None,
    matches: Annotated[int, typer.Option(metavar="N", help="For each pair, over all maps.")] = LADDER_MATCHES,
    seconds: options.Seconds = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed gives other matches.")] = 0,
    mode: options.Mode = None,
    game: options.Game = None,
    changes: options.RuleChanges = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for a report and a CSV.")
    ] = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    as_json: options.Json = False,
) -> None:
    """Rate bots as fighters: two copies of each play two of each other."""

    def present(standings: "Standings", page: Path | None) -> None:
        if as_json:
            print(json.dumps(standings.to_json(), allow_nan=False), flush=True)
        else:
            show(f"{standings.heading}\n")
            show_table(*standings.table(), numbers_from=1)
            show("\n".join(["", *standings.remarks()]))
        if page:
            (say if as_json else show)(f"Report: {page}")

    given = api.MatchOptions(seconds=seconds, rules=changes or [], game=game, mode=mode)
    amounts = {"matches": matches, "seed": seed, "maps": options.split_names(maps or [])}
    api.ladder_and_save(bots, given, out=out, workers=workers, ray=ray, on_results=present, **amounts)


def explain(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="A bot or a run.")],
    partners: Annotated[
        list[str] | None, options.several("--partner", "BOT", "A partner.", "those that are not held out")
    ] = None,
    against: options.Against = None,
    maps: Annotated[
        list[str] | None, options.several("--map", "MAP", "A map.", "those that are not held out")
    ] = None,
    matches: Annotated[
        int, typer.Option(metavar="N", help="For the bot, and again for each part taken away.")
    ] = EXPLAIN_MATCHES,
    seconds: options.Seconds = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed gives other matches.")] = 0,
    mode: options.Mode = None,
    game: options.Game = None,
    changes: options.RuleChanges = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for a page, with plots and replays.")
    ] = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    as_json: options.Json = False,
) -> None:
    """Find which of a bot's rules act, what its network adds, and what that chooses."""

    def present(findings: "Findings", page: Path | None) -> None:
        if as_json:
            print(json.dumps(findings.to_json(), allow_nan=False), flush=True)
        else:
            _show_explanation(findings)
        if page:
            (say if as_json else show)(f"Report: {page}")

    api.explain_and_save(
        bot,
        api.MatchOptions(against, seconds=seconds, rules=changes or [], game=game, mode=mode),
        out=out,
        workers=workers,
        ray=ray,
        on_results=present,
        matches=matches,
        seed=seed,
        partners=options.split_names(partners or []),
        maps=options.split_names(maps or []),
    )


def _show_explanation(findings: "Findings") -> None:
    from neuroevo.reports.explanation import LOSSES_LEGEND

    show(f"{findings.bot.name}: {findings.heading}\n")
    show_table(*findings.rules_table(), numbers_from=3)
    show("\n".join(["", *(list(map(findings.why_never, findings.never_fired)) or ["Every rule fired."]), ""]))
    if findings.losses:
        show_table(*findings.losses_table())
        show(f"\n{LOSSES_LEGEND}\n")
    if findings.tree:
        show_table(*findings.tree_table(), numbers_from=2)
        show(f"\n{findings.tree_verdict()}")
