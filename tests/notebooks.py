"""Builds notebooks for tests. Every student here is made up."""

import csv
import json
from dataclasses import dataclass
from pathlib import Path

from grader.resources import RUBRICS

ROOT = Path(__file__).resolve().parents[1]


def _table(name):
    header, *rows = csv.reader((RUBRICS / "chapter11" / name).read_text("utf-8").splitlines())
    typed = [[json.loads(cell) if cell[0].isdigit() else cell for cell in row] for row in rows]
    return dict(zip(header, map(list, zip(*typed, strict=True)), strict=True))


IMPORTS = """\
import numpy as np
import pandas as pd
import matplotlib.pyplot as plt
from sklearn import tree
from sklearn.metrics import *
from sklearn.model_selection import *
from sklearn.preprocessing import *
from sklearn.tree import DecisionTreeClassifier, export_graphviz, export_text, plot_tree"""
TABLE = f"df = pd.DataFrame({_table('passengers.csv')!r})"
LECTURE_TABLE = f"df = pd.DataFrame({_table('events.csv')!r})"
PREPARE = 'X = pd.get_dummies(df.drop(columns="生存結果"), drop_first=True)\ny = df["生存結果"]'
NEW_TREE = 'DecisionTreeClassifier(criterion="entropy", max_depth=3, random_state=0)'
FIT = f"t = {NEW_TREE}.fit(X, y)"
DRAW = "print(export_text(t, feature_names=list(X.columns)))"
PREDICT = "pred = t.predict(X)"
COUNTS = f"{PREDICT}\ntn, fp, fn, tp = confusion_matrix(y, pred).ravel()"
SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, random_state=3)"
LECTURE = f"""\
{LECTURE_TABLE}
X = pd.get_dummies(df.drop(columns="来場者数"), drop_first=True)
y = pd.get_dummies(df["来場者数"], drop_first=True)
{FIT}"""

START = [IMPORTS, TABLE]
FITTED = [*START, PREPARE, FIT]
CORRECT = [*FITTED, DRAW]
"""Full marks in five cells."""


@dataclass
class Saved:
    """A code cell with what Colab saved for it. A plain string is a cell that ran and printed something."""

    source: str
    text: str | None = "ok"
    count: int | None = None
    error: str = ""
    was_run: bool = True
    stream: str = "stdout"


SAVED_TREE = Saved(DRAW, text="|--- 性別_male <= 0.50")


def failing(source, error="Error"):
    return Saved(source, error=error)


def silent(source):
    """A cell that was started, and shows nothing."""
    return Saved(source, text=None)


def never_run(cells):
    return [Saved(cell, text=None, was_run=False) for cell in cells]


def document(cells, **metadata):
    built = []
    for number, cell in enumerate(cells, 1):
        if isinstance(cell, dict):
            built.append(cell)
            continue
        cell = Saved(cell) if isinstance(cell, str) else cell
        outputs = [] if cell.text is None else [{"output_type": "stream", "name": cell.stream, "text": cell.text}]
        if cell.error:
            outputs = [{"output_type": "error", "ename": cell.error, "evalue": "", "traceback": []}]
        code = {"cell_type": "code", "metadata": {}, "source": cell.source}
        built.append(code | {"execution_count": (cell.count or number) if cell.was_run else None, "outputs": outputs})
    return {"nbformat": 4, "nbformat_minor": 0, "metadata": metadata, "cells": built}


def markdown(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def as_bytes(cells, **metadata):
    return json.dumps(document(cells, **metadata), ensure_ascii=False).encode()


def write(path, cells, **metadata):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(cells, **metadata))
    return path


def codes(result):
    return sorted(finding.code for finding in result.findings)


def charged(result):
    return sorted(finding.code for finding in result.findings if finding.points)


def pending(result):
    return sorted(finding.code for finding in result.findings if finding.pending)


def finding(result, code):
    return next(it for it in result.findings if it.code == code)
