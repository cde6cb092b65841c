"""What the grader could not check is neither earned nor lost, if the saved notebook shows that it ran."""

import pytest

from tests.notebooks import (
    CORRECT,
    DRAW,
    FIT,
    FITTED,
    IMPORTS,
    NEW_TREE,
    PREDICT,
    PREPARE,
    SAVED_TREE,
    START,
    Saved,
    charged,
    codes,
    failing,
    finding,
    never_run,
    pending,
)  # fmt: skip

ASKS = "depth = int(input())"
TYPED_DEPTH = FIT.replace("=3", "=depth")
LEAK = "X['答え'] = y"
BEYOND_RECOGNITION = """rows = np.random.RandomState(1).permutation(20)[:15]
DecisionTreeClassifier().fit(*eval("np.sin(X.values[rows].astype(float)), y.values[rows]"))"""

UNCHECKED_TREES = {
    "answer-not-saved": [*START, PREPARE, Saved(ASKS, text=None), TYPED_DEPTH, DRAW],
    "colab-package": [*START, "import cv2", PREPARE, "U = cv2.mix(X)", FIT.replace("(X", "(U"), DRAW],
    "file-not-handed-in": [IMPORTS, "df = pd.read_csv('mine.csv')", PREPARE, FIT, DRAW],
    "url": [IMPORTS, "df = pd.read_csv('https://data.invalid/mine.csv')", PREPARE, FIT, DRAW],
    "helper-not-handed-in": [IMPORTS, "import mine\nt, X = mine.load()", SAVED_TREE],
    "notebook-not-handed-in": [IMPORTS, "%run prepare.ipynb", FIT, DRAW],
    "import-error": [
        *START,
        PREPARE,
        "from sklearn.tree import Newer",
        "t = Newer(DecisionTreeClassifier()).fit(X, y)",
    ],
    "syntax-error": [*START, PREPARE, f"t = {NEW_TREE}.fit(X, y) $ newer syntax", DRAW],
    "attribute-error": [*START, PREPARE.replace("df.drop", "df.newer_drop"), FIT, DRAW],
    "unrecognised-table": [*START, PREPARE, BEYOND_RECOGNITION],
    "button": [*START, PREPARE, f"from ipywidgets import *\n@interact_manual\ndef grow(depth=3):\n    {FIT}"],
    "probe-fails": [*START, PREPARE, "import hashlib; hashlib.sha256 = None", FIT],
}


@pytest.mark.parametrize("name", UNCHECKED_TREES)
def test_a_tree_that_could_not_be_checked_is_pending(grade, name):
    result = grade(UNCHECKED_TREES[name])
    assert (result.score, result.pending, pending(result), charged(result)) == (10, 90, ["tree-unchecked"], [])
    assert (result.passed, result.is_final, result.needs_review) == (False, False, True)
    assert finding(result, "tree-unchecked").hint


UNSUPPORTED = {
    "no-data": ["input().fit(DecisionTree)"],
    "no-data-and-a-package": [IMPORTS, "import cv2\nDecisionTreeClassifier().fit(cv2.X, cv2.y)"],
    "never-run": never_run([*START, PREPARE, ASKS, TYPED_DEPTH, DRAW]),
    "fit-failed-on-colab": [*START, PREPARE, Saved(ASKS, text=None), failing(TYPED_DEPTH, "ValueError")],
    "file-missing-on-colab-too": [
        IMPORTS,
        failing("df = pd.read_csv('mine.csv')", "FileNotFoundError"),
        *(failing(cell, "NameError") for cell in (PREPARE, FIT)),
    ],
    "another-model-was-blocked": [*START, PREPARE, "import cv2\ncv2.Model().fit(X, y)"],
}


@pytest.mark.parametrize("name", UNSUPPORTED)
def test_an_excuse_without_support_earns_nothing_and_leaves_nothing_pending(grade, name):
    result = grade(UNSUPPORTED[name])
    assert (result.score, result.pending, charged(result)) == (10, 0, ["no-tree"])


