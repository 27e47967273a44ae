"""Compiling the engine as one program, for this machine or any other that LLVM knows.

Numba alone optimizes each function, and makes machine code of it, again inside every caller. Here a function
becomes a `Piece` of plain LLVM code, once, and only an entry is linked and optimized. That cuts the first
compile to a third.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, partial
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from numba.core import compiler, config, typed_passes, types, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.registry import cpu_target
from numba.core.types.misc import VarArg, unliteral
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from arena.jit.indexes import Lowering


class Piece(JITCodeLibrary):
    def add_llvm_module(self, module: Any) -> None:
        self._final_module.link_in(module)

    def finalize(self) -> None:
        self._finalized = True

    def needs(self, found: set[Any]) -> Iterator[Any]:
        """The modules of all that it calls, however deeply, but for the libraries in `found`."""
        for library in self._linking_libraries:
            if library not in found:
                found.add(library)
                if isinstance(library, Piece):
                    yield library._final_module
                    yield from library.needs(found)
                else:
                    yield library._get_module_for_linking()


class Program(Piece):
    def finalize(self) -> None:
        module = self._final_module
        doors = {function.name for function in module.functions if not function.is_declaration}
        for needed in self.needs(set()):
            module.link_in(needed, preserve=True)
        optimize(module, doors, self._codegen._tm)
        self._finalize_final_module()


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lower(typed_passes.NativeLowering):
    _name = "arena_lowering"
    lowering_class = Lowering

    def run_pass(self, state: Any) -> Any:
        state.targetctx.enable_nrt = False  # so a tick cannot allocate, and calls count no references
        return super().run_pass(state)


class Compiler(compiler.CompilerBase):
    """Numba's own, with only the passes that plain loops over records need."""

    def define_pipelines(self) -> list[Any]:
        state, passes = self.state, PassManager("arena")
        if state.library is None:
            state.library = Program(state.targetctx.codegen(), state.func_id.func_qualname)
            state.library.enable_object_caching()
        state.targetctx.enable_nrt = True  # until lowering, or a function could not return part of an array
        for each in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.GenericRewrites,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.IRLegalization,
            typed_passes.AnnotateTypes,
            _Lower,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(each)
        passes.finalize()
        return [passes]


@cache
def compile_piece(function: Callable[..., Any], inline: bool, *arguments: Any) -> Any:
    flags, target = compiler.Flags(), cpu_target.target_context
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.error_model, flags.forceinline = "numpy", inline
    flags.boundscheck, flags.debuginfo = bool(config.BOUNDSCHECK), bool(config.DEBUGINFO_DEFAULT)
    library = Piece(target.codegen(), function.__name__)
    return compiler.compile_extra(
        cpu_target.typing_context, target, function, arguments, None, flags, {}, library, Compiler
    )


def optimize(module: Any, doors: Collection[str], machine: Any) -> None:
    """As a whole program, which is entered only through the functions named in `doors`."""
    for function in module.functions:
        if not function.is_declaration and function.name not in doors:
            function.linkage = "internal"
    # Most loops are over four agents, and too short to repay unrolling. Vector code is written in lanes.
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_unrolling = tuning.loop_vectorization = tuning.slp_vectorization = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    module.verify()


def make_callable(function: Callable[..., Any], inline: bool) -> None:
    """Let compiled code call `function`, with all of its arguments and no keywords."""

    piece = partial(compile_piece, function, inline)

    class Signatures(AbstractTemplate):
        key = function

        def generic(self, arguments: Any, _: Any) -> Any:
            return piece(*map(unliteral, arguments)).signature

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        callee = piece(*signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, arguments)

    infer_global(function, types.Function(Signatures))
    lower_builtin(function, VarArg(types.Any))(call)


class Machine(NamedTuple):
    triple: str
    cpu: str = "generic"
    features: str = ""


def portable_code(doors: Mapping[str, Any]) -> bytes:
    """LLVM bitcode in which the piece of each entry has the name that is given here."""
    module, found = llvm.parse_assembly(""), {piece.library for piece in doors.values()}
    for piece in doors.values():
        for part in piece.library._final_module, *piece.library.needs(found):
            module.link_in(part, preserve=True)
    for name, piece in doors.items():
        module.get_function(piece.fndesc.mangled_name).name = name
    return bytes(module.as_bitcode())


def object_file(bitcode: bytes, doors: list[str], machine: Machine) -> bytes:
    """C declares a door as `int32_t NAME(int64_t *result, void **unused, ...)`, with pointers for records."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    target = llvm.Target.from_triple(machine.triple).create_target_machine(
        machine.cpu,
        machine.features,
        opt=3,
        reloc="static" if "wasm" in machine.triple else "pic",
        codemodel="default",
    )
    module = llvm.parse_bitcode(bitcode)
    module.triple, module.data_layout = machine.triple, str(target.target_data)
    for variable in module.global_variables:
        if not variable.is_declaration:
            variable.linkage = "internal"
    for door in doors:
        module.get_function(door).visibility = "hidden"
    optimize(module, doors, target)
    return bytes(target.emit_object(module))
