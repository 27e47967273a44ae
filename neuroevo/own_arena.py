"""Finding our `arena`. Its name is so common that a user's file may come before it on Python's path."""

import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path


def import_own_arena() -> None:
    spec = PathFinder.find_spec("arena", [str(Path(__file__).parents[1])])
    assert spec and spec.loader, "it is installed beside this package"
    if "arena" not in sys.modules:
        sys.modules["arena"] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules["arena"])
    elif not hasattr(other := sys.modules["arena"], "RULES_VERSION"):
        raise ImportError(f"{other} is imported already, and neuroevo has an `arena` too. Rename yours.")
