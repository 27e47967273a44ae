"""A folder of runs: the repeats of one experiment, or a sweep, with a folder of repeats for each value."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field

from arena import Settings, format_up_to
from neuroevo.storage.catalog import MAX_RUNS
from neuroevo.storage.documents import Document
from neuroevo.storage.outputs import write_json
from neuroevo.storage.run_folder import RunFolder, holds

FORMAT = 1

_FolderName = Annotated[str, Field(pattern=r"^\w[^/\\:]*$", max_length=200)]


class GroupFile(Settings):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    members: Annotated[tuple[_FolderName, ...], Field(min_length=1, max_length=MAX_RUNS)]


@dataclass(frozen=True)
class GroupFolder:
    path: Path

    @property
    def exists(self) -> bool:
        return holds(self.path, "group.json")

    def members(self) -> list[Path]:
        file = Document.from_json(self.path / "group.json").validate(GroupFile)
        return [self.path / name for name in file.members]

    def write(self, members: list[Path]) -> None:
        file = GroupFile(members=tuple(path.name for path in members))
        write_json(self.path / "group.json", file.model_dump(mode="json"))


def holds_runs(path: Path) -> bool:
    return RunFolder(path).exists or GroupFolder(path).exists


def runs_in(path: Path, depth: int = 2) -> list[RunFolder]:
    """The run at `path`, or all the runs of the group there."""
    if depth and (group := GroupFolder(path)).exists:
        return [run for member in group.members() for run in runs_in(member, depth - 1)]
    return [RunFolder.open(path)]


def methods_in(path: Path) -> dict[str, list[RunFolder]]:
    """A run or a folder of repeats is one method, and a sweep has one for each value."""
    members = GroupFolder(path).members() if GroupFolder(path).exists else []
    swept = [member for member in members if GroupFolder(member).exists]
    return {folder.resolve().name: runs_in(folder) for folder in swept or [path]}


def distinct(names: Sequence[str]) -> list[str]:
    """The names, with numbers after those that would be the same in any letter case."""
    taken: dict[str, str] = {}
    for name in names:
        numbered = (f"{name}-{number}" for number in itertools.count(2))
        unused = (each for each in numbered if each.lower() not in taken and each not in names)
        free = next(unused) if name.lower() in taken else name
        taken[free.lower()] = free
    return list(taken.values())
