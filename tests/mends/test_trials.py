"""When a mend is offered, and when it is not."""

import json
from pathlib import Path

import pytest

from grader.analysis.mends import proposals
from grader.analysis.mends.edits import Edit, Replacement
from grader.pipeline.notebook import mending
from grader.reporting.places import before_and_after
from grader.results import Mend
from tests.families import course
from tests.mends.cases import CASES, wrong
from tests.notebooks import (
    CORRECT,
    COUNTS,
    DRAW,
    FIT,
    FITTED,
    PREDICT,
    PREPARE,
    START,
    charged,
    finding,
    never_run,
    write,
)
from tests.own_fits import course as own
from tests.reporting.pages import page, text

NOT_KEPT = wrong(CASES["keep-the-result"][1])
WRONG_ACCURACY = [*CORRECT, PREDICT, 'print("正解率", (pred == y).sum() / 15)']


def mends(result):
    return [one.mend for one in result.findings if one.mend]


@pytest.fixture
def proposing(monkeypatch):
    """Has one edit proposed for a code, in place of the usual ones."""

    def propose(code, cell, old, new):
        def keep_the_result(mistake):
            start = mistake.run.notebook.cell(cell).source.index(old)
            yield Edit(((cell, Replacement(start, start + len(old), new)),))

        monkeypatch.setitem(proposals.PROPOSERS, code, [keep_the_result])

    return propose


@pytest.mark.parametrize(
    "new",
    ["/ 16)", "/ 20); undefined", "/ 20); print('適合率', precision_score(pred, y))", "and '?')"],
    ids=["the finding stays", "a cell fails", "another finding comes", "the value is only hidden"],
)
def test_an_edit_that_does_not_mend_is_not_offered(grade, proposing, new):
    proposing("metric-wrong", 7, "/ 15)", new)
    result = grade(WRONG_ACCURACY)
    assert (charged(result), mends(result)) == (["metric-wrong"], [])
    assert "fraction" in result.findings[0].hint


def test_an_edit_that_leaves_the_failing_work_out_is_no_mend(grade, proposing):
    proposing("cell-error", 4, "t =", "# t =")
    result = grade(never_run([*START, PREPARE, "t = DecisionTreeClassifier().fit(X, y[:5])"]))
    assert (result.score, mends(result)) == (10, [])


def test_a_name_that_was_left_over_in_colab_gets_a_mend_and_stays_pending(grade):
    result = grade([*START, PREPARE, FIT.replace("(X, y)", "(x, y)"), DRAW])
    failure = finding(result, "cell-error")
    assert (result.score, result.pending, failure.mend.new, failure.mended_score) == (10, 90, FIT, 100)
    assert len(page(result).select(".lead .mend")) == 1


def test_a_correct_unpacking_is_not_bent_to_fit_a_wrong_formula(grade):
    result = grade([*CORRECT, COUNTS, 'print("再現率", tp / (tp + fp))'])
    assert [mend.new for mend in mends(result)] == ['print("再現率", tp / (tp + fn))']


def test_a_mend_keeps_the_files_tabs_and_line_breaks(cli):
    function = "def fitted():\r\n\tt = DecisionTreeClassifier(max_depth=3)\r\n\tt.fit(X, y)\r\nt = fitted()"
    notebook = write(Path("a.ipynb"), never_run([*START, PREPARE, function, DRAW]))
    assert "| \tt.fit(X, y)\n    | \treturn t\n" in cli("check", notebook).out
    findings = json.loads(cli("check", notebook, "--format", "json").out)["findings"]
    assert {one["mend"]["new"] for one in findings if one["mend"]} == {"\tt.fit(X, y)\r\n\treturn t"}
    assert cli("check", notebook, "--format", "github").out.count("return t") == 1


def test_the_second_of_two_equal_lines_is_marked(grade):
    report = page(grade(wrong(CASES["leave-out-the-repeat"][1])))
    assert "print" in "".join(one.text for one in report.select_one("#cell-3 mark").previous_siblings)


def test_an_edit_that_loops_for_ever_is_given_up(grade, proposing, monkeypatch):
    monkeypatch.setattr(mending, "SECONDS_FOR_A_NOTEBOOK", 0.5)
    proposing("metric-wrong", 7, "print", "while True: pass\nprint")
    result = grade(WRONG_ACCURACY)
    assert (result.score, mends(result)) == (95, [])


def test_a_slow_notebook_is_not_run_again(cli, monkeypatch):
    monkeypatch.setattr(mending, "SECONDS_FOR_A_NOTEBOOK", 0.1)
    cli("check", write(Path("a.ipynb"), ["sum(range(20_000_000))", *NOT_KEPT]))
    assert all(job.recording.pictures for job in cli.jobs)


def test_a_correct_notebook_is_run_once(cli):
    cli("check", write(Path("a.ipynb"), CORRECT))
    assert all(job.recording.pictures for job in cli.jobs)


