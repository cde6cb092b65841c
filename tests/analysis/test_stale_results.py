"""Slips of copied code, which are named at no cost. Every student here is made up."""

import pytest

from tests.families.course import IMPORTS, iris_rubric
from tests.notebooks import codes, finding

SPLIT = "A, B, a, b = train_test_split(X, y, random_state=1)"
SPECIES = [IMPORTS, "X, y = iris.data, iris.target", SPLIT]
WIDTHS = [IMPORTS, "X, y = iris.data[:, :3], iris.data[:, 3]", SPLIT]
FOREST = "model = RandomForestClassifier(5, random_state=0).fit(A, a)"
SWEEP = "for k in (1, 5, 90):\n    model = KNeighborsClassifier(k).fit(A, a)\n    pred = model.predict(B)"


@pytest.fixture
def remarks(grade, tmp_path):
    def of(cells, problem="classification"):
        result = grade(cells, iris_rubric(tmp_path, problem))
        assert (result.score, result.needs_review) == (100, False)
        return codes(result)

    return of


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("SVM の結果", ["model-misnamed"]),
        ("Random forest", []),
        ("Five trees", []),
        ("Forest against SVM", []),
    ],
)
def test_a_heading_or_a_title_must_name_the_model_under_it(remarks, title, expected):
    assert remarks([*SPECIES, FOREST, f"print('{title}')\nprint('accuracy', model.score(B, b))"]) == expected
    assert (
        remarks([*SPECIES, FOREST, f"plt.bar(range(4), model.feature_importances_)\nplt.title('{title}')"]) == expected
    )


@pytest.mark.parametrize(("title", "expected"), [("Random forest", ["model-misnamed"]), ("Linear regression", [])])
def test_a_plot_of_predictions_must_name_their_model(remarks, title, expected):
    plot = f"plt.scatter(b, Ridge().fit(A, a).predict(B))\nplt.title('{title}')"
    assert remarks([*WIDTHS, plot], "regression") == expected


@pytest.mark.parametrize(("title", "expected"), [("Hierarchical clusters", ["model-misnamed"]), ("k-means", [])])
def test_a_plot_of_clusters_must_name_their_model(remarks, title, expected):
    plot = f"plt.scatter(X[:, 0], X[:, 1], c=KMeans(3, random_state=0).fit_predict(X))\nplt.title('{title}')"
    assert remarks([*SPECIES[:2], plot], "clustering") == expected


def test_predictions_that_a_sweep_left_over_are_named(remarks):
    chosen, shown = "model = KNeighborsClassifier(3).fit(A, a)", "print(accuracy_score(b, {}))"
    assert remarks([*SPECIES, SWEEP, chosen, shown.format("pred")]) == ["result-repeated"]
    assert remarks([*SPECIES, SWEEP, chosen, shown.format("model.predict(B)")]) == []


@pytest.mark.parametrize("function", ["roc_auc_score", "roc_curve"])
@pytest.mark.parametrize(("scores", "expected"), [("predict(B)", ["auc-of-classes"]), ("predict_proba(B)[:, 1]", [])])
def test_an_auc_needs_scores(remarks, function, scores, expected):
    two = [IMPORTS, "X, y = iris.data[:100], iris.target[:100]", SPLIT, FOREST]
    assert remarks([*two, f"result = {function}(b, model.{scores})"]) == expected


def test_an_accuracy_that_is_called_r2_is_named(remarks):
    assert remarks([*SPECIES, FOREST, "print(f'Testing R² score: {model.score(B, b):.4f}')"]) == ["metric-mislabelled"]


@pytest.mark.parametrize(("method", "expected"), [("fit_transform", ["prepared-differently"]), ("transform", [])])
def test_a_scaler_that_is_fitted_on_made_up_rows_is_named(remarks, method, expected):
    fit = "scaler = StandardScaler()\nmodel = LogisticRegression().fit(scaler.fit_transform(A), a)"
    new = f"model.predict(scaler.{method}(np.array([[5, 3, 1.4, 0.2], [6.1, 3, 5, 2]])))"
    assert remarks([*SPECIES, fit, new]) == expected


def test_a_model_that_gets_another_models_table_is_named(grade, tmp_path):
    first = "first = LinearRegression().fit(X, y)\nfirst.score(X, y)"
    second = "X = np.log(X)\nsecond = LinearRegression().fit(X, y)"
    result = grade([*WIDTHS[:2], first, second, "y - first.predict(X)"], iris_rubric(tmp_path, "regression"))
    assert finding(result, "prepared-differently").points == 0
