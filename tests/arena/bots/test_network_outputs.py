"""The optional outputs and the choice of module, with networks whose outputs the test sets."""

from dataclasses import replace

import pytest

from arena.bots.network import Network, Node
from arena.bots.outputs import MAX_MODULES, NAMES, STANDARD
from arena.bots.sensor_choice import Sensors
from staging import HIDDEN, WEAPON_NAMES, acting_rule, arm, at, bot, move_of, room, stage, wait

ENEMY, MATE = at(2500, 2000), at(2000, 2300)  # ahead, and to the right


def constant(*modules, do="network"):
    """Each module is a dictionary of outputs. The network has only the optional ones that they name."""
    names = tuple(name for name in NAMES if name in STANDARD or any(name in each for each in modules))
    values = [module.get(name, 0) for module in modules for name in names]
    nodes = tuple(Node(key, "identity", "sum", float(value), 1.0, ()) for key, value in enumerate(values))
    return bot(do, "wait", network=Network(Sensors(), False, nodes, None, names, len(modules)))


def decided(tested, mates=(), enemies=(ENEMY,), level=None, **fields):
    match = stage([at(2000, 2000, bot=tested, **fields), *mates], list(enemies), level)
    match.step()
    return match


@pytest.mark.parametrize(
    ("outputs", "move"),
    [
        ({"to_mate": 0.5}, (0, 0.5)),
        ({"to_mate": -7}, (0, -1)),
        ({"around_mate": 0.5}, (-0.5, 0)),
        ({"toward": 0.3, "to_mate": 0.4}, (0.3, 0.4)),
        ({"toward": 1, "to_mate": 0.75}, (0.8, 0.6)),
    ],
)
def test_moves_relative_to_the_teammate_add_to_the_others(outputs, move):
    assert move_of(decided(constant(outputs), [MATE], facing=45)) == pytest.approx(move)


def test_a_teammate_that_is_no_longer_sensed_does_not_draw_it():
    match = decided(constant({"to_mate": 1}), [MATE], facing=45)
    match.agents[1].x, match.agents[1].y = 50, 3950
    match.step(2)
    assert move_of(match) == (0, 0)


@pytest.mark.parametrize(("wish", "target"), [(0, 1), (0.3, 1), (-0.3, 1), (0.4, 2), (-0.4, 3)])
def test_the_target_is_the_closest_or_the_most_or_least_harmed_in_sight(wish, target):
    enemies = [ENEMY, at(2700, 2200), at(2700, 1800), HIDDEN]
    match = stage([at(2000, 2000, bot=constant({"target": wish, "toward": 1}))], enemies)
    for index, (mine, theirs) in enumerate([(40, 0), (25, 25), (0, 30), (90, 0)], start=1):
        contact = match.agents[0].contacts[index]
        contact.harm_by_me, contact.harm_by_mates = mine, theirs
    match.step()
    x, y = move_of(match)
    assert match.agents[0].command.target == target
    assert y / x == pytest.approx((match.agents[target].y - 2000) / (match.agents[target].x - 2000))


@pytest.mark.parametrize("wish", [-1, 1])
def test_of_equally_harmed_enemies_the_target_is_the_closest(wish):
    match = decided(constant({"target": wish}), enemies=[at(2900, 2200), ENEMY, at(2900, 1800)])
    assert match.agents[0].command.target == 2


@pytest.mark.parametrize(("farther", "weapon"), [(0, "rocket"), (-0.7, "flak"), (0.9, "shock")])
def test_range_shifts_the_choice_of_weapon(farther, weapon):
    match = stage([at(2000, 2000, bot=constant({"range": farther}))], [at(2600, 2000)])
    for each in reversed(WEAPON_NAMES):
        arm(match.agents[0], each)
    match.step()
    assert WEAPON_NAMES[match.agents[0].weapon] == weapon


@pytest.mark.parametrize(("heal", "health", "move"), [(0.1, 30, (0, -1)), (0, 30, (1, 0)), (1, 100, (1, 0))])
def test_heal_breaks_off_for_health_that_it_needs_and_keeps_firing(heal, health, move):
    tested = constant({"heal": heal, "toward": 1, "shoot": 1})
    match = decided(tested, level=room(items=[("pack", 2000, 1500)]), health=health)
    assert move_of(match) == pytest.approx(move)
    assert (match.agents[0].command.target, match.agents[0].command.fire) == (1, True)


@pytest.mark.parametrize(("shoot", "fires"), [(0.01, True), (0, False), (-1, False)])
def test_it_can_hold_its_fire(shoot, fires):
    assert decided(constant({"shoot": shoot})).agents[0].command.fire == fires


