"""Each export against the engine, over matches that the export has not seen."""

import json
import re
import runpy
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import pytest
from exported import lives_of, onnx_session, random_bot, run_bare, run_json, run_onnx, run_python, worst_error
from neat.export.json_format import validate_json

from arena.bots.network import Network, Node
from arena.bots.neurons import ACTIVATIONS, AGGREGATIONS
from arena.bots.origin import Origin
from arena.bots.rule import Rule
from arena.bots.sensor_choice import Sensors
from arena.game_rules import GameRules
from arena.sim.match import Match
from commandline import neuroevo, refusal
from flag_players import PLAY
from neuroevo.config.bot_family import write_bot
from neuroevo.config.bots import load_bot
from neuroevo.exports.examples import example_setup, record_lives
from neuroevo.exports.exporter import export_bot
from neuroevo.exports.sensor_formulas import TERMS
from neuroevo.storage.catalog import CONFIGS
from staging import modular_bot, shipped_map

DOUBLE, SINGLE = 1e-10, 1e-4
FORMS = (
    ("bot.json", False, run_json, DOUBLE),
    ("bot.py", False, run_python, DOUBLE),
    ("bot.onnx", False, run_onnx, SINGLE),
    ("double.onnx", True, run_onnx, DOUBLE),
)
HARMLESS = GameRules(weapons={name: {"damage": 0} for name in GameRules().weapons})


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_exports_agree(bot, lives, mode="deathmatch"):
    for name, double, run, tolerance in FORMS:
        export_bot(bot, GameRules(), Path(name), double, mode)
        assert worst_error(run(Path(name), lives), lives) < tolerance, name
    onnx.checker.check_model("bot.onnx", full_check=True)
    assert validate_json(json.loads(Path("bot.json").read_text()))


def carried(name, suffix):
    """The guide and the examples in a bot's export."""
    path = Path(f"out{suffix}")
    assert neuroevo("export", name, "--out", path)[:2] == (0, f"{path}\n")
    if suffix == ".py":
        module = runpy.run_path(str(path))
        return module["GUIDE"], module["EXAMPLES"]
    if suffix == ".json":
        metadata = json.loads(path.read_text())["metadata"]
        return metadata["neuroevo"], metadata["examples"]
    metadata = onnx_session(path).get_modelmeta().custom_metadata_map
    return json.loads(metadata["neuroevo"]), json.loads(metadata["examples"])


def with_nodes(*nodes, recurrent=True):
    return replace(load_bot("hybrid"), network=Network(Sensors(), recurrent, nodes))


@pytest.mark.parametrize("name", ["hybrid", "ethan"])
def test_the_shipped_bots(name):
    lives = lives_of(load_bot(name), 120)
    assert len(lives) > 1
    assert_exports_agree(load_bot(name), lives)


@pytest.mark.parametrize("recurrent", [False, True])
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_every_activation_with_every_aggregation(activation, recurrent, monkeypatch):
    monkeypatch.setattr("neuroevo.exports.examples.DECISIONS", 2)  # checking them is most of the time
    bot = random_bot(ACTIVATIONS.index(activation), recurrent, [activation], AGGREGATIONS)
    lives = lives_of(bot, 30)
    assert np.ptp([decision["outputs"] for decision in lives[0][5:]], axis=0).max() > 10 * SINGLE
    assert_exports_agree(bot, lives)


@pytest.mark.parametrize("recurrent", [False, True])
def test_mixed_functions_and_other_sensors(recurrent):
    sensors = Sensors(groups=["body", "walls"], rays=5)
    bot = random_bot(0, recurrent, ACTIVATIONS, AGGREGATIONS, sensors)
    assert_exports_agree(bot, lives_of(bot, 30))


@pytest.mark.parametrize("recurrent", [False, True])
def test_every_sensor_and_output_in_several_modules(recurrent):
    bot = modular_bot(recurrent)
    lives = lives_of(bot, 40)
    assert_exports_agree(bot, lives)
    acting, decisions = runpy.run_path("bot.py")["acting"], [each for life in lives for each in life]
    assert len({each["module"] for each in decisions}) > 1
    for decision in decisions:
        module, named = acting(decision["outputs"])
        by_name = dict(zip(bot.network.output_names, decision["outputs"], strict=True))
        assert module == decision["module"]
        assert named == {name: by_name[f"{name}_{module}"] for name in bot.network.outputs}


