"""An evolution strategy (Salimans and others, 2017) that grows its network, and keeps a front of characters.

Selection needs dozens of matches to rank two siblings, and then keeps one bit of what it learnt. Here every
match informs every weight. The first character climbs the first objective, and the others ride along with
it. They take turns at steps of their own, each toward its own mix of the objectives.
"""

import math
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from arena import total
from neuroevo.genomes.clouds import Cloud
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import PRICED, UNDEFINED, Population, pareto_ranks
from neuroevo.genomes.strategy_settings import StrategySettings
from neuroevo.genomes.structure import with_node
from neuroevo.genomes.vectors import Vector, bounds, sigmas, to_vector, with_vector
from neuroevo.search.optimizer import Optimizer
from neuroevo.search.prices import Prices
from neuroevo.seeds import stable_hash

SMOOTHING = 0.1  # a character's fitness moves this far toward each new measurement
TURNS_TO_PROVE = 20  # after each so many, a character that another dominates starts again from that one
DOUBT = 0.15  # spreads: about what noise can put between two characters' fitness
HASTE = 3.0  # the others have few turns, and far to go, so their own steps are this much longer
LEANING = 0.75  # the last character cares this much for another objective than the first


@dataclass
class Character:
    genome: Genome  # the mean of the recent centres, which is better than any one of those
    centre: Genome
    fitness: Vector
    prices: Prices

    def move(self, step: Vector, averaging: float) -> None:
        centre, mean = np.clip(to_vector(self.centre) + step, *bounds(self.centre)), to_vector(self.genome)
        self.centre = with_vector(self.centre, centre)
        self.genome = with_vector(self.genome, mean + averaging * (centre - mean))


