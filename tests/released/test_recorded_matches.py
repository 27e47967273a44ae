"""The released matches go the same way tick by tick, and between them use all that was shipped."""

import shutil

import pytest

from released.playing import digests, play, record, unused
from released.surface import RELEASES, label, read


@pytest.mark.parametrize("release", RELEASES, ids=label)
def test_the_matches_are_recorded_as_they_were_and_use_everything(release, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(release / "cast", tmp_path / "cast"))
    cases, lists = read(release / "matches.json"), read(release / "release.json")
    plays = {name: play(case) | (record(case) if case["recorded"] else {}) for name, case in cases.items()}
    found = {name: digests(played, lists["match_fields"]) for name, played in plays.items()}
    assert found == {name: case["digests"] for name, case in cases.items()}
    assert unused(lists, list(cases.values()), list(plays.values())) == []
