"""What a bot can ask of the level, whoever answers. The right answers are plain geometry."""

import math
import random

import numpy as np
import pytest
import shapely

from arena import STANDARD_RULES, Bot, Guest, StandIn, new_guest, records
from arena.bots import terrain
from arena.bots.blackboard import Blackboard
from arena.bots.hosted.sites import add_item, survey
from arena.bots.observation import Observation
from arena.bots.outer_world import allow_questions
from arena.jit import entry
from staging import HIDDEN, at, room, stage

WALL = 2200, 1000, 2300, 3000
MOAT = [(500, 500, 900, 600), (500, 800, 900, 900), (500, 500, 600, 900), (800, 500, 900, 900)]
HERE, BEHIND, ISLAND = (2000.0, 2000.0), (2500.0, 1500.0), (700.0, 700.0)
ITEMS = [("pack", *BEHIND), ("pack", 1500.0, 2000.0)]
ROUND_THE_END = math.hypot(170, 1030) + 160 + math.hypot(170, 530)  # it keeps 30 from the wall
IN_LINE, ROOM, WALK, HAS_WAY, NEXT_X, NEXT_Y, FIRST_ITEM = range(7)


@entry()
def ask(me: Observation, board: Blackboard, x: float, y: float, out: list[float]) -> None:
    allow_questions(me)
    distance = math.hypot(x - me.x, y - me.y)
    out[IN_LINE] = terrain.is_in_line(me, me.x, me.y, x, y)
    out[ROOM] = terrain.room_along(me, me.x, me.y, (x - me.x) / distance, (y - me.y) / distance, distance)
    out[WALK] = terrain.walking_distance(me, board, x, y)
    out[HAS_WAY] = terrain.find_way(me, board, x, y)
    out[NEXT_X], out[NEXT_Y] = terrain.next_stop(board).x, terrain.next_stop(board).y
    for item, walk in enumerate(terrain.walks_to_items(me, board)):
        out[FIRST_ITEM + item] = walk


@entry()
def look_round(guest: Guest) -> None:
    survey(guest)


def baked_map(level):
    match = stage([at(*HERE)], [HIDDEN], level)
    yield match.observation(0), match.agents[0].blackboard


def users_game(level):
    state, _scratch = new_guest(Bot("guest"), None, STANDARD_RULES)
    guest, game = records(state, Guest)[0], StandIn(level, STANDARD_RULES)
    game.serve(guest)
    guest.me.x, guest.me.y = HERE
    look_round(guest)
    for kind, x, y in ITEMS:
        assert add_item(guest, list(STANDARD_RULES.items).index(kind), x, y) == 0
    look_round(guest)
    yield guest.me, guest.board


@pytest.fixture(params=[baked_map, users_game])
def about(request):
    for me, board in request.param(room(walls=[WALL], pits=MOAT, items=ITEMS)):

        def answers(x, y, me=me, board=board):
            ask(me, board, float(x), float(y), out := np.zeros(FIRST_ITEM + len(ITEMS)))
            return out

        yield answers


def test_a_line_is_clear_unless_a_wall_is_on_it(about):
    rng = random.Random(0)
    places = [(rng.uniform(50, 3950), rng.uniform(50, 3950)) for _ in range(100)]
    clear = [not shapely.box(*WALL).intersects(shapely.LineString([HERE, each])) for each in places]
    assert [bool(about(*each)[IN_LINE]) for each in places] == clear
    assert 20 < sum(clear) < 80


def test_a_body_stops_short_of_a_wall(about):
    radius = STANDARD_RULES.radius
    assert about(3000, 2000)[ROOM] == pytest.approx(200 - 1.5 * radius, abs=1.01)
    assert about(1500, 2000)[ROOM] == 500


def test_a_way_leads_round_the_nearer_end_of_a_wall(about):
    found = about(*BEHIND)
    assert found[HAS_WAY] and found[WALK] == pytest.approx(ROUND_THE_END, rel=1e-3)
    assert (found[NEXT_X], found[NEXT_Y]) == pytest.approx((2170, 970), abs=1)


def test_a_place_beyond_a_pit_is_in_sight_with_no_way_to_it(about):
    found = about(*ISLAND)
    assert found[IN_LINE] and not found[HAS_WAY] and found[WALK] == terrain.FAR


def test_items_are_as_far_as_the_walk_to_them(about):
    assert about(*BEHIND)[FIRST_ITEM:].tolist() == pytest.approx([ROUND_THE_END, 500], rel=1e-3)