@pytest.mark.parametrize(
    ("preferences", "module"),
    [((1, 0, 0), 0), ((0, 1, 0.5), 1), ((-3, -2, -1.5), 2), ((0, 2, 2), 1), (range(MAX_MODULES), 7)],
)
def test_the_first_module_of_the_highest_preference_acts(preferences, module):
    modules = [{"toward": (place + 1) / 10, "preference": each} for place, each in enumerate(preferences)]
    match = decided(constant(*modules))
    assert match.agents[0].blackboard.module == module
    assert move_of(match) == pytest.approx(((module + 1) / 10, 0))


def test_the_module_changes_with_the_situation():
    tested = constant({"toward": -1, "preference": 0.5}, {"toward": 1, "preference": 0})
    *nodes, preference = tested.network.nodes
    health = -1 - Sensors().names.index("health")
    network = replace(tested.network, nodes=(*nodes, preference._replace(links=((health, 1.0),))))
    match, moves = decided(replace(tested, network=network)), []
    for match.agents[0].health in 100, 30, 80:
        match.step(2)
        moves.append(move_of(match)[0])
    assert moves == pytest.approx([1, -1, 1])


@pytest.mark.parametrize(
    ("do", "mates", "acts"),
    [("network", [MATE], False), ("network(follow=1)", [MATE], True), ("network(follow=1)", [], False)],
)
def test_with_no_enemy_the_network_acts_only_to_follow(do, mates, acts):
    match = decided(constant({"to_mate": 1}, do=do), mates, [HIDDEN], facing=20)
    assert (acting_rule(match) != "wait", match.used_network(0)) == (acts, acts)


@pytest.mark.parametrize(
    ("outputs", "move"),
    [({"to_mate": 0.5}, (0, 0.5)), ({"to_mate": -1}, (0, -1)), ({"around_mate": 1}, (-1, 0)), ({}, (0, 0))],
)
def test_a_following_network_moves_along_and_across_the_way_to_the_teammate(outputs, move):
    tested = constant(outputs | {"toward": 1, "shoot": 1, "jump": 1}, do="network(follow=1)")
    match = decided(tested, [MATE], [HIDDEN], facing=20)
    command = match.agents[0].command
    assert move_of(match) == pytest.approx(move)
    assert (command.face_x, command.face_y, command.fire, command.jump) == (0, 1, False, False)


def test_a_following_network_takes_the_route_round_a_pit():
    tested, level = constant({"to_mate": 1}, do="network(follow=1)"), room(pits=[(2200, 1800, 2400, 2200)])
    match = decided(tested, [at(2800, 2000)], [at(50, 2000)], level)
    wait(match, 4)
    assert match.agents[0].contacts[1].distance < 100
    assert match.world.tally.agents[0].deaths == 0


def test_a_following_network_still_fights():
    match = decided(constant({"toward": 1, "shoot": 1}, do="network(follow=1)"), [MATE], facing=10)
    assert (move_of(match), match.agents[0].command.fire) == ((1, 0), True)


@pytest.mark.parametrize(
    ("share", "toward", "expected"), [(0.5, 0, 0.5), (0.5, -0.75, -0.25), (0.25, 0.5, 0.75)]
)
def test_a_network_adds_to_a_share_of_the_stock_footwork(share, toward, expected):
    """The enemy is far beyond the weapon's range, so stock footwork closes at full speed."""
    tested = constant({"toward": toward}, do=f"network(skirmish={share})")
    x, y = move_of(decided(tested, enemies=[at(3500, 2000)]))
    assert (x, abs(y)) == pytest.approx((expected, share))


@pytest.mark.parametrize(("closer", "closes"), [(0, False), (0.9, True)])
def test_the_stock_footwork_can_fight_closer(closer, closes):
    tested = constant({}, do=f"network(skirmish=0.5, closer={closer})")
    assert (move_of(decided(tested, enemies=[at(2300, 2000)]))[0] > 0) == closes


@pytest.mark.parametrize(
    ("output", "fires", "jumps"), [(0, True, False), (-0.6, False, False), (0.6, True, True)]
)
def test_over_stock_footwork_it_takes_more_to_hold_fire_or_to_jump(output, fires, jumps):
    match = stage(
        [at(2000, 2000, bot=constant({"shoot": output, "jump": output}, do="network(skirmish=0.5)"))], [ENEMY]
    )
    match.step()
    assert (match.agents[0].command.fire, match.world.tally.agents[0].jumps) == (fires, jumps)
