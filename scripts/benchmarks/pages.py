"""The pages in headless Chromium: a replay's size and frame rate, and the lag of live play."""

import shutil
import signal
import statistics
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from scripts.benchmarks.commands import NEUROEVO

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]

FRAME_GAPS = """async (count) => {
  const times = [];
  while (times.length < count) times.push(await new Promise(requestAnimationFrame));
  return times.slice(1).map((time, place) => time - times[place]);
}"""
KEY_LAGS = """async (presses) => {
  const { Stage } = await import("stage");
  const [draw, lags, wait] = [Stage.prototype.draw, [], (ms) => new Promise((done) => setTimeout(done, ms))];
  let x;
  Stage.prototype.draw = function (scene, camera) { x = camera.x; draw.call(this, scene, camera); };
  for (let press = 0; press < presses; press++) {
    await wait(600 + 50 * Math.random());
    const [code, from, began] = [press % 2 ? "KeyA" : "KeyD", x, performance.now()];
    dispatchEvent(new KeyboardEvent("keydown", { code }));
    while (Math.abs(x - from) < 0.5) await wait(1);
    lags.push(performance.now() - began);
    dispatchEvent(new KeyboardEvent("keyup", { code }));
  }
  return lags;
}"""


def _report_frames(what: str, page: Page, frames: int) -> None:
    gaps = page.evaluate(FRAME_GAPS, frames)
    print(f"{what}: {1000 / statistics.mean(gaps):.1f} frames a second, the slowest {max(gaps):.0f} ms")


def pages(trial: bool) -> None:
    frames, presses = (10, 2) if trial else (600, 30)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page, file = browser.new_page(viewport={"width": 1366, "height": 768}), Path(folder, "replay.html")
        for bots in ["hybrid"], ["hybrid", "ethan"]:
            subprocess.run([*NEUROEVO, "replay", *bots, "--out", file], check=True, capture_output=True)
            page.goto(file.as_uri())
            page.wait_for_selector(".pane")
            _report_frames(f"replay {' '.join(bots)}, {file.stat().st_size / 1e6:.2f} MB", page, frames)
        playing = [*NEUROEVO, "play", "idle", "--against", "idle"]
        with subprocess.Popen(playing, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout is not None
            try:
                page.goto(server.stdout.readline())
                page.locator(".view").click()
                _report_frames("play", page, frames)
                lags = page.evaluate(KEY_LAGS, presses)
                print(f"Key to movement: median {statistics.median(lags):.0f} ms, most {max(lags):.0f} ms")
            finally:
                server.send_signal(signal.SIGINT)
                server.communicate()


SECTIONS = [pages]
