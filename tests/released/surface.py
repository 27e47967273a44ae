"""Calling `neuroevo`, and holding its answers against a release's, to which it may only add fields."""

import contextlib
import hashlib
import io
import json
import os
import runpy
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/release.json"))
TYPED: list[list[str]] = []  # every command so far, which shows whether a program uses them all

Fields = dict[str, "Fields"]


def read(path: Path | str) -> Any:
    return json.loads(Path(path).read_text(encoding="utf-8"))


def each_case(file_name: str) -> list[tuple[Path, str]]:
    return [(release, name) for release in RELEASES for name in read(release / file_name)]


def label(value: Path | str) -> str:
    return value.name if isinstance(value, Path) else value


def neuroevo(*words: object) -> str:
    """What a command prints. It runs in this process, which loads the engine only once."""
    out, err = io.StringIO(), io.StringIO()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGHUP)}
    TYPED.append(list(map(str, words)))
    with (
        mock.patch.object(sys, "argv", ["neuroevo", *TYPED[-1]]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            runpy.run_module("neuroevo", run_name="__main__")
        except SystemExit as exit:
            assert not exit.code, (words, err.getvalue())
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)
    return out.getvalue()


@contextlib.contextmanager
def interrupted(*words: object) -> Iterator["subprocess.Popen[str]"]:
    """A command in a process of its own, which gets Ctrl-C at the end."""
    TYPED.append(list(map(str, words)))
    command = [sys.executable, "-m", "neuroevo", *TYPED[-1]]
    screenless = os.environ | {"DISPLAY": "", "WAYLAND_DISPLAY": "", "BROWSER": ""}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=screenless) as process:
        try:
            yield process
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=120) == 130, words
        finally:
            process.kill()


def link_of(server: "subprocess.Popen[str]") -> str:
    assert server.stdout
    return str(server.stdout.readline().strip())


def answer(*words: object) -> Any:
    return json.loads(neuroevo(*words, "--json"))


def settings(*changes: str) -> list[str]:
    return [word for change in changes for word in ("--set", change)]


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def fields_of(value: Any) -> Fields:
    """The keys of a JSON value at every depth. Those of a list are those of any of its members."""
    found: dict[str, list[Any]] = {}
    for member in _objects(value):
        for key, inner in member.items():
            found.setdefault(key, []).append(inner)
    return {key: fields_of(inner) for key, inner in found.items()}


def _objects(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
    elif isinstance(value, list):
        for each in value:
            yield from _objects(each)


def only(fields: Fields, value: Any) -> Any:
    """The value without the fields that a later version has added."""
    if isinstance(value, list) and fields:
        return [only(fields, each) for each in value]
    if isinstance(value, dict):
        return {key: only(fields[key], inner) for key, inner in value.items() if key in fields}
    return value


def rounded(value: Any) -> Any:
    """For statistics, whose last bits depend on the libraries. Matches and genes are compared exactly."""
    return json.loads(json.dumps(value), parse_float=lambda text: round(float(text), 7))
