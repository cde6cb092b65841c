"""Nothing is lost, and nothing crosses over. Every student here is made up."""

import contextlib
import errno
import os
import re
import shutil
import sqlite3
import zlib
from pathlib import Path

import pytest

import grader
from tests.files import make_tree, zip_bytes
from tests.notebooks import CORRECT, DRAW, FIT, FITTED, IMPORTS, PREPARE, ROOT, START, as_bytes, write

GOOD, UNDRAWN, NO_TREE = as_bytes(CORRECT), as_bytes(FITTED), as_bytes(START)
BASE = 'format = 1\nextends = "chapter11"\n'
DEADLINE = 'deadline = {{ at = 2027-01-{}T23:59:00, timezone = "Asia/Tokyo" }}\n'


@pytest.fixture
def graded(grade_class):
    make_tree(Path("class"), {"a1.ipynb": GOOD, "b2.ipynb": UNDRAWN})
    grade_class()


def scores(folder="grading"):
    return {result.student: result.score for result in grader.ClassResults.load(folder).students}


def outputs():
    return {
        path: path.read_bytes()
        for path in Path("grading").rglob("*.*")
        if path.suffix in (".html", ".json", ".csv") and ".grader-cache" not in path.parts
    }


def test_a_late_zip_is_added_and_only_it_is_executed(graded, grade_class, cli):
    Path("grading/decisions.toml").write_text("students.b2.points.figure = 2")
    before = grade_class()["b2"]
    written = Path("grading/reports/a1.html").stat().st_mtime_ns
    shutil.rmtree("class")
    shutil.rmtree("grading/.grader-cache/evidence/solutions")
    Path("late.zip").write_bytes(zip_bytes({"c3.ipynb": as_bytes([*CORRECT, "1"])}))
    assert grade_class("late.zip")["b2"] == before
    assert (scores(), len(cli.jobs)) == ({"a1": 100, "b2": 97, "c3": 100}, 1 + 3)
    assert Path("grading/reports/a1.html").stat().st_mtime_ns == written


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ('notebook = "chapter12.ipynb"', "notebook name"),
        ("requires.settings.max_depth = 2", "requirements"),
        ('title = "第12章 決定木"', "number"),
        ('name = "hw2"', "number"),
        ('data = { file = "other.csv", target = "生存結果" }', "data"),
        (f'title = "Next week"\n{DEADLINE.format(22)}', "name and deadline"),
    ],
)
def test_next_weeks_rubric_is_refused(graded, cli, changes, named):
    Path("first.toml").write_text(BASE + DEADLINE.format(15))
    assert cli("grade", "--rubric", "first.toml").status == 0
    table = (ROOT / "rubrics/chapter11/passengers.csv").read_text("utf-8")
    make_tree(Path(), {"next.toml": BASE + changes, "other.csv": table.rstrip().rpartition("\n")[0]})
    before, outcome = outputs(), cli("grade", "class", "--rubric", "next.toml")
    assert (outcome.status, f"its {named}." in outcome.err, "--out" in outcome.err, outputs() == before) == (
        2,
        True,
        True,
        True,
    )
    assert "rubric first" in cli("grade").out


def test_other_points_or_wording_are_the_same_assignment_and_a_correction_can_be(graded, cli):
    make_tree(Path(), {"第11回 課題/rubric.toml": f'{BASE}title = "課題"\ncriteria.figure.points = 8'})
    assert (cli("grade", "--rubric", "第11回 課題").status, scores()) == (0, {"a1": 103, "b2": 98})
    assert cli("grade", "--rubric", "chapter11-metrics", "--same-assignment").status == 0
    assert scores() == {"a1": 80, "b2": 75}
    assert cli("kit", "--rubric", "第11回 課題").status == 0


