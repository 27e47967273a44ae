"""What a user is shown of undefined scores, of clones, and of matches that failed."""

import csv
import json

import numpy as np
import pytest

import neuroevo as package
from arena import Tally, layout, play
from commandline import TINY, neuroevo, refusal, status
from neuroevo.config.bots import load_bot
from neuroevo.evaluation.training import Training
from neuroevo.search.plan import read_plans
from neuroevo.storage.archives import newest_population, read_population
from neuroevo.storage.run_folder import RunFolder

# It fights only if its one number is over 0.5, and mutation often leaves that at 0 or 1.
SHY = """let.bold = 0.5
tune.bold = [0, 1]
[[rule]]
when = "bold > 0.5 and enemy_visible"
do = "steer(toward=1, strafe=1)"
[[rule]]
do = "hold"
"""


def evolve(folder, *changes):
    (folder / "shy.toml").write_text(SHY)
    words = [word for change in (f"bot={folder / 'shy.toml'}", *changes) for word in ("--set", change)]
    outcome = neuroevo("evolve", "quick", *TINY, *words, "--out", folder / "run", "--workers", 1)
    assert outcome.code == 0, outcome.err
    return folder / "run"


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_a_score_that_nobody_has_is_shown_as_undefined(tmp_path):
    goal = "deaths / (kills - kills)"
    run = evolve(tmp_path, f'objectives=["minimize {goal}", "net_score"]')
    assert {member["objectives"][goal] for member in status(run)["front"]} == {None}
    shown = neuroevo("status", run).out
    assert (" undefined " in shown, "best at net_score " in shown) == (True, True)
    assert {row[f"best {goal}"] for row in rows_of(run / "generations.csv")} == {""}
    assert {row[f"score {goal}"] for row in rows_of(run / "fronts.csv")} == {""}

    picked = json.loads(neuroevo("status", run, "--pick", "deaths <= 99", "--json").out)
    assert picked["objectives"][goal] is None
    assert "The closest has undefined for" in refusal("status", run, "--pick", f"{goal} <= 1")

    resumed = neuroevo("resume", run, "--set", "generations=4", "--workers", 1)
    assert (resumed.code, f"The champion's {goal} is undefined" in resumed.err) == (0, True)
    assert neuroevo("report", run, "--out", tmp_path / "report").code == 0
    assert "went from undefined in generation 1" in (tmp_path / "report/report.html").read_text("utf-8")
    curve = [row for row in rows_of(tmp_path / "report/curves.csv") if row["quantity"] == goal]
    assert [(row["runs"], row["mean"]) for row in curve] == [("0", "")] * 4


def test_a_bot_without_kills_does_not_have_the_best_deaths_for_each_kill(tmp_path):
    changes = 'objectives=["minimize deaths / kills"]', "selection=speciated", "seconds=120", "trials=4"
    run = evolve(tmp_path, *changes, "generations=2")
    state, rows = status(run), rows_of(run / "generations.csv")
    assert all(member["numbers"]["bold"] > 0.5 for member in state["front"])
    assert (rows[0]["worst deaths / kills"], float(rows[0]["mean deaths / kills"]) > 0) == ("", True)
    assert neuroevo("report", run, "--out", tmp_path / "report").code == 0


@pytest.fixture(scope="module")
def cloned(tmp_path_factory):
    changes = "objectives=[kills, deaths]", "population=8", "breeding.number_rate=0.05", "generations=4"
    return evolve(tmp_path_factory.mktemp("clones"), *changes)


def test_each_bot_of_the_front_is_listed_once(cloned):
    kept = [genome.numbers[0] for genome in read_population(cloned / "front.npz").genomes]
    assert len(set(kept)) < len(kept)
    for front in status(cloned)["front"], json.loads((cloned / "status.json").read_text())["front"]:
        assert sorted(member["numbers"]["bold"] for member in front) == sorted(set(kept))
    picked = json.loads(neuroevo("status", cloned, "--pick", "deaths <= 99", "--json").out)
    assert picked["id"] in [member["id"] for member in status(cloned)["front"]]


AMBUSH = """map = "courtyard"
seconds = 60
players = ["naive"]
companion_at = [200, 1150]
player_at = [200, 1250]
goals = [[3000, 1200], [200, 1200]]
ends_when = ["goals", "{ending}"]
enemy = [{{ bot = "veteran", patrol = [[2950, 1200]], health = 100 }}]
rules.respawn = false
"""


@pytest.mark.parametrize("ending", ["player_dies", "companion_dies"])
def test_a_match_that_a_death_ends_is_not_a_fast_one(ending, tmp_path):
    (tmp_path / "ambush.toml").write_text(AMBUSH.format(ending=ending))
    words = "compare", "base", "adaptive", "--scenario", tmp_path / "ambush.toml", "--matches", 12
    words += "--workers", 1, "--metric", "seconds", "--metric", "goals"
    found = json.loads(neuroevo(*words, "--json", "--out", tmp_path / "out").out)
    rows = rows_of(tmp_path / "out/matches.csv")
    for bot in found["bots"]:
        own = [(float(row["seconds"]), row["goals"] == "1.0") for row in rows if row["bot"] == bot["name"]]
        counted = [seconds if reached else 60 for seconds, reached in own]
        assert bot["metrics"]["seconds"]["mean"] == pytest.approx(sum(counted) / 12)
        assert bot["failed"] == sum(seconds < 60 and not reached for seconds, reached in own)
    assert any(bot["failed"] for bot in found["bots"])
    assert "counts as the whole time limit" in neuroevo(*words).out


def test_a_run_that_minimizes_seconds_gains_nothing_by_losing(tmp_path):
    (tmp_path / "ambush.toml").write_text(AMBUSH.format(ending="player_dies"))
    settings = {"scenario": tmp_path / "ambush.toml", "objectives": "minimize seconds"}
    with package.Evaluator("tactics", settings=settings, workers=1) as evaluator:
        bot = evaluator.save(evaluator.initial, tmp_path / "bot.toml")
        fitness = evaluator.evaluate(evaluator.initial, matches=12, seed=0).fitness
    (spec,) = read_plans("tactics", [f"scenario={settings['scenario']}"])[0].specs
    played = play(spec.setup(spec.team(load_bot(str(bot)))), range(12))
    lost = spec.mode.outcomes(played) < 0
    assert played["seconds"][lost].min() < 60
    assert -fitness[0, 0] == pytest.approx(np.where(lost, 60, played["seconds"]).mean())


def test_a_pick_prefers_a_member_whose_whole_interval_keeps_the_limit(tiny_run, monkeypatch):
    """The first scores best, and keeps the limit only on average. The second keeps it in every match."""

    def tallies(_, genomes, seeds):
        played = np.zeros((len(genomes), len(seeds)), layout(Tally))
        played["score"][:, :, 0] = 99 - np.arange(len(genomes))[:, None]
        played["seconds"] = 12
        played["seconds"][0] = np.resize([1, 21], len(seeds))
        yield from ()
        return list(played)

    monkeypatch.setattr(Training, "tallies", tallies)
    order = [each.id for each in newest_population(RunFolder(tiny_run[0])).genomes]
    first, second, *_ = sorted((member["id"] for member in status(tiny_run[0])["front"]), key=order.index)
    for limit, wanted in (10, second), (-100, first):
        assert (
            json.loads(neuroevo("status", tiny_run[0], "--pick", f"seconds >= {limit}", "--json").out)["id"]
            == wanted
        )
