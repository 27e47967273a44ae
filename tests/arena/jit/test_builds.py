"""The cache of compiled code, and the engine under bounds checks."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import arena
from arena.jit.code_cache import NEVER_COMPILED

CALLEE = "from arena.jit.decorators import compiled\n\n@compiled\ndef answer():\n    return {}\n"
CALLER = """
import logging
from arena.jit.decorators import entry
from arena.sim.callee import answer

logging.basicConfig(level=logging.INFO)

@entry()
def ask():
    return answer()
"""
STRAY = """
import numba, numpy
from arena.jit.decorators import compiled, entry
from arena.jit.lanes import least, load

@compiled
def stray(row, kind):
    if kind == 0:
        return row[16]
    if kind == 1:
        return row[-1]
    if kind == 2:
        return float(len(row[2:17]))
    return least(load(row, 1 if kind == 3 else 0))

door = entry(numba.float64[::1], numba.int64)(lambda row, kind: stray(row, kind))
for kind in range(5):
    try:
        print(door(numpy.zeros(16), kind))
    except IndexError:
        print("caught")
"""
# Permissions would not stop root, as whom CI runs.
READ_ONLY = """
import os, sys

def refuse(event, given):
    writing = event in ("os.mkdir", "os.utime") or event == "open" and given[2] & (os.O_WRONLY | os.O_RDWR)
    if writing and str(given[0]).startswith(os.environ["NEUROEVO_CACHE"]):
        raise OSError(30, "Read-only file system")

sys.addaudithook(refuse)
"""
NO_LOCKS = """
import errno, fcntl, signal, unittest.mock
fcntl.flock = unittest.mock.Mock(side_effect=OSError(errno.{}, "No locks available"))
signal.alarm(120)  # if it should wait for ever
"""
KILLED_ELSEWHERE = r"""
from arena.jit.code_cache import cache_folder
(cache_folder() / "compile.lock").write_text("4321\nanother-node\n")
"""
EVERYTHING = """
from arena.sim.match import Setup, play
from arena.sim.metrics.heat import no_heat
from arena.sim.modes import NAMED_MODES
from arena.game_rules import GameRules
from neuroevo.config.bots import load_bot
from neuroevo.storage.catalog import shipped
from staging import shipped_map, spec_of

bots = [load_bot(name) for name in shipped("bot")]
hail = {"interval": 0.01, "pellets": 16, "speed": 100, "splash": 5000, "damage": 0.01, "ammo_start": 9999}
extreme = GameRules(weapons={"rifle": hail}, tick_rate=60, aim={"lag": 0.5}, friendly_fire=True)
kills = 0
for level in map(shipped_map, shipped("map")):
    for bot in bots:
        kills += play(Setup(level, (bot, bot), (bots[-1],), seconds=60), [0, 1])["agents"]["kills"].sum()
    for rules in GameRules(), extreme:
        play(Setup(level, tuple(bots[:8]), tuple(bots[-8:]), rules, seconds=20), [2**53 - 1], no_heat())
    teams = [tuple(map(load_bot, team)) for team in (["raider", "captain", "filler"], ["captain", "escort"])]
    play(Setup(level, *teams, mode=NAMED_MODES["ctf"]), range(4))
for name in shipped("scenario"):
    venue = spec_of(scenario=name)
    play(venue.checked_setup((load_bot("base"), *venue.partners[:1]), name), [0])
print(kills)
"""


def python(code, folder, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip(), done.stderr


def small_engine(folder, answer):
    shutil.copytree(
        Path(arena.__file__).parent,
        folder / "arena",
        dirs_exist_ok=True,
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    (folder / "arena/sim/callee.py").write_text(CALLEE.format(answer))
    (folder / "arena/caller.py").write_text(CALLER)


def ask(folder, cache, first=""):
    code = f"{first}\nfrom arena.caller import ask; print(ask())"
    answer, messages = python(code, folder, NEUROEVO_CACHE=str(cache))
    return answer, "Compiling" in messages


def test_a_warm_cache_serves_even_if_read_only_and_editing_a_callee_never_runs_stale_code(tmp_path):
    small_engine(tmp_path, 1)
    assert ask(tmp_path, tmp_path / "cache") == ("1", True)
    assert ask(tmp_path, tmp_path / "cache", first=READ_ONLY) == ("1", False)
    (tmp_path / "arena/sim/callee.py").write_text(CALLEE.format(22))
    assert ask(tmp_path, tmp_path / "cache") == ("22", True)


@pytest.mark.parametrize("name", NEVER_COMPILED)
def test_a_file_whose_edits_keep_the_cache_holds_no_compiled_code(name):
    source = (Path(arena.__file__).parent / name).read_text("utf-8")
    assert not re.search(r"[@ (.](compiled|subroutine|entry|switch|facts?|group|action)\(", source)
    assert not re.search(r"@(compiled|subroutine)", source)


def test_without_a_writable_cache_it_still_compiles(tmp_path):
    small_engine(tmp_path, 1)
    (tmp_path / "file").touch()
    assert ask(tmp_path, tmp_path / "file/cache") == ("1", True)


def test_a_damaged_cache_is_made_again(tmp_path):
    small_engine(tmp_path, 1)
    ask(tmp_path, tmp_path / "cache")
    for damage in lambda data: data[:100], lambda data: data.replace(b"H", b"I"), lambda _: b"":
        for path in filter(Path.is_file, (tmp_path / "cache").rglob("*")):
            path.write_bytes(damage(path.read_bytes()))
        assert ask(tmp_path, tmp_path / "cache") == ("1", True)
    assert ask(tmp_path, tmp_path / "cache") == ("1", False)


@pytest.mark.parametrize("code", ["ENOLCK", "ENOSYS"])
def test_the_cache_works_without_locks_after_a_kill_on_another_node(code, tmp_path):
    small_engine(tmp_path, 1)
    first = NO_LOCKS.format(code) + KILLED_ELSEWHERE
    assert [ask(tmp_path, tmp_path / "cache", first) for _ in range(2)] == [("1", True), ("1", False)]


def test_bounds_checks_catch_each_kind_of_stray_index(tmp_path):
    (tmp_path / "stray.py").write_text(STRAY)
    assert python("import stray", tmp_path, NUMBA_BOUNDSCHECK="1")[0].split() == [*["caught"] * 4, "0.0"]


def test_every_shipped_bot_map_and_scenario_stays_within_bounds():
    kills, _ = python(EVERYTHING, Path(__file__).parents[2], NUMBA_BOUNDSCHECK="1")
    assert int(kills) > 100


ASIDE = """
import pathlib, sys, time
from arena.jit.code_cache import built_aside, kept

ended = pathlib.Path(sys.argv[2])
program = f"from arena.jit.code_cache import kept; {sys.argv[1]}; open({str(ended)!r}, 'w')"
with built_aside("key", program):
    for _ in range(int(sys.argv[3])):
        time.sleep(0.1 * (not ended.exists()))
    print(kept("key", lambda: b"own").decode())
"""


@pytest.mark.parametrize(
    ("work", "patience", "found"), [("kept('key', lambda: b'helped')", 600, "helped"), ("1 / 0", 0, "own")]
)
def test_a_second_process_shares_the_first_compile_and_may_fail(work, patience, found, tmp_path):
    command = [sys.executable, "-c", ASIDE, work, tmp_path / "ended", str(patience)]
    done = subprocess.run(command, env=os.environ | {"NEUROEVO_CACHE": str(tmp_path)}, capture_output=True)
    assert (done.stdout.decode().strip(), done.stderr) == (found, b"")