def test_the_folder_remembers_its_options_and_outlives_their_files(cli):
    cells = [IMPORTS, "df = pd.read_csv('mine.csv')", PREPARE, FIT, DRAW]
    files = {
        "class/課題_0001.ipynb": as_bytes(cells),
        "late/課題_0002.ipynb": as_bytes([*cells, "1"]),
        "own/data/mine.csv": (ROOT / "rubrics/chapter11/passengers.csv").read_bytes(),
        "own/roster.csv": "学籍番号,氏名\n0001,架空 一郎\n0002,架空 二郎\n0003,架空 三郎\n",
        "own/rubric.toml": f"{BASE}criteria.figure.points = 8",
    }
    make_tree(Path(), files)
    options = ["--rubric", "own", "--roster", "own/roster.csv", "--data", "own/data", "--id-pattern", r"\d+"]
    cli("grade", "class", *options, "--lang", "en")
    cli("grade", "late")
    expected = {"0001": 103, "0002": 103, "0003": None}
    assert scores() == expected
    for folder in ("class", "late", "own", "grading/.grader-cache"):
        shutil.rmtree(folder)
    Path("grading").rename("moved")
    for _ in range(2):
        outcome = cli("grade", "--out", "moved", "--force")
        assert (scores("moved"), outcome.out.count("the gradebook's cop")) == (expected, 2)
    assert "Well done" in Path("moved/reports/0002.html").read_text("utf-8")


def test_a_roster_that_changed_is_read_only_when_it_is_named(graded, grade_class, cli):
    Path("roster.csv").write_text("Student ID\na1\nb2\n")
    grade_class("--roster", "roster.csv")
    Path("roster.csv").write_text("Student ID\nz9\n")
    assert (list(grade_class()), "roster.csv has changed" in grade_class.printed) == (["a1", "b2"], True)


def test_a_roster_that_comes_later_keeps_decisions_and_history(grade_class, cli):
    Path("all.zip").write_bytes(zip_bytes({"架空 花子_812_assignsubmission_file/w.ipynb": UNDRAWN}))
    grade_class("all.zip")
    Path("grading/decisions.toml").write_text('students.812.overrule = ["no-figure"]')
    Path("roster.csv").write_text("学籍番号,氏名\nA1,架空 花子\n", "utf-8")
    student = grade_class("--roster", "roster.csv")["A1"]
    assert (scores(), student["needs_review"]) == ({"A1": 100}, False)
    assert [path.name for path in Path("grading/reports").iterdir()] == ["A1.html"]
    assert "first graded" in cli("history", "a1").out


def test_a_download_that_would_lower_most_grades_asks_first_and_can_be_taken_back(graded, cli, monkeypatch):
    make_tree(Path("wrong"), {"a1.ipynb": NO_TREE, "b2.ipynb": NO_TREE})
    before, outcome = outputs(), cli("grade", "wrong")
    assert (outcome.status, "lower 2 of 2 grades" in outcome.err, outputs() == before) == (2, True, True)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("click.confirm", lambda question, err: True)
    assert (cli("grade", "wrong").status, scores()) == (0, {"a1": 10, "b2": 10})
    assert (cli("forget", "--run", 2).status, scores()) == (0, {"a1": 100, "b2": 95})


def test_another_assignments_moodle_download_asks_first(cli):
    for name, first in (("one.zip", 1), ("two.zip", 11)):
        Path(name).write_bytes(zip_bytes({f"N{n}_{first + n}_assignsubmission_file/w.ipynb": GOOD for n in range(2)}))
    cli("grade", "one.zip")
    assert "other participant numbers" in cli("grade", "two.zip").err
    assert (cli("grade", "two.zip", "--yes").status, len(scores())) == (0, 4)


def test_forget_leaves_nothing_of_a_student(graded, grade_class, cli):
    write(Path("class/zz9.ipynb"), [*FITTED, "print('only-zz9-wrote-this')"])
    Path("roster.csv").write_text("Student ID,Name\na1,A\nb2,B\nzz9,Made Up Zed\n")
    Path("grading/decisions.toml").write_text(
        '# mine\n[students.b2]\nnote = "kept"\n\n'
        '# zz9 was ill\n[students.zz9]\nnote = "about-zz9"\n\n# first\n[students.a1]\nnote = "too"\n'
    )
    grade_class("class", "--roster", "roster.csv")
    cli("export", "reports")
    assert (cli("forget", "zz9", "nobody").status, "zz9" in scores()) == (2, True)
    assert cli("forget", "ZZ9").status == 0
    contents = [path.read_bytes() for path in Path("grading").rglob("*") if path.is_file()]
    with contextlib.closing(sqlite3.connect("grading/gradebook.sqlite")) as database:
        contents += [
            zlib.decompress(row[0])
            for row in database.execute("SELECT compressed FROM files UNION SELECT details FROM records")
        ]
    assert not [content for content in contents if re.search(rb"\bzz9\b|Up Zed", content)]
    assert (
        Path("grading/decisions.toml").read_text()
        == '# mine\n[students.b2]\nnote = "kept"\n\n# first\n[students.a1]\nnote = "too"\n'
    )
    assert (cli("grade").status, scores(), cli.jobs) == (0, {"a1": 100, "b2": 95}, [])


