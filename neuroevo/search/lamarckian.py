"""NEAT and NSGA-II, with offspring that learn their weights in their own matches and pass them on.

A match gives selection one noisy number, but a learner hundreds of decisions, each with what followed it. So
learning moves the weights, and evolution all that has no gradient: the structure, the tuned numbers, and each
genome's mix of the objectives.
"""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from arena import MAX_LINKS, SECRETS, Bot, total
from neuroevo.config.experiment import CommonSettings
from neuroevo.evaluation.training import Floats, credit_for, credited, deviations, means_of, slopes_at
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.genome import FIRST_HIDDEN_KEY
from neuroevo.genomes.population import PRICED, Population, standings
from neuroevo.genomes.vectors import Vector
from neuroevo.learning.heads import why_unlearnable
from neuroevo.learning.lesson import CAST_COLUMNS, Exam, Lesson, Outcome, Pupil, Wishes
from neuroevo.learning.ppo import Adam, new_critic
from neuroevo.learning.settings import Learning
from neuroevo.learning.wiring import Scaling, Weights, Wiring
from neuroevo.search.offspring import Breeder, Individual, founding_mixes, share, smoothed
from neuroevo.search.optimizer import Optimizer, Reasons
from neuroevo.search.prices import HIGHEST, Prices
from neuroevo.seeds import SeedSplit, stable_hash

LEAST_SCALE = 0.2  # or an input that was rare at first would later drown the others
INHERITED = 0.5  # of an offspring's fitness, the part that rests on its forebears' matches
GAP_RATE = 0.3  # how fast it learns what exploring costs
# Of the prices. Offspring answer a price within a few rounds, so its damping must follow each round.
ADAPTING, DAMPING, FOLLOWING = 0.5, 0.5, 0.6
FRONT_MARGIN = 0.2  # in spreads
CHAMPIONS_SAY, NEAR_THE_END = 5, 0.25


class LamarckianSettings(CommonSettings):
    learning: Learning = Learning()


@dataclass
class Lore:
    """What the whole population knows. It is kept as the checkpoint's `state`."""

    centres: Vector  # of a step's columns
    scales: Vector
    critic: Weights
    errors: Vector  # of each metric's mean
    out_of: Vector  # each metric's, in a usual match

    def as_state(self) -> dict[str, Any]:
        return {PRICED: True} | {name: values.tolist() for name, values in vars(self).items()}

    @classmethod
    def of(cls, state: dict[str, Any]) -> "Lore":
        lore = cls(**{name: np.array(state[name]) for name in cls.__annotations__})
        return replace(lore, critic=lore.critic.astype(np.float32))


@dataclass
class _Brood:
    """The offspring of a generation that is under way."""

    wiring: Wiring
    members: list[Individual]
    lore: Lore
    adam: Adam
    wishes: list[Wishes] | None = None
    progress: Floats | float = 0.0  # what the evidence of a usual match has gained since they were born
    outcomes: list[list[Outcome]] = field(default_factory=list)  # of each round


