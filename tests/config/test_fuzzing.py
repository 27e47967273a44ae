"""Spoilt files of every kind go through a real command, which must work, or refuse in one message.

For a long hunt: NUMBA_BOUNDSCHECK=1 scripts/test tests/config/test_fuzzing.py --spoilings 1000
"""

import gzip
import io
import json
import math
import random
import re
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
import tomli_w

import level_files
from commandline import neuroevo
from neuroevo.storage.catalog import CONFIGS

FIXTURES = Path(__file__).parents[1] / "fixtures"
NUMBERS = [0, -1, 1, 2, 0.5, 1e-300, 255, 70_000, -(2**63), 2**63, 1e308, math.inf, math.nan, True]
VALUES = [
    *NUMBERS,
    "",
    " ",
    "x\0",
    "é/../",
    "self",
    "9" * 500,
    "a" * 5000,
    [],
    [[]],
    [0],
    ["x"],
    {},
    {"x": 1},
]
SPLINTERS = [
    b"",
    b"\n",
    b"\0",
    b"\xff",
    b'"',
    b"-",
    b",",
    b";",
    b"<",
    b"(",
    b"**",
    b"#",
    b"1e999",
    b"nan",
    b"9" * 30,
]

BRIEFLY = "--seconds 5 --workers 1"
MATCH_ON = f"match --team hybrid,jude {BRIEFLY} --map"
RUN = "format-1/seed-0"
CASES = {
    "bots/hybrid.toml": f"match {BRIEFLY} --team bots/hybrid.toml,bots/hybrid.toml",
    "bots/utility.toml": f"match {BRIEFLY} --team bots/utility.toml,jude",
    "experiments/bots/teammate.toml": f"match {BRIEFLY} --team bots/companion.toml,jude",
    "bots/companion.json": f"match {BRIEFLY} --team bots/companion.toml,jude --map starter/level.toml",
    "export-1.json": f"match {BRIEFLY} --team export-1.json,jude --map starter/level.toml",
    "history-1.json": f"match {BRIEFLY} --team complementary:history-1.json,jude",
    "experiment.toml": "evolve experiment.toml --out run --workers 1",
    "maps/chasm.toml": f"{MATCH_ON} maps/chasm.toml",
    "starter/level.toml": f"{MATCH_ON} starter/level.toml",
    **{
        name: f"{MATCH_ON} {name}"
        for name in (
            "level.tmx",
            "level.tmj",
            "marked.tmx",
            "marked.tmj",
            "level.ldtk",
            "level.map",
            "level.png",
            "level.wad",
        )
    },
    "starter/game.toml": f"match {BRIEFLY} --team duellist,hybrid --game starter/game.toml",
    "games/doom.toml": f"match {BRIEFLY} --team duellist,hybrid --game games/doom.toml",
    "games/metres.toml": f"match {BRIEFLY} --team duellist,hybrid --game games/metres.toml",
    "games/stored/map.toml": f"{MATCH_ON} games/stored/map.toml --game starter/game.toml",
    "games/stored/scenario.toml": f"match --team base {BRIEFLY} --scenario games/stored/scenario.toml",
    "binary.wad": f"{MATCH_ON} binary.wad",
    "scenario-1.toml": f"match --team base {BRIEFLY} --scenario scenario-1.toml",
    f"{RUN}/run.json": f"status {RUN}",
    f"{RUN}/status.json": f"status {RUN}",
    f"{RUN}/generations.csv": f"match {BRIEFLY} --team {RUN}@1,jude",
    f"{RUN}/leaders/2.npz": f"match {BRIEFLY} --team {RUN}@1,jude",
    f"{RUN}/fronts.csv": f"report {RUN}",
    "format-1/group.json": "status format-1",
    "current/run/checkpoints/000002.npz": "resume current/run --set generations=3 --workers 1",
    "current/comparison/cast.json": "replay current/comparison#3 --out a.html",
    "study-1/recordings/0001-round_1.json.gz": "replay study-1/recordings/0001-round_1.json.gz --out a.png",
    "recording-2-flags.json.gz": "replay recording-2-flags.json.gz --out a.png",
    "study-1/study.json": "study analyse study-1 --json",
    "study-1/protocol.toml": "study analyse study-1 --json",
    "study-1/participants/0001.json": "study analyse study-1 --json",
    "answers.csv": "study analyse answers.csv --json",
}