def test_forget_follows_a_linked_decisions_file_and_keeps_it_private(graded, cli):
    kept_elsewhere = Path("private.toml").resolve()
    kept_elsewhere.write_text('[students.a1]\nnote = "kept"\n\n[students.b2]\nnote = "about-b2"\n')
    kept_elsewhere.chmod(0o600)
    Path("grading/decisions.toml").unlink()
    Path("grading/decisions.toml").symlink_to(kept_elsewhere)
    assert cli("forget", "b2").status == 0
    assert ("about-b2" in kept_elsewhere.read_text(), "kept" in kept_elsewhere.read_text()) == (False, True)
    assert (Path("grading/decisions.toml").is_symlink(), kept_elsewhere.stat().st_mode & 0o777) == (True, 0o600)


def test_the_history_says_when_why_and_by_whom(graded, cli):
    Path("grading/decisions.toml").write_text('[students.b2]\nadjustment = { points = 2, reason = "Hand-drawn." }')
    cli("grade", "--by", "Made-up TA")
    cli("grade")
    Path("less.toml").write_text(f"{BASE}criteria.figure.deduct.no-figure = 4")
    cli("grade", "--rubric", "less.toml")
    history = cli("history", "b2", "--files", "files").out
    steps = [line.partition(" +")[2][6:] for line in history.splitlines() if line.startswith("  20")]
    assert steps == ["95 / 100", "95 / 100 → 97 / 100", "97 / 100 → 98 / 100"]
    for part in (
        "the decision changed",
        "By Made-up TA, with grader 0.",
        "the rubric changed",
        "Hand-drawn.",
        "no-figure@4 (−4)",
    ):
        assert part in history
    assert Path("files/attempt-1/b2.ipynb").read_bytes() == UNDRAWN
    assert len(list(Path("files").glob("rubric-*/rubric.toml"))) == 2
    assert "did you mean 'b2'" in cli("history", "b22").err


@pytest.mark.parametrize(
    ("sources", "out"), [(["."], "grading"), (["class", "grading"], "grading"), (["class"], "class"), (["."], "next")]
)
def test_the_graders_output_is_never_a_submission(graded, cli, sources, out):
    cli("export", "reports")
    cli("history", "a1", "--files", "grading/files")
    for _ in range(2):
        assert cli("grade", *sources, "--out", out).status == 0
    assert scores(out) == {"a1": 100, "b2": 95}
    assert [cli("grade", path).status for path in ("grading", "grading/reports")] == [2, 2]


@pytest.mark.parametrize(("content", "cause"), [(b"not a database" * 100, "is damaged"), (None, "newer grader")])
def test_a_gradebook_that_cannot_be_opened_is_left_alone(graded, cli, content, cause):
    path = Path("grading/gradebook.sqlite")
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    path.write_bytes(content := content or path.read_bytes())
    outcome = cli("grade", "class")
    assert (outcome.status, cause in outcome.err, path.read_bytes()) == (2, True, content)


def test_an_export_after_a_run_that_stopped_halfway_has_the_saved_grades(graded, cli, monkeypatch):
    write(Path("class/b2.ipynb"), CORRECT)
    with monkeypatch.context() as patch:
        patch.setattr("grader.pipeline.classroom.publishing.write_class_files", lambda *arguments: 1 / 0)
        assert (cli("grade", "class").status, scores()["b2"]) == (3, 95)
    cli("export", "reports")
    assert (scores()["b2"], "<b>100</b>" in Path("grading/reports/b2.html").read_text("utf-8")) == (100, True)


