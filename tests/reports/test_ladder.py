import json
import math
from unittest import mock

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from commandline import neuroevo, refusal
from neuroevo.executors.scheduler import Scheduler
from neuroevo.reports.ladder import cycles, ratings

SMALL = "--seconds", 30, "--map", "foundry", "--map", "warren"


def outcomes_of(results):
    """From {(a, b): (wins, draws, losses)}."""
    count = 1 + max(map(max, results))
    outcomes = np.zeros((count, count, 3), int)
    for (a, b), counts in results.items():
        outcomes[a, b], outcomes[b, a] = counts, counts[::-1]
    return outcomes


def test_odds_of_ten_to_one_are_400_points():
    better, worse = ratings(outcomes_of({(0, 1): (100_000, 0, 10_000)}))
    assert [better["mean"], worse["mean"]] == pytest.approx([1700, 1300], abs=0.01)


def test_the_ratings_are_those_of_a_logistic_regression():
    results = {(0, 1): (30, 4, 6), (0, 2): (40, 0, 0), (1, 2): (18, 10, 12)}
    rows = [np.eye(3)[a] - np.eye(3)[b] for a, b in results for _ in (1, 0)]
    weights = [
        points + (draws + 1) / 2 for wins, draws, losses in results.values() for points in (wins, losses)
    ]
    model = LogisticRegression(C=1e9, fit_intercept=False, tol=1e-10).fit(rows, [1, 0] * 3, weights)
    expected = 1500 + 400 / math.log(10) * (model.coef_[0] - model.coef_.mean())
    assert [each["mean"] for each in ratings(outcomes_of(results))] == pytest.approx(expected, abs=0.01)


def test_the_intervals_cover_known_ratings():
    rng, truth, covered = np.random.default_rng(0), [1300, 1450, 1550, 1700], []
    pairs = [(a, b) for a in range(4) for b in range(a + 1, 4)]
    for _ in range(300):
        wins = [rng.binomial(100, 1 / (1 + 10 ** ((truth[b] - truth[a]) / 400))) for a, b in pairs]
        found = ratings(
            outcomes_of({pair: (won, 0, 100 - won) for pair, won in zip(pairs, wins, strict=True)})
        )
        covered += [each["low"] <= true <= each["high"] for each, true in zip(found, truth, strict=True)]
    assert 0.93 < np.mean(covered) < 0.97


def test_the_longest_ladder_of_certain_wins_keeps_its_order():
    found = ratings(outcomes_of({(a, b): (3000, 0, 0) for a in range(26) for b in range(a + 1, 26)}))
    assert (np.diff([each["mean"] for each in found]) < 0).all()


@pytest.mark.parametrize(
    ("last", "found"), [((10, 0, 40), [(0, 1, 2)]), ((22, 0, 28), []), ((40, 0, 10), [])]
)
def test_a_cycle_needs_three_significant_wins(last, found):
    assert cycles(outcomes_of({(0, 1): (40, 0, 10), (1, 2): (40, 0, 10), (0, 2): last})) == found


def test_the_command_rates_a_fighter_over_a_follower_on_any_workers(tmp_path):
    words = "ladder", "idle", "duellist", "jude", "--matches", 20, *SMALL
    found = json.loads(neuroevo(*words, "--workers", 1, "--json").out)
    idle, duellist, jude = (bot["rating"] for bot in found["bots"])
    assert duellist["mean"] > jude["mean"] > idle["mean"]
    assert [(pair["a"], pair["b"]) for pair in found["pairs"]] == [
        ("idle", "duellist"),
        ("idle", "jude"),
        ("duellist", "jude"),
    ]
    assert {pair["wins"] + pair["draws"] + pair["losses"] for pair in found["pairs"]} == {20}
    assert found["pairs"][0]["wins"] == 0

    assert "1. duellist" in neuroevo(*words, "--workers", 2, "--out", tmp_path).out
    assert json.loads((tmp_path / "ladder.json").read_text()) == found
    assert "1. duellist" in (tmp_path / "report.html").read_text("utf-8")


def test_an_interruption_keeps_whole_rounds_and_the_command_can_be_typed_again(tmp_path):
    real, rounds = Scheduler.drive, []

    def drive(*given):
        rounds.append(real(*given))
        if len(rounds) == 2:
            raise KeyboardInterrupt

    def matches():
        (pair,) = json.loads((tmp_path / "ladder.json").read_text())["pairs"]
        return pair["wins"] + pair["draws"] + pair["losses"]

    words = "ladder", "jude", "ethan", "--matches", 20, *SMALL, "--workers", 1, "--out", tmp_path
    with mock.patch.object(Scheduler, "drive", drive):
        assert (neuroevo(*words).code, matches()) == (130, 8)
    assert (neuroevo(*words).code, matches()) == (0, 20)
    assert "never overwritten" in refusal(*words)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["jude"], "takes 2 to 26 bots, not 1"),
        (["jude", "nobody"], "unknown bot 'nobody'"),
        (["jude", "ethan", "--matches", 0], "--matches: should be greater"),
        (["jude", "ethan", "idle", "--matches", 500_000], "--matches: that is 1,500,000 in all"),
        (["jude", "ethan", "--map", "nowhere"], "--map: unknown map"),
    ],
)
def test_bad_input(words, message):
    assert message in refusal("ladder", *words)


def test_a_ladder_says_how_it_was_played_and_what_else_differs(tmp_path):
    (tmp_path / "strong.toml").write_text('extends = "jude"\nskill = 7\nfirepower = 2')
    words = "jude", tmp_path / "strong.toml", "--matches", 2, "--seconds", 7, "--set", "friendly_fire=true"
    outcome = neuroevo("ladder", *words, "--out", tmp_path / "ladder", "--workers", 1)
    page = (tmp_path / "ladder/report.html").read_text()
    for text in outcome.out + outcome.err, page:
        for part in "skills differ", "Firepower", "for 7 s", "the game unreal, with friendly_fire = true":
            assert part in text
        assert sum(name in text for name in ("chasm", "courtyard", "foundry", "warren")) == 2
