"""Records the functions of NumPy and SciPy that fit a line or a polynomial, as the linear models that they are."""

import functools
import sys
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
import scipy.linalg
import scipy.stats
from numpy.polynomial import Polynomial, polynomial

from grader.execution.kernel.probes.hooks import Observer, observed, replace_everywhere
from grader.execution.kernel.probes.plain_models import array_fields
from grader.execution.kernel.probes.recorder import Recorder


class LeastSquaresProbe:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.records_each_degree = True
        self._fits: dict[int, dict[bytes, int | None]] = defaultdict(dict)
        """For each statement, the polynomial that was recorded for each set of points."""

    def install(self) -> None:
        observers: dict[Any, Observer] = {
            np.polyfit: lambda call, result: self._polynomial(call, _first(result)[::-1]),
            polynomial.polyfit: lambda call, result: self._polynomial(call, _first(result)),
            np.linalg.lstsq: self._lstsq,
            scipy.linalg.lstsq: self._lstsq,
            scipy.stats.linregress: self._linregress,
        }
        for function, observer in observers.items():
            replace_everywhere(function, self._for_the_notebook(function, observer))
        fit = self._for_the_notebook(
            Polynomial.fit.__func__,  # type: ignore[attr-defined]
            lambda call, result: self._polynomial(call, _first(result).convert().coef),
        )
        Polynomial.fit = classmethod(fit)  # type: ignore[method-assign, assignment]

    def _for_the_notebook(self, function: Any, observer: Observer) -> Any:
        """Libraries solve many small problems of their own with these."""
        watched = observed(function, observer)

        @functools.wraps(function)
        def wrapper(*args: Any, **options: Any) -> Any:
            caller = sys._getframe(1).f_globals
            is_the_students = caller is self.recorder.variables or "/content/" in str(caller.get("__file__"))
            return (watched if is_the_students else function)(*args, **options)

        return wrapper

    def _polynomial(self, call: dict[str, Any], lowest_first: Any) -> None:
        x = np.asarray(call["x"], float)
        if np.size(call["y"]) != len(x) or np.ndim(call["deg"]):
            return
        degree, fits = int(call["deg"]), self._fits[self.recorder.stages.statement]
        points = b"" if self.records_each_degree or not degree else x.tobytes() + np.asarray(call["y"]).tobytes()
        if points and len(fits) > 1 and (earlier := fits.get(points)):
            self.recorder.repeat_result(earlier)
            return
        weights = np.append(np.ravel(lowest_first), 0)  # A polynomial of degree 0 has no column of its own.
        powers = np.column_stack([x**power for power in range(1, max(2, degree + 1))])
        fields = {"settings": {"degree": degree}, "is_weighted": call["w"] is not None}
        given = call["x"], call["y"]
        fits[points] = self._send("polyfit", powers, given, weights[1 : powers.shape[1] + 1], weights[0], fields)

    def _lstsq(self, call: dict[str, Any], result: Any) -> None:
        if np.size(call["b"]) == len(call["a"]):
            self._send("lstsq", call["a"], (call["a"], call["b"]), result[0], 0.0, {})

    def _linregress(self, call: dict[str, Any], result: Any) -> None:
        given = tuple(call.values())[:2]
        if given[1] is not None and np.ndim(result.slope) == 0:
            self._send("linregress", np.reshape(given[0], (-1, 1)), given, [result.slope], result.intercept, {})

    def _send(
        self, function: str, X: Any, given: tuple[Any, ...], weights: Any, intercept: float, fields: dict[str, Any]
    ) -> int | None:
        x, y = given
        learned = {"coef_": array_fields(np.ravel(weights)), "intercept_": array_fields(intercept)}
        fields |= {"estimator": function, "problem": "regression", "learned": learned}
        fields |= self.recorder.arguments.row_fields(x, y)
        return self.recorder.fit_without_a_model(X, y if isinstance(y, pd.Series) else np.ravel(y), fields, (x, y))


def _first(result: Any) -> Any:
    """Some options make these functions return more than the coefficients."""
    return result[0] if isinstance(result, tuple) else result
