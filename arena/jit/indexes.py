"""Leaner machine code for indexing than Numba's own, which checks each index for a negative one.

It saves 7% of a match. The price is that compiled code must keep an index or a slice within its array: none
counts from the end, and none is clipped. With NUMBA_BOUNDSCHECK=1, one that strays raises IndexError.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, lowering, types
from numba.core.types.misc import SliceType
from numba.np.arrayobj import populate_array

_WORD = ir.IntType(64)


class Lowering(lowering.Lower):
    def lower_expr(self, result: Any, expression: Any) -> Any:
        if expression.op in ("getitem", "static_getitem") and _is_row(self.typeof(expression.value.name)):
            index = expression.index if expression.op == "getitem" else expression.index_var
            if isinstance(self.typeof(index.name), SliceType):
                return self._slice(result, expression.value, index)
            item = self._item(expression.value, index)
            return item if isinstance(result, types.Record) else self.builder.load(item)
        return super().lower_expr(result, expression)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        kind = self.typeof(array.name).dtype
        if isinstance(kind, types.Record):
            return super().lower_setitem(array, index, value, signature)
        return self.builder.store(self._cast_var(value, kind), self._item(array, index))

    def _array(self, variable: Any) -> Any:
        array = self.context.make_array(self.typeof(variable.name))
        return array(self.context, self.builder, self.loadvar(variable.name))

    def _item(self, variable: Any, index: Any) -> Any:
        array, place = self._array(variable), self._cast_var(index, types.int64)
        check_bounds(self.context, self.builder, place, array.nitems)
        return self.builder.gep(array.data, [place], inbounds=True)

    def _slice(self, result: Any, variable: Any, index: Any) -> Any:
        builder, array = self.builder, self._array(variable)
        span = self.context.make_helper(builder, self.typeof(index.name), self.loadvar(index.name))
        open_ended = builder.icmp_signed("==", span.stop, _WORD(2**63 - 1))
        stop = builder.select(open_ended, array.nitems, span.stop)
        check_bounds(self.context, builder, stop, builder.add(array.nitems, _WORD(1)))
        check_bounds(self.context, builder, span.start, builder.add(stop, _WORD(1)))
        first = builder.gep(array.data, [span.start], inbounds=True)
        return make_row(self.context, builder, result, first, builder.sub(stop, span.start))


def make_row(context: Any, builder: Any, kind: Any, first: Any, length: Any) -> Any:
    """An array over memory that something else owns."""
    array = context.make_array(kind)(context, builder)
    size = _WORD(context.get_abi_sizeof(array.data.type.pointee))
    populate_array(array, data=first, shape=[length], strides=[size], itemsize=size, meminfo=None)
    return array._getvalue()


def check_bounds(context: Any, builder: Any, index: Any, length: Any) -> None:
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, index, length, 0)


def _is_row(kind: Any) -> bool:
    return isinstance(kind, types.Array) and kind.ndim == 1 and kind.layout == "C"