def test_a_failure_of_the_search_costs_nothing(grade, monkeypatch):
    monkeypatch.setitem(proposals.PROPOSERS, "metric-wrong", [lambda mistake: 1 / 0])
    result = grade(WRONG_ACCURACY)
    assert (result.score, result.needs_review, mends(result)) == (95, False, [])


def test_with_two_mistakes_each_mend_gives_its_own_score(grade):
    names = "print(export_text(t, feature_names=list(X), class_names=['生存', '死亡']))"
    result = grade([*FITTED, names, *WRONG_ACCURACY[-2:]])
    assert (result.score, [one.mended_score for one in result.findings]) == (92, [97, 95])


def test_an_edit_that_uncovers_a_remark_settles_the_line_and_is_not_offered(grade):
    """Once the notebook runs, its drawing turns out to have no names."""
    cells = [*START, "depth = '3'", PREPARE, "t = DecisionTreeClassifier(max_depth=depth).fit(X, y)"]
    result = grade(never_run([*cells, "print(export_text(t))"]))
    assert (finding(result, "cell-error").line, mends(result)) == ("depth = '3'", [])


@pytest.mark.parametrize(
    ("rubric", "cells"),
    [
        ("chapter11", [*START, PREPARE]),
        ("chapter11", FITTED),
        ("chapter11-metrics", CORRECT),
        ("chapter3", [course.IMPORTS, course.POINTS, course.LINE, "plt.scatter(x, y)"]),
        ("chapter7", [own.IMPORTS, own.SIX_POINTS, own.CENTRED, "w = np.array([1, 1])", "print(P @ w)"]),
        ("chapter2", ["print(3, 6, 9)"]),
    ],
    ids=["no fit", "no drawing", "no metrics", "no line", "other weights", "typed"],
)
def test_no_mend_does_the_work_or_gives_the_answer(grade, rubric, cells):
    result = grade(cells, rubric)
    assert charged(result)
    assert mends(result) == []


def test_a_loop_takes_the_assignments_rate(grade, tmp_path):
    (tmp_path / "r.toml").write_text('format = 1\nextends = "chapter4"\nrequires = { rate = 0.01, steps = 400 }')
    cells = [own.IMPORTS, own.POINTS, own.STANDARDISED, "rate = 0.9", own.descent(x="z")]
    assert [mend.new for mend in mends(grade(cells, tmp_path / "r.toml"))] == ["rate = 0.01"]


def test_a_rubric_keeps_mends_out_of_the_self_check_only(cli):
    Path("r.toml").write_text('format = 1\nextends = "chapter11"\nfeedback.show_mends_in_self_check = false')
    notebook = write(Path("class/a.ipynb"), NOT_KEPT)
    shown = cli("check", notebook, "--lang", "en").out
    assert (
        '| df = df.drop(columns="生存結果")\n    The grader tried this change, and the automatic score became 100.'
        in shown
    )
    assert "df = df.drop" not in cli("check", notebook, "--rubric", "r.toml").out
    cli("grade", "class", "--rubric", "r.toml")
    [student] = json.loads(Path("grading/results.json").read_bytes())["students"]
    old = 'df.drop(columns="生存結果")'
    assert student["findings"][0]["mend"] == {"cell": 3, "old": old, "new": f"df = {old}"}


@pytest.mark.parametrize("cell", [3, 4, 5], ids=["the mend's", "the table's", "the fit's"])
def test_a_decision_may_name_any_cell_that_the_finding_has_stood_at(cli, cell):
    write(Path("class/a.ipynb"), NOT_KEPT)
    Path("d.toml").write_text(f'format = 1\n[students.a]\noverrule = ["target-leak@{cell}"]')
    cli("grade", "class", "--decisions", "d.toml")
    assert json.loads(Path("grading/results.json").read_bytes())["students"][0]["score"] == 100
    assert 'class="mend"' not in Path("grading/reports/a.html").read_text("utf-8")


def test_the_same_line_further_up_is_left_alone(grade):
    cell = f"{PREDICT}\nshare = 0.5\n# share = (pred == y).sum() / 15\nshare = (pred == y).sum() / 15"
    [mend] = mends(grade([*CORRECT, cell, 'print("正解率", share)']))
    assert cell.replace(mend.old, mend.new, 1) == cell.removesuffix("15") + "len(pred)"


def test_the_students_code_stays_text_in_a_mend(grade):
    last = 'print("正解率", (pred == y).sum() / 15)  # </pre><script>alert(1)</script>'
    report = page(grade([*WRONG_ACCURACY[:-1], last]))
    before, after = report.select(".lead .mend pre")
    assert (before.text, text(before.select_one("del")), text(after.select_one("ins"))) == (last, "15", "len(pred)")
    assert not report.select("script")


def test_only_the_added_lines_are_marked():
    before, after = before_and_after(Mend(cell=1, old="f(X)\nf(y)", new="seed(0)\nf(X)\nseed(0)\nf(y)"))
    assert (before, after) == ("f(X)\nf(y)", "<ins>seed(0)\n</ins>f(X)\n<ins>seed(0)\n</ins>f(y)")
