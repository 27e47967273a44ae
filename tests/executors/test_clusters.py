"""Joining a cluster, asking it for CPUs, and sharing it."""

import os
import shutil
import socket
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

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
from neuroevo.executors.cluster import ray_executor
from neuroevo.executors.cluster.actor_pool import Claim, fair_shares

MATCH = "match", "--team", "jude", "--ray"


def read_until(process, text):
    for line in process.stderr:
        if text in line:
            return line
    raise AssertionError(f"the command never said {text!r}")


def test_a_run_on_a_cluster_without_workers_asks_for_what_it_can_use_and_gives_it_back(
    unbroken_run, tmp_path
):
    with loopback_cluster(head_cpus=0) as cluster:
        process = start(
            "evolve", "quick", *LONGER, "--out", tmp_path, "--ray", cluster.address, **cluster.token
        )
        read_until(process, "Waiting for a CPU")
        wait_until(lambda: cluster.demand() == (8, 0), process)  # a generation has 8 genomes
        cluster.add_node()
        wait_until(lambda: cluster.demand() == (7, 1), process)
        assert finish(process).code == 0
        wait_until(lambda: cluster.demand() == (0, 0), seconds=20)
    assert outcome_of(tmp_path) == outcome_of(unbroken_run)


def test_two_runs_share_what_a_full_node_leaves(unbroken_run, tmp_path):
    endless, short = tmp_path / "endless", tmp_path / "short"
    with loopback_cluster(head_cpus=0) as cluster:
        cluster.fill_node(cluster.add_node())
        cluster.add_node(cpus=2)
        evolve = "evolve", "quick", *LONGER, "--ray", cluster.address, "--out"
        first = start(*evolve, endless, "--set", "generations=10000", **cluster.token)
        try:
            assert "matches a second" in read_until(first, "of 2 workers busy")
            wait_until(lambda: cluster.demand() == (6, 3), first)
            second = start(*evolve, short, **cluster.token)
            wait_for_generation(short, 1, second)
            with paused(second):
                wait_for_generation(endless, status(endless)["generations_done"] + 2, first)
            assert finish(second).code == 0
        finally:
            first.kill()
        assert "lost" not in finish(first).err
        wait_until(lambda: cluster.demand() == (0, 1), seconds=30)  # even after kill -9
    assert outcome_of(short) == outcome_of(unbroken_run)


@pytest.mark.parametrize(
    ("claims", "shares"),
    [
        ([(8, 99), (0, 99)], [4, 4]),
        ([(8, 99), (0, 1)], [7, 1]),
        ([(9, 99), (0, 2), (0, 99)], [4, 2, 3]),
        ([(1, 99), (0, 99)], [1, 0]),
    ],
)
def test_shares_are_max_min_fair(claims, shares):
    assert list(fair_shares({str(run): Claim(*each) for run, each in enumerate(claims)}).values()) == shares


@given(st.dictionaries(st.text("abc"), st.builds(Claim, st.integers(0, 50), st.integers(1, 50)), min_size=1))
def test_fair_shares_keep_the_cpus_and_are_stable(claims):
    shares = fair_shares(claims)
    assert sum(shares.values()) == sum(each.held for each in claims.values())
    assert fair_shares({run: Claim(shares[run], each.wanted) for run, each in claims.items()}) == shares


