"""The steps of docs/cluster.md, typed on separate hosts, and its Slurm script among stand-ins."""

import os
import re
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from commandline import LONGER, finish, neuroevo, outcome_of, status, wait_until
from hosts import can_make_hosts, network

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/cluster.md").read_text("utf-8")
_, QUIETEN, START_HEAD, JOIN, EVOLVE, SUBMIT, *_ = re.findall(r"(?s)```sh\n(.*?)\s*```", PAGE)
SIZES = {
    "quick": LONGER,
    "tactics": [*LONGER, "--set", "trials=1", "--set", "strategy.pairs=8", "--set", "curve.matches=4"],
}
STAND_INS = {
    "hostname": "echo 127.0.0.1",
    "scontrol": "true",
    # As from Slurm 23.11: CPUs for each task, once inherited, overrule --whole.
    "srun": """
        cpus=${SRUN_CPUS_PER_TASK:-${SLURM_CPUS_PER_TASK:-${SLURM_TRES_PER_TASK#cpu:}}}
        SLURM_CPUS_ON_NODE=${cpus:-32} exec "${@: -3}"
    """,
    "ray": """
        [[ $* == *--head* ]] && echo 127.0.0.1:1 >~/ray_current_cluster || echo "$*" >node
        exec sleep 60
    """,
    "neuroevo": """
        [[ $1 == status ]] && exec echo {}
        for _ in {1..600}; do [[ -s node ]] || sleep 0.1; done
        echo "$* at $RAY_ADDRESS" >driver
        exit 7
    """,
}


def test_a_slurm_job_uses_whole_nodes_and_suggests_no_address_that_ends_with_it(tmp_path):
    for name, script in STAND_INS.items():
        (tmp_path / name).write_text(f"#!/bin/bash\n{script}")
        (tmp_path / name).chmod(0o755)
    job = {"SLURM_JOB_ID": "1", "SLURM_JOB_NUM_NODES": "1", "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    job |= {"SLURM_CPUS_PER_TASK": "4", "SLURM_TRES_PER_TASK": "cpu:4"}  # --ntasks-per-node 8 -c 4
    command = ROOT / "examples/cluster/slurm.sh", "run", "ace"
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | job, capture_output=True, timeout=120)
    assert (done.returncode, b"submit this job again" in done.stderr) == (7, True), done
    assert "--num-cpus 32 " in (tmp_path / "node").read_text()
    assert (tmp_path / "driver").read_text() == "evolve ace --out run --ray auto at 127.0.0.1:1\n"


def start_ray(host, step, head, cpus):
    typed = f"{QUIETEN}\n{step}".replace("HEAD", head.address)
    process = host.start(typed, RAY_OVERRIDE_RESOURCES=f'{{"CPU": {cpus}}}', PYTHONUNBUFFERED="1")
    assert any("Ray runtime started" in line for line in process.stdout), finish(process)


def join(node, head):
    shutil.copytree(head.home / ".ray", node.home / ".ray")
    start_ray(node, JOIN, head, cpus=2)
    return node


def done(run):
    return status(run)["generations_done"] if (run / "run.json").exists() else 0


def advance(commands):
    """Two more generations of each. They are then held still, so that they cannot finish meanwhile."""
    goals = {run: done(run) + 2 for run in commands}
    for process in commands.values():
        os.killpg(process.pid, signal.SIGCONT)

    def all_there():
        for run in list(goals):
            assert commands[run].poll() is None, finish(commands[run])
            if done(run) >= goals[run]:
                os.killpg(commands[run].pid, signal.SIGSTOP)
                del goals[run]
        return not goals

    wait_until(all_there)


def test_a_node_joins_late_one_is_killed_and_then_the_head(unbroken_run, tmp_path):
    if not can_make_hosts():
        pytest.skip("this machine allows no namespaces of one's own, or lacks `ip`")
    assert neuroevo("evolve", "tactics", *SIZES["tactics"], "--out", tmp_path, "--workers", 1).code == 0
    with network() as add_host:
        head = add_host()
        lost = finish(head.start(EVOLVE))
        assert (lost.code, "there is none. Join one" in lost.err) == (1, True), lost
        start_ray(head, START_HEAD, head, cpus=0)
        first = join(add_host(), head)
        runs = {name: head.home / "runs" / name for name in SIZES}
        typed = {name: EVOLVE.replace("tactics", name).replace("far", name) for name in SIZES}
        commands = {
            run: head.start(f"{typed[name]} {shlex.join(SIZES[name])} --workers 1")
            for name, run in runs.items()
        }
        advance(commands)
        join(add_host(), head)
        first.cut_power()
        advance(commands)
        head.cut_power()
        assert not any(status(run)["finished"] for run in runs.values())

        head = add_host(head.home)
        start_ray(head, START_HEAD, head, cpus=0)
        node = join(add_host(), head)
        job = head.start(SUBMIT.replace("/data/runs/far", str(runs["tactics"])))
        resumed = node.start(
            f"neuroevo resume {runs['quick']} --ray auto", RAY_ADDRESS=f"{head.address}:6379"
        )
        for outcome in finish(resumed), finish(job):
            assert (outcome.code, f"({node.address}, id" in outcome.out + outcome.err) == (0, True), outcome
        doomed = finish(head.start(SUBMIT.split(" -- ")[0] + " --working-dir runs -- neuroevo evolve"))
        assert "Ray job's working folder" in doomed.out, doomed
        assert outcome_of(runs["quick"]) == outcome_of(unbroken_run)
        assert outcome_of(runs["tactics"]) == outcome_of(tmp_path)
