"""Making way: for the player always, and between bots by right of way."""

import itertools
import math
from dataclasses import replace
from pathlib import Path

import pytest

import neuroevo
from arena import METRICS, Say
from neuroevo.api.values import as_team, describe_match
from neuroevo.config.bots import load_bot
from scripts.results.manners import held_up, longest_stand, setups_on
from scripts.results.narrow_levels import write_course, write_maze
from staging import ABSENT, at, bot, place, room, stage, stage_flags, wait

CASES = Path(__file__).parents[2] / "fixtures" / "manners"
COMPANIONS = "wingman", "squadmate", "companion", "sidekick", "hybrid", "ace"
DOORWAY = [(1968, 0, 2032, 1968), (1968, 2032, 2032, 4000)]
PASSAGE = [(1200, 0, 2800, 1968), (1200, 2032, 2800, 4000)]
DEAD_END = [(2000, 1500, 2500, 1968), (2000, 2032, 2500, 2500), (2400, 1500, 2500, 2500)]
US, PLAYER = 0, 1


def walker(x, y=2000, within=20):
    return bot(f"go_to(x={x}, y={y}, within={within})", "wait")


def longest_hold(match, agent):
    return float(match.world.tally.agents[agent].longest_hold)


def test_a_companion_that_is_ordered_into_a_doorway_lets_the_player_through():
    metrics = ["goals", "player_stuck", "player_held_up"]
    found = neuroevo.compare(
        "squadmate",
        "wingman",
        scenario=CASES / "doorway/scenario.toml",
        matches=20,
        metrics=metrics,
        workers=1,
    )
    for name in "squadmate", "wingman":
        means = {row["metric"]: row["mean"] for row in found.means.where(subset="all", bot=name)}
        assert (means["goals"], means["player_stuck"]) == (1, 0)
        assert means["player_held_up"] < 1.5


@pytest.mark.parametrize("companions", [1, 2, 3])
def test_shipped_companions_never_hold_a_walking_player_up_for_two_seconds(companions, tmp_path):
    for seed in range(8):
        course = write_course(tmp_path, seed)
        for name in COMPANIONS:
            assert held_up(course, name, companions, range(2)).max() <= 2, (seed, name)


def test_without_manners_they_do(tmp_path):
    (rude := tmp_path / "rude.toml").write_text('extends = "wingman"\nmanners = false\n')
    assert max(held_up(write_course(tmp_path, seed), rude, 2, range(2)).max() for seed in range(8)) > 3


def test_nobody_stands_stuck_in_a_maze_one_cell_wide(tmp_path):
    for setup in setups_on(write_maze(tmp_path, 0)):
        assert max(longest_stand(setup, seed) for seed in range(3)) <= 3, [each.name for each in setup.bots]


@pytest.mark.parametrize("name", ["arena", "den312d"])
def test_nobody_stands_stuck_on_a_real_level(name, shared_maps):
    for setup in setups_on(shared_maps / f"{name}.map"):
        assert max(longest_stand(setup, seed) for seed in range(3)) <= 3, [each.name for each in setup.bots]


def test_a_carrier_gets_past_the_teammate_that_guards_its_base(shared_maps):
    spec = describe_match([], mode="ctf", map=shared_maps / "den312d.map", against=["raider", "runner"])
    assert longest_stand(spec.setup(as_team("team", ["filler", "keeper"])), 13) <= 3


@pytest.mark.parametrize("walls", [DOORWAY, PASSAGE])
@pytest.mark.parametrize("pace", [0.3, 1])
@pytest.mark.parametrize("companions", [1, 2])
def test_it_makes_way_for_a_person_who_signals_nothing_and_faces_elsewhere(walls, pace, companions):
    sitter = bot("go_to(x=2000, y=2000, within=100)", "wait")
    team = [at(2000, 2000, bot=sitter), at(1700, 2000, 180), at(2060, 2000, bot=sitter)][: companions + 1]
    match = stage(team, [ABSENT], room(walls=walls))
    command = match.agents[PLAYER].command
    command.move_x, command.face_x = pace, -1
    wait(match, 1400 / (440 * pace) + 1)
    assert match.agents[PLAYER].x > 3050
    wait(match, 5)
    assert abs(match.agents[US].x - 2000) < 300, "and then it goes back"


