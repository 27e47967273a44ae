"""`--mode`, through the commands."""

import json
import re

import pytest

import neuroevo as api
from arena import METRICS, play
from commandline import TINY, neuroevo, status
from neuroevo.config.bots import load_bot
from neuroevo.search.plan import read_plans
from neuroevo.seeds import SeedSplit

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
    neuroevo("evolve", "quick", *TINY, *smaller, "--set", "bot=filler", "--out", tmp_path / "run", *BRIEF)
    assert api.resume(tmp_path / "run", settings={"generations": 2}, workers=1).status["finished"]
    (recording,) = api.replay(tmp_path / "run", as_trained=True)._recordings
    assert recording.metrics["captures"] == 0


def test_a_champion_with_flags_is_set_against_filler_and_not_reported_with_a_deathmatch(tmp_path, tiny_run):
    changes = ["generations=1", "learning.rounds=1", "curve.every=0", "seconds=40", "maps=foundry"]
    changes += ["finals.matches=2", "finals.report_matches=8"]
    run, few = tmp_path / "run", [f"--set={each}" for each in changes]
    ending = neuroevo("evolve", "raider", *few, "--workers", 1, "--out", run).out
    (plan,), found = read_plans("raider", changes), status(run)
    matches, seeds = plan.training.matches, plan.training.seeds(SeedSplit.REPORTING, 8)
    setups = {seed: matches.setup(load_bot("filler"), matches.line_up(seed)) for seed in seeds}
    grabs = [METRICS["own_grabs"].mean(play(setup, [seed])) for seed, setup in setups.items()]
    assert found["against_jude"]["own_grabs"]["jude"] == pytest.approx(sum(grabs) / 8) != 0
    assert found["baseline"] == "filler" and "captures" in ending
    alone = neuroevo("report", run, "--out", tmp_path / "alone")
    for text in ending, neuroevo("status", run).out, alone.out, (tmp_path / "alone/report.html").read_text():
        assert "filler" in text and "Jude" not in re.sub('base64,[^"]*', "", text)
    mixed = neuroevo("report", run, tiny_run[0], "--out", tmp_path / "mixed")
    assert "differ in mode (ctf, deathmatch)" in mixed.err and "differ in mode" not in alone.err


@pytest.mark.parametrize(
    "words",
    [
        "match --team filler,native",
        "compare filler jude --partner native --matches 2",
        "ladder filler jude --matches 2",
        "explain filler --partner native --matches 2",
    ],
)
def test_a_bot_that_is_made_to_play_without_its_flags_is_warned_of(words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = *words.split(), "--map", "foundry", "--seconds", 5, "--workers", 1, "--json"
    told = neuroevo(*command, "--mode", "deathmatch").err
    assert "The rules of filler are for capture the flag, and this is team deathmatch" in told
    assert "are for capture the flag" not in neuroevo(*command).err


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("compare squadmate jude --mode ctf --partner captain", "No rule plays capture the flag in jude."),
        (
            "compare squadmate jude --mode ctf --partner runner",
            "No rule plays capture the flag in squadmate, jude.",
        ),
        ("ladder filler jude --mode ctf", "No rule plays capture the flag in jude."),
        ("compare jude hybrid --partner native --metric captures", "has a value only in the mode ctf"),
        ("compare jude hybrid --partner native --metric obedience", "gives orders. Add captain"),
    ],
)
def test_a_judgement_that_can_tell_nothing_is_warned_of(words, told):
    brief = "--map", "foundry", "--seconds", 5, "--matches", 2, "--workers", 1, "--json"
    assert told in neuroevo(*words.split(), *brief).err


def test_metrics_that_are_asked_for_are_in_every_table(tmp_path):
    own = "average(carrying)"
    asked = "--metric", "net_score", "--metric", own, "--partner", "runner", "--partner", "sneak"
    brief = *BRIEF, "--map", "foundry", "--seconds", 5, "--matches", 4, "--out", tmp_path
    shown = neuroevo("compare", "filler", "attacker", *asked, *brief).out
    assert own in shown.split("Held-out partners")[1]
    assert f"<h3>{own}</h3>" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("match --team jude --mode cft", "--mode: unknown mode 'cft'"),
        ("evolve quick --mode flags", "--mode: unknown mode 'flags'"),
        ("match --team jude --mode ctf --scenario pillars", "--mode: a scenario has goals of its own"),
        ("evolve quick --mode ctf --set scenario=pillars", "a scenario has goals of its own"),
        ("match --team jude --mode ctf --engine doom", "--mode: the engine doom plays a deathmatch"),
        ("evolve quick --set objectives=captures", "captures has a value only in the mode ctf"),
        ("evolve quick --set objectives=obedience", "only beside a partner that gives orders"),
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
    assert "capture the flag, for 30 s" in outcome.out
    assert "the obedience of raider was 0.9" in outcome.out


def test_an_experiment_with_flags_has_opponents_that_go_for_them(tmp_path):
    (tmp_path / "mine.toml").write_text('mode = "CTF"\nbot = "attacker"')
    (plan,) = read_plans(str(tmp_path / "mine.toml"))
    cast = *plan.specs[0].partners, *plan.specs[0].opponents, *plan.baselines
    assert [bot.name for bot in cast] == ["runner", "runner", "keeper", "filler"]


def test_a_scenario_is_won_by_its_ending_and_not_by_the_score():
    words = "match", "--scenario", "level", "--team", "idle,naive", "--matches", 4
    assert "won 0.0%, drew 0.0%, lost 100.0%" in neuroevo(*words).out
    for line in map(json.loads, neuroevo(*words, "--json").out.splitlines()):
        assert (line["outcome"], line["agents"][1]["deaths"]) == ("lost", 1)
    told = neuroevo(
        "compare", "idle", "base", "--scenario", "level", "--partner", "naive", "--matches", 4
    ).out
    assert "idle won 0, drew 0 and lost 4" in told
