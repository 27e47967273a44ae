"""Cautions reach those who call from Python, too."""

import json
import logging
import shutil

import pytest

import neuroevo
from neuroevo.reports.characters import front_of
from neuroevo.reports.run_history import RunHistory
from neuroevo.reports.run_status import menu_table
from neuroevo.storage.archives import read_population
from neuroevo.storage.run_folder import Member, RunFolder, Status


def test_a_notebook_shows_a_caution_and_it_is_still_printed(monkeypatch, capsys):
    logger = logging.getLogger("neuroevo")  # as in a program that has not set up logging
    monkeypatch.setattr(logger, "handlers", [])
    monkeypatch.setattr(logger, "propagate", False)
    found = neuroevo.ladder(
        "jude", "ethan", maps="foundry", matches=2, seconds=5, rules={"friendly_fire": True}, workers=1
    )
    caution = "ethan was evolved under other rules: friendly_fire."
    assert caution in found._repr_html_()
    assert (capsys.readouterr().err.count(caution), logger.handlers) == (1, [])


def test_a_long_front_is_thinned_but_keeps_its_champion():
    front = [Member(id=place, objectives={"kills": -place}) for place in range(100)]
    rows = menu_table(Status(generations=1, front=front, champion=37, better={"kills": "max"})).rows
    assert len(rows) < 25
    assert [row[:2] for row in rows if "champion" in row[0]] == [["champion, in between", "37"]]


@pytest.mark.parametrize("kept", [True, False])
def test_a_champion_off_the_front_gets_its_scores_from_the_checkpoint(tiny_run, tmp_path, kept):
    run = RunFolder(shutil.copytree(tiny_run[0], tmp_path / "run"))
    population, status = read_population(run.checkpoint_files()[0]), json.loads(run.status_file.read_text())
    champion = population.genomes[population.leaders[-1]].id
    status |= {"champion": champion, "front": status["front"][:1]}
    run.status_file.write_text(json.dumps(status))
    if not kept:
        shutil.rmtree(run.path / "checkpoints")
    front = front_of("run", RunHistory.read(run))
    marked = [each.cells for each in front.characters if each.is_champion]
    if kept:
        assert [each[:2] for each in marked] == [["champion, off the front", str(champion)]]
        assert float(marked[0][2]) == pytest.approx(population.fitness[:, 0].min(), abs=0.01)
    else:
        assert (marked, f"The champion, {champion}, is off the front" in front.notes[0]) == ([], True)
