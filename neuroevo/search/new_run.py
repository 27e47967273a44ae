"""Making the folder of a new run, or of a group of them, so that it stands alone."""

import itertools
import os
import platform
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import numpy as np

import neuroevo
from arena import MAX_SEED, InputError
from neuroevo.arguments import Argument, names_flags
from neuroevo.config.copies import Copies
from neuroevo.config.experiment import GENERATED, SELF, open_experiment
from neuroevo.genomes.population import Population
from neuroevo.search.plan import Plan, read_plan
from neuroevo.search.resumption import fixed_parts
from neuroevo.storage.archives import write_population
from neuroevo.storage.catalog import is_shipped
from neuroevo.storage.locks import LOCK_FILE, claimed
from neuroevo.storage.outputs import check_unlinked, check_writable, write_toml
from neuroevo.storage.run_folder import Manifest, RunFolder, Status
from neuroevo.storage.run_groups import MAX_RUNS, GroupFolder, distinct, methods_in

LIBRARIES = ("neat-python", "numba", "numpy", "moocore", "shapely")
UNFINISHED_MARK = (
    ".founding"  # a folder with this holds no results, so a crash while it is made blocks nothing
)


def check_unused(path: Path) -> None:
    if not path.exists() or _was_abandoned(path):
        check_writable(path)
        return
    if RunFolder(path).exists or GroupFolder(path).exists:
        resume = "neuroevo resume" if names_flags() else "neuroevo.resume"
        advice = f"Continue it with `{resume}`, or give another folder with {Argument('out')}"
    elif not path.is_dir() or any(not entry.name.startswith(LOCK_FILE) for entry in path.iterdir()):
        advice = f"Give another folder with {Argument('out')}"
    else:
        return
    raise InputError(f"{path}: already exists, and is never overwritten. {advice}.")


def create_runs(path: Path, plans: Sequence[Plan], repeats: int | None) -> None:
    """One run; or its repeats; or, if the plans are a sweep, a folder of repeats for each."""
    path.mkdir(parents=True, exist_ok=True)
    check_unlinked(path, *path.rglob("*"))  # what an earlier crash seems to have left
    with claimed(path), _marked_unfinished(path):
        if plans[0].swept:
            members = [path / name for name in distinct([_folder_name(plan.swept) for plan in plans])]
            for member, plan in zip(members, plans, strict=True):
                _create_repeats(member, plan, repeats or 1)
            GroupFolder(path).write(members)
        elif repeats:
            _create_repeats(path, plans[0], repeats)
        else:
            _create_run(path, plans[0])


def add_repeats(path: Path, repeats: int) -> None:
    """Up to that many in all, as if the folder had been made with them. The caller has claimed it."""
    if not GroupFolder(path).exists:
        advice = "Evolve another with a new seed, and pool the two in `compare` or `report`"
        raise Argument("repeats").error(f"{path} is one run, and not a folder of repeats. {advice}.")
    methods = [runs[0].path.parent for runs in methods_in(path).values()]
    if (most := max(len(GroupFolder(each).members()) for each in methods)) > repeats:
        raise Argument("repeats").error(
            f"{path} has {most} already. Give the number that it should have in all."
        )
    if len(methods) * repeats > MAX_RUNS:
        raise Argument("repeats").error(f"that is more than the limit of {MAX_RUNS} runs.")
    for folder in methods:
        _extend(GroupFolder(folder), repeats)


def _extend(group: GroupFolder, repeats: int) -> None:
    members = group.members()
    last = RunFolder(members[-1])
    manifest, plan = last.manifest(), read_plan(open_experiment(last.experiment_file), stored=True)
    plan = replace(plan, name=manifest.name, command=re.sub(r" --set seed=\d+", "", manifest.command))
    seeds = range(plan.evaluator.experiment.seed + 1, MAX_SEED + 1)[: repeats - len(members)]
    if len(members) + len(seeds) < repeats:
        raise Argument("repeats").error(f"the seeds would pass the limit of {MAX_SEED}.")
    for seed in seeds:
        member = group.path / f"seed-{seed}"
        if os.path.lexists(member) and not _was_abandoned(member):
            raise InputError(f"{member}: is in the way of a new repeat. Move it away.")
        check_unlinked(group.path, member, *member.rglob("*"))
        member.mkdir(exist_ok=True)
        with _marked_unfinished(member):
            _create_run(member, plan.with_seed(seed))
            group.write(members := [*members, member])


@contextmanager
def _marked_unfinished(path: Path) -> Iterator[None]:
    check_unused(path)  # again, now that nobody else can be making one here
    (path / UNFINISHED_MARK).touch()
    yield
    (path / UNFINISHED_MARK).unlink()


def _was_abandoned(path: Path) -> bool:
    return (path / UNFINISHED_MARK).is_file() and not (RunFolder(path).exists or GroupFolder(path).exists)


def _folder_name(assignments: Sequence[str]) -> str:
    """Commas, spaces and `#` would keep the folder from being named as a bot."""
    parts = (re.sub(r"[^\w.=+-]+", "_", each).replace("=_", "=").strip("_") for each in assignments)
    return "+".join(parts)[:80].strip("_.")


def _create_repeats(path: Path, plan: Plan, repeats: int) -> None:
    first = plan.evaluator.experiment.seed
    members = [path / f"seed-{seed}" for seed in range(first, first + repeats)]
    for seed, member in enumerate(members, start=first):
        _create_run(member, plan.with_seed(seed))
    GroupFolder(path).write(members)


def _create_run(path: Path, plan: Plan) -> None:
    run, evaluator, copies = RunFolder(path), plan.evaluator, Copies(path)
    names = {
        "bot": copies.bot(evaluator.bot),
        "partners": tuple(copies.bot(partner) if partner else SELF for partner in evaluator.partners),
        "opponents": tuple(map(copies.bot, evaluator.opponents)),
        "rivals": tuple(map(copies.bot, evaluator.rivals)),
        "baselines": tuple(
            name if is_shipped("bot", name) else copies.bot(bot)
            for name, bot in zip(evaluator.experiment.baselines, plan.baselines, strict=True)
        ),
        "maps": tuple(copies.map(each) if each else GENERATED for each in plan.maps),
    }
    if plan.scenarios:
        names = {key: value for key, value in names.items() if key in ("bot", "baselines")}
        names["scenario"] = tuple(itertools.starmap(copies.scenario, enumerate(plan.scenarios, start=1)))
    if plan.ancestors:
        write_population(
            run.ancestors_file, Population(0, plan.ancestors, np.zeros((len(plan.ancestors), 1)))
        )
        names["start_from"] = run.ancestors_file.name
    experiment = evaluator.experiment.model_copy(update=names)
    write_toml(run.experiment_file, experiment.as_file())
    run.write_status(Status(generations=experiment.generations))
    libraries = {"python": platform.python_version(), "neuroevo": neuroevo.__version__}
    libraries |= {library: version(library) for library in LIBRARIES}
    # The manifest goes last: it is what makes the folder a run.
    run.write_manifest(
        Manifest(**plan.origin.model_dump(), name=plan.name, libraries=libraries, fixed=fixed_parts(run))
    )
