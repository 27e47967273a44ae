"""A bot's Python class, kept as source so that it can travel to any worker."""

import hashlib
import linecache
import re
import sys
import traceback
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import dropwhile
from types import ModuleType
from typing import Any


@dataclass(frozen=True)
class Script:
    source: str
    class_name: str
    file: str = field(compare=False)  # for tracebacks and `__file__`

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.source.encode()).hexdigest()

    @property
    def names(self) -> frozenset[str]:
        """Those of the attributes that it mentions, among which are its facts and actions."""
        return frozenset(re.findall(r"\.(\w+)", self.source))

    def module(self) -> ModuleType:
        """The source runs once in each process, as an import does."""
        return _run(self.source, self.file, f"neuroevo_bot_{self.digest[:16]}")

    def start(self) -> Any:
        return getattr(self.module(), self.class_name)()

    def explain(self, error: BaseException) -> str:
        """The traceback from where it enters this script."""
        frames = traceback.extract_tb(error.__traceback__)
        entered = dropwhile(lambda frame: frame.filename != self.file, frames)
        ours = [frame for frame in entered if frame.filename == self.file or not _is_engine(frame)]
        return "".join(traceback.format_list(ours[-20:]) + traceback.format_exception_only(error)).rstrip()


def _is_engine(frame: traceback.FrameSummary) -> bool:
    return frame.filename.startswith(sys.modules["arena"].__path__[0])


@lru_cache(maxsize=64)
def _run(source: str, file: str, name: str) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)  # dataclasses look their module up there
    module.__file__ = file
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec"), vars(module))
    return module


@dataclass(frozen=True)
class BuiltIn(Script):
    name: str

    def prepare(self, setup: Any, agent_index: int) -> Any:
        """Make the player from the match's `Setup`, before the first tick, so that it can take its time."""
        raise NotImplementedError

    def data(self) -> dict[str, Any] | None:
        """All that a copy must keep besides the name, as JSON. `name:FILE` reads it back."""
        raise NotImplementedError
