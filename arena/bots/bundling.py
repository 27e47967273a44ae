"""Regrouping a network's neurons into bundles, which the engine computes as lanes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bots.brain import MAX_NEURONS, Bundle, Feed
from arena.bots.neurons import SUM, TANH
from arena.jit import layout
from arena.jit.lanes import WIDTH


def bundled(
    neurons: NDArray[Any], synapses: NDArray[Any], inputs: int, recurrent: bool
) -> dict[str, NDArray[Any]]:
    """The `bundles` and `feeds` of a `Brain`, or nothing if a neuron is of another kind or there is no room.

    A link that is missing counts as a weight of 0, which is safe only because tanh is never infinite.
    """
    usual = (neurons["activation"] == TANH).all() and (neurons["aggregation"] == SUM).all()
    if not (usual and 0 < len(neurons) <= MAX_NEURONS - WIDTH - inputs):
        return {}
    spans, sources = neurons["synapses"], synapses["source"]
    targets = np.repeat(np.arange(len(neurons)), spans["end"] - spans["start"])
    firsts = (
        np.arange(0, len(neurons), WIDTH) if recurrent else _layers(len(neurons), sources - inputs, targets)
    )
    bundle_of = np.searchsorted(firsts, np.arange(len(neurons)), "right") - 1
    lane_of = np.arange(len(neurons)) - firsts[bundle_of]

    fed = np.zeros((len(firsts), inputs + len(neurons) + 2), bool)
    fed[bundle_of[targets], sources] = True
    fed[:, -1] = fed.sum(axis=1) % 2  # a feed with no weights makes the number even
    counted = np.cumsum(fed).reshape(fed.shape)
    feeds = np.zeros(counted[-1, -1], layout(Feed))
    feeds["source"] = np.nonzero(fed)[1] % (fed.shape[1] - 1)
    places = counted[bundle_of[targets], sources] - 1, lane_of[targets]
    np.add.at(feeds["weights"], places, synapses["weight"])

    bundles = np.zeros(len(firsts), layout(Bundle))
    bundles["biases"][bundle_of, lane_of] = neurons["bias"]
    bundles["responses"][bundle_of, lane_of] = neurons["response"]
    bundles["first"] = inputs + firsts
    bundles["feeds"]["start"][1:], bundles["feeds"]["end"] = counted[:-1, -1], counted[:, -1]
    return {"bundles": bundles, "feeds": feeds}


def _layers(count: int, sources: NDArray[Any], targets: NDArray[Any]) -> NDArray[Any]:
    """Where each bundle of a feed-forward network starts, so that no neuron needs another of its own."""
    latest = np.full(count, -1)
    np.maximum.at(latest, targets, np.where(sources < count, sources, -1))
    firsts = [0]
    for neuron, needed in enumerate(latest.tolist()):
        if needed >= firsts[-1] or neuron == firsts[-1] + WIDTH:
            firsts.append(neuron)
    return np.array(firsts)
