"""Saving a policy that was trained elsewhere as an ordinary bot."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

import neuroevo
from arena import MAX_LINKS, MAX_NODES, RULES_VERSION, TANH_GAIN, Bot, Map, Node, Origin, unknown
from neuroevo.arguments import Argument
from neuroevo.config.bot_family import write_bot
from neuroevo.config.calls import Name, as_path, check_out_path
from neuroevo.config.origins import tag
from neuroevo.engines.episodes import LEARNER, Episodes
from neuroevo.evaluation.training import Floats
from neuroevo.storage.outputs import check_new, check_writable

_RESPONSES = {"tanh": 1 / TANH_GAIN, "relu": 1.0}  # so that each is the usual function


def save_policy(
    episodes: Episodes,
    layers: Iterable[tuple[ArrayLike, ArrayLike]],
    out: Name,
    activation: str,
    overwrite: bool,
    has_played: bool,
) -> Path:
    """One whose environment never played was trained elsewhere, so whom it met is unknown."""
    check_out_path(path := as_path("out", out), ".toml")
    check_writable(path.parent)
    for each in () if overwrite else (path, path.with_suffix(".json")):
        check_new("out", each, "Give another name, or overwrite=True")
    if activation not in _RESPONSES:
        raise Argument("activation").error(unknown("activation", str(activation), _RESPONSES))
    bot, spec, arrays = episodes.learner, episodes.config, _checked(layers, episodes)
    assert bot.network
    sources, nodes = [-1 - place for place in range(len(episodes.inputs))], list[Node]()
    for depth, (weights, biases) in enumerate(arrays, start=1):
        is_last, first = depth == len(arrays), len(bot.network.outputs) + len(nodes)
        keys = list(
            map(bot.network.outputs.index, episodes.actions) if is_last else range(first, first + len(biases))
        )
        kind, scale = ("identity", 1.0) if is_last else (activation, _RESPONSES[activation])
        for key, column, bias in zip(
            keys, (scale * weights).T.tolist(), (scale * biases).tolist(), strict=True
        ):
            nodes.append(Node(key, kind, "sum", bias, 1.0, tuple(zip(sources, column, strict=True))))
        sources = keys
    nodes += [node for node in bot.network.nodes if node.key not in sources]
    met: list[Bot | Map] = [
        *(episodes.partners or episodes.team),
        *(episodes.opponents or spec.opponents),
        *spec.maps,
    ]
    origin = Origin(
        version=neuroevo.__version__,
        command="vector_env",
        rules_version=RULES_VERSION,
        mode=spec.mode.name,
        rules=spec.rules.changes(),
        met=tuple(tag(each) for each in met if each != LEARNER) if has_played else None,
    )
    bot = replace(bot, network=replace(bot.network, nodes=tuple(nodes)), is_learner=False)
    write_bot(
        path, replace(bot.with_origin(origin), description="A policy that was trained in a vector_env.")
    )
    return path


def _checked(
    layers: Iterable[tuple[ArrayLike, ArrayLike]], episodes: Episodes
) -> list[tuple[Floats, Floats]]:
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
    links, nodes = (sum(each.size for each in part) for part in list(zip(*arrays, strict=True)) or ((), ()))
    if not (0 < links <= MAX_LINKS and nodes <= MAX_NODES):
        limits = f"1 to {MAX_LINKS:,} weights and up to {MAX_NODES} nodes"
        raise blamed.error(f"a bot has {limits}, not {links:,} and {nodes}.")
    return arrays
