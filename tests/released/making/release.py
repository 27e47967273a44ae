"""What the release has, by its own files and manual, and the folder that is being made of it."""

import json
import re
import shutil
import sys
from pathlib import Path
from typing import Any

import neuroevo

TREE, OUT = map(Path, sys.argv[1:3])
assert Path(neuroevo.__file__).is_relative_to(TREE), "this is not the release's code"


def shipped(kind: str) -> list[str]:
    return sorted(path.stem for path in (TREE / "configs" / kind).glob("*.toml"))


def table(page: str, heading: str) -> list[list[str]]:
    """The rows of the table whose first column has this heading."""
    found = re.search(rf"(?m)^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", (TREE / "docs" / page).read_text())
    assert found, f"{page} has no table of {heading}"
    return [row[2:-2].split(" | ") for row in found[1].splitlines()]


def names(page: str, heading: str) -> list[str]:
    return [name for row in table(page, heading) for name in re.findall(r"`(\w+)", row[0])]


def write(name: str, entries: dict[str, Any]) -> None:
    """An entry to a line, so that a difference can be read."""
    lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    (OUT / name).write_text(f"{{\n{lines}\n}}\n")


def note(**lists: Any) -> None:
    path = OUT / "release.json"
    write(path.name, (json.loads(path.read_text()) if path.exists() else {}) | lists)


def keep_folder(name: str) -> None:
    """Copy the working folder, as it is now."""
    shutil.rmtree(OUT / name, ignore_errors=True)
    shutil.copytree(".", OUT / name, ignore=shutil.ignore_patterns("__pycache__"))
