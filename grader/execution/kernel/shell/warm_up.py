"""Does once, in the warm process, the importing and cache filling that every notebook would repeat."""

import importlib
import warnings

from grader.execution.kernel.probes.hooks import unobserved

_COMMON_MODULES = (
    "seaborn", "graphviz", "sklearn.cluster", "sklearn.datasets", "sklearn.ensemble", "sklearn.linear_model",
    "sklearn.neighbors", "sklearn.pipeline",
)  # fmt: skip


_ROUNDS = 3
"""Python adapts code that has run a few times. Each fork would do that again, and copy the memory that it changes."""


def import_common_modules() -> None:
    for name in _COMMON_MODULES:
        importlib.import_module(name)


def rehearse() -> None:
    """Last of all: changing a class, as the probes do, empties some of Python's caches again."""
    with warnings.catch_warnings(action="ignore"), unobserved():
        for _ in range(_ROUNDS):
            _use_the_libraries()


def _use_the_libraries() -> None:
    import matplotlib.pyplot as plt
    import pandas as pd
    from IPython.core.inputtransformer2 import TransformerManager
    from sklearn.metrics import confusion_matrix
    from sklearn.tree import DecisionTreeClassifier, plot_tree

    from grader.execution.kernel.provenance.plain_tables import content_of
    from grader.execution.kernel.shell.figures import Pictures

    TransformerManager().transform_cell("# A cell\nprint('x', [1, 2])")
    table = pd.DataFrame([[1, 0.5, "a"], [2, 1.5, "b"], [3, 2.5, "b"]], columns=["size", "weight", "kind"])
    labels = table["kind"]
    table._repr_html_(), repr(table), content_of(table), labels.value_counts(), list(labels.groupby(table["size"]))
    numbers = pd.get_dummies(table, drop_first=True)
    model = DecisionTreeClassifier().fit(numbers, labels)
    model.score(numbers, labels), repr(model), str(confusion_matrix(labels, model.predict(numbers)))
    figure = plt.figure(figsize=(2, 2))
    plot_tree(model, filled=True)
    Pictures()(figure)
    plt.close("all")
