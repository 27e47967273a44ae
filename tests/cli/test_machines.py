"""Machines and working folders as people really have them."""

import ast
import builtins
import errno
import io
import json
import os
import re
import shlex
import socket
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path
from unittest import mock

import pytest

from commandline import TINY, finish, neuroevo, outcome_of, start, status
from neuroevo.arguments import command_line
from neuroevo.executors.factory import usable_cores
from neuroevo.storage import locks, outputs
from neuroevo.storage.run_folder import RunFolder

ROOT = Path(__file__).parents[2]
MATCH = "match", "--team", "ethan", "--seconds", "20", "--matches", "2", "--workers", "2", "--json"
SCRIPT = """
import neuroevo
print(len(neuroevo.compare("jude", "ethan", partners="rusher", matches=2, seconds=5, workers=2).matches))
"""
TRAP = "raise SystemExit('a file in the working folder was run')"
AS_ON_WINDOWS = """
import sys, types, environment
environment.os = types.SimpleNamespace(name="nt")
environment.run(sys.executable, "-c", sys.argv[1])
"""
SLOW_TO_SAVE = """
import os, signal, sys, time
try:
    os.killpg(0, signal.SIGINT)  # as a console sends Ctrl-C
    time.sleep(60)
except KeyboardInterrupt:
    time.sleep(1)
    print("saved")
    sys.exit(130)
"""


def python(*words):
    return subprocess.run([sys.executable, *words], capture_output=True, text=True)


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS])
def test_without_locks_a_run_goes_on_after_a_kill_on_another_node(code, tiny_run, tmp_path):
    with mock.patch("fcntl.flock", side_effect=OSError(code, os.strerror(code))):
        outcome = neuroevo(
            "evolve", "quick", *TINY, "--set", "generations=2", "--out", tmp_path, "--workers", 1
        )
        (tmp_path / ".lock").write_text("4321\nanother-node\n")
        assert not status(tmp_path)["running"]
        resumed = neuroevo("resume", tmp_path, "--set", "generations=3", "--workers", 1)
        assert (outcome.code, resumed.code) == (0, 0), resumed.err
        assert status(tmp_path)["digest"] == status(tiny_run[0])["digest"]


def test_without_locks_a_second_process_is_refused_until_the_first_has_died(tmp_path, monkeypatch):
    monkeypatch.setattr("fcntl.flock", mock.Mock(side_effect=OSError(errno.ENOSYS, "Not implemented")))
    monkeypatch.setattr(locks, "LEASE_SECONDS", 2.0)
    assert neuroevo("evolve", "quick", *TINY, "--out", tmp_path, "--workers", 1).code == 0
    with locks.claimed(tmp_path):
        assert status(tmp_path)["running"]
        outcome = neuroevo("resume", tmp_path)
        assert (outcome.code, "another process is working" in outcome.err) == (2, True), outcome
        lease = (tmp_path / locks.LEASE_FILE).read_text()
    assert socket.gethostname() in lease
    (tmp_path / locks.LEASE_FILE).write_text(lease.replace(socket.gethostname(), "another-node"))
    assert neuroevo("resume", tmp_path).code == 0


def test_on_windows_ctrl_c_leaves_the_command_time_to_save():
    command = sys.executable, "-c", AS_ON_WINDOWS, SLOW_TO_SAVE
    done = subprocess.run(command, cwd=ROOT / "scripts", capture_output=True, start_new_session=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, b"saved\n", b"")


def test_on_windows_a_run_waits_for_whoever_reads_its_files(tiny_run, tmp_path, monkeypatch):
    readers, replace = {RunFolder(tmp_path).status_file.name: 3}, os.replace

    def refusing(draft, path):
        if Path(path).exists() and readers.get(Path(path).name):
            readers[Path(path).name] -= 1
            raise PermissionError(errno.EACCES, "Access is denied", str(draft))
        replace(draft, path)

    monkeypatch.setattr(os, "replace", refusing)
    outcome = neuroevo("evolve", "quick", *TINY, "--out", tmp_path, "--workers", 1)
    assert (outcome.code, *readers.values()) == (0, 0), outcome.err
    assert outcome_of(tmp_path) == outcome_of(tiny_run[0])


def test_a_file_that_stays_open_is_named_and_kept(tmp_path, monkeypatch):
    (path := tmp_path / "table.csv").write_text("old")
    monkeypatch.setattr(outputs, "READER_SECONDS", 0.1)
    monkeypatch.setattr(os, "replace", mock.Mock(side_effect=PermissionError(errno.EACCES, "Denied")))
    with pytest.raises(PermissionError, match=re.escape(str(path))):
        outputs.write_text(path, "new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        (r"runs\ace", r"runs\ace"),
        ("my run", '"my run"'),
        ("R&D", '"R&D"'),
        ("C:\\my runs\\", r'"C:\my runs\\"'),
        ('constraints=["deaths < 3"]', '"constraints=[""deaths < 3""]"'),
        ("", '""'),
    ],
)
def test_a_suggested_command_is_quoted_for_the_systems_shell(word, typed, monkeypatch):
    monkeypatch.delenv("NEUROEVO_COMMAND", raising=False)
    with mock.patch("sys.platform", "win32"):
        assert command_line("resume", word) == f"neuroevo resume {typed}"
    assert shlex.split(command_line("resume", word)) == ["neuroevo", "resume", word]


def test_a_suggested_command_can_start_the_checkouts_script(monkeypatch):
    monkeypatch.setenv("NEUROEVO_COMMAND", "my code/scripts/run")
    assert command_line("bots") == "'my code/scripts/run' bots"
    with mock.patch("sys.platform", "win32"):
        assert command_line("bots") == 'python "my code/scripts/run" bots'


def test_every_library_that_we_import_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [
        each for name, extra in project["optional-dependencies"].items() if name != "dev" for each in extra
    ]
    declared = {re.match(r"[\w-]+", each)[0] for each in project["dependencies"] + extras}
    imported = set()
    for path in *ROOT.glob("arena/**/*.py"), *ROOT.glob("neuroevo/**/*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    libraries = packages_distributions()
    foreign = imported - sys.stdlib_module_names - {"arena", "neuroevo"}
    assert {libraries[name][0].lower().replace("_", "-") for name in foreign} - declared == set()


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
