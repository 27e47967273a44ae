"""The layout of a run folder, and the parts of it that can be read without loading the engine."""

import csv
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from arena.inputs import Document, InputError, Settings, format_up_to, read_text
from neuroevo.store.files import blaming, write_json, write_text

FORMAT = 1
MAX_TABLE_BYTES = 100_000_000


class Manifest(Settings):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    name: str
    command: str  # makes this run again
    rules_version: int
    libraries: dict[str, str]
    fixed: dict[str, str]  # hashes of the settings and files that cannot change


class Member(Settings):
    id: int
    objectives: dict[str, float]


class Estimate(Settings):
    """A mean, and the bounds of its 95% interval."""

    mean: float
    low: float
    high: float


class Contrast(Settings):
    """One metric of the champion and of Jude, over the same fresh matches."""

    champion: float
    jude: float
    difference: Estimate


class Status(Settings):
    generations_done: int = 0
    generations: int
    finished: bool = False
    matches_played: int = 0
    digest: str | None = None
    champion: int | None = None
    front: tuple[Member, ...] = ()
    against_jude: dict[str, Contrast] = {}  # noqa: RUF012 (pydantic copies it)


def holds(folder: Path, name: str) -> bool:
    return os.path.isfile(folder / name)  # noqa: PTH113 (unlike `Path.is_file`, it takes any typed name)


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @classmethod
    def open(cls, path: Path) -> "RunFolder":
        run = cls(path)
        if not run.exists:
            raise InputError(
                f"{path}: is not a run folder, as it has no run.json. `neuroevo evolve` makes one."
            )
        run.manifest()
        return run

    @property
    def exists(self) -> bool:
        return holds(self.path, "run.json")

    @property
    def experiment_file(self) -> Path:
        return self.path / "experiment.toml"

    @property
    def champion_file(self) -> Path:
        return self.path / "champion.toml"

    @property
    def front_file(self) -> Path:
        return self.path / "front.npz"

    def checkpoint_file(self, generation: int) -> Path:
        return self.path / "checkpoints" / f"{generation:06}.npz"

    def checkpoint_files(self) -> list[Path]:
        """Newest first."""
        return sorted((self.path / "checkpoints").glob("[0-9]" * 6 + ".npz"), reverse=True)

    def leader_file(self, genome_id: int) -> Path:
        return self.path / "leaders" / f"{genome_id}.npz"

    def manifest(self) -> Manifest:
        return Document.from_json(self.path / "run.json").validate(Manifest)

    def write_manifest(self, manifest: Manifest) -> None:
        write_json(self.path / "run.json", manifest.model_dump(mode="json"))

    def status(self) -> Status:
        return Document.from_json(self.path / "status.json", MAX_TABLE_BYTES).validate(Status)

    def write_status(self, status: Status) -> None:
        write_json(self.path / "status.json", status.model_dump(mode="json"))

    def generations(self, up_to: int) -> list[dict[str, float]]:
        """The table's rows. Later ones are not read, since a crash may have torn the last."""
        text = read_text(self._table, MAX_TABLE_BYTES) if self._table.exists() else ""
        whole_lines = text.splitlines()[: up_to + 1]
        try:
            rows = [{key: float(cell) for key, cell in row.items()} for row in csv.DictReader(whole_lines)]
            return [row for row in rows if row["generation"] <= up_to]
        except (ValueError, TypeError, KeyError, csv.Error):
            advice = "Put back the file that the run wrote, or move it away to start a new table"
            raise InputError(f"{self._table}: is not the run's table of generations. {advice}.") from None

    def trim_generations(self, up_to: int) -> None:
        if self._table.exists():
            kept = len(self.generations(up_to))
            lines = read_text(self._table, MAX_TABLE_BYTES).splitlines()[: kept + 1 if kept else 0]
            write_text(self._table, "".join(f"{line}\n" for line in lines))

    def add_generation(self, row: dict[str, float]) -> None:
        with blaming(self._table), self._table.open("a", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(
                [row.values()] if file.tell() else [row, row.values()]
            )
            file.flush()
            os.fsync(file.fileno())

    @property
    def _table(self) -> Path:
        return self.path / "generations.csv"
