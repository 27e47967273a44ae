"""A companion knows its player, goes by walking distance, holds its fire, and leaves items to others."""

import itertools
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import neuroevo
from arena import METRICS, Bot, Rule, play
from arena.bots.blackboard import Purpose
from neuroevo.api.values import as_team, describe_match
from neuroevo.config.bots import load_bot
from staging import ABSENT, WEAPON_NAMES, arm, at, bot, facts, place, room, stage, stage_flags, wait

CASES = Path(__file__).parents[2] / "fixtures" / "manners"
US, PLAYER, FELLOW = range(3)
FENCE = [(0, 1990, 3800, 2010)]  # round it is about 5,600 from x = 1000
UNSAFE = {"friendly_fire": True}


def means(bot, case, *metrics, matches):
    found = neuroevo.compare(
        CASES / case / bot,
        "idle",
        scenario=CASES / case / "scenario.toml",
        matches=matches,
        metrics=metrics,
        workers=1,
    )
    return [row["mean"] for row in found.means.where(subset="all", bot=Path(bot).stem)]


def apart(match, one, other):
    return math.dist(place(match.agents[one]), place(match.agents[other]))


def is_taken(match, item=0):
    return match.world.item_back_at[item] > 0


@pytest.mark.parametrize("name", ["wingman", "companion", "hybrid", "jude"])
def test_two_companions_follow_the_player_and_not_each_other(name):
    follower, walker = load_bot(name), bot("go_to(x=3500, y=2000)", "wait")
    team = [at(500, 1950, bot=follower), at(900, 2000, bot=walker), at(500, 2050, bot=follower)]
    match = stage(team, [ABSENT])
    wait(match, 12)
    assert not {match.agents[each].blackboard.following for each in (US, FELLOW)} & {US, FELLOW}
    assert max(apart(match, US, PLAYER), apart(match, FELLOW, PLAYER)) < 450


def test_companions_spread_out_round_their_player():
    follower = bot("follow(distance=150)")
    team = [
        at(1000, 2000, bot=follower),
        at(2000, 2000),
        at(940, 2000, bot=follower),
        at(880, 2000, bot=follower),
    ]
    match = stage(team, [ABSENT])
    wait(match, 8)
    assert min(apart(match, *pair) for pair in itertools.combinations(range(4), 2)) > 100
    assert max(apart(match, each, PLAYER) for each in (0, 2, 3)) < 420
    assert not any(match.world.tally.agents[each].ticks_stuck for each in range(4))


def test_the_mate_facts_mean_the_player_although_another_is_closer():
    match = stage([at(1000, 2000), at(200, 2000, health=40), at(1100, 2000, health=90)], [ABSENT])
    match.step()
    own, players = facts(match), facts(match, PLAYER)
    assert (own.mate_distance, own.mate_health, own.mate_visible) == (800, 40, 0)
    assert (players.mate_distance, players.mate_health, players.mate_visible) == (800, 100, 1)


@pytest.mark.parametrize(("mate", "whom"), [(None, PLAYER), ("player", PLAYER), ("closest", FELLOW)])
def test_a_rule_can_mean_the_closest_teammate_instead(mate, whom):
    near = Rule(name="near", when="mate_distance < 500", do="follow")
    rules = Rule(mate=mate, rule=(near,)), Rule(name="far", when="mate_distance > 500", do="follow")
    match = stage(
        [at(1000, 2000, bot=Bot("b", root=Rule(rule=rules))), at(1900, 2000), at(1300, 2200)], [ABSENT]
    )
    match.step()
    assert (match.agents[US].blackboard.following, match.doing(US)) == (
        whom,
        "near" if whom == FELLOW else "far",
    )
    assert facts(match).mate_distance > 850


