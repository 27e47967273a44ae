"""Guards that see each file before it is read, however deep in a bot or a map its name was found."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

Guard = Callable[[Path], None]
"""It raises an error to refuse the file."""

_guards: ContextVar[tuple[Guard, ...]] = ContextVar("guards", default=())


@contextmanager
def guarding_reads(guard: Guard) -> Iterator[None]:
    token = _guards.set((*_guards.get(), guard))
    try:
        yield
    finally:
        _guards.reset(token)


def check_read(path: Path) -> None:
    for guard in _guards.get():
        guard(path)
