"""Scores, findings and notes as the instructor's pages put them: without codes, and without terminal options."""

import contextlib
import re
from collections.abc import Mapping

from grader.codes import Trait, has_trait
from grader.lms.export import points_to_mark
from grader.results import Result
from grader.text import number_text
from grader.words import Words

_FINDING_ID = re.compile(r"([^:@]*)(?::(.+?))?(?:@(\d+))?", re.DOTALL)
_ABOUT_A_CRITERION = ("answer-", "custom-check", "check-failed", "instructor-checks", "submission-file")
_ABOUT_AN_ATTRIBUTE = ("data-unclear", "feature-unclear")
_NOTES_WITH_ADVICE = ("note-withheld", "note-files-to-supply")


def short_score(result: Result, words: Words) -> str:
    """Return the score with what is pending and what is still to mark, or the held change."""
    if held := result.unaccepted:
        return words.change(held.before, held.after)
    if result.excused or not result.pending:
        return words.grade(result.grade)
    score, unmarked = number_text(result.score or 0), points_to_mark(result)
    if not (pending := round(result.pending - unmarked, 2)):
        return words.say("short-score.to-mark", score=score, pending=number_text(unmarked))
    kind = "both" if unmarked else "pending"
    return words.say(f"short-score.{kind}", score=score, pending=number_text(pending), unmarked=number_text(unmarked))


def finding_name(finding_id: str, titles: Mapping[str, str], words: Words) -> str:
    """Return "Wrong metric (accuracy, cell 7)" for `metric-wrong:accuracy@7`. `titles` are the criteria's, by id."""
    parts = _FINDING_ID.fullmatch(finding_id)
    code, subject, cell = parts.groups() if parts else (re.split("[:@]", finding_id)[0], None, None)
    details = [_subject_name(code, subject, titles, words)] if subject else []
    details += [words.say("finding-name.cell", number=cell)] if cell else []
    label = words.say(f"{code}.label")
    return words.say("finding-name", label=label, details=details) if details else label


def note_for_a_page(note: str, words: Words) -> str:
    """Return a note on the class without its advice for the terminal."""
    for name in _NOTES_WITH_ADVICE:
        note = note.removesuffix(words.say(f"{name}.by-hand"))
    return note.strip()


def _subject_name(code: str, subject: str, titles: Mapping[str, str], words: Words) -> str:
    if code.startswith(_ABOUT_A_CRITERION):
        return titles.get(subject, subject)
    if code not in _ABOUT_AN_ATTRIBUTE and not has_trait(code, Trait.DEPENDS_ON_THE_FILE):
        with contextlib.suppress(LookupError):
            return words.say(f"name-{subject}") or subject
    return titles.get(subject, subject)
