import math
import random
from unittest import mock

import numpy as np
import pytest
from scipy import stats

from neuroevo.genomes.breeding import Offspring, breed
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.genes import LinkGene
from neuroevo.genomes.genome import GenomeSpec
from neuroevo.seeds import SeedSplit, first_match_seed

ANATOMY, PAPER = GenomeSpec(), Breeding()
STILL = {"add_node": 0, "add_link": 0, "weight_rate": 0, "bias_rate": 0}


def child(seed, *parents, breeding=PAPER):
    return breed(Offspring(seed, seed, parents), ANATOMY, breeding)


def genes(genome):
    return genome.nodes.tobytes(), genome.links.tobytes()


def test_our_quicker_link_genes_breed_what_neat_pythons_would(monkeypatch):
    def family():
        line, busy = [child(1), child(2)], Breeding(add_node=0.9, weight_rate=0.3)
        for seed in range(3, 25):
            line.append(child(seed, line[-1], line[-2], breeding=busy))
        assert not line[-1].links["enabled"].all()
        return list(map(genes, line))

    ours = family()
    for method in "mutate", "crossover":
        monkeypatch.delattr(LinkGene, method)
    assert family() == ours


def test_a_founder_is_fully_connected_with_even_weights():
    founder = child(1)
    assert (founder.hidden_nodes, founder.enabled_links) == (0, 240)
    assert stats.kstest(founder.links["weight"], "uniform", (-1, 2)).pvalue > 0.01


def test_a_child_depends_on_its_parents_and_seed_alone():
    mother, father = child(1), child(2)
    first, before = child(3, mother, father), genes(mother)
    random.seed(99)
    child(4, father)
    assert genes(child(3, mother, father)) == genes(first) != genes(child(5, mother, father))
    assert genes(mother) == before
    assert random.random() == random.Random(99).random()


def test_breeding_leaves_the_platforms_maths_alone():
    forbidden = mock.Mock(side_effect=AssertionError)
    with (
        mock.patch.multiple(math, log=forbidden, exp=forbidden, sin=forbidden, cos=forbidden),
        mock.patch.multiple(random, _log=forbidden, _sin=forbidden, _cos=forbidden),
    ):
        assert genes(child(3, child(1), child(2))) != genes(child(1))


def test_the_papers_rates_of_mutation():
    parent = child(1)
    children = [child(seed, parent) for seed in range(300)]
    assert np.mean([each.hidden_nodes for each in children]) == pytest.approx(0.2, abs=0.06)
    steps = np.concatenate(
        [each.links["weight"] - parent.links["weight"] for each in children if len(each.links) == 240]
    )
    assert np.mean(steps != 0) == pytest.approx(0.05, abs=0.004)
    assert stats.kstest(steps[steps != 0], "norm").pvalue > 0.01


def test_the_same_split_in_two_genomes_makes_the_same_node():
    splitting, nodes = Breeding(**STILL | {"add_node": 1}), {}
    for seed in range(120):
        split = child(seed, child(seed % 2), breeding=splitting)
        (link,) = split.links[~split.links["enabled"]]
        nodes.setdefault((link["source"], link["target"]), []).append(split.nodes["key"][-1])
    assert max(map(len, nodes.values())) > 1
    assert len({key for keys in nodes.values() for key in keys}) == len(nodes)


def test_crossover_mixes_shared_genes_and_takes_the_rest_from_the_fitter():
    plain, grown = child(1), child(7, child(2), breeding=Breeding(**STILL | {"add_node": 1}))
    assert child(3, grown, plain, breeding=Breeding(**STILL)).hidden_nodes == 1
    mixed = child(3, plain, grown, breeding=Breeding(**STILL))
    assert mixed.hidden_nodes == 0
    assert 0.35 < np.mean(mixed.links["weight"] == plain.links["weight"]) < 0.65


def test_training_choosing_and_reporting_never_share_a_seed():
    for run_seed in range(50):
        starts = [0, *sorted(first_match_seed(run_seed, use) for use in SeedSplit), 2**53]
        assert np.diff(starts).min() > 100_000 * 1000  # the most matches that one candidate line can play
