"""What a person who plays is told of their task, their teammate and their result."""

from dataclasses import replace

import pytest

from neuroevo.config.bots import load_bot
from neuroevo.live.person import PERSON
from neuroevo.live.play import Play, kills_and_deaths
from neuroevo.reports.replay.recorder import record_match
from staging import spec_of


def play(scenario=None, point_to_teammate=False, **changes):
    config = spec_of(scenario=scenario, seconds=0.5)
    setup = config.setup((load_bot("idle"), PERSON))
    setup = replace(setup, mode=setup.mode.model_copy(update=changes))
    return Play(setup, config.maps[0], 0, lambda _: "", point_to_teammate)


@pytest.mark.parametrize(
    ("scenario", "changes", "words"),
    [
        ("pillars", {}, "Follow the yellow marker to all 4 goals. You lose if you die."),
        ("survival", {}, "Kill every opponent. You lose if your teammate dies."),
        ("survival", {"ends_when": ("player_dies",)}, "Last until the time is up. You lose if you die."),
        ("survival", {"ends_when": ()}, "Score more than the opponents."),
    ],
)
def test_the_objective_follows_from_the_endings(scenario, changes, words):
    assert play(scenario, **changes).screen().opening()["objective"] == words


@pytest.mark.parametrize(
    ("changes", "dying", "title"),
    [
        ({}, [], "Time ran out after"),
        ({}, [0], "Your teammate died after"),
        ({}, range(2, 14), "You won after"),
        ({"ends_when": ("player_dies",)}, [], "You won after"),
        ({"ends_when": ("player_dies",)}, [1], "You died after"),
        ({"ends_when": ()}, [], "A draw, 0 : 0"),
    ],
)
def test_each_ending_has_its_own_title(changes, dying, title):
    flow = play("survival", **changes)
    live = flow.screen()
    for agent in dying:
        live.match.agents[agent].health = 0
    while not live.match.over:
        live.step()
    flow.finish(live)
    assert flow.screen().title.startswith(title)
    assert "early" not in flow.screen().text


def test_a_deathmatch_that_is_ended_early_has_no_winner():
    flow = play()
    flow.press("stop")
    assert flow.screen().title == "Over after 0 s, at 0 : 0"


def test_kills_and_deaths_are_counted_as_the_metrics_count_them():
    config = spec_of(seconds=60)
    recording = record_match(config.setup((load_bot("duellist"), load_bot("native"))), config.maps[0], 0)
    assert (
        kills_and_deaths(recording, 0) == (recording.metrics["kills"], recording.metrics["deaths"]) != (0, 0)
    )


def test_the_page_is_told_where_the_teammate_is_only_on_request():
    (hidden,), (told,) = (play("pillars", asked).screen().snapshot()["mates"] for asked in (False, True))
    assert (hidden["place"], told["place"]) == (None, {"x": 188, "y": 975})
