"""Lengths in a bot's rules that are written in its game's own unit, as in `4 m` or `near m`."""

import re
from collections.abc import Iterable

from arena.expressions import UNIT_LENGTH
from arena.units import UNITS

_LENGTH = re.compile(rf"(?i)(?<![\w.])(\d*\.?\d+\s*|(?!(?:and|or|not)\s)[a-z_]\w*\s+)({'|'.join(UNITS)})\b")
_COMPARED_DISTANCE = re.compile(r"\b\w+_distance\s*[<>]=?\s*(\d*\.?\d+)(?=\s*($|\)|(and|or)\b))")


def spelt_out(text: str) -> str:
    """With each such length as a product, which the parser of expressions can read."""
    return _LENGTH.sub(rf"(\1 * {UNIT_LENGTH})", text)


def units_in(texts: Iterable[str | None]) -> frozenset[str]:
    return frozenset(found[2].lower() for text in texts for found in _LENGTH.finditer(text or ""))


def bare_lengths(texts: Iterable[str | None], below: float) -> list[str]:
    """The comparisons of a distance with a number that has no unit, and is above 0 but under `below`."""
    found = (each for text in texts for each in _COMPARED_DISTANCE.finditer(text or ""))
    return [each[0] for each in found if 0 < float(each[1]) < below]
