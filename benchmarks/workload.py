"""Made-up, lecture-sized notebooks: the lecture's example and then the assignment, with a figure each."""

import base64
import csv
import json
import random
from collections.abc import Callable
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from grader.resources import RUBRICS

IMPORTS = """\
import matplotlib.pyplot as plt
import matplotlib_fontja
import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix
from sklearn.tree import DecisionTreeClassifier, plot_tree"""
GAINS = """\
def entropy(labels):
    shares = labels.value_counts(normalize=True)
    return -(shares * np.log2(shares)).sum()

print(entropy(y))
for column in X:
    print(column, entropy(y) - sum(len(part) / len(y) * entropy(part) for _, part in y.groupby(X[column])))"""
DRAW = "plt.figure(figsize=(12, 8))\nplot_tree(t, feature_names=X.columns, filled=True)"
SAVED_PICTURE_BYTES = 90_000


def _table(name: str) -> str:
    header, *rows = csv.reader((RUBRICS / "chapter11" / name).read_text("utf-8").splitlines())
    typed = [[json.loads(cell) if cell[0].isdigit() else cell for cell in row] for row in rows]
    return f"df = pd.DataFrame({typed!r}, columns={header!r})\ndisplay(df)"


def sources(number: int) -> list[str]:
    fit = f't = DecisionTreeClassifier(criterion="entropy", max_depth=3, random_state={number}).fit(X, y)'
    prepare = 'y = df.pop("{}")\nX = pd.get_dummies(df, drop_first=True)\ndisplay(X)'
    cells = [IMPORTS, _table("events.csv"), prepare.format("来場者数"), GAINS, fit, DRAW, "t.predict(X[:3])"]
    cells += [_table("passengers.csv"), prepare.format("生存結果"), fit, DRAW]
    cells.append('print("正解率", t.score(X, y))\nprint(confusion_matrix(y, t.predict(X)))')
    return numbered(number, cells)


def numbered(number: int, cells: list[str]) -> list[str]:
    """Every cell differs from student to student, so that no cache can stand in for work."""
    return [f"# {number}\n{cell}" for cell in cells]


def write_class(folder: Path, size: int, first: int = 0, cells_of: Callable[[int], list[str]] = sources) -> list[Path]:
    folder.mkdir(parents=True)
    for number in range(first, first + size):
        cells = [new_markdown_cell(f"# 決定木 {number}")]
        for count, source in enumerate(cells_of(number), 1):
            picture = base64.b64encode(random.Random(number).randbytes(SAVED_PICTURE_BYTES)).decode()
            outputs = [new_output("display_data", {"image/png": picture})] if "plt.figure" in source else []
            cells.append(new_code_cell(source, execution_count=count, outputs=outputs))
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), folder / f"s{number:04}.ipynb")
    return sorted(folder.iterdir())
