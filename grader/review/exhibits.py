"""Serves students' own content: sanitised for a frame that runs no script, or as a download."""

import difflib
import io
import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from flask import Blueprint, abort, request, send_file
from werkzeug import Response

from grader.gradebook.standing import Standing
from grader.gradebook.submissions.copy_hints import shared_cells
from grader.gradebook.submissions.timeline import TimedAttempt
from grader.notebook import Cell, Notebook
from grader.pipeline.classroom.class_results import traces_by_student
from grader.pipeline.classroom.submitted import files_of, saved_cells
from grader.questions import question_named, sections_in
from grader.reporting.claims import is_about_the_model, verdict_label
from grader.reporting.notebook_html import outputs_html, source_html
from grader.reporting.plot_drawing import picture_html
from grader.reporting.report import report_page, settings_text
from grader.reporting.tree_drawing import tree_svg
from grader.review.guards import DOWNLOAD_POLICY, STUDENT_CONTENT_POLICY
from grader.review.names import masked_cell, masked_report
from grader.review.visit import Visit, current_visit
from grader.rubric.editing import was_added_in_a_page
from grader.text import without_controls
from grader.views import ShownCell, ShownOutput

pages = Blueprint("exhibits", __name__, url_prefix="/work/<handle>")

_TEXT_TREE = "|---"
_ABOUT_THE_DATA = ("rows-added", "data-unclear", "feature-unclear")
"""Unless such a doubt was traced to its cell, it stands at the `fit`, and its evidence is in any cell above that."""


@dataclass(frozen=True)
class TwoRuns:
    """One cell, as the student saved it and as the grader ran it."""

    saved: ShownCell
    rerun: ShownCell | None

    @property
    def has_lost_its_figure(self) -> bool:
        return bool(_figures(self.saved)) and not (self.rerun and _figures(self.rerun))


@pages.get("/report")
def report(handle: str) -> Response:
    """Serve the report as the student gets it, in the class's language."""
    visit = current_visit()
    standing = visit.student(handle)
    result, details = (
        masked_report(standing, visit.mask(standing)) if visit.hides_names else (standing.result, standing.details)
    )
    return framed(report_page(result, details, standing.words.of(standing.assignment.title), standing.words))


@pages.get("/evidence")
def evidence(handle: str) -> Response:
    """Serve the notebook that counts, with the cells in doubt unfolded.

    A cell whose saved plot did not appear in the rerun is unfolded too, since that often settles the doubt.
    """
    visit = current_visit()
    standing = visit.translated(visit.student(handle))
    cells, result = _two_runs(visit, standing, standing.counted_attempt), standing.result
    findings = result.with_causes(result.findings_to_look_at)
    numbers = {cell for finding in findings for cell in (finding.cell, finding.seen_in)}
    untraced = [found.cell or 0 for found in findings if found.code in _ABOUT_THE_DATA and not found.seen_in]
    numbers |= set(range(1, max(untraced, default=0)))
    numbers |= {cell.saved.number for cell in cells if findings and cell.has_lost_its_figure}
    changed, removed = _changes_since_the_decision(visit, standing, cells)
    numbers |= changed | (
        {finding.cell for finding in result.findings if finding.points} if changed or removed else set()
    )
    is_open = [cell.saved.number in numbers for cell in cells]
    pairs = zip(is_open if any(is_open) or removed else [True] * len(cells), cells, strict=True)
    stretches = [(key, [pair[1] for pair in group]) for key, group in itertools.groupby(pairs, lambda pair: pair[0])]
    return _comparison(
        visit, standing, standing.counted_attempt, stretches, findings=findings, changed=changed, removed=removed
    )


@pages.get("/attempts/<int:number>")
def notebook(handle: str, number: int) -> Response:
    visit = current_visit()
    standing = visit.student(handle)
    timed = standing.numbered(number) or abort(404)
    return _comparison(
        visit, standing, timed, [(True, _two_runs(visit, standing, timed))], findings=[], changed=set(), removed=[]
    )


@pages.get("/for/<path:criterion>")
def to_mark(handle: str, criterion: str) -> Response:
    visit = current_visit()
    standing = visit.student(handle)
    terms = visit.view.assignment.terms.manual_criteria.get(criterion) or abort(404)
    show, is_added = terms.show, was_added_in_a_page(criterion)
    is_whole = not show or "whole" in request.args
    everything, cells = _two_runs(visit, standing, standing.counted_attempt), []
    if "answer" in show and not is_whole:
        question = question_named(visit.words.of(terms.title)) if is_added else criterion
        cells += [(cell, "") for cell in _under_the_mark(question, [one.saved for one in everything])]
    for cell in everything:
        saved, rerun = cell.saved, cell.rerun or cell.saved
        if is_whole:
            cells.append((saved, "") if saved.outputs or not rerun.outputs else (rerun, "rerun"))
        elif saved.kind != "code" and ("text" in show or ("figures" in show and _has_a_picture(saved))):
            cells.append((saved, ""))
        elif "figures" in show and (figures := _figures(saved) or _figures(rerun)):
            only_figures = saved.model_copy(update={"source": "", "outputs": figures})
            cells.append((only_figures, "saved" if _figures(saved) else "rerun"))
    if not cells and not is_whole:  # What was asked for may be in a code comment, or in another form.
        return _cells(visit, [(one.saved, "") for one in everything], is_a_stand_in=True)
    return _cells(visit, cells)


