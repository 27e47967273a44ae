"""The one schedule that turns a seed into a line-up."""

import itertools
import math
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from arena import MAX_SEED
from neuroevo.seeds import SeedSplit, first_match_seed, laps, line_up

COUNTS = st.lists(st.integers(1, 8), min_size=1, max_size=3)


@given(COUNTS, st.integers(0, 99))
def test_a_lap_has_each_mix_once_and_the_next_has_it_from_the_other_end(counts, seed):
    mixes = math.prod(counts)
    seeds = laps(seed, SeedSplit.COMPARING, 2 * mixes, mixes)
    assert sorted(line_up(each, *counts) for each in seeds[:mixes]) == list(
        itertools.product(*map(range, counts))
    )
    assert len({(each % 2, line_up(each, *counts)) for each in seeds}) == 2 * mixes


@given(COUNTS, st.integers(1, 300))
def test_any_first_part_is_spread_evenly_over_each_list(counts, matches):
    line_ups = [line_up(seed, *counts) for seed in laps(0, SeedSplit.COMPARING, matches, math.prod(counts))]
    for count, picks in zip(counts, zip(*line_ups, strict=True), strict=True):
        times = [Counter(picks)[each] for each in range(count)]
        assert max(times) - min(times) <= (1 if matches <= math.prod(counts) else 2)


@given(st.integers(0, MAX_SEED), st.integers(0, MAX_SEED))
def test_the_uses_of_seeds_keep_apart(one, other):
    for earlier, later in itertools.pairwise(SeedSplit):
        assert (
            2**50
            <= first_match_seed(one, earlier)
            < first_match_seed(other, later) - 2**40
            < MAX_SEED - 2**41
        )
