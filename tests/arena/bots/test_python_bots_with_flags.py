"""Flags, orders and call-outs through a `View`."""

import math
from dataclasses import replace

from arena import METRICS, NAMED_MODES, Bot, Match, Rule, Script, Setup, flag_of, play
from flag_players import PLAY, RUNNER, TALK, TALKER
from staging import FAR_AWAY, at, bot, shipped_map, stage

CTF = NAMED_MODES["ctf"]
HEEDING = """
class Test:
    def decide(self, view):
        act = view.act
        act.call_carrier()
        if view.health < 60:
            act.call_hurt()
        return (
            act.call_enemy()
            or (view.time > 30 and act.give_orders(every=2))
            or (view.ordered and act.obey())
            or act.carry_flag() or act.take_flag() or act.recover_flag() or act.escort_carrier()
        )
"""
NOTING = Bot(
    "noting", script=Script("class Test:\n def decide(self, view): self.saw = view.places", "Test", "test.py")
)


def test_a_python_bot_speaks_obeys_and_plays_flags_as_the_same_rules_do():
    rules = Bot("rules", root=Rule(rule=(*TALK, Rule(when="ordered", do="obey"), *PLAY)), plan_every=0)
    setup = Setup(shipped_map("foundry"), (rules, TALKER), (RUNNER, RUNNER), seconds=60, mode=CTF)
    python = Bot("python", script=Script(HEEDING, "Test", "test.py"))
    tallies = play(setup, [0])
    assert METRICS["own_grabs"].mean(tallies) > 0
    assert repr(play(replace(setup, team=(python, TALKER)), [0]).tolist()) == repr(tallies.tolist())


def test_a_view_has_the_places_of_an_order_and_a_call_out():
    speaker = at(1500, 2000, 90, bot("call_enemy", "order_go(x=300, y=400)"))
    match = stage([at(2000, 2000, bot=NOTING), speaker], [at(1500, 2500), FAR_AWAY])
    match.step()
    assert match.pilots[0].instance.saw == {}
    match.step(2 * match.setup.rules.ticks_per_decision)
    assert match.pilots[0].instance.saw == {"order": (300, 400), "enemy_called": (1500, 2500)}


def test_a_view_has_the_flags_places_but_not_that_of_a_hidden_carrier():
    match = Match(Setup(shipped_map("foundry"), (NOTING,), (bot("carry_flag", "take_flag"),), mode=CTF), 0)
    ours, theirs, thief = flag_of(match.world, 0), flag_of(match.world, 1), match.agents[1]
    while not match.over and not (
        ours.carrier == 1 and math.dist((thief.x, thief.y), theirs.home.item()) < 500
    ):
        match.step(3)
    places = match.pilots[0].instance.saw
    assert ours.carrier == 1
    assert places["our_base"] == ours.home.item()
    assert places["their_base"] == places["their_flag"] == theirs.home.item()
    assert (
        0
        < math.dist(places["our_flag"], places["our_base"])
        < math.dist(places["our_flag"], (thief.x, thief.y))
    )
