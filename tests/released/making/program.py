"""What the release answers to a program, which must use every command, flag and Python name in its manual."""

import contextlib
import inspect
import re
import shutil
import tempfile

import neuroevo
from released import program
from released.making.release import OUT, TREE, write
from released.surface import TYPED


def unused() -> list[str]:
    manual = (TREE / "docs/interface.md").read_text()
    missing = []
    for usage in re.split(r"(?m)^neuroevo ", manual.split("```")[1])[1:]:
        command = re.findall("^[a-z ]+", usage)[0].split()
        typed = {word for words in TYPED if words[: len(command)] == command for word in words}
        missing += [
            f"{command[-1]} {word}"
            for word in (command[0], *re.findall("--[a-z-]+", usage))
            if word not in typed
        ]
    source = inspect.getsource(program)
    return missing + [name for name in neuroevo.__all__ if f"package.{name}" not in source]


def main() -> None:
    given = {}
    for step in program.STEPS:
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            shutil.copytree(OUT / "stored", ".", dirs_exist_ok=True)
            given[step] = program.take(step)
    if missing := unused():
        raise SystemExit(f"Use {missing} in tests/released/program.py.")
    write("program.json", given)


if __name__ == "__main__":
    main()
