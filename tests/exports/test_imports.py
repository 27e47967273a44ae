"""A network's JSON file, named as a bot."""

import json
import random
from dataclasses import replace
from pathlib import Path

import neat
import pytest
from exported import lives_of, worst_error
from neat.activations import sigmoid_activation
from neat.aggregations import sum_aggregation
from neat.export import export_network_json

from commandline import TINY, neuroevo, refusal
from neuroevo.config.bot_family import write_bot
from neuroevo.config.bots import load_bot
from staging import modular_bot

pytestmark = pytest.mark.filterwarnings("ignore:datetime.datetime.utcnow")

OWN = """
extends = "ethan"
description = "Mine."
skill = 6
reaction = 0.3
weapon = "shock"

[[rule]]
name = "tour"
choose = "utility"

[[rule.rule]]
score = "1 - health / 100"
do = "seek_health"

[[rule.rule]]
score = "0.4"
do = "tour(by_need=1)"
"""


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_foreign(kind=neat.nn.FeedForwardNetwork, inputs=60, outputs=4, activation=sigmoid_activation):
    rng, keys = random.Random(0), list(range(-1, -1 - inputs, -1))
    sources = {9: keys} | {key: [9, *keys[key::4]] for key in range(outputs)}
    nodes = [
        (key, activation, sum_aggregation, 0.1, 1.0, [(source, rng.uniform(-0.3, 0.3)) for source in each])
        for key, each in sources.items()
    ]
    network = kind(keys, list(range(outputs)), nodes)
    export_network_json(network, "net.json", metadata={"fitness": 3.5, "bot": "theirs"})
    return network


def matches_of(name):
    outcome = neuroevo("match", "--team", f"{name},native", "--matches", 3, "--json")
    assert outcome.code == 0, outcome.err
    return outcome.out


@pytest.mark.parametrize("kind", [neat.nn.FeedForwardNetwork, neat.nn.RecurrentNetwork])
def test_neat_pythons_file_fights_under_hybrids_rules(kind):
    network, bot = write_foreign(kind), load_bot("net.json")
    assert (bot.name, bot.root) == ("net", load_bot("hybrid").root)
    life = lives_of(bot)[0]
    assert worst_error([network.activate(decision["inputs"]) for decision in life], [life]) < 1e-10


@pytest.mark.parametrize(
    "words",
    [
        ["bots", "net.json"],
        ["match", "--team", "jude", "--against", "net.json", "--seconds", 5],
        [
            "compare",
            "net.json",
            "jude",
            "--partner",
            "native",
            "--map",
            "warren",
            "--matches",
            4,
            "--workers",
            1,
        ],
        ["replay", "net.json", "--seconds", 2, "--out", "net.html"],
        ["evolve", "quick", *TINY, "--set", "partners=[net.json]", "--out", "run", "--workers", 1],
        ["export", "net.json", "--out", "net.onnx"],
    ],
    ids=lambda words: words[0],
)
def test_it_is_a_bot_wherever_one_is_named(words):
    write_foreign()
    outcome = neuroevo(*words)
    assert outcome.code == 0, outcome.err


def test_our_export_comes_back_with_its_own_rules_and_plays_the_same():
    Path("mine.toml").write_text(OWN)
    assert neuroevo("export", "mine.toml", "--out", "mine.json").code == 0
    assert replace(load_bot("mine.json"), network=None) == replace(load_bot("mine.toml"), network=None)
    assert matches_of("mine.json") == matches_of("mine.toml")
    assert neuroevo("replay", "mine.json", "--seconds", 2, "--out", "mine.html").code == 0


def test_modules_further_senses_and_tuned_numbers_come_back_too():
    write_bot(Path("mine.toml"), modular_bot())
    Path("out").mkdir()
    assert neuroevo("export", "mine.toml", "--out", "out/mine.json").code == 0
    assert load_bot("out/mine.json") == replace(modular_bot(), name="mine")
    assert matches_of("out/mine.json") == matches_of("mine.toml")


def test_a_foreign_network_can_name_optional_outputs():
    write_foreign(outputs=5)
    data = json.loads(Path("net.json").read_text())
    data["metadata"]["outputs"] = ["toward", "strafe", "shoot", "jump", "heal"]
    Path("net.json").write_text(json.dumps(data))
    assert load_bot("net.json").network.output_names[-1] == "heal"


@pytest.mark.parametrize(("inputs", "outputs"), [(2, 1), (59, 4), (60, 5)])
def test_wrong_sizes(inputs, outputs):
    write_foreign(inputs=inputs, outputs=outputs)
    message = f"net.json, topology: a bot needs 60 inputs and 4 outputs, not {inputs} and {outputs}"
    assert message in refusal("bots", "net.json")


def test_a_custom_function_is_not_taken_for_the_built_in_one_of_its_name():
    def tanh_activation(z):
        return z

    write_foreign(activation=tanh_activation)
    assert "net.json, nodes[1].activation.custom: is a custom function" in refusal("bots", "net.json")


def test_other_json_is_not_a_network():
    Path("net.json").write_text('{"seed": 3}')
    assert "net.json: is not a network" in refusal("bots", "net.json")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 2}, "metadata.neuroevo.format: this neuroevo reads format 1"),
        ({"bot": {}}, "has no rules"),
        ({"bot": {"extends": "jude"}}, "an export stands alone"),
        ({"bot": {"rule": [{"do": "netwrk"}]}}, "bot, rule[1].do: unknown action"),
        ({"bot": {"rule": [{"name": "a"}]}}, "bot, rule[1]: give it either an action"),
        ({"bot": {"rule": [{"name": "a", "do": "tour"}] * 2}}, "two rules are named 'a'"),
    ],
)
def test_an_edited_export_is_checked(changes, message):
    neuroevo("export", "ethan", "--out", "net.json")
    data = json.loads(Path("net.json").read_text())
    data["metadata"]["neuroevo"] |= changes
    Path("net.json").write_text(json.dumps(data))
    assert message in refusal("bots", "net.json")
