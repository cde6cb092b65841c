"""Findings before they have points or words."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from grader.errors import UnreadableError
from grader.text import Text

Detail = str | Text | list[str] | list[Text]


@dataclass(frozen=True)
class Observation:
    code: str
    cell: int | None = None
    details: Mapping[str, Detail] = field(default_factory=dict)
    variant: str = ""
    """Picks a more exact message for the same code."""
    free: bool = False
    """Costs nothing whatever the rubric says: it is not the student's fault, or its cause is charged elsewhere."""
    review: bool = False
    only_if_charged: bool = False
    """Concerns something optional, so it is shown only where the rubric gives that points."""
    might_be: str = ""
    """The mistake that could not be ruled out. What it would cost is pending."""
    is_suspected: bool = False
    """It looks like a mistake, but the saved notebook speaks against that. What it would cost is pending."""
    caused_by: "Observation | None" = None
    """The failure that kept this from running. It costs only what that has not cost already."""
    seen_in: int | None = None
    """Where the mistake showed, if that is not the cell to change."""
    model: str = ""
    """Which of the rubric's named models it is about."""
    share: float | None = None
    """For the parts of a criterion, their share of its points."""

    def with_details(self, **details: Detail) -> "Observation":
        """Any code may have a `line`, a `mend_reason` in place of its hint, and the flag `is_prepared_above`."""
        return replace(self, details={**self.details, **details})

    @property
    def mistake(self) -> str:
        """The code whose price applies."""
        return self.might_be or self.code

    @property
    def subject(self) -> str:
        """The metric, attribute or criterion that it is about, if it is about one."""
        for key in ("metric", "attribute", "criterion"):
            detail = self.details.get(key)
            if isinstance(detail, dict):
                return next(iter(detail.values()))
            if isinstance(detail, str):
                return detail
        return ""


def first_of_each(*checks: Iterable[Observation]) -> list[Observation]:
    """One example of a slip is enough for a student, so each check stops there."""
    return [found for check in checks for found in itertools.islice(check, 1)]


def prepared_above(found: Observation, line: str) -> Observation:
    """For a mistake of unknown origin: it stays at the line that used the data, and says so."""
    return found.with_details(is_prepared_above="yes", line=line)


def moved(found: Observation, cell: int, line: str) -> Observation:
    """The same finding at the cell to change, remembering where it showed."""
    seen_in = found.seen_in or found.cell
    return replace(found.with_details(line=line), cell=cell, seen_in=None if seen_in == cell else seen_in)


def unsure(code: str, cell: int | None = None, variant: str = "", **details: Detail) -> Observation:
    """A doubt that no points depend on. The instructor is asked to look."""
    return Observation(code, cell, details, variant, free=True, review=True)


def unchecked(code: str, might_be: str, cell: int | None = None, variant: str = "", **details: Detail) -> Observation:
    return Observation(code, cell, details, variant, free=True, review=True, might_be=might_be)


def as_unchecked(mistake: Observation) -> Observation:
    return replace(mistake, free=True, review=True, might_be=mistake.code)


def as_suspected(mistake: Observation) -> Observation:
    return mistake if mistake.free else replace(mistake, review=True, is_suspected=True)


def unreadable(error: UnreadableError) -> Observation:
    return unsure("unreadable", None, error.reason, detail=error.detail)
