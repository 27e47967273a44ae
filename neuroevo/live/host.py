"""Showing a flow to one tab at a time, and keeping its matches in real time."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from aiohttp import web

from neuroevo.live.messages import Answer, Controls, Gate, Idle, Message, Pause, Press, Tell, Weapon
from neuroevo.live.screens import Flow, LiveMatch, Sheet

TAKEN_OVER = 4000  # a closing code that tells the page not to come back
MAX_BEHIND = 0.25  # seconds: after a longer stall, a match does not race to catch up
MAX_UNSENT = 100  # messages: a tab that is this far behind is not watching


class Host:
    def __init__(self, flow: Flow) -> None:
        self._flow, self._screen = flow, flow.screen()
        self._socket: web.WebSocketResponse | None = None
        self._outbox: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self._failure: Exception | None = None

    async def run(self) -> None:
        """Until the flow's last sheet. A failure, such as a full disk, ends it rather than lose answers."""
        due = time.monotonic()
        while not (isinstance(self._screen, Sheet) and not self._screen.buttons and self._outbox.empty()):
            live = self._screen if isinstance(self._screen, LiveMatch) else None
            if self._failure:
                raise self._failure
            if live and not live.paused:
                live.step()
                self._tell(live.snapshot())
            if live and live.match.over:
                self._flow.finish(live)
                self._move_on()
            interval = 1 / live.match.setup.rules.tick_rate if live else 0.05
            due = max(due + interval, time.monotonic() - MAX_BEHIND)
            await asyncio.sleep(due - time.monotonic())

    async def attend(self, socket: web.WebSocketResponse, idle: bool) -> None:
        """Serve a tab until it closes, or another takes over. A new tab counts as `idle`."""
        former, self._socket, self._outbox = self._socket, socket, asyncio.Queue()
        self._pause()
        if (idle and self._flow.left_idle()) or isinstance(self._screen, Sheet):
            self._screen = self._flow.screen()
        self._show()
        chores = [asyncio.create_task(_deliver(self._outbox, socket))]
        if former is not None:
            chores.append(asyncio.create_task(_dismiss(former)))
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


async def _dismiss(socket: web.WebSocketResponse) -> None:
    await socket.close(code=TAKEN_OVER)
