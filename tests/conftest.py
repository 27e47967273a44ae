import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from arena.sim.match import load_engine
from commandline import LONGER, TINY, neuroevo

# A suite started in the background inherits ignored signals, and would pass that on to its commands.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--spoilings", type=int, default=6, help="How often to fuzz each kind of file.")


@pytest.fixture(scope="session", autouse=True)
def _engine():
    load_engine()


@pytest.fixture(scope="session")
def shared_maps():
    """Maps that others wrote, and whose licences keep them out of the project."""
    folder = Path(__file__).parents[2] / "shared" / "maps"
    if not folder.is_dir():
        pytest.skip("the MovingAI benchmark maps are not in a shared/maps folder beside the checkout")
    return folder


@pytest.fixture(scope="session")
def tiny_run(tmp_path_factory):
    """A finished run, which tests must not change, and what its command printed."""
    path = tmp_path_factory.mktemp("runs") / "tiny"
    return path, neuroevo("evolve", "quick", *TINY, "--out", path, "--workers", 1)


@pytest.fixture(scope="session")
def unbroken_run(tmp_path_factory):
    """The `LONGER` experiment, on one worker that nothing disturbs."""
    path = tmp_path_factory.mktemp("unbroken")
    assert neuroevo("evolve", "quick", *LONGER, "--out", path, "--workers", 1).code == 0
    return path


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and os.environ.get("CI") and "shared_maps" not in item.fixturenames:
        report.outcome, report.longrepr = (
            "failed",
            f"Only others' files may be missing in CI: {report.longrepr}",
        )
    return report
