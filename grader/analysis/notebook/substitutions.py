"""Offered files that stood in for the student's own, and whether they were the same table."""

from collections.abc import Iterable
from dataclasses import dataclass

from grader.execution.filenames import name_key, original_name


@dataclass(frozen=True)
class Substitution:
    cell: int
    step: int
    asked: str
    given: str
    is_a_download: bool = False
    agrees: bool | None = None
    """Whether the rerun shows the table as the saved notebook does. None where that shows none of it."""
    is_rebuilt: bool = False
    """It was given the columns that the saved notebook shows."""

    @property
    def has_another_name(self) -> bool:
        return original_name(self.asked) != original_name(self.given)

    @property
    def is_a_guess(self) -> bool:
        """The grader picked it, or its columns, from what the saved notebook shows."""
        return self.is_rebuilt or name_key(self.asked) != name_key(self.given)

    @property
    def may_differ(self) -> bool:
        """Then a column that the student took by its position may be another one here."""
        return self.has_another_name if self.agrees is None else not self.agrees


def made_before(step: int, substitutions: Iterable[Substitution]) -> list[Substitution]:
    """The likeliest to differ from the student's file comes first."""
    earlier = (one for one in substitutions if one.step < step and not one.agrees)
    return sorted(earlier, key=lambda one: (one.agrees is None, not one.may_differ, not one.is_a_download))
