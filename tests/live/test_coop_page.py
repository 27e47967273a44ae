"""Co-op in a real browser."""

import re

import pytest
from playwright.sync_api import expect

import neuroevo
from browsing import Player, browse
from neuroevo.storage.recording import read_recording
from serving import server

ROOM = "size = [1400, 700]\nspawn = [{ at = [250, 350] }, { at = [1150, 350] }]\n"
GAME = """
extends = "unreal"
mode = "coop"
revive = { seconds = 1, health = 100 }
weapons.rifle = { damage = 50, spread = 0, burst_spread = 0 }
wave = [{ units = { ogre = 1 }, pause = 0.5 }]

[units.ogre]
run_speed = 300
radius = 50
field_of_view = 360
loadout = []
melee = { damage = 100, interval = 60 }
"""
# It leaves the fighting to the person, and keeps away until they need it.
NURSE = '[[rule]]\ndo = "revive"\nchannel = "move"\n\n[[rule]]\ndo = "kite(distance=900)"\nchannel = "move"\n'


@pytest.fixture(scope="module")
def window():
    with browse() as window:
        yield window


def test_a_person_goes_down_is_revived_and_clears_the_wave(page, tmp_path):
    for name, text in ("room", ROOM), ("game", GAME), ("nurse", NURSE):
        (tmp_path / f"{name}.toml").write_text(text)
    words = "--map", tmp_path / "room.toml", "--game", tmp_path / "game.toml", "--seconds", 600
    player, played = Player(page), tmp_path / "played.json"
    with server("play", tmp_path / "nurse.toml", *words, "--record", played) as process:
        page.goto(process.link)
        expect(page.locator(".banner")).to_contain_text("Clear every wave")
        player.wait_for(lambda seen: True)
        player.walk_until(700, 350, lambda seen: seen["down"])
        expect(page.locator(".clock")).to_contain_text("wave 1 of 1, 1 left")
        assert any(seen["watching"] == 0 and seen["down"] for seen in player.snapshots)
        player.wait_for(lambda seen: seen["alive"])
        assert any(seen["down"] and 0.4 < seen["down"]["revived"] < 0.6 for seen in player.snapshots)
        assert any(event["what"] == "revive" for seen in player.snapshots for event in seen["events"])
        view = page.locator(".view").bounding_box()  # it goes when the match ends

        def aim(seen):
            for ogre in (each for each in [*seen["agents"], *seen["sounds"]] if each["index"] == 2):
                dx, dy = (ogre[axis] - player.own[axis] for axis in "xy")
                page.mouse.move(view["width"] / 2 + dx / 5, view["height"] / 2 + dy / 5)
            return player.screen["type"] == "sheet"

        page.mouse.down()
        player.wait_for(aim)
        expect(page.locator("h1")).to_have_text(re.compile(r"You won after \d+ s, with 1 of 1 waves cleared"))
    metrics = read_recording(played).metrics
    assert (metrics["player_downs"], metrics["revives"], metrics["player_share"]) == (1, 1, 1)


def test_a_replay_names_the_wave_the_units_and_who_is_down(page, tmp_path):
    for seed in range(20):
        neuroevo.match(["medic", "careless"], seed=seed, record=(file := tmp_path / f"{seed}.json"))
        if revives := [event for event in read_recording(file).events if event.what == "revive"]:
            break
    neuroevo.replay(file, out=tmp_path / "replay.html")
    page.goto(f"{(tmp_path / 'replay.html').as_uri()}#frame={revives[0].frame}&agent={revives[0].victim}")
    expect(page.locator(".progress")).to_contain_text("of 5")
    expect(page.locator(".roster button")).to_have_count(2)
    expect(page.locator(".roster .dead")).to_contain_text("down")
    expect(page.locator(".feed")).to_contain_text("revived")
