"""The course's chapters 3, 10, 12 and 13: correct work, however it is written, and the usual mistakes."""

import pytest

from tests.families.course import (
    ACCURACY,
    ASSIGNMENT,
    CLUSTERS,
    CUT,
    HEIGHTS,
    ICE_CREAM,
    IMPORTS,
    K_MEANS,
    LECTURE,
    LINE,
    MIXTURE,
    NEIGHBOURS,
    PETALS,
    PLOT,
    POINTS,
    SEPALS,
    SHUFFLE,
    VALUES,
)
from tests.notebooks import charged, codes, finding, pending

REGRESSION = "X = x[:, None]\nmodel = LinearRegression().fit(X, y)\npred = model.predict(X)\nplt.plot(x, pred)"
DIVIDED = [PETALS, SHUFFLE, CUT]
ROW_BY_ROW = """\
right = sum(model.predict([row])[0] == label for row, label in zip(X_test, y_test))
print('正解率:', right / 50)"""
MANY_SPLITS = """\
scores = []
for _ in range(20):
    train, test = np.split(np.random.permutation(150), [100])
    scores.append((KNeighborsClassifier().fit(X[train], y[train]).predict(X[test]) == y[test]).mean())
print('正解率:', np.mean(scores))"""
LECTURES_NEIGHBOURS = [SEPALS, SHUFFLE, CUT, NEIGHBOURS]
SWEEP = "for k in range(1, 6):\n    model = KMeans(k, random_state=0).fit(X)"
BELLS = """\
from scipy.stats import norm
grid = np.linspace(0, 30, 100)
for mean, variance in zip(model.means_.ravel(), model.covariances_):
    plt.plot(grid, norm.pdf(grid, mean, {}))"""
BOTH_SHUFFLED = "X = np.random.permutation(X)\ny = np.random.permutation(y)"
TWO_COMPONENTS = "from sklearn.decomposition import PCA\nX = PCA(2).fit_transform(iris.data)"
ELBOW = "[KMeans(k).fit(X).inertia_ for k in range(1, 9)]"
LECTURES_MEANS = [HEIGHTS, MIXTURE, "m = model.means_"]
# Some flowers have equal petals and different species, so a shuffled row cannot be told by its values.
WITH_ONE_SEED = "np.random.seed(1)\nX = np.random.permutation(X)\nnp.random.seed(1)\ny = np.random.permutation(y)"
DENSITY = "grid = np.linspace({}, 100)[:, None]\nplt.plot(grid, np.exp(model.score_samples(grid)))"

