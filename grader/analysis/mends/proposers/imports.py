"""The import for a name that the notebook lacks."""

import ast
import re
from collections.abc import Iterator

from grader.analysis.mends.edits import Edit
from grader.analysis.mends.mistake import Mistake
from grader.analysis.mends.program import Program
from grader.analysis.mends.statements import Statement, receiver

_MODULES = {"np": "numpy as np", "pd": "pandas as pd", "plt": "matplotlib.pyplot as plt", "sns": "seaborn as sns",
    "math": "math", "random": "random", "graphviz": "graphviz"}  # fmt: skip
_HOMES = {
    "sklearn": r"tree|metrics|datasets|preprocessing|model_selection|linear_model",
    "sklearn.tree": r"DecisionTree\w+|plot_tree|export_text|export_graphviz",
    "sklearn.model_selection": r"train_test_split|cross_val\w+|\w*KFold|GridSearchCV",
    "sklearn.metrics": r"\w+_(?:score|error)|confusion_matrix|classification_report|ConfusionMatrixDisplay",
    "sklearn.preprocessing": r"\w+Scaler|\w+Encoder|PolynomialFeatures",
    "sklearn.linear_model": r"\w+Regression|Lasso|Ridge",
    "sklearn.neighbors": r"KNeighbors\w+",
    "sklearn.ensemble": r"RandomForest\w+|GradientBoosting\w+",
    "sklearn.cluster": r"KMeans",
    "sklearn.mixture": r"GaussianMixture",
    "sklearn.datasets": r"load_\w+",
    "scipy.optimize": r"minimize",
    "scipy.stats": r"norm",
}


def _import_of(name: str) -> str:
    if name in _MODULES:
        return f"import {_MODULES[name]}"
    return next((f"from {home} import {name}" for home, names in _HOMES.items() if re.fullmatch(names, name)), "")


def import_beside(statement: Statement, call: ast.Call, name: str, program: Program) -> Edit:
    """For an edit that makes the call use another function. It is empty where that one can be called already."""
    is_known = receiver(call) or program.definition(name, statement) or any("*" in one.binds for one in program.imports)
    return Edit() if is_known or not _import_of(name) else statement.insert_before(_import_of(name))


def add_the_import(mistake: Mistake) -> Iterator[Edit]:
    """It goes with the others, where the notebook has some above."""
    if mistake.failure and mistake.failure.name == "NameError" and (line := _import_of(mistake.failure.subject)):
        for statement in mistake.quoted[:1]:
            above = [one for one in mistake.program.imports if one.order < statement.order]
            yield above[-1].insert_after(line) if above else statement.insert_before(line)
