"""The last few grade sheets that were uploaded for an assignment. They are kept in memory only."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from grader.lms.roster import Roster, roster_among
from grader.sheets import parse_sheets
from grader.storage import digest_of

_KEPT = 4
_OPTIONS = ("column", "out_of", "no_feedback")


@dataclass
class UploadedSheet:
    key: str
    roster: Roster
    options: dict[str, Any] = field(default_factory=dict)
    """Those that it was last previewed with."""

    def remember(self, arguments: Mapping[str, str]) -> None:
        self.options = {name: arguments[name] for name in _OPTIONS if arguments.get(name)}


class UploadedSheets:
    def __init__(self) -> None:
        self._sheets: list[UploadedSheet] = []

    def add(self, content: bytes, name: str) -> UploadedSheet:
        """Raise UsageError if it is no grade sheet."""
        key = digest_of([name, digest_of(content)])[:16]
        sheet = self.get(key) or UploadedSheet(key, roster_among(parse_sheets(content, name), name))
        self._sheets = [*(other for other in self._sheets if other is not sheet), sheet][-_KEPT:]
        return sheet

    def get(self, key: str) -> UploadedSheet | None:
        return next((sheet for sheet in self._sheets if sheet.key == key), None)

    @property
    def last(self) -> UploadedSheet | None:
        return next(reversed(self._sheets), None)
