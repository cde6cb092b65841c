"""Which columns of a grade sheet take the grades and the feedback."""

import re

from grader.errors import SheetError
from grader.lms import feedback
from grader.lms.roster import Roster, identifies_a_student
from grader.text import plain, squeezed

_GRADE_HEADERS = ("grade", "評定", "評点", "合計点")
_CANVAS_ASSIGNMENT = re.compile(r".+ \(\d+\)")
_CANVAS_IDENTIFIERS = (
    "student",
    "lastname",
    "firstname",
    "id",
    "sisuserid",
    "sisloginid",
    "integrationid",
    "rootaccount",
    "section",
)
_DROPPED_BY_CANVAS = re.compile(r"(?:Current|Final) (?:Score|Points|Grade)|Override (?:Score|Grade|Status)")
"""Canvas's import takes any column with these words for a total, even an assignment's."""


def grade_column(roster: Roster, name: str | None) -> int:
    headers, sheet = [plain(header) for header in roster.headers], roster.sheet.name
    assignments = [at for at, header in enumerate(headers) if _CANVAS_ASSIGNMENT.fullmatch(header)]
    if name:
        fitting = [at for at, header in enumerate(headers) if plain(name) in (header, header.rpartition(" (")[0])]
    else:
        fitting = [at for at, header in enumerate(headers) if squeezed(header) in _GRADE_HEADERS] or assignments
    if len(fitting) != 1:
        choices = ", ".join(map(repr, possible_columns(roster))) or "none of them can"
        unknown = f"{sheet} has no column {name!r}. " if name and not fitting else f"{sheet}: "
        raise SheetError("column", f"{unknown}Say with --column which column takes the grades: {choices}.")
    if refusal := _refusal(roster, headers[fitting[0]]):
        raise refusal
    return fitting[0]


def possible_columns(roster: Roster) -> list[str]:
    """Return the headers of the columns that could take the grades."""
    headers = [header for header in map(plain, roster.headers) if header and not _refusal(roster, header)]
    return list(filter(_CANVAS_ASSIGNMENT.fullmatch, headers)) or headers


def feedback_column(roster: Roster) -> int | None:
    columns = [at for at, header in enumerate(roster.headers) if squeezed(header) in feedback.HEADERS]
    return columns[0] if len(columns) == 1 else None


def canvas_identifiers(roster: Roster) -> list[int]:
    return [at for at, header in enumerate(roster.headers) if squeezed(header) in _CANVAS_IDENTIFIERS]


def _refusal(roster: Roster, header: str) -> SheetError | None:
    column, key = f"{roster.sheet.name}: {header!r}", squeezed(header)
    if identifies_a_student(header) or (roster.is_from("canvas") and key in _CANVAS_IDENTIFIERS):
        return SheetError("column", f"{column} says who a student is, so it cannot take grades.")
    if key in feedback.HEADERS:
        return SheetError("column", f"{column} is for the feedback, so it cannot take grades.")
    if roster.is_from("canvas") and (words := _DROPPED_BY_CANVAS.search(header)):
        return SheetError(
            "dropped-column",
            f"{column} would be dropped by Canvas, which takes a column with {words[0]!r} in its title for a total. "
            "If it is your assignment, rename that in Canvas, and download the gradebook again.",
        )
    has_moodles_own = roster.is_from("moodle") and any(squeezed(one) in _GRADE_HEADERS for one in roster.headers)
    if has_moodles_own and key not in _GRADE_HEADERS:
        return SheetError("column", f"{column} is not where Moodle reads grades from. Leave --column out.")
    return None
