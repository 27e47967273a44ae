"""Measuring a run's leader now and then. It has seeds of its own, and nothing of it reaches the optimizer."""

from dataclasses import replace

from arena import METRICS, Bot
from neuroevo.evaluation.training import Training
from neuroevo.executors.jobs import Task
from neuroevo.formats.run.curve import Curve, Point
from neuroevo.formats.run.run_folder import Estimate, RunFolder
from neuroevo.genomes.breeding import to_bot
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
    score, *others = yield from _net_scores(evaluator, [to_bot(evaluator.bot, leader), *lacking])
    point = Point(generation=generation, matches=training_matches(experiment, generation), **dict(score))
    due = [each for each in curve.points if is_watched(experiment, each.generation)]  # not an earlier ending
    baselines = curve.baselines | {bot.name: each for bot, each in zip(lacking, others, strict=True)}
    Curve(points=(*due, point), baselines=baselines).write(run)


def _net_scores(evaluator: Training, bots: list[Bot]) -> Task[list[Estimate]]:
    seeds = evaluator.seeds(SeedSplit.WATCHING, curve_matches(evaluator.experiment))
    found = [
        mean_of(Sample.of(METRICS["net_score"], [each]))
        for each in (yield from evaluator.tallies(bots, seeds))
    ]
    return [
        Estimate.model_validate({"mean": each.value, "low": each.low, "high": each.high}) for each in found
    ]
