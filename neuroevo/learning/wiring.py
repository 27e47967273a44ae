"""One order for the weights of related genomes, in which their matching genes line up."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena import SUM, TANH, TANH_GAIN
from neuroevo.genomes.breeding import WEIGHT_LIMIT
from neuroevo.genomes.genome import FIRST_HIDDEN_KEY, LINK, NODE, Genome, GenomeSpec, firing_order
from neuroevo.genomes.vectors import Vector

Weights = NDArray[np.float32]
Mask = NDArray[np.bool_]
Places = NDArray[np.int32]

DECIMALS = 5  # of a stored weight


class Scaling(NamedTuple):
    """Learning sees each input less its centre, and over its scale. A genome has that folded in."""

    centres: Vector
    scales: Vector


@dataclass(frozen=True)
class Wiring:
    """Every node hears every input. A vector has each node's links in turn, and then the biases."""

    inputs: int
    keys: tuple[int, ...]  # of the nodes, each after its sources
    inner: bytes  # a bit for each node and each source among the nodes

    @classmethod
    def of(cls, genomes: Sequence[Genome], new: Sequence[int] = ()) -> "Wiring":
        """With all the genes of those, and further hidden nodes that feed every output."""
        spec = genomes[0].spec
        sources = {key: set[int]() for key in new}
        for genome in genomes:
            for key, own in genome.sources.items():
                sources.setdefault(key, set()).update(own)
        for output in range(len(spec.outputs)):
            sources[output].update(new)
        return cls.joining(len(spec.sensors.names), {key: sorted(sources[key]) for key in sorted(sources)})

    @classmethod
    def joining(cls, inputs: int, sources: dict[int, list[int]]) -> "Wiring":
        keys = tuple(firing_order(sources))
        places, inner = {key: place for place, key in enumerate(keys)}, np.zeros((len(keys),) * 2, bool)
        for key, own in sources.items():
            inner[places[key], [places[each] for each in own]] = True
        return _interned(inputs, keys, np.packbits(inner).tobytes())

    def __reduce__(self) -> tuple[Any, ...]:
        return _interned, (self.inputs, self.keys, self.inner)

    @cached_property
    def ends(self) -> tuple[Places, Places]:
        """Each link's node, and its source: an input, or a node that is numbered on from those."""
        count = len(self.keys)
        inner = np.unpackbits(np.frombuffer(self.inner, np.uint8), count=count * count).reshape(count, count)
        targets, sources = np.nonzero(np.hstack([np.ones((count, self.inputs), np.uint8), inner]))
        return targets.astype(np.int32), sources.astype(np.int32)

    @property
    def links(self) -> int:
        return len(self.ends[0])

    @property
    def size(self) -> int:
        return self.links + len(self.keys)

    @cached_property
    def owners(self) -> Places:
        """The node of each entry."""
        return np.append(self.ends[0], np.arange(len(self.keys), dtype=np.int32))

    @cached_property
    def hidden(self) -> Mask:
        return np.array(self.keys) >= FIRST_HIDDEN_KEY

    def touching(self, nodes: Mask) -> Mask:
        """The entries of those nodes, and their links onward."""
        onward = np.append(np.zeros(self.inputs, bool), nodes)[self.ends[1]]
        return np.asarray(nodes[self.owners] | np.append(onward, np.zeros(len(nodes), bool)))

    def read(self, genome: Genome, scaling: Scaling) -> tuple[Weights, Mask]:
        """Its weights as learning sees them, and which of the genes it has."""
        links = genome.links[genome.links["enabled"]]
        raw, present = np.zeros(self.size), np.zeros(self.size, bool)
        targets, sources = self._places(links["target"]), links["source"]
        columns = np.where(sources < 0, -1 - sources, self.inputs + self._places(np.maximum(sources, 0)))
        width = self.inputs + len(self.keys)
        places = np.searchsorted(self.ends[0] * width + self.ends[1], targets * width + columns)
        nodes = self._places(genome.nodes["key"])
        responses = np.ones(len(self.keys))
        responses[nodes] = genome.nodes["response"]
        raw[places], raw[self.links + nodes] = links["weight"] * responses[targets], genome.nodes["bias"]
        present[places] = present[self.links + nodes] = True
        centres, scales = self._of_sources(scaling)
        raw[self.links :] += np.bincount(self.ends[0], raw[: self.links] * centres, len(self.keys))
        raw[: self.links] *= scales
        return (TANH_GAIN * raw).astype(np.float32), present

    def playable(self, weights: Weights, scaling: Scaling) -> Vector:
        """In the order of the `structure`'s own vector."""
        raw, (centres, scales) = weights.astype(float) / TANH_GAIN, self._of_sources(scaling)
        raw[: self.links] /= scales
        raw[self.links :] -= np.bincount(self.ends[0], raw[: self.links] * centres, len(self.keys))
        return np.asarray(np.clip(raw, -WEIGHT_LIMIT, WEIGHT_LIMIT)[self._order])

    def write(self, weights: Weights, present: Mask, scaling: Scaling, spec: GenomeSpec) -> Genome:
        raw = np.round(self.playable(weights, scaling), DECIMALS) + 0.0
        whole, kept = self.structure(spec), present[self._order]
        whole.links["weight"], whole.nodes["bias"] = raw[: self.links], raw[self.links :]
        return Genome(0, spec, whole.nodes[kept[self.links :]], whole.links[kept[: self.links]])

    def structure(self, spec: GenomeSpec) -> Genome:
        """A genome that has every gene."""
        nodes = np.array([(key, 0.0, 1.0, TANH, SUM) for key in sorted(self.keys)], NODE)
        links = np.zeros(self.links, LINK)
        links["source"], links["target"] = (each[self._order[: self.links]] for each in self._link_keys)
        links["enabled"] = True
        return Genome(0, spec, nodes, links, tuple(each.low for each in spec.ranges))

    def _of_sources(self, scaling: Scaling) -> tuple[Vector, Vector]:
        centres, scales = (
            np.append(each[: self.inputs], np.full(len(self.keys), of_nodes))[self.ends[1]]
            for each, of_nodes in zip(scaling, (0.0, 1.0), strict=True)
        )
        return centres, scales

    def _places(self, keys: NDArray[np.int64]) -> NDArray[np.int64]:
        order = np.argsort(self.keys)
        return order[np.searchsorted(self.keys, keys, sorter=order)]

    @cached_property
    def _link_keys(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        names = np.append(-1 - np.arange(self.inputs), self.keys)
        return names[self.ends[1]], names[self.inputs + self.ends[0]]

    @cached_property
    def _order(self) -> NDArray[np.int64]:
        """A genome's genes are sorted by their keys."""
        return np.append(np.lexsort(self._link_keys[::-1]), self.links + np.argsort(self.keys))


@lru_cache(maxsize=16)
def _interned(inputs: int, keys: tuple[int, ...], inner: bytes) -> Wiring:
    """So that a worker works out its arrays once."""
    return Wiring(inputs, keys, inner)