@pages.get("/beside/<other>")
def beside(handle: str, other: str) -> Response:
    visit = current_visit()
    standing, partner = visit.students([handle, other])
    traces = traces_by_student(list(visit.view.standings.values()))
    timed, mask = standing.counted_attempt, visit.mask(standing, partner)
    cells = [(masked_cell(cell, mask), "") for cell in (saved_cells(timed.attempt, standing.store) if timed else [])]
    marked = shared_cells(traces, standing.result.student, partner.result.student)
    return _cells(visit, [pair for pair in cells if pair[0].source.strip()], marked)


@pages.get("/attempts/<int:number>/files/<int:position>")
def file(handle: str, number: int, position: int) -> Response:
    visit = current_visit()
    standing = visit.student(handle)
    files = list(files_of((standing.numbered(number) or abort(404)).attempt).items())
    name, digest = files[position] if position < len(files) else abort(404)
    return download(standing.store.file(digest), visit.mask(standing)(PurePosixPath(name).name))


def download(content: bytes, name: str) -> Response:
    response = send_file(io.BytesIO(content), "application/octet-stream", True, without_controls(name) or "file")
    response.headers.update({"Content-Security-Policy": DOWNLOAD_POLICY, "Cache-Control": "no-store"})
    return response


def _two_runs(visit: Visit, standing: Standing, timed: TimedAttempt | None) -> list[TwoRuns]:
    mask = visit.mask(standing)
    rerun = {cell.number: masked_cell(cell, mask) for cell in standing.details_of(timed).cells or ()}
    saved = saved_cells(timed.attempt, standing.store) if timed else []
    return [TwoRuns(masked_cell(cell, mask), rerun.get(cell.number)) for cell in saved if cell.source.strip()]


def _changes_since_the_decision(
    visit: Visit, standing: Standing, cells: Sequence[TwoRuns]
) -> tuple[set[int], list[ShownCell]]:
    """The numbers of the cells that are new or moved, and the cells of the decided notebook that are gone."""
    earlier = _two_runs(visit, standing, standing.decided_attempt) if standing.has_an_outdated_decision else []
    if not earlier:
        return set(), []
    old, new = [cell.saved for cell in earlier], [cell.saved for cell in cells]
    sources = [cell.source for cell in old], [cell.source for cell in new]
    if sources[0] == sources[1]:
        pairs = zip(old, new, strict=True)
        return {now.number for then, now in pairs if (then.outputs, then.pictures) != (now.outputs, now.pictures)}, []
    steps = [
        step for step in difflib.SequenceMatcher(None, *sources, autojunk=False).get_opcodes() if step[0] != "equal"
    ]
    changed = {cell.number for _, _, _, start, end in steps for cell in new[start:end]}
    return changed, [cell for _, start, end, _, _ in steps for cell in old[start:end]]


def _under_the_mark(question: str, cells: Sequence[ShownCell]) -> list[ShownCell]:
    """Nothing if the notebook does not mark the question."""
    notebook = Notebook([Cell(number, cell.kind, cell.source) for number, cell in enumerate(cells, 1)])
    own = (section for section in sections_in(notebook) if section.mark.id == question)
    parts = (part for section in own for part in section.cells(notebook))
    return [cells[part.number - 1].model_copy(update={"source": part.source}) for part in parts]


def _figures(cell: ShownCell) -> list[ShownOutput]:
    return [output for output in cell.outputs if output.mime.startswith("image/") or _TEXT_TREE in output.content]


def _has_a_picture(cell: ShownCell) -> bool:
    return bool(cell.pictures) or "data:image/" in cell.source


def _comparison(
    visit: Visit,
    standing: Standing,
    timed: TimedAttempt | None,
    stretches: Sequence[tuple[bool, list[TwoRuns]]],
    **values: Any,
) -> Response:
    """Render the saved run beside the grader's. `stretches` are consecutive cells, each stretch open or folded."""
    details, words = standing.details_of(timed), visit.words
    picture, record = details.tree.yours if details.tree else None, standing.record_of(timed)
    has_faults = any(any(found.price.costs.values()) and is_about_the_model(found.code) for found in record.findings)
    doubted = {finding.criterion for finding in values["findings"]} & details.expected.keys()
    return _frame_page(
        visit,
        "frame_comparison",
        stretches=[stretch for stretch in stretches if stretch[1]],
        expected=[(one, details.expected[one.id]) for one in record.terms.criteria if one.id in doubted],
        asks_for_a_model=not record.shown or bool(record.graded_models),
        tree=None if details.models else record.tree,
        models=[
            (model, settings_text(view.yours, words), picture_html(view.yours, words))
            for model, view in zip(record.models, details.models, strict=False)
        ],
        verdict_label=lambda model: verdict_label(model.verdict, has_faults=has_faults),
        svg=tree_svg(picture, words) if picture else "",
        settings=settings_text(picture, words) if picture else "",
        **values,
    )


def _cells(
    visit: Visit, cells: Sequence[tuple[ShownCell, str]], marked: Collection[int] = (), *, is_a_stand_in: bool = False
) -> Response:
    """Render cells, each paired with the source of its outputs: "saved", "rerun", or "" where that needs no label."""
    return _frame_page(visit, "frame_cells", cells=cells, marked=marked, is_a_stand_in=is_a_stand_in)


def _frame_page(visit: Visit, template: str, **values: Any) -> Response:
    words = visit.words
    return framed(
        visit.page(
            template,
            source_html=lambda cell: source_html(cell, words),
            outputs_html=lambda cell: outputs_html(cell, words),
            **values,
        )
    )


def framed(html: str) -> Response:
    return Response(html, mimetype="text/html", headers={"Content-Security-Policy": STUDENT_CONTENT_POLICY})
