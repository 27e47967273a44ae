import json
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

import level_files
import neuroevo as package
from commandline import TINY, neuroevo, refusal, status
from neuroevo.config.bots import load_bot
from neuroevo.config.game import load_game
from neuroevo.config.scenario import load_scenario
from neuroevo.levels.map_reader import load_map
from neuroevo.storage.catalog import CONFIGS, shipped
from neuroevo.storage.documents import Document
from neuroevo.storage.recording import read_recording
from neuroevo.study.folder import StudyFolder
from neuroevo.study.setup import opened, read_study

FIXTURES = Path(__file__).parents[1] / "fixtures/games"
GUN = "damage = 9, interval = 0.2, aim_error = 4, ammo_start = 50, ammo_most = 99, ammo_box = 9, rating = 1"
ROOM = "grid = '''\n########\n#S....S#\n#..{}...#\n########\n'''\n"


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(CONFIGS / "starter/game.toml", tmp_path)
    shutil.copy(FIXTURES / "metres.toml", tmp_path)


def write(name, text):
    Path(name).write_text(text)
    return name


def matches(team="duellist,jude", **options):
    return package.match(team.split(","), matches=2, seconds=40, workers=1, **options)


@pytest.mark.parametrize("team", ["duellist,jude", "wingman,hybrid", "complementary,native"])
def test_the_default_game_in_metres_plays_the_very_same_matches(team):
    assert matches(team, game="metres.toml") == matches(team) != matches(team, game="doom")


def test_a_change_to_a_game_is_in_its_unit():
    assert matches(game="metres", rules={"run_speed": 6}) == matches(rules={"run_speed": 300}) != matches()


def test_the_size_of_a_body_alone_changes_nothing_but_the_numbers():
    assert matches(game=write("giants.toml", 'unit = "metres"\nradius = 7.3')) == matches()
    assert load_game("giants").model_dump()["run_speed"] == pytest.approx(440 / 25 * 7.3)


def test_metrics_are_shown_in_the_games_unit():
    options = {"metrics": ["distance", "together"], "matches": 4, "seconds": 20, "workers": 1}
    plain, metric = (package.compare("jude", "hybrid", **options, game=game) for game in (None, "metres"))
    means = [each.to_json()["bots"][0]["metrics"]["distance"]["mean"] for each in (plain, metric)]
    assert means[0] == pytest.approx(50 * means[1])
    assert "within 12 m of the player" in metric.save("out").read_text()
    assert neuroevo("replay", "out#2", "--out", "again.html").code == 0


def test_a_bot_may_give_its_lengths_in_the_games_unit():
    rules = '[[rule]]\nwhen = "enemy_distance < {}"\ndo = "skirmish"\n'
    rules += '[[rule]]\ndo = "follow(distance={}, aside={})"'
    write("plain.toml", rules.format(600, 250, 100))
    write("metric.toml", 'let = { near = 5, wide = "2m" }\n' + rules.format("12 m", "near m", "wide"))
    scores = [
        [each["agents"][1] for each in matches(f"{name},native", game="metres")]
        for name in ("plain", "metric")
    ]
    assert scores[0] == scores[1]
    assert (
        "metric: has lengths in m, and this game's unit is 'mu'. Choose its game, as with --game"
        in refusal("match", "--team", "metric", "--game", "doom")
    )
    write("odd.toml", '[[rule]]\ndo = "follow(patience=3 m)"')
    assert "line 2, rule[1].do: patience is not a length" in refusal("match", "--team", "odd")


def test_a_bot_may_favour_a_games_own_weapon():
    write("keen.toml", 'extends = "duellist"\nweapon = "carbine"')
    write("usual.toml", 'extends = "duellist"\nweapon = "rifle"')
    kept, standing_in, free = (matches(f"{name},jude", game="game") for name in ("keen", "usual", "duellist"))
    assert kept[0]["agents"][1:] == standing_in[0]["agents"][1:] != free[0]["agents"][1:]
    assert "keen.toml, line 2, weapon: unknown weapon 'carbine'" in refusal("match", "--team", "keen")


def test_a_game_extends_another_and_may_add_and_remove():
    text = 'extends = "doom"\nradius = 20\n[weapons]\nplasma = false\n'
    text += f"pistol.damage = 1\nrail = {{ {GUN}, best_range = 800 }}"
    game = load_game(write("mod.toml", text))
    assert game.weapon_names == ("pistol", "chaingun", "shotgun", "rocket", "rail")
    assert (game.radius, game.weapons["rail"].best_range) == (20 * 25 / 16, 800 * 25 / 16)
    assert (game.weapons["pistol"].damage, game.weapons["pistol"].interval) == (1, 0.4)
    assert [game.stand_ins[kind] for kind in ("shock", "vial", "heavy_armour")] == [
        "rail",
        "bonus",
        "blue_armour",
    ]


