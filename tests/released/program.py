"""A user's program, which uses the whole public surface. Each step returns what must stay the same.

Of what is played, that is only the fields. A step runs in a copy of what its own release stored. A later
release adds steps, and one is changed only for a break that the changelog lists.
"""

import dataclasses
import inspect
import json
import re
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any

import neuroevo as package
from released.opening import status_of, without
from released.surface import HERE, among_stored, answer, fields_of, neuroevo, read, rounded, serve, settings

SHORT = "--seconds", 5, "--seed", 4
VENUE = "--against", "rusher,native", "--map", "warren", *settings("friendly_fire=true"), *SHORT
STAGED = "--scenario", "pillars", "--physics", "pymunk", "--seconds", 1
SMALL = "experiment.toml", *settings("generations=1")
OWN = "--game", "game.toml", "--mode", "ctf"
ALONE = "--workers", 1
RAY = "--ray", "local"
SUBSETS = {"training", "held_out_partners", "held_out_maps", "held_out_both"}


def _files(folder: str) -> dict[str, bool]:
    """As fields, since a later version may write more."""
    return {path.name: True for path in Path(folder).iterdir() if path.name[0] != "."}


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _accepted(*words: object) -> None:
    """For flags that are slow to act on. An unknown one is refused before the help is shown."""
    neuroevo(*words, "--help")


def _progress(folder: str) -> Any:
    status = answer("status", folder)
    return [fields_of(status), status["finished"], status["generations_done"]]


def _compared(found: dict[str, Any]) -> Any:
    """Which subsets there are depends on what the bots have met, and each has the same fields."""
    assert set(found["subsets"]) <= SUBSETS
    for subset in found["subsets"].values():
        assert {"matches", "better", "bots", "pairs"} <= set(subset)
    names = [each["name"] for each in found["bots"]]
    for each in found["bots"]:  # the usual partners may change
        each["partners"] = list(each["partners"].values())
    return [fields_of(without(found, "subsets")), names, found["better"]]


def _parameters(*functions: Any) -> Any:
    """Each keeps its default, and its place if it can be given by place."""
    return {
        function.__name__: {
            each.name: [repr(each.default), each.kind.name, place * (each.kind != each.KEYWORD_ONLY)]
            for place, each in enumerate(inspect.signature(function).parameters.values())
        }
        for function in functions
    }


def _kinds(*figures: Any) -> list[str]:
    return [type(figure).__name__ for figure in figures]


def evolving() -> Any:
    neuroevo("evolve", *SMALL, "--seed", 7, "--repeats", 2, "--out", "repeats", "--workers", 2)
    neuroevo("evolve", *SMALL, "--sweep", "trials=4,8", "--out", "swept", *ALONE)
    neuroevo("resume", "repeats", *settings("generations=2"), *ALONE)
    return [_progress("repeats"), _progress("swept"), _files("repeats"), _files("repeats/seed-7")]


def status() -> Any:
    picked = answer("status", "run", "--pick", "kills >= 0", "--out", "mine.toml")
    return [
        status_of("run"),
        fields_of(answer("status", "sweep")),
        fields_of(picked),
        Path("mine.toml").exists(),
    ]


def match() -> Any:
    lines = neuroevo("match", "--team", "jude,ethan", *VENUE, "--matches", 2, *ALONE, "--json")
    rows = list(map(json.loads, lines.splitlines()))
    staged = answer("match", "--team", "base", *STAGED, "--record", "match.json")
    casts = [[row["seed"], [[each["bot"], each["team"]] for each in row["agents"]]] for row in rows]
    return [fields_of(rows), casts, fields_of(staged), fields_of(read("match.json"))]


def compare() -> Any:
    cast = "jude", "run", "--partner", "rusher", "--partner", "explorer", "--metric", "net_score"
    found = [
        answer("compare", *cast, *VENUE, "--matches", 6, "--out", "compared", *ALONE),
        answer("compare", "base", "adaptive", *STAGED, "--metric", "goals", "--matches", 2, *ALONE),
        answer("compare", "jude", "ethan", "--seconds", 2, *ALONE),
    ]
    assert found[-1]["subsets"]
    return [list(map(_compared, found)), _files("compared")]


