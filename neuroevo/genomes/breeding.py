"""Making genomes with neat-python's operators, and making networks of them."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from neat.genome import DefaultGenomeConfig

from arena import ACTIVATIONS, AGGREGATIONS, Bot, Network, Node
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.genes import LinkGene, NeatGenome, NodeGene, StructuralInnovations, standard_normal
from neuroevo.genomes.genome import LINK, NODE, Genome, GenomeSpec, firing_order, tidied

WEIGHT_LIMIT = 30


class Offspring(NamedTuple):
    """All that decides a new genome."""

    id: int
    seed: int
    parents: tuple[Genome, ...]  # none in the initial population; of two, the fitter comes first


Candidate = Genome | Offspring
"""A genome, or one that is still to be bred, which a worker can then do."""


def breed(offspring: Offspring, spec: GenomeSpec, breeding: Breeding, start: Sequence[float] = ()) -> Genome:
    """`start` holds the numbers as the bot's file has them."""
    with _seeded(offspring.seed):
        network = _breed_network(offspring, spec, breeding) if spec.outputs else NeatGenome(offspring.id)
        numbers = _breed_numbers(offspring, spec, breeding, start)
    return replace(_pack(network, offspring.id, spec), numbers=numbers)


def _breed_network(offspring: Offspring, spec: GenomeSpec, breeding: Breeding) -> NeatGenome:
    parents = list(map(unpack if len(offspring.parents) == 1 else _unpack_to_read, offspring.parents))
    child = parents[0] if len(parents) == 1 else NeatGenome(offspring.id)
    if not parents:
        # Set to recurrent, neat-python would also give each output a link to itself.
        child.configure_new(neat_config(spec, breeding, False, 1))
        return child
    modules = offspring.parents[0].modules
    if len(parents) == 2:
        parents[0].fitness, parents[1].fitness = 1, 0
        # A child has only its fitter parent's links, so the slow search for cycles can find none.
        child.configure_crossover(*parents, neat_config(spec, breeding, True, modules))
        child.connections = dict(sorted(child.connections.items()))
    child.mutate(config := neat_config(spec, breeding, spec.recurrent, modules))
    if modules < breeding.modules and random.random() < breeding.add_module:
        child.duplicate_module(config, len(spec.outputs))
    return child


def _breed_numbers(
    offspring: Offspring, spec: GenomeSpec, breeding: Breeding, start: Sequence[float]
) -> tuple[float, ...]:
    """Each comes from either parent, and may take a step. Without parents, all step, from the start."""
    numbers = []
    for place, (_, low, high) in enumerate(spec.ranges):
        value = random.choice(offspring.parents).numbers[place] if offspring.parents else start[place]
        if not offspring.parents or random.random() < breeding.number_rate:
            value += standard_normal() * breeding.number_power * (high - low)
        numbers.append(value)
    return tidied(numbers, spec.ranges)


def to_bot(bot: Bot, genome: Genome) -> Bot:
    """The bot with this genome's network and numbers."""
    tuned = bot.with_numbers(genome.numbers) if genome.numbers else bot
    return replace(tuned, network=express(genome)) if genome.spec.outputs else tuned


def _pack(genome: NeatGenome, genome_id: int, spec: GenomeSpec) -> Genome:
    nodes = []
    for key, node in genome.nodes.items():
        kinds = ACTIVATIONS.index(node.activation), AGGREGATIONS.index(node.aggregation)
        nodes.append((key, node.bias, node.response, *kinds))
    links = [(*key, link.weight, link.enabled) for key, link in genome.connections.items()]
    return Genome(genome_id, spec, np.array(sorted(nodes), NODE), np.array(sorted(links), LINK))


def unpack(genome: Genome) -> NeatGenome:
    unpacked = NeatGenome(genome.id)
    for key, bias, response, activation, aggregation in genome.nodes.tolist():
        node = unpacked.nodes[key] = NodeGene(key)
        node.bias, node.response = bias, response
        node.activation, node.aggregation = ACTIVATIONS[activation], AGGREGATIONS[aggregation]
    number = StructuralInnovations.get_innovation_number
    unpacked.connections = {
        (source, target): LinkGene((source, target), number(source, target), weight, enabled)
        for source, target, weight, enabled in genome.links.tolist()
    }
    return unpacked


_unpack_to_read = lru_cache(maxsize=16)(unpack)  # crossover copies what it takes


def express(genome: Genome) -> Network:
    """The network that neat-python would build, less the nodes that cannot reach an output."""
    links: dict[int, list[tuple[int, float]]] = {key: [] for key in genome.nodes["key"].tolist()}
    for source, target, weight, _ in genome.links[genome.links["enabled"]].tolist():
        links[target].append((source, weight))
    spec, used = genome.spec, genome.used_sources
    # In a recurrent network, a node without inputs stays at 0.
    order = [key for key in sorted(used) if links[key]] if spec.recurrent else firing_order(used)
    nodes = {
        key: Node(key, ACTIVATIONS[activation], AGGREGATIONS[aggregation], bias, response, tuple(links[key]))
        for key, bias, response, activation, aggregation in genome.nodes.tolist()
    }
    ordered = tuple(nodes[key] for key in order)
    return Network(spec.sensors, spec.recurrent, ordered, None, spec.outputs, genome.modules)


@lru_cache(maxsize=32)
def neat_config(spec: GenomeSpec, breeding: Breeding, recurrent: bool, modules: int) -> Any:
    spread = breeding.initial_weight
    settings = {
        "num_inputs": len(spec.sensors.names),
        "num_outputs": len(spec.outputs) * modules,
        "num_hidden": 0,
        "feed_forward": str(not recurrent),
        "initial_connection": f"partial_direct {breeding.initial_links}",
        "single_structural_mutation": "false",  # left out, it would be on
        "conn_add_prob": breeding.add_link,
        "conn_delete_prob": breeding.remove_link,
        "node_add_prob": breeding.add_node,
        "node_delete_prob": breeding.remove_node,
        "compatibility_disjoint_coefficient": 1,
        "compatibility_weight_coefficient": 0.5,
        "enabled_default": "true",
        "enabled_mutate_rate": 0,
        "node_gene_type": NodeGene,
        "connection_gene_type": LinkGene,
        **_number("weight", 0, spread, breeding.weight_rate, breeding.weight_power),
        **_number("bias", 0, spread, breeding.bias_rate, breeding.weight_power),
        **_number("response", 1, 0, 0, 0),
    }
    for name, options in ("activation", breeding.activations), ("aggregation", breeding.aggregations):
        settings |= {f"{name}_options": " ".join(options), f"{name}_mutate_rate": breeding.function_rate}
    config = DefaultGenomeConfig(settings)
    config.innovation_tracker = StructuralInnovations()
    return config


def _number(name: str, centre: float, spread: float, rate: float, power: float) -> dict[str, Any]:
    settings = {
        "init_type": "uniform",
        "init_mean": centre,
        "init_stdev": spread / 2,  # its uniform draw spans two of these on each side
        "mutate_rate": rate,
        "mutate_power": power,
        "replace_rate": 0,
        "min_value": -WEIGHT_LIMIT,
        "max_value": WEIGHT_LIMIT,
    }
    return {f"{name}_{key}": value for key, value in settings.items()}


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """neat-python draws from the global generator, which belongs to whoever called us."""
    theirs = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(theirs)
