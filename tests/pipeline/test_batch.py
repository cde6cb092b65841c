import csv
import errno
import os
from pathlib import Path

import pytest

import grader
from grader.pipeline.notebook import grading
from tests.files import make_tree
from tests.notebooks import CORRECT, DRAW, FIT, FITTED, IMPORTS, PREPARE, ROOT, as_bytes, write

CLASS = {"a1.ipynb": as_bytes(CORRECT), "b2.ipynb": as_bytes(FITTED), "c3.ipynb": b'{"cells": ['}


@pytest.fixture
def folder(cli):
    return make_tree(Path("class"), CLASS)


def scores(students):
    return {name: student["score"] for name, student in students.items()}


def test_the_public_contract(grade_class, folder):
    students = grade_class()
    assert (grade_class.results["format"], grade_class.results["rubric"]) == (2, "chapter11")
    assert scores(students) == {"a1": 100, "b2": 95, "c3": None}
    expected = {"status": "graded", "max_score": 100, "needs_review": False, "report": "reports/b2.html", "metrics": []}
    assert expected.items() <= students["b2"].items()
    assert {"verdict": "identical", "cell": 4, "rows": 20, "depth": 3, "leaves": 6}.items() <= students["b2"][
        "tree"
    ].items()
    assert {"code": "no-figure", "cell": 4}.items() <= students["b2"]["findings"][0].items()
    assert (students["c3"]["status"], students["c3"]["needs_review"]) == ("unreadable", True)
    assert "cut short" in Path("grading/reports/c3.html").read_text("utf-8")
    assert 'href="reports/a1.html"' in Path("grading/index.html").read_text("utf-8")
    assert "Graded: 2 / 3" in grade_class.printed


def test_the_example_class(grade_class):
    students = grade_class(ROOT / "examples/class", "--roster", ROOT / "examples/roster.csv")
    assert list(scores(students).values()) == [100, 95, 100, 55, 97, 10, 90, 95, 95, None, None, 5]
    assert [hint["students"] for hint in grade_class.results["copy_hints"]] == [["demo01", "demo12"]]


@pytest.mark.parametrize(
    ("chapter", "expected"),
    [
        ("chapter3", [100, 85, 100]),
        ("chapter4", [100, 70, 60]),
        ("chapter10", [100, 85]),
        ("chapter12", [100, 100, 75]),
        ("chapter13", [100, 95]),
    ],
)
def test_the_example_classes_of_other_chapters(grade_class, chapter, expected):
    assert list(scores(grade_class(ROOT / "examples" / chapter, "--rubric", chapter)).values()) == expected


def test_a_second_run_executes_only_what_changed(grade_class, cli, folder):
    grade_class()
    Path("points.toml").write_text('format = 1\nextends = "chapter11"\ncriteria.figure.deduct.no-figure = 1')
    assert grade_class("class", "--rubric", "points.toml", "--lang", "ja")["b2"]["score"] == 99
    assert cli.jobs == []
    write(folder / "b2.ipynb", [*CORRECT, "print(1)"])
    assert (grade_class()["b2"]["score"], len(cli.jobs)) == (100, 1)
    # Both of b2's attempts are graded, beside a1's and the three solutions.
    for options, executed in ((["--cell-timeout", "9"], 3), (["--force"], 6), (["--data", "points.toml"], 6)):
        grade_class("class", *options)
        assert len(cli.jobs) == executed


def test_another_library_version_executes_again(grade_class, cli, folder, monkeypatch):
    grade_class()
    monkeypatch.setattr("grader.execution.environment.fingerprint", lambda: "upgraded")
    grade_class()
    assert len(cli.jobs) == 5


def test_the_graders_own_failure_is_never_a_zero(grade_class, folder, monkeypatch):
    real = grading.assess
    monkeypatch.setattr(
        grading, "assess", lambda notebook, *rest: real(notebook, *rest) if DRAW in notebook.code else 1 / 0
    )
    students = grade_class()
    assert (students["b2"]["status"], students["b2"]["score"], students["b2"]["needs_review"]) == ("error", None, True)
    assert students["a1"]["score"] == 100


