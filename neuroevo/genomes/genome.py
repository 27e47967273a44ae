"""A genome packed as arrays, which is how it travels and is stored."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from arena import STANDARD, Range, Sensors

FIRST_HIDDEN_KEY = 1 << 16  # the keys below it are outputs, one module after another

NODE = np.dtype(
    [("key", "<i8"), ("bias", "<f8"), ("response", "<f8"), ("activation", "u1"), ("aggregation", "u1")]
)
LINK = np.dtype([("source", "<i8"), ("target", "<i8"), ("weight", "<f8"), ("enabled", "?")])


class GenomeSpec(BaseModel):
    """What a genome's input and output keys stand for, and how its network runs."""

    model_config = ConfigDict(frozen=True)

    sensors: Sensors = Sensors()
    outputs: tuple[str, ...] = STANDARD  # of each module; none, for a bot that has no network
    ranges: tuple[Range, ...] = ()  # of the numbers that are tuned
    recurrent: bool = True


@dataclass(frozen=True, eq=False)
class Genome:
    """The genes are sorted by key, because what mutation does depends on their order."""

    id: int
    spec: GenomeSpec
    nodes: NDArray[Any]
    links: NDArray[Any]
    numbers: tuple[float, ...] = ()

    @property
    def modules(self) -> int:
        return (len(self.nodes) - self.hidden_nodes) // max(len(self.spec.outputs), 1)

    @property
    def hidden_nodes(self) -> int:
        return int(np.count_nonzero(self.nodes["key"] >= FIRST_HIDDEN_KEY))

    @property
    def enabled_links(self) -> int:
        return int(np.count_nonzero(self.links["enabled"]))

    @property
    def output_keys(self) -> range:
        return range(len(self.spec.outputs) * self.modules)

    @property
    def sources(self) -> dict[int, list[int]]:
        """For each node, the nodes that feed it."""
        sources: dict[int, list[int]] = {key: [] for key in self.nodes["key"].tolist()}
        for source, target, *_ in self.links[self.links["enabled"] & (self.links["source"] >= 0)].tolist():
            sources[target].append(source)
        return sources

    @property
    def used_sources(self) -> dict[int, list[int]]:
        """Of only the nodes that can reach an output."""
        sources, used, needed = self.sources, {}, list(self.output_keys)
        while needed:
            if (key := needed.pop()) not in used:
                used[key] = sources[key]
                needed += sources[key]
        return used

    @property
    def phenotype(self) -> Hashable:
        """Without the genes that cannot reach an output, so that clones have the same."""
        nodes, links = self.nodes, self.links[self.links["enabled"]]
        if len(used := list(self.used_sources)) < len(nodes):
            nodes, links = nodes[np.isin(nodes["key"], used)], links[np.isin(links["target"], used)]
        return nodes.tobytes(), links.tobytes(), self.numbers


def firing_order(sources: Mapping[int, Iterable[int]]) -> list[int]:
    """Each of those nodes after its sources. Raises CycleError. The order decides how sums are rounded."""
    return [key for key in TopologicalSorter(sources).static_order() if key in sources]


def tidied(numbers: Iterable[float], ranges: Sequence[Range], digits: int = 4) -> tuple[float, ...]:
    """Within their ranges. Few digits read better in a bot's file."""
    pairs = zip(numbers, ranges, strict=True)
    return tuple(min(max(float(f"{value:.{digits}g}"), low), high) for value, (_, low, high) in pairs)
