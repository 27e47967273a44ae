import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pymoo.operators.survival.rank_and_crowding.metrics import get_crowding_function
from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting

from arena.bots.sensor_choice import Sensors
from neuroevo.genomes.breeding import Offspring, breed
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.genome import GenomeSpec
from neuroevo.genomes.population import Population, crowding_distances, pareto_ranks
from neuroevo.search.selection import SELECTIONS, Nsga2, RandomSearch

# So few values that ties and duplicates are the rule.
GAINS = arrays(
    float,
    st.tuples(st.integers(1, 30), st.integers(1, 4)),
    elements=st.integers(0, 5).map(float),
    fill=st.nothing(),
)
FLAT = np.array([[0.0, 7, 5], [1, 7, 3], [1, 7, 3], [4, 7, 2], [2, 7, 1], [9, 7, 0]])


@given(GAINS)
@example(FLAT)
def test_ranks_agree_with_pymoo(fitness):
    _, expected = NonDominatedSorting(method="fast_non_dominated_sort").do(-fitness, return_rank=True)
    assert list(pareto_ranks(fitness)) == list(expected)


@given(GAINS.filter(lambda fitness: len(fitness) > 2))
@example(FLAT)
def test_crowding_agrees_with_pymoo(fitness):
    assert crowding_distances(fitness) == pytest.approx(get_crowding_function("cd").do(-fitness))


def survivors(scored, size):
    optimizer = Nsga2(size, Breeding(), seed=0)
    optimizer.tell(scored)
    return optimizer.population


def test_survivors_go_by_rank_then_crowding():
    fitness = np.array([[0.0, 0], [5, 5], [0, 10], [4.9, 5.1], [10, 0], [5.1, 4.8], [1, 1], [2, 2]])
    assert survivors(Population(1, tuple("abcdefgh"), fitness), 4).genomes == ("e", "c", "f", "d")


def test_those_within_a_limit_come_first_and_the_rest_by_how_near_they_are():
    fitness = np.array([[9, 0.1], [1, 0.5], [8, 0.4], [2, 0.9], [0, 0.7]])
    scored = Population(1, tuple("abcde"), fitness, constraints=(-np.inf, 0.5))
    assert (survivors(scored, 5).genomes, scored.front, scored.leaders[0]) == (tuple("dbeca"), [3], 3)
    assert scored.only([0, 2]).front == [1]


def test_tournaments_favour_the_fitter():
    population = Population(1, tuple(range(1000)), np.zeros((1000, 1)))
    births = Nsga2(1000, Breeding(), 0, (), population).ask()[1000:]
    parents = [parent for offspring in births for parent in offspring.parents]
    assert np.mean(parents) == pytest.approx(1000 / 3, rel=0.06)  # the mean of the lesser of two even draws
    assert len(parents) == pytest.approx(1500, rel=0.04)
    assert all(list(offspring.parents) == sorted(offspring.parents) for offspring in births)


def test_it_finds_and_spans_the_known_front_of_zdt1():
    """The genome's four weights are the variables. The front is f2 = 1 - sqrt(f1)."""
    spec = GenomeSpec(sensors=Sensors(groups=["crosshair"]))
    breeding = Breeding(add_node=0, add_link=0, weight_rate=0.4, weight_power=0.1)

    def costs(genome):
        x = np.clip(genome.links["weight"] / 2 + 0.5, 0, 1)
        g = 1 + 3 * x[1:].sum()
        return x[0], g * (1 - np.sqrt(x[0] / g))

    optimizer, gaps = Nsga2(24, breeding, seed=1), []
    for generation in range(1, 101):
        genomes = [
            breed(each, spec, breeding) if isinstance(each, Offspring) else each for each in optimizer.ask()
        ]
        optimizer.tell(Population(generation, tuple(genomes), -np.array(list(map(costs, genomes)))))
        f1, f2 = -optimizer.population.fitness.T
        gaps.append(np.mean(f2 - (1 - np.sqrt(f1))))
    assert gaps[0] > 1
    assert gaps[-1] < 0.005
    assert np.diff([0, *sorted(f1), 1]).max() < 0.15


@pytest.mark.parametrize("name", SELECTIONS)
def test_it_asks_for_twice_its_size_and_never_drops_its_best(name):
    spec, breeding = (
        GenomeSpec(sensors=Sensors(groups=["crosshair"])),
        Breeding(weight_rate=0.5, weight_power=0.2),
    )
    selection, best, bred = SELECTIONS[name](8, breeding, 1), [], []
    for generation in range(1, 31):
        parents, candidates = selection.population.genomes, selection.ask()
        assert len({each.id for each in candidates}) == len(candidates) == 16
        assert not selection.keeps_parents or tuple(candidates[: len(parents)]) == parents
        bred += [each.id for each in candidates if isinstance(each, Offspring)]
        genomes = tuple(
            breed(each, spec, breeding) if isinstance(each, Offspring) else each for each in candidates
        )
        fitness = np.array([[-np.abs(each.links["weight"][:4] - 0.5).mean()] for each in genomes])
        selection.tell(Population(generation, genomes, fitness))
        best.append(selection.population.fitness.max())
    assert best == sorted(best)
    assert best[-1] > best[0]
    assert len(set(bred)) == len(bred)


def test_a_random_search_keeps_the_best_and_draws_the_rest_without_parents():
    search = RandomSearch(size=2, breeding=Breeding(), seed=1)
    genomes = tuple(breed(each, GenomeSpec(), search.breeding) for each in search.ask())
    search.tell(Population(1, genomes, fitness=np.array([[0.0], [3.0], [1.0], [2.0]])))
    candidates = search.ask()
    assert candidates[:2] == [genomes[1], genomes[3]]
    assert [each.parents for each in candidates[2:]] == [(), ()]
