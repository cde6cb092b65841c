"""Finds results that a text cell states and no model of the notebook has."""

import itertools
import re
from collections.abc import Iterator

from grader.analysis.budget import metered
from grader.analysis.datasets.dataset import Dataset, mentioned
from grader.analysis.reported.evaluations import Evaluation
from grader.analysis.reported.numbers import numbers_in
from grader.analysis.reported.reader import ShownValue, values_in_text
from grader.analysis.reported.readings import readings
from grader.analysis.reported.subjects import Subjects
from grader.analysis.reported.vocabulary import normalised, says
from grader.notebook import Notebook
from grader.observations import Observation
from grader.results import METRICS

_SENTENCE_END = re.compile(r"[。!?\n]|\.(?:\s|$)")
_STATES_A_RESULT = re.compile(
    r"[\s*`$)]*(?:$|[|(,、]|で|だ|の|と(?:な|高|低|いう)|に(?:な|達)|を(?:達成|記録|得)|が(?:得|出)|もの|[a-z])"
)
_LONGEST_LABEL = 30
_ROUGH_MARGIN = 0.05
_LONGEST_TEXT = 20_000


def statements(notebook: Notebook, after_cell: int) -> Iterator[tuple[int, str]]:
    """The sentences of the text cells that report what happened, rather than suppose or explain."""
    for cell in metered(notebook.cells[after_cell:]):
        text = normalised(cell.source[:_LONGEST_TEXT]) if cell.kind == "markdown" else ""
        for sentence in filter(None, map(str.strip, [*_SENTENCE_END.split(text), *_table_cells(text)])):
            is_supposed = says(sentence, "condition") and not says(sentence, "happened")
            if not is_supposed and not says(sentence, "not_this_run"):
                yield cell.number, sentence


def _table_cells(markdown: str) -> Iterator[str]:
    """Each cell of a table, after the words of its row and its column."""
    rows = [line.strip(" |").split("|") for line in markdown.replace("*", "").splitlines() if line.startswith("|")]
    for row in rows[2:]:
        yield from (f"{row[0]} {name}: {cell}" for name, cell in list(zip(rows[0], row, strict=False))[1:])


def check_text_cells(subjects: Subjects) -> Iterator[Observation]:
    evidence, notebook, evaluations = subjects.evidence, subjects.notebook, subjects.evaluations
    own = [one for one in evaluations if one.truth and one.model.could_be_the_answer and one.model.is_classifier]
    if not own or evidence.notes("evidence-capped") or evidence.notes("unrecorded"):
        return
    for cell, sentence in statements(notebook, min(one.model.fit.cell for one in own)):
        for value in values_in_text(cell, sentence.replace("\\%", "%")):
            if not _is_a_result(value, own[-1].model.data.dataset):
                continue
            number, names = value.number, value.label.names
            known = _shown_shares(subjects, own[-1])
            pairs = itertools.product(names, evaluations)
            known += [right for name, one in metered(pairs) for _, right in readings(name, one, of_any_class=True)]
            margin = _ROUGH_MARGIN if says(sentence, "roughly") else 0
            if not any(number.could_be_typed_for(right) or abs(number.share - right) < margin for right in known):
                details = {"metric": names[0], "reported": number.text, "line": sentence}
                yield Observation("text-differs", cell, details, free=True)


def _is_a_result(value: ShownValue, dataset: Dataset) -> bool:
    """The number stands close to its metric's name, and the sentence ends or goes on as a result's does."""
    label, number = value.label, value.number
    if not label.names or label.names[0] not in METRICS["classification"] or number.is_whole or value.follows:
        return False
    before = label.line[: number.start]
    is_about_a_part = says(before, "part_of_the_rows") or any(
        mentioned(one.levels, before) for one in dataset.attributes
    )
    is_elsewhere = label.names_another_quantity or says(before, "summary", "cross_validation") or is_about_a_part
    is_close = len(label.other_words) <= _LONGEST_LABEL
    return not is_elsewhere and is_close and bool(_STATES_A_RESULT.match(label.line, number.end))


def _shown_shares(subjects: Subjects, last: Evaluation) -> list[float]:
    """What the student may have read the result from, in this run or in their own."""
    texts = (normalised(cell.saved.text[:_LONGEST_TEXT]) for cell in subjects.notebook.code_cells)
    # A bare 1.0 is as often an entropy, but another random split may have scored it.
    least_digits = 2 if last.model.is_reproducible else 1
    saved = (number for text in metered(texts) if "samples =" not in text for number in numbers_in(text))
    shown = (value.number for value in subjects.values)
    numbers = [one for one in (*saved, *shown) if one.is_percent or one.digits >= least_digits]
    numbers += [value.number for value in subjects.values if value.label.names]
    scores = [value for scores in subjects.evidence.other_scores for value in scores.values]
    return [*(number.share for number in numbers if number.is_percent or number.value <= 1), *scores]
