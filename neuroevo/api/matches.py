"""Playing matches between two teams."""

from collections.abc import Callable

from arena import Map, Physics, Setup, load_engine
from neuroevo.api.values import Workers, as_team, describe_match, of_match
from neuroevo.arguments import Argument, command_line
from neuroevo.config.calls import (
    Changes,
    Matches,
    Names,
    OptionalName,
    Seed,
    check_recording_path,
    checked,
    optional_path,
)
from neuroevo.config.match_spec import with_player_second
from neuroevo.evaluation import matches as evaluation
from neuroevo.executors.factory import playing
from neuroevo.progress import progress, say
from neuroevo.reports.match_results import MatchResults
from neuroevo.reports.replay.recorder import check_recordable, record_match
from neuroevo.storage.outputs import check_replaceable, sparing_inputs
from neuroevo.storage.recording import Recording, write_recording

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
    on_round: Callable[[MatchResults], object] | None = None,
) -> MatchResults:
    """Play matches between two teams. Returns for each what `neuroevo match --json` prints.

    `on_round` is given each round's results in turn, and then they are not kept.
    """
    given = of_match(locals())
    path, seeds = optional_path("record", record), range(seed, seed + matches)
    if path:
        check_recording_path(path)
        check_replaceable("record", path, "a recording", b'"tick_rate"', b'"track"')
        if matches > 1:
            advice = f"Pick it by {Argument('seed')}, without {Argument('matches')}"
            raise Argument("record").error(f"a recording holds one match. {advice}.")
    with sparing_inputs("record", path):
        bots = with_player_second(as_team("team", team))
        spec = describe_match(bots, **given)
    if path and spec.engine:
        raise Argument("record").error("another engine's match leaves no recording. `replay` films it.")
    if len(bots) == 1 and (spec.scenario or spec.engine):
        bots += spec.partners[:1]
    setup = spec.checked_setup(bots, "team")
    if path:
        write_recording(path, recorded(setup, spec.maps[0], seed))
        say(f"Recorded. Watch it with: {command_line('replay', path)}")
    slowness = ENGINE_SLOWNESS if setup.engine else PYTHON_SLOWNESS if setup.needs_python else 1
    if workers is None and ray is None and matches * setup.seconds * len(setup.seats) * slowness < POOL_FROM:
        workers = 1
    results = MatchResults(spec, setup)
    series = evaluation.Matches([spec.changed(partners=bots[1:2], others=bots[2:])])
    keep = on_round or results.add
    task = series.evaluate(bots[:1], seeds, lambda played: keep(MatchResults(spec, setup, played[0].tallies)))
    try:
        with playing(matches, workers, ray) as drive:
            drive([task])
    except BaseException as stop:
        vars(stop)["finished"] = results
        raise
    return results


def recorded(setup: Setup, level_map: Map, seed: int) -> Recording:
    check_recordable(setup, Argument("seconds"))
    load_engine()
    with progress("recording", round(setup.seconds * setup.rules.tick_rate)) as meter:
        return record_match(setup, level_map, seed, lambda: meter.update(1))
