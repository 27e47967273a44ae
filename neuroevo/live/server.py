"""The server for live pages. It listens on loopback, and answers only its own page."""

import asyncio
import os
import re
import secrets
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from aiohttp import web
from aiohttp.typedefs import Handler

from neuroevo.arguments import Argument
from neuroevo.live.host import Host
from neuroevo.live.screens import Flow
from neuroevo.reports.replay.pages import live_page

LOOPBACK = "127.0.0.1"
MAX_BUFFERED = 64_000_000  # bytes of one message; past this the connection ends, and the page comes back
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
HEADERS = {"Cache-Control": "no-store", "X-Frame-Options": "DENY", "X-Content-Type-Options": "nosniff"}


class Address(NamedTuple):
    port: int
    token: str

    @property
    def link(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/{self.token}/"

    @classmethod
    def parse(cls, link: str) -> "Address":
        """Raises ValueError for anything but a `link`."""
        parts = re.fullmatch(r"http://[\d.]+:(\d+)/([\w-]{20,})/", link)
        if not parts or int(parts[1]) >= 2**16:
            raise ValueError(link)
        return cls(int(parts[1]), parts[2])


def listen(port: int | None, former: Address | None = None) -> tuple[socket.socket, Address]:
    """With a `former` address, that one again if it is free, so that an open page finds its way back."""
    try:
        listener = socket.create_server((LOOPBACK, port or (former.port if former else 0)))
    except OSError as error:
        if port:
            cause = os.strerror(error.errno or 0).lower()
            raise Argument("port", port).error(f"{cause}. Give another, or leave it out.") from None
        listener, former = socket.create_server((LOOPBACK, 0)), None
    return listener, Address(listener.getsockname()[1], former.token if former else secrets.token_urlsafe(18))


def serve(flow: Flow, listener: socket.socket, address: Address, on_ready: Callable[[], None]) -> None:
    """Until the flow ends, or the process is told to stop.

    The event loop would swallow what a signal's handler raises, so the handler runs after it, between ticks.
    """
    handlers = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    received: list[int] = []

    async def until_stopped() -> None:
        serving = asyncio.create_task(_serve(Host(flow), listener, address, on_ready))

        def stop(number: int, _: object) -> None:
            received.append(number)
            if len(received) == 1:
                serving.get_loop().call_soon_threadsafe(serving.cancel)

        for number, handler in handlers.items():
            if handler != signal.SIG_IGN:
                signal.signal(number, stop)
        await serving

    try:
        with suppress(asyncio.CancelledError):
            asyncio.run(until_stopped())
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if received:
        signal.raise_signal(received[0])


async def _serve(host: Host, listener: socket.socket, address: Address, on_ready: Callable[[], None]) -> None:
    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not _is_ours(request, address):
            raise web.HTTPForbidden(text="Open the link that neuroevo printed.")
        return await handler(request)

    async def page(request: web.Request) -> web.Response:
        return web.Response(text=live_page(request.host), content_type="text/html", headers=HEADERS)

    async def connect(request: web.Request) -> web.WebSocketResponse:
        connection = web.WebSocketResponse(max_msg_size=MAX_BUFFERED, compress=False, timeout=1)
        await connection.prepare(request)
        await host.attend(connection, idle="idle" in request.query)
        return connection

    app = web.Application(middlewares=[guard])
    app.add_routes([web.get("/{token}/", page), web.get("/{token}/socket", connect)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        await asyncio.to_thread(on_ready)
        await host.run()
    finally:
        await runner.cleanup()


def _is_ours(request: web.Request, address: Address) -> bool:
    """The Host stops a site that points its own name at loopback, and the Origin any other site's script."""
    host = request.headers.get("Host", "")
    token = request.match_info.get("token", "").encode(errors="replace")
    origin = request.headers.get("Origin")
    return (
        host in (f"{LOOPBACK}:{address.port}", f"localhost:{address.port}")
        and secrets.compare_digest(token, address.token.encode())
        and (origin == f"http://{host}" or (origin is None and not request.path.endswith("/socket")))
    )
