"""The page of a replay, in real browsers."""

import json
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from arena import Outcome
from browsing import LAPTOP, PHONE
from commandline import neuroevo
from neuroevo import api
from neuroevo.config.bot_family import write_bot
from neuroevo.storage.recording import read_recording
from staging import modular_bot
from teamwork import RECORDING

RELEASED = Path(__file__).parents[1] / "released/736c979/stored/recording.json.gz"
INK_OF_EACH_THIRD = """(canvas) => [0, 1, 2].map((third) => {
  const height = canvas.height / 3;
  const { data } = canvas.getContext("2d").getImageData(canvas.width - 100, third * height, 100, height);
  return data.reduce((sum, value, index) => sum + (index % 4 === 3 ? value : 0), 0);
})"""


@pytest.fixture(scope="module")
def wary(tmp_path_factory):
    """The page and the recording of a bot that steals kills, and has a rule that never fires."""
    folder = tmp_path_factory.mktemp("wary")
    rules = [
        'name = "immortal"\nwhen = "health > 5000"\ndo = "wait"',
        'name = "rush"\ndo = "charge"',
        'do = "follow"',
        'do = "tour"',
    ]
    (folder / "wary.toml").write_text("skill = 7\n" + "".join(f"[[rule]]\n{rule}\n" for rule in rules))
    for seed in range(20):
        neuroevo(
            "match",
            "--team",
            f"{folder / 'wary.toml'},native",
            "--seed",
            seed,
            "--record",
            folder / "match.json",
        )
        if read_recording(folder / "match.json").kill_steals:
            break
    neuroevo("replay", folder / "match.json", "--out", folder / "match.html")
    return (folder / "match.html").as_uri(), read_recording(folder / "match.json")


def shown(page, folder, size, *words):
    neuroevo("replay", *words, "--out", folder / "page.html")
    page.set_viewport_size(size)
    page.goto((folder / "page.html").as_uri())
    page.wait_for_selector(".pane")


def test_the_rules_say_what_they_read_and_why_the_higher_ones_did_not_act(page, wary):
    address, recording = wary
    own = recording.agents[0]
    commands, frames = own.reasoning.commands, own.reasoning.frames
    decision = own.reasoning.rules[2].outcomes.index(Outcome.GAVE_BOTH)
    following, health = frames[decision], own.reasoning.facts[0].values[decision] / 100
    page.goto(f"{address}#frame={following}")
    rules = page.locator(".rules li")
    expect(rules.locator(".name")).to_have_text(["immortal", "rush", "follow", "tour"])
    verdicts = [
        "Its condition is false.",
        "Cannot act: it sees no enemy.",
        "Gives the move",
        "follow came first",
    ]
    expect(rules.locator(".verdict")).to_contain_text(verdicts)
    expect(rules.first).to_contain_text(f"when health{health:.0f} > 5000")
    expect(rules.first).to_contain_text("never gets to act")
    expect(page.locator(".command")).to_contain_text(re.compile("holds fire. Rule.*: follow"))

    firing = commands.fire.index(1)
    page.locator("#scrub").fill(str(frames[firing]))
    expect(page.locator(".command")).to_contain_text(f"fires at native {commands.target[firing] + 1}")


def staged(page, folder, rules, *words):
    """Opens the page of a bot with these rules, and gives its recording and a way to a frame."""
    (folder / "mine.toml").write_text("".join(f"[[rule]]\n{rule}\n" for rule in rules))
    neuroevo("match", "--team", f"{folder / 'mine.toml'},rusher", *words, "--record", folder / "match.json")
    shown(page, folder, LAPTOP, folder / "match.json")
    return read_recording(folder / "match.json"), lambda frame: page.locator("#scrub").fill(str(frame))


def frames_of(agent, rule):
    """Those at which it gave the move, at a run."""
    reasoning, moves = agent.reasoning, (Outcome.GAVE_MOVE, Outcome.GAVE_BOTH)
    decisions = zip(reasoning.frames, reasoning.rules[rule].outcomes, reasoning.commands.pace, strict=True)
    return [at for at, outcome, pace in decisions if outcome in moves and pace > 90 and agent.track.alive[at]]


def test_a_run_to_an_items_place_is_told_by_what_it_is_for(page, tmp_path):
    rules = [
        'do = "charge"\nchannel = "attack"',
        'when = "time > 20"\ndo = "fetch_weapon"',
        'when = "time > 10 and mate_distance > 1200"\ndo = "seek_mate"',
        'do = "tour"',
    ]
    recording, go_to = staged(page, tmp_path, rules, "--map", "warren", "--seconds", 30)
    for rule, words in (
        (2, "to look for rusher;"),
        (1, r"to pick up the \w+ \(weapon\);"),
        (3, ", on its tour;"),
    ):
        frames = frames_of(recording.agents[0], rule)
        for frame in frames[0], frames[-1]:
            go_to(frame)
            expect(page.locator(".command")).to_contain_text(re.compile(words), timeout=5000)


