"""What goes into a grade sheet's feedback column."""

import html
import re

from grader.resources import LANGUAGES
from grader.results import Result
from grader.text import number_text, without_controls
from grader.words import Words

HEADERS = ("feedbackcomments", "フィードバックコメント", "講評")


def feedback_cell(current: str, result: Result, words: Words, *, is_html: bool) -> str:
    """What the instructor wrote in the LMS stays. The grader's part starts at a label, and is replaced whole."""
    labels = "|".join(re.escape(Words(lang).say("feedback-label")) for lang in LANGUAGES)
    kept = re.split(labels, current)[0]
    text = _feedback(result, words)
    if not text:
        return current if kept == current else kept.rstrip()
    return (
        f"{kept.rstrip()} {words.say('feedback-label')} {html.escape(text, quote=False) if is_html else text}".lstrip()
    )


def _feedback(result: Result, words: Words) -> str:
    """The instructor's comment, the costliest finding, and what else changed the score."""
    parts = [result.comment]
    if main := next((finding for finding in result.findings if finding.points), None):
        cell = f"{words.say('cell', number=main.cell)}: " if main.cell else ""
        parts.append(f"{cell}{main.message} {main.hint}")
    if result.late_penalty:
        parts.append(words.say("feedback-late", points=number_text(result.late_penalty)))
    if result.adjustment:
        parts.append(words.say("feedback-adjusted", points=f"{result.adjustment:+g}", reason=result.adjustment_reason))
    return " ".join(without_controls(" ".join(parts)).split())
