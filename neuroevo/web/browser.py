"""Opening a page in the user's browser."""

import os
import sys
import threading
import webbrowser


def open_page(address: str) -> None:
    """Without a screen it does nothing, as a text browser would take over the terminal."""
    has_screen = sys.platform in ("win32", "darwin") or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))
    )
    if has_screen or os.environ.get("BROWSER"):
        # Some ways of starting a browser wait until it is closed.
        opener = threading.Thread(target=webbrowser.open, args=[address], daemon=True)
        opener.start()
        opener.join(timeout=1)
