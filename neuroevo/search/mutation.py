"""Mutation and selection of NEAT's genomes, as in the paper."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple

import numpy as np

from arena import Bot, choice
from neuroevo.config.experiment import CommonSettings
from neuroevo.evaluation.training import Floats, GenomeJob, Training, means_of
from neuroevo.genomes.breeding import Candidate, Offspring, breed
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import UNDEFINED, Population, standings
from neuroevo.search.optimizer import Idle, Optimizer, Rounds
from neuroevo.search.selection import SELECTIONS
from neuroevo.seeds import SeedSplit

PRIOR_MATCHES = (
    16  # in racing, a genome starts as if it had played so many, with the population's usual results
)
DRIFT = 0.15  # how fast what is usual follows the parents

_OF_NUMBERS = "number_rate", "number_power"
_OF_FOUNDERS = "initial_weight", "initial_links"
_OF_CHILDREN = [
    *("add_link", "add_node", "remove_link", "remove_node", "add_module"),
    *("weight_rate", "weight_power", "bias_rate", "function_rate"),
]


class Heats(NamedTuple):
    """How a generation's matches are split. Together they are no more than fixed trials would be."""

    first: int  # for every candidate
    kept: int  # the candidates that go on
    second: int  # for each of those

    @classmethod
    def of(cls, population: int, trials: int) -> "Heats":
        first, kept = (trials + 1) // 2, population + (population + 1) // 2
        return cls(first, kept, 2 * population * (trials - first) // kept)


class MutationSettings(CommonSettings):
    selection: Annotated[str, choice("selection", SELECTIONS)] = "nsga2"
    racing: bool = False  # hopeless children stop early, and a survivor's matches add up over its generations

    @property
    def races(self) -> bool:
        """Racing pools the parents' matches, so it needs a selection that keeps them."""
        return self.racing and SELECTIONS[self.selection].keeps_parents

    @property
    def heats(self) -> Heats:
        return Heats.of(self.population, self.trials) if self.races else Heats(self.trials, 0, 0)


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
        selection = SELECTIONS[settings.selection](
            settings.population, settings.breeding, settings.seed, self.ancestors, parents
        )
        first, kept, second = settings.heats
        seeds = training.seeds(SeedSplit.TRAINING, first + second, parents.generation * (first + second))
        genomes, evidence = yield from self._heat(selection.ask(), seeds[:first])
        count = len(parents.genomes)
        if settings.races:
            scored = _raced(training, parents, genomes, evidence, count, first)
        else:
            scored = Population(0, genomes, training.fitness(means_of(evidence)), training.constraints)
        if second:  # the parents and the better children go on
            hopeful = [place for place in standings(scored) if place >= count][: kept - count]
            scored = scored.only([*range(count), *sorted(hopeful)])
            genomes, evidence = yield from self._heat(scored.genomes, seeds[first:])
            scored = _raced(training, scored, genomes, evidence, count, second)
        selection.tell(replace(scored, generation=parents.generation + 1))
        return selection.population

    @classmethod
    def matches(cls, settings: MutationSettings) -> int:
        first, kept, second = settings.heats
        return 2 * settings.population * first + kept * second

    @classmethod
    def survivors(cls, settings: MutationSettings) -> int:
        return settings.population * (1 if SELECTIONS[settings.selection].keeps_parents else 2)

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


def _raced(
    training: Training,
    before: Population,
    genomes: Sequence[Genome],
    evidence: Floats,
    parents: int,
    matches: int,
) -> Population:
    """A heat's genomes, scored on all that they have ever played. `before` has the first of them.

    A row of `genome_state` holds the evidence without the luck of the seeds, then as it was played (only
    there are no kills exactly 0), and then the number of matches.
    """
    count, usual = len(genomes), np.array(before.state["usual"]) if before.genomes else None
    fair, usual = levelled(evidence, parents, matches, usual)
    rows = np.zeros((count, 2 * usual.size + 1))
    if before.genome_state is not None:
        rows[: len(before.genomes)] = before.genome_state
    rows += np.column_stack([fair.reshape(count, -1), evidence.reshape(count, -1), np.full(count, matches)])
    fair, actual = rows[:, :-1].reshape(count, 2, *usual.shape).swapaxes(0, 1)
    fitness, own = training.fitness(estimates(fair, usual)), means_of(actual)
    # A newcomer's metric that has no value yet is taken to be as usual.
    own = np.where(np.isnan(own) & (rows[:, -1:] < PRIOR_MATCHES), means_of(usual), own)
    # An estimate borrows from the others, which would lend kills to a genome that has none.
    fitness[training.fitness(own) == UNDEFINED] = UNDEFINED
    return Population(0, tuple(genomes), fitness, training.constraints, rows, {"usual": usual.tolist()})


def levelled(evidence: Floats, parents: int, matches: int, usual: Floats | None) -> tuple[Floats, Floats]:
    """A heat's evidence without the luck of its seeds, and the new evidence of one usual match.

    Each heat has other maps and partners. What those did to the parents, who come first, is taken from all.
    """
    witnesses = evidence[:parents] if parents else evidence
    here = np.cumsum(witnesses, axis=0)[-1] / (len(witnesses) * matches)  # `sum` may differ by processor
    usual = here if usual is None else usual + DRIFT * (here - usual)
    luck = np.where(here[:, 1] > 0, means_of(here) - means_of(usual), 0)
    return np.stack([evidence[..., 0] - luck * evidence[..., 1], evidence[..., 1]], axis=-1), usual


def estimates(evidence: Floats, usual: Floats) -> Floats:
    """Means that lean toward the usual, so that a few lucky matches do not outweigh a long good record."""
    return means_of(evidence + PRIOR_MATCHES * usual)
