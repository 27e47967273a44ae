"""One stored thing of every format, and what the release gives when it uses each."""

import asyncio
import contextlib
import shutil
import tempfile
import time
from pathlib import Path

from released.making.release import OUT, keep_folder, table, write
from released.making.visitor import take_part
from released.opening import USES, use
from released.playing import evolve
from released.surface import answer, interrupted, link_of, neuroevo, read, settings

# The uses that answer for each format in the manual's table.
FORMATS = {
    "experiment": "experiment",
    "bot": "bot",
    "network": "network",
    "map": "map_file",
    "run": "run",
    "folder of runs": "folder_of_runs",
    "genome archive": "genome_archive",
    "scenario": "scenario",
    "history of a player": "history",
    "export": "export",
    "recording": "recording",
    "comparison's folder": "comparison",
    "protocol": "protocol",
    "study folder": "study",
}
WRITTEN = {
    "teammate.toml": """\
format = 1
extends = "hybrid"
let.near = 250
tune.near = [100, 500]
do.follow = "follow(distance=near)"
""",
    "experiment.toml": """\
format = 1
bot = "teammate.toml"
partners = ["rusher", "self"]
maps = ["level.toml", "generated"]
objectives = ["net_score", "together near 0.6", "crowding <= 0.5"]
outputs = ["to_mate"]
population = 4
generations = 3
trials = 8
seconds = 40
racing = true
sensors.groups = ["crosshair", "closest"]
rules.friendly_fire = true
finals = { finalists = 2, matches = 4, report_matches = 4 }
""",
    "scenario.toml": """\
format = 1
map = "courtyard"
seconds = 90
players = ["naive"]
companion_at = [200, 1150]
player_at = [200, 1250]
goals = [[3000, 1200], [200, 1200]]
ends_when = ["goals", "player_dies"]
enemy = [{ bot = "native-2", patrol = [[2950, 900], [2950, 1500]], health = 150 }]
rules.respawn = false
""",
    "protocol.toml": """\
format = 1
description = "Simulated participants, whose answers are synthetic."
tutorial_seconds = 0
round_seconds = 2
background = [{ id = "hand", text = "Which hand holds your mouse?", choices = ["Left", "Right"] }]
""",
    "consent.txt": "No person took part: the answers are synthetic.\n",
}
LONGER = ["evolve", "experiment.toml", *settings("generations=10", "seconds=240", "keep_every=5")]
UNFINISHED = {"unfinished-run": LONGER, "unfinished-repeats": [*LONGER, "--repeats", "2"]}
LEFT_OUT = "*.png", "*.pdf", "*.html", ".address"  # large and never read; a link to this machine


def write_files() -> None:
    for name, text in WRITTEN.items():
        Path(name).write_text(text)
    neuroevo("init", "starter")
    shutil.move("starter/level.toml", ".")
    shutil.rmtree("starter")
    neuroevo("maps", "generated-3", "--out", "saved-map.toml")


def write_runs() -> None:
    evolve(["evolve", "experiment.toml"], "run")
    evolve(["evolve", "experiment.toml", "--sweep", "population=2,3", "--set", "generations=1"], "sweep")
    neuroevo("status", "run", "--pick", "kills >= 0", "--out", "picked.toml")
    for suffix in "json", "py", "onnx":
        neuroevo("export", "run", "--out", f"export.{suffix}")
    for name, words in UNFINISHED.items():
        with interrupted(*words, "--out", name, "--workers", 1) as process:
            while not any(read(path)["generations_done"] >= 3 for path in Path(name).rglob("status.json")):
                assert process.poll() is None
                time.sleep(0.005)
        assert not answer("status", name)["finished"], f"{name} ended before it was stopped"


def write_comparison() -> None:
    neuroevo("match", "--team", "hybrid,explorer", "--seconds", 30, "--record", "recording.json.gz")
    cast = "jude", "run", "mimic:recording.json.gz", "--partner", "rusher", "--map", "warren"
    neuroevo("compare", *cast, "--matches", 4, "--seconds", 10, "--out", "comparison", "--workers", 1)
    (history,) = Path("comparison/bots").glob("mimic*.json")
    shutil.copy(history, "history.json")


def write_study() -> None:
    files = "--protocol", "protocol.toml", "--consent", "consent.txt", "--out", "study"
    with interrupted("study", "run", "jude", "ethan", *files) as server:
        asyncio.run(asyncio.wait_for(take_part(link_of(server), Path("study")), 120))
    assert list(Path("study/recordings").glob("*.orders")), "no round was left unfinished"
    neuroevo("study", "analyse", "study", "--out", "report")
    shutil.move("report/answers.csv", ".")
    shutil.rmtree("report")


def main() -> None:
    formats = {name for row in table("interface.md", "Format") for name in row[0].lower().split(", ")}
    if missing := {name for name in formats if FORMATS.get(name) not in USES}:
        raise SystemExit(
            f"Store and use {missing}, in tests/released/making/stored.py and tests/released/opening.py."
        )
    for step in write_files, write_runs, write_comparison, write_study:
        step()
    for path in [path for pattern in LEFT_OUT for path in Path().rglob(pattern)]:
        path.unlink()
    keep_folder("stored")
    given = {}
    for name in USES:
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            shutil.copytree(OUT / "stored", ".", dirs_exist_ok=True)
            given[name] = use(name)
    for name, words in UNFINISHED.items():
        _, resumed = given[name.replace("-", "_")]
        assert resumed == evolve(words, f"unbroken-{name}"), f"{name} does not end as an unbroken one does"
    write("stored.json", given)


if __name__ == "__main__":
    main()