def test_wrong_tokens_then_no_workers_then_wrong_nodes_then_no_head(unbroken_run, tmp_path, monkeypatch):
    other = shutil.copytree(Path(arena.__file__).parent, tmp_path / "other/arena")
    with (other / "__init__.py").open("a") as file:
        file.write("import shapely; shapely.geos_version_string = '3.0.0'")
    shutil.copytree(Path(arena.__file__).parents[1] / "neuroevo", other.with_name("neuroevo"))
    run = tmp_path / "run"
    monkeypatch.chdir(tmp_path)
    with loopback_cluster(head_cpus=0) as cluster:
        join = "evolve", "quick", *LONGER, "--out", run, "--ray", cluster.address
        for environment, advice in [
            ({"HOME": str(tmp_path)}, "token is missing or wrong"),
            ({"RAY_AUTH_TOKEN": "wrong"}, "token is missing or wrong"),
            ({"RAY_AUTH_MODE": "disabled"}, "RAY_AUTH_MODE turns tokens off here"),
        ]:
            with mock.patch.dict(os.environ, environment):
                outcome = neuroevo(*join)
            assert (outcome.code, advice in outcome.err) == (1, True), outcome
        with (
            mock.patch.dict(os.environ, cluster.token),
            mock.patch.object(ray_executor, "VACANCY_SECONDS", 1),
        ):
            outcome = neuroevo(*join)
        assert (outcome.code, "No workers on the Ray cluster" in outcome.err) == (1, True), outcome

        stranger = cluster.add_node(PYTHONPATH=str(other.parent))
        outcome = finish(start(*join, **cluster.token))
        assert f"id {stranger[:8]}) is refused: it has GEOS 3.0.0" in outcome.err
        assert (outcome.code, run.exists()) == (1, False)

        cluster.add_node()
        process = start(*join, **cluster.token)
        wait_for_generation(run, 1, process)
        with paused(process):
            wait_until(lambda: cluster.demand() == (0, 1))  # it asks for no more like the stranger
            helpers = descendants(process)
            cluster.kill_node(None)
        outcome = finish(process)
        assert outcome.code == 1
        assert "Lost the Ray cluster" in outcome.err
        assert "resume" in outcome.err
        assert_all_end(helpers)
    assert neuroevo("resume", run, "--workers", 1).code == 0
    assert outcome_of(run) == outcome_of(unbroken_run)


def test_an_empty_folder_in_a_jobs_working_folder_is_refused(tmp_path):
    (out := tmp_path / "runtime_resources/working_dir_files/out").mkdir(parents=True)
    outcome = neuroevo("evolve", "quick", "--out", out)
    assert (outcome.code, "which Ray deletes" in outcome.err) == (2, True), outcome


def match_with_workers_that(when_asked_where, folder, monkeypatch):
    (folder / "sitecustomize.py").write_text(
        "import os, sys, time\n"
        "if sys.orig_argv[1:] and 'default_worker' in ' '.join(sys.orig_argv[:3]):\n"
        "    import ray\n"
        "    def context(usual=ray.get_runtime_context):\n"
        f"        {when_asked_where}\n"
        "        return usual()\n"
        "    ray.get_runtime_context = context\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(folder))
    monkeypatch.setattr(ray_executor, "VACANCY_SECONDS", 240)
    return neuroevo("match", "--team", "jude", "--ray", "local", "--workers", 1)


def test_workers_that_die_before_they_say_where_they_are(tmp_path, monkeypatch):
    outcome = match_with_workers_that("os._exit(1)", tmp_path, monkeypatch)
    assert (outcome.code, "keep failing as they start" in outcome.err) == (1, True), outcome


def test_a_worker_that_never_says_where_it_is_is_replaced(tmp_path, monkeypatch):
    mark = str(tmp_path / "hung")
    hang_once = f"os.path.exists({mark!r}) or os.mkdir({mark!r}) or time.sleep(1000)"
    outcome = match_with_workers_that(hang_once, tmp_path, monkeypatch)
    assert (outcome.code, Path(mark).exists()) == (0, True), outcome


@pytest.mark.parametrize(
    ("address", "advice"),
    [
        ("ray://127.0.0.1:1", "Ray Client"),
        ("HTTPS://127.0.0.1:1", "dashboard"),
        ("127.0.0.1", "HOST:PORT"),
        ("127.0.0.1:99999", "HOST:PORT"),
    ],
)
def test_an_address_that_is_no_heads(address, advice, monkeypatch):
    assert advice in refusal(*MATCH, address)
    monkeypatch.setenv("RAY_ADDRESS", address)
    assert "RAY_ADDRESS is" in refusal(*MATCH, "auto")
    assert advice in refusal(*MATCH, "auto")


def test_an_address_where_no_head_answers(monkeypatch):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        assert f"Nothing answers at {address}" in neuroevo(*MATCH, address).err
        ours.listen()  # something is there now, but it is not Ray
        monkeypatch.setattr(ray_executor, "CONNECT_SECONDS", 2)
        monkeypatch.setenv("RAY_AUTH_TOKEN", "any")
        outcome = neuroevo(*MATCH, address)
    assert (outcome.code, f"No answer from the Ray cluster at {address} in 2 s" in outcome.err) == (1, True)
