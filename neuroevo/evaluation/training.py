"""An experiment's matches, and the fitness that they give its genomes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from arena import (
    NAMED_MODES,
    OPTIONAL,
    STANDARD,
    Average,
    BakedMap,
    Bot,
    GameRules,
    Setup,
    Tallies,
    averages_in,
    bake,
    generate,
    metric_named,
)
from neuroevo.config.experiment import Experiment
from neuroevo.config.match_config import MatchConfig
from neuroevo.config.objectives import Objective
from neuroevo.evaluation.evaluator import MATCHES_PER_JOB, Evaluator
from neuroevo.evaluation.racing import Floats, Heats, Records, estimates, levelled, means_of
from neuroevo.evaluation.sampling import Sampler, credited
from neuroevo.executors.jobs import Stage, Task, chunks
from neuroevo.genomes.breeding import Candidate, Offspring, breed, to_bot
from neuroevo.genomes.clouds import Cloud
from neuroevo.genomes.genome import Genome, GenomeSpec
from neuroevo.genomes.population import UNDEFINED, Fitness, Population, standings
from neuroevo.seeds import SeedSplit, first_match_seed, line_up, stable_hash

BOTS_KEPT = 256
SEEDS_PER_LEVEL = 8  # at least
TYPED_SEEDS = 2**50  # `generated-N` below this is never trained on by `generated`


class Trial(NamedTuple):
    candidate: Candidate
    seeds: range

    def __str__(self) -> str:
        bred = f" (bred from seed {self.candidate.seed})" if isinstance(self.candidate, Offspring) else ""
        return f"genome {self.candidate.id}{bred} on seeds {self.seeds[0]} to {self.seeds[-1]}"


@dataclass(frozen=True)
class Training(Evaluator[tuple[int, ...]]):
    """An experiment with its names resolved. A fixture is a partner, a rival, a map and a generated level."""

    experiment: Experiment
    bot: Bot
    partners: tuple[Bot | None, ...]  # None is a copy of the bot under test
    opponents: tuple[Bot, ...]
    maps: tuple[BakedMap | None, ...]  # None is ever new levels
    rivals: tuple[Bot, ...] = ()
    racing: bool = False
    further_metrics: tuple[str, ...] = ()  # its matches can be asked for these too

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
        named = *STANDARD, *optional, *self.bot.program.scores, *["preference"] * (breeding.modules > 1)
        outputs = named if self.bot.uses_network else ()
        ranges = self.bot.ranges if breeding.tune else ()
        return GenomeSpec(
            sensors=experiment.sensors, outputs=outputs, ranges=ranges, recurrent=breeding.recurrent
        )

    @property
    def rules(self) -> GameRules:
        """Those that its bots are said to be evolved under."""
        return self.experiment.game_rules

    def seeds(self, split: SeedSplit, count: int, start: int = 0) -> range:
        first = first_match_seed(self.experiment.seed, split) + start
        return range(first, first + count)

    def fixture(self, seed: int) -> tuple[int, ...]:
        experiment = self.experiment
        partner, rival, level = line_up(seed, len(self.partners), 1 + len(self.rivals), len(self.maps))
        # Baking a level costs as much as many matches, so a stretch of seeds shares one.
        sharing = experiment.trials * (experiment.strategy.pairs if experiment.uses_strategy else 1)
        stretch = 0 if self.maps[level] else seed // max(sharing, SEEDS_PER_LEVEL)
        return partner, rival, level, stretch

    def setup(self, bot: Bot, fixture: tuple[int, ...]) -> Setup:
        experiment, (partner, rival, level, stretch) = self.experiment, fixture
        baked = self.maps[level] or _generated(stable_hash(stretch, level), self._rules_json)
        team = (bot, *[self.partners[partner] or bot] * (experiment.team_size - 1))
        against = (self.rivals[rival - 1],) * len(self.opponents) if rival else self.opponents
        mode = NAMED_MODES[experiment.mode]
        return Setup(baked, team, against, experiment.game_rules, experiment.seconds, mode, self._averages)

    def score(self, proposals: Sequence[Candidate | Cloud], parents: Population) -> Task[Population]:
        """The generation after `parents`, on its own training seeds."""
        hall, settings = parents.hall_of_fame, self.experiment.hall_of_fame
        if settings.size and parents.generation and parents.generation % settings.every == 0:
            hall = (*hall, parents.genomes[parents.leaders[0]])[-settings.size :]
        scored = yield from self._against(hall)._score(proposals, parents)
        return replace(scored, hall_of_fame=hall)

    def _against(self, hall: tuple[Genome, ...]) -> "Training":
        """The same object for as long as the hall stands, so that it goes to each worker once."""
        if (key := tuple(genome.id for genome in hall)) and key not in self._with_hall:
            self._with_hall.clear()
            self._with_hall[key] = replace(
                self, rivals=self.rivals + tuple(to_bot(self.bot, each) for each in hall)
            )
        return self._with_hall.get(key, self)

    def _score(self, proposals: Sequence[Candidate | Cloud], parents: Population) -> Task[Population]:
        candidates = [each for each in proposals if not isinstance(each, Cloud)]
        if not candidates:
            return (yield from self._sample(cast(Sequence[Cloud], proposals), parents.generation))
        if self.racing:
            return (yield from self._race(candidates, parents))
        trials = self.experiment.trials
        seeds = self.seeds(SeedSplit.TRAINING, trials, parents.generation * trials)
        return (yield from self.score_on(seeds, candidates, parents.generation + 1))

    def score_on(
        self, seeds: range, candidates: Sequence[Candidate], generation: int = 0
    ) -> Task[Population]:
        genomes, evidence = yield from self._gather(candidates, seeds)
        return Population(generation, genomes, self.fitness(means_of(evidence)), self.constraints)

    def tallies_of(self, genome: Genome, seeds: range) -> Task[Tallies]:
        """Unlike `tallies`, it sends the workers nothing but the genome."""
        jobs = [Trial(genome, some) for some in chunks(seeds, MATCHES_PER_JOB)]
        return np.concatenate((yield Stage(Training._play_trial, self, jobs, len(jobs[0].seeds))))

    def _play_trial(self, trial: Trial) -> Tallies:
        return self.play(self._bot_of(cast(Genome, trial.candidate)), trial.seeds).tallies

    def _sample(self, clouds: Sequence[Cloud], generation: int) -> Task[Population]:
        count = self.experiment.trials * sum(cloud.pairs + cloud.checks for cloud in clouds)
        seeds = self.seeds(SeedSplit.TRAINING, count, generation * count)
        evidence = yield from self._sampler.evidence(clouds, seeds)
        fitness = self.fitness(means_of(np.array([centre for centre, _ in evidence])))
        samples = tuple(
            credited(each, self.fitness).reshape(-1, 2, len(self.objectives)) for _, each in evidence
        )
        centres = tuple(cloud.centre for cloud in clouds)
        return Population(generation + 1, centres, fitness, self.constraints, samples=samples)

    def _race(self, candidates: Sequence[Candidate], parents: Population) -> Task[Population]:
        """The parents and the better half of the children, scored on all that they have ever played."""
        heats, count = Heats.of(self.experiment.population, self.experiment.trials), len(parents.genomes)
        records = Records.of(parents.genome_state, len(candidates), len(self.metrics))
        usual = np.array(parents.state["usual"]) if count else None
        played = parents.generation * (heats.first + heats.second)
        for matches in filter(None, [heats.first, heats.second]):
            genomes, evidence = yield from self._gather(
                candidates, self.seeds(SeedSplit.TRAINING, matches, played)
            )
            fair, usual = levelled(evidence, count, matches, usual)
            played, records = played + matches, records.after(fair, evidence, matches)
            fitness = self.fitness(estimates(records.levelled, usual))
            # An estimate borrows from the others, which would lend kills to a genome that has none.
            fitness[self.fitness(records.own_means(usual)) == UNDEFINED] = UNDEFINED
            state = records.genome_state, {"usual": usual.tolist()}
            scored = Population(parents.generation + 1, genomes, fitness, self.constraints, *state)
            hopeful = [place for place in standings(scored) if place >= count][: heats.kept - count]
            going_on = [*range(count), *sorted(hopeful)]
            candidates, records = [genomes[place] for place in going_on], records.only(going_on)
        return scored

    def _gather(
        self, candidates: Sequence[Candidate], seeds: range
    ) -> Task[tuple[tuple[Genome, ...], Floats]]:
        """The candidates as genomes, and their evidence from the same matches."""
        results = yield Stage(Training._try, self, [Trial(each, seeds) for each in candidates], len(seeds))
        genomes = tuple(bred or each for (bred, _), each in zip(results, candidates, strict=True))
        return cast(tuple[Genome, ...], genomes), np.array([evidence for _, evidence in results])

    def _try(self, trial: Trial) -> tuple[Genome | None, list[tuple[float, float]]]:
        """On a worker. A genome that the driver already has does not travel back."""
        genome, bred = trial.candidate, None
        if isinstance(genome, Offspring):
            genome = bred = breed(genome, self.spec, self.experiment.breeding, self.bot.numbers)
        tallies = self.play(self._bot_of(genome), trial.seeds).tallies
        return bred, [metric_named(name).totals(tallies) for name in self.metrics]

    @property
    def constraints(self) -> tuple[float, ...]:
        return tuple(goal.floor for goal in self.objectives)

    def fitness(self, means: NDArray[np.float64]) -> Fitness:
        return fitness_of(self.objectives, self.metrics, means)

    def _bot_of(self, genome: Genome) -> Bot:
        """Parents play again in each generation, so the latest bots are kept."""
        key = genome.nodes.tobytes(), genome.links.tobytes(), genome.numbers
        self._bots[key] = bot = self._bots.pop(key, None) or to_bot(self.bot, genome)
        if len(self._bots) > BOTS_KEPT:
            del self._bots[next(iter(self._bots))]
        return bot

    @cached_property
    def _averages(self) -> tuple[Average, ...]:
        return averages_in([*self.metrics, *self.further_metrics])

    @cached_property
    def _rules_json(self) -> str:
        return self.experiment.rules.model_dump_json()

    @cached_property
    def _bots(self) -> dict[object, Bot]:
        return {}

    @cached_property
    def _sampler(self) -> Sampler:
        return Sampler(self, self.bot, self.metrics, self.experiment.trials)

    @cached_property
    def _with_hall(self) -> dict[tuple[int, ...], "Training"]:
        return {}


def fitness_of(
    objectives: Sequence[Objective], metrics: Sequence[str], means: NDArray[np.float64]
) -> Fitness:
    """`means` has a row for each genome, and a column for each metric. NaN is no value."""
    rows = [
        {name: None if math.isnan(mean) else mean for name, mean in zip(metrics, row, strict=True)}
        for row in means.tolist()
    ]
    return np.array([[goal.fitness(row) for goal in objectives] for row in rows])


@lru_cache(maxsize=64)
def _generated(seed: int, rules_json: str) -> BakedMap:
    rules = GameRules.model_validate_json(rules_json)
    return bake(generate(seed + TYPED_SEEDS).in_game(rules), rules.radius)


@dataclass(frozen=True)
class ScenarioTraining(Training):
    """A fixture is a scenario and one of its players."""

    scenarios: tuple[MatchConfig, ...] = ()

    @property
    def rules(self) -> GameRules:
        return self.scenarios[0].rules

    def fixture(self, seed: int) -> tuple[int, ...]:
        players = math.lcm(*(len(each.players) or 1 for each in self.scenarios))
        scenario, turn = line_up(seed, len(self.scenarios), players)
        return scenario, turn % max(len(self.scenarios[scenario].players), 1)

    def setup(self, bot: Bot, fixture: tuple[int, ...]) -> Setup:
        scenario, player = self.scenarios[fixture[0]], fixture[1]
        return replace(scenario.setup((bot, *scenario.players[player : player + 1])), averages=self._averages)
