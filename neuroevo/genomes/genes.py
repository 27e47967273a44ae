"""neat-python's genes and genome, changed only so that breeding is a pure function of parents and seed."""

import itertools
import math
import random
from typing import Any

import neat
from neat.attributes import BoolAttribute, FloatAttribute, StringAttribute
from neat.genes import DefaultConnectionGene, DefaultNodeGene

from arena import MAX_LINKS, MAX_NODES, log
from neuroevo.genomes.genome import FIRST_HIDDEN_KEY
from neuroevo.seeds import stable_hash


def standard_normal() -> float:
    """By Marsaglia's polar method. `random.gauss` would use the platform's log and cos."""
    while True:
        x, y = random.uniform(-1, 1), random.uniform(-1, 1)
        if 0 < (square := x * x + y * y) < 1:
            return x * math.sqrt(-2 * log(square) / square)


class PortableFloat(FloatAttribute):
    def mutate_value(self, value: float, config: Any) -> float:
        mutates = random.random() < getattr(config, self.mutate_rate_name)
        return self.stepped(value, config) if mutates else value

    def stepped(self, value: float, config: Any) -> float:
        return float(self.clamp(value + standard_normal() * getattr(config, self.mutate_power_name), config))


class NodeGene(DefaultNodeGene):
    time_constant = 1.0  # only continuous-time networks use it
    _gene_attributes = (
        PortableFloat("bias"),
        PortableFloat("response"),
        StringAttribute("activation"),
        StringAttribute("aggregation"),
    )


class LinkGene(DefaultConnectionGene):
    """Links are most of a genome, so neat-python's generic methods are spelt out. A test compares them."""

    _gene_attributes = (PortableFloat("weight"), BoolAttribute("enabled"))

    def __init__(
        self, key: tuple[int, int], innovation: int, weight: float = 0, enabled: bool = True
    ) -> None:
        self.key, self.innovation, self.weight, self.enabled = key, innovation, weight, enabled

    def mutate(self, config: Any) -> None:
        if random.random() < config.weight_mutate_rate:
            self.weight = self._gene_attributes[0].stepped(self.weight, config)

    def crossover(self, other: "LinkGene") -> "LinkGene":
        weight = self.weight if random.random() > 0.5 else other.weight
        enabled = self.enabled if random.random() > 0.5 else other.enabled
        disabled = not (self.enabled and other.enabled) and random.random() < 0.75
        return LinkGene(self.key, self.innovation, weight, enabled and not disabled)


class StructuralInnovations:
    """Numbers a link by its two ends, so that workers agree without sharing a counter."""

    @staticmethod
    def get_innovation_number(source: int, target: int, _mutation: str = "") -> int:
        # Python hashes an integer by its value modulo 2**61 - 1, the same in every process.
        return (source << 64) + target


class NeatGenome(neat.DefaultGenome):
    def mutate_add_node(self, config: Any) -> None:
        """Split a link with a node that is named after it, so that the same split always lines up."""
        if not self.connections or self._is_full():
            return
        split = random.choice(list(self.connections.values()))
        source, target = split.key
        keys = (FIRST_HIDDEN_KEY + stable_hash(source, target, repeat) for repeat in itertools.count())
        key = next(key for key in keys if key not in self.nodes)
        self.nodes[key] = self.create_node(config, key)
        self.nodes[key].bias = 0.0
        split.enabled = False
        self.add_connection(config, source, key, 1.0, True)
        self.add_connection(config, key, target, split.weight, True)

    def mutate_add_connection(self, config: Any) -> None:
        if not self._is_full():
            super().mutate_add_connection(config)

    def duplicate_module(self, config: Any, width: int) -> None:
        """MM-NEAT's MM(D): a copy of one module's incoming links, with one random link to its preference.

        Each module has `width` outputs, of which the preference is the last.
        """
        count = len(config.output_keys)
        original = width * random.randrange(count // width)
        targets = range(original, original + width - 1)
        copied = [link for link in self.connections.values() if link.key[1] in targets]
        if len(self.nodes) + width > MAX_NODES or len(self.connections) + len(copied) >= MAX_LINKS:
            return
        for place in range(width):
            self.nodes[count + place] = self.nodes[original + place].copy()
            self.nodes[count + place].key = count + place
        for link in copied:
            source, target = link.key
            self.add_connection(config, source, target - original + count, link.weight, link.enabled)
        preference = count + width - 1
        self.add_connection(config, random.choice(config.input_keys), preference, random.uniform(-1, 1), True)

    def _is_full(self) -> bool:
        return len(self.nodes) >= MAX_NODES or len(self.connections) + 2 > MAX_LINKS
