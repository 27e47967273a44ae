"""The page of `play`, in real browsers."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browsing import LAPTOP, PHONE, Player, press
from commandline import finish
from neuroevo.storage.recording import read_recording
from serving import DUEL_MAP, server

GAME = Path(__file__).parents[2] / "configs/starter/game.toml"

# The player has the last goal straight ahead, a pit to the right, and the teammate far behind.
HALL = """
size = [1000, 4000]
spawn = [{ at = [200, 200] }, { at = [200, 3800] }]
pit = [{ points = [[560, 1000], [950, 1000], [950, 1400], [560, 1400]] }]
"""
ERRAND = """
map = "hall.toml"
players = ["idle"]
companion_at = [100, 3800]
player_at = [500, 1200]
goals = [[500, 250]]
ends_when = ["goals", "player_dies"]
rules = { respawn = false }
"""
IS_IN_THE_CLEAR = """(selector) => {
  const box = (node) => node.getBoundingClientRect();
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const [node, view] = [selector, ".view"].map((each) => document.querySelector(each));
  const others = [...document.querySelectorAll(".panel, .leave")].filter((other) => other !== node);
  const [own, all] = [box(node), box(view)];
  const [across, down] = [own.left >= 0 && own.right <= all.right, own.top >= 0 && own.bottom <= all.bottom];
  return across && down && !others.some((other) => meet(own, box(other)));
}"""


def test_a_scenario_says_what_to_do_where_to_go_and_how_it_ended(page, tmp_path):
    (tmp_path / "hall.toml").write_text(HALL)
    (tmp_path / "errand.toml").write_text(ERRAND)
    words = "--scenario", tmp_path / "errand.toml", "--record", tmp_path / "played.json"
    objective = "Follow the yellow marker to the goal. You lose if you die."

    def walk(key):
        press(page, "Play again")
        expect(page.locator(".banner")).to_contain_text("to start")
        page.keyboard.down(key)

    with server("play", "idle", *words, "--point-to-teammate") as process:
        page.goto(process.link)
        expect(page.locator(".banner")).to_contain_text(objective)
        expect(page.locator(".marker")).to_have_count(2)
        for size in PHONE, {"width": 1024, "height": 600}, LAPTOP:
            page.set_viewport_size(size)
            for selector in ".goal", ".marker.companion", ".standing", ".vitals", ".weapons", ".banner":
                page.wait_for_function(IS_IN_THE_CLEAR, arg=selector)
        page.keyboard.press("Space")
        expect(page.locator(".objective")).to_be_visible()
        expect(page.locator(".objective")).to_have_text(objective)
        page.wait_for_function(IS_IN_THE_CLEAR, arg=".goal")
        goal, teammate = (page.locator(f".marker.{kind}") for kind in ("goal", "companion"))
        assert goal.bounding_box()["y"] < LAPTOP["height"] / 2 < teammate.bounding_box()["y"]
        expect(teammate.locator("i")).to_be_visible()
        page.keyboard.press("Escape")
        press(page, "End the match")
        expect(page.locator("h1")).to_have_text(re.compile(r"Over after \d+ s, with 0 of 1 goals"))
        expect(page.locator(".text")).to_contain_text("You ended the match early.")

        walk("d")
        expect(page.locator("h1")).to_have_text(re.compile(r"You died after \d+ s, with 0 of 1 goals"))
        page.keyboard.up("d")
        expect(page.locator(".text")).to_contain_text("You, the player: 0 kills and 1 death.")
        expect(page.locator("tr", has_text="player_deaths").locator("td").nth(1)).to_have_text("1")

        walk("w")
        expect(page.locator("h1")).to_have_text(re.compile(r"You won after \d+ s, with 1 of 1 goals"))
        page.keyboard.up("w")
    expect(page.get_by_role("alert")).to_contain_text("run neuroevo play again")
    expect(page.get_by_role("alert")).not_to_contain_text("will go on")


def test_another_game_has_its_magazines_and_its_unit(page, tmp_path):
    (tmp_path / "duel.toml").write_text(DUEL_MAP)
    words = "--against", "idle", "--map", tmp_path / "duel.toml", "--record", tmp_path / "played.json"
    with server("play", "idle", "--game", GAME, *words) as process:
        page.goto(process.link)
        rounds = page.locator(".weapons [aria-current=true] b")
        expect(rounds).to_have_text("24 / 96")
        expect(page.locator(".help")).to_contain_text("R reload")
        expect(page.locator(".vitals")).to_contain_text(re.compile(r"Teammate 100 · \d+ m away"))
        page.keyboard.press("Space")
        expect(page.locator(".banner")).to_be_hidden()
        page.mouse.move(LAPTOP["width"] / 2, 100)
        page.mouse.down()
        expect(rounds).not_to_have_text("24 / 96")
        page.mouse.up()
        page.keyboard.press("r")
        expect(rounds).to_have_text("reloading")
        page.keyboard.press("Escape")
        press(page, "End the match")
        expect(page.locator("table")).to_contain_text("within 9.6 m of the player")


@pytest.mark.parametrize("window", ["chromium"], indirect=True)  # the one whose sockets can be watched
def test_keys_move_the_player_and_a_click_hurts_an_enemy(page, tmp_path):
    (tmp_path / "duel.toml").write_text(DUEL_MAP)
    player = Player(page)
    snapshots, wait_for = player.snapshots, player.wait_for
    words = "idle", "--against", "idle", "--map", tmp_path / "duel.toml", "--record", tmp_path / "played.json"
    with server("play", *words) as process:
        page.goto(process.link)
        expect(page.locator(".help")).to_contain_text("W A S D")
        start = wait_for(lambda seen: seen["paused"])["agents"][0]
        page.keyboard.down("w")
        wait_for(lambda seen: seen["agents"][0]["y"] < 30)
        page.keyboard.up("w")
        page.mouse.move(LAPTOP["width"] * 0.7, LAPTOP["height"] / 2 - 15)
        own, *others = wait_for(lambda seen: any(each["index"] == 2 for each in seen["agents"]))["agents"]
        assert own["x"] == pytest.approx(start["x"], abs=60)

        enemy, view = others[-1], page.locator(".view").bounding_box()
        centre = {"x": view["width"] / 2, "y": view["height"] / 2}
        page.wait_for_timeout(200)
        page.mouse.click(*(centre[axis] + (enemy[axis] - own[axis]) / 2 for axis in "xy"))
        wait_for(
            lambda _: any(event["what"] == "damage" for seen in snapshots for event in seen.get("events", []))
        )
        page.keyboard.press("Escape")
        expect(page.locator(".banner")).to_contain_text("to go on")
        page.close()
    recording = read_recording(tmp_path / "played.json")
    assert recording.agents[2].track.health[-1] == 100 - recording.metrics["damage_dealt"] < 100


def test_play_ends_with_the_metrics(page, tmp_path):
    with server("play", "jude", "--seconds", 1, "--record", tmp_path / "played.json") as process:
        page.goto(process.link)
        page.locator(".view").click()
        expect(page.locator("table")).to_contain_text("player_share")
        page.get_by_role("button", name="Play again").click()
        page.get_by_role("button", name="End the match").click()
        page.get_by_role("button", name="Finish").click()
        expect(page.locator("h1")).to_contain_text("close this tab")
        outcome = finish(process)
    assert (outcome.code, outcome.out.count("net_score")) == (0, 2)
    assert [read_recording(tmp_path / f"{name}.json").seed for name in ("played", "played-2")] == [0, 1]


@pytest.mark.parametrize("window", ["chromium"], indirect=True)
def test_a_person_walks_to_and_fro_through_a_doorway_beside_two_companions(page, tmp_path):
    (tmp_path / "door.toml").write_text(
        'map = "rooms.toml"\nplayers = ["idle"]\ncompanion_at = [480, 288]\nplayer_at = [120, 288]\n'
    )
    rooms = ["#" * 15, *["#......#......#"] * 3, "#.............#", *["#......#......#"] * 3, "#" * 15]
    (tmp_path / "rooms.toml").write_text('item = []\ngrid = """\n' + "\n".join(rooms) + '\n"""\n')
    player = Player(page)
    words = "--companions", "2", "--scenario", tmp_path / "door.toml", "--record", tmp_path / "played.json"
    with server("play", "wingman", *words) as process:
        page.goto(process.link)
        start = player.wait_for(lambda seen: seen["paused"])["agents"][0]["x"]
        for key, arrived in ("d", lambda x: x > start + 600), ("a", lambda x: x < start + 50):
            page.keyboard.down(key)
            seen = player.wait_for(lambda seen, arrived=arrived: arrived(seen["agents"][0]["x"]))
            page.keyboard.up(key)
        assert seen["tick"] < 8 * 20  # it takes 3 s alone
