"""Cells for the course's other chapters, and rubrics on the iris table. Every student here is made up."""

from grader.resources import RUBRICS
from tests.notebooks import markdown

IMPORTS = """\
import numpy as np
import pandas as pd
import matplotlib.pyplot as plt
from sklearn.cluster import *
from sklearn.datasets import load_iris
from sklearn.ensemble import *
from sklearn.linear_model import *
from sklearn.metrics import *
from sklearn.mixture import *
from sklearn.model_selection import *
from sklearn.neighbors import *
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import *
from sklearn.tree import *
iris = load_iris()"""
LECTURE, ASSIGNMENT = markdown("## 例題"), markdown("## 課題")


def typed(path, *names):
    rows = [line.split(",") for line in (RUBRICS / path).read_text().splitlines()[1:]]
    cells = [[cell if cell[-1].isdigit() else repr(cell) for cell in row] for row in rows]
    return "\n".join(f"{name} = np.array([{', '.join(row[at] for row in cells)}])" for at, name in enumerate(names))


POINTS, ICE_CREAM = typed("chapter3/points.csv", "x", "y"), typed("chapter3/ice-cream.csv", "x", "y")
LINE = "a, b = np.polyfit(x, y, 1)"
PLOT = "plt.scatter(x, y)\nplt.plot(x, a * x + b)"

PETALS, SEPALS = "X, y = iris.data[:, 2:], iris.target", "X, y = iris.data[:, :2], iris.target"
SHUFFLE = "order = np.random.permutation(150)\nX, y = X[order], y[order]"
CUT = "X_train, X_test, y_train, y_test = X[:100], X[100:], y[:100], y[100:]"
NEIGHBOURS = "model = KNeighborsClassifier().fit(X_train, y_train)"
ACCURACY = "print('正解率:', (model.predict(X_test) == y_test).mean())"

K_MEANS = "model = KMeans(n_clusters=3, random_state=0).fit(X)\ncentres = model.cluster_centers_"
CLUSTERS = "plt.scatter(X[:, 0], X[:, 1], c=model.labels_)\nplt.scatter(centres[:, 0], centres[:, 1])"

VALUES = typed("chapter13/values.csv", "x")
HEIGHTS = "x = np.concatenate([np.random.normal(167.7, 6.6, 1000), np.random.normal(178.4, 7.6, 1000)])"
MIXTURE = "model = GaussianMixture(2, covariance_type='spherical', random_state=0).fit(x[:, None])"

_TARGETS = {"classification": 'target = "species"', "regression": 'target = "petal_width"', "clustering": ""}


def iris_rubric(folder, problem, more=""):
    """Any estimator for the problem. `more` may add top-level keys and tables."""
    folder.mkdir(exist_ok=True)
    (folder / "rubric.toml").write_text(f"""\
format = 1
title = "Irises"
notebook = "iris.ipynb"
problem = "{problem}"
{more}
[data]
file = "{(RUBRICS / "chapter10/iris.csv").as_posix()}"
{_TARGETS[problem]}
columns.species.role = "optional"
[criteria.model]
title = "Model"
points = 60
[criteria.model.deduct]
no-model = "all"
wrong-estimator = 40
wrong-target = 40
target-leak = 40
labels-misaligned = 40
trivial-model = 40
wrong-settings = 10
wrong-features = 10
score-too-low = 10
wrong-split = 10
data-altered = 5
[criteria.results]
title = "Results"
points = 40
needs_model = true
[criteria.results.deduct]
metric-wrong = 5
metric-missing = 5
metric-arguments-swapped = 5
test-rows-seen = 5
prepared-differently = 5
""")
    return folder
