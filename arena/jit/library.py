"""Code that is generated while the program runs, and the compiled functions that it may call.

Numba takes seconds over the smallest function. So generated code is written as LLVM's own, and only joins
calls to a `Library`, which Numba compiles once.
"""

import hashlib
import inspect
import pickle
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.types.misc import unliteral

from arena.jit.code_cache import announce_compile, kept
from arena.jit.decorators import annotated_types, piece_of
from arena.jit.linker import Machine, object_file, optimize, portable_code
from arena.jit.records import layout

Function = Callable[..., Any]
Value = Any
"""One of LLVM's, or a plain number."""

_NUMBER, _WHOLE, _TRUTH = ir.DoubleType(), ir.IntType(64), ir.IntType(1)
_STATUS, _POINTER = ir.IntType(32), ir.PointerType()
_FORMS = {"float64": _NUMBER, "int64": _WHOLE, "bool": ir.IntType(8)}


class _Built(NamedTuple):
    called: bytes  # machine code
    inlined: bytes  # bitcode
    results: dict[str, str]  # the type that each function returns


class Library:
    """Its functions take and return only records and plain numbers."""

    KEY = "library"

    def __init__(self, called: Sequence[Function], inlined: Sequence[Function]) -> None:
        self._called, self._inlined = called, inlined
        self.names = list(map(_name, [*called, *inlined]))

    def load(self) -> None:
        _ = self._engine

    def pieces(self) -> dict[str, Any]:
        """All of it, by name, not yet tied to this machine."""
        return _pieces(self._called, False) | _pieces(self._inlined, True)

    @lru_cache(maxsize=None)  # noqa: B019, UP033 (machine code is never unloaded)
    def address_of(self, generated: "Generated") -> int:
        """It is cached by its plan, on disk too."""
        key = f"{generated.write.__qualname__} {generated.plan!r}"
        name, engine = f"generated_{hashlib.sha256(key.encode()).hexdigest()[:32]}", self._engine
        code = kept(key, lambda: self._compile(generated, name))
        with global_compiler_lock:
            engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            engine.finalize_object()
            return int(engine.get_function_address(name))

    def object_for(self, generated: "Generated", name: str, machine: Machine) -> bytes:
        """To be linked with the `pieces`."""
        return object_file(self._module(generated, name).as_bitcode(), [name], machine)

    def _module(self, generated: "Generated", name: str) -> Any:
        writer = Writer(name, self._built.results)
        generated.write(writer, generated.plan)
        writer.finish()
        return llvm.parse_assembly(str(writer.module))

    def _compile(self, generated: "Generated", name: str) -> bytes:
        with global_compiler_lock:
            module = self._module(generated, name)
            module.link_in(llvm.parse_bitcode(self._built.inlined))
            return bytes(_host().emit_object(_optimized(module, [name])))

    @cached_property
    def _built(self) -> _Built:
        return _Built(*pickle.loads(kept(self.KEY, self._build)))

    def _build(self) -> bytes:
        announce_compile()
        called, inlined = _pieces(self._called, False), _pieces(self._inlined, True)
        results = {name: str(unliteral(each.signature.return_type)) for name, each in self.pieces().items()}
        with global_compiler_lock:
            large = _optimized(llvm.parse_bitcode(portable_code(called)), called)
            small = _optimized(llvm.parse_bitcode(portable_code(inlined)), inlined)
            return pickle.dumps((_host().emit_object(large), small.as_bitcode(), results))

    @cached_property
    def _engine(self) -> Any:
        called = self._built.called
        with global_compiler_lock:
            cpu_target.target_context.refresh()  # it makes Numba's own helpers known
            engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _new_host())
            engine.add_object_file(llvm.ObjectFileRef.from_data(called))
            engine.finalize_object()
        return engine


class Generated(NamedTuple):
    """One function, which `hooks.run` can call. All that `write` makes must follow from the plan's `repr`."""

    write: Callable[["Writer", Any], None]
    plan: Hashable


