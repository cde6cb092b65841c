"""Copy hints, one for each group of students, with two notebooks side by side at a time."""

from flask import Blueprint, request

from grader.pipeline.classroom.class_results import class_copy_hints
from grader.reporting.copy_groups import copy_groups
from grader.results import CopyHint
from grader.review.visit import Visit, current_visit

pages = Blueprint("copies", __name__, url_prefix="/copies")

_PAGE_SIZE = 200


@pages.get("")
def listing() -> str:
    visit = current_visit()
    groups, start = copy_groups(_hints(visit)), max(0, request.args.get("from", 0, type=int))
    end = start + _PAGE_SIZE
    return visit.page("copies", groups=groups[start:end], more_from=end if end < len(groups) else None)


@pages.get("/<first>/<second>")
def pair(first: str, second: str) -> str:
    """Show two notebooks. Previous and Next go from group to group, and the group's other pairs are links."""
    visit = current_visit()
    two, hints = visit.students([first, second]), _hints(visit)
    ids, groups = [standing.result.student for standing in two], copy_groups(hints)
    position = next((at for at, group in enumerate(groups) if set(ids) <= set(group.students)), None)
    return visit.page(
        "copy",
        two=two,
        evidence=next((hint.evidence for hint in hints if hint.students == ids), []),
        others=[] if position is None else [one.students for one in groups[position].links if one.students != ids],
        before=groups[position - 1].links[0].students if position else None,
        after=groups[position + 1].links[0].students if position is not None and groups[position + 1 :] else None,
    )


def _hints(visit: Visit) -> list[CopyHint]:
    view = visit.view
    return class_copy_hints(view.folder.book, list(view.standings.values()), visit.words)