def test_a_death_makes_no_sentence_false(page, tmp_path):
    rules = ['when = "enemy_seen_ago < 1"\ndo = "charge"', 'do = "tour"']
    slow = "--set", "ticks_per_decision=7"
    recording, go_to = staged(page, tmp_path, rules, *slow)
    own = recording.agents[0]
    ages = zip(own.reasoning.frames[1:], pairwise(own.reasoning.facts[0].values), strict=True)
    go_to(
        next(
            frame
            for frame, (was, now) in ages
            if was < 100 < 10**7 < now and all(own.track.alive[frame - 7 : frame + 1])
        )
    )
    expect(page.locator(".rules output")).to_have_text(
        "none", timeout=5000
    )  # it has just seen that enemy die
    alive = own.track.alive
    go_to(next(frame for frame in range(1, len(alive)) if alive[frame] > alive[frame - 1] and frame % 7))
    expect(page.locator(".command")).to_have_text("It has decided nothing yet in this life.", timeout=5000)


def test_only_a_rule_that_was_outscored_is_said_to_be(page, tmp_path):
    scored = "".join(
        f'[[rule.rule]]\ndo = "{do}"\nscore = {score}\n'
        for do, score in (("tour", 2), ("wait", 2), ("hold", 1))
    )
    _, go_to = staged(page, tmp_path, [f'choose = "utility"\n{scored}'], "--seconds", 1)
    go_to(0)
    verdicts = [
        "",
        "Gives the move and the attack.",
        "Not tried: tour scored about the same.",
        "Not tried: tour scored higher.",
    ]
    expect(page.locator(".verdict")).to_have_text(verdicts, timeout=5000)


def test_a_bot_without_ammunition_only_tries_to_fire(page, tmp_path):
    empty = "--set", "weapons.rifle.ammo_start=1"
    recording, go_to = staged(page, tmp_path, ['do = "charge"', 'do = "wait"'], "--seconds", 60, *empty)
    own = recording.agents[0]
    firing = zip(own.reasoning.frames, own.reasoning.commands.fire, strict=True)
    go_to(
        next(frame for frame, fire in firing if fire and own.track.alive[frame] and not own.track.ammo[frame])
    )
    expect(page.locator(".command")).to_contain_text("tries to fire at", timeout=5000)


def test_keys_jump_to_the_next_death_kill_steal_and_change_of_rule(page, wary):
    address, recording = wary
    death = next(event.frame for event in recording.events if (event.what, event.victim) == ("death", 0))
    doing = recording.agents[0].track.doing
    change = next(frame for frame in range(1, len(doing)) if doing[frame] != doing[frame - 1])
    page.goto(f"{address}#frame=0")
    for key, frame in ("d", death - 1), ("s", recording.kill_steals[0]), ("r", change):
        page.locator("#scrub").fill("0")
        page.keyboard.press(key)
        expect(page.locator("#scrub")).to_have_value(str(frame))
    page.get_by_label("The one before").click()
    expect(page.locator("#notice")).to_have_text("No earlier one.")


def test_a_released_recording_plays_with_the_names_of_its_rules(page, tmp_path):
    shown(page, tmp_path, LAPTOP, RELEASED)
    expect(page.locator("#scrub")).not_to_have_value("0")
    expect(page.locator(".doings [aria-current=true]")).to_have_count(1)
    page.keyboard.press("s")
    expect(page.locator("#notice")).to_have_text("This recording does not mark them.")


def test_a_note_is_shown_as_text_above_the_match(page, tmp_path):
    note = "Played <b>again</b>, under newer rules."
    noted = read_recording(RELEASED).model_copy(update={"note": note})
    (tmp_path / "noted.json").write_text(noted.model_dump_json())
    shown(page, tmp_path, LAPTOP, tmp_path / "noted.json")
    expect(page.locator(".note")).to_have_text(note)
    text, view = (page.locator(part).bounding_box() for part in (".note", ".view"))
    assert text["y"] + text["height"] <= view["y"]


