"""A real Ray cluster on loopback, which contacts nothing outside. It lives in a process of its own."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

from arena.jit.code_cache import cache_root
from neuroevo.executors.cluster.bridge import private_environment

NODE = "ray.io/node-id"


class LoopbackCluster:
    def __init__(self, process, home):
        self._process = process
        self.address = self._answer()
        self.token = {"RAY_AUTH_TOKEN": (home / ".ray/auth_token").read_text().strip()}

    def add_node(self, cpus=1, **environment):
        """Returns its id."""
        return self._ask("add", cpus, environment)

    def kill_node(self, node):
        """Outright, as a power cut would. None is the head."""
        self._ask("kill", node)

    def fill_node(self, node):
        """Another job takes one of its CPUs."""
        self._ask("fill", node)

    def demand(self):
        """The CPUs that an autoscaler is told are wanted, and that are in use."""
        return tuple(self._ask("demand"))

    def _ask(self, *request):
        print(json.dumps(request), file=self._process.stdin, flush=True)
        return self._answer()

    def _answer(self):
        for line in self._process.stdout:
            if line.startswith("answer "):
                return json.loads(line.removeprefix("answer "))
        raise RuntimeError("the test cluster has died")


@contextlib.contextmanager
def loopback_cluster(head_cpus):
    with tempfile.TemporaryDirectory(dir="/tmp", prefix="ne", ignore_cleanup_errors=True) as home:
        environment = os.environ | private_environment(Path(home)) | {"NEUROEVO_CACHE": str(cache_root())}
        environment["RAY_TMPDIR"] = home
        Path(home, ".ray").mkdir()
        Path(home, ".ray/auth_token").write_text(os.urandom(32).hex())  # before 2.61, `Cluster` makes none
        command = [sys.executable, __file__, str(head_cpus)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(
            command, **pipes, text=True, cwd=home, env=environment, start_new_session=True
        ) as process:
            try:
                yield LoopbackCluster(process, Path(home))
            finally:
                process.stdin.close()
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(30)
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


def serve(head_cpus):
    import ray  # only here is the environment private
    from ray.autoscaler.v2.sdk import get_cluster_resource_state
    from ray.cluster_utils import Cluster

    head = {"num_cpus": head_cpus, "include_dashboard": False}
    cluster = Cluster(initialize_head=True, head_node_args=head)
    nodes, hogs = {None: cluster.head_node}, []
    print("answer", json.dumps(cluster.address), flush=True)
    for line in sys.stdin:
        match json.loads(line):
            case ["add", cpus, environment]:
                with mock.patch.dict(os.environ, environment):
                    node = cluster.add_node(num_cpus=cpus)
                nodes[answer := node.node_id] = node
            case ["kill", answer]:
                cluster.remove_node(nodes[answer], allow_graceful=False)
            case ["fill", answer]:
                ray.init(cluster.address, ignore_reinit_error=True)
                hogs.append(ray.util.placement_group([{"CPU": 1}], bundle_label_selector=[{NODE: answer}]))
                assert hogs[-1].wait()
            case ["demand"]:
                state = get_cluster_resource_state(cluster.head_node.get_gcs_client())
                waiting = state.pending_resource_requests
                used = (
                    each.total_resources["CPU"] - each.available_resources["CPU"]
                    for each in state.node_states
                )
                answer = sum(each.count * each.request.resources_bundle["CPU"] for each in waiting), sum(used)
        print("answer", json.dumps(answer), flush=True)
    for node in cluster.list_all_nodes():
        node.kill_all_processes(check_alive=False, allow_graceful=False, wait=True)


if __name__ == "__main__":
    serve(int(sys.argv[1]))
