"""Converts between a model's numbers and the data's own units."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from grader.analysis.datasets.dataset import Floats
from grader.analysis.datasets.encodings import Encoding
from grader.analysis.datasets.matching import Match

_Curve = Callable[[Floats], Floats]
_CURVES: tuple[tuple[_Curve, _Curve], ...] = (
    (np.positive, np.positive), (np.log, np.exp), (np.log1p, np.expm1), (np.sqrt, np.square),
)  # fmt: skip


@dataclass(frozen=True)
class Scale:
    """A logarithm or a root, if any, and then a line."""

    curve: _Curve = np.positive
    inverse: _Curve = np.positive
    slope: float = 1
    intercept: float = 0

    def encoded(self, values: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self.slope * self.curve(values) + self.intercept

    def decoded(self, values: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self.inverse((values - self.intercept) / self.slope)


def scale_of(encoding: Encoding | None) -> Scale | None:
    """None for bins, codes of words and anything else that cannot be undone."""
    if encoding is None or encoding.attribute.levels:
        return None
    if encoding.line:
        return Scale(slope=encoding.line[0], intercept=encoding.line[1])
    for curve, inverse in _CURVES:
        curved = Scale(curve).encoded(encoding.source)
        if np.isfinite(curved).all():
            slope = np.ptp(encoding.encoded) / np.ptp(curved) * np.sign(encoding.encoded[-1] - encoding.encoded[0])
            scale = Scale(curve, inverse, float(slope), float(encoding.encoded[0] - slope * curved[0]))
            if np.allclose(scale.encoded(encoding.source), encoding.encoded, atol=1e-5 * np.ptp(encoding.encoded)):
                return scale
    return None


def in_own_units(data: Match, X: Floats) -> Floats:
    """Rows such as a model's centres, with each column that can be decoded in its attribute's unit."""
    scales = (scale_of(encoding) or Scale() for encoding in data.encodings)
    return np.column_stack([scale.decoded(column) for scale, column in zip(scales, X.T, strict=True)])
