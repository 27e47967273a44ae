"""What the companions make of a player: its activities, their regions, and what comes next."""

import math

import pytest

from arena.sim.match import Match, Setup
from neuroevo.config.bots import load_bot
from neuroevo.config.history_file import watch_recording
from neuroevo.contrib.activities import FEATURES, MAX_EPISODES, Activity, Episode, History
from neuroevo.contrib.imagination import Witness
from neuroevo.contrib.plans import SHORTEST_SIDE, DynamicRegions, Region, safe_regions
from neuroevo.contrib.prediction import MODELS, Method, Predictor, examples_of
from neuroevo.contrib.situation import Tracker
from neuroevo.levels.map_reader import load_map
from neuroevo.reports.replay.recorder import record_match
from scripts.results.scott import Guesses, count_right
from staging import ABSENT, PUPPET, at, bot, room, shipped_map, stage, wait

FIGHT, HEALTH, ARMOUR, WEAPON, AMMO, EXPLORE, HOLD = Activity
RUN = bot("go_to(x=3500, y=2000)")


def watch(player, seconds, items=(), walls=(), **fields):
    """The companion starts behind a player who faces along x."""
    team = [at(1500, 2000, bot=load_bot("mimic")), at(2000, 2000, bot=player, **fields)]
    match = stage(team, [ABSENT], room(items=items, walls=walls))
    wait(match, seconds)
    return match, match.pilots[0].instance.awareness.observer


@pytest.mark.parametrize(
    ("kind", "activity"), [("pack", HEALTH), ("armour", ARMOUR), ("flak", WEAPON), ("rifle_ammo", AMMO)]
)
def test_running_at_an_item_is_fetching_it(kind, activity):
    _, observer = watch(RUN, 0.8, [(kind, 2450, 2000)], health=50)
    assert (observer.activity, observer.episodes[-1].place) == (activity, (2450, 2000))


@pytest.mark.parametrize("item", [("flak", 2450, 2200), ("flak", 1900, 2000), ("pack", 2450, 2000)])
def test_running_past_an_item_or_away_or_at_a_needless_pack_is_exploring(item):
    assert [episode.activity for episode in watch(RUN, 0.8, [item])[1].episodes] == [EXPLORE]


def test_standing_is_holding_a_place_but_not_at_once():
    assert watch(bot("wait"), 0.5)[1].activity is None
    assert watch(bot("wait"), 1.2)[1].activity == HOLD


def test_firing_is_fighting_until_a_while_after_the_last_shot():
    match, observer = watch(PUPPET, 1.2)
    match.agents[1].command.fire = True
    wait(match, 0.3)
    match.agents[1].command.fire = False
    wait(match, 1)
    assert observer.activity == FIGHT
    wait(match, 2)
    assert [(each.activity, each.follows) for each in observer.episodes] == [
        (HOLD, False),
        (FIGHT, True),
        (HOLD, True),
    ]


def test_it_records_nothing_of_a_player_that_it_cannot_perceive():
    assert watch(bot("wait"), 2, walls=[(1700, 200, 1800, 3800)])[1].episodes == []


def test_a_death_breaks_the_thread():
    match, observer = watch(bot("wait"), 1.2)
    match.agents[1].health = 0
    wait(match, 0.3)
    assert observer.activity is None


def test_a_recording_tells_much_the_same_as_the_live_match():
    setup = Setup(
        shipped_map("foundry"), (load_bot("jude"), load_bot("novice")), (load_bot("native"),), seconds=60
    )
    match = Match(setup, 3)
    witness = Witness(match, 1)
    while not match.over:
        match.step(2)
        witness.look()
    fingerprint, recorded = watch_recording(record_match(setup, load_map("foundry"), 3), 1)
    assert fingerprint == witness._terrain.fingerprint
    for activity in Activity:
        live, later = (
            sum(each.activity == activity for each in found) for found in (witness.episodes, recorded)
        )
        assert abs(live - later) <= 2, activity
    assert len({each.activity for each in recorded}) >= 4


def test_distances_alone_lead_it_to_a_lost_teammate():
    level = room(items=[("vial", x, y) for x in range(500, 4000, 500) for y in range(500, 4000, 500)])
    tracker = Tracker(Setup(level, (RUN,), (RUN,)))
    for time, here in enumerate([(500, 500), (1000, 500), (1500, 500), (1500, 1000), (1500, 1500)]):
        tracker.read(time, here, math.dist(here, (3000, 2500)), None)
    assert tracker.guess == (3000, 2500)


