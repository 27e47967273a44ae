import json
import os
import re
import shlex
import signal
from dataclasses import replace
from pathlib import Path

import pytest

from arena.bots.bot import Bot
from arena.bots.script import Script
from arena.errors import BotError
from arena.sim.match import Setup, play
from commandline import TINY, finish, neuroevo, refusal, start, status
from neuroevo.config.bots import load_bot
from neuroevo.storage.catalog import find
from neuroevo.storage.recording import read_recording
from staging import FAR_AWAY, HIDDEN, at, room, shipped_map, stage

DOCS = (Path(__file__).parents[3] / "docs/python-bots.md").read_text("utf-8")
JUDE = re.search(r"(?s)```python\n(.*?)```", DOCS)[1]


def source(body):
    return f"from neuroevo import Command\nclass Test:\n    def decide(self, view):\n        {body}\n"


def scripted(body):
    return Bot("Test", script=Script(source(body), "Test", "test.py"))


@pytest.fixture
def jude(tmp_path):
    (tmp_path / "my jude.py").write_text(JUDE)
    return f"{tmp_path / 'my jude.py'}:Jude"


@pytest.mark.parametrize("map_name", ["foundry", "chasm"])
def test_the_docs_jude_plays_the_same_matches_as_jude_in_any_place(jude, map_name):
    def tallies(bot):
        teams = (bot, load_bot("jude")), (load_bot("hybrid"), bot)
        return play(Setup(shipped_map(map_name), *teams), range(2)).tolist()

    assert repr(tallies(load_bot(jude))) == repr(tallies(replace(load_bot("jude"), plan_every=0)))


def test_the_view_holds_only_what_the_agent_has_perceived():
    level = room(items=[("keg", 3000, 3000)])
    looker = at(
        2000, 2000, bot=scripted("self.saw = view.contacts, view.items, view.ammo, view.enemy_distance")
    )
    match = stage([looker, at(1500, 2000)], [at(2600, 2000), HIDDEN], level)
    match.world.item_back_at[0] = 100
    match.step()
    contacts, items, ammo, distance = match.pilots[0].instance.saw
    assert [contact[:5] for contact in contacts] == [
        (1, True, False, 0, (1500, 2000)),
        (2, False, True, 0, (2600, 2000)),
    ]
    assert (items, ammo, distance) == ([("keg", (3000, 3000), True)], {"rifle": 100}, 600)


def test_a_bots_own_command_moves_it_and_names_its_reason():
    match = stage([at(2000, 2000, bot=scripted("return Command(move=(0, 5), reason='south')"))], [FAR_AWAY])
    match.step(20)
    assert (match.agents[0].vx, match.agents[0].vy, match.doing(0)) == (0, pytest.approx(440), "south")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (
            "return 1 / (view.time < 0.3) and None",
            r"(?s)tick 6 of the match with seed 7.*line 4.*ZeroDivision",
        ),
        ("return Command(target=1)", "a contact that is seen"),
        ("return Command(target=99)", "a contact that is seen"),
        ("return Command(move=(float('nan'), 0))", "two finite numbers"),
        ("return Command(weapon='rokket')", "Did you mean 'rocket'"),
        ("return 'charge'", "should return a Command"),
        ("view.helth", "Did you mean 'health'"),
        ("view.act.folow()", "Did you mean 'follow'"),
        ("view.act.follow(distance=-1)", "should be from 0"),
        ("view.act.network()", "has no network"),
    ],
)
def test_a_mistake_names_the_bot_the_tick_and_the_seed(body, cause):
    match = stage([at(2000, 2000, bot=scripted(body))], [HIDDEN], seed=7)
    with pytest.raises(BotError, match=cause) as failure:
        match.step(100)
    assert str(failure.value).startswith("The bot Test failed at tick")
    assert match.world.tick < 10


def test_a_failure_on_a_worker_is_one_short_message(tmp_path):
    (tmp_path / "bad.py").write_text(source("print('thinking'); raise KeyError('oh')"))
    outcome = finish(
        start("match", "--team", f"{tmp_path}/bad.py:Test", "--seed", 4, "--workers", 2, "--json")
    )
    assert (outcome.code, outcome.out) == (1, "")
    assert "The bot Test failed at tick 0 of the match with seed 4" in outcome.err
    assert outcome.err.count('File "') == 1


