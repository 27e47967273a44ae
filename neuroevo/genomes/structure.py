"""A genome's structure: blank, taken from an earlier network, or grown without a change of behaviour."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from arena import ACTIVATIONS, AGGREGATIONS, MAX_LINKS, MAX_NODES, SUM, TANH, Network
from neuroevo.genomes.genome import FIRST_HIDDEN_KEY, LINK, NODE, Genome, GenomeSpec
from neuroevo.seeds import stable_hash

FIRST_WEIGHT = 0.25  # at most, into a new node: enough that it senses something from the start


def blank(numbers: Sequence[float], spec: GenomeSpec) -> Genome:
    """Outputs without links or biases, and the numbers as the bot's file has them."""
    nodes = [(key, 0.0, 1.0, TANH, SUM) for key in range(len(spec.outputs))]
    return Genome(0, spec, np.array(nodes, NODE), np.empty(0, LINK), tuple(numbers))


def adopt(network: Network | None, numbers: Mapping[str, float], spec: GenomeSpec) -> Genome:
    """Inputs, outputs and numbers are matched by name, and a new input or output starts without links.

    Raises ValueError with advice.
    """
    tuned = tuple(min(max(numbers[name], low), high) for name, low, high in spec.ranges)
    bare = blank(tuned, spec)
    if not spec.outputs:
        return bare
    if network is None:
        raise ValueError("has no network to start from. Name a run or a bot that has one")
    if network.recurrent != spec.recurrent:
        raise ValueError(f"needs breeding.recurrent = {str(network.recurrent).lower()}, as its network has")
    if network.modules > 1 and "preference" not in spec.outputs:
        raise ValueError(f"has {network.modules} modules. Set breeding.modules to at least that")

    inputs, width = spec.sensors.names, len(spec.outputs)
    keys = {
        -1 - old: -1 - inputs.index(name) for old, name in enumerate(network.sensors.names) if name in inputs
    }
    for module in range(network.modules):
        for place, name in enumerate(network.outputs):
            if name in spec.outputs:
                keys[module * len(network.outputs) + place] = module * width + spec.outputs.index(name)
    for node in network.nodes:
        if node.key >= len(network.output_names):  # other programs number hidden nodes from just above
            keys[node.key] = node.key if node.key >= FIRST_HIDDEN_KEY else FIRST_HIDDEN_KEY + node.key

    nodes = {key: (key, 0.0, 1.0, TANH, SUM) for key in range(width * network.modules)}
    links: dict[tuple[int, int], float] = {}
    for node in (each for each in network.nodes if each.key in keys):
        kinds = ACTIVATIONS.index(node.activation), AGGREGATIONS.index(node.aggregation)
        nodes[keys[node.key]] = keys[node.key], node.bias, node.response, *kinds
        links |= {(keys[source], keys[node.key]): weight for source, weight in node.links if source in keys}
    wired = [(*ends, weight, True) for ends, weight in sorted(links.items())]
    return replace(bare, nodes=np.array(sorted(nodes.values()), NODE), links=np.array(wired, LINK))


def fully_linked(genome: Genome) -> Genome:
    """With a link from each input to each output. Those that it lacked have no weight."""
    present = {(source, target) for source, target, *_ in genome.links.tolist()}
    ends = ((source, target) for source in _inputs(genome) for target in genome.output_keys)
    return _with_links(genome, ((*pair, 0.0) for pair in ends if pair not in present))


def with_node(genome: Genome, seed: int) -> Genome:
    """One more hidden node, which hears every input and has no say yet. As in NEAT, a seed names it."""
    rng, key = random.Random(seed), FIRST_HIDDEN_KEY + stable_hash(seed)
    links = [(source, key, rng.uniform(-FIRST_WEIGHT, FIRST_WEIGHT)) for source in _inputs(genome)]
    links += [(key, target, 0.0) for target in [*genome.output_keys, *[key] * genome.spec.recurrent]]
    if len(genome.nodes) >= MAX_NODES or len(genome.links) + len(links) > MAX_LINKS:
        return genome
    nodes = np.array(sorted([*genome.nodes.tolist(), (key, 0.0, 1.0, TANH, SUM)]), NODE)
    return _with_links(replace(genome, nodes=nodes), links)


def _inputs(genome: Genome) -> range:
    return range(-len(genome.spec.sensors.names), 0)


def _with_links(genome: Genome, links: Iterable[tuple[int, int, float]]) -> Genome:
    genes = [*genome.links.tolist(), *((*each, True) for each in links)]
    return replace(genome, links=np.array(sorted(genes), LINK))
