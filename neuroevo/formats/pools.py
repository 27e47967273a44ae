"""Separate runs, or bots, that count as the repeats of one method."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from arena import Bot, InputError, shorten
from neuroevo.formats.catalog import typed_path
from neuroevo.formats.run.groups import MAX_RUNS


class Pool(NamedTuple):
    name: str
    members: Sequence[str | Bot]

    def check(self, names: Sequence[str], identities: Sequence[object]) -> None:
        """Of its runs, once folders are opened. One that counted twice would narrow every interval."""
        if not 1 <= len(names) <= MAX_RUNS:
            raise self.error(f"a method has 1 to {MAX_RUNS} runs, not {len(names)}.")
        for place, each in enumerate(identities):
            if (first := identities.index(each)) < place:
                same = f"{names[first]} and {names[place]} are the same, as runs with one seed are"
                raise self.error(f"{same}. Leave one out.")

    def error(self, problem: str) -> InputError:
        return InputError(f"{shorten(self.name)}: {problem}")


def pooled_or_not(text: str) -> Pool | str:
    """`NAME=RUN,RUN...`, unless a file or a folder has that very name."""
    name, _, listed = text.partition("=")
    if not name.strip() or "," not in listed or os.path.lexists(typed_path(text)):
        return text
    return Pool(name.strip(), [each.strip() for each in listed.split(",") if each.strip()])
