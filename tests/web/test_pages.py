"""The pages, in a real Chromium."""

import json
import os
import shutil
import signal

import pytest
from playwright.sync_api import expect, sync_playwright

from commandline import finish, neuroevo
from neuroevo.formats.bots.family import write_bot
from neuroevo.formats.recording import read_recording
from serving import DUEL_MAP, server
from staging import modular_bot

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
INK_OF_EACH_THIRD = """(canvas) => [0, 1, 2].map((third) => {
  const height = canvas.height / 3;
  const { data } = canvas.getContext("2d").getImageData(canvas.width - 100, third * height, 100, height);
  return data.reduce((sum, value, index) => sum + (index % 4 === 3 ? value : 0), 0);
})"""

expect.set_options(timeout=60_000)


@pytest.fixture
def page():
    names = os.environ.get("NEUROEVO_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not on the PATH. Install it, or name it in NEUROEVO_CHROMIUM")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.errors = []
        page.on("console", lambda note: note.type == "error" and page.errors.append(note.text))
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        yield page
        assert page.errors == []
        browser.close()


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
    page.get_by_label("The next kill").click()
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
    expect(page.locator(".doings [aria-current=true]")).to_have_text("combat")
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


def test_two_bots_stand_side_by_side_and_their_names_stay_text(page, tmp_path):
    name = "<img src=x onerror=alert(1)>"
    (tmp_path / f"{name}.toml").write_text('[[rule]]\nname = "</script><b>"\ndo = "tour"')
    neuroevo("replay", tmp_path / f"{name}.toml", "ethan", "--seconds", 5, "--out", tmp_path / "two.html")
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((tmp_path / "two.html").as_uri())
    expect(page.locator(".pane h1")).to_have_text([name, "ethan"])
    expect(page.locator(".doings li")).to_have_text("</script><b>")
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_keys_move_the_player_and_a_click_hurts_an_enemy(page, tmp_path):
    (tmp_path / "duel.toml").write_text(DUEL_MAP)
    snapshots = []
    page.on(
        "websocket",
        lambda socket: socket.on("framereceived", lambda text: snapshots.append(json.loads(text))),
    )

    def wait_for(condition):
        for _ in range(1200):
            if snapshots and snapshots[-1]["type"] == "snapshot" and condition(snapshots[-1]):
                return snapshots[-1]
            page.wait_for_timeout(25)
        raise AssertionError(snapshots[-1])

    words = "idle", "--against", "idle", "--map", tmp_path / "duel.toml", "--record", tmp_path / "played.json"
    with server("play", *words) as process:
        page.goto(process.link)
        expect(page.locator(".help")).to_contain_text("W A S D")
        start = wait_for(lambda seen: seen["paused"])["agents"][0]
        page.keyboard.down("w")
        wait_for(lambda seen: seen["agents"][0]["y"] < 30)
        page.keyboard.up("w")
        page.mouse.move(900, 345)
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


def test_a_study_is_completed_across_a_reload_and_a_crash(page, tmp_path):
    (tmp_path / "consent.txt").write_text("May we <b>record</b> you?")
    command = "study", "run", "jude", "ethan", "--out", tmp_path / "study"
    settings = (
        "--consent",
        tmp_path / "consent.txt",
        "--set",
        "tutorial_seconds=0.5",
        "--set",
        "round_seconds=1",
    )
    remark, received = '=1+1 <script>"é"', []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda text: received.append(text)))

    def go_on(title):
        expect(page.locator("h1")).to_have_text(title)
        page.get_by_role("button", name="Continue").click()

    def play(title):
        go_on(title)
        page.locator(".view").click()

    def rate(question, rating):
        page.locator(f"[name={question}]").nth(rating - 1).check()
        expect(page.get_by_role("status")).to_have_text("Saved")

    with server(*command, *settings) as first:
        page.goto(first.link)
        expect(page.locator(".text")).to_have_text("May we <b>record</b> you?")
        page.get_by_role("button", name="I agree").click()
        page.get_by_label("A lot").check()
        go_on("About you")
        play("Practice")
        play("Round 1 of 2")
        rate("seen", 3)
        page.get_by_role("button", name="Clear").click()
        rate("followed", 5)
        page.reload()
        expect(page.locator("[name=followed]").nth(4)).to_be_checked()
        page.locator("[name=liked]").fill(remark)
        rate("helpful", 2)
        first.send_signal(signal.SIGKILL)
        first.wait()
    expect(page.get_by_role("alert")).to_contain_text("not answering")

    with server(*command) as second:
        assert second.link == first.link
        expect(page.get_by_role("alert")).to_be_hidden()
        # The browser itself notes each try that it made while no server was there.
        page.errors[:] = [error for error in page.errors if "ERR_CONNECTION_REFUSED" not in error]
        expect(page.locator("[name=liked]")).to_have_value(remark)
        go_on("The first teammate")
        play("Round 2 of 2")
        rate("followed", 1)
        go_on("The second teammate")
        page.get_by_label("The second teammate").check()
        go_on("Last questions")
        page.get_by_role("button", name="Next participant").dblclick(delay=30)
        expect(page.locator("h1")).to_have_text("Welcome")
        page.close()

    assert len(list(tmp_path.glob("study/participants/*"))) == 1
    assert not any(name in text.lower() for text in received for name in ("jude", "ethan"))
    found = json.loads(
        neuroevo("study", "analyse", tmp_path / "study", "--json", "--out", tmp_path / "r").out
    )
    assert [bot["mean"] for bot in found["questions"]["followed"]["bots"]] == [5, 1]
    assert (found["bots"], found["preference"]["counts"]) == (["jude", "ethan"], [0, 1])
    assert found["questions"]["seen"]["bots"][0]["n"] == 0
    assert "shooters" in found["preference_by_background"]
    assert "'=1+1 <script>" in (tmp_path / "r/answers.csv").read_text("utf-8")
    assert "<script>" not in (tmp_path / "r/report.html").read_text("utf-8")
