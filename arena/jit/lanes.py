"""Sixteen float32 numbers at once, in the processor's vector registers.

Arithmetic, `abs`, comparisons, `&` and `|` work on each lane, and a plain number stands for all alike.
Each lane rounds as IEEE 754 says, so a processor with narrower registers gets the same bits. In
Python, lanes are a NumPy array.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models, register_default
from numba.core.types.misc import unliteral
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, lower_cast

from arena.jit.indexes import check_bounds

WIDTH = 16

Lanes = Any
Mask = Any
"""A truth value for each lane."""
Number = TypeVar("Number")
"""A float, or lanes."""


def load(array: list[float], start: int) -> Lanes:
    """From floats of either size."""
    return np.array(array[start : start + WIDTH], np.float32)


def store(array: list[float], start: int, values: Lanes) -> None:
    array[start : start + WIDTH] = values


def spread(value: float) -> Lanes:
    return np.full(WIDTH, value, np.float32)


def where(holds: Mask, then: Number, otherwise: Number) -> Number:
    """It takes plain numbers too, and never branches."""
    if isinstance(holds, np.ndarray):
        return cast(Number, np.where(holds, np.asarray(then), np.asarray(otherwise)).astype(np.float32))
    return then if holds else otherwise


def least(values: Lanes) -> float:
    """Of lanes that are neither negative nor NaN."""
    return float(values.min())


def greatest(values: Lanes) -> float:
    """Likewise."""
    return float(values.max())


def sum_of(values: Lanes) -> float:
    """By halves."""
    while len(values) > 1:
        values = values[: len(values) // 2] + values[len(values) // 2 :]
    return float(values[0])


def first(holds: Mask) -> int:
    """The first lane that is true, or else WIDTH."""
    return int(np.argmax([*holds, True]))


def bits_of(holds: Mask) -> int:
    return sum(1 << lane for lane in range(WIDTH) if holds[lane])


def lowest_bit(bits: int) -> int:
    """The place of the lowest that is set."""
    return int(bits & -bits).bit_length() - 1


def power_of_two(power: Number) -> Number:
    """Of a whole number from -1022 to 1023, or of lanes of them from -126 to 127."""
    return cast(Number, np.ldexp(np.ones_like(power), np.asarray(power, int)))


def nearest_whole(value: Number) -> Number:
    return cast(Number, np.rint(np.asarray(value)))


def root(values: Lanes) -> Lanes:
    return np.sqrt(values)


class _Vector(types.Type):
    def __init__(self, element: Any) -> None:
        self.form = ir.VectorType(element, WIDTH)
        super().__init__(f"lanes of {element}")


@register_default(_Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, kind.form)


_WORD, _HALF_WORD, _SINGLE = ir.IntType(64), ir.IntType(32), ir.FloatType()
_BITS = ir.VectorType(_HALF_WORD, WIDTH)
_LANES, _MASK = _Vector(_SINGLE), _Vector(ir.IntType(1))


def _define(function: Any, result: Any, arguments: list[Any], write: Callable[..., Any]) -> None:
    """Give `function` one more signature. `write` takes a builder and the arguments, and makes its code."""

    def fits(given: Any, wanted: Any) -> bool:
        if wanted in (_LANES, types.float64):
            return given == wanted or isinstance(given, types.Number)
        return isinstance(given, types.Array) if wanted is types.Array else unliteral(given) == wanted

    class Signatures(AbstractTemplate):
        key = function

        def generic(self, given: Any, _: Any) -> Any:
            ours = _LANES not in arguments or any(isinstance(kind, _Vector) for kind in given)
            if ours and len(given) == len(arguments) and all(map(fits, given, arguments)):
                pairs = zip(given, arguments, strict=True)
                return signature(result, *(kind if want is types.Array else want for kind, want in pairs))
            return None

    def compile_call(context: Any, builder: Any, called: Any, values: Any) -> Any:
        if arguments[0] is types.Array:
            values = [_address(context, builder, called.args[0], *values[:2]), *values[2:]]
        made = write(builder, *values)
        return context.get_dummy_value() if result == types.none else made

    infer_global(function, types.Function(Signatures))
    lower_builtin(function, *arguments)(compile_call)


def _address(context: Any, builder: Any, kind: Any, value: Any, start: Any) -> Any:
    array = context.make_array(kind)(context, builder, value)
    for index in start, builder.add(start, _WORD(WIDTH - 1)):
        check_bounds(context, builder, index, array.nitems)
    form = ir.VectorType(context.get_data_type(kind.dtype), WIDTH)
    return builder.bitcast(builder.gep(array.data, [start], inbounds=True), form.as_pointer())


def _intrinsic(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), values)


def _load(builder: Any, address: Any) -> Any:
    return builder.fptrunc(builder.load(address, align=4), _LANES.form)


def _store(builder: Any, address: Any, values: Any) -> None:
    builder.store(builder.fpext(values, address.type.pointee), address, 4)


def _each(name: str, builder: Any, value: Any) -> Any:
    """One of LLVM's functions, of a number or of lanes."""
    suffix = f"v{WIDTH}f32" if value.type == _LANES.form else "f64"
    return _intrinsic(builder, f"{name}.{suffix}", value.type, value)


