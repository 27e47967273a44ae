"""The state of one hosted bot, and the same as plain bytes, which a library can hold and make copies of."""

import ctypes
from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.bots.blackboard import Blackboard, Workspace
from arena.bots.bot import Bot
from arena.bots.generator import LIBRARY
from arena.bots.hosted.reports import MAX_REPORTED_PROJECTILES
from arena.bots.knowledge import NOWHERE
from arena.bots.observation import Kind, Message, Moving, Observation, Projectile
from arena.bots.shared_rules import describe, fill_game, fit_out
from arena.game_rules import MAX_AGENTS, MAX_KINDS, MAX_UNITS, GameRules
from arena.jit import copy_into, layout, point, records
from arena.jit.linker import Machine
from arena.maps.baked import BakedMap
from arena.maps.level import Box, ItemSite, Level, Point
from arena.maps.map import MAX_ITEMS

LANDMARKS = 8
_WORD = 8


class Sites:
    """What it keeps of a level that the host answers for."""

    items: Annotated[list[ItemSite], MAX_ITEMS]
    items_by_kind: Annotated[list[int], MAX_ITEMS]
    kind_starts: Annotated[list[int], MAX_KINDS + 1]
    detours: Annotated[list[float], MAX_ITEMS]
    measured_at: Annotated[list[float], MAX_ITEMS]
    landmarks: Annotated[list[Point], LANDMARKS]  # places that it has seen, which it tours in place of spawns
    landmarks_noted: int
    landmark_due: float


class Guest:
    """It shares nothing that changes with any other, so each can be on a thread of its own."""

    me: Observation
    board: Blackboard
    team: int  # as the host numbers them
    present: int  # a bit for each agent that is in the match
    chose_player: bool  # the host did
    dead: bool
    lead: int
    seconds_left: float  # as it was at `score_noted_at`
    score_noted_at: float
    bounds: Box
    other: Moving  # scratch: a contact's, in arena units
    heard: Message  # scratch: likewise
    places: Annotated[list[int], MAX_AGENTS]  # scratch: where each agent is among the host's contacts
    workspace: Workspace
    unit_count: int
    kinds: Annotated[list[Kind], 1 + MAX_UNITS]  # an ordinary agent's, and then each unit's
    last_hit_by: Annotated[list[int], MAX_AGENTS]  # a host tells of a death, but not of the killer
    item_back_at: Annotated[list[float], MAX_ITEMS]
    projectiles: Annotated[list[Projectile], MAX_REPORTED_PROJECTILES]
    sites: Sites
    own_level: Level  # it has nothing but those


def new_guest(bot: Bot, level: BakedMap | None, rules: GameRules) -> tuple[NDArray[Any], object]:
    """An array of one that has yet to `join`, and the scratch arrays that it points at, to keep alive."""
    state = np.zeros(1, layout(Guest))
    guest = records(state, Guest)[0]
    fill_game(guest.me, rules)
    fit_out(guest.me, rules, bot.skill)
    guest.seconds_left, guest.unit_count = NOWHERE, len(rules.units)
    for kind, name in zip(guest.kinds, ["", *rules.units], strict=False):
        describe(kind, rules, name)
    sites, own = state["sites"], state["own_level"]
    for name in "items", "items_by_kind", "kind_starts":
        point(own[name], sites[name][0])
    point(own["spawns"], sites["landmarks"][0])
    point(state["me"]["outer"]["detours"], sites["detours"][0])
    copy_into(state["board"]["brain"], bot.brain)
    guest.board.brain.favourite_weapon = bot.favourite_slot(rules)
    point(state["board"]["workspace"], state["workspace"])
    point(state["me"]["item_back_at"], state["item_back_at"][0])
    point(state["me"]["projectiles"], state["projectiles"][0, :0])
    if level is None:
        return state, None
    guest.bounds.left, guest.bounds.top, guest.bounds.right, guest.bounds.bottom = level.bounds
    copy_into(state["me"]["level"], level.level)
    return state, level.make_scratch(guest.workspace.search)


class Pointer(NamedTuple):
    at: int  # bytes into the guest
    to: int  # bytes into what it points at
    shared: bool  # that is `Frozen.shared`, and not the guest's own memory


class Frozen(NamedTuple):
    guest: bytes  # with 0 for each address, and then the bot's numbers, which a host may change
    size: int  # of a guest's own memory: those bytes, then zeros for its scratch arrays
    shared: bytes  # the bot and the map, which never change
    pointers: list[Pointer]
    code: dict[str, int]  # the name of each of the bot's generated functions, and where its address goes
    numbers_at: int
    question_at: int


def freeze(bot: Bot, level: BakedMap | None, rules: GameRules) -> Frozen:
    state, _scratch = new_guest(bot, level, rules)
    words, start = state.view(np.int64).copy(), state.ctypes.data
    numbers = bot.tables["numbers"].tobytes()
    size, shared, pointers = state.nbytes + len(numbers), bytearray(), []
    for at, row_bytes, path in _tables(state.dtype):
        address, length = words[at // _WORD :][:2].tolist()
        words[at // _WORD] = 0
        if start <= address < start + state.nbytes:
            pointers.append(Pointer(at, address - start, False))
        elif path == ("board", "brain", "numbers"):
            pointers.append(Pointer(at, state.nbytes, False))
        elif "search" in path:
            pointers.append(Pointer(at, size, False))
            size += length * row_bytes
        else:
            pointers.append(Pointer(at, len(shared), True))
            shared += ctypes.string_at(address, length * row_bytes) if length else b""
    brain = state["board"]["brain"]
    fields = {"rules": brain["rules"], "formulas": brain["senses"]["formulas"]}
    code = {name: fields[name].ctypes.data - start for name in bot.code}
    words[[at // _WORD for at in code.values()]] = 0
    question = state["me"]["outer"]["question"].ctypes.data - start
    size += -size % _WORD
    return Frozen(words.tobytes() + numbers, size, bytes(shared), pointers, code, state.nbytes, question)


def bot_objects(bot: Bot, prefix: str, machine: Machine) -> dict[str, bytes]:
    """The machine code of `Frozen.code`, by the name of its file."""
    return {f"{name}.o": LIBRARY.object_for(each, prefix + name, machine) for name, each in bot.code.items()}


def _tables(
    record: np.dtype[Any], start: int = 0, path: tuple[str, ...] = ()
) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """Each `Table` in a record: its offset, the size of its rows, and the fields that lead to it."""
    for name, (kind, offset, *_) in (record.fields or {}).items():
        if kind.names and "row" in kind.names:
            yield start + offset, kind["row"].base.itemsize, (*path, name)
        else:
            yield from _tables(kind, start + offset, (*path, name))
