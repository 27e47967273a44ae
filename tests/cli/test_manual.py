"""Every `neuroevo` command in the manual is run as written, but smaller.

A page is one sitting in an empty folder. A block that starts with `# NAME.EXTENSION` is a file to save.
"""

import re
import shlex
import shutil
import urllib.request
from pathlib import Path

import pytest

import level_files
from commandline import TINY, neuroevo
from neuroevo.reports.replay import pages as browser

ROOT = Path(__file__).parents[2]
COMMAND = re.compile(r"(?m)^ *(?:neuroevo|scripts/run) (.*)")
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if COMMAND.search("".join(re.findall(r"(?s)```sh\n(.*?)```", page.read_text("utf-8"))))
]
SMALLER = {
    "evolve": [
        *TINY,
        "--set",
        "generations=2",
        "--set",
        "seconds=20",
        "--set",
        "finals.finalists=2",
        "--workers",
        1,
    ],
    "resume": ["--set", "generations=3", "--workers", 1],
    "compare": ["--matches", 4, "--seconds", 3, "--workers", 1],
    "explain": ["--matches", 2, "--seconds", 3, "--workers", 1],
    "ladder": ["--matches", 2, "--seconds", 3, "--workers", 1],
    "match": ["--seconds", 3, "--workers", 1],
    "replay": ["--seconds", 3],
}


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """What the pages take the reader to have already."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "tests/fixtures/study-1", "my-study")
    Path("consent.txt").write_text("I agree.")
    Path("mine").mkdir()
    shutil.copy("my-study/recordings/0001-round_1.json.gz", "mine")
    start = level_files.objects('<object x="24" y="24"/><object x="280" y="24"/>', name="player-start")
    layers = [level_files.tile_layer(name=name) for name in ("Walls", "Fringe", "Rocks")]
    Path("level.tmx").write_text(level_files.tmx(*layers, start))
    monkeypatch.setattr(browser, "open_page", look_then_press_ctrl_c)


def look_then_press_ctrl_c(link):
    if link.startswith("http://127.0.0.1:"):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(link) as page:
            assert b"<script" in page.read()
        raise KeyboardInterrupt


def smaller(line):
    """tests/executors has a cluster for `--ray auto`."""
    line = re.sub(r"--repeats \d+", "--repeats 2", line).replace(" --ray auto", "")
    words = shlex.split(re.sub(r" --(matches|seconds) \d+", "", line), comments=True)
    return words + ([] if words[1:2] and words[1].endswith(".gz") else SMALLER.get(words[0], []))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_works_from_top_to_bottom(page, desk, tiny_run):
    if page.name == "comparing.md":
        shutil.copytree(tiny_run[0], "runs/quick")
    blocks = re.findall(r"(?ms)^ *```(\w+)\n(.*?)^ *```", page.read_text("utf-8"))
    Path("answers.csv").write_text(dict(blocks).get("csv", ""))
    for language, block in blocks:
        if named := re.match(r"# (\S+\.\w+)\n", block):
            Path(named[1]).write_text(block)
        for line in COMMAND.findall(block) if language == "sh" else ():
            outcome = neuroevo(*smaller(line))
            assert outcome.code == (130 if line.startswith(("play", "study run")) else 0), (line, outcome.err)


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/*.md")), ids=lambda page: page.name)
def test_no_command_hides_in_another_kind_of_block(page):
    others = re.findall(r"(?ms)^ *```(?!sh\n)\w+\n(.*?)^ *```", page.read_text("utf-8"))
    assert page.name == "interface.md" or not COMMAND.search("".join(others))
