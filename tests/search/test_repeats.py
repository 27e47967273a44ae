import shlex
from unittest import mock

import pytest

from commandline import TINY, neuroevo, outcome_of, refusal, status
from neuroevo.config.bots import load_bot
from neuroevo.search import loop

SWEEP = "--sweep", "opponents=[native, native],[veteran]", "--repeats", 2


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    path = tmp_path_factory.mktemp("sweep")
    assert neuroevo("evolve", "quick", *TINY, *SWEEP, "--out", path, "--workers", 2).code == 0
    return path


def test_each_run_of_a_sweep_is_the_run_that_it_would_be_alone(sweep, tiny_run, tmp_path):
    runs = status(sweep)["runs"]
    names = [f"opponents={value}/seed-{seed}" for value in ("native_native", "veteran") for seed in (0, 1)]
    assert [run["name"] for run in runs] == names
    assert len({run["digest"] for run in runs}) == 4
    assert runs[0]["digest"] == status(tiny_run[0])["digest"]
    neuroevo(
        *shlex.split(load_bot(str(sweep / names[3])).network.origin.command)[1:],
        "--out",
        tmp_path,
        "--workers",
        1,
    )
    assert outcome_of(tmp_path) == outcome_of(sweep / names[3])
    assert [run["name"] for run in status(sweep / "opponents=veteran")["runs"]] == ["seed-0", "seed-1"]
    assert names[3] in neuroevo("status", sweep).out
    assert "Name one, such as" in refusal("match", "--team", sweep)


def test_an_interrupted_sweep_resumes_and_extends(sweep, tmp_path):
    saves = [loop.save_generation] * 3 + [mock.Mock(side_effect=KeyboardInterrupt)]
    with mock.patch.object(loop, "save_generation", lambda *arguments: saves.pop(0)(*arguments)):
        assert (
            neuroevo(
                "evolve", "quick", *TINY, "--set", "generations=2", *SWEEP, "--out", tmp_path, "--workers", 1
            ).code
            == 130
        )
    assert [run["generations_done"] for run in status(tmp_path)["runs"]] == [2, 1, 0, 0]
    assert neuroevo("resume", tmp_path, "--set", "generations=3", "--workers", 1).code == 0
    assert status(tmp_path) == status(sweep)


def test_repeats_count_on_from_the_seed(tmp_path):
    neuroevo(
        "evolve",
        "quick",
        *TINY,
        "--set",
        "generations=1",
        "--repeats",
        2,
        "--seed",
        7,
        "--out",
        tmp_path,
        "--workers",
        1,
    )
    assert [run["name"] for run in status(tmp_path)["runs"]] == ["seed-7", "seed-8"]
    assert "neuroevo resume" in refusal("evolve", "quick", "--out", tmp_path)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--sweep trials=2,0", "--sweep trials=0: should be greater"),
        ("--sweep trails=2,4", "Did you mean 'trials'?"),
        ("--sweep trials", "write KEY=A,B,C"),
        ("--sweep trials=2,2", "different values"),
        ("--sweep trials=1,2 --sweep trials=3,4", "swept twice"),
        ("--sweep seed=1,2", "use --repeats"),
        ("--sweep trials=1,2 --repeats 501", "limit of 1000 runs"),
    ],
)
def test_a_bad_sweep_is_refused_before_anything_is_made(options, expected, tmp_path):
    assert expected in refusal("evolve", "quick", *options.split(), "--out", tmp_path / "sweep")
    assert not (tmp_path / "sweep").exists()