def test_the_guide_tells_of_the_options_that_a_bot_has_and_of_no_others():
    write_bot(Path("modular.toml"), modular_bot())
    guide, plain = carried("modular.toml", ".json")[0], carried("ethan", ".json")[0]
    assert list(guide["outputs"])[14:16] == ["preference_1", "toward_2"]
    assert float(guide["bot"]["let"]["least"]) == 100 / 7
    assert {"follow", "seek_health"} < {call.partition("(")[0] for call in guide["actions"]}
    for key, words in [
        ("modules", "highest `preference`"),
        ("running", "`follow`"),
        ("choosing", "`tune`"),
        *(("using_outputs", each) for each in ("`target`", "`known_mate`", "`range`", "`heal`", "`follow(")),
    ]:
        assert (words in guide[key], words in plain[key]) == (True, False), words
    assert plain["terms"] == TERMS
    defined = set(re.findall(r"\w+", " ".join(guide["terms"])))
    assert set(re.findall(r"\.([a-z]\w*)", " ".join(guide["inputs"].values()))) <= defined


def test_the_guide_tells_of_the_footwork_that_a_network_builds_on():
    guide, plain = carried("companion", ".json")[0], carried("hybrid", ".json")[0]
    assert ["skirmish=s" in each["using_outputs"] for each in (guide, plain)] == [True, False]
    assert "`follow(" not in guide["using_outputs"]


def test_a_tuned_bot_without_a_network_is_told_where_its_numbers_are():
    message = refusal("export", Path(__file__).parents[1] / "fixtures/tunable-jude.toml", "--out", "bot.json")
    assert "no network" in message
    assert "[let]" in message


@pytest.mark.parametrize(
    "nodes",
    [
        [],
        [Node(1, "tanh", "mean", 0.1, 1.0, ((77, 2.0), (-2, 1.0), (-2, -0.5)))],
        [Node(0, "inv", "sum", 0.0, 1.0, ((77, 1.0),))],
        [Node(key, "identity", "maxabs", 0.0, 1.0, ((-50, key - 0.5), (-50, 0.5 - key))) for key in (0, 1)],
    ],
    ids=["no nodes", "silent and repeated sources", "one over zero", "ties"],
)
def test_odd_networks(nodes):
    assert_exports_agree(with_nodes(*nodes), lives_of(with_nodes(*nodes), 30))


def test_float32_does_not_drift_over_a_long_life():
    lives = lives_of(load_bot("hybrid"), 600, HARMLESS)
    assert len(lives[0]) > 3000
    export_bot(load_bot("hybrid"), GameRules(), Path("bot.onnx"))
    assert worst_error(run_onnx(Path("bot.onnx"), lives), lives) < 1e-5


def test_a_network_that_magnifies_rounding_gets_a_warning():
    """The loop is chaotic, but so mildly that doubles last out the examples."""
    write_bot(Path("wild.toml"), with_nodes(Node(0, "sin", "sum", 0.0, 1.0, ((0, 0.6), (-2, 0.01)))))
    assert "--double" in neuroevo("export", "wild.toml", "--out", "bot.onnx").err
    assert neuroevo("export", "wild.toml", "--out", "bot.onnx", "--double").err == ""


def test_onnx_runs_a_row_for_each_agent():
    _, examples = carried("hybrid", ".onnx")
    session = onnx_session("out.onnx")
    inputs = np.array([life[0]["inputs"] for life in examples], np.float32)
    state = np.zeros((len(inputs), session.get_inputs()[1].shape[1]), np.float32)
    outputs, _ = session.run(["outputs", "next_state"], {"inputs": inputs, "state": state})
    assert worst_error(outputs, [life[:1] for life in examples]) < SINGLE


def test_all_carry_the_same_guide_and_examples():
    guide, examples = carried("hybrid", ".json")
    assert carried("hybrid", ".py") == carried("hybrid", ".onnx") == (guide, examples)
    assert [len(life) for life in examples] == [40, 40, 40]
    assert worst_error(run_json(Path("out.json"), examples), examples) < DOUBLE
    assert {"name": "collect", "do": "collect(within=300)"} in guide["bot"]["rule"]  # inherited
    assert "mate_speed" in guide["facts"]
    assert "armour" not in guide["facts"]
    assert "follow(distance=0, patience=3, lead=0, aside=0)" in guide["actions"]
    assert "charge" not in guide["actions"]


def test_the_game_is_the_one_that_the_network_was_evolved_in():
    bot = load_bot("hybrid")
    origin = Origin(command="", genome=1, rules_version=1, rules={"hearing": 300, "ticks_per_decision": 5})
    write_bot(Path("deaf.toml"), replace(bot, skill=7, network=replace(bot.network, origin=origin)))
    game = carried("deaf.toml", ".json")[0]["game"]
    assert (game["hearing"], game["decisions_per_second"], game["field_of_view"]) == (300, 4, 203)


def test_the_python_file_checks_itself():
    carried("hybrid", ".py")
    assert run_bare("out.py").stdout == "All 120 recorded decisions give the engine's outputs.\n"
    Path("out.py").write_text(Path("out.py").read_text().replace("2.5 * z", "z"))
    done = run_bare("out.py")
    assert (done.returncode, done.stderr[:14]) == (1, "EXAMPLES[0][0]")


