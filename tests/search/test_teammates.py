"""Tuned numbers, modules, species and racing, on tasks with known answers."""

from dataclasses import replace

import numpy as np
import pytest

from arena.bots.bot import Range
from arena.bots.outputs import STANDARD
from arena.bots.sensor_choice import Sensors
from driving import next_generation
from neuroevo.evaluation.training import means_of
from neuroevo.genomes.breeding import Offspring, breed, express
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.genome import GenomeSpec
from neuroevo.genomes.population import Population
from neuroevo.search.mutation import Heats, estimates, levelled
from neuroevo.search.plan import read_plans
from neuroevo.search.selection import Speciated

SMALL = Sensors(groups=["crosshair", "closest"])
TUNABLE = """
extends = "jude"
let = { a = 4, b = 4, c = 4, d = 4 }
tune = { a = [0, 10], b = [0, 10], c = [0, 10], d = [0, 10] }
"""
STILL = {"add_link": 0, "add_node": 0, "weight_rate": 0, "bias_rate": 0, "function_rate": 0}


def test_numbers_stay_in_range_and_come_from_both_parents():
    spec = GenomeSpec(outputs=(), ranges=(Range("a", 0, 1), Range("b", 100, 200)))
    initial_population = [breed(Offspring(seed, seed, ()), spec, Breeding(), [0, 150]) for seed in range(200)]
    a, b = np.array([genome.numbers for genome in initial_population]).T
    assert (a.min(), len(initial_population[0].nodes), b.mean(), b.std()) == (
        0,
        0,
        pytest.approx(150, abs=3),
        pytest.approx(15, rel=0.15),
    )
    parents = (
        replace(initial_population[0], numbers=(0.1, 110)),
        replace(initial_population[0], numbers=(0.9, 190)),
    )
    children = {
        breed(Offspring(0, seed, parents), spec, Breeding(number_rate=0)).numbers for seed in range(40)
    }
    assert children == {(0.1, 110), (0.1, 190), (0.9, 110), (0.9, 190)}


def test_a_new_module_copies_the_links_of_another_and_has_one_link_to_its_preference():
    spec = GenomeSpec(sensors=SMALL, outputs=(*STANDARD, "preference"))
    breeding = Breeding(modules=3, add_module=1, **STILL)
    line = [breed(Offspring(0, 0, ()), spec, breeding)]
    for step in range(1, 4):
        line.append(breed(Offspring(step, step, (line[-1], line[0])[: 1 + step // 3]), spec, breeding))
    assert [(genome.modules, genome.hidden_nodes) for genome in line] == [(1, 0), (2, 0), (3, 0), (3, 0)]
    nodes = {node.key: node for node in express(line[1]).nodes}
    assert [nodes[key][1:] for key in range(4)] == [nodes[key][1:] for key in range(5, 9)]
    assert (len(nodes[4].links), len(nodes[9].links)) == (5, 1)


def test_speciated_neat_solves_a_task_and_keeps_several_species():
    spec, breeding = GenomeSpec(sensors=SMALL), Breeding(weight_rate=0.2, weight_power=0.2)
    optimizer, errors, counts = Speciated(20, breeding, seed=0), [], []
    for generation in range(1, 61):
        genomes = tuple(
            breed(each, spec, breeding) if isinstance(each, Offspring) else each for each in optimizer.ask()
        )
        fitness = np.array([[-np.abs(genome.links["weight"][:20] - 0.5).mean()] for genome in genomes])
        optimizer.tell(Population(generation, genomes, fitness))
        errors.append(-fitness.max())
        counts.append(len(optimizer.population.state["records"]))
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] < errors[0] / 3
    assert 3 <= np.mean(counts[20:]) <= 8


@pytest.mark.parametrize(("population", "trials"), [(2, 1), (3, 3), (25, 8), (20, 21)])
def test_a_race_plays_no_more_than_fixed_trials(population, trials):
    first, kept, second = Heats.of(population, trials)
    assert 2 * population * trials - kept < 2 * population * first + kept * second <= 2 * population * trials


def test_an_easy_heat_flatters_nobody_and_luck_does_not_beat_a_record():
    usual = np.array([[1.0, 1]])
    evidence, _ = levelled(np.array([[[44.0, 4]], [[44.0, 4]], [[52.0, 4]]]), 2, 4, usual)
    assert means_of(evidence).ravel() == pytest.approx([2.5, 2.5, 4.5])  # of the 10 gained, 1.5 is believed
    proven, lucky = estimates(np.array([[[400.0, 200]], [[16.0, 4]]]), usual).ravel()
    assert proven > lucky


def test_in_noise_racing_learns_and_knows_its_survivors_better_than_fixed_trials_do(tmp_path):
    """A match scores the sum of the numbers' places in their ranges, plus a lot of noise."""

    def outcome(racing, seed):
        changes = (
            f"bot={tmp_path / 'tunable.toml'}",
            "population=15",
            "objectives=[net_score]",
            f"racing={racing}",
            f"seed={seed}",
            "trials=8",
        )
        (plan,) = read_plans("quick", changes)
        training = plan.training
        chance, population = np.random.default_rng(seed), Population()

        def worth(genome):
            return sum(
                value / each.high for value, each in zip(genome.numbers, training.bot.ranges, strict=True)
            )

        def answer(trial):
            born = isinstance(trial.candidate, Offspring) and breed(
                trial.candidate, training.spec, Breeding(), training.bot.numbers
            )
            scores = worth(born or trial.candidate) + chance.normal(0, 3, len(trial.seeds))
            return born or None, [(scores.sum(), len(scores))]

        for _ in range(25):
            population = next_generation(plan, population, answer)
        worths = np.array(list(map(worth, population.genomes)))
        return worths.mean(), np.abs(population.fitness[:, 0] - worths).mean()

    (tmp_path / "tunable.toml").write_text(TUNABLE)
    raced, fixed = (
        np.mean([outcome(racing, seed) for seed in range(3)], axis=0) for racing in ("true", "false")
    )
    assert raced[0] > 2.5  # they start at 1.6
    assert raced[1] < fixed[1] / 2
