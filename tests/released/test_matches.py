"""Released bots, maps and scenarios play the same matches."""

import pytest

from released.playing import digests, play
from released.surface import RELEASES, each_case, label, read


@pytest.mark.parametrize(("release", "name"), each_case("matches.json"), ids=label)
def test_a_match_ends_as_it_did(release, name, monkeypatch):
    monkeypatch.chdir(release / "cast")
    case = read(release / "matches.json")[name]
    ((part, found),) = digests(play(case), read(release / "release.json")["match_fields"]).items()
    assert found == case["digests"][part]


def test_there_is_a_release():
    assert RELEASES
