"""The facts and actions of capture the flag, and the roles that the shipped bots take."""

import math

import pytest

from arena import METRICS, play
from arena.bots.facts import FLAG_FACTS
from neuroevo.config.bots import load_bot, simulated_players
from neuroevo.storage.catalog import find
from staging import ABSENT, OUR_BASE, THEIR_BASE, at, bot, facts, kill, place, put, spec_of, stage_flags, wait

US, MATE, ENEMY = range(3)


def test_each_fact_of_flags():
    match = stage_flags([at(2000, 2800, facing=-90), at(*THEIR_BASE)], [at(*OUR_BASE), ABSENT])
    match.step()
    put(match, MATE, 2750, 2000)
    put(match, ENEMY, 1400, 2000)
    kill(match, ENEMY)
    told = facts(match)
    assert {fact.__name__: getattr(told, fact.__name__) for fact in FLAG_FACTS} == pytest.approx({
        "carrying": 0, "mate_carrying": 1, "their_flag_home": 0, "their_flag_dropped": 0,
        "our_flag_home": 0, "our_flag_taken": 0, "our_flag_dropped": 1, "carrier_visible": 0,
        "our_flag_known_ago": 0, "our_flag_distance": 1000, "our_flag_ahead": 0.8, "our_flag_right": -0.6,
        "their_flag_distance": 1096.6, "their_flag_ahead": 0.7295, "their_flag_right": 0.6839,
        "base_distance": 1700, "base_ahead": 8 / 17, "base_right": -15 / 17,
        "advance": 0.5, "mate_advance": 0.75, "mate_attacks": 0,
        "enemies_down": 2, "capture_lead": 0, "seconds_left": 299.8,
    }, rel=1e-3, abs=1e-9)  # fmt: skip


@pytest.mark.parametrize(("x", "role"), [(600, -1), (2500, 1)])
def test_a_teammates_role_shows_over_about_twenty_seconds(x, role):
    match = stage_flags([at(1000, 1000, bot=bot("wait")), at(x, 2000)], [ABSENT])
    wait(match, 20)
    assert facts(match).mate_attacks == pytest.approx(role * (1 - 1 / math.e), abs=0.01)


@pytest.mark.parametrize(("detour", "health"), [(0, 50), (40, 75)])
def test_an_attacker_takes_what_lies_near_its_way_only_with_a_detour(detour, health):
    attacker = at(1000, 2000, bot=bot(f"take_flag(detour={detour})"), health=50)
    match = stage_flags([attacker], [ABSENT], items=[("pack", 2000, 2500), ("pack", 200, 200)])
    wait(match, 8)
    assert (facts(match).carrying, match.agents[US].health) == (1, health)


def test_without_news_of_the_carrier_it_looks_at_their_base():
    defender = at(1000, 500, bot=bot("recover_flag", "wait"))
    match = stage_flags([defender, ABSENT], [at(*OUR_BASE)], walls=[(0, 3000, 3000, 3020)])
    match.step()
    put(match, ENEMY, 200, 3800)
    wait(match, 12)
    assert math.dist(place(match.agents[US]), THEIR_BASE) < 100


def test_an_escort_finds_a_carrier_that_it_has_not_seen():
    escort = at(500, 500, facing=180, bot=bot("escort_carrier(distance=200)"))
    match = stage_flags([escort, at(*THEIR_BASE)], [ABSENT])
    wait(match, 10)
    assert 100 < math.dist(place(match.agents[US]), THEIR_BASE) < 200


def test_the_carrier_is_fought_before_a_closer_enemy():
    defender = at(2000, 2000, facing=180, bot=bot("fight_carrier", "skirmish"))
    match = stage_flags([defender, ABSENT], [at(*OUR_BASE), at(1600, 1700)])
    wait(match, 0.2)
    assert match.agents[US].command.target == ENEMY


def measured(metric, name, partner):
    setup = spec_of(mode="ctf").setup((load_bot(name), load_bot(partner)))
    return METRICS[metric].mean(play(setup, range(60)))


def test_the_rules_of_filler_take_the_role_that_its_teammate_leaves_open():
    rules = str(find("experiment", "raider").parent / "bots/untuned-filler.toml")
    assert measured("own_grabs", rules, "keeper") > 1.5 * measured("own_grabs", rules, "runner")
    assert measured("defending", rules, "runner") > measured("defending", rules, "keeper") + 0.1


def test_tuned_to_win_filler_still_leaves_more_of_the_flags_to_an_attacker():
    assert measured("own_grabs", "filler", "keeper") > 1.3 * measured("own_grabs", "filler", "runner")


@pytest.mark.parametrize("player", simulated_players("ctf"), ids=lambda player: player.name)
def test_only_the_players_that_attack_go_for_the_flag(player):
    assert (measured("own_grabs", player.name, "keeper") > 2) == (player.name in ("runner", "sneak"))
