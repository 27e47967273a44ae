"""`Evaluator`, against `match` with the bots that it saves."""

import numpy as np
import pytest

import neuroevo
from neuroevo.config.bots import load_bot
from neuroevo.executors.scheduler import Scheduler
from neuroevo.storage.catalog import shipped


def around(evaluator, count):
    steps = np.random.default_rng(0).normal(size=(count, len(evaluator.initial)))
    return evaluator.initial + 3 * evaluator.scales * steps


@pytest.mark.parametrize("experiment", shipped("experiment"))
def test_a_vector_plays_the_matches_that_its_saved_bot_does(experiment, tmp_path):
    cast = {"partners": ["rusher"], "opponents": ["veteran"], "rivals": [], "maps": ["chasm"], "seconds": 40}
    with neuroevo.Evaluator(experiment, settings=cast, hidden_nodes=2, workers=1) as evaluator:
        vectors = around(evaluator, 2)
        found = evaluator.evaluate(vectors, matches=5, seed=3)
    assert found.fitness.shape == (2, len(evaluator.objectives))
    assert len(set(evaluator.names)) == len(evaluator.initial)
    mode = {"raider": "ctf", "guardian": "coop", "medic": "coop"}.get(experiment, "deathmatch")
    for place, vector in enumerate(vectors):
        bot = evaluator.save(vector, tmp_path / "mine.toml")
        rows = neuroevo.match(
            [bot, "rusher"], "veteran", map="chasm", mode=mode, seconds=40, matches=5, seed=3
        )
        taken = np.mean([row["agents"][0]["damage_taken"] for row in rows])
        assert found.metrics["own_damage_taken"][place] == pytest.approx(taken, abs=0.01) != 0
        assert found.metrics["net_score"][place] == np.mean(
            [row["score"][0] - row["score"][1] for row in rows]
        )


def test_more_fitness_is_better_and_a_missed_constraint_has_a_shortfall():
    settings = {"objectives": ["deaths", "average(health) >= 400", "minimize 1 / 0"], "seconds": 40}
    with neuroevo.Evaluator(
        "tactics", settings=settings, metrics="average(time < 1000)", workers=1
    ) as evaluator:
        found = evaluator.evaluate(evaluator.initial)
    deaths, health = found.metrics["deaths"][0], found.metrics["average(health)"][0]
    assert found.fitness.tolist() == [[-deaths, health, -np.inf]] and deaths > 0
    assert found.shortfall == pytest.approx([1 - health / 400])
    assert found.metrics["average(time < 1000)"] == [1]


def test_results_depend_on_neither_the_workers_nor_the_other_candidates():
    found = []
    for where in {"workers": 1}, {"workers": 2}, {"workers": 2, "ray": "local"}:
        with neuroevo.Evaluator("tactics", settings={"seconds": 30}, **where) as evaluator:
            vectors = around(evaluator, 7)
            found.append([evaluator.evaluate(vectors, matches, 0).fitness.tolist() for matches in (1, 3, 9)])
            assert evaluator.evaluate(vectors[4:5], 3, 0).fitness.tolist() == found[-1][1][4:5]
    assert found[0] == found[1] == found[2]
    assert len({row[0] for row in found[0][2]}) == 7


def test_it_starts_from_an_earlier_bot(tmp_path):
    evaluator = neuroevo.Evaluator("raider", settings={"start_from": "raider"})
    again = evaluator.save(evaluator.initial, tmp_path / "again.toml")
    ours, shipped = (
        ({(node.key, *link) for node in bot.network.nodes for link in node.links if link[1]}, bot.numbers)
        for bot in (load_bot(str(again)), load_bot("raider"))
    )
    assert ours == shipped


def test_it_goes_on_after_ctrl_c_but_not_after_it_is_closed(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with neuroevo.Evaluator("tactics", settings={"seconds": 10}, workers=1) as evaluator:
        before = evaluator.evaluate(evaluator.initial, seed=0).fitness.tolist()
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Scheduler, "_collect", interrupt)
            evaluator.evaluate(evaluator.initial)
        assert evaluator.evaluate(evaluator.initial, seed=0).fitness.tolist() == before
    with pytest.raises(neuroevo.InputError, match="is closed"):
        evaluator.evaluate(evaluator.initial)


def test_bad_vectors_and_other_peoples_files_are_refused(tmp_path):
    evaluator = neuroevo.Evaluator("tactics", workers=1)
    x = evaluator.initial
    for wrong in [], [x[:-1]], [x, x[:-1]], "x", None, [[x]]:
        with pytest.raises(neuroevo.InputError, match=f"vectors: each vector should have {len(x)} numbers"):
            evaluator.evaluate(wrong)
    with pytest.raises(neuroevo.InputError, match="entry 0 of vector 1 is nan"):
        evaluator.evaluate([x, x * np.nan])
    with pytest.raises(neuroevo.InputError, match="the limit is 1,000,000"):
        evaluator.evaluate([x, x], matches=600_000)
    (tmp_path / "mine.json").write_text("notes")
    with pytest.raises(neuroevo.InputError, match="overwrite=True"):
        evaluator.save(x, tmp_path / "mine.toml")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["notes"]
