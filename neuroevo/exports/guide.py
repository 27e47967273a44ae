"""What a port needs besides the nodes and links. Every export carries the same guide."""

from collections.abc import Collection
from typing import Any

from arena import (
    ARENA,
    LOYALTY,
    RULES_VERSION,
    SPEAKING,
    USUAL_RANGE,
    Bot,
    GameRules,
    Network,
    action_rows,
    fact_rows,
    parse_action,
)
from neuroevo import __version__
from neuroevo.config.bot_family import GUIDE_FORMAT
from neuroevo.config.bot_file import bot_settings
from neuroevo.exports import formulas as outputs
from neuroevo.exports.examples import any_among, facts_used
from neuroevo.exports.formulas import ACTIVATIONS, AGGREGATIONS
from neuroevo.exports.sensor_formulas import sensor_formulas, team_terms, terms_for
from neuroevo.storage.catalog import DEFAULT_MODE

_CHOOSING = (
    "At each decision, the first rule of `bot` whose `when` holds and whose action (`do`) can act wins. "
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
    "The network runs once at every decision, before any rule is tried. "
    "A rule whose action is `network` can act only while `enemy` is not None."
)
_FOLLOWING = " One with a `follow` other than 0 can also act whenever the action `follow` can."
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


def write_guide(bot: Bot, network: Network, game: GameRules, mode: str = DEFAULT_MODE) -> dict[str, Any]:
    assert bot.root is not None
    rules, nodes = list(bot.root.walk()), network.nodes
    calls = [parse_action(rule.do or "", bot.terms)[1] for rule in rules if rule.action == "network"]
    follows, skirmishes = (any(arguments[place] for arguments in calls) for place in (0, 1))
    inputs, use = (
        sensor_formulas(network.sensors, game),
        outputs.use(network, follows, skirmishes, game.units),
    )
    implied = {"follow": follows, "skirmish": skirmishes, "seek_health": "heal" in network.outputs}
    facts, actions = facts_used(bot), {rule.action for rule in rules}
    notes = (_TUNED, bot.ranges), (_SCALED, game.units != ARENA), (_SPEAKS, any_among(SPEAKING, actions))
    return {
        "format": GUIDE_FORMAT,
        "version": __version__,
        "name": bot.name,
        "made_by": network.origin.command if network.origin else "",
        "bot": bot_settings(bot, None),
        "choosing": _CHOOSING + "".join(note for note, applies in notes if applies),
        "facts": {name: meaning for name, meaning in fact_rows() if name in facts},
        "actions": _actions(actions | {name for name in implied if implied[name]}),
        "game": _game(bot, network, game) | _mode(game, mode),
        "terms": terms_for([*inputs.values(), use], game.units) | team_terms(facts),
        "inputs": inputs,
        "outputs": outputs.meanings(network),
        "modules": outputs.choice_of_module(network),
        "using_outputs": use,
        "running": (_DECIDING if bot.decides else _RUNNING) + (_FOLLOWING if follows else ""),
        "state": _RECURRENT if network.recurrent else _FEED_FORWARD,
        "nodes": _NODE,
        "activations": {node.activation: ACTIVATIONS[node.activation] for node in nodes},
        "aggregations": {node.aggregation: AGGREGATIONS[node.aggregation] for node in nodes},
        "checking": _EXAMPLES + (_ACTED if network.modules > 1 else ""),
    }


def _actions(used: Collection[str | None]) -> dict[str, str]:
    return {call: meaning for call, meaning in action_rows() if call.partition("(")[0] in used}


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
        "unit": rules.unit,
        "scale": rules.scale,
        "weapons": table["weapons"],
        "loadout": list(rules.starting_weapons),
        "supplies": table["supplies"],
        "choosing_a_weapon": _WEAPON_CHOICE,
        "changed_rules": rules.changes(),
    }


def _mode(rules: GameRules, mode: str) -> dict[str, Any]:
    if mode == DEFAULT_MODE:
        return {}
    return {
        "mode": mode,
        "pickup_reach": rules.units.from_arena(rules.pickup_reach),
        **rules.ctf.model_dump(),
    }
