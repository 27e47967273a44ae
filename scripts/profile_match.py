"""Where a match's time goes, by module and by function.

    python -m scripts.profile_match [--team ethan,ethan] [--against native,native] [--map MAP] [--lines]

It needs Linux's `perf` and `llvm-symbolizer`. The arena is compiled once more, with debugging information,
by which each sample is traced back through the functions that were inlined.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numba
from numba.core import lowering

import arena
from arena.bots.generator import LIBRARY
from arena.sim.match import Setup, play
from arena.sim.tick import advance
from neuroevo.api.values import as_team, describe_match
from scripts.sections import table

ARENA = Path(arena.__file__).parent
ROWS = 40


class Place(NamedTuple):
    module: str
    function: str
    line: int


def sample_addresses(setup: Setup, matches: int, folder: Path) -> Counter[int]:
    data = folder / "perf.data"
    options = f"--quiet --event cpu-clock --freq 10000 --pid {os.getpid()}".split()
    with subprocess.Popen(["perf", "record", *options, "--output", data]) as perf:
        play(setup, range(matches))
        perf.terminate()
    listed = subprocess.check_output(["perf", "script", "--fields", "ip", "--input", data], text=True)
    return Counter(int(address, 16) for address in listed.split())


def call_stacks(addresses: Counter[int], folder: Path) -> list[tuple[list[Place], int]]:
    """Each with its samples, innermost call first. A stack ends at the first call that was not inlined."""
    (tick,) = advance._machine_code.overloads.values()
    door, action, rest = tick.fndesc.mangled_name, LIBRARY.names[0], addresses.copy()
    stacks = [
        *_stacks(
            rest,
            folder,
            tick.library._get_compiled_object(),
            door,
            tick.library.get_pointer_to_function(door),
        ),
        *_stacks(rest, folder, LIBRARY._built.called, action, LIBRARY._engine.get_function_address(action)),
    ]
    return [*stacks, ([Place("generated code and Python", "", 0)], rest.total())]


def _stacks(
    addresses: Counter[int], folder: Path, code: bytes, name: str, address: int
) -> list[tuple[list[Place], int]]:
    """It takes from `addresses` those in that code, which has the function of that name at that address."""
    (path := folder / "code.o").write_bytes(code)
    listed = subprocess.check_output(["nm", "--format=posix", "--radix=d", path], text=True).splitlines()
    spans = {each[0]: (int(each[2]), int(each[3])) for each in map(str.split, listed) if each[1] in "Tt"}
    start, size = address - spans[name][0], max(map(sum, spans.values()))
    inside = {each - start: addresses.pop(each) for each in list(addresses) if 0 <= each - start < size}
    command = ["llvm-symbolizer", "--output-style=JSON", "--functions=short", "--obj", str(path)]
    answers = subprocess.check_output(command, input="\n".join(map(hex, inside)), text=True).splitlines()
    return [
        (_places(json.loads(answer)["Symbol"]), count)
        for answer, count in zip(answers, inside.values(), strict=True)
    ]


def _places(frames: list[dict[str, str]]) -> list[Place]:
    """Arithmetic from `jit` counts for whoever asked for it."""
    paths = ((Path(frame["FileName"]), frame) for frame in frames)
    return [
        Place(path.relative_to(ARENA).as_posix(), frame["FunctionName"], int(frame["Line"]))
        for path, frame in paths
        if path.is_relative_to(ARENA) and path.parent.name != "jit"
    ] or [Place("elsewhere", "", 0)]


def show(stacks: list[tuple[list[Place], int]], lines: bool) -> None:
    modules, functions, places = Counter[str](), Counter[str](), Counter[str]()
    for stack, count in stacks:
        modules[stack[0].module] += count
        functions.update({f"{place.module} {place.function}": count for place in stack})
        places.update({f"{place.module}:{place.line} {place.function}": count for place in stack})
    tables = {"Module": modules, "Function, with what is inlined into it": functions}
    for heading, counts in (tables | {"Line, likewise": places} if lines else tables).items():
        shown = counts.most_common(ROWS * (4 if counts is places else 1))
        table([heading, "Share"], ([f"`{name}`", f"{count / modules.total():.1%}"] for name, count in shown))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--team", default="ethan,ethan")
    parser.add_argument("--against", default="native,native")
    parser.add_argument("--map")
    parser.add_argument("--mode")
    parser.add_argument("--matches", type=int, default=2000)
    parser.add_argument("--lines", action="store_true", help="list single lines too")
    given = parser.parse_args()
    numba.config.DEBUGINFO_DEFAULT = 1
    # Numba's own fails on a function that has only a docstring.
    lowering.get_func_body_first_lineno = lambda function: function.__code__.co_firstlineno
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NEUROEVO_CACHE"] = folder
        team = as_team("team", given.team.split(","))
        spec = describe_match(team, against=given.against.split(","), map=given.map, mode=given.mode)
        setup = spec.setup(team)
        play(setup, [0])
        show(call_stacks(sample_addresses(setup, given.matches, Path(folder)), Path(folder)), given.lines)


if __name__ == "__main__":
    main()
