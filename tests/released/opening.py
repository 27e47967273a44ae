"""A use of each stored format, in a copy of a release's `stored`. Each returns what must stay the same."""

import csv
import runpy
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

from released.playing import evolve, outcome_of
from released.surface import answer, interrupted, link_of, neuroevo, read, rounded, settings


def _match(team: str, *words: str) -> Any:
    return answer("match", "--team", team, "--seconds", 40, "--workers", 1, *words)


def _replay(name: str) -> None:
    neuroevo("replay", name, "--out", "page.html")
    assert Path("page.html").stat().st_size > 10_000
    Path("page.html").unlink()


def _resumed(run: str, *changes: str) -> Any:
    neuroevo("resume", run, *settings(*changes), "--workers", 1)
    return outcome_of(run)


def experiment() -> Any:
    """As a user wrote it, and as a run resolved it."""
    return [evolve(["evolve", "experiment.toml"], "one"), evolve(["evolve", "run/experiment.toml"], "two")]


def bot() -> Any:
    return [_match(name) for name in ("teammate.toml", "picked.toml", "run/champion.toml")]


def network() -> Any:
    return _match("run/champion.json")


def map_file() -> Any:
    return [_match("jude", "--map", name) for name in ("level.toml", "saved-map.toml")]


def scenario() -> Any:
    return _match("base", "--scenario", "scenario.toml")


def run() -> Any:
    status = answer("status", "run")
    neuroevo("report", "run", "--out", "report")
    with Path("report/curves.csv").open() as curves:
        rows = sum(1 for _ in csv.reader(curves))
    bots = "run", "run@1", f"run#{status['front'][0]['id']}"
    return [outcome_of("run"), status["front"][0], status["better"], rows, [_match(name) for name in bots]]


def extended_run() -> Any:
    return _resumed("run", "generations=5")


def unfinished_run() -> Any:
    return [outcome_of("unfinished-run"), _resumed("unfinished-run")]


def unfinished_repeats() -> Any:
    return [outcome_of("unfinished-repeats"), _resumed("unfinished-repeats")]


def folder_of_runs() -> Any:
    compared = answer("compare", "sweep", "jude", "--partner", "rusher", "--matches", 8, "--workers", 1)
    return [outcome_of("sweep"), [[each["name"], each["metrics"]["kills"]] for each in compared["bots"]]]


def genome_archive() -> Any:
    """`start_from` reads the run's front."""
    return evolve(["evolve", "experiment.toml", *settings("start_from=run", "seed=9")], "heir")


def history() -> Any:
    return [_match(f"{name}:history.json,rusher") for name in ("mimic", "complementary")]


def export() -> Any:
    module = runpy.run_path("export.py")
    neuroevo("export", "export.json", "--out", "again.json")
    return [_match("export.json"), len(module["EXAMPLES"]), read("again.json")["connections"]]


def recording() -> Any:
    _replay("recording.json.gz")
    return _match("mimic:recording.json.gz,rusher")


def comparison() -> Any:
    _replay("comparison#3")
    return _match("comparison/bots/jude.toml", "--map", "comparison/maps/warren.toml")


def protocol() -> Any:
    with interrupted(
        "study", "run", "jude", "ethan", "--protocol", "protocol.toml", "--out", "new"
    ) as server:
        visit(link_of(server))
    return read("new/study.json")["bots"]


def study() -> Any:
    """Its second participant is in the middle of a round, which the server plays again as it starts."""
    findings = answer("study", "analyse", "study")
    for path in Path("study/recordings").glob("*.json.gz"):
        _replay(str(path))
    with interrupted("study", "run", "jude", "ethan", "--out", "study") as server:
        visit(link_of(server))
    return [findings, answer("study", "analyse", "study"), answer("study", "analyse", "answers.csv")]


def visit(link: str) -> None:
    with build_opener(ProxyHandler({})).open(link) as page:
        assert page.status == 200


USES: dict[str, Callable[[], Any]] = {
    each.__name__: each
    for each in (
        *(experiment, bot, network, map_file, scenario, run, extended_run, unfinished_run),
        *(unfinished_repeats, folder_of_runs, genome_archive, history, export, recording),
        *(comparison, protocol, study),
    )
}


def use(name: str) -> Any:
    return rounded(USES[name]())
