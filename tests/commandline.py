"""Running `neuroevo` as a user does."""

import contextlib
import io
import json
import os
import signal
import subprocess
import sys
import time
from typing import NamedTuple
from unittest import mock

import psutil

from neuroevo.cli import main
from neuroevo.storage.run_folder import RunFolder

SMALL = [
    "population=4",
    "generations=3",
    "trials=2",
    "seconds=30",
    "finals.matches=4",
    "finals.report_matches=6",
]
TINY = [word for setting in SMALL for word in ("--set", setting)]
LONGER = [
    *TINY,
    "--set",
    "generations=24",
    "--set",
    "seconds=120",
    "--set",
    "trials=4",
]  # leaves time to meddle


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


def neuroevo(*words):
    """In this process, which has the engine loaded already."""
    out, err = io.StringIO(), io.StringIO()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGHUP)}
    with (
        mock.patch.object(sys, "argv", ["neuroevo", *map(str, words)]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as exit:
            code = exit.code
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)
    return Outcome(code, out.getvalue(), err.getvalue())


def start(*words, **environment):
    command = [sys.executable, "-m", "neuroevo", *map(str, words)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, **pipes, text=True, env=os.environ | environment, start_new_session=True)


def finish(process):
    try:
        out, err = process.communicate(timeout=400)
    finally:
        process.kill()
    return Outcome(process.returncode, out, err)


def status(run):
    return json.loads(neuroevo("status", run, "--json").out)


def outcome_of(run):
    """All that must be the same, however a run was carried out."""
    return (
        status(run),
        (run / "generations.csv").read_text(),
        json.loads((run / "champion.json").read_text())["connections"],
    )


def refusal(*words):
    """The one message with which a command turns its input down."""
    outcome = neuroevo(*words)
    assert (outcome.code, outcome.out) == (2, ""), outcome
    assert outcome.err.count("\n") == 1, outcome.err
    return outcome.err


def wait_until(condition, process=None, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert process is None or process.poll() is None, finish(process)
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def wait_for_generation(run, generation, process):
    wait_until(
        lambda: (run / "run.json").exists() and RunFolder(run).status().generations_done >= generation,
        process,
    )


@contextlib.contextmanager
def paused(process):
    """So that a command cannot finish while a test meddles with it."""
    process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


def descendants(process):
    return psutil.Process(process.pid).children(recursive=True)


def assert_all_end(processes):
    def alive(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    assert processes
    wait_until(lambda: not any(map(alive, processes)), seconds=20)
