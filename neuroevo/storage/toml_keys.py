"""The keys of a TOML text: how many and how deep they are before it is parsed, and on which lines."""

import re
from collections.abc import Iterator

from arena import InputError

MAX_DEPTH = 24
MAX_KEYS = 200_000
TOO_DEEP = f"is nested more than {MAX_DEPTH} deep, which is the limit"

Place = tuple[str | int, ...]
"""The keys and list positions that lead to a value."""

# A string that is never closed still matches, so that no text is searched twice.
_STRING = r"""\"{3}.*?(?:"{3,5}|\Z)|'{3}.*?(?:'{3,5}|\Z)|"[^"\n]*"?|'[^'\n]*'?"""
_COMMENT = r"#[^\n]*"
_TOKEN = re.compile(rf"""(?s){_STRING}|{_COMMENT}|[\[\]{{}}=,\n]|[^\s"'#\[\]{{}}=,.]+""")
_PART = r"[ \t]*[\w-]+[ \t]*"


def check_keys(text: str, source: str) -> None:
    """Before parsing, as tomllib's time and memory grow with the square of a key's parts."""
    skeleton = re.sub(  # no comments, and a letter for each string. Its lines keep their numbers
        rf"(?s){_STRING}|{_COMMENT}",
        lambda found: "" if found[0][0] == "#" else "s" + "\n" * found[0].count("\n"),
        _without_escapes(text),
    )
    if deep := re.search(rf"(?:\.{_PART}){{{MAX_DEPTH}}}", skeleton):
        line = skeleton.count("\n", 0, deep.start()) + 1
        place = f"{source}, line {line}" if "\n" in text else source
        raise InputError(f"{place}: a key {TOO_DEEP}. Remove some of its dots.")
    dotted = rf"{_PART}(?:\.{_PART})*"  # each part counts, as the parser makes a table for it
    keys = re.finditer(rf"(?m)(?:^|[{{,]){dotted}=|^[ \t]*\[\[?{dotted}\]", skeleton)
    if sum(key[0].count(".") + 1 for key in keys) > MAX_KEYS:
        raise InputError(f"{source}: has more than {MAX_KEYS:,} keys, which is the limit.")


def first_lines(text: str) -> dict[Place, int]:
    """The line on which each table and key of a valid text begins. The parser does not keep positions."""
    lines: dict[Place, int] = {}
    for place, line in _beginnings(text):
        while place and place not in lines:
            lines[place], place = line, place[:-1]
    return lines


def _beginnings(text: str) -> Iterator[tuple[Place, int]]:
    """An entry of a list is left out if it is on the line where the list opens."""
    table: Place = ()
    here: Place | None = None  # None while a key or a header is being read
    names: list[str] = []
    opened: list[tuple[Place, int]] = []  # the lists and inline tables around `here`, with their lines
    counts: dict[Place, int] = {}
    line, brackets = 1, 0
    for found in _TOKEN.finditer(_without_escapes(text)):
        token = found[0]
        if token == "\n" or token[0] == "#":
            here = here if opened else None
        elif opened and token in ("]", "}"):
            here = opened.pop()[0]
        elif here is None:
            if token in ("=", "]"):
                if token == "]":
                    here = table = _table(names, brackets == 2, counts)
                else:
                    here = (*(opened[-1][0] if opened else table), *names)
                yield here, line
                names, brackets = [], 0
            elif token == "[":
                brackets += 1
            else:
                names.append(token.strip("\"'").strip().lower())
        elif token == ",":
            here = (*here[:-1], here[-1] + 1) if isinstance(here[-1], int) else None
        else:
            if opened and opened[-1][1] != line:
                yield here, line
            if token in ("[", "{"):
                opened.append((here, line))
                here = (*here, 0) if token == "[" else None
        line += token.count("\n")


def _table(names: list[str], appends: bool, counts: dict[Place, int]) -> Place:
    """The place of a header. `counts` holds the last position in each list of tables."""
    table: Place = ()
    for depth, name in enumerate(names, start=1):
        table += (name,)
        if appends and depth == len(names):
            counts[table] = counts.get(table, -1) + 1
        if table in counts:
            table += (counts[table],)
    return table


def _without_escapes(text: str) -> str:
    """After this, the next quote of its kind ends a string."""
    return text.replace("\\\\", "__").replace('\\"', "__")
