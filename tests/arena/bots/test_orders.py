"""Orders and call-outs: giving them, hearing them, and measuring the response."""

import math

import pytest

from arena import METRICS, Bot, Rule, Say, play
from neuroevo.config.bots import load_bot
from neuroevo.levels.map_reader import load_map
from neuroevo.reports.replay.recorder import Recorder
from staging import (
    ABSENT,
    OUR_BASE,
    THEIR_BASE,
    at,
    bot,
    facts,
    kill,
    place,
    put,
    room,
    spec_of,
    stage,
    stage_flags,
    wait,
)

US, PLAYER, ENEMY = range(3)
SCREEN = [(1990, 0, 2010, 3000)]
OBEDIENT = load_bot("obedient")


def tell(match, kind, x=None, y=None, about=-1):
    """As a person would."""
    player = match.agents[PLAYER]
    message = player.blackboard.message
    message.kind, message.about = kind, about
    message.x, message.y = place(player) if x is None else (x, y)
    match.step(2)


def apart(match, agent, spot):
    return math.dist(place(match.agents[agent]), spot)


def obedience(match):
    return METRICS["obedience"].mean(match.tallies)


@pytest.fixture
def match():
    """A wall hides the player from the companion."""
    return stage([at(1000, 1000, bot=OBEDIENT), at(3000, 1000)], [ABSENT], room(walls=SCREEN))


def test_it_follows_a_player_that_it_has_never_seen_wherever_that_goes(match):
    tell(match, Say.FOLLOW)
    put(match, PLAYER, 3500, 2500)
    wait(match, 12)
    assert apart(match, US, (3500, 2500)) < 250
    assert obedience(match) > 0.95


def test_it_holds_the_place_of_the_order_and_goes_back_after_a_death(match):
    tell(match, Say.HOLD)
    put(match, PLAYER, 500, 3500)
    kill(match, US)
    wait(match, 20)
    assert apart(match, US, (3000, 1000)) < 150


def test_it_goes_where_it_is_sent_until_it_is_set_free(match):
    tell(match, Say.GO, 500, 3000)
    assert facts(match).order_distance == pytest.approx(math.hypot(500, 2000) - 250, abs=5)
    wait(match, 8)
    assert (apart(match, US, (500, 3000)) < 150, facts(match).ordered_to_go) == (True, 1)
    tell(match, Say.FREE)
    assert facts(match).ordered == 0


def test_an_order_to_go_into_a_wall_leaves_the_last_one_standing():
    level = room(walls=[(1500, 1500, 2500, 2500)])
    match = stage([at(1000, 1000, bot=OBEDIENT), at(3000, 1000)], [ABSENT], level)
    tell(match, Say.FOLLOW)
    tell(match, Say.GO, 2000, 2000)
    assert facts(match).ordered_to_follow == 1


def test_following_rests_while_the_player_is_dead(match):
    tell(match, Say.FOLLOW)
    kill(match, PLAYER)
    assert facts(match).ordered == 0
    wait(match, 1.2)
    assert facts(match).ordered_to_follow == 1


def test_it_hunts_the_named_enemy_past_a_closer_one_until_that_dies():
    match = stage([at(1000, 1000, bot=OBEDIENT), at(1000, 2000)], [at(2000, 1500), at(1400, 700)])
    tell(match, Say.HUNT, 2000, 1500, ENEMY)
    wait(match, 1)
    assert (match.agents[US].command.target, match.agents[US].command.fire) == (ENEMY, True)
    kill(match, ENEMY)
    assert facts(match).ordered == 0


def test_on_its_way_to_a_quarry_that_it_cannot_see_it_still_fires_at_others():
    hunter = at(1000, 1000, facing=45, bot=load_bot("attacker"))
    match = stage([hunter, at(3000, 1000)], [at(3500, 1000), at(1500, 2500)], room(walls=SCREEN))
    tell(match, Say.HUNT, 3500, 1000, ENEMY)
    wait(match, 1)
    assert (match.doing(US), match.agents[US].command.target) == ("obey + fire", ENEMY + 1)


def test_a_hunt_goes_cold_without_news():
    match = stage([at(1000, 1000, bot=OBEDIENT), at(3000, 1000)], [at(3500, 1000)], room(walls=SCREEN))
    tell(match, Say.HUNT, 1500, 1000, ENEMY)
    wait(match, 7.5)
    assert facts(match).ordered_to_hunt == 1
    wait(match, 1)
    assert facts(match).ordered == 0


