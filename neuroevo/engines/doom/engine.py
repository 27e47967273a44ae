"""Doom, as an engine that a match can be given. Only playing imports ViZDoom."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena import Bot, InputError, Match, Setup
from neuroevo.config.bots import DOOMBOT
from neuroevo.engines.doom.acs import MAX_ITEMS, MAX_PLAYERS
from neuroevo.levels.wad_writer import THINGS, check_convertible, map_of


@dataclass(frozen=True)
class Doom:
    name: str = "doom"
    game: str = "doom"
    own_bot: Bot = DOOMBOT
    unmeasured: tuple[str, ...] = ("friendly_hits", "hits", "player_hits", "player_stuck")
    packages: tuple[str, ...] = ("vizdoom", "omgifol", "psutil")

    def check(self, setup: Setup) -> None:
        companion, *others = setup.bots
        if companion == DOOMBOT:
            raise InputError(f"{DOOMBOT.name}: cannot be the companion. Put one of your bots first.")
        for bot in others:
            if bot.engine != self.name:
                why = "in Doom only the companion can be a bot of ours, as more would need a network game"
                raise InputError(f"{bot.name}: {why}. Name {DOOMBOT.name} in its place.")
        if len(setup.bots) > MAX_PLAYERS:
            raise InputError(f"Doom has room for {MAX_PLAYERS} players, not {len(setup.bots)}. Name fewer.")
        if companion.firepower:
            raise InputError(
                f"{companion.name}: sets its own firepower, which Doom cannot. Name another bot."
            )
        level_map = map_of(setup.map, setup.rules)
        check_convertible(level_map)
        if len(level_map.items) > MAX_ITEMS:
            raise InputError(f"{level_map.name}: has over {MAX_ITEMS} items, the limit in Doom. Remove some.")
        for site in level_map.items:
            if site.kind not in THINGS:
                raise InputError(f"{level_map.name}: has a {site.kind}, which is no item in Doom. Remove it.")

    def play(self, match: Match, on_view: Callable[[NDArray[np.uint8]], None] | None = None) -> None:
        from neuroevo.engines.doom.session import play_in_doom

        play_in_doom(match, on_view)
