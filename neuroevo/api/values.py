"""Turning a caller's bots and arguments into those of the layers below."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field

from arena import Bot
from neuroevo.arguments import Argument
from neuroevo.config.bots import load_pool, load_team
from neuroevo.config.calls import as_changes, as_text, as_texts, listed, optional_text
from neuroevo.config.game import named_game
from neuroevo.config.match_settings import read_match
from neuroevo.config.match_spec import SELF, MatchSpec
from neuroevo.config.objectives import MetricNames
from neuroevo.config.pools import Pool
from neuroevo.engines.registry import engine_named
from neuroevo.executors.jobs import MAX_WORKERS
from neuroevo.levels.map_file import READING_KEYS
from neuroevo.storage.catalog import Kind, blaming, is_shipped
from neuroevo.storage.documents import Document, first_key

Workers = Annotated[int, Field(ge=1, le=MAX_WORKERS)] | None
Named = TypeVar("Named", bound=str | Bot)


@dataclass(frozen=True, eq=False)
class Member:
    """It goes wherever a bot does, and stays the same bot when its run goes on."""

    id: int
    objectives: dict[str, float | None]  # its last scores in training
    numbers: dict[str, float]
    _bot: Bot = field(repr=False)
    _run: Path = field(repr=False)
    _is_champion: bool = field(repr=False, default=False)

    def __fspath__(self) -> str:
        """For a setting, which can hold only its name."""
        return str(self._run) if self._is_champion else f"{self._run}#{self.id}"

    def __str__(self) -> str:
        return self.__fspath__()


class _Metrics(BaseModel):
    metrics: MetricNames


def as_bot(argument: str, name: object) -> str | Bot:
    return name._bot if isinstance(name, Member) else as_text(argument, name)


def as_bots(argument: str, names: object) -> list[str | Bot]:
    return [as_bot(argument, each) for each in listed(names)]


def as_team(argument: str, names: object) -> tuple[Bot, ...]:
    return load_team(argument, as_bots(argument, names))


def as_metrics(names: object, besides: Sequence[str] = ()) -> tuple[str, ...]:
    """`besides` are those that the same matches count."""
    own = Document.of_arguments({"metrics": as_texts("metrics", names)}).validate(_Metrics).metrics
    Document.of_arguments({"metrics": [*own, *besides]}).validate(_Metrics)
    return own


def as_methods(
    argument: str, given: Sequence[object], read: Callable[[str, object], list[Named]]
) -> list[Named | Pool]:
    """A dictionary gives a name to each of its pools."""
    methods: list[Named | Pool] = []
    for each in given:
        if isinstance(each, Mapping):
            methods += [Pool(str(name), read(argument, members)) for name, members in each.items()]
        else:
            methods += read(argument, [each])
    return methods


def as_settings(settings: object, game: object, mode: str | None, maps: object = None) -> list[str]:
    """As `KEY=VALUE` texts, for a file in which the game, the mode and the maps are settings too."""
    if game is not None:
        named_game(game)  # so that a message blames the argument
    named = {"game": game, "mode": mode, "maps": _once_each("map", as_texts("maps", maps)) or None}
    given = {key: name for key, name in named.items() if name is not None}
    changes = as_changes("settings", settings)
    for key in sorted(given.keys() & set(map(first_key, changes))):
        raise Argument(key).error(f"{Argument('settings')} gives `{key}` too. Keep one of the two.")
    return as_changes("settings", given) + changes


def as_pool(argument: str, names: object) -> list[Bot]:
    with blaming(argument):
        return load_pool(_once_each("bot", as_bots(argument, names)))


def of_match(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Of a public function's `locals()`, those that `describe_match` takes."""
    shared = "partners", "against", "scenario", "mode", "map", "maps", "game", "engine", "rules", "physics"
    return {name: arguments[name] for name in (*shared, "seconds", "companions") if name in arguments}


def describe_match(
    bots: Sequence[Bot], *, rules: object = None, engine: str | None = None, **given: Any
) -> MatchSpec:
    """From the arguments that the public functions share, by their names. None is one that was not given."""
    scenario, level = optional_text("scenario", given.get("scenario")), "map" if "map" in given else "maps"
    names = optional_text("map", given["map"]) if level == "map" else given.get("maps")
    maps = _once_each("map", as_texts(level, names))
    settings = {key: given.get(key) for key in ("mode", "seconds", "physics", "companions")} | {
        "opponents": _opponents(given.get("against")),
        "partners": given.get("partners") or None,
        "maps": maps or None,
        "scenario": None if scenario is None else [scenario],
        "game": optional_text("game", given.get("game")),
    }
    data = {key: value for key, value in settings.items() if value is not None}
    document = Document.of_arguments(data, opponents="against", maps=level)
    changes = as_changes("rules", rules)
    of_level = [each for each in changes if maps and first_key(each) in READING_KEYS]
    of_game = [each for each in changes if each not in of_level]
    document = document.with_settings(of_game, "rules", under="rules")
    return read_match(document, bots, engine=engine_named(engine), of_level=of_level)[0]


def _opponents(names: object) -> tuple[Bot, ...] | None:
    named = [
        SELF if isinstance(each, str) and each.strip().lower() == SELF.name else each
        for each in as_bots("against", names or None)
    ]
    return load_team("against", named) if named else None


def _once_each(kind: Kind, names: Sequence[Any]) -> list[Any]:
    tidy = [
        each.strip().lower() if isinstance(each, str) and is_shipped(kind, each) else each for each in names
    ]
    return [each for place, each in enumerate(tidy) if each not in tidy[:place]]