@pytest.mark.parametrize("suffix", [".json", ".onnx", ".py"])
def test_a_users_text_stays_text(suffix):
    text = "\"\"\"''' $nodes \\ é\u202e\r\nraise SystemExit(9) #"
    bot = load_bot("hybrid")
    network = replace(bot.network, origin=bot.network.origin.model_copy(update={"command": text}))
    root = Rule(rule=(Rule(name=text, when="health # '''\n", do="network"), Rule(do="tour")))
    write_bot(Path("it's $é.toml"), replace(bot, description=text, root=root, network=network))
    guide, _ = carried("it's $é.toml", suffix)
    assert (guide["name"], guide["made_by"], guide["bot"]["description"]) == ("it's $é", text, text)


def test_a_network_whose_rule_seldom_holds_still_has_examples():
    Path("shy.toml").write_text(
        'extends = "hybrid"\n[[rule]]\nname = "combat"\nwhen = "time > 999"\ndo = "network"'
    )
    assert carried("shy.toml", ".json")[1]


def test_examples_stop_where_a_network_overflows():
    export_bot(with_nodes(Node(0, "cube", "sum", 2.0, 1.0, ((0, 1.0),))), GameRules(), Path("bot.py"))
    assert 0 < len(runpy.run_path("bot.py")["EXAMPLES"][0]) < 10
    assert run_bare("bot.py").returncode == 0


def test_a_run_and_its_genomes_are_exported_and_its_files_are_kept(tiny_run):
    shutil.copytree(tiny_run[0], "run")
    for name in "run", "run@3", "run@3":
        assert neuroevo("export", name, "--out", "run/bot.json").code == 0
        for own in "champion.json", "status.json", "run.json":
            assert "is not an export" in refusal("export", name, "--out", f"run/{own}")


def test_a_bots_own_files_are_never_overwritten():
    shutil.copy(CONFIGS / "bots/ethan.json", "net.json")
    Path("parent.toml").write_text('extends = "ethan"\nnetwork = "net.json"')
    Path("child.toml").write_text('extends = "parent.toml"')
    Path("here").symlink_to(".")
    for name in "parent.toml", "child", "net.json":
        assert "is not an export" in refusal("export", name, "--out", "here/net.json")
    assert Path("net.json").read_bytes() == (CONFIGS / "bots/ethan.json").read_bytes()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("jude --out bot.py", "jude: has no rule that uses a network"),
        ("hybird --out bot.py", "Did you mean 'hybrid'?"),
        ("hybrid --out bot.txt", "ends in .json or .onnx or .py"),
        ("hybrid --out gone/bot.py", "there is no folder gone"),
        ("hybrid --out bot.py --double", "is for .onnx alone"),
        ("hybrid --out bot.onnx", "pip install onnx"),
    ],
)
def test_refusals(words, message, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    assert message in refusal("export", *words.split())
    assert list(Path().iterdir()) == []


def test_the_manuals_examples_work(monkeypatch):
    page = (Path(__file__).parents[2] / "docs/export.md").read_text("utf-8")
    for line in re.findall(r"(?m)^neuroevo (export .*)", page):
        assert neuroevo(*line.split()).code == 0
    monkeypatch.syspath_prepend(Path.cwd())
    for example in re.findall(r"(?s)```python\n(.*?)```", page):
        exec(example, {})
    operators = {node.op_type for node in onnx.load("companion.onnx").graph.node}
    assert [operator for operator in operators if operator not in page] == []


def test_a_network_that_senses_flags_and_talk_has_examples_and_a_guide_of_those():
    sensors = Sensors(groups=["orders", "calls", "flags", "flag_bearings"])
    bot = random_bot(0, True, sensors=sensors)
    bot = replace(bot, root=Rule(rule=(Rule(do="call_enemy"), Rule(do="network"), *PLAY)))
    lives = record_lives(
        Match(replace(example_setup(bot, shipped_map("chasm"), GameRules(), "ctf"), seconds=30), 3)
    )
    assert_exports_agree(bot, lives, "ctf")
    guide, examples = (runpy.run_path("bot.py")[name] for name in ("GUIDE", "EXAMPLES"))
    spread = np.ptp([decision["inputs"] for life in examples for decision in life], axis=0)
    changing = {name for name, each in zip(sensors.names, spread, strict=True) if each}
    assert [group for group in sensors.groups if not changing.intersection(sensors.names_in(group))] == []
    assert (guide["game"]["mode"], "takes no channel" in guide["choosing"]) == ("ctf", True)
    assert {"order", "advance"} <= guide["terms"].keys()
    assert {"our_flag_known_ago", "order_distance"} <= guide["facts"].keys()

    outcome = neuroevo("export", "bot.json", "--out", "plain.json", "--mode", "deathmatch")
    assert "a match without flags" in outcome.err
    assert "mode" not in json.loads(Path("plain.json").read_text())["metadata"]["neuroevo"]["game"]
    assert "--mode: unknown mode" in refusal("export", "bot.json", "--out", "other.json", "--mode", "flags")
