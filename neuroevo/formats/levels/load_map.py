"""Loading a map from whatever names it."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

from arena import STANDARD_RULES, GameRules, Map, shorten
from neuroevo.formats.catalog import DEFAULT_MODE, NotFoundError, find
from neuroevo.formats.documents import Document
from neuroevo.formats.levels.map_reader import build_map, map_name, open_map, read_level
from neuroevo.formats.levels.reading import Reading


def load_map(
    name: str,
    folder: Path = Path(),
    changes: Sequence[str] = (),
    rules: GameRules = STANDARD_RULES,
    mode: str = DEFAULT_MODE,
) -> Map:
    """Paths start from `folder`. `changes` are KEY=VALUE texts, as `--set` takes them.

    The map is the same in any `mode`, which only picks the doubts that are worth a warning.
    """
    if not changes and (level_map := _generated(name)):
        return level_map.in_game(rules)
    return build_map(*_opened(name, folder, changes), rules, mode)


def examine(name: str, changes: Sequence[str], rules: GameRules = STANDARD_RULES) -> tuple[Map, Reading]:
    """The map, and how it was read."""
    return read_level(*_opened(name, Path(), changes), rules)


def _opened(name: str, folder: Path, changes: Sequence[str]) -> tuple[str, Document]:
    if level_map := _generated(name):
        document = Document(level_map.name, tomllib.loads(level_map.toml), level_map.toml)
        return level_map.name, document.with_settings(changes)
    path = _find(name, folder)
    return map_name(path), open_map(path).with_settings(changes)


def _seed_in(name: str) -> str | None:
    found = re.fullmatch("generated-([0-9]+)", name.strip().lower())
    return found[1] if found else None


def _generated(name: str) -> Map | None:
    if not (seed := _seed_in(name)):
        return None
    from arena import MAX_LEVEL_SEED, generate

    if len(seed) > 40 or int(seed) > MAX_LEVEL_SEED:
        raise NotFoundError(
            f"the seed in {shorten(name)!r} is too large. Use one from 0 to {MAX_LEVEL_SEED}."
        )
    return generate(int(seed))


def _find(name: str, folder: Path) -> Path:
    try:
        return find("map", name, folder)
    except NotFoundError:
        if re.fullmatch(r"generated[^./\\]*", name.strip().lower()):
            raise NotFoundError("a generated map is named with its seed, such as 'generated-1'.") from None
        raise
