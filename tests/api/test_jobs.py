"""Each job as a function gives what its command does."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import neuroevo as package
from commandline import TINY, neuroevo, outcome_of, refusal, status
from neuroevo.progress import Meter

SETTINGS = {
    "population": np.int64(4),
    "generations": 3,
    "trials": 2,
    "seconds": 30,
    "finals": {"matches": 4},
    "finals.report_matches": 6,
}
SMALL = {"matches": 6, "seconds": 20, "maps": "foundry", "workers": 1}


@pytest.fixture(autouse=True)
def _desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(tiny_run):
    return package.open_run(tiny_run[0])


def test_a_run_that_its_callback_stops_resumes_to_the_commands_result(tiny_run):
    seen = []

    def watch(run):
        seen.append((run.status["generations_done"], run.champion, run.front[0].id))
        return np.bool_(len(seen) != 2)

    run = package.evolve("quick", out="a", settings=SETTINGS, workers=1, on_generation=watch)
    assert (run.folder, run.status["finished"], run.status["running"], len(seen)) == (
        Path("a"),
        False,
        False,
        2,
    )
    package.resume(run, workers=1, on_generation=watch)
    assert outcome_of(run.folder) == outcome_of(tiny_run[0])
    assert run.status == status("a")
    leaders = [int(line.split(",")[2]) for line in Path("a/generations.csv").read_text().splitlines()[1:]]
    assert seen == [(generation, None, leader) for generation, leader in enumerate(leaders, start=1)]


def test_a_callbacks_own_failure_reaches_the_caller_and_loses_nothing():
    with pytest.raises(ZeroDivisionError):
        package.evolve("quick", out="a", settings=SETTINGS, workers=1, on_generation=lambda run: 1 / 0)
    assert (status("a")["generations_done"], status("a")["running"]) == (1, False)


def test_a_run_is_an_experiment_and_never_a_shipped_bot(run):
    again = package.evolve(run, out="jude", workers=1)
    assert again.status == run.status
    assert package.match(again, seconds=30)[0]["score"] == package.match(run.champion, seconds=30)[0]["score"]
    assert package.match(again, seconds=30)[0]["agents"] != package.match("jude", seconds=30)[0]["agents"]


def test_members_go_wherever_a_bot_does(run):
    member, typed = run.front[-1], f"{run.folder}#{run.front[-1].id}"
    assert [(each.id, each.objectives) for each in run.front] == [
        (each["id"], each["objectives"]) for each in run.status["front"]
    ]
    printed = neuroevo("match", "--team", f"{typed},{run.folder}", "--matches", 3, "--seed", 4, "--json").out
    assert package.match([member, run.champion], matches=3, seed=4) == list(
        map(json.loads, printed.splitlines())
    )
    ours, theirs = (
        package.compare(bot, "jude", partners=[bot], against=[bot], out=out, **SMALL)
        for bot, out in ((member, "a"), (typed, "b"))
    )
    assert ours.means == theirs.means
    assert package.export(member, "a.json").read_text() == package.export(typed, "b.json").read_text()
    changes = SETTINGS | {"partners": [member], "start_from": run, "generations": 1}
    assert package.evolve("quick", settings=changes, workers=1).status["finished"]


def test_a_champion_stays_itself_when_its_run_goes_on(run):
    shutil.copytree(run.folder, "a")
    champion = package.open_run("a").champion
    before = package.match(champion, matches=2)
    assert package.resume("a", settings={"generations": 12}, workers=1).champion.id != champion.id
    assert package.match(champion, matches=2) == before


def test_a_ladder_is_the_commands():
    found = package.ladder(["jude", "ethan"], "duellist", **SMALL)
    words = "--matches", 6, "--seconds", 20, "--map", "foundry", "--workers", 1, "--json"
    assert found.to_json() == json.loads(neuroevo("ladder", "jude", "ethan", "duellist", *words).out)
    assert max(found.ratings, key=lambda row: row["mean"])["bot"] == "duellist"
    assert found.save("ladder").with_name("ratings.tex").read_text() == found.summary.to_latex()


def test_replays_stand_side_by_side_and_are_the_commands():
    neuroevo("replay", "jude", "ethan", "--seconds", 3, "--seed", 2, "--out", "typed.png")
    both = package.replay(package.replay("jude", seconds=3, seed=2), "ethan", seconds=3, seed=2)
    assert both.save("called.png").read_bytes() == Path("typed.png").read_bytes()
    with pytest.raises(package.InputError, match=r"seed: .* played already"):
        package.replay(both, seed=1)


def test_ctrl_c_carries_the_finished_matches(monkeypatch):
    played = []

    def count(self, matches=0, **_):
        played.append(matches)
        if sum(played) > 1100:
            raise KeyboardInterrupt

    monkeypatch.setattr(Meter, "update", count)
    with pytest.raises(KeyboardInterrupt) as stop:
        package.match("jude", matches=3000, seconds=1, workers=1)
    assert [row["seed"] for row in stop.value.finished] == list(range(1000))


def test_added_repeats_are_those_that_the_folder_would_have_had():
    sweep = {"trials": [1, 2]}
    few, whole = (
        package.evolve(
            "quick", out=str(count), seed=5, settings=SETTINGS, sweep=sweep, repeats=count, workers=1
        )
        for count in (1, 2)
    )
    assert neuroevo("resume", few.folder, "--repeats", 2, "--workers", 1).code == 0
    assert few.status == whole.status
    assert len({each.status["digest"] for each in few.runs}) == 4
    assert "seed=6" in json.loads((few.runs[-1].folder / "run.json").read_text())["command"]
    assert "has 2 already" in refusal("resume", few.folder, "--repeats", 1)
    assert "is one run" in refusal("resume", few.runs[0].folder, "--repeats", 2)
    (few.runs[0].folder.parent / "seed-7").mkdir()
    assert "is in the way" in refusal("resume", few.folder, "--repeats", 4)
    with pytest.raises(package.InputError, match=r"runs\[0\].champion"):
        _ = few.champion


def test_pooled_runs_count_as_a_folder_of_repeats_does():
    folder = package.evolve("quick", out="ours", settings=SETTINGS, repeats=2, workers=1)
    a, b = (
        package.evolve("quick", out=name, seed=seed, settings=SETTINGS, workers=1)
        for seed, name in enumerate("ab")
    )
    expected = package.compare(folder, "jude", **SMALL).to_json()
    assert package.compare({"ours": [a, b.champion]}, "jude", **SMALL).to_json() == expected
    words = "--matches", 6, "--seconds", 20, "--map", "foundry", "--workers", 1, "--json"
    assert json.loads(neuroevo("compare", "ours=a,b", "jude", *words).out) == expected
    assert package.report({"ours": [a, b]}).curves == package.report(folder).curves == folder.curves
    assert "2 of 2" in neuroevo("report", "ours=a,b").out

    for command in ("report",), ("compare", "jude"):
        assert "are the same" in refusal(*command, "ours=ours,a")
    neuroevo("evolve", "quick", *TINY, "--set", "objectives=kills", "--out", "c", "--workers", 1)
    assert "different objectives" in refusal("report", "ours=a,c")
    assert "their seeds: objectives" in neuroevo("compare", "ours=b,c", "jude", *words).err
    package.resume(b, settings={"generations": 4}, workers=1)
    assert [row["generation"] for row in package.report({"ours": [a, b]}).unseen] == [0, 1, 3]


def test_results_show_themselves_and_a_name_stays_text(run):
    name = "<img src=x onerror=1> $^$"
    shutil.copytree(run.folder, name)
    own = package.open_run(name)
    comparison = package.compare(own, "jude", **SMALL)
    for each in own, comparison, comparison.means, package.ladder(own, "jude", **SMALL), package.report(own):
        shown = each._repr_html_()
        assert ("<img src=x" in shown, "&lt;img src=x" in shown, "<table>" in shown) == (False, True, True)
    assert comparison.figure("metrics")._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(package.InputError, match="Did you mean 'front'"):
        own.figure("fronts")


def test_the_version_is_the_same_everywhere():
    citation = (Path(__file__).parents[2] / "CITATION.cff").read_text()
    assert neuroevo("--version").out == f"neuroevo {package.__version__}\n"
    assert f"\nversion: {package.__version__}\n" in citation
