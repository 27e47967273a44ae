"""A drawing of a network, with its sensors named."""

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from arena import Network
from neuroevo.reports import colours
from neuroevo.reports.replay.network_layout import module_keys, place_nodes


def draw_network(network: Network, title: str) -> Figure:
    names = network.sensors.names
    places = place_nodes(network)
    rows = len(network.output_names) + network.modules
    figure = Figure(figsize=(9.5, max(0.16 * len(names), 0.24 * rows, 3) + 1), layout="constrained")
    axes = figure.add_subplot(xlim=(-0.27, 1.19), ylim=(1.02, -0.02), title=title)
    axes.axis("off")

    links = [
        (abs(weight), weight, source, node.key) for node in network.nodes for source, weight in node.links
    ]
    links = sorted(link for link in links if link[2] in places)  # the strongest are drawn last
    strengths = np.array([link[0] for link in links]) / (links[-1][0] or 1 if links else 1)
    shades = [
        to_rgba(colours.BLUE if weight > 0 else colours.VERMILION, 0.06 + 0.84 * strength**1.5)
        for (_, weight, _, _), strength in zip(links, strengths, strict=True)
    ]
    paths = [_path(places[source], places[target]) for _, _, source, target in links]
    axes.add_collection(LineCollection(paths, colors=shades, linewidths=0.3 + 2.5 * strengths))

    for key, (x, y) in places.items():
        is_output = 0 <= key < len(network.output_names)
        axes.plot(
            x,
            y,
            "o",
            markersize=4 if key < 0 else 11 if is_output else 8,
            color=colours.INK,
            markerfacecolor=colours.INK if key < 0 or is_output else "white",
        )
        if key < 0:
            axes.text(x - 0.012, y, names[-1 - key], ha="right", va="center", size=7.5)
        elif is_output:
            axes.text(x + 0.025, y, network.outputs[key % len(network.outputs)], va="center", size=11)
    for module, keys in enumerate(module_keys(network)):
        x, y = places[keys[0]]
        axes.text(x + 0.025, y - 1 / rows, f"Module {module + 1}", va="center", size=11, weight="bold")
    legend = [
        Line2D([], [], color=colours.BLUE, label="positive weight"),
        Line2D([], [], color=colours.VERMILION, label="negative weight"),
        Line2D(
            [], [], color=colours.INK, marker="o", markerfacecolor="white", linestyle="", label="hidden node"
        ),
    ]
    figure.legend(handles=legend, loc="outside lower center", ncols=3, frameon=False)
    return figure


def _path(start: tuple[float, float], end: tuple[float, float]) -> np.ndarray:
    """Straight if it runs forward. A link that runs back, or to its own node, loops round."""
    if start[0] < end[0]:
        return np.array([start, end])
    along = np.linspace(0, 1, 24)[:, None]
    out, back = np.add(start, (0.07, -0.05)), np.add(end, (-0.07, -0.05))
    return np.asarray(
        (1 - along) ** 3 * start
        + 3 * along * (1 - along) * ((1 - along) * out + along * back)
        + along**3 * end
    )
