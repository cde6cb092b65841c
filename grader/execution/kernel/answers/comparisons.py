"""Records the true values that the notebook holds predictions against, so that any metric can be worked out again."""

from collections import Counter
from typing import Any

import numpy as np

from grader.execution.kernel.probes.plain_models import labels_of
from grader.execution.kernel.probes.recorder import Recorder
from grader.execution.kernel.provenance.rows import Input, length
from grader.execution.kernel.provenance.sources import Provenance, Source, has, only, union
from grader.execution.kernel.provenance.tracer import Unit

_MOST_OF_A_PREDICTION = 4
_MOST_PROBABILITIES = 500_000


class Comparisons:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._counts: Counter[Any] = Counter()
        self._sent: set[tuple[Any, int]] = set()

    def look_at(self, unit: Unit, value: Any) -> None:
        """At an expression that read both sides, or a call such as `score` that made the predictions itself."""
        columns = [pair for pair in unit.inputs if _is_a_column(pair[0])]
        truths = [pair for pair in columns if not has(pair[1].sources, "prediction")]
        if not truths or unit.site.role in ("selection", "tuple"):
            return
        sides: list[Input] = [pair for pair in unit.inputs if length(pair[0]) and has(pair[1].sources, "prediction")]
        for side, provenance in [*sides, (None, Provenance(union(unit.results)))]:
            predictions = sorted(only(provenance.sources, "prediction"))
            for prediction in predictions[-1:] if side is not None else predictions:
                if self._counts[prediction.key] < _MOST_OF_A_PREDICTION:
                    self._compare(prediction, side, truths)

    def _compare(self, prediction: Source, side: Any, candidates: list[Input]) -> None:
        made = self._recorder.recent_predictions.get(prediction.key)
        if made is None:
            return
        labels = only(self._recorder.label_sources.get(prediction, frozenset()), "column")
        fitting = [
            truth
            for truth, one in candidates
            if len(truth) == made.size
            and (not labels or has(one.sources, "unknown") or not labels.isdisjoint(one.sources))
        ]
        if not fitting:
            return
        fields: dict[str, Any] = {"truth": labels_of(np.ravel(fitting[0]))}
        if _is_a_column(side) and len(side) == made.size and self._recorder.predictions.of(side) is None:
            is_a_probability = made.probabilities is not None and np.asarray(side).dtype.kind == "f"
            fields |= {} if is_a_probability else {"predicted": labels_of(np.ravel(side))}
        key = prediction.key, hash(tuple(label for labels in fields.values() for label in labels))
        if key in self._sent:
            return
        if made.probabilities is not None and np.size(made.probabilities) <= _MOST_PROBABILITIES:
            fields |= {"probabilities": np.transpose(made.probabilities).tolist(), "classes": labels_of(made.classes)}
        self._sent.add(key)
        self._counts[prediction.key] += 1
        if self._recorder.has_room():
            self._recorder.channel.send_aside("comparison", prediction=prediction.key, **fields)


def _is_a_column(value: Any) -> bool:
    if type(value) is list:
        return bool(length(value)) and np.isscalar(value[0])
    return bool(length(value)) and value.shape[1:] in ((), (1,))
