import numpy as np
import pytest
import shapely

from arena.bots.sensor_choice import Sensors
from arena.game_rules import GameRules
from arena.sim.match import Match, Setup, play
from commandline import TINY, neuroevo, refusal, status
from neuroevo.config.bots import load_bot
from neuroevo.levels.map_reader import load_map
from staging import FAR_AWAY, at, place, room, shipped_map, stage, wait

PYMUNK = {"physics": "pymunk"}


def in_both(team, level=None, seconds=1, **rules):
    """The first agent runs along x."""
    matches = [stage(team, [FAR_AWAY], level, rules | physics) for physics in ({}, PYMUNK)]
    for match in matches:
        match.agents[0].command.move_x = 1
        wait(match, seconds)
    return matches


def test_a_free_run_is_the_same():
    ours, theirs = in_both([at(1000, 1000)])
    assert place(theirs.agents[0]) == pytest.approx(place(ours.agents[0]))


@pytest.mark.parametrize("run_speed", [440, 20_000])
def test_a_thin_wall_stops_a_body_at_any_speed(run_speed):
    level = room(walls=[(1300, 0, 1302, 3000)])
    for match in in_both([at(1000, 1000)], level, run_speed=run_speed, acceleration=5 * run_speed):
        assert (match.agents[0].x, match.agents[0].touching_wall) == (pytest.approx(1275, abs=1), True)


def test_only_in_pymunk_does_a_body_pass_its_momentum_on():
    ours, theirs = in_both([at(1000, 1000), at(1200, 1000)], seconds=0.55)
    assert (ours.agents[1].vx, ours.agents[0].touching, theirs.agents[0].touching) == (0, 2, 2)
    assert theirs.agents[1].vx > 50


def test_the_wall_sensors_come_from_pymunk_and_agree():
    staged = [
        stage([at(450, 850, 17)], [at(250, 250)], shipped_map("foundry"), rules) for rules in ({}, PYMUNK)
    ]
    ours, theirs = (match.read_sensors(0, Sensors(groups=("walls",), rays=72)) for match in staged)
    assert theirs == pytest.approx(ours, abs=0.005)
    assert (theirs != ours).all()


@pytest.mark.parametrize("name", ["warren", "courtyard"])
def test_a_crowd_stays_out_of_the_walls_and_is_not_stuck(name):
    judes = (load_bot("jude"),) * 4
    match, places = Match(Setup(shipped_map(name), judes, judes, GameRules(**PYMUNK), 40), 1), []
    while not match.over:
        match.step()
        places += map(place, match.agents)
    assert shapely.contains_xy(load_map(name).open_area.buffer(-15), *np.array(places).T).all()
    counts = match.tallies["agents"]
    assert counts["ticks_stuck"].sum() < 0.03 * counts["ticks_alive"].sum()


def test_matches_repeat_and_differ_from_the_compiled_ones():
    def damage(seeds, **rules):
        teams = (load_bot("ethan"),) * 2, (load_bot("native"),) * 2
        return play(Setup(shipped_map("foundry"), *teams, GameRules(**rules), 40), seeds)["agents"][
            "damage_dealt"
        ].tolist()

    assert damage([0, 1], **PYMUNK)[1:] == damage([1], **PYMUNK) != damage([1])


def test_it_serves_for_evolving_comparing_and_replaying(tiny_run, tmp_path):
    run, quick = tmp_path / "run", ["--seconds", 5, "--physics", "PyMunk"]
    neuroevo("evolve", "quick", *TINY, "--set", "physics=pymunk", "--out", run, "--workers", 2)
    assert status(run)["digest"] not in (None, status(tiny_run[0])["digest"])
    compared = neuroevo("compare", run, "jude", *quick, "--matches", 2, "--workers", 1)
    assert compared.code == 0
    assert neuroevo("replay", run, *quick, "--out", tmp_path / "page.html").code == 0
    assert "Did you mean 'pymunk'" in refusal("match", "--team", "jude", "--physics", "pymonk")
