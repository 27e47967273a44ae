"""What matches, commands and pages count on, of every mode in `MODES`."""

import json
import pickle
import re
from dataclasses import replace
from typing import ClassVar

import numpy as np
import pytest
import shapely

import neuroevo
from arena.jit import overlay
from arena.sim import modes
from arena.sim.match import Match, play
from arena.sim.metrics.definitions import Metric, count
from arena.sim.modes import METRICS, MODES, NAMED_MODES, usual_metrics
from arena.sim.modes.deathmatch import Deathmatch
from arena.sim.modes.mode import Mark, metrics_of
from neuroevo.config.bots import load_bot
from neuroevo.live.person import PERSON
from neuroevo.live.play import Play
from neuroevo.reports.replay.painter import Painter
from neuroevo.reports.replay.recorder import record_match
from neuroevo.storage.recording import Recording
from staging import spec_of

FROM_FILES = {"scenario": {"scenario": "pillars"}}  # how to get each mode that `--mode` does not offer


@pytest.fixture(params=[mode.name for mode in MODES])
def spec(request):
    return spec_of(**FROM_FILES.get(request.param, {"mode": request.param}), seconds=60)


@pytest.fixture
def setup(spec):
    return spec.setup((load_bot(spec.mode.baselines[0]), spec.partners[0]))


def test_everyone_starts_alive_on_the_floor(spec, setup):
    match = Match(setup, 0)
    match.step(0, then_look=True)
    for agent in match.agents[: setup.first_of_horde]:
        assert agent.alive
        assert spec.maps[0].floor.contains(shapely.Point(agent.x, agent.y))


def test_a_match_depends_on_its_seed_alone(setup):
    stepped = Match(pickle.loads(pickle.dumps(setup)), 5)
    while not stepped.over:
        stepped.step(7)
    batch = play(setup, range(6))
    assert batch[5] == stepped.tallies[0] != batch[4]


def test_each_share_is_marked_as_one_and_lies_from_0_to_1(setup):
    tallies = play(setup, range(6))
    for name, metric in METRICS.items():
        assert metric.is_share or not re.search(r"(?i)\bshare\b|0 to 1", metric.meaning), name
        assert not metric.is_share or 0 <= (metric.mean(tallies) or 0) <= 1, name


def test_it_ends_by_the_clock_at_the_latest(setup):
    assert play(replace(setup, seconds=1), [0])["seconds"] == 1
    assert (play(setup, range(6))["seconds"] <= setup.seconds).all()


def test_its_usual_cast_scores_and_gives_its_metrics_a_value(spec, setup):
    tallies = play(setup, range(6))
    assert tallies["score"].any()
    assert "net_score" in spec.mode.headlines
    assert {*spec.mode.headlines, *spec.mode.by_partner} <= {*usual_metrics(spec.mode.name, orders=True)}
    own = {name for mode in MODES for name in mode.metrics}
    measured = {name for name in own if METRICS[name].mean(tallies) is not None}
    promised = {name for name in own if METRICS[name].can_have_value(2, spec.mode.name)}
    assert measured == promised == spec.mode.metrics.keys()


def test_it_has_its_own_words(spec):
    others = [mode for mode in NAMED_MODES.values() if mode.name != spec.mode.name]
    assert spec.mode.title not in [mode.title for mode in others]
    assert spec.mode.aim() not in ["", *(mode.aim() for mode in others)]


def test_it_can_be_recorded_and_its_marks_are_on_the_map(spec, setup):
    setup = replace(setup, seconds=15)
    recording = record_match(setup, spec.maps[0], 3)
    assert [points[-1] for points in recording.score] == play(setup, [3])["score"][0].tolist()
    assert Recording.model_validate_json(recording.model_dump_json()).aim == spec.mode.aim()
    unplayed = Match(setup, 3)
    for mark in [*spec.mode.marks(unplayed.world), *(each for _, now in recording.marks for each in now)]:
        assert spec.maps[0].open_area.contains(shapely.Point(mark.x, mark.y))


def test_a_person_is_told_its_aim_and_the_result(spec, setup):
    flow = Play(replace(setup, team=(setup.team[0], PERSON), seconds=0.5), spec.maps[0], 0, lambda _: "")
    live = flow.screen()
    assert json.loads(json.dumps([live.opening(), live.snapshot()]))[0]["objective"] == spec.mode.aim()
    flow.press("stop")
    assert flow.screen().title.startswith("Over after 0 s")


class _Counts:
    spawns: int
    width: float


class Picnic(Deathmatch):
    """All that a mode can have without being compiled: words, a metric, and a zone that changes hands."""

    name = "picnic"
    title = "a picnic"
    metrics: ClassVar = {"blanket": Metric("max", "Its width.", count(_Counts, "width"))}
    headlines: ClassVar = {"blanket": "The widest blanket"}

    def aim(self):
        return "Sit down."

    def attach(self, world, level, rules):
        overlay(_Counts)(world.tally.counts).width = 1.5

    def marks(self, world):
        return [Mark("blanket", 900, 800, 200, owner=1 if world.tick > 10 else -1)]


@pytest.fixture
def picnic(monkeypatch):
    """It takes the deathmatch's place in the compiled code."""
    monkeypatch.setattr("arena.sim.match.MODES", [Picnic if mode is Deathmatch else mode for mode in MODES])
    monkeypatch.setattr(modes, "MODES", (*MODES, Picnic))
    monkeypatch.setitem(NAMED_MODES, "picnic", Picnic())
    monkeypatch.setitem(METRICS, "blanket", metrics_of([Picnic])["blanket"])
    return spec_of(mode="picnic", seconds=1)


def test_a_new_modes_zone_is_recorded_filmed_and_shown_in_play(picnic):
    setup = picnic.setup((load_bot("idle"), PERSON))
    recording = record_match(setup, picnic.maps[0], 0)
    assert [(frame, mark.owner) for frame, (mark,) in recording.marks] == [(0, -1), (10, 1)]
    assert (recording.title, recording.aim, recording.metrics["blanket"]) == ("a picnic", "Sit down.", 1.5)
    unmarked, unowned, owned = (
        np.asarray(Painter(recording.model_copy(update={"marks": recording.marks[:kept]}), 6, 1).picture(15))
        for kept in range(3)
    )
    assert min((one != unowned).any(axis=2).sum() for one in (unmarked, owned)) > 1000
    (shown,) = Play(setup, picnic.maps[0], 0, lambda _: "").screen().snapshot()["marks"]
    assert shown == Mark("blanket", 900, 800, 200)._asdict()


def test_a_comparison_has_a_new_modes_metric_and_zone(picnic):
    options = {"maps": ["foundry"], "mode": "picnic", "seconds": 1, "matches": 2, "workers": 1}
    found = neuroevo.compare(["jude", "idle"], **options)
    assert found.to_json()["bots"][0]["metrics"]["blanket"]["mean"] == 1.5
    assert "blanket" in [text.get_text() for text in found.figure("went").axes[0].texts]


def test_a_name_that_is_taken_is_refused():
    class Nameless(Deathmatch):
        pass

    class Feast(Picnic):
        name = "feast"
        metrics: ClassVar = {"kills": Picnic.metrics["blanket"]}

    with pytest.raises(ValueError, match="two modes are called deathmatch"):
        metrics_of([Deathmatch, Nameless])
    with pytest.raises(ValueError, match="another metric is called kills"):
        metrics_of([Feast])