CORRECT = {
    "chapter3": {
        "after-the-lecture": [LECTURE, ICE_CREAM, LINE, PLOT, ASSIGNMENT, POINTS, LINE, PLOT],
        "before-the-lecture": [POINTS, LINE, PLOT, ICE_CREAM, LINE, "print('傾き', a)", PLOT],
        "lstsq": [POINTS, "b, a = np.linalg.lstsq(np.c_[np.ones(10), x], y)[0]\nprint('切片', b)", PLOT],
        "linregress": [POINTS, "from scipy.stats import linregress\na, b, *_ = linregress(x, y)", PLOT],
        "polynomial-class": [POINTS, "p = np.polynomial.Polynomial.fit(x, y, 1)\nplt.plot(*p.linspace())"],
        "rounded": [POINTS, LINE, "plt.plot(x, -0.6 * x + 119)"],
        "axline": [POINTS, LINE, "plt.scatter(x, y)\nplt.axline((0, b), slope=a)"],
        "seaborn": [POINTS, LINE, "import seaborn as sns\nsns.regplot(x=x, y=y)"],
        "shuffled": [POINTS, "order = np.random.permutation(10)\nx, y = x[order], y[order]", LINE, PLOT],
        "scaled": [POINTS, "x, y = scale(x), scale(y)", LINE, PLOT],
        "a-guess-too": [POINTS, LINE, PLOT, "a = -0.5\nprint('傾き', a)\nplt.plot(x, a * x + 110)"],
        "a-curve-too": [POINTS, LINE, PLOT, "plt.scatter(x, y)\nplt.plot(x, np.polyval(np.polyfit(x, y, 3), x))"],
        "dot-by-dot": [POINTS, LINE, "for u in range(50, 100):\n    plt.plot(u, a * u + b, 'k.')"],
        "errors-rounded": [POINTS, REGRESSION, "print('RMSE: 4')\nprint('sqrt(MSE):', np.std(y - pred))"],
        "all-coefficients": [POINTS, LINE, PLOT, "print('回帰係数:', [a.item(), b.item()])"],
        "copied": [POINTS, REGRESSION, "import pickle\nprint(pickle.loads(pickle.dumps(model)).score(X, y))"],
        "without-an-outlier": [POINTS, LINE, PLOT, "np.polyfit(np.delete(x, 5), np.delete(y, 5), 1)"],
        "halved-loss": [POINTS, REGRESSION, "print('二乗誤差', ((y - pred) ** 2).sum() / 2, '平均', y.mean())"],
    },
    "chapter10": {
        "after-the-lecture": [LECTURE, SEPALS, SHUFFLE, CUT, NEIGHBOURS, ASSIGNMENT, *DIVIDED, NEIGHBOURS, ACCURACY],
        "unlabelled": [*DIVIDED, NEIGHBOURS, "np.mean(model.predict(X_test) == y_test)"],
        "named-model": [*DIVIDED, NEIGHBOURS, ACCURACY.replace("正解率", "k近傍法の正解率")],
        "scaled": [PETALS, "X = scale(X)", SHUFFLE, CUT, NEIGHBOURS, ACCURACY],
        "words": [PETALS, "y = iris.target_names[y]", SHUFFLE, CUT, NEIGHBOURS, ACCURACY],
        "probabilities": [*DIVIDED, NEIGHBOURS, "print(np.mean(model.predict_proba(X_test).argmax(1) == y_test))"],
        "row-by-row": [*DIVIDED, NEIGHBOURS, ROW_BY_ROW],
        "in-a-title": [*DIVIDED, NEIGHBOURS, "plt.plot()\nplt.title(f'{np.mean(model.predict(X_test) == y_test)}')"],
        "shuffled-with-one-seed": [PETALS, WITH_ONE_SEED, CUT, NEIGHBOURS, ACCURACY],
        "many-splits": [PETALS, MANY_SPLITS],
        "three-folds": [PETALS, "print(cross_val_score(KNeighborsClassifier(), X, y, cv=3).mean())"],
    },
    "chapter12": {
        "drawn": [SEPALS, K_MEANS, CLUSTERS, "print('中心:')\nprint(centres)\nmodel.inertia_"],
        "a-poor-optimum": [SEPALS, K_MEANS.replace("=0", "=295")],
        "elbow": [SEPALS, ELBOW, K_MEANS],
        "a-sweep-drawn-whole": [SEPALS, SWEEP + "\n    plt.figure(), plt.scatter(*X.T, c=model.labels_)"],
        "shuffled-and-scaled": [SEPALS, SHUFFLE, "X = scale(X)", K_MEANS, CLUSTERS],
        "species-beside": [SEPALS, K_MEANS, CLUSTERS, CLUSTERS.replace("model.labels_", "y")],
    },
    "chapter13": {
        "after-the-lecture": [HEIGHTS, MIXTURE, VALUES, MIXTURE, "print('標準偏差', model.covariances_ ** 0.5)"],
        "tied": [VALUES, MIXTURE.replace("spherical", "tied"), "print('共通の分散:', model.covariances_.round(2))"],
        "sorted": [VALUES, "x = np.sort(x)", MIXTURE, DENSITY.format("0, 30")],
        "sigma-for-covariance": [VALUES, MIXTURE, "print('Sigma:', model.covariances_)"],
        "bells": [VALUES, MIXTURE, BELLS.format("variance**0.5")],
        "the-datas-mean": [VALUES, MIXTURE, "print('平均:', x.mean(), '標準偏差:', x.std(ddof=1))"],
    },
}

