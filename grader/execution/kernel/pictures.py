"""Makes the PNG below a cell from one drawing of the figure, where IPython and matplotlib draw it three times."""

import base64
from collections.abc import Callable
from typing import Any

import matplotlib
import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import print_figure
from matplotlib import pyplot
from matplotlib.artist import Artist
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from grader.execution.kernel.hooks import observed
from grader.execution.kernel.tree_nodes import quick_nodes
from grader.execution.standins.plain_png import png_of

_MARGIN_INCHES = 0.1


def install(shell: InteractiveShell) -> None:
    """A notebook that sets the format itself, say to "retina" or "svg", gets IPython's own way back."""
    assert shell.display_formatter
    shell.display_formatter.formatters["image/png"].for_type(Figure, as_png)
    # Otherwise pyplot redraws each open figure after every cell, for a window that is not there.
    pyplot.uninstall_repl_displayhook()


def observe_figures(observer: Callable[[Figure], None]) -> None:
    """Has it called after each figure that is shown or saved."""

    def look(call: dict[str, Any], result: Any) -> None:
        if result is not False:
            observer(call["self"].figure)

    for owner, name in ((FigureCanvasBase, "print_figure"), (_Picture, "draw")):
        setattr(owner, name, observed(getattr(owner, name), look, hides_inner_calls=False))


def as_png(figure: Figure) -> str | None:
    """In base64. None for an empty figure."""
    is_ordinary = figure.axes and figure.get_frameon() and not matplotlib.rcParams["savefig.transparent"]
    if is_ordinary and isinstance(figure.canvas, FigureCanvasAgg) and (picture := _Picture(figure.canvas)).draw():
        return base64.b64encode(picture.png()).decode()
    usual: str | None = print_figure(figure, base64=True)
    return usual


class _Picture:
    """The whole canvas is drawn, and then cut to what is on it."""

    def __init__(self, canvas: FigureCanvasAgg) -> None:
        self.figure, self._canvas = canvas.figure, canvas
        self._used = Bbox.null()

    def draw(self) -> bool:
        """False if something sticks out of the canvas, such as a legend, so that it takes a larger one."""
        with quick_nodes(self.figure):
            self._canvas.draw()  # type: ignore[no-untyped-call]
        self._used = _used_area(self.figure, self._canvas.renderer)
        whole = self.figure.bbox.padded(1)
        return bool(whole.contains(*self._used.min) and whole.contains(*self._used.max))

    def png(self) -> bytes:
        pixels = np.asarray(self._canvas.renderer.buffer_rgba())
        area = self._used.padded(_MARGIN_INCHES * self.figure.dpi)
        left, bottom, right, top = (max(0, round(edge)) for edge in area.extents)
        used = pixels[::-1][bottom:top, left:right][::-1]  # A figure counts its rows from the bottom.
        return png_of(used.shape[1], [row.data for row in used])


def _used_area(figure: Figure, renderer: Any) -> Bbox:
    """In pixels."""
    frames = figure.get_tightbbox(renderer, bbox_extra_artists=[]).transformed(figure.dpi_scale_trans)
    artists = (artist for artist in figure.get_default_bbox_extra_artists() if artist not in figure.axes)
    areas = (area for artist in artists if (area := _area_of(artist, renderer)) is not None)
    return Bbox.union([frames, *(area for area in areas if np.isfinite(area.size).all() and any(area.size))])


def _area_of(artist: Artist, renderer: Any) -> Bbox | None:
    # Measuring a tree's node would work out its arrow again, which only leads to another node.
    if isinstance(artist, Annotation) and artist.xycoords == "axes fraction" and (box := artist.get_bbox_patch()):
        corners = box.get_verts()
        return Bbox([np.min(corners, axis=0), np.max(corners, axis=0)])
    return artist.get_tightbbox(renderer)
