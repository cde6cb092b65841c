"""A made-up table of shops, and solutions that ask about it."""

import numpy as np
import pandas as pd

from tests.notebooks import markdown

START = """\
import numpy as np, pandas as pd, matplotlib.pyplot as plt, seaborn as sns
from sklearn.metrics import *
from sklearn import cluster, decomposition, ensemble, linear_model, neighbors, svm
from sklearn.model_selection import *
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
df = pd.read_csv("shops.csv")
X, y = df[["area", "staff", "rent"]], df["closed"]"""
SPLIT = "A, B, a, b = train_test_split(X, y, test_size=0.3, random_state=0)"
LOGISTIC = "model = make_pipeline(StandardScaler(), linear_model.LogisticRegression()).fit(A, a)"


def shops(size=240, seed=0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({
        "id": np.arange(size) + 1000 * (seed + 1),
        "name": [f"Made-up Shop Number {number}" for number in random.permutation(size)],
        "town": random.choice(["north", "south", "east"], size, p=[0.5, 0.3, 0.2]),
        "area": random.gamma(6, 12, size).round(1),
        "staff": random.integers(1, 30, size),
        "rent": random.normal(3000, 700, size).round(),
    })  # fmt: skip
    table["sales"] = (table.area * 3 + table.staff * 9 + random.normal(0, 25, size)).round(2)
    table["closed"] = (table.rent / 700 - table.area / 30 + random.normal(0, 0.7, size) > 2).astype(int)
    return table


def question(text, *cells, number=1):
    return [markdown(f"## Question {number} (10 points)\n{text}"), *cells]


def outcome(result):
    """Of a rubric's one question: "right", or the code of what it lost or waits for."""
    [criterion] = result.criteria
    costly = [finding.code for finding in result.findings if finding.points or finding.pending]
    return "right" if criterion.points == criterion.max_points else costly[0].removeprefix("answer-")


def points(result):
    return {criterion.id: criterion.points for criterion in result.criteria}
