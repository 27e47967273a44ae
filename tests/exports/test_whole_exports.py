"""An export holds what was asked for, all of it, and nothing else."""

import errno
import itertools
import json
import os
import runpy
import shutil
from pathlib import Path

import onnx
import pytest
import typer

from arena import NAMED_MODES, STANDARD_RULES, Deathmatch
from commandline import neuroevo, refusal
from neuroevo import __version__
from neuroevo.cli import app
from neuroevo.exports.native import library, sources

ROOM = Path(__file__).parents[1] / "fixtures/units/room16.tmx"


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _without_the_compiler(monkeypatch):
    """These tests are of which files an export leaves. Those in `native` build and run real libraries."""
    monkeypatch.setattr(sources, "link", lambda target, file, given: {file: given["shell.c"]})
    monkeypatch.setattr(library, "EXAMPLE_SECONDS", 1)


@pytest.fixture
def first(tmp_path_factory):
    out = tmp_path_factory.mktemp("first")
    assert native("jude", "warren", out).code == 0
    return out


def native(bot, level, out, *more):
    return neuroevo("export", bot, "--native", "--map", level, "--out", out, *more)


def contents(folder):
    return {each.name: each.is_file() and each.read_bytes() for each in Path(folder).iterdir()}


def test_a_second_export_leaves_nothing_of_the_first_and_all_of_the_users(first):
    shutil.copytree(first, "lib")
    own = {"game.c": b"mine", "example.c": b"my own example"}
    for name, text in (own | {"neuroevo_bot.mjs": b"my own wrapper"}).items():
        Path("lib", name).write_bytes(text)
    assert native("duellist", "warren", "lib", "--target", "wasm").code == 0
    assert native("duellist", "warren", "fresh", "--target", "wasm").code == 0
    assert contents("lib") == contents("fresh") | own | {"neuroevo_bot.backup.mjs": b"my own wrapper"}


@pytest.mark.parametrize(("call", "fails_at"), [("fsync", 2), ("fsync", 5), ("replace", 2), ("replace", 7)])
def test_an_export_that_fails_leaves_the_earlier_one_whole(call, fails_at, first, monkeypatch):
    shutil.copytree(first, "lib")
    files, real, count = dict.fromkeys(contents(first), b"new"), getattr(os, call), itertools.count(1)

    def failing(*arguments):
        in_place = call == "fsync" or Path("lib") in (Path(each).parent for each in arguments)
        if in_place and next(count) == fails_at:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(*arguments)

    def built(*_):
        monkeypatch.setattr(os, call, failing)
        return files

    monkeypatch.setattr("neuroevo.api.exports.native_files", built)
    outcome = native("duellist", "warren", "lib")
    assert (outcome.code, contents("lib")) == (1, contents(first))
    assert "No space left" in outcome.err


def test_a_library_has_only_the_items_of_its_level(monkeypatch):
    """Also once the level has been saved as TOML, with the items that were placed in it."""
    built, freeze = [], sources.freeze

    def noting(bot, level, rules):
        built.append([level.kinds[kind] for *_, kind in level.tables["items"].tolist()])
        return freeze(bot, level, rules)

    monkeypatch.setattr(sources, "freeze", noting)
    shown = neuroevo("maps", ROOM, "--out", "saved.toml").out
    Path("edited.toml").write_text(Path("saved.toml").read_text().replace(", placed = true", "", 1))
    assert neuroevo("maps", "edited.toml", "--set", "description=again", "--out", "again.toml").code == 0
    for level in ROOM, "again.toml":
        assert native("wingman", level, "lib").code == 0
    assert list(map(len, built)) == [0, 1]
    assert "The level itself lacks 27 of these" in shown


def test_every_export_names_the_version_that_made_it(first):
    for name in "a.json", "a.py", "a.onnx":
        assert neuroevo("export", "hybrid", "--out", name).code == 0
    assert json.loads(Path("a.json").read_text())["metadata"]["neuroevo"]["version"] == __version__
    assert runpy.run_path("a.py")["GUIDE"]["version"] == __version__
    assert onnx.load("a.onnx").producer_version == __version__
    assert f"version {__version__}" in (first / "neuroevo_bot.h").read_text().splitlines()[0]
    assert neuroevo("--version").out == f"neuroevo {__version__}\n"


@pytest.mark.parametrize("mode", NAMED_MODES)
def test_a_guide_has_the_rules_of_its_own_mode_alone(mode):
    assert neuroevo("export", "hybrid", "--mode", mode, "--out", "a.json").code == 0
    metadata = json.loads(Path("a.json").read_text())["metadata"]
    game, of_flags = metadata["neuroevo"]["game"], STANDARD_RULES.ctf.model_dump().keys()
    assert game.get("mode", "deathmatch") == mode
    assert (of_flags <= game.keys()) == (mode == "ctf")
    assert metadata["examples"]


def test_a_library_is_refused_for_a_mode_whose_goal_no_game_could_tell_it(monkeypatch):
    class Treasure(Deathmatch):
        title = "treasure hunt"

        @staticmethod
        def brief(world, agent):
            agent.treasure = world.treasure

    monkeypatch.setattr("arena.sim.match.MODES", (Treasure,))
    monkeypatch.setitem(NAMED_MODES, "deathmatch", Treasure())
    outcome = native("jude", "warren", "lib")
    assert (outcome.code, Path("lib").exists()) == (2, False)
    assert "its goal in treasure hunt" in outcome.err
    assert "Building" not in outcome.out + outcome.err


def test_no_command_takes_a_second_value_for_an_option_that_has_one():
    words = "export", "jude", "--native", "--map", "foundry", "--map=warren", "--out", "lib"
    assert "--map: is given 2 times. Give it once." in refusal(*words)
    commands = {(name,): each for name, each in typer.main.get_command(app).commands.items()}
    commands |= {("study", name): each for name, each in commands.pop(("study",)).commands.items()}
    for name, command in commands.items():
        for option in command.params:
            if option.param_type_name == "option" and not (option.multiple or option.is_flag):
                flag = option.opts[0]
                assert f"{flag}: is given 2 times" in refusal(*name, flag, "1", flag, "2")
    assert not contents(".")
