"""Pictures of a horde, and of names that the font cannot show."""

import shutil

import numpy as np
import pytest

import neuroevo as api
from commandline import neuroevo
from neuroevo.reports.replay.film import busiest_frame
from neuroevo.reports.replay.painter import Painter
from neuroevo.storage.catalog import find
from neuroevo.storage.recording import SEEN_BITS

GAME = """
extends = "horde"
units.warlord = { bot = "gunner", health = 1200, radius = 70, loadout = ["rocket"] }
wave = [{ units = { warlord = 1, biter = 40 }, pause = 0, every = 0.01 }]
"""


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    path = tmp_path_factory.mktemp("horde") / "boss.toml"
    path.write_text(GAME)
    return api.replay("medic", game=path, seconds=1)._recordings[0]


def changed(recording, place, **columns):
    agents = list(recording.agents)
    agents[place] = agents[place].model_copy(update={"track": agents[place].track.model_copy(update=columns)})
    return recording.model_copy(update={"agents": agents})


@pytest.mark.parametrize(("unit", "named"), [("warlord", True), ("biter", False)])
def test_a_boss_has_a_name_and_all_who_are_hurt_a_health_bar(recording, unit, named):
    place = max(place for place, agent in enumerate(recording.agents) if agent.unit == unit)
    agent, frames = recording.agents[place], recording.frames
    assert agent.track.alive[-1]

    def picture(health, name=unit):
        hurt = changed(recording, place, health=[round(health * agent.full_health)] * frames)
        agents = [each.model_copy(update={"unit": each.unit.replace(unit, name)}) for each in hurt.agents]
        return np.asarray(Painter(hurt.model_copy(update={"agents": agents}), 10, 1).picture(frames - 1))

    assert (picture(0.9) != picture(0.3)).any()
    assert (picture(1) != picture(1, "other")).any() == named


def test_the_busiest_frame_counts_an_enemy_at_the_end_of_a_large_cast(recording):
    blind, last = [0] * recording.frames, len(recording.agents) - 1
    beyond = [1 << last - SEEN_BITS if frame == 7 else 0 for frame in range(recording.frames)]
    assert busiest_frame([changed(recording, 0, sees=blind, sees_beyond=blind)]) != 7
    assert busiest_frame([changed(recording, 0, sees=blind, sees_beyond=beyond)]) == 7


@pytest.mark.filterwarnings("error")
def test_letters_that_the_font_lacks_draw_no_warning(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "伙伴.toml").write_text('extends = "jude"')
    shutil.copy(find("map", "foundry"), "地图.toml")
    replay = api.replay("伙伴.toml", map="地图.toml", seconds=0.3)
    for name in "still.png", "film.gif":
        assert replay.save(name).exists()
    assert neuroevo("maps", "地图.toml", "--out", "map.png").code == 0
    found = api.compare("伙伴.toml", "jude", partners="rusher", matches=2, seconds=1, workers=1)
    assert found.figure("metrics").legends