@pytest.mark.parametrize(
    ("typed", "seated"),
    [
        ("wingman wingman expert", "wingman expert wingman"),
        ("wingman sidekick expert", "wingman expert sidekick"),
        ("wingman wingman native", "wingman native wingman"),
        ("wingman native sidekick", "wingman native sidekick"),
    ],
)
def test_the_player_takes_the_second_place_wherever_it_is_named(typed, seated):
    (played,) = neuroevo.match(typed.split(), seconds=1)
    assert [agent["bot"] for agent in played["agents"][:3]] == seated.split()


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("wingman", {}),
        ("raider", {"mode": "ctf"}),
        ("king", {"mode": "hill"}),
        ("wingman", {"scenario": "level"}),
    ],
)
def test_every_mode_and_scenario_takes_several_companions(name, setting, tmp_path):
    few = {"companions": 3, "seconds": 5, **setting}
    neuroevo.compare(name, "idle", matches=2, out=tmp_path / "found", workers=1, **few)
    for replay in neuroevo.replay(name, **few), neuroevo.replay(f"{tmp_path / 'found'}#1"):
        team = [agent.bot for agent in replay._recordings[0].agents if agent.team == 0]
        assert [each == name for each in team] == [True, False, True, True]


def test_too_many_companions_or_none_to_accompany_is_refused():
    with pytest.raises(neuroevo.InputError, match="no player for them to accompany"):
        neuroevo.replay("utility", scenario="survival", companions=2)
    with pytest.raises(neuroevo.InputError, match="companions"):
        neuroevo.replay("wingman", companions=8)


def test_two_companions_take_different_errands():
    fetcher = bot("fetch_armour", "wait")
    level = room(items=[("armour", 1500, 2000), ("armour", 1000, 3000)])
    match = stage([at(1000, 2000, bot=fetcher), at(3900, 200), at(1000, 1900, bot=fetcher)], [ABSENT], level)
    wait(match, 0.3)
    assert {int(match.agents[each].blackboard.about) for each in (US, FELLOW)} == {0, 1}
    wait(match, 3.5)
    assert [match.agents[each].armour for each in (US, FELLOW)] == [50, 50]


def test_it_takes_the_armour_that_is_near_on_foot():
    (unarmoured,) = means("fetcher.toml", "detour", "average(armour == 0)", matches=4)
    assert unarmoured == pytest.approx(0.04, abs=0.01)


@pytest.mark.parametrize(
    ("action", "kind"),
    [
        ("seek_health", "pack"),
        ("fetch_armour", "armour"),
        ("fetch_weapon", "flak"),
        ("collect(within=1000)", "flak"),
        ("restock(detour=50)", "armour"),
    ],
)
def test_each_errand_goes_by_walking_distance(action, kind):
    level = room(walls=FENCE, items=[(kind, 1000, 2100), (kind, 1000, 1300)])
    match = stage([at(1000, 1900, bot=bot(action), health=50)], [ABSENT], level)
    match.step()
    assert (match.agents[US].blackboard.purpose, match.agents[US].blackboard.about) == (Purpose.ITEM, 1)


@pytest.mark.parametrize("action", ["fetch_armour(within=1000)", "restock(detour=20)"])
def test_an_item_beyond_a_wall_is_out_of_range(action):
    level = room(walls=FENCE, items=[("armour", 1000, 2100)])
    match = stage([at(1000, 1900, bot=bot(action, "wait"))], [ABSENT], level)
    match.step()
    assert match.doing(US) == "wait"


def test_the_facts_of_places_are_walking_distances():
    round_the_end = 2 * math.hypot(2825, 65) + 70
    level = room(walls=FENCE, items=[("armour", 1000, 2100)])
    match = stage([at(1000, 1900, has_waypoint=True)], [ABSENT], level)
    match.agents[US].waypoint.x, match.agents[US].waypoint.y = 1000, 2100
    known = facts(match)
    assert [known.armour_distance, known.waypoint_distance] == pytest.approx([round_the_end] * 2, rel=0.03)
    flags = stage_flags([at(500, 1500)], [ABSENT], walls=[(0, 1740, 3000, 1760)])
    flags.step()
    assert facts(flags).base_distance == pytest.approx(2 * math.hypot(2525, 215) + 70, rel=0.03)


