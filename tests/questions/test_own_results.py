"""Results of models: as in the solution, or where that is free, right for the student's own."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from grader.analysis.questions.metrics import Outcome
from tests.notebooks import codes, finding
from tests.questions.course import LOGISTIC, SPLIT, outcome, points, question

AUC = "print(roc_auc_score(b, model.predict_proba(B)[:, 1]))"
TESTED = question("Show the test AUC.", SPLIT, LOGISTIC, AUC)
OTHER_SPLIT = SPLIT.replace("state=0", "state=5")
FOREST = "model = ensemble.RandomForestClassifier(10, random_state=0).fit(A, a)"
FOLDS = question("Cross-validate.", "cross_val_score(linear_model.LinearRegression(), X, df.sales, cv=5).mean()")
OWN_FOLDS = """\
M, t = X.values, df.sales.values
def r2(i, j):
    errors = t[j] - linear_model.LinearRegression().fit(M[i], t[i]).predict(M[j])
    return 1 - (errors ** 2).sum() / ((t[j] - t[j].mean()) ** 2).sum()
print(np.mean([r2(i, j) for i, j in KFold({}, shuffle=True, random_state=1).split(M)]))"""
KNN = "make_pipeline(StandardScaler(), neighbors.KNeighborsClassifier({}))"
SWEEP = f"ks = [1, 3, 9, 27]\nscores = [cross_val_score({KNN.format('k')}, A, a).mean() for k in ks]"
TUNING = [
    *question("Plot the score of each k.", SPLIT, SWEEP, "plt.plot(ks, scores)"),
    *question("Show the best k.", "best = ks[np.argmax(scores)]\nprint(best)", number=2),
    *question("Test it.", f"{KNN.format('best')}.fit(A, a).score(B, b)", number=3),
]
RATES = "c = model.predict_proba(B)[:, 1] >= {}\nP, R = precision_score(b, c), recall_score(b, c)\n"
RATES += "print('precision', P, 'recall', R)"
AT_A_THRESHOLD = question("Show precision and recall at 0.2.", SPLIT, LOGISTIC, RATES.format(0.2))
EXCHANGED = RATES.format(0.2).replace("P, R =", "R, P =")
IN_A_TITLE = "import plotly.express as px\npx.line(y=[1, 2], title=f'AUC {" + AUC[6:-1] + ":.4f}').show()"
SCALED = "s = StandardScaler().fit(A)\nmodel = linear_model.LogisticRegression().fit(s.transform(A), a)\nB = {}"
REPORT = question("Show the recall.", SPLIT, LOGISTIC, "print(classification_report(b, model.predict(B)))")
SIZES = f"n, own, test = learning_curve({KNN.format('')}, X, y, cv=3{{}})\nplt.plot(n, test.mean(axis=1))"

CASES = {
    "scaled-by-steps": (TESTED, [OTHER_SPLIT, SCALED.format("s.transform(B)"), AUC], ("seed",), "right"),
    "test-rows-unscaled": (TESTED, [OTHER_SPLIT, SCALED.format("B.values / 50"), AUC], ("seed",), "wrong"),
    "scaler-refitted": (TESTED, [OTHER_SPLIT, SCALED.format("s.fit_transform(B)"), AUC], ("seed",), "wrong"),
    "one-of-a-report": (
        REPORT,
        [SPLIT, LOGISTIC.replace("Regression()", "Regression(max_iter=999)"), "recall_score(b, model.predict(B))"],
        (),
        "right",
    ),
    "own-sizes": (
        question("Draw the learning curve.", SIZES.format("")),
        [SIZES.format(", train_sizes=[.3, .5, .9]")],
        (),
        "right",
    ),
    "own-threshold": (AT_A_THRESHOLD, [OTHER_SPLIT, FOREST, RATES.format(0.2)], ("model",), "right"),
    "other-threshold": (AT_A_THRESHOLD, [OTHER_SPLIT, LOGISTIC, RATES.format(0.7)], ("model",), "wrong"),
    "names-exchanged": (AT_A_THRESHOLD, [SPLIT, LOGISTIC, EXCHANGED], (), "wrong"),
    "plotly-title": (TESTED, [SPLIT, LOGISTIC, IN_A_TITLE], (), "right"),
    "same": (TESTED, [SPLIT, LOGISTIC, "auc(*roc_curve(b, model.decision_function(B))[:2])"], (), "right"),
    "seed-not-free": (TESTED, [OTHER_SPLIT, LOGISTIC, AUC], (), "wrong"),
    "seed": (TESTED, [OTHER_SPLIT, LOGISTIC, AUC], ("seed",), "right"),
    "model-not-free": (TESTED, ["# Q1", OTHER_SPLIT, FOREST, AUC], ("seed",), "wrong"),
    "model": (TESTED, [OTHER_SPLIT, FOREST, AUC], ("q1:model",), "right"),
    "other-size": (TESTED, [SPLIT.replace("0.3", "0.5"), FOREST, AUC], ("model",), "wrong"),
    "of-classes": (TESTED, ["# Q1", OTHER_SPLIT, LOGISTIC, "roc_auc_score(b, model.predict(B))"], ("seed",), "wrong"),
    "training-rows": (TESTED, [OTHER_SPLIT, LOGISTIC, AUC.replace("(b", "(a").replace("(B", "(A")], ("seed",), "wrong"),
    "leak": (TESTED, ["X = X.assign(c=y)", OTHER_SPLIT, FOREST, AUC], ("model",), "wrong"),
    "invented": (TESTED, ["# Q1", OTHER_SPLIT, LOGISTIC, "print('AUC: 0.999')"], ("seed",), "typed"),
    "own-folds": (FOLDS, [OWN_FOLDS.format(5)], ("seed",), "right"),
    "three-folds": (FOLDS, [OWN_FOLDS.format(3)], ("seed",), "wrong"),
}


@pytest.mark.parametrize("name", CASES)
def test_a_result(graded, name):
    solution, cells, free, expected = CASES[name]
    assert outcome(graded(solution, cells, *free)) == expected


@pytest.mark.parametrize(
    ("cells", "cell", "words"),
    [
        ([SPLIT, LOGISTIC.replace("Regression()", "Regression(C=0.001)"), AUC], 3, "C is not the one"),
        ([SPLIT, "model = linear_model.LogisticRegression().fit(A / 99, a)\nB = B / 50", AUC], 3, "not scaled"),
        ([SPLIT, LOGISTIC, AUC.replace("(b", "(a").replace("(B", "(A")], 4, "fitted on"),
    ],
)
def test_the_slip_is_named_at_its_cell(graded, cells, cell, words):
    found = finding(graded(TESTED, cells), "answer-wrong")
    assert (found.cell, words in found.message) == (cell, True)


@pytest.mark.parametrize("free", [(), ("seed",)])
def test_a_search_is_as_good_as_a_loop(graded, free):
    split = OTHER_SPLIT if free else SPLIT
    grid = "{'kneighborsclassifier__n_neighbors': [27, 9, 3, 1]}"
    search = f"s = GridSearchCV({KNN.format('')}, {grid}).fit(A, a)\nplt.plot(s.cv_results_['mean_test_score'])"
    result = graded(TUNING, [split, search, "s.best_params_", "s.score(B, b)"], *free)
    assert points(result) == {"q1": 10, "q2": 10, "q3": 10}


def test_a_later_answer_that_follows_from_a_wrong_choice_keeps_its_points(graded):
    worst = "# Q2\nbest = ks[np.argmin(scores)]\nprint(best)"
    result = graded(TUNING, [SPLIT, f"# Q1\n{SWEEP}\nplt.plot(ks, scores)", worst, f"# Q3\n{TUNING[-1]}"])
    assert (points(result), "answer-follows" in codes(result)) == ({"q1": 10, "q2": 0, "q3": 10}, True)


def test_a_setting_that_is_picked_from_a_typed_list_is_not_typed(graded):
    rounded = "scores = dict(zip(ks, np.round(scores, 3)))"
    solution = question("Show the best k.", SPLIT, SWEEP, rounded, "max(scores, key=scores.get)")
    picked = "top = max(scores)\nbest = min([k for k, s in zip(ks, scores) if s == top])\nprint(f'k = {best}')"
    listed = "for k, s in zip(ks, scores):\n    print(f'k = {k}: {s}')"
    assert [outcome(graded(solution, [SPLIT, f"# Q1\n{SWEEP}", cell])) for cell in (picked, listed)] == ["right"] * 2


def test_a_curve_for_another_question_does_not_answer_the_choice(graded):
    assert points(graded(TUNING, [SPLIT, SWEEP, "plt.plot(ks, scores)"])) == {"q1": 10, "q2": 0, "q3": 0}


def test_one_free_model_does_not_answer_two_questions(graded):
    solution = [*TESTED, *question("And for a forest.", FOREST, AUC, number=2)]
    assert points(graded(solution, [OTHER_SPLIT, LOGISTIC, AUC], "model")) == {"q1": 10, "q2": 0}


def test_clusters_may_be_numbered_and_seeded_otherwise(graded):
    fit = "km = cluster.KMeans(4, n_init=1, random_state={}).fit(StandardScaler().fit_transform(X))"
    solution = question("Show the clusters' sizes.", fit.format(0), "np.bincount(km.labels_)")
    assert outcome(graded(solution, [fit.format(3), "pd.Series(km.labels_).value_counts()"], "seed")) == "right"


@settings(max_examples=25)
@given(st.integers(0, 1000))
def test_metrics_agree_with_the_library(seed):
    random = np.random.default_rng(seed)
    truth, scores = np.r_[0, 1, random.integers(0, 2, 40)], random.integers(1, 10, 42) / 10
    predicted = (scores > 0.5).astype(int)
    own = Outcome(list(map(str, truth)), list(map(str, predicted)), {"0": list(1 - scores), "1": list(scores)})
    expected = {
        "auc": metrics.roc_auc_score(truth, scores),
        "average_precision": metrics.average_precision_score(truth, scores),
        "log_loss": metrics.log_loss(truth, scores),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, predicted),
        "jaccard": metrics.jaccard_score(truth, predicted),
        "explained_variance": metrics.explained_variance_score(truth, predicted),
    }
    assert {name: own.values(name)[0][0] for name in expected} == pytest.approx(expected)


@pytest.mark.usefixtures("_with_trials")
def test_a_mend_of_an_answer_comes_from_the_students_code_alone(graded):
    result = graded(TESTED, ["# Q1", SPLIT, LOGISTIC, "print(roc_auc_score(b, model.predict(B)))"])
    assert (result.findings[0].mend.new, result.findings[0].mended_score) == (AUC, 10)
