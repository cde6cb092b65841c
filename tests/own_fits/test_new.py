"""`grader new` writes a rubric from a solution that fits its model by hand."""

import tomllib

import pytest

from tests import notebooks
from tests.notebooks import charged, pending
from tests.own_fits import course as c

SEVERAL_COLUMNS = """\
A, y = np.column_stack([np.ones(150), iris.data[:, :3] - iris.data[:, :3].mean(axis=0)]), iris.data[:, 3]
w = np.zeros(4)
for _ in range(2000):
    w -= 0.002 * A.T @ (A @ w - y)
print(w)"""
SEEDED_DRAW = "np.random.seed(1)\nrandom.seed(1)\n" + c.DRAW
SOLUTIONS = {
    "descent": (
        [c.POINTS, c.STANDARDISED, c.descent(0.01, x="z"), "print(np.polyfit(x, y, 1))"],
        {"estimators": ["linear"], "method": "loop", "loss_within": "5%", "steps": 400, "settings": {"degree": 1}},
    ),
    "several-columns": ([SEVERAL_COLUMNS], {"estimators": ["linear"], "method": "loop"}),
    "lasso": ([SEEDED_DRAW, c.penalised()], {"penalty": "l1", "method": "own", "settings": {"degree": 9}}),
    "discriminant": ([c.SIX_POINTS, c.CENTRED, c.MEANS, c.furthest_apart()], {"boundary": "discriminant"}),
    "logistic": ([c.SIX_VALUES, c.STANDARDISED, c.likelihood(), "print(-w[0] / w[1])"], {"boundary": "logistic"}),
    "folds": ([c.FORTY, c.folds()], {"folds": 5}),
    "neighbours": ([c.PETALS, c.SPLIT, c.vote(), c.ACCURACY], {"estimators": ["neighbours"], "method": "own"}),
    "k-means": ([c.SEPALS, c.lloyd()], {"estimators": ["k-means"], "method": "own"}),
    "tree": ([notebooks.TABLE, c.grow(), "print(rules)"], {"estimators": ["tree"], "method": "own"}),
}


@pytest.fixture
def new(cli, tmp_path):
    def rubric_from(cells):
        outcome = cli("new", "rubric", "--reference", notebooks.write(tmp_path / "solution.ipynb", [c.IMPORTS, *cells]))
        assert outcome.status == 0, outcome.err
        return tomllib.loads((tmp_path / "rubric/rubric.toml").read_text("utf-8")).get("requires", {})

    return rubric_from


@pytest.mark.parametrize("name", SOLUTIONS)
def test_the_rubric_declares_what_the_solution_computes(new, name):
    cells, wanted = SOLUTIONS[name]
    requires = new(cells)
    assert {key: requires.get(key) for key in wanted} == wanted


def test_a_network_is_graded_by_its_predictions_for_held_out_rows(new, grade, tmp_path):
    requires, rubric = new([c.NETWORK]), str(tmp_path / "rubric")
    assert (requires["estimators"], requires["method"], requires["held_out"]) == (["any"], "own", True)
    wider = grade([c.IMPORTS, c.NETWORK.replace("8", "16").replace("rng(0)", "rng(5)")], rubric)
    assert (wider.score, wider.needs_review) == (100, False)
    untrained = grade([c.IMPORTS, c.NETWORK.replace("/ 100", "/ 1e7")], rubric)
    assert charged(untrained) == ["trivial-model"]
    on_all_rows = c.NETWORK.replace("(X_train @", "(X @").replace("[y_train]", "[y]").replace("X_train.T", "X.T")
    assert pending(grade([c.IMPORTS, on_all_rows], rubric)) == ["by-hand"]
    library = "from sklearn.svm import SVC\nprint('accuracy', SVC().fit(X_train, y_train).score(X_test, y_test))"
    assert charged(grade([c.IMPORTS, c.PETALS, c.SPLIT, library], rubric)) == ["wrong-method"]
