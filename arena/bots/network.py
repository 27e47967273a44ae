"""A network, where it comes from, and the arrays that it compiles to."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.bots.brain import MAX_NEURONS, Bundle, Feed, Neuron, Synapse
from arena.bots.neurons import ACTIVATIONS, AGGREGATIONS, IDENTITY, SUM, TANH
from arena.bots.origin import Origin
from arena.bots.outputs import NAMES, STANDARD
from arena.bots.sensor_choice import Sensors
from arena.jit import array_of, layout
from arena.jit.lanes import WIDTH

MAX_NODES = 800  # leaves room in MAX_NEURONS for the most inputs that `Sensors` allows
MAX_LINKS = 20_000


class Node(NamedTuple):
    key: int
    activation: str
    aggregation: str
    bias: float
    response: float
    links: tuple[tuple[int, float], ...]  # (source key, weight)


@dataclass(frozen=True)
class Network:
    """As in neat-python, the inputs have the keys -1, -2, ... and the outputs 0, 1, ..."""

    sensors: Sensors
    recurrent: bool
    nodes: tuple[Node, ...]  # unless it is recurrent, each comes after its sources
    origin: Origin | None = None
    outputs: tuple[str, ...] = STANDARD  # of each module, one module after another
    modules: int = 1

    @property
    def output_names(self) -> list[str]:
        """By key."""
        suffixes = [f"_{module + 1}" for module in range(self.modules)] if self.modules > 1 else [""]
        return [name + suffix for suffix in suffixes for name in self.outputs]

    @property
    def slots(self) -> dict[int, int]:
        """Each key's place in `Blackboard.activity`: the inputs, then the nodes."""
        keys = [*range(-1, -1 - len(self.sensors.names), -1), *(node.key for node in self.nodes)]
        return {key: slot for slot, key in enumerate(keys)}

    def tables(self, scores: tuple[str, ...] = ()) -> dict[str, NDArray[Any]]:
        """The arrays that a `Brain` record needs to run this network, with rules that read these `scores`."""
        slots = self.slots
        silent = len(slots)  # stands for every node that is named but never computed
        if silent >= MAX_NEURONS:
            raise ValueError(f"a network can have at most {MAX_NEURONS - 1} inputs and nodes")
        neurons: list[Any] = []
        synapses: list[tuple[int, float]] = []
        for node in self.nodes:
            kinds = ACTIVATIONS.index(node.activation), AGGREGATIONS.index(node.aggregation)
            span = len(synapses), len(synapses) + len(node.links)
            neurons.append((*kinds, node.bias, node.response, span))
            synapses += [(slots.get(source, silent), weight) for source, weight in node.links]
        neurons.append((IDENTITY, SUM, 0.0, 0.0, (0, 0)))
        keys = [
            module * len(self.outputs) + self.outputs.index(name) if name in self.outputs else None
            for module in range(self.modules)
            for name in NAMES + scores
        ]
        each, links = array_of(Neuron, neurons), array_of(Synapse, synapses)
        return _bundled(each[:-1], links, len(self.sensors.names), self.recurrent) | {
            "neurons": each,
            "synapses": links,
            "outputs": array_of(int, [silent if key is None else slots.get(key, silent) for key in keys]),
        }


def _bundled(
    neurons: NDArray[Any], synapses: NDArray[Any], inputs: int, recurrent: bool
) -> dict[str, NDArray[Any]]:
    """The `bundles` and `feeds` of a `Brain`, or nothing if a neuron is of another kind or there is no room.

    A link that is missing counts as a weight of 0, which is safe only because tanh is never infinite.
    """
    feeds_none = ~np.isin(inputs + np.arange(len(neurons)), synapses["source"])
    linear = (neurons["activation"] == IDENTITY) & feeds_none
    usual = (linear | (neurons["activation"] == TANH)).all() and (neurons["aggregation"] == SUM).all()
    if not (usual and 0 < len(neurons) <= MAX_NEURONS - WIDTH - inputs):
        return {}
    spans, sources = neurons["synapses"], synapses["source"]
    targets = np.repeat(np.arange(len(neurons)), spans["end"] - spans["start"])
    firsts = (
        np.arange(0, len(neurons), WIDTH) if recurrent else _layers(len(neurons), sources - inputs, targets)
    )
    bundle_of = np.searchsorted(firsts, np.arange(len(neurons)), "right") - 1
    lane_of = np.arange(len(neurons)) - firsts[bundle_of]

    known = inputs + len(neurons) + 1
    fed = np.zeros((len(firsts), known + 3), bool)
    fed[bundle_of[targets], sources] = True
    fed[:, known:] = np.arange(3) < -fed.sum(axis=1, keepdims=True) % 4  # feeds with no weights fill it up
    counted = np.cumsum(fed).reshape(fed.shape)
    feeds = np.zeros(counted[-1, -1], layout(Feed))
    feed_sources = (np.nonzero(fed)[1] % known).astype(np.int32)
    places = counted[bundle_of[targets], sources] - 1, lane_of[targets]
    np.add.at(feeds["weights"], places, synapses["weight"])

    bundles = np.zeros(len(firsts), layout(Bundle))
    bundles["biases"][bundle_of, lane_of] = neurons["bias"]
    bundles["responses"][bundle_of, lane_of] = neurons["response"]
    bundles["linear"][bundle_of, lane_of] = linear
    bundles["first"] = inputs + firsts
    bundles["feeds"]["start"][1:], bundles["feeds"]["end"] = counted[:-1, -1], counted[:, -1]
    return {"bundles": bundles, "feeds": feeds, "feed_sources": feed_sources}


def _layers(count: int, sources: NDArray[Any], targets: NDArray[Any]) -> NDArray[Any]:
    """Where each bundle of a feed-forward network starts, so that no neuron needs another of its own."""
    latest = np.full(count, -1)
    np.maximum.at(latest, targets, np.where(sources < count, sources, -1))
    firsts = [0]
    for neuron, needed in enumerate(latest.tolist()):
        if needed >= firsts[-1] or neuron == firsts[-1] + WIDTH:
            firsts.append(neuron)
    return np.array(firsts)
