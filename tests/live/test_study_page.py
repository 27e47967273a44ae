"""The pages of a study and its report, in a real Chromium."""

import json
import shutil
import signal
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browsing import PHONE, press
from commandline import neuroevo
from neuroevo.storage.recording import read_recording
from serving import server

SHORT = "--set", "tutorial_seconds=0", "--set", "background=[]", "--set", "round_seconds=0.5"


pytestmark = pytest.mark.parametrize("window", ["chromium"], indirect=True)


def go_on(page, title, label):
    """The page's clock is the test's, so a new screen takes clicks once it has been moved on."""
    expect(page.locator("h1")).to_have_text(title)
    page.clock.fast_forward(500)
    press(page, label)


def test_a_form_is_filled_in_and_abandoned_and_the_next_visits_end_early(window, tmp_path):
    def stored(number):
        return json.loads((tmp_path / f"participants/{number:04}.json").read_text())

    page = window.new_page()
    page.clock.install()
    with server("study", "run", "jude", "ethan", "--out", tmp_path, *SHORT) as process:
        page.goto(process.link)
        go_on(page, "Welcome", "I agree")
        go_on(page, "Round 1 of 2", "Continue")
        expect(page.locator(".banner")).to_contain_text("to start")
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
        page.keyboard.press("Space")

        # A click as the match ends is taken for a shot. Trying again must not put the form off again.
        rating = page.locator("[name=followed]").nth(3)
        box = rating.bounding_box()
        for milliseconds, taken in (0, False), (800, False), (800, True):
            page.clock.fast_forward(milliseconds)
            page.mouse.click(box["x"] + 5, box["y"] + 5)
            assert rating.is_checked() == taken
        page.clock.resume()

        remark, warning = page.locator("[name=liked]"), page.locator(".warning").first
        remark.focus()
        page.keyboard.insert_text("é😀" * 3000)
        expect(warning).to_contain_text("has 6,000 characters, and only the first 5,000 are saved")
        press(page, "Continue")
        expect(page.get_by_role("status")).to_have_text("Saved")
        expect(remark).to_have_value("é😀" * 3000)
        assert stored(1)["answers"] == {"after_round_1": {"followed": "4", "liked": "é😀" * 2500}}
        remark.fill("private")
        expect(warning).to_be_hidden()
        page.set_viewport_size(PHONE)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

        page.clock.fast_forward("03:05")
        go_on(page, "Are you participant 1?", "Yes, go on")
        expect(remark).to_have_value("private")

        page, received = window.new_page(), []
        page.on("websocket", lambda socket: socket.on("framereceived", lambda text: received.append(text)))
        page.goto(process.link)
        go_on(page, "Are you participant 1?", "No, I am new here")
        go_on(page, "Welcome", "I agree")
        assert not any("private" in text for text in received)
        assert stored(1)["left_early"] and stored(1)["answers"]["after_round_1"]["liked"] == "private"

        go_on(page, "Round 1 of 2", "Continue")
        expect(page.locator(".banner")).to_contain_text("to start")
        page.clock.fast_forward(500)
        press(page, "Stop taking part")
        go_on(page, "Stop taking part?", "Leave, and keep")
        expect(page.locator("h1")).to_have_text("Thank you")
        assert read_recording(tmp_path / "recordings/0002-round_1.json.gz").frames == 1
        assert stored(2)["order"] == stored(1)["order"]

        for path in tmp_path.glob("*/0002*"):
            path.unlink()
        go_on(page, "Thank you", "Next participant")
        expect(page.locator("h1")).to_have_text("Welcome")
        assert list(tmp_path.glob("*/0002*")) == []
    expect(page.get_by_role("alert")).to_contain_text("tell the researcher")


def test_the_report_gives_each_question_in_its_own_words(window, tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "fixtures/study-1", tmp_path / "study")
    protocol = folder / "protocol.toml"
    protocol.write_text(protocol.read_text().replace("How well did", "<b>$How$</b> well did"))
    assert neuroevo("study", "analyse", folder).code == 0
    page = window.new_page()
    page.set_viewport_size(PHONE)
    page.goto((folder / "report/report.html").as_uri())
    asked = "“<b>$How$</b> well did your teammate follow you?”"
    expect(page.locator(".findings td").first).to_have_text(asked)
    expect(page.locator(".findings").last).to_contain_text("How much have you played shooters?")
    expect(page.locator("summary")).to_contain_text("Why do you prefer that one?")
    expect(page.locator("tr", has_text="Very badly")).to_contain_text("followed")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_study_is_completed_across_a_reload_and_a_crash(window, tmp_path):
    page = window.new_page()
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
