import itertools
import json

import numpy as np
import pytest
from gymnasium import Env
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

import neuroevo
from neuroevo.config.bots import load_bot


def play_out(env, seed, policy):
    """The rewards of each row's first match, and what it was told at the end."""
    observations, info = env.reset(seed=seed)
    total, steps = 0, 0
    while "final_info" not in info:
        assert env.observation_space.contains(observations)
        observations, rewards, _, _, info = env.step(policy(observations, info))
        total, steps = total + rewards, steps + 1
    return total, info["final_info"], steps


def random_layers(env, seed=0, hidden=(12,)):
    rng, sizes = np.random.default_rng(seed), [len(env.observation_names), *hidden, len(env.action_names)]
    return [
        (rng.normal(size=pair) / pair[0] ** 0.5, rng.normal(size=pair[1]) / 3)
        for pair in itertools.pairwise(sizes)
    ]


class OneRow(Env):
    """Gymnasium's checker takes only a single environment."""

    def __init__(self, env):
        self.env, self.observation_space, self.action_space = (
            env,
            env.single_observation_space,
            env.single_action_space,
        )

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        observations, info = self.env.reset(seed=seed)
        return observations[0].copy(), {"alive": info["alive"][0]}

    def step(self, action):
        observations, rewards, ended, cut_off, info = self.env.step([action])
        return (
            observations[0].copy(),
            rewards[0],
            bool(ended[0]),
            bool(cut_off[0]),
            {"alive": info["alive"][0]},
        )


@pytest.mark.filterwarnings("ignore:.*infinity")
@pytest.mark.parametrize("bot", [None, "menu"])
def test_gymnasiums_checks_and_wrappers_take_it(bot):
    check_env(OneRow(neuroevo.vector_env(1, bot=bot)), skip_render_check=True)
    env = DictInfoToList(RecordEpisodeStatistics(neuroevo.vector_env(3, [None, None], seconds=2, bot=bot)))
    env.reset(seed=0)
    *_, cut_off, infos = [env.step(env.action_space.sample()) for _ in range(20)][-1]
    assert cut_off.tolist() == [True] * 6
    assert [info["final_info"]["seed"] for info in infos] == [0, 0, 1, 1, 2, 2]
    assert {info["episode"]["l"] for info in infos} == {20}
    assert env.single_observation_space.contains(infos[0]["final_obs"])


def test_a_seed_gives_the_same_episodes_on_any_threads_and_they_are_parallel_envs():
    settings = {"seconds": 3, "maps": ["foundry", "warren"], "partners": ["jude", "rusher"]}
    actions = np.random.default_rng(0).uniform(-1, 1, (70, 5, 5))

    def course(threads, seed=3):
        env = neuroevo.vector_env(5, threads=threads, **settings)
        env.reset(seed=seed)
        return np.array([env.step(each)[0].copy() for each in actions])

    assert (course(1) == course(3)).all() and (course(1) != course(1, seed=4)).any()
    single = neuroevo.parallel_env(**settings)
    single.reset(seed=3 + 2 + 5)  # the third row's second match
    alone = [single.step({"team_0": each[2]})[0]["team_0"] for each in actions[30:59]]
    assert (course(2)[30:59, 2] == alone).all()


@pytest.mark.parametrize(
    "settings",
    [{}, {"bot": "menu"}, {"bot": "hybrid"}, {"bot": "menu", "mode": "coop"}, {"bot": "menu", "mode": "ctf"}],
    ids=str,
)
def test_a_saved_policy_plays_the_very_match_that_it_played_as_a_learner(settings, tmp_path):
    env = neuroevo.vector_env(1, seconds=40, metrics=["own_damage_dealt"], **settings)
    # With relu, a bot works in float64, as this does. Only its inputs are rounded here.
    (first, bias), (last, offset) = layers = random_layers(env)
    path = env.save(layers, tmp_path / "policy.toml", activation="relu")
    brain = load_bot(str(path))
    inputs = env._batch  # it has them as they are before they are rounded to float32
    for seed in range(3):

        def policy(observations, _):
            exact = np.array(inputs.matches[0].agents[0].blackboard.activity[: observations.shape[1]])
            assert not observations.any() or (exact.astype("float32") == observations[0]).all()
            return [np.maximum(exact @ first + bias, 0) @ last + offset]

        _, final, _ = play_out(env, seed, policy)
        partner = inputs.matches[0].setup.team[1].name
        (played,) = neuroevo.match([path, partner], seed=seed, seconds=40)
        assert final["net_score"][0] == played["score"][0] - played["score"][1]
        assert final["own_damage_dealt"][0] == pytest.approx(played["agents"][0]["damage_dealt"], abs=0.01)
    assert brain.training.command == "vector_env"


