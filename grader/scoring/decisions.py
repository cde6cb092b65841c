"""The instructor's decisions: the keys of decisions.toml, and what each was made about."""

import hashlib
import re
from collections.abc import Mapping
from datetime import datetime
from functools import cached_property
from typing import Annotated, Any, Final, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    StringConstraints,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from grader.codes import ALSO_CALLED, CODES, Trait, has_trait
from grader.records import Record, RecordedFinding, Terms
from grader.rubric.schema import Moment
from grader.storage import fingerprint
from grader.text import plain
from grader.toml_files import TomlTable, one_of
from grader.views import Stored

_FINDING = re.compile(r"(?P<code>[^:@]*)(?::(?P<subject>.+?))?(?:@(?P<cell>\d+))?")
_BY_CRITERION = ("points", "comments")

Entries = dict[str, Any]
"""The parts of a decision that can change separately, as JSON: `reviewed`, `points.tree`, `comments.tree` and so on."""


def code_in(typed: str) -> str:
    """Return the finding code in an overruling, such as `cell-error` in `cell-error@7`."""
    parts = _FINDING.fullmatch(plain(typed))
    return parts["code"] if parts else typed


def _with_one_complaint(value: object, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate(value)
    except ValidationError:
        raise ValueError('write points that are not negative, or "all"') from None


def _names_a_finding(typed: str) -> str:
    one_of(code_in(typed), CODES, "a finding code")
    return plain(typed)


_Points = Annotated[float, Field(ge=0, strict=True)]
PointsByCriterion = dict[str, _Points]
ALL: Final = "all"
"""In place of a number: whatever the criterion is worth, also after that has changed."""
_PointsOrAll = Annotated[_Points | Literal["all"], WrapValidator(_with_one_complaint)]


class Adjustment(TomlTable):
    points: Annotated[float, Field(strict=True)]
    reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class KeptGrade(TomlTable):
    """Points that bring a score back to an earlier grade. Later marks and deductions count on top of them."""

    adds: Annotated[float, Field(ge=0, strict=True)]
    for_losses: dict[str, Annotated[float, Field(strict=True)]]
    """The losses that made the grade fall, as `losses_in` names them."""

    def points_to_add(self, losses: Mapping[str, float]) -> float:
        """Return `adds`, less as much as those losses have shrunk, so that the points do not turn into a bonus."""
        regained = sum(max(0, then - losses.get(part, 0)) for part, then in self.for_losses.items())
        return round(max(0, self.adds - regained), 2)


class Decision(TomlTable):
    # Stored digests depend on the order of these keys, so new ones go last.
    points: PointsByCriterion = {}
    comment: str = ""
    reviewed: bool = False
    excused: bool = False
    extension: Moment | None = None
    notebook: str = ""
    """The version of the notebook that the decision is about."""
    note: str = ""
    adjustment: Adjustment | None = None
    waive_late_penalty: bool = False
    overrule: list[Annotated[str, AfterValidator(_names_a_finding)]] = []
    attempt: Annotated[int, Field(ge=1, strict=True)] | None = None
    comments: dict[str, str] = {}
    """Comments for the student, by criterion."""
    keep_grade: KeptGrade | None = None

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        extension = stored.get("extension")
        return cls.model_validate({**stored, "extension": datetime.fromisoformat(extension) if extension else None})

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    @property
    def entries(self) -> Entries:
        entries = self.as_json()
        for key in _BY_CRITERION:
            entries |= {f"{key}.{criterion}": value for criterion, value in entries.pop(key, {}).items()}
        return entries

    def changed(self, changes: Entries) -> Self:
        """Return a copy with these entries changed. A value of None removes an entry."""
        nested: dict[str, Any] = {key: {} for key in _BY_CRITERION}
        for name, value in {**self.entries, **changes}.items():
            key, _, criterion = name.partition(".")
            if value is not None:
                nested[key] = nested[key] | {criterion: value} if key in _BY_CRITERION else value
        return self.from_json(nested)

    def changes_to(self, other: "Decision") -> Entries:
        return _differences(self.entries, other.entries)

    @property
    def digest(self) -> str:
        """A digest of the decision. The private note is left out, since writing one does not renew a decision."""
        content = self.model_dump_json(exclude_defaults=True, exclude={"note"})
        return hashlib.sha256(content.encode()).hexdigest()[:12]

    @property
    def adjustment_points(self) -> float:
        return self.adjustment.points if self.adjustment else 0

    @property
    def judges_the_notebook(self) -> bool:
        has_words = self.comment or self.comments
        has_a_ruling = self.reviewed or self.overrule or self.attempt or self.keep_grade
        return bool(self.points or has_words or self.adjustment or has_a_ruling)

    def rulings(self, terms: Terms) -> Entries:
        return {name: value for name, value in self.entries.items() if is_a_ruling(name, terms)}

    def overrulings_in(self, record: Record) -> list[str]:
        """Return the overrulings that name one of the record's findings."""
        return [typed for typed in self.overrule if any(is_named_by(typed, found) for found in record.findings)]


def is_a_ruling(entry: str, terms: Terms) -> bool:
    """Return whether an entry overrides or confirms the grader, as manual marks, comments and dates do not."""
    key, _, criterion = entry.partition(".")
    if key == "points":
        return criterion not in terms.manual_criteria
    return key in ("reviewed", "overrule", "attempt", "notebook", "keep_grade")


class Treatment(TomlTable):
    """What holds for every student who has one mistake, or who gave one answer."""

    cost: Annotated[float, Field(ge=0, strict=True)] | None = None
    """What a notebook loses for it, in place of the rubric's price. 0 waives it."""
    criterion: str = ""
    """Where the cost is charged, for a mistake that belongs to no criterion."""
    comment: str = ""


class Everyone(TomlTable):
    """The decisions about the whole class. They also hold for work that comes later."""

    points: dict[str, _PointsOrAll] = {}
    points_with_link: dict[str, _PointsOrAll] = {}
    mistakes: dict[Annotated[str, AfterValidator(_names_a_finding)], Treatment] = {}
    answers: dict[str, Treatment] = {}
    """By the names that `treatments.answer_name` and `model_name` give."""

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    def points_for(self, terms: Terms, *, has_a_link: bool) -> dict[str, float]:
        given = self.points | (self.points_with_link if has_a_link else {})
        whole = {criterion.id: criterion.points for criterion in terms.criteria}
        return {name: whole.get(name, 0) if points == ALL else points for name, points in given.items()}

    @cached_property
    def digest(self) -> str:
        """Gradebooks hold this. For points alone, it is the digest that every release has stored."""
        content = self.as_json()
        return fingerprint(self.points if content.keys() <= {"points"} else content)

    @property
    def entries(self) -> Entries:
        return {f"{key}.{name}": value for key, table in self.as_json().items() for name, value in table.items()}

    def changed(self, changes: Entries) -> Self:
        """Return a copy with these entries changed. A value of None removes an entry."""
        tables: dict[str, dict[str, Any]] = {}
        for entry, value in {**self.entries, **changes}.items():
            key, _, name = entry.partition(".")
            if value not in (None, {}):
                tables.setdefault(key, {})[name] = value
        return self.model_validate(tables)

    def changes_to(self, other: "Everyone") -> Entries:
        return _differences(self.entries, other.entries)


def _differences(before: Entries, after: Entries) -> Entries:
    return {name: after.get(name) for name in before | after if before.get(name) != after.get(name)}


class Decisions(TomlTable):
    format: Literal[1] = 1
    everyone: Everyone = Everyone()
    students: dict[str, Decision] = {}
    saved_comments: dict[str, list[str]] = {}
    """What the review page offers for reuse, by criterion."""


class Grounds(Stored):
    """What a criterion's points were given on, apart from the notebook."""

    most: float
    texts: str = ""
    """A digest of the online text and links, if the criterion shows them."""


class Binding(Stored):
    """What the instructor had before them when they last wrote or edited a decision."""

    digest: str
    version: str | None
    """The version of the notebook that the decision is about."""
    doubts: list[str]
    """The codes of that notebook's findings that needed a look."""
    losses: list[str] = []
    """The codes of the findings that cost points."""
    notices: list[str] = []
    known_versions: list[str | None] = []
    """The version of every attempt that had arrived."""
    grounds: dict[str, Grounds] = {}
    """The grounds of each criterion that got points. A mark can be newer than the rest of a decision."""


def is_named_by(typed: str, finding: RecordedFinding) -> bool:
    """Whether `code`, `code@cell`, `code:subject` or `code:subject@cell` fits the finding.

    The cell may be the one to change or the one where it showed. A notebook lacks its model only once, so for that
    finding any cell will do.
    """
    parts = _FINDING.fullmatch(typed)
    is_the_only_one = has_trait(finding.code, Trait.LEAVES_NO_MODEL)
    cells = finding.cell, finding.seen_in, finding.also_in
    return (
        parts is not None
        and _is_the_same_fault(parts["code"], finding.code)
        and parts["subject"] in (None, plain(finding.subject))
        and (is_the_only_one or parts["cell"] in (None, *map(str, cells)))
    )


def _is_the_same_fault(code: str, other: str) -> bool:
    return other in (code, ALSO_CALLED.get(code)) or all(
        has_trait(one, Trait.ABOUT_THE_LABELS) for one in (code, other)
    )
