"""The jobs of a run. Each is a pure function, so it can run anywhere, and run again if it is lost."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from arena.brains.bot import Bot
from arena.compiled.records import layout
from arena.levels.generator import generate
from arena.maps.bake import bake
from arena.maps.baked import BakedMap
from arena.match import Setup, play
from arena.metrics.table import Tallies
from arena.state.tally import Tally
from neuroevo.evolution.breeding import Birth, breed, express
from neuroevo.evolution.experiment import Experiment
from neuroevo.evolution.genome import Anatomy, Genome
from neuroevo.evolution.nsga2 import Candidate
from neuroevo.evolution.objectives import Objective
from neuroevo.evolution.seeds import Use, first_match_seed, stable_hash

SEEDS_PER_LEVEL = 8  # at least
TYPED_SEEDS = 2**50  # `generated-N` below this is never trained on by `generated`


@dataclass(frozen=True)
class Ground:
    """An experiment with its names resolved: all that a worker needs."""

    experiment: Experiment
    bot: Bot
    partners: tuple[Bot | None, ...]  # None is a copy of the bot under test
    opponents: tuple[Bot, ...]
    maps: tuple[BakedMap | None, ...]  # None is ever new levels

    @cached_property
    def objectives(self) -> list[Objective]:
        return [Objective.parse(text) for text in self.experiment.objectives]

    @cached_property
    def anatomy(self) -> Anatomy:
        return Anatomy(sensors=self.experiment.sensors, recurrent=self.experiment.breeding.recurrent)

    def embody(self, genome: Genome) -> Bot:
        return replace(self.bot, network=express(genome))

    def seeds(self, use: Use, numbers: range) -> range:
        first = first_match_seed(self.experiment.seed, use)
        return range(first + numbers.start, first + numbers.stop)

    def play(self, bot: Bot, seeds: range) -> Tallies:
        """The seed picks the partner and the map: each pairing in turn, from both ends."""
        experiment, numbers = self.experiment, np.array(seeds)
        pairings = numbers // 2 % (len(self.partners) * len(self.maps))
        # Baking a level costs as much as many matches, so a stretch of seeds shares one.
        generated = np.array([baked is None for baked in self.maps])[pairings // len(self.partners)]
        stretches = generated * (numbers // max(experiment.trials, SEEDS_PER_LEVEL))
        tallies = np.empty(len(seeds), layout(Tally))
        for pairing, stretch in set(zip(pairings.tolist(), stretches.tolist(), strict=True)):
            level, partner = divmod(pairing, len(self.partners))
            chosen = (pairings == pairing) & (stretches == stretch)
            baked = self.maps[level] or _generated(stable_hash(stretch, level), experiment.rules.radius)
            team = (bot, *[self.partners[partner] or bot] * (experiment.team_size - 1))
            setup = Setup(baked, team, self.opponents, experiment.game_rules, experiment.seconds)
            tallies[chosen] = play(setup, numbers[chosen].tolist())
        return tallies


@lru_cache(maxsize=64)
def _generated(seed: int, radius: float) -> BakedMap:
    return bake(generate(seed + TYPED_SEEDS), radius)


class Trial(NamedTuple):
    candidate: Candidate
    seeds: range

    def __str__(self) -> str:
        bred = f" (bred from seed {self.candidate.seed})" if isinstance(self.candidate, Birth) else ""
        return f"genome {self.candidate.id}{bred} on seeds {self.seeds[0]} to {self.seeds[-1]}"


class Verdict(NamedTuple):
    born: Genome | None  # a genome that the driver already has does not travel back
    gains: list[float]


def run_trial(ground: Ground, trial: Trial) -> Verdict:
    genome, born = trial.candidate, None
    if isinstance(genome, Birth):
        genome = born = breed(genome, ground.anatomy, ground.experiment.breeding)
    tallies = ground.play(ground.embody(genome), trial.seeds)
    # Adding zero turns -0.0 into 0.0, so that equal scores have equal bytes.
    return Verdict(born, [goal.sign * goal.score(tallies) + 0.0 for goal in ground.objectives])


class Showing(NamedTuple):
    bot: Bot
    seeds: range

    def __str__(self) -> str:
        return f"{self.bot.name} on seeds {self.seeds[0]} to {self.seeds[-1]}"


def run_showing(ground: Ground, showing: Showing) -> Tallies:
    return ground.play(showing.bot, showing.seeds)
