"""What a network read and gave in a real match, for a port to check itself against."""

from collections import defaultdict
from dataclasses import replace
from typing import NotRequired, TypedDict

import numpy as np

from arena import Bot, GameRules, Match, Rule, bake
from neuroevo.exporting.example_match import example_setup
from neuroevo.exporting.output_formulas import output_keys
from neuroevo.formats.catalog import DEFAULT_MAP
from neuroevo.formats.levels.load_map import load_map

LIVES, DECISIONS = 3, 40  # enough to show the state building up and clearing, in about 100 kB
_ALWAYS_FIGHT = Rule(rule=(Rule(do="network"), Rule(do="tour")))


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
    """Play the match, and keep each run of the companion's network."""
    bot, agent, counts = match.setup.bots[0], match.agents[0], match.world.tally.agents[0]
    assert bot.network is not None
    slots, inputs = bot.network.slots, len(bot.network.sensors.names)
    outputs = [slots.get(key) for key in output_keys(bot.network).values()]
    lives: dict[int, Life] = defaultdict(list)
    overflowed: set[int] = set()
    while not match.over:
        life, was_alive = int(counts.deaths), bool(agent.alive)
        deciding = match.world.tick % match.setup.rules.ticks_per_decision == 0
        match.step()  # it may respawn before it decides, or die after
        if deciding and (was_alive or agent.alive) and match.used_network(0):
            activity = [float(value) for value in agent.blackboard.activity[: len(slots)]]
            if not np.isfinite(activity).all():
                overflowed.add(life)  # JSON cannot hold what follows, and no port could be held to it
            if life not in overflowed:
                given = [0.0 if slot is None else activity[slot] for slot in outputs]
                lives[life].append(Decision(inputs=activity[:inputs], outputs=given))
                if bot.network.modules > 1:
                    lives[life][-1]["module"] = int(agent.blackboard.module) + 1
    return list(lives.values())