def test_told_to_attack_it_captures_and_told_to_defend_it_stays_home():
    match = stage_flags([at(2000, 1000, bot=OBEDIENT), at(2000, 3000)], [ABSENT])
    tell(match, Say.ATTACK)
    wait(match, 14)
    assert match.tallies["score"][0].tolist() == [1, 0]
    tell(match, Say.DEFEND)
    wait(match, 10)
    assert apart(match, US, OUR_BASE) < 350


def test_obedience_is_judged_by_the_body():
    match = stage([at(1000, 1000), at(3000, 1000)], [ABSENT], room(walls=SCREEN))
    wait(match, 1)
    assert obedience(match) is None
    tell(match, Say.HOLD)
    match.agents[US].command.move_x, match.agents[US].command.move_y = 0.6, -0.8  # nearer, but into a corner
    wait(match, 3)
    assert obedience(match) == 0
    match.agents[US].command.move_x = match.agents[US].command.move_y = 0
    put(match, US, 3100, 1000)
    wait(match, 1)
    assert obedience(match) == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize("kind", ["follow", "hold", "go", "hunt", "attack", "defend"])
def test_a_script_gives_each_order_once_and_only_to_its_own_team(kind):
    giver = bot(f"order_{kind}" + "(x=2000, y=3000)" * (kind == "go"), "wait")
    match = stage_flags([at(1000, 1000), at(2000, 1000, bot=giver)], [at(3000, 1000)])
    wait(match, 2)
    assert getattr(facts(match), f"ordered_to_{kind}") == 1
    assert (match.agents[US].order.at, facts(match, ENEMY).ordered) == (0, 0)
    assert match.doing(PLAYER) == "wait"


def test_of_two_orders_the_first_stands_and_a_rule_that_takes_over_again_gives_its_order_again():
    rules = Rule(when="health < 50", do="order_hold"), Rule(when="health < 50", do="order_follow")
    match = stage(
        [at(1000, 1000), at(2000, 1000, bot=Bot("boss", root=Rule(rule=rules)), health=9)], [ABSENT]
    )
    order = match.agents[US].order
    wait(match, 1)
    assert (order.kind, order.x, order.at) == (Say.HOLD, 2000, 0)
    match.agents[PLAYER].health, match.agents[PLAYER].x = 99, 3000
    wait(match, 1)
    match.agents[PLAYER].health = 9
    wait(match, 1)
    assert (order.kind, order.x, order.at) == (Say.HOLD, 3000, 2)


def test_a_script_cannot_order_the_way_into_a_wall():
    giver = at(3000, 1000, bot=bot("order_go(x=2000, y=2000)", "order_follow"))
    match = stage([at(1000, 1000), giver], [ABSENT], room(walls=[(1500, 1500, 2500, 2500)]))
    wait(match, 1)
    assert facts(match).ordered_to_follow == 1


def test_nobody_orders_an_attack_on_a_flag_in_a_deathmatch():
    match = stage([at(1000, 1000), at(2000, 1000, bot=bot("order_attack", "order_defend"))], [ABSENT])
    wait(match, 1)
    assert facts(match).ordered == 0


def test_a_listener_learns_where_an_enemy_was_called_out_but_not_where_it_went():
    listener, caller = bot("investigate(seconds=30)", "wait"), bot("call_enemy(every=60)")
    match = stage(
        [at(1000, 1000, bot=listener), at(2500, 500, bot=caller)], [at(3000, 1000)], room(walls=SCREEN)
    )
    match.step()
    put(match, ENEMY, 100, 100)
    assert facts(match).enemy_called_distance == pytest.approx(2 * math.hypot(1000, 2025), rel=0.02)
    wait(match, 14)
    assert (apart(match, US, (3000, 1000)) < 250, match.doing(US)) == (True, "wait")
    kill(match, ENEMY)
    assert facts(match).enemy_called_ago > 1000


def test_a_bot_that_does_not_listen_learns_nothing_from_a_call():
    match = stage([at(1000, 1000), at(2500, 500, bot=load_bot("vocal"))], [at(3000, 1000)], room(SCREEN))
    wait(match, 1)
    assert facts(match).enemy_called_ago == 1
    assert facts(match).enemy_seen_ago > 1000


