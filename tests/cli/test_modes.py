"""`--mode`, through the commands."""

import json

import pytest

import neuroevo as api
from commandline import TINY, neuroevo
from neuroevo.runs.run_plans import read_plans

BRIEF = "--mode", "CTF", "--workers", 1


def test_a_comparison_with_flags_has_their_players_and_metrics_and_replays_its_own_matches(tmp_path):
    found = api.compare("attacker", "defender", mode="ctf", maps="foundry", matches=12, workers=1, seconds=40)
    attacker, defender = (each["metrics"] for each in found.to_json()["bots"])
    assert attacker["own_grabs"]["mean"] > defender["own_grabs"]["mean"]
    assert attacker["defending"]["mean"] < defender["defending"]["mean"]
    assert {row["partner"] for row in found.matches} == {
        *("runner", "keeper", "brawler"),
        *("sneak", "sentry", "drifter"),
    }
    found.save(tmp_path / "flags")
    row = max(found.matches, key=lambda row: row["captures"])
    (recording,) = api.replay(f"{tmp_path / 'flags'}#{row['match']}")._recordings
    assert recording.metrics["captures"] == row["captures"] > 0


@pytest.mark.parametrize("partner", ["captain", "native"])
def test_obedience_is_reported_beside_a_player_that_gives_orders(partner):
    found = api.compare(
        "squadmate", "jude", partners=partner, maps="foundry", matches=2, seconds=5, workers=1
    )
    assert ("obedience" in found.to_json()["better"]) == (partner == "captain")


def test_a_ladder_with_flags_is_won_by_captures_and_not_by_kills():
    outcome = neuroevo("ladder", "runner", "duellist", "--matches", 8, "--map", "foundry", "--json", *BRIEF)
    assert json.loads(outcome.out)["pairs"][0]["losses"] == 0


def test_a_run_keeps_its_mode(tmp_path):
    smaller = "--set", "generations=1", "--set", "seconds=5", "--set", "objectives=grabs"
    outcome = neuroevo("evolve", "quick", *TINY, *smaller, "--out", tmp_path / "run", *BRIEF)
    assert "No rule goes for a flag in hybrid" in outcome.err
    assert api.resume(tmp_path / "run", settings={"generations": 2}, workers=1).status["finished"]
    (recording,) = api.replay(tmp_path / "run", as_trained=True)._recordings
    assert recording.metrics["captures"] == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("match --team jude --mode cft", "--mode: unknown mode 'cft'"),
        ("evolve quick --mode flags", "--mode: unknown mode 'flags'"),
        ("match --team jude --mode ctf --scenario pillars", "--mode: a scenario has goals of its own"),
        ("evolve quick --mode ctf --set scenario=pillars", "a scenario has goals of its own"),
        ("match --team jude --mode ctf --engine doom", "--mode: the engine doom plays a deathmatch"),
        ("evolve quick --set objectives=captures", 'captures has a value only with mode = "ctf"'),
        ("evolve quick --set objectives=obedience", "obedience needs a partner that gives orders"),
    ],
)
def test_what_does_not_go_together_is_refused(words, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = neuroevo(*words.split())
    assert outcome.code == 2
    assert message in outcome.err


def test_a_map_whose_spawns_cannot_be_bases_is_refused(tmp_path):
    level = tmp_path / "nook.toml"
    level.write_text("size = [900, 900]\nitem = []\nspawn = [{ at = [100, 100] }, { at = [180, 100] }]")
    outcome = neuroevo("match", "--team", "runner", "--map", level, *BRIEF)
    assert (outcome.code, "nook: its spawns are so close" in outcome.err) == (2, True)


def test_a_match_under_orders_tells_the_obedience():
    outcome = neuroevo("match", "--team", "raider,captain", "--seconds", 30, *BRIEF)
    assert "for captures" in outcome.out
    assert "the obedience of raider was 0.9" in outcome.out


def test_an_experiment_with_flags_has_opponents_that_go_for_them(tmp_path):
    (tmp_path / "mine.toml").write_text('mode = "CTF"\nbot = "attacker"')
    (plan,) = read_plans(str(tmp_path / "mine.toml"))
    cast = *plan.evaluator.partners, *plan.evaluator.opponents, *plan.baselines
    assert [bot.name for bot in cast] == ["runner", "runner", "keeper", "filler"]
