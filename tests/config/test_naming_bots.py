"""The ways to name a bot, a population or a network, in the forms that files and folders really have."""

import shutil
from pathlib import Path

import pytest

from arena import MAX_RULES
from commandline import refusal
from neuroevo.config.bots import load_bot, population_named
from neuroevo.config.scenario import load_scenario
from staging import FAR_AWAY, at, stage, wait

FIXTURES = Path(__file__).parents[1] / "fixtures"
APPLE_DOUBLE = "\0\5\x16\7"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(FIXTURES / "current/run", "run")


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return name


def names(population):
    return [bot.name for bot in population_named(population)]


def test_a_network_is_named_as_any_other_path_is():
    bot = load_bot(write("mine.toml", "extends = 'ethan'\nnetwork = 'run\\champion.json'"))
    assert bot.network.nodes == load_bot("run").network.nodes
    write("long.toml", f"extends = 'ethan'\nnetwork = '{'a' * 300}.json'")
    assert "line 2, network: there is no file" in refusal("bots", "long.toml")


def test_a_scenarios_python_bot_has_the_network_that_it_names():
    write("mine.py", "class Mine:\n    network = 'hybrid'\n    def decide(self, view): ...\n")
    shutil.copy("run/champion.json", "mine.json")
    approved = load_bot("mine.py:Mine")
    text = "map = 'foundry'\nplayers = ['mine.py:Mine']\ncompanion_at = [200, 200]\nplayer_at = [300, 200]"
    (player,) = load_scenario(write("mission.toml", text)).partners
    assert player.network == approved.network == load_bot("hybrid").network


def test_hidden_files_are_no_part_of_a_folder():
    write("mine/one.toml", "extends = 'jude'")
    shutil.copy(FIXTURES / "history-1.json", "mine/past.json")
    write("mine/._one.toml", APPLE_DOUBLE)
    write("mine/._past.json", APPLE_DOUBLE)
    assert names("mine") == ["mine/one"]
    assert load_bot("mimic:mine") == load_bot("mimic:mine/past.json")


def test_a_folder_of_runs_may_hold_a_link_to_one_elsewhere():
    write("far/group/group.json", '{"members": ["first"]}')
    Path("far/group/first").symlink_to(Path("run").absolute())
    assert names("far/group") == ["group/first"]


def test_all_of_a_runs_leaders_are_those_of_its_generations():
    assert population_named("run@all") == (load_bot("run@1"), load_bot("run@2"))


@pytest.mark.parametrize("header", ["Generation", "g" * 200_000], ids=["renamed", "huge"])
def test_a_log_with_another_header_is_damaged(header):
    log = Path("run/generations.csv")
    log.write_text(log.read_text().replace("generation", header))
    assert "generations.csv, row 2: is not as the run wrote it" in refusal("bots", "run@2")


@pytest.mark.parametrize(("terms", "rules"), [(0, MAX_RULES // 2), (33, 1)])
def test_two_bots_that_are_joined_keep_the_limits_of_one(terms, rules):
    lets = "".join(f"let.n{number} = 1\n" for number in range(terms))
    write("big.toml", lets + "[[rule]]\ndo = 'tour'\n" * rules)
    assert "big and big together pass the limit" in refusal("match", "--team", "big then big")


def test_the_first_bots_name_for_a_number_hides_no_fact_from_the_second(tmp_path):
    first, second = tmp_path / "first.toml", tmp_path / "second.toml"
    first.write_text('let.health = 5\n[[rule]]\nwhen = "health < 9"\ndo = "tour"')
    second.write_text('[[rule]]\nwhen = "health > 50"\ndo = "wait"')
    match = stage([at(1000, 1000, bot=load_bot(f"{first} then {second} at 1"))], [FAR_AWAY])
    wait(match, 0.5)
    assert match.doing(0) == "tour"
    wait(match, 1.5)
    assert match.doing(0) == "wait"
