"""Records what the notebook asks of scikit-learn's models: fits, predictions, drawings and splits."""

import functools
import inspect
from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np
from sklearn import model_selection, tree
from sklearn.base import BaseEstimator, ClassifierMixin, ClusterMixin, RegressorMixin

from grader.execution.kernel import compat
from grader.execution.kernel.probes.hooks import guarded, observed, replace_everywhere
from grader.execution.kernel.probes.recorder import Recorder
from grader.execution.kernel.provenance.rows import length

BaseMixture = compat.mixture_base()
_MODELS = ClassifierMixin | RegressorMixin | ClusterMixin | BaseMixture


class ModelProbe:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self._chance_before_fit = self._is_fitting = False
        self._random_state_before_fit: Any = None
        self._scratch_generator = np.random.RandomState(0)
        self._drawings: set[str] = set()
        self.inner_fits: list[tuple[Any, ...]] | None = None
        """Where a cross-validation wants the arguments of the last fit that the library makes for it."""
        self.latest_fold: Any = None

    def install(self) -> None:
        for model_class in _descendants(BaseEstimator):
            self._watch_class(model_class)
        self._watch_future_classes()
        # It grows a whole tree of its own, which is none of the notebook's.
        pruning = tree.BaseDecisionTree.cost_complexity_pruning_path
        tree.BaseDecisionTree.cost_complexity_pruning_path = observed(pruning, lambda call, path: None)
        for function in (tree.plot_tree, tree.export_graphviz, tree.export_text):
            replace_everywhere(function, observed(function, functools.partial(self._drawing, function.__name__)))
        split = model_selection.train_test_split
        replace_everywhere(split, observed(self._with_positions(split), lambda call, parts: self.recorder.split(parts)))
        model_selection.BaseCrossValidator.split = self._counting_folds(model_selection.BaseCrossValidator.split)

    def _watch_future_classes(self) -> None:
        def on_new_class(model_class: Any, /, **options: Any) -> None:
            super(BaseEstimator, model_class).__init_subclass__(**options)
            self._watch_class(model_class)

        BaseEstimator.__init_subclass__ = classmethod(on_new_class)

    def _watch_class(self, model_class: type) -> None:
        # A student's own wrapper around a tree is looked through, like a Pipeline.
        if not issubclass(model_class, _MODELS):
            return
        for owner in (owner for owner in model_class.__mro__ if owner.__module__ != "__main__"):
            for name in ("fit", "fit_predict"):
                if _is_unwatched(method := vars(owner).get(name)):
                    setattr(owner, name, self._noting_chance(observed(method, self._fit)))
            for name, observer in (("predict", self._prediction), ("predict_proba", self._probabilities)):
                holder, attribute = compat.method_holder(owner, name)
                if _is_unwatched(function := vars(holder).get(attribute)):
                    setattr(holder, attribute, observed(function, observer))
            importances = vars(owner).get("feature_importances_")
            if isinstance(importances, property) and not hasattr(importances.fget, "is_observed"):
                getter = observed(importances.fget, self._importances)
                owner.feature_importances_ = importances.getter(getter)  # type: ignore[attr-defined]

    def _noting_chance(self, fit: Any) -> Any:
        """An unseeded tree draws random numbers itself; what matters is whether its data did."""

        @functools.wraps(fit)
        def wrapper(*args: Any, **options: Any) -> Any:
            is_outermost = not self._is_fitting  # A forest's trees are fitted inside its own fit.
            if is_outermost:
                self._chance_before_fit = self.recorder.randomness.used
                given = getattr(args[0], "random_state", None)
                generator = np.random if given is None else given
                self._random_state_before_fit = generator.get_state() if hasattr(generator, "get_state") else given
            self._is_fitting = True
            try:
                result = fit(*args, **options)
            finally:
                if is_outermost:
                    self._is_fitting = False
            if self.inner_fits is not None and is_outermost and isinstance(args[0], _MODELS):
                self.inner_fits[:] = [args]
            return result

        return wrapper

    def _fit(self, call: dict[str, Any], result: Any) -> None:
        model, X, y = list(call.values())[:3]
        if isinstance(model, ClusterMixin | BaseMixture):
            y = model.predict(X) if isinstance(model, BaseMixture) else getattr(model, "labels_", [])
            if len(y) != np.shape(X)[0]:  # It clusters the columns.
                return
        if isinstance(model, _MODELS):
            self.recorder.fit(model, X, y, call.get("sample_weight"), self._chance_before_fit, self._splitter_seed)

    def _splitter_seed(self) -> int:
        """Repeats the one draw that a tree's splitter makes."""
        generator, state = self._scratch_generator, self._random_state_before_fit
        if isinstance(state, Integral):
            generator.seed(int(state))
        else:
            generator.set_state(state)
        return int(generator.randint(0, np.iinfo(np.int32).max))

    def _prediction(self, call: dict[str, Any], predicted: Any) -> None:
        model, X = list(call.values())[:2]
        # Some regressors can return deviations beside their predictions.
        self.recorder.prediction(model, X, predicted[0] if isinstance(predicted, tuple) else predicted)

    def _importances(self, call: dict[str, Any], values: Any) -> None:
        self.recorder.importances(call["self"], values)

    def _probabilities(self, call: dict[str, Any], result: Any) -> None:
        """The likeliest class is taken as the answer."""
        model, X = list(call.values())[:2]
        if isinstance(model, tree.BaseDecisionTree):
            self.recorder.prediction(model, X, model.predict(X), result)
        elif isinstance(model, ClassifierMixin) and np.ndim(result) == 2 and np.ndim(model.classes_) == 1:
            likeliest = np.asarray(model.classes_)[np.argmax(result, axis=1)]
            self.recorder.prediction(model, X, likeliest, result)

    def _drawing(self, function: str, call: dict[str, Any], result: Any) -> None:
        fields: dict[str, Any] = {"fit": self.recorder.fit_id(call["decision_tree"]), "function": function}
        fields |= {names: _names(call[names]) for names in ("feature_names", "class_names")}
        if (key := repr((self.recorder.channel.cell, fields))) not in self._drawings:
            self._drawings.add(key)
            self.recorder.channel.send(
                "drawing",
                site=self.recorder.site(),
                **fields,
            )

    def _with_positions(self, split: Any) -> Any:
        """Splits the row numbers along with the data, which tells exactly where each row went."""

        @functools.wraps(split)
        def wrapper(*arrays: Any, **options: Any) -> Any:
            sizes = set(map(length, arrays))
            if len(sizes) != 1 or 0 in sizes:
                return split(*arrays, **options)
            *parts, train, test = split(*arrays, np.arange(sizes.pop()), **options)
            guarded(split.__name__, lambda: self.recorder.arguments.divided(arrays, parts, (train, test)))
            return parts

        return wrapper

    def _counting_folds(self, split: Any) -> Any:
        @functools.wraps(split)
        def wrapper(*args: Any, **options: Any) -> Iterator[Any]:
            self.recorder.open_folds += 1
            try:
                for fold in split(*args, **options):
                    self.latest_fold = fold[0]
                    yield fold
            finally:
                self.recorder.open_folds -= 1

        return wrapper


def _is_unwatched(method: Any) -> bool:
    return inspect.isfunction(method) and not hasattr(method, "is_observed")


def _descendants(base: type[Any]) -> Iterator[type]:
    for subclass in base.__subclasses__():
        yield subclass
        yield from _descendants(subclass)


def _names(names: Any) -> list[str] | None:
    if names is None or isinstance(names, bool):
        return None
    in_order = [names[position] for position in sorted(names)] if isinstance(names, dict) else names
    return [str(name)[:80] for name in list(in_order)[:1000]]
