"""Lebedeva and Brown's crew members, and the melee, energy and channels that they need."""

from dataclasses import replace

import pytest

from arena.bots.rule import Rule
from neuroevo.config.bots import load_bot
from staging import ABSENT, TRUE_AIM, acting_rule, at, bot, room, stage, wait

WALL = room(walls=[(2200, 1500, 2250, 1900)])
ENERGY = {"energy": {"per_shot": 0.25}, **TRUE_AIM}


def executor(name, enemy=ABSENT, player=ABSENT, level=None, rules=None, targeted=True, **fields):
    tested = load_bot(name) if isinstance(name, str) else name
    match = stage([at(2000, 2000, bot=tested, **fields), player], [enemy], level, rules)
    match.agents[0].blackboard.target = 2 if targeted else -1
    return match


NEAR, FAR = at(2100, 2000), at(2600, 2000)
CURVES = [
    ("timer", {"time": 1.0}, 0.5**4),
    ("timer", {"time": 3.5}, 0.75**4),
    ("not_moving", {"vx": 110}, 0.75),
    ("health_is_high", {"health": 50}, 0.25),
    ("line_of_fire", {"enemy": FAR}, 1),
    ("line_of_fire", {"enemy": at(2500, 1500), "level": WALL}, 0),
    ("no_line_of_fire", {"enemy": at(2500, 1500), "level": WALL}, 1),
    ("enough_energy", {"energy": 0.25}, 0.25),
    ("not_enough_energy", {"energy": 0.25}, 0.75),
    ("target_is_set", {"enemy": FAR}, 1),
    ("target_is_set", {"enemy": FAR, "targeted": False}, 0),
    ("target_is_not_set", {"enemy": ABSENT}, 1),
    ("target_is_close", {"enemy": NEAR}, 1),
    ("target_is_close", {"enemy": at(2111, 2000)}, 0),
    ("target_is_far", {"enemy": FAR}, 1),
    ("player_is_far", {"player": at(2000, 2055)}, 0.5**4),
    ("player_is_far", {"player": at(2000, 2500)}, 1),
    ("player_health_is_low", {"player": at(2000, 2500, health=30)}, 0.7),
]


@pytest.mark.parametrize(("curve", "situation", "value"), CURVES)
def test_each_curve(curve, situation, value):
    situation = dict(situation)
    time = situation.pop("time", 0.0)
    root = Rule(rule=(Rule(name="yes", when=f"abs({curve} - {value}) < 1e-9", do="wait"),))
    match = executor(replace(load_bot("utility"), root=root), **situation)
    match.world.time = time
    match.step()
    assert acting_rule(match) == "yes"


def test_those_are_all_thirteen():
    assert len({curve for curve, _, _ in CURVES} & dict(load_bot("utility").terms).keys()) == 13


@pytest.mark.parametrize(
    ("name", "situation", "rule"),
    [
        ("utility", {"enemy": FAR, "targeted": False}, "set_target"),
        ("utility", {"enemy": FAR, "player": at(2000, 2100)}, "combat"),
        ("utility", {"enemy": NEAR, "player": at(2000, 2100)}, "melee"),
        ("utility", {"enemy": FAR, "player": at(2000, 2100), "energy": 0}, "move_closer"),
        ("utility", {"enemy": FAR, "player": at(2100, 2500, health=10), "energy": 0.5}, "come_closer"),
        ("utility", {}, "search"),
        ("stock", {"enemy": FAR, "targeted": False}, "set_target"),
        ("stock", {"enemy": NEAR}, "combat"),
        ("stock", {"enemy": FAR, "player": at(2100, 2700)}, "return"),
        ("stock", {"player": at(2100, 2300)}, "follow"),
        ("stock", {"enemy": NEAR, "drained": True, "energy": 0}, "recharge"),
        ("stock", {}, "search"),
        (
            "utility-channels",
            {"enemy": FAR, "player": at(2100, 2500, health=10), "energy": 0.5},
            "come_closer + combat",
        ),
    ],
)
def test_each_action_wins_where_it_should(name, situation, rule):
    match = executor(name, **situation)
    match.step()
    assert acting_rule(match) == rule


@pytest.mark.parametrize("name", ["utility", "stock"])
def test_it_goes_after_a_target_that_it_has_lost(name):
    match = executor(name, at(2500, 2000, health=1e4), level=WALL, player=ABSENT)
    match.step(2)
    match.agents[2].y = 1500
    match.step(2)
    assert acting_rule(match) == "move_closer"


def test_with_channels_it_fires_as_it_runs_to_a_hurt_player():
    def deeds(name):
        match = executor(
            name, FAR, at(2100, 2900, health=10), energy=0.3, rules={"energy": {"per_second": 0}}
        )
        wait(match, 1)
        return match.agents[0].y > 2200, match.agents[0].ammo[0] < 100

    assert (deeds("utility"), deeds("utility-channels")) == ((True, False), (True, True))


def test_an_attack_rule_does_not_move_and_a_move_rule_does_not_fire():
    for channel, expected in ("attack", (False, True)), ("move", (True, False)):
        match = executor(replace(bot(), root=Rule(rule=(Rule(do="charge", channel=channel),))), FAR)
        wait(match, 0.5)
        assert (match.agents[0].x > 2000, match.agents[0].ammo[0] < 100) == expected


@pytest.mark.parametrize(("enemy", "left"), [(NEAR, 50), (at(2115, 2000), 100), (at(1900, 2000), 100)])
def test_a_blow_lands_twice_a_second_on_whoever_is_close_in_front(enemy, left):
    match = stage([at(2000, 2000)], [enemy])
    match.agents[0].command.melee = True
    wait(match, 0.95)
    assert (match.agents[1].health, match.agents[0].ammo[0]) == (left, 100)


def test_a_blow_does_not_pass_through_a_wall():
    match = stage([at(2000, 2000)], [NEAR], room(walls=[(2045, 1900, 2055, 2100)]))
    match.agents[0].command.melee = True
    wait(match, 1)
    assert match.agents[1].health == 100


def test_drained_energy_must_come_back_in_full():
    match = stage([at(2000, 2000)], [ABSENT], rules=ENERGY)
    match.agents[0].command.fire, shots = True, []
    for _ in range(4):  # four shots take 0.5 s, the rest 1 s, and the refill 2 s
        wait(match, 1.1)
        shots.append(100 - match.agents[0].ammo[0])
    assert shots == [4, 4, 4, 8]
