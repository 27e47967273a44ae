"""Mutation and selection of NEAT's genomes, as in the paper."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

import numpy as np

from arena import Bot, choice
from neuroevo.config.experiment import CommonSettings
from neuroevo.evaluation.training import Floats, Training, means_of
from neuroevo.genomes.breeding import Candidate, Offspring, breed
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import UNDEFINED, Population, standings
from neuroevo.search.optimizer import Optimizer, Reasons
from neuroevo.search.racing import Heats, Records, estimates, levelled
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


class Tryout(NamedTuple):
    """A job that breeds a candidate if need be, and plays it."""

    candidate: Candidate
    breeding: Breeding
    seeds: range

    @property
    def matches(self) -> int:
        return len(self.seeds)

    def run(self, training: Training) -> tuple[Genome | None, list[tuple[float, float]]]:
        """A genome that the driver already has does not travel back."""
        genome, bred = self.candidate, None
        if isinstance(genome, Offspring):
            genome = bred = breed(genome, training.spec, self.breeding, training.bot.numbers)
        return bred, training.evidence(training.play(genome, self.seeds))

    def __str__(self) -> str:
        bred = f" (bred from seed {self.candidate.seed})" if isinstance(self.candidate, Offspring) else ""
        return f"genome {self.candidate.id}{bred} on seeds {self.seeds[0]} to {self.seeds[-1]}"


@dataclass
class _Generation:
    """One that is under way."""

    selection: Selection
    candidates: Sequence[Candidate]
    heats: list[range]  # the seeds that are still to be played
    records: Records | None  # if it races
    usual: Floats | None  # the evidence of one usual match


@dataclass
class Mutation(Optimizer[MutationSettings]):
    _now: _Generation | None = field(default=None, init=False)

    def ask(self) -> list[Tryout]:
        self._now = now = self._now or self._next_generation()
        return [Tryout(each, self.settings.breeding, now.heats[0]) for each in now.candidates]

    def tell(self, results: list[Any]) -> None:
        now = self._now
        assert now
        genomes: tuple[Any, ...] = tuple(
            bred or each for (bred, _), each in zip(results, now.candidates, strict=True)
        )
        evidence, seeds = np.array([evidence for _, evidence in results]), now.heats.pop(0)
        if now.records:
            scored = self._race(now, now.records, genomes, evidence, len(seeds))
        else:
            fitness = self.training.fitness(means_of(evidence))
            scored = Population(self.population.generation + 1, genomes, fitness, self.training.constraints)
        if not now.heats:
            now.selection.tell(scored)
            self.population, self._now = now.selection.population, None

    @classmethod
    def matches(cls, settings: MutationSettings) -> int:
        first, kept, second = _heats(settings)
        return 2 * settings.population * first + kept * second

    @classmethod
    def survivors(cls, settings: MutationSettings) -> int:
        return settings.population * SELECTIONS[settings.selection].survivors_per_size

    @classmethod
    def faults(cls, settings: MutationSettings) -> Reasons:
        if settings.population < 2:
            yield ["population"], "should be at least 2, for mutation to select among"

    @classmethod
    def idle(cls, settings: MutationSettings, bot: Bot, for_good: bool) -> Reasons:
        breeding, at_random = settings.breeding, settings.selection == "random"
        one_function = len({*breeding.activations}) == len({*breeding.aggregations}) == 1
        of_networks = [*_OF_FOUNDERS, *_OF_CHILDREN, "activations", "aggregations", "modules"]
        cases: list[tuple[object, Sequence[str], str]] = [
            (not bot.uses_network, of_networks, f"{bot.name} has no network"),
            (not (bot.ranges and breeding.tune), _OF_NUMBERS, "no numbers are tuned"),
            (breeding.modules == 1, ["add_module"], "breeding.modules is 1"),
            (one_function, ["function_rate"], "there is one activation and one aggregation"),
            (settings.start_from and not at_random, _OF_FOUNDERS, "the founders come from start_from"),
            (
                at_random and not settings.start_from,
                [*_OF_CHILDREN, "crossover", "number_rate"],
                "a random search breeds no children",
            ),
        ]
        yield from (
            ([f"breeding.{key}" for key in keys], reason) for applies, keys, reason in cases if applies
        )
        if not SELECTIONS[settings.selection].keeps_parents:
            yield ["racing"], f'selection = "{settings.selection}" keeps no parents to race'

    def _next_generation(self) -> _Generation:
        settings, parents = self.settings, self.population
        shared = settings.population, settings.breeding, settings.seed, self.ancestors, parents
        selection, (first, _, second) = SELECTIONS[settings.selection](*shared), _heats(settings)
        seeds = self.training.seeds(SeedSplit.TRAINING, first + second, parents.generation * (first + second))
        heats = [each for each in (seeds[:first], seeds[first:]) if each]
        now = _Generation(selection, selection.ask(), heats, None, None)
        if _races(settings):
            now.records = Records.of(parents.genome_state, len(now.candidates), len(self.training.metrics))
            now.usual = np.array(parents.state["usual"]) if parents.genomes else None
        return now

    def _race(
        self, now: _Generation, records: Records, genomes: tuple[Genome, ...], evidence: Floats, matches: int
    ) -> Population:
        """Score them on all that they have ever played. The parents and the better children go on."""
        training, parents = self.training, len(self.population.genomes)
        fair, now.usual = levelled(evidence, parents, matches, now.usual)
        records = records.after(fair, evidence, matches)
        fitness = training.fitness(estimates(records.levelled, now.usual))
        # An estimate borrows from the others, which would lend kills to a genome that has none.
        fitness[training.fitness(records.own_means(now.usual)) == UNDEFINED] = UNDEFINED
        state = records.genome_state, {"usual": now.usual.tolist()}
        scored = Population(self.population.generation + 1, genomes, fitness, training.constraints, *state)
        hopeful = [place for place in standings(scored) if place >= parents][
            : _heats(self.settings).kept - parents
        ]
        going_on = [*range(parents), *sorted(hopeful)]
        now.candidates, now.records = [genomes[place] for place in going_on], records.only(going_on)
        return scored


def _races(settings: MutationSettings) -> bool:
    """Racing pools the parents' matches, so it needs a selection that keeps them."""
    return settings.racing and SELECTIONS[settings.selection].keeps_parents


def _heats(settings: MutationSettings) -> Heats:
    return (
        Heats.of(settings.population, settings.trials) if _races(settings) else Heats(settings.trials, 0, 0)
    )
