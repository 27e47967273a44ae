"""What the release answers to a program, which must use every command, flag, field and name in its manual."""

import inspect
import json
import re
from typing import Any

import neuroevo
from released import program
from released.making.release import OUT, TREE
from released.surface import TYPED, write


def unused(given: dict[str, Any]) -> list[str]:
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
    tables = "\n".join(re.findall(r"(?m)^\|.*", manual[manual.index("## JSON") : manual.index("## Stored")]))
    named = set(re.findall(r"\b[a-z]\w+", " ".join(re.findall("`(.+?)`", tables))))
    missing += sorted(named - set(re.findall(r"\w+", source + json.dumps(given))))
    return missing + [name for name in neuroevo.__all__ if f"package.{name}" not in source]


def main() -> None:
    given = {}
    for release, steps in program.ADDED.items():
        given |= {step.__name__: program.take(step.__name__) for step in steps}
        if release == OUT.name:
            break
    write(OUT / "program.json", given)
    if missing := unused(given):
        raise SystemExit(f"Use {missing} in tests/released/program.py.")


if __name__ == "__main__":
    main()
