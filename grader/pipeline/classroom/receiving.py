"""Copies what intake found into the gradebook, so that the downloads are no longer needed."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from grader.gradebook.store.contents import Attempt, Book, HandIn
from grader.gradebook.store.database import Store
from grader.gradebook.submissions.arrivals import receive
from grader.gradebook.submissions.enrolment import enrol
from grader.gradebook.submissions.matching import reread_canvas_names
from grader.intake.collect import Download, collect
from grader.intake.notebook_file import LARGEST_MB
from grader.intake.own_files import files_meant
from grader.intake.scanner import Scanner
from grader.intake.submissions import MOST_NOTEBOOKS, Candidate, Submission
from grader.lms.directory import Directory
from grader.lms.identity import Identity
from grader.storage import digest_of

_ROOM_FOR_NEEDED_FILES = 200 * 2**20
_ROOM_FOR_OTHER_FILES = LARGEST_MB * 2**20


def take_in(sources: Sequence[Path], scanner: Scanner, assignment: str, book: Book, store: Store) -> list[Path]:
    """Adds the sources to the book and works out the class. Returns the path of every file that was handed in."""
    students = [student.identity for student in book.students if not student.identity.is_unidentified]
    people = Directory([*book.class_list, *students])

    def is_known(name: str) -> bool:
        return bool(people.by_id(Identity(name)) or people.same_person(Identity("", name)))

    reread_canvas_names(book.hand_ins.values(), book.class_list)
    known = [*book.class_list, *(hand_in.sender for hand_in in book.hand_ins.values())]
    canvas_users = {person.ids["canvas"] for person in known if "canvas" in person.ids}
    downloads = collect(sources, scanner, assignment, book.options.id_pattern, is_known, canvas_users)
    hand_ins = [
        [_hand_in(submission, download, assignment, book.runs, store) for submission in download.submissions]
        for download in downloads
    ]
    receive(book, hand_ins)
    listed = {person.student: person for person in book.listed}
    # A list's times belong to the files that came with it.
    listed |= {person.student: replace(person, submitted_at=None) for one in downloads for person in one.listed}
    book.listed = list(listed.values())
    book.ignored_files = [name for download in downloads for name in download.ignored]
    enrol(book)
    submissions = [submission for download in downloads for submission in download.submissions]
    return [file.path for submission in submissions for file in submission.files if file.path]


def _hand_in(submission: Submission, download: Download, assignment: str, run: int, store: Store) -> HandIn:
    candidates, upload = submission.candidates(assignment), submission.uploads[0]
    graded, origin = candidates[:MOST_NOTEBOOKS], download.origins[upload.item]
    files = [candidate.file for candidate in graded]
    return HandIn(
        run=run,
        brought_by=[run],
        sender=submission.identity,
        origin=_printable(origin),
        place=upload.item.shown.partition("/")[2] or _printable(origin),
        upload_names=[part.item.name for part in submission.uploads],
        file_names=[
            name
            for part in submission.uploads
            for name in ([part.file_name] if part.file_name else [file.stem for file in part.item.notebooks()])
        ],
        upload_number=max(part.number for part in submission.uploads if part.item.notebooks() or part is upload),
        attempts=[_attempt(submission, candidate, store) for candidate in graded],
        ungraded_notebooks=[file.shown for file in submission.files if file.is_notebook and file not in files],
        is_over_the_limit=len(candidates) > MOST_NOTEBOOKS,
        refused_files=[file.shown for file in submission.files if file.refusal and file not in files],
    )


def _printable(path: Path) -> str:
    return os.fsencode(path).decode(errors="replace")


def _attempt(submission: Submission, candidate: Candidate, store: Store) -> Attempt:
    file, others = candidate.file, submission.files_with(candidate.file)
    needed = _keep(files_meant(candidate.notebook, others) if candidate.notebook else {}, _ROOM_FOR_NEEDED_FILES, store)
    rest = _keep({name: path for name, path in others.items() if name not in needed}, _ROOM_FOR_OTHER_FILES, store)
    own = _keep({"": file.path} if file.path else {}, _ROOM_FOR_OTHER_FILES, store).get("")
    refusal = (candidate.refusal.reason, candidate.refusal.detail) if candidate.refusal else None
    if candidate.notebook:
        version, key = candidate.notebook.digest, digest_of([candidate.notebook.digest, needed])
    else:
        key = digest_of([refusal, own or rest])
        version = key[:12]
    return Attempt(
        key=key,
        version=version,
        file=file.shown,
        is_named=candidate.is_named,
        notebook=own,
        files=needed | rest,
        refusal=refusal,
    )


def _keep(files: Mapping[str, Path], room: int, store: Store) -> dict[str, str]:
    """Store the files that fit into `room` bytes, and return their digests by name."""
    kept = {}
    for name, path in files.items():
        if os.access(path, os.R_OK) and path.stat().st_size <= room:
            kept[name] = store.add_file(path.read_bytes())
            room -= path.stat().st_size
    return kept
