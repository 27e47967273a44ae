"""Separate hosts on one switch. Each has its own network, processes and name, and no route leads out."""

import contextlib
import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from arena import cache_root

SUBNET = "10.99.0"
UNTIL_CLOSED = ["bash", "-c", "echo; read"]  # so it ends with the test, however that ends
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}


def can_make_hosts():
    probe = "unshare --user --map-root-user --net --pid --fork --mount-proc ip link add name a type bridge"
    return subprocess.run(probe, shell=True, capture_output=True).returncode == 0


class Host:
    def __init__(self, on_switch, number, home):
        self.address, self.home = f"{SUBNET}.{number}", home
        own = "unshare", "--net", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"
        self._keeper = subprocess.Popen([*on_switch, *own, *UNTIL_CLOSED], **PIPES)
        self._keeper.stdout.readline()
        (self._first,) = psutil.Process(self._keeper.pid).children()
        self._started = []
        cable = f"ip link add to{number} type veth peer name eth0 netns {self._first.pid}"
        subprocess.run(
            [*on_switch, "sh", "-c", f"{cable} && ip link set to{number} master hub up"], check=True
        )
        (home / "hosts").write_text(f"127.0.0.1 localhost\n{self.address} host{number}\n")
        wiring = f"""
            ip address add {self.address}/24 dev eth0; ip link set eth0 up; ip link set lo up
            hostname host{number}; mount --bind hosts /etc/hosts
        """
        assert self.start(wiring).wait() == 0

    def start(self, script, **environment):
        """As typed in a new terminal there."""
        enter = (
            "nsenter",
            f"--target={self._first.pid}",
            "--preserve-credentials",
            "-U",
            "-n",
            "-u",
            "-p",
            "-m",
        )
        environment |= {
            "HOME": str(self.home),
            "RAY_TMPDIR": str(self.home),
            "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
            "NEUROEVO_CACHE": str(cache_root()),
        }
        process = subprocess.Popen(
            [*enter, "bash", "-ec", f"cd; {script}"],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | environment,
            start_new_session=True,
        )
        self._started.append(process)
        return process

    def cut_power(self):
        """All its processes end with its first."""
        with contextlib.suppress(psutil.NoSuchProcess):
            self._first.kill()
        for process in *self._started, self._keeper:
            process.kill()
            process.communicate()
        self._started.clear()


@contextlib.contextmanager
def network():
    """Gives a function that adds a host. It may be given the disk of an earlier one."""
    with contextlib.ExitStack() as stack:
        # Ray's sockets live deep in its folder, and their paths must be short.
        disks = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp", prefix="ne")))
        own = "unshare", "--user", "--map-root-user", "--net"
        switch = stack.enter_context(subprocess.Popen([*own, *UNTIL_CLOSED], **PIPES))
        switch.stdout.readline()
        on_switch = "nsenter", f"--target={switch.pid}", "--preserve-credentials", "-U", "-n"
        subprocess.run([*on_switch, "ip", "link", "add", "name", "hub", "up", "type", "bridge"], check=True)
        numbers = itertools.count(1)

        def add_host(home=None):
            number = next(numbers)
            home = home or disks / str(number)
            home.mkdir(exist_ok=True)
            host = Host(on_switch, number, home)
            stack.callback(host.cut_power)
            return host

        yield add_host
