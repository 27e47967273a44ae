"""Letting a compiled match call what was not compiled with it: Python, and generated code."""

import ctypes
from collections.abc import Callable, Generator
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.misc import CPointer
from numba.extending import lower_builtin, type_callable

_POINTER = ctypes.CFUNCTYPE(None, ctypes.c_int64)
_GENERATED = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 5)


class Hook:
    address: int  # of a C function; 0 while nothing is attached


def call(hook: Hook, argument: int) -> None:
    _POINTER(int(hook.address))(argument)


class Code:
    address: int  # of a `Generated` function; 0 if there is none


def run(code: Code, one: Any, other: Any, array: list[float]) -> None:
    """`one` and `other` are records."""
    given = (np.frombuffer(cast(Any, each), np.uint8).ctypes.data for each in (one, other, array))
    if _GENERATED(int(code.address))(None, ctypes.byref(ctypes.c_void_p()), *given):
        raise IndexError("index is out of bounds")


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
    function = builder.inttoptr(address, ir.FunctionType(ir.VoidType(), [word]).as_pointer())
    builder.call(function, arguments[1:])
    return context.get_dummy_value()


def _compile_run(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    code, one, other, array = arguments
    first = context.make_array(signature.args[3])(context, builder, array).data
    kinds = [*signature.args[1:3], CPointer(types.float64)]
    form = context.call_conv.get_function_type(types.none, kinds)
    address = builder.load(builder.bitcast(code, ir.IntType(64).as_pointer()))
    result, error = cgutils.alloca_once(builder, form.args[0].pointee), builder.function.args[1]
    status = builder.call(builder.inttoptr(address, form.as_pointer()), [result, error, one, other, first])
    with builder.if_then(builder.icmp_signed("!=", status, status.type(0)), likely=False):
        builder.ret(status)
    return context.get_dummy_value()


type_callable(run)(lambda _: lambda code, one, other, array: types.none)
lower_builtin(run, types.Record, types.Record, types.Record, types.Array)(_compile_run)
type_callable(call)(lambda _: lambda hook, argument: types.none(hook, types.int64))
lower_builtin(call, types.Record, types.int64)(_compile_call)
