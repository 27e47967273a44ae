"""Co-op games as users write them, through the commands and the Python functions."""

import shutil

import numpy as np
import pytest

import neuroevo as package
from commandline import neuroevo, refusal
from neuroevo.config.game import load_game
from neuroevo.storage.recording import read_recording

GAME = """
unit = "m"
radius = 0.5
mode = "coop"
revive = { seconds = 2, reach = 1.5, health = 50, bleed_out = 30 }

[units]
biter = { bot = "chaser", health = 30, run_speed = 5, radius = 0.35, loadout = [] }
archer = { bot = "sniper.toml", health = 20, run_speed = 3, loadout = ["shock"] }

[[wave]]
units = { biter = 6, archer = 1 }
"""
SNIPER = 'extends = "gunner"\nlet = { lazy = 0.9 }\ndo.strike = "skirmish(still=lazy)"\n'
SHORT = "generations=1", "population=2", "trials=2", "learning.rounds=2", "curve.matches=2"
FINALS = "finals={finalists=1, matches=2, report_matches=2}"


@pytest.fixture
def game(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game/sniper.toml").write_text(SNIPER)
    (path := tmp_path / "game/siege.toml").write_text(GAME)
    return path


def test_a_game_names_its_mode_and_gives_its_units_in_its_own_lengths(game):
    rules = load_game(str(game))
    assert (rules.units["biter"].run_speed, rules.units["biter"].radius, rules.revive.reach) == (
        250,
        17.5,
        75,
    )
    (match,) = package.match(["medic", "casual"], game=game)
    assert [(each["bot"], each.get("unit")) for each in match["agents"][2:]] == [
        ("chaser", "biter"),
        ("sniper", "archer"),
    ]
    assert [each["deaths"] for each in match["agents"][2:]] == [6, 1]
    (match,) = package.match(["jude", "native"], game=game, mode="deathmatch", seconds=5)
    assert [each["bot"] for each in match["agents"][2:]] == ["native", "native"]


def test_a_champion_carries_its_game_with_the_bots_of_its_units(game, tmp_path):
    run = package.evolve("guardian", game=game, settings=[*SHORT, FINALS], out=tmp_path / "run", workers=1)
    shutil.rmtree(game.parent)
    (match,) = package.match([run, "casual"])
    assert match["agents"][-1]["bot"] == "sniper"
    compared = tmp_path / "compared"
    found = package.compare(run, "medic", matches=4, maps="foundry", out=compared, workers=1)
    assert {"cleared", "player_downs", "revives"} <= found.to_json()["bots"][0]["metrics"].keys()
    assert neuroevo("replay", f"{compared}#1", "--out", tmp_path / "one.png").code == 0
    assert package.export(run, tmp_path / "net.json").exists()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("biter = 6", "bitter = 6", "wave 1 has an unknown unit 'bitter'"),
        ("biter = 6", "biter = 1000", "a wave has 1 to 1,000 enemies, not 1,001"),
        ('["shock"]', '["bow"]', "the loadout of archer has an unknown weapon 'bow'"),
        ('"chaser"', '"chaserr"', "units.biter.bot"),
        ('"chaser"', '"mimic"', "a unit's bot is a shipped one with rules"),
        ("health = 30", "helth = 30", "units.biter.helth"),
        ('"coop"', '"co-op"', "coop"),
    ],
)
def test_a_fault_in_a_game_is_named(game, old, new, words):
    game.write_text(GAME.replace(old, new))
    message = refusal("match", "--team", "medic", "--game", game)
    assert words in message
    assert "siege.toml" in message


def test_what_cannot_be_played_is_refused():
    assert "has no waves" in refusal("match", "--team", "medic", "--game", "doom")
    assert "one for each of biter, archer, brute" in refusal(
        "match", "--team", "medic", "--mode", "coop", "--against", "ace,ace"
    )
    assert "has no effect" in refusal("match", "--team", "jude", "--set", "revive.seconds=1")


def test_a_scenario_takes_the_units_of_its_game(tmp_path):
    (path := tmp_path / "den.toml").write_text(
        'game = "horde"\nmap = "courtyard"\ncompanion_at = [200, 1150]\nplayer_at = [200, 1250]\n'
        'ends_when = ["companion_dies"]\n[[enemy]]\nunit = "Brute"\npatrol = [[400, 1150]]\n'
    )
    package.match(["idle"], scenario=path, record=tmp_path / "den.json")
    recording = read_recording(tmp_path / "den.json")
    brute = recording.agents[1]
    assert (brute.bot, brute.unit, brute.full_health, brute.radius) == ("chaser", "brute", 300, 45)
    assert [event.amount for event in recording.events if event.what == "damage"] == [45, 45, 10]


def test_a_recording_has_every_body_and_what_the_companion_saw_of_them(tmp_path):
    rules = {"wave": [{"units": {"biter": 62}, "pause": 0, "every": 0}], "spawn_health": 10_000}
    package.match(["medic", "casual"], rules=rules, seconds=12, record=tmp_path / "crowd.json")
    recording = read_recording(tmp_path / "crowd.json")
    assert len(recording.agents) == 64
    assert any(recording.agents[0].track.sees_beyond)
    assert recording.progress[0][1] == "wave 1 of 1, 62 left"


def test_a_learner_plays_it_until_the_team_is_overrun():
    env = package.parallel_env([None], mode="coop")
    observations, _ = env.reset(seed=0)
    assert "mate_downed" in env.observation_names
    while env.agents:
        observations, _, ended, cut_off, infos = env.step({"team_0": np.zeros(5)})
        assert env.state_space.contains(env.state())
    assert (ended, cut_off, infos["team_0"]["metrics"]["cleared"]) == ({"team_0": True}, {"team_0": False}, 0)
    assert env.observation_space("team_0").contains(observations["team_0"])


def test_the_starter_plays(tmp_path):
    neuroevo("init", tmp_path)
    results = package.match(
        ["medic", "casual"], game=tmp_path / "coop.toml", map=tmp_path / "level.toml", matches=6
    )
    assert "won" in {match["outcome"] for match in results}
