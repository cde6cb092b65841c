"""Which attempt counts, and which time is its own. Every student here is made up."""

from pathlib import Path

import pytest

from grader import ClassResults
from tests.files import make_tree, workbook_bytes, zip_bytes
from tests.notebooks import CORRECT, DRAW, FIT, FITTED, IMPORTS, PREPARE, START, as_bytes, failing

GOOD, UNDRAWN, NO_TREE = as_bytes(CORRECT), as_bytes(FITTED), as_bytes([*START, "# a long comment " * 40])
UNCHECKED = as_bytes([IMPORTS, "df = pd.read_csv('mine.csv')", PREPARE, FIT, DRAW])
ON_TIME, LATE = "2027-01-15 10:00", "2027-01-17 10:00"
DEADLINE = """format = 1
extends = "chapter11"
deadline = { at = 2027-01-15T23:59:00, timezone = "Asia/Tokyo", penalty = 10, per_day = true }
"""


@pytest.fixture
def hand_in(grade_class):
    """Grades Moodle downloads of one student, each given as its files, and returns the student."""
    Path("due.toml").write_text(DEADLINE)
    names = iter(range(100))

    def grade(*downloads, time=None):
        arguments = []
        for files in downloads:
            arguments.append(Path(f"download{next(names)}.zip"))
            arguments[-1].write_bytes(
                zip_bytes({f"A_7_assignsubmission_file/{name}": file for name, file in files.items()})
            )
        if time:
            Path("sheet.csv").write_text(f"Identifier,Full name,Last modified (submission)\nParticipant 7,A,{time}")
            arguments += ["--roster", "sheet.csv"]
        return grade_class(*arguments, "--rubric", "due.toml")["7"]

    return grade


def attempts(student):
    return [(attempt["score"], attempt["counts"]) for attempt in student["attempts"]]


def queued(student):
    return [notice["code"] for notice in student["notices"] if notice["needs_review"]]


def report():
    return " ".join(Path("grading/reports/7.html").read_text("utf-8").split())


def decide(text):
    Path("grading/decisions.toml").write_text(f"[students.7]\n{text}", "utf-8")


@pytest.mark.parametrize(
    "second",
    [{"chapter11.ipynb": GOOD}, {"fixed.ipynb": GOOD}, {"chapter11.ipynb": NO_TREE, "fixed.ipynb": GOOD}],
    ids=["shorter", "renamed", "beside-the-old-one"],
)
def test_a_corrected_resubmission_counts_and_only_it_is_late(hand_in, second):
    hand_in({"chapter11.ipynb": NO_TREE}, time=ON_TIME)
    student = hand_in(second, time=LATE)
    assert (attempts(student), student["late_penalty"], queued(student)) == ([(10, False), (80, True)], 20, [])
    for part in ("2 days late", "2027-01-15 23:59 JST", "2027-01-17 10:00 JST", "number 2 counts"):
        assert part in report()


def test_the_latest_counts_even_if_it_is_worse_and_an_old_download_does_not_undo_it(hand_in, grade_class):
    hand_in({"w.ipynb": GOOD})
    hand_in({"w.ipynb": UNDRAWN})
    assert attempts(hand_in({"w.ipynb": GOOD})) == [(100, False), (95, True)]
    assert "a later attempt than this download: 7" in grade_class.printed


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "downloads", [[{"w.ipynb": GOOD}, {"w.ipynb": NO_TREE}], [{"chapter11.ipynb": NO_TREE, "x.ipynb": GOOD}]]
)
def test_where_the_order_is_unknown_the_best_counts_and_a_late_time_costs_nothing(hand_in, downloads, order):
    student = hand_in(*downloads[::order], time=LATE)
    assert (student["score"], student["counts_because"], queued(student)) == (100, "unordered", ["time-untied"])
    assert "order of these attempts is not known" in report()


def test_the_order_of_the_command_line_changes_nothing(cli):
    for name, notebook in (("a", GOOD), ("b", NO_TREE)):
        Path(f"{name}.zip").write_bytes(zip_bytes({"s1.ipynb": notebook, f"{name}2.ipynb": GOOD}))
    cli("grade", "a.zip", "b.zip", "--out", "one")
    cli("grade", "b.zip", "a.zip", "--out", "other")
    assert Path("one/results.json").read_bytes() == Path("other/results.json").read_bytes()
    assert (ClassResults.load("one")["s1"].score, len(ClassResults.load("one").students)) == (100, 3)


