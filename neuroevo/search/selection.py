"""Ways of choosing parents and survivors. To add one, write a `Selection` and list it in `SELECTIONS`."""

import itertools
import math
import random
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import Any, ClassVar

import neat
import numpy as np
from neat.reporting import ReporterSet
from neat.species import Species

from neuroevo.genomes.breeding import Candidate, Offspring, neat_config, unpack
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import Population, standings
from neuroevo.seeds import stable_hash

SPECIES_WANTED = 5  # the threshold of compatibility moves toward this many
FIRST_THRESHOLD, THRESHOLD_STEP = 0.75, 1.1
SURVIVAL = 0.2  # the share of a species that breeds
STAGNATION = 15  # a species ends after so many generations without gain
PROTECTED = 2  # unless it is among so many of the best
LEAST_SIZE = 2
SPECIES, REPRESENTS = 0, 1  # the columns of `genome_state`


@dataclass
class Selection(ABC):
    """`population` is all its state. It never drops its best.

    `Population.leaders` orders genomes by the first objective, and `standings` by all, as NSGA-II does.
    """

    size: int  # the experiment's `population`
    breeding: Breeding
    seed: int
    ancestors: Sequence[Genome] = ()
    population: Population = field(default_factory=Population)

    keeps_parents: ClassVar[bool] = True
    """`ask` begins with all the `size` survivors. Only then does racing apply, and it owns `genome_state`.

    Otherwise all `2 * size` candidates survive.
    """

    def ask(self) -> list[Candidate]:
        """The next `2 * size` candidates. The first are random, or else the ancestors and their children."""
        if self.population.genomes:
            return self.successors()
        places, ancestors = range(2 * self.size), self.ancestors
        if not ancestors:
            return list(map(self.offspring, places))
        copies = [replace(each, id=place + 1) for place, each in enumerate(ancestors)]
        children = [self.offspring(place, ancestors[place % len(ancestors)]) for place in places]
        return [*copies, *children[len(copies) :]]

    @abstractmethod
    def successors(self) -> list[Candidate]:
        """What `ask` gives after the first generation. Chance comes from `seed` and the generation."""

    @abstractmethod
    def tell(self, scored: Population) -> None:
        """Set `population` to the survivors of those candidates. Racing may have dropped the hopeless."""

    def offspring(self, place: int, *parents: Genome) -> Offspring:
        """For that place among the candidates. Without parents it is random; of two, the fitter is first."""
        genome_id = self.population.generation * self.size * (1 if self.keeps_parents else 2) + place + 1
        return Offspring(genome_id, stable_hash(self.seed, "birth", genome_id), parents)


class Nsga2(Selection):
    """NSGA-II (Deb and others, 2002), as Friedman and Schrum used it."""

    def successors(self) -> list[Candidate]:
        """The parents again, since their scores were noisy, and as many children."""
        size, generation, parents = self.size, self.population.generation, self.population.genomes
        rng = random.Random(stable_hash(self.seed, "tournament", generation + 1))
        candidates: list[Candidate] = list(parents)
        for place in range(len(parents), 2 * size):
            count = 2 if rng.random() < self.breeding.crossover else 1
            # The population is in order, so the winner of a binary tournament is the earlier of two.
            winners = sorted(min(rng.randrange(size), rng.randrange(size)) for _ in range(count))
            candidates.append(self.offspring(place, *(parents[each] for each in winners)))
        return candidates

    def tell(self, scored: Population) -> None:
        self.population = scored.only(standings(scored)[: self.size])


class RandomSearch(Selection):
    """Keep the best so far, and draw the rest afresh."""

    def successors(self) -> list[Candidate]:
        """The survivors again, since their scores were noisy, and as many random genomes."""
        return [*self.population.genomes, *map(self.offspring, range(self.size, 2 * self.size))]

    def tell(self, scored: Population) -> None:
        """The best survive: within the constraints first, then by the first objective."""
        self.population = scored.only(scored.leaders[: self.size])


