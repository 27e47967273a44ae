"""What an earlier release stored still opens. Fixtures are never edited: a new format adds one.

`current` alone is made again when the rules version rises, and the old one then takes a name of its own.
"""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from arena import RULES_VERSION
from commandline import neuroevo, refusal, status
from neuroevo.config.bots import load_bot
from neuroevo.config.history_file import read_history
from neuroevo.config.network_file import read_network
from neuroevo.storage.archives import read_population
from neuroevo.storage.catalog import CONFIGS
from neuroevo.storage.run_folder import RunFolder
from neuroevo.storage.text import read_text

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def run(tmp_path):
    """A group, a run, an experiment, bots, a map, a network and genome archives, all of format 1."""
    return shutil.copytree(FIXTURES / "format-1", tmp_path / "group") / "seed-0"


@pytest.fixture
def current(tmp_path):
    """A run and a comparison, under today's rules."""
    return shutil.copytree(FIXTURES, tmp_path / "fixtures") / "current"


def test_a_format_1_run_opens_whole(run):
    (state,) = status(run.parent)["runs"]
    assert (state["finished"], state["generations_done"]) == (True, 2)
    assert read_population(run / "checkpoints/000002.npz").digest == state["digest"]
    assert load_bot(f"{run}#{state['champion']}").network == load_bot(str(run)).network
    assert len(load_bot(str(run)).network.sensors.names) == 5
    words = "--team", run, "--against", run / "bots/native.toml", "--map", run / "maps/warren.toml"
    assert neuroevo("match", *words, "--seconds", 5).code == 0


def test_work_from_earlier_rules_is_not_continued_under_these(run, tmp_path):
    assert "rules version 1" in refusal("resume", run, "--set", "generations=3", "--workers", 1)
    assert status(run)["generations_done"] == 2
    assert "rules version 1" in refusal(
        "replay", FIXTURES / "comparison-1#3", "--out", tmp_path / "page.html"
    )


def test_outcomes_do_not_change_while_the_rules_version_stays(current, tmp_path):
    assert RunFolder(current / "run").manifest().rules_version == RULES_VERSION, "make fixtures/current again"
    neuroevo("evolve", current / "run/experiment.toml", "--out", tmp_path / "again", "--workers", 1)
    assert status(tmp_path / "again")["digest"] == status(current / "run")["digest"]


def test_work_from_these_rules_is_continued(current, tmp_path):
    assert neuroevo("resume", current / "run", "--set", "generations=3", "--workers", 1).code == 0
    assert status(current / "run")["generations_done"] == 3
    assert neuroevo("replay", current / "comparison#3", "--out", tmp_path / "page.html").code == 0


def test_the_shipped_networks_were_evolved_under_these_rules():
    networks = [read_network(path) for path in CONFIGS.glob("bots/*.json")]
    assert {network.origin.rules_version for network in networks} == {RULES_VERSION}


def test_a_format_2_run_opens_and_goes_on_as_it_did(tmp_path):
    """It has a network that decides, a strategy, a hall of fame and a curve."""
    run = shutil.copytree(FIXTURES / "format-2", tmp_path / "run")
    network = load_bot(str(run)).network
    assert (network.sensors.names[-1], network.outputs[-1]) == ("(health / 100)", "tour_score")
    assert neuroevo("resume", run, "--set", "generations=4", "--workers", 1).code == 0
    assert status(run)["digest"].startswith("b7bea0be6222d090")
    assert [point["generation"] for point in status(run)["curve"]] == [1, 2, 3, 4]


def test_a_format_1_export_and_history_open():
    network = load_bot(str(FIXTURES / "export-1.json")).network
    assert (len(network.sensors.names), network.outputs) == (5, ("toward", "strafe", "shoot", "jump"))
    (stint,) = read_history(FIXTURES / "history-1.json").stints
    assert len(stint.episodes) > 3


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
        text = re.sub(r'("format": ?)1', r'"novelty": 0, \g<1>99', read_text(Path(name)))
        text = (
            "novelty = 0\nformat = 99\n" + re.sub("(?m)^format = 1", "", text)
            if name.endswith(".toml")
            else text
        )
        Path(name).write_text(text)
    message = refusal(*STORED[name].split())
    assert "Upgrade" in message
    assert Path(name).name in message
