"""One student's report."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from grader.reporting.notebook_html import notebook_html
from grader.reporting.pages import render
from grader.reporting.performance_section import performances
from grader.reporting.terminal import score_text
from grader.reporting.tree_section import tree_section
from grader.rubric.loading import Rubric
from grader.text import value_text
from grader.words import Words

if TYPE_CHECKING:
    from grader.pipeline.grading import Graded


def report_page(graded: "Graded", rubric: Rubric, words: Words) -> str:
    result, assessment = graded.result, graded.assessment
    sections: dict[str, Any] = dict.fromkeys(("tree", "performances", "lecture", "notebook", "tree_count"))
    if assessment:
        run, by_cell = assessment.run, defaultdict(list)
        for finding in result.findings:
            by_cell[finding.cell].append(finding)
        notes = {cell: Markup(render("cell_notes.html.j2", words, findings=it)) for cell, it in by_cell.items() if cell}
        sections["notebook"] = notebook_html(run, notes, words)
        sections["lecture"] = run.lecture_steps if any(step.cell for step in run.lecture_steps) else None
        if model := assessment.model:
            sections["tree"] = tree_section(model, graded.reference, words)
            sections["performances"] = performances(model, run, graded.reference, words)
            sections["tree_count"] = len(run.task_trees)
    # Where the instructor has given a criterion its full points, there is nothing left to fix in it.
    restored = {it.id for it in result.criteria if it.manual == it.max_points}
    return render(
        "report.html.j2", words, result=result, title=words.of(rubric.file.title), value_text=value_text,
        score_text=score_text(result, words),
        to_fix=[it for it in result.findings if it.points and it.criterion not in restored],
        chosen_file=graded.choice.file.name if graded.choice and graded.choice.others else None, **sections,
    )  # fmt: skip