@dataclass
class Lamarckian(Optimizer[LamarckianSettings]):
    """A checkpoint's row holds a genome's mix, its prices, the evidence of its usual match, and its gap."""

    _brood: _Brood | None = field(default=None, init=False)

    learns = True

    def ask(self) -> list[Lesson] | list[Exam]:
        brood = self._brood = self._brood or self._bred()
        settings, generation, done = self.settings, self.population.generation, len(brood.outcomes)
        trials, learning = settings.trials, settings.learning
        first = generation * self.matches(settings) + done * len(brood.members) * trials
        seeds = self.training.seeds(SeedSplit.TRAINING, len(brood.members) * trials, first)
        scaling = Scaling(brood.lore.centres, brood.lore.scales)
        pupils = [
            Pupil(
                self._id(place),
                brood.wiring,
                scaling,
                np.append(each.weights, brood.lore.critic),
                each.present,
                each.numbers if done == learning.rounds else each.bold_numbers or each.numbers,
            )
            for place, each in enumerate(brood.members)
        ]
        if done == learning.rounds:
            return [Exam(pupil, seeds[place * trials :][:trials]) for place, pupil in enumerate(pupils)]
        cooling = self._cooling(done)
        return [
            Lesson(
                pupil,
                seeds[place * trials :][:trials],
                learning,
                brood.wishes[place] if brood.wishes else None,
                brood.adam,
                cooling,
            )
            for place, pupil in enumerate(pupils)
        ]

    def tell(self, results: list[Any]) -> None:
        brood = self._brood
        assert brood
        if len(brood.outcomes) == self.settings.learning.rounds:
            self.population, self._brood = self._selected(brood, results), None
            return
        brood.outcomes.append(results)
        if brood.wishes:
            self._take_in(brood, results)
        else:
            self._calibrate(brood, results)

    @classmethod
    def matches(cls, settings: LamarckianSettings) -> int:
        return (
            settings.learning.children
            * settings.population
            * settings.trials
            * (settings.learning.rounds + 1)
        )

    @classmethod
    def seeds_per_level(cls, settings: LamarckianSettings) -> int:
        return cls.matches(settings)

    @classmethod
    def unfit(cls, bot: Bot) -> str:
        return why_unlearnable(bot)

    @classmethod
    def idle(cls, settings: LamarckianSettings, bot: Bot, for_good: bool) -> Reasons:
        used = "tune", "crossover", "number_rate", "number_power"
        yield (
            [f"breeding.{key}" for key in Breeding.model_fields if key not in used],
            "offspring learn their weights",
        )
        if not (bot.ranges and settings.breeding.tune):
            yield ["breeding.number_rate", "breeding.number_power"], "no numbers are tuned"
        if not settings.learning.selection:
            keys = [f"breeding.{key}" for key in used[1:]]
            yield [*keys, "learning.pruning"], "learning.selection is false"
        if not settings.learning.hidden_nodes:
            yield ["learning.new_nodes"], "learning.hidden_nodes is 0"
        if not bot.decides:
            yield ["learning.temperature", "learning.curiosity"], f"no network scores the rules of {bot.name}"

    @property
    def _floors(self) -> Vector:
        return np.array(self.training.constraints)

    def _aims(self, spreads: Vector) -> Vector:
        """A front's ends stray from the trend of its prices, and the champion is at one, so it aims high."""
        return self._floors + (FRONT_MARGIN * spreads if np.isinf(self._floors).sum() > 1 else 0)

    def _cooling(self, rounds: int) -> float:
        learning = self.settings.learning
        return 1 / (1 + (self.population.generation + rounds / learning.rounds) / learning.halving)

    def _id(self, place: int) -> int:
        return (
            self.population.generation * self.settings.learning.children * self.settings.population
            + place
            + 1
        )

    def _bred(self) -> _Brood:
        settings, spec, population = self.settings, self.training.spec, self.population
        rng = np.random.default_rng(stable_hash(settings.seed, "brood", population.generation))
        genomes, free = population.genomes or (self.start,), ~np.isfinite(self._floors)
        new = self._new_keys(Wiring.of(genomes))
        wiring, shape = Wiring.of(genomes, new), (len(self.training.metrics), 2)
        if population.genome_state is None:
            columns = wiring.inputs + SECRETS + CAST_COLUMNS
            critic = new_critic(columns, len(free), rng)
            errors, out_of = np.zeros((2, shape[0]))
            lore = Lore(np.zeros(columns), np.ones(columns), critic, errors, out_of)
            rows = [
                np.append(mix, np.zeros(2 * len(free) + 4 * shape[0]))
                for mix in founding_mixes(settings.population, free)
            ]
            genomes *= settings.population
        else:
            lore, rows = Lore.of(population.state), list(population.genome_state)
        parents = []
        for genome, row in zip(genomes, rows, strict=True):
            mix, *prices, evidence = np.split(row, np.arange(1, 4) * len(free))
            genes = wiring.read(genome, Scaling(lore.centres, lore.scales))
            parents.append(
                Individual(*genes, genome.numbers, mix, Prices(*prices), *evidence.reshape(2, *shape))
            )
        # As learning slows, the weights could no longer follow numbers that wandered at full speed.
        power = settings.breeding.number_power * math.sqrt(self._cooling(0))
        breeding = settings.breeding.model_copy(update={"number_power": power})
        breeder = Breeder(
            wiring, np.isin(wiring.keys, new), spec.ranges, free, breeding, settings.learning, rng
        )
        brood = _Brood(
            wiring,
            breeder.children(parents),
            lore,
            Adam(np.zeros(wiring.size + len(lore.critic), np.float32)),
        )
        brood.wishes = [self._wishes(each, lore) for each in brood.members] if population.genomes else None
        return brood

    def _new_keys(self, wiring: Wiring) -> range:
        """As in NEAT, a node has one key in each child that gains it. None comes until inputs have scales."""
        learning, per_node = self.settings.learning, wiring.inputs + len(self.training.spec.outputs)
        room = min(learning.hidden_nodes - int(wiring.hidden.sum()), (MAX_LINKS - wiring.links) // per_node)
        first = max(*wiring.keys, FIRST_HIDDEN_KEY - 1) + 1
        return range(first, first + (min(room, learning.new_nodes) if self.population.genomes else 0))

    def _calibrate(self, brood: _Brood, outcomes: list[Outcome]) -> None:
        """A run's first round only shows how its inputs and its objectives vary."""
        lore, wiring, spec = brood.lore, brood.wiring, self.training.spec
        sums, squares, counts = np.add.reduce(np.array([each.moments for each in outcomes]))
        before, centres = Scaling(lore.centres, lore.scales), sums / np.maximum(counts, 1)
        variances = np.maximum(squares / np.maximum(counts, 1) - centres * centres, LEAST_SCALE * LEAST_SCALE)
        lore.centres, lore.scales = after = Scaling(centres, np.sqrt(variances))
        evidence = np.concatenate([each.evidence for each in outcomes])
        spreads = self._measure(lore, evidence, outcomes)
        for each in brood.members:
            each.weights, _ = wiring.read(wiring.write(each.weights, each.present, before, spec), after)
            each.evidence, each.prices = _mean(evidence), each.prices._replace(spreads=spreads)
        brood.wishes = [self._wishes(each, lore) for each in brood.members]

    def _measure(self, lore: Lore, evidence: Floats, outcomes: list[Outcome]) -> Vector:
        """Returns how much each objective varies from match to match."""
        lore.errors, lore.out_of = (
            deviations(evidence)[2],
            _mean(np.array([each.out_of for each in outcomes])),
        )
        pulls = credited(evidence, self.training.objectives)
        return np.sqrt(_mean(pulls * pulls))

    def _wishes(self, member: Individual, lore: Lore, progress: Floats | float = 0.0) -> Wishes:
        """An objective that has no slope gives no reward, and is left to selection."""
        means, prices = means_of(member.evidence), member.prices
        slopes = prices.in_spreads(slopes_at(means, lore.errors, self.training.objectives))
        (fitness,) = self._fitness([replace(member, evidence=member.evidence + progress)])
        worth = prices.weights(member.mix, fitness, self._aims(prices.spreads), DAMPING)
        return Wishes(credit_for(means, slopes, lore.out_of), worth * prices.spreads)

    def _take_in(self, brood: _Brood, outcomes: list[Outcome]) -> None:
        size, count = brood.wiring.size, np.float32(len(outcomes))
        for member, outcome in zip(brood.members, outcomes, strict=True):
            member.weights = outcome.weights[:size].copy()
        share(brood.members, self.settings.learning.sharing)
        brood.lore.critic = np.add.reduce(np.array([each.weights[size:] for each in outcomes])) / count
        squares = np.add.reduce(np.array([each.adam.squares for each in outcomes])) / count
        brood.adam = Adam(squares, max(each.adam.mass for each in outcomes))
        expected = _mean(np.array([each.evidence - each.gap for each in brood.members])) + brood.progress
        brood.progress += FOLLOWING * (_mean(np.concatenate([each.evidence for each in outcomes])) - expected)
        brood.wishes = [self._wishes(each, brood.lore, brood.progress) for each in brood.members]

    def _selected(self, brood: _Brood, exams: list[Floats]) -> Population:
        """Each match was fresh when it was played, so all count. The exams tell what exploring costs."""
        lore, members, generation = brood.lore, brood.members, self.population.generation
        rounds = np.array([[each.evidence for each in outcomes] for outcomes in brood.outcomes])
        trials = rounds.swapaxes(0, 1).reshape(len(members), -1, *members[0].gap.shape)
        _weigh_evidence(members, trials, exams, max(GAP_RATE, 1 / (generation + 1)))
        self._reprice(members, self._measure(lore, np.concatenate(trials), brood.outcomes[-1]))
        fitness, scaling = self._fitness(members), Scaling(lore.centres, lore.scales)
        kept = standings(self._priced(members, fitness))[: self.settings.population]
        survivors = [members[place] for place in kept]
        genomes = (
            brood.wiring.write(each.weights, each.present, scaling, self.training.spec) for each in survivors
        )
        return Population(
            generation + 1,
            tuple(
                replace(genome, id=self._id(place), numbers=members[place].numbers)
                for place, genome in zip(kept, genomes, strict=True)
            ),
            fitness[kept],
            self.training.constraints,
            np.array(
                [
                    np.concatenate([each.mix, *each.prices, each.evidence.ravel(), each.gap.ravel()])
                    for each in survivors
                ]
            ),
            lore.as_state(),
        )

    def _reprice(self, members: list[Individual], spreads: Vector) -> None:
        """Their weights can differ only by a trend, so a price that went its own way would rise in vain.

        A trend cannot put all at the limit. Those from whom the champion will come have the most say in it.
        """
        says = np.array(
            [1 + CHAMPIONS_SAY * max(1 - (1 - each.mix[0]) / NEAR_THE_END, 0) for each in members]
        )
        rates = ADAPTING * self._cooling(0) * says * len(says) / total(says)
        own = [
            member.prices.after(spreads, fitness, self._aims(member.prices.spreads), rate)
            for member, fitness, rate in zip(members, self._fitness(members), rates, strict=True)
        ]
        shared = smoothed(np.array([each.multipliers for each in own]), members)
        for member, prices, multipliers in zip(members, own, np.clip(shared, 0, HIGHEST), strict=True):
            member.prices = prices._replace(multipliers=multipliers)

    def _priced(self, members: list[Individual], fitness: Floats) -> Population:
        """Each pays its prices for the constraints, or selection would favour those that break them."""
        free, scores = ~np.isfinite(self._floors), Population(fitness=fitness).finite_fitness
        prices = np.array([each.prices.in_spreads(each.prices.multipliers) for each in members])
        bonus = total((scores - np.where(free, 0, self._floors)) * prices)
        return Population(fitness=(scores + bonus[:, None] * members[0].prices.spreads)[:, free])

    def _fitness(self, members: list[Individual]) -> Floats:
        return self.training.fitness(means_of(np.array([each.evidence for each in members])))


def _weigh_evidence(members: list[Individual], trials: Floats, exams: list[Floats], gap_rate: float) -> None:
    """Exploring costs a fighter other things than it does a modest one, so each has a gap of its own."""
    gaps = smoothed(
        np.array([_mean(exam) - _mean(tried) for tried, exam in zip(trials, exams, strict=True)]), members
    )
    own = np.empty(gaps.shape)
    for place, member in enumerate(members):
        member.gap = member.gap + gap_rate * (gaps[place] - member.gap)
        own[place] = _mean(np.concatenate([trials[place] + member.gap, exams[place]]))
    progress = _mean(own) - _mean(np.array([each.evidence for each in members]))
    for member, evidence in zip(members, own, strict=True):
        member.evidence = INHERITED * (member.evidence + progress) + (1 - INHERITED) * evidence


def _mean(rows: Floats) -> Floats:
    return total(np.moveaxis(rows, 0, -1)) / len(rows)
