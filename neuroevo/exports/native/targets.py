"""The platforms that a library can be built for, and linking it with Zig."""

import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from arena import Machine, cache_root, unknown
from neuroevo.arguments import Argument


class Target(NamedTuple):
    machine: Machine
    zig_name: str
    in_godot: str  # its key in a .gdextension file, if an addon can be built for it
    pattern: str  # of its file's name, in which {} is the library's
    flags: tuple[str, ...]

    def file(self, prefix: str) -> str:
        return self.pattern.format(f"{prefix}_bot")

    @property
    def is_static(self) -> bool:
        return self.pattern.endswith(".a")


# A program finds the library beside itself, on every platform as on Windows.
_LINUX = "lib{}.so", ("-shared", "-lm", "-Wl,-soname,$ORIGIN/{}")
_MACOS = "lib{}.dylib", ("-shared", "-Wl,-install_name,@loader_path/{}")
# Zig takes over a minute to build MinGW's runtime. Windows itself has the few functions that a bot calls.
_CRT = "-lapi-ms-win-crt-heap-l1-1-0", "-lapi-ms-win-crt-math-l1-1-0"
_WINDOWS = "{}.dll", ("-shared", "-nostdlib", "-rtlib=compiler-rt", *_CRT)
# Zig has no C library for these two. On Android, empty ones of the same names stand in while it links.
_BIONIC = "libc.so", "libm.so"
_BARE = "-ffreestanding", "-nostdlib"
_ANDROID = "lib{}.so", ("-shared", *_BARE, "-Wl,-soname,{},-z,max-page-size=16384,--no-as-needed", *_BIONIC)
_WASM = "{}.wasm", ("-mexec-model=reactor", "-rdynamic", "-Wl,--export=malloc", "-Wl,--export=free")
_X86 = "x86-64-v2"  # from 2009

# fmt: off
TARGETS = {
    "linux-x86_64": Target(Machine("x86_64-unknown-linux-gnu", _X86), "x86_64-linux-gnu.2.17",
                           "linux.x86_64", *_LINUX),
    "linux-arm64": Target(Machine("aarch64-unknown-linux-gnu"), "aarch64-linux-gnu.2.17",
                          "linux.arm64", *_LINUX),
    "windows-x86_64": Target(Machine("x86_64-w64-windows-gnu", _X86), "x86_64-windows-gnu",
                             "windows.x86_64", *_WINDOWS),
    "macos-arm64": Target(Machine("arm64-apple-macosx11.0", "apple-m1"), "aarch64-macos.11.0",
                          "macos.arm64", *_MACOS),
    "macos-x86_64": Target(Machine("x86_64-apple-macosx11.0", _X86), "x86_64-macos.11.0",
                           "macos.x86_64", *_MACOS),
    "android-arm64": Target(Machine("aarch64-unknown-linux-android21"), "aarch64-linux-android",
                            "android.arm64", *_ANDROID),
    "ios-arm64": Target(Machine("arm64-apple-ios15.0", "apple-a7"), "aarch64-ios.15.0",
                        "", "lib{}.a", ("-c", *_BARE)),
    "wasm": Target(Machine("wasm32-unknown-wasi", features="+simd128,+nontrapping-fptoint"), "wasm32-wasi",
                   "", *_WASM),
}
# fmt: on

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


def link(target: Target, file: str, sources: dict[str, bytes]) -> dict[str, bytes]:
    """`sources` has shell.c, what that includes, and object files."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, contents in sources.items():
            (folder / name).write_bytes(contents)
        compiler = ["cc", "-target", target.zig_name]
        objects = [name for name in sources if name.endswith(".o")]
        for name in (each for each in _BIONIC if each in target.flags):
            (folder / "empty.c").touch()
            _zig(folder, *compiler, "-shared", *_BARE, f"-Wl,-soname,{name}", "empty.c", "-o", name)
        compiler += ["-std=c23", "-O2", "-s", "-fvisibility=hidden", "shell.c"]
        compiler += [flag.format(file) for flag in target.flags]
        if target.is_static:
            _zig(folder, *compiler, "-o", "shell.o")
            _zig(folder, "ar", "rcs", "--format=darwin", file, "shell.o", *objects)
        else:
            _zig(folder, *compiler, *objects, "-o", file)
        imports = {Path(file).with_suffix(".lib").name: each for each in folder.glob("*.lib")}  # of a DLL
        return {name: path.read_bytes() for name, path in ({file: folder / file} | imports).items()}


def _zig(folder: Path, *words: str) -> None:
    # Zig keeps what it builds of each platform's C library. The rest is of no use again.
    kept = cache_root() / "zig" if os.access(cache_root(), os.W_OK) else folder / "zig"
    caches = {"ZIG_GLOBAL_CACHE_DIR": str(kept), "ZIG_LOCAL_CACHE_DIR": str(folder / "local")}
    command = [sys.executable, "-m", "ziglang", *words]
    done = subprocess.run(command, cwd=folder, env=os.environ | caches, capture_output=True, text=True)
    if done.returncode:
        raise OSError(f"zig could not link the library: {done.stderr.strip()[-2000:]}")
