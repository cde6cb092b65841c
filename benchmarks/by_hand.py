"""Times a class for each rubric whose algorithm is written by hand. docs/performance.md holds the current figures."""

import tempfile
from functools import partial
from pathlib import Path

import click
from chapters import FIGURE, IMPORTS, typed
from questions import time_a_class
from workload import numbered

START = IMPORTS + "from scipy.optimize import minimize"
SHOW = "display(pd.DataFrame({'x': x, 'y': y}))"
CURVE = FIGURE + "plt.scatter(x, y)\nplt.plot(np.sort(x), np.polyval(w, np.sort(x)))"
STANDARDISE = "P = np.column_stack([x1, x2])\nP = (P - P.mean(axis=0)) / P.std(axis=0)\ndisplay(pd.DataFrame(P))"
BOUNDARY = FIGURE + "plt.scatter(*P.T, c=kinds == kinds[0])\nplt.plot([-2, 2], np.array([2, -2]) * w[0] / w[1])"

BASICS = [
    "print('Hello, world')",
    "price, count = 120, 3\nprint(price * count)",
    "name = 'Python'\nprint(name + ' is fun', len(name))",
    "scores = [70, 85, 62]\nscores.append(91)\nprint(scores, sum(scores) / len(scores))",
    "ages = {'cat': 3, 'dog': 5}\nprint(ages['cat'])",
    "for score in scores:\n    print('pass' if score >= 70 else 'fail')",
    "total = 0\nfor number in range(1, 11):\n    total += number\nprint(total)",
    "def square(x):\n    return x * x\nprint(square(7))",
    "for number in range(1, 41):\n    if number % 3 == 0:\n        print(number)",
]


def descent(rate: float, steps: int) -> list[str]:
    loop = f"""\
w = np.zeros(2)
for step in range({steps}):
    error = w[0] * x + w[1] - y
    w = w - {rate} * np.array([error @ x, error.sum()])
print(w)"""
    return [SHOW, loop, CURVE]


CUBIC = [
    SHOW,
    "def loss(w):\n    return ((np.polyval(w, x) - y) ** 2).sum()",
    "w = minimize(loss, np.zeros(4), method='Powell').x\nprint(w)",
    CURVE,
]
DRAW = """\
grid = np.arange(-2, 2, 0.1)
noisy = grid**3 - 3 * grid + 3 + 2 * np.random.rand(40)
picked = np.random.choice(40, 20, replace=False)
x, y = grid[picked], noisy[picked]"""
LASSO = [
    SHOW,
    "def loss(w):\n    return ((np.polyval(w, x) - y) ** 2).mean() + np.abs(w).sum()",
    "w = minimize(loss, np.ones(10), method='Powell').x\nprint(w)",
    CURVE,
]
APART = """\
between = P[kinds == kinds[0]].mean(axis=0) - P[kinds != kinds[0]].mean(axis=0)
w = minimize(lambda w: -abs(w @ between), [0.8, 0.6], constraints={'type': 'eq', 'fun': lambda w: w @ w - 1}).x
print(w)"""
LOGISTIC = [
    "z = (x - x.mean()) / x.std()\n" + SHOW,
    "def sigmoid(w, z):\n    return 1 / (1 + np.exp(-w[0] - w[1] * z))",
    "def loss(w):\n    return -np.where(y == 1, sigmoid(w, z), 1 - sigmoid(w, z)).prod()",
    "w = minimize(loss, [0, 1], method='SLSQP').x\nprint('境界', -w[0] / w[1])",
    FIGURE + "plt.scatter(z, y)\nplt.plot(np.linspace(-2, 2), sigmoid(w, np.linspace(-2, 2)))",
]
FOLDS = [
    "from sklearn.model_selection import KFold\n" + SHOW,
    """\
means = []
for degree in range(1, 10):
    errors = []
    for rest, fold in KFold(5, shuffle=True, random_state=0).split(x):
        w = np.polyfit(x[rest], y[rest], degree)
        errors.append(((np.polyval(w, x[fold]) - y[fold]) ** 2).sum())
    means.append(np.mean(errors))
    print(degree, means[-1])""",
    FIGURE + "plt.plot(range(1, 10), means)",
]
NOISY_CUBIC = "x = np.arange(-2, 2, 0.1)\ny = x**3 - 2 * x + np.random.normal(0, 0.5, 40)"


def _curve(path: str) -> str:
    return typed(path, "x", "y")


def _classes(path: str, weights: str) -> list[str]:
    return [typed(path, "x1", "x2", "kinds"), STANDARDISE, weights, "print(P @ w)", BOUNDARY]


# The lecture's example, and then the assignment.
NOTEBOOKS = {
    "chapter2": BASICS,
    "chapter4": [
        START,
        *(_curve("chapter3/ice-cream.csv"), *descent(0.0001, 100_000)),
        *(_curve("chapter3/points.csv"), *descent(0.00001, 1_000_000)),
    ],
    "chapter5": [START, _curve("chapter5/influenza.csv"), *CUBIC, _curve("chapter5/prices.csv"), *CUBIC],
    "chapter6": [START, _curve("chapter6/example.csv"), *LASSO, DRAW, *LASSO],
    "chapter7": [
        START,
        *_classes("chapter7/fruits.csv", "w = np.array([1, 1])"),
        *_classes("chapter7/points.csv", "w = np.array([1, -1])"),
    ],
    "chapter8": [START, *_classes("chapter8/fruits.csv", APART), *_classes("chapter7/points.csv", APART)],
    "chapter9": [START, _curve("chapter9/fruits.csv"), *LOGISTIC, _curve("chapter9/values.csv"), *LOGISTIC],
    "cross-validation": [START, NOISY_CUBIC, *FOLDS, _curve("cross-validation/points.csv"), *FOLDS],
}


@click.command(help=__doc__)
@click.option("--size", default=100, show_default=True)
@click.option("--rounds", default=3, show_default=True)
@click.argument("rubrics", nargs=-1, type=click.Choice(list(NOTEBOOKS)))
def main(size: int, rounds: int, rubrics: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        for name in rubrics or NOTEBOOKS:
            turns = 1 if name == "chapter4" else rounds  # Its million steps take a class a quarter of an hour a turn.
            time_a_class(Path(temporary, name), name, partial(numbered, cells=NOTEBOOKS[name]), size, turns)


if __name__ == "__main__":
    main()
