"""A person's orders, and what they are told of flags and call-outs, without a browser."""

import json
from dataclasses import replace

import pytest

from arena import Say
from arena.bots.bot import Bot
from arena.bots.rule import Rule
from arena.bots.script import Script
from arena.bots.sensor_choice import Sensors
from neuroevo.config.bots import load_bot
from neuroevo.live.person import PERSON, Controls, Gate, Input, Order, add_input, read_inputs
from neuroevo.live.play import Play
from neuroevo.storage.recording import ORDERS
from staging import bot, modular_bot, spec_of
from teamwork import IN_THE_WALL, write_cast

MATE, OWN, ENEMY = range(3)
EAST, WEST = 0, 3.14


@pytest.fixture
def play(tmp_path):
    field, soldier, _ = write_cast(tmp_path)

    def play(companion=None, mode="ctf", rules=("ctf.half_time_from=0",)):
        config = spec_of(
            against="idle", map=field, seconds=20, rules=rules if mode == "ctf" else (), mode=mode
        )
        return Play(config.setup((companion or load_bot(soldier), PERSON)), config.maps[0], 0, lambda _: "")

    return play


def run(live, ticks=4):
    for _ in range(ticks):
        live.step()
    return json.loads(json.dumps(live.snapshot()))


def tell(live, *order):
    live.tell(Order(*order))
    return run(live)


def put(live, agent, x, y):
    live.match.agents[agent].x, live.match.agents[agent].y = x, y


def face_off(live, aim):
    """The enemy stands to the east of the person, and behind the companion."""
    for agent, x in (MATE, 100), (OWN, 700), (ENEMY, 1100):
        put(live, agent, x, 700)
    live.match.agents[MATE].face_x, live.match.agents[MATE].face_y = -1, 0
    live.person.hold(Controls(aim=aim))
    return run(live)


def said(seen):
    return seen["lines"][-1]["text"]


def test_a_place_with_no_way_is_refused_and_the_last_order_stands(play):
    live = play(bot("obey", "wait")).screen()
    assert said(tell(live, "go", 900, 600)) == "On my way."
    for place in IN_THE_WALL, (-200_000, 200_000):
        seen = tell(live, "go", *place)
        assert (said(seen), seen["order"]["place"]) == ("I can't get there.", {"x": 900, "y": 600})


def test_a_dead_companion_promises_only_to_obey_once_it_is_back(play):
    live = play().screen()
    live.match.agents[MATE].health = 0
    run(live)
    assert said(tell(live, "hold")) == "As soon as I'm back."


def test_a_bot_that_cannot_heed_an_order_says_so(play):
    live = play(load_bot("jude"), "deathmatch").screen()
    orders = live.opening()["orders"]
    assert (orders["kinds"], orders["heeded"]) == (["free", "follow", "hold", "go", "hunt"], [])
    assert "jude takes no orders. Put orders = true" in orders["if_none"]
    assert load_bot("wingman").heeded_orders == set(ORDERS)
    assert said(tell(live, "go", 900, 600)) == "I don't take orders."
    live = play(Bot("sitter", root=Rule(rule=(Rule(when="ordered_to_hold", do="wait"),)))).screen()
    assert said(tell(live, "go", 900, 600)) == "I don't know that order."


def test_an_order_that_a_higher_rule_overrides_is_shown_as_not_carried_out(play):
    live = play(bot("wait", "obey")).screen()
    assert tell(live, "go", 950, 800)["order"]["obeying"]
    assert not run(live, 45)["order"]["obeying"]


def rules(*listed):
    return Bot("test", root=Rule(rule=tuple(Rule(**each) for each in listed)))


def networked(*groups):
    modular = modular_bot()
    return replace(modular, network=replace(modular.network, sensors=Sensors(groups=groups)))


@pytest.mark.parametrize(
    ("make", "heeded"),
    [
        (lambda: rules({"do": "follow"}), []),
        (lambda: rules({"when": "health > 30", "do": "obey"}), ORDERS),
        (lambda: rules({"when": "ordered_to_go", "rule": [{"do": "obey"}]}), ["free", "go"]),
        (lambda: rules({"when": "order_distance > 0", "do": "follow"}), ORDERS),
        (lambda: networked("standard", "calls"), []),
        (lambda: networked("standard", "orders"), ORDERS),
        (lambda: Bot("py", script=Script("# ordered by range", "A", "a.py")), []),
        (lambda: Bot("py", script=Script("view.ordered_to_follow", "A", "a.py")), ["free", "follow"]),
        (lambda: Bot("py", script=Script("view.do.obey()", "A", "a.py")), ORDERS),
    ],
)
def test_what_a_bot_can_heed_follows_from_its_rules_inputs_or_source(make, heeded):
    assert make().heeded_orders == set(heeded)


def test_only_an_enemy_in_sight_can_be_pointed_out(play):
    live = play(bot("wait", "obey")).screen()
    face_off(live, WEST)
    seen = tell(live, "hunt", 1100, 700)
    assert (seen["missed"], seen["order"], seen["lines"]) == (True, None, [])
    assert tell(live, "point", 1100, 700)["order"]["kind"] == "go"
    face_off(live, EAST)
    assert tell(live, "point", 1100, 400)["order"]["kind"] == "go"
    assert tell(live, "point", 1140, 660)["order"]["kind"] == "hunt"
    assert live.match.agents[MATE].order.about == ENEMY


