"""The project's Numba decorators."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, TypeVar, get_args, get_origin

import numba
from numba.core.compiler_lock import global_compiler_lock

from arena.jit.code_cache import CodeCache
from arena.jit.linker import Compiler, compile_piece, make_callable
from arena.jit.records import numba_type

Function = TypeVar("Function", bound=Callable[..., Any])

# Without fastmath, LLVM neither reorders nor fuses arithmetic, so every processor gives the same bits.
OPTIONS = {
    "fastmath": False,
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
    "pipeline_class": Compiler,
}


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
        self.name = function.__name__
        self._function = function
        self._arguments = tuple(arguments)

    def __call__(self, *arguments: Any) -> Any:
        return self._machine_code(*arguments)

    @cached_property
    def unchecked(self) -> Callable[..., Any]:
        """For frequent calls whose types are certain, as checking a large record's takes 30 µs."""
        return self._machine_code.get_overload(self._machine_code.signatures[0])  # type: ignore[no-any-return]

    def load(self) -> None:
        _ = self._machine_code

    def as_piece(self) -> Any:
        """Not yet tied to this machine, so that it can be built for another."""
        return piece_of(self._function, self._arguments)

    @cached_property
    def _machine_code(self) -> Any:
        with _jit_enabled():
            dispatcher = numba.njit(nogil=True, **OPTIONS)(self._function)
            dispatcher._cache = code_cache = CodeCache(self._function, self._arguments)
            with code_cache.turn_to_compile():
                dispatcher.compile(self._arguments)
        dispatcher.disable_compile()
        return dispatcher


def entry(*arguments: Any) -> Callable[[Callable[..., Any]], Entry]:
    """Make a function an `Entry`. It takes what its annotations say, unless Numba types are given here."""
    return lambda function: Entry(function, arguments or annotated_types(function))


def piece_of(function: Callable[..., Any], arguments: Sequence[Any], inline: bool = False) -> Any:
    with _jit_enabled():
        return compile_piece(function, inline, *arguments)


def annotated_types(function: Callable[..., Any]) -> list[Any]:
    hints = (each.annotation for each in inspect.signature(function).parameters.values())
    return [
        numba_type(*get_args(hint))[::1] if get_origin(hint) is list else numba_type(hint) for hint in hints
    ]


def switch(
    functions: Sequence[Callable[..., Any]], arguments: str, large: bool = False
) -> Callable[..., Any]:
    """Compile `call(index, <arguments>)`, which calls `functions[index]`.

    Numba cannot cache a table of functions, so this writes the chain of ifs. A `large` one is a `subroutine`.
    """
    lines = [f"def call(index, {arguments}):"]
    for index in range(len(functions)):
        guard = f"if index == {index}: " if index < len(functions) - 1 else ""
        lines.append(f"    {guard}return case_{index}({arguments})")
    scope: dict[str, Any] = {f"case_{index}": function for index, function in enumerate(functions)}
    scope["__name__"] = functions[0].__module__
    exec("\n".join(lines), scope)
    call: Callable[..., Any] = scope["call"]
    return subroutine(call) if large else compiled(call)


@contextmanager
def _jit_enabled() -> Iterator[None]:
    """NUMBA_DISABLE_JIT is left to the user's own code. The engine is too slow as plain Python."""
    with global_compiler_lock:
        disabled, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, False
        try:
            yield
        finally:
            numba.config.DISABLE_JIT = disabled
