"""Runs whose offspring learn."""

import numpy as np
import pytest

import neuroevo as package
from arena import METRICS, InputError, metric_named
from commandline import finish, outcome_of, start
from driving import next_generation
from neuroevo.config.bots import load_bot
from neuroevo.genomes.breeding import express
from neuroevo.genomes.population import Population
from neuroevo.search.plan import read_plans
from neuroevo.seeds import SeedSplit

SMALL = ["population=2", "trials=2", "seconds=30", "learning.rounds=3"]
BRIEF = [*SMALL, "generations=2", "curve.every=0", "finals={matches=2, report_matches=2}"]


def evolved(generations, *changes, experiment="teammate"):
    (plan,), population = read_plans(experiment, [*SMALL, *changes]), Population()
    for _ in range(generations):
        population = next_generation(plan, population)
    return plan.training, population


def played(training, genome, matches=24):
    return training.play(genome, training.seeds(SeedSplit.REPORTING, matches))


@pytest.mark.parametrize(
    "metric", ["together", "average(enemy_visible)", "own_damage_dealt / max(own_damage_taken, 1)"]
)
def test_it_learns_to_raise_or_to_lower_whatever_is_wished(metric):
    scores = []
    for way in "maximize", "minimize":
        training, population = evolved(6, f'objectives=["{way} {metric}"]', "trials=4")
        scores.append(training.objectives[0].score(played(training, population.genomes[0])))
    assert scores[0] > 1.5 * scores[1]


def test_no_reported_share_passes_one():
    (plan,), population = read_plans("teammate", [*SMALL, "objectives=[player_share]"]), Population()
    for _ in range(6):
        population = next_generation(plan, population)
        assert population.fitness.max() <= 1
    assert population.fitness.max() > 0.9


def test_the_mixes_make_a_front_of_characters():
    training, population = evolved(
        8, "objectives=[own_damage_dealt, player_share]", "population=4", "trials=3", "seconds=60"
    )
    by_mix = np.argsort(population.genome_state[:, 1])
    bold, modest = (
        METRICS["player_share"].mean(played(training, population.genomes[by_mix[end]])) for end in (0, -1)
    )
    assert modest > bold + 0.15


def test_a_constraint_beside_each_partner_has_a_price_only_where_it_is_missed():
    wishes = 'objectives=[net_score, "player_kills >= 0.8 beside each partner"]'
    training, population = evolved(3, wishes, "partners=[novice, expert]")
    assert [goal.name for goal in training.objectives[1:]] == [
        f"player_kills >= 0.8 beside {name}" for name in ("novice", "expert")
    ]
    beside_novice, beside_expert = population.genome_state[:, 7:9].T
    assert beside_expert.max() < beside_novice.min() / 2
    tallies = played(training, population.genomes[0])
    is_expert = np.array([training.matches.line_up(seed).partner for seed in tallies["seed"].tolist()]) == 1
    for name, own in ("novice", ~is_expert), ("expert", is_expert):
        for metric in "player_share", "together":
            assert metric_named(f"{metric} beside {name}").mean(tallies) == METRICS[metric].mean(tallies[own])


def test_it_starts_from_its_ancestor():
    _, population = evolved(1, "start_from=wingman", "learning.rate=1e-9", "learning.selection=false")
    ours, theirs = (
        {(node.key, source): weight for node in network.nodes for source, weight in node.links if weight}
        for network in (express(population.genomes[0]), load_bot("wingman").network)
    )
    assert ours == pytest.approx(theirs, abs=2e-5)
    assert list(population.genomes[0].numbers) == load_bot("wingman").numbers


@pytest.mark.parametrize(
    "changes",
    [
        ["mode=ctf"],
        ["mode=hill"],
        ["scenario=pillars", "objectives=[player_health, minimize seconds]"],
        ["companions=2", "hall_of_fame={size=1, every=1, partners=true}", "maps=[generated]"],
        ["team_size=1", "objectives=net_score"],
        ["seconds=1"],
    ],
    ids=lambda changes: changes[0],
)
def test_it_works_wherever_a_match_does(changes, tmp_path):
    package.evolve(settings=[*BRIEF, *changes], workers=1, out=tmp_path)
    rules = (tmp_path / "champion.toml").read_text()
    assert ("take_flag" in rules) == ("mode=ctf" in changes)
    assert load_bot(str(tmp_path)).network.outputs[-1].endswith("_score")


def test_one_digest_on_any_workers_and_on_ray(tmp_path):
    words = "evolve", *(word for each in BRIEF for word in ("--set", each)), "--out"
    for name, where in {"one": [1], "two": [2], "ray": [2, "--ray", "local"]}.items():
        assert finish(start(*words, tmp_path / name, "--workers", *where)).code == 0
    assert outcome_of(tmp_path / "one") == outcome_of(tmp_path / "two") == outcome_of(tmp_path / "ray")


def test_a_network_with_no_rules_learns_to_fire():
    training, population = evolved(8, "objectives=own_damage_dealt", "trials=4", experiment="scratch")
    (plan,) = read_plans("scratch")
    before, after = (
        METRICS["own_damage_dealt"].mean(played(training, each))
        for each in (plan.start, population.genomes[0])
    )
    assert before == 0 < 25 < after


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("bot=attacker", "has no network to learn"),
        ("start_from=hybrid", "only in a feed-forward network"),
        ("breeding.add_node=0.5", "has no effect, as offspring learn their weights"),
        ("strategy.pairs=8", 'it is for optimizer = "strategy"'),
        ('objectives=[net_score, "together >= 0.4 beside novise"]', "unknown partner 'novise'"),
        ("bot=doubled.toml", "cannot learn the score of heal"),
    ],
)
def test_what_it_cannot_do_is_refused_with_the_fix(change, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "doubled.toml").write_text(
        'choose = "utility"\n[[rule]]\nname = "heal"\ndo = "seek_health"\nscore = "2 * network"\n'
    )
    with pytest.raises(InputError, match=words):
        read_plans("teammate", [change])
