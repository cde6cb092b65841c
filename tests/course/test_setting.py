"""Setting an assignment in the pages, before anybody is graded."""

import io
import json
import zipfile
from pathlib import Path

import pytest

from grader.rubric.loading import load_rubric
from tests.course.conftest import WINE, upload
from tests.notebooks import CORRECT, FITTED, as_bytes, markdown

RUBRIC = Path("course/week1/rubric/rubric.toml")
DEADLINE = {"deadline.at": "2027-01-15T23:59", "deadline.timezone": "Asia/Tokyo", "deadline.penalty": "１０％"}


def test_a_solution_becomes_a_rubric_that_shows_what_is_checked(teacher):
    page = teacher.set_wine(free="seed")
    assert page.texts(".part h2 .tag") == ["checked automatically"] * 3 + ["marked by hand"]
    assert ("13.74" in page.text(".part"), "plt.hist" in page.text(".part")) == (True, True)
    handout = page.follow("#hand-out a[download]").content.decode()
    assert ("Draw a histogram" in handout, "plt.hist" in handout, "thousands" in handout) == (True, False, False)


def test_an_edit_changes_only_its_own_lines(teacher):
    page, path = teacher.set_wine(), Path("course/wine/rubric/rubric.toml")
    before = path.read_text("utf-8").splitlines()
    page.press("Save", {"points.q1": "２５"})
    after = path.read_text("utf-8").splitlines()
    assert [(old, new) for old, new in zip(before, after, strict=True) if old != new] == [
        ("points = 20", "points = 25")
    ]
    assert any(line.startswith("#") for line in after)


def test_the_handout_gives_the_points_that_were_set(teacher):
    page = teacher.set_wine().press("Save", {"points.q1": "25", "new.title": "Share link", "new.points": "5"})
    text = "".join(
        "".join(cell["source"]) for cell in json.loads(page.follow("#hand-out a[download]").content)["cells"]
    )
    assert ("Question 1 (25 points)" in text, "20 points" in text, "Question 2 (30 points)" in text) == (
        True,
        False,
        True,
    )
    assert text.endswith("**Share link** (5 pt)")


def test_a_question_is_freed_or_marked_by_hand(teacher):
    teacher.set_wine().press("Save", {"free-seed.q3": ["", "on"], "manual.q1": ["", "on"]})
    criteria = load_rubric(Path("course/wine/rubric")).file.criteria
    assert (list(criteria["q3"].free), criteria["q1"].manual) == (["seed"], True)


def test_a_deadline_and_a_manual_question_are_added_to_a_built_in_rubric(teacher):
    page = teacher.set_built_in().press("Save", DEADLINE | {"new.title": 'A "link"\\', "new.points": "5"})
    rubric = load_rubric(RUBRIC).file
    assert (rubric.max_score, rubric.deadline.at.day, rubric.deadline.penalty.is_percent) == (105, 15, True)
    assert 'A "link"\\ marked by hand' in page.texts(".part h2")
    page.press("Save", {"deadline.at": ""})
    assert load_rubric(RUBRIC).file.deadline is None


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ({"new.title": "Link"}, "needs a title and points"),
        ({"new.title": "Link", "new.points": "-1"}, "cannot be negative"),
        ({"deadline.penalty": "10"}, "both a date and a time"),
        (DEADLINE | {"deadline.timezone": "../Tokyo"}, "time zone"),
    ],
)
def test_a_faulty_form_is_not_saved_and_keeps_what_was_typed(teacher, typed, says):
    page, before = teacher.set_built_in(), RUBRIC.read_bytes()
    page = page.press("Save", typed)
    assert (page.status, says in page.text("[role=alert]"), RUBRIC.read_bytes()) == (422, True, before)
    assert {name: page.html.find(attrs={"name": name})["value"] for name in typed} == typed


def test_a_form_does_not_replace_an_edit_by_hand(teacher):
    page = teacher.set_built_in()
    RUBRIC.write_text(typed := RUBRIC.read_text() + 'title = "Mine"\n')
    assert (page.press("Save", DEADLINE).status, RUBRIC.read_text()) == (409, typed)


def test_a_notebook_is_tried_without_joining_the_class(teacher):
    page = teacher.set_built_in().press("Try it", notebook=upload("mine.ipynb", as_bytes(FITTED)))
    report = page.follow("iframe")
    assert ("95" in report.text(), "sandbox" in report.headers["Content-Security-Policy"]) == (True, True)
    assert teacher.view() is None


