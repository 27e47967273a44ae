"""Telling which genomes make the same bot. It needs only their arrays, and not the engine."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from numpy.typing import NDArray

FIRST_HIDDEN_KEY = 1 << 16  # the keys below it are outputs, one module after another


def phenotype(nodes: NDArray[Any], links: NDArray[Any], numbers: Sequence[float]) -> Hashable:
    """A genome without the genes that cannot reach an output."""
    links = links[links["enabled"]]
    keys, targets = nodes["key"].tolist(), links["target"].tolist()
    inner = links[links["source"] >= 0][["source", "target"]].tolist()
    used = {key for key in keys if key < FIRST_HIDDEN_KEY}
    while further := {source for source, target in inner if target in used} - used:
        used |= further
    if len(used) < len(keys):
        nodes, links = nodes[[key in used for key in keys]], links[[key in used for key in targets]]
    return nodes.tobytes(), links.tobytes(), tuple(numbers)


def first_of_each(phenotypes: Iterable[Hashable]) -> list[int]:
    """The positions of those that are no clone of an earlier one."""
    firsts: dict[Hashable, int] = {}
    for place, each in enumerate(phenotypes):
        firsts.setdefault(each, place)
    return list(firsts.values())
