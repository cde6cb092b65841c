"""Every use of a library's private API. `pyproject.toml` bounds each library, and each use has a test.

Nothing here is imported before it is used, since the notebook's process loads its libraries in a fixed order.
"""

import contextlib
import functools
from collections.abc import Callable, Iterator, Mapping
from typing import Any

INNER_WORK = ("sklearn.model_selection._validation",)
"""scikit-learn 1.6 to 1.7: the module whose frames show that a fit or a score belongs to a cross-validation."""


def search_base() -> Any:
    """scikit-learn 1.6 to 1.7: the class from which every hyperparameter search inherits `fit`."""
    from sklearn.model_selection._search import BaseSearchCV

    return BaseSearchCV


def mixture_base() -> Any:
    """scikit-learn 1.6 to 1.7: the base class of mixtures, which have no public mixin."""
    from sklearn.mixture._base import BaseMixture

    return BaseMixture


def replace_in_scorers(replacements: Mapping[Any, Any]) -> None:
    """scikit-learn 1.6 to 1.7: the scorers that `get_scorer` copies took their metric functions on import."""
    from sklearn.metrics._scorer import _SCORERS

    for scorer in _SCORERS.values():
        scorer._score_func = replacements.get(scorer._score_func, scorer._score_func)


def method_holder(owner: type, name: str) -> tuple[Any, str]:
    """scikit-learn 1.6 to 1.7: a method that only some settings offer lives inside a descriptor, as its `fn`."""
    method = vars(owner).get(name)
    return (method, "fn") if hasattr(method, "fn") else (owner, name)


@contextlib.contextmanager
def as_if_saving(canvas: Any) -> Iterator[None]:
    """Matplotlib 3.10: a canvas leaves animated artists out, unless it is being saved."""
    canvas._is_saving = True
    try:
        yield
    finally:
        canvas._is_saving = False


@contextlib.contextmanager
def layout_cached(text: Any) -> Iterator[None]:
    """Matplotlib 3.10: a text works out its layout several times in one drawing."""
    text._get_layout = functools.cache(text._get_layout)
    try:
        yield
    finally:
        del text._get_layout


def finish_display(hook: Any) -> None:
    """IPython 7.34 to 9: ends a display hook's work without the line break that its own method prints."""
    hook._is_active = False


def keep_no_tracebacks(shell: Any) -> None:
    """IPython 9 colours each error's traceback for its history, which takes longer than a whole small notebook."""
    shell._format_exception_for_storage = lambda error: {}


def seed_unseeded_generators(random_bits: Callable[[int], int]) -> None:
    """NumPy 2.0 to 2.3: a generator without a seed, such as `default_rng()`, takes its entropy from this function."""
    import numpy as np

    np.random.bit_generator.randbits = random_bits  # type: ignore[attr-defined]
