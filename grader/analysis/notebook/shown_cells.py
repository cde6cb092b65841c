"""The notebook's cells with their outputs, reduced to what a report shows."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from grader.analysis.checks.execution.saved_outputs import worth_showing
from grader.notebook import CellOutput, Notebook
from grader.views import ShownCell, ShownOutput

_LONGEST_HTML = 200_000
_LONGEST_SAVED_TEXT = 100_000
_ROOM_FOR_SAVED = 3_000_000
"""Characters in a whole notebook. A file may hold 50 MB of outputs, and a report is sent to the student."""
_SHOWN_FIRST = ("image/png", "image/jpeg", "image/svg+xml", "text/html", "text/markdown", "text/plain")


def shown_cells(notebook: Notebook, all_outputs: Iterable[CellOutput]) -> list[ShownCell]:
    outputs = _by_cell(all_outputs)
    return [
        ShownCell(
            number=cell.number,
            kind=cell.kind,
            source=cell.source,
            id=cell.id,
            pictures=cell.pictures,
            outputs=_shown(outputs[cell.number]),
        )
        for cell in notebook.cells
    ]


def rerun_cells(
    notebook: Notebook, rerun_outputs: list[CellOutput], redrawn: Collection[int | None] = ()
) -> list[ShownCell]:
    """With the rerun's outputs, and beside them those that the student saved, where they differ.

    `redrawn` are the cells whose saved picture is known to be another than the rerun's.
    """
    saved, rerun = _by_cell(notebook.saved_outputs), _by_cell(rerun_outputs)
    cells, room = [], _ROOM_FOR_SAVED
    for cell, shown in zip(notebook.cells, shown_cells(notebook, rerun_outputs), strict=True):
        number, kept = cell.number, []
        differing = _shown(worth_showing(cell, saved[number], rerun[number], drew_another=number in redrawn))
        for output in differing:
            content = output.content[:_LONGEST_SAVED_TEXT] if output.mime == "text/plain" else output.content
            if len(content) <= room:
                room -= len(content)
                kept.append(output.model_copy(update={"content": content}))
        cells.append(shown.model_copy(update={"saved": kept, "saved_is_cut": kept != differing}))
    return cells


def _by_cell(all_outputs: Iterable[CellOutput]) -> dict[int, list[CellOutput]]:
    outputs: dict[int, list[CellOutput]] = defaultdict(list)
    for output in _with_streams_joined(all_outputs):
        if output.kind == "clear":
            outputs[output.cell].clear()
        elif output.data:
            outputs[output.cell].append(output)
    return outputs


def _with_streams_joined(outputs: Iterable[CellOutput]) -> Iterator[CellOutput]:
    """Printed text arrives in pieces that may end in the middle of a line."""
    for (cell, kind), pieces in itertools.groupby(outputs, lambda output: (output.cell, output.kind)):
        if kind in ("stdout", "stderr"):
            yield CellOutput(cell, kind, {"text/plain": "".join(piece.data.get("text/plain", "") for piece in pieces)})
        else:
            yield from pieces


def _shown(outputs: Iterable[CellOutput]) -> list[ShownOutput]:
    return [_in_its_best_form(output) for output in outputs if not _is_a_drawings_boxes(output)]


def _is_a_drawings_boxes(output: CellOutput) -> bool:
    """The list that `plot_tree` returns only repeats the picture."""
    return output.kind == "result" and output.data.get("text/plain", "").startswith("[Text(")


def _in_its_best_form(output: CellOutput) -> ShownOutput:
    forms = [mime for mime in _SHOWN_FIRST if mime in output.data]
    if len(output.data.get("text/html", "")) >= _LONGEST_HTML:
        forms.remove("text/html")
    mime = forms[0] if forms else "text/plain"
    return ShownOutput(kind=output.kind, mime=mime, content=output.data.get(mime, ""))
