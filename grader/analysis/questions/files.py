"""The answer is a written file, usually of predictions: an id in the first column, and the prediction in the last."""

import csv
import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from grader.analysis.questions.metrics import OF_NUMBERS, Outcome
from grader.analysis.questions.parts import AskedPart, Truth, Verdict
from grader.analysis.questions.work import Work
from grader.evidence import Evidence, WrittenFile
from grader.notebook import Notebook
from grader.observations import Observation
from grader.results import LESS_IS_BETTER
from grader.text import as_number, plain, value_text

_OF_PROBABILITIES = ("auc", "log_loss")
Table = list[list[str]]


def table_in(file: WrittenFile) -> Table:
    try:
        return [list(map(as_a_label, row)) for row in csv.reader(io.StringIO(file.text)) if row]
    except csv.Error:
        return []


def as_a_label(cell: str) -> str:
    """1, 1.0 and True are one label."""
    text = plain(cell)
    number = {"true": 1.0, "false": 0.0}.get(text.casefold(), as_number(text))
    return text if number is None or (text.isdecimal() and len(text) > 15) else repr(number).removesuffix(".0")


def verify(part: AskedPart, work: Work) -> Verdict:
    expected, files = part.expected, work.evidence.all(WrittenFile)
    named = [file for file in files if file.name.casefold() == expected.name.casefold()]
    alike = [file for file in files if set(expected.table[0]) <= set((table_in(file) or [[]])[0])]
    if not (named or alike):
        return Verdict("missing", variant="file", details={"name": expected.name})
    file = (named or alike)[-1]
    verdict = Verdict("right", file.cell, line_that_writes(file, work.notebook), file.name, details={"name": file.name})
    if file.is_cut:
        return replace(verdict, outcome="unchecked")
    header, *rows = table_in(file) or [[]]
    ids = list(part.truth.labels) if part.truth else [row[0] for row in expected.table[1:] if len(row) > 1]
    if slip := slip_in_form(header, rows, expected.table[0], len(ids) or len(expected.table) - 1, ids):
        return replace(verdict, outcome="wrong", variant=slip[0], details={**verdict.details, **slip[1]})
    if part.truth is None:
        return verdict
    id_at, value_at = (header.index(expected.table[0][at]) for at in (0, -1))
    return _scored(verdict, [row[id_at] for row in rows], [row[value_at] for row in rows], part.truth)


def line_that_writes(file: WrittenFile, notebook: Notebook) -> str:
    lines = (line.strip() for line in notebook.cell(file.cell).source.splitlines() if "download" not in line)
    return next((line for line in lines if file.name in line or "to_csv(" in line), "")


def check_form(
    evidence: Evidence, notebook: Notebook, name: str, columns: Sequence[str], size: int | None
) -> Iterator[Observation]:
    """A remark on a file that the rubric does not ask for, and that a competition's site would refuse."""
    for file in [file for file in evidence.all(WrittenFile) if not file.is_cut][-1:]:
        header, *rows = table_in(file) or [[]]
        if slip := slip_in_form(header, rows, columns, size):
            details = {"name": name, "line": line_that_writes(file, notebook), **slip[1]}
            yield Observation("submission-file", file.cell, details, slip[0], free=True)


def slip_in_form(
    header: list[str], rows: Table, columns: Sequence[str], size: int | None, ids: Sequence[str] = ()
) -> tuple[str, dict[str, str]] | None:
    """The variant of the message, and its details."""
    if header[1:] and sorted(header[1:]) == sorted(columns) and header[0] in ("", "Unnamed: 0", "index"):
        return "file-index", {}
    if sorted(header) != sorted(columns):
        return "file-columns", {"own": ", ".join(header), "wanted": ", ".join(columns)}
    if size is not None and len(rows) != size:
        return "file-rows", {"own": str(len(rows)), "wanted": str(size)}
    if any(len(row) != len(header) or not row[header.index(columns[-1])] for row in rows):
        return "file-gaps", {}
    if ids and {row[header.index(columns[0])] for row in rows} != set(ids):
        return "file-ids", {"column": columns[0]}
    return None


def score_of(metric: str, truth: Sequence[str], predicted: Sequence[str]) -> float:
    """NaN if the predictions are of the wrong kind."""
    probabilities = {}
    if metric in _OF_PROBABILITIES and None not in (numbers := list(map(as_number, predicted))):
        shares = np.array(numbers, float)
        probabilities = {min(truth): (1 - shares).tolist(), max(truth): shares.tolist()}
    outcome = Outcome(list(truth), list(truth if probabilities else predicted), probabilities)
    return next((values[0] for values in outcome.values(metric)), math.nan)


def passes(score: float, truth: Truth) -> bool:
    return score <= truth.pass_score + 1e-9 if truth.metric in LESS_IS_BETTER else score >= truth.pass_score - 1e-9


def _scored(verdict: Verdict, ids: list[str], predicted: list[str], truth: Truth) -> Verdict:
    labels = [truth.labels[one] for one in ids]
    score = score_of(truth.metric, labels, predicted)
    details = {
        **verdict.details,
        "measure": truth.metric,
        "score": value_text(score),
        "least": value_text(truth.pass_score),
    }
    verdict = replace(verdict, details=details, score=score if math.isfinite(score) else None)
    verdict = replace(verdict, shown=f"{verdict.shown}: {truth.metric} {value_text(score)}")
    if passes(score, truth):
        return verdict
    by_id = sorted(ids, key=lambda one: (as_number(one) or 0, one))
    orders = ([truth.labels[one] for one in order] for order in (by_id, truth.labels))
    numbers = np.array([as_number(one) for one in predicted], float)
    with np.errstate(all="ignore"):
        undone = [repr(one) for one in np.expm1(numbers).tolist()] if truth.metric in OF_NUMBERS else []
    if any(passes(score_of(truth.metric, order, predicted), truth) for order in orders):
        variant = "file-order"
    elif undone and passes(score_of(truth.metric, labels, undone), truth):
        variant = "file-logarithms"
    elif truth.metric not in (*OF_NUMBERS, *_OF_PROBABILITIES) and not set(predicted) <= set(labels):
        variant = "file-labels"
    else:
        variant = "file-score"
    known = ", ".join(sorted(set(labels))[:10]) if variant == "file-labels" else ""
    return replace(verdict, outcome="wrong", variant=variant, details=details | {"wanted": known})
