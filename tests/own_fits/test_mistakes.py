"""A mistake in a fit by hand is named at its cell. What cannot be read waits for the instructor."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import notebooks
from tests.families import course as library
from tests.notebooks import charged, finding, pending
from tests.own_fits import course as c

BELLS = "def curve(w, x):\n    return w[0] + sum(w[k] * np.exp(-((x - 5 * k) ** 2) / 50) for k in (1, 2, 3))"
NO_INTERCEPT = "a, b = (x @ y) / (x @ x), 0"
WRONG_VARIANCE = "a = np.cov(x, y)[0, 1] / np.var(x)\nb = y.mean() - a * x.mean()"
LECTURES_COLOURS = "blue, pink = P[colours == 'red'].mean(axis=0), P[colours == 'green'].mean(axis=0)"
SHUFFLED_APART = """\
X, y = np.random.permutation(X), np.random.permutation(y)
X_train, X_test, y_train, y_test = X[:100], X[100:], y[:100], y[100:]"""
TYPED_CENTRES = "centres = np.array([[5.006, 3.428], [5.774, 2.692], [6.813, 3.074]])\nprint(centres)"
FAR_CENTRE = "np.array([[5, 3], [7, 3], [50, 50]])"
EVERY_COLUMN = "list(df)"

# The cells after the imports, the code, the cell to change among them, and words of the message.
MISTAKES = {
    "chapter2 from-zero": (["for n in range(41):\n    if n % 3 == 0:\n        print(n)"], "answer-wrong", 1, "0, 3, 6"),
    "chapter2 others": (["for n in range(1, 41):\n    if n % 3:\n        print(n)"], "answer-wrong", 1, "1, 2, 4"),
    "chapter2 typed": ([f"print{tuple(range(3, 41, 3))}"], "answer-typed", 1, "typed in"),
    "chapter3 formula": ([c.POINTS, WRONG_VARIANCE, c.LINE], "wrong-result", 2, "171.49"),
    "chapter3 far-off": (
        [c.POINTS, c.FORMULA.replace("b = y.mean()", "b = y.sum()"), c.LINE],
        "wrong-result",
        2,
        "158",
    ),
    "chapter3 no-intercept": ([c.POINTS, NO_INTERCEPT, c.LINE], "wrong-settings", 2, "fit_intercept=False"),
    "chapter3 typed": ([c.POINTS, "a, b = -0.6143, 118.59", c.LINE], "no-model", 2, "typed in"),
    "chapter3 not-drawn": ([c.POINTS, c.FORMULA, "print(a, b)"], "no-figure", 2, "never drawn"),
    "chapter3 slip-in-the-data": ([c.POINTS.replace("77", "71"), c.FORMULA, c.LINE], "data-altered", 1, "77"),
    "chapter4 lectures-rate": ([c.ICE_CREAM, "rate = 0.0001", c.POINTS, c.descent()], "diverged", 2, "is 0.0001"),
    "chapter4 few-steps": ([c.POINTS, c.descent(0.00001, 5000)], "not-converged", 2, "takes 5,000 steps"),
    "chapter4 polyfit": ([c.POINTS, "print(np.polyfit(x, y, 1))"], "wrong-method", 2, "a loop of your own"),
    "chapter4 formula": ([c.POINTS, c.FORMULA, "print(a, b)"], "wrong-method", 2, "by a formula"),
    "chapter4 diverges-beside-polyfit": ([c.POINTS, c.descent(0.1), "np.polyfit(x, y, 1)"], "diverged", 2, "infinity"),
    "chapter4 lectures-data": (
        [c.ICE_CREAM, c.STANDARDISED, c.POINTS.replace("x =", "x2 =").replace("y =", "y2 ="), c.descent(0.01, x="z")],
        *("no-model", 4, "the lecture's data again"),
    ),
    "chapter5 lectures-curve": ([c.PRICES, BELLS, c.POWELL], "wrong-result", 3, "not of the polynomial"),
    "chapter6 ridge": ([c.DRAW, c.penalised("(w @ w)")], "wrong-method", 2, "adds their squares"),
    "chapter6 signed-sum": ([c.DRAW, c.penalised("w.sum()")], "wrong-method", 2, "their plain sum"),
    "chapter6 all-points": ([c.DRAW, c.penalised(x="grid", y="noisy")], "wrong-split", 2, "all of them"),
    "chapter6 degree": ([c.DRAW, c.penalised(count=9)], "wrong-settings", 2, "degree=8"),
    "chapter7 lectures-weights": ([c.SIX_POINTS, c.CENTRED, "print(P)\nprint(P @ [1, 1])"], "wrong-result", 3, "3 of"),
    "chapter7 only-a-plot": ([c.SIX_POINTS, c.CENTRED, c.boundary(1)], "metric-missing", 3, "never shown"),
    "chapter8 nearest": ([c.SIX_POINTS, c.CENTRED, c.MEANS, c.furthest_apart("")], "wrong-result", 4, "direction"),
    "chapter8 raw": ([c.SIX_POINTS, c.MEANS, c.furthest_apart()], "wrong-result", 3, "through the origin"),
    "chapter8 no-rows": ([c.SIX_POINTS, LECTURES_COLOURS, c.furthest_apart()], "diverged", 3, "NaN"),
    "chapter9 unmoved": ([c.SIX_VALUES, c.likelihood("x"), "print(w)"], "not-converged", 2, "reports success"),
    "chapter9 inverted": (
        [c.SIX_VALUES, c.STANDARDISED, c.likelihood(), "print('決定境界', -w[1] / w[0])"],
        *("metric-wrong", 4, "these weights give"),
    ),
    "chapter9 flipped-for-the-library": (
        [c.SIX_VALUES, "from sklearn.linear_model import LogisticRegression as L\nL().fit(x[:, None], 1 - t)"],
        *("wrong-result", 2, "the other class"),
    ),
    "cross-validation training-error": ([c.FORTY, c.folds(tested="rest")], "test-rows-seen", 2, "used for fitting"),
    "cross-validation all-rows": ([c.FORTY, c.folds(fitted="order")], "test-rows-seen", 2, "all the rows"),
    "cross-validation four": ([c.FORTY, c.folds(4)], "wrong-split", 2, "has 4"),
    "cross-validation none": ([c.FORTY, "print(np.polyfit(x, y, 3))"], "wrong-method", 2, "never divided"),
    "chapter10 among-all-rows": ([c.PETALS, c.SPLIT, c.vote("X", "y"), c.ACCURACY], "wrong-split", 4, "all of them"),
    "chapter10 shuffled-apart": (
        [c.PETALS, SHUFFLED_APART, c.vote(), c.ACCURACY],
        *("labels-misaligned", 2, "different row orders"),
    ),
    "chapter12 typed": ([c.SEPALS, TYPED_CENTRES], "no-model", 2, "typed in"),
    "chapter12 empty-cluster": ([c.SEPALS, c.lloyd().replace("X[[0, 60, 120]]", FAR_CENTRE)], "diverged", 2, "NaN"),
    "chapter10 furthest": ([c.PETALS, c.SPLIT, c.vote(nearest="[-5:]"), c.ACCURACY], "wrong-result", 4, "vote"),
    "chapter10 divisor": (
        [c.PETALS, c.SPLIT, c.vote(), "print('正解率', np.sum(predicted == y_test) / 100)"],
        *("metric-wrong", 4, "of the 50 predictions"),
    ),
    "chapter11 worst-split": ([notebooks.TABLE, c.grow("max"), "print(rules)"], "wrong-result", 2, "largest gain"),
    "chapter11 target": ([notebooks.TABLE, c.grow(columns=EVERY_COLUMN), "print(rules)"], "target-leak", 2, "answer"),
    "chapter11 not-shown": ([notebooks.TABLE, c.grow()], "no-figure", 2, "never shown"),
    "chapter12 one-round": ([c.SEPALS, c.lloyd(1, "[0, 1, 2]")], "not-converged", 2, "still moving"),
    "chapter12 petals": ([c.PETALS, c.lloyd()], "wrong-features", 1, "Petal length"),
    "chapter12 two-clusters": ([c.SEPALS, c.lloyd(start="[0, 60]")], "wrong-settings", 2, "n_clusters=2"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_it_is_named_at_its_cell(grade, name):
    cells, code, cell, words = MISTAKES[name]
    result = grade([c.IMPORTS, *cells], name.split()[0])
    assert (charged(result), result.pending) == ([code], 0)
    assert (finding(result, code).cell - 1, words in finding(result, code).message) == (cell, True)


@pytest.mark.parametrize(
    ("rubric", "cells"),
    [
        ("chapter3", [c.ICE_CREAM, c.FORMULA, c.LINE]),
        ("chapter8", [c.FRUITS, c.CENTRED, LECTURES_COLOURS, c.furthest_apart()]),
        ("chapter10", [c.SEPALS, c.SPLIT, c.vote(), c.ACCURACY]),
        ("chapter12", [c.SEPALS, "print(X.mean(axis=0) * 10)"]),
    ],
)
def test_the_lectures_example_or_a_look_at_the_data_earns_nothing(grade, rubric, cells):
    result = grade([c.IMPORTS, *cells], rubric)
    assert (charged(result), result.pending, result.score) == (["no-model"], 0, 10)


EM = """\
m, s = np.array([10.0, 20.0]), np.ones(2)
for _ in range(20):
    r = np.exp(-((x[:, None] - m) ** 2) / (2 * s**2)) / s
    r /= r.sum(axis=1, keepdims=True)
    m = (r * x[:, None]).sum(axis=0) / r.sum(axis=0)"""
STUMP = """\
best = (0, "", 0)
for column in X:
    for cut in X[column].unique():
        best = max(best, (abs(((X[column] <= cut) == y).mean() - 0.5), column, cut))"""
UNREAD = {
    "chapter13": [library.VALUES, EM, "print(m)"],
    "chapter11": [notebooks.TABLE, notebooks.PREPARE, STUMP, "print(best)"],
    "chapter6": [c.DRAW, "np.polyfit(x, y, 9)", c.penalised("np.sqrt(np.abs(w) + 1).sum()"), "print(w)"],
}


@pytest.mark.parametrize("rubric", UNREAD)
def test_what_cannot_be_read_waits_at_its_cell(grade, rubric):
    result = grade([c.IMPORTS, *UNREAD[rubric]], rubric)
    assert (result.score, result.pending, pending(result), charged(result)) == (10, 90, ["by-hand"], [])
    assert finding(result, "by-hand").cell == len(UNREAD[rubric])


@pytest.mark.parametrize("rubric", ["chapter11", "chapter13"])
def test_the_cell_that_shows_its_results_is_at_hand(grade, rubric):
    cells = [c.IMPORTS, *UNREAD[rubric]]
    assert finding(grade(cells, rubric), "by-hand").seen_in == len(cells)


def test_a_wrong_fit_waits_where_the_rubric_has_no_price_for_it(grade, tmp_path):
    (tmp_path / "rubric.toml").write_text(
        'extends = "chapter3"\nrequires.loss_within = false\ncriteria.model.deduct.wrong-result = false'
    )
    result = grade([c.IMPORTS, c.POINTS, WRONG_VARIANCE, c.LINE], str(tmp_path))
    assert (result.score, result.pending, pending(result)) == (10, 90, ["wrong-result"])


# Each wrong notebook, the arrays that strays are made from, and the right answer's own numbers.
WRONG = {
    "chapter3": ([c.POINTS, WRONG_VARIANCE, c.LINE], ("x", "y"), (-0.61432, 118.586919)),
    "chapter4": ([c.POINTS, c.descent(0.00001)], ("x", "y"), (-0.597896, 117.257688)),
    "chapter7": ([c.SIX_POINTS, c.CENTRED, "print(P @ [1, 1])"], ("P", "x1"), (1.403, -2.066)),
    "chapter8": ([c.SIX_POINTS, c.CENTRED, c.MEANS, c.furthest_apart("")], ("P", "pink"), (0.742124, -0.670262)),
    "chapter9": ([c.SIX_VALUES, c.STANDARDISED, c.likelihood("x")], ("x", "z"), (-0.2393, -49.29)),
}
SUMMARIES = ("{}", "{}.mean(axis=0)", "{}.std(axis=0)", "{}.min(axis=0)", "np.median({})", "-{}.sum()", "{}[:2]")


@pytest.mark.parametrize("rubric", WRONG)
@settings(max_examples=4)
@given(data=st.data())
def test_stray_numbers_do_not_make_a_wrong_notebook_pass(grade, rubric, data):
    cells, arrays, answer = WRONG[rubric]
    strays = st.one_of(
        st.builds(str.format, st.sampled_from(SUMMARIES), st.sampled_from(arrays)),
        st.floats(-150, 150).map(repr),
        st.builds("np.random.default_rng({}).normal(0, 30, {})".format, st.integers(0, 99), st.sampled_from([2, 3, 6])),
    )
    added = [*data.draw(st.lists(strays, min_size=8, max_size=12)), *map(repr, answer), repr(list(answer))]
    lines = [f"stray{at} = {code}\nprint(stray{at})" for at, code in enumerate(data.draw(st.permutations(added)))]
    result = grade([c.IMPORTS, *cells, "\n".join(lines)], rubric)
    assert result.score < 80
