"""Weights on their way from a genome to the learner and back, and between relatives."""

from dataclasses import replace

import numpy as np
import pytest

from arena import MAX_NEURONS, Range, Sensors, activate_in_float64
from neuroevo.config.bots import load_bot
from neuroevo.genomes.breeding import Offspring, breed, to_bot
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.genome import FIRST_HIDDEN_KEY, GenomeSpec
from neuroevo.learning.settings import Learning
from neuroevo.learning.wiring import Scaling, Wiring
from neuroevo.search.offspring import Breeder, Individual, share, smoothed

SPEC = GenomeSpec(sensors=Sensors(groups=["body"]), recurrent=False)
INPUTS = np.random.default_rng(0).random((5, 8))
SCALING = Scaling(INPUTS.mean(axis=0), INPUTS.std(axis=0))


def grown_by_neat(seed):
    breeding, parents = Breeding(recurrent=False, add_node=0.6, initial_links=0.5, weight_power=0.2), ()
    for generation in range(12):
        parents = (breed(Offspring(1, 100 * seed + generation, parents), SPEC, breeding),)
    return parents[0]


def outputs_of(genome):
    bot, rows = to_bot(load_bot("hybrid"), genome), []
    for inputs in INPUTS:
        activity = np.append(inputs, np.zeros(MAX_NEURONS - len(inputs)))
        activate_in_float64(bot.brain, activity)
        rows.append([activity[bot.network.slots[key]] for key in range(4)])
    return np.array(rows)


def individual(weights, mix, present=None):
    present = np.ones(len(weights), bool) if present is None else np.array(present)
    return Individual(np.array(weights, np.float32), present, (), np.array(mix, float), None, None, None)


@pytest.mark.parametrize("seed", range(4))
def test_the_learners_weights_give_the_genomes_outputs_from_standardised_inputs(seed):
    genome = grown_by_neat(seed)
    wiring = Wiring.of([genome], [FIRST_HIDDEN_KEY])
    weights, present = wiring.read(genome, SCALING)
    known, (targets, sources) = (INPUTS - SCALING.centres) / SCALING.scales, wiring.ends
    for node in range(len(wiring.keys)):
        links = np.flatnonzero(targets == node)
        known = np.column_stack(
            [known, np.tanh(known[:, sources[links]] @ weights[links] + weights[wiring.links + node])]
        )
    assert known[:, [8 + wiring.keys.index(key) for key in range(4)]] == pytest.approx(
        outputs_of(genome), abs=1e-5
    )
    back = wiring.write(weights, present, SCALING, SPEC)
    assert (back.hidden_nodes, back.enabled_links) == (genome.hidden_nodes, genome.enabled_links)
    assert outputs_of(back) == pytest.approx(outputs_of(genome), abs=1e-3)


def test_children_gain_nodes_that_change_nothing_and_stay_whole_genomes():
    genomes, new = [grown_by_neat(0)] * 6, [FIRST_HIDDEN_KEY, FIRST_HIDDEN_KEY + 1]
    wiring = Wiring.of(genomes, new)
    parents = [
        individual(weights, [1], present)
        for weights, present in (wiring.read(each, SCALING) for each in genomes)
    ]

    def children(pruning):
        rng, fresh = np.random.default_rng(0), np.isin(wiring.keys, new)
        breeder = Breeder(wiring, fresh, (), np.array([True]), Breeding(), Learning(pruning=pruning), rng)
        return [wiring.write(each.weights, each.present, SCALING, SPEC) for each in breeder.children(parents)]

    assert {each.hidden_nodes - genomes[0].hidden_nodes for each in children(0)} >= {1, 2}
    for child in children(0):
        assert outputs_of(child) == pytest.approx(outputs_of(genomes[0]), abs=1e-3)
    for child in children(0.2):
        assert {*child.links["target"], *child.links["source"][child.links["source"] >= 0]} <= {
            *child.nodes["key"]
        }
    assert sum(each.enabled_links for each in children(0.2)) < sum(each.enabled_links for each in children(0))


