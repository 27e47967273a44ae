"""The project's Numba decorators, and a cache that can never serve stale code."""

import inspect
import logging
import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar

import numba
import platformdirs
from filelock import FileLock
from numba.core import event

from arena.compiled.linking import Compiler, make_callable
from arena.sources import hash_of_sources

Function = TypeVar("Function", bound=Callable[..., Any])

log = logging.getLogger(__name__)

# Without fastmath, LLVM neither reorders nor fuses arithmetic, so every processor gives the same bits.
OPTIONS = {
    "fastmath": False,
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
    "pipeline_class": Compiler,
}
BUILDS_KEPT = 8
NEVER_COMPILED = (
    "levels/",
    "replay/",
    "scripting/",
    "match.py",
    "rigid_bodies.py",
    "staging.py",
    "maps/bake.py",
    "maps/baked.py",
    "maps/cache.py",
    "metrics/table.py",
    "brains/network.py",
    "brains/bot.py",
    "brains/bundling.py",
    "brains/program.py",
    "brains/bot_file.py",
)


def compiled(function: Function) -> Function:
    """Let compiled code call `function`, inline. Called from Python it stays Python, and can be debugged."""
    make_callable(function, inline=True)
    return function


def subroutine(function: Function) -> Function:
    """Like `compiled`, but as a real call: copies of a large function would only slow the compiler down."""
    make_callable(function, inline=False)
    return function


class Entry:
    """A door from Python into compiled code. It loads from the cache, or compiles, on first use."""

    def __init__(self, function: Callable[..., Any], arguments: Sequence[Any]) -> None:
        self._function = function
        self._arguments = tuple(arguments)

    def __call__(self, *arguments: Any) -> Any:
        return self._machine_code(*arguments)

    def load(self) -> None:
        _ = self._machine_code

    @cached_property
    def _machine_code(self) -> Any:
        folder = cache_folder()
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
        try:
            dispatcher = numba.njit(cache=folder is not None, nogil=True, **OPTIONS)(self._function)
        finally:
            numba.config.CACHE_DIR = users_folder
        # The lock makes one process of a machine compile while the others wait for its result.
        lock = FileLock(folder / "compile.lock") if folder else nullcontext()
        with lock, event.install_listener("numba:compile", _Announcer()):
            dispatcher.compile(self._arguments)
        dispatcher.disable_compile()
        return dispatcher


def entry(*arguments: Any) -> Callable[[Callable[..., Any]], Entry]:
    """Make a function an `Entry` that takes these Numba types."""
    return lambda function: Entry(function, arguments)


def switch(functions: Sequence[Callable[..., Any]], shared: str, extra: str = "") -> Callable[..., Any]:
    """Compile `call(index, <shared>, <extra>)`, which calls `functions[index]`.

    Numba cannot cache a table of functions, so this writes the chain of ifs. Each function gets the
    `shared` arguments; any further parameters are filled from the array named by `extra`.
    """
    lines = [f"def call(index, {shared}, {extra}):"]
    for index, function in enumerate(functions):
        further = len(inspect.signature(function).parameters) - len(shared.split(","))
        arguments = ", ".join([shared, *(f"{extra}[{place}]" for place in range(further))])
        guard = f"if index == {index}: " if index < len(functions) - 1 else ""
        lines.append(f"    {guard}return case_{index}({arguments})")
    scope: dict[str, Any] = {f"case_{index}": function for index, function in enumerate(functions)}
    scope["__name__"] = functions[0].__module__
    exec("\n".join(lines), scope)
    call: Callable[..., Any] = scope["call"]
    return compiled(call)


def cache_root() -> Path:
    return Path(os.environ.get("NEUROEVO_CACHE") or platformdirs.user_cache_dir("neuroevo")).absolute()


@cache
def cache_folder() -> Path | None:
    """Where this exact build of the engine is cached, or None if that cannot be written.

    Numba watches only the file that defines an entry, so an edit elsewhere must change the folder.
    """
    builds = cache_root() / "engine"
    checks = "-checked" if numba.config.BOUNDSCHECK else ""
    sources = hash_of_sources(Path(__file__).parents[1], leaving_out=NEVER_COMPILED)
    folder = builds / f"{sources}-{numba.__version__}{checks}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        os.utime(folder)
    except OSError:
        log.warning("Cannot write to %s, so each command compiles. Set NEUROEVO_CACHE to a folder.", builds)
        return None
    with suppress(OSError):  # another process may be tidying too
        for unused in sorted(builds.iterdir(), key=lambda build: -build.stat().st_mtime)[BUILDS_KEPT:]:
            shutil.rmtree(unused)
    return folder


@cache
def _announce() -> None:
    log.info("Compiling the arena for this machine. It takes about half a minute, and only happens once.")


class _Announcer(event.Listener):
    def on_start(self, _: object) -> None:
        _announce()

    def on_end(self, _: object) -> None:
        pass
