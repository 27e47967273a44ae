"""The course of a study, without a browser."""

import json
import shutil
from pathlib import Path

import pytest

from commandline import neuroevo, refusal
from neuroevo.live.person import Controls, Order
from neuroevo.live.screens import LiveMatch
from neuroevo.live.visits import Visits
from neuroevo.storage.recording import read_recording
from neuroevo.study.folder import StudyFolder, read_responses
from neuroevo.study.setup import opened, read_study

SHORT = "tutorial_seconds=0", "round_seconds=0.2"


def begin(path, *changes, protocol=None, bots=("jude", "ethan")):
    folder = StudyFolder(path)
    study = read_study(folder, bots, protocol, changes, None)
    with opened(folder, study):
        return Visits(folder, study, print)


def go_to(visits, title):
    """Press on, and play, until that sheet."""
    while getattr(screen := visits.screen(), "title", "") != title:
        if isinstance(screen, LiveMatch):
            while not screen.match.over:
                screen.step()
            visits.finish(screen)
        else:
            visits.press(screen.buttons[0].id)


def test_the_order_is_counterbalanced_among_those_who_stay(tmp_path):
    visits = begin(tmp_path, *SHORT)
    for conduct in "stay", "decline", "withdraw", "stay", "stay", "stay":
        go_to(visits, "Welcome")
        visits.press("decline" if conduct == "decline" else "agree")
        if conduct == "withdraw":
            visits.press("stop")
            visits.press("withdraw")
        go_to(visits, "Thank you")
    found = read_responses(tmp_path)
    firsts = [(each.participant, each.first) for each in found.people]
    assert firsts == [("1", "jude"), ("3", "ethan"), ("4", "jude"), ("5", "ethan")]
    assert "Left out, as they withdrew: 1." in found.notes
    rounds = [read_recording(tmp_path / f"recordings/0003-round_{number}.json.gz") for number in (1, 2)]
    assert [each.agents[0].bot for each in rounds] == ["ethan", "jude"]
    assert rounds[0].seed == rounds[1].seed
    assert found.people[1].rounds["jude"].metrics["together"] == rounds[1].metrics["together"]


def test_only_those_who_finished_count_towards_the_order(tmp_path):
    visits = begin(tmp_path, *SHORT)
    for conduct in "stay", "leave", "new", "stay", "erased", "stay", "stay":
        go_to(visits, "Welcome")
        visits.press("agree")
        if conduct in ("leave", "new"):
            visits.press(conduct)
        else:
            go_to(visits, "Thank you")
        if conduct == "erased":
            go_to(visits, "Welcome")
            (tmp_path / "participants/0005.json").unlink()
    finished = [
        (each.number, each.order[0]) for each in StudyFolder(tmp_path).participants() if each.has_finished
    ]
    assert finished == [(1, "jude"), (4, "ethan"), (6, "jude"), (7, "ethan")]


@pytest.mark.parametrize(("button", "frames"), [("leave", [3]), ("new", [3]), ("withdraw", [])])
def test_a_round_in_progress_is_kept_with_the_answers(tmp_path, button, frames):
    visits = begin(tmp_path, *SHORT)
    go_to(visits, "Round 1 of 2")
    visits.press("on")
    live = visits.screen()
    live.step()
    live.step()
    visits.press(button)
    assert [read_recording(path).frames for path in tmp_path.glob("recordings/*")] == frames
    assert StudyFolder(tmp_path).participants()[0].metrics == {}


@pytest.mark.parametrize("act", ["answer", "on", "leave", "withdraw", "play"])
def test_nothing_more_is_written_of_someone_who_was_erased(tmp_path, act):
    visits = begin(tmp_path, *SHORT)
    go_to(visits, "Round 1 of 2")
    visits.press("on")
    live = visits.screen()
    for path in tmp_path.glob("*/0001*"):
        path.unlink()
    if act == "answer":
        visits.answer("helpful", "2")
    elif act == "play":
        live.step()
        visits.finish(live)
    else:
        visits.press(act)
    assert (visits.screen().title, list(tmp_path.glob("*/0001*"))) == ("Welcome", [])


@pytest.mark.parametrize("changes", [[], ["point_to_teammate=true"]])
def test_a_protocol_may_point_to_the_teammate(tmp_path, changes):
    go_to(begin(tmp_path, *SHORT, *changes), "Round 1 of 2")
    visits = begin(tmp_path)
    visits.press("on")
    assert (visits.screen().snapshot()["mates"][0]["place"] is not None) == bool(changes)


