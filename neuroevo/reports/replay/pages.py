"""The two pages. Each is one file, with its scripts, styles and data inside."""

import base64
import gzip
import html
import os
import re
import secrets
import sys
import threading
import webbrowser
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from neuroevo.reports import colours
from neuroevo.reports.tables import render
from neuroevo.storage.outputs import write_text
from neuroevo.storage.recording import Recording

REPLAY_MARK = b": a neuroevo replay</title>"

_STATIC = files(__package__) / "static"


def write_replay(path: Path, recordings: Sequence[Recording]) -> None:
    write_text(path, _replay_page(recordings))


def replay_frame(recordings: Sequence[Recording]) -> str:
    """The page inside another, such as a notebook, which it cannot reach."""
    look = 'title="A replay" style="width: 100%; height: 46rem; border: 0"'
    page = html.escape(_replay_page(recordings))
    return f'<div><iframe sandbox="allow-scripts" {look} srcdoc="{page}"></iframe></div>'


def _replay_page(recordings: Sequence[Recording]) -> str:
    data = f"[{','.join(each.model_dump_json() for each in recordings)}]".encode()
    title = " and ".join(each.agents[0].bot for each in recordings)
    packed = base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()
    return _page("replay", title=f"{title}: a neuroevo replay", data=packed, connect="'none'")


def live_page(host: str) -> str:
    return _page("live", title="neuroevo", connect=f"ws://{host}")


def _page(name: str, **content: Any) -> str:
    palette = {key.lower(): value for key, value in vars(colours).items() if key.isupper()}
    content |= {"page": name, "imports": _modules(name, {}), "palette": palette}
    return render("replay/static", f"{name}.html", nonce=secrets.token_hex(16), **content)


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """An import map for a module and all that it imports, which needs no server and no build step."""
    source = (_STATIC / f"{name}.js").read_text("utf-8")
    found[name] = f"data:text/javascript;base64,{base64.b64encode(source.encode()).decode()}"
    for imported in re.findall(r'(?m)^import .* from "([\w-]+)";', source):
        if imported not in found:
            _modules(imported, found)
    return found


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
