"""The simulated players differ as people do."""

import functools
import math

import numpy as np
import pytest

from arena import METRICS, Setup, play
from neuroevo.config.bots import load_bot, simulated_players
from neuroevo.storage.catalog import shipped
from staging import ABSENT, TRUE_AIM, acting_rule, at, fire_once, place, room, shipped_map, stage, wait

PLAYERS = {player.name: player for player in simulated_players()}
ITEMS = [
    (kind, x, y) for kind, x in (("vial", 500), ("shock", 2000), ("armour", 3500)) for y in (500, 2000, 3500)
]


def test_two_of_six_are_held_out():
    assert (len(PLAYERS), [name for name, player in PLAYERS.items() if player.held_out]) == (
        6,
        ["backtracker", "expert"],
    )


def test_most_of_a_held_out_players_rules_are_in_no_other_bot():
    bots = [bot for bot in map(load_bot, shipped("bot")) if bot.root]
    rules = {bot.name: {(rule.when, rule.do) for rule in bot.root.walk() if rule.do} for bot in bots}
    held_out = [bot.name for bot in bots if bot.held_out]
    alike = [
        (name, other)
        for name in held_out
        for other in rules.keys() - {name}
        if 2 * len(rules[name] & rules[other]) >= len(rules[name])
    ]
    assert (len(held_out), alike) == (7, [])


def test_the_expert_is_the_strongest():
    def score(name):
        setup = Setup(shipped_map("foundry"), (load_bot("jude"), PLAYERS[name]), (load_bot("native"),) * 2)
        return METRICS["net_score"].mean(play(setup, range(20)))

    assert max(PLAYERS, key=score) == "expert"


@pytest.mark.parametrize(("health", "rule"), [(100, "combat"), (20, "retreat")])
def test_the_expert_retreats_when_losing(health, rule):
    expert, level = at(2000, 2000, bot=PLAYERS["expert"], health=health), room(items=[("pack", 1200, 2000)])
    match = stage([expert], [at(2600, 2000)], level)
    wait(match, 0.4)
    assert acting_rule(match) == rule


@pytest.mark.parametrize("name", PLAYERS)
def test_each_takes_a_human_time_to_react_to_an_enemy_and_to_a_hit(name):
    reaction = PLAYERS[name].reaction
    assert 0.15 <= reaction <= 0.7
    for enemy in at(2500, 2000), at(1700, 2000):  # ahead; behind and firing
        match = stage(
            [at(2000, 2000, bot=PLAYERS[name])],
            [enemy],
            rules=TRUE_AIM | {"run_speed": 10, "turn_rate": [1] * 8},
        )
        if enemy[1] < 2000:
            fire_once(match, 1, "rifle")
        while acting_rule(match) not in ("turn", "combat", "press", "charge", "skirmish"):
            match.step()
            assert match.world.time < 1
        assert reaction <= match.world.time <= reaction + 0.15 + 1e-9


@pytest.mark.parametrize("name", PLAYERS)
def test_none_goes_looking_for_its_companion(name):
    ends = []
    for x in 100, 3900:
        match = stage([at(x, 1200), at(2000, 1200, bot=PLAYERS[name])], [ABSENT], room(items=ITEMS))
        wait(match, 20)
        ends.append(place(match.agents[1]))
    assert ends[0] == ends[1]


@functools.cache
def path_alone(name):
    """Where it is, each half second of five minutes."""
    match = stage([at(250, 250, bot=load_bot(name))], [ABSENT], shipped_map("foundry"))
    return np.array([(match.step(10), place(match.agents[0]))[1] for _ in range(600)])


def share_still(name):
    return np.mean(np.linalg.norm(np.diff(path_alone(name), axis=0), axis=1) < 20)


def about_turns(name):
    steps = np.diff(path_alone(name)[::2], axis=0)
    return np.sum(np.einsum("ij,ij->i", steps[1:], steps[:-1]) < -0.5 * 200**2)


def test_the_camper_holds_the_novice_pauses_and_the_explorer_roams():
    assert share_still("camper") > 0.8
    assert 0.1 < share_still("novice") < 0.35
    assert share_still("explorer") < 0.02
    visited = {
        name: len({tuple(cell) for cell in path_alone(name) // 300}) for name in ("camper", "explorer")
    }
    assert visited["explorer"] > 2 * visited["camper"]


def test_the_backtracker_doubles_back():
    assert about_turns("backtracker") > 1.5 * about_turns("native")


def test_the_rusher_closes_in_where_the_explorer_ignores_a_far_enemy():
    ranges = {}
    for name in "rusher", "explorer":
        match = stage(
            [at(2000, 2000, bot=PLAYERS[name])],
            [at(3500, 2000, health=9000)],
            room(items=[("vial", x, 100) for x in (2300, 2400, 2500)]),
        )
        wait(match, 4)
        ranges[name] = math.dist(*map(place, match.agents))
    assert ranges["rusher"] < 400 < 1500 < ranges["explorer"]
