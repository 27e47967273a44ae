"""Mutation and selection of NEAT's genomes, as in the paper."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from arena import Bot, choice
from neuroevo.config.experiment import CommonSettings
from neuroevo.evaluation.training import Floats, GenomeJob, Training, means_of
from neuroevo.genomes.breeding import Candidate, Offspring, breed
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import Population, standings
from neuroevo.search.optimizer import Idle, Optimizer, Rounds
from neuroevo.search.racing import Heats, raced
from neuroevo.search.selection import Nsga2, RandomSearch, Selection
from neuroevo.search.speciated import Speciated
from neuroevo.seeds import SeedSplit

SELECTIONS: dict[str, type[Selection]] = {"nsga2": Nsga2, "speciated": Speciated, "random": RandomSearch}

_OF_NUMBERS = "number_rate", "number_power"
_OF_FOUNDERS = "initial_weight", "initial_links"
_OF_CHILDREN = [
    *("add_link", "add_node", "remove_link", "remove_node", "add_module"),
    *("weight_rate", "weight_power", "bias_rate", "function_rate"),
]


class MutationSettings(CommonSettings):
    selection: Annotated[str, choice("selection", SELECTIONS)] = "nsga2"
    racing: bool = False


@dataclass
class Tryout(GenomeJob):
    """It breeds its candidate if need be, and returns the evidence."""

    candidate: Candidate
    breeding: Breeding

    def run(self, training: Training) -> tuple[Genome | None, Floats]:
        """A genome that the driver already has does not travel back."""
        genome, bred = self.candidate, None
        if isinstance(genome, Offspring):
            genome = bred = breed(genome, training.spec, self.breeding, training.bot.numbers)
        return bred, training.evidence(training.play(genome, self.seeds))

    def __str__(self) -> str:
        bred = f" (bred from seed {self.candidate.seed})" if isinstance(self.candidate, Offspring) else ""
        return f"genome {self.candidate.id}{bred} on seeds {self.seeds[0]} to {self.seeds[-1]}"


class Mutation(Optimizer[MutationSettings]):
    def generation(self) -> Rounds:
        settings, training, parents = self.settings, self.training, self.population
        shared = settings.population, settings.breeding, settings.seed, self.ancestors, parents
        selection, (first, kept, second) = SELECTIONS[settings.selection](*shared), _heats(settings)
        seeds = training.seeds(SeedSplit.TRAINING, first + second, parents.generation * (first + second))
        genomes, evidence = yield from self._heat(selection.ask(), seeds[:first])
        count = len(parents.genomes)
        if _races(settings):
            scored = raced(training, parents, genomes, evidence, count, first)
        else:
            scored = Population(0, genomes, training.fitness(means_of(evidence)), training.constraints)
        if second:  # the parents and the better children go on
            hopeful = [place for place in standings(scored) if place >= count][: kept - count]
            scored = scored.only([*range(count), *sorted(hopeful)])
            genomes, evidence = yield from self._heat(scored.genomes, seeds[first:])
            scored = raced(training, scored, genomes, evidence, count, second)
        selection.tell(replace(scored, generation=parents.generation + 1))
        return selection.population

    @classmethod
    def matches(cls, settings: MutationSettings) -> int:
        first, kept, second = _heats(settings)
        return 2 * settings.population * first + kept * second

    @classmethod
    def survivors(cls, settings: MutationSettings) -> int:
        return settings.population * SELECTIONS[settings.selection].survivors_per_size

    @classmethod
    def faults(cls, settings: MutationSettings, bot: Bot) -> dict[str, str]:
        too_few = settings.population < 2
        return {"population": "should be at least 2, for mutation to select among"} if too_few else {}

    @classmethod
    def idle(cls, settings: MutationSettings, bot: Bot, for_good: bool) -> Idle:
        breeding, at_random = settings.breeding, settings.selection == "random"
        one_function = len({*breeding.activations}) == len({*breeding.aggregations}) == 1
        of_networks = [*_OF_FOUNDERS, *_OF_CHILDREN, "activations", "aggregations", "modules"]
        of_births = [*_OF_CHILDREN, "crossover", "number_rate"]
        cases: Idle = [
            (not bot.uses_network, of_networks, f"{bot.name} has no network"),
            (not (bot.ranges and breeding.tune), _OF_NUMBERS, "no numbers are tuned"),
            (breeding.modules == 1, ["add_module"], "breeding.modules is 1"),
            (one_function, ["function_rate"], "there is one activation and one aggregation"),
            (settings.start_from and not at_random, _OF_FOUNDERS, "the founders come from start_from"),
            (at_random and not settings.start_from, of_births, "a random search breeds no children"),
        ]
        cases = [(applies, [f"breeding.{key}" for key in keys], reason) for applies, keys, reason in cases]
        reason = f'selection = "{settings.selection}" keeps no parents to race'
        return [*cases, (not SELECTIONS[settings.selection].keeps_parents, ["racing"], reason)]

    def _heat(
        self, candidates: Sequence[Candidate], seeds: range
    ) -> Generator[list[Tryout], list[Any], tuple[tuple[Genome, ...], Floats]]:
        """Their genomes, and their evidence."""
        results = yield [Tryout(each, seeds, self.settings.breeding) for each in candidates]
        genomes: list[Any] = [bred or each for (bred, _), each in zip(results, candidates, strict=True)]
        return tuple(genomes), np.array([evidence for _, evidence in results])


def _races(settings: MutationSettings) -> bool:
    """Racing pools the parents' matches, so it needs a selection that keeps them."""
    return settings.racing and SELECTIONS[settings.selection].keeps_parents


def _heats(settings: MutationSettings) -> Heats:
    return (
        Heats.of(settings.population, settings.trials) if _races(settings) else Heats(settings.trials, 0, 0)
    )
