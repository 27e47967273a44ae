"""Measuring a run's leader now and then. It has seeds of its own, and nothing of it reaches the optimizer."""

from dataclasses import replace

from arena import METRICS, Tallies
from neuroevo.executors.jobs import Task
from neuroevo.formats.run.curve import Curve, Point
from neuroevo.formats.run.run_folder import Estimate, RunFolder
from neuroevo.genomes.population import Population
from neuroevo.reports.statistics import Sample, mean_of
from neuroevo.runs.budget import curve_matches, is_watched, training_matches
from neuroevo.runs.run_plans import Plan
from neuroevo.seeds import SeedSplit


def watch(run: RunFolder, plan: Plan, population: Population) -> Task[None]:
    """Add this generation to the run's curve, if it is due."""
    evaluator, generation = plan.evaluator, population.generation
    experiment = evaluator.experiment
    if not is_watched(experiment, generation):
        return
    curve, leader = Curve.read(run, generation - 1), population.genomes[population.leaders[0]]
    lacking = [replace(bot, skill=evaluator.bot.skill) for bot in plan.baselines if not curve.baselines]
    seeds = evaluator.seeds(SeedSplit.WATCHING, curve_matches(experiment))
    score = _net_score((yield from evaluator.tallies_of(leader, seeds)))
    others = map(_net_score, (yield from evaluator.tallies(lacking, seeds)) if lacking else [])
    point = Point(generation=generation, matches=training_matches(experiment, generation), **dict(score))
    due = [each for each in curve.points if is_watched(experiment, each.generation)]  # not an earlier ending
    baselines = curve.baselines | {bot.name: each for bot, each in zip(lacking, others, strict=True)}
    Curve(points=(*due, point), baselines=baselines).write(run)


def _net_score(tallies: Tallies) -> Estimate:
    found = mean_of(Sample.of(METRICS["net_score"], [tallies]))
    return Estimate.model_validate({"mean": found.value, "low": found.low, "high": found.high})