class Speciated(Selection):
    """Standard NEAT: one objective, with neat-python's species sharing the offspring."""

    keeps_parents = False

    def successors(self) -> list[Candidate]:
        """Each species' best again, and children in proportion to the species' mean fitness."""
        population, size = self.population, 2 * self.size
        generation, fitness = population.generation + 1, _fitness(population)
        rng = random.Random(stable_hash(self.seed, "species", generation))
        groups = _thriving(population, size)
        shares = [math.fsum(fitness[place] for place in group) / len(group) for group in groups]
        counts = neat.DefaultReproduction.compute_spawn(shares, list(map(len, groups)), size, LEAST_SIZE)
        while excess := sum(counts) - size:  # its rounding does not keep the total
            counts[counts.index(max(counts))] -= 1 if excess > 0 else -1

        candidates: list[Candidate] = [population.genomes[group[0]] for group in groups]
        for group, count in zip(groups, counts, strict=True):
            breeders = group[: max(math.ceil(SURVIVAL * len(group)), 2)]
            for _ in range(count - 1):
                mates = 2 if rng.random() < self.breeding.crossover else 1
                picks = sorted(rng.randrange(len(breeders)) for _ in range(mates))
                parents = [population.genomes[breeders[pick]] for pick in picks]
                candidates.append(self.offspring(len(candidates), *parents))
        return candidates

    def tell(self, scored: Population) -> None:
        """All survive, and are sorted into the former species or into new ones."""
        former, breeding = self.population, self.breeding
        threshold = former.state.get("threshold", FIRST_THRESHOLD)
        species = neat.DefaultSpeciesSet(SimpleNamespace(compatibility_threshold=threshold), ReporterSet())
        species.indexer = itertools.count(former.state.get("next", 1))
        rows = [] if former.genome_state is None else former.genome_state.tolist()
        for genome, row in zip(former.genomes, rows, strict=True):
            if row[REPRESENTS]:
                kept = species.species[int(row[SPECIES])] = Species(int(row[SPECIES]), 0)
                kept.representative = unpack(genome)
        spec = scored.genomes[0].spec
        config = SimpleNamespace(genome_config=neat_config(spec, breeding, spec.recurrent, 1))
        species.speciate(config, {genome.id: unpack(genome) for genome in scored.genomes}, scored.generation)

        homes = [species.get_species(genome.id) for genome in scored.genomes]
        genome_state = [
            (home.key, home.representative.key == genome.id)
            for home, genome in zip(homes, scored.genomes, strict=True)
        ]
        records: dict[str, Any] = {}  # for each species: its best score yet, and when it had that
        for place in scored.leaders:
            value = max(float(scored.fitness[place, 0]), -sys.float_info.max)  # JSON has no minus infinity
            key, now = str(homes[place].key), [value, scored.generation]
            before = former.state.get("records", {}).get(key)
            records.setdefault(key, before if before and before[0] >= now[0] else now)
        if len(records) > SPECIES_WANTED:
            threshold *= THRESHOLD_STEP
        elif len(records) < SPECIES_WANTED:
            threshold /= THRESHOLD_STEP
        state = {"threshold": threshold, "next": next(species.indexer), "records": records}
        self.population = replace(scored, genome_state=np.array(genome_state, float), state=state)


def _fitness(population: Population) -> list[float]:
    """From 0 to 1 on the first objective, and less for missing a constraint."""
    scores = population.finite_fitness[:, 0]
    return list(((scores - scores.min()) / (np.ptp(scores) or 1) / (1 + 10 * population.shortfalls)).tolist())


def _thriving(population: Population, size: int) -> list[list[int]]:
    """The places of each species that goes on. The species, and their members, come best first."""
    assert population.genome_state is not None
    groups: dict[int, list[int]] = {}
    for place in population.leaders:
        groups.setdefault(int(population.genome_state[place, SPECIES]), []).append(place)
    return [
        group
        for rank, (key, group) in enumerate(groups.items())
        if rank < PROTECTED or population.generation - population.state["records"][str(key)][1] < STAGNATION
    ][: size // LEAST_SIZE]


SELECTIONS: dict[str, type[Selection]] = {"nsga2": Nsga2, "speciated": Speciated, "random": RandomSearch}
