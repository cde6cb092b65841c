"""A report never contradicts its own findings, and never points at something that it does not show."""

from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from grader.reporting import ci
from grader.reporting.report import report_page
from grader.reporting.terminal import check_text
from grader.results import CriterionScore, Finding, Result, TreeSummary
from grader.views import Details, ShownCell, ShownOutput, TreeView
from grader.words import Words
from tests.notebooks import CORRECT, DRAW, FIT, FITTED, IMPORTS, PREPARE, SPLIT, START, TABLE, failing, write
from tests.reporting.pages import page, rows, text

MISTYPED = [IMPORTS, TABLE, "df.loc[0, '年齢'] = 220", PREPARE, FIT, DRAW]
GINI = [*START, PREPARE, "t = DecisionTreeClassifier(max_depth=2, random_state=0).fit(X, y)", DRAW]
OLD_TREE_VIEW = """{"yours": null, "theirs": null, "differences": [], "entropy": 1.0, "trees_fitted": 1,
"gains": [{"attribute": {"en": "Sex"}, "value": 0.3973, "is_chosen": true, "is_used": true}]}"""


def made_up(*findings, details=None, verdict="identical", **scores):
    """A result with one criterion, and its report."""
    scores = {"automatic": 10} | scores
    criterion = CriterionScore(id="only", title="Only", description="All is well.", max_points=10, **scores)
    shape = {"cell": 1, "rows": 20, "depth": 3, "leaves": 6, "estimator": "", "settings": {}, "attributes": []}
    result = Result(
        student="a1", status="graded", score=criterion.points, automatic_score=criterion.automatic, max_score=10,
        pass_mark=8, criteria=[criterion], findings=list(findings),
        tree=TreeSummary(verdict=verdict, drawn=True, training_accuracy=1, **shape),
    )  # fmt: skip
    details = details or Details(criteria_by_code={"cell-error": "only", "metric-wrong": "only"})
    return result.with_report(lambda: report_page(result, details, "Title", Words("en")))


def states(report):
    return {criterion.h3.text: criterion["class"][1] for criterion in report.select(".criterion")}


def test_an_error_that_is_charged_elsewhere_gets_no_green_tick(grade):
    report = page(grade([*START, "X, y = df.drop(columns='生存結果'), df['生存結果']", failing(FIT, "ValueError")]))
    running = report.select_one(".criterion.noted")
    assert (running.h3.text, text(running.select_one(".points"))) == ("Running", "10 / 10")
    assert text(running.select_one(".muted")).startswith("Aim: The notebook runs")
    assert "ValueError" in running.select_one(".finding").text
    assert not report.select(".criterion.met")


@pytest.mark.parametrize(
    ("finding", "state"),
    [
        ({"code": "cell-error", "criterion": "only", "ruling": "overruled"}, "waived"),
        ({"code": "wrong-class-names", "criterion": "only"}, "noted"),
        ({"code": "ran-on-colab"}, "noted"),
        ({"code": "handout-labels"}, "noted"),
        ({"code": "figure-unchecked", "criterion": "only", "ruling": "checked"}, "met"),
        ({"code": "missing-feature", "criterion": "only"}, "met"),
        ({"code": "unnamed-features"}, "met"),
    ],
)
def test_a_criterion_with_all_its_points_is_green_unless_a_finding_speaks_against_it(finding, state):
    report = page(made_up(Finding(message="Found.", **finding)))
    assert states(report) == {"Only": state}
    assert ("Aim: All is well." in report.text) == (state != "met")
    assert len(report.select(".finding")) == 1


def test_an_error_that_is_nobodys_mistake_gets_no_green_tick_either():
    error = ShownOutput(kind="error", mime="text/plain", content="EOFError")
    cells = [ShownCell(number=1, kind="code", source="input()", outputs=[error])]
    report = page(made_up(details=Details(cells=cells, criteria_by_code={"cell-error": "only"})))
    assert report.select_one(".criterion.noted .cell-link")["href"] == "#cell-1"


def test_a_tree_that_lost_points_is_not_praised(grade):
    result = grade(MISTYPED)
    assert result.tree.verdict == "identical"
    assert text(page(result).select_one(".verdict")).endswith("but there is something to fix: Data differs.")


def test_a_mistake_beside_the_tree_leaves_its_praise(grade):
    assert "exactly as a reference" in page(grade(FITTED)).select_one(".verdict").text


@pytest.mark.parametrize("verdict", ["identical", "equivalent", "valid"])
def test_no_verdict_praises_a_tree_with_points_pending_or_marked_down(verdict):
    details = Details(tree=TreeView.model_validate_json(OLD_TREE_VIEW), criteria_by_code={"no-tree": "only"})
    doubt = Finding(code="data-unclear", message="", pending=5, criterion="only")
    waiting = page(made_up(doubt, details=details, verdict=verdict, automatic=5, pending=5))
    assert "still has to check this: Data could not be checked" in waiting.select_one(".verdict").text
    assert "the hints say" not in waiting.text
    assert not page(made_up(details=details, verdict=verdict, manual=4)).select(".verdict")


