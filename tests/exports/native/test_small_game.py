"""A bot follows and fights in a game that shares nothing with the arena but the header."""

import json
import shutil
import subprocess
from pathlib import Path
from statistics import mean

import pytest

import neuroevo

SOURCE = Path(__file__).with_name("small_game.c")
SEEDS = range(1, 6)

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler named cc")


def play(folder, *options):
    return [
        json.loads(subprocess.check_output([folder / "a.out", str(seed), *options], timeout=60))
        for seed in SEEDS
    ]


# Over 100 seeds, wingman is near for 0.95 of the time, jude, who chases monsters, for 0.57, and the control
# for 0.11. Each bot gets about 10 kills a game, and at least 5.
@pytest.mark.parametrize(("bot", "least_near"), [("wingman", 0.75), ("jude", 0.35)])
def test_the_companion_follows_and_fights(bot, least_near, tmp_path):
    folder = tmp_path / bot
    neuroevo.export(bot, folder, native=True, map=SOURCE.with_suffix(".toml"))
    build = ["cc", "-Wall", "-Wextra", "-Werror", SOURCE, "-I.", "-L.", "-lneuroevo_bot", "-lm"]
    subprocess.run(build, cwd=folder, check=True)

    games, controls = play(folder), play(folder, "still")

    assert all(game["errors"] == 0 for game in games + controls)
    assert all(game["travelled"] == game["kills"] == 0 for game in controls)
    near = mean(game["near"] for game in games)
    assert near > least_near
    assert near > 2.5 * mean(game["near"] for game in controls)
    assert min(game["kills"] for game in games) >= 3
    assert mean(game["kills"] for game in games) >= 7
