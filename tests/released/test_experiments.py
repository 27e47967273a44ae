"""Released experiments evolve the same genomes."""

import pytest

from released.playing import evolve
from released.surface import RELEASES, each_case, fields_of, label, only, read


@pytest.mark.parametrize(("release", "name"), each_case("experiments.json"), ids=label)
def test_an_experiment_goes_as_it_did(release, name, tmp_path):
    case = read(release / "experiments.json")[name]
    assert only(fields_of(case["outcome"]), evolve(case["words"], str(tmp_path / "run"))) == case["outcome"]


@pytest.mark.parametrize("release", RELEASES, ids=label)
def test_every_shipped_experiment_is_run(release):
    run = {case["words"][1] for case in read(release / "experiments.json").values()}
    assert run == set(read(release / "release.json")["experiments"])
