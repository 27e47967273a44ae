"""A champion carries its game, its mode, and what it met in training."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

import neuroevo as package
from commandline import neuroevo, refusal
from neuroevo.config.bots import load_bot
from neuroevo.search.plan import read_plans
from neuroevo.storage.catalog import CONFIGS

GAME = CONFIGS / "starter/game.toml"
BRIEF = {"generations": 1, "seconds": 10, "finals.matches": 2, "finals.report_matches": 2, "curve.every": 0}
SMALL = BRIEF | {"population": 2, "trials": 2}
TUNED = """
weapon = "{weapon}"
let.near = 200
tune.near = [100, 400]
rule = [{{ when = "enemy_visible", do = "skirmish" }}, {{ do = "follow(distance=near)" }}]
"""
QUICKLY = "--seconds", 20, "--workers", 1


def evolve(out, experiment="quick", base=SMALL, settings=None, **options):
    return package.evolve(experiment, out=out, settings=base | (settings or {}), workers=1, **options).folder


def played(*words):
    outcome = neuroevo("match", *words, *QUICKLY, "--matches", 3, "--json")
    assert outcome.code == 0, outcome.err
    return [json.loads(line)["agents"] for line in outcome.out.splitlines()]


def compared(*words):
    outcome = neuroevo("compare", *words, "--metric", "kills", "--matches", 8, "--seconds", 2, "--json")
    assert outcome.code == 0, outcome.err
    return json.loads(outcome.out)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Runs in a game of the user's own, with and without a network, and one with flags."""
    folder = tmp_path_factory.mktemp("origins")
    weapon = next(iter(tomllib.loads(GAME.read_text())["weapons"]))
    (folder / "tuned.toml").write_text(TUNED.format(weapon=weapon))
    evolve(folder / "networked", game=GAME)
    evolve(folder / "tuned", game=GAME, settings={"bot": folder / "tuned.toml"})
    evolve(folder / "flags", "raider", BRIEF, {"trials": 1, "learning.rounds": 1, "maps": "foundry"})
    evolve(folder / "plain")
    return folder


@pytest.mark.parametrize("run", ["networked", "tuned"])
def test_a_champion_plays_its_own_game_unless_told_otherwise(home, run):
    assert played("--team", home / run) == played("--team", home / run, "--game", GAME)
    assert played("--team", "jude", "--against", home / run) == played(
        "--team", "jude", "--against", home / run, "--game", GAME
    )
    assert compared(home / run, "wingman")["game"] == "modern"


def test_a_flag_changes_the_game(home):
    assert played("--team", home / "networked") != played("--team", home / "networked", "--game", "unreal")


@pytest.mark.parametrize("run", ["networked", "tuned"])
def test_the_game_goes_wherever_the_bot_does(home, run, tmp_path):
    shutil.copy(home / run / "champion.toml", tmp_path)
    for network in (home / run).glob("champion.json"):
        shutil.copy(network, tmp_path)
    (tmp_path / "heir.toml").write_text(f'extends = "{home / run}"')
    assert neuroevo("status", home / run, "--pick", "kills >= 0", "--out", tmp_path / "picked.toml").code == 0
    for name in (
        tmp_path / "champion.toml",
        tmp_path / "heir.toml",
        tmp_path / "picked.toml",
        f"{home / run}@1",
    ):
        assert played("--team", name) == played("--team", name, "--game", GAME)


def test_every_command_knows_the_champions_own_weapon(home, tmp_path):
    run = home / "tuned"
    assert neuroevo("replay", run, "--seconds", 1, "--out", tmp_path / "replay.html").code == 0
    assert package.explain(run, matches=2, seconds=2, workers=1).to_json()["game"] == "modern"
    assert package.ladder(run, "jude", matches=2, seconds=2, workers=1).to_json()["game"] == "modern"
    assert package.match(run, scenario="pillars", seconds=2)
    assert package.parallel_env([None, run], seconds=1).reset(seed=0)


def test_a_run_inherits_the_game_and_the_mode_that_it_starts_from(home, tmp_path):
    heir = evolve(tmp_path / "heir", settings={"start_from": home / "networked"})
    assert tomllib.loads((heir / "experiment.toml").read_text())["rules"]["name"] == "modern"
    (tmp_path / "more.toml").write_text(f'bot = "{home / "flags"}"\nbreeding.recurrent = false')
    assert package.open_run(evolve(tmp_path / "more", tmp_path / "more.toml")).status["baseline"] == "filler"


@pytest.mark.parametrize("bot", ["flags", "raider", "runner"])
def test_a_bot_for_flags_plays_with_flags(home, bot):
    name = home / bot if bot == "flags" else bot
    assert played("--team", name) == played("--team", name, "--mode", "ctf")
    assert played("--team", name) != played("--team", name, "--mode", "deathmatch")


def test_bots_that_disagree_are_refused(home):
    message = refusal("compare", home / "networked", home / "plain")
    assert "--game: networked was evolved for the game modern, and plain for unreal" in message
    assert "--mode: raider plays ctf, and wingman plays deathmatch" in refusal("ladder", "raider", "wingman")
    assert compared(home / "networked", home / "plain", "--game", home / "plain")["game"] == "unreal"