def test_the_marker_of_a_hunt_does_not_follow_an_enemy_that_only_the_companion_sees(play):
    live = play(bot("wait", "obey")).screen()
    face_off(live, EAST)
    tell(live, "hunt")
    live.person.hold(Controls(aim=WEST))
    put(live, MATE, 1500, 300)
    put(live, ENEMY, 1850, 300)
    live.match.agents[MATE].face_x = 1
    assert run(live)["order"]["place"] == {"x": 1100, "y": 700}
    assert live.recording().orders.x[-1] == 1850


def test_the_orders_of_flags_do_nothing_without_flags(play):
    live = play(mode="deathmatch").screen()
    seen = tell(live, "attack")
    assert (seen["order"], seen["flags"], live.match.agents[MATE].order.kind) == (None, [], Say.NOTHING)


@pytest.mark.parametrize(
    "order", ['["enemy", 0, 0]', '["go", NaN, 0]', '["go", 1e9, 0]', '["go", "1", 0]', "[5, 0, 0]", "null"]
)
def test_a_malformed_order_is_dropped(order):
    assert Gate().admit('{"type": "tell", "order": ["go", 1, 2]}').order == Order("go", 1, 2)
    assert Gate().admit(f'{{"type": "tell", "order": {order}}}') is None


def test_a_journal_is_read_up_to_its_first_bad_line(tmp_path):
    plain = Input(0, 1, 1, 0, False, False, False, 0)
    inputs = [plain, plain._replace(reload=True), plain._replace(order=Order("go", 3, 4))]
    for each in (*inputs, plain._replace(order=Order("go", 1e9, 0)), plain):
        add_input(tmp_path / "journal", each)
    assert read_inputs(tmp_path / "journal") == inputs


def test_the_enemys_carrier_has_a_place_only_when_seen_or_called_out(play):
    live = play().screen()
    base = live.snapshot()["flags"][0]["base"]
    for agent in MATE, OWN:
        put(live, agent, 950, 300 + 100 * agent)
    put(live, ENEMY, **base)
    assert run(live, 1)["announcements"][-1] | {"frame": 0} == {
        "frame": 0,
        "what": "taken",
        "owner": 0,
        "actor": ENEMY,
    }
    seen = face_off(live, WEST)
    assert seen["flags"][0] == {
        "state": "carried",
        "carrier": ENEMY,
        "place": None,
        "base": base,
        "home_in": None,
    }
    assert tell(live, "defend")["order"]["place"] is None
    assert face_off(live, EAST)["flags"][0]["place"] == {"x": 1100, "y": 700}

    tell(live, "free")
    face_off(live, WEST)
    put(live, MATE, 1100, 400)
    live.match.agents[MATE].face_x, live.match.agents[MATE].face_y = 0, 1
    live.match.agents[MATE].blackboard.calls_due[:] = 0
    seen = run(live)
    assert {"kind": "carrier", "x": 1100, "y": 700} in [
        {key: call[key] for key in ("kind", "x", "y")} for call in seen["calls"]
    ]
    assert (said(seen), seen["flags"][0]["place"]) == ("There goes our flag!", None)

    live.match.agents[ENEMY].health = 0
    dropped = run(live, 1)["flags"][0]
    assert (dropped["state"], dropped["place"]) == ("dropped", {"x": 1100, "y": 700})
    assert dropped["home_in"] == live.match.setup.rules.ctf.return_seconds


def test_the_opponents_talk_is_not_heard(tmp_path):
    field, soldier, sergeant = write_cast(tmp_path)
    config = spec_of(against=[soldier, sergeant], map=field, mode="ctf")
    live = Play(config.setup((bot("wait"), PERSON)), config.maps[0], 0, lambda _: "").screen()
    seen = run(live, 20)
    assert live.recording().lines
    assert (seen["lines"], seen["calls"], seen["order"]) == ([], [], None)


def test_a_match_with_flags_has_its_waits_its_halves_and_its_summary(play):
    flow = play(rules=["ctf.half_time_from=20"])
    live, rules = flow.screen(), flow.screen().match.setup.rules
    ours, theirs = (flag["base"] for flag in tell(live, "follow")["flags"])
    for place in theirs, ours:
        put(live, ENEMY, 950, 850)
        put(live, OWN, **place)
        seen = run(live, 1)
    assert (seen["score"], seen["half_time_in"]) == ([1, 0], pytest.approx(seen["seconds_left"] - 10))
    live.match.agents[OWN].health = 0
    assert run(live, 1)["back_in"] == rules.respawn_seconds + rules.ctf.respawn_delay
    seen = run(live, 200)
    assert (seen["changed_ends"], seen["half_time_in"], seen["order"]) == (True, None, None)
    assert [flag["base"] for flag in seen["flags"]] == [theirs, ours]
    flow.press("stop")
    assert "You, the player: 1 capture, 0 returns, 0 kills and 1 death." in flow.screen().text
    assert {"captures", "obedience"} <= {name for name, *_ in flow.screen().table}
