"""Compiled code as an object file, for any platform that LLVM knows.

C declares a door as `int32_t NAME(int64_t *result, void **unused, ...)`, with a pointer for each record.
"""

from collections.abc import Mapping
from typing import NamedTuple

import llvmlite.binding as llvm

from arena.jit.decorators import Entry
from arena.jit.linker import optimize


class Machine(NamedTuple):
    triple: str
    cpu: str = "generic"
    features: str = ""


def portable_code(doors: Mapping[str, Entry]) -> bytes:
    """LLVM bitcode in which each entry has the name that is given here."""
    module, found = llvm.parse_assembly(""), set[object]()
    for name, door in doors.items():
        piece = door.as_piece()
        for part in piece.library._final_module, *piece.library.needs(found):
            module.link_in(part, preserve=True)
        module.get_function(piece.fndesc.mangled_name).name = name
    return bytes(module.as_bitcode())


def object_file(bitcode: bytes, doors: list[str], machine: Machine) -> bytes:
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
