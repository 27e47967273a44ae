"""A genome as one vector: its links' weights, then its biases, then its tuned numbers."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from arena import Bot, VectorBot
from neuroevo.genomes.breeding import WEIGHT_LIMIT, express
from neuroevo.genomes.genome import Genome

Vector = NDArray[np.float64]


def weight_count(genome: Genome) -> int:
    """Biases included."""
    return len(genome.links) + len(genome.nodes)


def to_vector(genome: Genome) -> Vector:
    return np.concatenate([genome.links["weight"], genome.nodes["bias"], genome.numbers])


def with_vector(genome: Genome, vector: Vector) -> Genome:
    links, nodes = genome.links.copy(), genome.nodes.copy()
    links["weight"], nodes["bias"], numbers = np.split(vector, [len(links), weight_count(genome)])
    return replace(genome, links=links, nodes=nodes, numbers=tuple(numbers.tolist()))


def bounds(genome: Genome) -> tuple[Vector, Vector]:
    """The least vector, and the greatest."""
    limits, ranges = np.full(weight_count(genome), float(WEIGHT_LIMIT)), genome.spec.ranges
    lows, highs = [each.low for each in ranges], [each.high for each in ranges]
    return np.append(-limits, lows), np.append(limits, highs)


def entry_names(genome: Genome) -> list[str]:
    spec, outputs = genome.spec, genome.output_keys
    hidden = [key for key in genome.nodes["key"].tolist() if key not in outputs]
    names = {-1 - place: name for place, name in enumerate(spec.sensors.names)}
    names |= {key: f"hidden {number}" for number, key in enumerate(hidden, start=1)}
    for key in outputs:
        module, place = divmod(key, len(spec.outputs))
        names[key] = spec.outputs[place] + (f" {module + 1}" if module else "")
    return [
        *(f"{names[source]} -> {names[target]}" for source, target, *_ in genome.links.tolist()),
        *(f"bias of {names[key]}" for key in genome.nodes["key"].tolist()),
        *(each.name for each in spec.ranges),
    ]


def vector_bot(bot: Bot, genome: Genome) -> VectorBot:
    """It can play any vector of a genome that has this structure."""
    marked = with_vector(genome, np.arange(1.0, len(to_vector(genome)) + 1))
    network = express(marked) if genome.spec.outputs else None
    return VectorBot(bot, network, weight_count(genome), tuned=bool(genome.numbers))
