"""A run from its last checkpoint to its champion, saving each generation as it goes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from neuroevo.config.bot_family import write_bot
from neuroevo.config.bots import load_bot, member_of
from neuroevo.evaluation.training import Training
from neuroevo.executors.jobs import Stage, Task
from neuroevo.genomes.breeding import to_bot
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import UNDEFINED, Population
from neuroevo.reports.run_history import PLOTS, RunFigures
from neuroevo.search.budget import total_matches, training_matches
from neuroevo.search.learning_curve import NET_SCORE, contrast, gain, watch
from neuroevo.search.loop import evolve
from neuroevo.search.plan import Plan
from neuroevo.seeds import SeedSplit
from neuroevo.storage.archives import write_population
from neuroevo.storage.catalog import BASELINES, DEFAULT_MODE
from neuroevo.storage.outputs import write_bytes
from neuroevo.storage.run_folder import Member, RunFolder, Status

CHECKPOINTS_KEPT = 2
HEADLINE_METRICS = {  # by mode
    DEFAULT_MODE: ("net_score", "team_score", "kills", "deaths", "together", "crowding"),
    "ctf": ("net_score", "captures", "own_grabs", "defending", "deaths", "obedience"),
}


def carry_out(run: RunFolder, plan: Plan, start: Population, report: Callable[[Status], None]) -> Task[None]:
    optimizer, evaluator = plan.optimizer(start), plan.evaluator

    def save(population: Population) -> Task[None]:
        yield from watch(run, plan, population)
        report(_save_generation(run, evaluator, population))

    genome = yield from evolve(optimizer, evaluator, save)
    yield from _finish(run, plan, optimizer.population, genome)


def _save_generation(run: RunFolder, evaluator: Training, population: Population) -> Status:
    """The checkpoint is written after all that it vouches for, so a crash before it only repeats work."""
    generation, every = population.generation, evaluator.experiment.keep_every
    leader = population.leaders[0]
    status = _status(evaluator, population)
    run.generations.add([_row(evaluator, population)])
    if every and (generation == 1 or generation % every == 0):
        run.fronts.add([_front_row(generation, member) for member in status.front])
        write_population(run.leader_file(population.genomes[leader].id), _part(population, [leader]))
    write_population(run.checkpoint_file(generation), population)
    run.write_status(status)
    for other in run.checkpoint_files():
        if not 0 <= generation - int(other.stem) < CHECKPOINTS_KEPT:  # a later one is one that was damaged
            with suppress(PermissionError):  # on Windows, while someone reads it
                other.unlink()
    return status


def _part(population: Population, places: list[int]) -> Population:
    return replace(population.only(places), hall_of_fame=())


def _row(evaluator: Training, population: Population) -> dict[str, float | None]:
    genomes = population.genomes
    row: dict[str, float | None] = {
        "generation": population.generation,
        "matches": training_matches(evaluator.experiment, population.generation),
        "leader": genomes[population.leaders[0]].id,
        "front": len(population.distinct_front),
        "hidden_nodes": round(sum(genome.hidden_nodes for genome in genomes) / len(genomes), 2),
        "links": round(sum(genome.enabled_links for genome in genomes) / len(genomes), 2),
    }
    for objective, fitness in zip(evaluator.objectives, population.fitness.T, strict=True):
        defined = fitness[fitness != UNDEFINED]
        mean = defined.mean() if len(defined) else UNDEFINED
        for name, value in ("best", fitness.max()), ("mean", mean), ("worst", fitness.min()):
            row[f"{name} {objective.name}"] = _rounded(objective.score_of(value))
    return row


def _rounded(score: float | None) -> float | None:
    return None if score is None else float(f"{score:.6g}")


def _front_row(generation: int, member: Member) -> dict[str, float | None]:
    scores = {f"score {name}": _rounded(score) for name, score in member.objectives.items()}
    return {"generation": generation, "id": member.id, **scores}


def _status(evaluator: Training, population: Population) -> Status:
    members = [
        Member(
            id=population.genomes[place].id,
            objectives={
                objective.name: objective.score_of(value)
                for objective, value in zip(
                    evaluator.objectives, population.fitness[place].tolist(), strict=True
                )
            },
            numbers=dict(
                zip(
                    (each.name for each in evaluator.spec.ranges),
                    population.genomes[place].numbers,
                    strict=True,
                )
            ),
        )
        for place in population.distinct_front
    ]
    return Status(
        generations_done=population.generation,
        generations=evaluator.experiment.generations,
        matches_played=training_matches(evaluator.experiment, population.generation),
        digest=population.digest,
        front=tuple(members),
        within_limits=not population.shortfalls[population.front].any(),
        better={goal.name: goal.direction for goal in evaluator.objectives if goal.limit is None},
        baseline=BASELINES[evaluator.experiment.mode],
    )


def _finish(run: RunFolder, plan: Plan, population: Population, genome: Genome) -> Task[None]:
    evaluator = plan.evaluator
    description = f"The champion of {run.manifest().name}: {evaluator.bot.name} with genome {genome.id}."
    champion = replace(member_of(run, evaluator.bot, genome), description=description)
    mode = evaluator.experiment.mode
    baseline = replace(load_bot(BASELINES[mode]), skill=champion.skill)
    seeds = evaluator.seeds(SeedSplit.REPORTING, evaluator.experiment.finals.report_matches)
    untrained = to_bot(evaluator.bot, plan.start)
    ours, theirs, before = yield from evaluator.tallies([champion, baseline, untrained], seeds)
    goals = evaluator.objectives[0], NET_SCORE

    # Workers draw the plots too, or they would all stand idle while the driver did.
    figures = RunFigures.of(run, evaluator.objectives, population, genome.id)
    pictures = yield Stage(draw, figures, PLOTS, matches=0)

    for name, picture in zip(PLOTS, pictures, strict=True):
        write_bytes(run.path / f"{name}.png", picture)
    write_population(run.front_file, _part(population, population.front))
    write_bot(run.champion_file, champion)
    outcome = {
        "finished": True,
        "matches_played": total_matches(evaluator.experiment),
        "champion": genome.id,
        "gain": {goal.name: added for goal in goals if (added := gain(goal, ours, before))},
        "against_jude": {
            name: found for name in HEADLINE_METRICS[mode] if (found := contrast(name, ours, theirs))
        },
    }
    status = _status(evaluator, population).model_copy(update=outcome)
    run.write_status(status)


def draw(figures: RunFigures, plot: str) -> bytes:
    """One of `PLOTS`, as a PNG."""
    from neuroevo.reports import run_plots  # matplotlib is slow to load, and only the end needs it
    from neuroevo.reports.style import as_png

    return as_png(run_plots.draw(figures, plot))
