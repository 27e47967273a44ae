"""A run's folder: the parts that can be read without loading the engine."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Self

from pydantic import model_validator

from arena import InputError, Origin, Settings, format_up_to
from neuroevo.arguments import command_line
from neuroevo.storage import migrations
from neuroevo.storage.catalog import DEFAULT_MAP
from neuroevo.storage.documents import Document
from neuroevo.storage.logs import Log
from neuroevo.storage.outputs import write_json

FORMAT = 2
MAX_BYTES = 100_000_000


class Resumption(Settings):
    """From this generation on, another version carried the run on."""

    generation: int
    version: str
    rules_version: int


class Manifest(Origin):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    name: str
    libraries: dict[str, str]
    fixed: dict[str, str]  # hashes of the settings and files that cannot change
    resumed: tuple[Resumption, ...] = ()

    def origin(self, genome: int = 0) -> Origin:
        """Of one of its bots."""
        latest = self.resumed[-1].model_dump(exclude={"generation"}) if self.resumed else {}
        return Origin(**self.model_dump(include=set(Origin.model_fields)) | latest | {"genome": genome})

    def history(self) -> list[str]:
        """A sentence for each change of version."""
        sentences = []
        for each in self.resumed:
            text = f"It began under neuroevo {self.version}, and went on under {each.version}"
            text += f" from generation {each.generation}."
            if each.rules_version != self.rules_version:
                text += " The rules changed there, so its scores may jump."
            sentences.append(text)
        return sentences


class Member(Settings):
    id: int
    objectives: dict[str, float | None]  # None is undefined
    numbers: dict[str, float] = {}  # noqa: RUF012 (pydantic copies it)


class Estimate(Settings):
    """A mean, and the bounds of its 95% interval."""

    mean: float
    low: float
    high: float


class Contrast(Settings):
    """One metric of the champion and of the baseline, over the same fresh matches."""

    champion: float
    jude: float
    difference: Estimate


class Gain(Settings):
    """A score of the champion and of the bot that it began as, over the same fresh matches."""

    champion: Estimate
    untrained: Estimate
    difference: Estimate


class Status(Settings):
    generations_done: int = 0
    generations: int
    finished: bool = False
    matches_played: int = 0
    digest: str | None = None
    champion: int | None = None
    front: tuple[Member, ...] = ()
    within_limits: bool = True  # all of the front
    better: dict[str, str] = {}  # noqa: RUF012 ("max" or "min", for each objective that is not a limit)
    gain: dict[str, Gain] = {}  # noqa: RUF012 (the first objective, unless it is undefined, and net_score)
    baseline: str = "jude"  # who plays in Jude's place
    against_jude: dict[str, Contrast] = {}  # noqa: RUF012 (pydantic copies it)

    @model_validator(mode="after")
    def _one_set_of_objectives(self) -> Self:
        names = [member.objectives.keys() for member in self.front]
        if any(each != names[0] or not self.better.keys() <= each for each in names):
            raise ValueError("its objectives do not agree")
        if self.finished and not (
            self.front and self.champion is not None and "net_score" in self.against_jude
        ):
            raise ValueError("is finished, but lacks its front, its champion or the champion's net_score")
        return self


def holds(folder: Path, name: str) -> bool:
    return os.path.isfile(folder / name)  # noqa: PTH113 (unlike `Path.is_file`, it takes any typed name)


def _file(name: str) -> "cached_property[Path]":
    return cached_property(lambda run: run.path / name)


@dataclass(frozen=True)
class RunFolder:
    path: Path

    experiment_file = _file("experiment.toml")
    status_file = _file("status.json")
    curve_file = _file("curve.json")
    champion_file = _file("champion.toml")
    front_file = _file("front.npz")
    ancestors_file = _file("ancestors.npz")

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

    def checkpoint_file(self, generation: int) -> Path:
        return self.path / "checkpoints" / f"{generation:06}.npz"

    def checkpoint_files(self) -> list[Path]:
        """Newest first."""
        return sorted((self.path / "checkpoints").glob("[0-9]" * 6 + ".npz"), reverse=True)

    def scenario_files(self) -> list[Path]:
        return sorted(self.path.glob("scenario-[0-9]*.toml"))

    def setting_flags(self) -> list[str]:
        """What puts another command on its own level, unless that is the usual one."""
        if scenarios := self.scenario_files():
            return ["--scenario", str(scenarios[0])]
        own = sorted(self.path.glob("maps/[!.]*.toml"))
        return ["--map", str(own[0])] if own and DEFAULT_MAP not in [each.stem for each in own] else []

    def leader_file(self, genome_id: int) -> Path:
        return self.path / "leaders" / f"{genome_id}.npz"

    def manifest(self) -> Manifest:
        return migrations.run(Document.from_json(self.path / "run.json")).validate(Manifest)

    def write_manifest(self, manifest: Manifest) -> None:
        write_json(self.path / "run.json", manifest.model_dump(mode="json", exclude={"genome"}))

    def status(self, objectives: Collection[str] = ()) -> Status:
        """`objectives` are those that the caller counts on."""
        try:
            document = migrations.status(Document.from_json(self.status_file, MAX_BYTES))
            status = document.validate(Status)
            if status.front and (missing := set(objectives) - status.front[0].objectives.keys()):
                raise document.error(("front",), f"lacks the objective {min(missing)}")
        except InputError as damage:
            raise self.remakeable(damage) from None
        return status

    def remakeable(self, damage: InputError) -> InputError:
        """The same error, with the fix for a file that only repeats what the checkpoints hold."""
        command = command_line("resume", self.path)
        return InputError(f"{damage} `{command}` makes the file again from the checkpoints.")

    def write_status(self, status: Status) -> None:
        write_json(self.status_file, status.model_dump(mode="json"))

    @property
    def generations(self) -> Log:
        return Log(self.path / "generations.csv", each_generation=True)

    @property
    def fronts(self) -> Log:
        return Log(self.path / "fronts.csv")


class Reading(Estimate):
    """A bot's `net_score`."""

    objective: Estimate | None  # its score on the curve's. None is undefined


class Point(Reading):
    """Of one generation's leader. Generation 0 is the untrained bot."""

    generation: int
    matches: int  # spent on training by then


class Curve(Settings):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    objective: str = ""  # the name of the run's first
    points: tuple[Point, ...] = ()
    baselines: dict[str, Reading] = {}  # noqa: RUF012 (on the same seeds; pydantic copies it)

    @classmethod
    def read(cls, run: RunFolder, up_to: int) -> Self:
        if not run.curve_file.exists():
            return cls()
        try:
            curve = migrations.curve(Document.from_json(run.curve_file, MAX_BYTES)).validate(cls)
        except InputError as damage:
            raise InputError(f"{damage} Put back the file that the run wrote, or move it away.") from None
        return curve.model_copy(update={"points": tuple(p for p in curve.points if p.generation <= up_to)})

    def write(self, run: RunFolder) -> None:
        write_json(run.curve_file, self.model_dump(mode="json"))
