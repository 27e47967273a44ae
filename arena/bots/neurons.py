"""Running a compiled network, with neat-python's activations and aggregations."""

from arena.bots.brain import Brain, Neuron, Synapse
from arena.jit import clamp, compiled, exp, log, maths, rows, square, subroutine
from arena.jit.lanes import load, spread, store

# Genome archives store positions in these two lists, so a new name goes last.
# fmt: off
ACTIVATIONS = (
    "tanh", "sigmoid", "relu", "identity", "clamped", "sin", "gauss", "elu", "lelu", "selu",
    "softplus", "abs", "hat", "square", "cube", "exp", "log", "inv",
)
(TANH, SIGMOID, RELU, IDENTITY, CLAMPED, SIN, GAUSS, ELU, LELU, SELU,
 SOFTPLUS, ABS, HAT, SQUARE, CUBE, EXP, LOG, INV) = range(len(ACTIVATIONS))
# fmt: on
AGGREGATIONS = ("sum", "mean", "product", "max", "min", "maxabs", "median")
SUM, MEAN, PRODUCT, MAX, MIN, MAXABS, MEDIAN = range(len(AGGREGATIONS))
TANH_GAIN = 2.5


@subroutine
def activate(brain: Brain, activity: list[float], scratch: list[float]) -> None:
    """Update the neurons in `activity` from the inputs at its start.

    In a recurrent network all neurons update at once, so a signal moves one link each call.
    """
    if brain.bundles.length:
        _activate_bundles(brain, activity, scratch)
    else:
        _activate_each(brain, activity, scratch)


@compiled
def _activate_bundles(brain: Brain, activity: list[float], scratch: list[float]) -> None:
    bundles, feeds = rows(brain.bundles), rows(brain.feeds)
    results = scratch if brain.recurrent else activity
    for bundle in bundles:
        even, odd = spread(0.0), spread(0.0)  # two sums, so that neither waits long for its last addition
        for index in range(bundle.feeds.start, bundle.feeds.end, 2):
            even += activity[feeds[index].source] * load(feeds[index].weights, 0)
            odd += activity[feeds[index + 1].source] * load(feeds[index + 1].weights, 0)
        excitation = load(bundle.biases, 0) + load(bundle.responses, 0) * (even + odd)
        store(results, bundle.first, maths.tanh(TANH_GAIN * excitation))
    for bundle in bundles:
        store(activity, bundle.first, load(results, bundle.first))


@subroutine
def _activate_each(brain: Brain, activity: list[float], scratch: list[float]) -> None:
    neurons, synapses, first = rows(brain.neurons), rows(brain.synapses), brain.senses.count
    if not brain.recurrent:
        for index in range(len(neurons)):
            activity[first + index] = _fire(
                neurons[index].activation, _excitation(neurons[index], synapses, activity)
            )
        return
    for index in range(len(neurons)):
        scratch[index] = _excitation(neurons[index], synapses, activity)
    for index in range(len(neurons)):
        activity[first + index] = _fire(neurons[index].activation, scratch[index])


@compiled
def _excitation(neuron: Neuron, synapses: list[Synapse], activity: list[float]) -> float:
    own = synapses[neuron.synapses.start : neuron.synapses.end]
    total = (
        _sum(own, activity) if neuron.aggregation == SUM else _aggregate(neuron.aggregation, own, activity)
    )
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
        elif (
            signal > result if kind == MAX else signal < result if kind == MIN else abs(signal) > abs(result)
        ):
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


@subroutine
def _fire(kind: int, z: float) -> float:
    if kind == TANH:
        return maths.tanh(TANH_GAIN * z)
    if kind == SIGMOID:
        return 1 / (1 + exp(-clamp(5 * z, -60.0, 60.0)))
    if kind == RELU:
        return max(z, 0.0)
    if kind == IDENTITY:
        return z
    if kind == CLAMPED:
        return clamp(z, -1.0, 1.0)
    if kind == SIN:
        return maths.sin(clamp(5 * z, -60.0, 60.0))
    if kind == GAUSS:
        return exp(-5 * square(clamp(z, -3.4, 3.4)))
    if kind == ELU:
        return z if z > 0 else exp(z) - 1
    if kind == LELU:
        return z if z > 0 else 0.005 * z
    if kind == SELU:
        return 1.0507009873554805 * (z if z > 0 else 1.6732632423543772 * (exp(z) - 1))
    if kind == SOFTPLUS:
        return 0.2 * log(1 + exp(clamp(5 * z, -60.0, 60.0)))
    if kind == ABS:
        return abs(z)
    if kind == HAT:
        return max(1 - abs(z), 0.0)
    if kind == SQUARE:
        return z * z
    if kind == CUBE:
        return z * z * z
    if kind == EXP:
        return exp(clamp(z, -60.0, 60.0))
    if kind == LOG:
        return log(max(z, 1e-7))
    return 1 / z if z else 0.0
