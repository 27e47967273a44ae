import math

import numpy as np
import pytest
from scipy import stats

from arena.bots.bot import Bot
from arena.bots.shared_rules import aim_error
from arena.sim.phases.weapons import aim_point
from arena.sim.world import Happening
from staging import FAR_AWAY, TRUE_AIM, WEAPON_NAMES, arm, at, fire_once, place, room, stage, wait


@pytest.mark.parametrize(
    ("weapon", "damage", "interval"),
    [
        ("rifle", 7, 0.16),
        ("minigun", 7.5, 0.067),
        ("shock", 45, 0.7),
        ("flak", 117, 0.9),
        ("rocket", 90, 0.9),
    ],
)
def test_damage_and_rate_of_fire(weapon, damage, interval):
    match = stage([at(1000, 1000)], [at(1300, 1000, health=9000)], rules=TRUE_AIM)
    shooter, target = match.agents
    arm(shooter, weapon)
    shooter.command.fire = True
    wait(match, 5)
    shooter.command.fire = False
    wait(match, 1)
    shots = 100 - shooter.ammo[shooter.weapon]
    assert shots == math.ceil(5 / interval)
    assert 9000 - target.health == pytest.approx(shots * damage)


@pytest.mark.parametrize(("weapon", "seconds"), [("shock", 0.05), ("flak", 2700 / 2500), ("rocket", 2)])
def test_flight_time(weapon, seconds):
    match = stage([at(500, 1000)], [at(3224, 1000, health=500)], rules=TRUE_AIM)
    fire_once(match, 0, weapon)
    while match.agents[1].health == 500:
        match.step()
    assert match.world.time == pytest.approx(seconds, abs=0.03)


def test_a_rocket_can_be_dodged():
    match = stage([at(500, 1000)], [at(2000, 1000)], rules=TRUE_AIM)
    fire_once(match, 0, "rocket")
    match.agents[1].command.move_y = 1
    wait(match, 3)
    assert match.agents[1].health == 100


def test_splash_fades_needs_a_clear_line_and_hurts_the_shooter():
    level = room(walls=[(1101, 500, 1110, 1500)])
    match = stage([at(1000, 1000)], [at(1045, 1100), at(1150, 1000), at(1070, 1230)], level, TRUE_AIM)
    fire_once(match, 0, "rocket")
    wait(match, 0.5)
    losses = [100 - agent.health for agent in match.agents]
    assert losses == pytest.approx([90 * (1 - 100 / 220), 90 * (1 - math.hypot(55, 100) / 220), 0, 0])


@pytest.mark.parametrize(("friendly_fire", "alive", "score"), [(False, True, 0), (True, False, -1)])
def test_a_teammate_stops_a_shot_and_is_hurt_only_by_friendly_fire(friendly_fire, alive, score):
    rules = TRUE_AIM | {"friendly_fire": friendly_fire}
    match = stage([at(1000, 1000), at(1200, 1000, health=10)], [at(1400, 1000)], rules=rules)
    fire_once(match, 0, "shock")
    assert (match.agents[1].alive, match.agents[2].health) == (alive, 100)
    assert list(match.world.tally.score) == [score, 0]


def test_two_agents_can_kill_each_other_in_one_tick():
    match = stage([at(1000, 1000, health=5)], [at(1400, 1000, 180, health=5)], rules=TRUE_AIM)
    match.agents[1].command.fire = True
    fire_once(match, 0, "rifle")
    assert list(match.world.tally.score) == [1, 1]


def test_the_dead_return_after_a_second_with_the_rifle_away_from_enemies():
    match = stage([at(300, 300)], [at(500, 300, health=5, armour=1)], rules=TRUE_AIM)
    victim = match.agents[1]
    arm(victim, "flak")
    fire_once(match, 0, "shock")
    wait(match, 0.95)
    assert not victim.alive
    match.step()
    assert (victim.alive, victim.health, victim.armour, list(victim.ammo)) == (
        True,
        100,
        0,
        [100, *[0] * 8],
    )
    assert place(victim) == (3900, 3900)


