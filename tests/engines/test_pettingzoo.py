import copy
import json
import pickle
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test

import neuroevo
from commandline import neuroevo as command
from neuroevo.storage.recording import read_recording

POLICY = """
import numpy as np

def policy(inputs):
    return np.array([1, np.sign(inputs[48] - 0.6), 4 * (inputs[12] - inputs[2]), inputs[23] + inputs[24], 0])

class Trained:
    def decide(self, view):
        forward, right, turn, shoot, jump = policy(view.sensors.astype("float32")).clip(-1, 1)
        return view.act.drive(forward=forward, right=right, turn=turn, shoot=shoot, jump=jump)
"""


def episode(env, seed, choose):
    observations, _ = env.reset(seed=seed)
    steps = []
    while env.agents:
        assert all(env.observation_space(name).contains(seen) for name, seen in observations.items())
        observations, rewards, _, _, infos = env.step(
            {name: choose(seen) for name, seen in observations.items()}
        )
        steps.append(([seen.tolist() for seen in observations.values()], rewards))
    return steps, infos


@pytest.mark.filterwarnings("error::UserWarning")
def test_pettingzoos_own_checks_pass():
    parallel_api_test(neuroevo.parallel_env([None, None], [None, "native"], seconds=20), num_cycles=300)


def test_a_seed_decides_whole_episodes():
    def episodes(seed):
        env, chance = (
            neuroevo.parallel_env([None, "jude"], ["native", None], seconds=40),
            np.random.default_rng(0),
        )
        return [episode(env, each, lambda _: chance.uniform(-1, 1, 5)) for each in (seed, None)]

    first, second = episodes(3)
    assert [first, second] == episodes(3) != episodes(4)
    assert (first != second, len(first[0])) == (True, 400)
    assert all(rewards["team_0"] == -rewards["against_1"] for _, rewards in first[0])


def test_a_policy_plays_the_same_match_as_a_learner_and_as_a_bot(tmp_path):
    (tmp_path / "trained.py").write_text(POLICY)
    exec(POLICY, scope := {})
    steps, infos = episode(neuroevo.parallel_env(), 5, scope["policy"])
    played = json.loads(
        command("match", "--team", f"{tmp_path}/trained.py:Trained,native", "--seed", 5, "--json").out
    )
    metrics = infos["team_0"]["metrics"]
    assert sum(rewards["team_0"] for _, rewards in steps) == played["score"][0] - played["score"][1]
    assert metrics["deaths"] == played["agents"][0]["deaths"] > 0
    assert metrics["damage_dealt"] == pytest.approx(
        sum(each["damage_dealt"] for each in played["agents"][:2]), abs=0.02
    )


def test_the_docs_examples_run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    docs = (Path(__file__).parents[2] / "docs/learners.md").read_text("utf-8")
    exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", docs)), {})
    assert len([float(each) for each in capsys.readouterr().out.split()]) == 2
    assert neuroevo.match(["clone.toml", "policy.toml"])[0]["agents"][0]["damage_dealt"] > 0


def test_bad_actions_and_teams_are_refused():
    env = neuroevo.parallel_env()
    env.reset(seed=0)
    with pytest.raises(ValueError, match="5 finite numbers"):
        env.step({"team_0": [0, 0, np.nan, 0, 0]})
    for action in ["a"] * 5, {"forward": 1}, [0, 0, [0, 0], 0, 0]:
        with pytest.raises(neuroevo.InputError, match="5 finite numbers"):
            env.step({"team_0": action})
    for actions in {"agent_0": np.zeros(5)}, np.zeros(5):
        with pytest.raises(neuroevo.InputError, match="keys are among team_0"):
            env.step(actions)
    with pytest.raises(neuroevo.InputError, match="not of teams"):
        neuroevo.parallel_env(opponents=[["jude", "ethan"]])
    with pytest.raises(neuroevo.InputError, match="no place is left"):
        neuroevo.parallel_env(["jude"])


def test_what_is_left_out_comes_from_the_mode():
    def begun(**given):
        env = neuroevo.parallel_env(mode="coop", **given)
        bots = env.reset(seed=0)[1]["team_0"]["bots"]
        env.step({})
        return bots, env.state()[-2]  # the share of the time that is gone

    assert begun() == begun(team=None, against=None, seconds=None) != begun(seconds=120)
    assert begun(map=None, maps=["foundry"]) == begun()


