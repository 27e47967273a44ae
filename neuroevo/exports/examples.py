"""What a network read and gave in a real match, for a port to check itself against."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import NotRequired, TypedDict

import numpy as np
from numpy.typing import NDArray

from arena import (
    MAX_NEURONS,
    MESSAGE_FACTS,
    NAMED_MODES,
    SCORE_NAMES,
    BakedMap,
    Bot,
    GameRules,
    Match,
    Network,
    Op,
    Rule,
    Setup,
    activate_in_float64,
    bake,
    parse_score,
)
from neuroevo.arguments import Argument
from neuroevo.config.bots import load_bot
from neuroevo.config.game import usual_opponents
from neuroevo.levels.map_reader import load_map
from neuroevo.storage.catalog import DEFAULT_MAP

_TALK = (
    Rule(do="give_orders(every=3)"),
    Rule(do="call_carrier"),
    Rule(do="call_enemy"),
    Rule(when="health < 50", do="call_hurt"),
)

LIVES, DECISIONS = 3, 40  # enough to show the state building up and clearing, in about 100 kB
_ALWAYS_FIGHT = Rule(rule=(Rule(do="network"), Rule(do="tour")))


def example_setup(bot: Bot, level: BakedMap, rules: GameRules, mode: str) -> Setup:
    """The match that an export's examples come from. It has the talk that the bot attends to."""
    played = NAMED_MODES[mode]
    if problem := played.unfit(rules):
        raise Argument("game").error(f"{problem}.")
    partner, against = load_bot(played.usual_partner), usual_opponents(played, rules)
    if any_among(MESSAGE_FACTS, facts_used(bot)):
        assert partner.root is not None
        partner = replace(partner, root=Rule(rule=(*_TALK, partner.root)))
    return Setup(level, (bot, partner), against, rules, mode=played)


def facts_used(bot: Bot) -> set[str]:
    """By its rules, or by its network."""
    rules = bot.root.walk() if bot.root else ()
    texts = [text for rule in rules for text in (rule.when, rule.score, rule.keep, bot.firepower) if text]
    steps = (step for text in texts for step in parse_score(text, bot.terms))
    in_rules = {SCORE_NAMES[int(value)] for op, value in steps if op == Op.NAME}
    return in_rules.union(bot.network.sensors.facts if bot.network else ())


def any_among(functions: Iterable[Callable[..., object]], names: Collection[str | None]) -> bool:
    return any(each.__name__ in names for each in functions)


class Decision(TypedDict):
    inputs: list[float]
    outputs: list[float]
    module: NotRequired[int]  # the one that acted, from 1, if there are several


Life = list[Decision]
"""Consecutive runs of the network, starting from a clear state."""


def record_examples(bot: Bot, rules: GameRules, mode: str) -> list[Life]:
    """Under the bot's own rules, unless those leave the network idle."""
    level = bake(load_map(DEFAULT_MAP, rules=rules), rules.radius)

    def lives_of(companion: Bot) -> list[Life]:
        return record_lives(Match(example_setup(companion, level, rules, mode), seed=0))

    lives = lives_of(bot) or lives_of(replace(bot, root=_ALWAYS_FIGHT))
    return [life[:DECISIONS] for life in sorted(lives, key=len, reverse=True)[:LIVES]]


def record_lives(match: Match) -> list[Life]:
    """Play the match, and keep what the companion's network read, with its outputs in float64."""
    bot, agent, counts = match.setup.bots[0], match.agents[0], match.world.tally.agents[0]
    assert bot.network is not None
    slots, inputs = bot.network.slots, len(bot.network.sensors.names)
    outputs = [slots.get(key) for key in range(len(bot.network.output_names))]
    lives: dict[int, Life] = defaultdict(list)
    states: dict[int, NDArray[np.float64]] = defaultdict(lambda: np.zeros(MAX_NEURONS))
    overflowed: set[int] = set()
    while not match.over:
        life, was_alive = int(counts.deaths), bool(agent.alive)
        deciding = match.world.tick % match.setup.rules.ticks_per_decision == 0
        match.step()  # it may respawn before it decides, or die after
        if deciding and (was_alive or agent.alive) and match.used_network(0):
            activity = states[life]
            activity[:inputs] = agent.blackboard.activity[:inputs]
            activate_in_float64(bot.brain, activity)
            if not np.isfinite(activity).all():
                overflowed.add(life)  # JSON cannot hold what follows, and no port could be held to it
            if life not in overflowed:
                given = [0.0 if slot is None else float(activity[slot]) for slot in outputs]
                lives[life].append(Decision(inputs=activity[:inputs].tolist(), outputs=given))
                if bot.network.modules > 1:
                    lives[life][-1]["module"] = _acting_module(bot.network, given)
    return list(lives.values())


def _acting_module(network: Network, outputs: list[float]) -> int:
    own = network.outputs
    return 1 + int(np.argmax(outputs[own.index("preference") :: len(own)])) if "preference" in own else 1
