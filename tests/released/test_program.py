"""A program written against a release gets the answers that it got."""

import shutil

import pytest

from released.program import take
from released.surface import each_case, fields_of, label, only, read


@pytest.mark.parametrize(("release", "step"), each_case("program.json"), ids=label)
def test_a_step_gives_what_it_gave(release, step, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(release / "stored", tmp_path / "stored"))
    released = read(release / "program.json")[step]
    assert only(fields_of(released), take(step)) == released
