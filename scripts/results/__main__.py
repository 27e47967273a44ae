"""Measure the figures of docs/results.md. Runs are kept in runs/results, and used again."""

import argparse
import tempfile
from pathlib import Path

from scripts.results import (
    champions,
    checks,
    coop,
    evolution,
    godot,
    learners,
    learning,
    manners,
    papers,
    scott,
)
from scripts.results.lab import Lab
from scripts.sections import ROOT, read_command_line

SECTIONS = {
    section.__name__: section
    for module in (champions, coop, godot, manners, papers, scott, learning, learners, evolution, checks)
    for section in module.SECTIONS
}

parser = argparse.ArgumentParser("python -m scripts.results", description=__doc__)
parser.add_argument("--workers", type=int, help="by default, one for each core")
sections, given = read_command_line(parser, SECTIONS)
with tempfile.TemporaryDirectory() as scratch:
    if given.trial:
        lab = Lab(given.workers, trial=True, runs=Path(scratch), pictures=Path(scratch))
    else:
        lab = Lab(given.workers, trial=False, runs=ROOT / "runs" / "results", pictures=ROOT / "docs")
    for section in sections:
        section(lab)
