"""Asks a fitted model for what its picture needs, and leaves no trace in the notebook's random numbers."""

import time
from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin

from grader.execution.kernel.probes.hooks import unobserved
from grader.execution.kernel.probes.plain_models import labels_of

_MOST_ROWS, _MOST_VALUES = 2000, 200_000
"""The questions take the notebook's time, and some models answer slowly."""
_GRID = 40
_TRIAL_ROWS, _TRIAL_SECONDS = 100, 0.1


def response_of(model: Any, X: Any) -> dict[str, Any] | None:
    """The fields of an `evidence.ModelResponse`. None for a model that is large or slow, or refuses plain numbers."""
    if len(X) > _MOST_ROWS or X.size > _MOST_VALUES or has_own_code(model):
        return None
    random_state = np.random.get_state()
    try:
        with unobserved():
            start = time.process_time()
            model.predict(X[:_TRIAL_ROWS])
            if time.process_time() - start > _TRIAL_SECONDS:
                return None
            has_regions = X.shape[1] == 2 and isinstance(model, ClassifierMixin) and np.isfinite(X).all()
            return {
                "predicted": labels_of(model.predict(X)),
                "regions": labels_of(model.predict(_grid_over(X))) if has_regions else [],
                "importances": np.ravel(getattr(model, "feature_importances_", [])).tolist(),
            }
    except Exception:  # The report then does without.
        return None
    finally:
        np.random.set_state(random_state)


def has_own_code(model: Any) -> bool:
    """Its functions, classes and generators may count their calls, print, or move on."""
    settings = [model, *model.get_params(deep=True).values(), *filter(callable, vars(model).values())]
    modules = {getattr(setting, "__module__", "") for setting in settings}
    return "__main__" in modules or any(isinstance(setting, np.random.RandomState) for setting in settings)


def _grid_over(X: Any) -> Any:
    across, up = np.meshgrid(*(np.linspace(column.min(), column.max(), _GRID) for column in X.T))
    return np.column_stack([across.ravel(), up.ravel()])
