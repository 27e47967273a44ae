"""Each step of the decision procedure, from a staged situation."""

import math
from dataclasses import replace

import pytest

from arena.sim.match import Setup
from neuroevo.config.bots import load_bot
from neuroevo.contrib.activities import FEATURES, Activity, Episode, History, Terrain
from neuroevo.contrib.plans import Plan
from neuroevo.contrib.procedure import REST, Chances
from staging import ABSENT, HIDDEN, PUPPET, arm, at, place, room, stage, wait

FIGHT, HEALTH, ARMOUR, WEAPON, AMMO, EXPLORE, HOLD = Activity
ME, PLAYER, AHEAD = (2000, 2000), (2200, 2200), (2500, 2000)
CORNERS = [(HOLD, (1000, 1000)), (HOLD, (3500, 3500))]  # the safe regions then cover the middle of the room


def scene(habits, items=(), enemies=(ABSENT,), name="complementary", chances=(0, 0, 0), walls=(), rules=None):
    """The player has done `habits` in turn, many times. It stands in the companion's sight."""
    level, companion = room(items=items, walls=walls), load_bot(name)
    episodes = [Episode(activity, spot, (0,) * FEATURES, True) for activity, spot in habits] * 12
    history = History.of([(Terrain.of(Setup(level, (PUPPET,), ())).fingerprint, episodes)])
    companion = replace(companion, script=replace(companion.script, history=history))
    match = stage([at(*ME, bot=companion), at(*PLAYER, bot=PUPPET)], list(enemies), level, rules)
    if name == "complementary":
        match.pilots[0].instance.procedure.chances = Chances(*chances)
    return match


def view_of(match):
    match.observation(0)  # brings it up to date
    return match.pilots[0].view()


def believed(match):
    match.step(0, then_look=True)
    view, awareness = view_of(match), match.pilots[0].instance.awareness
    awareness.update(view)
    return awareness.situation(view)


def choose(match, doing=EXPLORE, then=FIGHT):
    now, pilot = believed(match), match.pilots[0]
    return pilot.instance.procedure.choose(
        now, doing, pilot.instance.atlas.forecast(then, PLAYER), pilot.random
    )


def test_it_enables_a_fetch_by_killing_the_enemy_that_guards_the_item():
    habits, items = [*CORNERS, (HEALTH, (2700, 2000)), (FIGHT, AHEAD)], [("pack", 2700, 2000)]
    match = scene(
        habits, items, [at(*AHEAD)], chances=(1, 1, 0), rules={"weapons": {"rifle": {"damage": 100}}}
    )
    assert choose(match, FIGHT, HEALTH).reason == "fight (enable)"


def test_where_nothing_enables_the_player_it_does_what_is_best():
    habits = [*CORNERS, (HEALTH, AHEAD), (ARMOUR, (2000, 2300))]
    match = scene(habits, [("pack", *AHEAD), ("armour", 2000, 2300)], chances=(1, 1, 0))
    match.agents[0].blackboard.empty_until[0] = 100
    assert choose(match, HOLD, HEALTH).reason == "armour (best)"


def test_it_assists_in_a_fight_against_the_enemy_closest_to_the_player():
    match = scene(CORNERS, enemies=[at(2300, 1800), at(2500, 2400)], chances=(1, 1, 0))
    assert choose(match, FIGHT) == ("assist", Plan(FIGHT, (2500, 2400)))


def test_it_assists_in_holding_a_place_but_only_by_chance_and_never_in_a_fetch():
    assert choose(scene(CORNERS, chances=(1, 0, 0)), HOLD) == ("assist", Plan(HOLD, PLAYER))
    assert choose(scene(CORNERS, chances=(0, 0, 0)), HOLD).branch != "assist"
    assert choose(scene(CORNERS, chances=(1, 0, 0)), HEALTH).branch != "assist"


@pytest.mark.parametrize("activity", [FIGHT, HOLD, EXPLORE, WEAPON])
def test_it_does_the_predicted_activity_where_the_player_would(activity):
    match = scene([(activity, AHEAD)], [("flak", *AHEAD)], chances=(0, 1, 0))
    choice = choose(match, AMMO, activity)
    assert (choice.reason, choice.plan.place) == (f"{activity} (do)", AHEAD)


def test_doing_a_predicted_fetch_leaves_the_players_own_item_alone():
    items = [("armour", 2200, 2000), ("armour", 1300, 2000)]
    match = scene([*CORNERS, (ARMOUR, (2200, 2000))], items, chances=(0, 1, 0))
    choice = choose(match, then=ARMOUR)
    assert (choice.reason, choice.plan.place) == ("armour (do)", (1300, 2000))


@pytest.mark.parametrize(("predicted", "expected"), [(FIGHT, "health (best)"), (HEALTH, "armour (best)")])
def test_it_takes_the_best_outcome_that_does_not_block_the_player(predicted, expected):
    habits = [*CORNERS, (HEALTH, AHEAD), (ARMOUR, (2000, 2400))]
    match = scene(habits, [("keg", *AHEAD), ("armour", 2000, 2400)])
    assert choose(match, then=predicted).reason == expected


def test_it_looks_ahead_only_at_activities_that_the_player_was_seen_at():
    match = scene([*CORNERS, (ARMOUR, (2000, 2400))], [("keg", *AHEAD), ("armour", 2000, 2400)])
    assert choose(match).reason == "armour (best)"


def test_it_looks_ahead_only_inside_the_safe_regions():
    items = [("heavy_armour", 1900, 2000), ("armour", 2400, 2400)]
    match = scene([(ARMOUR, (2400, 2400)), (FIGHT, (2100, 1900))], items)
    assert choose(match).plan.place == (2400, 2400)


