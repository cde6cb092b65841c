"""Export says who is not final and why, leads to them, and is as it was left afterwards."""

import io
from pathlib import Path

import pytest

from tests.notebooks import CORRECT, FITTED, as_bytes
from tests.review.conftest import UNCHECKED, WORKSHEET, Page, moodle_download

pytestmark = pytest.mark.xdist_group("review")
CANVAS = "Student,ID,SIS User ID,Section,Quiz (4),Tree (5)\nPoints Possible,,,,10,\n架空 花子,9,S1001,A,,\n"


def upload(visitor, content, name="sheet.csv"):
    data = {"sheet": (io.BytesIO(content.encode()), name)}
    return Page(visitor, visitor.client.post("/export/sheets", data=data, follow_redirects=True))


@pytest.mark.parametrize(
    ("is_marked", "cells", "why"),
    [
        (True, CORRECT, "resubmitted after your decision"),
        (False, FITTED, "resubmitted, so attempt 2 now counts; held change: 115 / 115 →"),
        (False, UNCHECKED, "resubmitted, so attempt 2 now counts; 90 points are pending"),
    ],
    ids=["after a mark", "after an export", "with a doubt"],
)
def test_a_resubmission_is_named_as_the_reason(visitor, cli, is_marked, cells, why):
    if is_marked:
        visitor.marking("S1001").submit(points="5")
    else:
        Path("grading/decisions.toml").write_text("everyone.points = { explanation = 10, link = 5 }")
        cli("export", "reports")
    cli("grade", moodle_download("again", {"架空 花子_1": {"file/chapter11.ipynb": as_bytes(cells)}}))
    assert f"S1001 架空 花子 {why}" in visitor.get("/export").text("#not-final")
    assert f"S1001 架空 花子 {why}" in upload(visitor, WORKSHEET).text("#left-out")
    assert f"S1001: {why}" in cli("export", "reports").out


def test_everyone_is_listed(visitor, cli):
    cli("grade", moodle_download("more", {f"架空 {n}_{n}": {"file/a.pdf": b"%PDF"} for n in range(20, 55)}))
    assert len(visitor.get("/export").texts("#not-final tbody a")) == 42


def test_each_name_leads_to_where_the_grade_is_made_final(visitor):
    visitor.student("S1001").submit({"points.explanation": "5", "points.link": "5"})
    preview = upload(visitor, WORKSHEET + "Participant 99,架空 他人,S9999,,11.50,,,\n")
    assert "S1001" in preview.follow("#written a").text("h1")
    assert ("S9999" in preview.text("#left-out"), "S9999" in preview.text("#left-out a")) == (True, False)
    for page in (preview.follow("#left-out a"), visitor.get("/export").follow("#not-final a")):
        assert (page.text("h1"), len(page.texts(".choices button"))) == ("S1002 架空 美咲", 2)


def test_the_last_sheet_is_offered_again_with_its_options(visitor):
    assert visitor.get("/export").texts("#last-sheet") == []
    upload(visitor, WORKSHEET, "earlier.csv")
    upload(visitor, CANVAS, "canvas.csv").submit(form="main form", column="Tree (5)", out_of="23")
    visitor.student("S1001").submit({"points.explanation": "5", "points.link": "5"})
    page = visitor.get("/export")
    assert "canvas.csv · Column for grades: Tree (5) · Out of: 23" in page.text("#last-sheet")
    assert page.follow("#last-sheet a").text("#written td.figure") == "22"
