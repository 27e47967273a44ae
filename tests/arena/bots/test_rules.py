import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.bots.bot import Bot
from arena.bots.facts import CROWD_FACTS, FACTS, FLAG_FACTS, MESSAGE_FACTS
from arena.bots.rule import Rule
from arena.expressions import parse_expression
from staging import WEAPON_NAMES, acting_rule, arm, at, room, stage


def acts(rules, choose="order", **fields):
    tested = Bot("test", root=Rule(rule=rules, choose=choose))
    match = stage(
        [
            at(2000, 2000, bot=tested, **fields),
            at(2000, 2300, health=42, vx=3, vy=4, intensity=0.5, hurt_at=-4),
        ],
        [at(2400, 2000), at(2900, 2000)],
    )
    match.step()
    return acting_rule(match)


def holds(condition, **fields):
    return acts([{"name": "yes", "when": condition, "do": "wait"}], **fields) == "yes"


@pytest.mark.parametrize(("mate", "expected"), [("wait", "no"), ("follow(distance=100)", "yes")])
def test_a_bot_is_told_when_a_teammate_follows_it(mate, expected):
    rules = [{"name": "yes", "when": "followed", "do": "wait"}, {"name": "no", "do": "wait"}]
    tested, other = Bot("test", root=Rule(rule=rules)), Bot("mate", root=Rule(rule=[{"do": mate}]))
    match = stage([at(2500, 2000, bot=tested), at(2000, 2000, bot=other)], [at(50, 50)])
    match.step(12)  # to its next plan
    assert acting_rule(match) == expected


EXPECTED_FACTS = {
    "health": 70, "armour": 5, "has_ammo": 1, "loaded_weapons": 2, "hurt_ago": 2, "hurt_by_unseen": 0,
    "enemy_visible": 1, "enemies_visible": 2, "enemy_distance": 400, "enemy_seen_ago": 0, "mate_visible": 1,
    "intensity": 0.25, "mate_seen_ago": 0, "mate_distance": 300, "mate_health": 42, "mate_intensity": 0.5,
    "time": 0, "mate_speed": 5, "full_health": 100, "energy": 1, "speed": 13,
    "has_target": 0, "melee_reach": 110, "magazine": 1, "reloading": 0, "unit_length": 1,
    "target_in_line": 0, "target_distance": 1e6, "mate_fought_ago": 4,
    "enemy_harm_by_me": 0, "enemy_harm_by_mates": 0, "mate_hit_enemy_ago": 1e6, "followed": 0,
    "speed_toward": 5, "speed_across": 12, "enemy_speed_toward": 0, "enemy_speed_across": 0,
    "enemy_facing": -1, "enemy_shooting": 0, "room_right": 400, "room_left": 400, "enemies_sensed": 2,
    "mate_facing": 0, "best_range": 500, "reload": 0, "weapon_rating": 3,
    "health_distance": 1e6, "armour_distance": 1e6, "weapon_distance": 1e6, "waypoint_distance": 1e6,
    "own_kills": 0, "mate_kills": 0, "move_toward": 0, "move_across": 0, "route_toward": 0, "route_across": 0,
}  # fmt: skip
# It has no flags, and has been told nothing.
EXPECTED_FACTS |= {
    name: 1e6 * (name.endswith(("_ago", "_distance", "_left")) and name != "order_distance")
    for name in (fact.__name__ for fact in FLAG_FACTS + MESSAGE_FACTS)
}


@pytest.mark.parametrize("fact", [fact.__name__ for fact in FACTS if fact not in CROWD_FACTS])
def test_each_fact(fact):
    fields = {
        "facing": 45,
        "health": 70,
        "armour": 5,
        "ammo": [1, 0, 3, *[0] * 6],
        "hurt_at": -2,
        "vx": 5,
        "vy": 12,
        "intensity": 0.25,
    }
    assert holds(f"{fact} == {EXPECTED_FACTS[fact]}", **fields)
    assert not holds(f"{fact} == {EXPECTED_FACTS[fact] + 1}", **fields)


