"""A setting either changes a run, or is refused."""

import pytest

import neuroevo as package
from commandline import neuroevo, refusal
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.learning.settings import Learning
from neuroevo.search.strategy import StrategyTable

BRIEF = {"seconds": 8, "curve.every": 0, "finals.matches": 1, "finals.report_matches": 2, "trials": 1}
BASES = {
    "strategy": ("tactics", {"generations": 3, "strategy.pairs": 4, "strategy.grow_every": 1}),
    "lamarckian": (
        "teammate",
        {
            "seconds": 20,
            "generations": 3,
            "population": 2,
            "trials": 2,
            "learning.rounds": 2,
            "learning.batches": 1,
        },
    ),
    "nsga2": (
        "tactics",
        {"seconds": 20, "generations": 4, "optimizer": "mutation", "population": 8, "breeding.add_node": 0.6},
    ),
}
OTHER = {
    "breeding.activations": ["relu"],
    "breeding.aggregations": ["max"],
    "breeding.recurrent": True,
    "breeding.tune": False,
    "breeding.crossover": 0,
    "breeding.modules": 2,
    **{f"learning.{key}": 3 for key in ("rounds", "batches", "halving", "hidden_nodes", "new_nodes")},
    "learning.selection": False,
    "strategy.pairs": 5,
    "strategy.halving": 1,
    "strategy.hidden_nodes": 1,
    "strategy.grow_every": 2,
}
KEYS = [f"breeding.{key}" for key in Breeding.model_fields]
KEYS += [f"learning.{key}" for key in Learning.model_fields]
KEYS += [f"strategy.{key}" for key in StrategyTable.model_fields]


@pytest.mark.parametrize("optimizer", BASES)
def test_each_setting_changes_the_run_or_is_refused(optimizer, tmp_path):
    experiment, base = BASES[optimizer]

    def digest(name, changes):
        settings = BRIEF | base | changes
        last = settings["generations"]
        run = package.evolve(
            experiment,
            out=tmp_path / name,
            settings=settings,
            workers=1,
            on_generation=lambda run: run.status["generations_done"] < last,  # before its plots
        )
        return run.status["digest"]

    usual, idle, refused = digest("usual", {}), [], []
    for key in KEYS:
        try:
            idle += [key] * (digest(key, {key: OTHER.get(key, 0.9)}) == usual)
        except package.InputError:
            refused.append(key)
    assert idle == []
    assert 5 < len(refused) < len(KEYS) - 5


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["tactics", "--sweep", "breeding.add_node=0.1,0.5"], 'it is for optimizer = "mutation"'),
        (["tactics", "--sweep", "breeding.recurrent=true,false"], "grows no hidden node in this run"),
        (["quick", "--sweep", "trials=4,4.0"], "they mean the same"),
        (["quick", "--set", "strategy.pairs=8"], 'it is for optimizer = "strategy"'),
        (["quick", "--set", "rules.ctf.return_seconds=5"], "the mode is deathmatch"),
        (["quick", "--set", "scenario=pillars", "--set", "maps=warren"], "a scenario has its own map"),
        (["quick", "--set", "selection=speciated", "--set", "racing=true"], "keeps no parents to race"),
        (["quick", "--set", "hall_of_fame.every=5"], "hall_of_fame.size is 0"),
    ],
)
def test_a_typed_setting_without_effect_is_refused(words, told, tmp_path):
    assert told in refusal("evolve", *words, "--set", "generations=1", "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_one_in_a_file_is_refused_at_its_line_unless_the_file_is_of_an_older_format(tmp_path):
    file, text = tmp_path / "mine.toml", "generations = 1\npopulation = 2\nseconds = 1\nstrategy.sigma = 0.5"
    file.write_text(text)
    assert "mine.toml, line 4, strategy.sigma: has no effect" in refusal(
        "evolve", file, "--out", tmp_path / "a"
    )
    file.write_text(f"format = 2\nfinals.report_matches = 2\n{text}")
    outcome = neuroevo("evolve", file, "--out", tmp_path / "b", "--workers", 1)
    assert (outcome.code, "strategy.sigma: has no effect" in outcome.err) == (0, True)


def test_a_rule_of_another_mode_is_refused():
    assert "has no effect, as the mode is deathmatch" in refusal(
        "match", "--team", "jude", "--set", "ctf.respawn_delay=9"
    )