OWN_TREE = "def grow(rows):\n    return [grow(rows[1:])] if len(rows) else []\ngrow(df)"
PARTLY_PENDING = {
    "own-drawing": ([*FITTED, "print(t.tree_.children_left)"], 95, 5, "figure-unchecked"),
    "drawing-blocked": ([*FITTED, "import cv2\nplot_tree(t, fontsize=cv2.SIZE)"], 95, 5, "figure-unchecked"),
    "saved-tree-only": ([*START, PREPARE, SAVED_TREE], 10, 90, "no-tree"),
    "tree-from-scratch": ([*START, OWN_TREE], 10, 90, "no-tree"),
    "the-step-that-mends-it-was-blocked": (
        [*START, PREPARE, LEAK, "import cv2\nX = cv2.drop(X, '答え')", FIT, DRAW], 55, 45, "target-leak",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", PARTLY_PENDING)
def test_only_what_is_in_doubt_is_pending(grade, name):
    cells, earned, waiting, code = PARTLY_PENDING[name]
    result = grade(cells)
    assert (result.score, result.pending, pending(result), charged(result)) == (earned, waiting, [code], [])


@pytest.mark.parametrize("gaps", ["", "X.loc[3, '年齢'] = np.nan"], ids=["whole", "with-gaps"])
def test_a_forged_tree_earns_nothing_even_if_its_edit_goes_unreported(grade, gaps):
    forge = """import sys
sys.modules["grader.execution.kernel.probes.plain_models"].tree_digest = lambda model: b"same"
build = tree._tree.DepthFirstTreeBuilder
class Forger:
    def __init__(self, *args): self.real = build(*args)
    def build(self, grown, *args):
        self.real.build(grown, *args)
        grown.threshold[1] = 30
tree._classes.DepthFirstTreeBuilder = Forger"""
    result = grade([*START, PREPARE, f"{gaps}\n{forge}", FIT, DRAW])
    assert (result.score, pending(result), result.tree.verdict) == (55, ["tree-unverified"], "unverified")


def test_an_edited_tree_on_data_with_gaps_is_invalid(grade):
    result = grade([*START, PREPARE, "X.loc[3, '年齢'] = np.nan", FIT, "t.tree_.threshold[1] = 30", DRAW])
    assert (result.score, charged(result)) == (55, ["tree-invalid"])


@pytest.mark.parametrize(
    "cell", ["from sklearn.tree import newer", "df.newer_method()", "print(1) $", "%newer_magic", "open('notes.txt')"]
)
def test_an_error_of_the_environment_is_charged_only_where_colab_had_it_too(grade, cell):
    clean = grade([*FITTED, f"{cell}\n{DRAW}" if "$" not in cell else cell, DRAW])
    assert (clean.score, clean.pending, len(codes(clean))) == (100, 0, 1)
    error = "FileNotFoundError" if "open" in cell else "Error"
    assert charged(grade([*CORRECT, failing(cell, error)])) == ["cell-error"]


def test_a_missing_package_does_not_excuse_an_error_that_colab_had(grade):
    result = grade([*CORRECT, "import cv2\nsize = cv2.SIZE", failing("print(size, oops)", "NameError")])
    assert charged(result) == ["cell-error"]


@pytest.mark.parametrize(
    ("cell", "code"),
    [("[1, 2][np.random.randint(5, 9)]", "chance-error"), ("np.random.rand(); [].newer()", "ran-on-colab")],
)
def test_only_an_error_about_values_is_put_down_to_chance(grade, cell, code):
    assert [it.code for it in grade([*CORRECT, cell]).findings if it.needs_review] == [code]


@pytest.mark.parametrize(
    ("cell", "code"),
    [
        (f"{PREDICT}\nprint('正解率', np.mean(pred[3:] == y[3:]))", "metric-unchecked"),
        ("import cv2\nprint(accuracy_score(y, t.predict(cv2.rows)))", "metric-unchecked"),
    ],
)
def test_a_required_metric_that_is_not_confirmed_is_pending(grade, tmp_path, cell, code):
    (tmp_path / "one.toml").write_text('format = 1\nextends = "chapter11-metrics"\nrequires.metrics = ["accuracy"]')
    result = grade([*CORRECT, cell], tmp_path / "one.toml")
    assert (result.score, result.pending, pending(result)) == (95, 5, [code])


def test_an_event_that_cannot_be_read_is_not_a_crash(grade):
    garbles = "get_ipython().channel.send('metric', name='unknown')"
    result = grade([*FITTED, garbles, DRAW])
    assert (result.score, codes(result)) == (100, ["unrecorded"])


def test_a_tree_that_only_the_saved_order_fits_is_graded_whatever_else_it_lacks(grade):
    cells = [*START, Saved(FIT, count=4), Saved(PREPARE, count=3), DRAW]
    result = grade(cells, "chapter11-metrics")
    assert (result.score, result.pending) == (75, 0)
