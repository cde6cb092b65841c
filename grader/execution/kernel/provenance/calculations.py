"""Notes the statements that work on tables with the notebook's own arithmetic, and the values that they read."""

import ast
import itertools
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from grader.execution.kernel.channel import Channel
from grader.execution.kernel.provenance.flows import names_in
from grader.execution.kernel.provenance.plain_tables import as_table

_ARITHMETIC = {
    "argsort", "argmin", "argmax", "argpartition", "bincount", "Counter", "most_common", "norm", "cdist", "dist",
    "exp", "log", "log2", "sqrt", "square", "dot", "matmul", "pdf", "sorted",
}  # fmt: skip
_SOLVERS = {
    "minimize", "curve_fit", "leastsq", "least_squares", "solve", "inv", "pinv", "cov", "linear_regression", "regplot",
    "lmplot", "OLS", "ols", "Logit", "GLM", "kmeans", "kmeans2", "k_means", "fcluster", "KDTree", "cKDTree",
    "NearestNeighbors", "backward", "Dataset", "DMatrix", "Pool",
}  # fmt: skip
_SORTS = {"argsort", "argpartition", "argmin", "sorted", "sort", "sort_values", "nsmallest", "idxmin", "query"}
_LIBRARY_FITS = {"polyfit", "lstsq", "linregress"}
_LOOPS = (ast.For, ast.While, ast.comprehension)
_MOST_CALCULATIONS = 200
_FEWEST_ROWS, _MOST_ROWS = 4, 100
_COLUMNS_OF_A_TABLE, _MOST_COLUMNS = 15, 60


class Calculations:
    def __init__(self, channel: Channel, variables: dict[str, Any]) -> None:
        self._channel, self._variables = channel, variables
        self._definitions: dict[str, ast.stmt] = {}
        self._from_a_fit: set[str] = set()
        self._sent = itertools.count()

    def look_at(self, statement: ast.stmt, line: str) -> None:
        """After each top-level statement."""
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            self._definitions[statement.name] = statement
            return
        own = self._definitions_used(statement)
        nodes = [node for code in (statement, *own) for node in ast.walk(code)]
        names = list(dict.fromkeys(name for code in (statement, *own) for name in names_in(code, ast.Load)))
        called = [_called_name(node) for node in nodes if isinstance(node, ast.Call)]
        # A loop's or a function's own variables may have names that the lecture's results had before.
        own_names = {node.arg for node in nodes if isinstance(node, ast.arg)}
        own_names |= {name for code in (statement, *own) for name in names_in(code, ast.Store)}
        from_outside = (name for name in names if name not in own_names)
        uses_a_fit = not _LIBRARY_FITS.isdisjoint(called) or any(map(self._is_from_a_fit, from_outside))
        for name in names_in(statement, ast.Store):
            (self._from_a_fit.add if uses_a_fit else self._from_a_fit.discard)(name)
        repeats = bool(own) or any(isinstance(node, _LOOPS) for node in nodes)
        operations = sum(name in _ARITHMETIC for name in called) + sum(_is_arithmetic(node, repeats) for node in nodes)
        uses_a_solver = not _SOLVERS.isdisjoint(called)
        if (operations or uses_a_solver) and next(self._sent) < _MOST_CALCULATIONS:
            self._channel.send(
                "calculation", line=line, operations=operations, repeats=repeats, uses_a_solver=uses_a_solver,
                is_recursive=any(map(_is_recursive, own)), uses_a_fit=uses_a_fit, columns=self._columns(names),
                sorts=not _SORTS.isdisjoint(called),
            )  # fmt: skip

    def _definitions_used(self, statement: ast.stmt) -> list[ast.stmt]:
        """The notebook's functions and classes that it reaches, also through an object of such a class."""
        found: dict[str, ast.stmt] = {}
        waiting = names_in(statement, ast.Load)
        while waiting:
            name = waiting.pop()
            for own in (name, type(self._variables.get(name)).__name__):
                if own in self._definitions and own not in found:
                    found[own] = self._definitions[own]
                    waiting += names_in(found[own], ast.Load)
        return list(found.values())

    def _is_from_a_fit(self, name: str) -> bool:
        value = self._variables.get(name)
        is_a_model = isinstance(value, BaseEstimator) and hasattr(type(value), "predict")
        return name in self._from_a_fit or (is_a_model and type(value).__module__ != "__main__")

    def _columns(self, names: list[str]) -> list[list[float]]:
        columns: list[list[float]] = []
        for name in names:
            table = as_table(self._variables.get(name)) if len(columns) < _MOST_COLUMNS else None
            if table is not None and len(table) >= _FEWEST_ROWS:
                start = table.iloc[:_MOST_ROWS, :_COLUMNS_OF_A_TABLE].infer_objects().select_dtypes("number")
                columns += start.to_numpy(float, na_value=np.nan).T.tolist()
        return columns


def _called_name(call: ast.Call) -> str:
    match call.func:
        case ast.Name(name) | ast.Attribute(attr=name):
            return name
    return ""


def _is_arithmetic(node: ast.AST, repeats: bool) -> bool:
    """Adding also joins lists and words. A lone comparison only picks rows."""
    if isinstance(node, ast.BinOp | ast.AugAssign):
        return isinstance(node.op, ast.Sub | ast.Mult | ast.Div | ast.Pow | ast.MatMult)
    return repeats and isinstance(node, ast.Compare)


def _is_recursive(definition: ast.stmt) -> bool:
    return not isinstance(definition, ast.FunctionDef) or definition.name in names_in(definition, ast.Load)
