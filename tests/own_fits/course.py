"""Cells that work the course's assignments by hand. Every student here is made up."""

from tests.families.course import typed

IMPORTS = """\
import random
import numpy as np
import pandas as pd
import matplotlib.pyplot as plt
from scipy.optimize import curve_fit, minimize
from sklearn.datasets import load_iris
iris = load_iris()"""

POINTS, ICE_CREAM = typed("chapter3/points.csv", "x", "y"), typed("chapter3/ice-cream.csv", "x", "y")
FORMULA = "a = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()\nb = y.mean() - a * x.mean()"
LINE = "plt.figure(figsize=(2, 2))\nplt.scatter(x, y)\nplt.plot(x, a * x + b)"


def descent(rate="rate", steps=400, x="x"):
    return f"""\
a, b, losses = 0, 0, []
for step in range({steps}):
    error = a * {x} + b - y
    a, b = a - {rate} * (error * {x}).sum(), b - {rate} * error.sum()
    losses.append((error**2).sum() / 2)
print(a, b)"""


STANDARDISED = "z = (x - x.mean()) / x.std()"

PRICES = typed("chapter5/prices.csv", "x", "y")
CUBIC = "def curve(w, x):\n    return w[0] + w[1] * x + w[2] * x**2 + w[3] * x**3"
POWELL = "w = minimize(lambda w: ((curve(w, x) - y) ** 2).sum(), np.zeros(4), method='Powell').x\nprint(w)"

DRAW = """\
grid = np.arange(-2, 2, 0.1)
noisy = grid**3 - 3 * grid + 3 + 2 * np.random.rand(40)
picked = random.sample(range(40), 20)
x, y = grid[picked], noisy[picked]"""


def penalised(penalty="np.abs(w).sum()", x="x", y="y", count=10):
    loss = f"((np.polyval(w, {x}) - {y}) ** 2).mean() + 0.1 * {penalty}"
    return f"w = minimize(lambda w: {loss}, np.zeros({count}), method='SLSQP').x\nprint(w)"


SIX_POINTS = typed("chapter7/points.csv", "x1", "x2", "colours") + "\nP = np.column_stack([x1, x2])"
FRUITS = typed("chapter8/fruits.csv", "x1", "x2", "colours") + "\nP = np.column_stack([x1, x2])"
CENTRED = "P = (P - P.mean(axis=0)) / P.std(axis=0)"
MEANS = "blue, pink = P[colours == 'blue'].mean(axis=0), P[colours == 'pink'].mean(axis=0)"


def furthest_apart(sign="-"):
    unit = "{'type': 'eq', 'fun': lambda w: w @ w - 1}"
    return f"w = minimize(lambda w: {sign}(w @ (pink - blue)) ** 2, [0.8, 0.6], constraints={unit}).x\nprint(w)"


def boundary(slope):
    return f"plt.figure(figsize=(2, 2))\nplt.scatter(*P.T)\nplt.plot([-2, 2], np.array([-2, 2]) * {slope})"


SIX_VALUES = typed("chapter9/values.csv", "x", "t")


def likelihood(x="z"):
    return f"""\
def likelihood(w):
    p = 1 / (1 + np.exp(-w[0] - w[1] * {x}))
    return np.where(t == 1, p, 1 - p).prod()
w = minimize(lambda w: -likelihood(w), [0, 1], method="SLSQP").x"""


FORTY = typed("cross-validation/points.csv", "x", "y")


def folds(count=5, fitted="rest", tested="fold"):
    return f"""\
order = np.random.permutation(40)
for degree in (1, 3, 5):
    errors = []
    for fold in np.array_split(order, {count}):
        rest = np.setdiff1d(order, fold)
        w = np.polyfit(x[{fitted}], y[{fitted}], degree)
        errors.append(((np.polyval(w, x[{tested}]) - y[{tested}]) ** 2).mean())
    print(degree, np.mean(errors))"""


PETALS, SEPALS = "X, y = iris.data[:, 2:], iris.target", "X, y = iris.data[:, :2], iris.target"
SPLIT = """\
order = np.random.permutation(150)
X_train, X_test, y_train, y_test = X[order[:100]], X[order[100:]], y[order[:100]], y[order[100:]]"""


def vote(rows="X_train", labels="y_train", nearest="[:5]"):
    return f"""\
predicted = []
for row in X_test:
    distances = np.sqrt((({rows} - row) ** 2).sum(axis=1))
    predicted.append(np.bincount({labels}[distances.argsort(){nearest}]).argmax())"""


ACCURACY = "print('正解率', np.mean(predicted == y_test))"


def lloyd(rounds=20, start="[0, 60, 120]"):
    return f"""\
centres = X[{start}]
for _ in range({rounds}):
    labels = np.array([((X - centre) ** 2).sum(axis=1) for centre in centres]).argmin(axis=0)
    centres = np.array([X[labels == k].mean(axis=0) for k in range(len(centres))])
print(centres)"""


def grow(pick="min", columns='["階級", "性別", "年齢", "乗船料金"]'):
    return f"""\
df["性別"] = (df["性別"] == "male").astype(int)
def impurity(rows):
    share = rows[:, 0].mean()
    return len(rows) * share * (1 - share)
def grow(rows, depth):
    if depth == 0 or not impurity(rows):
        return round(rows[:, 0].mean())
    splits = [(at, cut) for at in map(list(df).index, {columns}) for cut in np.unique(rows[:, at])[:-1]]
    at, cut = {pick}(splits, key=lambda s: impurity(rows[rows[:, s[0]] <= s[1]]) + impurity(rows[rows[:, s[0]] > s[1]]))
    sides = rows[rows[:, at] <= cut], rows[rows[:, at] > cut]
    return {{f"{{df.columns[at]}} <= {{cut}}": [grow(side, depth - 1) for side in sides]}}
rules = grow(df.to_numpy(float), 3)"""


NETWORK = """\
X, y = iris.data, iris.target
order = np.random.default_rng(0).permutation(150)
X = (X - X.mean(axis=0)) / X.std(axis=0)
X_train, X_test, y_train, y_test = X[order[:100]], X[order[100:]], y[order[:100]], y[order[100:]]
generator = np.random.default_rng(1)
W1, W2 = generator.normal(0, 0.5, (4, 8)), generator.normal(0, 0.5, (8, 3))
for epoch in range(200):
    hidden = np.tanh(X_train @ W1)
    shares = np.exp(hidden @ W2)
    error = (shares / shares.sum(axis=1, keepdims=True) - np.eye(3)[y_train]) / 100
    W1 -= X_train.T @ (error @ W2.T * (1 - hidden**2))
    W2 -= hidden.T @ error
predicted = (np.tanh(X_test @ W1) @ W2).argmax(axis=1)
print("test accuracy", (predicted == y_test).mean())"""

MIXTURE = """\
means = np.array([10.0, 20.0])
for _ in range(20):
    shares = np.exp(-((x[:, None] - means) ** 2) / 16)
    shares /= shares.sum(axis=1, keepdims=True)
    means = x @ shares / shares.sum(axis=0)
print("means:", *means)
plt.figure(figsize=(2, 2))
plt.hist(x)"""
