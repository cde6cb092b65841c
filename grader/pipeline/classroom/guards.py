"""Stops a run that would mix two assignments in one gradebook."""

import re
import tomllib
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from grader.errors import Message, UsageError
from grader.gradebook.history import had_this_decision
from grader.gradebook.standing import Standing
from grader.gradebook.store.contents import Assignment, Book, Student
from grader.intake.notebook_names import is_named_for_another_week
from grader.lms.directory import BLIND_MARKING
from grader.lms.identity import id_key
from grader.pipeline.classroom.output_folder import OutputFolder
from grader.resources import RUBRICS
from grader.rubric.loading import FILE_NAME, read_rubric_file, with_current_spellings
from grader.rubric.schema import RubricFile
from grader.scoring.decisions import Decision
from grader.text import Text, in_every_language, listing, plain, squeezed

_ANOTHER_WEEK = timedelta(days=3)
_WEEK = re.compile(r"((?<![a-z])(?:week|wk|chapter|ch|hw|homework|assignment|lab|lesson|kadai)|課題|第)[ _-]?(\d+)")
_FEWEST_TO_ASK = 2
_MOST_NAMED = 5
_A_LITTLE, _NEARLY_ALL = 0.25, 0.8


def require_same_assignment(folder: OutputFolder, new: Assignment, rubric: RubricFile) -> None:
    stored = folder.book.assignment
    if stored and (differences := _differences(folder, stored, new, rubric)):
        parts = [Message(one, "difference", what=one.replace(" ", "-")) for one in differences]
        why = Message(f"it differs in its {' and '.join(differences)}", "reason-differs", differences=parts)
        raise _another_assignment(stored, new, why, folder.path)


def require_same_work(stored: Assignment | None, book: Book, out: Path) -> None:
    """Raise UsageError if the rubric has a new name or title and most of the class hands in anew with it.

    A new name alone may be only a rewording.
    """
    if not stored or not book.assignment or not _is_called_otherwise(stored, book.assignment):
        return
    runs = [{hand_in.run for hand_in in book.hand_ins_of(student)} for student in book.students]
    had_work = [own for own in runs if own - {book.runs}]
    anew = sum(book.runs in own for own in had_work)
    if _is_most(anew, len(had_work)):
        why = Message("it comes with new notebooks from most of the class", "reason-new-work")
        raise _another_assignment(stored, book.assignment, why, out)


def _another_assignment(stored: Assignment, new: Assignment, why: Message, out: Path) -> UsageError:
    return UsageError(
        Message(
            f"{out} holds the grades for {stored.name!r}, and the rubric {new.name!r} looks like another assignment: "
            f"{why}. Nothing was changed.\n"
            "Give each assignment its own folder with --out. If it is the same one, corrected, add --same-assignment.",
            "another-assignment",
            before=_title_of(stored),
            now=_title_of(new),
            why=why,
        )
    )


def _title_of(assignment: Assignment) -> Text:
    return in_every_language(assignment.name) | assignment.title


def _is_called_otherwise(stored: Assignment, new: Assignment) -> bool:
    """Return whether the name or the title changed. An imported folder has its title in one language only."""
    return stored.name != new.name or not set(stored.title.values()) <= set(new.title.values())


def _is_most(count: int, of: int) -> bool:
    return count >= _FEWEST_TO_ASK and 2 * count > of


def _differences(folder: OutputFolder, stored: Assignment, new: Assignment, rubric: RubricFile) -> list[str]:
    if _is_numbered_otherwise(stored, new):
        return ["number"]
    if stored.task is None or new.task is None:
        return [] if stored.name == new.name or _is_a_variant_of(stored.name, rubric) else ["name"]
    differences = [part for part, value in new.task.items() if stored.task.get(part, value) != value]
    copy = folder.store.file(folder.book.rubrics[stored.version][FILE_NAME])
    if _requirements(RubricFile.model_validate(with_current_spellings(tomllib.loads(copy.decode())))) != _requirements(
        rubric
    ):
        differences.append("requirements")
    if stored.deadline and new.deadline and _is_called_otherwise(stored, new):
        moved = abs(stored.deadline.local(stored.deadline.at) - new.deadline.local(new.deadline.at))
        if moved >= _ANOTHER_WEEK:
            differences.append("name and deadline" if stored.name != new.name else "title and deadline")
    return differences


