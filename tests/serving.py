"""Starting the commands that serve a page, and talking to them as the page does."""

import asyncio
import contextlib
import json
import signal
from urllib.parse import urlsplit

import aiohttp

from commandline import finish, start

# The companion and the opponent start in plain sight of each other, a few steps apart.
DUEL_MAP = "size = [1000, 600]\n[[spawn]]\nat = [250, 300]\n[[spawn]]\nat = [750, 300]\n"


@contextlib.contextmanager
def server(*words):
    """The process, with its `link`. If it is still running at the end, it must stop cleanly on Ctrl-C."""
    process = start(*words, DISPLAY="", WAYLAND_DISPLAY="", BROWSER="")
    try:
        process.link = process.stdout.readline().strip()
        assert process.link, finish(process)
        yield process
        if process.poll() is None:
            process.send_signal(signal.SIGINT)
            process.outcome = finish(process)
            assert (process.outcome.code, "Traceback" in process.outcome.err) == (130, False), process.outcome
    finally:
        process.kill()
        process.wait()


def origin_of(link):
    return f"http://{urlsplit(link).netloc}"


class Tab:
    def __init__(self, socket):
        self.socket = socket

    async def send(self, kind, **fields):
        await self.socket.send_str(json.dumps({"type": kind, **fields}))

    async def next(self, *kinds, where=lambda _: True):
        async with asyncio.timeout(60):
            while True:
                message = await self.socket.receive_json()
                if message["type"] in kinds and where(message):
                    return message

    async def press(self, sheet, button):
        await self.send("press", screen=sheet["id"], button=button)
        return await self.next("sheet", "match")


@contextlib.asynccontextmanager
async def tab(link):
    async with (
        aiohttp.ClientSession() as session,
        session.ws_connect(f"{link}socket", origin=origin_of(link)) as socket,
    ):
        yield Tab(socket)