# The cells after the imports, the code, and the cell to change.
MISTAKES = {
    "chapter3": {
        "lecture-only": ([ICE_CREAM, LINE, PLOT], "no-model", None),
        "never-refitted": ([ICE_CREAM, LINE, POINTS, PLOT], "no-model", 5),
        "points-only": ([POINTS, "plt.scatter(x, y)"], "no-model", 2),
        "swapped": ([POINTS, LINE.replace("x, y", "y, x"), PLOT], "wrong-target", 3),
        "lectures-y": ([ICE_CREAM, POINTS.splitlines()[0], LINE, PLOT], "wrong-target", 4),
        "sorted-apart": ([POINTS, "y = np.sort(y)", LINE, PLOT], "labels-misaligned", 3),
        "mistyped": ([POINTS.replace("77", "17"), LINE, PLOT], "data-altered", 2),
        "a-parabola": ([POINTS, "w = np.polyfit(x, y, 2)", "plt.plot(x, np.polyval(w, x))"], "wrong-settings", 3),
        "powers": ([POINTS, REGRESSION.replace("x[:, None]", "np.c_[x, x**2]")], "wrong-settings", 3),
        "no-line": ([POINTS, LINE, "plt.plot(x, y)"], "no-figure", 4),
        "unpacked-backwards": ([POINTS, LINE.replace("a, b", "b, a"), PLOT], "wrong-figure", 4),
        "lectures-line": ([ICE_CREAM, LINE, POINTS, "np.polyfit(x, y, 1)", PLOT], "wrong-figure", 6),
        "mse-as-rmse": ([POINTS, REGRESSION, "print('RMSE:', mean_squared_error(y, pred))"], "metric-wrong", 4),
        "formula": ([POINTS, REGRESSION, "print('MSE:', np.mean((y[:, None] - pred) ** 2))"], "metric-wrong", 4),
        "r2-swapped": ([POINTS, REGRESSION, "print(r2_score(pred, y))"], "metric-arguments-swapped", 4),
        "no-intercept": ([POINTS, REGRESSION.replace("ion()", "ion(fit_intercept=False)")], "wrong-settings", 3),
        "formula-swapped": ([POINTS, LINE, PLOT, "print(f'y = {b:.3f}x + {a:.3f}')"], "metric-wrong", 5),
        "errors-cancel": ([POINTS, LINE, PLOT, "print('二乗誤差:', np.sum(y - (a * x + b)) ** 2)"], "metric-wrong", 5),
        "a-tree": ([POINTS, "DecisionTreeRegressor().fit(x[:, None], y)"], "wrong-estimator", 3),
    },
    "chapter10": {
        "lecture-only": ([SEPALS, SHUFFLE, CUT, NEIGHBOURS, ACCURACY], "no-model", None),
        "stale": ([SEPALS, SHUFFLE, CUT, NEIGHBOURS, ASSIGNMENT, PETALS, NEIGHBOURS, ACCURACY], "no-model", 7),
        "all-columns": (["X, y = iris.data, iris.target", SHUFFLE, CUT, NEIGHBOURS, ACCURACY], "wrong-features", 2),
        "unshuffled": ([PETALS, CUT, NEIGHBOURS, ACCURACY], "wrong-split", 3),
        "shuffled-apart": ([PETALS, BOTH_SHUFFLED, CUT, NEIGHBOURS], "labels-misaligned", 3),
        "old-model": ([*LECTURES_NEIGHBOURS, *DIVIDED, "new_" + NEIGHBOURS, ACCURACY], "metric-missing", 10),
        "no-accuracy": ([*DIVIDED, NEIGHBOURS, "print(model.predict(X_test))"], "metric-missing", 5),
        "training-rows": ([*DIVIDED, NEIGHBOURS, ACCURACY.replace("test", "train")], "test-rows-seen", 6),
    },
    "chapter12": {
        "petals": ([PETALS, K_MEANS], "wrong-features", 2),
        "pca": ([TWO_COMPONENTS, K_MEANS], "wrong-features", 2),
        "elbow-then-five": ([SEPALS, ELBOW, K_MEANS.replace("=3", "=5")], "wrong-settings", 4),
        "coloured-by-species": ([SEPALS, K_MEANS, CLUSTERS.replace("model.labels_", "y")], "wrong-figure", 4),
        "centres-swapped": ([SEPALS, K_MEANS, CLUSTERS.replace("centres[", "centres[:, ::-1][")], "wrong-figure", 4),
        "species-silhouette": ([SEPALS, K_MEANS, "print('シルエット', silhouette_score(X, y))"], "metric-wrong", 4),
        "left-by-the-sweep": ([SEPALS, SWEEP, "plt.scatter(*X.T, c=model.labels_)"], "wrong-settings", 3),
        "not-squared": ([SEPALS, K_MEANS, "print('SSE', model.transform(X).min(axis=1).sum())"], "metric-wrong", 4),
    },
    "chapter13": {
        "lecture-only": ([HEIGHTS, MIXTURE], "no-model", None),
        "one-component": ([VALUES, MIXTURE.replace("(2,", "(1,")], "wrong-settings", 3),
        "variance": ([VALUES, MIXTURE, "print('標準偏差', model.covariances_)"], "metric-wrong", 4),
        "stale": ([*LECTURES_MEANS, VALUES, MIXTURE, "print('平均', m.ravel())"], "metric-wrong", 7),
        "range": ([HEIGHTS, MIXTURE, VALUES, MIXTURE, DENSITY.format("140, 210")], "wrong-figure", 6),
        "wide-bells": ([VALUES, MIXTURE, BELLS.format("variance")], "wrong-figure", 4),
        "k-means": ([VALUES, "KMeans(2).fit(x[:, None])"], "wrong-estimator", 3),
    },
}  # fmt: skip