def _requirements(rubric: RubricFile) -> object:
    """Return all that the rubric asks of the models, in a form that compares equal whatever the order of a list."""
    models = {name: rubric.requirements_of(name).model_dump() for name in rubric.models or [""]}
    return rubric.problem or "classification", {
        name: {key: set(value) if isinstance(value, tuple) else value for key, value in keys.items()}
        for name, keys in models.items()
    }


def _is_numbered_otherwise(stored: Assignment, new: Assignment) -> bool:
    """Return whether the new assignment has another number, as week12 has after chapter11.

    A title may be inherited, so its number counts only after the same word.
    """
    before = _weeks_in(stored.name, *stored.title.values())
    words, numbers = {word for word, _ in before}, {number for _, number in before}
    claimed = [number for _, number in _weeks_in(new.name)]
    claimed += [number for word, number in _weeks_in(*new.title.values()) if word in words]
    return bool(numbers) and not numbers.issuperset(claimed)


def _weeks_in(*texts: str) -> list[tuple[str, int]]:
    return [(word, int(number)) for word, number in _WEEK.findall(plain(" ".join(texts)).casefold())]


def _is_a_variant_of(name: str, rubric: RubricFile) -> bool:
    """Return whether the rubric sets the same task as the built-in rubric `name`.

    An imported folder keeps only its rubric's name, so no other kind of rubric can be compared.
    """
    if not (path := RUBRICS / name / FILE_NAME).is_file():
        return False
    both = read_rubric_file(path), rubric
    tasks = [(one.notebook, one.data and (one.data.file, one.data.target), one.requires) for one in both]
    return tasks[0] == tasks[1]


def renumbered_students(book: Book, *, is_roster_new: bool) -> Message | None:
    """Return a warning if this run's Moodle download or worksheet has other participant numbers than before.

    Moodle numbers the class anew for each assignment.
    """
    senders = [(hand_in.run, hand_in.sender) for hand_in in book.hand_ins.values() if "moodle" in hand_in.sender.ids]
    earlier = [sender for run, sender in senders if run < book.runs]
    numbers, names = {one.ids["moodle"] for one in earlier}, {squeezed(one.name) for one in earlier}
    pairs = {(one.ids["moodle"], squeezed(one.name)) for one in earlier}
    new = [sender for run, sender in senders if run == book.runs]
    listed = [person for person in book.class_list if "moodle" in person.ids and squeezed(person.name) in names]
    for people in (new, listed if is_roster_new else []):
        renumbered = [
            person.name
            for person in people
            if (person.ids["moodle"], squeezed(person.name)) not in pairs
            and (person.ids["moodle"] in numbers or squeezed(person.name) in names - set(BLIND_MARKING))
        ]
        if _is_most(len(renumbered), len(people)):
            return Message(
                f"{len(renumbered)} students have other participant numbers in these files than in the gradebook "
                f"({listing(renumbered, _MOST_NAMED)}). They look like another assignment's.",
                "warning-renumbered",
                count=str(len(renumbered)),
                students=listing(renumbered, _MOST_NAMED),
            )
    return None


def named_for_another_week(book: Book, assignment: str) -> Message | None:
    """Return a warning if most of this run's notebooks are named for another week, unlike those before.

    An example is chapter12.ipynb when the assignment is chapter11.
    """
    earlier: list[bool] = []
    new: list[bool] = []
    for hand_in in book.hand_ins.values():
        names = [Path(name).stem for name in hand_in.file_names]
        is_another_weeks = bool(names) and all(is_named_for_another_week(name, assignment) for name in names)
        (new if hand_in.run == book.runs else earlier).append(is_another_weeks)
    if not _is_most(sum(new), len(new)) or 2 * sum(earlier) >= len(earlier):
        return None
    return Message(
        f"{sum(new)} of these {len(new)} notebooks are named for another assignment than {assignment}.",
        "warning-named-otherwise",
        count=str(sum(new)),
        total=str(len(new)),
        notebook=assignment,
    )


