"""One experiment gives one result on every back end, whatever happens to its workers."""

import re
import signal
import subprocess
import sys
import weakref
from pathlib import Path
from unittest import mock

from uv import find_uv_bin

from commandline import (
    LONGER,
    assert_all_end,
    descendants,
    finish,
    neuroevo,
    outcome_of,
    start,
    status,
    wait_for_generation,
    wait_until,
)
from neuroevo.executors.cluster.bridge import private_environment
from neuroevo.executors.factory import start_workers
from neuroevo.executors.jobs import Stage


def test_a_pool_that_loses_a_worker(unbroken_run, tmp_path):
    process = start("evolve", "quick", *LONGER, "--out", tmp_path, "--workers", 2)
    wait_for_generation(tmp_path, 2, process)
    workers = [each for each in descendants(process) if "spawn_main" in " ".join(each.cmdline())]
    assert len(workers) == 2
    workers[0].kill()
    wait_until(
        lambda: any(
            each not in workers and "spawn_main" in " ".join(each.cmdline()) for each in descendants(process)
        )
    )
    helpers = descendants(process)
    assert finish(process).code == 0
    assert outcome_of(tmp_path) == outcome_of(unbroken_run)
    assert_all_end(helpers)


class Knot:
    """It is in a cycle, as a figure is."""

    met = weakref.WeakSet()  # noqa: RUF012

    def __init__(self):
        self.itself = self

    def count_alive(self, job):
        Knot.met.add(self)
        return len(Knot.met)


def test_a_worker_frees_what_it_no_longer_needs():
    def task():
        counts = []
        for _ in range(50):
            counts += yield Stage(Knot.count_alive, Knot(), [0], 1)
        return counts

    with start_workers(2) as scheduler:
        assert max(scheduler.result_of(task())) <= 2


def test_local_ray_listens_on_loopback_survives_kill_9_and_leaves_nothing(unbroken_run, tmp_path):
    process = start("evolve", "quick", *LONGER, "--out", tmp_path, "--ray", "local", "--workers", 2)
    wait_for_generation(tmp_path, 1, process)
    process.send_signal(signal.SIGSTOP)
    helpers = descendants(process)
    sockets = [each for helper in helpers for each in helper.net_connections()]
    (head,) = [helper for helper in helpers if helper.name() == "gcs_server"]
    home = Path(head.environ()["HOME"])
    process.kill()
    assert {end.ip for each in sockets for end in (each.laddr, each.raddr) if end} <= {
        "127.0.0.1",
        "::1",
        "::ffff:127.0.0.1",
    }
    assert sockets
    assert_all_end(helpers)
    assert not home.exists()

    assert not status(tmp_path)["finished"]
    process = start("resume", tmp_path, "--ray", "local")
    wait_for_generation(tmp_path, status(tmp_path)["generations_done"] + 1, process)
    helpers = descendants(process)
    assert finish(process).code == 0
    assert outcome_of(tmp_path) == outcome_of(unbroken_run)
    assert_all_end(helpers)


def test_a_private_head_would_not_ask_the_cloud_who_it_is(tmp_path, monkeypatch):
    """This leans on a detail of Ray, so it is checked without starting one."""
    for name, value in private_environment(tmp_path).items():
        monkeypatch.setenv(name, value)
    from ray._common.usage import usage_lib

    head = Path(sys.modules["ray"].__file__).parent / "dashboard/modules/usage_stats/usage_stats_head.py"
    assert "ray_bootstrap_config.yaml" in head.read_text()
    config = Path("~/ray_bootstrap_config.yaml").expanduser()
    with mock.patch.object(usage_lib, "get_cloud_from_metadata_requests", return_value="none") as ask:
        usage_lib.get_cluster_config_to_report(str(config))
        assert not ask.called
        config.unlink()
        usage_lib.get_cluster_config_to_report(str(config))
        assert ask.called


def test_under_uv_run_and_beside_ray_address_local_ray_prints_the_same_json(tmp_path, monkeypatch):
    """Ray would build its workers an environment of their own, and refuse this one for lying elsewhere."""
    (tmp_path / "requirements.txt").write_text("")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("RAY_ADDRESS", "ray://127.0.0.1:1")
    words = "match", "--team", "hybrid,jude", "--matches", "50", "--seconds", "20", "--json"
    uv = [find_uv_bin(), "run", "--offline", "--no-project", "--python", sys.executable]
    uv += "--with-requirements", "../requirements.txt"
    printed = subprocess.check_output(
        [*uv, "-m", "neuroevo", *words, "--ray", "local"], text=True, timeout=200
    )
    assert printed == neuroevo(*words).out != ""


def test_an_exception_in_a_job_names_the_genome_and_the_seeds(tmp_path):
    with mock.patch("neuroevo.evaluation.matches.play", side_effect=RuntimeError("broken")):
        outcome = neuroevo("evolve", "quick", *LONGER, "--out", tmp_path, "--workers", 1)
    assert outcome.code == 1
    assert re.search(r"(?s)genome 1 \(bred from seed \d+\) on seeds \d+ to \d+ failed.*broken", outcome.err)
