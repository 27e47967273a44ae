"""The library's own code, run here. test_native.py makes the same calls from C, C# and Node."""

from dataclasses import replace
from functools import cache

import pytest

from arena import NAMED_MODES, FlagState, GameRules, Guest, Say, Setup, new_guest, records
from flag_players import RUNNER, TALKER
from neuroevo.exports.native.calls import Call, Kind, answered, calls_in, make_call
from staging import room, shipped_map

HOME, CARRIED, DROPPED = FlagState.HOME.value, FlagState.CARRIED.value, FlagState.DROPPED.value


@cache
def level_with_a_block():
    """Kept, as a guest points at its arrays."""
    return room(walls=[(1900, 1900, 2100, 2100)])


def commands(calls):
    return [call.records[-1].tobytes() for call in calls if call.kind == Kind.DECIDE]


class Host:
    """Of agent 1 of four, whose teammate is 2. It has noted `flags` of the two at home."""

    def __init__(self, flags=2):
        setup = Setup(level_with_a_block(), (TALKER, RUNNER), (RUNNER, RUNNER), seconds=0.1)
        self._state, self._scratch = new_guest(TALKER, setup.map, setup.rules)
        self.guest = records(self._state, Guest)[0]
        create, _, self.decision = (call for call in calls_in(setup, 0) if call.kind <= Kind.DECIDE)
        make_call(self.guest, create)
        for team in range(flags):
            assert self.note("flag", 0, team, HOME, 0, 500 + 3000 * team, 500) == "OK"

    def note(self, what, *numbers):
        return make_call(self.guest, Call(Kind[f"NOTE_{what.upper()}"], numbers)).name

    def knowledge(self):
        guest = self.guest
        return guest.me.tobytes(), guest.board.tobytes(), guest.lead, guest.seconds_left


def test_an_enemy_carriers_place_is_never_used():
    setup = Setup(
        shipped_map("foundry"), (TALKER, RUNNER), (RUNNER,) * 2, mode=NAMED_MODES["ctf"], seconds=40
    )
    calls, told, carrier, hidden = list(calls_in(setup, 1)), [], 0, 0
    for call in calls:
        if call.kind == Kind.NOTE_FLAG:
            carrier = call.numbers[3] if call.numbers[1] == 0 else carrier
        elif call.kind == Kind.DECIDE and carrier:
            contacts = call.records[1]
            true = contacts[contacts["agent"] == carrier][0]
            told.append(Call(Kind.NOTE_FLAG, (call.numbers[0], 0, CARRIED, carrier, true["x"], true["y"])))
            if not (true["seen"] or true["heard"]):
                contacts["x"][contacts["agent"] == carrier], hidden = 777, hidden + 1
        told.append(call)
    assert hidden > 10
    assert commands(answered(told, setup)) == commands(calls)


def test_a_games_own_unit_reaches_flags_and_messages():
    rules = GameRules(unit="m", scale=50)
    setup = Setup(
        shipped_map("foundry"), (TALKER, TALKER), (RUNNER,) * 2, mode=NAMED_MODES["ctf"], seconds=40
    )
    setup = replace(setup, rules=setup.rules.model_copy(update={"unit": rules.unit, "scale": rules.scale}))
    calls = list(calls_in(setup, 1))
    pairs = [
        (one.records[-1].item(), other.records[-1].item())
        for one, other in zip(calls, answered(calls, setup), strict=True)
        if one.kind == Kind.DECIDE
    ]
    assert 0 < max(one[-1] for one, _ in pairs) < setup.map.bounds[3] / 50
    assert sum(one == pytest.approx(other, abs=1e-6) for one, other in pairs) > 0.99 * len(pairs)


@pytest.mark.parametrize(
    ("flags", "what", "numbers", "status"),
    [
        (0, "flag", (1, 0, DROPPED, 0, 600, 600), "BAD_FLAG"),
        (2, "flag", (1, 0, 0, 0, 600, 600), "BAD_FLAG"),
        (2, "flag", (1, 0, 4, 0, 600, 600), "BAD_FLAG"),
        (2, "flag", (1, 0, CARRIED, 2, 0, 0), "BAD_FLAG"),
        (2, "flag", (1, 1, CARRIED, 3, 0, 0), "BAD_FLAG"),
        (2, "flag", (1, 0, CARRIED, 0, 0, 0), "BAD_AGENT"),
        (2, "flag", (1, 0, DROPPED, 0, -5, 600), "OFF_THE_MAP"),
        (2, "flag", (1, 0, HOME, 0, float("nan"), 600), "BAD_NUMBER"),
        (2, "flag", (-1, 0, HOME, 0, 600, 600), "BAD_TIME"),
        (2, "score", (1, 1, float("inf")), "BAD_NUMBER"),
        (2, "score", (1, 1, -1), "BAD_TIME"),
        (2, "message", (1, 2, 0, 0, 600, 600), "BAD_MESSAGE"),
        (2, "message", (1, 2, len(Say), 0, 600, 600), "BAD_MESSAGE"),
        (0, "message", (1, 2, Say.DEFEND.value, 0, 600, 600), "BAD_MESSAGE"),
        (2, "message", (1, 2, Say.HUNT.value, 1, 600, 600), "BAD_MESSAGE"),
        (2, "message", (1, 2, Say.ENEMY.value, 0, 600, 600), "BAD_AGENT"),
        (2, "message", (1, 5, Say.FOLLOW.value, 0, 600, 600), "BAD_AGENT"),
        (2, "message", (1, 2, Say.HOLD.value, 0, 600, 1e5), "OFF_THE_MAP"),
        (2, "message", (1, 2, Say.GO.value, 0, 2000, 2000), "NO_WAY"),
        (2, "message", (1, 3, Say.FOLLOW.value, 0, 600, 600), "OK"),  # an enemy's
        (2, "message", (1, 1, Say.FOLLOW.value, 0, 600, 600), "OK"),  # its own
    ],
)
def test_a_bad_note_or_one_for_others_changes_nothing(flags, what, numbers, status):
    host = Host(flags)
    before = host.knowledge()
    assert (host.note(what, *numbers), host.knowledge()) == (status, before)


@pytest.mark.parametrize(("flags", "status"), [(0, "OK"), (1, "BAD_FLAG"), (2, "OK")])
def test_a_decision_needs_both_flags_or_neither(flags, status):
    host = Host(flags)
    assert make_call(host.guest, host.decision).name == status


def test_it_counts_the_time_down_by_itself():
    host = Host()
    host.note("score", 2, -1, 30)
    for time, left in (12, 20), (40, 0):
        make_call(host.guest, host.decision._replace(numbers=(time,)))
        assert host.guest.me.standings.item()[:3] == (-1, left, 0)