def shot_angles(match, ticks):
    world, shooter, angles = match.world, match.agents[0], []
    for _ in range(ticks):
        match.step()
        shots = [each for each in world.events[: world.event_count] if each.what == Happening.SHOT]
        angles += [math.atan2(shot.y - shooter.y, shot.x - shooter.x) for shot in shots]
    return np.array(angles)


def test_the_rifle_spreads_more_in_a_burst():
    firsts, laters = [], []
    for seed in range(60):
        match = stage([at(1000, 1000)], [FAR_AWAY], seed=seed)
        match.agents[0].command.fire = True
        angles = shot_angles(match, 40)
        firsts.append(angles[0])
        laters.extend(angles[5:])
    assert np.abs(firsts).max() == pytest.approx(0.02, rel=0.1)
    assert np.abs(laters).max() == pytest.approx(0.12, rel=0.05)


def aimed_shots(distance, **rules):
    rules |= {"weapons": {"shock": {"interval": 0.01, "damage": 0}}}
    match = stage([at(500, 2000, bot=Bot("puppet", skill=0))], [at(500 + distance, 2000)], rules=rules)
    wait(match, 5)
    arm(match.agents[0], "shock", 5000)
    match.agents[0].command.target, match.agents[0].command.fire = 1, True
    return shot_angles(match, 200)


def test_shots_are_off_by_an_even_draw():
    error = math.radians(3.8 * 3.2 * 0.9)
    assert stats.kstest(aimed_shots(300), "uniform", (-error, 2 * error)).pvalue > 0.01


def test_the_drawn_angle_is_clamped_to_pass_within_125():
    misses = np.abs(2000 * np.sin(aimed_shots(2000)))
    assert misses.max() == pytest.approx(125)
    assert np.isclose(misses, 125).mean() == pytest.approx(
        1 - math.asin(125 / 2000) / math.radians(10.944), abs=0.05
    )


@pytest.mark.parametrize(
    ("shooter", "target", "sighted_ago", "factor"),
    [
        ({}, {}, 9, 0.4),
        ({}, {"vx": 440}, 9, 1),
        ({}, {"vy": 440}, 9, 4),
        ({}, {"vy": -220}, 9, 2.5),
        ({"vy": 440}, {"vx": 440}, 9, 1),
        ({"z": 10}, {"vx": 440}, 9, 1.4),
        ({}, {"z": 10}, 9, 1.4),
        ({"hurt_at": -0.15}, {"vx": 440}, 9, 1.3),
        ({"hurt_at": -0.25}, {"vx": 440}, 9, 1),
        ({}, {"vx": 440}, 1.4, 1.5),
        ({}, {"vx": 440}, 1.6, 1),
    ],
)
def test_the_factors_of_the_aim_error(shooter, target, sighted_ago, factor):
    match = stage([at(1000, 1000, **shooter)], [at(1500, 1000, **target)])
    match.agents[0].contacts[1].sighted_at = -sighted_ago
    error = aim_error(
        *match.agents, match.agents[0].contacts[1], match.world.weapons[WEAPON_NAMES.index("shock")], 0.0
    )
    assert math.degrees(error) == pytest.approx(3.8 * 1.3 * factor)


@pytest.mark.parametrize(
    ("weapon", "skill", "leads"), [("shock", 5, False), ("rocket", 3, False), ("rocket", 5, True)]
)
def test_the_aim_follows_the_old_velocity_after_a_turn(weapon, skill, leads):
    match = stage([at(1000, 1000, bot=Bot("puppet", skill=skill))], [at(2350, 560, vy=440)])
    target = match.agents[1]
    target.command.move_y = 1
    wait(match, 0.85)
    target.command.move_y = -1
    wait(match, 0.15)
    match.world.tick -= 1  # shots are aimed inside the tick that has just been played
    point = aim_point(match.world, *match.agents, match.world.weapons[WEAPON_NAMES.index(weapon)])
    assert target.y < 980
    assert point == pytest.approx((2350, 1000 + 440 * leads))
