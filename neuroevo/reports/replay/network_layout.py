"""Where the nodes of a network stand in a drawing."""

import numpy as np

from arena import Network

Places = dict[int, tuple[float, float]]
"""By key, from 0 to 1 across and down."""


def module_keys(network: Network) -> list[range]:
    """The outputs of each module, or nothing if there is only one."""
    size = len(network.outputs)
    modules = [range(module * size, (module + 1) * size) for module in range(network.modules)]
    return modules if len(modules) > 1 else []


def place_nodes(network: Network) -> Places:
    """Hidden nodes stand in columns by their distance from an output, each near the height of its sources."""
    inputs = len(network.sensors.names)
    places = {-1 - index: (0.0, (index + 0.5) / inputs) for index in range(inputs)}
    sources = {node.key: [source for source, _ in node.links] for node in network.nodes}
    columns = [list(range(len(network.output_names)))]
    placed = set(columns[0])
    while column := sorted(
        {key for node in columns[-1] for key in sources.get(node, []) if key in sources} - placed
    ):
        columns.append(column)
        placed.update(column)
    if loose := sorted(sources.keys() - placed):
        columns.append(loose)
    for depth, column in reversed(list(enumerate(columns))):
        if depth:
            heights = {key: [places.get(each, (0, 0.5))[1] for each in sources[key]] for key in column}
            column.sort(key=lambda key: float(np.mean(heights[key] or [0.5])))
        places |= {
            key: (1 - depth / len(columns), (rank + 0.5) / len(column)) for rank, key in enumerate(column)
        }
    rows = len(network.output_names) + network.modules
    for module, keys in enumerate(module_keys(network)):  # each has a row above it for its name
        places |= {key: (1.0, (key + module + 1.5) / rows) for key in keys}
    return places
