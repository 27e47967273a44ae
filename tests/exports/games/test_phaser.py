"""The Phaser example, as the manual sets it up, in a real browser."""

import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import neuroevo
from browsing import browse, program

EXAMPLE = Path(__file__).parents[3] / "examples" / "phaser"
PLAY = """(seconds) => {
    const [scene] = game.scene.scenes, rules = new Set();
    game.loop.stop();
    for (let frame = 0; frame < 60 * seconds && !scene.ending; frame++) {
        game.headlessStep(performance.now(), 1000 / 60);
        rules.add(scene.companion.rule);
    }
    return { wave: scene.wave, kills: scene.kills, rules: [...rules] };
}"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = shutil.copytree(
        EXAMPLE,
        tmp_path_factory.mktemp("phaser") / "game",
        ignore=shutil.ignore_patterns("bot", "node_modules"),
    )
    install = program("NEUROEVO_NPM", "npm"), "install", "--prefer-offline", "--no-audit", "--no-fund"
    subprocess.run([*install, "--no-update-notifier"], cwd=folder, check=True, capture_output=True)
    neuroevo.export("guardian", folder / "bot", native=True, target="wasm")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def opened(window, address):
    page = window.new_page()
    page.goto(address)
    page.wait_for_function("window.game?.scene.scenes[0]?.now > 0")
    return page


def test_the_companion_fights_off_waves_beside_a_player_who_does_nothing(address):
    with browse() as window:
        games = [opened(window, f"{address}?seed={seed}").evaluate(PLAY, 60) for seed in range(4)]
    assert [each["kills"][0] for each in games] == [0] * 4
    assert sum(each["kills"][1] for each in games) > 4 * 15
    assert all("kite" in each["rules"] for each in games)


def test_a_person_moves_and_fires(address):
    with browse() as window:
        page = opened(window, f"{address}?seed=0")
        page.keyboard.down("d")
        page.mouse.move(900, 400)
        page.mouse.down()
        page.wait_for_function("game.scene.scenes[0].player.x > 400 && game.scene.scenes[0].player.readyAt")
        assert page.locator("#status").inner_text() == "Wave 1 of 4"
