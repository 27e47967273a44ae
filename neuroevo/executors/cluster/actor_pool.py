"""In the bridge: as many actors as the work can use, on nodes that agree with the driver."""

import asyncio
import itertools
import json
import pickle
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum, auto
from functools import partial
from typing import Any, NamedTuple

import ray
from ray.exceptions import RayError, RayTaskError
from ray.experimental import internal_kv

from neuroevo.executors.cluster.wire import Message, News, Pulse
from neuroevo.executors.identity import identity
from neuroevo.executors.jobs import MAX_FAILED_STARTS, MAX_WORKERS, WorkError
from neuroevo.executors.processes import Pipe

SILENT_SECONDS = 15.0  # after which another run is taken to have ended
HANDOVER_SECONDS = 15.0  # for which a run leaves alone the CPUs that it gave up, so that another gets them
_NAMESPACE = b"neuroevo-claims"

CENSUS_SECONDS = 1.0
SLOW_LOAD_SECONDS = 10.0
PLACING_SECONDS = 15.0  # after which an actor is asked for anew


class Claim(NamedTuple):
    held: int  # CPUs
    wanted: int


def fair_shares(claims: Mapping[str, Claim]) -> dict[str, int]:
    """The same CPUs, moved from those who hold most to those who want more, until that is no fairer."""
    shares = {run: claim.held for run, claim in sorted(claims.items())}
    while needy := [run for run, share in shares.items() if share < claims[run].wanted]:
        poorest, richest = min(needy, key=shares.__getitem__), max(shares, key=shares.__getitem__)
        if shares[richest] - shares[poorest] < 2:
            break
        shares[richest] -= 1
        shares[poorest] += 1
    return shares


class _Sharing:
    """Ray never takes a CPU back from an actor, so the runs on one cluster share them out themselves.

    Each keeps its claim in the head's key-value store, and works out the same shares from all.
    """

    def __init__(self) -> None:
        self._run = ray.get_runtime_context().get_job_id()
        self._seen: dict[bytes, tuple[bytes, float]] = {}  # each entry, and since when it has been that
        self._share, self._share_until = 0, 0.0

    def allowance(self, claim: Claim) -> int:
        """How many CPUs to hold or ask for now."""
        now = time.monotonic()
        internal_kv._internal_kv_put(self._run, json.dumps([*claim, now]), namespace=_NAMESPACE)
        if now >= self._share_until:
            self._share = fair_shares(self._claims(now) | {self._run: claim})[self._run]
            if self._share >= claim.held:
                return claim.wanted
            self._share_until = now + HANDOVER_SECONDS
        return min(self._share, claim.wanted)

    def withdraw(self) -> None:
        internal_kv._internal_kv_del(self._run, namespace=_NAMESPACE)

    def _claims(self, now: float) -> dict[str, Claim]:
        """Machines' clocks differ, so a run counts as alive once its entry has been seen to change."""
        claims, before, self._seen = {}, self._seen, {}
        for run in internal_kv._internal_kv_list(b"", namespace=_NAMESPACE):
            if entry := internal_kv._internal_kv_get(run, namespace=_NAMESPACE):
                earlier, since = before.get(run, (entry, now - SILENT_SECONDS))
                since = since if entry == earlier else now
                self._seen[run] = entry, since
                if since > now - SILENT_SECONDS:
                    claims[run.decode()] = Claim(*json.loads(entry)[:2])
        return claims


@dataclass
class _Node:
    name: str
    cpus: int
    alive: bool = True
    failed_starts: int = 0
    refused: bool = False
    announced: set[str] = field(default_factory=set)


class _Phase(IntEnum):
    PENDING = auto()
    STARTING = auto()
    WORKING = auto()
    LEAVING = auto()


@dataclass
class _Slot:
    """One actor, from when it is asked for."""

    life: asyncio.Task[None] = field(init=False)
    phase: _Phase = _Phase.PENDING
    node: _Node | None = None
    inbox: asyncio.Queue[tuple[bytes, Any] | None] = field(default_factory=asyncio.Queue)


