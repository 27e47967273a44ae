"""`explain`, on bots whose workings are known because the tests built them."""

import json
import math
import re

import pytest

import neuroevo as api
from arena import OBSTACLES, Bot, Network, Node
from arena.bots.actions import ACTIONS
from arena.bots.outputs import STANDARD
from arena.bots.rule import Rule
from arena.bots.sensor_choice import Sensors
from browsing import LAPTOP, PHONE, browse
from commandline import neuroevo, refusal
from neuroevo.config.bot_family import write_bot
from neuroevo.reports.explanation import _condition

SMALL = {"partners": "native", "maps": "foundry", "seconds": 60, "workers": 1}


def node(key, bias, sensors, **weights):
    links = tuple((-1 - sensors.names.index(name), weight) for name, weight in weights.items())
    return Node(key, "identity", "sum", bias, 1.0, links)


@pytest.fixture(scope="module")
def gunner(tmp_path_factory):
    """It shoots because it is on the ground, barely heeds its teammate, and ignores its crosshair."""
    sensors = Sensors(groups=["crosshair", "mate_health", "body"])
    nodes = node(1, 0.0, sensors, mate_health_mean=0.001), node(2, -0.5, sensors, on_ground=1.0)
    rules = (
        Rule(name="fight", when="enemy_visible", do="network"),
        Rule(name="immortal", when="health > 5000", do="retreat"),
        Rule(name="too_late", when="enemy_visible", do="charge"),
        Rule(name="no_magazine", do="reload"),
        Rule(do="tour"),
    )
    path = tmp_path_factory.mktemp("bots") / "gunner.toml"
    write_bot(path, Bot("gunner", root=Rule(rule=rules), network=Network(sensors, False, nodes)))
    return api.explain(path, matches=160, **SMALL)


@pytest.fixture(scope="module")
def chooser(tmp_path_factory):
    """The folder that explains a network which chooses to rest just when its health is under 70."""
    sensors, folder = Sensors(groups=["body"]), tmp_path_factory.mktemp("chooser")
    choices = Rule(name="rest", score="network", do="wait"), Rule(name="walk", score="network", do="tour")
    nodes = node(4, 0.695, sensors, health=-1.0), node(5, 0.0, sensors)
    network = Network(sensors, False, nodes, outputs=(*STANDARD, "rest_score", "walk_score"))
    root = Rule(rule=(Rule(name="decide", choose="utility", rule=choices),))
    write_bot(folder / "chooser.toml", Bot("chooser", root=root, network=network))
    words = "--partner", "native", "--map", "foundry", "--matches", 12, "--seconds", 60, "--workers", 1
    outcome = neuroevo("explain", folder / "chooser.toml", *words, "--out", folder / "out", "--json")
    assert json.loads(outcome.out) == json.loads((folder / "out/explanation.json").read_text())
    return folder / "out"


def test_dead_rules_are_found_each_with_its_cause(gunner):
    found = gunner.to_json()
    assert found["never_fired"] == ["immortal", "too_late", "no_magazine"]
    assert [rule["name"] for rule in found["rules"]] == ["fight", *found["never_fired"], "tour"]
    assert sum(rule["share"] for rule in found["rules"]) == pytest.approx(1, abs=0.01)
    assert "immortal never fired. Its condition was false" in gunner._repr_html_()
    assert f"no_magazine never fired. Whenever it was tried and held, {OBSTACLES['reload']}" in (
        gunner._repr_html_()
    )


def test_only_the_group_that_matters_shows_a_loss(gunner):
    losses = {each["group"]: each["loss"] for each in gunner.to_json()["inputs"]}
    assert next(iter(losses)) == "body"
    assert losses["body"]["low"] > 1
    assert losses["mate_health"]["low"] < 0 < losses["mate_health"]["high"]
    assert losses["crosshair"] == {"mean": 0, "low": 0, "high": 0}


def test_a_network_that_always_says_the_same_is_worth_nothing_beyond_its_average(gunner):
    assert gunner.to_json()["network"]["low"] < 0 < gunner.to_json()["network"]["high"]