def test_a_sheet_that_is_open_in_excel_holds_up_nothing_else(graded, cli, monkeypatch):
    def as_on_windows(source, target, replace=os.replace):
        if Path(target).name == "grades.csv":
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    write(Path("class/b2.ipynb"), CORRECT)
    before = Path("grading/grades.csv").read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", as_on_windows)
        outcome = cli("grade", "class", "--lang", "en")
        assert (outcome.status, "do not use: grades.csv." in outcome.out, scores()["b2"]) == (3, True, 100)
        assert "<b>100</b>" in Path("grading/reports/b2.html").read_text("utf-8")
        assert cli("export", "reports").status == 0
    assert (cli("grade").status, Path("grading/grades.csv").read_bytes() != before) == (0, True)


def test_a_students_own_file_stays_private_on_later_runs(cli):
    make_tree(Path("course/subs"), {"a1/work/w.ipynb": GOOD, "a1/data/mine.csv": "a,b\n1,2\n", "b2/w.ipynb": GOOD})
    cli("grade", "course/subs", "--data", "course")
    Path("course/subs").rename("course/done")
    cli("grade")
    assert grader.ClassResults.load("grading").data_files == ["events.csv", "passengers.csv"]


def test_a_file_that_is_taken_out_of_the_data_folder_is_withdrawn(graded, grade_class):
    make_tree(Path("data"), {"answers.csv": "a,b\n1,2\n"})
    grade_class("--data", "data")
    Path("data/answers.csv").unlink()
    grade_class()
    assert "answers.csv" not in grade_class.results["data_files"]


@pytest.fixture
def moodle(grade_class):
    Path("all.zip").write_bytes(
        zip_bytes(
            {f"{name}_{n}_assignsubmission_file/w.ipynb": GOOD for n, name in ((11, "Ann Made"), (12, "Bob Made"))}
        )
    )

    def with_roster(text, *arguments):
        Path("roster.csv").write_text(text, "utf-8")
        return grade_class("all.zip", "--roster", "roster.csv", *arguments)

    return with_roster


def test_a_roster_that_swaps_two_ids_does_not_swap_their_decisions(moodle, cli):
    moodle("Student ID,Name\nS1,Ann Made\nS2,Bob Made\n")
    decision = '[students.{}]\nadjustment = {{ points = -5, reason = "For Bob." }}'
    Path("grading/decisions.toml").write_text(decision.format("S2"))
    cli("grade")
    Path("roster.csv").write_text("Student ID,Name\nS2,Ann Made\nS1,Bob Made\n")
    outcome = cli("grade", "--roster", "roster.csv")
    assert (outcome.status, "have decisions: S2" in outcome.err) == (2, True)
    Path("grading/decisions.toml").write_text(decision.format("S1"))
    assert (cli("grade", "--roster", "roster.csv").status, scores()) == (0, {"S1": 95, "S2": 100})


def test_a_worksheet_and_a_class_list_complete_each_other(moodle):
    Path("due.toml").write_text(BASE + DEADLINE.format(15).replace(" }", ", penalty = 10 }"))
    class_list = "Student ID,Name\nS1,Ann Made\nS2,Bob Made\n"
    worksheet = "Identifier,Full name,Due date,Last modified (submission)\n"
    worksheet += "Participant 11,Ann Made,{},2027-01-17 10:00\nParticipant 12,Bob Made,-,2027-01-17 10:00\n"
    moodle(class_list, "--rubric", "due.toml")
    for roster in (worksheet.format("2027-01-20 10:00"), worksheet.format("-"), class_list):
        moodle(roster)
        assert scores() == {"S1": 100, "S2": 90}


def test_taking_a_run_back_restores_the_roster(moodle, cli):
    before = moodle("Student ID,Name\nS1,Ann Made\nS2,Bob Made\n")
    make_tree(Path(), {"other/T1.ipynb": GOOD, "other.csv": "Student ID\nT1\nT2\n"})
    cli("grade", "other", "--roster", "other.csv")
    cli("forget", "--run", 2)
    assert {
        result.student: result.needs_review for result in grader.ClassResults.load("grading").students
    } == dict.fromkeys(before, False)


