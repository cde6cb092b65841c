"""The names of what the grader writes into an output folder."""

import re
from collections.abc import Collection, Iterable, Iterator

GRADEBOOK, DECISIONS, CACHE = "gradebook.sqlite", "decisions.toml", ".grader-cache"
OVERVIEW, REPORTS, EXPORTS, BACKUPS, RESULTS = "index.html", "reports", "export", "backups", "results.json"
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
    BACKUPS,
    RESULTS,
    GRADES_CSV,
    GRADES_XLSX,
    TERM_CSV,
    TERM_XLSX,
)
_UNSAFE_IN_A_FILE_NAME = re.compile(r'[\\/:*?"<>|\x00-\x1f]|^[. ]|[. ]$')
_LONGEST_NAME = 60


def is_an_output_folder(names: Collection[str]) -> bool:
    """Judged by the names in it."""
    marks = ({GRADEBOOK}, {RESULTS, GRADES_CSV, OVERVIEW}, {TERM_CSV, OVERVIEW})
    return any(mark <= set(names) for mark in marks)


def report_names(students: Iterable[str]) -> Iterator[str]:
    """Safe on every system, and distinct even where letter case is ignored."""
    taken = set()
    for student in students:
        name = _UNSAFE_IN_A_FILE_NAME.sub("_", student[:_LONGEST_NAME])
        while name.casefold() in taken:
            name += "+"
        taken.add(name.casefold())
        yield f"{REPORTS}/{name}.html"