def test_a_protocol_has_neither_flags_nor_orders_unless_it_asks(tmp_path):
    visits = begin(tmp_path, *SHORT)
    go_to(visits, "Round 1 of 2")
    assert visits.screen().text.endswith("pits.\n\nOutscore the opponents. Each kill scores a point.")
    visits.press("on")
    live = visits.screen()
    live.tell(Order("follow"))
    while not live.match.over:
        live.step()
    assert (live.opening()["orders"], live.opening()["has_flags"], live.recording().messages) == (
        None,
        False,
        [],
    )


@pytest.mark.parametrize(
    ("changes", "opponents"), [([], ["runner", "keeper"]), (["opponents=idle"], ["idle"])]
)
def test_with_flags_the_opponents_go_for_them_unless_others_are_named(tmp_path, caplog, changes, opponents):
    study = read_study(StudyFolder(tmp_path), ["jude", "filler"], None, ["mode=ctf", *changes], None)
    assert [bot.name for bot in (study.tutor, *study.spec.opponents)] == ["runner", *opponents]
    assert "No rule plays capture the flag in jude" in caplog.text


def test_a_study_against_waves_with_orders_is_analysed_by_its_metrics(tmp_path):
    changes = "mode=coop", "orders=true", "tutorial_seconds=0.2", "round_seconds=8"
    visits = begin(tmp_path, *changes, bots=["guardian", "medic"])
    go_to(visits, "Round 1 of 2")
    assert all(words in visits.screen().text for words in ("wave", "F is follow me"))
    go_to(visits, "Thank you")
    assert "player_downs" in read_responses(tmp_path).people[0].rounds["guardian"].metrics
    assert "player_downs" in neuroevo("study", "analyse", tmp_path, "--json").out


def test_a_study_with_flags_and_orders_survives_a_crash_and_is_analysed(tmp_path, caplog):
    changes = (
        "mode=ctf",
        "orders=true",
        "tutorial_seconds=0.2",
        "round_seconds=2",
        "rules.ctf.half_time_from=2",
    )
    visits = begin(tmp_path, *changes, bots=["squadmate", "jude"])
    assert "Nothing heeds orders in jude." in caplog.text
    assert StudyFolder(tmp_path).protocol().format == 2
    go_to(visits, "Practice")
    assert [words in visits.screen().text for words in ("flag", "half time", "orders")] == [
        True,
        False,
        False,
    ]
    go_to(visits, "Round 1 of 2")
    assert all(
        words in visits.screen().text for words in ("flag", "half time", "F is follow me", "E is defend")
    )
    visits.press("on")
    live = visits.screen()
    assert "squadmate" not in json.dumps(live.opening())
    for order in Order("defend"), Order("go", 1500, 1500), Order("follow"):
        live.tell(order)
        for _ in range(5):
            live.step()
    visits = begin(tmp_path, bots=["squadmate", "jude"])
    assert visits.screen().recording() == live.recording()
    assert [each.kind for each in live.recording().messages if each.speaker == 1] == [
        "defend",
        "go",
        "follow",
    ]
    go_to(visits, "Thank you")
    found = json.loads(neuroevo("study", "analyse", tmp_path, "--json").out)
    assert {"captures", "defending", "obedience"} <= found["metrics"].keys()


def test_only_a_visit_that_is_not_finished_is_put_in_doubt(tmp_path):
    visits = begin(tmp_path, *SHORT)
    visits.left_idle()
    assert visits.screen().title == "Welcome"
    visits.press("agree")
    visits.press("who")
    assert visits.screen().title == "Are you participant 1?"
    go_to(visits, "Thank you")
    visits.left_idle()
    assert visits.screen().title == "Thank you"


