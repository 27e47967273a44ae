"""Networks that score rules, inputs that are expressions, and the facts that tactics need."""

import math

import pytest

from arena.bots.bot import Bot
from arena.bots.facts import FACT_NAMES
from arena.bots.network import Network, Node
from arena.bots.outputs import STANDARD
from arena.bots.probes import read_facts
from arena.bots.rule import Rule
from arena.bots.sensor_choice import ALL_GROUPS, FACT_GROUPS, Sensors
from commandline import refusal
from staging import FAR_AWAY, HIDDEN, acting_rule, arm, at, move_of, room, stage

HEALTH = Sensors(groups=[], expressions=["health / 100"])


def decider(*nodes, scores=("network", "network"), recurrent=False, outputs=("stay_score", "go_score")):
    """The outputs have the keys 4 and 5. `go` is a group, around the rule `walk`."""
    stay = Rule(name="stay", do="wait", score=scores[0])
    go = Rule(name="go", rule=(Rule(name="walk", do="drive(forward=1)"),), score=scores[1])
    network = Network(HEALTH, recurrent, nodes, None, (*STANDARD, *outputs))
    return Bot("decider", root=Rule(choose="utility", rule=(stay, go)), network=network, plan_every=0)


def linear(key, bias, *links):
    return Node(key, "identity", "sum", bias, 1.0, links)


def doings(bot, healths):
    match, done = stage([at(2000, 2000, bot=bot)], [HIDDEN]), []
    for match.agents[0].health in healths:
        match.step(2)
        done.append(acting_rule(match))
    return done


def test_the_rule_with_the_highest_output_acts_with_no_enemy_in_sight():
    assert doings(decider(linear(4, 0.5), linear(5, 0, (-1, 1))), [60, 40, 51]) == ["walk", "stay", "walk"]


def test_outputs_are_matched_by_name_and_a_missing_one_reads_zero():
    bot = decider(linear(4, -0.5, (-1, 1)), outputs=("go_score",))
    assert doings(bot, [60, 40]) == ["walk", "stay"]


def test_acting_keeps_a_choice_until_another_is_clearly_better():
    bot = decider(linear(4, 0.5), linear(5, 0, (-1, 1)), scores=["network + 0.2 * acting"] * 2)
    assert doings(bot, [60, 40, 25, 60, 75]) == ["walk", "walk", "stay", "stay", "walk"]


def test_the_network_runs_once_a_decision_however_many_rules_read_it():
    counter = linear(0, 1, (0, 1))
    rules = Rule(do="network", score="network", channel="move"), Rule(do="network", score="network")
    bot = Bot("counter", root=Rule(choose="utility", rule=rules), network=Network(HEALTH, True, (counter,)))
    match = stage([at(2000, 2000, bot=bot)], [at(2500, 2000)])
    match.step(6)
    assert match.agents[0].blackboard.activity[1] == 3


def test_an_expression_is_an_input_after_the_groups_and_is_bounded():
    sensors = Sensors(
        groups=["arms", "crosshair"], expressions=["Health  / 50", "enemy_distance", "-mate_distance"]
    )
    match = stage([at(2000, 2000, health=70)], [HIDDEN])
    match.step()
    inputs = dict(zip(sensors.names, match.read_sensors(0, sensors), strict=True))
    assert list(inputs.items())[-3:] == [
        ("(health / 50)", 1.4),
        ("(enemy_distance)", 5),
        ("(-mate_distance)", -5),
    ]
    assert (inputs["well_armed"], inputs["enemy_in_crosshair"]) == (-0.5, 0)


def test_no_two_inputs_have_one_name():
    names = Sensors(groups=ALL_GROUPS).names
    assert len(set(names)) == len(names) > sum(len(group.inputs) for group in FACT_GROUPS.values())


def facts_of(match):
    match.step(0, then_look=True)
    return dict(zip(FACT_NAMES, read_facts(match.observation(0), match.agents[0].blackboard), strict=True))


def test_the_tactical_facts_in_a_staged_fight():
    level = room(walls=[(1900, 2200, 2100, 2300)], items=[("pack", 2300, 1600), ("flak", 2000, 1000)])
    me, mate = at(2000, 2000, vx=100, vy=-200, health=50, reload=0.3), at(1700, 2000, facing=60)
    match = stage([me, mate], [at(2500, 2000, facing=135, vx=-30, vy=40), at(1500, 1500), FAR_AWAY], level)
    arm(match.agents[0], "shock")
    expected = {
        "speed_toward": 100,
        "speed_across": -200,
        "enemy_speed_toward": 30,
        "enemy_speed_across": 40,
        "enemy_facing": math.sqrt(0.5),
        "enemy_shooting": 0,
        "room_left": 400,
        "enemies_sensed": 3,
        "mate_facing": 0,  # it has never seen that one
        "best_range": 900,
        "reload": 0.3,
        "weapon_rating": 3,
        "health_distance": 500,
        "weapon_distance": 1000,
        "armour_distance": 1e6,
    }
    facts = facts_of(match)
    assert {name: facts[name] for name in expected} == pytest.approx(expected)
    assert 150 < facts["room_right"] <= 200 - 25 / 2


def test_they_tell_nothing_of_an_enemy_out_of_sight():
    facts = facts_of(stage([at(2000, 2000, vx=100)], [at(1500, 2000, vx=440, vy=100, fired_at=0)]))
    told = "speed_toward", "enemy_speed_toward", "enemy_speed_across", "enemy_facing", "enemy_shooting"
    assert [facts[name] for name in told] == [0] * 5


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('[[rule]]\nwhen = "network > 0"\ndo = "wait"', "unknown fact 'network'"),
        ('let.wish = "acting"\n[[rule]]\nwhen = "wish"\ndo = "wait"', "unknown fact 'acting'"),
        ('choose = "utility"\n[[rule]]\nscore = "network"\ndo = "wait"', "and there is none"),
    ],
)
def test_only_a_score_can_ask_the_network_and_there_must_be_one(text, advice, tmp_path):
    (tmp_path / "mine.toml").write_text(text)
    assert advice in refusal("match", "--team", tmp_path / "mine.toml")


@pytest.mark.parametrize(
    ("enemy", "action", "move"),
    [
        (at(2500, 2000), "drive(forward=0.2)", (0.5, -0.4)),
        (HIDDEN, "drive(forward=0.2)", (0.2, 0)),
        (at(2500, 2000), "network", (0, 0)),
    ],
)
def test_press_and_dodge_add_to_a_scripted_move_in_sight_of_an_enemy(enemy, action, move):
    network = Network(HEALTH, False, (linear(4, 0.3), linear(5, -0.4)), None, (*STANDARD, "press", "dodge"))
    bot = Bot(
        "weaver", root=Rule(choose="utility", rule=(Rule(do=action, score="network"),)), network=network
    )
    match = stage([at(2000, 2000, bot=bot)], [enemy])
    match.step()
    assert move_of(match) == pytest.approx(move)