def test_a_game_may_have_nine_weapons_and_no_supplies():
    guns = "\n".join(f"gun{number} = {{ {GUN}, best_range = 300 }}" for number in range(9))
    write("nine.toml", f'supplies = {{}}\nloadout = ["gun8"]\n[weapons]\n{guns}')
    assert "This game has nothing for pack" in neuroevo("maps", "foundry", "--game", "nine").out
    assert neuroevo("evolve", "quick", *TINY, "--game", "nine", "--out", "run", "--workers", 1).code == 0
    assert package.export("run", "out.json").read_text().count('"supplies": {}') >= 1
    assert (
        neuroevo("match", "--team", "run", "--game", "run", "--record", "one.json", "--seconds", 9).code == 0
    )
    assert read_recording(Path("one.json")).agents[0].track.weapon[0] == 8
    write("ten.toml", Path("nine.toml").read_text() + f"\ngun9 = {{ {GUN}, best_range = 300 }}")
    assert "has more than 9 entries" in refusal("maps", "--game", "ten")


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("radius = 0.4", 'line 1, radius: is too small for arena units. Name yours, as in unit = "m"'),
        ('unit = "m"', "line 1, unit: needs the size of a body too"),
        ('unit = "m"\nradius = 0.4\nrun_speed = 440', "line 3, run_speed: should be at most 320 m, not 440"),
        ('unit = "cubits"\nradius = 1', "line 1, unit: unknown unit"),
        ('unit = "m"\nradius = 1e-9', "scale"),
        ("scale = 3", 'Name that, as in unit = "m"'),
        ("runspeed = 3", "line 1, runspeed: unknown key 'runspeed'. Did you mean 'run_speed'?"),
        ('extends = "dom"', "line 1, extends: unknown game 'dom'. Did you mean 'doom'?"),
        ('extends = "bad.toml"', "in a circle"),
        ('extends = "doom"\nweapons.rifle = false', "line 2, weapons.rifle: unknown key"),
        ("[weapons.rifle]\ndamage = 3", "weapons.rifle.interval: is missing"),
        ('extends = "doom"\nweapons.pistol.magazine = 8', "line 2, weapons.pistol: `magazine` and `reload"),
        ('loadout = ["riffle"]', "line 1, loadout: unknown weapon 'riffle'. Did you mean 'rifle'?"),
        ("supplies.kit = { amount = 1, limit = 9, returns_after = 9 }", "say what kit gives"),
        (f"weapons.wall = {{ {GUN}, best_range = 9 }}", "the name wall is taken"),
        (f'weapons."<b>" = {{ {GUN}, best_range = 9 }}', "a name is up to 40 letters"),
        ("weapons = {}", "needs 1 or more entries"),
        ('physics = "pymunk"', "is no part of a game"),
        ("format = 3\nnovelty = 1", "Upgrade"),
    ],
)
def test_a_bad_game_gets_one_message(text, told):
    message = refusal("match", "--team", "jude", "--game", write("bad.toml", text))
    assert told in message
    assert "bad.toml" in message


def test_a_bad_name_or_change_blames_its_option():
    assert "--game: unknown game 'dum'" in refusal("evolve", "quick", "--game", "dum")
    assert "--set weapons.rifle.damage=1: unknown key 'rifle'" in refusal(
        "match", "--team", "jude", "--game", "doom", "--set", "weapons.rifle.damage=1"
    )


def test_a_map_may_be_in_the_games_unit_with_its_items():
    write("room.toml", 'unit = "m"\ncell = 2\nlegend.g = "Shotgun"\n' + ROOM.format("G"))
    level = load_map("room.toml", rules=load_game("game"))
    assert (level.size, level.items[0][:3]) == ("12 x 4", ("shotgun", 7 * 62.5, 5 * 62.5))
    assert "unit: is m, and the game's is units. Name a game in m" in refusal("maps", "room.toml")
    assert "legend.g: unknown item 'shotgun'" in refusal("maps", "room.toml", "--game", "metres")
    write("vague.toml", "cell = 2\n" + ROOM.format("."))
    assert 'add unit = "m"' in refusal("maps", "vague.toml", "--game", "game")


