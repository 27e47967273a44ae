"""What a port needs besides the nodes and links. Every export carries the same guide."""

from typing import Any

from arena import (
    ARENA,
    LONGEST_LEG,
    LOYALTY,
    MEANINGS,
    PATIENCE,
    RANGE_TOLERANCE,
    RULES_VERSION,
    SCORE,
    SHORTEST_LEG,
    SPEAKING,
    USUAL_RANGE,
    Bot,
    GameRules,
    Network,
    Units,
    action_rows,
    fact_rows,
    parse_action,
)
from neuroevo import __version__
from neuroevo.config.bot_family import GUIDE_FORMAT
from neuroevo.config.bot_file import bot_settings
from neuroevo.exports.examples import any_among, facts_used
from neuroevo.exports.sensor_formulas import sensor_formulas, terms_for
from neuroevo.storage.catalog import DEFAULT_MODE

# Each activation of `z`, and each aggregation of a list of `signals`, as a Python expression. The Python
# export runs these very texts, and ONNX's activations are translated from them.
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
    "inv": "0.0 if z == 0 else 1 / z",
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

_FIGHTING = (
    "Clamp each output to -1..1; one that the network lacks is 0. With (x, y) the unit vector from the bot "
    "to the target, its move is (toward * x - strafe * y, toward * y + strafe * x), shortened to 1 if it is "
    "longer, and it wants the velocity run_speed * move. It can jump only from the ground. "
    "The game, not the network, turns to face the target, aims, chooses the weapon and brakes before a pit. "
    "The command stands until the next decision."
)
_CLOSEST = "The target is `enemy`."
_TARGET = (
    "While `target` is from -1/3 to 1/3, the target is `enemy`. Above that it is the seen enemy with the "
    "most harm_by_me + harm_by_mates, and below it the one with the least. Of equals it is `enemy`, or else "
    "the first. The inputs are about `enemy` all the same."
)
# Those of `network` that bring in the action of the same name, and their places among its arguments.
_ARGUMENTS = {"follow": 0, "skirmish": 1, "drive": 3}
# Each is told of a bot that has one of those outputs, or whose rules give `network` that argument.
_USES = {
    "skirmish": "Under `network(skirmish=s, closer=c)`, after that clamping, add s to `shoot` and take it "
    "from `jump`. To `toward` add s times the target's distance less (1 - c) times the best range of the "
    "weapon in hand, over {tolerance} and clamped to -1..1. To `strafe` add s or -s: the sign is random at "
    f"first, and flips after each leg, of {SHORTEST_LEG:g} to {LONGEST_LEG:g} seconds at random.",
    "to_mate, around_mate": "If `known_mate` is not None, take (x, y) as the unit vector to it, add "
    "(to_mate * x - around_mate * y, to_mate * y + around_mate * x) to the move, and shorten that to 1 "
    "again.",
    "range": "Unless `range` is 0, the game chooses the weapon for the distance "
    "target.distance * (1 + range), in place of enemy.distance.",
    "heal": "While `heal` is above 0 and the action `seek_health` can act, that action's move replaces the "
    "whole of the network's. `shoot` and `jump` still count.",
    "press, dodge": "While `enemy` is not None and a rule with another action than `network` gives the move, "
    "take (x, y) as the unit vector to `enemy`, add (press * x - dodge * y, press * y + dodge * x) to that "
    "move, and shorten it to 1 again.",
    "follow": "While `enemy` is None, take (x, y) as the unit vector of the move that "
    f"`follow(distance=0, patience={PATIENCE:g})` would make, or to the teammate once it has arrived. The "
    "bot faces that way, and its move is (to_mate * x - around_mate * y, to_mate * y + around_mate * x), "
    "shortened to 1 if it is longer. It neither fires nor jumps.",
    "drive": "Under `network(drive=1)`, none of that holds but the clamping: the action `drive` acts, and "
    "its five arguments are the outputs of the same names.",
}
_SCORE = "What `network` stands for, unclamped, in the score of the rule {}."
_ONE_MODULE = "There is one, and it always acts."
_MODULES = (
    "The outputs are those of {count} modules, one after another, and each name ends in its module's number. "
    "All are computed at every run. Only the module with the highest `preference` acts, compared before any "
    "clamping; of equals, the first. `using_outputs` speaks of that module's outputs."
)

