import contextlib
import json
import math
import os
import signal
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest
from PIL import Image

from arena import Match
from commandline import assert_all_end, finish, neuroevo, refusal, start, wait_until
from neuroevo.config.bots import load_bot
from neuroevo.engines.doom.session import play_in_doom
from staging import bot, modular_bot, spec_of

HALL = "size = [3000, 1000]\nspawn = [{ at = [100, 500] }, { at = [100, 900] }]\n"


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def match_of(companion, seed=0, **options):
    config = spec_of(engine="doom", **options)
    return Match(config.setup((companion, config.engine.own_bot)), seed)


def alone(companion, items="", seconds=4):
    """In a hall with nobody else."""
    Path("hall.toml").write_text(f"{HALL}item = [{items}]")
    config = spec_of(engine="doom", map="hall.toml", seconds=seconds)
    return Match(replace(config.setup((companion,)), against=()), 0)


@pytest.mark.parametrize("seed", range(2))
def test_the_mirror_keeps_dooms_own_score(seed):
    match = match_of(load_bot("ace"), seed)
    frags = play_in_doom(match)
    tally = match.tallies[0]
    assert tally["score"].tolist() == [sum(frags[:2]), sum(frags[2:])]
    assert tally["agents"]["kills"][0] >= max(frags[0], 4)
    assert tally["agents"]["damage_dealt"][0] > 60 * tally["agents"]["kills"][0]
    assert tally["agents"]["ticks_stuck"][0] < 0.02 * tally["ticks"]
    assert 0 < tally["pair"]["together"] < tally["pair"]["moments"]


def test_matches_repeat_from_their_seed_on_any_workers_and_leave_no_files():
    words = "match", "--team", "duellist", "--engine", "doom", "--matches", 3, "--seconds", 30, "--json"
    one, two = (finish(start(*words, "--workers", workers)).out for workers in (1, 2))
    assert one == two
    rows = list(map(json.loads, one.splitlines()))
    assert len({json.dumps(row["agents"]) for row in rows}) == 3
    assert [agent["bot"] for agent in rows[0]["agents"]] == ["duellist", *["doombot"] * 3]
    assert not list(Path().iterdir())


def test_doom_opens_no_socket():
    match, sockets = match_of(load_bot("jude"), seconds=4), []

    def look(_):
        if match.world.tick == 100:
            (doom,) = (each for each in psutil.Process().children() if each.name() == "vizdoom")
            sockets.append(doom.net_connections("inet"))

    play_in_doom(match, look)
    assert sockets == [[]]


def test_a_bot_runs_where_it_means_to_at_dooms_speed():
    match, speeds = alone(bot("go_to(x=2800, y=200, within=60)"), seconds=6), []
    play_in_doom(match, lambda _: speeds.append(math.hypot(match.agents[0].vx, match.agents[0].vy)))
    assert math.dist((match.agents[0].x, match.agents[0].y), (2800, 200)) < 150
    assert max(speeds) == pytest.approx(910, rel=0.02)


def test_a_bot_takes_items_holds_the_better_weapon_and_knows_what_it_took():
    items = '{ kind = "plasma", at = [700, 500] }, { kind = "blue_armour", at = [1200, 500] }'
    match = alone(bot("fetch_weapon", "fetch_armour", "wait"), items)
    play_in_doom(match)
    agent = match.agents[0]
    assert (match.setup.rules.weapon_names[agent.weapon], agent.ammo[agent.weapon], agent.armour) == (
        "plasma",
        100,
        200,
    )
    assert 30 < agent.blackboard.empty_until[1] < 34
    assert match.doing(0) == "wait"


def test_a_bot_knows_only_what_the_arena_would_let_it():
    match, checked = match_of(load_bot("duellist"), seconds=30), []

    def look(_):
        me = match.agents[0]
        if match.world.tick == match.world.next_decision and me.alive:
            checked.append([match.sees(0, other.x, other.y) and other.alive for other in match.agents[1:]])
        elif match.world.tick == match.world.next_decision - 3 and checked and me.alive:
            seen = [me.contacts[index].seen for index in (1, 2, 3)]
            assert all(truly for truly, thinks in zip(checked[-1], seen, strict=True) if thinks)

    play_in_doom(match, look)
    assert 0.05 < np.mean(checked) < 0.7


