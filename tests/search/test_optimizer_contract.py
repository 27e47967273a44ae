"""What a run counts on, of every optimizer."""

import pickle

import pytest

from arena import InputError
from commandline import TINY, neuroevo, outcome_of
from driving import next_generation
from neuroevo.genomes.population import Population
from neuroevo.search.experiment import OPTIMIZERS
from neuroevo.search.plan import read_plans
from neuroevo.storage.archives import read_population, write_population

WAYS = {
    "nsga2": ["optimizer=mutation"],
    "racing": ["optimizer=mutation", "racing=true"],
    "speciated": ["optimizer=mutation", "selection=speciated"],
    "random": ["optimizer=mutation", "selection=random", "racing=true"],
    "lamarckian": ["optimizer=lamarckian", "learning.rounds=2", "seconds=30"],
    "strategy": ["optimizer=strategy", "strategy.pairs=4"],
}
ALL = pytest.mark.parametrize("way", WAYS)


def plan_of(way, *more):
    return read_plans("quick", ["population=3", "trials=3", "seconds=8", *WAYS[way], *more])[0]


def test_every_optimizer_is_tried():
    assert {plan_of(way).experiment.optimizer for way in WAYS} == set(OPTIMIZERS)


@ALL
def test_it_plays_and_keeps_as_many_as_it_says(way):
    plan, population, played = plan_of(way), Population(), []

    def run(job):
        played.append(job.matches)
        return job.run(plan.training)

    for generation in range(1, 4):
        population = next_generation(plan, population, run)
        assert (population.generation, sum(played)) == (
            generation,
            plan.experiment.training_matches(generation),
        )
        assert len({each.id for each in population.genomes}) == plan.experiment.method.survivors(
            plan.experiment
        )


@ALL
def test_its_jobs_are_pure_and_a_checkpoint_holds_all_its_state(way, tmp_path):
    plan, other_seed = plan_of(way), plan_of(way, "seed=1")
    unbroken, resumed, other = plan.optimizer(Population()), Population(), Population()

    def far_away(job):
        training, job = pickle.loads(pickle.dumps((plan.training, job)))
        return job.run(training)

    for generation in range(1, 4):
        while unbroken.population.generation < generation:
            unbroken.tell([job.run(plan.training) for job in reversed(unbroken.ask())][::-1])
        write_population(tmp_path / "saved.npz", next_generation(plan, resumed, far_away))
        resumed, other = read_population(tmp_path / "saved.npz"), next_generation(other_seed, other)
    assert resumed.digest == unbroken.population.digest != other.digest


@pytest.mark.parametrize("way", [way for way in WAYS if way != "lamarckian"])
def test_it_starts_from_its_ancestor(way):
    plan = plan_of(way, "start_from=hybrid")
    first = plan.optimizer(Population()).ask()[0]
    start = first.around.centre if way == "strategy" else first.candidate
    weights = [[weight for weight in each.links["weight"] if weight] for each in (start, plan.ancestors[0])]
    assert weights[0] == weights[1] != []


@pytest.mark.parametrize("way", ["racing", "strategy", "lamarckian"])
def test_a_run_with_a_hall_of_fame_can_be_extended(way, tmp_path):
    settings = [word for each in (*WAYS[way], "hall_of_fame={size=1, every=1}") for word in ("--set", each)]
    words = "evolve", "quick", *TINY, *settings, "--workers", 1
    assert neuroevo(*words, "--out", tmp_path / "whole").code == 0
    assert neuroevo(*words, "--set", "generations=1", "--out", tmp_path / "parts").code == 0
    assert neuroevo("resume", tmp_path / "parts", "--set", "generations=3", "--workers", 1).code == 0
    assert outcome_of(tmp_path / "parts") == outcome_of(tmp_path / "whole")


@ALL
def test_a_run_without_a_network_is_refused_as_an_ancestor_for_that_reason(way, tmp_path):
    tunable = tmp_path / "tunable.toml"
    tunable.write_text('extends = "jude"\nlet = { a = 4 }\ntune = { a = [0, 10] }')
    earlier = next_generation(plan_of("nsga2", f"bot={tunable}"), Population())
    write_population(tmp_path / "front.npz", earlier)
    with pytest.raises(InputError, match="has no network to start from"):
        plan_of(way, f"start_from={tmp_path / 'front.npz'}")
