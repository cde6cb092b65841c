"""What goes into a grade sheet's feedback column."""

import html
import re

from grader.resources import LANGUAGES
from grader.results import Result
from grader.text import number_text, without_controls
from grader.words import Words

HEADERS = ("feedbackcomments", "フィードバックコメント", "講評")


def feedback_cell(current: str, result: Result, words: Words, *, is_html: bool) -> str:
    """Return the feedback cell with the grader's text added or replaced.

    The grader's text runs from its label to the end of that line or paragraph. All else stays as it was.
    """
    text = _feedback(result, words)
    new = f"{words.say('feedback-label')} {html.escape(text, quote=False) if is_html else text}" if text else ""
    labels = "|".join(re.escape(Words(lang).say("feedback-label")) for lang in LANGUAGES)
    rest_of_it = r"[^\r\n<]*" if is_html else r"[^\r\n]*"
    if earlier := re.search(f"(?:{labels}){rest_of_it}", current):
        return f"{current[: earlier.start()]}{new}{current[earlier.end() :]}".strip()
    return f"{current.rstrip()} {new}".strip() if new else current


def _feedback(result: Result, words: Words) -> str:
    """The instructor's comment, the costliest finding, and what else changed the score."""
    parts, most = result.comments, number_text(result.max_score)
    if main := next((finding for finding in result.findings if finding.points), None):
        cell = f"{words.say('cell', number=main.cell)}: " if main.cell else ""
        parts += [f"[{title}]" for title in result.question_titles(main)]
        # A message can end in the student's own value, which must not run into the hint.
        message = main.message + " —" * bool(main.hint and not main.message.endswith((".", "。")))
        parts.append(f"{message} {cell}{main.hint}" if main.seen_in and main.hint else f"{cell}{message} {main.hint}")
    if result.late_penalty:
        parts.append(words.say("feedback-late", points=number_text(result.late_penalty), max=most))
    if result.adjustment:
        parts.append(
            words.say("feedback-adjusted", points=f"{result.adjustment:+g}", max=most, reason=result.adjustment_reason)
        )
    if result.kept_points:
        parts.append(words.say("kept-points.feedback", points=number_text(result.kept_points), max=most))
    return " ".join(without_controls(" ".join(parts)).split())
