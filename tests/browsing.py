"""Driving the pages in a real browser."""

import contextlib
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
