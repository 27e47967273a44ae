"""Playing matches between two teams."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from arena import Bot, Map, Physics, Setup, Tallies, load_engine
from neuroevo.api.interruptions import Outcome
from neuroevo.api.progress import progress, say
from neuroevo.api.values import (
    Changes,
    Matches,
    Names,
    OptionalName,
    Seed,
    Workers,
    as_bots,
    check_recording_path,
    checked,
    match_options,
    optional_path,
)
from neuroevo.arguments import Argument, command_line
from neuroevo.config.match_options import MatchOptions, read_config, read_team
from neuroevo.engines.registry import engine_named
from neuroevo.evaluation.evaluator import Series
from neuroevo.executors.factory import start_workers
from neuroevo.reports.replay.recorder import check_recordable, record_match
from neuroevo.storage.outputs import check_replaceable, sparing_inputs
from neuroevo.storage.recording import Recording, write_recording

__all__ = ["OUTCOMES", "MatchOptions", "engine_named", "match", "match_reports", "play_matches", "recorded"]

OUTCOMES = {1: "won", 0: "drew", -1: "lost"}
POOL_FROM = 400_000  # agent-seconds of play: less is over before worker processes could start
PYTHON_SLOWNESS, ENGINE_SLOWNESS = 40, 500


@checked
def match(
    team: Names,
    against: Names = None,
    *,
    map: OptionalName = None,
    scenario: OptionalName = None,
    seconds: float | None = None,
    matches: Matches = 1,
    seed: Seed = 0,
    rules: Changes = None,
    physics: Physics | None = None,
    workers: Workers = None,
    ray: str | None = None,
    record: OptionalName = None,
    game: OptionalName = None,
    mode: str | None = None,
    engine: str | None = None,
) -> list[dict[str, Any]]:
    """Play matches between two teams. Returns for each what `neuroevo match --json` prints."""
    with Outcome[list[dict[str, Any]]]() as outcome:
        outcome.keep([])
        play_matches(
            as_bots("team", team),
            match_options(against, scenario, map, seconds, rules, physics, game, engine, mode),
            seeds=range(seed, seed + matches),
            record=optional_path("record", record),
            workers=workers,
            ray=ray,
            on_round=lambda setup, tallies: outcome.result.extend(match_reports(setup, tallies)),
        )
    return outcome.result


def play_matches(
    team: str | Sequence[str | Bot],
    options: MatchOptions,
    *,
    seeds: range,
    record: Path | None,
    workers: int | None,
    ray: str | None,
    on_round: Callable[[Setup, Tallies], None],
) -> None:
    """`on_round` gets the results in the order of the seeds, so that an interruption loses few."""
    if record and options.engine:
        raise Argument("record").error("another engine's match leaves no recording. `replay` films it.")
    if record:
        check_recording_path(record)
        check_replaceable("record", record, "a recording", b'"tick_rate"', b'"track"')
        if len(seeds) > 1:
            advice = f"Pick it by {Argument('seed')}, without {Argument('matches')}"
            raise Argument("record").error(f"a recording holds one match. {advice}.")
    with sparing_inputs("record", record):
        bots = read_team("team", team)
        config = read_config(options, bots=bots)
    setup = config.checked_setup(bots + config.players[:1] if len(bots) == 1 else bots, "team")
    if record:
        write_recording(record, recorded(setup, config.maps[0], seeds[0]))
        say(f"Recorded. Watch it with: {command_line('replay', record)}")
    slowness = ENGINE_SLOWNESS if setup.engine else PYTHON_SLOWNESS if setup.needs_python else 1
    if (
        workers is None
        and ray is None
        and len(seeds) * setup.seconds * len(setup.bots) < POOL_FROM / slowness
    ):
        workers = 1
    series = Series(setup).evaluate(setup.team[:1], seeds, lambda done: on_round(setup, done[0].tallies))
    with (
        start_workers(workers, ray) as scheduler,
        progress(f"playing {len(seeds):,} matches", len(seeds), scheduler.activity) as meter,
    ):
        scheduler.drive([series], meter.update)


def recorded(setup: Setup, level_map: Map, seed: int) -> Recording:
    check_recordable(setup, Argument("seconds"))
    load_engine()
    with progress("recording", round(setup.seconds * setup.rules.tick_rate)) as meter:
        return record_match(setup, level_map, seed, lambda: meter.update(1))


def match_reports(setup: Setup, tallies: Tallies) -> list[dict[str, Any]]:
    """What `match --json` prints for each match."""
    counts = tallies["agents"][:, : len(setup.bots)]
    stuck = (counts["ticks_stuck"] / np.maximum(counts["ticks_alive"], 1)).tolist()
    outcomes = setup.mode.outcomes(tallies).tolist()
    columns = {
        name: counts[name].round(2).tolist() for name in ("kills", "deaths", "damage_dealt", "damage_taken")
    }
    return [
        {
            "seed": seed,
            "score": score,
            "outcome": OUTCOMES[outcomes[match]],
            "agents": [
                {"bot": bot.name, "team": int(agent >= len(setup.team))}
                | {name: column[match][agent] for name, column in columns.items()}
                | {"stuck": stuck[match][agent]}
                for agent, bot in enumerate(setup.bots)
            ],
        }
        for match, (seed, score) in enumerate(
            zip(tallies["seed"].tolist(), tallies["score"].tolist(), strict=True)
        )
    ]