def test_on_a_phone_nothing_hides_a_large_match_and_no_name_is_cut(page, tmp_path):
    teams = "--partner", ",".join(["backtracker"] * 7), "--against", ",".join(["complementary"] * 8)
    shown(page, tmp_path, PHONE, "jude", *teams, "--seconds", 15)
    page.keyboard.press("End")
    page.keyboard.press("p")
    expect(page.locator(".feed li:visible")).to_have_text([re.compile("killed|died")])
    view, feed = (page.locator(part).bounding_box() for part in (".view", ".feed"))
    assert feed["y"] >= view["y"] + view["height"] - 1
    cut = "names => names.filter((name) => name.parentNode.scrollWidth > name.parentNode.clientWidth).length"
    assert page.locator(".roster b").evaluate_all(cut) == 0


def test_a_replay_scrubs_to_a_kill_and_shows_its_score(page, tmp_path):
    played = neuroevo("match", "--team", "hybrid,native", "--record", tmp_path / "match.json", "--json")
    neuroevo("replay", tmp_path / "match.json", "--out", tmp_path / "match.html")
    assert (tmp_path / "match.html").stat().st_size < 2_000_000
    requests = []
    page.on("request", lambda request: requests.append(request.url.partition(":")[0]))
    page.goto((tmp_path / "match.html").as_uri())

    # The score at a kill is that of a match which ends there.
    kill = [event for event in read_recording(tmp_path / "match.json").events if event.what == "death"][4]
    before, after = (
        json.loads(neuroevo("match", "--team", "hybrid,native", "--seconds", ticks / 20, "--json").out)[
            "score"
        ]
        for ticks in (kill.frame, kill.frame + 1)
    )
    assert before != after
    page.wait_for_selector(".pane")
    page.get_by_label("Time", exact=True).fill(str(kill.frame))
    expect(page.locator(".score")).to_have_text("{} : {}".format(*after))
    expect(page.locator(".roster button").nth(kill.victim)).to_contain_text("dead")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".score")).to_have_text("{} : {}".format(*before))
    page.get_by_label("The next one").click()
    expect(page.locator("#scrub")).to_have_value(str(kill.frame))
    page.keyboard.press("End")
    expect(page.locator(".score")).to_have_text("{} : {}".format(*json.loads(played.out)["score"]))
    assert set(requests) <= {"file", "data"}


def test_a_selected_agent_shows_its_rule_and_its_network(page, tmp_path):
    neuroevo("match", "--team", "hybrid,jude", "--seconds", 40, "--record", tmp_path / "match.json")
    neuroevo("replay", tmp_path / "match.json", "--out", tmp_path / "match.html")
    page.goto((tmp_path / "match.html").as_uri())
    page.wait_for_selector(".pane")
    page.locator("#scrub").fill(str(read_recording(tmp_path / "match.json").agents[0].network.frames[0]))
    expect(page.locator(".rules [aria-current=true] .name")).to_have_text("combat")
    expect(page.locator("#inspector")).to_contain_text("blue +")
    page.locator("#scrub").fill("0")
    expect(page.locator("#inspector")).to_contain_text("Network: resting")
    page.keyboard.press("2")
    expect(page.locator("#inspector h2")).to_have_text("jude")
    expect(page.locator(".network")).to_have_count(0)
    page.keyboard.press("Space")
    expect(page.locator("#scrub")).not_to_have_value("0")


def test_the_acting_module_is_named_and_the_others_are_dimmed(page, tmp_path):
    write_bot(tmp_path / "modular.toml", modular_bot())
    team = f"{tmp_path / 'modular.toml'},native"
    neuroevo("match", "--team", team, "--seconds", 40, "--record", tmp_path / "match.json")
    neuroevo("replay", tmp_path / "match.json", "--out", tmp_path / "match.html")
    network = read_recording(tmp_path / "match.json").agents[0].network
    frames = dict(zip(network.acting, network.frames, strict=True))
    assert len(frames) > 1
    page.goto((tmp_path / "match.html").as_uri())
    page.wait_for_selector(".pane")
    for module, frame in frames.items():
        page.locator("#scrub").fill(str(frame))
        expect(page.locator("#inspector")).to_contain_text(f"module {module + 1} of 3")
        ink = page.locator(".network canvas").evaluate(INK_OF_EACH_THIRD)
        assert all(ink[module] > 1.5 * other for other in ink[:module] + ink[module + 1 :])


@pytest.mark.parametrize(
    ("size", "bots", "least"),
    [((844, 390), 1, 280), ((750, 342), 1, 240), ((750, 342), 2, 240), ((375, 575), 2, 150)],
)
def test_on_a_small_screen_the_matches_get_most_of_the_height(page, tmp_path, size, bots, least):
    shown(page, tmp_path, {"width": size[0], "height": size[1]}, *["jude", "ethan"][:bots], "--seconds", 2)
    view, controls = page.locator(".view").last.bounding_box(), page.locator("footer").bounding_box()
    assert view["height"] >= least
    assert view["y"] + view["height"] <= controls["y"]
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]


