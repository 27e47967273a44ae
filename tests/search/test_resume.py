import errno
import itertools
import os
import shutil
import signal
import subprocess
import sys
import tomllib
from pathlib import Path
from unittest import mock

import pytest

import neuroevo as package
from commandline import (
    LONGER,
    TINY,
    assert_all_end,
    descendants,
    finish,
    neuroevo,
    outcome_of,
    refusal,
    start,
    status,
    wait_for_generation,
)
from neuroevo.config.bots import load_bot
from neuroevo.search.resumption import fixed_parts
from neuroevo.storage.outputs import write_toml
from neuroevo.storage.run_folder import RunFolder


@pytest.fixture
def run(tiny_run, tmp_path):
    """A finished run that has been moved."""
    return shutil.copytree(tiny_run[0], tmp_path / "moved here")


def resumed(run, *changes):
    outcome = neuroevo(
        "resume", run, "--workers", 1, *(word for change in changes for word in ("--set", change))
    )
    assert outcome.code == 0, outcome.err
    return outcome.err


@pytest.fixture(scope="module")
def five_generations(tmp_path_factory):
    path = tmp_path_factory.mktemp("five")
    neuroevo("evolve", "quick", *TINY, "--set", "generations=5", "--out", path, "--workers", 1)
    return outcome_of(path)


def test_ctrl_c_then_sigterm_lose_nothing_and_a_second_process_is_refused(unbroken_run, tmp_path):
    commands = ("evolve", "quick", *LONGER, "--out", tmp_path), ("resume", tmp_path)
    for words, stop, code, generation in zip(
        commands, (signal.SIGINT, signal.SIGTERM), (130, 143), (2, 5), strict=True
    ):
        process = start(*words, "--workers", 2)
        wait_for_generation(tmp_path, generation, process)
        process.send_signal(signal.SIGSTOP)  # so that it cannot finish while we look
        helpers, seen = descendants(process), status(tmp_path)
        assert (seen["running"], seen["finished"]) == (True, False)
        assert "another process is working on it" in refusal("resume", tmp_path)
        os.killpg(process.pid, stop)  # as a terminal or a job queue sends it: to the workers too
        process.send_signal(signal.SIGCONT)
        outcome = finish(process)
        assert (outcome.code, "Traceback" in outcome.err) == (code, False)
        assert f"Continue with: neuroevo resume {tmp_path}" in outcome.err
        assert_all_end(helpers)
        assert status(tmp_path)["generations_done"] >= seen["generations_done"]
        assert "stopped" in neuroevo("status", tmp_path).out
    resumed(tmp_path)
    assert outcome_of(tmp_path) == outcome_of(unbroken_run)


def test_kill_9_at_random_moments():
    script = Path(__file__).parents[2] / "scripts/kill_and_resume.py"
    done = subprocess.run([sys.executable, script, "4"], capture_output=True, text=True)
    assert (done.returncode, "After 4 kills" in done.stdout) == (0, True), done.stderr


def test_a_disk_that_fills_at_any_write(tiny_run, tmp_path):
    """Each attempt gets further than the last by at least one write, until one gets through."""
    real_fsync, failures = os.fsync, 0
    for allowed in itertools.count():
        path, writes = tmp_path / str(allowed), itertools.count()

        def fsync(descriptor, writes=writes, allowed=allowed):
            if next(writes) >= allowed:
                os.ftruncate(descriptor, os.fstat(descriptor).st_size - 9)
                raise OSError(errno.ENOSPC, "No space left on device")
            real_fsync(descriptor)

        evolve = "evolve", "quick", *TINY, "--out", path, "--workers", 1
        with mock.patch("neuroevo.search.checkpoints.draw", lambda *_: b"a stand-in for a slow picture"):
            with mock.patch("os.fsync", fsync):
                outcome = neuroevo(*evolve)
            if outcome.code == 0:
                break
            failures += 1
            assert (outcome.code, f"Error: {path}" in outcome.err, "No space left" in outcome.err) == (
                1,
                True,
                True,
            )
            again = ("resume", path, "--workers", 1) if "Continue with" in outcome.err else evolve
            assert neuroevo(*again).code == 0
        assert outcome_of(path) == outcome_of(tiny_run[0])
    assert failures > 20


def test_a_moved_and_finished_run_can_be_extended(run, five_generations):
    assert "finished already" in resumed(run)
    resumed(run, "generations=5", "trials=2")
    assert outcome_of(run) == five_generations
    assert "--set generations=5" in load_bot(str(run)).network.origin.command


