"""Sets up fonts for plots, and caches text sizes: `plot_tree` measures each line, picks a size, and measures again."""

from collections.abc import Callable
from typing import Any

import matplotlib
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties, findfont, fontManager

from grader.execution.kernel.colab.files import Files, japanese_font

_UNHINTED = "no_hinting"
_MOST_LINES = 10_000


def install(files: Files) -> None:
    for font in (findfont("DejaVu Sans"), japanese_font()):
        files.keep_in_memory(font)
    # A font that the student installed or has at home, such as Meiryo, is missing here. Japanese stays readable.
    fontManager.addfont(japanese_font())
    fontManager.defaultFamily["ttf"] = fontManager.ttflist[-1].name
    # Letters that are not fitted to the pixel grid grow in proportion to their size.
    matplotlib.rcParams["text.hinting"] = _UNHINTED
    measure: Callable[..., tuple[float, ...]] = RendererAgg.get_text_width_height_descent
    at_size_one: dict[tuple[str, str], list[float]] = {}

    def measure_once(renderer: RendererAgg, s: str, prop: FontProperties, ismath: Any) -> tuple[float, ...]:
        is_plain = not ismath and len(prop.get_family()) == 1 and matplotlib.rcParams["text.hinting"] == _UNHINTED
        if not is_plain or len(at_size_one) > _MOST_LINES:
            return measure(renderer, s, prop, ismath)
        line, size = (s, findfont(prop)), prop.get_size_in_points() * renderer.dpi
        if line not in at_size_one:
            at_size_one[line] = [length / size for length in measure(renderer, s, prop, ismath)]
        return tuple(length * size for length in at_size_one[line])

    RendererAgg.get_text_width_height_descent = measure_once  # type: ignore[method-assign]
