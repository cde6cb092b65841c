"""What a grade sheet counts as full marks, and how it writes numbers."""

import re
from dataclasses import dataclass

from grader.errors import SheetError
from grader.lms.roster import Roster
from grader.sheets import Number
from grader.text import plain, squeezed

_MAXIMUM_HEADERS = ("maximumgrade", "最大評点")
_SCALE_HEADERS = ("scale", "尺度", "評価尺度")
_POINTS = re.compile(
    r"(?P<whole>\d+|[1-9]\d{0,2}(?P<thousands>[,. '])\d{3}(?:(?P=thousands)\d{3})*)(?:(?P<mark>[.,])(?P<decimals>\d+))?"
)
_LEAST_DECIMALS = 2


@dataclass(frozen=True)
class Maximum:
    points: float
    decimal_mark: str = "."
    decimals_shown: int = 0

    @property
    def decimals(self) -> int:
        """The number of decimals that a grade is rounded to. Half a point is never rounded away."""
        return max(_LEAST_DECIMALS, self.decimals_shown)

    def written(self, grade: float) -> Number:
        """Format a grade in the sheet's style, but without a thousands separator, which Moodle would misread."""
        whole, _, decimals = f"{grade:.{self.decimals}f}".partition(".")
        decimals = decimals.rstrip("0").ljust(self.decimals_shown, "0")
        return Number(grade, f"{whole}{self.decimal_mark}{decimals}" if decimals else whole)


def maximum_for(roster: Roster, row: int, column: int, out_of: float | None) -> Maximum | None:
    """Return the maximum grade for a cell, or None if the sheet has no place for one and `out_of` is not given.

    `out_of` is the instructor's value for a maximum that is missing or unclear. It must not contradict the sheet.
    """
    sheet, headers = roster.sheet, [squeezed(header) for header in roster.headers]
    if any(header in _SCALE_HEADERS for header in headers):
        raise SheetError(
            "scale",
            f"{sheet.name} grades on a scale, so Moodle would import only the scale's own words. "
            "Set the assignment's grade type to Point, and download the worksheet again.",
        )
    # Moodle has a column for it, and Canvas a row.
    stated = [sheet.cell(row, at) for at, header in enumerate(headers) if header in _MAXIMUM_HEADERS]
    stated += [sheet.cell(at, column) for at in roster.rows_of_points_possible]
    usual_mark = sheet.usual_decimal_mark
    maximum = _read(plain(stated[0]), usual_mark, is_moodle="moodle" in roster.students[row].ids) if stated else None
    if out_of and maximum and maximum.points != out_of:
        raise SheetError(
            "other-maximum", f"{sheet.name} says that the maximum grade is {stated[0]}, and --out-of says {out_of:g}."
        )
    if out_of:
        return Maximum(out_of, maximum.decimal_mark if maximum else usual_mark)
    if maximum is None and (stated or "canvas" in roster.students[row].ids):
        found = repr(stated[0]) if stated and stated[0].strip() else "missing"
        raise SheetError(
            "no-maximum",
            f"{sheet.name}: the maximum grade is {found}, so grades cannot be scaled. Give it with --out-of.",
        )
    return maximum


def _read(text: str, usual_mark: str, *, is_moodle: bool) -> Maximum | None:
    """Parse a maximum grade. Return None unless it is a positive number that can be read in only one way."""
    found = _POINTS.fullmatch(text)
    if not found or (found["mark"] and found["mark"] == found["thousands"]):
        return None
    mark, decimals = found["mark"] or usual_mark, found["decimals"] or ""
    # 10.000 or 10,000 is ten or ten thousand. Moodle writes no thousands mark, and elsewhere the sheet's style tells.
    if len(decimals) == 3 and not found["thousands"] and mark != usual_mark and not (is_moodle and mark == "."):
        return None
    points = float(f"{re.sub('[^0-9]', '', found['whole'])}.{decimals}0")
    return Maximum(points, mark, len(decimals)) if points else None
