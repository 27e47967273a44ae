"""Tremblay and Verbrugge's companions, one rule at a time."""

import math
from itertools import pairwise

import pytest

from arena.maps.segments import is_clear
from neuroevo.config.bots import load_bot
from neuroevo.reports.replay.talk import Speech
from staging import ABSENT, TRUE_AIM, acting_rule, at, place, room, stage, wait

MARKERS = {"teammate_markers": True}
ENEMY = at(2700, 1900, 180)


def beside(name, player=None, enemy=ABSENT, level=None, rules=MARKERS, **fields):
    """The companion is in the middle, facing along x. By default the player stands a little ahead."""
    match = stage(
        [at(2000, 2000, bot=load_bot(name), **fields), player or at(2100, 2060)], [enemy], level, rules
    )
    match.step()
    return match


def gap(match):
    return math.dist(place(match.agents[0]), place(match.agents[1]))


def vanish(match, x, y):
    match.agents[2].x, match.agents[2].y = x, y
    match.step(2)


@pytest.mark.parametrize("name", ["base", "support", "aggressive"])
def test_it_fights_what_it_sees_and_chases_what_it_loses(name):
    match = beside(name, enemy=ENEMY)
    assert (acting_rule(match), match.agents[0].command.fire) == ("combat", True)
    vanish(match, 50, 50)
    assert acting_rule(match) == "chase"


@pytest.mark.parametrize("name", ["base", "cautious", "support", "aggressive", "adaptive"])
def test_with_the_player_lost_it_searches(name):
    assert acting_rule(beside(name, at(100, 100), rules={})).endswith("search")


def test_base_runs_after_a_moving_player_and_waits_when_it_is_close():
    assert acting_rule(beside("base", at(2300, 2000, vx=400))) == "follow"
    assert acting_rule(beside("base", at(2100, 2000, vx=-400))) == "wait"


def test_base_moves_about_a_still_player_every_five_to_ten_seconds():
    match, changes = beside("base"), []
    for _ in range(120):
        before = match.agents[0].blackboard.spot.x
        wait(match, 0.5)
        assert gap(match) < 340
        changes += [match.world.time] * int(match.agents[0].blackboard.spot.x != before)
    assert len(changes) >= 5
    assert all(4.5 <= later - earlier <= 10.5 for earlier, later in pairwise(changes))


def test_cautious_hides_near_the_player_and_holds_its_fire():
    match = beside("cautious", enemy=ENEMY, level=room(walls=[(2200, 2100, 2300, 2400)]))
    wait(match, 1.5)
    companion, _, enemy = match.agents
    assert (acting_rule(match), companion.ammo[0], gap(match) < 400) == ("hide", 100, True)
    assert not is_clear(match.world.level.walls, *place(enemy), *place(companion))


@pytest.mark.parametrize("sign", [{"fired_at": 0}, {"hurt_at": 0}])
def test_cautious_fights_once_the_player_does(sign):
    assert acting_rule(beside("cautious", at(2100, 2060, **sign), ENEMY)) == "combat"


@pytest.mark.parametrize("name", ["cautious", "support"])
def test_it_goes_to_the_side_of_a_player_whose_enemy_it_cannot_see(name):
    match = beside(name, at(2400, 2100, hurt_at=0))
    wait(match, 2)
    assert acting_rule(match) == "flank"
    assert place(match.agents[0]) == pytest.approx((2400, 1900), abs=50)


@pytest.mark.parametrize(("name", "least", "most"), [("cautious", 300, 400), ("support", 80, 150)])
def test_it_follows_at_its_own_distance(name, least, most):
    match = beside(name, at(3000, 2000))
    wait(match, 4)
    assert (acting_rule(match), least < gap(match) < most) == ("follow", True)


def test_aggressive_explores_ahead_of_the_player_unless_it_is_too_far():
    match = beside("aggressive", at(2100, 2000, 90))
    wait(match, 3)
    assert (acting_rule(match), match.agents[0].y > 2300, gap(match) < 850) == ("explore", True, True)
    assert acting_rule(beside("aggressive", at(3200, 2000))) == "follow"


def test_aggressive_fights_from_closer_than_support():
    def range_of(name):
        match = beside(name, enemy=at(2700, 1900, health=1e4))
        wait(match, 6)
        return math.dist(place(match.agents[0]), place(match.agents[2]))

    assert range_of("aggressive") < 350 < range_of("support")


def test_adaptive_switches_by_the_players_intensity_and_says_so():
    match = beside("adaptive", at(2100, 2060, hurt_at=1e3, excited_at=1e3), at(2700, 1900, health=1e4))
    speech, said = Speech(match), []
    for intensity, way in (0.29, "cautious"), (0.31, "support"), (0.61, "aggressive"), (0, "cautious"):
        match.agents[1].intensity = intensity
        wait(match, 4)
        said += [line.text for line in speech.lines(0) + speech.lines(0)]
        assert acting_rule(match).startswith(f"{way}: ")
    assert len(said) == len(set(said)) == 4
    assert said[1] == "Right beside you."


@pytest.mark.parametrize(
    ("name", "width", "bumps"), [("adaptive", 200, False), ("adaptive", 70, False), ("base", 200, True)]
)
def test_only_adaptive_gets_out_of_the_players_way(name, width, bumps):
    passage = room(walls=[(600, 500, 3400, 2000 - width / 2), (600, 2000 + width / 2, 3400, 3500)])
    collisions = 0
    for start in range(
        2350, 2600 if bumps else 2400, 50
    ):  # `base` loiters at random, and may be aside by luck
        match = beside(name, at(start, 2000, 180), level=passage)
        match.agents[1].command.move_x = -1
        wait(match, 2)
        collisions += match.world.tally.pair.collisions
    assert bool(collisions) == bumps


@pytest.mark.parametrize("name", ["dda", "adaptive-dda"])
@pytest.mark.parametrize(("intensity", "damage"), [(0.1, 7), (0.4, 10.5), (0.9, 14)])
def test_firepower_rises_with_the_players_intensity(name, intensity, damage):
    match = beside(
        name, at(1900, 2100, intensity=intensity, hurt_at=0), at(2500, 2000), rules=MARKERS | TRUE_AIM
    )
    assert 100 - match.agents[2].health == damage


@pytest.mark.parametrize(
    "name", ["base", "cautious", "support", "aggressive", "adaptive", "dda", "utility", "stock"]
)
def test_one_line_gives_it_evolved_combat(name, tmp_path):
    (tmp_path / "mine.toml").write_text(f'extends = "{name}"\nnetwork = "hybrid"\ndo.combat = "network"')
    match = beside(str(tmp_path / "mine.toml"), at(2040, 2060, hurt_at=0), ENEMY)
    match.step(2)
    assert match.used_network(0)


def test_adaptive_hybrid_keeps_the_caution_of_adaptive():
    assert not beside("adaptive-hybrid", enemy=ENEMY).used_network(0)
    assert beside("adaptive-hybrid", at(2100, 2060, intensity=0.5), ENEMY).used_network(0)
