"""Metrics from true and predicted labels, by the standard definitions."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

RATES = ("precision", "recall", "f1")
Matrix = list[list[int]]
Value = float | Matrix


@dataclass(frozen=True)
class Confusion:
    counts: Counter[tuple[str, str]]
    """Rows by true and predicted label."""

    @classmethod
    def of(cls, truth: Sequence[str], predicted: Sequence[str]) -> "Confusion":
        return cls(Counter(zip(truth, predicted, strict=True)))

    @property
    def labels(self) -> list[str]:
        return sorted({label for pair in self.counts for label in pair})

    @property
    def accuracy(self) -> float:
        return sum(self.counts[label, label] for label in self.labels) / self.counts.total()

    def value(self, name: str, order: Sequence[str]) -> Value:
        """A metric as it is usually meant: for the last of two classes, or averaged over more."""
        if name == "confusion_matrix":
            return self.matrix(order)
        if name == "accuracy":
            return self.accuracy
        return self.rate(name, order[-1]) if len(order) <= 2 else self.average(name, "macro")

    def matrix(self, order: Sequence[str]) -> Matrix:
        return [[self.counts[true, predicted] for predicted in order] for true in order]

    def rate(self, name: str, positive: str) -> float:
        hits, actual = self.counts[positive, positive], self._actual(positive)
        claimed = sum(count for (_, predicted), count in self.counts.items() if predicted == positive)
        whole = {"precision": claimed, "recall": actual, "f1": (claimed + actual) / 2}[name]
        return hits / whole if whole else 0.0

    def average(self, name: str, kind: str) -> float:
        if kind == "micro":
            return self.accuracy
        weights = {label: self._actual(label) if kind == "weighted" else 1 for label in self.labels}
        return sum(self.rate(name, label) * weight for label, weight in weights.items()) / sum(weights.values())

    def swapped(self) -> "Confusion":
        return Confusion(Counter({(predicted, true): count for (true, predicted), count in self.counts.items()}))

    def renamed(self, meant: Mapping[str, str], negative: str, positive: str) -> "Confusion":
        """The counts of someone who gives each name in `meant` to another cell."""
        cells = {
            "TN": (negative, negative), "FP": (negative, positive),
            "FN": (positive, negative), "TP": (positive, positive),
        }  # fmt: skip
        return Confusion(Counter({pair: self.counts[cells[meant.get(name, name)]] for name, pair in cells.items()}))

    def _actual(self, label: str) -> int:
        return sum(count for (true, _), count in self.counts.items() if true == label)
