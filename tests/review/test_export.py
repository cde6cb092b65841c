import io
import zipfile
from pathlib import Path

import pytest

from tests.files import old_workbook_bytes
from tests.review.conftest import WORKSHEET, Page

pytestmark = pytest.mark.xdist_group("review")
CANVAS = "Student,ID,SIS User ID,Section,Quiz (4),Tree (5)\nPoints Possible,,,,10,\n架空 花子,9,S1001,A,,\n"


@pytest.fixture
def upload(visitor):
    visitor.student("S1001").submit({"points.explanation": "5", "points.link": "5", "comments.link": "Opens."})

    def uploaded(content, name="worksheet.csv"):
        file = io.BytesIO(content.encode() if isinstance(content, str) else content), name
        return Page(visitor, visitor.client.post("/export/sheets", data={"sheet": file}, follow_redirects=True))

    return uploaded


def test_the_download_is_the_preview_and_what_the_command_writes(upload, cli):
    page = upload(WORKSHEET)
    assert page.texts("#written tbody td") == ["S1001 架空 花子", "", "11.00", "[Feedback] Share link: Opens."]
    assert "S1007 架空 芽衣 15 points are still to mark, in: Explanation, Share link" in page.texts("#left-out tr")
    downloaded = page.submit(form="form:has(#download)").content
    cli("export", "sheet", "worksheet.csv")
    assert downloaded == Path("grading/export/worksheet.csv").read_bytes()


def test_a_grade_that_changed_after_the_preview_is_shown_first(upload, visitor):
    page = upload(WORKSHEET)
    visitor.marking("S1001").submit(points="10")
    again = page.submit(form="form:has(#download)")
    assert (again.status, again.text("#written td.figure")) == (409, "11.50")


def test_it_asks_for_the_column_and_the_maximum(upload):
    page = upload(CANVAS)
    assert ("Choose the column" in page.text("[role=alert]"), page.texts("option")) == (
        True,
        ["", "Quiz (4)", "Tree (5)"],
    )
    page = page.submit(form="main form", column="Tree (5)")
    assert "maximum grade" in page.text("[role=alert]")
    assert page.submit(form="main form", out_of="２３").text("#written td.figure") == "22"


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"", "cannot be read"),
        (b"PK\x03\x04 cut short", "cannot be read"),
        ("Student ID,Grade\nstranger,\n", "No student in this sheet"),
        (old_workbook_bytes([["Student ID", "Grade"], ["S1001", ""]]), "old format"),
        ("ID,Vollständiger Name,Bewertung\nTeilnehmer/in1,架空 花子,\n", "Switch Moodle to English"),
    ],
    ids=["empty", "damaged", "another class", "xls", "German"],
)
def test_an_unusable_sheet_is_explained(upload, content, why):
    assert why in upload(content).text("[role=alert]")


def test_the_feedback_holds_the_last_decision(upload, visitor):
    archive = zipfile.ZipFile(
        io.BytesIO(visitor.get("/export").submit(form="[action$=files]", file="moodle-feedback.zip").content)
    )
    assert "Opens." in archive.read("架空 花子_1_assignsubmission_file/feedback.html").decode()


def test_a_grade_with_an_open_doubt_is_neither_final_nor_written(upload, visitor):
    with Path("grading/decisions.toml").open("a") as file:
        file.write("attempt = 9\n")
    page = upload(WORKSHEET)
    assert (page.texts("#written td"), page.texts("#left-out tr")[0]) == (
        [],
        "S1001 架空 花子 doubt: No such attempt",
    )
    assert visitor.get("/class?state=final").texts("tbody a") == []


def test_the_preview_shows_what_each_cell_replaces(upload):
    page = upload(
        WORKSHEET.replace("S1001,,11.50,2027-01-15 10:00,,", "S1001,9.25,11.50,2027-01-15 10:00,,[Feedback] Old.")
    )
    assert page.texts("#written tbody td")[1:] == ["9.25 →", "11.00", "[Feedback] Old. → [Feedback] Share link: Opens."]


@pytest.mark.parametrize("file", ["sheet", "reports.zip", "moodle-feedback.zip", "grades.xlsx"])
def test_every_download_protects_the_grades_in_it(visitor, cli, file):
    Path("grading/decisions.toml").write_text("everyone.points = { explanation = 10, link = 5 }")
    if file == "sheet":
        sheet = {"sheet": (io.BytesIO(WORKSHEET.encode()), "worksheet.csv")}
        Page(visitor, visitor.client.post("/export/sheets", data=sheet, follow_redirects=True)).submit(
            form="form:has(#download)"
        )
    else:
        visitor.get("/export").submit(form="[action$=files]", file=file)
    Path("grading/decisions.toml").write_text("everyone.points = { explanation = 10, link = 0 }")
    assert visitor.standing("S1001").doubts == ["notice-grade-falls"]
    assert "notice-grade-falls" not in visitor.standing("S1002").doubts


def test_the_zips_hold_unsettled_reports_only_on_request(upload, visitor):
    def reports(**more):
        content = visitor.get("/export").submit(form="[action$=files]", file="reports.zip", **more).content
        return zipfile.ZipFile(io.BytesIO(content)).namelist()

    assert (reports(), len(reports(not_final="on"))) == (["S1001.html"], 7)
