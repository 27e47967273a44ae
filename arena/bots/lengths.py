"""Lengths in a bot's rules that are written in its game's own unit, as in `4 m` or `near m`."""

import re
from collections.abc import Iterable

from arena.expressions import UNIT_LENGTH
from arena.units import UNITS

_LENGTH = re.compile(rf"(?i)(?<![\w.])(\d*\.?\d+\s*|(?!(?:and|or|not)\s)[a-z_]\w*\s+)({'|'.join(UNITS)})\b")


def spelt_out(text: str) -> str:
    """With each such length as a product, which the parser of expressions can read."""
    return _LENGTH.sub(rf"(\1 * {UNIT_LENGTH})", text)


def units_in(texts: Iterable[str | None]) -> frozenset[str]:
    return frozenset(found[2].lower() for text in texts for found in _LENGTH.finditer(text or ""))
