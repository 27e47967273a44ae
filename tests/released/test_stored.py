"""What a release stored opens whole, and goes on."""

import pytest

import neuroevo as package
from released.opening import use
from released.surface import (
    RELEASES,
    after_listed_breaks,
    among_stored,
    answer,
    broken,
    each_case,
    flat,
    label,
    neuroevo,
    read,
    rounded,
)


@pytest.mark.parametrize(("release", "case"), each_case("stored.json"), ids=label)
def test_a_stored_thing_comes_back(release, case):
    with among_stored(release):
        assert broken(after_listed_breaks(read(release / "stored.json")[case]), use(case)) == []


@pytest.mark.parametrize(("release", "run"), each_case("settings.json"), ids=label)
def test_a_run_means_what_it_meant(release, run):
    """Even by the settings that its file left out, whose defaults may have changed since."""
    with among_stored(release):
        neuroevo("evolve", f"{run}/experiment.toml", "--out", "again", "--workers", 1)
        stored, today = (flat(rounded(read(f"{each}/experiment.toml"))) for each in (run, "again"))
    meant = read(release / "settings.json")[run]
    assert broken({key: meant[key] for key in meant if key in stored or key in today}, today) == []


def test_there_is_a_release():
    assert RELEASES


@pytest.mark.parametrize("release", RELEASES, ids=label)
def test_a_resumed_run_says_from_which_generation_the_rules_changed(release):
    with among_stored(release):
        done = answer("status", "run")["generations_done"]
        neuroevo("resume", "run", "--set", f"generations={done + 1}", "--workers", 1)
        assert [each["generation"] for each in read("run/run.json")["resumed"]] == [done + 1]
        for text in neuroevo("status", "run"), package.report("run")._repr_html_():
            assert f"from generation {done + 1}. The rules changed there" in text
