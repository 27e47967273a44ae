"""Take examples/cluster/slurm.sh through pre-emption and the time limit, on a real Slurm of one node.

    apt-get install slurmctld slurmd slurm-client munge iproute2
    python scripts/check_slurm.py

It needs root, `neuroevo` and `ray` on the path, and about ten minutes. Slurm and Ray live in namespaces of
their own, with no route out, and end with this script.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from neuroevo.storage.run_folder import RunFolder

SCRIPT = str(Path(__file__).resolve().parents[1] / "examples" / "cluster" / "slurm.sh")
NAMESPACES = ["unshare", "--net", "--uts", "--pid", "--mount-proc", "--kill-child"]
SMALL = ["population=8", "trials=4", "finals.matches=4", "finals.report_matches=4"]
LONG = [*SMALL, "generations=200"]  # it must outlast the 30 s between Slurm's looks at time limits
SHORT = [*SMALL, "generations=3"]
CONFIG = """
ClusterName=check
SlurmctldHost=node
AuthInfo=socket={folder}/munge.socket,cred_expire=10  # a requeued job waits that long
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=2
SlurmdParameters=config_overrides
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
NodeName=node CPUs=2
PartitionName=usual Nodes=ALL PriorityTier=1 Default=YES
PartitionName=urgent Nodes=ALL PriorityTier=2
"""


def run(*words: str) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def wait_until(what: str, is_true: Callable[[], object], seconds: float = 600) -> None:
    deadline = time.monotonic() + seconds
    while not is_true():
        if time.monotonic() > deadline:
            sys.exit(f"After {seconds} s, it is still not so that {what}.")
        time.sleep(0.5)
    print(f"{time.strftime('%X')} {what}", flush=True)


def start_slurm(folder: Path) -> None:
    (folder / "hosts").write_text("127.0.0.1 localhost\n10.0.0.1 node\n")
    (folder / "slurm.conf").write_text(CONFIG.format(folder=folder))
    os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
    for command in (
        "hostname node",
        "mount --bind hosts /etc/hosts",
        "ip link add near type veth peer name far",
        "ip address add 10.0.0.1/24 dev near",
        *(f"ip link set {link} up" for link in ("lo", "near", "far")),
        "mungekey --keyfile munge.key",
        "mkdir state spool",
    ):
        run(*command.split())
    files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "log", "pid", "seed")]
    run("munged", "--force", f"--socket={folder}/munge.socket", *files)
    for daemon in "slurmctld", "slurmd":
        run(daemon, "-L", str(folder / f"{daemon}.log"))
    wait_until(f"{run('sinfo', '--version')} is up", lambda: run("sinfo", "-h", "-o", "%T") == "idle", 60)


def flags(settings: list[str]) -> list[str]:
    return [word for each in settings for word in ("--set", each)]


def submit(name: str, settings: list[str], *options: str) -> str:
    return run("sbatch", "--parsable", f"--output={name}.out", *options, SCRIPT, name, *flags(settings))


def wait_for_job(what: str, job: str, state: str, *fields: str) -> None:
    wanted = {f"JobState={state}", *fields}
    wait_until(what, lambda: wanted <= set(run("scontrol", "show", "job", job).split()))


def digest(name: str) -> str:
    return str(json.loads(run("neuroevo", "status", name, "--json"))["digest"])


def check_digests(settings: list[str], *names: str) -> None:
    local = f"{names[0]}-local"
    subprocess.run(
        ["neuroevo", "evolve", "quick", "--out", local, *flags(settings)], check=True, capture_output=True
    )
    wait_until(
        f"the digest is the local {digest(local)}", lambda: {*map(digest, names)} == {digest(local)}, 0
    )


def wait_for_progress(name: str) -> None:
    def done() -> int:
        return folder.status().generations_done if folder.exists else 0

    folder = RunFolder(Path(name))
    start = done()
    wait_until(f"the run is past generation {start}", lambda: done() > start)


def check_interruptions() -> None:
    job = submit("broken", LONG, "--time=60")
    for restarts, grace in enumerate([0, 200], start=1):  # in a grace, the job requeues itself
        wait_for_progress("broken")
        run("scontrol", "update", "PartitionName=usual", f"GraceTime={grace}")
        run("sbatch", "--partition=urgent", "--exclusive", "--output=/dev/null", "--wrap=true")
        wait_for_job(f"it was pre-empted, with a grace of {grace} s", job, "PENDING", f"Restarts={restarts}")
    wait_for_progress("broken")
    run("scontrol", "update", f"JobId={job}", "TimeLimit=2")  # so the warning is due
    wait_for_job("it requeued itself at the time limit", job, "PENDING", "Restarts=3")
    run("scontrol", "update", f"JobId={job}", "TimeLimit=60")
    wait_for_job("it completed", job, "COMPLETED")  # Slurm 24.11 first requeues it once more
    check_digests(LONG, "broken")


def check_bad_setting() -> None:
    job = submit("bad", ["trials=0"])
    wait_for_job("a bad setting failed the job", job, "FAILED", "ExitCode=2:0", "Restarts=0")


def check_whole_node() -> None:
    job = submit("whole", SHORT, "--ntasks-per-node=2", "--cpus-per-task=1")
    wait_for_job("a job of two tasks completed", job, "COMPLETED")
    wait_until("Ray had the CPUs of both", lambda: "with 2 CPUs" in Path("whole.out").read_text(), 0)


def check_shared_node() -> None:
    jobs = [submit(name, SHORT) for name in ("one", "two")]
    for state in "RUNNING", "COMPLETED":
        for job in jobs:
            wait_for_job(f"job {job} of two at once is {state}", job, state)
    check_digests(SHORT, "one", "two")


def leftovers() -> set[Path]:
    processes = {each for each in Path("/proc").glob("[0-9]*/cmdline") if is_of_a_job(each)}
    return processes | set(Path("/tmp").glob("neuroevo.*"))


def is_of_a_job(command_line: Path) -> bool:
    try:
        return bool(re.search(rb"/ray/|ray::|bin/(ray|neuroevo)\b", command_line.read_bytes()))
    except OSError:
        return False


def main() -> None:
    if os.getpid() != 1:
        os.execvp("unshare", [*NAMESPACES, sys.executable, __file__])
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        before = leftovers()
        try:
            start_slurm(Path(folder))
            for check in check_bad_setting, check_whole_node, check_shared_node, check_interruptions:
                check()
                wait_until("nothing is left behind", lambda: leftovers() <= before, 10)
        except BaseException:
            for log in sorted([*Path().glob("slurm*.log"), *Path().glob("*.out")]):
                print(f"\n{log}:", *log.read_text().splitlines()[-30:], sep="\n")
            raise


if __name__ == "__main__":
    main()
