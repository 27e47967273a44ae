"""A user's program, which uses the whole public surface. Each step returns what must stay the same.

It runs in a copy of a release's `stored`. Steps may be added for a later release, but never changed.
"""

import dataclasses
import inspect
import json
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any

import neuroevo as package
from released.opening import visit
from released.playing import outcome_of
from released.surface import answer, fields_of, interrupted, link_of, neuroevo, read, rounded, settings

SHORT = "--seconds", 20, "--seed", 4
VENUE = "--against", "rusher,native", "--map", "warren", *settings("friendly_fire=true"), *SHORT
STAGED = "--scenario", "pillars", "--physics", "pymunk", "--seconds", 2
SMALL = "experiment.toml", *settings("generations=1")


def _files(folder: str) -> dict[str, bool]:
    """As fields, since a later version may write more."""
    return {path.name: True for path in Path(folder).iterdir() if path.name[0] != "."}


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def evolving() -> Any:
    neuroevo("evolve", *SMALL, "--seed", 7, "--repeats", 2, "--out", "repeats", "--workers", 2)
    neuroevo("evolve", *SMALL, "--sweep", "trials=4,8", "--out", "swept", "--workers", 1)
    neuroevo("resume", "repeats", *settings("generations=2"), "--workers", 1)
    return [outcome_of("repeats"), outcome_of("swept"), _files("repeats"), _files("repeats/seed-7")]


def status() -> Any:
    picked = answer("status", "run", "--pick", "kills >= 0", "--out", "mine.toml")
    return [answer("status", "run"), fields_of(answer("status", "sweep")), picked, Path("mine.toml").exists()]


def match() -> Any:
    lines = neuroevo("match", "--team", "jude,ethan", *VENUE, "--matches", 2, "--workers", 1, "--json")
    staged = answer("match", "--team", "base", *STAGED, "--record", "match.json")
    return [list(map(json.loads, lines.splitlines())), staged, read("match.json")["score"]]


def compare() -> Any:
    cast = "jude", "run", "--partner", "rusher", "--partner", "explorer", "--metric", "net_score"
    everywhere = answer("compare", "jude", "ethan", "--metric", "kills", "--seconds", 5, "--workers", 1)
    return [
        answer("compare", *cast, *VENUE, "--matches", 6, "--out", "compared", "--workers", 1),
        answer("compare", "base", "adaptive", *STAGED, "--metric", "goals", "--matches", 2, "--workers", 1),
        fields_of(everywhere),
        _files("compared"),
    ]


def report() -> Any:
    neuroevo("report", "run", "sweep", "--out", "report")
    return _files("report")


def replay() -> Any:
    neuroevo("replay", "jude", "ethan", "--partner", "camper", *VENUE, "--out", "replay.html")
    for suffix in "gif", "mp4", "png":
        neuroevo("replay", "base", *STAGED, "--out", f"replay.{suffix}")
    return {path.name: path.read_bytes()[1:4].hex() for path in Path().glob("replay.*")}


def serving() -> Any:
    for venue in VENUE, STAGED:
        with interrupted("play", "base", *venue, "--record", "mine.json", "--port", _free_port()) as server:
            visit(link_of(server))
    files = "--protocol", "protocol.toml", "--consent", "consent.txt", "--out", "new"
    changes = settings("round_seconds=9")
    with interrupted("study", "run", "jude", "run", *files, *changes, "--port", _free_port()) as server:
        visit(link_of(server))
    return read("new/study.json")["bots"]


def analysis() -> Any:
    return [answer("study", "analyse", "answers.csv", "--out", "found"), _files("found")]


def export() -> Any:
    for suffix in "json", "py":
        neuroevo("export", "ethan", "--out", f"ethan.{suffix}")
    neuroevo("export", "ethan", "--out", "ethan.onnx", "--double")
    return [{path.name: True for path in Path().glob("ethan.*")}, fields_of(read("ethan.json"))]


def looking() -> Any:
    neuroevo("init", "starter")
    neuroevo("maps", "starter/level.toml", *settings("invert=false"), "--out", "level.png")
    neuroevo("maps", "warren", "--out", "warren.toml")
    said = [neuroevo(*words) for words in (["bots"], ["bots", "jude"], ["maps"], ["--help"], ["--version"])]
    return [
        _files("starter"),
        list(map(bool, said)),
        answer("match", "--team", "jude", "--map", "warren.toml"),
    ]


def on_ray() -> Any:
    ray = "--ray", "local", "--workers", 1
    neuroevo("evolve", *SMALL, "--out", "far", *ray)
    neuroevo("resume", "far", *settings("generations=2"), *ray)
    cast = "jude", "ethan", "--partner", "rusher", "--metric", "kills", "--matches", 2
    return [
        outcome_of("far"),
        answer("match", "--team", "jude", *SHORT, *ray),
        answer("compare", *cast, *VENUE, *ray)["pairs"],
    ]


def python_signatures() -> Any:
    """Each parameter keeps its default, and its place if it can be given by place."""
    return {
        name: {
            each.name: [repr(each.default), each.kind.name, place * (each.kind != each.KEYWORD_ONLY)]
            for place, each in enumerate(inspect.signature(getattr(package, name)).parameters.values())
        }
        for name in ("compare", "report", "parallel_env", "Command")
    }


def python_compare() -> Any:
    cast = {"partners": ["rusher"], "maps": "warren", "against": ["native", "camper"], "scenario": None}
    size = {"matches": 3, "seconds": 20, "seed": 2, "workers": 1, "ray": None}
    found = package.compare("jude", Path("run"), **cast, **size, metrics=["kills"], rules={"respawn": False})
    assert isinstance(found, package.Comparison)
    found.save("saved")
    return [found.means, found.pairs, found.partners, found.matches, found.to_json(), _files("saved")]


def python_report() -> Any:
    found = package.report("run", Path("sweep"))
    assert isinstance(found, package.RunReport)
    found.save("saved")
    return [found.runs, found.curves, _files("saved")]


def python_errors() -> Any:
    try:
        package.compare("jude", "nobody")
    except package.InputError as error:
        return "nobody" in str(error)
    return False


def python_bots() -> Any:
    """The bot in `cast/witness.py` reads a `View`."""
    command = package.Command(move=(1, 0), face=(0, 1), fire=True, melee=True, jump=True, reason="why")
    view = {name: True for name in dir(package.View) if name[0] != "_"}
    return [dataclasses.asdict(dataclasses.replace(command, target=1, weapon="rifle")), view]


def python_environment() -> Any:
    env = package.parallel_env([None, "rusher"], ["native", None], map="warren", seconds=2, rules={})
    steps = [env.reset(seed=3)[1]]
    while env.agents:
        observations, *told = env.step({agent: [1, 0.3, 0.1, 1, 0] for agent in env.agents})
    spaces = [repr(space("team_0")) for space in (env.observation_space, env.action_space)]
    return [steps, told, {agent: seen.tolist() for agent, seen in observations.items()}, spaces]


STEPS: dict[str, Callable[[], Any]] = {
    each.__name__: each
    for each in (
        *(evolving, status, match, compare, report, replay, serving, analysis, export, looking, on_ray),
        *(python_signatures, python_compare, python_report, python_errors, python_bots, python_environment),
    )
}


def take(step: str) -> Any:
    return rounded(STEPS[step]())
