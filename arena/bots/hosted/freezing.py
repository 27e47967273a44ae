"""A guest and all that it points at as plain bytes, which a library can hold and make copies of."""

import ctypes
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from arena.bots.bot import Bot
from arena.bots.hosted.guest import new_guest
from arena.game_rules import GameRules
from arena.maps.baked import BakedMap

_WORD = 8


class Pointer(NamedTuple):
    at: int  # bytes into the guest
    to: int  # bytes into what it points at
    shared: bool  # that is `Frozen.shared`, and not the guest's own memory


class Frozen(NamedTuple):
    guest: bytes  # with 0 for each address
    size: int  # of a guest's own memory: those bytes, then zeros for its scratch arrays
    shared: bytes  # the bot and the map, which never change
    pointers: list[Pointer]


def freeze(bot: Bot, level: BakedMap, rules: GameRules) -> Frozen:
    state, _scratch = new_guest(bot, level, rules)
    words, start = state.view(np.int64).copy(), state.ctypes.data
    size, shared, pointers = state.nbytes, bytearray(), []
    for at, row_bytes, path in _tables(state.dtype):
        address, length = words[at // _WORD :][:2].tolist()
        words[at // _WORD] = 0
        if start <= address < start + state.nbytes:
            pointers.append(Pointer(at, address - start, False))
        elif "search" in path:
            pointers.append(Pointer(at, size, False))
            size += length * row_bytes
        else:
            pointers.append(Pointer(at, len(shared), True))
            shared += ctypes.string_at(address, length * row_bytes) if length else b""
    return Frozen(words.tobytes(), size, bytes(shared), pointers)


def _tables(
    record: np.dtype[Any], start: int = 0, path: tuple[str, ...] = ()
) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """Each `Table` in a record: its offset, the size of its rows, and the fields that lead to it."""
    for name, (kind, offset, *_) in (record.fields or {}).items():
        if kind.names and "row" in kind.names:
            yield start + offset, kind["row"].base.itemsize, (*path, name)
        else:
            yield from _tables(kind, start + offset, (*path, name))