def test_a_better_aim_hits_more_in_doom_too():
    def accuracy(skill):
        matches = [
            match_of(bot("skirmish", "tour", skill=skill, weapon="pistol"), seed, seconds=60)
            for seed in (0, 1)
        ]
        for match in matches:
            play_in_doom(match)
        return sum(each.tallies["agents"]["damage_dealt"][0, 0] for each in matches) / sum(
            each.world.companion_shots for each in matches
        )

    assert accuracy(7) > 1.5 * accuracy(0)


def test_a_network_that_senses_projectiles_is_shown_dooms():
    match, flying = match_of(modular_bot(), seconds=90), []
    play_in_doom(match, lambda _: flying.append(int(match.world.projectile_count)))
    assert max(flying) > 0


def test_a_comparison_in_doom_is_saved_and_any_match_of_it_filmed():
    words = "--engine", "doom", "--map", "chasm", "--matches", 2, "--seconds", 4, "--workers", 1
    result = json.loads(neuroevo("compare", "jude", "complementary", *words, "--out", "out", "--json").out)
    assert "together" in result["better"]
    assert "friendly_hits" not in result["better"]
    assert "in the engine doom" in Path("out/report.html").read_text()
    assert neuroevo("replay", "out#2", "--out", "again.gif").code == 0
    assert Image.open("again.gif").n_frames > 20
    assert "a match in Doom is filmed" in refusal("replay", "out#2", "--out", "again.html")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("workers", [1, 2])
def test_stopping_ends_doom_too_and_keeps_the_finished_matches(stop, workers):
    words = "--team", "jude", "--engine", "doom", "--matches", 500, "--seconds", 20, "--workers", workers
    process = start("match", *words, "--json")
    assert json.loads(process.stdout.readline())["seed"] == 0
    found = []

    def playing():
        with contextlib.suppress(psutil.Error):  # one may end as it is looked at
            for each in psutil.Process(process.pid).children(recursive=True):
                if "+viz_instance_id" in (given := each.cmdline()):
                    found.append((each, Path(each.cwd()), given[given.index("+viz_instance_id") + 1]))
        return found

    wait_until(playing, process)
    doom, folder, instance = found[0]
    (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
    outcome = finish(process)
    assert (outcome.code, "Traceback" in outcome.err) == (128 + stop, False), outcome.err
    assert_all_end([doom])
    wait_until(
        lambda: not any(Path("/dev/shm").glob(f"ViZDoom*{instance}")) and not folder.exists(), seconds=20
    )


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("match --team jude,native --engine doom", "native: in Doom only the companion can be a bot of ours"),
        ("match --team doombot --engine doom", "cannot be the companion"),
        ("match --team jude,doombot", "doombot: is no bot of the arena"),
        ("evolve quick --set opponents=doombot", "doombot: is no bot of the arena"),
        (
            "match --team jude --engine doom --set radius=9",
            "--set radius=9: the engine doom plays a deathmatch by its own",
        ),
        ("match --team jude --engine doom --game unreal", "--game: the engine doom"),
        ("match --team jude --engine doom --scenario level", "--scenario: the engine doom"),
        ("match --team jude --engine doom --record a.json", "leaves no recording"),
        (f"match --team jude --engine doom --against {'doombot,' * 7}", "room for 8 players, not 9"),
        ("match --team dda --engine doom", "sets its own firepower"),
        ("match --team jude --engine quake", "--engine: unknown engine 'quake'"),
        ("compare jude idle --engine doom --metric friendly_hits", "this engine does not tell it"),
    ],
)
def test_what_doom_cannot_play_is_refused(words, told):
    assert told in refusal(*words.split())
