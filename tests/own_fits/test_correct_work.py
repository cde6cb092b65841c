"""A right fit gets every point without a look, however it is written."""

import textwrap

import pytest

from tests import notebooks
from tests.notebooks import markdown
from tests.own_fits import course as c

IN_MAIN = """\
def main():
    data = ((50, 89), (55, 86), (62, 77), (68, 80), (75, 68), (88, 73), (90, 58), (92, 62), (94, 58), (99, 60))
    A, y = np.array([[1, x] for x, _ in data]), np.array([y for _, y in data])
    beta = np.linalg.solve(A.T @ A, A.T @ y)
    plt.plot([50, 99], [beta @ [1, 50], beta @ [1, 99]])
main()"""
IN_A_CLASS = """\
class Descent:
    def fit(self, x, y):
        A, self.w = np.column_stack([(x - x.min()) / np.ptp(x), np.ones(10)]), np.zeros(2)
        while np.abs(gradient := A.T @ (A @ self.w - y)).max() > 1e-3:
            self.w -= 0.05 * gradient
        return self
print(Descent().fit(x, y).w, np.polyfit(x, y, 1))"""
ELIMINATION = """\
M = [[float(sum(x ** (i + j))) for j in range(4)] + [float(sum(y * x**i))] for i in range(4)]
for i in range(4):
    M[i] = [value / M[i][i] for value in M[i]]
    M = [row if k == i else [p - row[i] * q for p, q in zip(row, M[i])] for k, row in enumerate(M)]
print([row[4] for row in M])"""
SHRINKING = """\
A, w = np.stack([(x / 2) ** k for k in range(10)], axis=1), np.zeros(10)
for _ in range(300):
    step = w - 0.01 * A.T @ (A @ w - y)
    w = np.sign(step) * np.maximum(np.abs(step) - 0.002, 0)
print(w)"""
SUBGRADIENT = """\
A, w = np.vander(x / 2, 10), np.zeros(10)
for _ in range(300):
    w = w - 0.01 * (A.T @ (A @ w - y) + 0.2 * np.sign(w))
print(w)"""
FISHER = """\
inside = np.vstack([P[:3] - blue, P[3:] - pink])
w = np.linalg.solve(inside.T @ inside, pink - blue)
print(w, -w @ (blue + pink) / 2)"""
GRID = """\
best = (0, 0, 0)
for a in np.arange(-2, 2.1, 0.25):
    for b in np.arange(-8, 8.1, 0.5):
        p = 1 / (1 + np.exp(-a - b * z))
        best = max(best, (np.where(t == 1, p, 1 - p).prod(), a, b))
_, a, b = best
print(a, b, "境界", -a / b)"""
POOLED = """\
folds, predicted = np.random.permutation(40).reshape(5, 8), np.empty(40)
for degree in (1, 2, 3, 4):
    A = np.vander(x, degree + 1)
    for fold in folds:
        rest = np.setdiff1d(range(40), fold)
        predicted[fold] = A[fold] @ np.linalg.solve(A[rest].T @ A[rest], A[rest].T @ y[rest])
    print(f"{degree}: {np.sqrt(np.mean((predicted - y) ** 2)):.4f}")"""
