"""What a bot can ask of the level, where the answers are plain geometry."""

import math

import numpy as np
import pytest
from numba import types

from arena.bots import terrain
from arena.bots.blackboard import Blackboard
from arena.bots.observation import Observation
from arena.jit import numba_type
from arena.jit.decorators import entry
from staging import HIDDEN, at, room, stage

WALL = 2200, 1000, 2300, 3000
MOAT = [(500, 500, 900, 600), (500, 800, 900, 900), (500, 500, 600, 900), (800, 500, 900, 900)]


@entry(numba_type(Observation), numba_type(Blackboard), types.float64[::1])
def ask(me, board, out):
    out[0], out[1] = (
        terrain.is_in_line(me, me.x, me.y, 2100.0, 500.0),
        terrain.is_in_line(me, me.x, me.y, 2500.0, 2000.0),
    )
    out[2] = terrain.room_along(me, me.x, me.y, 1.0, 0.0, 1000.0)
    out[3], out[4] = (
        terrain.walking_distance(me, board, 2500.0, 1500.0),
        terrain.walking_distance(me, board, 700.0, 700.0),
    )
    out[5], out[6] = terrain.walks_to_items(me, board)[0], terrain.walks_to_items(me, board)[1]
    out[7] = terrain.find_way(me, board, 2500.0, 1500.0)
    out[8], out[9] = terrain.next_stop(board).x, terrain.next_stop(board).y


def test_rays_ways_and_walking_distances_beside_one_wall():
    level = room(walls=[WALL], pits=MOAT, items=[("pack", 2500, 1500), ("pack", 1500, 2000)])
    match, out = stage([at(2000, 2000)], [HIDDEN], level), np.zeros(10)
    ask(match.observation(0), match.agents[0].blackboard, out)
    round_the_end = math.hypot(170, 1030) + 160 + math.hypot(170, 530)  # it keeps 30 from the wall
    assert out[:3].tolist() == pytest.approx([1, 0, 200 - 24 - 12.5], abs=0.1)
    assert out[3:7].tolist() == pytest.approx([round_the_end, terrain.FAR, round_the_end, 500], rel=1e-3)
    assert out[7:].tolist() == pytest.approx([1, 2200, 1000], abs=31)
