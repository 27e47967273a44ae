"""Runs that use everything at once."""

import json
import subprocess
import sys

import pytest

from commandline import TINY, finish, neuroevo, outcome_of, refusal, start, status
from neuroevo.config.bots import load_bot
from neuroevo.genomes.breeding import to_bot
from neuroevo.search.plan import read_plans
from neuroevo.storage.archives import read_population


def settings(*changes):
    return [word for change in changes for word in ("--set", change)]


ALL = [
    "companion",
    *TINY,
    *settings("breeding.modules=3", "breeding.add_module=1", "generations=4", "trials=4"),
]
FREE = settings("objectives=[net_score, player_share, together]")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    path = tmp_path_factory.mktemp("everything") / "run"
    assert neuroevo("evolve", *ALL, *FREE, "--out", path, "--workers", 1).code == 0
    return path


@pytest.mark.parametrize("change", ["racing=true", "selection=speciated"])
def test_it_resumes_exactly(change, tmp_path):
    for name, generations in ("whole", 4), ("broken", 2):
        words = settings(change, f"generations={generations}")
        assert neuroevo("evolve", *ALL, *words, "--out", tmp_path / name, "--workers", 1).code == 0
    neuroevo("resume", tmp_path / "broken", "--set", "generations=4", "--workers", 1)
    assert outcome_of(tmp_path / "broken") == outcome_of(tmp_path / "whole")


def test_it_is_the_same_on_ray_with_a_python_partner_too(tmp_path):
    neuroevo("init", tmp_path)
    words = *ALL, *settings(f"partners=[rusher, {tmp_path}/scout.py:Scout]")
    neuroevo("evolve", *words, "--out", tmp_path / "here", "--workers", 1)
    outcome = finish(start("evolve", *words, "--out", tmp_path / "ray", "--ray", "local", "--workers", 2))
    assert outcome.code == 0, outcome.err
    assert outcome_of(tmp_path / "ray") == outcome_of(tmp_path / "here")


def test_the_champion_has_its_genomes_numbers_and_modules_and_exports(run, tmp_path):
    population, champion = read_population(run / "checkpoints/000004.npz"), load_bot(str(run))
    (genome,) = [each for each in population.genomes if each.id == status(run)["champion"]]
    assert (tuple(champion.numbers), champion.network.modules) == (genome.numbers, genome.modules)
    assert champion.numbers != load_bot(f"{run}/bots/teammate.toml", to_evolve=True).numbers
    assert max(each.modules for each in population.genomes) > 1
    for suffix in "json", "onnx", "py":
        assert neuroevo("export", run, "--out", tmp_path / f"champion.{suffix}").code == 0
    subprocess.run([sys.executable, "-I", "-S", tmp_path / "champion.py"], check=True)


def test_the_front_is_a_menu_and_a_limit_picks_from_it(run, tmp_path):
    assert "best at net_score" in neuroevo("status", run).out
    neuroevo("report", run, "--out", tmp_path / "report")
    assert "best at net_score" in (tmp_path / "report/report.html").read_text("utf-8")
    picked = json.loads(
        neuroevo("status", run, "--pick", "deaths <= 99", "--out", tmp_path / "mine.toml", "--json").out
    )
    assert picked["id"] in [member["id"] for member in status(run)["front"]]
    saved, member = load_bot(str(tmp_path / "mine.toml")), load_bot(f"{run}#{picked['id']}")
    assert (saved.terms, saved.network) == (member.terms, member.network)
    assert "never overwritten" in refusal(
        "status", run, "--pick", "deaths <= 99", "--out", tmp_path / "mine.toml"
    )
    assert "no member of the front keeps to that" in refusal("status", run, "--pick", "player_share >= 1.1")
    assert "write a constraint" in refusal("status", run, "--pick", "player_share")
    assert "Did you mean 'player_share'?" in refusal("status", run, "--pick", "player_shar >= 0.5")


def test_a_run_starts_from_an_earlier_front_and_meets_its_champion(run, tmp_path):
    words = settings(
        f"start_from={run}", f"rivals=[{run}]", f"partners=[{run}]", "generations=1", "selection=speciated"
    )
    assert neuroevo("evolve", *ALL, *words, "--out", tmp_path / "next", "--workers", 1).code == 0
    before, after = (
        read_population(path).genomes
        for path in (run / "front.npz", tmp_path / "next/checkpoints/000001.npz")
    )
    assert [each.links.tolist() for each in after[: len(before)]] == [each.links.tolist() for each in before]
    assert "has no network to start from" in refusal("evolve", "quick", "--set", "start_from=jude")


def test_an_adopted_network_plays_as_it_did_among_more_inputs_and_outputs():
    changes = (
        "bot=hybrid",
        "start_from=hybrid",
        "sensors.groups=[teamwork, standard]",
        "outputs=[heal, to_mate]",
    )
    (plan,) = read_plans("quick", changes)
    matches, seeds = plan.training.matches, range(2)
    adopted = to_bot(plan.bot, plan.ancestors[0])
    assert (len(adopted.network.sensors.names), len(adopted.network.outputs)) == (66, 6)
    assert (
        matches.play(adopted, seeds).tallies["score"].tolist()
        == matches.play(load_bot("hybrid"), seeds).tallies["score"].tolist()
    )


def test_a_bot_without_a_network_is_tuned_to_a_limit(tmp_path):
    (tmp_path / "polite.toml").write_text(
        'let.near = 60\ntune.near = [0, 900]\n[[rule]]\ndo = "follow(distance=near)"\n[[rule]]\ndo = "tour"'
    )
    words = settings(
        f"bot={tmp_path}/polite.toml", "partners=camper", "objectives=[together, crowding <= 0.06]"
    )
    words += settings("generations=6", "trials=6", "finals.matches=20")
    assert neuroevo("evolve", "quick", *TINY, *words, "--out", tmp_path / "run", "--workers", 1).code == 0
    assert status(tmp_path / "run")["within_limits"]
    assert load_bot(str(tmp_path / "run")).numbers[0] > 100
    assert neuroevo("report", tmp_path / "run").code == neuroevo("resume", tmp_path / "run").code == 0
    assert "Put first what the champion" in refusal("evolve", "--set", "objectives=[crowding <= 0.1]")
