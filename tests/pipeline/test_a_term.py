"""Several assignments together. Every student here is made up."""

import csv
import json
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest

from grader.gradebook.term import join
from grader.results import ClassResults, Result, SubmissionSummary
from tests.files import zip_bytes
from tests.notebooks import CORRECT, DRAW, FIT, FITTED, IMPORTS, PREPARE, START, as_bytes
from tests.processes import GRADER, eventually, family_while_a_notebook_sleeps

NAMES = {"001": "架空 一郎", "002": "架空 二郎", "003": "架空 三郎", "004": "架空 四郎"}
WEEK_1 = """format = 1
extends = "chapter11"
deadline = { at = 2027-01-15T23:59:00, timezone = "Asia/Tokyo", penalty = 10, per_day = true }
"""


def download(path, week, notebooks):
    """Moodle numbers its participants anew in each assignment."""
    folders = {f"{NAMES[student]}_{week}{student}_assignsubmission_file": cells for student, cells in notebooks.items()}
    Path(path).write_bytes(
        zip_bytes({f"{folder}/chapter11.ipynb": as_bytes(cells) for folder, cells in folders.items()})
    )


def worksheet(path, week, days):
    rows = ["Identifier,Full name,ID number,Last modified (submission),Grade,Maximum grade,Feedback comments"]
    for student, name in NAMES.items():
        time = f"2027-01-{days[student]} 10:00" if student in days else "-"
        rows.append(f"Participant {week}{student},{name},{student},{time},,10.00,")
    Path(path).write_text("\n".join(rows), "utf-8")


def table(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def scores(folder):
    return [student["score"] for student in json.loads(Path(folder, "results.json").read_text("utf-8"))["students"]]


@pytest.mark.skipif(sys.platform != "linux", reason="needs signals")
def test_a_whole_term(cli):
    def grade(*arguments):
        outcome = cli("grade", *arguments)
        assert outcome.status == 0, outcome.err
        return outcome.out

    Path("week1.toml").write_text(WEEK_1)
    download("first.zip", 1, {"001": CORRECT, "002": START, "003": FITTED})
    worksheet("sheet1.csv", 1, dict.fromkeys(["001", "002", "003"], 15))
    grade("first.zip", "--rubric", "week1.toml", "--roster", "sheet1.csv", "--lang", "en", "--out", "week1")
    Path("week1/decisions.toml").write_text('[students.003]\npoints.figure = 3\ncomment = "Drawn by hand."')
    Path("first.zip").unlink()

    # A late student and a resubmission arrive together, and the first try at grading them is killed.
    download("late.zip", 1, {"002": [*CORRECT, "!sleep 1"], "004": CORRECT})
    worksheet("sheet1.csv", 1, {"001": 15, "002": 16, "003": 15, "004": 17})
    late = ["late.zip", "--roster", "sheet1.csv", "--out", "week1"]
    with subprocess.Popen([*GRADER, "grade", *late], stdout=subprocess.DEVNULL) as process:
        assert eventually(lambda: family_while_a_notebook_sleeps(process.pid))
        process.send_signal(signal.SIGKILL)
    assert scores("week1") == [100, 10, 95, None]
    assert "002: 10 / 100 → 90 / 100" in grade(*late)
    assert scores("week1") == [100, 90, 98, 80]

    Path("week1.toml").write_text(WEEK_1.replace("penalty = 10", "penalty = 5"))
    grade("--out", "week1")
    assert (scores("week1"), cli.jobs) == ([100, 95, 98, 90], [])

    unchecked = [IMPORTS, "df = pd.read_csv('mine.csv')", PREPARE, FIT, DRAW]
    download("second.zip", 2, {"001": CORRECT, "002": unchecked})
    worksheet("sheet2.csv", 2, {})
    second = ["second.zip", "--rubric", "chapter11-metrics", "--roster", "sheet2.csv", "--out"]
    assert cli("grade", *second, "week1").status == 2
    grade(*second, "week2")
    Path("week2/decisions.toml").write_text("students.003.excused = true")

    assert cli("export", "sheet", "sheet1.csv", "--results", "week1").status == 0
    rows = table("week1/export/sheet1.csv")
    assert [row["Grade"] for row in rows] == ["10.00", "9.50", "9.80", "9.00"]
    assert "Drawn by hand." in rows[2]["Feedback comments"]
    cli("export", "moodle-feedback", "--results", "week1")
    with zipfile.ZipFile("week1/export/moodle-feedback.zip") as feedback:
        assert "The latest attempt counts" in feedback.read(feedback.namelist()[1]).decode()

    for _ in range(2):
        assert cli("term", "week1", "week2", "--out", "term").status == 0
    columns = ("student", "week1", "chapter11-metrics", "total", "max_total")
    assert [[row[name] for name in columns] for row in table("term/term.csv")] == [
        ["001", "100", "80", "180", "200"],
        ["002", "95", "pending", "", "200"],
        ["003", "98", "excused", "98", "100"],
        ["004", "90", "missing", "90", "200"],
    ]
    assert openpyxl.load_workbook("term/term.xlsx").active["A2"].value == "001"
    assert 'href="./../week2/reports/002.html"' in Path("term/index.html").read_text("utf-8")
    assert cli("term", "week1", "--out", "week2").status == 2
    history = cli("history", "002", "--results", "week1").out
    assert [line.split(": ")[1] for line in history.splitlines() if "Why" in line] == [
        "first graded", "the attempts changed, a submission time or due date changed", "the rubric changed",
    ]  # fmt: skip


def week(*people):
    students = [
        Result(
            student=student,
            name=name,
            status="graded",
            score=1,
            max_score=1,
            pass_mark=1,
            submission=SubmissionSummary(ids=ids),
        )
        for student, name, ids in people
    ]
    return ClassResults(rubric="", students=students)


def participant(number, name, **ids):
    return number, name, {"moodle": number, **ids}


@pytest.mark.parametrize(
    ("first", "second", "rows"),
    [
        (
            [participant("1", "A B"), participant("2", "C D")],
            [participant("1", "C D"), participant("2", "A B")],
            [["1", "2"], ["2", "1"]],
        ),
        ([("S1", "A B", {})], [participant("1", "B A")], [["S1", "1"]]),
        ([("S1", "A B", {})], [("S2", "A B", {})], [["S1"], ["S2"]]),
        ([("S1", "", {"other": "1"})], [("S2", "", {"other": "1"})], [["S1"], ["S2"]]),
        ([("0012", "", {})], [("12", "", {})], [["0012", "12"]]),
        ([participant("1", "A B"), participant("2", "A B")], [participant("3", "A B")], [["1"], ["2"], ["3"]]),
        (
            [participant("1", "A B", email="x@example.org"), participant("2", "A B", email="y@example.org")],
            [participant("3", "A B", email="y@example.org")],
            [["1"], ["2", "3"]],
        ),
    ],
    ids=[
        "renumbered",
        "one-without-a-roster",
        "namesakes",
        "row-numbers",
        "leading-zeros",
        "not-guessed",
        "told-by-email",
    ],
)
def test_who_is_the_same_student_in_two_assignments(first, second, rows):
    term = join(["one", "two"], [week(*first), week(*second)])
    assert sorted([result.student for result in row.results.values()] for row in term.rows) == rows