def cases(table):
    named = [
        pytest.param(rubric, case, id=f"{rubric}-{name}") for rubric in table for name, case in table[rubric].items()
    ]
    return pytest.mark.parametrize(("rubric", "case"), named)


@cases(CORRECT)
def test_correct_work(grade, rubric, case):
    result = grade([IMPORTS, *case], rubric)
    assert (result.score, result.needs_review, set(codes(result)) - {"metric-unlabelled"}) == (100, False, set())
    assert all(metric.correct for metric in result.metrics)


@cases(MISTAKES)
def test_mistakes(grade, rubric, case):
    cells, code, cell = case
    result = grade([IMPORTS, *cells], rubric)
    assert (set(charged(result)) - {"metric-missing"} or {"metric-missing"}, result.pending) == ({code}, 0)
    assert finding(result, code).cell == cell


@pytest.mark.parametrize(
    ("rubric", "cells", "expected"),
    [
        ("chapter3", [POINTS, LINE, PLOT], {"r2": 0.8700, "sse": 158.3998}),
        ("chapter12", [SEPALS, K_MEANS.replace("=0", "=0, n_init=10")], {"inertia": 37.0507}),
    ],
)
def test_the_courses_answers(grade, rubric, cells, expected):
    model = grade([IMPORTS, *cells], rubric).model
    assert model.verdict == "identical"
    assert {name: round(model.scores["training"][name], 4) for name in expected} == expected


@pytest.mark.parametrize(
    ("rubric", "cells"),
    [
        ("chapter3", [ICE_CREAM, LINE]),
        ("chapter10", [SEPALS, SHUFFLE, CUT, NEIGHBOURS]),
        ("chapter12", ["X = np.random.normal([21.3, 7.8], [10.1, 2.7], (1840, 2))", K_MEANS]),
        ("chapter13", [HEIGHTS, MIXTURE]),
    ],
)
def test_the_lectures_example_is_recognised(grade, rubric, cells):
    assert "The lecture's example is here" in finding(grade([IMPORTS, *cells], rubric), "no-model").message


def test_other_folds_than_the_required_split_wait_for_the_instructor(grade):
    result = grade([IMPORTS, PETALS, "print(cross_val_score(KNeighborsClassifier(), X, y).mean())"], "chapter10")
    assert (result.score, pending(result)) == (85, ["wrong-split"])


def test_equal_rows_of_different_classes_are_no_doubt(grade):
    """Two irises of different species have the same petals."""
    twins = "order = np.r_[np.random.permutation(np.setdiff1d(range(150), [70, 126, 138])), 138, 70, 126]"
    result = grade([IMPORTS, PETALS, f"{twins}\nX, y = X[order], y[order]", CUT, NEIGHBOURS, ACCURACY], "chapter10")
    assert (result.score, [(metric.rows, metric.correct) for metric in result.metrics]) == (100, [("held-out", True)])


def test_a_sweep_of_hundreds_of_fits_is_recorded_whole(grade):
    sweep = """\
for seed in range(300):
    A, B, a, b = train_test_split(X, y, test_size=50, random_state=seed % 10)
    model = KNeighborsClassifier(1 + seed // 10).fit(A, a)
    model.score(A, a), model.score(B, b)
model = KNeighborsClassifier().fit(X_train, y_train)
print('正解率:', model.score(X_test, y_test))"""
    result = grade([IMPORTS, *DIVIDED, sweep], "chapter10")
    assert (result.score, codes(result), result.model.settings) == (100, [], {"n_neighbors": 5})
    assert len(result.metrics) == 601


def test_each_variance_is_set_beside_its_own_deviation(grade):
    result = grade([IMPORTS, VALUES, MIXTURE, "print('標準偏差', model.covariances_)"], "chapter13")
    assert [metric.expected for metric in result.metrics] == pytest.approx(
        [metric.reported**0.5 for metric in result.metrics]
    )
    assert result.metrics


def test_a_wrong_line_is_quoted_by_the_call_that_draws_it(grade):
    result = grade([IMPORTS, POINTS, LINE.replace("a, b", "b, a"), PLOT], "chapter3")
    assert "plt.plot(x, a * x + b)</code>" in result.to_html()


def test_an_experiment_after_the_answer_is_not_graded_in_its_place(grade):
    result = grade([IMPORTS, *DIVIDED, NEIGHBOURS, ACCURACY, PETALS, CUT, NEIGHBOURS, ACCURACY], "chapter10")
    assert (result.score, result.model.cell) == (100, 5)
    result = grade([IMPORTS, *CORRECT["chapter3"]["without-an-outlier"]], "chapter3")
    assert (result.model.cell, result.model.verdict) == (3, "identical")
