"""A program written against a release runs, and gets the fields that it got."""

import pytest

from released.program import take
from released.surface import RELEASES, after_listed_breaks, broken, read

ANSWERS = {release.name: after_listed_breaks(read(release / "program.json")) for release in RELEASES}


@pytest.mark.parametrize("step", sorted({step for steps in ANSWERS.values() for step in steps}))
def test_a_step_gives_what_it_gave(step):
    released = {release: steps[step] for release, steps in ANSWERS.items() if step in steps}
    assert broken(released, dict.fromkeys(released, take(step))) == []
