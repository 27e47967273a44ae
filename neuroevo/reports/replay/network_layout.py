"""Where the nodes of a network stand in a drawing, and what they are called there."""

import numpy as np

from arena import MAX_WEAPONS, SCORE, SENSED_WEAPONS, GameRules, Network

Places = dict[int, tuple[float, float]]
"""By key, from 0 to 1 across and down."""


def weapon_labels(rules: GameRules) -> dict[str, str]:
    """The game's own words for what stands for a weapon's slot: an input, or a menu's rule and its score."""
    own = [*rules.weapons, *["nothing"] * MAX_WEAPONS]
    labels = {f"holding_{usual}": f"holding_{name}" for usual, name in zip(SENSED_WEAPONS, own, strict=False)}
    for slot, name in enumerate(own[:MAX_WEAPONS], start=1):
        labels |= {f"weapon_{slot}": name, f"weapon_{slot}{SCORE}": name + SCORE}
    return labels


def name_nodes(network: Network, rules: GameRules) -> dict[int, str]:
    """By key, its inputs and outputs."""
    names = {-1 - index: name for index, name in enumerate(network.sensors.names)}
    names |= dict(enumerate(network.outputs * network.modules))
    labels = weapon_labels(rules)
    return {key: labels.get(name, name) for key, name in names.items()}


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
