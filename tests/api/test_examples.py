"""The examples, as a user runs them: scripts without a `__main__` guard, and a notebook."""

import re
import struct
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest
from PIL import Image
from tensorboardX.proto.event_pb2 import Event

import neuroevo

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"


@pytest.fixture(autouse=True)
def _desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def python(*words):
    done = subprocess.run([sys.executable, *map(str, words)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def python_blocks(page):
    return re.findall(r"(?s)```python\n(.*?)```", (ROOT / page).read_text("utf-8"))


def test_each_example_has_a_test_here():
    assert [each.name for each in EXAMPLES.glob("*.*") if each.name not in Path(__file__).read_text()] == []


def test_the_readmes_ten_lines_evolve_compare_and_plot():
    (block,) = python_blocks("README.md")
    Path("readme.py").write_text(block)
    assert ("| net_score" in python("readme.py"), len(block.splitlines()) <= 10) == (True, True)
    assert Image.open("teammates.png").width > 500


def test_the_python_page_works_from_top_to_bottom():
    smaller = """
import neuroevo
def small(function, **changes):
    return lambda *values, **given: function(*values, **given | changes)
tiny = {"seconds": 10, "strategy.pairs": 4, "curve.matches": 4, "finals.report_matches": 4}
evolve = small(neuroevo.evolve, workers=1)
neuroevo.evolve = lambda *values, settings, **given: evolve(*values, settings=settings | tiny, **given)
neuroevo.resume = small(neuroevo.resume, workers=1)
for name in "compare", "ladder", "match":
    setattr(neuroevo, name, small(getattr(neuroevo, name), matches=4, seconds=10, workers=1))
"""
    Path("page.py").write_text("\n".join([smaller, *python_blocks("docs/python.md")]))
    assert "\\toprule" in python("page.py")


def test_cma_moves_from_the_start():
    assert "generation 2" in python(EXAMPLES / "cma_es.py", 2)
    start, trained = (neuroevo.match(bot)[0]["agents"][2] for bot in ("start.toml", "trained.toml"))
    assert start != trained


def test_map_elites_draws_a_map_of_bots_that_play():
    python(EXAMPLES / "map_elites.py", 1)
    elites = sorted(Path("companions").glob("*.toml"))
    assert (len(elites) > 3, Image.open("companions.png").size) == (True, (700, 550))
    assert neuroevo.match(elites[:2])[0]["agents"][0]["damage_taken"] > 0


def test_tensorboard_is_told_what_the_run_measured():
    python(EXAMPLES / "tensorboard_log.py", 2)
    (data,), logged = [each.read_bytes() for each in Path("logs").iterdir()], {}
    while data:  # a record is its length, a checksum, an event, and a checksum
        (size,) = struct.unpack("<Q", data[:8])
        event, data = Event.FromString(data[12 : 12 + size]), data[16 + size :]
        logged |= {(each.tag, event.step): each.simple_value for each in event.summary.value}
    curve = neuroevo.open_run("runs/tactics").status["curve"]
    assert [logged["unseen/net_score", step] for step in (1, 2)] == pytest.approx(
        [each["mean"] for each in curve[1:]]
    )
    assert len(logged) == 6


def test_the_notebook_goes_from_an_own_metric_to_a_figure(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(EXAMPLES / "own_metric.ipynb", 4)
    nbclient.NotebookClient(notebook, timeout=600).execute()
    outputs = [each for cell in notebook.cells for each in cell.get("outputs", [])]
    assert [
        each for each in outputs if each.output_type == "error" or "Warning" in each.get("text", "")
    ] == []
    run, comparison, figure, replay = (each.data for each in outputs if "data" in each)
    assert "<img" in run["text/html"] and "average(enemy_visible" in comparison["text/html"]
    assert "image/png" in figure and "<iframe" in replay["text/html"]
    assert Path("side-by-side.pdf").read_bytes().startswith(b"%PDF")


def test_ppo_saves_a_bot_and_compares_it():
    assert "| net_score" in python(EXAMPLES / "ppo.py", 1)
    assert neuroevo.match(["ppo.toml", "native"])[0]["agents"][0]["damage_dealt"] > 0


def test_coevolution_makes_two_different_teammates():
    assert "generation 1" in python(EXAMPLES / "coevolution.py", 1)
    assert Path("follower.toml").read_text() != Path("leader.toml").read_text()
