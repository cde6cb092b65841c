"""`grader new` writes a rubric from a solution that fits its model by hand."""

import tomllib

import pytest

from tests import notebooks
from tests.notebooks import charged, finding, pending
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
        {"estimators": ["linear"], "method": "loop", "loss_within": "5%", "settings": {"degree": 1}},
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


MEASURES = "X, y = iris.data[:, :3], iris.data[:, 3]"
TESTED_DESCENT = """\
is_test = np.arange(150) % 5 == 0
Z = (X - X[~is_test].mean(axis=0)) / X[~is_test].std(axis=0)
A, B, a, b = Z[~is_test], Z[is_test], y[~is_test], y[is_test]
w, w0 = np.zeros(3), 0
for _ in range(1500):
    error = A @ w + w0 - a
    w, w0 = w - 0.003 * error @ A, w0 - 0.003 * error.sum()
print(w, w0)"""
TEST_ERROR = "print('test MSE', np.mean((B @ w + w0 - b) ** 2))"


def test_a_line_is_scored_on_the_rows_that_were_kept_back(new, grade, tmp_path):
    requires, rubric = new([MEASURES, TESTED_DESCENT, TEST_ERROR]), str(tmp_path / "rubric")
    assert (requires["metrics"], requires["held_out"]) == (["mse"], True)
    other_rows = TESTED_DESCENT.replace("% 5 == 0", "% 4 == 1")
    assert grade([c.IMPORTS, MEASURES, other_rows, TEST_ERROR], rubric).score == 100
    on_training_rows = TEST_ERROR.replace("B @", "A @").replace("- b", "- a")
    assert pending(grade([c.IMPORTS, MEASURES, TESTED_DESCENT, on_training_rows], rubric)) == ["test-rows-seen"]


def test_centred_data_needs_no_intercept(new, grade, tmp_path):
    new([SEVERAL_COLUMNS])
    loop = "w = np.zeros(3)\nfor _ in range(2000):\n    w = w - 0.003 * (Z @ w - t) @ Z\nprint(w)"
    scaled = "Z, t = (X - X.mean(axis=0)) / X.std(axis=0), (y - y.mean()) / y.std()"
    assert grade([c.IMPORTS, MEASURES, scaled, loop], str(tmp_path / "rubric")).score == 100


def test_lstsq_may_solve_a_formula_of_ones_own(new, grade, tmp_path):
    centred, shown = "A, t = X - X.mean(axis=0), y - y.mean()", "print(w, 'MSE', np.mean((A @ w - t) ** 2))"
    new([MEASURES, centred, "w = np.linalg.solve(A.T @ A + 4 * np.eye(3), A.T @ t)", shown])

    def graded(fit):
        return grade([c.IMPORTS, MEASURES, centred, fit, shown], str(tmp_path / "rubric"))

    assert graded("w = np.linalg.lstsq(A.T @ A + 4 * np.eye(3), A.T @ t)[0]").score == 100
    assert graded("w = np.linalg.lstsq(np.vstack([A, 2 * np.eye(3)]), np.r_[t, 0, 0, 0])[0]").score == 100
    assert charged(graded("w = np.linalg.lstsq(A, t)[0]")) == ["wrong-method"]


def test_a_logistic_descent_is_known_by_its_first_step(new, grade, tmp_path):
    data = "X, y = iris.data[50:, [0, 2]], iris.target[50:] - 1\nA = np.c_[np.ones(100), (X - X.mean(0)) / X.std(0)]"

    def descent(steps=2000, rate=0.02, penalty=0):
        step = f"{rate} * ((1 / (1 + np.exp(-A @ w)) - y) @ A + {penalty} * w)"
        return [c.IMPORTS, data, f"w = np.zeros(3)\nfor _ in range({steps}):\n    w = w - {step}\nprint(w)"]

    assert new(descent()[1:])["boundary"] == "logistic"
    rubric = str(tmp_path / "rubric")
    assert "log loss" in finding(grade(descent(steps=20), rubric), "not-converged").message
    assert "larger" in finding(grade(descent(steps=50, rate=-0.001), rubric), "wrong-result").message
    assert pending(grade(descent(penalty=2), rubric)) == ["by-hand"]


def test_a_k_means_of_ones_own_is_a_loop(grade, tmp_path):
    rubric = 'format = 1\nextends = "chapter12"\nrequires.method = "loop"\ncriteria.model.deduct.wrong-method = 40'
    (tmp_path / "rubric.toml").write_text(rubric)
    at_rest_soon = c.lloyd(rounds=2, start="[0]").replace("X[[0]]", "np.array([[5, 3.4], [5.8, 2.7], [6.8, 3.07]])")
    assert grade([c.IMPORTS, c.SEPALS, at_rest_soon], str(tmp_path)).score == 100


@pytest.mark.parametrize("method", ['"gradient"', "[]"])
def test_an_unknown_method_is_refused_with_the_choices(cli, tmp_path, method):
    (tmp_path / "rubric.toml").write_text(f'format = 1\nextends = "chapter4"\nrequires.method = {method}')
    outcome = cli("validate", tmp_path)
    assert (outcome.status, "choose from own, " in outcome.err) == (2, True)
