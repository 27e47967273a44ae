"""One seed gives one match, and one run, for as long as the rules keep their version."""

import pytest

from digests.cast import write_cast
from digests.playing import NETWORK, RENEW, digest_of, shipped, stored
from released.surface import rules_version

VERSION, USES, CASES = stored()
ADVICE = {
    "match": "Matches go otherwise. If that is meant, raise RULES_VERSION (once for each release)",
    "compare": "Matches or metrics differ. If matches do, raise RULES_VERSION (once for each release)",
    "evolve": "A run goes otherwise. If matches do too, raise RULES_VERSION (once for each release)",
}


@pytest.fixture(scope="module")
def cast(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("cast"))
        write_cast(USES["action"], USES["fact"], NETWORK)
        yield


@pytest.mark.parametrize("name", CASES)
def test_a_case_goes_as_it_did(name, cast):
    words = CASES[name]["words"]
    assert digest_of(words) == CASES[name]["digest"], f"{ADVICE[words[0]]}. Then renew the digests: {RENEW}"


def test_the_digests_are_of_todays_rules():
    assert rules_version() == VERSION, f"Renew the digests: {RENEW}"


def test_the_cases_use_all_that_is_shipped():
    """Renewing checks that each is really used: that an action acts, and a sensor varies."""
    assert shipped() == USES, f"Renew the digests: {RENEW}"
