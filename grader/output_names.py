"""The names of what the grader writes into an output folder."""

from collections.abc import Collection

GRADEBOOK, DECISIONS, CACHE = "gradebook.sqlite", "decisions.toml", ".grader-cache"
OVERVIEW, REPORTS, EXPORTS, RESULTS = "index.html", "reports", "export", "results.json"
GRADES_CSV, GRADES_XLSX, TERM_CSV, TERM_XLSX = "grades.csv", "grades.xlsx", "term.csv", "term.xlsx"
HISTORY = "grader-history.txt"
"""Marks a folder that `history --files` wrote."""
ALL = (
    GRADEBOOK,
    f"{GRADEBOOK}-journal",
    DECISIONS,
    OVERVIEW,
    REPORTS,
    EXPORTS,
    RESULTS,
    GRADES_CSV,
    GRADES_XLSX,
    TERM_CSV,
    TERM_XLSX,
)


def is_an_output_folder(names: Collection[str]) -> bool:
    """Judged by the names in it."""
    marks = ({GRADEBOOK}, {RESULTS, GRADES_CSV, OVERVIEW}, {TERM_CSV, OVERVIEW})
    return any(mark <= set(names) for mark in marks)