def wandering(env, steps, seed=0):
    chance = np.random.default_rng(seed)
    return [
        env.step({name: chance.uniform(-1, 1, 5) for name in env.agents})[0]["team_0"].tolist()
        for _ in range(steps)
    ]


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="SuperSuit has no wheels for this Python")
@pytest.mark.parametrize("processes", [0, 8])
def test_eight_vectorised_copies_play_eight_matches_and_repeat_from_one_seed(processes):
    import supersuit

    def courses(seed):
        env = neuroevo.parallel_env(seconds=4, render_mode=None)
        env.reset(seed=0)  # as tutorials do before they wrap it
        eight = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(env), 8, processes)
        eight.reset(seed=seed)
        seen = np.array([eight.step(np.full((8, 5), 0.4, np.float32))[0] for _ in range(80)])
        eight.close()
        return [{episode[:, place].tobytes() for place in range(8)} for episode in (seen[:39], seen[40:])]

    seeded = courses(np.uint32(7))
    assert [len(each) for each in seeded + courses(None)] == [8] * 4
    assert seeded == courses(7) != courses(100)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_of_a_used_environment_ends_its_episode_alike_and_then_plays_others(clone):
    env = neuroevo.parallel_env(seconds=20, render_mode="rgb_array")
    env.reset(seed=np.uint32(2**32 - 1))
    wandering(env, 60)
    twin = clone(env)
    assert wandering(twin, 140) == wandering(env, 140)
    assert len({each.reset()[1]["team_0"]["seed"] for each in (env, twin, clone(twin))}) == 3


def test_a_seed_draws_from_each_pool_and_a_policy_plays_that_match_again_as_a_bot(tmp_path):
    pools = {"maps": ["chasm", "generated-3"], "partners": ["rusher", "jude"], "opponents": ["ethan", "idle"]}
    env = neuroevo.parallel_env(**pools, seconds=30, metrics="average(health)")
    casts = [env.reset(seed=seed)[1]["team_0"] for seed in range(60)]
    assert len({(each["map"], *each["bots"]) for each in casts}) == 8

    (tmp_path / "trained.py").write_text(POLICY)
    exec(POLICY, scope := {})
    final = episode(env, 4, scope["policy"])[1]["team_0"]
    team = [f"{tmp_path}/trained.py:Trained", final["bots"][1]]
    (played,) = neuroevo.match(team, final["bots"][2:], map=final["map"], seed=final["seed"], seconds=30)
    dealt = sum(each["damage_dealt"] for each in played["agents"][:2])
    assert final["metrics"]["damage_dealt"] == pytest.approx(dealt, abs=0.02) != 0
    assert 0 < final["metrics"]["average(health)"] < 200


def test_chosen_sensors_are_what_a_python_bot_senses(tmp_path):
    (tmp_path / "noting.py").write_text(f"""
class Noting:
    def decide(self, view):
        with open({str(tmp_path / "seen")!r}, "a") as file:
            print(*view.sense(groups=["motion", "walls"], rays=4, expressions=["time"]), file=file)
        return view.act.drive(forward=1, turn=0.25)
""")
    neuroevo.match([f"{tmp_path}/noting.py:Noting", "native"], seconds=3)
    sensors = {"groups": ["motion", "walls"], "rays": 4, "expressions": ["time"]}
    env = neuroevo.parallel_env(seconds=3, sensors=sensors)
    steps, _ = episode(env, 0, lambda _: [1, 0, 0.25, 0, 0])
    assert np.allclose([seen[0] for seen, _ in steps[:-1]], np.loadtxt(tmp_path / "seen")[1:], atol=1e-6)
    assert (len(env.observation_names), env.observation_names[-1]) == (11, "(time)")


def test_drawing_changes_no_match_and_shows_the_bodies_where_the_state_has_them():
    plain, drawn = (neuroevo.parallel_env(seconds=20, render_mode=mode) for mode in (None, "rgb_array"))
    plain.reset(seed=1), drawn.reset(seed=1)
    first = drawn.render()
    assert wandering(plain, 30) == wandering(drawn, 30)
    picture, state = drawn.render(), drawn.state()
    assert (picture.shape, picture.dtype, (picture != first).any()) == ((704, 800, 3), np.uint8, True)
    assert drawn.state_space.contains(state) and state[-2] == pytest.approx(3 / 20)
    _, across = np.nonzero((picture[60:-60] == (0, 114, 178)).all(axis=2))  # the companion's blue
    assert np.median(across) / 800 == pytest.approx(state[1], abs=0.04)
    with pytest.raises(RuntimeError, match="render_mode"):
        plain.render()


