"""Loading a bot from whatever names it: a shipped name, a file, a class, a run, a genome or "A then B"."""

import logging
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from arena import MAX_TEAM, Bot, InputError
from neuroevo.arguments import Argument
from neuroevo.config.bot_family import Family
from neuroevo.config.changing_bots import CHANGE_AT, one_then_another
from neuroevo.config.python_bots import is_companion, is_python_bot, load_companion, load_python_bot
from neuroevo.storage.catalog import (
    DEFAULT_MODE,
    NotFoundError,
    blaming,
    files_in,
    find,
    is_shipped,
    shipped,
    stored_in,
    typed_path,
)
from neuroevo.storage.documents import Document
from neuroevo.storage.run_folder import RunFolder
from neuroevo.storage.run_groups import GroupFolder, runs_in

if TYPE_CHECKING:
    from neuroevo.genomes.genome import Genome

DOOMBOT = Bot("doombot", "One of Doom's own bots, at its best.", engine="doom")
MAX_POOL = 256
_CHANGING = re.compile(r"(?i)(.{1,500}?) then (.{1,500}?)(?: at (\d{1,4}(?:\.\d{1,3})?))?")

log = logging.getLogger(__name__)


class _Evolved(BaseModel):
    bot: str


def load_bot(name: str | Bot, folder: Path = Path(), to_evolve: bool = False, stored: bool = False) -> Bot:
    """Paths start from `folder`. Only a bot that is about to be evolved may lack the network it calls for.

    A `stored` name comes from a file that is only data, so it cannot approve Python code.
    """
    if isinstance(name, Bot):
        return name
    if name.strip().lower() == DOOMBOT.name:
        return DOOMBOT
    if is_companion(name):
        return load_companion(name, folder)
    if is_python_bot(name, folder):
        return load_python_bot(name, folder, stored, lambda other, near: load_bot(other, near, stored=stored))
    if (changing := _CHANGING.fullmatch(name.strip())) and not os.path.lexists(typed_path(name, folder)):
        if " then " in changing[2].lower() or any(
            population_named(each, folder) for each in changing.group(1, 2)
        ):
            raise NotFoundError(
                "`then` joins just two bots, and no population. Name two, such as 'rusher then camper'."
            )
        first, second = (load_bot(each, folder, stored=stored) for each in changing.group(1, 2))
        return one_then_another(first, second, float(changing[3] or CHANGE_AT))
    for mark, load in ("#", load_member), ("@", _leader):
        run_name, _, number = name.strip().rpartition(mark)
        if run_name and (run := RunFolder(typed_path(run_name, folder))).exists:
            return load(RunFolder.open(run.path), number)
    return _read(find_bot(name, folder), to_evolve)


def population_named(name: str | Bot, folder: Path = Path()) -> tuple[Bot, ...]:
    """For a folder of runs or of bot files, RUN#front or RUN@all. Empty for any other name."""
    if isinstance(name, Bot) or is_shipped("bot", name):
        return ()
    if GroupFolder(path := typed_path(name, folder)).exists:
        names = {run: path.resolve().name / run.path.relative_to(path) for run in runs_in(path)}
        return tuple(replace(load_champion(run), name=name.as_posix()) for run, name in names.items())
    if os.path.isdir(path) and not RunFolder(path).exists:  # noqa: PTH112 (it takes a name that is too long)
        files = files_in(path, ".toml")[: MAX_POOL + 1]  # enough to be refused
        return tuple(replace(_read(file), name=f"{path.resolve().name}/{file.stem}") for file in files)
    whole = re.fullmatch(r"(?i)(.+)(#front|@all)", name.strip())
    if not (whole and RunFolder(path := typed_path(whole[1], folder)).exists):
        return ()
    run = RunFolder.open(path)
    if whole[2].lower() == "@all":
        bots = _load_leaders(run, _kept_leaders(run))
    else:
        bots = load_members(run, [str(member.id) for member in run.status().front])
    if not bots:
        raise NotFoundError(f"the run {run.path} has not finished a generation yet. Resume it.")
    return tuple(bots)


def load_pool(names: Sequence[str | Bot]) -> list[Bot]:
    """Each name stands for one bot, or for a population."""
    return [bot for name in names for bot in population_named(name) or [load_bot(name)]]


def load_champion(run: RunFolder) -> Bot:
    """A run's path is never parsed as a name: a stranger may have chosen it."""
    return _read(_champion_file(run))


def _read(path: Path, to_evolve: bool = False) -> Bot:
    bot = Family(find_bot).read(path)
    if bot.uses_network and not bot.network and not to_evolve:
        fix = 'Add network = "FILE.json", or name this bot in an experiment to evolve one'
        raise InputError(f"{path}: a rule hands control to the network, and there is none. {fix}.")
    run = RunFolder(path.parent)
    return replace(bot, name=run.path.resolve().name) if path == run.champion_file and run.exists else bot


