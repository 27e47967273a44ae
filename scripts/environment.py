"""Keeps `.venv` in step with the pinned requirements. Run it to prepare for development."""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
OLDEST_PYTHON = (3, 11)


def prepare(requirements: str) -> Path:
    """The environment's Python, with these requirements and the project installed."""
    python = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    sources = (ROOT / requirements).read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    stamp = ENVIRONMENT / f"{requirements}.installed"
    wanted = hashlib.sha256(sources).hexdigest()
    if python.exists() and stamp.exists() and stamp.read_text() == wanted:
        return python

    print(f"Installing {requirements} into {ENVIRONMENT}. This happens once.", file=sys.stderr)
    if not python.exists():
        if sys.version_info < OLDEST_PYTHON:
            sys.exit(
                f"neuroevo needs Python 3.11 or newer. Start it with one, as in: python3.11 {sys.argv[0]}"
            )
        _step(sys.executable, "-m", "venv", "--clear", ENVIRONMENT)
    # Compiling every module is most of pip's time. Python compiles those that are used, if it may save them.
    lazily = [] if sys.dont_write_bytecode else ["--no-compile"]
    _step(python, "-m", "pip", "install", "--quiet", *lazily, "--requirement", ROOT / requirements)
    _step(python, "-m", "pip", "install", "--quiet", "--no-deps", "--editable", ROOT)
    stamp.write_text(wanted)
    return python


def run(python: Path, *arguments: str) -> NoReturn:
    """Become that command, so that signals reach it directly. Windows can only wait for it."""
    if os.name == "nt":
        # Ctrl-C reaches the command too. If it interrupted `call`, that would kill it while it saves.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call([python, *arguments]))
    os.execv(python, [str(python), *arguments])


def _step(*command: object) -> None:
    words = [str(word) for word in command]
    if subprocess.call(words, stdout=sys.stderr):
        advice = "Mend what it reports, delete .venv, and try again. docs/cluster.md lists the platforms."
        sys.exit(f"Setting up failed at: {' '.join(words)}\n{advice}")


if __name__ == "__main__":
    prepare("requirements-dev.txt")
