"""An algorithm that is written by hand waits for the instructor. Arithmetic that is no algorithm does not."""

import pytest

from tests import notebooks
from tests.families.course import (
    CUT,
    ICE_CREAM,
    IMPORTS,
    LINE,
    NEIGHBOURS,
    PETALS,
    PLOT,
    POINTS,
    SEPALS,
    SHUFFLE,
    VALUES,
)
from tests.notebooks import charged, finding, pending, silent

FORMULA = "a = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()\nb = y.mean() - a * x.mean()"
VOTE = """\
pred = [np.bincount(y_train[np.argsort(((X_train - row) ** 2).sum(axis=1))[:5]]).argmax() for row in X_test]"""
LLOYD = """\
centres = X[[0, 60, 120]]
for _ in range(10):
    labels = np.array([((X - centre) ** 2).sum(axis=1) for centre in centres]).argmin(axis=0)
    centres = np.array([X[labels == k].mean(axis=0) for k in range(3)])"""
EM = """\
m, s = KMeans(2, n_init=1).fit(x[:, None]).cluster_centers_.ravel(), np.ones(2)
for _ in range(20):
    r = np.exp(-((x[:, None] - m) ** 2) / (2 * s**2)) / s
    r /= r.sum(axis=1, keepdims=True)
    m = (r * x[:, None]).sum(axis=0) / r.sum(axis=0)"""
GROW = """\
def grow(rows, depth):
    if depth == 0 or rows["生存結果"].nunique() == 1:
        return int(rows["生存結果"].mode()[0])
    cut = rows["年齢"].median()
    return cut, grow(rows[rows["年齢"] <= cut], depth - 1), grow(rows[rows["年齢"] > cut], depth - 1)
rules = grow(df, 2)"""
STUMP = """\
best = (0, "", 0)
for column in X:
    for cut in X[column].unique():
        best = max(best, (abs(((X[column] <= cut) == y).mean() - 0.5), column, cut))"""
SOLVER = "from scipy.optimize import minimize\na, b = minimize(lambda w: np.sum((y - w[0] * x - w[1]) ** 2), [0, 0]).x"

BY_HAND = {
    "formula": ("chapter3", [IMPORTS, POINTS, FORMULA, PLOT]),
    "after-the-lecture": ("chapter3", [IMPORTS, ICE_CREAM, LINE, POINTS, FORMULA, PLOT]),
    "solver": ("chapter3", [IMPORTS, POINTS, SOLVER, "print(a, b)"]),
    "neighbours": ("chapter10", [IMPORTS, PETALS, SHUFFLE, CUT, VOTE, "print(np.mean(pred == y_test))"]),
    "the-lectures-names": (
        "chapter10",
        [IMPORTS, SEPALS, SHUFFLE, CUT, NEIGHBOURS, PETALS, SHUFFLE, CUT, VOTE, "print(np.mean(pred == y_test))"],
    ),
    "k-means": ("chapter12", [IMPORTS, SEPALS, LLOYD, "print(centres)"]),
    "from-a-librarys-start": ("chapter13", [IMPORTS, VALUES, EM, "print(m)"]),
    "tree": ("chapter11", [*notebooks.START, GROW, "print(rules)"]),
    "stump": ("chapter11", [*notebooks.START, notebooks.PREPARE, STUMP, "print(best)"]),
}


@pytest.mark.parametrize("name", BY_HAND)
def test_its_points_are_pending_with_its_cells_at_hand(grade, name):
    rubric, cells = BY_HAND[name]
    result = grade(cells, rubric)
    assert (result.score, result.pending, pending(result), charged(result)) == (10, 90, ["by-hand"], [])
    assert (finding(result, "by-hand").cell, finding(result, "by-hand").seen_in) == (len(cells) - 1, len(cells))


@pytest.mark.parametrize(
    ("rubric", "cells"),
    [
        pytest.param("chapter3", [IMPORTS, ICE_CREAM, FORMULA, PLOT], id="on-the-lectures-points"),
        pytest.param("chapter10", [IMPORTS, SEPALS, SHUFFLE, CUT, VOTE, "print(pred)"], id="on-the-lectures-columns"),
        pytest.param("chapter3", [IMPORTS, POINTS, silent(FORMULA)], id="shows-nothing"),
        pytest.param("chapter12", [IMPORTS, SEPALS, "print(X.mean(axis=0) * 10)"], id="only-a-look"),
    ],
)
def test_what_is_not_the_assignment_by_hand_is_lost(grade, rubric, cells):
    result = grade(cells, rubric)
    assert (charged(result), result.pending) == (["no-model"], 0)
