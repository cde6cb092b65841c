"""The notebook's cells with the outputs of the grader's run, reduced to what a report shows."""

from collections import defaultdict

from grader.evidence import Evidence, Output
from grader.notebook import Notebook
from grader.views import ShownCell, ShownOutput

_LONGEST_HTML = 200_000
_SHOWN_FIRST = ("image/png", "image/jpeg", "image/svg+xml", "text/html", "text/markdown", "text/plain")


def shown_cells(notebook: Notebook, evidence: Evidence) -> list[ShownCell]:
    outputs: dict[int, list[ShownOutput]] = defaultdict(list)
    for output in evidence.outputs:
        if output.kind == "clear":
            outputs[output.cell].clear()
        elif output.data and not _is_a_drawings_boxes(output):
            outputs[output.cell].append(_in_its_best_form(output))
    return [
        ShownCell(
            number=cell.number, kind=cell.kind, source=cell.source, pictures=cell.pictures, outputs=outputs[cell.number]
        )
        for cell in notebook.cells
    ]


def _is_a_drawings_boxes(output: Output) -> bool:
    """The list that `plot_tree` returns only repeats the picture."""
    return output.kind == "result" and output.data.get("text/plain", "").startswith("[Text(")


def _in_its_best_form(output: Output) -> ShownOutput:
    forms = [mime for mime in _SHOWN_FIRST if mime in output.data]
    if len(output.data.get("text/html", "")) >= _LONGEST_HTML:
        forms.remove("text/html")
    mime = forms[0] if forms else "text/plain"
    return ShownOutput(kind=output.kind, mime=mime, content=output.data.get(mime, ""))
