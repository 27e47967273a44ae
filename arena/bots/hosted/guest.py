"""The state of one hosted bot, and the same as plain bytes, which a library can hold and make copies of."""

import ctypes
from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.bots.blackboard import Blackboard, Workspace
from arena.bots.bot import Bot
from arena.bots.generator import LIBRARY
from arena.bots.hosted.reports import MAX_REPORTED_PROJECTILES, Pose
from arena.bots.knowledge import NOWHERE
from arena.bots.observation import Kind, Message, Observation, Projectile
from arena.bots.shared_rules import describe, fill_game, fit_out
from arena.game_rules import MAX_AGENTS, MAX_UNITS, GameRules
from arena.jit import copy_into, layout, point, records
from arena.jit.linker import Machine
from arena.maps.baked import BakedMap
from arena.maps.level import Box
from arena.maps.map import MAX_ITEMS

_WORD = 8
_CODE = "neuroevo_code_"


class Guest:
    """It shares nothing that changes with any other, so each can be on a thread of its own."""

    me: Observation
    board: Blackboard
    team: int  # as the host numbers them
    dead: bool
    lead: int
    seconds_left: float  # as it was at `score_noted_at`
    score_noted_at: float
    bounds: Box
    other: Pose  # scratch: a contact's, in arena units
    heard: Message  # scratch: likewise
    places: Annotated[list[int], MAX_AGENTS]  # scratch: where each agent is among the host's contacts
    workspace: Workspace
    unit_count: int
    kinds: Annotated[list[Kind], 1 + MAX_UNITS]  # an ordinary agent's, and then each unit's
    last_hit_by: Annotated[list[int], MAX_AGENTS]  # a host tells of a death, but not of the killer
    item_back_at: Annotated[list[float], MAX_ITEMS]
    projectiles: Annotated[list[Projectile], MAX_REPORTED_PROJECTILES]


def new_guest(bot: Bot, level: BakedMap, rules: GameRules) -> tuple[NDArray[Any], object]:
    """An array of one that has yet to `join`, and the scratch arrays that it points at, to keep alive."""
    state = np.zeros(1, layout(Guest))
    guest = records(state, Guest)[0]
    fill_game(guest.me, rules)
    fit_out(guest.me, rules, bot.skill)
    guest.seconds_left, guest.unit_count = NOWHERE, len(rules.units)
    for kind, name in zip(guest.kinds, ["", *rules.units], strict=False):
        describe(kind, rules, name)
    guest.bounds.left, guest.bounds.top, guest.bounds.right, guest.bounds.bottom = level.bounds
    copy_into(state["me"]["level"], level.level)
    copy_into(state["board"]["brain"], bot.brain)
    guest.board.brain.favourite_weapon = bot.favourite_slot(rules)
    point(state["board"]["workspace"], state["workspace"])
    point(state["me"]["item_back_at"], state["item_back_at"][0])
    point(state["me"]["projectiles"], state["projectiles"][0, :0])
    return state, level.make_scratch(guest.workspace.search)


class Pointer(NamedTuple):
    at: int  # bytes into the guest
    to: int  # bytes into what it points at
    shared: bool  # that is `Frozen.shared`, and not the guest's own memory


class Frozen(NamedTuple):
    guest: bytes  # with 0 for each address
    size: int  # of a guest's own memory: those bytes, then zeros for its scratch arrays
    shared: bytes  # the bot and the map, which never change
    pointers: list[Pointer]
    code: dict[str, int]  # the name of each of the bot's generated functions, and where its address goes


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
    brain = state["board"]["brain"]
    fields = {"rules": brain["rules"], "formulas": brain["senses"]["formulas"]}
    code = {_CODE + name: fields[name].ctypes.data - start for name in bot.code}
    words[[at // _WORD for at in code.values()]] = 0
    return Frozen(words.tobytes(), size, bytes(shared), pointers, code)


def bot_objects(bot: Bot, machine: Machine) -> dict[str, bytes]:
    """The machine code of `Frozen.code`, by the name of its file."""
    return {f"{name}.o": LIBRARY.object_for(each, _CODE + name, machine) for name, each in bot.code.items()}


def _tables(
    record: np.dtype[Any], start: int = 0, path: tuple[str, ...] = ()
) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """Each `Table` in a record: its offset, the size of its rows, and the fields that lead to it."""
    for name, (kind, offset, *_) in (record.fields or {}).items():
        if kind.names and "row" in kind.names:
            yield start + offset, kind["row"].base.itemsize, (*path, name)
        else:
            yield from _tables(kind, start + offset, (*path, name))
