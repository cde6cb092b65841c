"""Where no edit is proven, a finding still names the likeliest line, with a hint that fits it."""

import pytest

from grader.pipeline.notebook import mending
from tests.families import course
from tests.mends.cases import CASES, wrong
from tests.notebooks import (
    CORRECT,
    FIT,
    IMPORTS,
    LECTURE,
    PREDICT,
    PREPARE,
    SPLIT,
    START,
    TABLE,
    failing,
    markdown,
)
from tests.own_fits import course as own

TREE = "chapter11"
FOLDS = "\n    ".join(["def errors_of_folds():", *own.folds(tested="rest").splitlines()])
MISTYPED = "df['y'] = [89, 86, 77, 80, 68, 37, 58, 62, 58, 60]"
UNPROVEN = {
    "a formula above its print": (
        TREE, wrong(CASES["follow-the-definition"][1]), "recall = tp / (tp + tn)", "fraction"
    ),
    "a function that is never called": (TREE, wrong(CASES["call-the-function"][1]), "def main():", "`main()`"),
    "a split after the fit": (TREE, wrong(CASES["fit-after-the-split"][1]), SPLIT, "fit the model again"),
    "rows that head drops": (TREE, wrong(CASES["leave-out-a-step"][1]), "df = df.head()", "rows are lost here"),
    "a variance for a deviation": ("chapter13", wrong(CASES["take-the-root"][1]), "print('標準偏差', s)", "root"),
    "a model of other data": ("chapter12", wrong(CASES["fit-again"][1]), "labels = model.predict(X)", "fit it again"),
    "features of the old table": ("chapter12", wrong(CASES["compute-again"][1]), "table = iris.data", "Make it again"),
    "the lecture's class names": (
        TREE,
        [*CORRECT[:-1], "print(export_text(t, feature_names=list(X), class_names=['多', '少']))"],
        "print(export_text(t, feature_names=list(X), class_names=['多', '少']))",
        "copied from another example",
    ),
    "typed counts": (TREE, [*CORRECT, "tp = 9\nfp = 2", 'print("適合率", tp / (tp + fp))'], "fp = 2", "typing"),
    "chosen weights": (
        "chapter7",
        [own.IMPORTS, own.SIX_POINTS, own.CENTRED, "w = np.array([1, 1])", "scores = P @ w\nprint(scores)"],
        "w = np.array([1, 1])",
        "choose other weights",
    ),
    "columns for a loop": (
        "chapter12", [own.IMPORTS, "X = iris.data[:, 1:3]", own.lloyd()], "X = iris.data[:, 1:3]", "only those columns"
    ),
    "a function of one's own": (
        "cross-validation", [own.IMPORTS, own.FORTY, FOLDS, "errors_of_folds()"], "def errors_of_folds():", "test rows"
    ),
    "a typed line": (
        "chapter3",
        [course.IMPORTS, course.POINTS, course.LINE, "line = 1.355 * x + 2.5", "plt.scatter(x, y)\nplt.plot(x, line)"],
        "line = 1.355 * x + 2.5",
        "what the fit returned",
    ),
    "the lecture's columns": (
        "chapter10",
        [course.IMPORTS, markdown("# 課題"), course.SEPALS, course.SHUFFLE, course.CUT, course.NEIGHBOURS],
        course.SEPALS,
        "just the columns",
    ),
    "a failure before the fit": (
        TREE,
        [IMPORTS, LECTURE, markdown("# 課題"), TABLE, failing('X = df[["曜日"]]', "KeyError"), FIT],
        'X = df[["曜日"]]',
        "Fix the error",
    ),
    "a column typed into an empty table": (
        "chapter3",
        [course.IMPORTS, "df = pd.DataFrame()\ndf['x'] = [50, 55, 62, 68, 75, 88, 90, 92, 94, 99]", MISTYPED,
         "a, b = np.polyfit(df['x'], df['y'], 1)\nplt.plot(df['x'], a * df['x'] + b)"],
        MISTYPED,
        "assignment's",
    ),
    "a missing file": (
        TREE,
        [IMPORTS, failing('name = "nothing"\ndf = pd.read_csv(name)', "FileNotFoundError"),
         *map(failing, (PREPARE, FIT))],
        "df = pd.read_csv(name)",
        "what stopped it",
    ),
}  # fmt: skip


@pytest.fixture(autouse=True)
def _nothing_is_proven(_mends_are_tried, monkeypatch):
    monkeypatch.setattr(mending, "TRIALS_FOR_A_MISTAKE", 0)


@pytest.mark.parametrize("name", UNPROVEN)
def test_the_line_to_change_is_named(grade, name):
    rubric, cells, line, hint = UNPROVEN[name]
    found = grade(cells, rubric).findings[0]
    source = cells[found.cell - 1]
    assert (found.line, line in getattr(source, "source", source), found.mend) == (line, True, None)
    assert hint in found.hint


def test_a_message_about_another_cell_says_which(grade):
    [found] = grade(UNPROVEN["a formula above its print"][1]).findings
    assert (found.cell, found.seen_in, found.message.partition(" is shown")[0]) == (7, 8, "In cell 8: The recall")


def test_the_target_in_an_array_is_called_by_its_name(grade):
    cells = [
        *START,
        "table = pd.get_dummies(df, dtype=int).values",
        "t = DecisionTreeClassifier().fit(table, table[:, 0])",
        "print(export_text(t))",
    ]
    found = grade(cells).findings[0]
    assert (found.code, "x[0]" in found.message + found.hint, "生存結果" in found.hint) == ("target-leak", False, True)


def test_a_share_above_one_is_quoted_as_it_is(grade):
    [found] = grade([*CORRECT, PREDICT, 'print("正解率", (pred == y).sum() / 15)']).findings
    assert "shown as 1.26" in found.message
