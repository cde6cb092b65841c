import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.files import make_tree
from tests.notebooks import CORRECT, FITTED, START, as_bytes, failing, write
from tests.processes import succeed

HOSTILE = failing(
    r'raise ValueError("\x1b[2J\r::add-mask::x ##[error]y %0A <img src=x> [a](b) \x00\n::stop-commands::z")'
)


@pytest.fixture
def notebook(cli):
    return write(Path("repo/chapter11.ipynb"), FITTED)


def test_text_names_the_score_the_cell_and_a_hint(cli, notebook):
    outcome = cli("check", notebook)
    assert outcome.status == 0
    for part in ("95 / 100", "まず直すところ", "セル 4", "ヒント", "DecisionTreeClassifier("):
        assert part in outcome.out


def test_the_exit_status_follows_the_pass_mark(cli, notebook):
    assert [cli("check", "repo", "--min-score", mark).status for mark in (95, 96)] == [0, 1]
    assert cli("check", write(Path("empty.ipynb"), START)).status == 1


def test_an_unreadable_notebook_exits_with_1_and_has_no_score(cli):
    Path("x.ipynb").write_text("")
    outcome = cli("check", "x.ipynb", "--format", "json")
    assert (outcome.status, json.loads(outcome.out)["score"]) == (1, None)
    assert ElementTree.fromstring(cli("check", "x.ipynb", "--format", "junit").out).find(".//error") is not None
    assert cli("inspect", "x.ipynb").status == 1


def test_check_and_grade_agree(cli):
    write(Path("class/a1.ipynb"), [*FITTED, HOSTILE])
    checked = json.loads(cli("check", "class/a1.ipynb", "--format", "json").out)
    cli("grade", "class")
    [graded] = json.loads(Path("grading/results.json").read_text("utf-8"))["students"]
    for key in ("student", "score", "findings", "tree", "metrics", "criteria", "needs_review"):
        assert checked[key] == graded[key]


def test_the_report_shows_the_reference_only_if_the_rubric_allows(cli, notebook):
    Path("open.toml").write_text('format = 1\nextends = "chapter11"\nfeedback.show_reference_in_self_check = true')
    for rubric, drawings in (("chapter11", 1), ("open.toml", 2)):
        cli("check", notebook, "--rubric", rubric, "--report", "report.html")
        assert Path("report.html").read_text("utf-8").count("<svg") == drawings


def test_the_report_cannot_replace_the_notebook(cli, notebook):
    assert (cli("check", notebook, "--report", notebook).status, notebook.read_bytes()) == (2, as_bytes(FITTED))


def test_junit_has_a_case_per_criterion(cli):
    suite = ElementTree.fromstring(cli("check", write(Path("a.ipynb"), [*FITTED, HOSTILE]), "--format", "junit").out)[0]
    assert (suite.get("tests"), suite.get("failures")) == ("6", "2")
    assert [case.get("name") for case in suite if len(case)] == ["figure", "runs"]


def test_student_text_cannot_steer_github_or_a_terminal(cli, monkeypatch):
    for variable in ("GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT"):
        monkeypatch.setenv(variable, variable)
    write(Path("repo/a,b::c.ipynb"), [*CORRECT, HOSTILE])
    notice, error = cli("check", "repo", "--format", "github", "--lang", "en").out.splitlines()
    assert notice.startswith("::notice title=grader::95 / 100")
    assert error.startswith("::error file=repo/a%2Cb%3A%3Ac.ipynb,title=A cell fails::Cell 6")
    assert ("##[" not in error, "%250A" in error) == (True, True)
    summary = Path("GITHUB_STEP_SUMMARY").read_text("utf-8")
    assert all(line.startswith("    ") for line in summary.splitlines() if "[a](b)" in line)
    assert "<img" not in summary
    assert Path("GITHUB_OUTPUT").read_text() == "score=95\nmax-score=100\npassed=true\npending=0\n"
    assert not set("\x1b\r\x00") & set(cli("check", "repo").out)


@pytest.mark.parametrize("style", ["text", "json", "junit", "github"])
def test_no_format_passes_a_command_on_to_a_ci_log(cli, style):
    path = write(Path("##[error]name.ipynb"), [*CORRECT, HOSTILE, failing("raise ValueError('##vso[task.complete]')")])
    printed = cli("check", path, "--format", style).out
    assert ("error]" in printed, "##[" in printed, "##vso[" in printed) == (True, False, False)
    if style == "json":
        assert json.loads(printed)["student"] == "##[error]name"


def test_check_runs_without_a_sandbox_and_without_fork(tmp_path):
    command = "import os; del os.fork; from grader.cli.main import main; main()"
    path = write(tmp_path / "a.ipynb", CORRECT)
    assert json.loads(succeed(sys.executable, "-c", command, "check", path, "--format", "json"))["score"] == 100


def test_inspect(cli):
    write(Path("a.ipynb"), [*CORRECT, "t.score(X, y)", failing("oops")])
    seen = json.loads(cli("inspect", "a.ipynb", "--json").out)
    assert {"cell": 4, "rows": 20, "depth": 3, "leaves": 6}.items() <= seen["trees"][0].items()
    assert {"name": "accuracy", "reported": 0.95, "expected": 0.95, "correct": True}.items() <= seen["metrics"][
        0
    ].items()
    assert ("verdict" in seen["trees"][0], [it["code"] for it in seen["findings"]]) == (False, ["cell-error"])
    assert "accuracy 0.95, recomputed 0.95" in cli("inspect", "a.ipynb").out


@pytest.mark.parametrize(("others", "findings"), [({}, []), ({"b2.ipynb": as_bytes([])}, ["missing-data"])])
def test_files_beside_a_notebook_are_offered_unless_they_may_be_a_classmates(cli, others, findings):
    make_tree(Path("f"), {"a1.ipynb": as_bytes(["open('/content/own.csv')"]), "own.csv": "1"} | others)
    assert [it["code"] for it in json.loads(cli("inspect", "f/a1.ipynb", "--json").out)["findings"]] == findings


@pytest.mark.parametrize("path", ["notes.txt", "grading/grades.csv"])
def test_the_instructors_files_near_a_notebook_are_not_offered(cli, path):
    make_tree(Path("f"), {"a1.ipynb": as_bytes([f"open({path!r})"]), path: "private", "grading/results.json": ""})
    assert json.loads(cli("inspect", "f/a1.ipynb", "--json").out)["findings"][0]["code"] == "missing-data"


@pytest.mark.parametrize("style", ["text", "json", "junit", "github"])
def test_every_format_names_the_assignment(cli, style):
    write(Path("chapter11.ipynb"), CORRECT)
    assert (
        "chapter11-metrics" in cli("check", "chapter11.ipynb", "--rubric", "chapter11-metrics", "--format", style).out
    )
