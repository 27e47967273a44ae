"""The arena for reinforcement learning."""

import importlib.util
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from arena import DEFAULT_SECONDS, Bot
from neuroevo.api.values import Name, as_changes
from neuroevo.arguments import Argument
from neuroevo.formats.bots.load_bot import load_team
from neuroevo.formats.catalog import DEFAULT_MAP, DEFAULT_OPPONENT
from neuroevo.formats.match_options import MatchOptions, read_config

if TYPE_CHECKING:
    from neuroevo.engines.pettingzoo_env import ArenaEnv


def parallel_env(
    team: Sequence[Name | None] = (None, DEFAULT_OPPONENT),
    against: Sequence[Name | None] = (DEFAULT_OPPONENT, DEFAULT_OPPONENT),
    *,
    map: Name = DEFAULT_MAP,
    seconds: float = DEFAULT_SECONDS,
    rules: Mapping[str, Any] | None = None,
) -> "ArenaEnv":
    """A PettingZoo `ParallelEnv`. Each None is a place for a learner, and each name is one of our bots."""
    if not importlib.util.find_spec("pettingzoo"):
        raise ImportError("parallel_env needs PettingZoo. Install it with: pip install pettingzoo")
    from neuroevo.engines.pettingzoo_env import LEARNER, ArenaEnv

    def side(argument: str, names: Sequence[Name | None]) -> tuple[Bot, ...]:
        names = [names] if isinstance(names, str | os.PathLike) else names
        named = load_team(argument, [os.fspath(name or "idle") for name in names])
        return tuple(bot if name else LEARNER for name, bot in zip(names, named, strict=True))

    sides = side("team", team), side("against", against)
    if LEARNER not in sides[0] + sides[1]:
        raise Argument("team").error("no place is left for a learner. Put None in place of a bot.")
    config = read_config(MatchOptions(sides[1], None, os.fspath(map), seconds, as_changes(rules)))
    return ArenaEnv(config.checked_setup(sides[0], "team"))