def test_the_tree_finds_the_threshold_that_the_network_has(chooser):
    tree = json.loads((chooser / "explanation.json").read_text())["tree"]
    assert [leaf["choice"] for leaf in tree["leaves"]] == ["rest", "walk"]
    assert float(tree["leaves"][0]["when"].removeprefix("health <= ")) == pytest.approx(69.5, abs=4)
    assert tree["agreement"] > 0.97 > tree["baseline"]


def test_each_link_opens_a_moment_that_shows_its_finding(chooser):
    with browse() as window:
        page = window.new_page()
        for size in PHONE, LAPTOP:
            page.set_viewport_size(size)
            page.goto((chooser / "report.html").as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") == size["width"]
        rows = page.locator("tr:has(a)").all()
        links = [(row.inner_text(), row.locator("a").evaluate("link => link.href")) for row in rows]
        assert len(links) == 6  # two each of rules, losses and leaves
        for text, link in links:
            page.goto(link)
            if named := re.search("rest|walk", text):
                page.locator(".command", has_text=f": {named[0]}.").wait_for()
            else:
                page.locator(".pane h1", has_text="without").wait_for()


def test_it_leads_with_what_the_bot_does_and_what_that_rests_on(gunner):
    first, *_, last = gunner.summary.values()
    most = max(gunner.to_json()["rules"], key=lambda rule: rule["share"])
    assert first == f"In {most['share']:.0%} of its decisions, it moves by the rule {most['name']}."
    assert last.startswith("Without the inputs body, it loses ")


@pytest.mark.parametrize(
    ("low", "high", "told"),
    [(5e5, math.inf, "is none"), (-math.inf, 5e5, "is not none"), (3, 5e5, "is not none and over 3")],
)
def test_a_threshold_at_never_is_said_in_words(low, high, told):
    assert _condition("mate_seen_ago", low, high) == f"mate_seen_ago {told}"


def test_in_co_op_a_network_is_weighed_by_the_waves_cleared_and_the_json_keeps_the_net_score(tmp_path):
    sensors = Sensors(groups=["body"])
    network = Network(sensors, False, (node(2, -0.5, sensors, on_ground=1.0),))
    rules = Rule(when="enemy_visible", do="network"), Rule(do="revive"), Rule(do="follow")
    write_bot(tmp_path / "bot.toml", Bot("bot", root=Rule(rule=rules), network=network))
    found = api.explain(
        tmp_path / "bot.toml", mode="coop", partners="idle", maps="foundry", matches=8, workers=1
    )
    whole = found.to_json()
    (by_score,), (by_waves,) = whole["inputs"], whole["headline"]["inputs"]
    assert (whole["headline"]["metric"], "cleared lost" in found.inputs[0]) == ("cleared", True)
    assert 0 <= by_waves["loss"]["mean"] <= 1 < by_score["loss"]["mean"]


def test_a_script_has_its_rules_explained_and_nothing_else():
    printed = neuroevo("explain", "jude", "--matches", 4, "--seconds", 10, "--workers", 1).out
    assert "share of decisions" in printed
    assert "taken away" not in printed


def test_every_obstacle_is_that_of_an_action():
    assert set(OBSTACLES) < {action.__name__ for action in ACTIONS}


def test_what_cannot_be_explained_is_refused(tmp_path):
    (tmp_path / "kept.txt").touch()
    assert str(tmp_path) in refusal("explain", "jude", "--out", tmp_path)
    assert "the limit is 1,000,000" in refusal("explain", "wingman", "--matches", 200_000)


def test_a_scenario_is_explained_with_its_own_map_and_players(tmp_path):
    words = "explain", "base", "--scenario", "pillars", "--matches", 4, "--seconds", 10, "--workers", 1
    assert "beside expert, naive, on pillars" in neuroevo(*words, "--out", tmp_path).out
    found = json.loads((tmp_path / "explanation.json").read_text())
    assert (found["mode"], found["matches"]) == ("scenario", 4)
    assert any(rule["share"] for rule in found["rules"])
    assert "a scenario has its own map" in refusal(*words, "--map", "warren")
