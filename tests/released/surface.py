"""Calling `neuroevo`, and holding its answers against a release's, to which it may only add fields."""

import contextlib
import io
import json
import os
import re
import runpy
import shutil
import signal
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock
from urllib.request import ProxyHandler, build_opener

HERE = Path(__file__).parent
RELEASES = sorted(path.parent for path in HERE.glob("*/release.json"))
TYPED: list[list[str]] = []  # every command so far, which shows whether a program uses them all

Fields = dict[str, "Fields"]


def read(path: Path | str) -> Any:
    text = Path(path).read_text(encoding="utf-8")
    return tomllib.loads(text) if Path(path).suffix == ".toml" else json.loads(text)


def table(page: Path, heading: str) -> list[list[str]]:
    """The rows of the manual's table whose first column has this heading."""
    found = re.search(rf"(?m)^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", page.read_text("utf-8"))
    assert found, f"{page} has no table of {heading}"
    return [row[2:-2].split(" | ") for row in found[1].splitlines()]


def write(path: Path, entries: dict[str, Any]) -> None:
    """An entry to a line, so that a difference can be read."""
    lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    path.write_text(f"{{\n{lines}\n}}\n")


@contextlib.contextmanager
def among_stored(release: Path) -> Iterator[None]:
    """Work in a copy of what it stored."""
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        shutil.copytree(release / "stored", ".", dirs_exist_ok=True)
        yield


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


def serve(*words: object) -> None:
    """Start a command that serves a page, and fetch that."""
    with interrupted(*words) as server, build_opener(ProxyHandler({})).open(link_of(server)) as page:
        assert page.status == 200


def rules_version() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        neuroevo("match", "--team", "idle", "--seconds", 1, "--record", path := Path(scratch, "match.json"))
        return int(read(path)["rules_version"])


def answer(*words: object) -> Any:
    return json.loads(neuroevo(*words, "--json"))


def settings(*changes: str) -> list[str]:
    return [word for change in changes for word in ("--set", change)]


def fields_of(value: Any) -> Fields:
    """All that is kept of what was played: its keys at every depth. A list has those of any member."""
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


def broken(released: Any, today: Any, place: str = "") -> list[str]:
    """Where today's answer is not the release's, leaving aside the fields that it adds."""
    if isinstance(released, dict) and isinstance(today, dict):
        lost = [f"{place}/{key} is missing" for key in released if key not in today]
        parts = [(value, today[key], f"{place}/{key}") for key, value in released.items() if key in today]
        return lost + [each for part in parts for each in broken(*part)]
    if isinstance(released, list) and isinstance(today, list) and len(released) == len(today):
        pairs = enumerate(zip(released, today, strict=True))
        return [each for index, pair in pairs for each in broken(*pair, f"{place}/{index}")]
    return [] if released == today else [f"{place} was {released!r:.200}, and is {today!r:.200}"]


def after_listed_breaks(released: Any) -> Any:
    """What a release answered, with the changelog's breaks: a recording's goals, and `evolve`'s default."""
    if isinstance(released, list):
        return list(map(after_listed_breaks, released))
    if not isinstance(released, dict):
        return released
    if isinstance(signature := released.get("evolve"), dict) and "experiment" in signature:
        default = ["'teammate'", *signature["experiment"][1:]]
        return released | {"evolve": signature | {"experiment": default}}
    gone = "goals" if {"open", "pits"} <= released.keys() else "goals_reached"
    return {key: after_listed_breaks(inner) for key, inner in released.items() if key != gone}


def flat(tables: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """With dotted keys."""
    found = {}
    for key, value in tables.items():
        found |= flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return found


def rounded(value: Any) -> Any:
    """The last bits of a statistic depend on the libraries, and those of a length on its unit."""
    return json.loads(json.dumps(value), parse_float=lambda text: round(float(text), 7))
