"""Whom a bot trains and is judged with, and in which games."""

import tomllib

import numpy as np
import pytest

import neuroevo
from arena import GameRules, Match
from neuroevo.config.bots import load_bot, population_named
from neuroevo.config.game import load_game
from neuroevo.config.origins import held_out
from neuroevo.config.variation import VARIANTS, Variation
from neuroevo.search.plan import read_plans
from neuroevo.seeds import SeedSplit
from staging import spec_of

SMALL = {"generations": 2, "population": 4, "trials": 1, "seconds": 10, "curve.every": 0}
SMALL |= {"finals": {"finalists": 1, "matches": 2, "report_matches": 2}}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    out = tmp_path_factory.mktemp("runs") / "pool"
    return neuroevo.evolve("quick", out=out, settings=SMALL, repeats=2, workers=1)


def test_a_folder_a_front_and_generations_stand_for_their_bots(runs, tmp_path):
    first = runs.runs[0]
    cast = {"partners": [str(runs.folder), f"{first.folder}@all"], "rivals": [f"{first.folder}#front"]}
    run = neuroevo.evolve("quick", out=tmp_path / "run", settings=SMALL | cast, workers=1)
    stored = tomllib.loads((run.folder / "experiment.toml").read_text())
    assert (len(stored["partners"]), len(stored["rivals"])) == (2 + 2, len(first.front))
    found = neuroevo.compare(run, "jude", partners=[runs, "rusher"], maps="foundry", matches=12, workers=1)
    assert {row["partner"] for row in found.partners} == {"pool/seed-0", "pool/seed-1", "rusher"}


def test_self_as_the_opponents_is_a_mirror_match(tmp_path):
    (mirror,), (named,) = (
        neuroevo.match(["duellist"] * 2, against) for against in ("self", ["duellist"] * 2)
    )
    assert mirror["score"] == named["score"]
    run = neuroevo.evolve("quick", out=tmp_path / "run", settings=SMALL | {"opponents": "self"}, workers=1)
    assert neuroevo.resume(run, settings={"generations": 3}, workers=1).status["generations_done"] == 3
    neuroevo.compare("jude", "ethan", against="self", matches=2, seconds=3, out=tmp_path / "found", workers=1)
    assert neuroevo.replay(f"{tmp_path}/found#1", out=tmp_path / "one.png")


def test_vectors_as_partners_and_opponents_play_as_their_saved_bots(tmp_path):
    with neuroevo.Evaluator("tactics", workers=1) as evaluator:
        own, mate, foe = evaluator.initial + evaluator.scales * np.random.default_rng(0).normal(
            size=(3, len(evaluator.initial))
        )
        found = evaluator.evaluate([own, mate], 1, 7, partners=[mate, own], opponents=foe).metrics
        with pytest.raises(neuroevo.InputError, match="give one vector, or 1"):
            evaluator.evaluate(own, partners=[mate, mate])
        one, other, third = (
            evaluator.save(each, tmp_path / f"{n}.toml") for n, each in enumerate([own, mate, foe])
        )
    for row, team in enumerate([(one, other), (other, one)]):
        (played,) = neuroevo.match(team, [third] * 2, seed=7)
        assert found["damage_dealt"][row] == pytest.approx(
            sum(each["damage_dealt"] for each in played["agents"][:2]), abs=0.02
        )


def test_a_partner_changes_its_rules_in_the_middle_and_each_keeps_its_own_numbers():
    changing = load_bot("careless then careful at 5")
    assert [float(dict(changing.terms)[name]) for name in ("too_close", "too_close_later")] == [90, 280]
    match = Match(spec_of().setup((load_bot("idle then explorer at 5"), load_bot("idle"))), 0)
    match.step(1)
    start = match.agents[0].x, match.agents[0].y
    match.step(95)
    assert (match.agents[0].x, match.agents[0].y) == start
    match.step(40)
    assert (match.agents[0].x, match.agents[0].y) != start
    with pytest.raises(neuroevo.InputError, match="at most one has a network"):
        neuroevo.match("ace then wingman")


@pytest.mark.parametrize(
    ("partner", "told"),
    [
        ("rusher then camper", "'rusher then camper at 10'"),
        ("rusher then camper at 5 then expert", "just two"),
    ],
)
def test_a_change_that_cannot_be_played_is_refused(partner, told):
    with pytest.raises(neuroevo.InputError, match=told):
        neuroevo.compare("jude", "idle", partners=[partner], seconds=20, matches=2, workers=1)


def test_a_changing_partner_is_held_out_only_if_both_halves_are(runs):
    champion = load_bot(str(runs.runs[0].folder))
    found = [held_out(load_bot(f"rusher then {later}"), [champion]) for later in ("camper", "native")]
    assert found == [True, False]


def test_a_folder_of_bot_files_is_a_population(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.toml").write_text('extends = "jude"')
    assert [bot.name for bot in population_named(str(tmp_path))] == [
        f"{tmp_path.name}/{each}" for each in "ab"
    ]


def test_cross_play_says_what_strangers_cost(runs, tmp_path):
    partners = ["native", "expert", "rusher then camper at 10"]
    found = neuroevo.compare(
        runs.runs[0], "jude", partners=partners, maps="foundry", matches=30, seconds=20, workers=1
    )
    (row,) = found.strangers
    scores = {
        bot: np.array([each["net_score"] for each in found.matches.where(bot=bot)])
        for bot in (row["bot"], "jude")
    }
    met = np.array([each["partner"] == "native" for each in found.matches.where(bot="jude")])
    lead = scores[row["bot"]] - scores["jude"]
    assert row["met"] == pytest.approx(scores[row["bot"]][met].mean())
    assert row["low"] < row["mean"] == pytest.approx(lead[met].mean() - lead[~met].mean())
    assert len(found.figure("cross_play").axes[0].patches) == 1
    found.save(tmp_path / "found")
    assert neuroevo.replay(f"{tmp_path}/found#3", out=tmp_path / "one.png")


def test_only_training_matches_vary():
    (plan,) = read_plans("guardian", ["vary={numbers=0.25, aim=1, reaction=0.3}"])
    training, horde = plan.training, load_game("horde")

    def setups(split):
        matches = training.matches
        return [matches.setup(plan.bot, matches.line_up(seed)) for seed in training.seeds(split, 300)]

    assert {(each.rules == horde, each.delay) for each in setups(SeedSplit.REPORTING)} == {(True, 0)}
    varied = setups(SeedSplit.TRAINING)
    speeds = {each.rules.units["biter"].run_speed / 480 for each in varied}
    assert len(speeds) == VARIANTS and 0.8 <= min(speeds) < 0.9 < 1.1 < max(speeds) <= 1.25
    assert 0.2 < max(each.delay for each in varied) <= 0.3


def test_a_variant_of_a_game_at_its_limits_is_still_a_game():
    extreme = GameRules(run_speed=10, weapons={"rifle": {"interval": 0.01, "damage": 10_000, "spread": 1.5}})
    for number in range(VARIANTS):
        rules, _ = Variation(numbers=1, aim=1).of(extreme, number)
        assert GameRules.model_validate_json(rules.model_dump_json()) == rules
