import inspect
import re
import runpy
from pathlib import Path

import pytest
import typer

import neuroevo as package
from arena.bots.facts import FACT_NAMES
from commandline import neuroevo
from neuroevo.cli import app
from neuroevo.study.folder import StudyFolder
from neuroevo.study.setup import read_study

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), ROOT / "runs/README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"))


def test_each_example_bot_plays(tmp_path):
    *ready, _needs_evolving = blocks("writing-bots.md", "toml")
    for example in ready:
        (tmp_path / "mine.toml").write_text(example)
        assert neuroevo("match", "--team", tmp_path / "mine.toml", "--seconds", 5).code == 0


def test_the_example_scenario_is_played(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.toml").write_text(blocks("modes.md", "toml")[0])
    assert "reached 2 of 2 goals" in neuroevo("match", "--team", "veteran", "--scenario", "mine.toml").out


def test_the_example_protocol_is_accepted(tmp_path):
    (tmp_path / "short.toml").write_text(blocks("study.md", "toml")[0])
    study = read_study(
        StudyFolder(tmp_path / "new"), ["jude", "ethan"], str(tmp_path / "short.toml"), [], None
    )
    assert [question.id for question in study.protocol.after_round] == ["fun", "remarks"]


def test_the_tables_that_come_from_the_code_are_current():
    for page, table in runpy.run_path(str(ROOT / "scripts/reference.py"))["tables"]():
        assert table in page.read_text("utf-8"), "run scripts/reference.py"


def test_the_interface_page_lists_every_command_and_flag():
    usages = re.split(r"(?m)^neuroevo ", blocks("interface.md", "text")[0])[1:]
    listed = {re.match("[a-z ]+", usage)[0].strip(): set(re.findall("--[a-z-]+", usage)) for usage in usages}
    commands = dict(typer.main.get_command(app).commands)
    commands |= {f"study {name}": command for name, command in commands.pop("study").commands.items()}
    flags = {
        name: {flag for each in command.params for flag in each.opts if flag[:2] == "--"}
        for name, command in commands.items()
    }
    assert listed == flags


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_headings_find_them(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", page.read_text("utf-8")):
        headings = re.findall(r"(?m)^#+ (.*)", (page.parent / (target or page.name)).read_text("utf-8"))
        assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], target


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"](docs/{page.name})" not in readme] == []


def test_the_public_signatures_only_ever_grow():
    released = {
        package.compare: "bots partners maps against scenario matches seconds seed metrics rules workers ray",
        package.report: "runs",
        package.parallel_env: "team against map seconds rules",
    }
    for function, names in released.items():
        assert list(inspect.signature(function).parameters)[: len(names.split())] == names.split()
    assert {"Command", "Comparison", "InputError", "RunReport", "View"} <= set(package.__all__)


def test_the_python_bots_page_lists_all_of_view_and_command():
    page = (ROOT / "docs/python-bots.md").read_text("utf-8")
    names = {name for kind in (package.View, package.Command) for name in vars(kind) if name[0] != "_"}
    assert len(names) > 15
    assert [name for name in names - set(FACT_NAMES) if not re.search(rf"`[^`]*\b{name}\b", page)] == []


def test_the_interface_page_lists_every_python_name():
    page = (ROOT / "docs/interface.md").read_text("utf-8").split("## Python")[1].split("\n## ")[0]
    public = [getattr(package, name) for name in package.__all__]
    for function in [*filter(inspect.isfunction, public), package.Evaluator]:
        listed = re.search(rf"`{function.__name__}\((.*?)\)`", page)[1]
        assert re.findall(r"\w+", listed) == list(inspect.signature(function).parameters)
    classes = package.Comparison, package.RunReport, package.Run, package.Evaluator
    names = [*package.__all__, *(name for kind in classes for name in dir(kind) if name[0] != "_")]
    assert [name for name in names if not re.search(rf"\b{name}\b", page)] == []
