"""Checking an experiment and all that it names, and founding a run folder that stands alone."""

import itertools
import platform
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from arena import RULES_VERSION
from arena.brains.bot import Bot
from arena.inputs import Document, InputError, Place, read_text
from arena.maps.bake import bake
from arena.maps.reader import read_map
from neuroevo.bots import load_bot
from neuroevo.catalog import NotFoundError, find
from neuroevo.evolution.experiment import SELF, Experiment
from neuroevo.evolution.trials import Ground
from neuroevo.store.bot_files import write_bot
from neuroevo.store.files import write_text, write_toml
from neuroevo.store.folder import Manifest, RunFolder, Status

LIBRARIES = ("neuroevo", "neat-python", "numba", "numpy", "moocore", "shapely")

Found = TypeVar("Found")


@dataclass(frozen=True)
class Plan:
    ground: Ground
    map_files: tuple[Path, ...]


def read_plan(document: Document) -> Plan:
    """Raises InputError for anything that would stop the run later."""
    experiment = document.validate(Experiment)

    def named(place: Place, name: str, load: Callable[[str, Path], Found]) -> Found:
        # A path in a file starts from that file, and one on the command line from here.
        typed = any(changed[0] == place[0] for changed in document.overrides)
        try:
            return load(name, Path() if typed else Path(document.source).parent)
        except NotFoundError as error:
            raise document.error(place, str(error)) from None

    def each(key: str, load: Callable[[str, Path], Found]) -> tuple[Found, ...]:
        return tuple(named((key, index), name, load) for index, name in enumerate(getattr(experiment, key)))

    bot = named(("bot",), experiment.bot, lambda name, folder: load_bot(name, folder, to_evolve=True))
    if not bot.uses_network:
        raise document.error(
            ("bot",), f'{bot.name} has no rule with do = "network", so nothing to evolve. Try hybrid'
        )
    bot = replace(bot, network=None, skill=bot.skill if experiment.skill is None else experiment.skill)
    partners = each(
        "partners", lambda name, folder: None if name.strip().lower() == SELF else load_bot(name, folder)
    )
    opponents = each("opponents", load_bot)
    map_files = each("maps", lambda name, folder: find("map", name, folder))
    maps = tuple(bake(read_map(path), experiment.rules.radius) for path in map_files)
    return Plan(Ground(experiment, bot, partners, opponents, maps), map_files)


def check_unused(path: Path) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{path}: already exists, and is never overwritten. Give another folder with --out.")


def unused_path(stem: Path) -> Path:
    """`stem`, or else `stem-2`, `stem-3` and so on."""
    numbered = (stem.with_name(f"{stem.name}-{number}") for number in itertools.count(2))
    return next(path for path in itertools.chain([stem], numbered) if not path.exists())


def found_run(path: Path, plan: Plan, name: str, command: str) -> RunFolder:
    """Write the resolved experiment, with copies of its bots and maps."""
    run, ground = RunFolder(path), plan.ground
    copies: dict[str, object] = {}

    def copy_name(kind: str, stem: str, original: object) -> str:
        """Two different files with one name get numbers."""
        stem = stem.replace("#", "-")
        names = (f"{kind}/{stem}{f'-{number}' if number > 1 else ''}.toml" for number in itertools.count(1))
        return next(name for name in names if copies.setdefault(name, original) == original)

    def copy_bot(bot: Bot) -> str:
        write_bot(path / (copy := copy_name("bots", bot.name, bot)), bot)
        return copy

    def copy_map(file: Path) -> str:
        write_text(path / (copy := copy_name("maps", file.stem, file)), read_text(file))
        return copy

    names = {
        "bot": copy_bot(ground.bot),
        "partners": [copy_bot(partner) if partner else SELF for partner in ground.partners],
        "opponents": [copy_bot(opponent) for opponent in ground.opponents],
        "maps": [copy_map(file) for file in plan.map_files],
    }
    write_toml(run.experiment_file, ground.experiment.model_dump(mode="json", exclude_none=True) | names)
    run.write_status(Status(generations=ground.experiment.generations))
    libraries = {"python": platform.python_version()} | {library: version(library) for library in LIBRARIES}
    # The manifest goes last: it is what makes the folder a run.
    run.write_manifest(Manifest(name=name, command=command, rules_version=RULES_VERSION, libraries=libraries))
    return run
