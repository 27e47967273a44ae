"""Evolve and judge companion bots for shooters. Only the names in `__all__` are public."""

# ruff: noqa: F403, F405 (type checkers find the names of `__all__` among those of `api`)

from importlib import import_module
from typing import TYPE_CHECKING, Any

from neuroevo.own_arena import import_own_arena

import_own_arena()

if TYPE_CHECKING:
    from arena import Command, InputError, View
    from neuroevo.api import *
    from neuroevo.reports.comparison import Comparison
    from neuroevo.reports.run_report import RunReport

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
    "demonstrations",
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
    "vector_env",
]
_HOMES = dict.fromkeys(["Command", "InputError", "View"], "arena") | {
    "Comparison": "neuroevo.reports.comparison",
    "RunReport": "neuroevo.reports.run_report",
}


def __getattr__(name: str) -> Any:
    """The engine loads on first use, so that the command line starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'neuroevo' has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, "neuroevo.api")), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
