"""A network's neurons as Python expressions, and the exact way in which its outputs become a command."""

from arena import LONGEST_LEG, MEANINGS, PATIENCE, RANGE_TOLERANCE, SCORE, SHORTEST_LEG, Network, Units

# Each activation of `z`, and each aggregation of a list of `signals`, as a Python expression. The Python
# export runs these very texts, so testing it tests what the other exports say.

ACTIVATIONS = {
    "tanh": "tanh(2.5 * z)",
    "sigmoid": "1 / (1 + exp(-min(max(5 * z, -60), 60)))",
    "relu": "max(z, 0.0)",
    "identity": "z",
    "clamped": "min(max(z, -1.0), 1.0)",
    "sin": "sin(min(max(5 * z, -60), 60))",
    "gauss": "exp(-5 * min(abs(z), 3.4) ** 2)",
    "elu": "z if z > 0 else exp(z) - 1",
    "lelu": "z if z > 0 else 0.005 * z",
    "selu": "1.0507009873554805 * (z if z > 0 else 1.6732632423543772 * (exp(z) - 1))",
    "softplus": "0.2 * log(1 + exp(min(max(5 * z, -60), 60)))",
    "abs": "abs(z)",
    "hat": "max(1 - abs(z), 0.0)",
    "square": "z * z",
    "cube": "z * z * z",
    "exp": "exp(min(max(z, -60), 60))",
    "log": "log(max(z, 1e-7))",
    "inv": "1 / z if z else 0.0",
}
AGGREGATIONS = {
    "sum": "sum(signals)",
    "mean": "sum(signals) / len(signals) if signals else 0.0",
    "product": "prod(signals)",
    "max": "max(signals, default=0.0)",
    "min": "min(signals, default=0.0)",
    "maxabs": "max(signals, key=abs, default=0.0)",
    "median": "median(signals) if signals else 0.0",
}
MODULES = {"math": ("exp", "log", "prod", "sin", "tanh"), "statistics": ("median",)}
"""Where the functions that they call come from."""


_FIGHTING = (
    "Clamp each output to -1..1; one that the network lacks is 0. With (x, y) the unit vector from the bot "
    "to the target, its move is (toward * x - strafe * y, toward * y + strafe * x), shortened to 1 if it is "
    "longer, and it wants the velocity run_speed * move. It can jump only from the ground. "
    "The game, not the network, turns to face the target, aims, chooses the weapon and brakes before a pit. "
    "The command stands until the next decision."
)
_SKIRMISHING = (
    "Under `network(skirmish=s, closer=c)`, after that clamping, add s to `shoot` and take it from `jump`. "
    "To `toward` add s times the target's distance less (1 - c) times the best range of the weapon in hand, "
    "over {tolerance} and clamped to -1..1. To `strafe` add s or -s: the sign is random at first, "
    f"and flips after each leg, of {SHORTEST_LEG:g} to {LONGEST_LEG:g} seconds at random."
)
_CLOSEST = "The target is `enemy`."
_TARGET = (
    "While `target` is from -1/3 to 1/3, the target is `enemy`. Above that it is the seen enemy with the "
    "most harm_by_me + harm_by_mates, and below it the one with the least. Of equals it is `enemy`, or else "
    "the first. The inputs are about `enemy` all the same."
)
_WITH_MATE = (
    "If `known_mate` is not None, take (x, y) as the unit vector to it, add (to_mate * x - around_mate * y, "
    "to_mate * y + around_mate * x) to the move, and shorten that to 1 again."
)
_RANGE = (
    "Unless `range` is 0, the game chooses the weapon for the distance target.distance * (1 + range), "
    "in place of enemy.distance."
)
_HEAL = (
    "While `heal` is above 0 and the action `seek_health` can act, that action's move replaces the whole of "
    "the network's. `shoot` and `jump` still count."
)
_WEAVING = (
    "While `enemy` is not None and a rule with another action than `network` gives the move, take (x, y) as "
    "the unit vector to `enemy`, add (press * x - dodge * y, press * y + dodge * x) to that move, and "
    "shorten it to 1 again."
)
_ESCORTING = (
    "While `enemy` is None, take (x, y) as the unit vector of the move that "
    f"`follow(distance=0, patience={PATIENCE:g})` would make, or to the teammate once it has arrived. The "
    "bot faces that way, and its move is (to_mate * x - around_mate * y, to_mate * y + around_mate * x), "
    "shortened to 1 if it is longer. It neither fires nor jumps."
)
_SCORE = "What `network` stands for, unclamped, in the score of the rule {}."
_ONE_MODULE = "There is one, and it always acts."
_MODULES = (
    "The outputs are those of {count} modules, one after another, and each name ends in its module's number. "
    "All are computed at every run. Only the module with the highest `preference` acts, compared before any "
    "clamping; of equals, the first. `using_outputs` speaks of that module's outputs."
)


def output_keys(network: Network) -> dict[str, int]:
    """The key of each output's node, by name, in the order in which an export gives them."""
    return {name: key for key, name in enumerate(network.output_names)}


def meanings(network: Network) -> dict[str, str]:
    each = [MEANINGS.get(name) or _SCORE.format(name.removesuffix(SCORE)) for name in network.outputs]
    return dict(zip(network.output_names, each * network.modules, strict=True))


def choice_of_module(network: Network) -> str:
    return _MODULES.format(count=network.modules) if network.modules > 1 else _ONE_MODULE


def use(network: Network, follows: bool, skirmishes: bool, units: Units) -> str:
    """`follows` and `skirmishes` say which arguments its rules give to `network`."""
    has = set(network.outputs)
    parts = {
        _TARGET if "target" in has else _CLOSEST: True,
        _FIGHTING: True,
        _SKIRMISHING.format(tolerance=units.number(RANGE_TOLERANCE)): skirmishes,
        _WITH_MATE: bool(has & {"to_mate", "around_mate"}),
        _RANGE: "range" in has,
        _HEAL: "heal" in has,
        _WEAVING: bool(has & {"press", "dodge"}),
        _ESCORTING: follows,
    }
    return " ".join(text for text, applies in parts.items() if applies)