@pytest.mark.parametrize("seed", range(3))
def test_a_child_stands_at_each_end_of_the_mixes(seed):
    wiring = Wiring.of([genome := grown_by_neat(0)])
    weights, present = wiring.read(genome, SCALING)
    parents = [individual(weights, mix, present) for mix in ([0.6, 0.4], [0.8, 0.2], [0.5, 0.5])]
    old, rng = np.zeros(len(wiring.keys), bool), np.random.default_rng(seed)
    children = Breeder(wiring, old, (), np.array([True, True]), Breeding(), Learning(), rng).children(parents)
    firsts = [each.mix[0] for each in children]
    assert firsts[2:4] == pytest.approx([0.6, 0.6], abs=0.13)
    assert (max(firsts[:2]), min(firsts[4:])) == pytest.approx((1, 0.2))


def test_parents_that_have_drifted_together_spread_out_and_pool_their_numbers():
    wiring = Wiring.of([grown_by_neat(0)])
    parents = [
        replace(individual(np.ones(wiring.size), [1 - lean, lean]), numbers=(number,))
        for lean, number in [(0, 10), (0.7, 20), (0.72, 30), (0.74, 40), (0.8, 50)]
    ]
    old, rng, ranges = np.zeros(len(wiring.keys), bool), np.random.default_rng(0), [Range("near", 0, 100)]
    breeder = Breeder(wiring, old, ranges, np.array([True, True]), Breeding(number_rate=0), Learning(), rng)
    children = breeder.children(parents)
    assert [each.numbers for each in children[::2]] == [(20,), (25,), (30,), (35,), (40,)]
    leans = np.array([each.mix[1] for each in children]).reshape(5, 2).mean(axis=1)
    assert leans[1:4] == pytest.approx([0.45, 0.56, 0.67], abs=0.03)


def test_pruning_spares_the_links_of_a_node_that_has_yet_to_learn():
    genome = grown_by_neat(0)
    wiring = Wiring.of([genome], [FIRST_HIDDEN_KEY])
    onward = np.append(wiring.ends[1] >= wiring.inputs, np.zeros(len(wiring.keys), bool))
    old = np.zeros(len(wiring.keys), bool)
    breeder = Breeder(
        wiring, old, (), np.array([True]), Breeding(), Learning(pruning=0.2), np.random.default_rng(0)
    )
    children = breeder.children([individual(np.where(onward, 0, 1), [1])] * 4)
    whole = [each.present for each in children if each.present[wiring.links :].all()]
    assert whole and all(present[onward].all() and not present.all() for present in whole)


def test_a_child_tries_a_longer_step_in_its_numbers_than_it_passes_on():
    wiring = Wiring.of([grown_by_neat(0)])
    breeding, old = Breeding(number_rate=1, number_power=0.05), np.zeros(len(wiring.keys), bool)
    ranges = [Range("near", 0, 100)]
    breeder = Breeder(wiring, old, ranges, np.array([True]), breeding, Learning(), np.random.default_rng(0))
    children = breeder.children([replace(individual(np.ones(wiring.size), [1]), numbers=(50.0,))])
    assert sorted(each.numbers + each.bold_numbers for each in children) == [(45, 30), (55, 70)]


def test_sharing_is_a_least_squares_fit_to_the_mix():
    rng = np.random.default_rng(1)
    mixes, weights = rng.dirichlet([1, 1, 1], 9), rng.normal(size=(9, 5))
    relatives = list(map(individual, weights, mixes))
    share(relatives, 1)
    fitted = mixes @ np.linalg.lstsq(mixes, weights, rcond=None)[0]
    assert smoothed(weights, relatives) == pytest.approx(fitted)
    assert np.array([each.weights for each in relatives]) == pytest.approx(fitted, abs=1e-5)


def test_a_gene_is_shared_only_among_those_that_have_it():
    relatives = [individual([1, 4], [1]), individual([2, 0], [1], [True, False]), individual([6, 8], [1])]
    share(relatives, 0.5)
    assert [each.weights.tolist() for each in relatives] == [[2, 5], [2.5, 0], [4.5, 7]]
