"""Running a compiled network, with neat-python's activations and aggregations."""

from collections.abc import Callable

from arena.bots.blackboard import Workspace
from arena.bots.brain import Brain, Feed, Neuron, Synapse
from arena.jit import clamp, compiled, exp, log, maths, rows, square, subroutine, switch
from arena.jit.lanes import WIDTH, Lanes, load, spread, store, where

TANH_GAIN = 2.5

# Genome archives store positions in these two lists, so a new name goes last.
_ACTIVATIONS: dict[str, Callable[[float], float]] = {
    "tanh": lambda z: maths.tanh(TANH_GAIN * z),
    "sigmoid": lambda z: 1 / (1 + exp(-clamp(5 * z, -60.0, 60.0))),
    "relu": lambda z: max(z, 0.0),
    "identity": lambda z: z,
    "clamped": lambda z: clamp(z, -1.0, 1.0),
    "sin": lambda z: maths.sin(clamp(5 * z, -60.0, 60.0)),
    "gauss": lambda z: exp(-5 * square(clamp(z, -3.4, 3.4))),
    "elu": lambda z: z if z > 0 else exp(z) - 1,
    "lelu": lambda z: z if z > 0 else 0.005 * z,
    "selu": lambda z: 1.0507009873554805 * (z if z > 0 else 1.6732632423543772 * (exp(z) - 1)),
    "softplus": lambda z: 0.2 * log(1 + exp(clamp(5 * z, -60.0, 60.0))),
    "abs": lambda z: abs(z),
    "hat": lambda z: max(1 - abs(z), 0.0),
    "square": lambda z: z * z,
    "cube": lambda z: z * z * z,
    "exp": lambda z: exp(clamp(z, -60.0, 60.0)),
    "log": lambda z: log(max(z, 1e-7)),
    "inv": lambda z: 1 / z if z else 0.0,
}
AGGREGATIONS = ("sum", "mean", "product", "max", "min", "maxabs", "median")
SUM, MEAN, PRODUCT, MAX, MIN, MAXABS, MEDIAN = range(len(AGGREGATIONS))
ACTIVATIONS = tuple(_ACTIVATIONS)
TANH, IDENTITY = ACTIVATIONS.index("tanh"), ACTIVATIONS.index("identity")

_fire = switch(list(map(compiled, _ACTIVATIONS.values())), "z", large=True)


@subroutine
def activate(brain: Brain, activity: list[float], space: Workspace) -> None:
    """Update the neurons in `activity` from the inputs at its start.

    In a recurrent network all neurons update at once, so a signal moves one link each call.
    """
    if brain.bundles.length:
        _activate_bundles(brain, activity, space.signals)
    else:
        activate_each(brain, activity, space.excitations)


@compiled
def _activate_bundles(brain: Brain, activity: list[float], signals: list[float]) -> None:
    feeds, sources = rows(brain.feeds), rows(brain.feed_sources)
    for start in range(0, brain.senses.count + brain.neurons.length, WIDTH):
        store(signals, start, load(activity, start))
    for bundle in rows(brain.bundles):
        even, odd = spread(0.0), spread(0.0)  # two sums, so that neither waits long for its last addition
        for index in range(bundle.feeds.start, bundle.feeds.end, 4):
            even += _fed(feeds, sources, signals, index) + _fed(feeds, sources, signals, index + 1)
            odd += _fed(feeds, sources, signals, index + 2) + _fed(feeds, sources, signals, index + 3)
        summed = load(bundle.biases, 0) + load(bundle.responses, 0) * (even + odd)
        fired = where(load(bundle.linear, 0) > 0, summed, maths.tanh_of_lanes(TANH_GAIN * summed))
        store(activity, bundle.first, fired)
        if not brain.recurrent:
            store(signals, bundle.first, fired)


@compiled
def _fed(feeds: list[Feed], sources: list[int], signals: list[float], index: int) -> Lanes:
    return signals[sources[index]] * load(feeds[index].weights, 0)


@subroutine
def activate_each(brain: Brain, activity: list[float], scratch: list[float]) -> None:
    """Any network, in float64."""
    neurons, synapses, first = rows(brain.neurons), rows(brain.synapses), brain.senses.count
    if not brain.recurrent:
        for index in range(len(neurons)):
            excitation = _excitation(neurons[index], synapses, activity)
            activity[first + index] = _fire(neurons[index].activation, excitation)
        return
    for index in range(len(neurons)):
        scratch[index] = _excitation(neurons[index], synapses, activity)
    for index in range(len(neurons)):
        activity[first + index] = _fire(neurons[index].activation, scratch[index])


@compiled
def _excitation(neuron: Neuron, synapses: list[Synapse], activity: list[float]) -> float:
    own = synapses[neuron.synapses.start : neuron.synapses.end]
    kind = neuron.aggregation
    total = _sum(own, activity) if kind == SUM else _aggregate(kind, own, activity)
    return neuron.bias + neuron.response * total


@compiled
def _sum(synapses: list[Synapse], activity: list[float]) -> float:
    total = 0.0
    for synapse in synapses:
        total += activity[synapse.source] * synapse.weight
    return total


@subroutine
def _aggregate(kind: int, synapses: list[Synapse], activity: list[float]) -> float:
    count = len(synapses)
    if count == 0:
        return 1.0 if kind == PRODUCT else 0.0
    if kind == MEDIAN:
        return (_ranked(synapses, activity, (count - 1) // 2) + _ranked(synapses, activity, count // 2)) / 2
    if kind == MEAN:
        return _sum(synapses, activity) / count
    result = activity[synapses[0].source] * synapses[0].weight
    for synapse in synapses[1:]:
        signal = activity[synapse.source] * synapse.weight
        if kind == PRODUCT:
            result *= signal
        elif kind == MAXABS:
            result = signal if abs(signal) > abs(result) else result
        elif signal > result if kind == MAX else signal < result:
            result = signal
    return result


@compiled
def _ranked(synapses: list[Synapse], activity: list[float], rank: int) -> float:
    """The signal that a sort would put at `rank`, found without room to sort in."""
    for candidate in synapses:
        value, below, equal = activity[candidate.source] * candidate.weight, 0, 0
        for synapse in synapses:
            signal = activity[synapse.source] * synapse.weight
            below, equal = below + (signal < value), equal + (signal == value)
        if below <= rank < below + equal:
            return value
    return 0.0
