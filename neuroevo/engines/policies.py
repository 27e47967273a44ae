"""A policy that was trained elsewhere, as an ordinary bot."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

import neuroevo
from arena import MAX_LINKS, MAX_NODES, RULES_VERSION, TANH_GAIN, Bot, Node, Origin, unknown
from neuroevo.arguments import Argument
from neuroevo.config.origins import tag
from neuroevo.engines.episodes import LEARNER, Episodes
from neuroevo.evaluation.training import Floats

_RESPONSES = {"tanh": 1 / TANH_GAIN, "relu": 1.0}  # so that each is the usual function

Layers = Iterable[tuple[ArrayLike, ArrayLike]]


def policy_bot(episodes: Episodes, layers: Layers, activation: str, has_played: bool) -> Bot:
    """One whose environment never played was trained elsewhere, so whom it met is unknown."""
    if str(activation) not in _RESPONSES:
        raise Argument("activation").error(unknown("activation", str(activation), _RESPONSES))
    bot, spec, arrays = episodes.learner, episodes.config, _checked(layers, episodes)
    assert bot.network
    sources, nodes = [-1 - place for place in range(len(episodes.inputs))], list[Node]()
    *hidden, last = arrays
    for weights, biases in hidden:
        first, scale = len(bot.network.outputs) + len(nodes), _RESPONSES[activation]
        keys = list(range(first, first + len(biases)))
        nodes += _layer(keys, activation, sources, scale * weights, scale * biases)
        sources = keys
    keys = list(map(bot.network.outputs.index, episodes.actions))
    nodes += _layer(keys, "identity", sources, *last)
    nodes += [node for node in bot.network.nodes if node.key not in keys]
    met = (episodes.partners or episodes.team) + (episodes.opponents or spec.opponents) + spec.maps
    origin = Origin(
        version=neuroevo.__version__,
        command="vector_env",
        rules_version=RULES_VERSION,
        mode=spec.mode.name,
        rules=spec.rules.changes(),
        met=tuple(tag(each) for each in met if each != LEARNER) if has_played else None,
    )
    bot = replace(bot, network=replace(bot.network, nodes=tuple(nodes)), is_learner=False)
    return replace(bot.with_origin(origin), description="A policy that was trained in a vector_env.")


def _layer(keys: list[int], kind: str, sources: list[int], weights: Floats, biases: Floats) -> Iterator[Node]:
    for key, column, bias in zip(keys, weights.T.tolist(), biases.tolist(), strict=True):
        yield Node(key, kind, "sum", bias, 1.0, tuple(zip(sources, column, strict=True)))


def _checked(layers: Layers, episodes: Episodes) -> list[tuple[Floats, Floats]]:
    blamed, width = Argument("layers"), len(episodes.inputs)
    try:
        arrays = [(np.array(weights, float), np.array(biases, float)) for weights, biases in layers]
    except (TypeError, ValueError):
        raise blamed.error("should be pairs of weights and biases, as arrays of numbers.") from None
    for number, (weights, biases) in enumerate(arrays, start=1):
        size = len(episodes.actions) if number == len(arrays) else biases.size
        if (weights.shape, biases.shape) != ((width, size), (size,)):
            shapes = f"{(width, size)} and {(size,)}, not {weights.shape} and {biases.shape}"
            raise blamed.error(f"layer {number} should have the shapes {shapes}.")
        if not (abs(np.append(weights, biases)) < 1e6).all():
            raise blamed.error(f"layer {number} has a number that is NaN, or past a million.")
        width = size
    links, nodes = sum(weights.size for weights, _ in arrays), sum(biases.size for _, biases in arrays)
    if not (0 < links <= MAX_LINKS and nodes <= MAX_NODES):
        limits = f"1 to {MAX_LINKS:,} weights and up to {MAX_NODES} nodes"
        raise blamed.error(f"a bot has {limits}, not {links:,} and {nodes}.")
    return arrays
