"""No command writes over its own input, or destroys a file that it did not make."""

import shutil
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from commandline import neuroevo, refusal

REPLAY = "replay", "jude", "--seconds", 1
MISSION = """map = "level.toml"
players = ["native"]
companion_at = [99, 99]
player_at = [199, 99]
enemy = [{ bot = "native", patrol = [[99, 299]] }]
"""


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def names():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize(
    "where", [("--map", "plan.png"), ("--map", "level.toml"), ("--scenario", "mission.toml")]
)
def test_a_replay_is_not_drawn_over_its_level(where):
    plan = Image.new("RGB", (40, 30), "white")
    ImageDraw.Draw(plan).rectangle((15, 12, 25, 18), "black")
    plan.save("plan.png")
    before = Path("plan.png").read_bytes()
    Path("level.toml").write_text('source = "plan.png"')
    Path("mission.toml").write_text(MISSION)
    assert "--out plan.png: an input is read from" in refusal(*REPLAY, *where, "--out", "plan.png")
    assert Path("plan.png").read_bytes() == before


def test_a_match_is_not_recorded_over_the_history_that_it_learns_from():
    match = "match", "--seconds", 2, "--record", "m.json", "--team"
    assert neuroevo(*match, "jude,native").code == 0
    assert "an input is read from" in refusal(*match, "mimic:m.json,native")


def test_a_recording_does_not_replace_another_file_that_speaks_of_the_tick_rate():
    Path("rules.json").write_text('{"tick_rate": 30}')
    assert "is not a recording" in refusal("match", "--team", "jude", "--record", "rules.json")


def test_an_export_does_not_replace_its_own_source():
    assert neuroevo("export", "hybrid", "--out", "net.json").code == 0
    Path("mine.toml").write_text('extends = "ethan"\nnetwork = "net.json"')
    assert "an input is read from" in refusal("export", "mine.toml", "--out", "net.json")


@pytest.mark.parametrize(
    ("command", "suffix"),
    [(REPLAY, ".html"), (REPLAY, ".png"), (REPLAY, ".gif"), (REPLAY, ".mp4"), (("maps", "foundry"), ".png")],
)
def test_a_picture_or_page_replaces_its_own_kind_and_backs_up_any_other(command, suffix):
    if suffix == ".mp4" and not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not installed")
    out, backup = Path(f"index{suffix}"), Path(f"index.backup{suffix}")
    out.write_text("my own")
    assert f"is kept as {backup}" in neuroevo(*command, "--out", out).err
    assert neuroevo(*command, "--out", out).code == 0
    assert (names(), backup.read_text()) == (sorted([out.name, backup.name]), "my own")
    assert out.stat().st_size > 1000


def test_a_backup_does_not_replace_an_earlier_one():
    for text in "first", "second":
        Path("index.html").write_text(text)
        assert neuroevo(*REPLAY, "--out", "index.html").code == 0
    assert [Path(name).read_text() for name in ("index.backup.html", "index-2.backup.html")] == [
        "first",
        "second",
    ]


def test_a_studys_report_backs_up_files_of_its_names_that_are_not_ours():
    Path("answers.csv").write_text("my own")
    for _ in range(2):
        assert (
            neuroevo("study", "analyse", Path(__file__).parents[1] / "fixtures/study-1", "--out", ".").code
            == 0
        )
    assert [name for name in names() if "backup" in name] == ["answers.backup.csv"]
    assert Path("answers.backup.csv").read_text() == "my own"
