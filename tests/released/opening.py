"""A use of each stored format, in a copy of a release's `stored`.

Each returns what must come back as it was stored, or checks that against the file itself.
"""

import base64
import csv
import gzip
import json
import re
import runpy
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import neuroevo as package
from released.surface import (
    after_listed_breaks,
    answer,
    broken,
    fields_of,
    neuroevo,
    read,
    rounded,
    rules_version,
    serve,
    settings,
)

BRIEF = "--seconds", 3, "--workers", 1
VENUES = {"metres": ("--game", "game.toml"), "flags": ("--mode", "ctf")}  # by the start of a thing's name


def without(value: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: inner for key, inner in value.items() if key not in keys}


def status_of(folder: str) -> Any:
    """A curve may gain a point for the untrained bot."""
    status = answer("status", folder)
    for each in status.get("runs", [status]):
        if "curve" in each:
            each["curve"] = _trained(each["curve"])
    return status


def _trained(rows: Any) -> list[dict[str, Any]]:
    return [row for row in rows if row["generation"]]


def _venue(name: str) -> tuple[str, ...]:
    return VENUES.get(name.split("-")[0], ())


def _players(team: str, *words: str) -> list[str]:
    played = answer("match", "--team", team, *_venue(team), *BRIEF, *words)
    return [agent["bot"] for agent in played["agents"] if agent["team"] == 0]


def _assert_kept(stored: Any, today: Any) -> None:
    assert not (faults := broken(after_listed_breaks(rounded(stored)), rounded(today))), faults


def _shown(name: str) -> dict[str, Any]:
    """The recording that its replay holds. Nothing public gives that, so this knows how a page packs it."""
    neuroevo("replay", name, "--out", "page.html")
    (packed,) = re.findall(r'type="application/gzip">([^<]+)<', Path("page.html").read_text("utf-8"))
    found = json.loads(gzip.decompress(base64.b64decode(packed)))
    return dict(found[0] if isinstance(found, list) else found["recordings"][0])


def _rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text("utf-8").splitlines())) if path.exists() else []


def _genes(bot: str) -> Any:
    neuroevo("export", bot, "--out", "genes.json")
    exported = read("genes.json")
    about = exported["metadata"]
    game = without(about["neuroevo"]["game"], "rules_version", "changed_rules")
    return {
        "network": without(exported, "metadata") | {key: about[key] for key in ("inputs", "outputs")},
        "bot": without(about["neuroevo"]["bot"], "format", "description"),
        "game": _figures(game),
    }


def _figures(value: dict[str, Any]) -> dict[str, Any]:
    """Without its prose."""
    kept = {key: inner for key, inner in value.items() if not isinstance(inner, str | list)}
    return {key: _figures(inner) if isinstance(inner, dict) else inner for key, inner in kept.items()}


def _past(run: Path) -> dict[str, Any]:
    """What going on must leave alone."""
    leaders = {path.name: _archived(path) for path in run.glob("leaders/*.npz")}
    logs = {
        f"{name} {place}": row
        for name in ("generations.csv", "fronts.csv")
        for place, row in enumerate(_rows(run / name))
    }
    status = status_of(str(run))
    curve = {point["generation"]: point for point in status.get("curve", [])}
    curve.pop(status["generations"], None)  # the closing point moves to the new end
    return {"leaders": leaders, "logs": logs, "curve": curve, "hall_of_fame": _hall_of_fame(run)}


def _archived(path: Path | str) -> list[Any]:
    with np.load(path) as archive:
        return [archive[part].tolist() for part in ("nodes", "links", "numbers")]


def _hall_of_fame(run: Path) -> dict[int, int]:
    """Ids by place. The stored halls have room for all that join them here."""
    for path in sorted(run.glob("checkpoints/*.npz"))[-1:]:
        with np.load(path) as archive:
            ids = archive["ids"].tolist()
            return dict(enumerate(ids[len(ids) - int(archive.get("hall_of_fame", 0)) :]))
    return {}


def _resumed(folder: str, *changes: str) -> Any:
    before = {path.parent: _past(path.parent) for path in Path(folder).rglob("run.json")}
    neuroevo("resume", folder, *settings(*changes), "--workers", 1)
    for run, past in before.items():
        _assert_kept(past, _past(run))
    status = answer("status", folder)
    return [status["finished"], status["generations_done"], len(before)]


def experiment(name: str) -> Any:
    """As a user wrote it."""
    neuroevo("evolve", name, *settings("generations=1"), "--out", "new", "--workers", 1)
    named = "format", "bot", "partners", "opponents", "maps", "game", "generations"
    _assert_kept(without(read(name), *named), read("new/experiment.toml"))
    return answer("status", "new")["finished"]


def bot(name: str) -> Any:
    """One that extends a shipped bot, which may change."""
    return _players(name)


def network(name: str) -> Any:
    """A bare one plays under a shipped bot's rules."""
    return [_players(name), _genes(name)["network"]]


def picked_bot(name: str) -> Any:
    return [_players(name), _genes(name)]


def tuned_bot(name: str) -> Any:
    rules = answer("explain", name, *_venue(name), "--partner", "rusher", "--matches", 2, *BRIEF)["rules"]
    with package.Evaluator(settings={"bot": name}, game="game.toml", workers=1) as evaluator:
        numbers = [list(evaluator.names), evaluator.initial.tolist(), np.array(evaluator.bounds).tolist()]
    return [_players(name), [without(rule, "share") for rule in rules], numbers]


