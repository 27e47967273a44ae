"""Judging bots: comparing teammates, rating fighters, and explaining one."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import Field

from arena import InputError, Physics, Settings
from neuroevo.api.values import (
    Workers,
    as_bot,
    as_bots,
    as_methods,
    as_metrics,
    as_pool,
    describe_match,
    of_match,
)
from neuroevo.arguments import Argument
from neuroevo.config.bots import load_bot, simulated_players
from neuroevo.config.calls import (
    Changes,
    Matches,
    Name,
    Names,
    OptionalName,
    Seed,
    checked,
    listed,
    optional_path,
)
from neuroevo.config.match_spec import MatchSpec
from neuroevo.evaluation.comparison import (
    Contender,
    Trials,
    check_count,
    named_apart,
    plan_comparison,
    read_contenders,
)
from neuroevo.evaluation.examination import Examination
from neuroevo.evaluation.round_robin import RoundRobin
from neuroevo.executors.factory import playing
from neuroevo.progress import say
from neuroevo.reports.comparison import Comparison
from neuroevo.reports.explanation import Explanation
from neuroevo.reports.ladder import Ladder
from neuroevo.reports.replay.recorder import check_recordable
from neuroevo.reports.report import Report, noting_cautions, write_report
from neuroevo.seeds import stable_hash
from neuroevo.storage.catalog import (
    DEFAULT_MATCHES,
    EXPLAIN_MATCHES,
    LADDER_MATCHES,
    MAX_MATCHES,
    blaming,
    shipped,
)
from neuroevo.storage.documents import Document
from neuroevo.storage.outputs import check_empty, check_unlinked, write_json
from neuroevo.storage.run_folder import holds

MARK = ".unfinished"  # lets the same call finish a folder that an interruption left

Result = TypeVar("Result", bound=Report)
Several = Annotated[int, Field(ge=2, le=MAX_MATCHES)]


class _Mark(Settings):
    request: str
    matches: int  # of each bot, or pair


_Work = Trials | RoundRobin | Examination
"""Matches in rounds, so that it has results whenever it stops. Each bot, or pair, has played `done`."""


@checked
def compare(
    *bots: Names,
    partners: Names = (),
    maps: Names = (),
    against: Names = (),
    scenario: OptionalName = None,
    matches: Several = DEFAULT_MATCHES,
    seconds: float | None = None,
    seed: Seed = 0,
    metrics: Names = (),
    rules: Changes = None,
    workers: Workers = None,
    ray: str | None = None,
    physics: Physics | None = None,
    out: OptionalName = None,
    game: OptionalName = None,
    mode: str | None = None,
    engine: str | None = None,
    companions: int | None = None,
) -> Comparison:
    """Put each bot beside each partner on each map.

    `{"name": [run, run]}` pools runs or bots as one method. With no partners or maps named, all are used.
    """
    given = of_match(locals())
    with noting_cautions() as cautions:
        contenders = read_contenders(as_methods("bots", bots, as_bots))
        check_count("comparison", len(contenders), "compare")
        spec = _beside(contenders, **given)
        plan = plan_comparison(contenders, spec, seed, matches, as_metrics(metrics))
    return _play(Trials(plan), Comparison, plan, cautions, out, workers, ray)


@checked
def ladder(
    *bots: Names,
    maps: Names = (),
    matches: Matches = LADDER_MATCHES,
    seconds: float | None = None,
    seed: Seed = 0,
    rules: Changes = None,
    out: OptionalName = None,
    workers: Workers = None,
    ray: str | None = None,
    game: OptionalName = None,
    mode: str | None = None,
) -> Ladder:
    """Rate bots as fighters: two copies of each play two of each other."""
    check_count("ladder", len(names := as_bots("bots", bots)), "ladder")
    with noting_cautions() as cautions, blaming("bots"):
        rated, maps = named_apart(list(map(load_bot, names))), listed(maps) or list(shipped("map"))
        spec = describe_match(rated, maps=maps, seconds=seconds, rules=rules, game=game, mode=mode)
        work = RoundRobin(rated, spec, seed, matches)
    return _play(work, Ladder, (rated, spec, seed), cautions, out, workers, ray)


@checked
def explain(
    bot: Name,
    *,
    partners: Names = (),
    against: Names = (),
    maps: Names = (),
    scenario: OptionalName = None,
    matches: Several = EXPLAIN_MATCHES,
    seconds: float | None = None,
    seed: Seed = 0,
    rules: Changes = None,
    game: OptionalName = None,
    mode: str | None = None,
    out: OptionalName = None,
    workers: Workers = None,
    ray: str | None = None,
    companions: int | None = None,
) -> Explanation:
    """Find which rules act, and what the network adds. By default it spares what is marked as held out."""
    given = of_match(locals())
    with noting_cautions() as cautions:
        contenders = read_contenders([as_bot("bot", bot)])
        subject, *others = (each for contender in contenders for each in contender.bots)
        if others:
            raise Argument("bot").error(f"{bot} holds {1 + len(others)} runs. Name one of them.")
        if not subject.root:
            raise InputError(
                f"{subject.name}: is a Python bot, which has no rules to explain. Watch it with `replay`."
            )
        spec = _beside(contenders, sparing=True, **given)
        plan = plan_comparison(contenders, spec, seed, matches, ["net_score"])
    for partner in range(len(plan.partners) if out else 0):
        check_recordable(spec.setup(spec.team(subject, partner)), Argument("seconds"))
    return _play(Examination(plan), Explanation, ("explain", plan), cautions, out, workers, ray)


def _beside(
    contenders: list[Contender], partners: object, maps: object, sparing: bool = False, **setting: Any
) -> MatchSpec:
    """By default, every simulated player on every shipped map. `sparing` leaves out the held-out ones."""
    bots = [replace(bot, name=each.name) for each in contenders for bot in each.bots]
    named, every_map = as_pool("partners", partners), not listed(maps) and setting["scenario"] is None
    spec = describe_match(bots, partners=named, maps=list(shipped("map")) if every_map else maps, **setting)
    if every_map and sparing:
        spec = replace(spec, maps=tuple(each for each in spec.maps if not each.held_out))
    if named or spec.scenario or spec.engine:
        return spec
    players = [each for each in simulated_players(spec.mode.name) if not (sparing and each.held_out)]
    return replace(spec, partners=tuple(players) or spec.partners)


def _play(
    work: _Work,
    conclude: Callable[[Any, list[str]], Result],
    asked: object,
    cautions: list[str],
    out: object,
    workers: int | None,
    ray: str | None,
) -> Result:
    """A function cannot return on Ctrl-C, so the interruption carries the results so far, as `finished`."""
    folder, request, result = optional_path("out", out), str(stable_hash(repr(asked), work.wanted)), None
    saved = _matches_saved(folder, request) if folder else 0
    try:
        try:
            with playing(work.total, workers, ray) as drive:
                work.play(drive)
        finally:
            if 0 < work.done < work.wanted:
                each = "pair" if isinstance(work, RoundRobin) else "bot"
                early = f"Stopped early. These results are of the first {work.done:,} matches of each {each}."
                say(early)
                cautions.insert(0, early)
            result = conclude(work, cautions) if work.done else None
            if result and folder and saved > work.done:
                say(f"{folder} keeps the results of an earlier attempt, which got to {saved:,} matches each.")
            elif result and folder:
                _save(result, folder, _Mark(request=request, matches=work.done), work.done == work.wanted)
    except BaseException as stop:
        vars(stop)["finished"] = result
        raise
    assert result
    return result


def _matches_saved(folder: Path, request: str) -> int:
    """By an earlier attempt at this request. A folder that holds anything else is refused."""
    if not holds(folder, MARK):
        check_empty(folder)
        return 0
    mark = Document.from_json(folder / MARK).validate(_Mark)
    if mark.request != request:
        advice = "Type that command again to finish it, or name another folder"
        raise InputError(f"{folder}: holds interrupted work with other settings. {advice}.")
    check_unlinked(folder, folder / "bots", folder / "maps")
    return mark.matches


def _save(result: Report, folder: Path, mark: _Mark, whole: bool) -> None:
    """The saving can be interrupted too, so the mark comes first and goes last."""
    _matches_saved(folder, mark.request)  # something may have taken the folder meanwhile
    say("Drawing the figures.")
    write_json(folder / MARK, mark.model_dump())
    write_report(result, folder)
    if whole:
        (folder / MARK).unlink()