def _spread(builder: Any, value: Any) -> Any:
    one = builder.insert_element(_LANES.form(None), builder.fptrunc(value, _SINGLE), _WORD(0))
    return builder.shuffle_vector(one, one, _BITS(None))


def _extreme(which: str, builder: Any, values: Any) -> Any:
    """Such numbers are in the same order as their bits."""
    name = f"vector.reduce.{which}.v{WIDTH}i32"
    bits = _intrinsic(builder, name, _HALF_WORD, builder.bitcast(values, _BITS))
    return builder.fpext(builder.bitcast(bits, _SINGLE), ir.DoubleType())


def _sum_of(builder: Any, values: Any) -> Any:
    while half := values.type.count // 2:
        order = ir.VectorType(_HALF_WORD, half)
        parts = (builder.shuffle_vector(values, values, order([*range(at, at + half)])) for at in (0, half))
        values = builder.fadd(*parts)
    return builder.extract_element(values, _WORD(0))


def _bits_of(builder: Any, holds: Any) -> Any:
    return builder.zext(builder.bitcast(holds, ir.IntType(WIDTH)), _WORD)


def _first(builder: Any, holds: Any) -> Any:
    return builder.cttz(builder.or_(_bits_of(builder, holds), _WORD(1 << WIDTH)), cgutils.true_bit)


def _power_of_two(builder: Any, power: Any) -> Any:
    """Beside a large power of two, a whole number lands in the lowest bits, and shifts into the exponent."""
    words, digits, bias = (_BITS, 23, 127) if power.type == _LANES.form else (_WORD, 52, 1023)
    biased = builder.fadd(power, power.type(2.0**digits + bias))
    return builder.bitcast(builder.shl(builder.bitcast(biased, words), words(digits)), power.type)


def _widen(context: Any, builder: Any, given: Any, _: Any, value: Any) -> Any:
    return _spread(builder, context.cast(builder, value, given, types.float64))


lower_cast(types.Number, _Vector)(_widen)
for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _operator in getattr(operator, _name), getattr(operator, f"i{_name}"):
        _define(_operator, _LANES, [_LANES] * 2, getattr(ir.IRBuilder, _instruction))
for _name, _symbol in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=="}.items():
    _define(getattr(operator, _name), _MASK, [_LANES] * 2, lambda b, x, y, s=_symbol: b.fcmp_ordered(s, x, y))
_define(operator.and_, _MASK, [_MASK] * 2, ir.IRBuilder.and_)
_define(operator.or_, _MASK, [_MASK] * 2, ir.IRBuilder.or_)
_define(operator.neg, _LANES, [_LANES], ir.IRBuilder.fneg)
_define(abs, _LANES, [_LANES], partial(_each, "fabs"))
_define(root, _LANES, [_LANES], partial(_each, "sqrt"))
_define(load, _LANES, [types.Array, types.int64], _load)
_define(store, types.none, [types.Array, types.int64, _LANES], _store)
_define(spread, _LANES, [types.float64], _spread)
_define(where, types.float64, [types.boolean, types.float64, types.float64], ir.IRBuilder.select)
_define(where, _LANES, [_MASK, _LANES, _LANES], ir.IRBuilder.select)
_define(least, types.float64, [_LANES], partial(_extreme, "smin"))
_define(greatest, types.float64, [_LANES], partial(_extreme, "smax"))
_define(sum_of, types.float32, [_LANES], _sum_of)
_define(lowest_bit, types.int64, [types.int64], lambda b, bits: b.cttz(bits, cgutils.true_bit))
_define(bits_of, types.int64, [_MASK], _bits_of)
_define(first, types.int64, [_MASK], _first)
for _kind in types.float64, _LANES:
    _define(power_of_two, _kind, [_kind], _power_of_two)
    _define(nearest_whole, _kind, [_kind], partial(_each, "rint"))
