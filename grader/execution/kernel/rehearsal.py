"""Does once, in the warm process, the importing and cache filling that every notebook would repeat."""

import importlib
import warnings

_COMMON_MODULES = (
    "seaborn", "graphviz", "sklearn.cluster", "sklearn.datasets", "sklearn.ensemble", "sklearn.linear_model",
    "sklearn.neighbors", "sklearn.pipeline",
)  # fmt: skip


def rehearse() -> None:
    import matplotlib.pyplot as plt
    import pandas as pd
    from IPython.core.pylabtools import print_figure
    from sklearn.tree import DecisionTreeClassifier, plot_tree

    for name in _COMMON_MODULES:
        importlib.import_module(name)
    with warnings.catch_warnings(action="ignore"):
        table = pd.get_dummies(pd.DataFrame({"size": [1.0, 2.0], "kind": ["a", "b"]}), drop_first=True)
        table._repr_html_(), repr(table)
        model = DecisionTreeClassifier().fit(table, [0, 1])
        model.score(table, [0, 1]), repr(model)
        figure = plt.figure()
        plot_tree(model, filled=True)
        print_figure(figure)
        plt.close("all")
