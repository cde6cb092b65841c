"""The term's sheet and page."""

from collections.abc import Iterator, Sequence

from grader.gradebook.term import Term
from grader.reporting.grade_tables import Row
from grader.reporting.pages import render, table_script
from grader.scoring.figures import mean
from grader.text import listing, one_line
from grader.words import Words

_MOST_NAMED = 10


def term_rows(term: Term) -> list[Row]:
    """An assignment's cell holds the grade, or the word for why there is none."""
    rows: list[Row] = [
        ["student", "name", *term.names, "total", "max_total", "percent", "earned_so_far", "pending_points"]
    ]
    for row in term.rows:
        total = term.total(row)
        cells = [mark.earned if mark.state == "final" else mark.state for mark in term.marks(row)]
        sums = [
            total.final,
            total.out_of,
            total.percent,
            total.earned if total.is_open else None,
            total.pending or None,
        ]
        rows.append([row.student, row.name, *cells, *sums])
    return rows


def term_page(term: Term, links: Sequence[str], words: Words) -> str:
    """`links` leads from the page to each assignment's folder."""
    means = [mean(results.final_scores) for results in term.assignments]
    return render(
        "term.html.j2",
        words,
        term=term,
        links=links,
        means=means,
        notes=list(term_notes(term, words)),
        **table_script(),
    )


def term_notes(term: Term, words: Words) -> Iterator[str]:
    groups = {"pending": [row for row in term.rows if term.total(row).is_open], "incomplete": term.incomplete_rows}
    groups["by-name"] = [row for row in term.rows if row.is_joined_by_name]
    for kind, rows in groups.items():
        if rows:
            names = listing([f"{row.student} {row.name}".strip() for row in rows], _MOST_NAMED)
            yield one_line(words.say(f"term.{kind}", count=len(rows), students=names))