def test_a_crash_in_a_round_goes_on_from_the_same_tick(tmp_path):
    visits = begin(tmp_path, "tutorial_seconds=0", "round_seconds=60")
    go_to(visits, "Round 1 of 2")
    visits.press("on")
    live = visits.screen()
    for tick in range(500):
        live.person.hold(
            Controls(move=(1 - tick // 70 % 3, 1 - tick // 45 % 3), aim=tick / 100, fire=tick % 9 == 0)
        )
        live.step()
    with (tmp_path / "recordings/0001-round_1.orders").open("a") as journal:
        journal.write("[0.0, 1.0, 0.2")
    again = begin(tmp_path).screen()
    assert again.recording() == live.recording()
    again.step()
    assert begin(tmp_path).screen().match.world.tick == 502


def test_one_who_leaves_may_let_their_answers_count(tmp_path):
    visits = begin(tmp_path, *SHORT)
    go_to(visits, "The first teammate")
    visits.answer("helpful", "2")
    for button in "stop", "back":
        visits.press(button)
    assert visits.screen().answers == {"helpful": "2"}
    for button in "stop", "leave":
        visits.press(button)
    found = read_responses(tmp_path)
    assert {bot: played.ratings for bot, played in found.people[0].rounds.items()} == {"jude": {"helpful": 2}}
    assert "Counted, although they have not finished: 1." in found.notes


def test_the_number_of_someone_who_was_erased_is_not_given_again(tmp_path):
    begin(tmp_path, *SHORT).press("agree")
    (tmp_path / "participants/0001.json").unlink()
    begin(tmp_path).press("agree")
    assert [each.participant for each in read_responses(tmp_path).people] == ["2"]


def test_until_someone_takes_part_a_study_can_change(tmp_path):
    begin(tmp_path, *SHORT)
    begin(tmp_path, "round_seconds=7")
    assert (
        StudyFolder(tmp_path).protocol().round_seconds,
        StudyFolder(tmp_path).protocol().tutorial_seconds,
    ) == (7, 0)


def test_the_questions_come_from_a_file(tmp_path):
    (tmp_path / "mine.toml").write_text(
        'background = []\n[[after_round]]\nid = "Fun"\ntext = "Was it fun?"\nscale = ["No", "Yes"]'
    )
    visits = begin(tmp_path / "study", *SHORT, protocol=str(tmp_path / "mine.toml"))
    visits.press("agree")
    assert visits.screen().title == "Round 1 of 2"
    go_to(visits, "The first teammate")
    assert [visits.screen().takes("fun", answer) for answer in ("5", "6", "")] == [True, False, True]
    visits.answer("fun", "4")
    assert read_responses(tmp_path / "study").people[0].rounds["jude"].ratings == {"fun": 4}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["jude", "hybrid"], "other settings (bots)"),
        (["jude", "ethan", "--set", "round_seconds=9"], "other settings (round_seconds)"),
        (["jude", "ethan", "--consent", __file__], "other settings (consent)"),
        (["jude", "ethan", "--set", "round_second=9"], "Did you mean 'round_seconds'?"),
        (["jude", "ethan", "--set", 'final=[{id="seen",text="?"}]'], "is taken"),
        (["jude", "ethan", "--set", 'after_round=[{id="why",text="?"}]'], "needs a rating"),
    ],
)
def test_a_study_cannot_change_once_it_has_begun(tmp_path, words, cause):
    begin(tmp_path, *SHORT).press("agree")
    assert cause in refusal("study", "run", *words, "--out", tmp_path)


def test_a_folder_with_other_things_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").touch()
    assert "never overwritten" in refusal("study", "run", "jude", "ethan", "--out", tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_a_format_1_study_opens_whole(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "fixtures/study-1", tmp_path / "study")
    (person,) = read_responses(folder).people
    assert (person.preferred, person.background) == ("ethan", {"shooters": "A lot"})
    assert [each.ratings for each in person.rounds.values()] == [{"followed": 4}, {"followed": 2}]
    assert person.remarks == {"reasons": "A synthetic answer."}
    assert read_recording(folder / "recordings/0001-round_2.json.gz").frames == 20


def test_orders_are_announced_only_before_a_round_beside_a_bot_that_takes_them(tmp_path):
    visits, announced, offered = begin(tmp_path, *SHORT, "orders=true", bots=("wingman", "jude")), [], []
    for title in "Round 1 of 2", "Round 2 of 2":
        go_to(visits, title)
        announced.append("orders" in visits.screen().text)
        visits.press("on")
        offered.append(visits.screen().opening()["orders"] is not None)
    assert announced == offered == [True, False]


def test_a_tutor_that_cannot_play_is_refused(tmp_path):
    words = "study", "run", "jude", "rusher", "--out", tmp_path / "study"
    assert "doombot" in refusal(*words, "--set", "tutorial_opponent=doombot")


def test_an_id_that_a_shipped_question_has_is_blamed_on_the_files_own(tmp_path):
    (path := tmp_path / "mine.toml").write_text('[[after_round]]\nid = "reasons"\ntext = "A"\nscale = [1, 5]')
    words = "study", "run", "jude", "rusher", "--out", tmp_path / "study", "--protocol", path
    assert "line 2, after_round[1].id: is taken" in refusal(*words)


def test_a_scale_of_other_numbers_is_refused(tmp_path):
    question = 'after_round=[{id = "fun", text = "Fun?", scale = [1, 7]}]'
    words = "study", "run", "jude", "rusher", "--out", tmp_path / "study", "--set", question
    assert "a rating is always from 1 to 5" in refusal(*words)
    begin(tmp_path, question.replace("7", "5"))
