"""A person's inputs, tick by tick. As a match is a function of them, it can go on after a crash."""

import json
from contextlib import suppress
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter

from arena import MAX_WEAPONS
from neuroevo.formats.writing import naming_the_file, write_text
from neuroevo.web.person import Input

_INPUTS = TypeAdapter(Input, config=ConfigDict(allow_inf_nan=False))


def read_inputs(path: Path) -> list[Input]:
    """Up to the first line that a crash tore. The file is cut there too, so that it can grow again."""
    inputs = []
    with suppress(FileNotFoundError, ValueError), path.open("rb") as file:
        for given in map(_INPUTS.validate_json, file):
            if given.weapon not in range(MAX_WEAPONS) or max(map(abs, given[:4])) > 1:
                break
            inputs.append(given)
    write_text(path, "".join(map(_line, inputs)))
    return inputs


def add_input(path: Path, given: Input) -> None:
    with naming_the_file(path), path.open("a", encoding="utf-8") as file:
        file.write(_line(given))


def _line(given: Input) -> str:
    """Without the newer fields that it does not need, so that most lines keep their first format."""
    return json.dumps(given if given.order else given[:-1] if given.reload else given[:-2]) + "\n"
