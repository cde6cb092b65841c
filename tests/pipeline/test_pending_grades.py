"""A grade with pending points is shown as such everywhere, and is never a total."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.files import make_tree
from tests.notebooks import CORRECT, DRAW, FIT, FITTED, IMPORTS, PREPARE, ROOT, SAVED_TREE, START, as_bytes, write

UNCHECKED = [IMPORTS, "df = pd.read_csv('mine.csv')", PREPARE, FIT, DRAW]
SUSPECTED = [*START, PREPARE, SAVED_TREE]
WITH_LINK = 'format = 1\nextends = "chapter11"\ncriteria.link = { title = "Share link", points = 25, manual = true }'


@pytest.fixture
def decide(grade_class):
    make_tree(
        Path("class"), {"a1.ipynb": as_bytes(CORRECT), "b2.ipynb": as_bytes(UNCHECKED), "c3.ipynb": as_bytes(SUSPECTED)}
    )
    grade_class()

    def with_decisions(text, *options):
        Path("grading/decisions.toml").write_text(f"format = 1\n{text}", "utf-8")
        return {name: (it["score"], it["pending"]) for name, it in grade_class("class", *options).items()}

    return with_decisions


def exported(cli):
    Path("sheet.csv").write_text("Student ID,Grade\na1,\nb2,\nc3,\n")
    outcome = cli("export", "sheet", "sheet.csv")
    return Path("grading/export/sheet.csv").read_text().splitlines()[1:], outcome.out


def test_it_has_no_total_and_is_not_exported(decide, grade_class, cli):
    assert decide("") == {"a1": (100, 0), "b2": (10, 90), "c3": (10, 90)}
    assert "Graded: 3 / 3 (Mean of final grades: 100.0)" in grade_class.printed
    assert "pending (2): b2, c3" in grade_class.printed
    rows = csv.DictReader(Path("grading/grades.csv").read_text("utf-8-sig").splitlines())
    columns = ("score", "automatic_score", "tree", "runs", "pending")
    assert [[row[it] for it in columns] for row in rows] == [
        ["100", "100", "65", "10", ""],
        *[["", "", "", "10", "90"]] * 2,
    ]
    grades, printed = exported(cli)
    assert (grades, printed.count("90 points are pending")) == (["a1,100", "b2,", "c3,"], 2)
    report, overview = (Path("grading", page).read_text("utf-8") for page in ("reports/b2.html", "index.html"))
    assert ("Not final" in report, "10 earned and 90 pending" in report, "<b>10</b> / 100" in report) == (
        True,
        True,
        False,
    )
    assert ("90 pending" in overview, "reviewed = true" in overview, "your tree" in overview) == (True, False, False)
    advice = json.dumps(grade_class.results)
    assert ("gives the 90 pending points" in advice, "confirms the loss of 90 points" in advice) == (True, True)


def test_a_review_gives_what_was_unchecked_and_confirms_what_was_suspected(decide, cli):
    assert decide("students.b2.reviewed = true\nstudents.c3.reviewed = true") == {
        "a1": (100, 0),
        "b2": (100, 0),
        "c3": (10, 0),
    }
    assert exported(cli)[0] == ["a1,100", "b2,100", "c3,10"]
    assert "Not final" not in Path("grading/reports/c3.html").read_text("utf-8")


def test_points_settle_only_their_own_criterion(decide):
    assert decide("students.b2.points.tree = 60")["b2"] == (70, 25)
    assert decide("students.b2.points.tree = 60\nstudents.b2.reviewed = true")["b2"] == (95, 0)


def test_a_review_does_not_settle_another_notebook(decide):
    assert decide("students.a1.reviewed = true")["a1"] == (100, 0)
    write(Path("class/a1.ipynb"), UNCHECKED)
    assert decide("students.a1.reviewed = true")["a1"] == (10, 90)


def test_a_review_does_not_settle_a_doubt_that_arises_later(decide, grade_class):
    Path("mine.csv").write_bytes((ROOT / "rubrics/chapter11/passengers.csv").read_bytes())
    decide("", "--data", "mine.csv")
    assert decide("students.b2.reviewed = true", "--data", "mine.csv")["b2"] == (100, 0)
    assert decide("students.b2.reviewed = true", "--reset")["b2"] == (10, 90)
    assert "new-doubts" in [notice["code"] for notice in grade_class.results["students"][1]["notices"]]
    assert decide('students.b2 = { reviewed = true, comment = "Seen." }')["b2"] == (100, 0)


def test_a_late_penalty_is_not_escaped_by_pending_points(grade_class):
    write(Path("class/made-up_LATE_7_70_chapter11.ipynb"), UNCHECKED)
    deadline = 'deadline = { at = 2027-01-15T23:59:00, timezone = "Asia/Tokyo", penalty = 30 }'
    Path("due.toml").write_text(f'format = 1\nextends = "chapter11"\n{deadline}')
    [student] = grade_class("class", "--rubric", "due.toml").values()
    assert (student["score"], student["pending"], student["late_penalty"]) == (0, 70, 30)


def test_check_passes_on_earned_points_and_says_how_to_be_checkable(cli, monkeypatch):
    path = write(Path("a.ipynb"), UNCHECKED)
    outcome = cli("check", path, "--lang", "en")
    assert outcome.status == 1
    for part in ("10 earned and 90 pending, of 100", "Waiting for your instructor", "hand it in with the notebook"):
        assert part in outcome.out
    suite = ElementTree.fromstring(cli("check", path, "--format", "junit").out)[0]
    assert [case.get("name") for case in suite if not len(case)] == ["runs"]
    monkeypatch.setenv("GITHUB_OUTPUT", "outputs")
    assert "90 pending" in cli("check", path, "--format", "github", "--lang", "en").out
    assert Path("outputs").read_text() == "score=10\nmax-score=100\npassed=false\npending=90\n"


def test_a_small_doubt_in_a_passing_notebook_is_a_skipped_test(cli):
    outcome = cli("check", write(Path("a.ipynb"), [*FITTED, "print(t.tree_.children_left)"]), "--format", "junit")
    suite = ElementTree.fromstring(outcome.out)[0]
    assert (outcome.status, suite.get("skipped"), suite.get("failures")) == (0, "1", "0")


def test_check_leaves_manual_criteria_out_of_its_test(cli):
    Path("link.toml").write_text(f'pass_mark = "100%"\n{WITH_LINK}')
    outcomes = [
        cli("check", write(Path("a.ipynb"), it), "--rubric", "link.toml", "--lang", "en") for it in (CORRECT, FITTED)
    ]
    assert [outcome.status for outcome in outcomes] == [0, 1]
    assert "100 earned and 25 pending, of 125" in outcomes[0].out
