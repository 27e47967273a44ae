"""The layout of a run folder, and the parts of it that can be read without loading the engine."""

import csv
import io
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from arena.inputs import Document, InputError, Settings, format_up_to, read_text
from neuroevo.store.files import write_json, write_text

FORMAT = 1
MAX_TABLE_BYTES = 100_000_000


class Manifest(Settings):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    name: str
    command: str  # makes this run again
    rules_version: int
    libraries: dict[str, str]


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
        return os.path.isfile(self.path / "run.json")  # noqa: PTH113 (it takes a name that is too long)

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

    def generations(self) -> list[dict[str, float]]:
        """The rows of the table of generations."""
        text = read_text(self._table, MAX_TABLE_BYTES)
        try:
            return [
                {key: float(cell) for key, cell in row.items()} for row in csv.DictReader(io.StringIO(text))
            ]
        except (ValueError, TypeError, csv.Error):
            raise InputError(f"{self._table}: is not the table that the run wrote. Put that back.") from None

    def add_generation(self, row: dict[str, float]) -> None:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        if row["generation"] == 1:
            writer.writerows([row.keys(), row.values()])
            write_text(self._table, text.getvalue())
            return
        writer.writerow(row.values())
        with self._table.open("ab") as file:
            file.write(text.getvalue().encode())
            file.flush()
            os.fsync(file.fileno())

    @property
    def _table(self) -> Path:
        return self.path / "generations.csv"
