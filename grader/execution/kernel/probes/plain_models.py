"""Reads a live model, and the arrays that it is given, as plain data."""

import functools
import hashlib
import inspect
import math
import zlib
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import ClassifierMixin, RegressorMixin, is_classifier
from sklearn.pipeline import Pipeline
from sklearn.tree import BaseDecisionTree, DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

_TREE_DEFAULTS = DecisionTreeClassifier().get_params()
KNOWN_TREE_SETTINGS = {
    "criterion", "splitter", "max_depth", "min_samples_split", "min_samples_leaf", "min_weight_fraction_leaf",
    "max_features", "max_leaf_nodes", "min_impurity_decrease", "class_weight", "ccp_alpha", "monotonic_cst",
}  # fmt: skip
"""Those of `evidence.Settings`, which is too slow to import here."""
_WRAPPERS = {
    "TransformedTargetRegressor": "regressor",
    "OneVsRestClassifier": "estimator",
    "OneVsOneClassifier": "estimator",
    "CalibratedClassifierCV": "estimator",
}
_LEARNED_VALUES = 2000
_LONGEST_TEXT = 80
_WORD_CODES = 100_003


@functools.lru_cache(maxsize=4096, typed=True)
def label_text(value: Any) -> str:
    if isinstance(value, bool | int | float | np.number | np.bool_):
        number = float(value)
        return str(int(number)) if number.is_integer() else repr(number)
    return str(value)[:_LONGEST_TEXT].replace("|", "/")


def labels_of(values: Any) -> list[str]:
    array = np.asarray(values)
    if array.ndim == 1:
        return list(map(label_text, array.tolist()))
    return ["|".join(map(label_text, row)) for row in array.reshape(len(array), -1).tolist()]


def as_numbers(X: Any) -> Any:
    try:
        values = X.astype(float) if isinstance(X, pd.DataFrame) else X.toarray() if sparse.issparse(X) else X
        numbers = np.array(values, dtype=float)
    except (ValueError, TypeError):  # Some models, such as DummyClassifier, take words.
        columns = (column for _, column in pd.DataFrame(X).infer_objects().items())
        numbers = np.array([_coded(column) for column in columns], dtype=float).T
    return numbers.reshape(len(numbers), -1)


def _coded(column: "pd.Series[Any]") -> Any:
    """A word gets the same number in every table."""
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(dtype=float, na_value=np.nan)
    return [np.nan if pd.isna(word) else zlib.crc32(ascii(word).encode()) % _WORD_CODES for word in column]


def problem_of(model: Any) -> str:
    if isinstance(model, ClassifierMixin):
        return "classification"
    return "regression" if isinstance(model, RegressorMixin) else "clustering"


def final_model(estimator: Any) -> Any:
    """A search or a pipeline counts as the model inside it."""
    inner = vars(estimator).get("best_estimator_", estimator)
    while isinstance(inner, Pipeline):
        inner = vars(inner.steps[-1][1]).get("best_estimator_", inner.steps[-1][1])
    return inner


def model_fields(model: Any) -> dict[str, Any]:
    """The fields of an `evidence.Fit` that say what the estimator is, and what it learned."""
    inside = getattr(model, _WRAPPERS.get(type(model).__name__, ""), None)
    layers = [model] if inside is None else [final_model(inside), model]
    settings: dict[str, Any] = {}
    defaults: dict[str, Any] = {}
    for layer in layers:
        # A student's subclass may name other arguments than the library's class does.
        own = _defaults(_library_classes(layer)[0])
        settings |= {name: plain(getattr(layer, name, None)) for name in [*own, *layer.get_params(deep=False)]}
        defaults |= own
    return {
        "estimator": type(model).__name__,
        "module": _library_classes(model)[0].__module__,
        "problem": problem_of(model),
        "kinds": [kind.__name__ for kind in _library_classes(model)],
        "wraps": [kind.__name__ for layer in layers[:-1] for kind in _library_classes(layer)],
        "settings": settings,
        "changed": [name for name, value in settings.items() if value != defaults.get(name)],
        "learned": {} if isinstance(model, BaseDecisionTree) else _learned(model),
    }


