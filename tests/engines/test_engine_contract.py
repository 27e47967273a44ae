"""What every engine must do. A small one stands beside those that ship, so that this is not Doom's habits."""

import math
import pickle
import random
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import neuroevo as package
from arena import (
    METRICS,
    Bot,
    Glimpse,
    InputError,
    Intent,
    Match,
    Setup,
    bake,
    blank,
    intend,
    layout,
    mirror,
    play,
)
from neuroevo.config.bots import load_bot
from neuroevo.config.game import load_game
from neuroevo.engines.registry import ENGINES, engine_named
from neuroevo.levels.map_reader import load_map
from staging import bot

HALL = "size = [3000, 1000]\nspawn = [{ at = [100, 500] }, { at = [100, 900] }]\nitem = []\n"
DUMMY = Bot("dummy", engine="practice")


@dataclass(frozen=True)
class Practice:
    """The companion walks through walls, and loses health by luck. The others stand on spawns."""

    name: str = "practice"
    game: str = "unreal"
    own_bot: Bot = DUMMY
    unmeasured: tuple[str, ...] = ("hits",)
    packages: tuple[str, ...] = ()

    def check(self, setup):
        if setup.team[0] == DUMMY:
            raise InputError("dummy: cannot be the companion.")

    def play(self, match, on_view=None):
        rules, spawns = match.setup.rules, match.setup.map.tables["spawns"].tolist()
        glimpses, intent = np.zeros(len(match.agents), layout(Glimpse)), blank(Intent)
        for index in range(len(glimpses)):
            glimpses[index] = *spawns[index % len(spawns)], 1, 0, rules.spawn_health, 0, False, 0, False
        luck, companion = random.Random(int(match.world.tally.seed)), glimpses[0]
        mirror(match.state, glimpses)
        while not match.over:
            intend(match.state, intent)
            companion["x"] += intent.move_x * rules.run_speed / rules.tick_rate
            companion["y"] += intent.move_y * rules.run_speed / rules.tick_rate
            companion["health"] -= luck.random() / 10
            mirror(match.state, glimpses)
            if on_view:
                on_view(np.full((48, 64, 3), 255 * (np.arange(64) < match.world.tick)[:, None], np.uint8))


@pytest.fixture(params=[*ENGINES, Practice.name])
def engine(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(ENGINES, Practice.name, Practice())
    return engine_named(request.param)


def setup_in(engine, companion, level="foundry", seconds=5):
    rules, own = load_game(engine.game), engine.own_bot
    baked = bake(load_map(level, rules=rules), rules.radius)
    return Setup(baked, (companion, own), (own, own), rules, seconds, engine=engine)


def test_it_travels_to_a_worker_and_names_real_things(engine):
    assert pickle.loads(pickle.dumps(engine)) == engine
    assert engine.own_bot.engine == engine.name
    assert set(engine.unmeasured) <= METRICS.keys()


def test_it_accepts_one_of_our_bots_among_its_own_but_not_its_own_as_the_companion(engine):
    engine.check(setup_in(engine, load_bot("jude")))
    with pytest.raises(InputError, match=engine.own_bot.name):
        engine.check(setup_in(engine, engine.own_bot))


def test_a_seed_gives_one_whole_match_whether_or_not_it_is_filmed(engine):
    setup, views = setup_in(engine, load_bot("jude")), []
    plain, other = play(setup, [1, 2])
    engine.play(filmed := Match(setup, 1), lambda view: views.append((view.shape[2], view.dtype)))
    assert filmed.over
    assert filmed.tallies[0] == plain
    assert plain["agents"].tobytes() != other["agents"].tobytes()
    assert views == [(3, np.uint8)] * round(setup.seconds * setup.rules.tick_rate)


def test_the_companion_goes_where_it_means_to(engine):
    Path("hall.toml").write_text(HALL)
    companion = bot("go_to(x=1500, y=200, within=60)")
    match = Match(replace(setup_in(engine, companion, "hall.toml"), team=(companion,), against=()), 0)
    engine.play(match)
    assert math.dist((match.agents[0].x, match.agents[0].y), (1500, 200)) < 150


def test_its_name_is_all_that_match_and_replay_need(engine):
    (report,) = package.match("jude", engine=engine.name, seconds=1, workers=1)
    assert [agent["bot"] for agent in report["agents"]] == ["jude", *[engine.own_bot.name] * 3]
    one = Image.open(package.replay("jude", engine=engine.name, seconds=1).save("one.png"))
    both = Image.open(package.replay("jude", "idle", engine=engine.name, seconds=1).save("both.png"))
    assert both.size == (2 * one.width, one.height)
    assert np.asarray(both)[one.height // 2 :].std() > 10, "the views should show something"