def test_a_bot_that_cannot_take_a_flag_is_not_trained_for_flags(tmp_path):
    message = refusal(
        "evolve", "tactics", "--mode", "ctf", "--set", "generations=1", "--out", tmp_path / "run"
    )
    assert "no rule of learner plays capture the flag" in message


def test_one_changed_rule_is_reported_as_one():
    words = "--team", "raider", "--mode", "ctf", "--set", "ctf.return_seconds=5", "--seconds", 1
    assert neuroevo("match", *words).err == "raider was evolved under other rules: ctf.return_seconds.\n"


@pytest.fixture(scope="module")
def travelled(tmp_path_factory):
    """It trained with what is marked as held out."""
    settings = {"partners": "expert", "maps": "warren", "bot": "companion"}
    return evolve(tmp_path_factory.mktemp("travelled") / "run", settings=settings)


PARTNERS = "--partner", "expert", "--partner", "backtracker"
MAPS = "--map", "warren", "--map", "generated-5"


def test_what_a_run_met_is_not_held_out(travelled):
    subsets = compared(travelled, "jude", *PARTNERS, *MAPS)["subsets"]
    assert {name: each["matches"] for name, each in subsets.items()} == {
        "training": 2,
        "held_out_partners": 4,
        "held_out_maps": 4,
        "held_out_both": 2,
    }
    assert not compared(travelled, "jude", "--partner", "expert", "--map", "warren")["subsets"]


def test_what_its_forebears_met_is_not_held_out_either(travelled, tmp_path):
    (tmp_path / "heir.toml").write_text(f'extends = "{travelled}"')
    started = evolve(tmp_path / "started", settings={"start_from": travelled, "bot": "companion"})
    for name in tmp_path / "heir.toml", started, evolve(tmp_path / "retuned", settings={"bot": travelled}):
        found = compared(name, "jude", *PARTNERS, *MAPS)["held_out"]
        assert found == {"partners": ["backtracker"], "maps": ["generated-5"]}


def test_another_name_or_skill_does_not_make_a_stranger(tmp_path):
    (tmp_path / "stranger.toml").write_text('extends = "veteran"\nskill = 7\nheld_out = true')
    assert neuroevo("maps", "foundry", "--out", tmp_path / "elsewhere.toml").code == 0
    cast = "--partner", tmp_path / "stranger.toml", "--map", tmp_path / "elsewhere.toml"
    assert not compared("wingman", "jude", *cast)["subsets"]


def test_explain_leaves_the_held_out_set_alone():
    heading = neuroevo("explain", "jude", "--matches", 2, "--seconds", 1, "--workers", 1).out.splitlines()[0]
    assert "rusher" in heading
    assert not any(name in heading for name in ("warren", "expert", "backtracker"))


@pytest.mark.parametrize("name", ["ace", "companion", "ethan", "hybrid", "raider", "wingman"])
def test_a_shipped_champion_lists_what_its_experiment_has(name):
    def names(origin):
        return origin.mode, {tag.partition("#")[0] for tag in origin.met}

    assert names(load_bot(name).training) == names(read_plans(name)[0].origin)


def test_every_stored_result_names_its_version(home, tmp_path):
    quick = {"matches": 2, "seconds": 1, "workers": 1, "maps": "foundry"}
    package.compare("jude", "idle", **quick, partners="idle", metrics="kills", out=tmp_path / "compared")
    package.ladder("jude", "idle", **quick, out=tmp_path / "ladder")
    package.explain("jude", **quick, out=tmp_path / "explained")
    package.match("jude", seconds=1, record=tmp_path / "recording.json")
    stored = [*tmp_path.glob("**/*.json"), *tmp_path.glob("*/report.html")]
    stored += [
        home / "tuned/champion.toml",
        *(home / "plain" / name for name in ("run.json", "champion.json")),
    ]
    assert len(stored) == 11
    assert [path for path in stored if package.__version__ not in Path(path).read_text()] == []


def test_a_weapon_that_a_bot_can_never_get_is_named(tmp_path):
    (tmp_path / "picky.toml").write_text('extends = "jude"\nweapon = "rocket"')
    (tmp_path / "bare.toml").write_text('item = []\ngrid = """\n' + "..........\n" * 10 + '"""')
    told = neuroevo(
        "match", "--team", tmp_path / "picky.toml", "--map", tmp_path / "bare.toml", "--seconds", 1
    ).err
    assert "picky prefers the rocket, which is neither in the loadout nor on the map" in told


def test_a_bot_file_can_name_its_mode_and_its_heirs_keep_it(tmp_path):
    (tmp_path / "guard.toml").write_text('extends = "jude"\nmode = "ctf"')
    (tmp_path / "heir.toml").write_text('extends = "guard.toml"')
    heir = tmp_path / "heir.toml"
    assert played("--team", heir) == played("--team", heir, "--mode", "ctf")
    assert played("--team", heir) != played("--team", heir, "--mode", "deathmatch")
    (tmp_path / "guard.toml").write_text('extends = "jude"\nmode = "cft"')
    assert "guard.toml, line 2, mode: unknown mode" in refusal("match", "--team", heir)
