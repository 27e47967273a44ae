"""Simulated participants, who give a study its synthetic answers. This speaks the page's private protocol."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import aiohttp

MID_ROUND = 8  # ticks


async def take_part(link: str, study: Path) -> None:
    """The first goes to the end. The second leaves the tab in the middle of a round."""
    origin = f"http://{urlsplit(link).netloc}"
    async with aiohttp.ClientSession() as client, client.ws_connect(f"{link}socket", origin=origin) as socket:
        sheets = 0
        async for incoming in socket:
            screen = incoming.json()
            if screen["type"] == "sheet":
                sheets += 1
                for message in _filled_in(screen, sheets):
                    await socket.send_json(message | {"screen": screen["id"]})
            elif screen["type"] == "match":
                await socket.send_json({"type": "pause", "paused": False})
                await socket.send_json({"type": "controls", "move": [1.0, 0.0], "aim": 0.5, "fire": True})
            elif screen.get("tick", 0) >= MID_ROUND and (study / "participants/0002.json").exists():
                return


def _filled_in(sheet: dict[str, Any], turn: int) -> list[dict[str, str]]:
    messages = []
    for place, question in enumerate(sheet["questions"]):
        choices = question["choices"] or ["A synthetic answer."]
        value = choices[(turn + place) % len(choices)]
        messages.append({"type": "answer", "question": question["id"], "value": value})
    return [*messages, {"type": "press", "button": sheet["buttons"][0]["id"]}]
