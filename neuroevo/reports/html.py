"""Tables as text, and in HTML pages that stand alone."""

import base64
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import neuroevo
from neuroevo.formats.writing import write_text

Row = dict[str, Any]


class TextTable(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


class Picture(NamedTuple):
    caption: str
    png: bytes

    @property
    def address(self) -> str:
        return f"data:image/png;base64,{base64.b64encode(self.png).decode()}"

    @property
    def width(self) -> int:
        """In pixels, from the PNG's header."""
        return int.from_bytes(self.png[16:20])


def select(rows: list[Row], **wanted: object) -> list[Row]:
    return [row for row in rows if all(row[key] == value for key, value in wanted.items())]


def listing(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def roll_call(names: Sequence[str]) -> str:
    """The names in turn, with a count in place of many that are the same."""
    counted = Counter(names).items()
    return (
        ", ".join(f"{count} x {name}" if count > 2 else ", ".join([name] * count) for name, count in counted)
        or "nobody"
    )


def mode_words(mode: str) -> str:
    """To follow "matches". Empty for a mode that needs no mention."""
    return {"ctf": " of capture the flag"}.get(mode, "")


def number(value: float | None, style: str = "") -> str:
    """With no `style`, which is a format such as ".2f", a smaller number gets more decimals."""
    if value is None:
        return "undefined"
    return format(value, style or (".0f" if abs(value) >= 100 else ".2f" if abs(value) >= 1 else ".3f"))


def with_margin(estimate: Mapping[str, Any]) -> str:
    """A mean and the half-width of its interval, to the digits that it deserves. Empty for no value."""
    if estimate["mean"] is None:
        return ""
    margin = 0 if estimate["high"] is None else estimate["high"] - estimate["mean"]
    if not margin:
        return f"{estimate['mean']:.4g}"
    places = min(max(-math.floor(math.log10(margin / 3)), 1 if abs(estimate["mean"]) < 10 else 0), 4)
    return f"{estimate['mean']:z.{places}f} ±{margin:.{places}f}"


def write_page(path: Path, template: str, **content: Any) -> None:
    write_text(path, _render(template, content))


def in_notebook(
    title: str = "",
    *,
    sentences: Sequence[str] = (),
    picture: Picture | None = None,
    tables: Sequence[TextTable] = (),
    notes: Sequence[str] = (),
) -> str:
    content = {"title": title, "sentences": sentences, "picture": picture, "tables": tables, "notes": notes}
    return _render("notebook.html", content)


def _render(template: str, content: dict[str, Any]) -> str:
    import jinja2

    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__), autoescape=True, undefined=jinja2.StrictUndefined
    )
    return pages.get_template(template).render(content, version=neuroevo.__version__)