_CHOOSING = (
    "The bot plans every `plan_every` seconds, and at once when an enemy comes into or out of sight, "
    "an attack begins, a message comes, a flag or its waypoint changes, or it takes an item. Only then does "
    "it pick items anew, for its errands and its inputs. It chooses when it plans, when its action cannot "
    "act, and at each decision while it perceives an enemy or was hit in the last 1.5 s. At other decisions "
    "it only runs its action again. "
    "At each choice, the first rule of `bot` whose `when` holds and whose action (`do`) can act wins. "
    "A rule without `when` always holds. One with rules of its own is a group, which gives way if none of "
    "them can act. Where `choose` is 'utility', the rules are tried from the highest `score` down. "
    "A rule with a `channel` gives only the movement or the attack, and the search goes on for the other. "
    "A name in `let` stands for its expression, and the bot's damage is multiplied by any `firepower`. "
    "In an expression true is 1, false is 0, and dividing by zero gives 0. The distance to nobody, and the "
    "time since something that never happened, are about a million. `actions` shows the default arguments."
)
_RUNNING = (
    "The network runs once at each decision that its rule wins, and at no other time. "
    "That rule can act only while `enemy` is not None."
)
_DECIDING = (
    "The network runs once at every choice, before any rule is tried, and whenever its action runs again. "
    "A rule whose action is `network` can act only while `enemy` is not None."
)
_ACTING = {
    "follow": " One with a `follow` other than 0 can also act whenever the action `follow` can.",
    "drive": " One with a `drive` other than 0 can always act.",
}
_KEEPING = (
    " In a group with `keep`, the rule that won is tried first for that many seconds, whatever the scores. "
    "If it cannot act, or the bot plans for another reason than the time, the group chooses anew."
)
_TUNED = " `let` holds the tuned numbers. `tune` has only the ranges that they were evolved in."
_SPEAKS = " An action that gives an order or calls out takes no channel. A bot says one thing in a decision."
_SCALED = (
    " The lengths in `facts`, `actions` and `bot` are in arena units, unless a unit follows them. "
    "Multiply the game's lengths by its `scale` for those. All others here are in its `unit`."
)
_WEAPON_CHOICE = (
    "The bot holds its own `weapon` while that has rounds. Otherwise, of those with rounds, it holds the one "
    "with the highest rating * best_range / (best_range + abs(distance - best_range)). The distance is the "
    f"enemy's, or {USUAL_RANGE:g} arena units with none. One whose `splash` is longer counts 0, and the one "
    f"in hand is multiplied by {LOYALTY:g} plus any `switch_seconds` during a fight. "
    "It picks when it plans, when that weapon is empty, and when the distance has changed by 15%. "
    "Counts of rounds include the magazine."
)
_NODE = (
    "A node's value is activation(z), with z = bias + response * aggregation(signals), and a signal for each "
    "link into it: the weight times the source's value. A node that is named but not listed stays 0."
)
_RECURRENT = (
    "The state is the value of every node. All nodes update at once, from the new inputs and the old state, "
    "so a signal moves one link a decision. "
    "The state is all 0 at each spawn, and is kept while other rules act."
)
_FEED_FORWARD = "There is none: each node is computed after its sources, from this decision's inputs alone."
_EXAMPLES = (
    "The examples are lives from a real match. For each, clear the state, give the network each decision's "
    "inputs in turn, and compare its outputs, before any clamping."
)
_ACTED = " A decision's `module` is the number of the one that acted, counting from 1."
_FIGURES = ("radius", "run_speed", "acceleration", "jump_speed", "gravity", "air_control", "hearing")


def _meanings(network: Network) -> dict[str, str]:
    each = [MEANINGS.get(name) or _SCORE.format(name.removesuffix(SCORE)) for name in network.outputs]
    return dict(zip(network.output_names, each * network.modules, strict=True))


