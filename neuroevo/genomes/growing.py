"""Structural mutations that leave a network's behaviour as it was, so they need not survive selection."""

import random
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from arena import MAX_LINKS, MAX_NODES, SUM, TANH
from neuroevo.genomes.genome import LINK, NODE, Genome
from neuroevo.genomes.phenotypes import FIRST_HIDDEN_KEY
from neuroevo.seeds import stable_hash

FIRST_WEIGHT = 0.25  # at most, into a new node: enough that it senses something from the start


def fully_linked(genome: Genome) -> Genome:
    """With a link from each input to each output. Those that it lacked have no weight."""
    present = {(source, target) for source, target, *_ in genome.links.tolist()}
    ends = ((source, target) for source in _inputs(genome) for target in _outputs(genome))
    return _with_links(genome, ((*pair, 0.0) for pair in ends if pair not in present))


def with_node(genome: Genome, seed: int) -> Genome:
    """One more hidden node, which hears every input and has no say yet. As in NEAT, a seed names it."""
    rng, key = random.Random(seed), FIRST_HIDDEN_KEY + stable_hash(seed)
    links = [(source, key, rng.uniform(-FIRST_WEIGHT, FIRST_WEIGHT)) for source in _inputs(genome)]
    links += [(key, target, 0.0) for target in [*_outputs(genome), *[key] * genome.spec.recurrent]]
    if len(genome.nodes) >= MAX_NODES or len(genome.links) + len(links) > MAX_LINKS:
        return genome
    nodes = np.array(sorted([*genome.nodes.tolist(), (key, 0.0, 1.0, TANH, SUM)]), NODE)
    return _with_links(replace(genome, nodes=nodes), links)


def _inputs(genome: Genome) -> range:
    return range(-len(genome.spec.sensors.names), 0)


def _outputs(genome: Genome) -> range:
    return range(len(genome.spec.outputs) * genome.modules)


def _with_links(genome: Genome, links: Iterable[tuple[int, int, float]]) -> Genome:
    return replace(
        genome, links=np.array(sorted([*genome.links.tolist(), *((*each, True) for each in links)]), LINK)
    )
