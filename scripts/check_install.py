"""Install the project into an empty environment outside the checkout, make that read-only, and use it.

    python scripts/check_install.py [wheel|git]

`git` installs the last commit, from this checkout's URL. The libraries are the pinned ones, but for Ray: the
tests have the newest that we accept, so this takes the oldest.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SMALL = [
    "population=4",
    "generations=2",
    "trials=2",
    "curve.matches=4",
    "finals={matches=4, report_matches=4}",
]
COMMANDS = [
    ["init", "mine"],
    ["evolve", "teammate", *(f"--set={setting}" for setting in SMALL), "--out", "my run é"],
    ["report", "my run é"],
    ["export", "my run é", "--out", "champion.py"],
    ["compare", "jude", "my run é", "--matches", "8", "--workers", "1", "--out", "comparison"],
    ["replay", "my run é", "--seconds", "5", "--out", "replay.html"],
]
MATCH = ["match", "--team", "ethan", "--matches", "4", "--seconds", "20", "--workers", "1", "--json"]
PRODUCTS = [
    "mine/level.toml",
    "my run é/report/report.html",
    "champion.py",
    "comparison/report.html",
    "replay.html",
]


def check(source: str, folder: Path) -> None:
    environment, worker = folder / "environment", folder / "desk"
    programs = environment / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)

    def pip(*words: str | Path) -> None:
        subprocess.run([programs / "python", "-m", "pip", "--quiet", *words], check=True)

    def neuroevo(*words: str) -> bytes:
        return subprocess.check_output([programs / "neuroevo", *words], cwd=worker)

    (oldest_ray,) = re.findall(r'"ray>=([\d.]+)', (ROOT / "pyproject.toml").read_text())
    pins = folder / "pins.txt"
    pins.write_text(re.sub(r"(?m)^ray==.*\n", "", (ROOT / "requirements.txt").read_text()))
    project: str | Path = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        pip("wheel", "--no-deps", "--wheel-dir", folder, ROOT)
        project = next(folder.glob("*.whl"))
    pip("install", "--constraint", pins, project, f"ray=={oldest_ray}")

    installed = _files_in(environment)
    for path in installed:
        path.chmod(path.stat().st_mode & ~0o222)
    worker.mkdir()
    for words in COMMANDS:
        neuroevo(*words)
    if neuroevo(*MATCH, "--ray", "local") != neuroevo(*MATCH):
        sys.exit(f"Ray {oldest_ray} gave other results than one process.")
    if missing := [name for name in PRODUCTS if not (worker / name).is_file()]:
        sys.exit(f"The commands did not write {missing}.")
    if written := _files_in(environment).items() - installed.items():  # root can write to anything
        sys.exit(f"The commands wrote into the environment: {sorted(written)[:5]}")
    print(f"The {source} install works, with Ray {oldest_ray}.")


def _files_in(folder: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if not path.is_symlink()}


if __name__ == "__main__":
    if sys.argv[1:] not in ([], ["wheel"], ["git"]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        check(sys.argv[1] if sys.argv[1:] else "wheel", Path(scratch))