def test_when_all_that_it_has_seen_would_block_the_player_it_tries_something_unseen():
    assert choose(scene([(HEALTH, AHEAD)], [("keg", *AHEAD)]), then=HEALTH).branch == "unseen"


def test_with_nothing_unseen_left_to_try_it_follows_the_player_for_a_while():
    match = scene([(HEALTH, AHEAD)], [("keg", *AHEAD)])
    reasons = [choose(match, then=HEALTH).reason for _ in range(3)]
    assert (set(reasons[:2]), reasons[2]) == ({"explore (unseen)", "hold (unseen)"}, "follow (default)")
    match.world.time += REST
    assert choose(match, then=HEALTH).branch == "unseen"


def test_an_activity_that_lowers_the_score_is_left_out():
    match = scene([(EXPLORE, (200, 200)), (HOLD, (300, 200))])
    assert choose(match).reason == "follow (default)"


def test_at_the_last_it_may_try_what_neither_has_tried_and_that_stays_unseen():
    habits = [(each, PLAYER) for each in Activity if each != ARMOUR]
    match = scene(habits, [("armour", 500, 500)], chances=(1, 0, 1))
    assert [choose(match, HOLD).reason for _ in range(2)] == ["armour (experiment)", "hold (assist)"]
    assert ARMOUR not in match.pilots[0].instance.atlas.seen


def test_it_decides_once_for_each_activity_and_carries_it_out():
    match = scene([*CORNERS, (ARMOUR, (2700, 2200))], [("armour", 2700, 2200)])
    procedure, choices = match.pilots[0].instance.procedure, []
    choose_really = procedure.choose
    procedure.choose = lambda *given: choices.append(choose_really(*given)) or choices[-1]
    while not match.agents[0].armour:
        match.step()
        assert (match.doing(0), len(choices)) == ("armour (best)", 1)
    wait(match, 0.2)
    assert len(choices) == 2


def test_it_does_not_go_back_to_a_site_that_it_found_empty():
    match = scene([*CORNERS, (ARMOUR, AHEAD)], [("armour", *AHEAD)])
    match.world.item_back_at[0] = 100
    wait(match, 2)
    assert believed(match).gone == {0}
    assert "armour" not in match.doing(0)


def test_it_fires_back_without_giving_up_a_fetch():
    match = scene([*CORNERS, (ARMOUR, (2700, 2200))], [("armour", 2700, 2200)], [HIDDEN])
    wait(match, 0.3)
    match.agents[2].x, match.agents[2].y = 3000, 2000
    wait(match, 0.8)
    assert (match.doing(0), match.agents[0].command.fire) == ("armour (best)", True)
    assert match.agents[0].vx > 300


def test_an_enemy_in_sight_ends_the_holding_of_a_place():
    match = scene([*CORNERS, (HOLD, ME), (FIGHT, AHEAD)])
    wait(match, 0.2)
    assert match.doing(0) == "hold (best)"
    enemy = match.agents[2]
    enemy.alive, enemy.x, enemy.y = True, 2300, 2300
    wait(match, 0.2)
    assert match.doing(0).startswith("fight")


def test_it_goes_looking_for_a_player_that_it_has_lost():
    match = scene(CORNERS, [("vial", 2300, 2300)], walls=[(2080, 1000, 2120, 3000)])
    match.step()
    assert match.doing(0) == "follow (default)"
    wait(match, 10)
    assert match.pilots[0].instance.awareness.observer.episodes


def test_the_prediction_is_what_it_decides_on():
    match = scene([(HOLD, PLAYER), (EXPLORE, (2600, 2600))], chances=(0, 1, 0))
    doings = {match.step(2) or match.doing(0) for _ in range(60)}
    assert "explore (do)" in doings


def test_the_mimic_does_what_the_player_would_do_now():
    match = scene([(ARMOUR, (2700, 2200))], [("armour", 2700, 2200), ("keg", *AHEAD)], name="mimic")
    doings = {match.step(2) or match.doing(0) for _ in range(45)}
    assert (doings, match.agents[0].armour) == ({"follow (default)", "armour (mimic)"}, 50)


def imagine(match):
    now, procedure = believed(match), match.pilots[0].instance.procedure
    plans = [Plan(FIGHT, AHEAD), Plan(HEALTH, (2000, 2400), Terrain.of(match.setup).sites[0])]
    return procedure._imagination.outcomes(now, plans, PLAYER, 7)


def skirmish(*more):
    return scene(CORNERS, [("keg", 2000, 2400)], [at(*AHEAD), *more])


def test_nothing_hidden_reaches_the_imagined_match():
    plain, other = skirmish(HIDDEN), skirmish(at(500, 500, bot=load_bot("veteran")))
    other.world.tally.seed, other.world.item_back_at[0] = 99, 50
    for agent in other.agents[1:]:
        arm(agent, "rocket")
        agent.armour = 150
    other.agents[2].health = 5
    assert imagine(plain) == imagine(other)
    moved = skirmish(HIDDEN)
    moved.agents[2].x += 100
    assert imagine(plain) != imagine(moved)


def test_looking_ahead_plays_the_plans_out_and_leaves_the_real_match_untouched():
    match = skirmish()
    believed(match)
    before = match.memory.copy()
    fought, fetched = imagine(match)
    assert (match.memory == before).all()
    assert (fetched.gone, fought.gone) == ({0}, set())
    assert sum(enemy.health for enemy in fought.enemies) < 100
    assert math.dist(fought.me.position, place(match.agents[0])) > 0
    assert imagine(match) == [fought, fetched]