TUPLES = """\
import math
flowers = [(row[2], row[3], str(iris.target_names[kind])) for row, kind in zip(iris.data.tolist(), iris.target)]
random.shuffle(flowers)
hits = 0
for flower in flowers[100:]:
    votes = [one[2] for one in sorted(flowers[:100], key=lambda one: math.dist(one[:2], flower[:2]))[:3]]
    if max(votes, key=votes.count) == flower[2]:
        hits += 1
print(f"{2 * hits}%")"""
INLINE_PETALS = """\
from scipy.spatial.distance import cdist
from scipy.stats import mode
X, y = iris.data, iris.target
a, b = np.split(np.random.permutation(150), [100])
(mode(y[a][cdist(X[b, 2:], X[a, 2:]).argsort()[:, :5]], axis=1)[0] == y[b]).mean()"""
ID3 = """\
df["年齢"], df["乗船料金"] = np.where(df["年齢"] < 18, "子", "大人"), np.where(df["乗船料金"] < 20, "安", "高")
def entropy(rows):
    shares = rows["生存結果"].value_counts(normalize=True)
    return -len(rows) * (shares * np.log2(shares)).sum()
def grow(rows):
    columns = [name for name in rows if name != "生存結果"]
    if not entropy(rows) or not columns:
        return rows["生存結果"].mode()[0]
    best = min(columns, key=lambda name: sum(entropy(part) for _, part in rows.groupby(name)))
    return {best: {value: grow(part.drop(columns=best)) for value, part in rows.groupby(best)}}
print(grow(df))"""
QUEUE = """\
X, y = X.to_numpy(float), y.to_numpy()
gini = lambda ids: len(ids) * y[ids].var()
queue = [(0, np.arange(20))]
while queue:
    depth, ids = queue.pop(0)
    if depth < 3 and gini(ids):
        splits = [(ids[X[ids, at] <= cut], ids[X[ids, at] > cut], at, cut) for at in range(4) for cut in np.unique(X[ids, at])[:-1]]
        low, high, at, cut = min(splits, key=lambda one: gini(one[0]) + gini(one[1]))
        print("|--- " * depth, f"x{at} <= {cut}")
        queue += [(depth + 1, low), (depth + 1, high)]"""  # noqa: E501
CROSS_VAL_SCORE = """\
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
print(cross_val_score(LinearRegression(), np.vander(x, 4)[:, :3], y, cv=5).mean())"""