@dataclass
class Strategy(Optimizer[Cloud]):
    """It starts from its first ancestor. A row of `genome_state` is a character's prices, then its centre."""

    settings: StrategySettings = field(default_factory=StrategySettings)

    def ask(self) -> list[Cloud]:
        centres = [each.centre for each in self._characters()] or [replace(self.ancestors[0], id=0)]
        pairs = self.settings.pairs, self.settings.pairs_of_others
        return [
            Cloud(
                centre := centres[min(place, len(centres) - 1)],
                sigmas(centre, self.settings),
                stable_hash(self.seed, "cloud", self.population.generation, place),
                count,
                self.settings.checks,
            )
            for place, count in zip(self._turns, pairs, strict=False)
        ]

    def tell(self, scored: Population) -> None:
        generation, characters = scored.generation, self._characters() or self._first_characters(scored)
        before, steps = characters[0].fitness, np.zeros((self.size, len(to_vector(characters[0].centre))))
        for place, cloud, measured, samples in zip(
            self._turns, self.ask(), scored.fitness, scored.samples, strict=True
        ):
            weights = self._reprice(characters[place], place, measured, samples, np.array(scored.constraints))
            movers = place or slice(None)  # all make the first character's step
            steps[movers] += self._step(cloud, total(samples * weights), HASTE if place else 1.0)
        gain = _change(before, characters[0].fitness)
        for place, (each, step) in enumerate(zip(characters, steps, strict=True)):
            each.move(step, 1 / (1 + self.settings.averaging * (generation - 1)))
            each.fitness = each.fitness if place in self._turns else each.fitness + gain
        if generation % self.settings.grow_every == 0:
            self._grow(characters)
        self.population = self._packed(characters, scored)
        if self.size > 1 and generation % (TURNS_TO_PROVE * (self.size - 1)) == 0:
            self.population = self._packed(self._selected(characters), scored)

    @property
    def _turns(self) -> list[int]:
        """The characters that are measured in the coming generation."""
        return [0, 1 + self.population.generation % (self.size - 1)] if self.size > 1 else [0]

    def _reprice(
        self, character: Character, place: int, measured: Vector, samples: Vector, floors: Vector
    ) -> Vector:
        """Take in a measurement. Returns what each objective is now worth to the character."""
        known = np.where(character.fitness == UNDEFINED, measured, character.fitness)
        character.fitness = known + SMOOTHING * _change(known, measured)
        flat = samples.reshape(-1, len(measured)).T
        character.prices = character.prices.after(
            np.sqrt(total(flat * flat) / flat.shape[1]), measured, floors
        )
        return character.prices.weights(self._taste(place, floors), character.fitness, floors)

    def _taste(self, place: int, floors: Vector) -> Vector:
        """Each character leans further than the last toward another objective, taking those in turn."""
        taste, others = np.zeros(len(floors)), np.flatnonzero(~np.isfinite(floors))[1:]
        if place and len(others):
            taste[others[(place - 1) % len(others)]] = LEANING * place / (self.size - 1)
        taste[0] = 1 - taste.max()
        return taste

    def _step(self, cloud: Cloud, worth: Vector, haste: float) -> Vector:
        """`worth` has a row for each pair. The two played the same matches, so most luck cancels."""
        leads, settings = worth[:, 0] - worth[:, 1], self.settings
        usual = math.sqrt(total(leads * leads) / cloud.pairs) or 1.0
        cooling = 1 / (1 + self.population.generation / settings.halving)
        rate = haste * cooling * settings.rate
        pulls = cloud.signs(range(cloud.pairs)) * leads[:, None]
        step = rate / usual * cloud.sigmas * reduce(np.add, pulls)  # in order, for the same bits everywhere
        # Without a pull toward 0, the many links that do not matter would wander, and drown those that do.
        links, noise = len(cloud.centre.links), rate * math.sqrt(cloud.pairs) * settings.sigma
        toll = cooling * settings.sparsity * math.sqrt(cloud.pairs / 100) * noise
        step[:links] -= np.clip(cloud.centre.links["weight"] + step[:links], -toll, toll)
        return np.asarray(step)

    def _grow(self, characters: list[Character]) -> None:
        """All gain the same node, so that they can go on sharing steps."""
        first, seed = characters[0].genome, stable_hash(self.seed, "node", self.population.generation)
        if first.spec.outputs and first.hidden_nodes < self.settings.hidden_nodes:
            for each in characters:
                each.genome, each.centre = with_node(each.genome, seed), with_node(each.centre, seed)

    def _selected(self, characters: list[Character]) -> list[Character]:
        """One that is clearly dominated gives way to one of the front. Constraints are left to the prices."""
        fitness = self.population.free_fitness
        doubt = DOUBT * characters[0].prices.spreads[~np.isfinite(self.population.constraints)]
        ranks, kept = pareto_ranks(fitness), characters[:1]
        for place in range(1, self.size):
            betters = np.flatnonzero((ranks == 0) & (fitness > fitness[place] + doubt).all(axis=1))
            kept.append(characters[betters[0] if len(betters) else place])
        return kept

    def _first_characters(self, scored: Population) -> list[Character]:
        start, fitness = scored.genomes[0], scored.fitness[0]
        return [
            Character(start, start, fitness, Prices(*np.zeros((2, len(fitness))))) for _ in range(self.size)
        ]

    def _characters(self) -> list[Character]:
        population, rows = self.population, self.population.genome_state
        characters = []
        for place, genome in enumerate(population.genomes):
            assert rows is not None
            prices, centre = np.split(rows[place], [2 * population.fitness.shape[1]])
            parts = with_vector(genome, centre), population.fitness[place], Prices(*prices.reshape(2, -1))
            characters.append(Character(genome, *parts))
        return characters

    def _packed(self, characters: list[Character], scored: Population) -> Population:
        first_id = (scored.generation - 1) * self.size + 1
        return replace(
            scored,
            genomes=tuple(_tidied(each.genome, first_id + place) for place, each in enumerate(characters)),
            fitness=np.array([each.fitness for each in characters]),
            genome_state=np.array(
                [np.concatenate([*each.prices, to_vector(each.centre)]) for each in characters]
            ),
            state={PRICED: True},
            samples=(),
        )


def _change(before: Vector, after: Vector) -> Vector:
    """0 where either is undefined."""
    both = np.isfinite(before) & np.isfinite(after)
    return np.asarray(np.subtract(after, before, out=np.zeros(len(before)), where=both))


def _tidied(genome: Genome, genome_id: int) -> Genome:
    """Few digits read better in a bot's file."""
    pairs = zip(genome.numbers, genome.spec.ranges, strict=True)
    numbers = tuple(min(max(float(f"{value:.6g}"), low), high) for value, (_, low, high) in pairs)
    return replace(genome, id=genome_id, numbers=numbers)
