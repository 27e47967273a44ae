"""Separate runs, or bots, that count as the repeats of one method."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from arena import Bot, InputError, shorten
from neuroevo.storage.catalog import MAX_RUNS, typed_path
from neuroevo.storage.run_groups import holds_runs, runs_in

log = logging.getLogger(__name__)


class Pool(NamedTuple):
    name: str
    members: Sequence[str | Bot]

    def check(self, names: Sequence[str], identities: Sequence[object]) -> None:
        """Of its runs, once folders are opened. One that counted twice would narrow every interval."""
        if not 1 <= len(names) <= MAX_RUNS:
            raise self.error(f"a method has 1 to {MAX_RUNS} runs, not {len(names)}.")
        for place, each in enumerate(identities):
            if (first := identities.index(each)) < place:
                same = f"{names[first]} and {names[place]} are the same, as runs with one seed are"
                raise self.error(f"{same}. Leave one out.")
        self._warn_of_differences()

    def _warn_of_differences(self) -> None:
        """Between those that are runs."""
        folders = [typed_path(each) for each in self.members if isinstance(each, str)]
        runs = [run for each in filter(holds_runs, folders) for run in runs_in(each)]
        settings = [
            run.manifest().fixed | {"generations": run.status().generations, "seed": ""} for run in runs
        ]
        keys = dict.fromkeys(key for each in settings for key in each)
        if differing := [key for key in keys if len({each.get(key) for each in settings}) > 1]:
            log.warning(
                "The runs pooled as %s differ in more than their seeds: %s.", self.name, ", ".join(differing)
            )

    def error(self, problem: str) -> InputError:
        return InputError(f"{shorten(self.name)}: {problem}")