def _actor_class() -> Any:
    class Actor:
        """Defined in a function, it travels by value, so that it can report on a node without our package."""

        def locate(self) -> str:
            return str(ray.get_runtime_context().get_node_id())

        def identify(self) -> dict[str, str]:
            from neuroevo.executors.identity import identity

            return identity()

        def load(self) -> None:
            from neuroevo.executors.local import start_worker

            self.worker = start_worker()

        def run(self, batch: bytes, shared: bytes | None) -> bytes:
            return pickle.dumps(self.worker.run(pickle.loads(batch)._replace(shared=shared)))

    return ray.remote(num_cpus=1, enable_task_events=False)(Actor)


class ActorPool:
    """An actor that waits for a CPU is demand that an autoscaler sees.

    Unlike `request_resources`, it adds to other runs' demand, and it ends with this process.
    """

    def __init__(self, pipe: Pipe, announce: bool) -> None:
        self._pipe, self._announce = pipe, announce
        self._actors, self._identity, self._sharing = _actor_class(), identity(), _Sharing()
        self._nodes: dict[str, _Node] = {}
        self._slots: dict[int, _Slot] = {}
        self._numbers = itertools.count()
        self._demand, self._demand_changed = 0, asyncio.Event()
        self._ever_worked = False
        self._failures: list[Exception] = []  # of actors, before any has worked

    def run(self) -> None:
        """Serve until the driver closes its end of the pipe."""
        # `asyncio.run` would wait for the thread that reads the pipe, even after a failure.
        asyncio.new_event_loop().run_until_complete(self._serve())
        self._sharing.withdraw()

    async def _serve(self) -> None:
        duties = [asyncio.create_task(duty) for duty in (self._listen(), self._keep_pool())]
        done, _ = await asyncio.wait(duties, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()

    async def _listen(self) -> None:
        loop = asyncio.get_running_loop()

        def hear(message: Message) -> None:
            if message.news is News.DEMAND:
                self._demand = message.body
                self._demand_changed.set()
            elif message.worker in self._slots:
                self._slots[message.worker].inbox.put_nowait(message.body)

        def read() -> None:
            stored: dict[int | None, Any] = {}  # references to the shared objects
            while True:
                match message := self._pipe.recv():
                    case Message(News.SHARED, _, (key, shared, keep)):
                        stored[key] = ray.put(shared)
                        stored = {each: stored[each] for each in keep}
                    case Message(News.BATCH, _, (batch, lacks)):
                        loop.call_soon_threadsafe(hear, message._replace(body=(batch, stored.get(lacks))))
                    case _:
                        loop.call_soon_threadsafe(hear, message)

        with suppress(EOFError, OSError):
            await asyncio.to_thread(read)

    async def _keep_pool(self) -> None:
        while True:
            self._demand_changed.clear()
            await self._take_census()
            held = sum(slot.phase in (_Phase.STARTING, _Phase.WORKING) for slot in self._slots.values())
            self._resize(await asyncio.to_thread(self._sharing.allowance, Claim(held, self._wanted())))
            self._pipe.send(Message(News.PULSE, body=self._pulse()))
            with suppress(TimeoutError):
                await asyncio.wait_for(self._demand_changed.wait(), CENSUS_SECONDS)

    async def _take_census(self) -> None:
        for each in await asyncio.to_thread(ray.nodes):
            name = f"{each['NodeManagerHostname']} ({each['NodeManagerAddress']}, id {each['NodeID'][:8]})"
            node = self._nodes.setdefault(each["NodeID"], _Node(name, int(each["Resources"].get("CPU", 0))))
            if node.alive and not each["Alive"]:
                node.alive = False
                if node.announced:
                    self._note(node, "has left.")
                for slot in self._slots.values():
                    if slot.node is node:
                        slot.life.cancel()

    def _wanted(self) -> int:
        """After a refusal it asks for no new nodes, which an autoscaler would make from the same image."""
        usable = sum(node.cpus for node in self._nodes.values() if node.alive and not node.refused)
        if not self._ever_worked and len(self._failures) >= MAX_FAILED_STARTS * max(usable, 1):
            raise WorkError(f"its workers keep failing as they start. {self._failures[-1]}")
        if not any(node.refused for node in self._nodes.values()):
            return min(self._demand, usable + MAX_WORKERS)
        if not usable and not self._ever_worked:
            raise WorkError("every node was refused. Install this very version of neuroevo on them.")
        return min(self._demand, max(usable, 1))

    def _resize(self, size: int) -> None:
        staying = [worker for worker, slot in self._slots.items() if slot.phase != _Phase.LEAVING]
        for worker in sorted(staying, key=lambda worker: -self._slots[worker].phase)[size:]:
            slot = self._slots[worker]
            if slot.phase == _Phase.WORKING:
                self._pipe.send(Message(News.LEAVING, worker))  # it finishes what the driver has sent it
            else:
                slot.life.cancel()
            slot.phase = _Phase.LEAVING
        for worker in itertools.islice(self._numbers, max(size - len(staying), 0)):
            slot = self._slots[worker] = _Slot()
            slot.life = asyncio.create_task(self._live(worker, slot))
            slot.life.add_done_callback(partial(self._slots.pop, worker))

    def _pulse(self) -> Pulse:
        slots = self._slots.values()
        nodes = {slot.node.name for slot in slots if slot.node and slot.phase == _Phase.WORKING}
        return Pulse(len(nodes), sum(slot.phase == _Phase.STARTING for slot in slots))

    async def _live(self, worker: int, slot: _Slot) -> None:
        try:
            await self._start(worker, slot)
        except Exception as failure:  # the next census replaces it
            if not self._ever_worked:
                self._failures.append(failure)

    async def _start(self, worker: int, slot: _Slot) -> None:
        """If a process dies just as it is given an actor, Ray retries that process for ever, in silence.

        That looks like waiting for a CPU, or like a slow start, so each wait is twice as long as the last.
        """
        for tries in itertools.count():
            shunned = ",".join(key for key, node in self._nodes.items() if node.alive and node.refused)
            selector = {"ray.io/node-id": f"!in({shunned})"} if shunned else None
            actor = self._actors.options(label_selector=selector).remote()
            try:
                with suppress(TimeoutError):
                    async with asyncio.timeout(PLACING_SECONDS * 2**tries):
                        slot.node = await self._node_of(actor)
                if slot.node:
                    slot.phase = _Phase.STARTING
                    if await self._prepare(slot.node, actor):
                        await self._work(worker, slot, actor)
                    return
            finally:
                ray.kill(actor)

    async def _node_of(self, actor: Any) -> _Node:
        node_id = await actor.locate.remote()
        if node_id not in self._nodes:
            await self._take_census()
        return self._nodes[node_id]

    async def _prepare(self, node: _Node, actor: Any) -> bool:
        slow = asyncio.get_running_loop().call_later(
            SLOW_LOAD_SECONDS, self._note, node, "is loading the arena, or compiling it."
        )
        try:
            theirs = await actor.identify.remote()
            for key, ours in self._identity.items():
                if theirs.get(key) != ours:
                    return self._refuse(node, f"it has {key} {theirs.get(key)}, and the driver has {ours}")
            await actor.load.remote()
        except RayTaskError as error:
            return self._refuse(node, f"it cannot run neuroevo: {error.cause}")
        except RayError:
            node.failed_starts += 1
            if node.failed_starts >= MAX_FAILED_STARTS * node.cpus:
                self._refuse(node, "its workers keep dying as they start")
            return False
        finally:
            slow.cancel()
        node.failed_starts = 0
        self._note(node, f"has joined, with {node.cpus} CPU{'s' * (node.cpus > 1)}.")
        return True

    async def _work(self, worker: int, slot: _Slot, actor: Any) -> None:
        slot.phase, self._ever_worked = _Phase.WORKING, True
        self._pipe.send(Message(News.READY, worker))
        try:
            while arguments := await slot.inbox.get():
                self._pipe.send(Message(News.REPLY, worker, await actor.run.remote(*arguments)))
        finally:
            slot.phase = _Phase.LEAVING
            self._pipe.send(Message(News.GONE, worker))

    def _refuse(self, node: _Node, reason: str) -> bool:
        if not node.refused:
            node.refused = True
            self._pipe.send(Message(News.NOTE, body=f"Node {node.name} is refused: {reason}."))
        return False

    def _note(self, node: _Node, news: str) -> None:
        if self._announce and news not in node.announced:
            node.announced.add(news)
            self._pipe.send(Message(News.NOTE, body=f"Node {node.name} {news}"))
