"""One stored thing of every format. Unlike the other parts, it is made only once for a release."""

import asyncio
import shutil
from pathlib import Path

import neuroevo as package
from released.making.release import OUT, TREE
from released.making.visitor import take_part
from released.opening import THINGS
from released.surface import interrupted, link_of, neuroevo, settings, table

# The uses that answer for each format in the manual's table.
FORMATS = {
    "experiment": "experiment",
    "bot": "bot",
    "network": "network",
    "game": "game",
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
SMALL = """\
seconds = 20
curve = { every = 1, matches = 2 }
finals = { finalists = 2, matches = 2, report_matches = 4 }
"""
WRITTEN = {
    "teammate.toml": """\
format = 1
extends = "hybrid"
let.near = 250
tune.near = [100, 500]
do.follow = "follow(distance=near)"
""",
    "chooser.toml": """\
format = 1
choose = "utility"
let = { choice = "network + 0.3 * acting", near = 200 }
tune.near = [100, 500]
rule = [
    { name = "fight", do = "network(skirmish=0.8)", score = "choice + 0.5" },
    { name = "follow", do = "follow(distance=near)", score = "choice" },
    { name = "tour", do = "tour(by_need=1)", score = "choice" },
]
""",
    "gunner.toml": """\
format = 1
weapon = "shotgun"
let.near = 4
tune.near = [2, 9]
rule = [
    { name = "fight", when = "enemy_visible", do = "network" },
    { name = "follow", when = "mate_distance > near m", do = "follow(distance=3 m)" },
    { name = "collect", do = "collect" },
]
""",
    "tuner.toml": """\
format = 1
extends = "gunner.toml"
do.fight = "skirmish"
""",
    "bearer.toml": """\
format = 1
rule = [
    { name = "fight", when = "enemy_visible and not carrying", do = "network" },
    { do = "carry_flag" },
    { do = "take_flag" },
    { do = "recover_flag" },
]
""",
    "experiment.toml": """\
format = 1
bot = "teammate.toml"
partners = ["rusher", "self"]
maps = ["level.toml", "generated"]
objectives = ["net_score", "together near 0.6", "crowding <= 0.5"]
population = 3
generations = 2
trials = 2
seconds = 20
sensors.groups = ["crosshair", "closest"]
finals = { finalists = 2, matches = 2, report_matches = 4 }
""",
    "strategy.toml": """\
format = 2
bot = "chooser.toml"
partners = ["rusher"]
maps = ["warren"]
objectives = ["net_score", "together", "average(health < 50) <= 0.5"]
optimizer = "strategy"
population = 2
generations = 3
trials = 1
outputs = ["dodge"]
baselines = ["jude"]
sensors = { groups = ["arms"], expressions = ["time / 120"] }
strategy = { pairs = 4, sigma = 0.3, rate = 0.1, grow_every = 2 }
hall_of_fame = { size = 8, every = 1 }
"""
    + SMALL,
    "metres.toml": """\
format = 2
game = "game.toml"
bot = "gunner.toml"
maps = ["metres-map.toml"]
objectives = ["net_score", "together"]
population = 2
generations = 2
trials = 2
sensors.groups = ["weapon", "magazine"]
rules.hearing = 20
"""
    + SMALL,
    "flags.toml": """\
format = 2
mode = "ctf"
bot = "bearer.toml"
maps = ["warren"]
objectives = ["net_score", "grabs"]
population = 2
generations = 2
trials = 2
sensors.groups = ["flag_bearings"]
rules.ctf.return_seconds = 10
"""
    + SMALL,
    "escort.toml": """\
format = 2
bot = "teammate.toml"
scenario = ["pillars", "scenario.toml"]
objectives = ["player_health", "goals >= 0.1"]
population = 2
generations = 2
trials = 2
sensors.groups = ["closest"]
"""
    + SMALL,
    "railgun.toml": """\
format = 1
extends = "doom"
loadout = ["pistol", "shotgun"]
regeneration.per_second = 5

[weapons]
plasma = false
pistol.damage = 15

[weapons.railgun]
damage = 100
interval = 1.5
magazine = 3
reload_seconds = 2.5
aim_error = 3
ammo_start = 9
ammo_most = 30
ammo_box = 6
best_range = 700
rating = 4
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
    "metres-scenario.toml": """\
format = 2
game = "game.toml"
unit = "m"
map = "courtyard"
players = ["naive"]
companion_at = [3.2, 17.6]
player_at = [3.2, 20.8]
goals = [[48, 19.2]]
ends_when = ["goals"]
enemy = [{ bot = "native-2", patrol = [[48, 14.4], [48, 24]], health = 150 }]
""",
    "protocol.toml": """\
format = 2
mode = "ctf"
game = "game.toml"
description = "Simulated participants, whose answers are synthetic."
tutorial_seconds = 0
round_seconds = 2
background = [{ id = "hand", text = "Which hand holds your mouse?", choices = ["Left", "Right"] }]
""",
    "consent.txt": "No person took part: the answers are synthetic.\n",
}
ALONE = "--workers", 1
METRES = "--game", "game.toml"
FLAGS = "--mode", "ctf"
LEFT_OUT = "*.png", "*.pdf", "*.html", ".address"  # large and never read; a link to this machine


def write_files() -> None:
    for name, text in WRITTEN.items():
        Path(name).write_text(text)
    neuroevo("init", "starter")
    for name in "level.toml", "game.toml":
        shutil.move(Path("starter", name), ".")
    shutil.rmtree("starter")
    neuroevo("maps", "generated-3", "--out", "saved-map.toml")
    neuroevo("maps", "warren", *METRES, "--out", "metres-map.toml")


def write_runs() -> None:
    once = settings("generations=1")
    for out, words in {
        "run": ["experiment.toml", *settings("selection=speciated", "objectives=[net_score]")],
        "strategy": ["strategy.toml"],
        "strategy-sweep": [
            "strategy.toml",
            *once,
            "--sweep",
            "breeding.add_node=0.1,0.5",
        ],  # it has no effect
        "metres-run": ["metres.toml"],
        "metres-numbers": ["metres.toml", *settings("bot=tuner.toml")],
        "flags-run": ["flags.toml"],
        "scenario-run": ["escort.toml"],
    }.items():
        neuroevo("evolve", *words, "--out", out, *ALONE)
    for out, (experiment, options) in {
        "unfinished-strategy": ("strategy.toml", {"settings": {"generations": 5}}),
        "unfinished-repeats": ("experiment.toml", {"settings": {"generations": 4}, "repeats": 2}),
    }.items():
        run = package.evolve(experiment, out=out, workers=1, on_generation=_is_young, **options)
        assert not run.status["finished"]
    for run, out in ("metres-run", "metres-picked.toml"), ("metres-numbers", "metres-numbers-picked.toml"):
        neuroevo("status", run, "--pick", "kills >= 0", "--out", out)
    for suffix in "json", "py":
        neuroevo("export", "metres-run", "--out", f"metres-export.{suffix}")


def _is_young(run: package.Run) -> bool:
    return bool(run.status["generations_done"] < 3)


def write_matches() -> None:
    halves = settings("ctf.half_time_from=10")
    neuroevo(
        "match",
        "--team",
        "raider,captain",
        *FLAGS,
        *halves,
        "--map",
        "warren",
        "--seconds",
        24,
        "--record",
        "flags-recording.json.gz",
    )
    neuroevo(
        "match",
        "--team",
        "metres-run,rusher",
        *METRES,
        "--seconds",
        12,
        "--record",
        "metres-recording.json.gz",
    )
    size = "--map", "warren", "--matches", 4, "--seconds", 10, *ALONE
    neuroevo(
        "compare",
        "metres-run",
        "metres-numbers",
        "--partner",
        "rusher",
        *METRES,
        *size,
        "--out",
        "metres-comparison",
    )
    neuroevo(
        "compare", "flags-run", "filler", "--partner", "runner", *FLAGS, *size, "--out", "flags-comparison"
    )
    neuroevo(
        "compare",
        "jude",
        "mimic:metres-recording.json.gz",
        "--partner",
        "rusher",
        *size,
        "--out",
        "comparison",
    )
    (history,) = Path("comparison/bots").glob("mimic*.json")
    shutil.copy(history, "history.json")


def write_study() -> None:
    files = "--protocol", "protocol.toml", "--consent", "consent.txt", "--out", "study"
    with interrupted("study", "run", "filler", "attacker", *files) as server:
        asyncio.run(asyncio.wait_for(take_part(link_of(server), Path("study")), 120))
    assert list(Path("study/recordings").glob("*.orders")), "no round was left unfinished"
    neuroevo("study", "analyse", "study", "--out", "report")
    shutil.move("report/answers.csv", ".")
    shutil.rmtree("report")


def main() -> None:
    if (OUT / "stored").exists():
        raise SystemExit(f"{OUT / 'stored'} is there, and what a release stored is never made again.")
    formats = {
        name for row in table(TREE / "docs/interface.md", "Format") for name in row[0].lower().split(", ")
    }
    if missing := {name for name in formats if FORMATS.get(name) not in {use.__name__ for use in THINGS}}:
        raise SystemExit(
            f"Store and use {missing}, in tests/released/making/stored.py and tests/released/opening.py."
        )
    for step in write_files, write_runs, write_matches, write_study:
        step()
    for path in [path for pattern in LEFT_OUT for path in Path().rglob(pattern)]:
        path.unlink()
    shutil.copytree(".", OUT / "stored", ignore=shutil.ignore_patterns("__pycache__"))


if __name__ == "__main__":
    main()