def _use(has: set[str], units: Units) -> str:
    texts = [_TARGET if "target" in has else _CLOSEST, _FIGHTING]
    texts += [text for names, text in _USES.items() if has.intersection(names.split(", "))]
    return " ".join(texts).format(tolerance=units.number(RANGE_TOLERANCE))


def write_guide(bot: Bot, network: Network, game: GameRules, mode: str = DEFAULT_MODE) -> dict[str, Any]:
    assert bot.root is not None
    rules, nodes = list(bot.root.walk()), network.nodes
    calls = [parse_action(rule.do or "", bot.terms)[1] for rule in rules if rule.action == "network"]
    given = {name for name, place in _ARGUMENTS.items() if any(arguments[place] for arguments in calls)}
    inputs, use = sensor_formulas(network.sensors, game), _use(given.union(network.outputs), game.lengths)
    facts, actions = facts_used(bot), given | {rule.action for rule in rules}
    if "heal" in network.outputs:
        actions.add("seek_health")
    running = _DECIDING if bot.decides else _RUNNING
    notes = [
        (_KEEPING, any(rule.keep for rule in rules)),
        (_TUNED, bot.ranges),
        (_SCALED, game.lengths != ARENA),
        (_SPEAKS, any_among(SPEAKING, actions)),
    ]
    return {
        "format": GUIDE_FORMAT,
        "version": __version__,
        "name": bot.name,
        "made_by": network.origin.command if network.origin else "",
        "bot": bot_settings(bot, None),
        "choosing": _CHOOSING + "".join(note for note, applies in notes if applies),
        "facts": {name: meaning for name, meaning in fact_rows() if name in facts},
        "actions": {call: meaning for call, meaning in action_rows() if call.partition("(")[0] in actions},
        "game": _game(bot, network, game) | _mode(game, mode),
        "terms": terms_for([*inputs.values(), use], facts, game.lengths),
        "inputs": inputs,
        "outputs": _meanings(network),
        "modules": _MODULES.format(count=network.modules) if network.modules > 1 else _ONE_MODULE,
        "using_outputs": use,
        "running": running + "".join(note for name, note in _ACTING.items() if name in given),
        "state": _RECURRENT if network.recurrent else _FEED_FORWARD,
        "nodes": _NODE,
        "activations": {node.activation: ACTIVATIONS[node.activation] for node in nodes},
        "aggregations": {node.aggregation: AGGREGATIONS[node.aggregation] for node in nodes},
        "checking": _EXAMPLES + (_ACTED if network.modules > 1 else ""),
    }


def _game(bot: Bot, network: Network, rules: GameRules) -> dict[str, Any]:
    """The figures that the sensors and the outputs depend on, in the game's own unit."""
    table = rules.model_dump(mode="json")
    return {
        "rules_version": network.origin.rules_version if network.origin else RULES_VERSION,
        "ticks_per_second": rules.tick_rate,
        "decisions_per_second": rules.tick_rate / rules.ticks_per_decision,
        **{name: table[name] for name in _FIGURES},
        "teammate_markers": rules.teammate_markers,
        "field_of_view": rules.field_of_view[bot.skill],
        "turn_rate": rules.turn_rate[bot.skill],
        "reaction": bot.reaction,
        "plan_every": bot.plan_every,
        "unit": rules.unit,
        "scale": rules.scale,
        "weapons": table["weapons"],
        "loadout": list(rules.starting_weapons),
        "supplies": table["supplies"],
        "choosing_a_weapon": _WEAPON_CHOICE,
        "changed_rules": rules.changes(),
    }


def _mode(rules: GameRules, mode: str) -> dict[str, Any]:
    """With the table of the rules that is named after it, if it has one."""
    if mode == DEFAULT_MODE:
        return {}
    own = getattr(rules, mode).model_dump() if mode in GameRules.model_fields else {}
    return {"mode": mode, "pickup_reach": rules.lengths.from_arena(rules.pickup_reach), **own}
