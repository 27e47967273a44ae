"""Running `neuroevo` as a user does."""

import contextlib
import io
import json
import os
import signal
import subprocess
import sys
from typing import NamedTuple
from unittest import mock

from neuroevo.cli import main

SMALL = [
    "population=4",
    "generations=3",
    "trials=2",
    "seconds=30",
    "finals.matches=4",
    "finals.report_matches=6",
]
TINY = [word for setting in SMALL for word in ("--set", setting)]


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


def neuroevo(*words):
    """In this process, which has the engine loaded already."""
    out, err, on_terminate = io.StringIO(), io.StringIO(), signal.getsignal(signal.SIGTERM)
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
            signal.signal(signal.SIGTERM, on_terminate)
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


def refusal(*words):
    """The one message with which a command turns its input down."""
    outcome = neuroevo(*words)
    assert (outcome.code, outcome.out) == (2, ""), outcome
    assert outcome.err.count("\n") == 1, outcome.err
    return outcome.err
