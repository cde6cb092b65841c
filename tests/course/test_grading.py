"""Adding downloads in the pages, and saying whose work they hold."""

import shutil
from pathlib import Path

import pytest

from grader.resources import RUBRICS
from grader.results import ClassResults
from grader.review.course.folders import AssignmentFolder
from grader.review.course.uploads import safe_name
from grader.review.course.work import Work
from tests.course.conftest import CLASS, READS_ITS_OWN_FILE, ROSTER, upload, zipped
from tests.files import make_tree
from tests.notebooks import CORRECT, FITTED, as_bytes, markdown

FIRST = {"S1": 100, "S2": 95, "S3": 95}


def test_the_page_says_who_was_recognised(graded):
    page = graded.page("grading")
    assert "Recognised: 3. Nothing handed in: 2. Owner unknown: 0." in page.text("#recognised")
    assert (graded.scores(), page.texts(".names span")) == (FIRST, ["S4 架空 結衣", "S5 架空 楓"])


def test_late_work_is_added_and_can_be_taken_back(graded):
    page = graded.grade({"S4.ipynb": as_bytes(CORRECT)})
    assert (graded.scores(), page.texts("#preview tbody td:first-child")) == (FIRST | {"S4": 100}, ["S4 架空 結衣"])
    page.press("Take it back")
    assert graded.scores() == FIRST


def test_an_older_download_is_taken_back_and_a_newer_one_stays(graded):
    graded.grade({"S4.ipynb": as_bytes(CORRECT)})
    page = graded.grade({"S5.ipynb": as_bytes(FITTED)})
    page.press("Take it back", run=page.html.select("[name=run]")[1]["value"])
    assert graded.scores() == FIRST | {"S5": 95}


def test_a_first_download_of_another_assignment_waits_for_an_answer(teacher):
    teacher.set_wine("week1")
    page = teacher.grade(CLASS)
    assert ("almost nothing of this assignment" in page.text(), teacher.view()) == (True, None)


def test_an_unknown_file_is_assigned_by_name_alone(graded):
    page = graded.grade({"Untitled3.ipynb": as_bytes([*CORRECT, "1"])})
    assert graded.page().follow("[data-key=d]").html.select("a[href$='grading#unknown']")
    page = page.press("Assign to these students", {page.html.select_one("#unknown input[list]")["name"]: "架空結衣"})
    assert (graded.scores(), "S4 架空 結衣" in page.text("#preview")) == (FIRST | {"S4": 100}, True)


def test_an_unknown_file_is_assigned_for_good_and_that_can_be_undone(graded):
    unknown = {"Untitled3.ipynb": as_bytes([*CORRECT, "1"])}
    page = graded.grade(unknown)
    field = page.html.select_one("#unknown input[list]")["name"]
    page.press("Assign to these students", {field: "Ｓ４ 架空 結衣"})
    page = graded.grade(CLASS | unknown)
    assert (graded.scores(), "Owner unknown: 0" in page.text()) == (FIRST | {"S4": 100}, True)
    assert ("Owner unknown: 1" in page.press("Undo").text(), "S4" in graded.scores()) == (True, False)


def test_a_file_is_not_assigned_to_a_student_who_does_not_exist(graded):
    page = graded.grade({"Untitled3.ipynb": as_bytes([*CORRECT, "1"])})
    page = page.press("Assign to these students", {page.html.select_one("#unknown input[list]")["name"]: "S9"})
    assert ("S9" in page.text("[role=alert]"), "S9" in graded.scores()) == (True, False)


def test_a_missing_file_is_supplied_from_its_doubt(graded):
    graded.grade({"S4.ipynb": as_bytes(READS_ITS_OWN_FILE)})
    assert "架空 結衣" in graded.page("grading").text("#lacking")
    doubt = graded.page().follow("[data-key=d]")
    table = upload("from the student (1).csv", (RUBRICS / "chapter11/passengers.csv").read_bytes())
    doubt.press("Supply it and grade again", file=table)
    assert (graded.scores()["S4"], graded.view().queue) == (100, [])


def test_loose_notebooks_and_a_sheet_can_be_dropped_in_together(teacher):
    teacher.set_built_in()
    files = [*(upload(name, content) for name, content in CLASS.items()), upload("sheet.csv", ROSTER)]
    teacher.page("grading").press("Grade", download=files)
    assert (teacher.scores(), len(teacher.view().standings)) == (FIRST, 5)
    assert "sheet.csv" in teacher.page("export").text("#last-sheet")


def test_an_added_question_shows_what_stands_under_its_title(teacher):
    teacher.set_built_in().press("Save", {"new.title": "問６ 考察", "new.points": "5", "new.show": "answer"})
    teacher.grade({"S1.ipynb": as_bytes([markdown("## 問5\nOther text."), *CORRECT, markdown("## 問6\nMy answer.")])})
    shown = teacher.page().follow("[data-key=a]").follow(".work iframe").text()
    assert ("My answer." in shown, "Other text." in shown) == (True, False)