def test_the_overview_does_not_call_a_tree_that_lost_points_identical(cli):
    write(Path("class/a1.ipynb"), MISTYPED)
    cli("grade", "class", "--lang", "en")
    overview = BeautifulSoup(Path("grading/index.html").read_text("utf-8"), "html.parser")
    assert ("Identical" in overview.text, overview.text.count("Has a mistake")) == (False, 2)


@pytest.mark.parametrize(
    ("cells", "sentence"),
    [
        (GINI, "Your tree has max_depth=2, and the reference max_depth="),
        ([*START, PREPARE, "X, y = X[1:], y[1:]", FIT, DRAW], "19 rows, and the reference on 20"),
        ([*START, PREPARE, "X = X.drop(columns='乗船料金')", FIT, DRAW], "Only the reference uses Fare."),
        ([*START, PREPARE, "X['乗船料金'] = X['乗船料金'] > 20", FIT, DRAW], "The columns are prepared differently"),
    ],
)
def test_a_valid_tree_is_told_how_it_differs(grade, cells, sentence):
    result = grade(cells)
    assert result.tree.verdict == "valid"
    assert sentence in text(page(result).select_one(".contrasts"))


def test_a_gini_tree_gets_ginis_table(grade):
    report = page(grade(GINI))
    assert rows(report.select_one(".gains"))[1][:2] == ["Sex your first split", "0.2475"]
    assert "Gini impurity, which is 0.500" in text(report.select_one("#tree"))
    assert "entropy" not in text(report.select_one(".gains").parent)


@pytest.mark.parametrize(
    "fit",
    [
        "DecisionTreeClassifier().fit(X_train, y_train)",
        "DecisionTreeClassifier(criterion='log_loss', min_samples_leaf=10).fit(X, y)",
        "DecisionTreeClassifier(class_weight={0: 1, 1: 9}).fit(X, y, sample_weight=np.arange(20) ** 3)",
        "DecisionTreeClassifier().fit(X.drop(columns='性別_male'), y)",
        "DecisionTreeClassifier().fit(X.assign(mine=X['性別_male'] * X['階級'] * X['年齢']), y)",
        "DecisionTreeClassifier().fit(X.assign(answer=y), y)",
        "tree.DecisionTreeRegressor().fit(X, y)",
    ],
)
def test_the_first_split_ranks_first_with_the_decrease_that_scikit_learn_found(grade, fit):
    decrease = (
        "n = t.tree_\nw, i, sides = n.weighted_n_node_samples, n.impurity, [1, n.children_right[0]]\n"
        "print(f'{i[0] - w[sides] @ i[sides] / w[0]:.4f}')"
    )
    report = page(grade([*START, PREPARE, SPLIT, f"t = {fit}", decrease]))
    first = rows(report.select_one(".gains"))[1]
    assert first[0].endswith("your first split")
    assert first[1] == text(report.select_one("#cell-6 .output"))


def test_a_tree_that_splits_by_chance_is_told_that_it_need_not_take_the_best(grade):
    report = page(grade([*START, PREPARE, FIT.replace("max_depth", "max_features=1, max_depth"), DRAW]))
    assert "does not always take the split with the largest figure" in text(report.select_one("#tree"))


def test_an_older_record_keeps_its_information_gains():
    report = page(made_up(details=Details(tree=TreeView.model_validate_json(OLD_TREE_VIEW))))
    assert "The entropy before any split is 1.000" in text(report.select_one("#tree"))
    assert "Rounded boxes" not in report.text


@pytest.mark.parametrize(("lang", "word"), [("ja", "解答例"), ("en", "eference")])
@pytest.mark.parametrize("cells", [CORRECT, GINI, START, []], ids=["identical", "valid", "no-tree", "blank"])
def test_a_self_check_speaks_of_no_reference_and_links_only_to_what_it_shows(cli, cells, lang, word):
    cli("check", write(Path("a.ipynb"), cells), "--lang", lang, "--report", "report.html")
    report = BeautifulSoup(Path("report.html").read_text("utf-8"), "html.parser")
    assert word not in report.main.text
    assert [link["href"] for link in report.select("a[href^='#']") if not report.select(link["href"])] == []
    assert bool(report.select("#notebook")) == bool(cells)


def test_where_a_mistake_showed_is_said_wherever_its_cell_is():
    found = Finding(code="data-altered", cell=1, seen_in=2, message="Slip.", points=5, criterion="only")
    found.hint = "Write `a<b & c`, not `<script>`. A lone ` stays."
    cells = [ShownCell(number=number, kind="code", source="x") for number in (1, 2)]
    result, words = made_up(found, details=Details(cells=cells), automatic=5), Words("en")
    report = page(result)
    assert [link["href"] for link in report.select(".lead .finding a")] == ["#cell-1", "#cell-2"]
    assert report.select_one("#cell-1 .seen-in")["href"] == "#cell-2"
    assert report.select_one("#cell-2 .shows-here a")["href"] == "#cell-1"
    assert [code.text for code in report.select(".lead .hint code")] == ["a<b & c", "<script>"]
    assert not report.select("script")
    for output in (check_text, ci.junit_xml, ci.github_summary):
        assert "It shows in cell 2" in output(result, words)
    assert "It shows in cell 2" in ci.github_annotations(result, "a.ipynb", words)