def report() -> Any:
    neuroevo("report", "run", "sweep", "--out", "report")
    return _files("report")


def replay() -> Any:
    neuroevo("replay", "jude", "ethan", "--partner", "camper", *VENUE, "--out", "replay.html")
    for suffix in "gif", "mp4", "png":
        neuroevo("replay", "base", *STAGED, "--out", f"replay.{suffix}")
    return {path.name: path.read_bytes()[1:3].hex() for path in Path().glob("replay.*")}


def serving() -> Any:
    for venue in VENUE, STAGED:
        serve("play", "base", *venue, "--record", "mine.json", "--port", _free_port())
    files = "--protocol", "protocol.toml", "--consent", "consent.txt", "--out", "new"
    serve("study", "run", "jude", "run", *files, *settings("round_seconds=9"), "--port", _free_port())
    return read("new/study.json")["bots"]


def analysis() -> Any:
    return [answer("study", "analyse", "answers.csv", "--out", "found"), _files("found")]


def export() -> Any:
    for suffix in "json", "py":
        neuroevo("export", "run", "--out", f"mine.{suffix}")
    neuroevo("export", "run", "--out", "mine.onnx", "--double")
    exported = read("mine.json")
    about = exported["metadata"]
    keys = {"guide": dict.fromkeys(about["neuroevo"]), "examples": fields_of(about["examples"])}
    return [
        {path.name: True for path in Path().glob("mine.*")},
        fields_of(without(exported, "metadata")),
        keys,
    ]


def looking() -> Any:
    neuroevo("init", "starter")
    neuroevo("maps", "starter/level.toml", *settings("cell=130"), "--out", "level.png")
    neuroevo("maps", "warren", "--out", "warren.toml")
    neuroevo("match", "--team", "jude", "--map", "warren.toml", *SHORT)
    said = [neuroevo(*words) for words in (["bots"], ["bots", "jude"], ["maps"], ["--help"], ["--version"])]
    return [_files("starter"), list(map(bool, said))]


def on_ray() -> Any:
    """It starts once, which takes seconds. tests/executors has the rest."""
    neuroevo("evolve", *SMALL, "--out", "far", *RAY, *ALONE)
    for command in "resume", "match", "compare":
        _accepted(command, *RAY)
    return _progress("far")


def python_signatures() -> Any:
    return _parameters(package.compare, package.report, package.parallel_env, package.Command)


def python_compare() -> Any:
    cast = {"partners": ["rusher"], "maps": "warren", "against": ["native", "camper"], "scenario": None}
    size = {"matches": 3, "seconds": 5, "seed": 2, "workers": 1, "ray": None}
    found = package.compare("jude", Path("run"), **cast, **size, metrics=["kills"], rules={"respawn": False})
    assert isinstance(found, package.Comparison)
    found.save("saved")
    tables = found.means, found.pairs, found.partners, found.matches
    return [list(map(fields_of, tables)), _compared(found.to_json()), _files("saved")]


def python_report() -> Any:
    found = package.report("run", Path("sweep"))
    assert isinstance(found, package.RunReport)
    return [found.runs, fields_of(found.curves)]


def python_errors() -> Any:
    try:
        package.compare("jude", "nobody")
    except package.InputError as error:
        return "nobody" in str(error)
    return False


def python_bots() -> Any:
    command = package.Command(move=(1, 0), face=(0, 1), fire=True, melee=True, jump=True, reason="why")
    view = {name: True for name in dir(package.View) if name[0] != "_"}
    return [dataclasses.asdict(dataclasses.replace(command, target=1, weapon="rifle")), view]


def python_environment() -> Any:
    env = package.parallel_env([None, "rusher"], ["native", None], map="warren", seconds=2, rules={})
    first = env.reset(seed=3)
    while env.agents:
        last = env.step({agent: [1, 0.3, 0.1, 1, 0] for agent in env.agents})
    spaces = [repr(space("team_0")) for space in (env.observation_space, env.action_space)]
    return [list(map(fields_of, (*first, *last))), spaces]


