"""Compiled networks against neat-python's own."""

import json
import random
from dataclasses import replace
from types import SimpleNamespace

import neat
import numpy as np
import pytest
from neat.export import export_network_json
from neat.export.json_format import validate_json
from numba import types

from arena.bots.blackboard import Workspace
from arena.bots.brain import MAX_NEURONS, Brain
from arena.bots.neurons import ACTIVATIONS, AGGREGATIONS, activate
from arena.bots.sensor_choice import Sensors
from arena.jit.decorators import entry
from arena.jit.records import blank, numba_type
from neuroevo.config.network_file import network_json, read_network
from neuroevo.genomes.breeding import Offspring, breed, express, neat_config, unpack
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.genome import GenomeSpec
from staging import at, bot, stage

WILD = {
    "add_node": 0.6,
    "add_link": 1,
    "remove_link": 0.3,
    "remove_node": 0.05,
    "weight_power": 0.3,
    "function_rate": 0.2,
}
FEW_SENSORS = Sensors(groups=["walls"], rays=5)


@entry(numba_type(Brain), types.float64[::1], numba_type(Workspace))
def run_compiled(brain, activity, scratch):
    activate(brain, activity, scratch)


def mutant(seed, recurrent, sensors=FEW_SENSORS, **settings):
    """A genome after 80 rounds of crossover and mutation, and the network that neat-python makes of it."""
    spec, breeding = GenomeSpec(sensors=sensors, recurrent=recurrent), Breeding(**WILD, **settings)
    line = [breed(Offspring(0, seed, ()), spec, breeding)]
    for step in range(1, 81):
        parents = (line[-1], line[len(line) // 2]) if step % 5 == 0 else (line[-1],)
        line.append(breed(Offspring(step, 1000 * seed + step, parents), spec, breeding))
    line[-1].nodes["response"] = np.random.default_rng(seed).uniform(0.3, 1.2, len(line[-1].nodes))
    config = SimpleNamespace(genome_config=neat_config(spec, breeding, recurrent, modules=1))
    kind = neat.nn.RecurrentNetwork if recurrent else neat.nn.FeedForwardNetwork
    return line[-1], kind.create(unpack(line[-1]), config)


def assert_same_outputs(network, reference, calls=6):
    holder = bot("network", network=network)
    brain = holder.brain
    activity, rng, seen = np.zeros(MAX_NEURONS), random.Random(0), []
    for _ in range(calls):
        inputs = [rng.choice([0.0, 1.0, rng.random()]) for _ in network.sensors.names]
        activity[: len(inputs)] = inputs
        run_compiled(brain, activity, blank(Workspace))
        seen.append(reference.activate(inputs))
        standard, optional = np.split(activity[network.tables()["outputs"]], [4])
        error = 2e-5 if brain.bundles.length else 1e-9  # dense layers are float32
        assert standard == pytest.approx(seen[-1], rel=error, abs=error)
        assert not optional.any()
    return seen


@pytest.mark.parametrize("recurrent", [False, True])
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_every_activation(activation, recurrent):
    # Among bounded nodes, since a chain of cubes would overflow in neat-python itself.
    genome, reference = mutant(
        ACTIVATIONS.index(activation), recurrent, activations=[activation, "tanh", "clamped"]
    )
    network = express(genome)
    assert activation in {node.activation for node in network.nodes}
    assert genome.hidden_nodes > 20
    assert np.ptp(assert_same_outputs(network, reference), axis=0).any()


@pytest.mark.parametrize("recurrent", [False, True])
@pytest.mark.parametrize("aggregation", AGGREGATIONS)
def test_every_aggregation(aggregation, recurrent):
    for seed in range(3):
        genome, reference = mutant(seed, recurrent, aggregations=[aggregation])
        assert np.any(assert_same_outputs(express(genome), reference))


def test_we_accept_all_of_neat_pythons_functions():
    assert set(ACTIVATIONS) == set(neat.activations.ActivationFunctionSet().functions)
    assert set(AGGREGATIONS) == set(neat.aggregations.AggregationFunctionSet().functions)


@pytest.mark.parametrize("recurrent", [False, True])
def test_our_file_is_neat_pythons_format_and_keeps_its_sensors(recurrent, tmp_path):
    genome, reference = mutant(5, recurrent)
    data = network_json(express(genome))
    assert validate_json(data)
    data["nodes"].reverse()
    (tmp_path / "net.json").write_text(json.dumps(data))
    network = read_network(tmp_path / "net.json")
    assert network.sensors == FEW_SENSORS
    assert_same_outputs(network, reference)


@pytest.mark.filterwarnings("ignore:datetime.datetime.utcnow")
@pytest.mark.parametrize("recurrent", [False, True])
def test_a_file_that_neat_python_exported_is_read(recurrent, tmp_path):
    _, reference = mutant(6, recurrent, Sensors())
    export_network_json(reference, str(tmp_path / "net.json"))
    assert_same_outputs(read_network(tmp_path / "net.json"), reference)


def test_in_a_match_the_network_reads_the_sensors_and_forgets_on_death():
    genome, reference = mutant(7, True, Sensors())
    fighter = replace(bot("network"), network=express(genome))
    match = stage([at(1000, 1000, bot=fighter)], [at(1500, 1000, health=9000)])
    agent = match.agents[0]
    for _ in range(5):
        match.step(2)
        toward, strafe, shoot, jump = reference.activate(list(agent.blackboard.activity[:60]))
        assert (agent.command.fire, agent.command.jump) == (shoot > 0, jump > 0)
        assert np.hypot(agent.command.move_x, agent.command.move_y) == pytest.approx(
            min(np.hypot(toward, strafe), 1)
        )
    assert agent.blackboard.activity[60:].any()
    agent.health, match.agents[1].alive, match.agents[1].respawn_at = 0, False, 99
    match.step(25)
    assert agent.alive
    assert not agent.blackboard.activity.any()
