"""Ways to fit and score a model that are not a plain `fit` and `predict`, and what watching them must not disturb."""

import pytest

from tests.families.course import IMPORTS, iris_rubric
from tests.notebooks import charged

DATA = {"classification": "X, y = iris.data, iris.target", "regression": "X, y = iris.data[:, :3], iris.data[:, 3]"}
SPLIT = "A, B, a, b = train_test_split(X, y, random_state=0)"
SCORE = "print('score:', model.score(B, b))"
OWN_FOLDS = """\
scores = []
for train, test in KFold(5, shuffle=True, random_state=0).split(X):
    scores.append(KNeighborsClassifier().fit(X[train], y[train]).score(X[test], y[test]))
print('accuracy:', np.mean(scores))"""
FOLDS = "print(cross_val_score(KNeighborsClassifier(), X, y).mean())"
OUT_OF_FOLD = "print('accuracy:', accuracy_score(y, cross_val_predict(KNeighborsClassifier(), X, y)))"
LOG_TARGET = """\
from sklearn.compose import TransformedTargetRegressor
model = TransformedTargetRegressor(Ridge(), func=np.log, inverse_func=np.exp).fit(A, a)"""
ONE_AGAINST_REST = """\
from sklearn.multiclass import OneVsRestClassifier
model = OneVsRestClassifier(LogisticRegression()).fit(A, a)"""
SEARCH = "model = GridSearchCV(KNeighborsClassifier(), {'n_neighbors': [3, 5]}).fit(A, a)"
PCA = "from sklearn.decomposition import PCA\nX = PCA(4).fit_transform(np.c_[X, y])"


@pytest.fixture(scope="module")
def graded(grade, tmp_path_factory):
    rubrics = {problem: iris_rubric(tmp_path_factory.mktemp(problem), problem) for problem in DATA}
    return lambda problem, *cells: grade([IMPORTS, DATA[problem], *cells], rubrics[problem])


@pytest.mark.parametrize(
    ("problem", "cells"),
    [
        pytest.param("regression", [SPLIT, "model = RidgeCV().fit(A, a)", SCORE], id="with-its-own-search"),
        pytest.param("regression", [SPLIT, LOG_TARGET, SCORE], id="transformed-target"),
        pytest.param("classification", [SPLIT, ONE_AGAINST_REST, SCORE], id="one-against-the-rest"),
        pytest.param("classification", [SPLIT, SEARCH, SCORE], id="grid-search"),
        pytest.param("classification", [OWN_FOLDS], id="own-folds"),
        pytest.param("classification", [OUT_OF_FOLD], id="out-of-fold-predictions"),
    ],
)
def test_correct_work(graded, problem, cells):
    result = graded(problem, *cells)
    assert (result.score, result.needs_review) == (100, False)
    assert {metric.correct for metric in result.metrics} == {True}


def test_a_typed_cross_validated_score_is_named(graded):
    assert charged(graded("classification", FOLDS, "print('交差検証の正解率: 0.9991')")) == ["metric-wrong"]


def test_a_leak_is_seen_through_principal_components(graded):
    assert charged(graded("regression", PCA, SPLIT, "model = Ridge().fit(A, a)", SCORE)) == ["target-leak"]


def test_learning_in_steps_loses_nothing(graded):
    steps = "model = SGDRegressor()\nfor _ in range(5):\n    model.partial_fit(A, a)"
    result = graded("regression", SPLIT, steps, SCORE)
    assert (result.score, charged(result)) == (100, [])


def test_a_students_own_estimator_is_asked_only_what_the_student_asks(run):
    counting = """\
class Counting(KNeighborsClassifier):
    asked = []
    def predict(self, X):
        self.asked.append(len(X))
        return super().predict(X)
Counting().fit(iris.data[:, :2], iris.target).predict(iris.data[:3, :2])"""
    assert run(IMPORTS, counting, "1", "assert Counting.asked == [3], Counting.asked").failures == []


def test_the_result_of_linregress_is_what_scipy_gives(run):
    used = """\
import copy, pickle, scipy.stats
line = scipy.stats.linregress([1, 2, 3], [2, 4, 7])
assert pickle.loads(pickle.dumps(line)) == copy.deepcopy(line) == line"""
    assert run(used).failures == []
