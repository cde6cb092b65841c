"""Records where the notebook draws lines and dots, in the data's coordinates. No pixel is read."""

from collections import Counter
from typing import Any

import numpy as np
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.collections import PathCollection

from grader.execution.kernel.hooks import observed
from grader.execution.kernel.recorder import Recorder

_MOST_POINTS = 200
_MOST_MARKS = 30
_MOST_VALUES = 200_000


class PlotProbe:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self._values = 0

    def install(self) -> None:
        canvas: Any = FigureCanvasBase
        canvas.print_figure = observed(canvas.print_figure, self._figure, hides_inner_calls=False)

    def _figure(self, call: dict[str, Any], result: Any) -> None:
        for axes in (axes for axes in call["self"].figure.axes if axes.name == "rectilinear"):
            lines: list[dict[str, Any]] = []
            dots: list[dict[str, Any]] = []
            for line in axes.lines[-_MOST_MARKS:]:
                if points := _points(_coordinates(line, axes)):
                    (dots if line.get_linestyle() == "None" else lines).append(points)
            # Before any fit, dots can show nothing of a model, and a look at the data may draw very many.
            scatters = [marks for marks in axes.collections if isinstance(marks, PathCollection)]
            for marks in scatters[-_MOST_MARKS:] if self.recorder.has_fits else ():
                if points := _points(marks.get_offsets()):
                    dots.append(points | {"group_sizes": _group_sizes(marks)})
            self._values += sum(2 * len(points["x"]) for points in (*lines, *dots))
            if self._values > _MOST_VALUES:
                self.recorder.channel.note("plots-capped")
            elif lines or dots:
                self.recorder.channel.send("plot", title=axes.get_title()[:200], lines=lines, dots=dots)


def _coordinates(line: Any, axes: Any) -> Any:
    """`axline` and `axhline` give theirs relative to the frame."""
    if line.get_transform() is axes.transData:
        return line.get_xydata()
    return axes.transData.inverted().transform(line.get_transform().transform(line.get_xydata()))


def _points(pairs: Any) -> dict[str, Any] | None:
    points = np.array(pairs, float)
    points = points[np.isfinite(points).all(axis=1)]
    if not len(points):
        return None
    x, y = points[:: -(-len(points) // _MOST_POINTS)].T
    return {"x": x.tolist(), "y": y.tolist(), "group_sizes": [len(points)]}


def _group_sizes(marks: Any) -> list[int]:
    colours, count = marks.get_facecolors(), len(marks.get_offsets())
    sizes = Counter(map(tuple, colours.tolist())).values() if len(colours) == count else [count]
    return sorted(sizes, reverse=True)[:_MOST_MARKS]
