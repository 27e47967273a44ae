"""Measuring a run's leader and its champion. That has seeds of its own, and never reaches the optimizer."""

from dataclasses import replace
from functools import partial

import numpy as np

from arena import METRICS, Tallies, metric_named
from neuroevo.config.objectives import Objective
from neuroevo.evaluation.sampling import credited
from neuroevo.evaluation.training import fitness_of
from neuroevo.executors.jobs import Task
from neuroevo.genomes.population import Population
from neuroevo.reports.statistics import Finding, Sample, difference, mean_of
from neuroevo.search.budget import curve_matches, is_watched, training_matches
from neuroevo.search.plan import Plan
from neuroevo.seeds import SeedSplit
from neuroevo.storage.run_folder import Contrast, Curve, Estimate, Gain, Point, Reading, RunFolder

NET_SCORE = Objective.parse("net_score")


def watch(run: RunFolder, plan: Plan, population: Population) -> Task[None]:
    """Add this generation to the run's curve, if it is due."""
    evaluator, generation = plan.evaluator, population.generation
    experiment = evaluator.experiment
    if not is_watched(experiment, generation):
        return
    curve, leader = Curve.read(run, generation - 1), population.genomes[population.leaders[0]]
    goal = NET_SCORE if curve.objective == NET_SCORE.name else evaluator.objectives[0]
    seeds = evaluator.seeds(SeedSplit.WATCHING, curve_matches(experiment))
    points = [each for each in curve.points if is_watched(experiment, each.generation)]  # no earlier ending
    for number, genome in (0, plan.start), (generation, leader):
        if all(each.generation != number for each in points):
            reading = _reading(goal, (yield from evaluator.tallies_of(genome, seeds)))
            points.append(
                Point(generation=number, matches=training_matches(experiment, number), **dict(reading))
            )
    lacking = [replace(bot, skill=evaluator.bot.skill) for bot in plan.baselines if not curve.baselines]
    played = (yield from evaluator.tallies(lacking, seeds)) if lacking else []
    baselines = curve.baselines | {
        bot.name: _reading(goal, each) for bot, each in zip(lacking, played, strict=True)
    }
    points.sort(key=lambda point: point.generation)
    Curve(objective=goal.name, points=tuple(points), baselines=baselines).write(run)


def gain(goal: Objective, champion: Tallies, untrained: Tallies) -> Gain | None:
    """None if either's score is undefined."""
    ours, theirs = _sample(goal, champion), _sample(goal, untrained)
    found = {"champion": mean_of(ours), "untrained": mean_of(theirs), "difference": difference(ours, theirs)}
    estimates = {key: estimate for key, each in found.items() if (estimate := _estimate(each))}
    return Gain(**estimates) if len(estimates) == len(found) else None


def contrast(metric: str, ours: Tallies, theirs: Tallies) -> Contrast | None:
    champion, other = (Sample.of(METRICS[metric], [tallies]) for tallies in (ours, theirs))
    gap = _estimate(difference(champion, other))
    if gap is None or champion.mean is None or other.mean is None:
        return None
    return Contrast(champion=champion.mean, jude=other.mean, difference=gap)


def _reading(goal: Objective, tallies: Tallies) -> Reading:
    net_score, score = (_estimate(mean_of(_sample(each, tallies))) for each in (NET_SCORE, goal))
    assert net_score
    return Reading(**dict(net_score), objective=score)


def _sample(goal: Objective, tallies: Tallies) -> Sample:
    """An objective is a function of means, so each match stands for its score plus its pull on that."""
    if (score := goal.score(tallies)) is None:
        return Sample(*np.zeros((2, 1, len(tallies))))
    metrics = sorted(set(goal.metrics)) or ["seconds"]
    evidence = np.array([metric_named(name).parts(tallies) for name in metrics]).transpose(2, 0, 1)
    pulls = goal.sign * credited(evidence, partial(fitness_of, [goal], metrics)).T
    return Sample(score + pulls, np.ones(pulls.shape))


def _estimate(found: Finding) -> Estimate | None:
    if found.value is None or found.low is None or found.high is None:
        return None
    return Estimate(mean=found.value, low=found.low, high=found.high)
