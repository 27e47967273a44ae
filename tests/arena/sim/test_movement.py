import math

import pytest

from arena.bots.bot import Bot
from staging import FAR_AWAY, at, bot, place, room, stage, wait


def test_a_body_accelerates_to_its_run_speed():
    match = stage([at(1000, 1000)], [FAR_AWAY])
    agent = match.agents[0]
    agent.command.move_x = agent.command.move_y = 5
    wait(match, 0.1)
    assert math.hypot(agent.vx, agent.vy) == pytest.approx(204.8)
    wait(match, 1)
    assert math.hypot(agent.vx, agent.vy) == pytest.approx(440)


def test_a_jump_is_61_high_lasts_072_and_has_less_control():
    match = stage([at(1000, 1000)], [FAR_AWAY])
    agent = match.agents[0]
    agent.command.jump = True
    match.step()
    agent.command.jump, agent.command.move_x, heights = False, 1, [agent.z]
    match.step()
    assert agent.vx == pytest.approx(0.35 * 2048 / 20)
    while agent.z > 0:
        heights.append(agent.z)
        match.step()
    assert max(heights) == pytest.approx(61, abs=0.3)
    assert len(heights) == int(0.72 * 20)


@pytest.mark.parametrize(("skill", "rate"), [(3, 231), (5, 313), (7, 423)])
def test_turning_follows_skill(skill, rate):
    match = stage([at(1000, 1000, bot=Bot("puppet", skill=skill))], [FAR_AWAY])
    agent = match.agents[0]
    agent.command.face_x, agent.command.face_y = -1, 0.01
    wait(match, 0.3)
    assert math.degrees(math.atan2(agent.face_y, agent.face_x)) == pytest.approx(0.3 * rate)


def test_a_body_slides_along_a_wall():
    match = stage([at(1000, 30)], [FAR_AWAY])
    agent = match.agents[0]
    agent.command.move_x, agent.command.move_y = 1, -1
    wait(match, 2)
    assert agent.y == pytest.approx(25)
    assert agent.x > 1450


@pytest.mark.parametrize("speed", [440, 5000])
def test_bodies_block_each_other(speed):
    match = stage([at(1000, 1000)], [at(1500, 1000)], rules={"run_speed": speed})
    left, right = match.agents
    left.command.move_x, right.command.move_x = 1, -1
    wait(match, 2)
    assert right.x - left.x == pytest.approx(50)


@pytest.mark.parametrize(("jumps", "survives"), [(False, False), (True, True)])
def test_a_pit_kills_unless_it_is_jumped(jumps, survives):
    match = stage([at(980, 1000, vx=440)], [FAR_AWAY], room(pits=[(1000, 500, 1250, 1500)]))
    agent = match.agents[0]
    agent.command.move_x, agent.command.jump = 1, jumps
    wait(match, 0.9)
    assert agent.alive == survives
    assert list(match.world.tally.score) == [0 if survives else -1, 0]


@pytest.mark.parametrize("jump", [0, 1])
def test_a_bot_that_is_told_to_run_into_a_pit_stops_at_its_edge(jump):
    runner = bot(f"steer(toward=1, shoot=0, jump={jump})")
    match = stage([at(300, 1000, bot=runner)], [at(2000, 1000)], room(pits=[(1000, 500, 1500, 1500)]))
    wait(match, 10)
    assert match.world.tally.agents[0].deaths == 0
    assert 950 < place(match.agents[0])[0] < 1000


def test_nobody_is_shoved_into_a_pit():
    match = stage([at(970, 1000)], [at(800, 1000)], room(pits=[(1000, 500, 1500, 1500)]))
    match.agents[1].command.move_x = 1
    wait(match, 3)
    assert match.world.tally.agents[0].deaths == 0