def test_a_level_is_read_saved_and_checked_in_the_games_terms():
    spots = '<object x="24" y="24" class="spawn"/><object x="280" y="24" class="spawn"/>'
    things = level_files.objects(spots + '<object x="56" y="24" class="Shotgun"/>', name="things")
    write("level.tmx", level_files.tmx(level_files.tile_layer(name="Walls"), things))
    shown = neuroevo("maps", "level.tmx", "--game", "game", "--set", "cell=1.5", "--out", "saved.toml").out
    assert "Body:   0.8 m wide, so a passage must be over 0.96 m" in shown
    saved = tomllib.loads(Path("saved.toml").read_text())
    assert (saved["unit"], saved["cell"], saved["item"]) == (
        "m",
        1.5,
        [{"kind": "shotgun", "at": [5.25, 2.25]}],
    )
    game = load_game("game")
    assert (
        load_map("saved.toml", rules=game).open_area
        == load_map("level.tmx", changes=["cell=1.5"], rules=game).open_area
    )


def test_a_wider_body_does_not_fit_where_the_usual_one_does():
    grid = ".......#.......\n..S.........S..\n.......#......."
    write("gap.toml", f'unit = "m"\ncell = 1.2\nitem = []\ngrid = """\n{grid}"""')
    write("broad.toml", 'extends = "game.toml"\nradius = 0.6')
    assert neuroevo("maps", "gap.toml", "--game", "game").code == 0
    assert "Open a way to it over 1.44 m wide" in refusal("maps", "gap.toml", "--game", "broad")


def test_a_scenario_keeps_its_own_rules_over_the_games():
    write("room.toml", 'unit = "m"\ncell = 2\n' + ROOM.format("H"))
    text = 'map = "room.toml"\nplayers = ["jude"]\n'
    text += "companion_at = [3, 3]\nplayer_at = [13, 3]\nrules.run_speed = 3"
    own = load_scenario(write("own.toml", f'game = "game.toml"\nunit = "m"\n{text}'))
    assert (own.scenario.player_at, own.rules.run_speed, own.rules.name) == ((812.5, 187.5), 187.5, "modern")
    changes = Document("", {}).with_settings(["rules.hearing=2"])
    other = load_scenario("own.toml", changes=changes, game=load_game("metres"))
    assert (other.scenario.player_at, other.rules.run_speed, other.rules.hearing) == ((650, 150), 150, 100)
    words = "--set", "scenario=pillars", "--game", "doom", "--set", "rules.hearing=64", "--workers", 1
    assert neuroevo("evolve", "quick", *TINY, *words, "--out", "run").code == 0
    rules = load_scenario("run/scenario-1.toml").rules
    assert (rules.name, rules.spawn_health, rules.respawn, rules.hearing) == ("doom", 600, False, 100)
    member = f"run#{status('run')['front'][0]['id']}"
    assert not neuroevo("match", "--team", member, "--scenario", "run/scenario-1.toml", "--seconds", 1).err


def test_a_bad_change_to_a_scenarios_rules_is_blamed_where_it_was_made():
    write("mine.toml", 'scenario = "pillars"\n[rules]\nrun_speed = -5')
    assert "mine.toml, line 3, rules.run_speed: should be" in refusal("evolve", "mine.toml")
    words = "--set", "scenario=pillars", "--set", "rules.run_speed=-5"
    assert "--set rules.run_speed=-5: should be" in refusal("evolve", "quick", *words)
    words = "--scenario", "pillars", "--set", "run_speed=-5"
    assert "--set run_speed=-5: should be" in refusal("match", "--team", "base", *words)


def test_an_experiments_own_rules_carry_over_to_a_game_that_is_typed():
    write("slow.toml", "rules.run_speed = 250")
    assert neuroevo("evolve", "slow", *TINY, "--game", "game", "--out", "run", "--workers", 1).code == 0
    assert tomllib.loads(Path("run/experiment.toml").read_text())["rules"]["run_speed"] == 4


@pytest.mark.parametrize(
    ("words", "played"),
    [
        ("--game game --set maps=generated,chasm", "in the game modern"),
        ("--game doom --set rules.hearing=100", "in the game doom, with hearing = 100"),
        ("--set rules.friendly_fire=true --set physics=pymunk", "with friendly_fire = true"),
    ],
)
def test_the_suggested_commands_keep_the_game_and_its_rules(words, played):
    shown = neuroevo("evolve", "quick", *TINY, *words.split(), "--out", "run", "--workers", 1).out
    Path("game.toml").unlink()
    for line in re.findall("(?m)^  neuroevo (?!report)(.*)", shown.split("Next:")[1]):
        outcome = neuroevo(*shlex.split(line.replace(".gif", ".html").replace("200", "2")), "--seconds", 1)
        assert (outcome.code, "other rules" in outcome.err) == (0, False)
        assert "--as-trained" in line if line.startswith("replay") else played in outcome.out