def test_the_kit_holds_no_solution(teacher):
    page = teacher.set_wine().press("Build the kit")
    kit = zipfile.ZipFile(io.BytesIO(page.follow("a[download]").content))
    [wheel] = [zipfile.ZipFile(kit.open(name)) for name in kit.namelist() if name.count("/") == 0 and ".whl" in name]
    contents = [archive.read(name) for archive in (kit, wheel) for name in archive.namelist()]
    assert not any(b"Proline runs into the thousands" in content for content in contents)


def test_a_solution_that_fails_says_why_and_leaves_nothing(teacher):
    cells = [markdown("## Question 1"), "import pandas as pd\npd.read_csv('shops.csv').shape"]
    page = teacher.get("/new").press("Create from the solution", solution=upload("a.ipynb", as_bytes(cells)), name="w2")
    assert "shops.csv" in page.text("[role=alert]")
    assert page.press("Back").html.select_one("[name=name]")["value"] == "w2"
    assert ([path.name for path in Path("course").iterdir()], teacher.get().texts(".task")) == ([".grader-work"], [])


@pytest.mark.parametrize("name", ["../out", "a/b", "a\\b", ".hidden", "WEEK1", "roster.csv", "a:b", "x" * 61])
def test_a_name_must_make_a_new_folder_in_the_course(teacher, name):
    teacher.set_built_in()
    assert teacher.set_built_in(name).status == 422
    assert sorted(path.name for path in Path().glob("*/*")) == [".grader-work", "week1"]


def test_assignments_without_a_name_get_one_and_are_listed_in_order(teacher):
    for name in ("第10回", "第2回", "", ""):
        teacher.set_built_in(name)
    assert teacher.get().texts(".task h2 a") == ["assignment4", "chapter11", "第2回", "第10回"]


def test_only_an_assignment_without_grades_can_be_deleted(teacher):
    teacher.set_built_in("mistake").press("Delete this assignment")
    page = teacher.set_built_in()
    teacher.grade({"S1.ipynb": as_bytes(CORRECT)})
    assert (page.press("Delete this assignment").status, teacher.get().texts(".task h2 a")) == (409, ["week1"])


def test_an_uploaded_rubric_or_script_is_never_used_as_one(teacher):
    marker = Path("ran").resolve()
    script = f"open({str(marker)!r}, 'w')"
    data = [upload("checks.py", script), upload("../../rubric.toml", "format = 1"), upload("sitecustomize.py", script)]
    teacher.set_wine(data=data)
    teacher.grade({"S1.ipynb": (WINE / "class/demo01.ipynb").read_bytes()}, of="wine")
    assert (marker.exists(), list(teacher.scores("wine"))) == (False, ["S1"])


def test_no_field_names_a_check_or_a_rubric_on_disk(teacher):
    page, before = teacher.set_built_in(), RUBRIC.read_bytes()
    page.press("Save", {"check.tree": "os:system", "extends": "/tmp/x.toml", "criteria.tree.check": "os:system"})
    assert (RUBRIC.read_bytes(), teacher.set_built_in("other", str(RUBRIC.resolve())).status) == (before, 422)


def test_a_manual_question_is_renamed_and_the_pass_mark_is_set(teacher):
    page = teacher.set_built_in().press("Save", {"new.title": "Lnik", "new.points": "5"})
    page.press("Save", {page.html.select_one("[name^='title.']")["name"]: "Link", "pass_mark": "７０％"})
    rubric = load_rubric(RUBRIC).file
    assert ("Link marked by hand" in teacher.page("rubric").texts(".part h2"), rubric.pass_mark.number) == (True, 70)


def test_going_on_to_the_submissions_saves_the_form(teacher):
    page = teacher.set_built_in().press("Save, and grade the submissions →", {"points.figure": "15"})
    assert (page.text("h1"), load_rubric(RUBRIC).file.max_score) == ("Submissions", 110)


def test_a_rubric_in_its_assignments_folder_is_named_after_the_assignment(teacher, cli):
    assert cli("new", "course/week3/rubric", "--reference", WINE / "solution.ipynb").status == 0
    assert load_rubric(Path("course/week3/rubric")).file.name == "week3"