@pytest.mark.parametrize(
    "rows",
    ["Participant 21,Ann Made,S1,\nParticipant 22,Bob Made,S2,", "Participant 11,Cy Made,,\nParticipant 12,Di Made,,"],
)
def test_another_assignments_worksheet_is_not_filled(moodle, cli, rows):
    moodle("Student ID,Name\nS1,Ann Made\nS2,Bob Made\n")
    Path("sheet.csv").write_text(f"Identifier,Full name,ID number,Grade\n{rows}")
    outcome = cli("export", "sheet", "sheet.csv")
    assert (outcome.status, "assignment's" in outcome.err) == (2, True)


def test_notebooks_named_for_another_week_ask_first(graded, cli):
    make_tree(Path("next"), {f"{student}/chapter12.ipynb": as_bytes([*CORRECT, "1"]) for student in ("a1", "b2")})
    assert "named for another assignment" in cli("grade", "next").err


def test_a_rubric_under_another_name_with_new_work_from_the_class_is_another_assignment(graded, cli):
    make_tree(
        Path(), {"pruning.toml": BASE} | {f"next/{name}.ipynb": as_bytes([*CORRECT, "1"]) for name in ("a1", "b2")}
    )
    outcome = cli("grade", "next", "--rubric", "pruning.toml")
    assert (outcome.status, "--out" in outcome.err, scores()) == (2, True, {"a1": 100, "b2": 95})


def test_a_student_who_left_does_not_become_the_next_bearer_of_their_id(moodle):
    moodle("出席番号,氏名\n1,Ann Made\n2,Bob Made\n")
    students = moodle("出席番号,氏名\n1,Ann Made\n2,Cy Up\n")
    assert {name: (student["name"], student["score"]) for name, student in students.items()} == {
        "1": ("Ann Made", 100), "12": ("Bob Made", 100), "2": ("Cy Up", None),
    }  # fmt: skip


def test_a_strangers_work_under_a_known_participant_number_is_kept_apart(moodle, grade_class):
    moodle("Identifier,Full name\nParticipant 11,Ann Made\nParticipant 12,Bob Changed\n")
    write(Path("late/Cy Up_11_assignsubmission_file/w.ipynb"), START)
    assert (grade_class("late")["11~2"]["needs_review"], scores()) == (True, {"11": 100, "11~2": 10, "12": 100})


def test_another_assignments_worksheet_as_the_roster_asks_first(moodle, cli):
    moodle("Student ID,Name\nS1,Ann Made\nS2,Bob Made\n")
    Path("next.csv").write_text("Identifier,Full name\nParticipant 21,Ann Made\nParticipant 22,Bob Made\n")
    assert "other participant numbers" in cli("grade", "--roster", "next.csv").err


def test_a_students_tables_under_an_old_and_a_new_id_must_be_joined(moodle, cli):
    cli("grade", "all.zip")
    moodle("Student ID,Name\nS1,Ann Made\n")
    Path("grading/decisions.toml").write_text("students.11.excused = true\nstudents.S1.reviewed = true")
    assert "Join the two tables" in cli("grade").err


def test_taking_back_a_run_that_another_repeated_changes_no_grade(graded, cli):
    write(Path("late/b2.ipynb"), CORRECT)
    cli("grade", "late")
    cli("grade", "class", "late")
    assert ("brought them too: 3" in cli("forget", "--run", 1).out, scores()) == (True, {"a1": 100, "b2": 100})


def test_a_file_that_is_put_back_counts_again(graded, grade_class):
    for notebook in (NO_TREE, UNDRAWN):
        Path("class/b2.ipynb").write_bytes(notebook)
        student = grade_class("class")["b2"]
    assert (student["score"], len(student["attempts"]), student["needs_review"]) == (95, 2, True)


def test_an_absent_students_excuse_does_not_pass_to_the_next_bearer_of_their_id(moodle, cli):
    Path("grading").mkdir()
    Path("grading/decisions.toml").write_text("students.3.excused = true")
    moodle("出席番号,氏名\n1,Ann Made\n2,Bob Made\n3,Cy Made\n")
    Path("roster.csv").write_text("出席番号,氏名\n1,Ann Made\n2,Bob Made\n3,Di Made\n", "utf-8")
    assert "have decisions: 3" in cli("grade", "--roster", "roster.csv").err
