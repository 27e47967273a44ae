"""Choosing a champion, or a pick, where constraints are missed."""

import json
import re
import shlex
from dataclasses import replace

import numpy as np
import pytest

import neuroevo as package
from commandline import TINY, neuroevo, refusal
from driving import driven
from neuroevo.config.bots import load_bot
from neuroevo.genomes.population import Population
from neuroevo.search.finals import _best_of_the_closest, choose_champion
from neuroevo.search.plan import read_plans
from neuroevo.storage.run_folder import RunFolder


def test_a_miss_that_chance_explains_does_not_cost_the_best_fighter_its_place():
    (plan,) = read_plans("quick", ["objectives=[net_score, kills >= 99]", "seconds=30"])
    training = plan.training
    fighter = training.matches.play(load_bot("duellist"), range(40)).tallies
    closest, far = fighter.copy(), fighter.copy()
    closest["agents"]["kills"][0, 0] += 1
    closest["score"][:, 0] -= 5
    far["agents"]["kills"][:, 0] = 0
    far["score"][:, 0] += 5
    scored = training.scored([plan.start] * 3, played := [far, closest, fighter])
    assert (scored.leaders[0], _best_of_the_closest(training.objectives, scored, played)) == (1, 2)


def finals_of(wish, kills, lead, folder, on_front=True):
    """Genome 2 scores `lead` more than genome 1. Each has its `kills` in a match, or one more."""
    wishes = f'objectives=[net_score, "{wish}"]'
    (plan,) = read_plans("quick", [wishes, "seconds=5", "finals.matches=40"])
    genomes = tuple(replace(plan.start, id=key, numbers=(key,)) for key in (1, 2))
    fitness = np.array([[1, 0], [1 if on_front else 0, 0]], float)

    def answer(trial):
        tallies = plan.training.matches.play(load_bot("duellist"), trial.seeds).tallies
        tallies["agents"]["kills"][:, 0] = kills[trial.candidate.id - 1] + tallies["seed"] % 2
        tallies["score"][:, 0] += lead * (trial.candidate.id - 1)
        return tallies

    return driven(choose_champion(RunFolder(folder), plan, Population(1, genomes, fitness)), answer).id


@pytest.mark.parametrize(
    ("wish", "kills", "looser"),
    [
        ("kills >= 20", (20, 19), "kills >= 19"),
        ("kills >= 20", (18, 17), "kills >= 17"),
        ("kills <= 20 beside native", (19, 20), "kills <= 21 beside native"),
    ],
)
def test_a_far_better_finalist_that_just_missed_is_told_of(wish, kills, looser, tmp_path, caplog):
    assert finals_of(wish, kills, 5, tmp_path) == 1
    assert re.search(r"Genome 2 has [\d.]+ for net_score, and the champion only", caplog.text)
    assert f"{kills[1] + 0.5} for {wish}. Play it as {tmp_path}#2" in caplog.text
    assert shlex.split(caplog.messages[-1].rpartition(": ")[2])[1:] == [
        "status",
        str(tmp_path),
        "--pick",
        looser,
    ]


def test_one_off_the_front_is_named_without_a_pick_that_could_not_find_it(tmp_path, caplog):
    assert finals_of("kills >= 20", (20, 19), 5, tmp_path, on_front=False) == 1
    assert caplog.messages[-1].endswith(f"Play it as {tmp_path}#2.")


@pytest.mark.parametrize(("kills", "lead"), [((20, 10), 5), ((20, 19), 0)], ids=["far off", "no better"])
def test_other_misses_are_not_told_of(kills, lead, tmp_path, caplog):
    assert (finals_of("kills >= 20", kills, lead, tmp_path), caplog.text) == (1, "")


def test_a_run_says_that_its_champion_misses_a_constraint_and_a_pick_shows_it(tmp_path):
    wishes = "--set", "objectives=[net_score, kills >= 99]"
    outcome = neuroevo("evolve", "quick", *TINY, *wishes, "--out", tmp_path, "--workers", 1)
    assert "No finalist kept to the constraints" in outcome.err

    def picked(limit):
        return list(json.loads(neuroevo("status", tmp_path, "--pick", limit, "--json").out)["objectives"])

    assert picked("deaths <= 99") == ["net_score", "deaths <= 99", "kills >= 99"]
    assert picked("kills >= 0") == ["net_score", "kills >= 0"]


def test_methods_with_unequal_budgets_get_a_caution(tmp_path):
    words = "--sweep", "generations=1,4", "--repeats", 2, "--out", tmp_path, "--workers", 1
    small = ["population=4", "trials=1", "seconds=5", "finals={matches=1, report_matches=2}", "curve.every=0"]
    assert neuroevo("evolve", "quick", *(w for each in small for w in ("--set", each)), *words).code == 0
    found = package.compare(tmp_path, matches=2, seconds=1, workers=1)
    assert any("unequal numbers of matches" in caution for caution in found.cautions)


def test_the_menus_rules_can_be_read():
    assert "seek_health" in neuroevo("bots", "menu").out


@pytest.mark.parametrize(
    "wish",
    [
        "together >= 60",
        "player_share >= 60%",
        "seen <= 5 beside each partner",
        "intensity <= 50",
        "player_stuck <= 5",
    ],
)
def test_a_percentage_is_refused_with_the_fix(wish):
    assert "write 0.6" in refusal("evolve", "quick", "--set", f'objectives=["net_score", "{wish}"]')


def test_a_characters_command_plays_on_the_runs_own_map(tmp_path):
    run = package.evolve("quick", out=tmp_path, settings=[*TINY[1::2], "maps=chasm"], workers=1)
    page = package.report(run, out=tmp_path / "report").page.read_text("utf-8")
    assert f"--map {tmp_path}/maps/chasm.toml" in page
