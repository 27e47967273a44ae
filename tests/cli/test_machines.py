"""Machines and working folders as people really have them."""

import builtins
import errno
import io
import json
import os
import subprocess
import sys
from pathlib import Path
from unittest import mock

from commandline import TINY, finish, neuroevo, outcome_of, start
from neuroevo.executors.factory import usable_cores

MATCH = "match", "--team", "ethan", "--seconds", "20", "--matches", "2", "--workers", "2", "--json"
SCRIPT = """
import neuroevo
print(len(neuroevo.compare("jude", "ethan", partners="rusher", matches=2, seconds=5, workers=2).matches))
"""
TRAP = "raise SystemExit('a file in the working folder was run')"


def python(*words):
    return subprocess.run([sys.executable, *words], capture_output=True, text=True)


def test_a_run_goes_on_where_nothing_can_be_locked(tiny_run, tmp_path):
    with mock.patch("fcntl.flock", side_effect=OSError(errno.ENOLCK, "No locks available")):
        outcome = neuroevo("evolve", *TINY, "--out", tmp_path / "run", "--workers", 1)
        assert (outcome.code, outcome.err.count("without locks")) == (0, 1), outcome.err
        assert outcome_of(tmp_path / "run") == outcome_of(tiny_run[0])


def test_numba_may_be_disabled_for_the_users_own_code():
    outcome = finish(start(*MATCH, NUMBA_DISABLE_JIT="1"))
    assert (outcome.code, outcome.out) == (0, neuroevo(*MATCH).out), outcome.err


def test_a_users_own_arena_is_left_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("arena.py").write_text(TRAP)
    Path("script.py").write_text(SCRIPT)
    assert python("-m", "neuroevo", *MATCH).stdout == neuroevo(*MATCH).out
    assert python("script.py").stdout == "4\n"


def test_one_that_is_imported_already_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("arena.py").touch()
    assert "Rename yours" in python("-c", "import arena, neuroevo; neuroevo.compare").stderr


def test_no_file_in_the_working_folder_passes_for_a_module(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "arena", "numpy", "socket", "pickle":
        Path(f"{name}.py").write_text(TRAP)
    done = python(Path(sys.executable).with_name("neuroevo"), *MATCH)
    assert [json.loads(line)["seed"] for line in done.stdout.splitlines()] == [0, 1], done.stderr
    assert "was run" not in done.stderr


def test_the_default_workers_keep_to_a_containers_quota(monkeypatch):
    quota, real_open, exists = "/sys/fs/cgroup/cpu.max", open, os.path.exists
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)))
    monkeypatch.setattr(os.path, "exists", lambda path: path == quota or exists(path))
    with mock.patch.object(
        builtins,
        "open",
        lambda path, *more, **keys: (
            io.StringIO("250000 100000") if path == quota else real_open(path, *more, **keys)
        ),
    ):
        assert usable_cores() == 3
