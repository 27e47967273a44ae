"""An evolution strategy (Salimans and others, 2017) that grows its network, and keeps a front of characters.

Selection needs dozens of matches to rank two siblings, and then keeps one bit of what it learnt. Here every
match informs every weight. The first character climbs the first objective, and the others ride along with
it. They take turns at steps of their own, each toward its own mix of the objectives.
"""

import hashlib
import math
import pickle
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, reduce
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from arena import Bot, Settings, Share, Tally, layout, metric_named, total
from neuroevo.config.experiment import CommonSettings
from neuroevo.evaluation.training import Floats, Training, credited, means_of
from neuroevo.executors.jobs import chunks
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import PRICED, UNDEFINED, Population, pareto_ranks
from neuroevo.genomes.structure import with_node
from neuroevo.genomes.vectors import Vector, bounds, to_vector, weight_count, with_vector
from neuroevo.search.optimizer import Optimizer, Reasons
from neuroevo.search.prices import Prices
from neuroevo.seeds import SeedSplit, stable_hash

MATCHES_PER_JOB = 8  # about: fewer would add to the cost of each, and more would leave workers idle
SMOOTHING = 0.1  # a character's fitness moves this far toward each new measurement
TURNS_TO_PROVE = 20  # after each so many, a character that another dominates starts again from that one
NOISE_MARGIN = 0.15  # spreads: about what noise can put between two characters' fitness
OWN_STEP = 3.0  # the others have few turns, and far to go, so their own steps are this much longer
LEANING = 0.75  # the last character cares this much for another objective than the first


