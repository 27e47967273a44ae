"""What a comparison's folder keeps, so that any of its matches can be played again."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from arena import (
    MAX_ENEMIES,
    MAX_SEED,
    MAX_TEAM,
    NAMED_MODES,
    RULES_VERSION,
    Bot,
    GameRules,
    InputError,
    Map,
    ModeName,
    Scenario,
    Seconds,
    Settings,
    Setup,
    bake,
    format_up_to,
    newer,
)
from neuroevo.evaluation.design import ALONE, Design, make_schedule
from neuroevo.formats.bots.load_bot import load_bot
from neuroevo.formats.catalog import DEFAULT_MODE, MAX_MATCHES, NotFoundError, stored_in
from neuroevo.formats.copies import Copies
from neuroevo.formats.documents import Document
from neuroevo.formats.levels.load_map import load_map
from neuroevo.formats.run.run_folder import check_rules_version, holds
from neuroevo.formats.writing import write_json

FORMAT = 2  # 2 adds a game and a mode
FILE = "cast.json"


class Copy(Settings):
    name: Annotated[str, Field(max_length=300)]
    file: str


Listed = Annotated[tuple[Copy, ...], Field(min_length=1)]


class Cast(Settings):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    rules_version: int
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    matches: Annotated[int, Field(ge=1, le=MAX_MATCHES)]  # of each bot, whose rows follow each other
    seconds: Seconds
    bots: Listed
    partners: tuple[Copy, ...]  # none, in a scenario without a player
    opponents: Annotated[tuple[Copy, ...], Field(max_length=MAX_ENEMIES)]
    maps: Listed
    rules: GameRules
    staging: Scenario | None = None  # a stored key
    engine: str = newer("")
    mode: ModeName = newer(DEFAULT_MODE)

    @model_validator(mode="after")
    def _has_its_opponents(self) -> Self:
        if len(self.opponents) != (
            len(self.staging.enemy) if self.staging else min(len(self.opponents), MAX_TEAM) or 1
        ):
            raise ValueError("has the wrong number of opponents. Put back the file that `compare` wrote")
        return self


def is_comparison(folder: Path) -> bool:
    return holds(folder, FILE)


def write_cast(folder: Path, design: Design, matches: int) -> None:
    copies = Copies(folder)

    def copied(bots: tuple[Bot, ...]) -> tuple[Copy, ...]:
        return tuple(Copy(name=bot.name, file=copies.bot(bot)) for bot in bots)

    mode = DEFAULT_MODE if design.config.scenario else design.config.mode.name
    cast = Cast(
        format=1 if design.config.rules.fits_first_formats and mode == DEFAULT_MODE else FORMAT,
        mode=mode,
        rules_version=RULES_VERSION,
        seed=design.seed,
        matches=matches,
        seconds=design.config.seconds,
        bots=copied(tuple(bot for contender in design.contenders for bot in contender.bots)),
        partners=copied(tuple(each for each in design.partners if each != ALONE)),
        opponents=copied(design.config.opponents),
        maps=tuple(Copy(name=each.name, file=copies.map(each)) for each in design.maps),
        rules=design.config.rules,
        staging=design.config.scenario,
        engine=design.config.engine.name if design.config.engine else "",
    )
    write_json(folder / FILE, cast.model_dump(mode="json"))


def engine_of(folder: Path) -> str:
    """Empty for the arena."""
    return Document.from_json(folder / FILE).validate(Cast).engine


def read_match(folder: Path, number: str) -> tuple[Setup, Map, int]:
    """The setup, map and seed of the row of `matches.csv` that has this number in its `match` column."""
    cast = Document.from_json(folder / FILE).validate(Cast)
    count = cast.matches * len(cast.bots)
    if not (number.isdecimal() and len(number) < 10 and 1 <= int(number) <= count):
        column = f"a number from 1 to {count}, as in the `match` column of its matches.csv"
        raise InputError(f"{folder}: is a comparison. Write {folder}#N, with {column}.")
    check_rules_version(folder, cast.rules_version)
    bot, place = divmod(int(number) - 1, cast.matches)
    partner, level, seed = make_schedule(place + 1, len(cast.partners) or 1, len(cast.maps), cast.seed)[
        -1
    ].tolist()

    def loaded(*listed: Copy) -> tuple[Bot, ...]:
        return tuple(replace(load_bot(copy.file, folder), name=copy.name) for copy in listed)

    try:
        with stored_in(folder):
            level_map = replace(
                load_map(cast.maps[level].file, folder, rules=cast.rules), name=cast.maps[level].name
            )
            teams = loaded(cast.bots[bot], *cast.partners[partner : partner + 1]), loaded(*cast.opponents)
    except NotFoundError as error:
        raise InputError(f"{folder / FILE}: {error}") from None
    return (
        Setup(
            bake(level_map, cast.rules.radius),
            *teams,
            cast.rules,
            cast.seconds,
            cast.staging or NAMED_MODES[cast.mode],
        ),
        level_map,
        seed,
    )
