"""What an earlier release stored still opens. Fixtures are never edited: a new format adds one."""

import json
import shutil
from pathlib import Path

import pytest

from arena import RULES_VERSION
from commandline import neuroevo, status
from neuroevo.bots import load_bot
from neuroevo.store.folder import RunFolder
from neuroevo.store.genomes import read_population

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def run(tmp_path):
    """A group, a run, an experiment, bots, a map, a network and genome archives, all of format 1."""
    return shutil.copytree(FIXTURES / "format-1", tmp_path / "group") / "seed-0"


def test_a_format_1_run_opens_whole(run):
    (state,) = status(run.parent)["runs"]
    assert (state["finished"], state["generations_done"]) == (True, 2)
    assert read_population(run / "checkpoints/000002.npz").digest == state["digest"]
    assert load_bot(f"{run}#{state['champion']}").network == load_bot(str(run)).network
    assert len(load_bot(str(run)).network.sensors.names) == 5
    words = "--team", run, "--against", run / "bots/native.toml", "--map", run / "maps/warren.toml"
    assert neuroevo("match", *words, "--seconds", 5).code == 0


def test_a_format_1_run_resumes_unless_the_rules_have_changed(run):
    same_rules = RunFolder(run).manifest().rules_version == RULES_VERSION
    outcome = neuroevo("resume", run, "--set", "generations=3", "--workers", 1)
    assert (outcome.code, status(run)["generations_done"]) == ((0, 3) if same_rules else (2, 2))


def test_a_format_1_comparison_replays_unless_the_rules_have_changed(tmp_path):
    folder = FIXTURES / "comparison-1"
    same_rules = json.loads((folder / "cast.json").read_text())["rules_version"] == RULES_VERSION
    assert neuroevo("replay", f"{folder}#3", "--out", tmp_path / "page.html").code == (0 if same_rules else 2)


def test_outcomes_do_not_change_while_the_rules_version_stays(run, tmp_path):
    same_rules = RunFolder(run).manifest().rules_version == RULES_VERSION
    neuroevo("evolve", run / "experiment.toml", "--out", tmp_path / "again", "--workers", 1)
    assert status(tmp_path / "again")["digest"] == status(run)["digest"] or not same_rules
