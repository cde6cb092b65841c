"""A figure is drawn once, and looks as it does when IPython draws it its own way."""

import base64
import io

import numpy as np
import pytest
from PIL import Image, ImageFilter

from tests.notebooks import FITTED
from tests.processes import printed

IPYTHONS_WAY = "from IPython.display import set_matplotlib_formats; set_matplotlib_formats('png')"
FIGURES = {
    "tree": "plt.figure(figsize=(12, 8)); plot_tree(t, filled=True, rounded=True); plt.title('tree')",
    "crowded-tree": "plt.figure(figsize=(3, 2)); plot_tree(t, fontsize=14)",
    "two-trees": "for axes in plt.subplots(1, 2, layout='tight')[1]: plot_tree(t, ax=axes, max_depth=1)",
    "legend-outside": "plt.plot([1, 2], label='a long label'); plt.legend(loc=(1.05, 0.5))",
    "colour-bar": "plt.colorbar(plt.imshow(np.eye(3))); plt.suptitle('above'); plt.xlabel('below')",
    "three-dimensions": "plt.figure().add_subplot(projection='3d').scatter([1, 2], [1, 2], [1, 2])",
    "fancy-arrow": "plt.annotate('best', (0.5, 0.5), (0.2, 0.8), xycoords='axes fraction', bbox={}, "
    "arrowprops={'arrowstyle': 'fancy', 'edgecolor': 'k'})",
    "restyled-nodes": "for node in plot_tree(t, max_depth=1)[1:2]: node.arrow_patch.set_arrowstyle('fancy')",
    "arrow-outside": "plt.annotate('a', (1.1, 0.5), (0.2, 0.8), xycoords='axes fraction', bbox={}, "
    "arrowprops={'arrowstyle': '<-', 'edgecolor': 'k'})",
    "animated": "plt.plot([1, 2], linewidth=9, animated=True)",
    "wide-margin": "plt.rcParams['savefig.pad_inches'] = 1; plt.plot([1, 2])",
    "dark": "plt.figure(facecolor='black'); plt.bar(['a', 'b'], [1, 2])",
}


def pictures(evidence):
    encoded = [output.data["image/png"] for output in evidence.outputs if "image/png" in output.data]
    return [Image.open(io.BytesIO(base64.b64decode(picture))) for picture in encoded]


@pytest.mark.parametrize("figure", FIGURES.values(), ids=FIGURES)
def test_it_looks_the_same(run, figure):
    evidence = run(*FITTED, figure, IPYTHONS_WAY, figure)
    ours, theirs = pictures(evidence)
    assert ours.size == pytest.approx(theirs.size, abs=2)
    # Cutting at whole pixels shifts everything by a fraction of one.
    ours, theirs = (it.convert("RGB").resize(theirs.size).filter(ImageFilter.BoxBlur(4)) for it in (ours, theirs))
    assert np.abs(np.asarray(ours, int) - np.asarray(theirs, int)).max() < 70


def test_it_is_drawn_once_and_left_as_it_was(run):
    evidence = run(
        *FITTED,
        "figure, draws = plt.figure(), []\nfigure.canvas.mpl_connect('draw_event', draws.append)\nnodes = plot_tree(t)",
        "print(len(draws), type(nodes[1].arrow_patch.get_connectionstyle()).__name__)",
        "nodes[1].set_text('a far longer text than before'); figure.savefig('tree.svg'); figure",
    )
    assert (printed(evidence), evidence.failures, len(pictures(evidence))) == ("1 Arc3\n", [], 2)


def test_a_figure_that_cannot_be_drawn_is_the_cells_error(run):
    evidence = run(*FITTED, r"plt.plot([1]); plt.title(r'$\nosuchsymbol$');")
    assert ([(failure.cell, failure.name) for failure in evidence.failures], pictures(evidence)) == (
        [(5, "ValueError")],
        [],
    )


def test_a_wide_table_is_printed_whole_as_on_colab(run):
    evidence = run(*FITTED, "print(pd.DataFrame(np.eye(12)).add_prefix('a_long_name_'))")
    assert all(f"a_long_name_{column}" in printed(evidence) for column in range(12))


def test_quick_pictures_leave_room_for_as_many(run):
    many = "for _ in range(9): plt.imshow(np.random.rand(150, 150)); plt.show()"
    counts = [len(pictures(run(*FITTED, way, many, output_mb=2))) for way in ("pass", IPYTHONS_WAY)]
    assert counts[0] == counts[1] < 9


def test_japanese_stays_readable_in_a_font_that_is_missing_here(run):
    evidence = run(*FITTED, "plt.rcParams['font.family'] = 'Made-up Gothic'; plt.title('決定木');")
    assert (len(pictures(evidence)), "Glyph" in evidence.model_dump_json()) == (1, False)


def test_an_animation_is_made_in_a_temporary_folder(run):
    animation = "FuncAnimation(plt.gcf(), lambda frame: plt.plot([frame]), frames=2).to_jshtml()"
    assert run(*FITTED, f"from matplotlib.animation import FuncAnimation\nhtml = {animation}").failures == []
