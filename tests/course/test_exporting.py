"""What Export makes of the sheets and files that were added on Submissions."""

import io
import re
import zipfile

from tests.course.conftest import WINE, upload
from tests.files import workbook_bytes
from tests.notebooks import CORRECT, as_bytes

WORKSHEET = """\
Identifier,Full name,ID number,Grade,Maximum grade,Feedback comments
Participant 11,架空 花子,S1,,100,
Participant 12,架空 美咲,S2,,100,
"""
FROM_MOODLE = {"架空 花子_11_assignsubmission_file/chapter11.ipynb": as_bytes(CORRECT)}


def sheet_page(teacher):
    return teacher.page("export").follow("#last-sheet a")


def test_a_student_whose_file_was_assigned_gets_a_report_in_moodles_zip(teacher):
    teacher.set_built_in()
    page = teacher.grade(FROM_MOODLE | {"Untitled3.ipynb": as_bytes([*CORRECT, "1"])}, sheet=upload("w.csv", WORKSHEET))
    page.press("Assign to these students", {page.html.select_one("#unknown input[list]")["name"]: "S2"})
    page = sheet_page(teacher)
    names = zipfile.ZipFile(
        io.BytesIO(page.submit(form="form:has([name=not_final])", file="moodle-feedback.zip").content)
    ).namelist()
    assert ([name.split("_")[1] for name in sorted(names)], page.texts("[role=alert]")) == (["12", "11"], [])


def test_a_moodle_worksheet_for_work_from_elsewhere_gets_a_warning(graded):
    page = graded.page("export").press("Preview", sheet=upload("another week.csv", WORKSHEET))
    assert "did not come from Moodle" in page.text("[role=alert]")


def test_the_sheet_inside_manabas_zip_is_offered(teacher):
    teacher.set_built_in()
    rows = [["#ユーザID", "#学籍番号", "#氏名", "#合計点", "#講評"], ["u1", "S1", "架空 花子", "", ""]]
    teacher.grade({"S1@u1/a.ipynb": as_bytes(CORRECT), "reportlist.xlsx": workbook_bytes(rows)})
    assert "reportlist" in teacher.page("export").text("#last-sheet")


def test_the_feedback_names_the_question_of_a_wrong_answer(teacher):
    wrong = (WINE / "class/demo02.ipynb").read_bytes()
    teacher.set_wine("week1", free="seed").press("Save", {"points.q1": "50"})
    teacher.grade({"S1.ipynb": wrong}, sheet=upload("sheet.csv", "学籍番号,氏名,評点,講評\nS1,架空 花子,,\n"))
    teacher.page("whole-class").submit(form="#for-everyone form").press("Apply this change")
    assert re.search(r"\[Question 1\] Cell \d+: This is not the answer: .+ — \w", sheet_page(teacher).text("#written"))


def test_only_the_assignments_own_sheet_ends_the_reminder_to_export(graded):
    def reminder():
        return graded.get().texts(".to-do")

    graded.get("/term").press("CSV")
    graded.page("export").submit(form="form:has([name=not_final])", file="reports.zip")
    assert reminder() == ["To export 3"]
    graded.page("export").submit(form="form:has([name=not_final])", file="grades.xlsx")
    graded.get("/term").press("CSV")
    assert reminder() == []
