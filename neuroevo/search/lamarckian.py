"""NEAT and NSGA-II, with offspring that learn their weights in their own matches and pass them on.

A match gives selection one noisy number, but a learner hundreds of decisions, each with what followed it. So
learning moves the weights, and evolution all that has no gradient: the structure, the tuned numbers, and each
genome's mix of the objectives.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from arena import MAX_LINKS, NAMES, SCORE_NAMES, SECRETS, Bot, Network, Op, Step, total
from neuroevo.config.experiment import CommonSettings
from neuroevo.evaluation.training import Floats, credit_for, credited, deviations, means_of, slopes_at
from neuroevo.executors.jobs import chunks
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.genome import FIRST_HIDDEN_KEY, GenomeSpec
from neuroevo.genomes.population import PRICED, Population, standings
from neuroevo.genomes.vectors import Vector
from neuroevo.learning.lesson import CAST_COLUMNS, Exam, Lesson, Outcome, Pupil, Wishes
from neuroevo.learning.ppo import Adam, new_critic
from neuroevo.learning.settings import Learning
from neuroevo.learning.wiring import Scaling, Weights, Wiring
from neuroevo.search.offspring import LEANING, Breeder, Individual, share, smoothed
from neuroevo.search.optimizer import Idle, Optimizer, Rounds
from neuroevo.search.prices import HIGHEST, Prices, even_mixes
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

    @property
    def scaling(self) -> Scaling:
        return Scaling(self.centres, self.scales)

    def as_state(self) -> dict[str, Any]:
        return {PRICED: True} | {name: values.tolist() for name, values in vars(self).items()}

    @classmethod
    def of(cls, state: dict[str, Any]) -> "Lore":
        lore = cls(**{name: np.array(state[name]) for name in cls.__annotations__})
        return replace(lore, critic=lore.critic.astype(np.float32))


class _Brood(NamedTuple):
    """The offspring of one generation."""

    wiring: Wiring
    members: list[Individual]
    lore: Lore


class Lamarckian(Optimizer[LamarckianSettings]):
    """A checkpoint's row holds a genome's mix, its prices, the evidence of its usual match, and its gap."""

    def generation(self) -> Rounds:
        learning, brood = self.settings.learning, self._bred()
        wiring, members, lore = brood
        adam, rounds = Adam(np.zeros(wiring.size + len(lore.critic), np.float32)), []
        progress: Floats | float = 0.0  # what the evidence of a usual match has gained since they were born
        for done in range(learning.rounds):
            is_first, cooling = not (done or self.population.genomes), self._cooling(done)
            wishes = [None if is_first else self._wishes(each, lore, progress) for each in members]
            pupils = zip(self._pupils(brood, done), wishes, strict=True)
            outcomes = yield [Lesson(*pupil, learning, own, adam, cooling) for pupil, own in pupils]
            rounds.append(outcomes)
            if is_first:
                self._calibrate(brood, outcomes)
                continue
            adam = self._take_in(brood, outcomes)
            expected = _mean([each.evidence - each.gap for each in members]) + progress
            progress += FOLLOWING * (_mean(np.concatenate([each.evidence for each in outcomes])) - expected)
        exams = yield [Exam(*pupil) for pupil in self._pupils(brood, learning.rounds)]
        return self._survivors(brood, rounds, exams)

    @classmethod
    def matches(cls, settings: LamarckianSettings) -> int:
        learning = settings.learning
        return learning.children * settings.population * settings.trials * (learning.rounds + 1)

    @classmethod
    def seeds_per_level(cls, settings: LamarckianSettings) -> int:
        return cls.matches(settings)

    @classmethod
    def genome_spec(cls, wanted: GenomeSpec) -> GenomeSpec:
        return wanted.model_copy(update={"recurrent": False})

    @classmethod
    def check_ancestor(cls, network: Network) -> None:
        kinds = {(node.activation, node.aggregation) for node in network.nodes}
        if network.recurrent or network.modules > 1 or kinds - {("tanh", "sum")}:
            raise ValueError(
                "offspring can learn only in a feed-forward network of one module, whose nodes sum and fire "
                'by tanh. Start from another, or set optimizer = "strategy"'
            )

    @classmethod
    def faults(cls, settings: LamarckianSettings, bot: Bot) -> dict[str, str]:
        return {"bot": problem} if (problem := _why_unlearnable(bot)) else {}

    @classmethod
    def idle(cls, settings: LamarckianSettings, bot: Bot, for_good: bool) -> Idle:
        learning, of_numbers = settings.learning, ["breeding.number_rate", "breeding.number_power"]
        varying = ["breeding.crossover", *of_numbers]
        unused = {f"breeding.{key}" for key in Breeding.model_fields} - {"breeding.tune", *varying}
        of_choices = ["learning.temperature", "learning.curiosity"]
        return [
            (True, sorted(unused), "offspring learn their weights"),
            (not (bot.ranges and settings.breeding.tune), of_numbers, "no numbers are tuned"),
            (not learning.selection, [*varying, "learning.pruning"], "learning.selection is false"),
            (not learning.hidden_nodes, ["learning.new_nodes"], "learning.hidden_nodes is 0"),
            (not bot.decides, of_choices, f"no network scores the rules of {bot.name}"),
        ]

    def _aims(self, spreads: Vector) -> Vector:
        """A front's ends stray from the trend of its prices, and the champion is at one, so it aims high."""
        margin = FRONT_MARGIN * spreads if self.training.free.sum() > 1 else 0
        return np.asarray(np.add(self.training.constraints, margin))

    def _cooling(self, rounds: int) -> float:
        learning = self.settings.learning
        return 1 / (1 + (self.population.generation + rounds / learning.rounds) / learning.halving)

    def _id(self, place: int) -> int:
        children = self.settings.learning.children * self.settings.population
        return self.population.generation * children + place + 1

    def _bred(self) -> _Brood:
        settings, spec, population = self.settings, self.training.spec, self.population
        rng = np.random.default_rng(stable_hash(settings.seed, "brood", population.generation))
        genomes, free = population.genomes or (self.start,), self.training.free
        new = self._new_keys(Wiring.of(genomes))
        wiring, metrics = Wiring.of(genomes, new), len(self.training.metrics)
        if population.genome_state is None:
            columns = wiring.inputs + SECRETS + CAST_COLUMNS
            critic = new_critic(columns, len(free), rng)
            lore = Lore(np.zeros(columns), np.ones(columns), critic, *np.zeros((2, metrics)))
            unknown = np.zeros(2 * len(free) + 4 * metrics)
            rows = [np.append(mix, unknown) for mix in even_mixes(settings.population, free, LEANING)]
            genomes *= settings.population
        else:
            lore, rows = Lore.of(population.state), list(population.genome_state)
        parents = []
        for genome, row in zip(genomes, rows, strict=True):
            mix, *prices, evidence = np.split(row, np.arange(1, 4) * len(free))
            genes = *wiring.read(genome, lore.scaling), genome.numbers
            parents.append(Individual(*genes, mix, Prices(*prices), *evidence.reshape(2, metrics, 2)))
        # As learning slows, the weights could no longer follow numbers that wandered at full speed.
        power = settings.breeding.number_power * math.sqrt(self._cooling(0))
        breeding = settings.breeding.model_copy(update={"number_power": power})
        on_offer = np.isin(wiring.keys, new)
        breeder = Breeder(wiring, on_offer, spec.ranges, free, breeding, settings.learning, rng)
        return _Brood(wiring, breeder.children(parents), lore)

    def _new_keys(self, wiring: Wiring) -> range:
        """As in NEAT, a node has one key in each child that gains it. None comes until inputs have scales."""
        learning, per_node = self.settings.learning, wiring.inputs + len(self.training.spec.outputs)
        room = min(learning.hidden_nodes - int(wiring.hidden.sum()), (MAX_LINKS - wiring.links) // per_node)
        first = max(*wiring.keys, FIRST_HIDDEN_KEY - 1) + 1
        return range(first, first + (min(room, learning.new_nodes) if self.population.genomes else 0))

    def _pupils(self, brood: _Brood, done: int) -> Iterator[tuple[Pupil, range]]:
        """Each with its seeds, after so many rounds."""
        wiring, members, lore = brood
        settings, count = self.settings, len(members) * self.settings.trials
        first = self.population.generation * self.matches(settings) + done * count
        seeds = chunks(self.training.seeds(SeedSplit.TRAINING, count, first), settings.trials)
        for place, each in enumerate(members):
            numbers = each.numbers if done == settings.learning.rounds else each.bold_numbers or each.numbers
            weights = np.append(each.weights, lore.critic)
            yield Pupil(self._id(place), wiring, lore.scaling, weights, each.present, numbers), seeds[place]

    def _calibrate(self, brood: _Brood, outcomes: list[Outcome]) -> None:
        """A run's first round only shows how its inputs and its objectives vary."""
        wiring, members, lore = brood
        sums, squares, counts = np.add.reduce(np.array([each.moments for each in outcomes]))
        before, centres = lore.scaling, sums / np.maximum(counts, 1)
        variances = np.maximum(squares / np.maximum(counts, 1) - centres * centres, LEAST_SCALE * LEAST_SCALE)
        lore.centres, lore.scales = centres, np.sqrt(variances)
        evidence = np.concatenate([each.evidence for each in outcomes])
        spreads = self._measure(lore, evidence, outcomes)
        for each in members:
            genome = wiring.write(each.weights, each.present, before, self.training.spec)
            each.weights, _ = wiring.read(genome, lore.scaling)
            each.evidence, each.prices = _mean(evidence), each.prices._replace(spreads=spreads)

    def _measure(self, lore: Lore, evidence: Floats, outcomes: list[Outcome]) -> Vector:
        """Returns how much each objective varies from match to match."""
        lore.errors, lore.out_of = deviations(evidence)[2], _mean([each.out_of for each in outcomes])
        pulls = credited(evidence, self.training.objectives)
        return np.sqrt(_mean(pulls * pulls))

    def _wishes(self, member: Individual, lore: Lore, progress: Floats | float) -> Wishes:
        """An objective that has no slope gives no reward, and is left to selection."""
        means, prices = means_of(member.evidence), member.prices
        slopes = prices.in_spreads(slopes_at(means, lore.errors, self.training.objectives))
        (fitness,) = self._fitness([replace(member, evidence=member.evidence + progress)])
        worth = prices.weights(member.mix, fitness, self._aims(prices.spreads), DAMPING)
        return Wishes(credit_for(means, slopes, lore.out_of), worth * prices.spreads)

    def _take_in(self, brood: _Brood, outcomes: list[Outcome]) -> Adam:
        size, count = brood.wiring.size, np.float32(len(outcomes))
        for member, outcome in zip(brood.members, outcomes, strict=True):
            member.weights = outcome.weights[:size].copy()
        share(brood.members, self.settings.learning.sharing)
        brood.lore.critic = np.add.reduce(np.array([each.weights[size:] for each in outcomes])) / count
        squares = np.add.reduce(np.array([each.adam.squares for each in outcomes])) / count
        return Adam(squares, max(each.adam.mass for each in outcomes))

    def _survivors(self, brood: _Brood, rounds: list[list[Outcome]], exams: list[Floats]) -> Population:
        """Each match was fresh when it was played, so all count. The exams tell what exploring costs."""
        (wiring, members, lore), generation = brood, self.population.generation + 1
        trials = np.concatenate([[each.evidence for each in outcomes] for outcomes in rounds], axis=1)
        _weigh_evidence(members, trials, exams, max(GAP_RATE, 1 / generation))
        self._reprice(members, self._measure(lore, np.concatenate(trials), rounds[-1]))
        genomes, rows = [], []
        kept = standings(self._priced(members, self._fitness(members)))[: self.settings.population]
        for place in kept:
            each = members[place]
            genome = wiring.write(each.weights, each.present, lore.scaling, self.training.spec)
            genomes.append(replace(genome, id=self._id(place), numbers=each.numbers))
            rows.append(np.concatenate([each.mix, *each.prices, each.evidence.ravel(), each.gap.ravel()]))
        scores, floors = self._reported(members, np.concatenate([*trials, *exams])), self.training.constraints
        return Population(generation, tuple(genomes), scores[kept], floors, np.array(rows), lore.as_state())

    def _reprice(self, members: list[Individual], spreads: Vector) -> None:
        """Their weights can differ only by a trend, so a price that went its own way would rise in vain.

        A trend cannot put all at the limit. Those from whom the champion will come have the most say in it.
        """
        nearness = 1 - (1 - np.array([each.mix[0] for each in members])) / NEAR_THE_END
        says = 1 + CHAMPIONS_SAY * np.maximum(nearness, 0)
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
        free, scores = self.training.free, Population(fitness=fitness).finite_fitness
        prices = np.array([each.prices.in_spreads(each.prices.multipliers) for each in members])
        bonus = total((scores - np.where(free, 0, self.training.constraints)) * prices)
        return Population(fitness=(scores + bonus[:, None] * members[0].prices.spreads)[:, free])

    def _reported(self, members: list[Individual], played: Floats) -> Floats:
        """Evidence is carried forward by differences, which could take a share past 1. No match can."""
        means, seen = means_of(np.array([each.evidence for each in members])), means_of(played)
        return self.training.fitness(np.clip(means, np.fmin.reduce(seen), np.fmax.reduce(seen)))

    def _fitness(self, members: list[Individual]) -> Floats:
        return self.training.fitness(means_of(np.array([each.evidence for each in members])))


def _why_unlearnable(bot: Bot) -> str:
    """With the fix. Empty if it can learn."""
    if not (bot.uses_network and bot.program.root):
        return f'{bot.name} has no network to learn. Name the bot "menu", or set optimizer = "strategy"'
    scored = [rule for rule in bot.program.root.walk() if rule.output]
    for rule in scored:
        if _slope(rule.score) != 1:
            advice = 'Write it as `network` plus other terms, as in "network + 0.3 * acting"'
            return f"offspring cannot learn the score of {bot.labels[rule.place]}. {advice}"
    for output, count in Counter(rule.output for rule in scored).items():
        if count > 1:
            name = (NAMES + bot.program.scores)[output]
            return f"{count} rules of {bot.name} share the output {name}. Give each a name of its own"
    return ""


def _slope(steps: Sequence[Step]) -> float:
    """Of a score in `network`, or NaN if that depends on anything."""
    stack: list[float] = []
    for op, value in steps:
        if op in (Op.NUMBER, Op.SLOT, Op.NAME):
            stack.append(op == Op.NAME and SCORE_NAMES[int(value)] == "network")
        else:
            a, b = stack[-2:]
            stack[-2:] = [
                a + b if op == Op.ADD else a - b if op == Op.SUBTRACT else math.nan if a or b else 0
            ]
    return stack[0]


def _weigh_evidence(members: list[Individual], trials: Floats, exams: list[Floats], gap_rate: float) -> None:
    """Exploring costs a fighter other things than it does a modest one, so each has a gap of its own."""
    gaps = np.array([_mean(exam) - _mean(tried) for tried, exam in zip(trials, exams, strict=True)])
    own = []
    for member, gap, tried, exam in zip(members, smoothed(gaps, members), trials, exams, strict=True):
        member.gap = member.gap + gap_rate * (gap - member.gap)
        own.append(_mean(np.concatenate([tried + member.gap, exam])))
    progress = _mean(own) - _mean([each.evidence for each in members])
    for member, evidence in zip(members, own, strict=True):
        member.evidence = INHERITED * (member.evidence + progress) + (1 - INHERITED) * evidence


def _mean(rows: Floats | list[Floats]) -> Floats:
    return total(np.moveaxis(np.asarray(rows), 0, -1)) / len(rows)
