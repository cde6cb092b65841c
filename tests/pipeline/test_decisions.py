from pathlib import Path

import pytest

from tests.files import make_tree
from tests.notebooks import CORRECT, DRAW, FIT, FITTED, IMPORTS, LECTURE, PREPARE, TABLE, as_bytes, write

DECISIONS = Path("grading/decisions.toml")
MISTYPED = [cell.replace("[22,", "[220,") for cell in CORRECT]
WITH_LINK = 'format = 1\nextends = "chapter11"\ncriteria.link = { title = "Share link", points = 10, manual = true }'


@pytest.fixture
def decide(grade_class):
    make_tree(Path("class"), {"a1.ipynb": as_bytes(FITTED), "b2.pdf": "%PDF"})
    grade_class()

    def with_decisions(text, *options):
        DECISIONS.write_text(f"format = 1\n{text}", "utf-8")
        return grade_class("class", *options)

    return with_decisions


def notices(student):
    return [notice["code"] for notice in student["notices"] if notice["needs_review"]]


def test_manual_and_automatic_scores_both_show_and_the_file_is_left_alone(decide):
    text = '# my note\n[students."Ａ１"]\npoints.figure = 4\ncomment = "手描きの図を確認 <b>"\n'
    student = decide(text)["a1"]
    assert (student["score"], student["automatic_score"]) == (99, 95)
    assert [(it["automatic"], it["manual"]) for it in student["criteria"] if it["id"] == "figure"] == [(0, 4)]
    report = Path("grading/reports/a1.html").read_text("utf-8")
    assert "手描きの図を確認 &lt;b&gt;" in report
    assert "Automatic score: 95" in report
    assert DECISIONS.read_text("utf-8") == f"format = 1\n{text}"


def test_a_notebook_that_changed_after_a_decision_is_flagged_until_it_is_confirmed(decide):
    decision = "[students.a1]\npoints.figure = 4\nreviewed = true\n"
    assert notices(decide(decision)["a1"]) == []
    write(Path("class/a1.ipynb"), CORRECT)
    assert notices(decide(decision)["a1"]) == ["changed"]
    student = decide(decision)["a1"]
    assert (notices(student), student["needs_review"]) == (["changed"], True)
    assert notices(decide(f'{decision}notebook = "{student["submission"]["version"]}"')["a1"]) == []


def test_a_change_that_arrives_together_with_the_decision_is_flagged(decide):
    write(Path("class/a1.ipynb"), CORRECT)
    assert notices(decide("students.a1.points.figure = 4")["a1"]) == ["changed"]


def test_reviewed_and_excused_students_leave_the_queue(decide):
    assert [
        decide(text)["b2"]["needs_review"] for text in ("", "students.b2.reviewed = true", "students.b2.excused = true")
    ] == [True, False, False]


def test_a_pdf_can_be_graded_by_hand(decide):
    partly = decide("students.b2.points = { tree = 60 }")["b2"]
    assert (partly["score"], notices(partly)) == (None, ["incomplete-decision"])
    whole = decide("students.b2.points = { tree = 60, data = 10, figure = 5, metrics = 5, runs = 0, saved = 0 }")["b2"]
    assert (whole["status"], whole["score"], whole["automatic_score"]) == ("graded", 80, None)
    assert "80" in Path("grading/reports/b2.html").read_text("utf-8")


def test_a_criterion_that_only_a_person_scores(decide):
    Path("link.toml").write_text(WITH_LINK)
    waiting = decide("", "--rubric", "link.toml")["a1"]
    assert (waiting["score"], waiting["pending"], notices(waiting)) == (95, 10, ["awaits-points"])
    for text, score in (
        ("everyone.points.link = 10", 105),
        ("everyone.points.link = 10\nstudents.a1.points.link = 0", 95),
    ):
        scored = decide(text, "--rubric", "link.toml")["a1"]
        assert (scored["score"], scored["needs_review"]) == (score, False)


def test_a_decision_about_nobody_is_pointed_out(decide, grade_class):
    decide("students.a9.excused = true")
    assert "a9" in grade_class.printed


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("students.a1.points.figure = 6", "students.a1.points.figure: the criterion has only 5"),
        ("students.a1.points.figur = 1", "did you mean 'figure'"),
        ("students.a1.coment = ''", "did you mean 'comment'"),
        ("students.a1.points = 90", "The form is: points = { tree = 0 }"),
        ("students.a1.adjustment = -5", "The form is: adjustment = { points = -5, reason ="),
        ("students.a1.adjustment.points = -5", "adjustment.reason: Field required. The form is"),
        ("students.a1.overrule = 'no-figure'", 'The form is: overrule = ["no-figure"'),
        ("students.a1.overrule = ['no-figur@4']", "did you mean 'no-figure'"),
        ("students.a1.extension = 2027-01-22", "The form is: extension = 2027-01-15T23:59:00"),
        ("a1.reviewed = true", 'below a line such as [students."A123"]'),
        ("everyone.excused = true", "takes only points"),
        ("students.a1.reviewed = true\nstudents.A1.excused = true", "two tables"),
    ],
)
def test_a_slip_in_the_file_stops_the_run(decide, cli, text, named):
    DECISIONS.write_text(f"format = 1\n{text}")
    outcome = cli("grade", "class")
    assert (outcome.status, named in outcome.err) == (2, True)


@pytest.mark.parametrize(
    ("cells", "named"),
    [
        (MISTYPED, "data-altered@2"),
        (MISTYPED, "data-altered:年齢@4"),
        ([IMPORTS, LECTURE, TABLE, PREPARE, DRAW], "no-tree@2"),
        ([IMPORTS, LECTURE, TABLE, "X = pd.get_dummies(df.iloc[:15, 1:])", FIT, DRAW], "labels-misaligned@5"),
    ],
)
def test_a_finding_is_overruled_by_the_cell_to_change_or_the_one_that_it_had_before(grade_class, cells, named):
    write(Path("class/a1.ipynb"), cells)
    grade_class()
    DECISIONS.write_text(f'format = 1\n[students.a1]\noverrule = ["{named}"]', "utf-8")
    student = grade_class()["a1"]
    assert (student["score"], notices(student)) == (100, [])
