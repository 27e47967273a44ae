"""A folder of results may come from anyone: it runs no code, and nothing outside it is read or written."""

import json
import shutil
from pathlib import Path

import pytest

from commandline import neuroevo, refusal

SHORT = "--matches", 2, "--seconds", 2, "--partner", "native", "--map", "foundry", "--workers", 1
TRAP = "open('ran', 'w').close()\nclass Bot:\n    def decide(self, view): ...\n"


@pytest.fixture
def run(tiny_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copytree(tiny_run[0], "run"))


def group_of(run, *members):
    for member in members:
        shutil.copytree(run, Path("group", member))
    Path("group/group.json").write_text(json.dumps({"members": members}))


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(("member", "code"), [("seed-1.py", "seed-1.py.toml"), ("seed-1.py ", "seed-1.py")])
def test_the_name_of_a_member_never_means_code(run, member, code):
    group_of(run, member)
    Path("group", code).write_text(TRAP)
    assert neuroevo("compare", "group", "jude", *SHORT).code == 0
    neuroevo("bots", f"group/{member}")  # as our own messages suggest
    assert not Path("ran").exists()


def test_the_name_of_a_member_never_means_a_genome_of_another(run):
    group_of(run, "a", "a#999999")
    assert neuroevo("compare", "group", "jude", *SHORT).code == 0


def test_evolving_a_runs_own_experiment_approves_no_code(run):
    (run / "bots/trap.py").write_text(f"{TRAP}# {run.absolute()}")
    edit(run / "experiment.toml", "opponents = [", 'opponents = ["bots/trap.py:Bot",')
    assert "have not run here before" in refusal("evolve", run / "experiment.toml", "--out", "again")
    assert not Path("ran").exists()


@pytest.mark.parametrize("name", ["../private.toml", "{here}/private.toml", "bots/../../private.toml"])
def test_a_champion_cannot_name_a_file_outside_its_run(run, name):
    Path("private.toml").write_text('extends = "jude"\n')
    (run / "champion.toml").write_text(f'extends = "{name.format(here=Path.cwd())}"\n')
    assert "which is outside it" in refusal("bots", run)


def test_a_copied_bot_cannot_name_a_network_outside_its_run(run):
    shutil.copy(run / "champion.json", "private.json")
    (run / "bots/hybrid.toml").write_text('extends = "ethan"\nnetwork = "../../private.json"\n')
    assert "which is outside it" in refusal("bots", f"{run}@1")


def test_a_run_cannot_start_from_an_archive_outside_it(run):
    shutil.copy(run / "front.npz", "private.npz")
    edit(run / "experiment.toml", "\npopulation = ", '\nstart_from = "../private.npz"\npopulation = ')
    assert "which is outside it" in refusal("evolve", run, "--out", "again")


@pytest.mark.parametrize("kind", ["bots", "maps"])
def test_a_comparison_cannot_name_a_file_outside_it(run, kind):
    assert neuroevo("compare", "jude", "idle", *SHORT, "--out", "compared").code == 0
    cast = json.loads(Path("compared/cast.json").read_text())
    shutil.copy(Path("compared", cast[kind][0]["file"]), "private.toml")
    cast[kind][0]["file"] = "../private.toml"
    Path("compared/cast.json").write_text(json.dumps(cast))
    assert "which is outside it" in refusal("replay", "compared#1", "--out", "match.html")


@pytest.mark.parametrize("name", [".status.json.draft", "checkpoints/.000004.npz.draft", "learning.png"])
def test_resuming_replaces_a_link_to_a_file_and_leaves_the_file(run, name):
    Path("thesis.txt").write_text("years of work")
    (run / name).unlink(missing_ok=True)
    (run / name).symlink_to(Path("thesis.txt").absolute())
    assert neuroevo("resume", run, "--set", "generations=4", "--workers", 1).code == 0
    assert Path("thesis.txt").read_text() == "years of work"


@pytest.mark.parametrize("name", ["checkpoints", "leaders", "generations.csv", "fronts.csv", ".lock"])
def test_resuming_writes_through_no_other_link(run, name):
    moved = (run / name).rename("elsewhere")
    if moved.is_file():
        moved.unlink()
    (run / name).symlink_to(moved.absolute())
    assert f"{run / name}: is a link" in refusal("resume", run, "--set", "generations=4", "--workers", 1)


def test_a_member_that_is_a_link_is_read_but_not_resumed(run):
    group_of(run, "a")
    shutil.rmtree("group/a")
    Path("group/a").symlink_to(run.absolute())
    assert neuroevo("status", "group").code == 0
    assert "group/a: is a link" in refusal("resume", "group", "--set", "generations=4", "--workers", 1)


def test_a_report_is_not_written_through_a_link(run):
    Path("elsewhere").mkdir()
    (run / "report").symlink_to(Path("elsewhere").absolute())
    assert "report: is a link" in refusal("report", run)


def test_a_study_is_not_continued_through_a_link(run):
    shutil.copytree(Path(__file__).parents[1] / "fixtures/study-1", "study")
    Path("study/report").symlink_to(run.absolute())
    assert "report: is a link" in refusal("study", "analyse", "study")