def test_a_run_under_a_game_stands_alone_and_resumes_exactly():
    write("own.toml", 'game = "game.toml"')
    neuroevo("evolve", "own", *TINY, "--out", "whole", "--workers", 1)
    neuroevo(
        "evolve",
        write("typed.toml", "seed = 0"),
        *TINY,
        "--game",
        "game",
        "--set",
        "generations=2",
        "--out",
        "parts",
        "--workers",
        1,
    )
    Path("game.toml").unlink()
    assert neuroevo("resume", "parts", "--set", "generations=3", "--workers", 1).code == 0
    assert status("parts")["digest"] == status("whole")["digest"]
    told = neuroevo("match", "--team", "whole", "--game", "unreal", "--seconds", 1).err
    assert "the game modern, not unreal" in told


def test_an_export_has_the_games_weapons_and_unit():
    neuroevo(
        "evolve",
        "quick",
        *TINY,
        "--game",
        "game",
        "--set",
        "sensors.groups=walls,weapon",
        "--out",
        "run",
        "--workers",
        1,
    )
    guide = json.loads(package.export("run", "out.json").read_text())["metadata"]["neuroevo"]
    game, inputs = guide["game"], guide["inputs"]
    assert (game["unit"], game["run_speed"], game["weapons"]["shotgun"]["best_range"]) == ("m", 6.5, 4)
    assert inputs["wall_0"] == "exp(-wall_distance(0) / 8)"
    assert (inputs["holding_minigun"], inputs["holding_shock"]) == ("me.weapon == 'shotgun'", "0")


def test_a_study_keeps_its_game():
    folder = StudyFolder(Path("study"))
    with opened(folder, read_study(folder, ["jude", "base"], None, ["game=game.toml"], None)):
        Path("game.toml").unlink()
    assert read_study(folder, ["jude", "base"], None, [], None).protocol.rules.weapon_names == (
        "carbine",
        "shotgun",
    )


def test_what_was_stored_under_a_game_opens():
    stored = shutil.copytree(FIXTURES / "stored", Path("stored"))
    jude = read_recording(stored / "recording.json.gz").agents[0]
    assert (jude.track.magazine[0], jude.reasoning.frames) == (23, [0, 2, 4, 6, 8])
    assert load_scenario("stored/scenario.toml").rules.name == "modern"
    assert load_map("stored/map.toml", rules=load_game("game")).size == "12 x 4"
    assert StudyFolder(stored).protocol().rules.unit == "m"
    assert neuroevo("replay", "stored/comparison#1", "--out", "again.html").code == 0


def test_a_length_in_quotes_is_in_the_games_unit_too():
    Path("quoted.toml").write_text(
        re.sub(r"(?m)^(radius|run_speed) = ([\d.]+)", r'\1 = "\2"', Path("game.toml").read_text())
    )
    assert '"0.4"' in Path("quoted.toml").read_text()
    quoted, plain = load_game("quoted.toml"), load_game("game")
    assert (quoted.radius, quoted.run_speed) == (plain.radius, plain.run_speed)


@pytest.mark.parametrize(
    ("when", "game", "warned"),
    [
        ("enemy_distance < 15", "metres.toml", True),
        ("(mate_distance >= 2.5) and has_ammo", "metres.toml", True),
        ("enemy_distance < 15 m", "metres.toml", False),
        ("enemy_distance < 15 * unit_length", "metres.toml", False),
        ("enemy_distance < 750 or order_distance > 0", "metres.toml", False),
        ("enemy_distance < 15", "unreal", False),
    ],
)
def test_a_length_that_seems_to_lack_its_unit_is_warned_of(when, game, warned, caplog):
    matches(write("mine.toml", f'[[rule]]\nwhen = "{when}"\ndo = "skirmish"') + ",jude", game=game)
    assert ("Did you mean `" in caplog.text) == warned


def test_no_shipped_bot_seems_to_lack_a_unit():
    rules = load_game("metres.toml")
    assert {name: found for name in shipped("bot") if (found := load_bot(name).tiny_lengths(rules))} == {}


@pytest.mark.parametrize(("changes", "warned"), [([], True), (["cell=1.5"], False)])
def test_an_editors_level_says_what_a_tile_is_taken_for_in_the_games_unit(changes, warned, caplog):
    name = write("level.tmx", level_files.tmx(level_files.tile_layer()))
    load_map(name, changes=changes, rules=load_game("metres.toml"))
    assert ("no `cell` is given, so a tile is 1.28 m" in caplog.text) == warned
