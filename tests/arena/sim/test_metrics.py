"""Each metric, in a situation whose answer is worked out by hand."""

import numpy as np
import pytest

from arena.sim.averages import attach_averages, averages_in, metric_named
from arena.sim.metrics.heat import DIED, WENT, attach_heat, no_heat
from arena.sim.modes import METRICS
from staging import FAR_AWAY, HIDDEN, TRUE_AIM, at, bot, fire_once, room, stage, wait


def measured(match, *names):
    values = [METRICS[name].mean(match.tallies) for name in names]
    return values if len(values) > 1 else values[0]


@pytest.mark.parametrize(
    ("companion", "walls", "expected"),
    [
        ((2090, 2000), [], [1, 1, 1]),
        ((1500, 2000), [], [1, 0, 0]),
        ((2700, 2000), [], [0, 1, 0]),
        ((2090, 2000), [(2040, 1000, 2050, 3000)], [0, 0, 1]),
    ],
)
def test_together_seen_and_crowding(companion, walls, expected):
    match = stage([at(*companion), at(2000, 2000)], [HIDDEN], room(walls=walls))
    wait(match, 1)
    assert measured(match, "together", "seen", "crowding") == expected


def test_shares_count_only_the_time_when_both_are_alive():
    match = stage([at(2300, 2000), at(2000, 2000)], [HIDDEN])
    wait(match, 1)
    match.agents[0].x = 3000
    wait(match, 3)
    match.agents[0].alive, match.agents[0].respawn_at = False, 99
    wait(match, 5)
    assert measured(match, "together", "seconds") == [0.25, 9]


def test_a_long_push_is_one_collision_and_a_new_approach_is_another():
    match = stage([at(1000, 1000), at(1100, 1000)], [HIDDEN])
    for move in 1, -1, 1, 1:
        match.agents[0].command.move_x = move
        wait(match, 1)
    assert measured(match, "collisions") == 2


def test_blocking_is_a_share_of_the_players_fighting_time():
    match = stage([at(1300, 1020), at(1000, 1000)], [at(1800, 1000)])
    for agent, x, y in (0, 1300, 1020), (0, 1300, 1030), (0, 1900, 1000), (0, 900, 1000), (2, 50, 3950):
        match.agents[agent].x, match.agents[agent].y = x, y
        wait(match, 1)
    assert measured(match, "blocking") == 0.25


def test_friendly_hits_count_shots_of_either_and_not_pellets():
    match = stage([at(1000, 1000), at(1200, 1000, 180)], [HIDDEN], rules=TRUE_AIM)
    fire_once(match, 0, "flak")
    fire_once(match, 1, "rifle")
    wait(match, 1)
    assert measured(match, "friendly_hits", "damage_taken") == [2, 0]


@pytest.mark.parametrize(
    ("first", "weapon", "pause", "expected"),
    [
        (1, "shock", 1.9, [1, 0]),
        (1, "shock", 2.1, [0, 0]),
        (1, "rifle", 1, [0, 0]),
        (0, "rifle", 1.9, [0, 1]),
        (0, "rifle", 2.1, [0, 0]),
    ],
)
def test_kill_steals_and_assists(first, weapon, pause, expected):
    match = stage([at(1000, 1000), at(1500, 500, 90)], [at(1500, 1000, health=50)], rules=TRUE_AIM)
    fire_once(match, first, weapon)
    wait(match, pause)
    fire_once(match, 1 - first, "shock")
    assert measured(match, "kill_steals", "assists") == expected
    assert measured(match, "kills", "player_share", "team_score", "damage_dealt") == [first, 1 - first, 1, 50]


def test_scores_deaths_and_damage_taken_with_armour():
    match = stage(
        [at(1000, 1000, health=20, armour=10, armour_absorbs=0.5), at(1500, 500)],
        [at(1500, 1000, 180)],
        rules=TRUE_AIM,
    )
    fire_once(match, 2, "shock")
    assert measured(match, "deaths", "team_score", "net_score", "damage_taken", "damage_dealt") == [
        1,
        0,
        -1,
        30,
        0,
    ]


def test_player_share_is_pooled_and_empty_without_kills():
    tallies = np.repeat(stage([at(1000, 1000), at(1500, 500)], [HIDDEN]).tallies, 3)
    assert METRICS["player_share"].mean(tallies) is None
    tallies["agents"]["kills"][:, :3] = [[0, 1, 5], [9, 0, 5], [0, 0, 5]]
    assert METRICS["player_share"].mean(tallies) == 0.1


