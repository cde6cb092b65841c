"""One student's report."""

from collections import defaultdict

from markupsafe import Markup

from grader.lms.times import parse_time
from grader.reporting.notebook_html import notebook_html
from grader.reporting.pages import render
from grader.reporting.terminal import score_text
from grader.reporting.tree_drawing import question_text, tree_svg
from grader.results import Result
from grader.scoring.figures import criteria_total
from grader.views import Details, TreePicture
from grader.words import Words


def report_page(result: Result, details: Details, title: str, words: Words) -> str:
    by_cell = defaultdict(list)
    for finding in result.findings:
        by_cell[finding.cell].append(finding)
    notes = {
        cell: Markup(render("cell_notes.html.j2", words, findings=found)) for cell, found in by_cell.items() if cell
    }
    differences = details.tree.differences if details.tree else []
    marks = {difference.rows: number for number, difference in enumerate(differences, 1)}
    return render(
        "report.html.j2",
        words,
        result=result,
        details=details,
        title=title,
        score_text=score_text(result, words),
        criteria_total=criteria_total(result),
        notebook=None if details.cells is None else notebook_html(details.cells, notes, words),
        imported=Markup(details.imported_html),  # It was made safe when it was first written.
        time_text=_time_text,
        tree_svg=lambda picture: tree_svg(picture, words, marks),
        question_text=lambda question: question_text(question, words),
        settings_text=lambda picture: settings_text(picture, words),
    )


def _time_text(as_the_lms_wrote_it: str | None) -> str:
    moment = parse_time(as_the_lms_wrote_it)
    return f"{moment:%Y-%m-%d %H:%M %Z}".strip() if moment else as_the_lms_wrote_it or ""


def settings_text(picture: TreePicture, words: Words) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in picture.settings.items()) or words.say("tree.defaults")
