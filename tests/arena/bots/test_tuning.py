"""The numbers that a bot file lets evolution tune."""

import pytest

from arena.errors import InputError
from neuroevo.config.bot_family import write_bot
from neuroevo.config.bots import load_bot
from staging import ABSENT, acting_rule, at, stage, wait

RULES = """
[[rule]]
name = "follow"
when = "health > least"
do = "follow(distance=near)"

[[rule]]
do = "wait"
"""
TUNED = "let = { near = 200, least = 50 }\ntune = { near = [100, 600], least = [-10, 100] }"


@pytest.fixture
def load(tmp_path):
    def loaded(text, name="mine", rules=RULES):
        (tmp_path / f"{name}.toml").write_text(text + rules)
        return load_bot(str(tmp_path / f"{name}.toml"))

    return loaded


@pytest.mark.parametrize(
    ("numbers", "rule", "x"),
    [(None, "follow", 2800), ([500, -1e-7], "follow", 2500), ([500, 70.5], "wait", 2000)],
)
def test_tuned_numbers_reach_conditions_and_actions(load, numbers, rule, x):
    tuned = load(TUNED).with_numbers(numbers) if numbers else load(TUNED)
    match = stage([at(2000, 2000, bot=tuned, health=70), at(3000, 2000)], [ABSENT])
    wait(match, 4)
    assert (acting_rule(match), match.agents[0].x) == (rule, pytest.approx(x, abs=90))


def test_tuned_numbers_are_saved_exactly(load, tmp_path):
    tuned = load(TUNED).with_numbers([1000 / 3, -1e-7])
    write_bot(tmp_path / "mine.toml", tuned)
    assert load_bot(str(tmp_path / "mine.toml")) == tuned
    assert tuned.numbers == [1000 / 3, -1e-7]


@pytest.mark.parametrize(
    ("text", "rules"), [('extends = "parent.toml"', ""), ("", '\n[[rule]]\nuse = "parent.toml"')]
)
def test_ranges_are_inherited_and_can_be_changed(load, text, rules):
    load(TUNED, "parent")
    child = load(f"tune.near = [150, 250]\n{text}", rules=rules)
    assert child.ranges == (("near", 150, 250), ("least", -10, 100))


@pytest.mark.parametrize(
    ("tune", "message"),
    [
        ("far = [0, 9]", "tune.far: give it its starting value too, as in let.far = 0"),
        ("near = [300, 100]", "tune.near: should be [low, high]"),
        ("near = [200, 200]", "tune.near: should be [low, high]"),
        ("near = [0, 100]", "tune.near: should be [low, high]"),
        ("sum = [0, 900]", "tune.sum: should be [low, high], around a number"),
        ("near = [-5, 300]", "tune.near: distance should be from 0 to 100000, not -5"),
        ("near = [0, 1e9]", "tune.near: distance should be from 0"),
        ("near = [0, inf]", "tune.near"),
        ("near = [nan, 300]", "tune.near"),
        ("near = [100]", "tune.near"),
        ("near = [100, 200, 300]", "tune.near"),
        ("near = 100", "tune.near"),
        ('near = ["low", "high"]', "tune.near"),
    ],
)
def test_bad_ranges_are_refused(load, tune, message):
    with pytest.raises(InputError) as refusal:
        load(f'let = {{ near = 200, least = 50, sum = "near + 1" }}\ntune.{tune}')
    assert message in str(refusal.value)