@pytest.mark.parametrize(("health", "comes"), [(30, True), (40, False)])
def test_a_call_for_help_brings_a_listener(health, comes):
    caller = at(3000, 1000, bot=load_bot("vocal"), health=health)
    match = stage([at(1000, 1000, bot=bot("help_mate(seconds=10)")), caller], [ABSENT], room(SCREEN))
    wait(match, 13)
    assert (apart(match, US, (3000, 1000)) < 250) == comes


def test_a_call_tells_where_our_flag_has_gone():
    caller = at(2500, 2500, bot=load_bot("vocal"))
    match = stage_flags([at(1000, 500), caller], [at(*OUR_BASE)], walls=SCREEN)
    match.step()
    put(match, ENEMY, THEIR_BASE[0], 500)
    wait(match, 1)
    assert facts(match).our_flag_distance == pytest.approx(
        math.hypot(1000, 2525) + math.hypot(1500, 2525), rel=0.02
    )


@pytest.mark.parametrize(
    ("name", "mode", "low", "high"),
    [("squadmate", "deathmatch", 0.9, 1), ("wingman", "deathmatch", 0.9, 1), ("filler", "ctf", 0.9, 1)],
)
def test_one_group_of_rules_makes_a_bot_obedient(name, mode, low, high):
    setup = spec_of(mode=mode).setup((load_bot(name), load_bot("captain")))
    assert low < METRICS["obedience"].mean(play(setup, range(20))) < high


def spoken(match, seconds):
    """The companion's lines, with the time of each."""
    recorder = Recorder(match, load_map("foundry"))
    for _ in range(round(seconds * 20)):
        recorder.step()
    return [(line.frame / 20, line.text) for line in recorder.lines if line.speaker == US]


def say(match, kind, x, y, about=-1):
    message = match.agents[PLAYER].blackboard.message
    message.kind, message.about, message.x, message.y = kind, about, x, y


def test_a_far_bot_goes_all_the_way_to_a_hunt_and_then_says_that_it_gave_up():
    level = room(walls=[(1990, 0, 2010, 3800), (0, 500, 600, 520), (600, 200, 620, 520)])
    match = stage([at(1900, 200, bot=OBEDIENT), at(3000, 200)], [at(100, 400, 180)], level)
    say(match, Say.HUNT, 2200, 200, ENEMY)
    (_, promise), (when, excuse) = spoken(match, 25)
    assert (promise, excuse) == ("I'm after that one.", "I've lost that one.")
    assert 17 < when < 21, "the way is 7,300 long"
    assert apart(match, US, (2200, 200)) < 250


@pytest.mark.parametrize(
    ("respawn", "answer"), [(True, "As soon as I'm back."), (False, "I'm out of this match.")]
)
def test_the_dead_promise_to_come_back_only_where_they_can(respawn, answer):
    match = stage([at(1000, 1000, bot=OBEDIENT), at(3000, 1000)], [ABSENT], rules={"respawn": respawn})
    kill(match, US)
    say(match, Say.FOLLOW, 3000, 1000)
    assert [text for _, text in spoken(match, 0.3)] == [answer]


def test_it_does_not_promise_to_hold_a_place_in_a_pit():
    level = room(pits=[(2800, 800, 3200, 1200)])
    match = stage([at(1000, 1000, bot=OBEDIENT), at(3000, 1000, z=50)], [ABSENT], level)
    say(match, Say.HOLD, 3000, 1000)
    assert [text for _, text in spoken(match, 0.2)] == ["I can't get there."]
    assert not facts(match).ordered


def test_an_order_from_over_a_pit_to_firm_ground_is_taken():
    level = room(pits=[(2800, 800, 3200, 1200)])
    match = stage([at(1000, 1000, bot=OBEDIENT), at(3000, 1000, z=50)], [ABSENT], level)
    say(match, Say.GO, 1500, 1500)
    assert [text for _, text in spoken(match, 0.2)] == ["On my way."]


def test_being_near_its_place_through_a_wall_is_not_obeying():
    sitter = Bot("sitter", root=Rule(rule=(Rule(when="ordered", do="wait"),)))
    match = stage([at(1950, 1000, bot=sitter), at(2050, 1000)], [ABSENT], room(walls=SCREEN))
    tell(match, Say.HOLD)
    wait(match, 2)
    assert obedience(match) == 0