def test_in_a_menu_only_the_highest_score_counts():
    env = neuroevo.vector_env(1, bot="menu", seconds=30)
    scores = np.random.default_rng(0).normal(0, 0.02, (300, 1, len(env.action_names)))
    ends = []
    for scale in 1, 100:
        given = scores.copy()
        given[..., np.concatenate(env.menus)] *= scale
        steps = iter(given)
        ends.append(play_out(env, 0, lambda *_, steps=steps: next(steps))[1])
    assert ends[0]["damage_dealt"] == ends[1]["damage_dealt"] > 0
    assert (ends[0]["map"][0], ends[0]["bots"][0][0]) == ("foundry", "learner")


def test_a_policy_from_an_environment_that_never_played_has_an_unknown_past(tmp_path):
    env = neuroevo.vector_env(1)
    assert load_bot(str(env.save(random_layers(env), tmp_path / "clone.toml"))).training.met is None


def test_a_saved_tanh_policy_runs_as_dense_layers_and_gives_its_own_outputs(tmp_path):
    env = neuroevo.vector_env(1)
    layers = random_layers(env, hidden=(20, 9))
    path = env.save(layers, tmp_path / "policy.toml")
    assert "bundles" in load_bot(str(path)).tables
    exported = json.loads(neuroevo.export(path, tmp_path / "out.json").read_text())
    example = exported["metadata"]["examples"][0][-1]
    x = np.array(example["inputs"])
    for weights, biases in layers[:-1]:
        x = np.tanh(x @ weights + biases)
    given = dict(zip(load_bot(str(path)).network.outputs, example["outputs"], strict=True))
    assert [given[name] for name in env.action_names] == pytest.approx(
        x @ layers[-1][0] + layers[-1][1], abs=1e-6
    )
    with pytest.raises(neuroevo.InputError, match="already exists"):
        env.save(layers, path)
    with pytest.raises(neuroevo.InputError, match=r"layer 1 should have the shapes \(60, 20\)"):
        env.save([(layers[0][0].T, layers[0][1]), *layers[1:]], path, overwrite=True)


def test_a_rule_acts_when_it_is_chosen_if_and_only_if_the_mask_allows_it():
    env, rng = neuroevo.vector_env(1, bot="menu", seconds=60), np.random.default_rng(0)
    menu, (_, info), counts = max(env.menus, key=len), env.reset(seed=1), {True: 0, False: 0}
    for _ in range(599):
        pick, mask, action = (
            rng.choice(menu),
            info["action_mask"][0].copy(),
            np.zeros((1, len(env.action_names))),
        )
        action[0, menu] = -1
        action[0, pick] = 1
        *_, info = env.step(action)
        if mask[menu].any() and info["alive"][0]:
            match = env._batch.matches[0]
            kept = {match.setup.team[0].labels[each.rule] for each in match.agents[0].blackboard.kept[:5]}
            assert (env.action_names[pick].removesuffix("_score") in kept) == mask[pick]
            counts[bool(mask[pick])] += 1
    assert min(counts.values()) > 10


def test_the_rewards_of_a_match_add_up_to_its_objective():
    reward = "maximize net_score - 2 * deaths + damage_dealt / 100"
    env = neuroevo.vector_env(6, bot="menu", seconds=30, reward=reward)
    env.action_space.seed(0)
    for seed in 0, None:
        total, final, steps = play_out(env, seed, lambda *_: env.action_space.sample())
        assert total == pytest.approx(final["net_score"] - 2 * final["deaths"] + final["damage_dealt"] / 100)
        assert steps == 300 and len(set(total)) > 3