SENTENCES = """async (frames) => {
  const told = [];
  for (const frame of frames) {
    Object.assign(scrub, { value: frame }).dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
    told.push([".command", ".acting"].map((part) => document.querySelector(part).textContent));
  }
  return told;
}"""


def test_the_sentence_names_the_acting_rules_at_every_decision(page, tmp_path):
    neuroevo("match", "--team", "wingman,native", "--seconds", 15, "--record", tmp_path / "match.json")
    shown(page, tmp_path, LAPTOP, tmp_path / "match.json")
    agent = read_recording(tmp_path / "match.json").agents[0]
    reasoning, gives = agent.reasoning, range(Outcome.GAVE_MOVE, Outcome.GAVE_BOTH + 1)
    seen = set()
    for decision, (sentence, top) in enumerate(page.evaluate(SENTENCES, list(reasoning.frames))):
        if agent.track.alive[reasoning.frames[decision]]:
            acting = {rule.name for rule in reasoning.rules if rule.outcomes[decision] in gives}
            assert set(re.findall(r"Rule[a-z ]*: (.+?)\.", sentence)) == acting
            assert all(name in top for name in acting)
            seen |= acting
    assert len(seen) > 2


def test_a_focused_control_keeps_its_keys_and_a_tap_shows_a_meaning(page, wary):
    page.goto(wary[0] + "#frame=40")
    page.locator("#follow").press("Space")
    expect(page.locator("#follow")).to_have_attribute("aria-pressed", "true")
    page.locator("#landmark").press("ArrowDown")
    expect(page.locator("#landmark")).to_have_value("death")
    expect(page.locator("#play")).to_have_text("Play")
    fact = page.locator(".rules span[title]", has_text="health").last
    fact.click()
    expect(page.locator(".gloss")).to_have_text(fact.get_attribute("title"))


def test_a_ladders_page_tells_of_a_cycle(page, tmp_path):
    ladder = api.ladder("jude", "ethan", "idle", matches=2, seconds=2, workers=1)
    ladder.outcomes = np.zeros_like(ladder.outcomes)
    for one, other in (0, 1), (1, 2), (2, 0):
        ladder.outcomes[one, other], ladder.outcomes[other, one] = (40, 0, 10), (10, 0, 40)
    page.goto(ladder.save(tmp_path / "ladder").as_uri())
    expect(page.get_by_text("A cycle: jude beats ethan, which beats idle, which beats jude.")).to_be_visible()


def test_two_bots_stand_side_by_side_and_their_names_stay_text(page, tmp_path):
    name = "<img src=x onerror=alert(1)>"
    (tmp_path / f"{name}.toml").write_text('[[rule]]\nname = "</script><b>"\ndo = "tour"')
    neuroevo("replay", tmp_path / f"{name}.toml", "ethan", "--seconds", 5, "--out", tmp_path / "two.html")
    page.set_viewport_size(PHONE)
    page.goto((tmp_path / "two.html").as_uri())
    expect(page.locator(".pane h1")).to_have_text([name, "ethan"])
    expect(page.locator(".rules .name")).to_have_text("</script><b>")
    expect(page.locator("#inspector .match")).to_have_text(f"In the first match, that of {name}")
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    expect(page.locator(".view")).to_have_count(2)
    second, controls = page.locator(".view").last.bounding_box(), page.locator("footer").bounding_box()
    assert second["y"] + second["height"] <= controls["y"]
    assert second["height"] > 200


def test_a_replay_shows_orders_speech_and_captures(page, tmp_path):
    recording = read_recording(RECORDING)
    neuroevo("replay", RECORDING, "--out", tmp_path / "page.html")
    page.goto(f"{(tmp_path / 'page.html').as_uri()}#frame=0&agent=1")
    expect(page.locator(".pane header")).to_contain_text("capture the flag on field")
    page.keyboard.press("o")
    expect(page.locator(".rules li", has_text="order_attack")).to_contain_text("Speaks")
    page.keyboard.press("c")
    expect(page.locator(".feed")).to_contain_text("soldier captured their flag")
    expect(page.locator("#scrub")).to_have_value(str(recording.flag_events[1].frame))
    page.keyboard.press("1")
    expect(page.locator("#inspector .order")).to_have_text("Ordered: go for their flag · obeying")
    expect(page.locator(".command")).to_contain_text("It runs along a route;")
    page.goto(f"{(tmp_path / 'page.html').as_uri()}#frame={recording.half_time + 1}")
    expect(page.locator(".feed")).to_contain_text("Half time")
