"""Letting a compiled match call Python, so that Python bots and pymunk share the one tick."""

import ctypes
from collections.abc import Callable, Generator
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import lower_builtin, type_callable

_POINTER = ctypes.CFUNCTYPE(None, ctypes.c_int64)


class Hook:
    address: int  # of a C function; 0 while nothing is attached


def call(hook: Hook, argument: int) -> None:
    _POINTER(int(hook.address))(argument)


class Hooks:
    """Owns the functions behind some hooks. No exception can cross compiled code, so it keeps the first."""

    def __init__(self, halt: Callable[[], None]) -> None:
        self._halt = halt
        self._pointers: list[Any] = []
        self._failure: BaseException | None = None

    def attach(self, hook: Hook, function: Callable[[int], None]) -> None:
        runner = self._run(function)
        next(runner)
        self._pointers.append(pointer := _POINTER(runner.send))
        hook.address = ctypes.cast(pointer, ctypes.c_void_p).value or 0

    def raise_failure(self) -> None:
        if self._failure:
            raise self._failure

    def _run(self, function: Callable[[int], None]) -> Generator[None, int, None]:
        """A generator wakes inside its `try`. A function would meet a waiting Ctrl-C before it got there."""
        while True:
            try:
                while True:
                    argument = yield
                    if not self._failure:
                        function(argument)
            except GeneratorExit:
                raise
            except BaseException as failure:
                self._failure = failure
                self._halt()


def _compile_call(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
    word = ir.IntType(64)
    address = builder.load(builder.bitcast(arguments[0], word.as_pointer()))
    builder.call(
        builder.inttoptr(address, ir.FunctionType(ir.VoidType(), [word]).as_pointer()), arguments[1:]
    )
    return context.get_dummy_value()


type_callable(call)(lambda _: lambda hook, argument: types.none(hook, types.int64))
lower_builtin(call, types.Record, types.int64)(_compile_call)