def test_a_share_pays_more_for_more_of_it():
    def earned(rule):
        env = neuroevo.vector_env(4, bot="menu", seconds=30, reward="together")
        action = np.where(np.isin(env.action_names, rule), 1.0, -1.0)
        total, final, _ = play_out(env, 0, lambda *_: [action] * 4)
        return total.mean(), final["together"].mean()

    (near, near_share), (far, far_share) = earned(["follow_score", "seek_score"]), earned(["wait_score"])
    assert near - far == pytest.approx(near_share - far_share, rel=0.35)
    assert near_share > far_share + 0.1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"bot": "jude"}, "has no network for a learner"),
        ({"reward": "together >= 0.4"}, "a constraint is no reward"),
        ({"reward": "net_scor"}, "Did you mean 'net_score'"),
        ({"reward": "cleared"}, "cleared"),
        ({"reward": "kills", "against": [None]}, "Put a learner first"),
        ({"threads": 0}, "threads"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(neuroevo.InputError, match=message):
        neuroevo.vector_env(2, **settings)


def test_bad_actions_are_refused():
    env = neuroevo.vector_env(2)
    with pytest.raises(RuntimeError, match="reset"):
        env.step(np.zeros((2, 5)))
    env.reset()
    for actions in np.zeros(5), np.full((2, 5), np.nan), [["a"] * 5] * 2, [[0] * 5, [0] * 4]:
        with pytest.raises(neuroevo.InputError, match=r"in the shape \(2, 5\)"):
            env.step(actions)


DRIVER = """
import numpy as np

class Driver:
    def decide(self, view):
        forward, right = (0.8, 0.3) if view.sensors[1] < 0.6 else (-0.2, -0.6)
        with open(NOTES, "a") as file:
            print(view.time, forward, right, int(view.enemy_visible), *view.sensors, file=file)
        return view.act.drive(forward=forward, right=right, turn=0.3, shoot=view.enemy_visible)
"""


def test_a_recording_gives_what_its_player_sensed_and_did(tmp_path):
    (tmp_path / "driver.py").write_text(f"NOTES = {str(tmp_path / 'notes')!r}\n{DRIVER}")
    neuroevo.match(["jude", f"{tmp_path}/driver.py:Driver"], seed=2, record=tmp_path / "match.json")
    found, notes = neuroevo.demonstrations(tmp_path / "match.json"), np.loadtxt(tmp_path / "notes")
    true = notes[np.searchsorted(notes[:, 0], found.seconds - 1e-6)]
    assert len(true) > 900 and true[:, 0] == pytest.approx(found.seconds)
    errors = dict(
        zip(found.observation_names, abs(found.observations - true[:, 4:]).mean(axis=0), strict=True)
    )
    assert {name: error for name, error in errors.items() if error > 0.06} == {}
    assert np.corrcoef(found.actions[:, 0], true[:, 1])[0, 1] > 0.6
    assert np.mean((found.actions[:, 3] > 0) == true[:, 3]) > 0.85
    assert np.median(found.actions[true[:, 3] == 0, 2]) == pytest.approx(0.3, abs=0.02)
    with pytest.raises(neuroevo.InputError, match="not of the game doom"):
        neuroevo.demonstrations(tmp_path / "match.json", game="doom")
    with pytest.raises(neuroevo.InputError, match="lacks what the group items needs"):
        neuroevo.demonstrations(tmp_path / "match.json", sensors="items")


def test_a_recording_against_waves_gives_them_too(tmp_path):
    neuroevo.match(["medic", "casual"], seconds=20, record=tmp_path / "match.json")
    found = neuroevo.demonstrations(tmp_path / "match.json", sensors=["crowd", "threats"])
    assert found.observations[:, found.observation_names.index("enemies_near")].max() > 0


@pytest.mark.parametrize(("seconds", "won_early"), [(20, False), (300, True)])
def test_a_hill_that_is_won_terminates_and_a_lead_at_the_limit_does_not(seconds, won_early):
    env = neuroevo.vector_env(1, team=[None], against=["king"], mode="hill", seconds=seconds)
    env.reset(seed=0)
    terminated = truncated = [False]
    while not (terminated[0] or truncated[0]):
        _, _, terminated, truncated, _ = env.step(np.zeros(env.action_space.shape, np.float32))
    assert (terminated[0], truncated[0]) == (won_early, not won_early)
