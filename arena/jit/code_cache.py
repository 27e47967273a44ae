"""Machine code on disk. A cache that is damaged, read-only or without locks costs time, and nothing else.

Numba's own cache runs whatever bytes it finds, and will not read a folder that it cannot write.
"""

import hashlib
import inspect
import logging
import os
import pickle
import shutil
import subprocess
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from filelock import FileLock
from numba.core import caching, compiler, serialize
from numba.core.registry import cpu_target

_DIGEST_BYTES = 32
BUILDS_KEPT = 8
NEVER_COMPILED = (
    "__init__.py",
    "errors.py",
    "bots/bot.py",
    "bots/descriptions.py",
    "bots/network.py",
    "bots/pilot.py",
    "bots/script.py",
    "bots/vector_bot.py",
    "maps/bake.py",
    "maps/baked.py",
    "maps/fairness.py",
    "maps/generator.py",
    "maps/layout.py",
    "sim/match.py",
    "sim/rehearsal.py",
    "sim/rigid_bodies.py",
)
"""An edit to these keeps the cache, so compiled code must take no function, record or constant from them."""


log = logging.getLogger(__name__)


def read_sealed(path: Path) -> bytes | None:
    """None if the file is missing, unreadable or damaged."""
    with suppress(OSError), path.open("rb") as file:
        digest, contents = file.read(_DIGEST_BYTES), file.read()
        if digest == _digest(path, contents):
            return contents
    return None


def write_sealed(path: Path, contents: bytes) -> None:
    """It appears whole or not at all, so neither readers nor other writers need a lock."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(uuid.uuid4().hex)
    try:
        draft.write_bytes(_digest(path, contents) + contents)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _digest(path: Path, contents: bytes) -> bytes:
    """The name counts too, so that one file cannot pass for another."""
    digest = hashlib.sha256(path.name.encode())
    digest.update(contents)
    return digest.digest()


def hash_of_sources(package: Path, leaving_out: tuple[str, ...] = ()) -> str:
    """The same for any copy of the package, whatever its line endings."""
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(package).as_posix() for path in package.rglob("*.py")):
        if not name.startswith(leaving_out):
            digest.update(name.encode() + (package / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def cache_root() -> Path:
    return Path(os.environ.get("NEUROEVO_CACHE") or platformdirs.user_cache_dir("neuroevo")).absolute()


@cache
def cache_folder() -> Path:
    """Where this exact build of the engine is cached. An edit to any compiled source changes the folder."""
    builds = cache_root() / "engine"
    checks = "-checked" if numba.config.BOUNDSCHECK else ""
    sources = hash_of_sources(Path(__file__).parents[1], leaving_out=NEVER_COMPILED)
    folder = builds / f"{sources}-{numba.__version__}{checks}"
    with suppress(OSError):  # it may be read-only, and another process may be tidying too
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)
        for unused in sorted(builds.iterdir(), key=lambda build: -build.stat().st_mtime)[BUILDS_KEPT:]:
            shutil.rmtree(unused)
    return folder


class _Shelf:
    """The place of one piece of machine code for this machine."""

    def __init__(self, key: bytes) -> None:
        machine = cpu_target.target_context.codegen().magic_tuple(), sys.implementation.cache_tag
        self._path = cache_folder() / f"{hashlib.sha256(repr(machine).encode() + key).hexdigest()[:32]}.code"
        self.stored = read_sealed(self._path)

    @contextmanager
    def turn_to_compile(self) -> Iterator[None]:
        """If the code is not here, one process compiles while the others wait for its result."""
        with ExitStack() as stack:
            if self.stored is None:
                # Where nothing can be locked, each compiles for itself: a marker file would outlive a kill.
                with suppress(OSError):
                    stack.enter_context(FileLock(self._path.with_suffix(".lock"), fallback_to_soft=False))
                self.stored = read_sealed(self._path)
                if self.stored is None and os.path.exists(self._path):  # noqa: PTH110 (a Path may raise)
                    problem = f"The compiled code in {self._path.parent} is damaged or unreadable."
                    _say(logging.WARNING, problem)
            yield

    def store(self, code: bytes) -> None:
        try:
            write_sealed(self._path, code)
        except OSError as error:
            problem = f"Cannot write to {self._path.parent} ({error.strerror}), so each command compiles"
            _say(logging.WARNING, f"{problem}. Set NEUROEVO_CACHE to a folder that you can write.")


def kept(key: str, build: Callable[[], bytes]) -> bytes:
    """What `build` returns, which must follow from the key, the engine's sources and the machine."""
    shelf = _Shelf(key.encode())
    with shelf.turn_to_compile():
        if shelf.stored is None:
            shelf.stored = build()
            shelf.store(shelf.stored)
    return shelf.stored


@contextmanager
def built_aside(key: str, program: str) -> Iterator[None]:
    """Numba uses one core, so a second process runs the program that keeps that key, unless it is kept.

    If that process fails, `kept` builds the code as usual.
    """
    if _Shelf(key.encode()).stored is not None:
        yield
        return
    command = [sys.executable, "-c", f"import sys; sys.path = sys.argv[1:]; {program}", *map(str, sys.path)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as helper:
        try:
            yield
        finally:
            helper.kill()


class CodeCache(_Shelf, caching.NullCache):
    """What a Numba dispatcher asks before it compiles one function for one signature, and tells after."""

    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        place = function.__module__, function.__qualname__, function.__code__.co_firstlineno
        source = Path(inspect.getfile(function)).read_bytes()  # it may lie outside the engine
        super().__init__(repr((place, list(map(str, arguments)))).encode() + source)

    def load_overload(self, _: Any, context: Any) -> Any:
        context.refresh()
        stored, self.stored = self.stored, None
        if stored is not None:
            return compiler.CompileResult._rebuild(context, *pickle.loads(stored))
        announce_compile()
        return None

    def save_overload(self, _: Any, result: Any) -> None:
        assert not result.library.has_dynamic_globals, "it holds addresses, which no other process can use"
        self.store(serialize.dumps(result._reduce()))


def announce_compile() -> None:
    _say(
        logging.INFO, "Compiling the arena for this machine. It takes about a minute, and only happens once."
    )


@cache
def _say(level: int, text: str) -> None:
    """Once, though the engine has several entries."""
    log.log(level, text)