def test_a_full_disk_leaves_the_last_results_whole(grade_class, cli, folder):
    grade_class()
    before, real = Path("grading/results.json").read_bytes(), Path.write_bytes

    def half_written(path, content):
        real(path, content[: len(content) // 2])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "write_bytes", half_written)
        outcome = cli("grade", "class")
    assert (outcome.status, "No space" in outcome.err) == (3, True)
    assert Path("grading/results.json").read_bytes() == before
    assert all(path.read_text("utf-8").endswith("</html>\n") for path in Path("grading/reports").iterdir())


def test_other_peoples_files_in_the_output_folder_are_not_overwritten(cli, folder):
    make_tree(Path("site"), {"index.html": "mine"})
    assert (cli("grade", "class", "--out", "site").status, Path("site/index.html").read_text()) == (2, "mine")


def test_an_output_folder_inside_the_submissions_is_not_a_student(cli, folder):
    for _ in range(2):
        cli("grade", "class", "--out", "class/out")
    assert [it.student for it in grader.ClassResults.load("class/out").students] == ["a1", "b2", "c3"]


def test_a_student_stays_when_their_file_goes(grade_class, folder):
    grade_class()
    (folder / "b2.ipynb").unlink()
    grade_class()
    assert sorted(os.listdir("grading/reports")) == ["a1.html", "b2.html", "c3.html"]


def test_own_data_is_offered_but_never_a_classmates(grade_class):
    cells = [IMPORTS, 'df = pd.read_csv("/content/drive/MyDrive/mine.csv")', PREPARE, FIT, DRAW]
    table = (ROOT / "rubrics/chapter11/passengers.csv").read_bytes()
    make_tree(Path("class"), {"a1/w.ipynb": as_bytes(cells), "a1/data/mine.csv": table, "b2/w.ipynb": as_bytes(cells)})
    students = grade_class()
    assert (students["a1"]["score"], students["b2"]["tree"], students["b2"]["needs_review"]) == (100, None, True)


def test_the_instructor_is_told_what_this_machine_lacks(grade_class):
    write(Path("class/a1.ipynb"), [*CORRECT, "!pip install made-up\nimport made_up"])
    assert grade_class()["a1"]["score"] == 100
    assert "made_up" in grade_class.printed


def test_grades_csv_opens_in_excel_and_holds_no_formula(grade_class, folder):
    Path("roster.csv").write_text('学籍番号,氏名\na1,"=HYPERLINK(""x"")"\nb2,架空\x1b\u202e花子\n../@d4,+1\n', "utf-8")
    Path("mine.toml").write_text('format = 1\nstudents.b2.comment = "－1 \\n@x"', "utf-8")
    grade_class("class", "--roster", "roster.csv", "--decisions", "mine.toml")
    content = Path("grading/grades.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    rows = {row["student"]: row for row in csv.DictReader(content.decode("utf-8-sig").splitlines(keepends=True))}
    assert (rows["a1"]["name"], rows["b2"]["comment"]) == ('\'=HYPERLINK("x")', "'－1 \n@x")
    assert (rows["b2"]["figure"], rows["b2"]["score"], rows["b2"]["name"]) == ("0", "95", "架空  花子")
    assert (rows["../@d4"]["status"], rows["../@d4"]["score"]) == ("missing", "")


def test_an_id_cannot_steer_where_its_report_goes(grade_class):
    write(Path("class/x.ipynb"), CORRECT)
    Path("roster.csv").write_text("student id,login\n../../index,x\n")
    assert Path(grade_class("class", "--roster", "roster.csv")["../../index"]["report"]).parent == Path("reports")


@pytest.mark.parametrize(
    "arguments",
    [["nowhere"], ["class", "--rubric", "nope"], ["class", "--id-pattern", "("], ["class", "--jobs", "0"], ["empty"]],
)
def test_wrong_usage_exits_with_2(cli, folder, arguments):
    Path("empty").mkdir()
    outcome = cli("grade", *arguments)
    assert (outcome.status, "Error:" in outcome.err) == (2, True)


def test_the_python_api(cli, folder):
    results = grader.grade_class("class", out="api")
    assert results.to_dataframe().loc["b2", ["score", "points.figure", "verdict"]].tolist() == [95, 0, "identical"]
    assert "<table" in results._repr_html_()
    assert "<iframe" in results["a1"]._repr_html_()
    alone = grader.grade_notebook(folder / "b2.ipynb")
    assert (alone.score, alone.findings) == (results["b2"].score, results["b2"].findings)
    assert grader.inspect_notebook(folder / "a1.ipynb").trees[0].leaves == 6
