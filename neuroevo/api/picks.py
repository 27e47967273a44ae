"""Picking a member of a run's front."""

from collections.abc import Sequence
from pathlib import Path

from arena import InputError
from neuroevo.api.checks import check_out_path
from neuroevo.api.progress import progress
from neuroevo.arguments import Argument
from neuroevo.executors.factory import start_workers
from neuroevo.formats.bots.family import write_bot
from neuroevo.formats.run.groups import runs_in
from neuroevo.formats.writing import check_new
from neuroevo.runs.picking import Pick, Picking

__all__ = ["Pick", "pick"]


def pick(run: Path, limits: Sequence[str], *, out: Path | None) -> Pick:
    """The best of the front within the constraints. `out` saves it as a bot."""
    if (first := runs_in(run)[0]).path != run:
        raise InputError(f"{run}: holds several runs. Pick from one, such as {first.path}.")
    if not limits:
        flag = Argument("pick")
        raise Argument("out").error(
            f'saves what {flag} finds. Add a constraint, such as {flag} "player_share >= 0.5".'
        )
    if out:
        check_out_path(out, ".toml")
        for each in out, out.with_suffix(".json"):
            check_new("out", each)
    picking = Picking(first, limits)
    with start_workers() as scheduler, progress("measuring the front", picking.matches) as meter:
        scheduler.drive([picking.choose()], meter.update)
    assert picking.picked is not None
    if out:
        write_bot(out, picking.picked.bot)
    return picking.picked
