"""Makes the PNG below a cell from one drawing of the figure, where IPython and matplotlib draw it three times."""

import base64
import contextlib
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
from matplotlib.transforms import Bbox

from grader.execution.kernel import compat
from grader.execution.kernel.probes.hooks import observed
from grader.execution.kernel.shell.tree_nodes import is_a_node, quick_nodes
from grader.execution.standins.plain_png import png_of

_MARGIN_INCHES = 0.1
_ROOM_FOR_QUICK_PICTURES = 600_000
_MOST_PIXELS = 8_000_000
"""A larger figure is drawn more coarsely. Colab has the memory for any size, and a report no use for it."""


def install(shell: InteractiveShell) -> None:
    """A notebook that sets the format itself, say to "retina" or "svg", gets IPython's own way back."""
    assert shell.display_formatter
    shell.display_formatter.formatters["image/png"].for_type(Figure, Pictures())
    # Otherwise pyplot redraws each open figure after every cell, for a window that is not there.
    pyplot.uninstall_repl_displayhook()


def make_no_pictures(shell: InteractiveShell) -> None:
    """For a run that no report shows. Observers still see each figure, and one pixel stands for its picture."""

    def pixel(figure: Figure) -> str | None:
        _Picture(figure.canvas).skip()  # type: ignore[arg-type]
        return base64.b64encode(png_of(1, [bytes(4)])).decode() if figure.axes or figure.lines else None

    assert shell.display_formatter
    shell.display_formatter.formatters["image/png"].for_type(Figure, pixel)


def observe_figures(observer: Callable[[Figure], None]) -> None:
    """Has it called after each figure that is shown or saved."""

    def look(call: dict[str, Any], result: Any) -> None:
        if result is not False:
            observer(call["self"].figure)

    for owner, name in ((FigureCanvasBase, "print_figure"), (_Picture, "draw"), (_Picture, "skip")):
        setattr(owner, name, observed(getattr(owner, name), look, hides_inner_calls=False))


class Pictures:
    """Quick pictures are larger. They have little room, so that they do not crowd later ones out of the report."""

    def __init__(self) -> None:
        self._room = _ROOM_FOR_QUICK_PICTURES

    def __call__(self, figure: Figure) -> str | None:
        """The PNG in base64. None for an empty figure."""
        if (pixels := figure.bbox.width * figure.bbox.height) > _MOST_PIXELS:
            figure.set_dpi(figure.dpi * (_MOST_PIXELS / pixels) ** 0.5)
        if self._room > 0 and (png := _quick_png(figure)):
            self._room -= len(png)
            if self._room > 0:
                return base64.b64encode(png).decode()
        usual: str | None = print_figure(figure, base64=True)
        return usual


def _quick_png(figure: Figure) -> bytes | None:
    """None for a figure that needs IPython's way. Only an error that it meets there too is the notebook's."""
    settings = matplotlib.rcParams
    is_ordinary = settings["savefig.pad_inches"] == _MARGIN_INCHES and not settings["savefig.transparent"]
    if is_ordinary and figure.axes and figure.get_frameon() and isinstance(figure.canvas, FigureCanvasAgg):
        with contextlib.suppress(Exception):
            if (picture := _Picture(figure.canvas)).draw():
                return picture.png()
    return None


class _Picture:
    """The whole canvas is drawn, and then cut to what is on it."""

    def __init__(self, canvas: FigureCanvasAgg) -> None:
        self.figure, self._canvas = canvas.figure, canvas
        self._used = Bbox.null()

    def draw(self) -> bool:
        """False if something sticks out of the canvas, such as a legend, so that it takes a larger one."""
        with compat.as_if_saving(self._canvas), quick_nodes(self.figure):
            self._canvas.draw()  # type: ignore[no-untyped-call]
        self._used = _used_area(self.figure, self._canvas.renderer)
        whole = self.figure.bbox.padded(1)
        return bool(whole.contains(*self._used.min) and whole.contains(*self._used.max))

    def skip(self) -> None:
        """Stands in for `draw`, so that observers are called."""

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
    if is_a_node(artist) and (box := artist.get_bbox_patch()):
        corners = box.get_verts()
        return Bbox([np.min(corners, axis=0), np.max(corners, axis=0)])
    return artist.get_tightbbox(renderer)
