"""The layer over Numba. Compiled code takes its tools from here, and vector code also from `lanes`."""

# ruff: noqa: F401
# mypy: implicit-reexport

from arena.jit.decorators import compiled, entry, subroutine, switch
from arena.jit.hooks import Code, Hook, Hooks, call, run
from arena.jit.maths import (
    RADIANS_PER_DEGREE,
    Placed,
    Rng,
    at_most,
    clamp,
    cos,
    cross,
    decay,
    direction_to,
    distance_to,
    exp,
    happens,
    length,
    log,
    operate,
    rotate,
    seed_rng,
    sin,
    square,
    squared_length,
    uniform,
    unit,
)
from arena.jit.records import (
    Byte,
    Float32,
    Int32,
    Room,
    Table,
    array_of,
    assign,
    blank,
    copy_into,
    fill,
    layout,
    numba_type,
    offset_of,
    overlay,
    point,
    records,
    rows,
    upcast,
)
