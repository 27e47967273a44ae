"""Finding experiments, bots, maps and the like by a shipped name or by a path."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, TypeVar

from arena import InputError, shorten, unknown
from neuroevo.arguments import Argument
from neuroevo.storage.documents import Document
from neuroevo.storage.text import guarding_reads, read_guards
from neuroevo.storage.toml_keys import Place

Kind = Literal["experiment", "bot", "game", "map", "protocol", "scenario"]
Found = TypeVar("Found")

DEFAULT_EXPERIMENT, DEFAULT_MAP = "teammate", "foundry"
DEFAULT_MODE = "deathmatch"
DEFAULT_MATCHES = 600  # for each bot of a comparison
EXPLAIN_MATCHES = 400  # for the bot, and for each of its ablations
LADDER_MATCHES = 200  # for each pair
MAX_MATCHES = 1_000_000  # of one command
MAX_FIRST_SEED = 2**53 - 2**20  # so that the last of those has a seed that JSON holds
MAX_RUNS = 1000  # of one folder
GIF_SECONDS = 30
PYTHON_BOTS = "complementary", "mimic"  # shipped, but not as files

log = logging.getLogger(__name__)


_PACKAGE = Path(__file__).parents[1]
# A wheel holds the configs inside the package, and a checkout beside it.
CONFIGS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"


class NotFoundError(InputError, LookupError):
    """A name that matches nothing. Whoever knows where the name was written adds that place."""


@contextmanager
def blaming(argument: str) -> Iterator[None]:
    try:
        yield
    except NotFoundError as error:
        raise Argument(argument).error(f"{error}") from None


def stored_in(folder: Path) -> AbstractContextManager[None]:
    """For names from a folder of results, which may be a stranger's. They lead only to its files and ours."""
    return guarding_reads(_Fence(folder))


@dataclass(frozen=True)
class _Fence:
    folder: Path

    def __call__(self, path: Path) -> None:
        if not (_is_within(path, self.folder) or _is_shipped_file(path)):
            advice = "Copy that into the folder, and name the copy"
            raise InputError(f"{self.folder}: names {shorten(str(path))!r}, which is outside it. {advice}.")


def names_are_stored() -> bool:
    return any(isinstance(guard, _Fence) for guard in read_guards.get())


def _is_shipped_file(path: Path) -> bool:
    """It may have `..` in it, as a shipped bot can extend an experiment's."""
    return path.absolute().is_relative_to(CONFIGS) and path.resolve().is_relative_to(CONFIGS.resolve())


def _is_within(path: Path, folder: Path) -> bool:
    path, folder = path.absolute(), folder.absolute()
    return path.is_relative_to(folder) and ".." not in path.relative_to(folder).parts


def load_named(
    document: Document, place: Place, name: str, load: Callable[[str, Path], Found], stored: bool = False
) -> Found:
    """What a setting names. A path in a file starts from that file, and one on the command line from here.

    The document is `stored` if it is part of a folder of results.
    """
    typed = place[0] in document.typed_keys
    folder = Path() if typed else Path(document.source).parent
    try:
        with stored_in(folder) if stored and not typed else nullcontext():
            return load(name, folder)
    except NotFoundError as error:
        raise document.error(place, str(error)) from None


def as_typed(kind: Kind, path: Path) -> str:
    """For a command to suggest. A shipped name would win over a path that is spelt the same."""
    return f"./{path}" if is_shipped(kind, str(path)) else str(path)


def is_shipped(kind: Kind, name: str) -> bool:
    return name.strip().lower() in shipped_names(kind)


def shipped_names(kind: Kind) -> list[str]:
    return sorted([*shipped(kind), *(PYTHON_BOTS if kind == "bot" else ())])


def shipped(kind: Kind) -> dict[str, Path]:
    return {
        path.stem: path for path in sorted((CONFIGS / f"{kind}s").glob("*.toml"), key=lambda path: path.stem)
    }


def find(kind: Kind, name: str, folder: Path = Path()) -> Path:
    """A shipped name always means the shipped file. Anything else is a path, which may omit `.toml`."""
    name = name.strip()
    typed = typed_path(name, folder)
    if path := shipped(kind).get(name.lower()):
        _warn_of_namesake(kind, Path(f"{typed}.toml").absolute())
        return path
    for path in typed, Path(f"{typed}.toml"):
        if os.path.isfile(path):  # noqa: PTH113 (unlike `Path.is_file`, it takes a name that is too long)
            return path
    if typed.suffix or len(Path(name).parts) > 1:
        raise NotFoundError(f"there is no {kind} file {shorten(str(typed))!r}. Check the path.")
    raise NotFoundError(unknown(kind, name, shipped_names(kind)))


@cache
def _warn_of_namesake(kind: Kind, own_file: Path) -> None:
    if own_file.is_file() and not own_file.resolve().is_relative_to(CONFIGS.resolve()):
        log.warning("%s means the shipped %s. For your file, write %s.", own_file.stem, kind, own_file.name)


def files_in(folder: Path, *suffixes: str) -> list[Path]:
    """But for hidden ones, such as the `._NAME` that macOS leaves beside each file that it copies."""
    try:
        named = (path for path in folder.iterdir() if path.name.lower().endswith(suffixes))
        return sorted(path for path in named if not path.name.startswith(".") and path.is_file())
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {error.strerror}.") from None


def typed_path(name: str, folder: Path = Path()) -> Path:
    """A path as people write it: perhaps with `~`, or with the backslashes of Windows."""
    return folder / os.path.expanduser(name.strip().replace("\\", "/"))  # noqa: PTH111 (it never raises)
