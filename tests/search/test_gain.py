"""What a run says that evolution added, and how sure that is."""

import re
import shutil

import numpy as np
import pytest

import neuroevo as package
from commandline import TINY, neuroevo, refusal, status
from neuroevo.storage.catalog import CONFIGS
from staging import spec_of

# Its one number changes nothing, so all of its lead over Jude is the work of its rules.
SCRIPTED = 'extends = "duellist"\nlet.spare = 1\ntune.spare = [0, 2]'


@pytest.fixture(scope="module")
def scripted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scripted")
    (folder / "bot.toml").write_text(SCRIPTED)
    changes = f"bot={folder / 'bot.toml'}", "objectives=[player_health, kills]", "finals.report_matches=60"
    words = [word for change in changes for word in ("--set", change)]
    return folder / "run", neuroevo("evolve", "quick", *TINY, *words, "--out", folder / "run", "--workers", 1)


def test_hand_written_rules_are_not_credited_to_evolution(scripted):
    run, printed = scripted
    assert status(run)["against_jude"]["net_score"]["difference"]["low"] > 0
    no_gain = "changed player_health by 0 from the untrained bot, which cannot be told from no change"
    assert no_gain in printed.out.splitlines()[0]
    assert no_gain in neuroevo("status", run).out.split("\n\n")[1]
    neuroevo("report", run)
    assert (
        no_gain in re.search(r'class="verdicts"><li>(.*?)</li>', (run / "report/report.html").read_text())[1]
    )


def test_the_curve_starts_at_the_untrained_bot_and_follows_the_first_objective(scripted):
    state = status(scripted[0])
    first, *later = state["curve"]
    assert (first["generation"], first["matches"], state["curve_objective"]) == (0, 0, "player_health")
    assert first["objective"]["mean"] > first["mean"] + 5
    assert all(each["objective"] == first["objective"] for each in later)


def test_the_interval_of_an_expression_is_that_of_its_values():
    from scipy import stats

    from arena import play
    from neuroevo.config.bots import load_bot
    from neuroevo.config.objectives import Objective
    from neuroevo.search.learning_curve import gain

    config = spec_of(seconds=30)
    ours, theirs = (play(config.setup((load_bot(name),) * 2), range(30)) for name in ("duellist", "jude"))
    values = [3 * each["agents"]["deaths"][:, 0] - each["agents"]["kills"][:, 0] for each in (ours, theirs)]
    found = gain(Objective.parse("minimize 3 * deaths - kills"), ours, theirs).difference
    assert [found.low, found.high] == pytest.approx(stats.ttest_rel(*values).confidence_interval())


def test_a_sweeps_table_has_an_interval_with_each_mean(tmp_path):
    words = *TINY, "--set", "generations=1", "--sweep", "trials=1,2", "--out", tmp_path / "sweep"
    rows = [
        line for line in neuroevo("evolve", "quick", *words, "--workers", 1).out.splitlines() if "1/1" in line
    ]
    assert [row.count("±") for row in rows] == [3, 3]
    told = neuroevo("compare", *(tmp_path / "sweep").glob("*/seed-0"), "--matches", 2, "--seconds", 1).err
    assert "This compares bots, not methods" in told


def test_no_shipped_experiment_reports_on_a_handful_of_matches():
    from neuroevo.search.experiment import Experiment, open_experiment

    files = (CONFIGS / "experiments").glob("*.toml")
    assert min(open_experiment(path).validate(Experiment).finals.report_matches for path in files) >= 100


def test_an_evaluator_plays_new_matches_at_each_call():
    def scores():
        with package.Evaluator("tactics", settings={"seconds": 20}, workers=1) as evaluator:
            calls = [evaluator.evaluate(evaluator.initial, **more) for more in ({}, {}, {"seed": 0})]
        return [each.metrics["damage_dealt"][0] for each in calls]

    assert len(set(first := scores())) == 3
    assert np.array_equal(scores(), first)


@pytest.mark.parametrize("cut", [1, 4])
def test_a_table_of_generations_that_was_cut_short_is_not_passed_over(tiny_run, tmp_path, cut):
    table = shutil.copytree(tiny_run[0], tmp_path / "run") / "generations.csv"
    whole = table.read_text()
    table.write_text(short := whole[: whole.rindex("\n", 0, -1) + 1] if cut == 1 else whole[:-cut])
    for command in ["report"], ["resume", "--set", "generations=4"]:
        assert "generations.csv: is cut short after generation 2" in refusal(
            command[0], table.parent, *command[1:]
        )
    assert table.read_text() == short
    table.unlink()
    assert neuroevo("resume", table.parent, "--set", "generations=4", "--workers", 1).code == 0
    assert "generations.csv lacks 3 generations" in package.report(table.parent)._repr_html_()


def test_a_table_of_fronts_that_was_cut_short_is_named_in_the_report(tiny_run, tmp_path):
    table = shutil.copytree(tiny_run[0], tmp_path / "run") / "fronts.csv"
    assert "fronts.csv" not in package.report(table.parent)._repr_html_()
    table.write_text(table.read_text().splitlines(keepends=True)[0])
    assert "fronts.csv is cut short" in package.report(table.parent)._repr_html_()
