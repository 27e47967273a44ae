"""Any feed-forward network of tanh nodes, run forward and backward on a tile of steps at once.

A tile has a slot for each column of a step, and then for each node. A slot holds one number for each step.
"""

from arena.jit import Float32, Int32, Table, compiled, rows, subroutine
from arena.jit.lanes import WIDTH, Lanes, load, spread, store, sum_of
from arena.jit.maths import tanh_of_lanes

TILE = 4 * WIDTH


class Graph:
    """Its weights are those of each node's links in turn, and then the biases."""

    first_node: int  # a slot
    first_linear: int  # a node: from here on they have no tanh
    starts: Table[Int32]  # of each node's links, and then the end of all
    sources: Table[Int32]  # a slot for each link, which comes before its node's


Quad = tuple[Lanes, Lanes, Lanes, Lanes]


@compiled
def _load(tile: list[Float32], slot: int) -> Quad:
    at = slot * TILE
    return load(tile, at), load(tile, at + WIDTH), load(tile, at + 2 * WIDTH), load(tile, at + 3 * WIDTH)


@compiled
def _store(tile: list[Float32], slot: int, a: Lanes, b: Lanes, c: Lanes, d: Lanes) -> None:
    store(tile, slot * TILE, a)
    store(tile, slot * TILE + WIDTH, b)
    store(tile, slot * TILE + 2 * WIDTH, c)
    store(tile, slot * TILE + 3 * WIDTH, d)


@subroutine
def forward(graph: Graph, weights: list[Float32], tile: list[Float32]) -> None:
    starts, sources = rows(graph.starts), rows(graph.sources)
    for node in range(len(starts) - 1):
        a = b = c = d = spread(weights[len(sources) + node])
        for link in range(starts[node], starts[node + 1]):
            weight = spread(weights[link])
            e, f, g, h = _load(tile, sources[link])
            a, b, c, d = a + weight * e, b + weight * f, c + weight * g, d + weight * h
        if node < graph.first_linear:
            a, b, c, d = tanh_of_lanes(a), tanh_of_lanes(b), tanh_of_lanes(c), tanh_of_lanes(d)
        _store(tile, graph.first_node + node, a, b, c, d)


@subroutine
def backward(
    graph: Graph, weights: list[Float32], tile: list[Float32], slopes: list[Float32], gradient: list[Float32]
) -> None:
    """Add to the gradient. `slopes` is a tile of the nodes alone, with those of the outputs; it ends at 0."""
    starts, sources, zero = rows(graph.starts), rows(graph.sources), spread(0.0)
    for node in range(len(starts) - 2, -1, -1):
        a, b, c, d = _load(slopes, node)
        _store(slopes, node, zero, zero, zero, zero)
        if node < graph.first_linear:
            e, f, g, h = _load(tile, graph.first_node + node)
            a, b, c, d = a * (1 - e * e), b * (1 - f * f), c * (1 - g * g), d * (1 - h * h)
        gradient[len(sources) + node] += sum_of((a + b) + (c + d))
        for link in range(starts[node], starts[node + 1]):
            source = sources[link]
            e, f, g, h = _load(tile, source)
            gradient[link] += sum_of((a * e + b * f) + (c * g + d * h))
            if source >= graph.first_node:
                weight, earlier = spread(weights[link]), source - graph.first_node
                e, f, g, h = _load(slopes, earlier)
                _store(slopes, earlier, e + weight * a, f + weight * b, g + weight * c, h + weight * d)
