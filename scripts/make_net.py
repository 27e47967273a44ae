"""Make tests/released/COMMIT with that commit's own code: python scripts/make_net.py COMMIT [PART]..."""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PARTS = "stored", "uses", "settings", "program"


def git(*words: str) -> bytes:
    return subprocess.run(["git", *words], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("parts", nargs="*", metavar="part", help=f"Of {', '.join(PARTS)}. All by default.")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()!r}")
    # Started in the background, it would pass on that Ctrl-C is ignored, and no server could be stopped.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    commit = git("rev-parse", "--short=7", f"{given.commit}^{{commit}}").decode().strip()
    out = ROOT / "tests/released" / commit
    out.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch, "release")
        tree.mkdir()
        subprocess.run(["tar", "-x", "-C", tree], input=git("archive", commit), check=True)
        paths = os.pathsep.join(map(str, [tree, ROOT / "tests"]))
        environment = os.environ | {"PYTHONPATH": paths}
        for part in given.parts or PARTS:
            print(f"Making the {part} of {commit}", flush=True)
            work = Path(scratch, part)
            work.mkdir()
            command = [sys.executable, "-m", f"released.making.{part}", str(tree), str(out)]
            if subprocess.run(command, cwd=work, env=environment, check=False).returncode:
                sys.exit(f"The {part} could not be made.")


if __name__ == "__main__":
    main()
