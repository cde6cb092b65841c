"""Copy hints, each as two notebooks side by side."""

from flask import Blueprint, request

from grader.gradebook.standing import Standing
from grader.pipeline.classroom.class_results import class_copy_hints
from grader.review.visit import Visit, current_visit

pages = Blueprint("copies", __name__, url_prefix="/copies")

_PAGE_SIZE = 200


@pages.get("")
def listing() -> str:
    visit = current_visit()
    hints, start = _hints(visit), max(0, request.args.get("from", 0, type=int))
    end = start + _PAGE_SIZE
    return visit.page("copies", hints=hints[start:end], more_from=end if end < len(hints) else None)


@pages.get("/<first>/<second>")
def pair(first: str, second: str) -> str:
    visit = current_visit()
    two, hints = visit.students([first, second]), _hints(visit)
    ids = [standing.result.student for standing in two]
    position = next((at for at, hint in enumerate(hints) if [one.result.student for one in hint[0]] == ids), None)
    return visit.page(
        "copy",
        two=two,
        evidence=[] if position is None else hints[position][1],
        before=hints[position - 1][0] if position else None,
        after=hints[position + 1][0] if position is not None and hints[position + 1 :] else None,
    )


def _hints(visit: Visit) -> list[tuple[list[Standing], list[str]]]:
    """Return each copy hint as the two students' standings and what their notebooks share."""
    view = visit.view
    hints = class_copy_hints(view.folder.book, list(view.standings.values()), visit.words)
    return [([view.standings[student] for student in hint.students], hint.evidence) for hint in hints]