def test_each_activity_halves_its_dynamic_region_across_the_longer_side():
    regions = DynamicRegions(Region(0, 0, 4000, 3000))
    assert regions.all() == [(0, 0, 4000, 3000)]
    for place in (100, 100), (100, 100), (1900, 2900):
        regions.record(place)
    assert set(regions.all()) == {
        (2000, 0, 4000, 3000),
        (0, 0, 2000, 1500),
        (0, 1500, 1000, 3000),
        (1000, 1500, 2000, 3000),
    }
    assert regions.around((1900, 2900)) == (1000, 1500, 2000, 3000)


def test_dynamic_regions_have_a_least_size():
    regions = DynamicRegions(Region(0, 0, 3200, 3200))
    for _ in range(100):
        regions.record((1, 1))
    assert regions.around((1, 1)) == (0, 0, SHORTEST_SIDE, SHORTEST_SIDE)


def test_safe_regions_hug_the_places_and_split_where_they_are_thickest():
    places = [(1000, 1000), (1100, 1100), (1200, 2400), (3000, 2500)]
    assert safe_regions(places, 1) == [(1000, 1000, 3000, 2500)]
    assert set(safe_regions(places, 3)) == {
        (2000, 1000, 3000, 2500),
        (1000, 1000, 2000, 1750),
        (1000, 1750, 2000, 2500),
    }
    assert (safe_regions([]), safe_regions([(5, 5)] * 3)) == ([], [(5, 5, 5, 5)])


def episodes(*pairs):
    """From activities, each with its level of health."""
    return [Episode(activity, (0, 0), (health, *[0] * (FEATURES - 1)), True) for activity, health in pairs]


def predictor(found, ahead=True):
    return Predictor(History.of([("", found)]), ahead)


def test_it_predicts_from_the_state_where_only_that_tells():
    coins = [bin(number).count("1") % 2 for number in range(80)]  # no short run of these foretells the next
    found = episodes(*[pair for hurt in coins for pair in ((FIGHT, 5 - 4 * hurt), ((AMMO, HEALTH)[hurt], 3))])
    model = predictor(found)
    assert model.method.features == "state"
    for health, expected in (1, HEALTH), (5, AMMO):
        now = episodes((FIGHT, health))
        assert model.rank(now, now[0].state)[0] == expected


def test_it_predicts_from_earlier_activities_where_only_those_tell():
    lap = episodes(*[(activity, 5) for activity in (EXPLORE, WEAPON, EXPLORE, ARMOUR, EXPLORE, FIGHT)])
    model = predictor(lap * 20)
    assert model.method.features in ("last three", "last five")
    assert [model.rank(lap[:count], lap[0].state)[0] for count in (3, 5)] == [ARMOUR, FIGHT]


@pytest.mark.parametrize("best", MODELS)
def test_the_more_accurate_model_is_picked(best, monkeypatch):
    monkeypatch.setattr(Method, "accuracy", lambda method, _: method == (best, "last three"))
    found = [each._replace(place=(len(best), 0)) for each in episodes((FIGHT, 5), (HOLD, 5)) * 20]
    model = predictor(found)
    assert (model.method, model.rank(found, found[0].state)[0]) == ((best, "last three"), FIGHT)


def test_from_nothing_it_learns_in_the_match_and_never_predicts_the_present_activity():
    model, found = predictor([]), episodes((FIGHT, 5), (HOLD, 5)) * 3
    assert model.rank(found, found[0].state) == []
    model.learn(found)
    assert model.rank(found, found[0].state) == [FIGHT]


def test_what_comes_after_a_gap_is_not_taken_for_a_sequel():
    first, second, third = episodes((FIGHT, 5), (HOLD, 5), (AMMO, 5))
    (example,) = examples_of([first, second._replace(follows=False), third], ahead=True).tolist()
    assert (example[:2], example[-1]) == (
        [list(Activity).index(HOLD), len(Activity)],
        list(Activity).index(AMMO),
    )


def test_a_history_keeps_only_the_latest_episodes():
    old, new = episodes((FIGHT, 5)) * MAX_EPISODES, episodes((HOLD, 5)) * 10
    kept = History.of([("a", old), ("b", old), ("c", new)]).stints
    assert [(stint.map, len(stint.episodes)) for stint in kept] == [("b", MAX_EPISODES - 10), ("c", 10)]


def test_the_baselines_guess_the_commonest_activity_and_the_commonest_other():
    lap = episodes(*[(activity, 5) for activity in (EXPLORE, FIGHT, EXPLORE, FIGHT, EXPLORE, AMMO)])
    model = predictor(lap * 20)
    guesses = count_right(model.examples, examples_of(lap * 2, True), model.method, model.fitted)
    assert guesses._replace(model=0) == Guesses(11, 0, 5, 9)
