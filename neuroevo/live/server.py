"""Showing a flow to one tab at a time, in real time.

It listens on loopback, and answers only its own page.
"""

import asyncio
import os
import re
import secrets
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from neuroevo.arguments import Argument
from neuroevo.live.person import Answer, Controls, Gate, Idle, Message, Pause, Press, Tell, Weapon
from neuroevo.live.screens import Flow, LiveMatch, Sheet
from neuroevo.reports.replay.pages import live_page

TAKEN_OVER = 4000  # a closing code that tells the page not to come back
MAX_BEHIND = 0.25  # seconds: after a longer stall, a match does not race to catch up
MAX_UNSENT = 100  # messages: a tab that is this far behind is not watching

LOOPBACK = "127.0.0.1"
MAX_BUFFERED = 64_000_000  # bytes of one message; past this the connection ends, and the page comes back
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
HEADERS = {"Cache-Control": "no-store", "X-Frame-Options": "DENY", "X-Content-Type-Options": "nosniff"}


class Host:
    def __init__(self, flow: Flow, is_stopped: Callable[[], bool]) -> None:
        self._flow, self._screen, self._is_stopped = flow, flow.screen(), is_stopped
        self._socket: web.WebSocketResponse | None = None
        self._outbox: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self._failure: Exception | None = None

    async def run(self) -> None:
        """Until the flow's last sheet. A failure, such as a full disk, ends it rather than lose answers."""
        due = time.monotonic()
        while not (isinstance(self._screen, Sheet) and not self._screen.buttons and self._outbox.empty()):
            if self._failure:
                raise self._failure
            if self._is_stopped():
                return
            live = self._screen if isinstance(self._screen, LiveMatch) else None
            if live and not live.paused:
                live.step()
                self._tell(live.snapshot())
            if live and live.match.over:
                self._flow.finish(live)
                self._move_on()
            interval = 1 / live.match.setup.rules.tick_rate if live else 0.05
            due = max(due + interval, time.monotonic() - MAX_BEHIND)
            await asyncio.sleep(due - time.monotonic())

    async def attend(self, request: web.Request) -> web.WebSocketResponse:
        """Serve a tab until it closes, or another takes over. A new tab counts as `idle`."""
        socket = web.WebSocketResponse(max_msg_size=MAX_BUFFERED, compress=False, timeout=1)
        await socket.prepare(request)
        former, self._socket, self._outbox = self._socket, socket, asyncio.Queue()
        self._pause()
        if ("idle" in request.query and self._flow.left_idle()) or isinstance(self._screen, Sheet):
            self._screen = self._flow.screen()
        self._show()
        chores: list[asyncio.Task[Any]] = [asyncio.create_task(_deliver(self._outbox, socket))]
        if former is not None:
            chores.append(asyncio.create_task(former.close(code=TAKEN_OVER)))
        gate = Gate()
        try:
            async for incoming in socket:
                if self._socket is socket and (message := gate.admit(incoming.data)):
                    self._obey(message)
                await asyncio.sleep(0)  # a flood that has already arrived must not hold up the match
        except Exception as error:
            self._failure = error
        finally:
            for chore in chores:
                chore.cancel()
            if self._socket is socket:
                self._socket, self._outbox = None, asyncio.Queue()
                self._pause()
        return socket

    def _obey(self, message: Message) -> None:
        screen = self._screen
        match screen, message:
            case LiveMatch() as live, Controls() as controls if not live.paused:
                live.person.hold(controls)
            case LiveMatch() as live, Weapon(slot=slot):
                live.person.choose(slot)
            case LiveMatch() as live, Tell(order=order) if not live.paused:
                live.tell(order)
            case LiveMatch() as live, Pause(paused=paused):
                live.pause(paused)
                self._tell(live.snapshot())
            case Sheet() as sheet, Answer() as answer if answer.screen == sheet.id:
                if sheet.takes(answer.question, answer.value):
                    self._flow.answer(answer.question, answer.value)
                    self._screen = self._flow.screen()
                    if self._screen.id == sheet.id:
                        self._tell({"type": "saved", "question": answer.question, "value": answer.value})
                    else:
                        self._show()
            case _, Idle() if self._flow.left_idle():
                self._move_on()
            case _, Press() as press if press.screen == screen.id:
                if any(button.id == press.button for button in screen.buttons):
                    self._flow.press(press.button)
                    self._move_on()

    def _move_on(self) -> None:
        self._screen = self._flow.screen()
        self._show()

    def _show(self) -> None:
        self._tell(self._screen.opening() | {"if_server_gone": self._flow.if_server_gone})
        if isinstance(self._screen, LiveMatch):
            self._tell(self._screen.snapshot())

    def _pause(self) -> None:
        if isinstance(self._screen, LiveMatch):
            self._screen.pause(True)

    def _tell(self, message: dict[str, Any]) -> None:
        if self._outbox.qsize() == MAX_UNSENT:
            self._pause()
            message = self._screen.snapshot() if isinstance(self._screen, LiveMatch) else message
        if self._socket is not None and self._outbox.qsize() <= MAX_UNSENT:
            self._outbox.put_nowait(message)


