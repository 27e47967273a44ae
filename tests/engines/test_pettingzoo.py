import json
import re
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test

import neuroevo
from commandline import neuroevo as command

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


def test_the_docs_example_runs(capsys):
    docs = (Path(__file__).parents[2] / "docs/python-bots.md").read_text("utf-8")
    exec(re.findall(r"(?s)```python\n(.*?)```", docs)[1], {})
    assert float(capsys.readouterr().out).is_integer()


def test_bad_actions_and_teams_are_refused():
    env = neuroevo.parallel_env()
    env.reset(seed=0)
    with pytest.raises(ValueError, match="5 finite numbers"):
        env.step({"team_0": [0, 0, np.nan, 0, 0]})
    with pytest.raises(neuroevo.InputError, match="no place is left"):
        neuroevo.parallel_env(["jude"])