def test_a_run_that_is_cut_short_ends_as_a_short_run_does(tmp_path):
    settings = [*TINY[1::2], "curve.every=5"]
    package.evolve("quick", out=tmp_path / "short", settings=settings, workers=1)
    package.evolve(
        "quick",
        out=tmp_path / "long",
        settings=[*settings, "generations=9"],
        workers=1,
        on_generation=lambda run: run.status["generations_done"] < 3,
    )
    resumed(tmp_path / "long", "generations=3")
    assert outcome_of(tmp_path / "long") == outcome_of(tmp_path / "short")


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize(
    "damage",
    [
        flip_a_bit,
        lambda path: path.write_bytes(path.read_bytes()[:900]),
        lambda path: path.write_bytes(b""),
        lambda path: shutil.copy(path.with_stem("000002"), path),
    ],
    ids=["bit", "cut", "empty", "another"],
)
def test_a_damaged_checkpoint_falls_back_and_says_so(run, damage, five_generations):
    damage(run / "checkpoints/000003.npz")
    assert "Going back to generation 2" in resumed(run, "generations=5")
    assert outcome_of(run) == five_generations


@pytest.mark.parametrize("lost", ["status.json", "champion.json", "champion.toml"])
def test_a_lost_status_or_champion_is_made_again(run, lost):
    before = outcome_of(run)
    (run / lost).unlink()
    resumed(run)
    assert outcome_of(run) == before


def test_without_its_checkpoints_it_says_so_and_starts_over(run, five_generations):
    shutil.rmtree(run / "checkpoints")
    assert "has done 3 already" in refusal("resume", run, "--set", "generations=1")
    assert "lost its checkpoints" in resumed(run, "generations=5")
    assert outcome_of(run) == five_generations


def test_with_every_checkpoint_damaged_it_starts_over(run, five_generations):
    for path in (run / "checkpoints").iterdir():
        flip_a_bit(path)
    assert "Going back to the start" in resumed(run, "generations=5")
    assert outcome_of(run) == five_generations


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("trials=3", "--set trials=3: trials cannot change"),
        ("rules.aim.lag=0.1", "rules.aim.lag cannot change"),
        ("skill=7", "skill cannot change"),
        ("generations=2", "has done 3 already"),
        ("generation=9", "Did you mean 'generations'?"),
    ],
)
def test_settings_that_cannot_change_are_refused_by_name(run, change, expected):
    before = outcome_of(run)
    assert expected in refusal("resume", run, "--set", "generations=9", "--set", change)
    assert outcome_of(run) == before


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("experiment.toml", "trials = 2", "trials = 9", "trials: has changed"),
        ("bots/native.toml", "skill = 5", "skill = 1", "native.toml: has changed"),
        ("maps/foundry.toml", "K", ".", "foundry.toml: has changed"),
        ("run.json", '"format": 2', '"format": 99', "Upgrade"),
    ],
)
def test_edits_that_would_make_it_another_run_are_refused(run, name, old, new, expected):
    (run / name).write_text((run / name).read_text().replace(old, new))
    assert expected in refusal("resume", run, "--set", "generations=9")


def test_a_folder_that_went_through_windows_resumes(run, five_generations):
    for path in run.rglob("*.*"):
        if path.suffix in (".toml", ".json", ".csv"):
            path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    resumed(run, "generations=5")
    assert outcome_of(run) == five_generations


def test_a_change_that_cannot_touch_the_ending_leaves_a_run_finished(run):
    assert "finished already" in neuroevo("resume", run, "--set", "description=Mine").err
    assert 'description = "Mine"' in (run / "experiment.toml").read_text()


def test_a_run_from_before_a_setting_existed_can_be_extended_twice(run):
    folder, settings = RunFolder(run), tomllib.loads((run / "experiment.toml").read_text())
    del settings["breeding"]["add_module"], settings["rules"]["weapons"]["rocket"], settings["racing"]
    write_toml(folder.experiment_file, settings)
    folder.write_manifest(folder.manifest().model_copy(update={"fixed": fixed_parts(folder)}))
    for generations in 4, 5:
        assert neuroevo("resume", run, "--set", f"generations={generations}", "--workers", 1).code == 0


def test_keep_every_bounds_what_is_kept(tmp_path):
    neuroevo(
        "evolve",
        "quick",
        *TINY,
        "--set",
        "generations=12",
        "--set",
        "keep_every=0",
        "--out",
        tmp_path,
        "--workers",
        1,
    )
    assert sorted(path.name for path in tmp_path.rglob("*.npz")) == ["000011.npz", "000012.npz", "front.npz"]
