"""A script in Doom's language, ACS, that shows the players and items in ViZDoom's USER variables.

It is written as bytecode, since pip installs no compiler for ACS, and it is only a row of assignments.
"""

import struct
from enum import IntEnum

MAX_PLAYERS = 8
ITEMS_TO_A_WORD, ITEM_WORDS = 30, 4  # there are 60 variables in all
MAX_ITEMS = ITEMS_TO_A_WORD * ITEM_WORDS
FIXED = 65_536  # ACS has no floats, and this stands for 1


class Op(IntEnum):
    PUSH = 3
    ADD = 14
    MULTIPLY = 16
    DROP = 54
    DELAY = 56
    RESTART = 69
    ARMOUR = 121
    FRAGS = 122
    INVENTORY = 148
    SET_GLOBAL = 181
    X = 196
    Y = 197
    PROPERTY = 246
    ANGLE = 260
    CALL = 351


_ACTIVATOR, _HEALTH, _FIRST_PLAYER, _WHEN_THE_LEVEL_OPENS = 0, 0, 0x40, 1000
_SET_ACTIVATOR, _CHECK_FLAG = 12, 75  # functions
_AMMO = b"Clip", b"Shell", b"RocketAmmo", b"Cell"
_CAN_BE_TAKEN = b"SPECIAL"  # a flag. A taken item stays among ViZDoom's objects, so those cannot tell
_TEXTS = *_AMMO, _CAN_BE_TAKEN

READINGS: dict[str, list[int]] = {
    "x": [Op.PUSH, _ACTIVATOR, Op.X],
    "y": [Op.PUSH, _ACTIVATOR, Op.Y],
    "angle": [Op.PUSH, _ACTIVATOR, Op.ANGLE],  # in turns
    "health": [Op.PUSH, _ACTIVATOR, Op.PUSH, _HEALTH, Op.PROPERTY],
    "armour": [Op.ARMOUR],
    "frags": [Op.FRAGS],
    "rounds": [Op.PUSH, 0, *(word for text in range(len(_AMMO)) for word in (Op.INVENTORY, text, Op.ADD))],
}


def reporting_script(players: int, items: int) -> bytes:
    """At each tic it writes, from USER1 on, a bit for each item that is there, then all the `READINGS`."""
    code: list[int] = []
    for word in range(ITEM_WORDS):
        code += Op.PUSH, 0
        for bit, item in enumerate(range(items)[word * ITEMS_TO_A_WORD :][:ITEMS_TO_A_WORD]):
            code += Op.PUSH, item + 1, Op.PUSH, _TEXTS.index(_CAN_BE_TAKEN), Op.CALL, 2, _CHECK_FLAG
            code += Op.PUSH, 1 << bit, Op.MULTIPLY, Op.ADD
        code += Op.SET_GLOBAL, 1 + word
    for player in range(players):
        code += Op.PUSH, _ACTIVATOR, Op.PUSH, _FIRST_PLAYER << player, Op.CALL, 2, _SET_ACTIVATOR, Op.DROP
        for variable, reading in enumerate(READINGS.values(), start=1 + ITEM_WORDS + player * len(READINGS)):
            code += *reading, Op.SET_GLOBAL, variable
    code += Op.DELAY, 1, Op.RESTART
    # A mark, the directory's offset, the code, the directory of scripts and of texts, then the texts.
    code_at = 8
    directory_at = code_at + 4 * len(code)
    directory = [1, _WHEN_THE_LEVEL_OPENS + 1, code_at, 0, len(_TEXTS)]
    texts_at, room = directory_at + 4 * (len(directory) + len(_TEXTS)), 16
    words = [directory_at, *code, *directory, *range(texts_at, texts_at + room * len(_TEXTS), room)]
    return (
        b"ACS\0"
        + struct.pack(f"<{len(words)}i", *words)
        + b"".join(text.ljust(room, b"\0") for text in _TEXTS)
    )
