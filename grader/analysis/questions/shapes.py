"""Whether two series of plots show the same data, however each is drawn."""

import itertools
from collections.abc import Sequence

import numpy as np

from grader.analysis.datasets.dataset import Floats
from grader.analysis.questions.metrics import CLOUDS, CURVES
from grader.evidence import Series

_FEW_POINTS = 40
"""Up to this many, a series is a list of values. Its other axis may then be a logarithm, a name or a position."""
_MOST_LEFT_OUT = 0.06
_OF_THE_RANGE = 0.02
_QUANTILES = np.linspace(0, 1, 11)


def shows_the_same(own: Series, wanted: Series, tolerance: float = 1e-3) -> bool:
    if wanted.kind == "histogram":
        return own.kind == "histogram" and _is_the_same_distribution(own, wanted)
    if wanted.kind == "other" or own.kind in ("other", "histogram"):
        return False
    if wanted.kind in ("bars", "matrix") or len(wanted.y) <= _FEW_POINTS:
        is_paired = wanted.kind != "dots" or own.kind != "dots" or _is_the_same_cloud(own, wanted)
        sides = [own.y] if np.allclose(np.diff(own.x, 2), 0) else [own.y, own.x]  # Positions hold every whole number.
        if any(_has_the_values(side, wanted, tolerance) for side in sides) and is_paired:
            return True
    if wanted.kind in ("bars", "matrix") or own.kind in ("bars", "matrix"):
        return False
    if "dots" in (own.kind, wanted.kind) and _is_the_same_cloud(own, wanted):
        return True
    is_a_line = wanted.kind == "line" and len(wanted.y) > 2
    return is_a_line and (_has_its_heights_in_turn(own, wanted) or _is_the_same_curve(own, wanted))


def draws(series: Series, name: str, values: Sequence[float]) -> bool:
    """Whether it draws a result. A single number is one of its points."""
    if name not in (*CURVES, *CLOUDS):
        heights = np.abs([*series.y, *(series.x if series.kind == "dots" else ())])
        found = np.isclose(np.abs(values)[:, None], heights, 1e-6, 0) | np.isclose(
            100 * np.abs(values)[:, None], heights, 1e-6, 0
        )
        is_a_list = series.kind in ("line", "dots", "bars", "matrix") and 0 < len(heights) <= 2500
        return is_a_list and bool(found.any(axis=1).all() or found.any(axis=0).all())
    x, y = np.reshape(values, (2, -1))
    if name in CURVES:
        return series.kind in ("line", "dots") and _is_the_same_curve(series, Series(kind="line", x=list(x), y=list(y)))
    correlation = float(np.corrcoef(x, y)[0, 1]) if x.std() and y.std() else 0
    cloud = Series(kind="dots", x=list(x), y=list(y), size=len(x), correlation=correlation)
    return series.kind == "dots" and _is_the_same_cloud(series, cloud)


def _has_the_values(side: Sequence[float], wanted: Series, tolerance: float) -> bool:
    """In any order and among others, also as shares of their total or in per cent. Bars of no height draw nothing."""
    goal, own = np.abs(wanted.y), np.abs(side)
    goal = goal[goal > 0]
    if wanted.kind == "matrix" and (goal < 1 - 1e-9).any():  # The diagonal of correlations is often masked.
        goal = goal[~np.isclose(goal, 1)]
    if not len(goal) or not own.any():
        return False
    if wanted.kind == "dots" and len(wanted.y) != len(side):
        return False
    if len(own) > 4 * len(goal):  # A long curve passes near any value.
        tolerance = min(tolerance, 1e-6)
    scales = (1, 100, 0.01, own.sum() / goal.sum() if np.count_nonzero(own) == len(goal) > 1 else 1)
    return any(np.isclose(goal[:, None] * scale, own, tolerance, 0).any(axis=1).all() for scale in scales)


