"""What can go wrong, and the words for it."""

import difflib
import re
from collections.abc import Iterable

# Control codes but tab and newline, what reverses or breaks a line, and halves of characters.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class InputError(Exception):
    """Bad input. Its text is the whole message for the user: the file, the place and the fix."""

    def __str__(self) -> str:
        return printable(super().__str__())


class BotError(RuntimeError):
    """A user's Python bot failed in a match. Its text is the whole message."""


def unknown(what: str, name: str, options: Iterable[str]) -> str:
    """The sentence for a name that does not exist, with the nearest one that does."""
    typed, spelt = name[:80].lower(), {each.lower(): each for each in options}
    holding = [each for each in spelt if typed in re.split("[_.]", each)]  # as best_range does range
    nearest = difflib.get_close_matches(typed, holding or spelt, n=1, cutoff=0 if holding else 0.6)
    listed = ", ".join(spelt.values())
    advice = f"Did you mean {spelt[nearest[0]]!r}?" if nearest else f"Choose from: {listed}."
    return f"unknown {what} {shorten(name)!r}. {advice}"


def shorten(text: str) -> str:
    return text if len(text) <= 60 else text[:57] + "..."


def printable(text: str) -> str:
    """The text with all that a terminal would obey spelt out, as in Python."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)
