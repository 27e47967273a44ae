"""Annotated classes as memory layouts.

Compiled code takes a record as one bare pointer, so all state lives in records. Declaring each as a
class lets mypy check the engine's field names. The classes are never instantiated: `blank` makes one.
"""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Generic, TypeVar, cast, get_args, get_origin, get_type_hints

import numba
import numpy as np
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

from arena.jit.indexes import make_row

Row = TypeVar("Row")
Int32 = Annotated[int, np.int32]
Byte = Annotated[int, np.uint8]
Float32 = Annotated[float, np.float32]

_from_dtype = cache(numba.from_dtype)
_layouts: dict[Any, np.dtype[Any]] = {float: np.dtype("f8"), int: np.dtype("i8"), bool: np.dtype("?")}


class Table(Generic[Row]):
    """A record field that points at an array of any length. Its owner keeps that array alive."""

    address: int
    length: int


class Room:
    """A field that can hold a record of any small kind. See `overlay`."""

    words: Annotated[list[int], 256]


def layout(kind: Any) -> np.dtype[Any]:
    """The dtype of a scalar, a `Table`, an `Annotated[list[...], length]`, or a class of those.

    Inherited fields come first.
    """
    if kind not in _layouts:
        _layouts[kind] = _lay_out(kind)
    return _layouts[kind]


def _lay_out(kind: Any) -> np.dtype[Any]:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        if get_origin(arguments[0]) is list:
            return np.dtype((layout(get_args(arguments[0])[0]), (arguments[1],)))
        sized = [each for each in arguments if isinstance(each, type) and issubclass(each, np.generic)]
        return np.dtype(sized[0]) if sized else layout(arguments[0])
    fields: list[Any]
    if origin is Table:
        # The empty array takes no room; it carries the type of the rows to the compiler.
        fields = [("address", np.int64), ("length", np.int64), ("row", layout(arguments[0]), (0,))]
    else:
        hints = get_type_hints(kind, include_extras=True)
        names = getattr(kind, "model_fields", hints)
        fields = [(name, layout(hints[name])) for name in names if _has_layout(hints[name])]
    return np.dtype(fields, align=True)


def _has_layout(hint: Any) -> bool:
    """Settings classes also hold names and dictionaries, which stay on the Python side."""
    bare = get_args(hint)[0] if get_origin(hint) is Annotated else hint
    return (get_origin(bare) or bare) not in (str, dict, tuple)


def offset_of(kind: Any, field: str) -> int:
    """In bytes, from the start of a record."""
    fields = layout(kind).fields
    assert fields is not None
    return int(fields[field][1])


def numba_type(kind: Any) -> Any:
    return _from_dtype(layout(kind))


def blank(kind: type[Row]) -> Row:
    """One record, all zero."""
    return records(np.zeros(1, layout(kind)), kind)[0]


def records(array: NDArray[Any], kind: type[Row]) -> list[Row]:
    """A view of `array` whose rows have their fields as attributes, as they do in compiled code."""
    return cast(list[Row], np.frombuffer(array, _with_attributes(layout(kind))))


@cache
def _with_attributes(fields: np.dtype[Any]) -> np.dtype[Any]:
    return np.dtype((np.record, fields))


def copy_into(place: NDArray[Any], record: Any) -> None:
    """`place` is an array of one record. NumPy's own assignment goes field by field."""
    np.frombuffer(place, np.uint8)[:] = np.frombuffer(record, np.uint8)


def assign(target: Row, source: Row) -> None:
    """Copy a whole record. In compiled code, `=` would do that byte by byte."""
    for name in cast(Any, source).dtype.names:
        setattr(target, name, getattr(source, name))


def array_of(kind: Any, values: Any) -> NDArray[Any]:
    """An array of `kind`, from scalars or from one sequence of fields per row."""
    listed = [tuple(row) for row in values] if layout(kind).names else list(values)
    array = np.zeros(len(listed), layout(kind))  # the padding too, which an export copies
    array[:] = listed
    return array


def fill(record: Any, source: object) -> None:
    """Set each field of a record from the attribute of the same name."""
    for name in record.dtype.names:
        value = getattr(source, name)
        if record.dtype[name].names:
            fill(record[name], value)
        else:
            record[name] = value


def point(table: Any, array: NDArray[Any]) -> None:
    """Make a `Table` refer to `array`, which the caller must keep alive."""
    if array.dtype != _row_type(table) or not array.flags.c_contiguous:
        raise TypeError(f"a table of {_row_type(table)} cannot point at an array of {array.dtype}")
    table["address"], table["length"] = array.ctypes.data, len(array)


def rows(table: Table[Row]) -> list[Row]:
    """The array that `table` points at, without a copy."""
    row = _row_type(table)
    memory = (ctypes.c_char * int(table.length * row.itemsize)).from_address(int(table.address))
    return cast(list[Row], np.frombuffer(memoryview(memory), (np.record, row) if row.names else row))


def overlay(kind: type[Row]) -> Callable[[Room], Row]:
    """A function that takes a `Room` for a record of this kind, in Python and in compiled code."""
    assert layout(kind).itemsize <= layout(Room).itemsize, f"{kind.__name__} needs a larger Room"

    def view(room: Room) -> Row:
        return records(np.asarray(room.words)[: layout(kind).itemsize // 8], kind)[0]

    return _compile_as_cast(view, kind)


def upcast(kind: type[Row]) -> Callable[[Row], Row]:
    """A function that leaves compiled code only the fields that a record inherits from `kind`."""
    return _compile_as_cast(lambda record: record, kind)


def _compile_as_cast(function: Callable[[Any], Row], kind: type[Row]) -> Callable[[Any], Row]:
    def cast_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], context.get_value_type(signature.return_type))

    type_callable(function)(lambda _: lambda record: numba_type(kind))
    lower_builtin(function, types.Record)(cast_pointer)
    return function


def _row_type(table: Any) -> Any:
    return table.dtype["row"].base


def _compile_rows(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    words = builder.bitcast(arguments[0], context.get_value_type(types.int64).as_pointer())
    address, length = (builder.load(cgutils.gep_inbounds(builder, words, place)) for place in (0, 1))
    row = context.get_data_type(signature.return_type.dtype).as_pointer()
    return make_row(context, builder, signature.return_type, builder.inttoptr(address, row), length)


def _compile_assign(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    cgutils.raw_memcpy(builder, *arguments, context.get_constant(types.int64, signature.args[0].size), 1)
    return context.get_dummy_value()


type_callable(assign)(lambda _: lambda target, source: types.none if target == source else None)
lower_builtin(assign, types.Record, types.Record)(_compile_assign)
type_callable(rows)(lambda _: lambda table: types.Array(table.typeof("row").dtype, 1, "C"))
lower_builtin(rows, types.Record)(_compile_rows)
