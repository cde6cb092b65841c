"""A grade is scaled to the sheet's maximum and written in its style, or the sheet is refused."""

import csv
import io

import pytest

from grader.errors import UsageError
from grader.lms.grade_sheet import filled_sheet
from grader.lms.roster import read_roster
from grader.results import ClassResults, Result, SubmissionSummary
from grader.scoring.figures import scaled

MOODLE = [["Identifier", "Maximum grade", "Grade"], ["Participant 7", "{}", ""]]
CANVAS = [["Student", "ID", "Section", "Tree (5)"], ["Points Possible", "", "", "{}"], ["Made Up", "7", "A", ""]]


@pytest.fixture
def grade_in(tmp_path):
    def exported(rows, maximum, delimiter=",", **options):
        with (tmp_path / "sheet.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=delimiter).writerows([cell.format(maximum) for cell in row] for row in rows)
        submission = SubmissionSummary(ids={"moodle": "7", "canvas": "7"})
        result = Result(student="7", status="graded", score=95, max_score=100, pass_mark=80, submission=submission)
        export = filled_sheet(
            ClassResults(rubric="", students=[result]), read_roster(tmp_path / "sheet.csv"), scaled, **options
        )
        return list(csv.reader(io.StringIO(export.content.decode()), delimiter=delimiter))[-1][-1]

    return exported


@pytest.mark.parametrize(
    ("rows", "maximum", "delimiter", "grade"),
    [
        (MOODLE, "10", ",", "9.5"),
        (MOODLE, "10.000", ",", "9.500"),
        (MOODLE, "10.00000", ",", "9.50000"),
        (MOODLE, "10,00", ",", "9,50"),
        (MOODLE, "10,000", ";", "9,500"),
        (MOODLE, "10", ";", "9,5"),
        (MOODLE, "１０", ",", "9.5"),
        (MOODLE, "0.5", ",", "0.47"),
        (CANVAS, "1,000.00", ",", "950.00"),
        (CANVAS, "1.000,00", ";", "950,00"),
        (CANVAS, "1\u00a0000,00", ";", "950,00"),
    ],
)
def test_a_maximum_with_one_reading(grade_in, rows, maximum, delimiter, grade):
    assert grade_in(rows, maximum, delimiter) == grade


@pytest.mark.parametrize("rows", [MOODLE, CANVAS], ids=["moodle", "canvas"])
@pytest.mark.parametrize("maximum", ["", "0.00", "-", "Pass, Fail", "1,000", "1.000.00"])
def test_any_other_is_refused_until_the_instructor_gives_it(grade_in, rows, maximum):
    with pytest.raises(UsageError, match=r"maximum grade is .*--out-of"):
        grade_in(rows, maximum)
    assert grade_in(rows, maximum, out_of=20) == "19"


def test_a_scale_is_refused(grade_in):
    with pytest.raises(UsageError, match="on a scale"):
        grade_in([["Identifier", "Scale", "Grade"], ["Participant 7", "{}", ""]], "Fail\nPass")
