"""`grader new` on estimators that no family was written for."""

from pathlib import Path

import pytest

from tests.authoring.test_new import checked, created
from tests.notebooks import write

IMPORTS = """\
import numpy as np, pandas as pd, matplotlib.pyplot as plt
from sklearn import datasets, decomposition, discriminant_analysis, ensemble, naive_bayes, svm, tree
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import *
from sklearn.model_selection import *
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import *
from sklearn import cluster"""
SPLIT = "A, B, a, b = train_test_split(X, y, random_state=0)"
CANCER = "d = datasets.load_breast_cancer(); X, y = d.data[:, :8], d.target"
HOUSES = """\
random = np.random.default_rng(0)
df = pd.DataFrame({"area": random.uniform(20, 90, 80).round(1), "age": random.integers(0, 40, 80)})
df["town"] = random.choice(["north", "south"], 80)
df["rent"] = (df.area * 0.2 - df.age * 0.05 + random.normal(3, 0.5, 80)).round(2)
X, y = pd.get_dummies(df.drop(columns="rent")), np.log(df.rent)"""

# The data, the model, and the label of its figure.
ASSIGNMENTS = {
    "wine": ("X, y = datasets.load_wine(return_X_y=True)", "make_pipeline(StandardScaler(), svm.SVC())", "accuracy"),
    "cancer": (CANCER, "naive_bayes.GaussianNB()", "正解率"),
    "diabetes": ("d = datasets.load_diabetes(); X, y = d.data, d.target", "KernelRidge(kernel='rbf')", "決定係数"),
    "rents": (HOUSES, "make_pipeline(StandardScaler(), svm.SVR())", "R2"),
}  # fmt: skip


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_the_solution_passes_and_its_faulty_copies_do_not(cli, name):
    data, model, label = ASSIGNMENTS[name]
    fit, score = f"model = {model}.fit(A, a)", f"print('{label}:', model.score(B, b))"
    created(cli, [IMPORTS, data, SPLIT, fit, score])

    def outcome(*cells):
        return checked(cli, "task", [IMPORTS, data, *cells])

    assert outcome(SPLIT.replace("random_state=0", "test_size=0.4"), fit, score) == (100, [])
    for cells, code, most in [
        (["X = np.column_stack([X, y]).astype(float)", SPLIT, fit, score], "target-leak", 40),
        ([SPLIT, fit, score.replace("B, b", "A, a")], "test-rows-seen", 80),
        ([SPLIT, fit, score, f"print('{label}: 0.9995')"], "metric-wrong", 90),
    ]:
        earned, codes = outcome(*cells)
        assert (earned <= most, codes) == (True, [code])
    assert outcome(SPLIT, fit, f"print('{label}: 0.9995')")[0] < 100


def test_clusters_of_generated_points(cli):
    data = "df = pd.DataFrame(datasets.make_moons(120, noise=0.05, random_state=0)[0], columns=['u', 'v'])"
    fit = "df['group'] = cluster.DBSCAN(0.25).fit_predict(df)\nplt.scatter(df.u, df.v, c=df.group)"
    score = "print('silhouette:', silhouette_score(df[['u', 'v']], df.group))"
    rubric = created(cli, [IMPORTS, f"{data}\n{fit}", score])
    assert ('problem = "clustering"' in rubric, Path("task/data.csv").read_text()[:4]) == (True, "u,v\n")
    assert checked(cli, "task", [IMPORTS, data, fit, "print('silhouette: 0.95')"]) == (70, ["metric-wrong"])
    assert checked(cli, "task", [IMPORTS, data, fit.splitlines()[0], score]) == (85, ["no-figure"])


def test_a_polynomial_through_typed_points(cli):
    data = "t = [-3, -2, -1, 0, 1, 2, 3, 4]\nh = [8.7, 4.2, 1.1, 0.3, 0.8, 4.4, 9.3, 15.6]"
    created(cli, [IMPORTS, data, "plt.plot(t, np.polyval(np.polyfit(t, h, 2), t))"])
    path = Path("task/rubric.toml")
    path.write_text(path.read_text("utf-8").replace("# settings", "settings"), "utf-8")
    fit = """from sklearn.linear_model import LinearRegression
model = make_pipeline(PolynomialFeatures({}), StandardScaler(), LinearRegression()).fit(np.c_[t], h)
plt.plot(t, model.predict(np.c_[t]))"""
    assert checked(cli, "task", [IMPORTS, data, fit.format(2)]) == (100, [])
    assert checked(cli, "task", [IMPORTS, data, fit.format(3)]) == (90, ["wrong-settings"])


def test_two_kinds_of_model_are_both_asked_for(cli):
    start = [IMPORTS, ASSIGNMENTS["wine"][0], SPLIT]
    models = ("tree.DecisionTreeClassifier(random_state=0)", "ensemble.RandomForestClassifier(10, random_state=0)")
    cells = [f"print('accuracy', {model}.fit(A, a).score(B, b))" for model in models]
    assert "[models.RandomForestClassifier]" in created(cli, [*start, *cells])
    assert checked(cli, "task", [*start, cells[0], "print('forest accuracy: 0.98')"]) == (59, ["no-model"])


def test_it_says_what_it_saw_and_cannot_check(cli):
    fit = "model = make_pipeline(decomposition.PCA(3), discriminant_analysis.QuadraticDiscriminantAnalysis()).fit(A, a)"
    figures = "print('accuracy', model.score(B, b))", "print(roc_auc_score(b, model.predict_proba(B)[:, 1]))"
    solution = write(Path("s/s.ipynb"), [IMPORTS, ASSIGNMENTS["cancer"][0], SPLIT, fit, *figures])
    outcome = cli("new", "task", "--reference", solution)
    assert outcome.status == 0
    assert "QuadraticDiscriminantAnalysis in cell 4: 426 rows" in outcome.out
    assert "shows AUC on the test rows, worked out again" in outcome.out
    assert "What QuadraticDiscriminantAnalysis learns inside" in outcome.out