def reassigned_ids(standings: Sequence[Standing], students_before: Sequence[Student]) -> Message | None:
    """A warning, if a new roster gives one student's id to another, and a decision or an export stands under it."""
    earlier_by_id, with_decisions, exported = {id_key(one.identity.student): one for one in students_before}, [], []
    for standing in standings:
        student, before, words = standing.result.student, standing.student.result, standing.words
        if not (earlier_owner := earlier_by_id.get(id_key(student))) or (
            before and id_key(before.student) == id_key(student)
        ):
            continue
        if standing.decision != Decision() and not had_this_decision(standing):
            with_decisions.append(student)
        elif (grade := earlier_owner.confirmed.exported) and set(earlier_owner.hand_ins).isdisjoint(
            standing.student.hand_ins
        ):
            exported.append(f"{student}: {words.change(grade, standing.result.grade)}")
    facts = [f"have decisions: {listing(with_decisions, _MOST_NAMED)}"] if with_decisions else []
    facts += [f"were exported: {', '.join(exported)}"] if exported else []
    if not facts:
        return None
    return Message(
        f"These ids now belong to other students than before, and {'; and '.join(facts)}.",
        "warning-reassigned",
        students=[*with_decisions, *exported],
    )


def nearly_nothing_done(standings: Sequence[Standing]) -> Message | None:
    """A warning, if nearly all of this run's notebooks can reach only a little of the automatic points."""
    shares = []
    for standing in standings:
        timed = standing.counted_attempt
        automatic = [one for one in standing.result.criteria if one.automatic is not None]
        if timed and timed.hand_in.run == standing.book.runs and (most := sum(one.max_points for one in automatic)):
            shares.append(sum((one.automatic or 0) + one.pending for one in automatic) / most)
    low = sum(share <= _A_LITTLE for share in shares)
    if low < _FEWEST_TO_ASK or low < _NEARLY_ALL * len(shares):
        return None
    return Message(
        f"{low} of these {len(shares)} notebooks hold almost nothing of this assignment. They may be another one's.",
        "warning-nothing-done",
        count=str(low),
        total=str(len(shares)),
    )


def lowered_grades(standings: Sequence[Standing]) -> Message | None:
    """A warning, if this run's notebooks would lower most grades. Both attempts are scored by the same rubric."""
    graded, lowered, for_a_page = 0, [], []
    for standing in standings:
        before, timed = standing.student.result, standing.counted_attempt
        if before is None or before.score is None or not before.counted_attempt or timed is None:
            continue
        graded += 1
        earlier = [attempt for attempt in standing.result.attempts if attempt.version == before.submission.version]
        was, now = earlier[0].score if earlier else None, standing.result.score
        is_new = timed.hand_in.run == standing.book.runs and standing.result.status != "error"
        if is_new and was is not None and (now or 0) < was:
            lowered.append(
                f"{standing.result.student}: {was:g} → {standing.result.status if now is None else f'{now:g}'}"
            )
            after = standing.words.grade(standing.result.grade) if now is None else f"{now:g}"
            for_a_page.append(f"{standing.result.student}: {was:g} → {after}")
    if not _is_most(len(lowered), graded):
        return None
    return Message(
        f"These notebooks would lower {len(lowered)} of {graded} grades ({listing(lowered, _MOST_NAMED)}). "
        "They may be another assignment's, or older than those in the gradebook.",
        "warning-lowered",
        count=str(len(lowered)),
        total=str(graded),
        students=listing(for_a_page, _MOST_NAMED),
    )
