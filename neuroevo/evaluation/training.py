"""The jobs of a run. Each is a pure function, so it can run anywhere, and run again if it is lost."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena import (
    METRICS,
    OPTIONAL,
    STANDARD,
    BakedMap,
    Bot,
    Setup,
    Tallies,
    Tally,
    bake,
    generate,
    layout,
    play,
)
from neuroevo.formats.experiment import Experiment
from neuroevo.formats.objectives import Objective
from neuroevo.genomes.breeding import Offspring, breed, to_bot
from neuroevo.genomes.genome import Genome, GenomeSpec
from neuroevo.genomes.population import Fitness, Population
from neuroevo.optimizers.nsga2 import Candidate
from neuroevo.seeds import SeedSplit, first_match_seed, stable_hash

BOTS_KEPT = 256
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
    rivals: tuple[Bot, ...] = ()
    ancestors: tuple[Genome, ...] = ()  # from an earlier run

    @cached_property
    def objectives(self) -> list[Objective]:
        return [Objective.parse(text) for text in self.experiment.objectives]

    @cached_property
    def metrics(self) -> list[str]:
        """Those that the objectives use."""
        return sorted({name for goal in self.objectives for name in goal.metrics}) or ["seconds"]

    @cached_property
    def spec(self) -> GenomeSpec:
        experiment, breeding = self.experiment, self.experiment.breeding
        optional = [name for name in OPTIONAL if name in experiment.outputs]
        outputs = (
            (*STANDARD, *optional, *["preference"] * (breeding.modules > 1)) if self.bot.uses_network else ()
        )
        ranges = self.bot.ranges if breeding.tune else ()
        return GenomeSpec(
            sensors=experiment.sensors, outputs=outputs, ranges=ranges, recurrent=breeding.recurrent
        )

    def scored(self, generation: int, genomes: Sequence[Genome], means: NDArray[np.float64]) -> Population:
        constraints = tuple(goal.floor for goal in self.objectives)
        return Population(generation, tuple(genomes), self.fitness(means), constraints)

    def fitness(self, means: NDArray[np.float64]) -> Fitness:
        """`means` has a row for each genome, and a column for each of `metrics`. NaN is no value."""
        rows = [
            {name: None if math.isnan(mean) else mean for name, mean in zip(self.metrics, row, strict=True)}
            for row in means.tolist()
        ]
        return np.array([[goal.gain(row) for goal in self.objectives] for row in rows])

    def embodied(self, genome: Genome) -> Bot:
        """Parents play again in each generation, so the latest bots are kept."""
        key = genome.nodes.tobytes(), genome.links.tobytes(), genome.numbers
        self._bots[key] = bot = self._bots.pop(key, None) or to_bot(self.bot, genome)
        if len(self._bots) > BOTS_KEPT:
            del self._bots[next(iter(self._bots))]
        return bot

    @cached_property
    def _bots(self) -> dict[object, Bot]:
        return {}

    def seeds(self, split: SeedSplit, numbers: range) -> range:
        first = first_match_seed(self.experiment.seed, split)
        return range(first + numbers.start, first + numbers.stop)

    def play(self, bot: Bot, seeds: range) -> Tallies:
        """The seed picks the partner, the opponents and the map: each mix in turn, from both ends."""
        experiment, places = self.experiment, defaultdict(list)
        for place, seed in enumerate(seeds):
            turn, partner = divmod(seed // 2, len(self.partners))
            turn, rival = divmod(turn, 1 + len(self.rivals))
            level = turn % len(self.maps)
            # Baking a level costs as much as many matches, so a stretch of seeds shares one.
            stretch = 0 if self.maps[level] else seed // max(experiment.trials, SEEDS_PER_LEVEL)
            places[partner, rival, level, stretch].append(place)
        tallies = np.empty(len(seeds), layout(Tally))
        for (partner, rival, level, stretch), chosen in places.items():
            baked = self.maps[level] or _generated(stable_hash(stretch, level), experiment.rules.radius)
            team = (bot, *[self.partners[partner] or bot] * (experiment.team_size - 1))
            against = (self.rivals[rival - 1],) * len(self.opponents) if rival else self.opponents
            setup = Setup(baked, team, against, experiment.game_rules, experiment.seconds)
            tallies[chosen] = play(setup, [seeds[place] for place in chosen])
        return tallies


@lru_cache(maxsize=64)
def _generated(seed: int, radius: float) -> BakedMap:
    return bake(generate(seed + TYPED_SEEDS), radius)


class Trial(NamedTuple):
    candidate: Candidate
    seeds: range

    def __str__(self) -> str:
        bred = f" (bred from seed {self.candidate.seed})" if isinstance(self.candidate, Offspring) else ""
        return f"genome {self.candidate.id}{bred} on seeds {self.seeds[0]} to {self.seeds[-1]}"


class Verdict(NamedTuple):
    born: Genome | None  # a genome that the driver already has does not travel back
    evidence: list[tuple[float, float]]  # each metric's summed amount and weight


def run_trial(ground: Ground, trial: Trial) -> Verdict:
    genome, born = trial.candidate, None
    if isinstance(genome, Offspring):
        genome = born = breed(genome, ground.spec, ground.experiment.breeding, ground.bot.numbers)
    tallies = ground.play(ground.embodied(genome), trial.seeds)
    return Verdict(born, [METRICS[name].totals(tallies) for name in ground.metrics])


class Showing(NamedTuple):
    bot: Bot
    seeds: range

    def __str__(self) -> str:
        return f"{self.bot.name} on seeds {self.seeds[0]} to {self.seeds[-1]}"


def run_showing(ground: Ground, showing: Showing) -> Tallies:
    return ground.play(showing.bot, showing.seeds)
