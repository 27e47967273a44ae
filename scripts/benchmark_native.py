"""What a decision costs in the native library, and a match in Doom."""

import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import neuroevo
from measuring import table

ROUNDS = 9


def native() -> None:
    def row(bot: str) -> list[str]:
        with tempfile.TemporaryDirectory() as scratch:
            folder = neuroevo.export(bot, Path(scratch), native=True, map="foundry")
            subprocess.run(["cc", "-O2", "example.c", "-L.", "-lneuroevo_bot"], cwd=folder, check=True)
            said = (subprocess.check_output("./a.out", cwd=folder, text=True) for _ in range(ROUNDS))
            costs = [float(re.findall(r"([\d.]+) microseconds", each)[0]) for each in said]
            size = (folder / "libneuroevo_bot.so").stat().st_size
        return [f"`{bot}`", f"{statistics.median(costs):.1f}", f"{size / 1e6:.1f}"]

    table(
        ["Bot", "µs a decision", "Library, MB"], map(row, ["jude", "duellist", "companion", "ace", "wingman"])
    )


def doom() -> None:
    def seconds(matches: int) -> float:
        began = time.perf_counter()
        neuroevo.match("duellist", engine="doom", matches=matches, workers=1)
        return (time.perf_counter() - began) / matches

    seconds(1)  # loads the compiled code
    table(["Seconds for a match in Doom"], [[f"{seconds(ROUNDS):.1f}"]])
