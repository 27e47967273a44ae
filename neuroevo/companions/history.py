"""A player's earlier matches, as data."""

from typing import Annotated

from pydantic import Field

from arena import Settings, format_up_to
from neuroevo.companions.activities import Episode

FORMAT = 1
MAX_EPISODES = 2000  # the latest are kept, so that learning from them all fits in a tick


class Stint(Settings):
    """The episodes of one match."""

    map: Annotated[str, Field(max_length=64)]  # `Terrain.fingerprint`
    episodes: Annotated[tuple[Episode, ...], Field(max_length=MAX_EPISODES)]


class History(Settings):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    stints: Annotated[tuple[Stint, ...], Field(max_length=MAX_EPISODES)] = ()

    @classmethod
    def of(cls, matches: list[tuple[str, list[Episode]]]) -> "History":
        """From each match's map and episodes, oldest first."""
        stints: list[Stint] = []
        room = MAX_EPISODES
        for fingerprint, episodes in reversed(matches):
            if room and episodes:
                stints.append(Stint(map=fingerprint, episodes=tuple(episodes[-room:])))
                room -= len(stints[-1].episodes)
        return cls(stints=tuple(reversed(stints)))
