"""What a game can add to the standard rules: magazines, a loadout, slow switching and regeneration."""

from itertools import pairwise

import pytest

from arena.bots import probes
from arena.bots.facts import FACT_NAMES
from staging import FAR_AWAY, HIDDEN, TRUE_AIM, at, bot, fire_once, room, stage, wait

MAGAZINE = {"weapons": {"rifle": {"magazine": 4, "reload_seconds": 2, "interval": 0.25, "ammo_start": 10}}}


def fact(match, name):
    return probes.read_facts(match.observation(0), match.agents[0].blackboard)[FACT_NAMES.index(name)]


def shots_in(match, seconds):
    """The times at which the first agent fired."""
    times = set()
    for _ in range(round(seconds * 20)):
        match.step()
        times.add(round(float(match.agents[0].fired_at), 2))
    return sorted(time for time in times if time >= 0)


def test_a_magazine_runs_out_and_is_changed_until_the_rounds_do():
    match = stage([at(2000, 2000)], [HIDDEN], rules=MAGAZINE)
    match.agents[0].command.fire = True
    times = shots_in(match, 10)
    assert len(times) == 10
    gaps = [later - earlier for earlier, later in pairwise(times)]
    assert [place for place, gap in enumerate(gaps) if gap > 0.31] == [3, 7]
    assert (gaps[3], gaps[7]) == pytest.approx((2, 2))
    assert (match.agents[0].ammo[0], match.agents[0].magazine[0], match.agents[0].reloading) == (0, 0, 0)


def test_an_early_reload_loses_no_rounds_and_holds_fire():
    match = stage([at(2000, 2000)], [HIDDEN], rules=MAGAZINE)
    agent = match.agents[0]
    agent.command.fire = True
    match.step()
    assert fact(match, "magazine") == 0.75
    agent.command.reload = True
    wait(match, 1)
    assert (fact(match, "reloading"), fact(match, "reload"), agent.ammo[0]) == (1, pytest.approx(1), 9)
    agent.command.reload = agent.command.fire = False
    wait(match, 1)
    assert (fact(match, "reloading"), agent.magazine[0], agent.ammo[0]) == (0, 4, 9)


def test_switching_drops_a_reload_and_takes_its_time():
    rules = MAGAZINE | {"loadout": ["rifle", "shock"], "switch_seconds": 0.5}
    match = stage([at(2000, 2000)], [HIDDEN], rules=rules)
    agent = match.agents[0]
    agent.magazine[0] = 0
    wait(match, 1)
    agent.command.weapon, agent.command.fire = 2, True
    assert shots_in(match, 1.1) == [pytest.approx(1.5, abs=0.051)]
    assert agent.magazine[0] == 0


def test_endless_ammunition_still_reloads():
    match = stage([at(2000, 2000)], [HIDDEN], rules=MAGAZINE | {"endless_ammo": True})
    match.agents[0].command.fire = True
    assert len(shots_in(match, 9.5)) == 16


@pytest.mark.parametrize(
    ("action", "enemy", "reloads"),
    [("wait", HIDDEN, True), ("wait", at(2500, 2000), False), ("reload", at(2500, 2000), True)],
)
def test_a_bot_reloads_in_a_lull_or_when_a_rule_says_so(action, enemy, reloads):
    match = stage([at(2000, 2000, bot=bot(action))], [enemy], rules=MAGAZINE)
    match.agents[0].magazine[0] = 1
    wait(match, 2.5)
    assert match.agents[0].magazine[0] == (4 if reloads else 1)


def test_a_weapon_is_found_with_its_magazine_full():
    rules = {"weapons": {"shock": {"magazine": 6, "reload_seconds": 1}}}
    match = stage([at(2000, 2000)], [FAR_AWAY], room(items=[("shock", 2010, 2000)]), rules)
    match.step()
    assert (match.agents[0].ammo[2], match.agents[0].magazine[2]) == (20, 6)


def test_the_loadout_is_given_at_each_spawn_with_its_first_in_hand():
    match = stage([at(2000, 2000, health=0, killer=0)], [FAR_AWAY], rules={"loadout": "flak, minigun"})
    match.agents[0].ammo[3] = 0
    wait(match, 1.2)
    assert (list(match.agents[0].ammo[:5]), match.agents[0].weapon) == ([0, 150, 0, 15, 0], 3)


def test_health_comes_back_after_a_quiet_time_and_no_higher_than_its_share():
    rules = {"regeneration": {"per_second": 10, "after_seconds": 2, "up_to": 0.8}}
    match = stage([at(2000, 2000, health=50, hurt_at=0), at(100, 2000, health=150)], [FAR_AWAY], rules=rules)
    healths = []
    for seconds in 2, 1, 5:
        wait(match, seconds)
        healths.append(match.agents[0].health)
    assert [*healths, match.agents[1].health] == pytest.approx([50, 60, 80, 150])


def test_a_blast_can_differ_from_the_blow():
    rocket = {"damage": 60, "splash": 200, "splash_damage": 40, "spread": 0}
    rules = TRUE_AIM | {"weapons": {"rocket": rocket}}
    match = stage([at(1000, 2000)], [at(2025, 2000), at(2000, 2100)], rules=rules)
    fire_once(match, 0, "rocket")
    wait(match, 1)
    assert [agent.health for agent in match.agents[1:]] == pytest.approx([40, 80])


@pytest.mark.parametrize(("enemy", "held"), [(HIDDEN, 2), (at(1500, 2000), 1)])
def test_where_switching_is_slow_a_bot_waits_for_a_lull_to_take_a_slightly_better_weapon(enemy, held):
    rules = {"loadout": ["minigun", "shock"], "switch_seconds": 1, "weapons": {"shock": {"rating": 5}}}
    match = stage([at(2000, 2000, bot=bot("wait"))], [enemy], rules=rules)
    wait(match, 2)
    assert match.agents[0].weapon == held