def test_a_doubt_names_each_question_that_waits(teacher):
    teacher.set_wine("week1")
    cells = ["import pandas as pd\nwine = pd.read_csv('mine.csv')", markdown("## Question 1"), "wine.mean()"]
    teacher.grade({"S1.ipynb": as_bytes([*cells, markdown("## Question 2"), "wine['proline'].hist()"])})
    assert {"Question 1", "Question 2"} <= {*teacher.page().follow("[data-key=d]").texts(".doubts .tag.quiet")}


def test_a_broken_download_says_why_and_the_next_one_works(teacher):
    teacher.set_built_in()
    page = teacher.page("grading").press("Grade", download=upload("cut short.zip", zipped(CLASS)[0].read()[:200]))
    assert "cut short.zip" in page.text("[role=alert]")
    teacher.grade(CLASS)
    assert teacher.scores() == FIRST


def test_another_weeks_download_waits_for_an_answer_and_blocks_other_uploads(graded):
    page = graded.grade({f"S{number}/chapter12.ipynb": as_bytes([f"{number}"]) for number in range(1, 6)})
    assert (page.text("h1"), graded.scores()) == ("Is this right?", FIRST)
    assert "was not taken" in graded.grade({"S4.ipynb": as_bytes(CORRECT)}).text("[role=alert]")
    page.press("Discard these files")
    assert (graded.scores(), list(Path("course/.grader-work").rglob("*.zip"))) == (FIRST, [])


def test_a_mark_that_is_saved_while_the_class_is_graded_stays(graded, monkeypatch):
    def progress(work, done, total):
        if done == total:
            page = graded.page("class?q=S2").follow("tbody a")
            saved.append(page.submit(note="Typed meanwhile.").status)

    saved = []
    monkeypatch.setattr(Work, "progress", progress)
    graded.grade({"S4.ipynb": as_bytes(CORRECT)})
    standing = graded.view().standings["S2"]
    assert (saved, standing.decision.note, graded.scores()["S4"]) == ([200], "Typed meanwhile.", 100)
    assert standing.student.history[-1] > max(graded.view().standings["S3"].student.history)


def test_a_new_roster_reaches_graded_assignments_and_the_old_file_is_kept(graded):
    page = graded.set_roster(ROSTER + "S6,架空 凛\n")
    assert page.texts("#roster [role=status]") == ["Added: 1 S6 架空 凛", "No longer listed: 0"]
    assert (graded.scores(), list(graded.view().standings)[-1]) == (FIRST, "S6")
    assert Path("course/roster-before.csv").read_text("cp932") == ROSTER


def test_a_file_that_is_no_roster_replaces_nothing(graded):
    assert (graded.set_roster("a,b\n1,2\n").status, Path("course/roster.csv").read_text("cp932")) == (422, ROSTER)


def test_the_command_line_goes_on_in_a_folder_that_the_pages_made(graded, cli):
    make_tree(Path("late"), {"S4.ipynb": as_bytes(FITTED)})
    assert (cli("grade", "late", "--out", "course/week1").status, len(cli.jobs)) == (0, 0)
    assert graded.scores() == FIRST | {"S4": 95}


def test_the_pages_go_on_in_a_folder_that_the_command_line_made(teacher, cli):
    make_tree(Path("class"), CLASS)
    assert cli("grade", "class", "--out", "course/week1", "--lang", "en").status == 0
    shutil.rmtree("class")
    teacher.grade({"S4.ipynb": as_bytes(FITTED)})
    teacher.page("rubric").press("Preview the change", {"points.figure": "15"}).press("Apply this change")
    assert cli("grade", "--out", "course/week1").status == 0
    assert [(one.score, one.max_score) for one in ClassResults.load("course/week1").students][:2] == [
        (110, 110),
        (95, 110),
    ]


def test_a_gradebook_that_is_still_being_opened_does_not_change_the_language(graded):
    graded.course.state_of(AssignmentFolder(graded.course.path, "week1"))
    assert graded.get("/new").html.html["lang"] == "en"


def test_a_course_can_be_moved(graded, new_teacher, monkeypatch):
    graded.course.close()
    Path("elsewhere").mkdir()
    Path("course").rename("elsewhere/course")
    monkeypatch.chdir("elsewhere")
    teacher = new_teacher()
    teacher.grade({"S4.ipynb": as_bytes(CORRECT)})
    assert teacher.scores() == FIRST | {"S4": 100}


def test_one_damaged_assignment_stops_only_the_terms_sheet(graded):
    shutil.copytree("course/week1", "course/week2")
    Path("course/week2/decisions.toml").write_text("[students")
    assert "decisions.toml" in graded.get().text(".task .nothing")
    page = graded.get("/term")
    assert ("week2" in page.text("[role=alert]"), len(page.texts("#term tbody tr"))) == (True, 5)
    assert page.press("CSV").status != 200


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("../../a.zip", "a.zip"),
        ("C:\\x\\課題.zip", "課題.zip"),
        ("..", "file"),
        (".bashrc", "bashrc"),
        ("C:a.zip", "C_a.zip"),
    ],
)
def test_an_upload_stays_in_its_folder(sent, kept):
    assert safe_name(sent) == kept
