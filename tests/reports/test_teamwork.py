"""Flags, orders and call-outs in recordings, films and reports."""

import gzip
import json

import numpy as np
import pytest

import neuroevo
from arena import NAMED_MODES
from commandline import refusal
from neuroevo.api.values import as_team
from neuroevo.reports.comparison_words import verdicts
from neuroevo.reports.replay.painter import Painter
from neuroevo.reports.replay.recorder import record_match
from neuroevo.storage.recording import ORDERS, read_recording
from staging import spec_of
from teamwork import RECORDING, write_cast


def record(folder):
    """The fixture is one of these."""
    field, *team = write_cast(folder)
    rules = "ctf.half_time_from=1", "run_speed=900"
    config = spec_of(against="idle", map=field, seconds=12, rules=rules, mode="ctf")
    return record_match(config.setup(as_team("team", team)), config.maps[0], 0)


def test_a_recording_has_the_order_the_flags_way_and_the_change_of_ends(tmp_path):
    recording = record(tmp_path)
    (ours, theirs), track, half = recording.flags, recording.agents[0].track, recording.half_time
    order = next(message for message in recording.messages if message.kind in ORDERS)
    assert (order.kind, order.speaker) == ("attack", 1)
    words = [(line.speaker, line.text) for line in recording.lines if line.frame == order.frame]
    assert words[-2:] == [(1, "Go for their flag!"), (0, "Going for their flag.")]
    assert [ORDERS[kind] for kind in recording.orders.kind[order.frame - 1 : order.frame + 1]] == [
        "free",
        "attack",
    ]

    taken, captured = recording.flag_events[:2]
    assert (taken[1:], captured[1:]) == (("taken", 1, 0), ("captured", 1, 0))
    carried = slice(taken.frame, captured.frame)
    assert (theirs.x[carried], set(theirs.carrier[carried])) == (track.x[carried], {0})
    assert recording.score[0][captured.frame - 1 : captured.frame + 1] == [0, 1]
    assert (half + 1, ours.base_x[half]) == (recording.frames / 2, theirs.base_x[half - 1])
    assert [frame for frame, _ in recording.marks] == [0, half]
    assert recording.marks == read_recording(RECORDING).marks  # which an earlier release made


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data["flags"].pop(),
        lambda data: data.pop("flags"),
        lambda data: data["flags"][0]["base_x"].pop(),
        lambda data: data["flags"][0]["carrier"].__setitem__(0, 3),
        lambda data: data["flags"][0]["carrier"].__setitem__(0, -2),
        lambda data: data["flag_events"].append([9999, "taken", 0, 1]),
        lambda data: data["flag_events"].append([0, "taken", 0, 3]),
        lambda data: data["messages"].append([0, "hunt", 1, 3, 0, 0]),
        lambda data: data["messages"].append([0, "hurt", 3, None, 0, 0]),
        lambda data: data["orders"]["kind"].__setitem__(0, len(ORDERS)),
        lambda data: data["orders"]["within"].__setitem__(0, 10**9),
        lambda data: data["orders"]["obeying"].pop(),
        lambda data: data.update(half_time=9999),
    ],
)
def test_a_recording_whose_flags_or_orders_do_not_fit_is_refused(tmp_path, spoil):
    spoil(data := json.loads(gzip.decompress(RECORDING.read_bytes())))
    (tmp_path / "spoilt.json").write_text(json.dumps(data))
    assert "do not fit together" in refusal("replay", tmp_path / "spoilt.json", "--out", tmp_path / "a.html")


def test_a_film_draws_the_flags_the_order_and_the_calls():
    recording = read_recording(RECORDING)
    frame = next(
        each.frame
        for each in recording.messages
        if each.kind == "enemy" and recording.orders.kind[each.frame]
    )

    def picture(**changes):
        """Without the key."""
        return np.asarray(Painter(recording.model_copy(update=changes), 10, 1).picture(frame))[:-60]

    whole = picture()
    for part in {"flags": []}, {"marks": []}, {"orders": None}, {"messages": []}:
        assert (whole != picture(**part)).any(axis=2).sum() > 100


def test_a_rule_that_speaks_has_fired_but_gave_no_command(tmp_path):
    field, soldier, sergeant = write_cast(tmp_path)
    found = neuroevo.explain(
        sergeant, partners=[soldier], maps=[field], mode="ctf", matches=2, seconds=2, workers=1
    )
    assert found.to_json()["never_fired"] == []
    assert "2 matches of capture the flag" in found._repr_html_()
    for watched in found.examination.watched:
        assert not watched.acting[:, 0].any()


def test_a_comparison_with_flags_marks_the_bases_and_judges_by_captures(tmp_path):
    field, soldier, sergeant = write_cast(tmp_path)
    options = {"partners": [sergeant], "against": ["idle"], "maps": [field], "mode": "ctf", "seconds": 2}
    found = neuroevo.compare([soldier, "idle"], **options, matches=2, workers=1)
    judged = " ".join(verdicts(found.to_json(), NAMED_MODES["ctf"].headlines))
    assert ("captures" in judged, "together" in judged) == (True, False)
    bases = {(flag.base_x[0], flag.base_y[0]) for flag in record(tmp_path).flags}
    assert {tuple(map(round, line.get_xydata()[0])) for line in found.figure("went").axes[0].lines} == bases


def test_the_goals_of_an_earlier_releases_recording_become_marks(tmp_path):
    data = json.loads(gzip.decompress(RECORDING.read_bytes()))
    data |= {"flags": [], "flag_events": [], "goals_reached": [7]}
    data["map"]["goals"] = [[100, 200], [300, 400]]
    (tmp_path / "old.json").write_text(json.dumps(data))
    assert read_recording(tmp_path / "old.json").marks == [
        (0, [("1", 100, 200, 0, -1, True), ("2", 300, 400, 0, -1, False)]),
        (7, [("2", 300, 400, 0, -1, True)]),
    ]
