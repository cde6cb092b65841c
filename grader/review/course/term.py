"""The term's table, and its sheet."""

import math

from flask import Blueprint, abort, request, url_for
from werkzeug import Response

from grader import output_names as names
from grader.reporting.grade_tables import as_csv, as_xlsx
from grader.reporting.term import term_notes, term_rows
from grader.review.course.current import current_course
from grader.review.exhibits import download
from grader.review.names import handle_of
from grader.review.visit import current_reader
from grader.text import squeezed

pages = Blueprint("term", __name__, url_prefix="/term")

_PAGE_SIZE = 50
_WRITERS = {names.TERM_XLSX: as_xlsx, names.TERM_CSV: as_csv}


@pages.get("")
def table() -> str:
    reader, course, search = current_reader(), current_course(), request.args.get("q", "")
    assignments = course.assignments()
    views = course.views_of(assignments)
    term, wanted = course.term_of(views), squeezed(search)
    rows = [row for row in term.rows if not wanted or wanted in squeezed(row.student + row.name)]
    page_count = max(1, math.ceil(len(rows) / _PAGE_SIZE))
    page = min(max(1, request.args.get("page", 1, type=int)), page_count)
    columns = list(views.items())

    def address(position: int, student: str) -> str:
        assignment, view = columns[position]
        return url_for("students.one", assignment=assignment.name, handle=handle_of(view.standings[student]))

    return reader.page(
        "term_table",
        term=term,
        assignments=list(views),
        unreadable=[one.name for one in assignments if one not in views and one.is_graded],
        rows=rows[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE],
        notes=list(term_notes(term, reader.words)),
        search=search,
        page=page,
        page_count=page_count,
        address=address,
    )


@pages.post("/sheet")
def sheet() -> Response:
    """An assignment that cannot be read stops this, since every total would lack it."""
    course, name = current_course(), request.form["file"]
    write = _WRITERS.get(name) or abort(400)
    views = {one: view for one in course.assignments() if (view := course.view_of(one))}
    content = write(term_rows(course.term_of(views)))
    for assignment, view in views.items():
        if state := course.state_of(assignment):
            state.gradebook.note_export(view, view.results.students, is_a_sheet=False)
    return download(content, name)