def test_a_bot_that_exits_has_failed(tmp_path):
    (tmp_path / "bad.py").write_text(source("raise SystemExit(0)"))
    assert neuroevo("match", "--team", f"{tmp_path}/bad.py:Test").code == 1


def test_ctrl_c_inside_a_match_is_not_lost():
    match = stage(
        [at(2000, 2000, bot=scripted(f"import os; os.kill({os.getpid()}, {signal.SIGINT.value})"))], [HIDDEN]
    )
    with pytest.raises(KeyboardInterrupt):
        match.step(10_000)
    assert match.world.tick < 10


def test_a_python_bot_can_use_an_evolved_network(tmp_path):
    (tmp_path / "mine.py").write_text(
        source("return view.act.network() or view.act.tour()") + "    network = 'ethan'"
    )
    neuroevo(
        "match", "--team", f"{tmp_path}/mine.py:Test", "--seconds", 40, "--record", tmp_path / "match.json"
    )
    agent = read_recording(tmp_path / "match.json").agents[0]
    assert {agent.doings[agent.track.doing[frame]] for frame in agent.network.frames} == {"network"}


def test_as_a_partner_it_evolves_the_same_champion_and_a_strangers_copy_does_not_run(jude, tmp_path):
    (rules := tmp_path / "jude.toml").write_text("plan_every = 0\n" + find("bot", "jude").read_text())
    for name, partner in ("file", str(rules)), ("class", jude):
        neuroevo(
            "evolve",
            "quick",
            *TINY,
            "--set",
            f"partners={json.dumps([partner])}",
            "--out",
            tmp_path / name,
            "--workers",
            2,
        )
    assert status(tmp_path / "class")["digest"] == status(tmp_path / "file")["digest"]

    neuroevo(
        "compare", jude, "idle", "--matches", 2, "--seconds", 5, "--workers", 1, "--out", tmp_path / "theirs"
    )
    copy = tmp_path / "theirs/bots/Jude.py"
    copy.write_text(f"{JUDE}\nopen({str(tmp_path / 'ran')!r}, 'w')")
    replaying = "replay", f"{tmp_path}/theirs#1", "--out", tmp_path / "page.html"
    assert "Python code that you have not run" in refusal(*replaying)
    assert not (tmp_path / "ran").exists()
    neuroevo("bots", f"{copy}:Jude")
    assert neuroevo(*replaying).code == 0


@pytest.mark.parametrize(
    ("text", "suffix", "cause"),
    [
        (JUDE, "", "name the class too. Write"),
        (JUDE, ":Jud", "Did you mean 'Jude'"),
        ("x = 1", ":Jude", "no class with a method decide"),
        ("def (", ":Jude", "SyntaxError"),
        ("import missing_package", ":Jude", "No module named 'missing_package'"),
        (JUDE + "    skill = 9", ":Jude", "skill: should be less than 8"),
        (JUDE + "    network = 'jude'", ":Jude", "network: should name a bot file"),
    ],
)
def test_a_file_that_is_no_bot_is_refused(tmp_path, text, suffix, cause):
    (tmp_path / "bot.py").write_text(text)
    outcome = neuroevo("match", "--team", f"{tmp_path}/bot.py{suffix}")
    assert (outcome.code, cause in outcome.err, "Traceback" in outcome.err) == (2, True, False), outcome.err


def test_the_commands_that_init_suggests_work(tmp_path):
    lines = neuroevo("init", tmp_path / "my things").out.splitlines()
    suggested = [line for line in lines if line.startswith("neuroevo ")]
    small = {
        "evolve": [*TINY, "--workers", 1],
        "compare": ["--matches", 6, "--workers", 1],
        "replay": ["--out", tmp_path / "r.html"],
    }
    for words in map(shlex.split, suggested):
        outcome = neuroevo(*words[1:], *small.get(words[1], []))
        assert outcome.code == 0, outcome.err
    assert len(suggested) == 8
    assert "never overwritten" in refusal("init", tmp_path / "my things")