def test_the_lms_times_beat_the_order_of_the_runs(grade_class):
    for name, notebook, time in (("new", UNDRAWN, LATE), ("old", GOOD, ON_TIME)):
        rows = [["学籍番号", "ユーザID", "提出日時"], ["A1", "u1", time]]
        make_tree(Path(name), {"A1@u1/w.ipynb": notebook, "reportlist.xlsx": workbook_bytes(rows)})
        student = grade_class(name)["A1"]
    assert attempts(student) == [(95, True), (100, False)]


def test_canvas_ties_its_late_marker_to_the_upload(grade_class):
    Path("due.toml").write_text(DEADLINE)
    make_tree(Path("class"), {"a_41_900_chapter11.ipynb": NO_TREE, "a_LATE_41_950_fixed.ipynb": GOOD})
    assert attempts(grade_class("class", "--rubric", "due.toml")["41"]) == [(10, False), (90, True)]


def test_a_sheet_that_is_newer_than_the_download_waits_for_the_file(hand_in):
    hand_in({"w.ipynb": UNDRAWN}, time=ON_TIME)
    student = hand_in({"w.ipynb": UNDRAWN}, time=LATE)
    assert (student["score"], queued(student)) == (95, ["time-untied"])
    student = hand_in({"w.ipynb": GOOD})
    assert (attempts(student), queued(student)) == ([(95, False), (80, True)], [])


@pytest.mark.parametrize(("time", "notice"), [(None, "time-unknown"), (ON_TIME, "time-borrowed")])
def test_a_sheet_that_is_older_than_the_download_costs_nothing_until_it_is_renewed(hand_in, time, notice):
    hand_in({"w.ipynb": UNDRAWN}, time=ON_TIME)
    student = hand_in({"w.ipynb": GOOD}, time=time)
    assert (student["score"], queued(student)) == (100, [notice])
    student = hand_in(time=LATE)
    assert (attempts(student), queued(student)) == ([(95, False), (80, True)], [])


def test_a_rubric_can_choose_the_best_and_cap_the_penalty(hand_in):
    hand_in({"w.ipynb": UNDRAWN}, time=ON_TIME)
    hand_in({"w.ipynb": GOOD}, time=LATE)
    Path("due.toml").write_text(f'{DEADLINE}attempts.counts = "best"')
    assert attempts(hand_in()) == [(95, True), (80, False)]
    Path("due.toml").write_text(DEADLINE.replace("per_day", 'max_penalty = "3%", per_day') + 'attempts.counts = "best"')
    assert attempts(hand_in()) == [(95, False), (97, True)]
    assert "reached its limit" in report()


def test_a_decision_can_pick_an_attempt_and_waive_its_penalty(hand_in):
    hand_in({"w.ipynb": GOOD}, time=LATE)
    hand_in({"w.ipynb": UNDRAWN}, time="2027-01-18 10:00")
    decide("attempt = 1\nwaive_late_penalty = true")
    student = hand_in()
    assert (attempts(student), student["needs_review"]) == ([(100, True), (95, False)], False)
    assert ("waived the penalty" in report(), "chose the attempt" in report()) == (True, True)
    assert queued(hand_in({"w.ipynb": NO_TREE})) == ["attempt-since-pick"]
    decide("attempt = 4\nwaive_late_penalty = true")
    assert queued(hand_in()) == ["no-such-attempt"]


def test_an_unreadable_resubmission_waits_for_the_instructor(hand_in):
    hand_in({"w.ipynb": UNDRAWN})
    student = hand_in({"w.pdf": "%PDF"})
    assert (student["score"], queued(student)) == (None, ["earlier-attempt-scored"])


def test_an_attempt_that_could_be_best_keeps_the_grade_open_until_it_is_settled(hand_in):
    assert hand_in({"a.ipynb": UNDRAWN, "b.ipynb": UNCHECKED})["pending"] == 90
    decide("reviewed = true")
    assert (hand_in()["score"], hand_in()["needs_review"]) == (100, False)


