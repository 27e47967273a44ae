"""Measuring a run's leader and its champion. That has seeds of its own, and never reaches the optimizer."""

from dataclasses import replace

import numpy as np

from arena import METRICS, Tallies
from neuroevo.config.objectives import Objective
from neuroevo.evaluation.training import credited, evidence_of_each, metrics_of
from neuroevo.executors.jobs import Task
from neuroevo.genomes.population import UNDEFINED, Population
from neuroevo.reports.statistics import Finding, Sample, difference, mean_of
from neuroevo.search.plan import Plan
from neuroevo.seeds import SeedSplit
from neuroevo.storage.run_folder import Contrast, Curve, Estimate, Gain, Point, Reading, RunFolder

NET_SCORE = Objective.parse("net_score")


def watch(run: RunFolder, plan: Plan, population: Population) -> Task[None]:
    """Add this generation to the run's curve, if it is due."""
    training, experiment, generation = plan.training, plan.experiment, population.generation
    if not experiment.is_watched(generation):
        return
    curve = Curve.read(run, generation - 1)
    seeds = training.seeds(SeedSplit.WATCHING, experiment.curve_matches)
    goal = NET_SCORE if curve.objective == NET_SCORE.name else training.objectives[0]
    points = {each.generation: each for each in curve.points if experiment.is_watched(each.generation)}
    due = ({} if 0 in points else {0: plan.start}) | {generation: population.genomes[population.leaders[0]]}
    for number, tallies in zip(due, (yield from training.tallies(list(due.values()), seeds)), strict=True):
        spent = experiment.training_matches(number)
        points[number] = Point(generation=number, matches=spent, **dict(_reading(goal, tallies)))
    baselines = curve.baselines
    if not baselines and (bots := [replace(bot, skill=plan.bot.skill) for bot in plan.baselines]):
        played = yield from training.matches.tallies(bots, seeds)
        baselines = {bot.name: _reading(goal, each) for bot, each in zip(bots, played, strict=True)}
    in_order = tuple(points[each] for each in sorted(points))
    Curve(objective=goal.name, points=in_order, baselines=baselines).write(run)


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


def fitness_interval(goal: Objective, tallies: Tallies) -> list[float]:
    """The low and the high end of its 95% interval, where more is better."""
    found = _estimate(mean_of(_sample(goal, tallies)))
    return sorted([goal.sign * found.low, goal.sign * found.high]) if found else [UNDEFINED, UNDEFINED]


def _reading(goal: Objective, tallies: Tallies) -> Reading:
    net_score, score = (_estimate(mean_of(_sample(each, tallies))) for each in (NET_SCORE, goal))
    assert net_score
    return Reading(**dict(net_score), objective=score)


def _sample(goal: Objective, tallies: Tallies) -> Sample:
    """An objective is a function of means, so each match stands for its score plus its pull on that."""
    if (score := goal.score(tallies)) is None:
        return Sample(*np.zeros((2, 1, len(tallies))))
    evidence = evidence_of_each(metrics_of([goal]), tallies)
    pulls = goal.sign * credited(evidence, [goal]).T
    return Sample(score + pulls, np.ones(pulls.shape))


def _estimate(found: Finding) -> Estimate | None:
    return None if None in found.interval.values() else Estimate.model_validate(found.interval)