def load_team(argument: str, names: Sequence[str | Bot]) -> tuple[Bot, ...]:
    if not 1 <= len(names) <= MAX_TEAM:
        raise Argument(argument).error(
            f"a team has 1 to {MAX_TEAM} bots, not {len(names)}. Separate them by commas."
        )
    with blaming(argument):
        once = cache(load_bot)
        return tuple(once(name) if isinstance(name, str) else name for name in names)


def simulated_players(mode: str = DEFAULT_MODE) -> list[Bot]:
    """Those that play this mode."""
    return [
        bot
        for bot in map(load_bot, shipped("bot"))
        if bot.role == f"{mode}-player" or (bot.role == "player" and (bot.mode or DEFAULT_MODE) == mode)
    ]


def find_bot(name: str, folder: Path) -> Path:
    if is_python_bot(name, folder) or is_companion(name):
        raise NotFoundError("a bot file cannot extend a Python bot. Name another bot file.")
    run = RunFolder(typed_path(name, folder))
    if not is_shipped("bot", name) and GroupFolder(run.path).exists:
        raise NotFoundError(f"{run.path} holds several runs. Name one, such as {runs_in(run.path)[0].path}.")
    if is_shipped("bot", name) and run.exists:
        log.warning("%s means the shipped bot. For the run in that folder, write ./%s.", name, name)
    if is_shipped("bot", name) or not run.exists:
        return find("bot", name, folder)
    return _champion_file(run)


def _champion_file(run: RunFolder) -> Path:
    if not RunFolder.open(run.path).champion_file.is_file():
        raise NotFoundError(f"the run {run.path} has no champion yet. Let it finish, or resume it.")
    return run.champion_file


def member_of(run: RunFolder, bot: Bot, genome: "Genome") -> Bot:
    """The run's bot with one of its genomes, and a note of where that came from."""
    from neuroevo.genomes.breeding import to_bot  # other commands should not wait for neat-python

    return to_bot(bot, genome).with_origin(run.manifest().origin(genome.id))


def _kept_leaders(run: RunFolder) -> dict[str, int]:
    """By generation. The last is in the checkpoint."""
    rows = run.generations.read(run.status().generations_done, ["leader"])
    leaders = [(str(int(row["generation"])), int(row["leader"])) for row in rows]
    return dict([each for each in leaders if run.leader_file(each[1]).is_file()] + leaders[-1:])


def _leader(run: RunFolder, generation: str) -> Bot:
    """The best of a generation on the first objective."""
    leaders = _kept_leaders(run)
    saved = list(leaders)
    if generation not in saved:
        listed = ", ".join(saved if len(saved) <= 8 else [*saved[:4], "...", *saved[-2:]]) or "none yet"
        raise NotFoundError(f"the run {run.path} has not kept a generation {generation!r}. It has: {listed}.")
    return _load_leaders(run, {generation: leaders[generation]})[0]


def _load_leaders(run: RunFolder, leaders: dict[str, int]) -> list[Bot]:
    bots = zip(leaders, load_members(run, list(map(str, leaders.values()))), strict=True)
    return [replace(bot, name=f"{run.path.resolve().name}@{generation}") for generation, bot in bots]


def load_member(run: RunFolder, genome_id: str) -> Bot:
    return load_members(run, [genome_id])[0]


def load_members(run: RunFolder, genome_ids: Sequence[str]) -> list[Bot]:
    from neuroevo.storage.archives import read_population

    @cache
    def genomes_in(path: Path) -> dict[int, "Genome"]:
        return {genome.id: genome for genome in read_population(path).genomes} if path.is_file() else {}

    def kept(genome_id: str) -> "Genome":
        wanted = int(genome_id) if genome_id.isdecimal() and len(genome_id) < 20 else 0
        for path in run.leader_file(wanted), *run.checkpoint_files()[:1], run.front_file:
            if wanted in genomes_in(path):
                return genomes_in(path)[wanted]
        ids = ", ".join(str(member.id) for member in run.status().front[:20]) or "nothing yet"
        raise NotFoundError(
            f"the run {run.path} has not kept a genome {genome_id!r}. Its front holds: {ids}."
        )

    genomes = list(map(kept, genome_ids))
    experiment = Document.from_toml(run.experiment_file).validate(_Evolved)
    with stored_in(run.path):
        bot = load_bot(experiment.bot, run.path, to_evolve=True)
    return [
        replace(member_of(run, bot, each), name=f"{run.path.resolve().name}#{each.id}") for each in genomes
    ]
