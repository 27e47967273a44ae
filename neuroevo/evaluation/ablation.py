"""Bots with a part of their network taken away."""

import itertools
from collections.abc import Mapping
from dataclasses import replace

from arena import Bot, Network, Node


def input_groups(network: Network) -> dict[str, list[str]]:
    """The names of each group's inputs. An expression of the user's is a group of its own."""
    sensors = network.sensors
    own = {f"({text})": [f"({text})"] for text in sensors.expressions}
    return {group: sensors.names_in(group) for group in sensors.groups} | own


def blanked(bot: Bot, network: Network, group: str) -> Bot | None:
    """It plays as if that group's inputs were all 0. None if the network does not read them."""
    groups, start = input_groups(network), 0
    for name in itertools.takewhile(lambda name: name != group, groups):
        start += len(groups[name])
    keys = {-1 - place for place in range(start, start + len(groups[group]))}
    nodes = tuple(
        node._replace(
            links=tuple((source, 0.0 if source in keys else weight) for source, weight in node.links)
        )
        for node in network.nodes
    )
    return (
        None
        if nodes == network.nodes
        else replace(bot, name=f"without {group}", network=replace(network, nodes=nodes))
    )


def averaged(bot: Bot, network: Network, means: Mapping[str, float]) -> Bot:
    """Its network gives these outputs, whatever it senses."""
    nodes = (
        Node(key, "identity", "sum", means.get(name, 0.0), 1.0, ())
        for key, name in enumerate(network.outputs)
    )
    constant = replace(network, nodes=tuple(nodes), recurrent=False, modules=1)
    return replace(bot, name="without its network", network=constant)