@pytest.mark.filterwarnings("ignore:.*non-interactive")
def test_a_person_is_shown_each_step():
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    env = neuroevo.parallel_env(render_mode="human")
    env.reset(seed=0)
    before = plt.figure("neuroevo").images[0].get_array()
    wandering(env, 2)
    assert (plt.figure("neuroevo").images[0].get_array() != before).any()
    plt.close("all")


YARD = """
size = [1600, 600]
spawn = [{ at = [100, 100] }, { at = [1500, 500] }]
base = [{ at = [200, 300] }, { at = [1400, 300] }]
item = []
"""
RAIDING = """
def policy(seen):
    goal = "base" if seen["carrying"] else "their_flag"
    turn = seen["mate_attacks"] + seen["order_right"] / 9
    return [seen[f"{goal}_ahead"], seen[f"{goal}_right"], turn, 0, 0]

class Trained:
    def decide(self, view):
        seen = dict(zip(NAMES, view.sense(GROUPS).astype("float32")))
        return view.act.drive(**dict(zip(["forward", "right", "turn"], policy(seen))))
"""


@pytest.mark.filterwarnings("error::UserWarning")
def test_with_flags_it_has_bots_and_inputs_for_them_and_passes_pettingzoos_checks():
    env = neuroevo.parallel_env(mode="ctf", seconds=5)
    parallel_api_test(env, num_cycles=60)
    assert env.reset(seed=0)[1]["team_0"]["bots"] == ["learner", "runner", "runner", "keeper"]
    named = neuroevo.parallel_env((None, "native"), ("native", "native"), mode="ctf")
    assert named.reset(seed=0)[1]["team_0"]["bots"] == ["learner", "native", "native", "native"]
    assert {"carrying", "their_flag_ahead", *neuroevo.parallel_env().observation_names} < {
        *env.observation_names
    }
    with pytest.raises(neuroevo.InputError, match="mode: unknown mode 'flag'"):
        neuroevo.parallel_env(mode="flag")


def test_a_learner_hears_orders_is_paid_for_captures_and_plays_that_match_again_as_a_bot(tmp_path):
    (level := tmp_path / "yard.toml").write_text(YARD)
    (boss := tmp_path / "boss.toml").write_text('[[rule]]\nwhen = "time > 2"\ndo = "order_hold"')
    groups, match = (
        ["flags", "flag_bearings", "orders", "calls"],
        {"map": level, "seconds": 20, "mode": "ctf"},
    )
    env = neuroevo.parallel_env([None, boss], ["idle"], sensors=groups, **match)
    names, states = env.observation_names, []
    (tmp_path / "trained.py").write_text(f"NAMES, GROUPS = {names}, {groups}\n{RAIDING}")
    exec(RAIDING, scope := {})

    def choose(seen):
        states.append(env.state())
        return scope["policy"](dict(zip(names, seen, strict=True)))

    steps, infos = episode(env, 1, choose)
    held = [seen[0][names.index("ordered_to_hold")] for seen, _ in steps]
    assert held == [0] * 21 + [1] * 179
    metrics, rewards = infos["team_0"]["metrics"], [each["team_0"] for _, each in steps]
    assert sum(rewards) == rewards.count(1) == metrics["captures"] > 1
    assert 0 < metrics["obedience"] < 1

    assert env.state_space.contains(states[0])
    carried = next(state for state in states if state[-2] == 1)
    assert (carried[-4:-2] == carried[1:3]).all()
    assert sorted([carried[-12], carried[-6]]) == [200 / 1600, 1400 / 1600]

    recording = tmp_path / "again.json"
    (played,) = neuroevo.match(
        [f"{tmp_path}/trained.py:Trained", boss], ["idle"], seed=1, record=recording, **match
    )
    track = read_recording(recording).agents[0].track
    assert played["score"] == [sum(rewards), 0]
    assert (track.x[-1], track.y[-1]) == pytest.approx(env.state()[1:3] * (1600, 600), abs=1)


def test_the_picture_shows_their_flag_where_the_state_has_it(tmp_path):
    (level := tmp_path / "yard.toml").write_text(YARD)
    env = neuroevo.parallel_env([None], ["idle"], map=level, mode="ctf", render_mode="rgb_array")
    env.reset(seed=0)
    env.step({})
    middle = env.render()[310:360]  # the bodies are above and below
    _, across = np.nonzero((middle == (213, 94, 0)).all(axis=2))  # the opponents' vermilion
    assert np.median(across) / 800 == pytest.approx(env.state()[-4], abs=0.04)
