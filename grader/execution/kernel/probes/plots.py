"""Records where the notebook draws lines and dots, in the data's coordinates. No pixel is read."""

import math
from collections import Counter, defaultdict
from typing import Any

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba_array

from grader.execution.kernel.probes.recorder import Recorder
from grader.execution.kernel.shell.figures import observe_figures

_MOST_POINTS = 200
_MOST_MARKS = 30
_MOST_ARTISTS = 2000
_MOST_VALUES = 200_000


class PlotProbe:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self._values = 0

    def install(self) -> None:
        observe_figures(self._figure)

    def _figure(self, figure: Any) -> None:
        if any(axes.lines or axes.collections or axes.patches or (axes.images and axes.texts) for axes in figure.axes):
            self.recorder.channel.note("plotted")  # It shows data, and so is no picture of a tree from a file.
        for axes in (axes for axes in figure.axes if axes.name in ("rectilinear", "3d")):
            # In three dimensions the coordinates are projected, so only the sizes of the coloured groups mean anything.
            flat = axes.lines[-_MOST_ARTISTS:] if axes.name == "rectilinear" else []
            marks = [(line, _coordinates(line, axes)) for line in flat]
            joined = [pairs for line, pairs in marks if line.get_linestyle() != "None" and len(pairs) > 1]
            lines = list(filter(None, (_points(pairs, []) for pairs in joined[-_MOST_MARKS:])))
            # Before any fit, dots can show nothing of a model, and a look at the data may draw very many.
            dots = _dots(axes, marks)[-_MOST_MARKS:] if self.recorder.has_fits else []
            self._values += sum(2 * len(points["x"]) for points in (*lines, *dots))
            if self._values > _MOST_VALUES:
                self.recorder.channel.note("plots-capped")
            elif lines or dots:
                self.recorder.channel.send("plot", title=_words(axes), lines=lines, dots=dots)


def _coordinates(line: Any, axes: Any) -> Any:
    """`axline` and `axhline` give theirs relative to the frame."""
    if line.get_transform() is axes.transData:
        return line.get_xydata()
    return axes.transData.inverted().transform(line.get_transform().transform(line.get_xydata()))


def _words(axes: Any) -> str:
    legend = axes.get_legend()
    texts = [*axes.texts[:_MOST_MARKS], *(legend.get_texts() if legend else ())]
    words = [axes.figure.get_suptitle(), axes.get_title(), *(text.get_text() for text in texts)]
    return "\n".join(filter(None, words))[:500]


def _dots(axes: Any, lines: list[tuple[Any, Any]]) -> list[dict[str, Any]]:
    """Dots that a loop draws one by one are gathered by their colour."""
    drawn = [
        (pairs, to_rgba_array(line.get_color()))
        for line, pairs in lines
        if line.get_linestyle() == "None" or len(pairs) == 1
    ]
    scatters = [marks for marks in axes.collections if isinstance(marks, PathCollection)]
    drawn += [(marks.get_offsets(), np.asarray(marks.get_facecolor())) for marks in scatters[-_MOST_ARTISTS:]]
    found, singles = [], defaultdict(list)
    for pairs, colours in drawn:
        if len(pairs) == 1:
            singles[colours.tobytes()].append(pairs[0])
        else:
            sizes = (
                Counter(map(tuple, colours[:, :3].tolist())).values() if len(colours) == len(pairs) else [len(pairs)]
            )
            found.append(_points(pairs, sorted(sizes, reverse=True)[:_MOST_MARKS]))
    found += [_points(pairs, [len(pairs)]) for pairs in singles.values()]
    return list(filter(None, found))


def _points(pairs: Any, group_sizes: list[int]) -> dict[str, Any] | None:
    points = np.array(pairs, float).reshape(-1, 2)
    points = points[np.isfinite(points).all(axis=1)]
    if not len(points):
        return None
    x, y = points[:: math.ceil(len(points) / _MOST_POINTS)].T
    return {"x": x.tolist(), "y": y.tolist(), "group_sizes": group_sizes}