def evolving_in_a_game() -> Any:
    neuroevo("evolve", "flags.toml", *OWN, *settings("generations=1"), "--out", "mine", *ALONE)
    neuroevo("resume", "unfinished-repeats", "--repeats", 3, *ALONE)
    status = answer("status", "mine")
    return [_progress("mine"), status["baseline"], _files("mine"), _files("unfinished-repeats")]


def playing_in_a_game() -> Any:
    cast = "--team", "attacker,captain", *OWN, "--engine", "arena", *SHORT, "--record", "match.json"
    played = answer("match", *cast)
    shown = "--physics", "compiled", "--engine", "arena", *SHORT
    neuroevo("replay", "filler", *OWN, *shown, "--out", "flags.html")
    neuroevo("replay", "metres-run", "--as-trained", "--out", "trained.html")
    compared = answer(
        "compare", "filler", "attacker", *OWN, "--engine", "arena", "--matches", 2, *SHORT, *ALONE
    )
    neuroevo("maps", "warren", *OWN, "--out", "warren.toml")
    return [fields_of(played), fields_of(read("match.json")), _compared(compared)]


def serving_in_a_game() -> Any:
    serve("play", "filler", *OWN, "--point-to-teammate", "--port", _free_port())
    serve("study", "run", "filler", "attacker", *OWN, "--out", "new")
    return [read("new/study.json")["bots"], answer("study", "analyse", "answers.csv", "--encoding", "utf-8")]


def ladder() -> Any:
    venue = "--map", "warren", *settings("friendly_fire=true"), *OWN, *SHORT
    found = answer("ladder", "filler", "attacker", *venue, "--matches", 2, "--out", "ladder", *ALONE)
    _accepted("ladder", *RAY)
    return [fields_of(found), [each["name"] for each in found["bots"]], _files("ladder")]


def explain() -> Any:
    cast = "strategy", "--partner", "rusher", *VENUE, "--game", "unreal", "--mode", "deathmatch"
    found = answer("explain", *cast, "--matches", 16, "--out", "explained", *ALONE)
    _accepted("explain", *RAY)
    rules = [without(rule, "share") for rule in found["rules"]]
    return [fields_of(found), rules, Path("explained/report.html").exists()]


def native() -> Any:
    neuroevo(
        "export", "flags-run", "--native", "--map", "warren", "--target", "linux", *OWN, "--out", "built"
    )
    header = Path("built/neuroevo_bot.h").read_text("utf-8")
    return [_files("built"), dict.fromkeys(re.findall(r"\b(neuroevo_[a-z_]+)\(", header))]


def in_doom() -> Any:
    neuroevo("maps", "warren", "--out", "warren.wad")
    played = answer("match", "--team", "jude,doombot", "--engine", "doom", "--seconds", 1, *ALONE)
    return [fields_of(played), Path("warren.wad").read_bytes()[:4].decode()]


def python_further_signatures() -> Any:
    functions = package.evolve, package.resume, package.open_run, package.match, package.ladder
    functions += package.explain, package.replay, package.export, package.Evaluator
    found = _parameters(*functions, package.Evaluator.evaluate, package.Evaluator.save)
    del found["evaluate"]["seed"][0]  # it was 0, which played the same matches at every call
    return [found, isinstance(package.__version__, str)]


def python_runs() -> Any:
    seen = []
    options = {"seed": 1, "settings": {"generations": 1}, "workers": 1, "on_generation": seen.append}
    run = package.evolve("strategy.toml", out="mine", **options)
    run = package.resume(run, settings={"generations": 2}, workers=1)
    assert all(isinstance(each, package.Run) for each in (run, *seen))
    stored, report = package.open_run("strategy"), package.report({"method": ["strategy", run]})
    members = [[each.id, each.numbers, each.objectives] for each in stored.front]
    figures = _kinds(run.figure("learning"), run.figure("front"), report.figure("unseen"))
    tables = run.curves, report.runs, report.unseen, report.curves
    return [
        [len(seen), run.folder.name, fields_of(run.status), len(package.open_run("strategy-sweep").runs)],
        [stored.champion.id, stored.champion.numbers, members],
        [list(map(fields_of, tables)), bool(report.summary), figures],
        [row for row in package.report("strategy").unseen if row["generation"]],
    ]


