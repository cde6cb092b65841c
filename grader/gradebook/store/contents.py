"""What a gradebook holds. All of it is stored for good, so a new field needs a default.

A file is referred to by the digest under which the store keeps it.
"""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from grader.lms.identity import Identity
from grader.records import Deductions, Terms
from grader.results import CopyHint, Grade, Result
from grader.scoring.decisions import Binding
from grader.scoring.lateness import Deadline
from grader.text import Text


class _Entry(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Attempt(_Entry):
    """One notebook with the files that it needs, or what arrived in place of a notebook."""

    key: str
    """A digest that is equal for the same cells, outputs and needed files."""
    version: str | None
    file: str
    """The notebook's path in the download, as it is shown to the instructor."""
    is_named: bool = True
    notebook: str | None = None
    files: dict[str, str] = {}
    """The other files, by their paths from the notebook's folder."""
    later_files: dict[str, str] = {}
    """Versions of `files` that came later beside the same notebook, as `run-N/PATH`. No notebook is offered them."""
    refusal: tuple[str, str] | None = None
    """Why it cannot be read: a reason and a detail."""
    record: int | None = None
    is_imported: bool = False
    """Whether it comes from results that were written without a gradebook, so that its notebook is not stored."""
    imported_key: str = ""
    """The key that it had as an imported attempt, before its notebook arrived."""


class HandIn(_Entry):
    """What one download held of one student or group."""

    id: int = 0
    run: int
    """The first run that brought it, which gives its place in the order."""
    brought_by: list[int]
    """Every run that brought it and has not been taken back."""
    account: str = ""
    """Whose it is before any roster is asked. Hand-ins with the same account belong together."""
    sender: Identity
    listed_as: list[Identity] = []
    """The students that this account matched on the last roster that knew it. A group has several."""
    assigned_to: Identity | None = None
    """The student whom the instructor gave it to, whatever the roster says."""
    origin: str = ""
    """The path of the download, as the instructor named it."""
    place: str = ""
    """The hand-in's path inside `origin`."""
    upload_names: list[str] = []
    """The names of the student's own files and folders in the download."""
    file_names: list[str] = []
    """What the student called their notebooks, which may hold their id."""
    upload_number: int = 0
    sheet_time: str | None = None
    """The time from a roster, once it has been tied to this hand-in."""
    replaced_times: list[str] = []
    """Earlier values of `sheet_time`, which a later sheet replaced."""
    is_time_borrowed: bool = False
    """Whether the roster gave an earlier hand-in the same time, so that `sheet_time` may be out of date."""
    is_a_return: bool = False
    """Whether the student is taken to have gone back to an earlier hand-in, which this one repeats."""
    may_be_someone_elses: bool = False
    """Whether it came with what looked like another section, under a name that two students could share."""
    attempts: list[Attempt]
    ungraded_notebooks: list[str] = []
    is_over_the_limit: bool = False
    refused_files: list[str] = []

    @property
    def time(self) -> str | None:
        return self.sender.submitted_at or self.sheet_time


class Confirmed(_Entry):
    """What a person last decided or exported for a student.

    `gradebook/decisions/held_changes.py` has the rule that protects it.
    """

    grade: Grade | None = None
    unmarked: dict[str, float] = {}
    """The maximum of each criterion that still awaited marking when the grade was confirmed."""
    parts: dict[str, float] = {}
    """The parts of the grade, which are compared to explain why it falls."""
    losses: dict[str, float] = {}
    """The losses that counted against the grade, which are compared to tell what a kept grade must make up for."""
    accepts_no_score: bool = False
    """Whether a person accepted that the student has no score. `grade` still protects any score that comes later."""
    exported: Grade | None = None
    """The last grade that was exported, which `grade` may have replaced since."""
    awaits_a_sheet: bool = False
    """Whether `exported` went only into reports or the term's totals, and into no sheet of this assignment."""
    decision: dict[str, Any] = {}
    binding: Binding | None = None
    attempts: list[int] = []
    """The numbers of the attempts that had arrived."""
    is_decision_lost: bool = False
    """Whether the decisions file lacks `decision`, and nobody has accepted that."""


class Change(_Entry):
    """One entry of a student's history."""

    at: datetime
    by: str
    run: int
    grader: str
    rubric: str
    rubric_version: str
    reasons: list[str]
    decision: dict[str, Any] = {}
    replaced_binding: Binding | None = None
    """The decision's binding before this entry, which an undo restores."""
    replaced_confirmed: Confirmed | None = None
    everyones_points: dict[str, float] = {}
    undoes: int | None = None
    """The number of the entry that this one took back."""
    result: Result


class ClassChange(_Entry):
    """One entry of the class's history: a decision about everyone, or an edit of the rubric."""

    at: datetime
    by: str
    everyone: tuple[dict[str, Any], dict[str, Any]] | None = None
    """The decisions about everyone, before and after."""
    rubric: tuple[str | None, str] | None = None
    """The rubric's own file, before and after. The first is None where it was another file."""
    students: int = 0
    """How many students' results it changed."""
    undoes: int | None = None
    """The position of the entry that this one took back."""


class Student(_Entry):
    identity: Identity
    hand_ins: list[int] = []
    attempt_numbers: dict[str, int] = {}
    """Each attempt's number, by its key. A number is never given twice, so that a decision can rely on it."""
    former_ids: list[str] = []
    is_unlisted: bool = False
    shares_its_id: bool = False
    binding: Binding | None = None
    next_binding: Binding | None = None
    """The binding of a decision that is about to be written to the file, in case the writer stops just after."""
    confirmed: Confirmed = Confirmed()
    result: Result | None = None
    """The result when it was last worked out and stored."""
    notice_summaries: list[str] = []
    """The short form of each of its notices, which a result leaves out."""
    doubts: list[str] = []
    """The doubts of the attempt that counts in `result`, settled or not."""
    basis: dict[str, str] = {}
    """A digest of each thing that the result rested on. They are compared to explain why it changes."""
    history: list[int] = []


class Assignment(_Entry):
    """The part of the rubric that is needed to work out results from records and decisions."""

    name: str
    title: Text
    terms: Terms
    most_points: dict[str, float]
    """The most that a decision may give in each criterion, hidden ones included."""
    deadline: Deadline | None = None
    counts: Literal["latest", "best"] = "latest"
    task: dict[str, str] | None = None
    """What tells this assignment from others. It is None until an imported folder is graded with its rubric."""
    version: str = ""
    checks: str = ""
    """A digest of what the rubric checks. Records outlast any edit that leaves it as it is."""
    deductions: Deductions | None = None
    """None while the records hold only their costs, and not what those come from."""
    source: str | None = None
    """The rubric's own file, as it was typed."""

    @property
    def lacks_its_rubric(self) -> bool:
        """Whether the folder was imported and not graded since, so that its results cannot be worked out again."""
        return self.task is None


class Location(_Entry):
    """A path that is still found after the output folder is moved, alone or with what lies around it."""

    absolute: str
    relative: str
    """The path relative to the output folder."""


class DataCopy(_Entry):
    file: str
    location: Location
    is_the_rubrics: bool
    """Whether the rubric names the file, rather than `--data`."""


class StoredRoster(_Entry):
    people: list[Identity]
    file: Location | None = None
    digest: str = ""


class EarlierLists(_Entry):
    """The class lists as they were before the last run that changed them."""

    run: int
    roster: StoredRoster | None
    listed: list[Identity]


class Options(_Entry):
    """What the next run uses unless it is told otherwise."""

    built_in_rubric: str | None = None
    rubric: Location | None = None
    roster: StoredRoster | None = None
    data: list[Location] = []
    decisions: Location | None = None
    id_pattern: str | None = None
    lang: str = "ja"
    limits: dict[str, float] = {}


class Book(_Entry):
    runs: int = 0
    options: Options = Options()
    assignment: Assignment | None = None
    rubrics: dict[str, dict[str, str]] = {}
    """Every version of the rubric that was graded with, as the files of one folder."""
    data_copies: dict[str, DataCopy] = {}
    """The data files that every notebook was offered, by name."""
    withheld_files: list[str] = []
    conditions: str = ""
    """A digest of the data, limits and libraries that the notebooks ran with."""
    listed: list[Identity] = []
    """Everyone on the class lists that came inside downloads."""
    earlier_lists: EarlierLists | None = None
    ignored_files: list[str] = []
    everyone: dict[str, Any] | None = None
    """The decisions about everyone that the results rest on."""
    class_history: list[ClassChange] = []
    imported_copy_hints: list[CopyHint] = []
    reports: dict[str, str] = {}
    """Each report on disk, with a digest of what it was drawn from."""
    hand_ins: dict[int, HandIn] = {}
    students: list[Student] = []

    @property
    def class_list(self) -> list[Identity]:
        return self.listed if self.options.roster is None else self.options.roster.people

    @property
    def attempts(self) -> list[Attempt]:
        return [attempt for hand_in in self.hand_ins.values() for attempt in hand_in.attempts]

    def hand_ins_of(self, student: Student) -> list[HandIn]:
        """Return the student's hand-ins in the order they came."""
        return [self.hand_ins[number] for number in sorted(student.hand_ins)]
