"""Networks to export, and running each export as its user would."""

import json
import random
import subprocess
import sys
from dataclasses import replace

import neat
import numpy as np
import onnxruntime

from arena.bots.network import Network, Node
from arena.bots.sensor_choice import Sensors
from arena.sim.match import Match, Setup
from neuroevo.config.bots import load_bot
from neuroevo.exports.examples import record_lives
from staging import shipped_map

STANDARD = Sensors()
DRIVER = """
import json, runpy, sys
network = runpy.run_path(sys.argv[1])["Network"]()
for life in json.load(sys.stdin):
    network.reset()
    for decision in life:
        print(json.dumps(network.activate(decision["inputs"])))
"""


def random_bot(seed, recurrent, activations=("tanh",), aggregations=("sum",), sensors=STANDARD):
    """The second and fourth layers have these functions. Loops pass through tanh, so none overflows."""
    rng, inputs = random.Random(seed), range(-len(sensors.names), 0)

    def node(key, activation, aggregation, sources, count):
        links = tuple((source, rng.uniform(-0.6, 0.6)) for source in rng.sample(list(sources), count))
        return Node(key, activation, aggregation, rng.uniform(-1, 1), rng.uniform(0.3, 1.2), links)

    def wild(key, sources, count):
        functions = activations[key % len(activations)], aggregations[key % len(aggregations)]
        return node(key, *functions, sources, count)

    first, second, third = range(10, 20), range(20, 44), range(50, 60)
    nodes = [node(key, "tanh", "sum", inputs, 5) for key in first]
    if recurrent:
        nodes = [each._replace(links=(*each.links, (each.key + 40, 0.2))) for each in nodes]
    nodes += [wild(key, [*first, -1, -2], key % 6) for key in second]
    fitness = 1.0, 0.05  # the faint half is not saturated by a log or an inverse
    nodes += [node(key, "tanh", "sum", second, 12)._replace(response=fitness[key % 2]) for key in third]
    nodes += [wild(key, third, 3 + key)._replace(bias=0.5) for key in range(4)]
    return replace(load_bot("hybrid"), network=Network(sensors, recurrent, tuple(nodes)))


def lives_of(bot, seconds=60, rules=None):
    """From another match than the one that an export carries."""
    native = load_bot("native")
    setup = Setup(shipped_map("chasm"), (bot, native), (native, native), seconds=seconds)
    return record_lives(Match(replace(setup, rules=rules or setup.rules), seed=3))


def worst_error(found, lives):
    recorded = np.array([decision["outputs"] for life in lives for decision in life])
    assert np.shape(found) == recorded.shape
    return np.max(np.abs(found - recorded) / np.maximum(np.abs(recorded), 1))


def run_bare(*words, given=""):
    command = [sys.executable, "-I", "-S", *map(str, words)]
    return subprocess.run(command, input=given, capture_output=True, text=True, timeout=300)


def run_python(path, lives):
    done = run_bare("-c", DRIVER, path, given=json.dumps(lives))
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def run_json(path, lives):
    data = json.loads(path.read_text())
    activations, aggregations = (
        neat.activations.ActivationFunctionSet(),
        neat.aggregations.AggregationFunctionSet(),
    )
    nodes = [
        (
            node["id"],
            activations.get(node["activation"]["name"]),
            aggregations.get(node["aggregation"]["name"]),
            node["bias"],
            node["response"],
            [(link["from"], link["weight"]) for link in data["connections"] if link["to"] == node["id"]],
        )
        for node in data["nodes"]
        if node["type"] != "input"
    ]
    kind = neat.nn.RecurrentNetwork if data["network_type"] == "recurrent" else neat.nn.FeedForwardNetwork
    found = []
    for life in lives:
        network = kind(data["topology"]["input_keys"], data["topology"]["output_keys"], nodes)
        found += [network.activate(decision["inputs"]) for decision in life]
    return found


def onnx_session(path):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def run_onnx(path, lives):
    session, found = onnx_session(path), []
    number = {"tensor(float)": np.float32, "tensor(double)": np.float64}[session.get_inputs()[0].type]
    for life in lives:
        feeds = {each.name: np.zeros((1, each.shape[1]), number) for each in session.get_inputs()}
        for decision in life:
            feeds["inputs"][0] = decision["inputs"]
            outputs, *state = session.run(None, feeds)
            feeds.update(zip(["state"], state, strict=False))
            found.append(outputs[0])
    return found