def game(name: str) -> Any:
    """A comparison keeps the rules that it was played under."""
    cast = "jude", "duellist", "--partner", "rusher", "--map", "warren", "--metric", "kills"
    neuroevo("compare", *cast, "--game", name, "--matches", 2, *BRIEF, "--out", "new")
    rules, stated = read("new/cast.json")["rules"], without(read(name), "format", "description", "extends")
    gone = [weapon for weapon, figures in stated["weapons"].items() if not figures]
    _assert_kept(stated | {"weapons": without(stated["weapons"], *gone)}, rules)
    return list(rules["weapons"])


def map_file(name: str) -> Any:
    neuroevo("maps", name, *_venue(name), "--out", "saved.toml")
    drawn = "--map", name, *_venue(name), "--record", "played.json"
    return [_players("jude", *drawn), without(read("saved.toml"), "format"), read("played.json")["map"]]


def scenario(name: str) -> Any:
    players = _players("base", "--scenario", name, "--record", "played.json")
    agents = read("played.json")["agents"]
    # Nobody can have moved more than a step, or been hit, by the first frame.
    starts = [[round(agent["track"][axis][0], -2) for axis in "xy"] for agent in agents]
    return [players, starts, [[agent["bot"], agent["full_health"]] for agent in agents]]


def run(name: str) -> Any:
    """It opens, and goes on for a generation more."""
    status, report = status_of(name), package.report(name)
    tables = {"runs": list(report.runs), "curves": _trained(report.curves)}
    bots = name, f"{name}@1", f"{name}#{status['front'][-1]['id']}"
    genes = [_genes(each) for each in bots[:2] if Path(name, "champion.json").exists()]
    _players(",".join(bots), *(["--against", "runner"] * name.startswith("flags")))
    return [status, tables, genes, _resumed(name, f"generations={status['generations'] + 1}")]


def unfinished_run(name: str) -> Any:
    return [status_of(name), _resumed(name)]


def folder_of_runs(name: str) -> Any:
    status = status_of(name)
    compared = answer("compare", name, "jude", "--partner", "rusher", "--matches", 2, *BRIEF)
    names = [each["name"] for each in compared["bots"]]
    return [status, names, _resumed(name, f"generations={status['generations_done'] + 1}")]


def genome_archive(name: str) -> Any:
    """`start_from` reads a run's front, and keeps a copy."""
    parent = Path(name).parent
    changes = settings(f"start_from={parent}", "seed=9", "generations=1")
    neuroevo("evolve", parent / "experiment.toml", *changes, "--out", "heir", "--workers", 1)
    assert _archived("heir/ancestors.npz") == _archived(name)
    return answer("status", "heir")["finished"]


def history(name: str) -> Any:
    return [_players(f"{learner}:{name},rusher") for learner in ("mimic", "complementary")]


def export(name: str) -> Any:
    examples = runpy.run_path(str(Path(name).with_suffix(".py")))["EXAMPLES"]
    return [_players(name), _genes(name), len(examples)]


def recording(name: str) -> Any:
    _assert_kept(without(json.loads(gzip.decompress(Path(name).read_bytes())), "format"), _shown(name))
    return _players(f"mimic:{name},rusher")


def comparison(name: str) -> Any:
    """A row is played again with its own cast, map, rules and seed."""
    shown = _shown(f"{name}#3")
    cast = [[agent["bot"], agent["team"]] for agent in shown["agents"]]
    return [cast, shown["seed"], shown["map"], len(shown["score"][0]), fields_of(shown["metrics"])]


def protocol(name: str) -> Any:
    serve(
        "study",
        "run",
        "filler" if "mode" in read(name) else "jude",
        "ethan",
        "--protocol",
        name,
        "--out",
        "new",
    )
    _assert_kept(without(read(name), "format", "game"), read("new/protocol.toml"))
    return read("new/study.json")["bots"]


def study(name: str) -> Any:
    """Its second participant is in the middle of a round. Under other rules, it enrols nobody more."""
    findings, stored = answer("study", "analyse", name), read(f"{name}/study.json")
    for path in Path(name).glob("recordings/*.json.gz"):
        _assert_kept(without(json.loads(gzip.decompress(path.read_bytes())), "format"), _shown(str(path)))
    words = "study", "run", *stored["bots"], "--out", name
    if stored["rules_version"] == rules_version():
        serve(*words)
    else:
        command = [sys.executable, "-m", "neuroevo", *words]
        refusal = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
        assert refusal.returncode == 2
        assert stored.get("version", "0.1.0") in refusal.stderr
    return [findings, answer("study", "analyse", name), answer("study", "analyse", "answers.csv")]


# A release has those of these that are in its `stored`.
THINGS: dict[Callable[[str], Any], list[str]] = {
    experiment: ["experiment.toml", "strategy.toml"],
    bot: ["teammate.toml"],
    network: ["run/champion.json", "strategy/champion.json"],
    picked_bot: ["picked.toml", "metres-picked.toml"],
    tuned_bot: ["metres-numbers-picked.toml"],
    game: ["game.toml", "railgun.toml"],
    map_file: ["level.toml", "saved-map.toml", "metres-map.toml"],
    scenario: ["scenario.toml", "metres-scenario.toml"],
    run: ["run", "strategy", "metres-run", "metres-numbers", "flags-run", "scenario-run"],
    unfinished_run: ["unfinished-run", "unfinished-repeats", "unfinished-strategy"],
    folder_of_runs: ["sweep", "strategy-sweep"],
    genome_archive: ["run/front.npz"],
    history: ["history.json"],
    export: ["export.json", "metres-export.json"],
    recording: ["recording.json.gz", "flags-recording.json.gz", "metres-recording.json.gz"],
    comparison: ["comparison", "metres-comparison", "flags-comparison"],
    protocol: ["protocol.toml"],
    study: ["study"],
}
USES = {
    f"{function.__name__} {name}": (function, name) for function, names in THINGS.items() for name in names
}


def use(case: str) -> Any:
    function, name = USES[case]
    return rounded(function(name))
