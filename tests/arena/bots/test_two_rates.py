"""A bot chooses its goal twice a second, and at once when something happens. It steers at every decision."""

from dataclasses import replace

import numpy as np
import pytest

from arena.bots.bot import Bot
from arena.bots.rule import Rule
from arena.sim.match import Setup, play
from neuroevo.config.bots import load_bot
from staging import HIDDEN, acting_rule, at, bot, room, shipped_map, stage, wait


def watcher(when, then="wait", **fields):
    return Bot(
        "test",
        root=Rule(rule=[{"name": "yes", "when": when, "do": "wait"}, {"name": "no", "do": then}]),
        **fields,
    )


def seconds_until_it_holds(match):
    while acting_rule(match) != "yes":
        assert match.world.time < 5
        match.step()
    return match.world.time - match.world.tick_seconds


@pytest.mark.parametrize(("plan_every", "expected"), [(0.5, 1.5), (0, 1.1), (2, 2)])
def test_while_nothing_happens_a_rule_waits_for_the_next_plan(plan_every, expected):
    match = stage([at(2000, 2000, bot=watcher("time > 1.05", plan_every=plan_every))], [HIDDEN])
    match.step()
    assert seconds_until_it_holds(match) == pytest.approx(expected)


def test_in_sight_of_an_enemy_the_rules_run_at_every_decision():
    match = stage([at(2000, 2000, bot=watcher("time > 1.05"))], [at(2500, 2000)])
    match.step()
    assert seconds_until_it_holds(match) == pytest.approx(1.1)


def test_an_enemy_that_comes_into_sight_is_met_at_once():
    match = stage([at(2000, 2000, bot=watcher("enemy_visible"))], [HIDDEN])
    wait(match, 0.2)
    match.agents[1].x, match.agents[1].y = 2500, 2000
    assert seconds_until_it_holds(match) == pytest.approx(0.2)


def test_a_hit_from_out_of_sight_and_earshot_is_met_at_once():
    sniper = at(
        500, 2000, bot=Bot("sniper", root=Rule(rule=[{"when": "time > 0.05", "do": "steer"}]), skill=7)
    )
    match = stage([at(2000, 2000, bot=watcher("hurt_ago < 1", plan_every=10))], [sniper])
    match.step()
    assert seconds_until_it_holds(match) - match.agents[0].hurt_at <= 0.1 + 1e-9


def test_an_order_is_met_at_once():
    speaker = Bot("mate", root=Rule(rule=[{"when": "time > 0.15", "do": "order_hold"}]))
    match = stage([at(2000, 2000, bot=watcher("ordered")), at(1500, 2000, bot=speaker)], [HIDDEN])
    match.step()
    assert seconds_until_it_holds(match) == pytest.approx(0.3)


def test_an_action_that_can_no_longer_act_gives_way_at_once():
    there_and_back = replace(bot("go_to(x=2100, y=2000)", "wait"), plan_every=10)
    match = stage([at(2000, 2000, bot=there_and_back)], [HIDDEN])
    wait(match, 0.45)
    assert acting_rule(match) == "wait"


def test_between_plans_it_still_steers_round_a_corner():
    walker = replace(bot("go_to(x=2600, y=2000)"), plan_every=10)
    match = stage([at(2000, 2000, bot=walker)], [HIDDEN], room(walls=[(2250, 1700, 2350, 2300)]))
    wait(match, 3.5)
    assert np.hypot(match.agents[0].x - 2600, match.agents[0].y - 2000) < 100


@pytest.mark.parametrize("name", ["jude", "duellist", "wingman"])
def test_a_bot_scores_about_as_it_would_if_it_planned_at_every_decision(name):
    def net_score(tested):
        native = load_bot("native")
        scores = play(Setup(shipped_map("foundry"), (tested, native), (native, native)), range(300))["score"]
        return np.mean(scores[:, 0] - scores[:, 1])

    assert net_score(load_bot(name)) == pytest.approx(net_score(replace(load_bot(name), plan_every=0)), abs=1)