async def _deliver(outbox: asyncio.Queue[dict[str, Any]], socket: web.WebSocketResponse) -> None:
    with suppress(ConnectionError):
        while True:
            await socket.send_json(await outbox.get())


class Server:
    def __init__(self, port: int | None, former: str = "") -> None:
        """With a `former` link, that one again if it is free, so that an open page finds its way back."""
        known = re.fullmatch(r"http://[\d.]+:(\d{1,5})/([\w-]{20,})/", former)
        known = known if known and int(known[1]) < 2**16 else None
        try:
            self._listener = socket.create_server((LOOPBACK, port or (int(known[1]) if known else 0)))
        except OSError as error:
            if port:
                cause = os.strerror(error.errno or 0).lower()
                raise Argument("port", port).error(f"{cause}. Give another, or leave it out.") from None
            self._listener, known = socket.create_server((LOOPBACK, 0)), None
        self._port = self._listener.getsockname()[1]
        self._token = known[2] if known else secrets.token_urlsafe(18)
        self.link = f"http://{LOOPBACK}:{self._port}/{self._token}/"

    def close(self) -> None:
        self._listener.close()

    def serve(self, flow: Flow, on_ready: Callable[[str], None]) -> None:
        """Until the flow ends, or the process is told to stop.

        The event loop would swallow what a signal's handler raises, so that runs after it, between ticks.
        """
        handlers = {number: signal.getsignal(number) for number in STOP_SIGNALS}
        received: list[int] = []
        for number, handler in handlers.items():
            if handler != signal.SIG_IGN:
                signal.signal(number, lambda sent, _: received.append(sent))
        try:
            asyncio.run(self._serve(Host(flow, lambda: bool(received)), on_ready))
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])

    async def _serve(self, host: Host, on_ready: Callable[[str], None]) -> None:
        app = web.Application(middlewares=[self._guard])
        app.add_routes([web.get("/{token}/", _page), web.get("/{token}/socket", host.attend)])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
        await runner.setup()
        try:
            await web.SockSite(runner, self._listener).start()
            await asyncio.to_thread(on_ready, self.link)
            await host.run()
        finally:
            await runner.cleanup()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """The Host stops a site that points its name at loopback, and the Origin any other site's script."""
        host = request.headers.get("Host", "")
        token = request.match_info.get("token", "").encode(errors="replace")
        origin = request.headers.get("Origin")
        if (
            host in (f"{LOOPBACK}:{self._port}", f"localhost:{self._port}")
            and secrets.compare_digest(token, self._token.encode())
            and (origin == f"http://{host}" or (origin is None and not request.path.endswith("/socket")))
        ):
            return await handler(request)
        raise web.HTTPForbidden(text="Open the link that neuroevo printed.")


async def _page(request: web.Request) -> web.Response:
    return web.Response(text=live_page(request.host), content_type="text/html", headers=HEADERS)
