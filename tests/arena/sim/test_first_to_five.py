from dataclasses import replace

from arena.sim.match import Match
from arena.sim.modes.first_to_five import FirstToFive
from neuroevo.config.bots import load_bot
from staging import spec_of


def most_kills(match):
    kills = match.tallies["agents"]["kills"][0]
    return max(kills[:2].sum(), kills[2:4].sum())


def test_it_ends_on_the_tick_of_a_teams_fifth_kill():
    setup = spec_of(against="veteran,veteran", seconds=600).setup((load_bot("veteran"),) * 2)
    for seed in range(10):
        match = Match(replace(setup, mode=FirstToFive()), seed)
        while most_kills(match) < 5:
            assert not match.over
            match.step()
        assert match.over
