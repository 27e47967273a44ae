import csv
import json
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

from arena.sim.match import Match, play
from arena.sim.metrics.heat import intensity_by_second, no_heat
from arena.sim.modes import METRICS
from commandline import neuroevo, refusal
from neuroevo.api.matches import recorded
from neuroevo.config.bots import load_bot
from neuroevo.evaluation.comparison_folder import read_stored_match
from neuroevo.live.person import PERSON
from neuroevo.live.play import Play
from neuroevo.storage.catalog import shipped
from neuroevo.storage.recording import read_recording
from staging import spec_of

FORMAT_1 = Path(__file__).parents[2] / "fixtures/scenario-1.toml"


def setup_of(scenario, *team):
    return spec_of(scenario=str(scenario)).setup(tuple(map(load_bot, team)))


@pytest.mark.parametrize("scenario", shipped("scenario"))
@pytest.mark.parametrize("bot", ["base", "adaptive-hybrid", "utility-channels", "jude"])
def test_each_shipped_scenario_comes_to_its_own_end(scenario, bot):
    config = spec_of(scenario=scenario)
    tallies = play(config.setup(config.team(load_bot(bot))), range(4))
    assert (tallies["seconds"] < config.seconds).all()
    assert (tallies["agents"]["deaths"] <= 1).all()
    assert METRICS["goals"].mean(tallies) == (None if scenario == "survival" else 1)
    assert not config.maps[0].items


def test_a_patrol_goes_round_and_goals_count_in_order():
    match, xs = Match(setup_of(FORMAT_1, "idle", "idle"), 0), []
    player, guard = match.agents[1:]
    match.step()
    assert (player.x, player.y, guard.health) == (200, 200, 40)
    for _ in range(20):
        match.step(10)
        xs.append(guard.x)
    assert sum(a < 1500 <= b for a, b in pairwise(xs)) >= 2
    for spot, goals, over in ((200, 500), 0, False), ((600, 200), 1, False), ((200, 500), 2, True):
        player.x, player.y = spot
        match.step()
        assert (METRICS["goals"].mean(match.tallies), match.over) == (goals / 2, over)


def test_an_enemy_spawns_with_the_weapon_that_its_file_names(tmp_path):
    (gunner := tmp_path / "gunner.toml").write_text('extends = "native"\nweapon = "rocket"')
    plain, bot = replace(setup_of(FORMAT_1, "native", "idle"), seconds=60), load_bot(str(gunner))
    armed = replace(plain, against=(bot,))
    match = Match(replace(armed, team=(bot, bot)), 0)
    match.step(10)
    assert [plain.rules.weapon_names[agent.weapon] for agent in match.agents] == ["rifle", "rifle", "rocket"]
    assert list(match.agents[2].ammo[:5]) == [100, 0, 0, 0, 12]

    alone = Match(armed, 0)
    alone.step(alone.world.last_tick)
    before, after = play(plain, [0]), play(armed, [0])  # the second may not take over the first one's world
    assert before.tobytes() != after.tobytes() == alone.tallies.tobytes()


def test_the_final_healths_give_the_combat_load():
    match = Match(setup_of(FORMAT_1, "idle", "idle"), 0)
    match.step()
    for healths, load in ((80, 60), 0.25), ((60, 80), 0.25), ((50, 0), 1):
        match.agents[0].health, match.agents[1].health = healths
        match.step()
        found = [METRICS[name].mean(match.tallies) for name in ("health", "player_health", "combat_load")]
        assert found == [*healths, load]
    assert match.over


