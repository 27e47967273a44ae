"""How far a run has come. This does not load the engine."""

from pathlib import Path
from typing import Any

from neuroevo.reports.run_status import champion_blocks, curve_blocks, front_blocks, group_blocks
from neuroevo.reports.tables import Blocks
from neuroevo.storage.locks import in_use
from neuroevo.storage.run_folder import Curve, RunFolder
from neuroevo.storage.run_groups import runs_in


def status(path: Path) -> dict[str, Any]:
    """Of a run, or of a folder of runs, as `status --json` prints it."""
    runs = runs_in(path)
    return _summary(runs[0]) if runs[0].path == path else _group_summary(path, runs)


def _summary(run: RunFolder) -> dict[str, Any]:
    state = run.status()
    curve = Curve.read(run, state.generations_done)
    measured = curve.model_dump(mode="json")
    further = {"running": in_use(run.path), "curve": measured["points"], "baselines": measured["baselines"]}
    made = run.manifest().model_dump(mode="json", include={"version", "mode", "resumed"})
    return state.model_dump(mode="json") | further | {"curve_objective": curve.objective} | made


def _group_summary(path: Path, runs: list[RunFolder]) -> dict[str, Any]:
    members = [{"name": run.path.relative_to(path).as_posix()} | _summary(run) for run in runs]
    return {
        "generations_done": min(member["generations_done"] for member in members),
        "finished": all(member["finished"] for member in members),
        "running": in_use(path) or any(member["running"] for member in members),
        "matches_played": sum(member["matches_played"] for member in members),
        "runs": members,
    }


def status_blocks(path: Path, with_front: bool = True) -> Blocks:
    """The same in words."""
    if (runs := runs_in(path))[0].path != path:
        return group_blocks({run.path.relative_to(path).as_posix(): run.status() for run in runs})
    state = runs[0].status()
    curve = curve_blocks(Curve.read(runs[0], state.generations_done))
    front = front_blocks(str(path), state) if with_front else []
    return [*champion_blocks(state), *runs[0].manifest().history(), *curve, *front]
