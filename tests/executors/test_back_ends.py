"""One experiment gives one result on every back end, whatever happens to its workers."""

import os
import re
import shutil
import signal
import socket
import sys
from pathlib import Path
from unittest import mock

import arena
from commandline import (
    LONGER,
    assert_all_end,
    descendants,
    finish,
    neuroevo,
    outcome_of,
    paused,
    refusal,
    start,
    status,
    wait_for_generation,
    wait_until,
)
from loopback_cluster import loopback_cluster
from neuroevo.executors.cluster import ray_executor as executor
from neuroevo.executors.cluster.privacy import private_environment


def test_a_pool_that_loses_a_worker(unbroken_run, tmp_path):
    process = start("evolve", *LONGER, "--out", tmp_path, "--workers", 2)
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


def test_local_ray_listens_on_loopback_survives_kill_9_and_leaves_nothing(unbroken_run, tmp_path):
    process = start("evolve", *LONGER, "--out", tmp_path, "--ray", "local", "--workers", 2)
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


def read_until(process, text):
    for line in process.stderr:
        if text in line:
            return line
    raise AssertionError(f"the command never said {text!r}")


def test_a_two_node_cluster_that_loses_a_node_in_mid_generation(unbroken_run, tmp_path):
    with loopback_cluster(head_cpus=1) as cluster:
        node = cluster.add_node()
        process = start("evolve", *LONGER, "--out", tmp_path, "--ray", cluster.address, **cluster.token)
        for _ in range(2):
            read_until(process, "has joined")
        wait_for_generation(tmp_path, 1, process)
        with paused(process):
            assert status(tmp_path)["generations_done"] < 20
            cluster.kill_node(node)
        assert finish(process).code == 0
    assert outcome_of(tmp_path) == outcome_of(unbroken_run)


def test_a_cluster_without_workers_then_a_wrong_one_then_a_right_one_then_no_head(
    unbroken_run, tmp_path, monkeypatch
):
    other = shutil.copytree(Path(arena.__file__).parent, tmp_path / "other/arena")
    with (other / "__init__.py").open("a") as file:
        file.write("RULES_VERSION = 999")
    shutil.copytree(Path(arena.__file__).parents[1] / "neuroevo", other.with_name("neuroevo"))
    run = tmp_path / "run"
    monkeypatch.chdir(tmp_path)
    with loopback_cluster(head_cpus=0) as cluster:
        join = "evolve", *LONGER, "--out", run, "--ray", cluster.address
        for token in {"HOME": str(tmp_path)}, {"RAY_AUTH_TOKEN": "wrong"}:
            with mock.patch.dict(os.environ, token):
                outcome = neuroevo(*join)
            assert (outcome.code, "token is missing or wrong" in outcome.err) == (1, True), outcome
        with mock.patch.dict(os.environ, cluster.token), mock.patch.object(executor, "VACANCY_SECONDS", 2):
            outcome = neuroevo(*join)
        assert (outcome.code, "No workers on the Ray cluster" in outcome.err) == (1, True), outcome

        stranger = cluster.add_node(PYTHONPATH=str(other.parent))
        outcome = finish(start(*join, **cluster.token))
        assert f"id {stranger[:8]}) is refused: it has rules version 999" in outcome.err
        assert (outcome.code, run.exists()) == (1, False)

        first = cluster.add_node()
        process = start(*join, **cluster.token)
        wait_for_generation(run, 1, process)
        with paused(process):
            cluster.kill_node(first)
            done = status(run)["generations_done"]
        latecomer = cluster.add_node()
        read_until(process, f"id {latecomer[:8]}) has joined")
        wait_for_generation(run, done + 2, process)

        with paused(process):
            helpers = descendants(process)
            cluster.kill_node(None)
        outcome = finish(process)
        assert (outcome.code, "Lost the Ray cluster" in outcome.err, "resume" in outcome.err) == (
            1,
            True,
            True,
        ), outcome
        assert_all_end(helpers)
    assert neuroevo("resume", run, "--workers", 1).code == 0
    assert outcome_of(run) == outcome_of(unbroken_run)


def test_match_on_ray_prints_the_same_json():
    words = "match", "--team", "hybrid,jude", "--matches", 50, "--seconds", 20, "--json"
    assert finish(start(*words, "--ray", "local")).out == neuroevo(*words).out != ""


def test_wrong_addresses(monkeypatch):
    words = "match", "--team", "jude", "--ray"
    assert "HOST:PORT" in refusal(*words, "ray://127.0.0.1:1")
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        assert f"Nothing answers at {address}" in neuroevo(*words, address).err
        ours.listen()  # something is there now, but it is not Ray
        monkeypatch.setattr(executor, "CONNECT_SECONDS", 4)
        monkeypatch.setenv("RAY_AUTH_TOKEN", "any")
        outcome = neuroevo(*words, address)
    assert (outcome.code, f"No answer from the Ray cluster at {address} in 4 s" in outcome.err) == (1, True)


def test_an_exception_in_a_job_names_the_genome_and_the_seeds(tmp_path):
    with mock.patch("neuroevo.evaluation.evaluator.play", side_effect=RuntimeError("broken")):
        outcome = neuroevo("evolve", *LONGER, "--out", tmp_path, "--workers", 1)
    assert outcome.code == 1
    assert re.search(r"(?s)genome 1 \(bred from seed \d+\) on seeds \d+ to \d+ failed.*broken", outcome.err)
