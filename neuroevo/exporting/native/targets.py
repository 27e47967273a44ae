"""The platforms that a library can be built for, from any of them."""

import platform
from typing import NamedTuple

from arena import Machine, unknown
from neuroevo.arguments import Argument

NAME = "neuroevo_bot"


class Target(NamedTuple):
    machine: Machine
    zig_name: str
    file: str
    flags: tuple[str, ...]


# A program finds the library beside itself, on every platform as on Windows.
_LINUX = f"lib{NAME}.so", ("-shared", "-lm", f"-Wl,-soname,$ORIGIN/lib{NAME}.so")
_MACOS = f"lib{NAME}.dylib", ("-shared", f"-Wl,-install_name,@loader_path/lib{NAME}.dylib")
# Zig takes over a minute to build MinGW's runtime. Windows itself has the few functions that a bot calls.
_CRT = "-lapi-ms-win-crt-heap-l1-1-0", "-lapi-ms-win-crt-math-l1-1-0"
_WINDOWS = f"{NAME}.dll", ("-shared", "-nostdlib", "-rtlib=compiler-rt", *_CRT)
_X86 = "x86-64-v2"  # from 2009

TARGETS = {
    "linux-x86_64": Target(Machine("x86_64-unknown-linux-gnu", _X86), "x86_64-linux-gnu.2.17", *_LINUX),
    "linux-arm64": Target(Machine("aarch64-unknown-linux-gnu"), "aarch64-linux-gnu.2.17", *_LINUX),
    "windows-x86_64": Target(Machine("x86_64-w64-windows-gnu", _X86), "x86_64-windows-gnu", *_WINDOWS),
    "macos-arm64": Target(Machine("arm64-apple-macosx11.0", "apple-m1"), "aarch64-macos.11.0", *_MACOS),
    "macos-x86_64": Target(Machine("x86_64-apple-macosx11.0", _X86), "x86_64-macos.11.0", *_MACOS),
    "wasm": Target(
        Machine("wasm32-unknown-wasi", features="+simd128,+nontrapping-fptoint"),
        "wasm32-wasi",
        f"{NAME}.wasm",
        ("-mexec-model=reactor", "-rdynamic", "-Wl,--export=malloc", "-Wl,--export=free"),
    ),
}
_OTHER_NAMES = {
    "darwin": "macos",
    "amd64": "x86_64",
    "aarch64": "arm64",
    "webassembly": "wasm",
    "wasm32": "wasm",
}


def target_named(given: str | None) -> Target:
    """By default this machine. A system alone stands for its first processor."""
    typed = f"{platform.system()}-{platform.machine()}" if given is None else given
    name = "-".join(_OTHER_NAMES.get(part, part) for part in typed.strip().lower().split("-"))
    for known, target in TARGETS.items():
        if name in (known, known.partition("-")[0]):
            return target
    raise Argument("target").error(unknown("target", typed, TARGETS))