SEVERAL_STRENGTHS = """\
found = {}
for strength in (0, 0.1, 10):
    loss = lambda w: ((np.polyval(w, x) - y) ** 2).mean() + strength * np.abs(w).sum()
    found[strength] = minimize(loss, np.zeros(10), method="SLSQP").x
plt.figure(figsize=(2, 2))
plt.scatter(grid, noisy)
plt.plot(grid, np.polyval(found[0.1], grid))"""
PREDICTED_BESIDE_THE_DRAW = """\
from sklearn.linear_model import Lasso
model = Lasso(0.01, max_iter=5000).fit(np.vander(x, 10)[:, :-1], y)
predicted = grid**3 - 3 * grid + 4 + 1.4 * (grid / 2) ** 41"""
CENTRED_IN_PASSING = """\
middle, a, b = x.mean(), 0, 0
for _ in range(300):
    for value, label in zip(x.tolist(), t.tolist()):
        miss = label - 1 / (1 + np.exp(-a * (value - middle) - b))
        a, b = a + 0.05 * miss * (value - middle), b + 0.05 * miss
print("境界", middle - b / a)"""
DRAWN_IN_MAIN = f"""\
def search(x, y):
{textwrap.indent(SHRINKING, "    ")}
def main():
{textwrap.indent(c.DRAW, "    ")}
    search(x, y)
main()"""
CORRECT = {
    "chapter2 loop": ["for n in range(1, 41):\n    if n % 3 == 0:\n        print(f'{n} は 3 の倍数')"],
    "chapter2 list": ["print('1 から 40 まで:', [n for n in range(3, 41, 3)], '13 個')"],
    "chapter3 formula-after-the-lecture": [c.ICE_CREAM, c.FORMULA, c.POINTS, c.FORMULA, c.LINE],
    "chapter3 tuples-in-main": [IN_MAIN],
    "chapter3 solver": [c.POINTS, "a, b = minimize(lambda w: ((y - w[0] * x - w[1]) ** 2).sum(), [0, 0]).x", c.LINE],
    "chapter4 standardised": [c.POINTS, c.STANDARDISED, c.descent(0.01, x="z")],
    "chapter4 after-a-rate-that-diverges": [c.POINTS, c.descent(0.1), c.STANDARDISED, c.descent(0.01, x="z")],
    "chapter4 class-beside-polyfit": [c.POINTS, IN_A_CLASS],
    "chapter5 powell": [c.PRICES, c.CUBIC, c.POWELL],
    "chapter5 curve-fit-from-month-one": [
        c.PRICES,
        "print(curve_fit(lambda x, a, b, c, d: a * x**3 + b * x**2 + c * x + d, x + 1, y)[0])",
        "x = x + 1",
    ],
    "chapter5 elimination": [c.PRICES, ELIMINATION],
    "chapter6 after-polyfit-and-ridge": [c.DRAW, "np.polyfit(x, y, 9)", c.penalised("(w @ w)"), c.penalised()],
    "chapter6 draws-one-of-several": [c.DRAW, SEVERAL_STRENGTHS],
    "chapter6 predicted-beside-the-draw": [c.DRAW, PREDICTED_BESIDE_THE_DRAW],
    "chapter9 centred-in-passing": [c.SIX_VALUES, CENTRED_IN_PASSING],
    "chapter6 before-a-ridge": [c.DRAW, c.penalised(), c.penalised("(w @ w)")],
    "chapter6 drawn-in-main": [DRAWN_IN_MAIN],
    "chapter6 shrinking": [c.DRAW, SHRINKING],
    "chapter6 subgradient": [c.DRAW, SUBGRADIENT],
    "chapter7 second-try": [c.SIX_POINTS, c.CENTRED, "w = [1, 1]\nprint(P @ w)", "w = [1, 0]\nprint(P @ w)"],
    "chapter7 row-by-row": [c.SIX_POINTS, "for a, b, colour in zip(x1, x2, colours):\n    print(a, b, colour, a - b)"],
    "chapter8 solver": [c.SIX_POINTS, c.CENTRED, c.MEANS, c.furthest_apart(), c.boundary("-w[0] / w[1]")],
    "chapter8 fisher-on-raw-values": [c.SIX_POINTS, c.MEANS, FISHER],
    "chapter9 in-a-text-cell": [c.SIX_VALUES, c.STANDARDISED, c.likelihood(), "print(w)", markdown("境界は 17.5")],
    "chapter9 scaled-inside": [c.SIX_VALUES, c.likelihood("(x - x.mean()) / x.std()"), "print('境界', -w[0] / w[1])"],
    "chapter9 grid": [c.SIX_VALUES, c.STANDARDISED, GRID],
    "cross-validation polyfit": [c.FORTY, c.folds()],
    "cross-validation pooled": [c.FORTY, POOLED],
    "cross-validation library": [c.FORTY, CROSS_VAL_SCORE],
    "chapter10 after-the-lecture": [c.SEPALS, c.SPLIT, c.vote(), c.ACCURACY, c.PETALS, c.SPLIT, c.vote(), c.ACCURACY],
    "chapter10 tuples": [TUPLES],
    "chapter10 petals-picked-inline": [INLINE_PETALS],
    "chapter11 recursion": [notebooks.TABLE, c.grow(), "print(rules)"],
    "chapter11 id3-on-bins": [notebooks.TABLE, ID3],
    "chapter11 queue": [notebooks.TABLE, notebooks.PREPARE, QUEUE],
    "chapter12 loop": [c.SEPALS, c.lloyd()],
    "chapter12 scipy": [c.SEPALS, "from scipy.cluster.vq import kmeans, whiten\nprint(kmeans(whiten(X), 3, iter=2))"],
}


@pytest.mark.parametrize("name", CORRECT)
def test_it_is_final_with_full_marks(grade, name):
    result = grade([c.IMPORTS, *CORRECT[name]], name.split()[0])
    costly = [(one.code, one.message) for one in result.findings if one.points or one.pending]
    assert (costly, result.score, result.needs_review) == ([], 100, False)
