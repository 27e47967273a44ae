"""Driving the live pages in a real Chromium."""

import contextlib
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 844}

expect.set_options(timeout=60_000)


@contextlib.contextmanager
def chromium():
    """A browser's window, in whose tabs no script may fail."""
    names = os.environ.get("NEUROEVO_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not on the PATH. Install it, or name it in NEUROEVO_CHROMIUM")
    with sync_playwright() as playwright:
        browser, errors = playwright.chromium.launch(executable_path=program, args=QUIET), []
        window = browser.new_context(viewport=LAPTOP)
        window.set_default_timeout(60_000)
        window.on("weberror", lambda failure: errors.append(str(failure.error)))
        yield window
        browser.close()
        assert errors == []


def press(page, label):
    page.get_by_role("button", name=label).click()
