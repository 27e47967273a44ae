"""Data as JSON or Python text that a person can read. Only `spell` ever sees a user's words."""

from collections.abc import Callable
from typing import Any

WIDTH = 110


def laid_out(value: Any, spell: Callable[[Any], str], indent: str = "") -> str:
    """One entry a line, except that what is short, or is a row of numbers, stays on one line."""
    whole, inner = spell(value), indent + "    "
    if not isinstance(value, dict | list | tuple) or len(indent + whole) <= WIDTH:
        return whole
    if isinstance(value, dict):
        lines = [f"{spell(key)}: {laid_out(each, spell, inner)}" for key, each in value.items()]
    elif all(isinstance(each, int | float) for each in value):
        return whole
    else:
        lines = [laid_out(each, spell, inner) for each in value]
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}\n" + ",\n".join(inner + line for line in lines) + f"\n{indent}{closing}"
