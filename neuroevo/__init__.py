"""Evolve and judge companion bots for shooters. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from neuroevo.own_arena import import_own_arena

import_own_arena()

if TYPE_CHECKING:
    from arena import Command, InputError, View
    from neuroevo.api.public import compare, parallel_env, report
    from neuroevo.reports.comparison.results import Comparison
    from neuroevo.reports.learning.run_report import RunReport

__all__ = ["Command", "Comparison", "InputError", "RunReport", "View", "compare", "parallel_env", "report"]
_HOMES = {"Command": "arena", "InputError": "arena", "View": "arena"}


def __getattr__(name: str) -> Any:
    """The engine loads on first use, so that the command line starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'neuroevo' has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, "neuroevo.api.public")), name)


def __dir__() -> list[str]:
    return __all__
