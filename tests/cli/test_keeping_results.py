"""Finished work outlives a closed pipe, a signal and a damaged file."""

import asyncio
import itertools
import json
import os
import pty
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from commandline import finish, neuroevo, outcome_of, refusal, start
from neuroevo.evaluation.comparison import Trials
from neuroevo.reports import style
from serving import server, tab

COMPARE = "compare", "jude", "idle", "--seconds", 2, "--partner", "native", "--map", "foundry", "--workers", 1


@pytest.mark.parametrize("closed", [["stdout"], ["stdout", "stderr"]], ids=" and ".join)
def test_a_comparison_is_saved_although_nobody_reads_the_output(tmp_path, closed):
    process = start(*COMPARE, "--matches", 4, "--metric", "kills", "--out", tmp_path)
    for stream in closed:
        getattr(process, stream).close()
    process.wait(400)
    assert (tmp_path / "report.html").exists()


def interrupt_after(monkeypatch, rounds):
    add, counter = Trials._add, itertools.count(1)

    def interrupted(self, played):
        add(self, played)
        if next(counter) == rounds:
            raise KeyboardInterrupt

    monkeypatch.setattr(Trials, "_add", interrupted)


def test_the_same_command_finishes_an_interrupted_comparison(tmp_path, monkeypatch):
    command = *COMPARE, "--matches", 4000, "--metric", "kills", "--json"
    out = "--out", tmp_path

    def saved():
        return json.loads((tmp_path / "comparison.json").read_text())

    kept = []
    for rounds in 2, 1:
        with monkeypatch.context() as patch:
            interrupt_after(patch, rounds)
            assert neuroevo(*command, *out).code == 130
        kept.append(saved()["matches"])
    assert 0 < kept[0] == kept[1] < 4000
    assert "interrupted work with other settings" in refusal(*command, *out, "--seed", 1)
    assert neuroevo(*command, *out).code == 0
    assert saved() == json.loads(neuroevo(*command).out)
    assert "never overwritten" in refusal(*command, *out)


def test_a_comparison_that_was_interrupted_while_it_drew_can_be_typed_again(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    command = *COMPARE, "--matches", 4, "--metric", "kills", "--out", tmp_path
    with monkeypatch.context() as patch:
        patch.setattr(style, "save_figures", interrupt)
        assert neuroevo(*command).code == 130
    assert neuroevo(*command).code == 0
    assert (tmp_path / "report.html").exists()


async def play_until(link, stop):
    async with tab(link) as page:
        await page.next("match")
        await page.send("pause", paused=False)
        for _ in range(20):
            await page.socket.receive_json()
        return await asyncio.to_thread(stop)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_play_stops_on_a_signal_and_keeps_its_recording(tmp_path, number):
    with server("play", "jude", "--record", tmp_path / "match.json") as process:

        def stop():
            process.send_signal(number)
            process.wait(60)
            return finish(process)

        outcome = asyncio.run(play_until(process.link, stop))
    assert (outcome.code, "Traceback" in outcome.err) == (128 + number, False)
    assert neuroevo("replay", tmp_path / "match.json", "--out", tmp_path / "match.html").code == 0


def test_play_stops_on_a_signal_that_comes_while_it_is_busy_with_the_page(tmp_path):
    async def flood(process):
        async with tab(process.link) as page:
            await page.next("match")
            await page.send("pause", paused=False)
            for _ in range(400):
                await page.send("controls", move=[1.0, 0.0], aim=0.5, fire=True)
            process.terminate()
            return process.wait(20)

    for _ in range(4):  # the signal has to land in the page's own task
        with server("play", "jude", "--record", tmp_path / "match.json") as process:
            assert asyncio.run(flood(process)) == 143


def test_play_keeps_its_recording_when_its_terminal_closes(tmp_path):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "neuroevo", "play", "jude", "--record", tmp_path / "match.json"]
    no_browser = os.environ | {"DISPLAY": "", "WAYLAND_DISPLAY": "", "BROWSER": ""}
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs, text=True, env=no_browser)

    def hang_up():
        os.close(ours)
        process.send_signal(signal.SIGHUP)
        return process.wait(60)

    try:
        assert asyncio.run(play_until(process.stdout.readline().strip(), hang_up)) == 129
    finally:
        process.kill()
        os.close(theirs)
    assert (tmp_path / "match.json").exists()


def without(*keys):
    def damage(text):
        whole = part = json.loads(text)
        for key in keys[:-1]:
            part = part[key]
        del part[keys[-1]]
        return json.dumps(whole)

    return damage


@pytest.mark.parametrize(
    ("name", "damage", "command"),
    [
        ("status.json", lambda text: text[:40], "status"),
        ("status.json", without("against_jude", "net_score"), "report"),
        ("status.json", lambda text: text.replace('"damage_dealt"', '"apart"'), "report"),
        ("champion.toml", lambda text: text + "[", "bots"),
        ("champion.toml", lambda text: "", "bots"),
        ("champion.json", lambda text: text[:40], "bots"),
        ("champion.json", without("nodes"), "report"),
    ],
)
def test_damage_that_the_checkpoints_can_mend_names_the_fix_and_the_fix_works(
    tiny_run, tmp_path, name, damage, command
):
    run = Path(shutil.copytree(tiny_run[0], tmp_path / "run"))
    (run / name).write_text(damaged := damage((run / name).read_text()))
    outcome = neuroevo(command, run)
    assert (outcome.code, name in outcome.err, f"`neuroevo resume {run}`" in outcome.err) == (2, True, True)
    assert neuroevo("resume", run, "--workers", 1).code == 0
    assert outcome_of(run) == outcome_of(tiny_run[0])
    for each in "run.json", "champion.toml", "champion.json":
        assert (run / each).read_text() == (tiny_run[0] / each).read_text()
    if name != "status.json":
        assert (run / name.replace(".", ".backup.")).read_text() == damaged


def test_a_damaged_front_is_made_again(tiny_run, tmp_path):
    run = Path(shutil.copytree(tiny_run[0], tmp_path / "run"))
    (run / "front.npz").write_bytes(b"PK")
    member = f"{run}#{outcome_of(run)[0]['champion']}"
    assert neuroevo("bots", member).code == 0  # the checkpoint has it too
    assert neuroevo("resume", run, "--workers", 1).code == 0
    assert (run / "front.npz").stat().st_size == (tiny_run[0] / "front.npz").stat().st_size
