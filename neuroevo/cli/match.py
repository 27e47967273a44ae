"""`neuroevo match`"""

import json
from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated

import typer

from arena import InputError, Scenario
from neuroevo.api.progress import progress, say
from neuroevo.cli import options
from neuroevo.cli.output import command_line, show, show_table
from neuroevo.formats.catalog import MAX_MATCHES
from neuroevo.formats.overwriting import check_replaceable, sparing_inputs

if TYPE_CHECKING:
    from arena import Setup, Tallies

POOL_FROM = 400_000  # agent-seconds of play: less is over before worker processes could start
PYTHON_SLOWNESS = 40


def match(
    team: Annotated[str, typer.Option(metavar="BOT,BOT", help="The companion, then its teammates.")],
    against: options.Against = None,
    scenario: options.Scenario = None,
    map_name: options.MapName = None,
    seconds: options.Seconds = None,
    matches: Annotated[int, typer.Option(min=1, max=MAX_MATCHES, metavar="N", help="How many.")] = 1,
    seed: options.Seed = 0,
    changes: options.RuleChanges = None,
    physics: options.Physics = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    record: options.Record = None,
    as_json: options.Json = False,
) -> None:
    """Play matches between two teams of bots."""
    import numpy as np

    from neuroevo.api.recording_tmp import recorded
    from neuroevo.evaluation.series import match_reports, play_series
    from neuroevo.executors.factory import start_workers
    from neuroevo.formats.match_options import read_config, read_team
    from neuroevo.formats.recording_file import write_recording

    if record:
        options.check_recording_path(record)
        check_replaceable("--record", record, "a recording", b'"tick_rate"', b'"track"')
        if matches > 1:
            raise InputError("--record: a recording holds one match. Pick it by --seed, without --matches.")
    with sparing_inputs("--record", record):
        bots = read_team("--team", team)
        config = read_config(scenario, against, [map_name], seconds, options.rule_changes(changes, physics))
    setup = config.checked_setup(bots + config.players[:1] if len(bots) == 1 else bots, "--team")
    if record:
        write_recording(record, recorded(setup, config.maps[0], seed))
        say(f"Recorded. Watch it with: {command_line('replay', record)}")
    slowness = PYTHON_SLOWNESS if setup.needs_python else 1
    if workers is None and ray is None and matches * setup.seconds * len(setup.bots) < POOL_FROM / slowness:
        workers = 1
    played: list[Tallies] = []

    def print_json(tallies: "Tallies") -> None:
        print("\n".join(map(json.dumps, match_reports(setup, tallies))), flush=True)

    with ExitStack() as stack:
        stack.callback(
            lambda: _summarise(setup, np.concatenate(played)) if played else None
        )  # also on Ctrl-C
        scheduler = stack.enter_context(start_workers(workers, ray))
        meter = stack.enter_context(progress(f"playing {matches:,} matches", matches))
        series = play_series(setup, range(seed, seed + matches), print_json if as_json else played.append)
        scheduler.drive([series], meter.update)


def _summarise(setup: "Setup", tallies: "Tallies") -> None:
    from neuroevo.reports.html import roll_call
    from neuroevo.reports.statistics import plain_mean

    ours, theirs = tallies["score"].T
    teams = " against ".join(roll_call([bot.name for bot in bots]) for bots in (setup.team, setup.against))
    show(f"{teams}, on {setup.map.name}")
    if len(tallies) == 1:
        show(f"Score {ours[0]} : {theirs[0]}\n")
    else:
        net = plain_mean(ours - theirs)
        won, drawn, lost = (ours > theirs).mean(), (ours == theirs).mean(), (ours < theirs).mean()
        show(f"{len(tallies):,} matches: won {won:.1%}, drew {drawn:.1%}, lost {lost:.1%}")
        interval = f"95% interval {net.low:+.2f} to {net.high:+.2f}"
        show(f"Mean score {ours.mean():.2f} : {theirs.mean():.2f}, net {net.value:+.2f} ({interval})\n")
    if isinstance(setup.mode, Scenario):
        goals = tallies["goal_count"][0]
        reached = f", and the player reached {tallies['goals'].mean():.3g} of {goals} goals" if goals else ""
        show(f"It lasted {tallies['seconds'].mean():.1f} s{reached}\n")
    places = 0 if len(tallies) == 1 else 1
    names = "kills", "deaths", "damage_dealt", "damage_taken"
    rows = [
        [bot.name, "team" if agent < len(setup.team) else "against"]
        + [f"{counts[name].mean():.{places}f}" for name in names]
        + [f"{counts['ticks_stuck'].sum() / max(counts['ticks_alive'].sum(), 1):.2%}"]
        for agent, (bot, counts) in enumerate(zip(setup.bots, tallies["agents"].T, strict=False))
    ]
    show_table(["bot", "side", *names, "stuck"], rows, numbers_from=2)