def _library_classes(model: Any) -> list[type]:
    return [kind for kind in type(model).__mro__ if kind.__module__ != "__main__"]


@functools.cache
def _defaults(kind: type) -> dict[str, Any]:
    parameters = inspect.signature(kind).parameters.values()
    named = (parameter for parameter in parameters if parameter.default is not parameter.empty)
    return {parameter.name: plain(parameter.default) for parameter in named}


def _learned(model: Any) -> dict[str, Any]:
    """The smallest first, as long as there is room."""
    public = (name for name in vars(model) if name.endswith("_") and not name.startswith("_") and name != "labels_")
    arrays = {
        name: np.asarray(value)
        for name in public
        if isinstance(value := vars(model)[name], np.ndarray | np.number | int | float)
    }
    learned, room = {}, _LEARNED_VALUES
    for name, array in sorted(arrays.items(), key=lambda pair: pair[1].size):
        if array.dtype.kind in "fiu" and 0 < array.size <= room:
            learned[name], room = array_fields(array), room - array.size
    return learned


def array_fields(array: Any) -> dict[str, Any]:
    return {"shape": np.shape(array), "values": np.ravel(array).astype(float).tolist()}


def plain(value: Any) -> Any:
    """A setting as JSON can hold it."""
    if isinstance(value, np.generic | np.ndarray):
        return plain(value.tolist())
    if isinstance(value, list | tuple):
        return [plain(item) for item in value[:_LEARNED_VALUES]]
    if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if hasattr(value, "get_params") and not isinstance(value, type):
        return type(value).__name__
    return str(getattr(value, "__name__", value)).partition(" at 0x")[0][:_LONGEST_TEXT]


def tree_digest(model: Any) -> bytes:
    if not isinstance(model, BaseDecisionTree):
        return b""
    tree = model.tree_
    parts = (tree.children_left, tree.children_right, tree.feature, tree.threshold, tree.n_node_samples, tree.value)
    return hashlib.sha256(b"".join(part.tobytes() for part in parts)).digest()


def tree_fields(model: Any, y: Any, sample_weight: Any, splitter_seed: int | None = None) -> dict[str, Any]:
    # `get_params` would give a subclass's own arguments instead.
    settings = {name: plain(getattr(model, name, default)) for name, default in _TREE_DEFAULTS.items()}
    seeded = settings.pop("random_state") is not None
    # A setting of a later scikit-learn changes nothing at its default. Otherwise the tree is refused, and pending.
    settings = {
        name: value for name, value in settings.items() if name in KNOWN_TREE_SETTINGS or value != _TREE_DEFAULTS[name]
    }
    weights = None if sample_weight is None else np.broadcast_to(np.asarray(sample_weight, float), len(y))
    if settings.get("class_weight") is not None:
        settings["class_weight"] = str(settings["class_weight"])
        by_class = compute_sample_weight(model.class_weight, np.asarray(y).reshape(len(y), -1))
        weights = by_class if weights is None else by_class * weights
    classes = None
    if is_classifier(model):
        classes = [labels_of(output) for output in (model.classes_ if model.n_outputs_ > 1 else [model.classes_])]
    return {
        "settings": settings,
        "seeded": seeded,
        "classes": classes,
        "weights": None if weights is None else weights.tolist(),
        "splitter_seed": splitter_seed,
    }


def tree_nodes(model: Any) -> list[dict[str, Any]]:
    tree = model.tree_
    columns = {
        "left": tree.children_left,
        "right": tree.children_right,
        "feature": tree.feature,
        "threshold": tree.threshold,
        "missing_go_left": tree.missing_go_to_left.astype(bool),
        "samples": tree.n_node_samples,
        "value": tree.value,
    }
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]
