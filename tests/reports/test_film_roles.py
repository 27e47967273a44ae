"""A film tells who is who without its colours."""

from itertools import combinations

import numpy as np
import pytest

from commandline import neuroevo
from neuroevo.reports.replay import painter
from neuroevo.storage.recording import read_recording


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    path = tmp_path_factory.mktemp("film") / "match.json"
    neuroevo("match", "--team", "idle,idle", "--against", "idle", "--seconds", 1, "--record", path)
    return read_recording(path)


def alone(recording, agent):
    """With only that agent alive, at the first one's place, and facing as it does."""
    track = recording.agents[0].track
    dead = track.model_copy(update={"alive": [0] * recording.frames})
    agents = [
        each.model_copy(update={"track": track if place == agent else dead})
        for place, each in enumerate(recording.agents)
    ]
    return recording.model_copy(update={"agents": agents})


def test_roles_of_one_colour_still_look_different(recording, monkeypatch):
    monkeypatch.setattr(painter, "ROLE_COLOURS", dict.fromkeys(painter.ROLE_COLOURS, "grey"))
    film = painter.Painter(recording, 7.6, 1)
    maps = []
    for agent in range(3):
        film.load(alone(recording, agent))
        maps.append(np.asarray(film.picture(0).convert("L"), int)[40:])  # under the captions
    assert all((abs(one - other) > 60).sum() > 8 for one, other in combinations(maps, 2))


@pytest.mark.parametrize(
    ("agents", "roles"),
    [((0, 1, 2), ["companion", "player", "opponent"]), ((0, 2), ["companion", "opponent"])],
)
def test_the_key_names_the_roles_that_play_and_fits_a_gif(recording, agents, roles):
    cast = recording.model_copy(update={"agents": [recording.agents[each] for each in agents]})
    figure = painter.Painter(cast, 7.6, 1)._figure
    assert [text.get_text() for text in figure.legends[0].texts] == roles
    for line in figure.legends:
        assert figure.bbox.count_contains(line.get_window_extent().corners()) == 4
