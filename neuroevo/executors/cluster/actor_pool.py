"""In the bridge: one Ray actor for each CPU of each node that can be trusted to agree with the driver."""

import asyncio
import itertools
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from neuroevo.executors.cluster.wire import Message, News
from neuroevo.executors.identity import identity
from neuroevo.executors.jobs import WorkError
from neuroevo.executors.processes import Pipe

CENSUS_SECONDS = 1.0
SLOW_LOAD_SECONDS = 10.0
MAX_FAILED_STARTS = 3  # for each CPU of a node


def _actor_class() -> Any:
    """Defined in a function, it travels by value, so that it can report on a node without our package."""

    class Worker:
        def identify(self) -> dict[str, str]:
            from neuroevo.executors.identity import identity

            return identity()

        def load(self) -> None:
            from arena import load_engine
            from neuroevo.executors.jobs import Worker

            load_engine()
            self.worker = Worker()

        def run(self, batch: bytes) -> bytes:
            import pickle

            return pickle.dumps(self.worker.run(pickle.loads(batch)))

    return ray.remote(num_cpus=1)(Worker)


@dataclass
class _Node:
    id: str
    name: str
    cpus: int
    slots: set[asyncio.Task[None]] = field(default_factory=set)
    failed_starts: int = 0
    refusal: str = ""
    announced: set[str] = field(default_factory=set)


class ActorPool:
    def __init__(self, pipe: Pipe, most_workers: int | None, announce: bool) -> None:
        self._pipe, self._most_workers, self._announce = pipe, most_workers, announce
        self._actor, self._identity = _actor_class(), identity()
        self._nodes: dict[str, _Node] = {}
        self._inboxes: dict[int, asyncio.Queue[bytes]] = {}
        self._numbers = itertools.count()
        self._stages: Counter[str] = Counter()

    def run(self) -> None:
        """Serve until the driver closes its end of the pipe."""
        # `asyncio.run` would wait for the thread that reads the pipe, even after a failure.
        asyncio.new_event_loop().run_until_complete(self._serve())

    async def _serve(self) -> None:
        duties = [asyncio.create_task(duty) for duty in (self._relay(), self._keep_staffed())]
        done, _ = await asyncio.wait(duties, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()

    async def _relay(self) -> None:
        loop = asyncio.get_running_loop()

        def deliver(worker: int, batch: bytes) -> None:
            if worker in self._inboxes:
                self._inboxes[worker].put_nowait(batch)

        def read() -> None:
            while True:
                loop.call_soon_threadsafe(deliver, *self._pipe.recv())

        try:
            await asyncio.to_thread(read)
        except (EOFError, OSError):
            return

    async def _keep_staffed(self) -> None:
        while True:
            nodes = self._take_census(await asyncio.to_thread(ray.nodes))
            for node in nodes:
                while not node.refusal and len(node.slots) < node.cpus and self._has_room():
                    slot = asyncio.create_task(self._fill_slot(node))
                    node.slots.add(slot)
                    slot.add_done_callback(node.slots.discard)
            if nodes and not self._stages["hired"] and all(node.refusal for node in nodes):
                raise WorkError("every node was refused. Install this very version of neuroevo on them.")
            self._pipe.send(Message(News.PULSE, body=self._stages["loading"]))
            await asyncio.sleep(CENSUS_SECONDS)

    def _take_census(self, listed: list[dict[str, Any]]) -> list[_Node]:
        alive = {each["NodeID"]: each for each in listed if each["Alive"] and each["Resources"].get("CPU")}
        for node_id in self._nodes.keys() - alive.keys():
            node = self._nodes.pop(node_id)
            self._note(node, "has left.")
            for slot in node.slots:
                slot.cancel()
        for node_id in alive.keys() - self._nodes.keys():
            each = alive[node_id]
            name = f"{each['NodeManagerHostname']} ({each['NodeManagerAddress']}, id {node_id[:8]})"
            self._nodes[node_id] = _Node(node_id, name, int(each["Resources"]["CPU"]))
        return list(self._nodes.values())

    def _has_room(self) -> bool:
        taken = sum(len(node.slots) for node in self._nodes.values())
        return self._most_workers is None or taken < self._most_workers

    async def _fill_slot(self, node: _Node) -> None:
        """The life of one worker."""
        place = NodeAffinitySchedulingStrategy(node.id, soft=False)
        actor = self._actor.options(scheduling_strategy=place).remote()
        try:
            if await self._prepare(node, actor):
                await self._work(actor)
        finally:
            ray.kill(actor)

    async def _prepare(self, node: _Node, actor: Any) -> bool:
        try:
            theirs = await actor.identify.remote()
            for key, ours in self._identity.items():
                if theirs.get(key) != ours:
                    return self._refuse(node, f"it has {key} {theirs.get(key)}, and the driver has {ours}")
            await self._load(node, actor)
        except RayTaskError as error:
            return self._refuse(node, f"it cannot run neuroevo: {error.cause}")
        except RayError:
            node.failed_starts += 1
            if node.failed_starts >= MAX_FAILED_STARTS * node.cpus:
                self._refuse(node, "its workers keep dying as they start")
            return False
        node.failed_starts = 0
        self._note(node, f"has joined, with {node.cpus} CPU{'s' * (node.cpus > 1)}.")
        return True

    async def _load(self, node: _Node, actor: Any) -> None:
        slow = asyncio.get_running_loop().call_later(
            SLOW_LOAD_SECONDS, self._note, node, "is compiling the arena."
        )
        self._stages["loading"] += 1
        try:
            await actor.load.remote()
        finally:
            self._stages["loading"] -= 1
            slow.cancel()

    async def _work(self, actor: Any) -> None:
        worker = next(self._numbers)
        inbox = self._inboxes[worker] = asyncio.Queue()
        self._stages["hired"] += 1
        self._pipe.send(Message(News.READY, worker))
        try:
            while True:
                self._pipe.send(Message(News.REPLY, worker, await actor.run.remote(await inbox.get())))
        except RayError:
            return
        finally:
            del self._inboxes[worker]
            self._pipe.send(Message(News.GONE, worker))

    def _refuse(self, node: _Node, reason: str) -> bool:
        if not node.refusal:
            node.refusal = reason
            self._pipe.send(Message(News.NOTE, body=f"Node {node.name} is refused: {reason}."))
        return False

    def _note(self, node: _Node, news: str) -> None:
        if self._announce and news not in node.announced:
            node.announced.add(news)
            self._pipe.send(Message(News.NOTE, body=f"Node {node.name} {news}"))
