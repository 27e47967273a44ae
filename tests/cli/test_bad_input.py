"""Bad input gets one message with the place and the fix, before any work. Untidy input is simply read."""

import json
from pathlib import Path

import pytest

from commandline import neuroevo, refusal
from neuroevo.api.values import describe_match
from neuroevo.config.bots import load_bot
from neuroevo.levels.map_reader import read_map
from neuroevo.search.plan import read_plans
from neuroevo.storage.catalog import CONFIGS
from staging import acting_rule, at, stage

MAP = 'cell = 100\ngrid = """\n#######\n#S...H#\n#.##..#\n#....S#\n#######\n"""\n'
BOT = """skill = 4

[[rule]]
name = "fight"
when = "enemy_visible"
do = "charge"

[[rule]]
do = "follow(distance=250)"
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "seed = 1\npopulaton = 5",
            "mine.toml, line 2, populaton: unknown key 'populaton'. Did you mean 'population'?",
        ),
        ("\n\ntrials = 0", "line 3, trials: should be greater than or equal to 1, not 0"),
        ("seconds = nan", "line 1, seconds: should be a finite number"),
        (
            'opponents = ["native", "nativ"]',
            "line 1, opponents[2]: unknown bot 'nativ'. Did you mean 'native'?",
        ),
        ('maps = ["fondry"]', "unknown map 'fondry'. Did you mean 'foundry'?"),
        ('bot = "jude"', "nothing to evolve"),
        ('objectives = ["kils"]', "unknown metric 'kils'. Did you mean 'kills'?"),
        ('objectives = ["kills - deaths"]', 'Write "maximize kills - deaths"'),
        ('objectives = ["kills", "minimize kills"]', "twice"),
        (
            "[rules.weapons.rocket]\ndamge = 1",
            "line 2, rules.weapons.rocket.damge: unknown key 'damge'. Did you mean 'damage'?",
        ),
        ("[rules.weapons.rockit]\ndamage = 1", "Did you mean 'rocket'?"),
        ("[sensors]\nslice_edges = [0, 90, 45]", "line 2, sensors.slice_edges: should be degrees that rise"),
        ('[sensors]\ngroups = ["wall"]', "Did you mean 'walls'?"),
        ('team_size = 1\nobjectives = "stuck, together"', "objectives[2]: together needs a teammate"),
        ('objectives = ["kills", "goals"]', "goals has a value only in scenarios"),
        ('objectives = ["kills", "deaths < 1"]', "Write <="),
        ("sensors.slice_edges = [0, 1, 1.000001, 180]", "steps of 0.01"),
        ("\n", "is empty"),
        ("```toml\nseed = 1\n```", "Remove the ```"),
        ("format = 99", "Upgrade"),
        ("bot = \u201cethan\u201d", "straight quotes"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("#" * 4_000_001, "limit of 4 MB"),
    ],
    ids=lambda text: text[:24],
)
def test_bad_experiments(text, expected):
    Path("mine.toml").write_text(text, encoding="utf-8")
    assert expected in refusal("evolve", "mine.toml")
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("evolve quik", "unknown experiment 'quik'. Did you mean 'quick'?"),
        (
            "evolve quick --set generation=3",
            "--set generation=3: unknown key 'generation'. Did you mean 'generations'?",
        ),
        ("evolve quick --set seed=9007199254740991 --repeats 2", "with the repeats"),
        ("evolve quick --set trials", "write KEY=VALUE"),
        ("evolve quick --set partners=jud", "--set partners=jud: unknown bot 'jud'. Did you mean 'jude'?"),
        ("match --team jude,ethen", "--team: unknown bot 'ethen'. Did you mean 'ethan'?"),
        ("match --team " + "jude," * 9, "1 to 8 bots, not 9"),
        ("match --team jude --seconds 1e9", "--seconds: should be less than or equal to 3600"),
        ("match --team jude --set friendlyfire=true", "Did you mean 'friendly_fire'?"),
        ("match --team jude --set gravity=2020-01-01", "--set gravity=2020-01-01: should be a valid number"),
        ("match --team jude --scenario pillars --set gravity=12:00:00", "12:00:00: should be a valid number"),
        ("match --team jude --map gone.toml", "--map: there is no map file 'gone.toml'"),
        ("replay jude --out film.avi", "ends in"),
        ("replay jude --out gone/film.gif", "there is no folder gone"),
        ("compare jude", "takes 2 to 26 bots, not 1"),
        (
            "compare jude ethan --metric togeter",
            "--metric: unknown metric 'togeter'. Did you mean 'together'?",
        ),
        ("compare jude ethan --partner novise", "--partner: unknown bot 'novise'. Did you mean 'novice'?"),
        ("compare jude ethan --matches 1", "--matches: should be greater than or equal to 2"),
        ("compare jude ethan --matches 900000", "the limit is 1,000,000"),
        ("compare jude ethan --out ..", "never overwritten"),
        ("report .", "not a run folder"),
        ("status .", "not a run folder"),
        ("bots " + "x" * 500, "unknown bot"),
    ],
    ids=lambda text: text[:34],
)
def test_bad_options(words, expected):
    assert expected in refusal(*words.split())


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("#.##..#", "#.##.#", "mine.toml, line 5, grid row 3: has 6 cells. Make it 7"),
        ("#.##..#", "#.#?..#", "line 5, grid row 3, column 4: unknown symbol '?'"),
        ("#S...H#\n#.##..#", "#S#.SH#\n###...#", "line 4, grid row 2, column 2: this spawn is walled in"),
        ("#S...H#\n#.##..#", "#S..#H#\n#.##.##", "row 2, column 6: this pack is walled in"),
        ("#....S#", "#.....#", "needs at least two spawns"),
        ("cell = 100", "cell = 40", "no room for a body"),
        ("cell = 100", "cell = 100\nspawn = [{at = [250, 250]}]", "line 2, spawn[1]: there is no room"),
        ("cell = 100", "wall = [{points = [[0, 0], [9, 9], [0, 9], [9, 0]]}]", "crosses itself"),
        ("cell = 100", 'item = [{kind = "rockit", at = [1, 1]}]', "Did you mean 'rocket'?"),
        ("#######\n#S", "#" * 1600 + "\n#S", "limit of 1536 cells"),
    ],
    ids=lambda text: text[:12],
)
def test_bad_maps(old, new, expected):
    Path("mine.toml").write_text(MAP.replace(old, new))
    assert expected in refusal("match", "--team", "jude", "--map", "mine.toml")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "enemy_visible",
            "enemy_visibel",
            "mine.toml, line 5, rule[1].when: unknown fact 'enemy_visibel'. Did you mean 'enemy_visible'?",
        ),
        ("follow(", "folow(", "line 9, rule[2].do: unknown action 'folow'. Did you mean 'follow'?"),
        ("distance=", "distanse=", "Did you mean 'distance'?"),
        ("distance=250", "250", "such as follow(distance=250)"),
        ("=250", "=-1", "distance should be from 0 to"),
        ("skill = 4", "skill = 8", "line 1, skill: should be less than 8"),
        ('do = "charge"', "", "line 3, rule[1]: give it either an action"),
        ('do = "charge"', 'do = "network"', "there is none"),
        ("skill = 4", 'network = "gone.json"', "there is no file 'gone.json'"),
        ("skill = 4", 'choose = "utility"', "needs a score"),
        ("skill = 4", 'extends = "jude"', "unknown rule 'fight'"),
        ("skill = 4", 'extends = "mine.toml"', "in a circle"),
        ("skill = 4", 'extends = "jud"', "line 1, extends: unknown bot 'jud'. Did you mean 'jude'?"),
    ],
    ids=lambda text: text[:18],
)
def test_bad_bots(old, new, expected):
    Path("mine.toml").write_text(BOT.replace(old, new))
    assert expected in refusal("match", "--team", "mine.toml")


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (
            lambda net: net["connections"][2].update(weight=float("nan")),
            "connections[3].weight: should be a finite number",
        ),
        (lambda net: net["connections"][0].update(to=77), "joins a node that is not in the file"),
        (lambda net: net["topology"]["input_keys"].pop(), "should be -1 to -60"),
        (lambda net: net["nodes"][0]["activation"].update(name="tan"), "Did you mean 'tanh'?"),
        (lambda net: net["metadata"].update(format=99), "Upgrade"),
        (
            lambda net: net.update(
                network_type="feedforward", connections=[{"from": 0, "to": 0, "weight": 1}]
            ),
            "loop",
        ),
    ],
)
def test_bad_networks(spoil, expected):
    network = json.loads((CONFIGS / "bots/ethan.json").read_text())
    spoil(network)
    Path("net.json").write_text(json.dumps(network))
    Path("mine.toml").write_text('extends = "ethan"\nnetwork = "net.json"')
    assert expected in refusal("bots", "mine.toml")


AS_SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "upper": lambda text: text.upper().encode(),
    "lower": lambda text: text.lower().encode(),
    "spaced": lambda text: text.replace("\n", "  \n\n\t").encode(),
}


@pytest.mark.parametrize("save", AS_SAVED.values(), ids=AS_SAVED)
def test_files_as_people_save_them_play_like_clean_ones(save):
    def played(encode):
        Path("my bot é.toml").write_bytes(encode(BOT))
        Path("my map.toml").write_bytes(encode(MAP))
        return neuroevo("match", "--team", "my bot é.toml", "--map", "my map", "--seconds", 20, "--json")

    clean = played(str.encode)
    assert clean.code == 0
    assert played(save) == clean


def test_a_bot_inherits_all_that_it_does_not_replace():
    Path("mine.toml").write_text('extends = "hybrid"\nskill = 2\n[[rule]]\nname = "arm"\ndo = "wait"')
    mine, hybrid = load_bot("mine.toml"), load_bot("hybrid")
    changed = [
        (a.do, b.do) for a, b in zip(mine.root.walk(), hybrid.root.walk(), strict=True) if a.do != b.do
    ]
    assert changed == [("wait", "fetch_weapon(within=600)")]
    assert (mine.skill, mine.network) == (2, hybrid.network)


def test_a_bots_own_name_for_something_comes_before_a_fact():
    Path("mine.toml").write_text('let.time = 5\n[[rule]]\nwhen = "time == 5"\ndo = "tour"')
    match = stage([at(2000, 2000, bot=load_bot("mine.toml"))], [at(50, 50)])
    match.step()
    assert acting_rule(match) == "tour"


def test_a_file_with_a_shipped_name_is_pointed_out():
    Path("base.toml").write_text(BOT)
    assert "For your file, write base.toml" in neuroevo("bots", "base").err
    assert neuroevo("bots", "base.toml").err == ""


@pytest.mark.parametrize(
    "words",
    [
        "match --team jude --seconds 1 --record mine.json",
        "export hybrid --out mine.py",
        "export hybrid --out mine.onnx",
        "match --team jude --seconds 1 --record mine.json.gz",
    ],
)
def test_an_output_replaces_only_an_earlier_one_of_its_kind(words):
    path = Path(words.split()[-1])
    assert [neuroevo(*words.split()).code for _ in range(2)] == [0, 0]
    path.write_text('{"my": "work"}')
    assert "already exists" in refusal(*words.split())
    assert path.read_text() == '{"my": "work"}'


def test_saving_a_map_again_keeps_the_edits_to_it():
    assert neuroevo("maps", "warren", "--out", "mine.toml").code == 0
    Path("mine.toml").write_text(edited := Path("mine.toml").read_text().replace("K", "."))
    assert "already exists" in refusal("maps", "warren", "--out", "mine.toml")
    assert Path("mine.toml").read_text() == edited


@pytest.mark.parametrize("change", ["sensors.groups=Standard", "sensors.groups=[Standard]"])
def test_names_in_settings_can_have_any_letter_case(change):
    (plan,) = read_plans("quick", [change])
    assert len(plan.training.spec.sensors.names) == 60
    assert describe_match([], rules=[" Rules.Friendly_Fire=true"]).rules.friendly_fire


def test_a_grid_and_polygons_combine():
    Path("mine.toml").write_text("pit = [{points = [[400, 200], [500, 200], [400, 300]]}]\n" + MAP)
    level_map = read_map(Path("mine.toml"))
    assert (level_map.open_area.area, level_map.floor.area) == (13 * 100**2, 12.5 * 100**2)
    assert [site[:3] for site in level_map.items] == [("pack", 550, 150)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('extends = "jude"\n[let]\na = "b"\nb = "a + 1"', "let.a: b is defined by itself"),
        ('extends = "jude"\n[let]\n"two words" = 3', "should be one word"),
        ('extends = "jude"\nchoose = "utility"', "Give it a score"),
        ('extends = "jude"\n[[rule]]\nname = "follow"\nscore = 1\ndo = "wait"', "Remove its score"),
        ('extends = "jude"\ndo.combt = "wait"', "Did you mean 'combat'?"),
        ('extends = "jude"\nfirepower = "2 * helth"', "firepower: unknown fact"),
        ('extends = "jude"\nnetwork = "native"', "native has no network"),
        ('[let]\nnear = "health"\n[[rule]]\ndo = "follow(distance=near)"', "rule[1].do: cannot read"),
        ('[[rule]]\nuse = "bad.toml"', "in a circle"),
        ('[[rule]]\nuse = "jude"\ndo = "wait"', "give it either"),
        ('[[rule]]\nwhen = "health ** 0.5"\ndo = "wait"', "** 2 to ** 8"),
        ('[[rule]]\nwhen = "((health ** 8) ** 8) ** 8"\ndo = "wait"', "more than 128"),
    ],
)
def test_bad_names_and_uses_in_a_bot(tmp_path, text, cause):
    (tmp_path / "bad.toml").write_text(text)
    assert cause in refusal("bots", tmp_path / "bad.toml")
