"""Draws the nodes of `plot_tree` quickly.

matplotlib lays out each node's text three times, and treats its straight arrow as a curve.
"""

import contextlib
import math
from collections.abc import Iterator
from typing import Any, TypeGuard

import numpy as np
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.text import Annotation

from grader.execution.kernel import compat

_HALVINGS = 12


@contextlib.contextmanager
def quick_nodes(figure: Figure) -> Iterator[None]:
    """For one drawing. Afterwards the figure is as the notebook left it."""
    nodes: list[Any] = [text for axes in figure.axes for text in axes.texts if is_a_node(text)]
    with contextlib.ExitStack() as undoing:
        for node in nodes:
            if not node.get_wrap():
                undoing.enter_context(compat.layout_cached(node))
            if getattr(style := node.arrow_patch.get_connectionstyle(), "rad", None) == 0:
                node.arrow_patch.set_connectionstyle(_Straight(style))
                undoing.callback(node.arrow_patch.set_connectionstyle, style)
        yield


def is_a_node(artist: object) -> TypeGuard[Annotation]:
    """An annotation with the box, the arrow and the coordinates that `plot_tree` gives it."""
    if not isinstance(artist, Annotation) or artist.get_bbox_patch() is None or artist.xycoords != "axes fraction":
        return False
    arrow = artist.arrowprops or {}
    is_plain = arrow.keys() == {"arrowstyle", "edgecolor"} and arrow["arrowstyle"] == "<-"
    return is_plain and all(0 <= coordinate <= 1 for coordinate in artist.xy)


class _Straight:
    def __init__(self, usual: Any) -> None:
        self._usual = usual

    def __call__(self, start: Any, end: Any, **options: Any) -> Any:
        box, gaps = options["patchA"], (options["shrinkA"], options["shrinkB"])
        outline, border = box.get_transform().transform_path(box.get_path()), box.get_linewidth()
        inside, outside = np.asarray(start, float), np.asarray(end, float)
        for _ in range(_HALVINGS):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if outline.contains_point(middle, radius=border) else (inside, middle)
        if (length := math.dist(outside, end)) <= sum(gaps):  # The root's arrow, or boxes that overlap.
            return self._usual(start, end, **options)
        step = (end - outside) / length
        first, last = outside + gaps[0] * step, end - gaps[1] * step
        # Some arrow heads take only a curve.
        return Path([first, (first + last) / 2, last], [Path.MOVETO, Path.CURVE3, Path.CURVE3])
