"""`orders = true`, and the other ways to give a bot the rules for orders."""

from pathlib import Path

import pytest

import neuroevo
from commandline import refusal
from neuroevo.config.bot_family import write_bot
from neuroevo.config.bots import load_bot

CASES = Path(__file__).parents[1] / "fixtures" / "manners"
UTILITY = (
    'choose = "utility"\n[[rule]]\ndo = "skirmish"\nscore = "2"\n[[rule]]\ndo = "collect"\nscore = "1"\n'
)
OBEDIENT = '[[rule]]\nuse = "obedient"\n'


def obedience(*bots):
    alike = {"partners": "captain", "maps": "foundry", "seconds": 60, "workers": 1}
    found = neuroevo.compare(*bots, matches=4, metrics="obedience", **alike)
    return [row["mean"] for row in found.means.where(subset="all")]


@pytest.mark.parametrize(
    "text",
    [
        'orders = true\n[[rule]]\ndo = "tour"\n',
        f"orders = true\n{UTILITY}",
        'orders = true\nextends = "jude"\n',
        'orders = true\nextends = "utility"\n',
        'orders = true\nextends = "wingman"\n',
        f'extends = "duellist"\n{OBEDIENT}',
        f'extends = "utility"\n{OBEDIENT}',
        UTILITY + OBEDIENT,
        (CASES / "obedient-by-extends.toml").read_text(),
        (CASES / "obedient-by-utility.toml").read_text(),
    ],
)
def test_any_bot_can_take_orders_and_still_does_when_it_is_saved(text, tmp_path):
    (path := tmp_path / "soldier.toml").write_text(text)
    soldier = load_bot(str(path))
    write_bot(saved := tmp_path / "saved.toml", soldier)
    assert load_bot(str(saved)).root == soldier.root
    assert soldier.root.labels().count("obey") == 1
    assert min(obedience(path, saved)) > 0.9


@pytest.mark.parametrize("name", ["wingman", "companion", "sidekick", "hybrid", "ace", "raider", "king"])
def test_the_shipped_companions_take_orders(name):
    assert load_bot(name).obeys


def test_a_bot_that_takes_no_orders_has_no_obedience(tmp_path, caplog):
    (deaf := tmp_path / "deaf.toml").write_text('extends = "wingman"\norders = false\n')
    assert obedience(deaf, "jude") == [None, None]
    assert "Put orders = true in the file of deaf, jude" in caplog.text
    words = "--set", "partners=captain", "--set", "objectives=[net_score, obedience >= 0.9]"
    assert "takes no orders" in refusal("evolve", "ethan", *words, "--out", tmp_path / "run")


def test_any_other_rule_under_utility_still_needs_a_score(tmp_path):
    (path := tmp_path / "bot.toml").write_text(UTILITY + '[[rule]]\nuse = "duellist"\n')
    assert "needs a score" in refusal("bots", path)