def test_it_steps_aside_for_a_clear_line_and_never_hits_the_player():
    assert means("stander.toml", "team-kill", "friendly_hits", "player_health", "kills", matches=10) == [
        0,
        100,
        1,
    ]


@pytest.mark.parametrize("weapon", WEAPON_NAMES)
@pytest.mark.parametrize("player", [(1100, 2000), (1300, 2030), (1560, 2060), (1700, 2000)])
def test_wherever_the_player_stands_no_weapon_hurts_it(weapon, player):
    gunner = bot("steer", weapon=weapon)
    match = stage([at(1000, 2000, bot=gunner), at(*player)], [at(1500, 2000, health=1e4)], rules=UNSAFE)
    arm(match.agents[US], weapon)
    wait(match, 6)
    assert match.agents[PLAYER].health == 100


def test_it_changes_a_rocket_for_a_rifle_while_the_player_is_in_the_splash():
    def weapon_used(player):
        match = stage([at(1000, 2000, bot=bot("steer")), player], [at(1600, 2000, health=1e4)], rules=UNSAFE)
        arm(match.agents[US], "rocket")
        wait(match, 3)
        assert match.agents[2].health < 1e4
        assert match.agents[PLAYER].health == 100
        return WEAPON_NAMES[match.agents[US].weapon]

    assert [weapon_used(at(1600, 2210)), weapon_used(at(300, 2000))] == ["rifle", "rocket"]


def test_in_real_fights_manners_spare_the_player_most_harm():
    spec, (polite,) = describe_match([], rules=UNSAFE), as_team("bot", "duellist")
    harm = [
        METRICS["friendly_damage"].mean(play(spec.setup(spec.team(each)), range(60)))
        for each in (polite, replace(polite, manners=False))
    ]
    assert harm[0] < harm[1] / 5


@pytest.mark.parametrize(
    ("kind", "own", "players", "player_x", "manners", "taken", "stolen"),
    [
        ("pack", {"health": 60}, {"health": 20}, 1700, True, False, 0),
        ("pack", {"health": 60}, {"health": 20}, 1700, False, True, 1),
        ("pack", {"health": 20}, {"health": 60}, 1700, True, True, 0),  # it needs it more itself
        ("pack", {"health": 60}, {"health": 20}, 2400, True, True, 0),  # it is the closer
        ("armour", {"armour": 30}, {}, 1700, True, False, 0),
        ("armour", {}, {"armour": 30}, 1700, True, True, 0),
    ],
)
def test_it_leaves_what_the_player_is_closer_to_and_needs_more(
    kind, own, players, player_x, manners, taken, stolen
):
    fetcher = bot("seek_health", "fetch_armour", "wait", manners=manners)
    team = [at(1000, 2000, bot=fetcher, **own), at(player_x, 2000, **players)]
    match = stage(team, [ABSENT], room(items=[(kind, 1500, 2000)]))
    wait(match, 6)
    assert (is_taken(match), METRICS["pickup_steals"].mean(match.tallies)) == (taken, stolen)


def test_it_walks_round_such_an_item_on_its_way_elsewhere():
    walker = bot("go_to(x=2500, y=2000)", "wait")
    team = [at(1000, 2000, bot=walker, health=60), at(1500, 2300, health=20)]
    match = stage(team, [ABSENT], room(items=[("pack", 1500, 2000)]))
    wait(match, 6)
    assert (is_taken(match), match.agents[US].x > 2400) == (False, True)


def test_a_weapon_stays_for_the_next_to_come_so_it_is_not_left():
    team = [at(1000, 2000, bot=bot("fetch_weapon")), at(1700, 2000)]
    match = stage(team, [ABSENT], room(items=[("flak", 1500, 2000)]))
    wait(match, 3)
    assert np.asarray(match.agents[US].ammo)[WEAPON_NAMES.index("flak")] > 0
