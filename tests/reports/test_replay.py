import csv
import gzip
import json
import math
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from arena import Outcome
from commandline import TINY, neuroevo, refusal, status
from neuroevo import __version__, evolve, replay, report
from neuroevo.api.matches import recorded
from neuroevo.config.bots import load_bot
from neuroevo.evaluation.comparison_folder import read_stored_match
from neuroevo.storage.recording import Recording, read_recording


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    """A recording's file, and what `match --json` said of that match."""
    path = tmp_path_factory.mktemp("recorded") / "match.json"
    words = "--team", "hybrid,jude", "--seed", 3, "--seconds", 40, "--json"
    return path, json.loads(neuroevo("match", *words, "--record", path).out)


def test_a_recording_tells_the_same_match_as_the_batch_engine(match):
    recording, report = read_recording(match[0]), match[1]
    deaths = [event.victim for event in recording.events if event.what == "death"]
    assert [deaths.count(agent) for agent in range(4)] == [agent["deaths"] for agent in report["agents"]]
    assert [points[-1] for points in recording.score] == report["score"] != [0, 0]
    assert recording.frames == 800
    assert all(went < back for spans in recording.absences for went, back in spans)
    assert any(recording.absences)


def test_a_recording_names_its_version_and_has_every_field(match):
    written = json.loads(match[0].read_text())
    assert (written["version"], written.keys()) == (__version__, Recording.model_fields.keys())


def test_a_film_has_its_note_above_the_match(match, tmp_path):
    noted = json.loads(match[0].read_text()) | {"note": "Played again, under $newer$ rules. " * 28}
    (tmp_path / "noted.json").write_text(json.dumps(noted))
    for name, path in ("plain", match[0]), ("noted", tmp_path / "noted.json"):
        neuroevo("replay", path, "--out", tmp_path / f"{name}.png")
    plain, noted = (
        np.asarray(Image.open(tmp_path / f"{name}.png").convert("L")) for name in ("plain", "noted")
    )
    note, rest = noted[: -len(plain)], noted[-len(plain) :]
    assert (note < 128).mean() > 0.03
    assert note[:, -5:].min() == 255
    assert (rest != plain).mean() < 0.02


def test_a_network_is_recorded_while_its_rule_acts(match):
    hybrid, jude = read_recording(match[0]).agents[:2]
    assert jude.network is None
    assert {hybrid.doings[hybrid.track.doing[frame]] for frame in hybrid.network.frames} == {"combat"}
    written = ["turn", "combat", "heal", "chase", "arm", "keep_up", "follow", "collect"]
    acted = list(filter(None, hybrid.doings))
    assert len(acted) > 2
    assert acted == sorted(acted, key=written.index)
    names = [neuron.name for neuron in hybrid.network.neurons]
    healths = [row[names.index("health")] for row in hybrid.network.activity]
    assert healths == pytest.approx(
        [hybrid.track.health[frame - 1] for frame in hybrid.network.frames], abs=1
    )


def test_a_menus_weapons_are_named_as_its_game_has_them(tmp_path):
    (tmp_path / "waves.toml").write_text('bot = "menu"\nmode = "coop"')
    evolve(tmp_path / "waves.toml", out=tmp_path / "run", settings=[*TINY[1::2], "seconds=5"], workers=1)
    neuroevo("match", "--team", tmp_path / "run", "--seconds", 5, "--record", tmp_path / "match.json")
    recording = read_recording(tmp_path / "match.json")
    weapons, agent = [*recording.weapons, *["nothing"] * 6][:6], recording.agents[0]
    assert [rule.name for rule in agent.reasoning.rules if "wield(" in rule.do] == weapons
    outputs = [neuron.name for neuron in agent.network.neurons if neuron.kind == "output"]
    drawn = [text.get_text() for text in report(tmp_path / "run").figure("network-1").axes[0].texts]
    assert {f"{weapon}_score" for weapon in weapons} <= set(outputs) & set(drawn)
    assert "weapon_1_score" not in outputs + drawn


