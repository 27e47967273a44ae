"""Measure the figures of docs/performance.md, and print them as its tables. Run nothing else meanwhile.

python scripts/benchmark.py [SECTION]...
"""

import platform
import re
import sys
from pathlib import Path

from benchmark_commands import generations, start_up
from benchmark_driver import serial
from benchmark_engine import engines, networks, sizes, vectors
from benchmark_learning import duellist
from benchmark_native import doom, native
from benchmark_peer import peer
from benchmark_ray import ray
from benchmark_workers import evaluator, memory, throughput
from neuroevo.executors.factory import usable_cores

SECTIONS = {
    each.__name__: each
    for each in (
        engines,
        peer,
        networks,
        vectors,
        sizes,
        generations,
        duellist,
        start_up,
        throughput,
        ray,
        evaluator,
        serial,
        memory,
        native,
        doom,
    )
}


def processor() -> str:
    details = Path("/proc/cpuinfo")
    if not details.exists():
        return platform.processor() or platform.machine()
    text = details.read_text()
    facts = [
        re.search(rf"^{key}\s*: (.*)", text, re.MULTILINE) for key in ("model name", "cpu family", "model")
    ]
    vectors = [name for name in ("avx512f", "avx2", "asimd") if re.search(rf"\b{name}\b", text)]
    return " / ".join([*(fact[1] for fact in facts if fact), *vectors[:1]])


if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(SECTIONS):
        sys.exit(f"{__doc__}\nThe sections are: {', '.join(SECTIONS)}.")
    print(f"{processor()}, {usable_cores()} cores, Python {platform.python_version()}\n")
    for name in sys.argv[1:] or SECTIONS:
        SECTIONS[name]()
