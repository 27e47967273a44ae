"""An evolution strategy (Salimans and others, 2017) that grows its network, and keeps a front of characters.

Selection needs dozens of matches to rank two siblings, and then keeps one bit of what it learnt. Here every
match informs every weight. The first character climbs the first objective, and the others ride along with
it. They take turns at steps of their own, each toward its own mix of the objectives.
"""

import hashlib
import math
import pickle
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from arena import Bot, Settings, Share, Tally, layout, total
from neuroevo.config.experiment import CommonSettings
from neuroevo.evaluation.training import Floats, Training, credited, means_of
from neuroevo.executors.jobs import chunks
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.genome import Genome, tidied
from neuroevo.genomes.population import PRICED, UNDEFINED, Population, pareto_ranks
from neuroevo.genomes.structure import with_node
from neuroevo.genomes.vectors import Vector, bounds, to_vector, weight_count, with_vector
from neuroevo.search.optimizer import Idle, Optimizer, Rounds
from neuroevo.search.prices import Prices, even_mixes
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

    def turns(self, characters: int) -> list[int]:
        """The first character's pairs, and then the fewer of the other whose turn it is."""
        return [self.pairs, max(self.pairs // 3, 2)][:characters]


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
        return training.evidence(tallies.reshape(-1, trials))

    def __str__(self) -> str:
        pairs = "" if self.of_centre else f"pairs {self.places[0]} to {self.places[-1]} around "
        return f"{pairs}genome {self.around.centre.id} on seeds {self.seeds[0]} to {self.seeds[-1]}"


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


class Strategy(Optimizer[StrategySettings]):
    """Its state is a list of `Character`s. A checkpoint's row holds one's prices, and then its centre."""

    def generation(self) -> Rounds:
        table, size, done = self.settings.strategy, self.settings.population, self.population.generation
        characters, start = self._characters(), replace(self.start, id=0)
        turns = {}  # of the characters that are measured, by place
        for place, pairs in zip([0, 1 + done % max(size - 1, 1)], table.turns(size), strict=False):
            centre = characters[place].centre if characters else start
            seed = stable_hash(self.settings.seed, "cloud", done, place)
            turns[place] = Perturbations(centre, self.settings.step_sizes(centre), seed, pairs)
        jobs = self._jobs(list(turns.values()))
        played = list(zip(jobs, (yield jobs), strict=True))
        measured = {place: self._measured(around, played) for place, around in turns.items()}
        if not characters:
            fitness, _ = measured[0]
            unpriced = Prices(*np.zeros((2, len(fitness))))
            characters = [Character(start, start, fitness, unpriced) for _ in range(size)]
        before, steps = characters[0].fitness, np.zeros((size, len(to_vector(characters[0].centre))))
        mixes = even_mixes(size, self.training.free, LEANING)
        for place, (fitness, samples) in measured.items():
            weights = self._reprice(characters[place], mixes[place], fitness, samples)
            movers = place or slice(None)  # all make the first character's step
            steps[movers] += self._step(turns[place], total(samples * weights), OWN_STEP if place else 1.0)
        gain = _change(before, characters[0].fitness)
        for place, (each, step) in enumerate(zip(characters, steps, strict=True)):
            each.move(step, 1 / (1 + table.averaging * done))
            each.fitness = each.fitness if place in turns else each.fitness + gain
        if (done + 1) % table.grow_every == 0:
            self._grow(characters)
        if size > 1 and (done + 1) % (TURNS_TO_PROVE * (size - 1)) == 0:
            characters = self._selected(characters)
        return self._packed(characters)

    @classmethod
    def matches(cls, settings: StrategySettings) -> int:
        table = settings.strategy
        return settings.trials * sum(2 * pairs + table.checks for pairs in table.turns(settings.population))

    @classmethod
    def seeds_per_level(cls, settings: StrategySettings) -> int:
        return settings.trials * settings.strategy.pairs

    @classmethod
    def idle(cls, settings: StrategySettings, bot: Bot, for_good: bool) -> Idle:
        table, growth = settings.strategy, ["strategy.hidden_nodes", "strategy.grow_every"]
        rates = [f"breeding.{key}" for key in Breeding.model_fields if key not in ("recurrent", "tune")]
        of_networks = ["strategy.sigma", "strategy.sparsity", *growth]
        of_nodes = growth if settings.start_from else [*growth, "breeding.recurrent"]
        may_grow = for_good or (table.hidden_nodes and settings.generations > table.grow_every)
        return [
            (True, rates, 'it is for optimizer = "mutation", and this is the strategy'),
            (not bot.uses_network, of_networks, f"{bot.name} has no network"),
            (not (bot.ranges and settings.breeding.tune), ["strategy.number_sigma"], "no numbers are tuned"),
            (not table.hidden_nodes, ["strategy.grow_every"], "strategy.hidden_nodes is 0"),
            (not may_grow, of_nodes, "the strategy grows no hidden node in this run"),
        ]

    def _jobs(self, turns: list[Perturbations]) -> list[Samples]:
        checks, trials = self.settings.strategy.checks, self.settings.trials
        needed = trials * sum(around.pairs + checks for around in turns)
        seeds = self.training.seeds(SeedSplit.TRAINING, needed, self.population.generation * needed)
        jobs, size = [], -(-MATCHES_PER_JOB // (2 * trials))
        for around in turns:
            for of_centre, count, per_job in (False, around.pairs, size), (True, checks, 2 * size):
                for places in chunks(range(count), per_job):
                    jobs.append(Samples(around, places, seeds[: len(places) * trials], of_centre))
                    seeds = seeds[len(places) * trials :]
        return jobs

    def _measured(self, around: Perturbations, played: list[tuple[Samples, Floats]]) -> tuple[Vector, Floats]:
        """The centre's fitness, and how far each candidate is above all together: (pairs, 2, objectives)."""
        pairs, checks = (
            np.concatenate([each for job, each in played if job.around is around and job.of_centre == kind])
            for kind in (False, True)
        )
        (fitness,) = self.training.fitness(means_of(total(checks.transpose(1, 2, 0))[None]))
        return fitness, credited(pairs, self.training.objectives).reshape(-1, 2, len(fitness))

    def _reprice(self, character: Character, mix: Vector, measured: Vector, samples: Vector) -> Vector:
        """Take in a measurement. Returns what each objective is now worth to the character."""
        known = np.where(character.fitness == UNDEFINED, measured, character.fitness)
        character.fitness = known + SMOOTHING * _change(known, measured)
        flat = samples.reshape(-1, len(measured)).T
        spreads, floors = np.sqrt(total(flat * flat) / flat.shape[1]), np.array(self.training.constraints)
        character.prices = character.prices.after(spreads, measured, floors)
        return character.prices.weights(mix, character.fitness, floors)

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
        fitness = self._packed(characters).free_fitness
        margin = NOISE_MARGIN * characters[0].prices.spreads[self.training.free]
        ranks, kept = pareto_ranks(fitness), characters[:1]
        for place in range(1, self.settings.population):
            betters = np.flatnonzero((ranks == 0) & (fitness > fitness[place] + margin).all(axis=1))
            kept.append(characters[betters[0] if len(betters) else place])
        return kept

    def _characters(self) -> list[Character]:
        population, rows = self.population, self.population.genome_state
        characters = []
        for place, genome in enumerate(population.genomes):
            assert rows is not None
            prices, centre = np.split(rows[place], [2 * population.fitness.shape[1]])
            parts = with_vector(genome, centre), population.fitness[place], Prices(*prices.reshape(2, -1))
            characters.append(Character(genome, *parts))
        return characters

    def _packed(self, characters: list[Character]) -> Population:
        done = self.population.generation
        genomes = tuple(
            replace(each.genome, id=place, numbers=tidied(each.genome.numbers, each.genome.spec.ranges, 6))
            for place, each in enumerate(characters, start=done * len(characters) + 1)
        )
        fitness = np.array([each.fitness for each in characters])
        rows = np.array([np.concatenate([*each.prices, to_vector(each.centre)]) for each in characters])
        return Population(done + 1, genomes, fitness, self.training.constraints, rows, {PRICED: True})


def _change(before: Vector, after: Vector) -> Vector:
    """0 where either is undefined."""
    both = np.isfinite(before) & np.isfinite(after)
    return np.asarray(np.subtract(after, before, out=np.zeros(len(before)), where=both))
