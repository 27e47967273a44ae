"""Evolve and judge companion bots for shooters. Only the names in `__all__` are public."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from neuroevo.api import Comparison, InputError, RunReport, compare, report

__all__ = ["Comparison", "InputError", "RunReport", "compare", "report"]


def __getattr__(name: str) -> Any:
    """The engine loads on first use, so that the command line starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'neuroevo' has no attribute {name!r}")
    from neuroevo import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
