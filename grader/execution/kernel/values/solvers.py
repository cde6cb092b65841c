"""Records SciPy's solvers: where each started and ended, and some values of its objective on the way.

Only the solver's own calls of the objective are noted. One more call could print, or change the notebook's variables.
"""

import functools
import sys
from types import ModuleType
from typing import Any

import numpy as np

from grader.execution.kernel.probes.hooks import arguments_by_name, guarded, when_imported
from grader.execution.kernel.probes.recorder import Recorder
from grader.execution.kernel.values.watcher import Watcher

_MINIMISERS = (
    "minimize", "minimize_scalar", "fmin", "fmin_bfgs", "fmin_cg", "fmin_powell", "fmin_slsqp", "fmin_tnc",
    "fmin_l_bfgs_b", "differential_evolution", "basinhopping", "dual_annealing",
)  # fmt: skip
_FITTERS = ("curve_fit", "least_squares", "leastsq")
_CLUSTERERS = ("kmeans", "kmeans2")
_MOST_RUNS, _MOST_PARAMETERS = 200, 500
_TRACED_CALLS = 2
"""Of an objective. The later ones compute from the same sources."""
_GROWTH = 1.12
"""Of the gaps between the calls that are noted. A few dozen then span any run."""


class SolverProbe:
    def __init__(self, recorder: Recorder, watcher: Watcher) -> None:
        self._recorder, self._watcher, self._runs = recorder, watcher, 0

    def install(self) -> None:
        when_imported("scipy.optimize", lambda module: self._watch(module, (*_MINIMISERS, *_FITTERS)))
        when_imported("scipy.cluster.vq", lambda module: self._watch(module, _CLUSTERERS))

    def _watch(self, module: ModuleType, names: tuple[str, ...]) -> None:
        for function in (getattr(module, name) for name in names):
            setattr(module, function.__name__, self._watched(function))

    def _watched(self, solver: Any) -> Any:
        @functools.wraps(solver)
        def wrapper(*args: Any, **options: Any) -> Any:
            if sys._getframe(1).f_globals is not self._recorder.variables or self._runs >= _MOST_RUNS:
                return solver(*args, **options)
            self._runs += 1
            calls: list[tuple[list[float], float]] = []
            if solver.__name__ in _MINIMISERS and args:
                args = (self._noting(args[0], calls), *args[1:])
            elif solver.__name__ in _MINIMISERS:
                named = options.keys() & {"fun", "func", "f"}
                options |= {name: self._noting(options[name], calls) for name in named}
            self._watcher.is_in_a_solver = True
            try:
                result = solver(*args, **options)
            finally:
                self._watcher.is_in_a_solver = False
            guarded(
                solver.__name__, lambda: self._send(solver, arguments_by_name(solver, args, options), result, calls)
            )
            return result

        return wrapper

    def _send(self, solver: Any, call: dict[str, Any], result: Any, calls: list[tuple[list[float], float]]) -> None:
        self._recorder.tracer.wake()  # The objective's many calls have ended the tracing.
        found = result[0] if isinstance(result, tuple) else getattr(result, "x", result)
        start: Any = next((call[name] for name in ("x0", "p0") if call.get(name) is not None), [])
        if np.size(found) <= _MOST_PARAMETERS:
            self._recorder.channel.send_aside(
                "solver", function=solver.__name__, line=self._recorder.site().get("line", ""),
                start=np.ravel(start).astype(float).tolist(), result=np.ravel(found).astype(float).tolist(),
                succeeded=bool(getattr(result, "success", True)),
                points=[point for point, _ in calls], losses=[loss for _, loss in calls],
            )  # fmt: skip

    def _noting(self, objective: Any, calls: list[tuple[list[float], float]]) -> Any:
        count = due = 0.0

        @functools.wraps(objective)
        def noted(point: Any, *args: Any, **options: Any) -> Any:
            nonlocal count, due
            loss = objective(point, *args, **options)
            if (count := count + 1) > due:
                due = count * _GROWTH
                guarded("", lambda: calls.append((np.ravel(point).tolist(), _first_number(loss))))
                if count == _TRACED_CALLS:
                    self._recorder.tracer.sleep()
            return loss

        return noted


def _first_number(loss: Any) -> float:
    """An objective may return its gradient too."""
    return float(np.ravel(loss[0] if isinstance(loss, tuple) else loss)[0])
