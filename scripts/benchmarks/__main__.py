"""Measure the figures of docs/performance.md. Run nothing else meanwhile."""

import argparse
import platform
import re
from pathlib import Path

from neuroevo.executors.factory import usable_cores
from scripts.benchmarks import commands, engine, interfaces, pages, peers, workers
from scripts.sections import read_command_line

SECTIONS = {
    section.__name__: section
    for module in (engine, peers, commands, interfaces, workers, pages)
    for section in module.SECTIONS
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


parser = argparse.ArgumentParser("python -m scripts.benchmarks", description=__doc__)
sections, given = read_command_line(parser, SECTIONS)
print(f"{processor()}, {usable_cores()} cores, Python {platform.python_version()}\n")
for section in sections:
    section(given.trial)
