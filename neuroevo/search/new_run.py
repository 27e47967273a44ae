"""Making the folder of a new run, or of a group of them, so that it stands alone."""

import hashlib
import json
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
from neuroevo.arguments import Argument, command_line
from neuroevo.config.copies import Copies
from neuroevo.genomes.population import Population
from neuroevo.search.plan import Plan, stored_plan
from neuroevo.storage.archives import write_population
from neuroevo.storage.catalog import MAX_RUNS, is_shipped
from neuroevo.storage.documents import Document
from neuroevo.storage.locks import LOCK_FILE, claimed
from neuroevo.storage.outputs import check_unlinked, check_writable, write_toml
from neuroevo.storage.run_folder import MAX_BYTES, Manifest, RunFolder, Status
from neuroevo.storage.run_groups import GroupFolder, distinct, holds_runs, methods_in
from neuroevo.storage.text import read_text

LIBRARIES = ("neat-python", "numba", "numpy", "moocore", "shapely")
FREE_KEYS = ("generations", "keep_every", "finals", "description")
"""The settings that do not touch the course of evolution."""

# A folder with this holds no results, so a crash while it is made blocks nothing.
UNFINISHED_MARK = ".founding"


def fixed_parts(run: RunFolder) -> dict[str, str]:
    """A short hash of each setting and each copied file that must stay as it was founded.

    Settings are hashed as they are stored, so that what a later version adds changes nothing here.
    """
    settings = Document.from_toml(run.experiment_file).data
    texts = {key: json.dumps(settings[key], sort_keys=True) for key in settings if key not in FREE_KEYS}
    for path in sorted([*run.path.glob("bots/[!.]*"), *run.path.glob("maps/[!.]*"), *run.scenario_files()]):
        if path.suffix in (".toml", ".json", ".py"):
            texts[path.relative_to(run.path).as_posix()] = read_text(path, MAX_BYTES)
    return {key: hashlib.sha256(text.encode()).hexdigest()[:12] for key, text in texts.items()}


def check_unused(path: Path) -> None:
    if not path.exists() or _was_abandoned(path):
        check_writable(path)
        return
    if holds_runs(path):
        resume = command_line("resume", path)
        advice = f"Continue it with `{resume}`, or give another folder with {Argument('out')}"
    elif not path.is_dir() or any(not entry.name.startswith(LOCK_FILE) for entry in path.iterdir()):
        advice = f"Give another folder with {Argument('out')}"
    else:
        return
    raise InputError(f"{path}: already exists, and is never overwritten. {advice}.")


def create_runs(path: Path, plans: Sequence[Plan], repeats: int | None) -> dict[RunFolder, Plan]:
    """One run; or its repeats; or, if the plans are a sweep, a folder of repeats for each."""
    path.mkdir(parents=True, exist_ok=True)
    check_unlinked(path, *path.rglob("*"))  # what an earlier crash seems to have left
    runs, methods = dict[RunFolder, Plan](), [path]
    with claimed(path), _marked_unfinished(path):
        if swept := plans[0].swept:
            methods = [path / name for name in distinct([_folder_name(plan.swept) for plan in plans])]
        elif not repeats:
            return _create_run(path, plans[0])
        for folder, plan in zip(methods, plans, strict=True):
            seeds = range(plan.experiment.seed, MAX_SEED + 1)[: repeats or 1]
            members = {folder / f"seed-{seed}": seed for seed in seeds}
            for member, seed in members.items():
                runs |= _create_run(member, plan.with_seed(seed))
            GroupFolder(folder).write(list(members))
        if swept:
            GroupFolder(path).write(methods)
    return runs


def add_repeats(path: Path, repeats: int) -> None:
    """Up to that many in all, as if the folder had been made with them. The caller has claimed it."""
    if not GroupFolder(path).exists:
        advice = "Evolve another with a new seed, and pool the two in `compare` or `report`"
        raise Argument("repeats").error(f"{path} is one run, and not a folder of repeats. {advice}.")
    groups = [GroupFolder(runs[0].path.parent) for runs in methods_in(path).values()]
    if (most := max(len(each.members()) for each in groups)) > repeats:
        advice = "Give the number that it should have in all"
        raise Argument("repeats").error(f"{path} has {most} already. {advice}.")
    if len(groups) * repeats > MAX_RUNS:
        raise Argument("repeats").error(f"that is more than the limit of {MAX_RUNS} runs.")
    for group in groups:
        _extend(group, repeats)


def _extend(group: GroupFolder, repeats: int) -> None:
    members = group.members()
    last = RunFolder(members[-1])
    manifest, plan = last.manifest(), stored_plan(last)
    plan = replace(plan, name=manifest.name, command=re.sub(r" --set seed=\d+", "", manifest.command))
    seeds = range(plan.experiment.seed + 1, MAX_SEED + 1)[: repeats - len(members)]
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
    return (path / UNFINISHED_MARK).is_file() and not holds_runs(path)


def _folder_name(assignments: Sequence[str]) -> str:
    """Commas, spaces and `#` would keep the folder from being named as a bot."""
    parts = (re.sub(r"[^\w.=+-]+", "_", each).replace("=_", "=").strip("_") for each in assignments)
    return "+".join(parts)[:80].strip("_.")


def _create_run(path: Path, plan: Plan) -> dict[RunFolder, Plan]:
    run, copies, experiment = RunFolder(path), Copies(path), plan.experiment
    names: dict[str, object] = {"bot": copies.bot(plan.bot), **copies.match(plan.specs)}
    names["baselines"] = tuple(
        name if is_shipped("bot", name) else copies.bot(bot)
        for name, bot in zip(experiment.baselines, plan.baselines, strict=True)
    )
    if plan.ancestors:
        no_scores = np.zeros((len(plan.ancestors), 1))
        write_population(run.ancestors_file, Population(0, plan.ancestors, no_scores))
        names["start_from"] = run.ancestors_file.name
    write_toml(run.experiment_file, experiment.model_copy(update=names).as_file())
    run.write_status(Status(generations=experiment.generations))
    libraries = {"python": platform.python_version(), "neuroevo": neuroevo.__version__}
    libraries |= {library: version(library) for library in LIBRARIES}
    # The manifest goes last: it is what makes the folder a run.
    run.write_manifest(
        Manifest(**plan.origin.model_dump(), name=plan.name, libraries=libraries, fixed=fixed_parts(run))
    )
    return {run: plan}
