"""Earlier matches of a simulated player, played on the spot so that nobody has to record them."""

import hashlib
from collections import deque
from dataclasses import fields, replace

from arena import FIRING_SECONDS, BakedMap, Bot, Match, Setup
from neuroevo.companions.activities import Sighting, Terrain
from neuroevo.companions.history import History
from neuroevo.companions.observer import Observer
from neuroevo.companions.stand_ins import FOLLOWER, ROAMER
from neuroevo.seeds import SeedSplit, first_match_seed

MATCHES, SECONDS = 8, 120
_FIRST_SEED = first_match_seed(0, SeedSplit.REHEARSING)
SEEDS = range(_FIRST_SEED, _FIRST_SEED + MATCHES)

_rehearsed: deque[tuple[object, History]] = deque(maxlen=64)


class Witness(Observer):
    """An observer that never loses sight of its agent."""

    def __init__(self, match: Match, agent_index: int) -> None:
        super().__init__(Terrain.of(match.setup))
        self._world, self._full_health = match.world, match.setup.rules.spawn_health
        names = ["alive", "x", "y", "vx", "vy", "fired_at", "health", "intensity"]
        self._body = match.state["agents"][0, agent_index : agent_index + 1][names]

    def look(self) -> None:
        alive, x, y, vx, vy, fired_at, health, intensity = self._body.item()
        if not alive:
            return self.lose()
        time = float(self._world.time)
        firing = time - fired_at < FIRING_SECONDS
        self.see(Sighting(time, (x, y), (vx, vy), firing, health / self._full_health, intensity))


def rehearse(setup: Setup, agent_index: int, player: int) -> History:
    """Nothing, if the player is a person or a Python bot. `agent_index` is the companion's."""
    if not setup.bots[player].root:
        return History()

    def cast(index: int, bot: Bot) -> Bot:
        return bot if bot.root else replace(FOLLOWER if index == agent_index else ROAMER, skill=bot.skill)

    bots, size = tuple(cast(*each) for each in enumerate(setup.bots)), len(setup.team)
    rules = setup.rules.model_copy(update={"physics": "compiled"})
    setup = replace(setup, team=bots[:size], against=bots[size:], rules=rules, seconds=SECONDS)
    # All that the outcome depends on, so that no match depends on which ones this process played before.
    parts = [getattr(setup, field.name) for field in fields(setup) if field.name != "map"]
    key = player, _digest(setup.map), parts
    for known, history in _rehearsed:
        if known == key:
            return history
    fingerprint = Terrain.of(setup).fingerprint
    history = History.of([(fingerprint, _watch(Match(setup, seed), player).episodes) for seed in SEEDS])
    _rehearsed.append((key, history))
    return history


def _watch(match: Match, player: int) -> Witness:
    witness, stride = Witness(match, player), match.setup.rules.ticks_per_decision
    while not match.over:
        match.step(stride)
        witness.look()
    return witness


def _digest(level: BakedMap) -> bytes:
    digest = hashlib.blake2b(repr(level.bounds).encode())
    for array in (*level.tables.values(), level.grids["walls"].segments, level.grids["pit_edges"].segments):
        digest.update(array.tobytes())
    return digest.digest()
