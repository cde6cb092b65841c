"""The notebook's cells with their outputs, reduced to what a report shows."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from grader.notebook import Notebook
from grader.views import ShownCell, ShownOutput

_LONGEST_HTML = 200_000
_SHOWN_FIRST = ("image/png", "image/jpeg", "image/svg+xml", "text/html", "text/markdown", "text/plain")


def shown_cells(notebook: Notebook, all_outputs: Iterable[tuple[int, str, Mapping[str, str]]]) -> list[ShownCell]:
    """Each output is its cell, its kind, and its content by media type."""
    outputs: dict[int, list[ShownOutput]] = defaultdict(list)
    for number, kind, data in all_outputs:
        if kind == "clear":
            outputs[number].clear()
        elif data and not _is_a_drawings_boxes(kind, data):
            outputs[number].append(_in_its_best_form(kind, data))
    return [
        ShownCell(
            number=cell.number, kind=cell.kind, source=cell.source, pictures=cell.pictures, outputs=outputs[cell.number]
        )
        for cell in notebook.cells
    ]


def _is_a_drawings_boxes(kind: str, data: Mapping[str, str]) -> bool:
    """The list that `plot_tree` returns only repeats the picture."""
    return kind == "result" and data.get("text/plain", "").startswith("[Text(")


def _in_its_best_form(kind: str, data: Mapping[str, str]) -> ShownOutput:
    forms = [mime for mime in _SHOWN_FIRST if mime in data]
    if len(data.get("text/html", "")) >= _LONGEST_HTML:
        forms.remove("text/html")
    mime = forms[0] if forms else "text/plain"
    return ShownOutput(kind=kind, mime=mime, content=data.get(mime, ""))
