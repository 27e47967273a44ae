"""The jobs of a run. Each is a pure function, so it can run anywhere, and run again if it is lost."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from arena.brains.bot import Bot
from arena.compiled.records import layout
from arena.maps.baked import BakedMap
from arena.match import Setup, play
from arena.metrics.table import Tallies
from arena.state.tally import Tally
from neuroevo.evolution.breeding import Birth, breed, express
from neuroevo.evolution.experiment import Experiment
from neuroevo.evolution.genome import Anatomy, Genome
from neuroevo.evolution.nsga2 import Candidate
from neuroevo.evolution.objectives import Objective
from neuroevo.evolution.seeds import Use, first_match_seed


@dataclass(frozen=True)
class Ground:
    """An experiment with its names resolved: all that a worker needs."""

    experiment: Experiment
    bot: Bot
    partners: tuple[Bot | None, ...]  # None is a copy of the bot under test
    opponents: tuple[Bot, ...]
    maps: tuple[BakedMap, ...]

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
        tallies = np.empty(len(seeds), layout(Tally))
        for pairing in set(pairings.tolist()):
            level, partner = divmod(pairing, len(self.partners))
            team = (bot, *[self.partners[partner] or bot] * (experiment.team_size - 1))
            setup = Setup(self.maps[level], team, self.opponents, experiment.game_rules, experiment.seconds)
            tallies[pairings == pairing] = play(setup, numbers[pairings == pairing].tolist())
        return tallies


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