def test_it_waits_for_a_person_who_stands_in_the_way_and_does_not_shove():
    match = stage([at(1400, 2000, bot=walker(3000)), at(2000, 2000)], [ABSENT], room(walls=PASSAGE))
    wait(match, 8)
    assert math.dist(place(match.agents[PLAYER]), (2000, 2000)) < 5
    assert 1850 < match.agents[US].x < 1950


def test_a_player_that_only_shuffles_counts_as_stuck():
    plug = replace(bot("go_to(x=2000, y=2000, within=5)", "wait"), manners=False)
    match = stage([at(2000, 2000, bot=plug), at(1500, 2000, bot=walker(3000))], [ABSENT], room(walls=PASSAGE))
    trail = []
    for _ in range(100):
        wait(match, 0.1)
        trail.append(float(match.agents[PLAYER].x))
    assert max(trail[30:]) - min(trail[30:]) > 100, "it backs off, and tries again"
    assert METRICS["player_stuck"].mean(match.tallies) > 0.7
    assert METRICS["player_held_up"].mean(match.tallies) > 7


def test_one_that_walks_freely_is_not_held_up():
    match = stage([at(500, 500), at(1000, 2000, bot=walker(3500))], [ABSENT], room(walls=PASSAGE))
    wait(match, 8)
    assert longest_hold(match, PLAYER) <= 0.3


@pytest.mark.parametrize(("first", "second"), list(itertools.permutations([0, 1, 2, 3], 2)))
def test_of_two_that_meet_in_a_passage_one_backs_out_and_the_other_is_hardly_slowed(first, second):
    team = [at(300 + 200 * index, 300) for index in range(4)]
    team[first], team[second] = at(1500, 2000, bot=walker(3300)), at(2500, 2000, 180, bot=walker(700))
    match = stage(team, [ABSENT], room(walls=PASSAGE))
    wait(match, 14)
    assert match.agents[first].x > 3200
    assert match.agents[second].x < 800
    winner = PLAYER if PLAYER in (first, second) else min(first, second)
    assert longest_hold(match, winner) < 1.2 < longest_hold(match, first + second - winner)


def test_a_carrier_has_the_right_of_way_over_other_companions():
    team = [at(1500, 2000, bot=walker(3000, 1000)), at(300, 300), at(3500, 2000, bot=bot("carry_flag"))]
    match = stage_flags(team, [ABSENT], walls=PASSAGE)
    match.agents[US].x = 300  # until the carrier is in the passage
    wait(match, 12)
    assert match.world.tally.score[0] == 1
    assert longest_hold(match, 2) < 1.2 < longest_hold(match, US)


def test_a_bot_that_is_cornered_is_let_out():
    team = [at(2370, 2000, bot=bot("wait")), at(1500, 2000, bot=walker(2372, within=10))]
    match = stage(team, [ABSENT], room(walls=DEAD_END))
    wait(match, 8)
    assert match.agents[US].x < 2000 < 2350 < match.agents[PLAYER].x


def test_two_unarmed_enemies_do_not_push_for_ever():
    match = stage([at(1500, 2000, bot=walker(3300))], [at(2500, 2000, bot=walker(700))], room(walls=PASSAGE))
    wait(match, 16)
    assert match.agents[0].x > 3200
    assert match.agents[1].x < 800


@pytest.mark.parametrize("name", ["jude", "ethan", "base", "dda", "adaptive", "stock", "utility-channels"])
def test_the_papers_bots_have_only_what_their_papers_describe(name):
    assert not load_bot(name).manners
    assert not load_bot(name).heeded_orders


def test_companions_that_are_ordered_to_one_place_all_get_there():
    obedient = load_bot("obedient")
    team = [
        at(1000, 1900, bot=obedient),
        at(500, 500),
        at(1000, 2000, bot=obedient),
        at(1000, 2100, bot=obedient),
    ]
    match = stage(team, [ABSENT], room(walls=PASSAGE))
    message = match.agents[PLAYER].blackboard.message
    message.kind, message.about, message.x, message.y = Say.GO, -1, 2000, 2000
    wait(match, 10)
    assert all(abs(match.agents[index].x - 2000) < 250 for index in (0, 2, 3))
