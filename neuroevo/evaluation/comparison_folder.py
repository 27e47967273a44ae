"""What a comparison's folder keeps, so that any of its matches can be played again."""

import csv
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

import neuroevo
from arena import (
    MAX_ENEMIES,
    MAX_SEED,
    MAX_TEAM,
    NAMED_MODES,
    RULES_VERSION,
    Bot,
    GameRules,
    InputError,
    ModeName,
    Scenario,
    Seconds,
    Settings,
    format_up_to,
    shorten,
)
from neuroevo.config.bots import load_bot
from neuroevo.config.copies import Copies
from neuroevo.config.match_spec import SELF, MatchSpec
from neuroevo.evaluation.comparison import ComparisonPlan
from neuroevo.levels.map_reader import load_map
from neuroevo.seeds import SeedSplit, laps, line_up
from neuroevo.storage import migrations
from neuroevo.storage.catalog import DEFAULT_MODE, MAX_MATCHES, NotFoundError, stored_in
from neuroevo.storage.documents import Document
from neuroevo.storage.outputs import write_json
from neuroevo.storage.run_folder import holds
from neuroevo.storage.text import read_text

FORMAT = 3
FILE = "cast.json"
MATCH_COLUMNS = "match", "bot", "run", "partner", "map", "seed"  # the metrics follow
MAX_TABLE_BYTES = 1_000_000_000


class Copy(Settings):
    name: Annotated[str, Field(max_length=300)]
    file: str


Listed = Annotated[tuple[Copy, ...], Field(min_length=1)]


class Cast(Settings):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    version: str
    rules_version: int
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    matches: Annotated[int, Field(ge=1, le=MAX_MATCHES)]  # of each bot, whose rows follow each other
    seconds: Seconds
    bots: Listed
    partners: tuple[Copy, ...]  # none, in a scenario without a player
    opponents: Annotated[tuple[Copy, ...], Field(max_length=MAX_ENEMIES)]
    maps: Listed
    rules: GameRules
    staging: Scenario | None = None
    engine: str = ""
    mode: ModeName = DEFAULT_MODE
    companions: Annotated[int, Field(ge=1, lt=MAX_TEAM)] = 1
    # Each match's partner, map and seed, if today's schedule does not give them.
    line_ups: Annotated[tuple[tuple[int, int, int], ...], Field(exclude=True)] = ()

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        mode, advice = self.staging or NAMED_MODES[self.mode], "Put back the file that `compare` wrote"
        count = len(self.staging.enemy) if self.staging else min(len(self.opponents), MAX_TEAM) or 1
        if mode.unfit(self.rules) or len(self.opponents) != len(mode.units_in(self.rules, count)):
            raise ValueError(f"has the wrong opponents for its mode and game. {advice}")
        partners, maps = range(len(self.partners) or 1), range(len(self.maps))
        known = all(each[0] in partners and each[1] in maps and each[2] >= 0 for each in self.line_ups)
        if not known or len(self.line_ups) not in (0, self.matches):
            raise ValueError(f"its line-ups are not those of its matches. {advice}")
        return self


def is_comparison(folder: Path) -> bool:
    return holds(folder, FILE)


def write_cast(folder: Path, plan: ComparisonPlan, matches: int) -> None:
    copies, spec = Copies(folder), plan.spec

    def copied(bots: Sequence[Bot]) -> tuple[Copy, ...]:
        return tuple(Copy(name=bot.name, file=copies.bot(bot)) for bot in bots)

    cast = Cast(
        version=neuroevo.__version__,
        mode=DEFAULT_MODE if spec.scenario else spec.mode.name,
        rules_version=RULES_VERSION,
        seed=plan.seed,
        matches=matches,
        seconds=spec.seconds,
        bots=copied(plan.bots),
        partners=copied(spec.partners),
        opponents=copied(spec.opponents),
        maps=tuple(Copy(name=each.name, file=copies.map(each)) for each in spec.maps),
        rules=spec.rules,
        staging=spec.scenario,
        companions=spec.companions,
        engine=spec.engine.name if spec.engine else "",
    )
    write_json(folder / FILE, cast.model_dump(mode="json"))


class StoredMatch(NamedTuple):
    spec: MatchSpec  # with its one map and partner, but without its engine
    bot: Bot
    seed: int
    engine: str  # empty for the arena
    note: str  # for the viewer, if today's rules make another match of it


def read_stored_match(folder: Path, number: str) -> StoredMatch:
    """That of the row of `matches.csv` that has this number in its `match` column."""
    cast = migrations.comparison(Document.from_json(folder / FILE)).validate(Cast)
    count = cast.matches * len(cast.bots)
    if not (number.isdecimal() and len(number) < 10 and 1 <= int(number) <= count):
        column = f"a number from 1 to {count}, as in the `match` column of its matches.csv"
        raise InputError(f"{folder}: is a comparison. Write {folder}#N, with {column}.")
    (bot, place), counts = divmod(int(number) - 1, cast.matches), (len(cast.partners) or 1, len(cast.maps))
    seed = laps(cast.seed, SeedSplit.COMPARING, cast.matches, math.prod(counts))[place]
    partner, level, seed = cast.line_ups[place] if cast.line_ups else (*line_up(seed, *counts), seed)

    def loaded(*listed: Copy) -> tuple[Bot, ...]:
        return tuple(
            SELF if copy.file == SELF.name else replace(load_bot(copy.file, folder), name=copy.name)
            for copy in listed
        )

    try:
        with stored_in(folder):
            level_map = load_map(cast.maps[level].file, folder, rules=cast.rules)
            companion, *partners = loaded(cast.bots[bot], *cast.partners[partner : partner + 1])
            opponents = loaded(*cast.opponents)
    except NotFoundError as error:
        raise InputError(f"{folder / FILE}: {error}") from None
    mode = cast.staging or NAMED_MODES[cast.mode]
    level_map = replace(level_map, name=cast.maps[level].name)
    spec = MatchSpec(
        (level_map,), opponents, cast.rules, cast.seconds, mode, tuple(partners), companions=cast.companions
    )
    note = "" if cast.rules_version == RULES_VERSION else _played_again(folder, cast, int(number))
    return StoredMatch(spec, companion, seed, cast.engine, note)


def _played_again(folder: Path, cast: Cast, number: int) -> str:
    text = read_text(folder / "matches.csv", MAX_TABLE_BYTES) if holds(folder, "matches.csv") else ""
    rows = csv.DictReader(text.splitlines())
    row = next((row for row in rows if row.get("match") == str(number)), {})
    figures = []
    for name, cell in list(row.items())[len(MATCH_COLUMNS) :]:
        with suppress(TypeError, ValueError):
            figures.append(f"{shorten(name)} {float(cell):.4g}")
    return (
        f"Played again under the rules of neuroevo {neuroevo.__version__}, so it is not the match that "
        f"{shorten(cast.version)} played. The stored result: {', '.join(figures[:8]) or 'none'}."
    )
