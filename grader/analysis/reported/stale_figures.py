"""Finds a figure of the lecture's example, or of another model, that a variable still holds when it is printed."""

import re
from collections.abc import Iterator, Sequence

from grader.analysis.budget import metered
from grader.analysis.notebook.announcements import announces_the_lecture, mentions_the_lecture, names_the_assignment
from grader.analysis.notebook.excerpts import line_matching
from grader.analysis.reported.evaluations import Evaluation, Measurement
from grader.analysis.reported.model_names import is_one_of, models_named, without_model_names
from grader.analysis.reported.printed_text import (
    Printed,
    find_rates,
    other_words,
    printed_texts,
    rounds_coarsely,
    texts_under_headings,
)
from grader.analysis.task import Task
from grader.evidence import Evidence
from grader.notebook import Notebook

_MOST_FIGURES = 500


def stale_figures(
    evidence: Evidence, notebook: Notebook, evaluations: Sequence[Evaluation], task: Task
) -> Iterator[Measurement]:
    of_lecture = [one for one in evaluations if one.model.is_on_lecture_data and one.prediction and one.truth]
    of_task = [one for one in evaluations if one.model.match and one.truth]
    if not of_lecture or not of_task:
        return
    texts, is_coarse = texts_under_headings(evidence), rounds_coarsely(notebook.code_cells)
    figures = [(cell, step, printed) for cell, step, text, heading in texts for printed in find_rates(text, heading)]

    def giving(printed: Printed, candidates: list[Evaluation], before_step: int) -> list[Evaluation]:
        return [one for one in metered(candidates) if one.step < before_step and _gives(one, printed, is_coarse)]

    with_own_figures = {cell for cell, step, printed in figures[:_MOST_FIGURES] if giving(printed, of_task, step)}
    for cell, step, printed in figures[:_MOST_FIGURES]:
        sources = giving(printed, of_lecture, step)
        if not sources or step < of_task[0].step or printed.is_about_something_else or giving(printed, of_task, step):
            continue
        # Beside the assignment's own figure, an unnamed one is a comparison.
        is_unnamed = not printed.context and not printed.heading and cell not in with_own_figures
        is_left_over = is_unnamed and sources[-1].step < of_task[0].step and not announces_the_lecture(notebook, cell)
        if _names_the_assignment(printed, task) or is_left_over:
            name, meant = printed.names[0], [one for one in of_task if one.step < step][-1]
            yield Measurement(
                name, printed.numbers[-1].fraction, meant.value(name), "stale", cell, step, meant,
                line=line_matching(notebook.cell(cell).source, re.compile(re.escape(printed.label))),
            )  # fmt: skip


def misnamed_figures(evidence: Evidence, evaluations: Sequence[Evaluation]) -> Iterator[Measurement]:
    """One model's figure under the name of another, which has figures of its own."""
    known = [one for one in evaluations if one.model.could_be_the_answer and one.truth][-_MOST_FIGURES:]
    returned = [value for scores in evidence.other_scores for value in scores.values]
    for cell, step, text in printed_texts(evidence):
        for line in (line for line in metered(text.splitlines()[:_MOST_FIGURES]) if len(models_named(line)) == 1):
            figures, earlier = list(find_rates(without_model_names(line))), [one for one in known if one.step < step]
            if len(figures) != 1 or figures[0].context or not figures[0].numbers[0].is_precise:
                continue
            printed = figures[0]
            own = [one for one in earlier if is_one_of(one.model.fit, models_named(line))]
            is_right = any(printed.numbers[0].could_be(value) for value in returned) or any(
                printed.numbers[0].could_be(value)
                for one in own
                for name in printed.names
                for value in one.readings(name)
            )
            sources = [one for one in earlier if one.prediction and _gives(one, printed, is_coarse=False)]
            meant = [one for one in own if one.prediction and sources]
            if meant and not is_right:
                name = printed.names[0]
                yield Measurement(
                    name, printed.numbers[0].fraction, meant[-1].value(name), "other-model", cell, step, meant[-1]
                )


def _gives(evaluation: Evaluation, printed: Printed, is_coarse: bool) -> bool:
    values = [value for name in printed.names if isinstance(value := evaluation.value(name), float)]
    return any(number.could_be(value, rounds_coarsely=is_coarse) for value in values for number in printed.numbers)


def _names_the_assignment(printed: Printed, task: Task) -> bool:
    text = printed.context or printed.heading
    if mentions_the_lecture(text) or (task.lecture and task.lecture.target.mention_in(text)):
        return False
    own_words = other_words(text)
    is_from_the_title = task.without_its_name(own_words) != own_words
    return bool(is_from_the_title or names_the_assignment(text) or task.dataset.target.is_named_in(text))
