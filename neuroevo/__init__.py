"""Evolve and judge companion bots for shooters. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from neuroevo.own_arena import import_own_arena

import_own_arena()

if TYPE_CHECKING:
    from arena import Command, InputError, View
    from neuroevo.api import (
        Comparison,
        Evaluator,
        Run,
        RunReport,
        compare,
        evolve,
        explain,
        export,
        ladder,
        match,
        open_run,
        parallel_env,
        replay,
        report,
        resume,
    )

__version__ = "0.2.0"

__all__ = [
    "Command",
    "Comparison",
    "Evaluator",
    "InputError",
    "Run",
    "RunReport",
    "View",
    "compare",
    "evolve",
    "explain",
    "export",
    "ladder",
    "match",
    "open_run",
    "parallel_env",
    "replay",
    "report",
    "resume",
]


def __getattr__(name: str) -> Any:
    """The engine loads on first use, so that the command line starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'neuroevo' has no attribute {name!r}")
    return getattr(
        import_module("arena" if name in ("Command", "InputError", "View") else "neuroevo.api"), name
    )


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
