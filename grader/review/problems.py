"""Words an error or a warning for a page."""

from pathlib import Path, PurePath

from grader.errors import Message, MessageDetail, SheetError, is_a_full_disk, message_of
from grader.observations import Detail
from grader.resources import LANGUAGES
from grader.text import Text
from grader.words import Words

LOCALES = Path(__file__).with_name("locales")


def worded_problem(problem: Exception | str, words: Words) -> str:
    """Return it in the visitor's language. One that only the terminal has words for is returned in English."""
    if _comes_from_a_full_disk(problem):
        return words.say("problem.full-disk")
    if isinstance(problem, SheetError):
        return words.say(f"sheet-problem.{problem.problem}") or str(problem)
    message = message_of(problem)
    return str(problem) if message is None else _worded(message, words)


def in_every_language(problem: Exception | str) -> Text:
    return {lang: worded_problem(problem, Words(lang, LOCALES)) for lang in LANGUAGES}


def _comes_from_a_full_disk(error: object) -> bool:
    if not isinstance(error, Exception):
        return False
    is_full = is_a_full_disk(error) or getattr(error, "sqlite_errorname", "") == "SQLITE_FULL"
    return is_full or _comes_from_a_full_disk(error.__cause__)


def _worded(message: Message, words: Words) -> str:
    details = {name: _shown(detail, words) for name, detail in message.details.items()}
    said = words.say(f"problem.{message.problem}", **details) if message.problem else ""
    return said.strip() or str(message)


def _shown(detail: MessageDetail, words: Words) -> Detail | int:
    if isinstance(detail, PurePath):
        return detail.name
    if isinstance(detail, str):
        return worded_problem(detail, words)
    return detail if isinstance(detail, int | dict) else [worded_problem(part, words) for part in detail]
