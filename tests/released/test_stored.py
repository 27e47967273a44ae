"""What a release stored opens, gives the same answers, and resumes to the same digest."""

import shutil

import pytest

from released.opening import use
from released.surface import each_case, fields_of, label, only, read


@pytest.mark.parametrize(("release", "name"), each_case("stored.json"), ids=label)
def test_a_stored_thing_gives_what_it_gave(release, name, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(release / "stored", tmp_path / "stored"))
    released = read(release / "stored.json")[name]
    assert only(fields_of(released), use(name)) == released
