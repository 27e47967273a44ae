from neuroevo.genomes.breeding import Offspring, breed, express
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.genome import GenomeSpec


def first_of_each(things):
    """The positions of those that equal no earlier one."""
    things = list(things)
    return sorted(set(map(things.index, things)))


def test_genomes_are_clones_just_when_they_make_the_same_network():
    breeding = Breeding(recurrent=False, initial_links=0.02, add_node=0.3, remove_link=0.5, bias_rate=0.03)
    spec = GenomeSpec(recurrent=False)
    line = [breed(Offspring(0, 0, ()), spec, breeding)]
    for step in range(1, 200):
        line.append(breed(Offspring(step, step, (line[-1],)), spec, breeding))
    firsts = first_of_each(each.phenotype for each in line)
    assert firsts == first_of_each(frozenset(express(each).nodes) for each in line)
    assert len(firsts) < len({each.nodes.tobytes() + each.links.tobytes() for each in line})
