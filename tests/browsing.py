"""Driving the pages in a real browser."""

import contextlib
import json
import math
import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
BOTH = "chromium", "firefox"
SERVER_GONE = re.compile("ERR_CONNECTION_REFUSED|establish a connection")
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 844}

expect.set_options(timeout=60_000)


def program(variable, *names):
    if not (found := next(filter(None, map(shutil.which, [os.environ.get(variable, ""), *names])), None)):
        pytest.skip(f"{names[0]} is not on the PATH. Install it, or name it in {variable}")
    return found


def launch(playwright, kind):
    if kind == "chromium":
        path = program("NEUROEVO_CHROMIUM", "chromium", "chromium-browser", "google-chrome")
        return playwright.chromium.launch(executable_path=path, args=QUIET)
    path = program("NEUROEVO_FIREFOX", "firefox", "firefox-esr")
    offline = {"network.dns.disabled": True}  # or it would fetch its settings
    return playwright.firefox.launch(channel="moz-firefox", executable_path=path, firefox_user_prefs=offline)


@contextlib.contextmanager
def browse(kind="chromium"):
    """A browser's window, in whose tabs nothing may fail but reaching a server that a test has stopped."""
    with sync_playwright() as playwright:
        browser, errors = launch(playwright, kind), []
        window = browser.new_context(viewport=LAPTOP)
        window.set_default_timeout(60_000)
        window.on("weberror", lambda failure: errors.append(str(failure.error)))
        window.on("console", lambda note: note.type == "error" and errors.append(note.text))
        yield window
        browser.close()
        assert [error for error in errors if not SERVER_GONE.search(error)] == []


def press(page, label):
    page.get_by_role("button", name=label).click()


class Player:
    """Plays by the keys and the mouse, and reads what the page is told. Make it before the page loads.

    Only Chromium lets its sockets be watched.
    """

    SPAN = 1700  # of the map, across the shorter side of the view

    def __init__(self, page):
        self.page, self.snapshots, self._held = page, [], set()
        page.on("websocket", lambda socket: socket.on("framereceived", self._hear))

    def _hear(self, text):
        if (message := json.loads(text))["type"] == "snapshot":
            self.snapshots.append(message)
        else:
            self.screen = message

    @property
    def own(self):
        return self.snapshots[-1]["agents"][0]

    def wait_for(self, condition):
        """Returns the latest snapshot, once that meets the condition."""
        for _ in range(2400):
            if self.snapshots and condition(seen := self.snapshots[-1]):
                return seen
            self.page.wait_for_timeout(25)
        raise AssertionError(self.snapshots[-1:])

    def point_at(self, x, y):
        """A place on the map, which must be on the screen."""
        view = self.page.locator(".view").bounding_box()
        scale, own = min(view["width"], view["height"]) / self.SPAN, self.own
        self.page.mouse.move(
            view["width"] / 2 + (x - own["x"]) * scale, view["height"] / 2 + (y - own["y"]) * scale
        )

    def hold(self, keys):
        """Those keys, and no others."""
        for key in self._held - set(keys):
            self.page.keyboard.up(key)
        for key in set(keys) - self._held:
            self.page.keyboard.down(key)
        self._held = set(keys)

    def head_for(self, x, y):
        dx, dy = x - self.own["x"], y - self.own["y"]
        ways = {"d": dx, "a": -dx, "s": dy, "w": -dy}
        self.hold([key for key, way in ways.items() if way > 0.38 * math.hypot(dx, dy)])

    def walk_until(self, x, y, condition):
        """Straight toward a place."""
        seen = self.wait_for(lambda seen: condition(seen) or self.head_for(x, y))
        self.hold([])
        return seen
