"""A person's orders, tick by tick. As a match is a function of them, it can go on after a crash."""

import json
from contextlib import suppress
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter

from arena import MAX_WEAPONS
from neuroevo.formats.writing import naming_the_file, write_text
from neuroevo.web.person import Order

_ORDERS = TypeAdapter(Order, config=ConfigDict(allow_inf_nan=False))


def read_orders(path: Path) -> list[Order]:
    """Up to the first line that a crash tore. The file is cut there too, so that it can grow again."""
    orders = []
    with suppress(FileNotFoundError, ValueError), path.open("rb") as file:
        for order in map(_ORDERS.validate_json, file):
            if order.weapon not in range(MAX_WEAPONS) or max(map(abs, order[:4])) > 1:
                break
            orders.append(order)
    write_text(path, "".join(map(_line, orders)))
    return orders


def add_order(path: Path, order: Order) -> None:
    with naming_the_file(path), path.open("a", encoding="utf-8") as file:
        file.write(_line(order))


def _line(order: Order) -> str:
    return json.dumps(order if order.reload else order[:-1]) + "\n"  # so that most keep their first format
