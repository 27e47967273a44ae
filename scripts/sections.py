"""What the results and the benchmarks share: a command line of sections, which print Markdown tables."""

import argparse
import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parents[1]
SHARED_MAPS = ROOT.parent / "shared" / "maps"
FRESH = 1_000_000  # no run trains or chooses on the seeds from here on

Section = TypeVar("Section")


def read_command_line(
    parser: argparse.ArgumentParser, sections: dict[str, Section]
) -> tuple[list[Section], argparse.Namespace]:
    """The sections to run, and the options."""
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"of {', '.join(sections)}")
    parser.add_argument("--trial", action="store_true", help="only check that they run, at a tiny size")
    given = parser.parse_args()
    if strange := [name for name in given.sections if name not in sections]:
        parser.error(f"there is no section {strange[0]}. The sections are: {', '.join(sections)}.")
    return [sections[name] for name in given.sections or sections], given


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in itertools.chain([headings, ["---"] * len(headings)], rows):
        print(f"| {' | '.join(row)} |", flush=True)
    print()
