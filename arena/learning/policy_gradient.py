"""The gradient of proximal policy optimization (Schulman and others, 2017), and its critic's."""

from arena.bots.exploration import CHANCES, DRAWS, MEANS, SURPRISES
from arena.jit import Float32, Int32, Table, compiled, entry, exp, rows
from arena.jit.lanes import WIDTH, Lanes, load, spread, store, where
from arena.jit.maths import decay
from arena.learning.backpropagation import TILE, Graph, backward, forward

CLIP = 0.2


class Head:
    """An output that was left to chance."""

    output: int
    node: int
    menu: int  # the same for the scores of one choice, which are side by side; 0 for steering


class Learner:
    policy: Graph
    critic: Graph  # its linear nodes are the values
    heads: Table[Head]
    steps: Table[Float32]  # rows, as `exploration` writes them
    width: int
    first_block: int
    outputs: int
    advantages: int  # a column for steering, one for choices, and then a return for each value
    noise: float
    temperature: float
    curiosity: float  # the worth of the choices' entropy
    tile: Table[Float32]
    slopes: Table[Float32]


@entry()
def appraise(learners: list[Learner], critic: list[Float32], values: list[Float32]) -> None:
    """Each step's values, in rows that fill whole tiles."""
    learner = learners[0]
    graph, tile, count = learner.critic, rows(learner.tile), learner.steps.length // learner.width
    kinds = graph.starts.length - 1 - graph.first_linear
    for first in range(0, count, TILE):
        for place in range(TILE):
            _gather(learner, min(first + place, count - 1), place, learner.first_block)
        forward(graph, critic, tile)
        for place in range(TILE):
            for kind in range(kinds):
                slot = graph.first_node + graph.first_linear + kind
                values[(first + place) * kinds + kind] = tile[slot * TILE + place]


@entry()
def look_ahead(surprises: list[float], seconds: list[float], reach: float, advantages: list[float]) -> None:
    """Add up each step's surprise and those after it, fading over `reach` seconds. Infinity ends a match."""
    kinds = len(surprises) // len(seconds)
    for step in range(len(seconds) - 1, -1, -1):
        fading = exp(-seconds[step] / reach)
        for place in range(step * kinds, (step + 1) * kinds):
            later = advantages[place + kinds] if place + kinds < len(advantages) else 0.0
            advantages[place] = surprises[place] + fading * later


@entry()
def discounts(seconds: list[float], horizon: float, out: list[float]) -> None:
    for step in range(len(seconds)):
        out[step] = exp(-seconds[step] / horizon)


@entry()
def add_gradient(
    learners: list[Learner], batch: list[Int32], weights: list[Float32], gradient: list[Float32]
) -> None:
    """Uphill, summed over a batch of whole tiles. The critic's weights follow the policy's."""
    learner = learners[0]
    policy, critic, tile, slopes = learner.policy, learner.critic, rows(learner.tile), rows(learner.slopes)
    middle = policy.sources.length + policy.starts.length - 1
    for first in range(0, len(batch), TILE):
        for place in range(TILE):
            _gather(learner, batch[first + place], place, learner.width)
        forward(policy, weights[:middle], tile)
        for lane in range(0, TILE, WIDTH):
            _policy_slopes(learner, lane)
        backward(policy, weights[:middle], tile, slopes, gradient[:middle])
        forward(critic, weights[middle:], tile)
        for node in range(critic.first_linear, critic.starts.length - 1):
            target = learner.advantages + 2 + node - critic.first_linear
            for lane in range(0, TILE, WIDTH):
                error = _column(learner, target, lane) - _column(learner, critic.first_node + node, lane)
                store(slopes, node * TILE + lane, error)
        backward(critic, weights[middle:], tile, slopes, gradient[middle:])


@compiled
def _gather(learner: Learner, step: int, place: int, columns: int) -> None:
    steps, tile = rows(learner.steps), rows(learner.tile)
    for column in range(columns):
        tile[column * TILE + place] = steps[step * learner.width + column]


@compiled
def _column(learner: Learner, slot: int, lane: int) -> Lanes:
    return load(rows(learner.tile), slot * TILE + lane)


@compiled
def _noted(learner: Learner, block: int, head: Head, lane: int) -> Lanes:
    return _column(learner, learner.first_block + block * learner.outputs + head.output, lane)


@compiled
def _shift(learner: Learner, head: Head, lane: int) -> Lanes:
    """How far the output has moved since the step was played."""
    return _column(learner, learner.policy.first_node + head.node, lane) - _noted(learner, MEANS, head, lane)


@compiled
def _policy_slopes(learner: Learner, lane: int) -> None:
    heads, start = rows(learner.heads), 0
    for end in range(1, len(heads) + 1):
        if end == len(heads) or heads[end].menu != heads[start].menu:
            if heads[start].menu:
                _choice_slopes(learner, heads[start:end], lane)
            else:
                _steering_slopes(learner, heads[start:end], lane)
            start = end


@compiled
def _steering_slopes(learner: Learner, heads: list[Head], lane: int) -> None:
    log_ratio, per_noise = spread(0.0), 1 / learner.noise
    for head in heads:
        shift = _shift(learner, head, lane) * per_noise * _noted(learner, CHANCES, head, lane)
        log_ratio += shift * (_noted(learner, DRAWS, head, lane) - 0.5 * shift)
    pull = _clipped(_exp(log_ratio), _column(learner, learner.advantages, lane)) * per_noise
    for head in heads:
        offset = _noted(learner, DRAWS, head, lane) - _shift(learner, head, lane) * per_noise
        slope = pull * offset * _noted(learner, CHANCES, head, lane)
        store(rows(learner.slopes), head.node * TILE + lane, slope)


@compiled
def _choice_slopes(learner: Learner, heads: list[Head], lane: int) -> None:
    """Rules whose scores do not read the network keep their odds."""
    slopes, sharpness = rows(learner.slopes), 1 / learner.temperature
    total = chosen = spread(1.0)
    for head in heads:
        gain = _exp(_shift(learner, head, lane) * sharpness)
        total += _noted(learner, CHANCES, head, lane) * (gain - 1)
        chosen += _noted(learner, DRAWS, head, lane) * (gain - 1)
        store(slopes, head.node * TILE + lane, _noted(learner, CHANCES, head, lane) * gain)
    pull = _clipped(chosen / total, _column(learner, learner.advantages + 1, lane))
    for head in heads:
        surplus = _noted(learner, DRAWS, head, lane) - load(slopes, head.node * TILE + lane) / total
        slope = pull * surplus + learner.curiosity * _noted(learner, SURPRISES, head, lane)
        store(slopes, head.node * TILE + lane, slope * sharpness)


@compiled
def _clipped(ratio: Lanes, advantage: Lanes) -> Lanes:
    """The slope of the objective in the logarithm of the ratio."""
    enough = ((advantage > 0) & (ratio > 1 + CLIP)) | ((advantage < 0) & (ratio < 1 - CLIP))
    return where(enough, spread(0.0), ratio * advantage)


@compiled
def _exp(x: Lanes) -> Lanes:
    """It levels off where a ratio is far beyond its clip."""
    small = decay(where(abs(x) < 5.0, abs(x), spread(5.0)))
    return where(x > 0, 1 / small, small)
