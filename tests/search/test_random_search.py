import numpy as np

from neuroevo.genomes.breeding import breed
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.genome import GenomeSpec
from neuroevo.genomes.population import Population
from neuroevo.search.registry import OPTIMIZERS


def test_it_keeps_the_best_and_draws_the_rest_without_parents():
    optimizer = OPTIMIZERS["random"](size=2, breeding=Breeding(), seed=1)
    genomes = tuple(breed(each, GenomeSpec(), optimizer.breeding) for each in optimizer.ask())
    optimizer.tell(Population(1, genomes, fitness=np.array([[0.0], [3.0], [1.0], [2.0]])))

    candidates = optimizer.ask()
    assert candidates[:2] == [genomes[1], genomes[3]]
    assert [each.parents for each in candidates[2:]] == [(), ()]
