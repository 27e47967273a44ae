"""What a run saves after each generation, and at its end."""

from contextlib import suppress
from dataclasses import replace

from neuroevo.config.bot_family import write_bot
from neuroevo.config.bots import load_bot, member_of
from neuroevo.executors.jobs import Stage, Task
from neuroevo.genomes.breeding import to_bot
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import UNDEFINED, Population
from neuroevo.reports.run_history import PLOTS, RunHistory
from neuroevo.search.learning_curve import NET_SCORE, contrast, gain
from neuroevo.search.plan import Plan
from neuroevo.seeds import SeedSplit
from neuroevo.storage.archives import write_population
from neuroevo.storage.outputs import write_bytes
from neuroevo.storage.run_folder import Member, RunFolder, Status

CHECKPOINTS_KEPT = 2


def save_generation(run: RunFolder, plan: Plan, population: Population) -> Status:
    """The checkpoint is written after all that it vouches for, so a crash before it only repeats work."""
    generation, every, leader = population.generation, plan.experiment.keep_every, population.leaders[0]
    status = _status(plan, population)
    run.generations.add([_row(plan, population)])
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


def save_ending(run: RunFolder, plan: Plan, population: Population, genome: Genome) -> Task[None]:
    """The champion, and how it does on fresh seeds beside the untrained bot and the mode's baseline."""
    training, mode = plan.training, plan.specs[0].mode
    description = f"The champion of {run.manifest().name}: {plan.bot.name} with genome {genome.id}."
    champion = replace(member_of(run, plan.bot, genome), description=description)
    baseline = replace(load_bot(mode.baselines[0]), skill=champion.skill)
    bots = [champion, to_bot(plan.bot, plan.start), baseline]
    seeds = training.seeds(SeedSplit.REPORTING, plan.experiment.finals.report_matches)
    ours, untrained, theirs = yield from training.matches.tallies(bots, seeds)
    goals = training.objectives[0], NET_SCORE
    outcome = {
        "finished": True,
        "matches_played": plan.experiment.total_matches,
        "champion": genome.id,
        "gain": {goal.name: added for goal in goals if (added := gain(goal, ours, untrained))},
        "against_jude": {name: found for name in mode.headlines if (found := contrast(name, ours, theirs))},
    }
    status = _status(plan, population).model_copy(update=outcome)
    # Workers draw the plots too, or they would all stand idle while the driver did.
    pictures = yield Stage(draw, (RunHistory.read(run, status), population), PLOTS, matches=0)
    for name, picture in zip(PLOTS, pictures, strict=True):
        write_bytes(run.path / f"{name}.png", picture)
    write_population(run.front_file, _part(population, population.front))
    write_bot(run.champion_file, champion)
    run.write_status(status)


def draw(run: tuple[RunHistory, Population], plot: str) -> bytes:
    """One of `PLOTS`, as a PNG."""
    from neuroevo.reports.run_plots import plots_of_run  # matplotlib is slow to load
    from neuroevo.reports.style import as_png, figure_named

    return as_png(figure_named(plots_of_run(*run), plot))


def _part(population: Population, places: list[int]) -> Population:
    return replace(population.only(places), hall_of_fame=())


def _row(plan: Plan, population: Population) -> dict[str, float | None]:
    genomes = population.genomes
    row: dict[str, float | None] = {
        "generation": population.generation,
        "matches": plan.experiment.training_matches(population.generation),
        "leader": genomes[population.leaders[0]].id,
        "front": len(population.distinct_front),
        "hidden_nodes": round(sum(genome.hidden_nodes for genome in genomes) / len(genomes), 2),
        "links": round(sum(genome.enabled_links for genome in genomes) / len(genomes), 2),
    }
    for objective, fitness in zip(plan.training.objectives, population.fitness.T, strict=True):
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


def _status(plan: Plan, population: Population) -> Status:
    goals, names = plan.training.objectives, [each.name for each in plan.training.spec.ranges]

    def member(place: int) -> Member:
        genome, fitness = population.genomes[place], population.fitness[place].tolist()
        scores = {goal.name: goal.score_of(value) for goal, value in zip(goals, fitness, strict=True)}
        return Member(id=genome.id, objectives=scores, numbers=dict(zip(names, genome.numbers, strict=True)))

    return Status(
        generations_done=population.generation,
        generations=plan.experiment.generations,
        matches_played=plan.experiment.training_matches(population.generation),
        digest=population.digest,
        front=tuple(map(member, population.distinct_front)),
        within_limits=not population.shortfalls[population.front].any(),
        better={goal.name: goal.direction for goal in goals if goal.limit is None},
        baseline=plan.specs[0].mode.baselines[0],
    )
