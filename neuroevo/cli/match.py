"""`neuroevo match`"""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from neuroevo import api
from neuroevo.cli import options
from neuroevo.cli.output import show, show_table
from neuroevo.formats.catalog import MAX_MATCHES

if TYPE_CHECKING:
    from arena import Setup, Tallies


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
    from neuroevo.reports.html import roll_call
    from neuroevo.reports.statistics import plain_mean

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