class StrategyTable(Settings):
    pairs: Annotated[int, Field(ge=4, le=100_000)] = 100  # of mirrored candidates, in each generation
    sigma: Annotated[float, Field(gt=0, le=10)] = 0.12  # how far a candidate's weights lie from the centre
    number_sigma: Annotated[float, Field(gt=0, le=1)] = 0.15  # and its numbers, as a share of their ranges
    rate: Annotated[float, Field(gt=0, le=1)] = 0.009  # how far each pair pulls the centre, in sigmas
    halving: Annotated[int, Field(ge=1, le=1_000_000)] = 300  # the generations that halve rate and sparsity
    sparsity: Share = 0.2  # the gradient that a link must have to grow, as a share of the noise in 100 pairs
    averaging: Share = 0.2  # the genome is the mean of the centres over about this last share of the run
    hidden_nodes: Annotated[int, Field(ge=0, le=64)] = 8  # at most
    grow_every: Annotated[int, Field(ge=1, le=100_000)] = 75  # generations

    @property
    def checks(self) -> int:
        return max(self.pairs // 4, 2)

    @property
    def pairs_of_others(self) -> int:
        """The other characters take turns, with fewer candidates than the first has."""
        return max(self.pairs // 3, 2)


class StrategySettings(CommonSettings):
    strategy: StrategyTable = StrategyTable()

    def step_sizes(self, genome: Genome) -> Vector:
        """How far a candidate's entries lie from the centre's."""
        spans = [self.strategy.number_sigma * (high - low) for _, low, high in genome.spec.ranges]
        return np.append(np.full(weight_count(genome), self.strategy.sigma), spans)


@dataclass(frozen=True, eq=False)
class Perturbations:
    """Mirrored pairs of vectors around a centre, which each worker makes for itself from the seed."""

    centre: Genome
    sigmas: Vector
    seed: int
    pairs: int

    def signs(self, pairs: range) -> NDArray[np.int8]:
        """A row of 1 and -1 for each pair. Unlike Gaussian noise, they have the same bits everywhere."""
        size = len(self.sigmas)
        drawn = b"".join(
            hashlib.shake_128(f"{self.seed} {pair}".encode()).digest(-(-size // 8)) for pair in pairs
        )
        bits = np.unpackbits(np.frombuffer(drawn, np.uint8).reshape(len(pairs), -1), 1, size)
        return 2 * bits.view(np.int8) - 1

    def vectors(self, pairs: range) -> Vector:
        """Shape (pairs, 2, size): each pair's vector, and its mirror image."""
        centre, offsets = to_vector(self.centre), self.signs(pairs) * self.sigmas
        return np.clip(np.stack([centre + offsets, centre - offsets], axis=1), *bounds(self.centre))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpacked, (self._packed,)

    @cached_property
    def _packed(self) -> bytes:
        """Once, though it travels with every batch to every worker."""
        return pickle.dumps((self.centre, self.sigmas, self.seed, self.pairs))


@lru_cache(maxsize=8)
def _unpacked(packed: bytes) -> Perturbations:
    return Perturbations(*pickle.loads(packed))  # from our own driver, never from a file


class Samples(NamedTuple):
    """A job that plays some pairs, each on seeds of its own, and returns each candidate's evidence."""

    around: Perturbations
    places: range
    seeds: range
    of_centre: bool  # in place of pairs, whose candidates play worse, and would misjudge the constraints

    @property
    def matches(self) -> int:
        return len(self.seeds) * (1 if self.of_centre else 2)

    def run(self, training: Training) -> Floats:
        centre, trials = self.around.centre, len(self.seeds) // len(self.places)
        if self.of_centre:
            rows = np.tile(to_vector(centre), (len(self.places), 1, 1))
        else:
            rows = self.around.vectors(self.places)
        played = [
            training.play_vectors(centre, vectors, seeds)
            for vectors, seeds in zip(rows, chunks(self.seeds, trials), strict=True)
        ]
        tallies = np.frombuffer(b"".join(each.data for each in played), layout(Tally))  # quicker than NumPy's
        parts = np.array([metric_named(name).parts(tallies) for name in training.metrics])
        return total(parts.reshape(len(parts), 2, -1, trials)).transpose(2, 0, 1)

    def __str__(self) -> str:
        pairs = "" if self.of_centre else f"pairs {self.places[0]} to {self.places[-1]} around "
        return f"{pairs}genome {self.around.centre.id} on seeds {self.seeds[0]} to {self.seeds[-1]}"


class _Measurement(NamedTuple):
    around: Perturbations
    fitness: Vector  # of its centre
    samples: Floats  # shape (pairs, 2, objectives): how far each candidate is above all together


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
class Strategy(Optimizer[StrategySettings]):
    """Its state is a list of `Character`s. A checkpoint's row holds one's prices, and then its centre."""

    _jobs: list[Samples] = field(default_factory=list, init=False)

    def ask(self) -> list[Samples]:
        table, trials, generation = self.settings.strategy, self.settings.trials, self.population.generation
        centres = [each.centre for each in self._characters()] or [replace(self.start, id=0)]
        counts = [table.pairs, table.pairs_of_others][: len(self._turns)]
        needed = trials * sum(pairs + table.checks for pairs in counts)
        seeds = self.training.seeds(SeedSplit.TRAINING, needed, generation * needed)
        size = -(-MATCHES_PER_JOB // (2 * trials))
        self._jobs = []
        for place, pairs in zip(self._turns, counts, strict=True):
            centre = centres[min(place, len(centres) - 1)]
            seed = stable_hash(self.settings.seed, "cloud", generation, place)
            around = Perturbations(centre, self.settings.step_sizes(centre), seed, pairs)
            for of_centre, count, per_job in (False, pairs, size), (True, table.checks, 2 * size):
                for places in chunks(range(count), per_job):
                    self._jobs.append(Samples(around, places, seeds[: len(places) * trials], of_centre))
                    seeds = seeds[len(places) * trials :]
        return self._jobs

    def tell(self, results: list[Any]) -> None:
        table = self.settings.strategy
        size = self.settings.population
        generation = self.population.generation + 1
        measured = [
            self._measured(around, results) for around in dict.fromkeys(job.around for job in self._jobs)
        ]
        characters = self._characters() or self._first_characters(measured[0])
        before, steps = characters[0].fitness, np.zeros((size, len(to_vector(characters[0].centre))))
        for place, (around, fitness, samples) in zip(self._turns, measured, strict=True):
            weights = self._reprice(characters[place], place, fitness, samples)
            movers = place or slice(None)  # all make the first character's step
            steps[movers] += self._step(around, total(samples * weights), OWN_STEP if place else 1.0)
        gain = _change(before, characters[0].fitness)
        for place, (each, step) in enumerate(zip(characters, steps, strict=True)):
            each.move(step, 1 / (1 + table.averaging * (generation - 1)))
            each.fitness = each.fitness if place in self._turns else each.fitness + gain
        if generation % table.grow_every == 0:
            self._grow(characters)
        self.population = self._packed(characters, generation)
        if size > 1 and generation % (TURNS_TO_PROVE * (size - 1)) == 0:
            self.population = self._packed(self._selected(characters), generation)

    @classmethod
    def matches(cls, settings: StrategySettings) -> int:
        table = settings.strategy
        turns = [table.pairs, table.pairs_of_others][: settings.population]
        return settings.trials * sum(2 * pairs + table.checks for pairs in turns)

    @classmethod
    def seeds_per_level(cls, settings: StrategySettings) -> int:
        return settings.trials * settings.strategy.pairs

    @classmethod
    def idle(cls, settings: StrategySettings, bot: Bot, for_good: bool) -> Reasons:
        table, growth = settings.strategy, ["strategy.hidden_nodes", "strategy.grow_every"]
        rates = [f"breeding.{key}" for key in Breeding.model_fields if key not in ("recurrent", "tune")]
        yield rates, 'it is for optimizer = "mutation", and this is the strategy'
        if not bot.uses_network:
            yield ["strategy.sigma", "strategy.sparsity", *growth], f"{bot.name} has no network"
        if not (bot.ranges and settings.breeding.tune):
            yield ["strategy.number_sigma"], "no numbers are tuned"
        if not table.hidden_nodes:
            yield ["strategy.grow_every"], "strategy.hidden_nodes is 0"
        if not (for_good or (table.hidden_nodes and settings.generations > table.grow_every)):
            keys = growth if settings.start_from else [*growth, "breeding.recurrent"]
            yield keys, "the strategy grows no hidden node in this run"

    def _measured(self, around: Perturbations, results: list[Floats]) -> _Measurement:
        own = [(job, result) for job, result in zip(self._jobs, results, strict=True) if job.around is around]
        pairs, checks = (
            np.concatenate([each for job, each in own if job.of_centre == kind]) for kind in (False, True)
        )
        (fitness,) = self.training.fitness(means_of(total(checks.transpose(1, 2, 0))[None]))
        return _Measurement(
            around, fitness, credited(pairs, self.training.objectives).reshape(-1, 2, len(fitness))
        )

    @property
    def _turns(self) -> list[int]:
        """The characters that are measured in the coming generation."""
        others = self.settings.population - 1
        return [0, 1 + self.population.generation % others] if others else [0]

    def _reprice(self, character: Character, place: int, measured: Vector, samples: Vector) -> Vector:
        """Take in a measurement. Returns what each objective is now worth to the character."""
        known = np.where(character.fitness == UNDEFINED, measured, character.fitness)
        character.fitness = known + SMOOTHING * _change(known, measured)
        flat = samples.reshape(-1, len(measured)).T
        spreads, floors = np.sqrt(total(flat * flat) / flat.shape[1]), np.array(self.training.constraints)
        character.prices = character.prices.after(spreads, measured, floors)
        return character.prices.weights(self._mix(place, floors), character.fitness, floors)

    def _mix(self, place: int, floors: Vector) -> Vector:
        """Each character leans further than the last toward another objective, taking those in turn."""
        mix, others = np.zeros(len(floors)), np.flatnonzero(~np.isfinite(floors))[1:]
        if place and len(others):
            mix[others[(place - 1) % len(others)]] = LEANING * place / (self.settings.population - 1)
        mix[0] = 1 - mix.max()
        return mix

    def _step(self, around: Perturbations, worth: Vector, stretch: float) -> Vector:
        """`worth` has a row for each pair. The two played the same matches, so most luck cancels."""
        leads, settings = worth[:, 0] - worth[:, 1], self.settings.strategy
        usual = math.sqrt(total(leads * leads) / around.pairs) or 1.0
        cooling = 1 / (1 + self.population.generation / settings.halving)
        rate = stretch * cooling * settings.rate
        pulls = around.signs(range(around.pairs)) * leads[:, None]
        step = rate / usual * around.sigmas * reduce(np.add, pulls)  # in order, for the same bits everywhere
        # Without a pull toward 0, the many links that do not matter would wander, and drown those that do.
        links, noise = len(around.centre.links), rate * math.sqrt(around.pairs) * settings.sigma
        shrinkage = cooling * settings.sparsity * math.sqrt(around.pairs / 100) * noise
        step[:links] -= np.clip(around.centre.links["weight"] + step[:links], -shrinkage, shrinkage)
        return np.asarray(step)

    def _grow(self, characters: list[Character]) -> None:
        """All gain the same node, so that they can go on sharing steps."""
        first = characters[0].genome
        seed = stable_hash(self.settings.seed, "node", self.population.generation)
        if first.spec.outputs and first.hidden_nodes < self.settings.strategy.hidden_nodes:
            for each in characters:
                each.genome, each.centre = with_node(each.genome, seed), with_node(each.centre, seed)

    def _selected(self, characters: list[Character]) -> list[Character]:
        """One that is clearly dominated gives way to one of the front. Constraints are left to the prices."""
        fitness = self.population.free_fitness
        margin = NOISE_MARGIN * characters[0].prices.spreads[~np.isfinite(self.population.constraints)]
        ranks, kept = pareto_ranks(fitness), characters[:1]
        for place in range(1, self.settings.population):
            betters = np.flatnonzero((ranks == 0) & (fitness > fitness[place] + margin).all(axis=1))
            kept.append(characters[betters[0] if len(betters) else place])
        return kept

    def _first_characters(self, measured: _Measurement) -> list[Character]:
        start, fitness = measured.around.centre, measured.fitness
        return [
            Character(start, start, fitness, Prices(*np.zeros((2, len(fitness)))))
            for _ in range(self.settings.population)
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

    def _packed(self, characters: list[Character], generation: int) -> Population:
        first_id = (generation - 1) * self.settings.population + 1
        return Population(
            generation,
            constraints=self.training.constraints,
            genomes=tuple(_tidied(each.genome, first_id + place) for place, each in enumerate(characters)),
            fitness=np.array([each.fitness for each in characters]),
            genome_state=np.array(
                [np.concatenate([*each.prices, to_vector(each.centre)]) for each in characters]
            ),
            state={PRICED: True},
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
