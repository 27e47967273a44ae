"""Which match an environment plays for a seed."""

from dataclasses import dataclass, replace

from arena import Average, Bot, Map, Script, Setup
from neuroevo.formats.match_config import MatchConfig
from neuroevo.seeds import stable_hash

# A learner is an ordinary Python bot, so a policy acts here just as it will in `compare`.
_SOURCE = """
class Learner:
    def decide(self, view):
        return view.act.drive(**self.controls)
"""
LEARNER = Bot("learner", script=Script(_SOURCE, "Learner", "<learner>"))


@dataclass(frozen=True)
class Episodes:
    config: MatchConfig
    team: tuple[Bot, ...]
    partners: tuple[Bot, ...] = ()  # pools, of which one bot takes all its side's places but the learners'
    opponents: tuple[Bot, ...] = ()
    averages: tuple[Average, ...] = ()

    def match(self, seed: int) -> tuple[Setup, Map]:
        def side(bots: tuple[Bot, ...], pool: tuple[Bot, ...], draw: str) -> tuple[Bot, ...]:
            return tuple(
                pool[stable_hash(seed, draw) % len(pool)] if pool and bot != LEARNER else bot for bot in bots
            )

        level = stable_hash(seed, "map") % len(self.config.maps)
        setup = self.config.setup(side(self.team, self.partners, "partner"), level)
        against = side(setup.against, self.opponents, "opponent")
        return replace(setup, against=against, averages=self.averages), self.config.maps[level]