def test_any_row_of_a_comparison_is_replayed_exactly_from_its_folder_alone(tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "hybrid"\nskill = 6')
    words = "--matches", 9, "--seconds", 20, "--seed", 5, "--set", "friendly_fire=true", "--workers", 1
    neuroevo("compare", "jude", tmp_path / "mine.toml", *words, "--out", tmp_path / "made")
    (tmp_path / "mine.toml").unlink()
    folder = shutil.move(tmp_path / "made", tmp_path / "moved")
    rows = list(csv.DictReader((folder / "matches.csv").read_text().splitlines()))
    for row in rows[::4]:
        spec, bot, seed, *_ = read_stored_match(folder, row["match"])
        recording = recorded(spec.setup(spec.team(bot)), spec.maps[0], seed)
        assert [agent.bot for agent in recording.agents[:2]] == [row["bot"], row["partner"]]
        assert recording.metrics == {
            name: float(row[name]) if row[name] else None for name in recording.metrics
        }
    assert neuroevo("replay", f"{folder}#2", f"{folder}#11", "--out", tmp_path / "pair.png").code == 0
    for wrong in "#0", "#19", "":
        assert "a number from 1 to 18" in refusal("replay", f"{folder}{wrong}", "--out", tmp_path / "x.html")


def test_the_recorded_command_and_rule_are_those_that_acted(match):
    recording = read_recording(match[0])
    for index, agent in enumerate(recording.agents):
        reasoning = agent.reasoning
        firing = {
            frame for frame, fire in zip(reasoning.frames, reasoning.commands.fire, strict=True) if fire
        }
        shots = {event.frame for event in recording.events if (event.what, event.actor) == ("shot", index)}
        assert all({frame, frame - 1} & firing for frame in shots)
        for decision, frame in enumerate(reasoning.frames):
            acted = {rule.name for rule in reasoning.rules if rule.outcomes[decision] > Outcome.OPENED}
            shown = set(filter(None, agent.doings[agent.track.doing[frame]].split(" + ")))
            assert acted == shown or not agent.track.alive[frame]
    assert len(recording.kill_steals) == recording.metrics["kill_steals"]


@pytest.mark.parametrize(
    ("team", "against", "mode"),
    [
        ("wingman,expert,cautious,aggressive", "backtracker,camper,stock,adaptive", "deathmatch"),
        ("squadmate,captain,escort", "sneak,sentry,keeper", "ctf"),
    ],
)
def test_each_route_has_a_purpose_and_leads_to_what_that_names(tmp_path, team, against, mode):
    words = "--team", team, "--against", against, "--mode", mode, "--seconds", 30
    neuroevo("match", *words, "--record", tmp_path / "match.json")
    recording, said = read_recording(tmp_path / "match.json"), set()
    for agent in recording.agents:
        commands = agent.reasoning.commands
        for frame, purpose, about, *goal in zip(
            agent.reasoning.frames,
            commands.purpose,
            commands.about,
            commands.goal_x,
            commands.goal_y,
            strict=True,
        ):
            if goal[0] == -1:
                continue
            said.add(words := agent.reasoning.purposes[purpose])
            if "{item}" in words:
                assert math.dist(goal, (recording.map.items[about].x, recording.map.items[about].y)) <= 1
            elif words == "to {agent}":
                other = recording.agents[about].track
                assert math.dist(goal, (other.x[frame], other.y[frame])) < 50 or frame == recording.half_time
    assert "" not in said
    assert "to pick up {item}" in said
    assert len(said) > 5


def test_as_trained_takes_the_runs_own_map_partner_and_rules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    own = "maps=['warren']", "partners=['jude']", "rules.tick_rate=10", "generations=1"
    evolved = neuroevo(
        "evolve", "quick", *TINY, *(f"--set={each}" for each in own), "--out", "run", "--workers", 1
    )
    assert "replay run --as-trained" in evolved.out + evolved.err
    for recording in replay("run", "ethan", as_trained=True)._recordings:
        assert (recording.map.name, recording.agents[1].bot, recording.frames) == ("warren", "jude", 300)
    assert replay("run", seconds=1)._recordings[0].map.name == "foundry"
    assert "--map: --as-trained takes the run's own" in refusal(
        "replay", "run", "--as-trained", "--map=chasm"
    )
    assert "needs a run" in refusal("replay", "jude", "--as-trained")


def test_a_gif_that_is_too_long_is_refused_before_the_match_is_played(tmp_path, monkeypatch):
    monkeypatch.delattr("neuroevo.api.replays.recorded")
    assert "at most 300 seconds" in refusal("replay", "jude", "--seconds", 301, "--out", tmp_path / "a.gif")


def test_a_generations_leader_is_a_bot(tiny_run):
    run = tiny_run[0]
    assert load_bot(f"{run}@3").network == load_bot(f"{run}#{status(run)['front'][0]['id']}").network
    assert load_bot(f"{run}@1").name == "tiny@1"
    assert "It has: 1, 2, 3." in refusal("replay", f"{run}@4")


def test_with_no_file_named_a_page_is_written_and_opened(tmp_path, monkeypatch):
    opened = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.setattr("sys.platform", "linux")
    for name in "DISPLAY", "WAYLAND_DISPLAY", "BROWSER":
        monkeypatch.delenv(name, raising=False)
    assert (neuroevo("replay", "jude", "--seconds", 1).out, opened) == ("replay.html\n", [])
    monkeypatch.setenv("DISPLAY", ":0")
    neuroevo("replay", "jude", "--seconds", 1)
    assert opened == [(tmp_path / "replay.html").as_uri()]


@pytest.mark.skipif(not shutil.which("ffprobe"), reason="ffmpeg is not on the PATH")
def test_an_mp4_has_a_picture_for_each_tick(tmp_path):
    assert neuroevo("replay", "jude", "ethan", "--seconds", 1, "--out", tmp_path / "a film.mp4").code == 0
    asking = "ffprobe", "-v", "error", "-show_streams", "-of", "json", tmp_path / "a film.mp4"
    (stream,) = json.loads(subprocess.run(asking, capture_output=True, check=True).stdout)["streams"]
    assert (stream["nb_frames"], stream["width"], float(stream["duration"])) == ("20", 2160, 1)


def test_without_ffmpeg_an_mp4_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "needs ffmpeg" in refusal("replay", "jude", "--seconds", 1, "--out", tmp_path / "film.mp4")
    assert list(tmp_path.iterdir()) == []


def test_a_recording_opens_however_it_was_saved(match, tmp_path):
    text = json.dumps(json.loads(match[0].read_text()), indent=0, sort_keys=True)
    for name, data in ("wide.json", text.encode("utf-16")), ("packed", gzip.compress(text.encode(), 1)):
        (tmp_path / name).write_bytes(data)
        assert neuroevo("replay", tmp_path / name, "--out", tmp_path / "still.png").code == 0
    assert Image.open(tmp_path / "still.png").width == 1000


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:5000], "is not valid JSON"),
        (lambda text: text.replace('"format":3', '"format":4'), "Upgrade"),
        (lambda text: text.replace('"outcomes":[', '"outcomes":[9', 1), "do not fit together"),
        (lambda text: text.replace('"target":[', '"target":[0,', 1), "do not fit together"),
        (lambda text: text.replace('"purpose":[', '"purpose":[99', 1), "do not fit together"),
        (lambda text: text.replace("{agent}", "{item}").replace('"about":[', '"about":[99'), "do not fit"),
        (lambda text: text.replace('"doing":[', '"doing":[99', 1), "do not fit together"),
        (lambda text: text.replace('"alive":[1,', '"alive":[', 1), "do not fit together"),
        (lambda text: text.replace('"z":[0', '"z":[NaN', 1), "agents[1].track.z[1]"),
        (lambda text: '{"name": "a package"}', "is not a recording"),
    ],
)
def test_a_spoilt_recording_is_refused(match, tmp_path, spoil, cause):
    (tmp_path / "spoilt.json").write_text(spoil(match[0].read_text()))
    assert cause in refusal("replay", tmp_path / "spoilt.json", "--out", tmp_path / "page.html")


def test_a_small_file_cannot_unpack_without_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("neuroevo.storage.recording.MAX_BYTES", 2_000_000)
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(b" " * 3_000_000))
    assert "larger than the limit of 2 MB" in refusal("replay", tmp_path / "bomb.gz")
    (tmp_path / "cut.gz").write_bytes(gzip.compress(b"{}" * 1000)[:20])
    assert "cut short" in refusal("replay", tmp_path / "cut.gz")


def test_options_that_cannot_apply_are_refused(match, tmp_path):
    assert "--seed: " in refusal("replay", match[0], "--seed", 4)
    assert "one match" in refusal("match", "--team", "jude", "--matches", 2, "--record", tmp_path / "m.json")
    assert "is a JSON file" in refusal("match", "--team", "jude", "--record", tmp_path / "m.gif")
    assert "at most" in refusal("replay", "jude", "--against", ",".join(["idle"] * 8), "--seconds", 3600)
