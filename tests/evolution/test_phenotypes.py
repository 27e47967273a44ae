from neuroevo.evolution.breeding import Birth, breed, express
from neuroevo.evolution.experiment import Breeding
from neuroevo.evolution.genome import Anatomy
from neuroevo.evolution.phenotypes import first_of_each, phenotype


def test_genomes_are_clones_just_when_they_make_the_same_network():
    breeding = Breeding(recurrent=False, initial_links=0.02, add_node=0.3, remove_link=0.5, bias_rate=0.03)
    anatomy = Anatomy(recurrent=False)
    line = [breed(Birth(0, 0, ()), anatomy, breeding)]
    for step in range(1, 200):
        line.append(breed(Birth(step, step, (line[-1],)), anatomy, breeding))
    firsts = first_of_each(phenotype(each.nodes, each.links, each.numbers) for each in line)
    assert firsts == first_of_each(frozenset(express(each).nodes) for each in line)
    assert len(firsts) < len({each.nodes.tobytes() + each.links.tobytes() for each in line})