def python_matches() -> Any:
    run, brief = package.open_run("strategy"), {"seconds": 5, "seed": 1}
    rows = package.match([run.champion, "native"], ["veteran"], map="warren", matches=2, workers=1, **brief)
    package.replay(run, partner="rusher", **brief).save("replay.html")
    path = package.export(run.front[0], "mine.json")
    return [fields_of(rows), len(rows), Path("replay.html").exists(), path.name]


def python_judging() -> Any:
    size = {"maps": ["warren"], "matches": 4, "seconds": 20, "workers": 1}
    metrics = ["net_score", "together", "minimize average(health < 50)"]
    compared = package.compare({"mine": ["strategy"]}, "jude", partners=["rusher"], metrics=metrics, **size)
    ranked = package.ladder("strategy", "jude", **size)
    explained = package.explain("strategy", partners=["rusher"], **size)
    means = compared.means.where(subset="all", bot="jude")
    texts = means.to_csv(), means.to_markdown(), means.to_latex()
    figures = compared.figure("metrics"), compared.scatter("together", "net_score"), ranked.figure()
    return [
        [
            [row["metric"] for row in means],
            list(map(bool, texts)),
            _kinds(*figures, explained.figure("losses")),
        ],
        list(
            map(
                fields_of,
                (ranked.ratings, ranked.pairs, ranked.to_json(), explained.rules, explained.to_json()),
            )
        ),
        list(map(bool, (compared.summary, ranked.summary, explained.inputs, ranked.save, explained.save))),
    ]


def python_evaluator() -> Any:
    options = {"settings": {"start_from": "strategy"}, "metrics": ["average(health)"], "hidden_nodes": 1}
    evaluator = package.Evaluator("strategy.toml", **options, workers=1)
    vectors = [evaluator.initial, evaluator.initial + evaluator.scales]
    scores = evaluator.evaluate(vectors, matches=2, seed=0)
    evaluator.save(vectors[0], "mine.toml", overwrite=True)
    sizes = [len(each) for each in (evaluator.names, *evaluator.bounds)]
    evaluator.close()
    shapes = (
        scores.fitness.shape,
        scores.shortfall.shape,
        {name: each.shape for name, each in scores.metrics.items()},
    )
    return [sizes, list(evaluator.objectives), shapes, Path("mine.toml").exists()]


def python_pools() -> Any:
    pools = {
        "maps": ["warren"],
        "partners": ["runner"],
        "opponents": ["keeper"],
        "sensors": ["standard", "flags"],
    }
    env = package.parallel_env(
        **pools, seconds=1, metrics=["average(health)"], render_mode="rgb_array", game="game.toml", mode="ctf"
    )
    _, infos = env.reset(seed=3)
    shapes = env.render().shape, env.state().shape, env.state_space.shape
    while env.agents:
        *_, last = env.step({})
    return [fields_of(infos), fields_of(last), list(env.observation_names), shapes]


# By the release that brought them, oldest first.
ADDED: dict[str, list[Callable[[], Any]]] = {
    "736c979": [
        *(evolving, status, match, compare, report, replay, serving, analysis, export, looking, on_ray),
        *(python_signatures, python_compare, python_report, python_errors, python_bots, python_environment),
    ],
    "40a702c": [
        *(evolving_in_a_game, playing_in_a_game, serving_in_a_game, ladder, explain, native, in_doom),
        *(python_further_signatures, python_runs, python_matches, python_judging, python_evaluator),
        python_pools,
    ],
}
STEPS = {step.__name__: (release, step) for release, steps in ADDED.items() for step in steps}


def take(name: str) -> Any:
    release, step = STEPS[name]
    with among_stored(HERE / release):
        return rounded(step())