def combined(parts):
    forms = [
        "({} + {})",
        "({} - {})",
        "({} * {})",
        "({} % (1 + abs({})))",
        "({} / (1 + abs({})))",
        "min({}, {})",
        "max({}, 1, {})",
        "(-{} < {} <= 3)",
    ]
    forms += ["({} >= {})", "({} != {})", "(not {} > {})", "({} > 0 and {} > 0)", "({} == 1 or {} < 2)"]
    return st.builds(str.format, st.sampled_from(forms), parts, parts)


@given(st.recursive(st.sampled_from(["health", "armour", "0", "1", "2.5", "-3"]), combined, max_leaves=8))
def test_expressions_mean_what_they_do_in_python(expression):
    expected = float(eval(expression, {"health": 7.0, "armour": 2.0}))
    assert holds(f"abs({expression} - {expected!r}) < 1e-9", health=7, armour=2)


@pytest.mark.parametrize(
    "text",
    [
        "__import__('os')",
        "health.real",
        "health[0]",
        "2 ** 99",
        "lambda: 1",
        "'a'",
        "1e999",
        "health if 1 else 2",
        "(" * 300,
        "health = 1",
        "",
    ],
)
def test_anything_else_is_refused(text):
    with pytest.raises(ValueError, match="cannot"):
        parse_expression(text, ["health"], "fact")


def test_a_rule_whose_action_cannot_act_gives_way():
    assert acts([{"do": "seek_health"}, {"do": "charge"}, {"do": "wait"}], health=1) == "charge"


def test_groups_nest_and_a_group_where_nothing_acts_gives_way():
    fails = {"rule": [{"do": "seek_health"}, {"when": "false", "do": "wait"}]}
    closed = {"when": "health < 50", "rule": [{"name": "closed", "do": "wait"}]}
    deep = {"rule": [fails, {"rule": [{"name": "deep", "do": "wait"}]}]}
    assert acts([fails, closed, deep, {"do": "charge"}]) == "deep"


@pytest.mark.parametrize(("health", "winner"), [(20, "weak"), (50, "weak"), (80, "strong")])
def test_utility_takes_the_best_score_that_can_act_and_the_first_of_a_tie(health, winner):
    rules = [
        {"name": "weak", "score": "100 - health", "do": "wait"},
        {"name": "impossible", "score": "1000", "do": "seek_health"},
        {"name": "strong", "score": "health", "do": "charge"},
    ]
    assert acts(rules, "utility", health=health) == winner


@pytest.mark.parametrize(
    ("favourite", "distance", "expected"),
    [(None, 150, "flak"), (None, 600, "rocket"), (None, 1100, "shock"), ("rifle", 600, "rifle")],
)
def test_the_choice_of_weapon(favourite, distance, expected):
    tested = Bot("test", weapon=favourite, root=Rule(rule=[{"do": "wait"}]))
    match = stage([at(1000, 1000, bot=tested)], [at(1000 + distance, 1000)], room())
    for weapon in reversed(WEAPON_NAMES):
        arm(match.agents[0], weapon)
    match.step()
    assert WEAPON_NAMES[match.agents[0].weapon] == expected


@pytest.mark.parametrize(
    ("action", "move"), [("steer(toward=1)", (1, 0)), ("steer(toward=-0.5, strafe=0.5)", (-0.5, 0.5))]
)
def test_outputs_are_relative_to_the_enemy_and_positive_strafe_is_right(action, move):
    match = stage([at(1000, 1000, 30, bot=Bot("test", root=Rule(rule=[{"do": action}])))], [at(1500, 1000)])
    match.step()
    assert (match.agents[0].command.move_x, match.agents[0].command.move_y) == move


def test_an_action_typed_in_full_width_letters_is_the_same_action():
    typed = "".join(chr(ord(letter) + 0xFEE0) for letter in "network")
    assert Bot("test", root=Rule(rule=[{"do": typed}])).uses_network