def test_the_metrics_and_the_curve_agree_with_a_recording():
    config = spec_of(scenario="pillars")
    setup, heat = config.setup((load_bot("adaptive"), load_bot("naive"))), no_heat()
    recording = recorded(setup, config.maps[0], 0)
    play(setup, [0], heat)
    means, going = intensity_by_second(heat)
    assert 100 * means[12] == pytest.approx(sum(recording.agents[1].track.intensity[240:260]) / 20, abs=0.5)
    assert going[0] == 1
    blows = [event for event in recording.events if event.what == "damage" and event.actor == 0]
    assert recording.metrics["hits"] == pytest.approx(len(blows), abs=2)  # the dying are struck but not hurt
    assert recording.metrics["damage_share"] == pytest.approx(recording.metrics["damage_dealt"] / 600)
    assert [len(goals) for _, goals in recording.marks] == [4, 3, 2, 1, 0]
    assert recording.marks[-1][0] == recording.frames - 1
    assert recording.lines[0].text == "All quiet. You lead."


@pytest.mark.parametrize(("scenario", "better"), [("pillars", "min"), ("survival", "max")])
def test_a_scenario_is_compared_and_any_row_replayed(scenario, better, tmp_path):
    words = "--scenario", scenario, "--matches", 4, "--metric", "seconds", "--workers", 1, "--json"
    found = json.loads(neuroevo("compare", "base", "utility", *words, "--out", tmp_path).out)
    assert (found["better"], (tmp_path / "intensity.png").exists()) == (
        {"seconds": better},
        scenario == "pillars",
    )
    row = list(csv.DictReader((tmp_path / "matches.csv").read_text().splitlines()))[-1]
    spec, bot, seed, *_ = read_stored_match(tmp_path, row["match"])
    assert play(spec.setup(spec.team(bot)), [seed])["seconds"] == float(row["seconds"])


def test_a_scenario_is_played_and_drawn(tmp_path):
    neuroevo("match", "--team", "adaptive", "--scenario", "cul-de-sac", "--record", tmp_path / "match.json")
    assert [agent.bot for agent in read_recording(tmp_path / "match.json").agents] == ["adaptive", "expert"]
    assert neuroevo("replay", tmp_path / "match.json", "--out", tmp_path / "still.png").code == 0

    config = spec_of(scenario="level", seconds=1)
    flow = Play(config.setup((load_bot("adaptive"), PERSON)), config.maps[0], 0, lambda _: "")
    assert [line["text"] for line in flow.screen().snapshot()["lines"]] == ["All quiet. You lead."]
    flow.press("stop")
    assert flow.screen().title == "Over after 0 s, with 0 of 9 goals"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[200, 500]", "[900, 500]", "goals[2]: there is no room for a body"),
        ('"player_dies"', '"player_die"', "Did you mean 'player_dies'?"),
        ('bot = "native"', 'bot = "nativ"', "enemy[1].bot: unknown bot"),
        ("format = 1", "format = 4", "Upgrade"),
        ("goals = [[600, 200], [200, 500]]", "", "names goals, and there are none"),
    ],
)
def test_a_bad_scenario_is_refused(tmp_path, old, new, cause):
    text = FORMAT_1.read_text().replace("scenario-1-map", (FORMAT_1.parent / "scenario-1-map").as_posix())
    (tmp_path / "bad.toml").write_text(text.replace(old, new))
    assert cause in refusal("match", "--team", "base", "--scenario", tmp_path / "bad.toml")


def test_options_that_a_scenario_sets_are_refused():
    assert "--map: has no effect, as a scenario has its own" in refusal(
        "replay", "base", "--scenario", "level", "--map", "chasm"
    )
    assert "at most 4 bots" in refusal("match", "--team", ",".join(["base"] * 6), "--scenario", "level")
    assert "Did you mean 'pillars'" in refusal("play", "base", "--scenario", "pilars")


@pytest.mark.parametrize(
    ("ends_when", "is_race"),
    [
        (("goals", "player_dies"), True),
        (("enemies_die", "player_dies"), True),
        (("enemies_die", "companion_dies"), False),
        (("player_dies",), False),
    ],
)
def test_a_shorter_match_is_better_only_in_a_race(ends_when, is_race):
    mode = spec_of(scenario="pillars").mode.model_copy(update={"ends_when": ends_when})
    assert mode.is_race() == is_race
