"""What a later release stored is refused. What the earlier ones stored is in tests/released."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from commandline import refusal
from neuroevo.storage.text import read_text

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def current(tmp_path):
    """A run and a comparison."""
    return shutil.copytree(FIXTURES, tmp_path / "fixtures") / "current"


RECORDING = "../study-1/recordings/0001-round_1.json.gz"
ANY_MATCH = "match --seconds 1 --team"
STORED = {
    "run/experiment.toml": "evolve run/experiment.toml --out new",
    "run/champion.toml": f"{ANY_MATCH} run",
    "run/champion.json": f"{ANY_MATCH} run",
    "run/maps/warren.toml": "maps run/maps/warren.toml",
    "run/run.json": "status run",
    "run/checkpoints/000002.npz": "status run --pick kills>=0 --out new.toml",
    "comparison/cast.json": "replay comparison#3 --out new.html",
    "../format-1/group.json": "status ../format-1",
    "../scenario-1.toml": f"{ANY_MATCH} base --scenario ../scenario-1.toml",
    "../history-1.json": f"{ANY_MATCH} mimic:../history-1.json",
    "../export-1.json": f"{ANY_MATCH} ../export-1.json",
    "../study-1/study.json": "study analyse ../study-1",
    "../study-1/protocol.toml": "study analyse ../study-1",
    "../study-1/participants/0001.json": "study analyse ../study-1",
    RECORDING: f"replay {RECORDING} --out a.png",
}


@pytest.mark.parametrize("name", STORED)
def test_a_file_from_a_newer_version_says_to_upgrade(name, current, monkeypatch):
    """Such a file would have new keys too, which must not take the blame."""
    monkeypatch.chdir(current)
    if name.endswith(".npz"):
        np.savez(name, format=99)
    else:
        text = re.sub(r'("format": ?)\d', r'"novelty": 0, \g<1>99', read_text(Path(name)))
        text = (
            "novelty = 0\nformat = 99\n" + re.sub(r"(?m)^format = \d", "", text)
            if name.endswith(".toml")
            else text
        )
        Path(name).write_text(text)
    message = refusal(*STORED[name].split())
    assert "Upgrade" in message
    assert Path(name).name in message
