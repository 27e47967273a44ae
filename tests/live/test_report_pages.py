"""The reports, in a real Chromium."""

import json
import re
import shlex
import shutil
from unittest import mock

import pytest

from browsing import LAPTOP, PHONE, browse
from commandline import neuroevo, status
from neuroevo.evaluation.comparison import Trials
from neuroevo.executors.scheduler import Scheduler

SMALL = "--map", "foundry", "--seconds", 5, "--set", "friendly_fire=true", "--workers", 1
NAME = "<b>" + "long_name" * 5


@pytest.fixture(scope="module")
def visit():
    """Opens a folder's report, always in the one tab."""
    with browse() as window:
        page = window.new_page()

        def opened(folder, size=LAPTOP):
            page.set_viewport_size(size)
            page.goto((folder / "report.html").as_uri())
            return page

        yield opened


def written(factory, *words):
    """The folder of a command's report, and what the command printed."""
    folder = factory.mktemp("report")
    return folder, neuroevo(*words, "--out", folder)


def stopped_at_second(owner, name):
    """Ctrl-C, as that method is called again."""
    real, calls = getattr(owner, name), []

    def stop(*given):
        if calls:
            raise KeyboardInterrupt
        calls.append(real(*given))

    return mock.patch.object(owner, name, stop)


@pytest.fixture(scope="module")
def one_run(tmp_path_factory, tiny_run):
    return written(tmp_path_factory, "report", tiny_run[0])


@pytest.fixture(scope="module")
def runs(tmp_path_factory, tiny_run):
    """Two repeats with other champions, and a third that is unfinished and in trouble."""
    folder = tmp_path_factory.mktemp("runs")
    paths = [shutil.copytree(tiny_run[0], folder / name) for name in ("first", NAME, "troubled")]
    states = [json.loads((path / "status.json").read_text()) | {"digest": path.name} for path in paths]
    states[1]["champion"] = states[1]["front"][-1]["id"] = 999
    states[1]["against_jude"]["net_score"]["difference"] = {"mean": 20, "low": 18, "high": 22}
    states[2] |= {
        "finished": False,
        "generations": 9,
        "champion": None,
        "against_jude": {},
        "within_limits": False,
    }
    states[2]["front"][0]["objectives"]["net_score"] = None
    for path, state in zip(paths, states, strict=True):
        (path / "status.json").write_text(json.dumps(state))
    return paths


@pytest.fixture(scope="module")
def repeats(tmp_path_factory, runs):
    return written(tmp_path_factory, "report", f"ours={','.join(map(str, runs))}")


@pytest.fixture(scope="module")
def comparison(tmp_path_factory):
    trap = tmp_path_factory.mktemp("bots") / f"{NAME}.toml"
    trap.write_text('extends = "idle"\nskill = 1')
    words = "compare", "ethan", trap, "--metric", "net_score", "--matches", 6, *SMALL
    return written(tmp_path_factory, *words)


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    with stopped_at_second(Scheduler, "drive"):
        return written(tmp_path_factory, "ladder", "jude", "ethan", "--matches", 10, *SMALL)


def cautions_on(page):
    return page.get_by_label("Cautions").get_by_role("listitem").all_inner_texts()


def cautions_in(outcome):
    return [line for line in outcome.err.splitlines() if not re.match(r"Drawing|Stopped\.| *\d+%", line)]


def rows_of(table):
    return [row.split("\t") for row in table.locator("tbody tr").all_inner_texts()]


def test_a_single_runs_result_has_the_interval_that_the_run_measured(visit, one_run, tiny_run):
    page, measured = visit(one_run[0]), status(tiny_run[0])["against_jude"]
    shown = rows_of(page.locator("table").first)[0][-1]
    gap = measured["net_score"]["difference"]
    assert list(map(float, shown.split("±"))) == pytest.approx(
        [gap["mean"], gap["high"] - gap["mean"]], abs=0.06
    )
    assert shown in page.locator(".verdicts").inner_text()
    assert shown in one_run[1].out
    results = rows_of(page.locator(".result"))
    assert ([row[0] for row in results], results[0][-1]) == (list(measured), shown)
    assert cautions_on(page) == []


def test_the_champion_is_marked_in_a_runs_front(visit, one_run, tiny_run):
    character, member = visit(one_run[0]).locator(".front .marked td").all()[:2]
    assert character.inner_text().startswith("champion")
    assert member.inner_text() == str(status(tiny_run[0])["champion"])
    assert member.evaluate("cell => getComputedStyle(cell).fontWeight") == "600"


