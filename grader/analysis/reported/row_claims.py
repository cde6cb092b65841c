"""Finds the printed figures that say which rows they describe, as in "テストデータの正解率: 0.83"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from grader.analysis.budget import metered
from grader.analysis.notebook.announcements import admits_seen_rows
from grader.analysis.reported.evaluations import Evaluation
from grader.analysis.reported.model_names import without_model_names
from grader.analysis.reported.printed_quantities import as_scores
from grader.analysis.reported.printed_tables import find_grids
from grader.analysis.reported.printed_text import (
    Shown,
    figures_in,
    is_about_something_else,
    is_bare,
    names_in,
    printed_texts,
)
from grader.analysis.reported.row_labels import Side, heads_test_results, mentions_rows, side_named, without_rows
from grader.evidence import Evidence
from grader.results import METRICS

_AN_ASIDE_WITHOUT_A_FIGURE = re.compile(r"\s*\((?:[^().%]|\.(?!\d))*\)")
_A_NEW_SUBJECT = re.compile(r"モデル|決定木|model|tree")
_LONGEST_LINE = 500
_MOST_CLAIMS = 500


@dataclass(frozen=True)
class Labelled:
    side: Side
    names: tuple[str, ...]
    """The metrics that it can be."""
    number: Shown
    line: str
    """Empty for a table's figure."""
    is_plain: bool
    """Its label has no words of its own, such as those of a subgroup."""


@dataclass(frozen=True)
class RowClaim:
    figure: Labelled
    cell: int
    step: int
    is_coarse: bool
    """The code may round to one decimal."""

    def is_for(self, value: float) -> bool:
        return self.figure.number.could_be(value, rounds_coarsely=self.is_coarse)

    def is_given_by(self, evaluation: Evaluation) -> bool:
        names = self.figure.names if evaluation.model.is_classifier else METRICS["regression"]
        values = (evaluation.value(name) for name in names)
        return any(isinstance(value, float) and self.is_for(abs(value)) for value in values)


def row_claims(evidence: Evidence, *, is_coarse: bool) -> list[RowClaim]:
    found: list[RowClaim] = []
    headings: dict[int, str] = {}
    texts = list(printed_texts(evidence))
    # 検証 names rows only before a metric's name, which is not yet in general words here.
    naming_rows = {cell for cell, _, text in metered(texts) if "検証" in text or mentions_rows(text)}
    for cell, step, text in metered(texts):
        if cell not in naming_rows or len(found) > _MOST_CLAIMS or "samples =" in text:
            continue
        figures = list(_in_tables(_in_general_words(text)))
        for line in (line for line in text.splitlines() if line.strip() and len(line) <= _LONGEST_LINE):
            heading, words = headings.get(cell, ""), _in_general_words(line)
            if not admits_seen_rows(f"{heading}\n{words}"):
                own = _in_line(words, heading) if mentions_rows(words) else _under_heading(words, heading)
                figures += [replace(figure, line=line) for figure in own]
            headings[cell] = _heading_after(words, heading)
        found += [RowClaim(figure, cell, step, is_coarse) for figure in figures]
    return found


def _in_general_words(text: str) -> str:
    """Which rows a label names does not depend on its model or its metric."""
    return as_scores(without_model_names(text))


def _heading_after(line: str, heading: str) -> str:
    if figures_in(line):
        return "" if mentions_rows(line) else heading
    return line if mentions_rows(line) or _A_NEW_SUBJECT.search(line) or not is_bare(line) else heading


def _under_heading(line: str, heading: str) -> Iterator[Labelled]:
    figures = figures_in(line)
    counts_the_rows = re.search(r"\d", _AN_ASIDE_WITHOUT_A_FIGURE.sub("", heading))
    if len(figures) == 1 and is_bare(line) and not counts_the_rows and heads_test_results(heading):
        yield Labelled("test", names_in(line) or names_in(heading) or ("accuracy",), figures[0][0], line, is_plain=True)


def _in_line(line: str, heading: str) -> Iterator[Labelled]:
    side, names = None, names_in(heading) or ("accuracy",)
    for label, number in _with_labels(line):
        # In "テスト正解率 0.8 再現率 1.0", a further metric is about the same rows.
        is_a_further_metric = names_in(label) and is_bare(label) and not mentions_rows(label)
        side, names = side if is_a_further_metric else side_named(label), names_in(label) or names
        is_plain = is_bare(without_rows(re.split(r"\d", label)[-1]))  # A sweep's "depth=3" may stand before it.
        if side and (is_plain or names_in(label)) and not is_about_something_else(label):
            yield Labelled(side, names, number, line, is_plain)


def _with_labels(line: str) -> list[tuple[str, Shown]]:
    """Each figure with the words before it, and those in brackets after it. Empty if labels follow their figures."""
    found, start = [], 0
    for number, begins, ends in figures_in(line):
        aside = _AN_ASIDE_WITHOUT_A_FIGURE.match(line, ends)
        found.append((line[start:begins] + (aside[0] if aside else ""), number))
        start = aside.end() if aside else ends
    return [] if len(found) > 1 and mentions_rows(line[start:]) and not mentions_rows(found[0][0]) else found


def _in_tables(text: str) -> Iterator[Labelled]:
    for grid in find_grids(text) if mentions_rows(text) else ():
        by_column = [side_named(column) for column in grid.columns]
        for row, numbers in zip(grid.rows, grid.values, strict=True):
            by_row = side_named(row)
            for column, own_side, number in zip(grid.columns, by_column, numbers, strict=True):
                side, words = own_side or by_row, f"{row} {column}"
                names = names_in(column) or names_in(row) or (("accuracy",) if own_side else ())
                is_qualified = admits_seen_rows(words) or is_about_something_else(words)
                if side and names and number.digits and not is_qualified:
                    yield Labelled(side, names, number, "", is_bare(without_rows(words)))
