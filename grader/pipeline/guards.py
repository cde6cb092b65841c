"""Stops a run that would mix two assignments in one gradebook."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from grader.errors import UsageError
from grader.gradebook.contents import Assignment, Book
from grader.gradebook.decisions_file import id_key
from grader.gradebook.history import had_this_decision
from grader.gradebook.standing import Standing
from grader.intake.notebook_names import is_named_for_another_week
from grader.resources import RUBRICS
from grader.rubric.loading import FILE_NAME, read_rubric_file
from grader.rubric.schema import RubricFile
from grader.scoring.decisions import Decision
from grader.text import listing, plain, squeezed

_ANOTHER_WEEK = timedelta(days=3)
_WEEK = re.compile(r"((?<![a-z])(?:week|wk|chapter|ch|hw|homework|assignment|lab|lesson|kadai)|課題|第)[ _-]?(\d+)")
_FEWEST_TO_ASK = 2
_MOST_NAMED = 5


def require_same_assignment(stored: Assignment | None, new: Assignment, rubric: RubricFile, out: Path) -> None:
    if stored and (differences := _differences(stored, new, rubric)):
        raise UsageError(
            f"{out} holds the grades for {stored.name!r}, and the rubric {new.name!r} looks like another assignment: "
            f"it differs in its {' and '.join(differences)}. Nothing was changed.\n"
            "Give each assignment its own folder with --out. If it is the same one, corrected, add --same-assignment."
        )


def _differences(stored: Assignment, new: Assignment, rubric: RubricFile) -> list[str]:
    old_numbers, new_numbers = _week_numbers(stored), _week_numbers(new)
    if any(numbers - old_numbers[word] for word, numbers in new_numbers.items() if word in old_numbers):
        return ["number"]
    if stored.task is None or new.task is None:
        return [] if stored.name == new.name or _is_a_variant_of(stored.name, rubric) else ["name"]
    differences = [part for part, value in new.task.items() if stored.task.get(part, value) != value]
    if stored.deadline and new.deadline and (stored.name, stored.title) != (new.name, new.title):
        moved = abs(stored.deadline.local(stored.deadline.at) - new.deadline.local(new.deadline.at))
        if moved >= _ANOTHER_WEEK:
            differences.append("name and deadline" if stored.name != new.name else "title and deadline")
    return differences


def _week_numbers(assignment: Assignment) -> dict[str, set[int]]:
    """As in "Week 11" or "第11回": by the word before it, each number in the name and the title."""
    numbers = defaultdict(set)
    for word, number in _WEEK.findall(plain(" ".join([assignment.name, *assignment.title.values()])).casefold()):
        numbers[word].add(int(number))
    return numbers


def _is_a_variant_of(name: str, rubric: RubricFile) -> bool:
    """Of an imported folder's rubric only the name is known, so only a built-in one can be compared."""
    if not (path := RUBRICS / name / FILE_NAME).is_file():
        return False
    tasks = [(one.notebook, one.data.file, one.data.target, one.requires) for one in (read_rubric_file(path), rubric)]
    return tasks[0] == tasks[1]


def renumbered_students(book: Book) -> str | None:
    """A warning, if this run's Moodle download gives known names new numbers. Moodle numbers each assignment anew."""
    earlier = [hand_in.sender for hand_in in book.hand_ins.values() if hand_in.run < book.runs]
    numbers = {sender.ids["moodle"] for sender in earlier if "moodle" in sender.ids}
    names = {squeezed(sender.name) for sender in earlier if "moodle" in sender.ids} - {"participant", "参加者"}
    new = [one.sender for one in book.hand_ins.values() if one.run == book.runs and "moodle" in one.sender.ids]
    renumbered = [
        sender.name for sender in new if sender.ids["moodle"] not in numbers and squeezed(sender.name) in names
    ]
    if len(renumbered) < _FEWEST_TO_ASK or 2 * len(renumbered) <= len(new):
        return None
    return (
        f"{len(renumbered)} students have other participant numbers in this download than in the gradebook "
        f"({listing(renumbered, _MOST_NAMED)}). It looks like another assignment's."
    )


def named_for_another_week(book: Book, assignment: str) -> str | None:
    """A warning, if most of this run's notebooks are called as chapter12 is beside chapter11, unlike those before."""
    earlier: list[bool] = []
    new: list[bool] = []
    for hand_in in book.hand_ins.values():
        names = [Path(name).stem for name in hand_in.file_names]
        is_another_weeks = bool(names) and all(is_named_for_another_week(name, assignment) for name in names)
        (new if hand_in.run == book.runs else earlier).append(is_another_weeks)
    if sum(new) < _FEWEST_TO_ASK or 2 * sum(new) <= len(new) or 2 * sum(earlier) >= len(earlier):
        return None
    return f"{sum(new)} of these {len(new)} notebooks are named for another assignment than {assignment}."


def reassigned_ids(standings: Sequence[Standing]) -> str | None:
    """A warning, if a new roster gives one student's id to another, and a decision stands under that id."""
    given_up = {
        id_key(before.student)
        for standing in standings
        if (before := standing.student.result) and id_key(before.student) != id_key(standing.result.student)
    }
    crossing = [
        standing.result.student
        for standing in standings
        if id_key(standing.result.student) in given_up
        and standing.decision != Decision()
        and not had_this_decision(standing)
    ]
    if not crossing:
        return None
    return f"These ids now belong to other students than before, and have decisions: {listing(crossing, _MOST_NAMED)}."


def lowered_grades(standings: Sequence[Standing]) -> str | None:
    """A warning, if this run's notebooks would lower most grades. Both attempts are scored by the same rubric."""
    graded, lowered = 0, []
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
    if len(lowered) < _FEWEST_TO_ASK or 2 * len(lowered) <= graded:
        return None
    return (
        f"These notebooks would lower {len(lowered)} of {graded} grades ({listing(lowered, _MOST_NAMED)}). "
        "They may be another assignment's, or older than those in the gradebook."
    )