def test_scratch_work_beside_the_named_notebook_leaves_no_points_pending(hand_in, cli):
    student = hand_in({"chapter11.ipynb": UNDRAWN, "scratch.ipynb": UNCHECKED})
    assert (student["score"], student["pending"], queued(student)) == (95, 0, ["attempt-unchecked"])
    make_tree(Path("repo"), {"chapter11.ipynb": UNDRAWN, "scratch.ipynb": UNCHECKED})
    assert cli("check", "repo").out.startswith("95 / 100")


def test_points_for_an_earlier_notebook_do_not_cost_the_corrected_one(hand_in):
    hand_in({"w.ipynb": UNDRAWN})
    decide("points.figure = 2")
    assert hand_in()["score"] == 97
    student = hand_in({"w.ipynb": GOOD})
    assert (student["score"], student["pending"], queued(student)) == (97, 3, ["changed"])
    decide("")
    assert (hand_in()["score"], hand_in()["needs_review"]) == (100, False)


def test_an_overruling_does_not_pass_to_another_notebook_and_a_note_does_not_renew_it(hand_in):
    hand_in({"w.ipynb": UNDRAWN})
    decide('overrule = ["no-figure"]')
    assert hand_in()["score"] == 100
    assert hand_in({"w.ipynb": as_bytes([*FITTED, "1"])})["score"] == 95
    decide('overrule = ["no-figure"]\nnote = "Look again."')
    assert (hand_in()["score"], queued(hand_in())) == (95, ["changed", "grade-falls"])


def test_a_student_who_goes_back_to_an_earlier_notebook(hand_in):
    for notebook, day in ((GOOD, 13), (NO_TREE, 14), (GOOD, 15)):
        student = hand_in({"w.ipynb": notebook}, time=f"2027-01-{day} 10:00")
    assert (attempts(student), queued(student)) == ([(100, True), (10, False)], ["went-back"])
    assert hand_in({"w.ipynb": GOOD}, time="2027-01-15 10:00") == student


def test_points_for_one_attempt_do_not_lift_another(hand_in):
    Path("due.toml").write_text(f'{DEADLINE}attempts.counts = "best"')
    hand_in({"w.ipynb": NO_TREE}, time=ON_TIME)
    hand_in({"w.ipynb": UNDRAWN}, time=LATE)
    decide("points = { tree = 65, data = 10, figure = 5 }")
    assert attempts(hand_in()) == [(10, False), (80, True)]
    decide("points = { tree = 0, data = 0, runs = 0 }")
    assert (attempts(hand_in()), queued(hand_in())) == ([(10, True), (0, False)], ["decision-about-another"])


def test_a_corrected_helper_beside_the_same_notebook_is_another_attempt(hand_in):
    notebook = as_bytes([*START, "from helper import split\nX, y = split(df)", FIT, DRAW])
    helper = "import pandas as pd\ndef split(df): return pd.get_dummies(df{}), df['生存結果']"
    assert hand_in({"w.ipynb": notebook, "helper.py": helper.format("")})["score"] == 55
    decide("points.tree = 30")
    hand_in()
    student = hand_in({"w.ipynb": notebook, "helper.py": helper.format(".drop(columns='生存結果')")})
    assert (student["score"], student["pending"], queued(student)) == (65, 35, ["changed"])


def test_attempts_keep_their_numbers_when_a_run_is_taken_back(hand_in, cli):
    for notebook in (NO_TREE, GOOD, UNDRAWN):
        hand_in({"w.ipynb": notebook})
    decide("attempt = 2")
    cli("forget", "--run", 1)
    assert [(attempt["number"], attempt["counts"]) for attempt in hand_in()["attempts"]] == [(2, True), (3, False)]


def test_an_extension_never_takes_time_away(hand_in):
    hand_in({"w.ipynb": GOOD}, time=ON_TIME)
    decide("extension = 2026-01-22T23:59:00")
    assert (hand_in()["score"], queued(hand_in())) == (100, ["early-extension"])


def test_overruling_the_error_that_kept_the_tree_from_being_fitted(hand_in):
    assert hand_in({"w.ipynb": as_bytes([*START, PREPARE, failing(f"oops\n{FIT}")])})["score"] == 10
    decide('overrule = ["cell-error@4"]')
    assert hand_in()["score"] == 100


def test_a_time_that_a_wrong_sheet_replaced_comes_back_with_the_right_one(hand_in):
    hand_in({"w.ipynb": GOOD}, time=LATE)
    assert [hand_in(time=time)["score"] for time in (ON_TIME, LATE)] == [100, 80]