def _has_its_heights_in_turn(own: Series, wanted: Series) -> bool:
    """A long series may run over dates, day numbers or positions, and may start a few rows later."""
    steps, others = (set(itertools.pairwise(f"{y:.7g}" for y in series.y)) for series in (wanted, own))
    return len(steps) > _FEW_POINTS and len(steps & others) >= 0.9 * max(len(steps), len(others))


def _is_the_same_distribution(own: Series, wanted: Series) -> bool:
    """With any bins: at each edge of one, the share of rows below it must fit between two edges of the other."""
    totals, shares = [], []
    for series in (own, wanted):
        heights, widths = np.array(series.y), np.diff(series.x)
        if len(widths) != len(heights) or not heights.sum():
            return False
        is_counted = bool((heights % 1 == 0).all())
        masses = heights if is_counted else heights * widths
        totals += [heights.sum()] * is_counted
        shares.append((np.array(series.x), np.r_[0, np.cumsum(masses)] / masses.sum()))
    left_out = abs(totals[0] - totals[1]) / max(totals) if len(totals) == 2 else 0
    fewer, more = (own, wanted) if left_out and totals[0] < totals[1] else (wanted, own)
    is_narrower = fewer.x[0] > more.x[0] or fewer.x[-1] < more.x[-1]  # Bins that are typed in may leave out the ends.
    if left_out > (_MOST_LEFT_OUT if is_narrower else 0):
        return False
    for (edges, below), (other_edges, other_below) in (shares, shares[::-1]):
        margin = 1e-6 * (np.ptp(edges) or 1)
        least = np.r_[0, other_below][np.searchsorted(other_edges, edges - margin, "right")]
        most = np.r_[other_below, 1][np.searchsorted(other_edges, edges + margin)]
        if ((below < least - 0.011 - left_out) | (below > most + 0.011 + left_out)).any():
            return False
    return True


def _is_the_same_cloud(own: Series, wanted: Series) -> bool:
    """In any units, with either axis across, and with any signs, as principal components have."""
    if own.size != wanted.size or own.size < 3:
        return False
    if abs(abs(own.correlation) - abs(wanted.correlation)) > 0.005 and own.kind == wanted.kind:
        return False
    (x, y), (across, up) = ([_profile(side) for side in (series.x, series.y)] for series in (own, wanted))

    def is_alike(one: Floats, other: Floats) -> bool:
        return any(np.abs(side - other).max() <= 0.005 for side in (one, 1 - one[::-1]))

    return (is_alike(x, across) and is_alike(y, up)) or (is_alike(x, up) and is_alike(y, across))


def _profile(values: Sequence[float]) -> Floats:
    quantiles: Floats = np.quantile(values, _QUANTILES)
    return (quantiles - quantiles[0]) / (np.ptp(quantiles) or 1)  # type: ignore[no-any-return]


def _is_the_same_curve(own: Series, wanted: Series) -> bool:
    """Each lies along the other where both are drawn, so the number of points is free."""
    one, other = (np.column_stack([series.x, series.y]) for series in (own, wanted))
    low, high = max(one[:, 0].min(), other[:, 0].min()), min(one[:, 0].max(), other[:, 0].max())
    size = np.ptp(other, axis=0)
    if len(one) < 2 or not size.all() or high - low < 0.8 * size[0]:
        return False
    for points, line in ((one, other), (other, one)):
        inside = points[(points[:, 0] >= low) & (points[:, 0] <= high)]
        distances = _distances(inside[:: 1 + len(inside) // 200] / size, line / size)
        if len(distances) and np.quantile(distances, 0.95) > _OF_THE_RANGE / (2 if len(other) <= _FEW_POINTS else 1):
            return False
    return True


def _distances(points: Floats, line: Floats) -> Floats:
    start, along = line[:-1], np.diff(line, axis=0)
    offsets = points[:, None] - start
    shares = np.clip((offsets * along).sum(axis=2) / np.maximum((along**2).sum(axis=1), 1e-30), 0, 1)
    distances: Floats = np.linalg.norm(offsets - shares[..., None] * along, axis=2).min(axis=1, initial=np.inf)
    return distances
