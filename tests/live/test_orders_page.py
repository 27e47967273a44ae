"""Giving orders, and capturing a flag, through the page of `play`."""

import math

import pytest
from playwright.sync_api import expect

from browsing import Player, press
from neuroevo.storage.recording import ORDERS, read_recording
from serving import server
from teamwork import IN_THE_WALL, write_cast


def gap(one, other):
    return math.hypot(one["x"] - other["x"], one["y"] - other["y"])


@pytest.mark.parametrize("window", ["chromium"], indirect=True)  # the one whose sockets can be watched
def test_the_companion_carries_out_each_order_and_captures_the_flag(page, tmp_path):
    field, soldier, _ = write_cast(tmp_path)
    player, vitals = Player(page), page.locator(".vitals")
    rules = "--set=ctf.half_time_from=0", "--set=run_speed=800", "--set=spawn_health=20"
    words = "--mode=ctf", "--against=idle", "--map", field, "--record", tmp_path / "played.json", *rules

    def order(key, answer):
        page.keyboard.press(key)
        expect(vitals).to_contain_text(answer)

    def companion_comes_to(place, within):
        assert gap(before, place) > within
        return player.wait_for(lambda seen: gap(seen["mates"][0]["place"], place) <= within)["mates"][0][
            "place"
        ]

    with server("play", soldier, *words, "--seconds=600", "--point-to-teammate") as process:
        page.goto(process.link)
        expect(page.locator(".orders kbd")).to_have_text([*"FHGTQEX", "Shift click"])
        expect(page.locator(".flags")).to_contain_text("our flag: at home")
        start = player.wait_for(lambda seen: seen["paused"])
        before, home, middle = start["mates"][0]["place"], start["flags"][0]["base"], {"x": 950, "y": 700}

        player.point_at(**middle)
        page.keyboard.down("Shift")
        page.mouse.down()
        page.mouse.up()
        page.keyboard.up("Shift")
        expect(vitals).to_contain_text("Order: go there")
        before = companion_comes_to(middle, 250)
        player.point_at(*IN_THE_WALL)
        order("g", "I can't get there.")
        expect(vitals).to_contain_text("Order: go there")

        order("h", "I'll hold there.")
        before = companion_comes_to(player.own, 250)

        order("f", "Following you.")
        player.walk_until(
            1200 if home["x"] < 950 else 700, 700, lambda seen: gap(seen["agents"][0], home) > 950
        )
        companion_comes_to(player.own, 400)

        player.point_at(**start["flags"][1]["base"])
        player.wait_for(lambda seen: any(agent["index"] == 2 for agent in seen["agents"]))
        order("t", "I'm after that one.")
        expect(page.locator(".feed")).to_contain_text("Teammate killed")
        before = player.wait_for(lambda seen: not seen["order"])["mates"][0]["place"]

        order("e", "Defending.")
        companion_comes_to(home, 400)

        order("q", "Going for their flag.")
        expect(page.locator(".news")).to_contain_text("Teammate captured their flag.")
        expect(page.locator(".score")).to_have_text("1 : 0")

        order("x", "I'm on my own.")
        expect(page.locator(".vitals .order")).to_have_count(0)
        page.keyboard.press("Escape")
        press(page, "End the match")
        expect(page.locator(".text")).to_contain_text("soldier, the companion: 1 capture")
        expect(page.locator("table")).to_contain_text("obedience")
    recording = read_recording(tmp_path / "played.json")
    assert {message.kind for message in recording.messages if message.speaker == 1} == set(ORDERS)
    assert any(seen["calls"] for seen in player.snapshots)
    assert not any(event.what == "shot" and event.actor == 1 for event in recording.events)