class Writer:
    """Writes a function of two records and an array of floats."""

    def __init__(self, name: str, results: dict[str, str]) -> None:
        self.module, self._results = ir.Module(), results
        function = ir.Function(self.module, ir.FunctionType(_STATUS, [_POINTER] * 5), name)
        _, self._error, *self.records, self._array = function.args
        self._opening = ir.IRBuilder(function.append_basic_block())
        self._builder = ir.IRBuilder(function.append_basic_block())
        self._first = self._builder.block
        self._result = self._opening.alloca(_WHOLE)

    def finish(self) -> None:
        self._opening.branch(self._first)
        self._builder.ret(_STATUS(0))

    def call(self, function: Function, *arguments: Value) -> Value:
        """As Numba would. A failed bounds check is passed up."""
        name, forms, builder = _name(function), _forms(function), self._builder
        if name not in self.module.globals:
            ir.Function(self.module, ir.FunctionType(_STATUS, [_POINTER, _POINTER, *forms]), name)
        given = [self._as(form, each) for form, each in zip(forms, arguments, strict=True)]
        status = builder.call(self.module.globals[name], [self._result, self._error, *given])
        with builder.if_then(builder.icmp_signed(">", status, _STATUS(0)), likely=False):
            builder.ret(status)
        if self._results[name] == "none":
            return None
        form = _FORMS[self._results[name]]
        return builder.load(builder.bitcast(self._result, form.as_pointer()), typ=form)

    def read(self, place: int) -> Value:
        return self._builder.load(self._in_array(place), typ=_NUMBER)

    def write(self, place: int, value: Value) -> None:
        self._builder.store(self._as(_NUMBER, value), self._in_array(place))

    def once(self, work: Callable[[], Value]) -> Callable[[], Value]:
        """A number that is worked out where the running code first asks for it, and then kept."""
        known, value = self._opening.alloca(_TRUTH), self._opening.alloca(_NUMBER)
        self._opening.store(_TRUTH(0), known)

        def ask() -> Value:
            builder = self._builder
            with builder.if_then(builder.not_(builder.load(known))):
                builder.store(self._as(_NUMBER, work()), value)
                builder.store(_TRUTH(1), known)
            return builder.load(value)

        return ask

    def label(self) -> Any:
        return self._builder.append_basic_block()

    def place(self, label: Any) -> None:
        """What is written next runs after what was written last, and after each jump to the label."""
        self._builder.branch(label)
        self._builder.position_at_end(label)

    def jump(self, label: Any) -> None:
        self.jump_if(1, label)

    def jump_if(self, holds: Value, label: Any) -> None:
        self._builder.cbranch(self._as(_TRUTH, holds), label, onward := self.label())
        self._builder.position_at_end(onward)

    def jump_unless(self, holds: Value, label: Any) -> None:
        self.jump_if(self._builder.not_(self._as(_TRUTH, holds)), label)

    @contextmanager
    def switch(self, value: Value, otherwise: Any) -> Iterator[Callable[[int], None]]:
        """It gives a function that begins a case. Each case goes on at `otherwise`, unless it jumps."""
        table = self._builder.switch(value, otherwise)
        self._builder.position_at_end(self.label())

        def begin_case(number: int) -> None:
            self._builder.branch(otherwise)
            table.add_case(_WHOLE(number), label := self.label())
            self._builder.position_at_end(label)

        yield begin_case
        self.place(otherwise)

    def _in_array(self, place: int) -> Any:
        return self._builder.gep(self._array, [_WHOLE(place)], source_etype=_NUMBER)

    def _as(self, form: Any, value: Value) -> Any:
        if not isinstance(value, ir.Value):
            return form(float(value) if form == _NUMBER else int(value))
        if value.type == form:
            return value
        if form == _NUMBER:
            return self._builder.sitofp(value, form)
        compare = self._builder.fcmp_unordered if value.type == _NUMBER else self._builder.icmp_signed
        holds = compare("!=", value, value.type(0))
        return holds if form == _TRUTH else self._builder.zext(holds, form)


def _name(function: Function) -> str:
    return f"{function.__module__}.{function.__name__}"


@cache
def _forms(function: Function) -> list[Any]:
    kinds = (layout(each.annotation) for each in inspect.signature(function).parameters.values())
    return [_POINTER if kind.names else _FORMS[kind.name] for kind in kinds]


def _pieces(functions: Sequence[Function], inline: bool) -> dict[str, Any]:
    return {_name(each): piece_of(each, annotated_types(each), inline) for each in functions}


def _optimized(module: Any, doors: Any) -> Any:
    module.triple, module.data_layout = llvm.get_process_triple(), str(_host().target_data)
    optimize(module, doors, _host())
    return module


def _new_host() -> Any:
    """This machine, as Numba sees it."""
    codegen, options = cpu_target.target_context.codegen(), dict[str, Any](opt=3)
    codegen._customize_tm_options(options)
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(**options)


_host = cache(_new_host)
