"""From the paths that the instructor names to one submission per student."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.errors import UsageError
from grader.intake.identity import Upload
from grader.intake.items import Item
from grader.intake.layouts import Layout, with_id_pattern
from grader.intake.scanner import Scanner
from grader.intake.submissions import Submission
from grader.lms.directory import Directory, merged
from grader.lms.roster import Roster, read_roster
from grader.text import plain

_MANABA_LIST = "reportlist.xlsx"


@dataclass(frozen=True)
class Collected:
    submissions: list[Submission]
    ignored: list[str]
    """Files and folders that belong to no student."""

    @property
    def paths(self) -> list[Path]:
        """Of every file that was handed in."""
        return [file.path for submission in self.submissions for file in submission.files if file.path]

    @property
    def ids_and_names(self) -> list[list[str]]:
        people = (submission.identity for submission in self.submissions)
        return [[person.student, person.name, *person.ids.values()] for person in people]


def collect(
    paths: Sequence[Path], scanner: Scanner, assignment: str, id_pattern: str | None, roster: Roster | None
) -> Collected:
    pattern = _compiled(id_pattern) if id_pattern else None
    paths = list({path.resolve(): path for path in paths}.values())
    layout = Layout(assignment)
    folder_names = [Path(os.path.abspath(path)).parent.name for path in paths]
    layout.add_sources([_scan(path, scanner, is_alone=len(paths) == 1) for path in paths], folder_names)
    uploads = list(with_id_pattern(layout.uploads, pattern)) if pattern else layout.uploads
    lists = [item for item in layout.ignored if item.name == _MANABA_LIST and item.path]
    for item in lists:
        assert item.path
        uploads = _under_listed_ids(uploads, read_roster(item.path, item.shown))
    if not uploads:
        raise UsageError(f"No submissions were found in {', '.join(map(str, paths))}.")
    submissions = _grouped(_under_listed_ids(uploads, roster) if roster else uploads)
    if roster:
        listed = {person.student: person for person in roster.students.values()}
        for submission in submissions:
            entry = listed.pop(submission.identity.student, None) if submission.identity.is_certain else None
            submission.is_unlisted = entry is None
        submissions += map(Submission, listed.values())
    _make_ids_unique(submissions)
    submissions.sort(key=lambda submission: submission.identity.student)
    return Collected(submissions, [item.shown for item in layout.ignored if item not in lists])


def _compiled(id_pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(id_pattern)
    except re.error as error:
        raise UsageError(f"--id-pattern is not a valid regular expression: {error}.") from error


def _scan(path: Path, scanner: Scanner, *, is_alone: bool) -> Item:
    if not path.exists():
        raise UsageError(f"{path} does not exist.")
    item = scanner.scan(path)
    if item.refusal and is_alone:
        size = f"it unpacks to more than {item.refusal.detail} MB, or holds too many files"
        raise UsageError(
            f"{path} cannot be opened: {size if item.refusal.reason == 'archive-size' else 'it is damaged'}."
        )
    return item


def _under_listed_ids(uploads: Sequence[Upload], roster: Roster) -> list[Upload]:
    """A name alone is not trusted when two of an LMS's students bear it."""
    directory = Directory(list(roster.students.values()))
    bearers = Counter(name for name, _ in {(it.identity.name, it.identity.student) for it in uploads})
    renamed = []
    for upload in uploads:
        known = upload.identity
        wanted = replace(known, name="") if bearers[known.name] > 1 else known
        file_names = [upload.file_name] if upload.file_name else [it.stem for it in upload.item.notebooks()]
        listed = directory.by_id_or_name(wanted, file_names if known.is_unidentified or known.ids else ())
        renamed.append(replace(upload, identity=merged(known, listed)) if listed else upload)
    return _without_captures(uploads, renamed)


def _without_captures(before: Sequence[Upload], after: Sequence[Upload]) -> list[Upload]:
    """Two people whom the LMS tells apart never become one, whatever their files are called."""
    accounts: dict[str, set[str]] = {}
    for old, new in zip(before, after, strict=True):
        if old.identity.ids:
            accounts.setdefault(new.identity.student, set()).add(old.identity.student)
    clashing = {student for student, olds in accounts.items() if len(olds) > 1}
    return [old if new.identity.student in clashing else new for old, new in zip(before, after, strict=True)]


def _grouped(uploads: Sequence[Upload]) -> list[Submission]:
    groups: dict[tuple[str, ...], Submission] = {}
    for upload in sorted(uploads, key=lambda it: not it.item.notebooks()):
        identity = upload.identity
        key: tuple[str, ...] = (plain(identity.student).casefold(),)
        if not identity.is_certain:
            # a123.pdf goes with the a123.ipynb beside it, but a second notebook is never assumed to be theirs.
            key += (upload.item.shown.rpartition("/")[0],)
            key += (str(len(groups)),) if key in groups and upload.item.notebooks() else ()
        groups.setdefault(key, Submission(identity)).uploads.append(upload)
    return list(groups.values())


def _make_ids_unique(submissions: Sequence[Submission]) -> None:
    totals, seen = Counter(it.identity.student.casefold() for it in submissions), Counter[str]()
    for submission in sorted(submissions, key=lambda it: it.is_unlisted):
        student = submission.identity.student
        seen[student.casefold()] += 1
        submission.shares_its_id = totals[student.casefold()] > 1
        if seen[student.casefold()] > 1:
            submission.identity = replace(submission.identity, student=f"{student}~{seen[student.casefold()]}")
        if len(submissions) == 1:
            submission.identity = replace(submission.identity, is_unidentified=False)