EXPERIMENT = """
bot = "experiments/bots/teammate.toml"
partners = ["rusher", "self"]
maps = ["foundry"]
objectives = ["maximize net_score + 2 * together", "player_share near 0.5", "crowding <= 0.05"]
population = 2
generations = 2
trials = 2
seconds = 2
racing = true
outputs = ["heal"]
sensors = {groups = ["walls", "enemy_slices"], rays = 3, slice_edges = [0, 90, 180]}
breeding = {modules = 2, add_module = 1, initial_links = 0.5, weight_power = 1, activations = ["exp", "inv"]}
finals = {finalists = 1, matches = 1, report_matches = 2}
rules = {tick_rate = 20, radius = 25, run_speed = 440, weapons.rifle.interval = 0.2, aim.lag = 0.2}
"""
ANSWERS = """participant,bot,followed,helpful,seen,scored,survived,preferred,team_score,background:experience
p1,jude,4,3,5,2,1,1,24,some
p1,ethan,2,,3,5,4,0,31,some
p2,jude,5,3,4,2,2,0,20,none
p2,ethan,1,4,3,4,4,1,35,none
"""


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    for source in CONFIGS, FIXTURES:
        shutil.copytree(source, folder, dirs_exist_ok=True)
    box = '<object x="40" y="40" width="9" height="9" rotation="5"/>'
    texts = {
        "experiment.toml": EXPERIMENT,
        "answers.csv": ANSWERS,
        "level.map": level_files.movingai(),
        "level.tmx": level_files.tmx(level_files.tile_layer(), level_files.objects(box)),
        "marked.tmx": (level_files.CASES / "tile-shape.tmx").read_text(),
        "marked.tmj": (level_files.CASES / "tile-property.tmj").read_text(),
        "level.ldtk": level_files.ldtk(),
        "level.tmj": level_files.tmj(encoding="base64", data=level_files.packed(level_files.WALLS, "")),
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    level_files.png(folder / "level.png", np.kron(~level_files.WALLS, np.full((8, 8), 255)).astype(np.uint8))
    neuroevo("maps", "chasm", "--out", folder / "level.wad")
    level_files.doom_rooms(folder / "binary.wad", binary=True)
    return folder


def spoil_tree(tree, chance):
    """Go down by chance, so that a long list does not crowd out the rest, and change what is there."""
    key = chance.choice(list(tree) if isinstance(tree, dict) else range(len(tree)))
    if isinstance(tree[key], dict | list) and tree[key] and chance.random() < 0.85:
        spoil_tree(tree[key], chance)
    elif chance.random() < 0.15:
        del tree[key]
    elif isinstance(tree[key], str) and chance.random() < 0.5:
        tree[key] = spoil_bytes(tree[key].encode(), chance).decode(errors="replace")
    else:
        tree[key] = chance.choice(NUMBERS if isinstance(tree[key], int | float) else VALUES)
    return tree


def spoil_bytes(data, chance):
    if (numbers := list(re.finditer(rb"\d+", data))) and chance.random() < 0.4:
        (start, end), splinter = chance.choice(numbers).span(), str(chance.choice(NUMBERS)).encode()
    else:
        start = chance.randint(0, len(data))
        end, splinter = start + chance.choice([0, 1, 1, 5, 40, len(data)]), chance.choice(SPLINTERS)
    return data[:start] + splinter + data[end:]


def spoil_archive(data, chance):
    arrays = dict(np.load(io.BytesIO(data)))
    array = arrays[name := chance.choice(list(arrays))]
    if array.dtype.kind == "S":
        arrays[name] = spoil_bytes(array.item(), chance)
    elif array.size and chance.random() < 0.7:
        cells = array[chance.choice(array.dtype.names)] if array.dtype.names else array
        with np.errstate(all="ignore"):
            cells.flat[chance.randrange(cells.size)] = np.array(chance.choice(NUMBERS)).astype(cells.dtype)
    else:
        arrays[name] = chance.choice([array.reshape(-1)[:-1], array[None], np.array("x"), np.zeros(0)])
    np.savez(archive := io.BytesIO(), **arrays)
    return archive.getvalue()


def spoil(path, chance):
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    if chance.random() < 0.2 or path.suffix not in (".toml", ".json", ".gz", ".tmj", ".ldtk", ".npz"):
        return spoil_bytes(data, chance)
    if path.suffix == ".npz":
        return spoil_archive(data, chance)
    if path.suffix == ".toml":
        return tomli_w.dumps(spoil_tree(tomllib.loads(data.decode()), chance)).encode()
    return json.dumps(spoil_tree(json.loads(data), chance)).encode()


@pytest.mark.parametrize("name", CASES)
def test_a_spoilt_file_works_or_gets_one_message(name, clean, tmp_path, monkeypatch, pytestconfig):
    refusals = 0
    for seed in range(-1, pytestconfig.getoption("spoilings")):
        monkeypatch.chdir(shutil.copytree(clean, tmp_path / str(seed), copy_function=shutil.copyfile))
        if seed >= 0:
            Path(name).write_bytes(spoil(Path(name), random.Random(f"{name} {seed}")))
        outcome = neuroevo(*CASES[name].split())
        assert outcome.code in ((0, 2) if seed >= 0 else (0,)), (Path(name).absolute(), outcome.err)
        assert outcome.err.count("Error: ") == (outcome.code == 2), (Path(name).absolute(), outcome.err)
        refusals += outcome.code == 2 or "is damaged" in outcome.err
        monkeypatch.chdir(tmp_path)
        shutil.rmtree(str(seed))
    assert refusals, "the command does not seem to read this file"
