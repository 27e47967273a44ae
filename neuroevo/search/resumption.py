"""Picking a run up from its folder, and the few settings that can change on the way."""

import logging
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import neuroevo
from arena import RULES_VERSION, InputError, flattened
from neuroevo.config.bots import load_champion
from neuroevo.config.objectives import Objective
from neuroevo.genomes.population import Population
from neuroevo.search.experiment import Experiment, open_experiment
from neuroevo.search.new_run import FREE_KEYS, add_repeats, fixed_parts
from neuroevo.search.plan import Plan, stored_plan, with_changes
from neuroevo.storage.archives import DamagedError, read_population
from neuroevo.storage.documents import Document
from neuroevo.storage.locks import LOCK_FILE, claimed
from neuroevo.storage.outputs import back_up, check_unlinked, write_toml
from neuroevo.storage.run_folder import Resumption, RunFolder, Status
from neuroevo.storage.run_groups import runs_in

log = logging.getLogger(__name__)


def reopen(path: Path, changes: Sequence[str], repeats: int | None) -> dict[RunFolder, Experiment]:
    """The runs of a claimed folder that are then unfinished. No run is changed unless all of them can be."""
    experiments = {run: check_resumable(run, changes) for run in runs_in(path)}
    if repeats:
        add_repeats(path, repeats)
        experiments |= {run: check_resumable(run, changes) for run in runs_in(path) if run not in experiments}
    for run, experiment in experiments.items():
        with claimed_member(path, run):
            apply_changes(run, experiment, changes)
    return {run: experiment for run, experiment in experiments.items() if not run.status().finished}


def claimed_folder(path: Path) -> AbstractContextManager[None]:
    """A run or a group, which may be a stranger's."""
    check_unlinked(path, path / LOCK_FILE)
    for run in runs_in(path):
        folders = run.checkpoint_file(0).parent, run.leader_file(0).parent
        check_unlinked(path, run.path / LOCK_FILE, run.generations.path, run.fronts.path, *folders)
    return claimed(path)


def claimed_member(group: Path, run: RunFolder) -> AbstractContextManager[None]:
    """A run of a group can also be resumed alone, so it has a lock of its own."""
    return nullcontext() if run.path == group else claimed(run.path)


def where_it_stopped(run: RunFolder) -> tuple[Plan, Population]:
    """The run then repeats what came after that population, exactly."""
    plan = stored_plan(run)
    population = _last_population(run, plan.experiment)
    if (status := run.status()).generations_done > (done := population.generation):
        run.write_status(Status(generations=status.generations, generations_done=done))
    for table in run.generations, run.fronts:
        table.trim(done)
    note_version(run, done + 1)
    return plan, population


def check_resumable(run: RunFolder, changes: Sequence[str]) -> Experiment:
    """The run's settings with these changes. Raises InputError if it would no longer be the same run."""
    manifest, stored = run.manifest(), open_experiment(run.experiment_file)
    before = stored.validate(Experiment)
    now = fixed_parts(run)
    for key in [*manifest.fixed, *now.keys() & Experiment.model_fields.keys()]:
        if now.get(key) != manifest.fixed.get(key):
            where = run.path / key if "." in key else stored.where((key,))
            raise InputError(f"{where}: has changed since the run began. Put it back, or evolve a new run.")

    changed = stored.with_settings(changes)
    after = changed.validate(Experiment)
    old, new = flattened(before.as_file()), flattened(after.as_file())
    for key in old | new:
        if old.get(key) != new.get(key) and key.split(".")[0] not in FREE_KEYS:
            problem = f"{key} cannot change in a run. Only these can: {', '.join(FREE_KEYS)}"
            raise changed.error(tuple(key.split(".")), problem)
    logged = status.generations_done if (status := _whole_status(run, after)) else 0
    for table in run.generations, run.fronts:
        table.read(logged)  # so that a damaged one is not written to
    done = max([logged, *(int(path.stem) for path in run.checkpoint_files())])
    if after.generations < done:
        raise changed.error(("generations",), f"{run.path} has done {done} already. Give at least that many")
    return after


def apply_changes(run: RunFolder, experiment: Experiment, changes: Sequence[str]) -> None:
    """Store what `check_resumable` returned. A run whose ending changes is no longer finished."""
    document = Document.from_toml(run.experiment_file)
    stored, saved = open_experiment(run.experiment_file).validate(Experiment), _whole_status(run, experiment)
    if not saved:
        log.warning("%s is missing or damaged. Making it again from the checkpoints.", run.status_file)
    status = saved or Status(generations=experiment.generations)
    settings = document.data | {key: experiment.as_file()[key] for key in FREE_KEYS}
    ending_stands = (
        status.finished and _ending_is_whole(run) and status.matches_played == experiment.total_matches
    )
    same_ending = experiment.finals == stored.finals and (
        experiment.generations == stored.generations == status.generations
    )
    if same_ending and saved and (ending_stands or not status.finished):
        if experiment != stored:
            write_toml(run.experiment_file, settings)
        return
    progress = status.model_dump(exclude={"generations", "finished", "champion", "gain", "against_jude"})
    run.write_status(Status(generations=experiment.generations, **progress))
    manifest = run.manifest()
    if not (changes or same_ending):  # then the folder itself was edited
        ending = flattened(experiment.model_dump(include={"generations", "finals"}))
        changes = [f"{key}={value}" for key, value in ending.items()]
    run.write_manifest(manifest.model_copy(update={"command": with_changes(manifest.command, changes)}))
    write_toml(run.experiment_file, settings)


def note_version(run: RunFolder, generation: int) -> None:
    """If this one is new to the run, which it carries on from that generation."""
    manifest = run.manifest()
    now = Resumption(generation=generation, version=neuroevo.__version__, rules_version=RULES_VERSION)
    if (last := manifest.origin()).version != now.version or last.rules_version != now.rules_version:
        manifest = manifest.model_copy(update={"resumed": (*manifest.resumed, now)})
        run.write_manifest(manifest)
        log.warning("%s: %s", run.path, manifest.history()[-1])


def _whole_status(run: RunFolder, experiment: Experiment) -> Status | None:
    """The status only repeats what the checkpoints hold, so its loss is no harm."""
    try:
        return run.status([Objective.parse(text).name for text in experiment.objectives])
    except InputError:
        return None


def _ending_is_whole(run: RunFolder) -> bool:
    """A champion that does not load is set aside, as the damage may be someone's edit."""
    try:
        load_champion(run)
    except InputError:
        log.warning("The champion of %s is missing or damaged. Choosing it again.", run.path)
        back_up(run.champion_file)
        back_up(run.champion_file.with_suffix(".json"))
        return False
    try:
        read_population(run.front_file)
    except InputError:
        log.warning("%s is missing or damaged. Making it again from the checkpoints.", run.front_file)
        return False
    return True


def _last_population(run: RunFolder, experiment: Experiment) -> Population:
    """From the newest checkpoint that is whole."""
    files = run.checkpoint_files()
    shape = experiment.method.survivors(experiment), len(experiment.objectives)
    for place, path in enumerate(files, start=1):
        try:
            saved = read_population(path)
            if (saved.generation, saved.fitness.shape) != (int(path.stem), shape):
                raise DamagedError(f"{path}: is not a checkpoint of this run.")
            return saved
        except DamagedError as damage:
            earlier = f"generation {int(files[place].stem)}" if place < len(files) else "the start"
            log.warning("%s Going back to %s.", damage, earlier)
    if not files and run.status().generations_done:
        log.warning("%s has lost its checkpoints. Going back to the start.", run.path)
    return Population()
