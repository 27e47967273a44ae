"""Telling which genomes make the same bot. It needs only their arrays, and not the engine."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

FIRST_HIDDEN_KEY = 1 << 16  # the keys below it are outputs, one module after another


def phenotype(nodes: NDArray[Any], links: NDArray[Any], numbers: Sequence[float]) -> Hashable:
    """A genome without the genes that cannot reach an output."""
    links = links[links["enabled"]]
    used = nodes["key"][nodes["key"] < FIRST_HIDDEN_KEY]
    while len(further := np.setdiff1d(links["source"][np.isin(links["target"], used)], used)):
        used = np.concatenate([used, further])
    nodes, links = nodes[np.isin(nodes["key"], used)], links[np.isin(links["target"], used)]
    return nodes.tobytes(), links.tobytes(), tuple(numbers)


def first_of_each(phenotypes: Iterable[Hashable]) -> list[int]:
    """The positions of those that are no clone of an earlier one."""
    firsts: dict[Hashable, int] = {}
    for place, each in enumerate(phenotypes):
        firsts.setdefault(each, place)
    return list(firsts.values())
