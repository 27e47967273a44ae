"""The tree of an editor's file, whose values are checked as they are read."""

import json
import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from arena import InputError, shorten

MAX_DEPTH = 64
_LARGEST_NUMBER = 2**32


@dataclass(frozen=True)
class Node:
    """A map, a layer, an object or the like."""

    values: dict[str, Any]
    place: str
    editor: str = "Tiled"

    def error(self, problem: str, advice: str = "") -> InputError:
        advice = advice or f"Open the map in {self.editor} and save it again"
        return InputError(f"{self.place}: {problem}. {advice}.")

    def text(self, key: str) -> str:
        return str(self.values.get(key) or "")

    def number(self, key: str, default: float | None = 0.0) -> float:
        if (value := self.values.get(key, default)) is None:
            raise self.error(f"has no {key}")
        try:
            number = float(value)
        except (ValueError, TypeError, OverflowError):
            number = math.nan
        if not abs(number) <= _LARGEST_NUMBER:
            raise self.error(f"{key} should be a number of ordinary size, not {shorten(repr(value))}")
        return number

    def count(self, key: str) -> int:
        number = self.number(key, None)
        if number < 1 or number % 1:
            raise self.error(f"{key} should be a whole number above 0, not {number:g}")
        return int(number)

    def child(self, key: str) -> "Node":
        """Empty if there is none."""
        return replace(self, values=found if isinstance(found := self.values.get(key), dict) else {})

    def children(self, key: str, kind: str = "", named_by: str = "") -> list["Node"]:
        """A message calls each by its `kind`, and by its name, its id or its number."""
        tables = self.values.get(key, [])
        if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
            raise self.error(f"{key} should be a list of objects")
        labels = (
            repr(shorten(str(table.get(named_by, "")))) if named_by else shorten(str(table.get("id", number)))
            for number, table in enumerate(tables, start=1)
        )
        return [
            Node(table, f"{self.place}, {kind or key.removesuffix('s')} {label}", self.editor)
            for table, label in zip(tables, labels, strict=True)
        ]


def json_tree(path: Path, text: str, editor: str, most_elements: int) -> Node:
    if text.count("{") + text.count("[") > most_elements:
        raise InputError(f"{path}: has more than {most_elements:,} elements, which is the limit.")
    try:
        tree = json.loads(text)
    except RecursionError:
        raise InputError(f"{path}: is nested more than {MAX_DEPTH} deep, which is the limit.") from None
    except ValueError as error:
        cause = "is not valid JSON" if text.rstrip().endswith("}") else "is cut short, or is not JSON"
        raise InputError(f"{path}: {cause}: {error}. Save it again from {editor}.") from None
    return Node(tree if isinstance(tree, dict) else {}, str(path), editor)
