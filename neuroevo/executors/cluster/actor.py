"""A worker, as a Ray actor that holds one CPU."""

from collections.abc import Callable, Collection
from typing import Any

import ray


def actor_starter() -> Callable[[Collection[str]], Any]:
    """Gives a function that asks for an actor, on any node but those whose ids it is given."""

    class Worker:
        """Defined in a function, it travels by value, so that it can report on a node without our package."""

        def locate(self) -> str:
            return str(ray.get_runtime_context().get_node_id())

        def identify(self) -> dict[str, str]:
            from neuroevo.executors.identity import identity

            return identity()

        def load(self) -> None:
            from arena import load_engine
            from neuroevo.executors.jobs import Worker
            from neuroevo.executors.processes import collect_seldom

            collect_seldom()
            load_engine()
            self.worker = Worker(own_process=True)

        def run(self, batch: bytes, shared: bytes | None) -> bytes:
            import pickle

            return pickle.dumps(self.worker.run(pickle.loads(batch)._replace(shared=shared)))

    remote = ray.remote(num_cpus=1, enable_task_events=False)(Worker)

    def start(shunned: Collection[str]) -> Any:
        selector = {"ray.io/node-id": f"!in({','.join(shunned)})"} if shunned else None
        return remote.options(label_selector=selector).remote()

    return start
