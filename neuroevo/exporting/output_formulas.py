"""A network's outputs, and the exact way in which they become a command."""

from arena import LONGEST_LEG, MEANINGS, PATIENCE, RANGE_TOLERANCE, SCORE, SHORTEST_LEG, Network, Units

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