def test_a_companion_without_a_player_has_no_company_metrics():
    match = stage([at(1000, 1000)], [at(1050, 1000)])
    wait(match, 1)
    assert set(measured(match, "together", "collisions", "intensity", "player_share", "blocking")) == {None}


@pytest.mark.parametrize(
    ("shooter", "facing", "peak"),
    [(2, 180, 0.45), (2, 270, 45 / 200 * 0.5**2), (0, 90, 0.1 * 0.6**2)],
    ids=["own", "companion's", "death"],
)
def test_intensity_rises_holds_for_three_seconds_and_fades(shooter, facing, peak):
    placed = [at(1400, 700), at(1000, 1000), at(1400, 1000, health=5)]
    placed[shooter] = (*placed[shooter][:3], facing, placed[shooter][4])
    match = stage(placed[:2], placed[2:], rules=TRUE_AIM)
    fire_once(match, shooter, "shock")
    wait(match, 2.9)
    assert match.agents[1].intensity == pytest.approx(peak)
    wait(match, 17.05)
    assert match.agents[1].intensity == 0
    assert measured(match, "intensity") == pytest.approx((3 * peak + peak**2 / 0.1) / 20, rel=0.02)


@pytest.mark.parametrize(
    ("action", "speed", "expected"), [("fetch_weapon", 20, 1), ("fetch_weapon", 30, 0), ("wait", 20, 0)]
)
def test_stuck_is_time_on_a_route_without_progress(action, speed, expected):
    rules = {"run_speed": speed, "ticks_per_decision": 1}
    match = stage([at(1000, 1000, bot=bot(action))], [FAR_AWAY], room(items=[("shock", 3000, 1000)]), rules)
    match.agents[0].blackboard.progress_at = 1e6
    wait(match, 2.2)
    assert measured(match, "stuck") == pytest.approx(expected, abs=0.03)


def test_a_player_that_its_companion_traps_in_a_dead_end_is_stuck():
    dead_end = [(900, 900, 1500, 965), (900, 1035, 1500, 1100), (900, 900, 950, 1100)]
    level = room(walls=dead_end, items=[("shock", 3000, 1000)])
    found = []
    for companion in at(1100, 1000), at(3000, 3000):
        match = stage([companion, at(1000, 1000, bot=bot("fetch_weapon"))], [FAR_AWAY], level)
        match.agents[0].command.move_x = -1
        wait(match, 4)
        found.append(measured(match, "player_stuck", "stuck"))
    (trapped, companions), free = found
    assert (trapped > 0.5, companions, free) == (True, 0, [0, 0])


def test_own_damage_leaves_out_the_players():
    team, enemies = [at(1000, 1000), at(1000, 2000)], [at(1300, 1000, 180), at(1300, 2000, 180)]
    match = stage(team, enemies, rules=TRUE_AIM)
    for shooter, weapon in enumerate(["shock", "rifle", "rifle", "shock"]):
        fire_once(match, shooter, weapon)
    names = "own_damage_dealt", "damage_dealt", "own_damage_taken", "damage_taken"
    assert measured(match, *names) == [45, 52, 7, 52]


def test_jumps_a_minute():
    match = stage([at(1000, 1000)], [HIDDEN])
    match.agents[0].command.jump = True
    wait(match, 15)
    assert measured(match, "jumps") == 60 / 0.75


def test_heat_counts_where_the_companion_stood_and_died():
    match = stage([at(1010, 3010, health=5), at(500, 500)], [at(1500, 3010, 180)], rules=TRUE_AIM)
    attach_heat(match.world.heat, match.setup.map, heat := no_heat())
    wait(match, 1)
    fire_once(match, 2, "shock")
    wait(match, 0.5)
    assert (heat[WENT, 36, 12], heat[DIED, 36, 12], heat[[WENT, DIED]].sum()) == (20, 1, 21)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("average(mate_distance)", 200),
        ("average(mate_distance / 1000)", 0.2),
        ("average(hurt_ago)", None),
        ("average(hurt_ago) / average(health)", None),
        ("average(mate_distance < 300)", 0.5),
        ("average(min(mate_distance, 1000))", 600),
        ("average(mate_distance * (mate_distance < 300))", 100),
    ],
)
def test_an_average_leaves_out_a_value_that_stands_for_nobody_or_never(name, expected):
    match = stage([at(2000, 2000, bot=bot("reload")), at(2200, 2000)], [HIDDEN])
    _tables = attach_averages(match.world, averages_in([name]))
    wait(match, 1)
    match.agents[1].alive, match.agents[1].respawn_at = False, 1e6
    wait(match, 1)
    assert metric_named(name).mean(match.tallies) == pytest.approx(expected)