def test_each_dot_of_the_front_opens_that_characters_replay(visit, one_run, tiny_run):
    page, ids = visit(one_run[0]), [member["id"] for member in status(tiny_run[0])["front"]]
    links = page.locator(".front svg a").evaluate_all("all => all.map((link) => link.href.baseVal)")
    assert set(links) >= {f"character-{member}.html" for member in ids}
    assert set(links) <= {path.name for path in one_run[0].iterdir()}
    with page.expect_popup() as opened:
        page.locator(".front svg a").last.click()
    assert f"#{links[-1].removeprefix('character-').removesuffix('.html')}:" in opened.value.title()
    opened.value.close()


def test_a_characters_command_is_under_its_row(visit, one_run, tiny_run):
    rows = rows_of(visit(one_run[0]).locator(".front"))
    for row, (commands,) in zip(rows[::2], rows[1::2], strict=True):
        assert shlex.split(commands.splitlines()[1])[1:3] == ["export", f"{tiny_run[0]}#{row[1]}"]


def test_a_run_without_its_checkpoints_still_gets_a_report(visit, tiny_run, tmp_path):
    run = shutil.copytree(tiny_run[0], tmp_path / "run")
    for lost in "checkpoints", "bots":
        shutil.rmtree(run / lost)
    assert neuroevo("report", run).code == 0
    front = visit(run / "report").locator(".front")
    assert ("There are no replays" in front.inner_text(), front.get_by_role("link").count()) == (True, 0)


def test_each_repeat_has_its_front_with_its_champion_and_its_own_interval(visit, repeats, runs):
    page = visit(repeats[0])
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    assert page.locator(".front summary").all_inner_texts() == ["first", NAME, "troubled"]
    for front, state in zip(page.locator(".front").all(), map(status, runs), strict=True):
        listed = [int(row[1]) for row in rows_of(front)[::2] if "off the front" not in row[0]]
        assert listed == [member["id"] for member in state["front"]]
        marked = front.locator(".marked td:nth-child(2)").all_inner_texts()
        assert marked == [str(state["champion"])] * state["finished"]
    assert rows_of(page.locator(".result"))[-1][::3] == [NAME, "20.0 ±2.0"]


def test_a_report_on_runs_has_the_cautions_of_report_and_of_status(visit, repeats):
    pooled, *own = cautions_on(visit(repeats[0]))
    assert [pooled] == cautions_in(repeats[1])
    for caution, topic in zip(own, ["Not finished", "constraints", "undefined"], strict=True):
        assert (topic in caution, "troubled of ours" in caution, "first" in caution) == (True, True, False)


def test_a_comparison_starts_with_each_caution_of_the_terminal(visit, comparison):
    page = visit(comparison[0])
    assert (cautions := cautions_on(page)) == cautions_in(comparison[1])
    topics = ["other rules", f"{NAME} 1", "With under 12 matches"]
    assert all(topic in caution for topic, caution in zip(topics, cautions, strict=True))
    assert page.get_by_label("Cautions").bounding_box()["y"] < page.locator(".verdicts").bounding_box()["y"]


def test_a_comparison_says_that_it_stopped_early(visit, tmp_path_factory):
    words = "compare", "jude", "idle", "--partner", "idle", "--metric", "kills", "--matches", 20, *SMALL
    with stopped_at_second(Trials, "_add"):
        folder, _ = written(tmp_path_factory, *words)
    assert (
        cautions_on(visit(folder))[0]
        == "Stopped early. These results are of the first 4 matches of each bot."
    )


def test_a_ladder_has_each_caution_of_the_terminal(visit, ladder):
    early, rules = cautions_on(visit(ladder[0]))
    assert {early, rules} <= set(ladder[1].err.splitlines())
    assert ("first 4 matches" in early, "other rules" in rules) == (True, True)


@pytest.mark.parametrize("report", ["one_run", "repeats", "comparison", "ladder"])
def test_a_phone_scrolls_wide_things_and_not_the_page(visit, report, request):
    page = visit(request.getfixturevalue(report)[0], PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    scales = page.evaluate(
        "[...document.images].map((img) => img.getBoundingClientRect().width / img.naturalWidth)"
    )
    assert min(scales) > 0.35
