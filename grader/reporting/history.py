"""A student's attempts and the history of their grade, as plain text."""

from collections.abc import Iterator, Mapping, Sequence

import tomlkit

from grader.gradebook.store.contents import Change
from grader.gradebook.submissions.timeline import TimedAttempt
from grader.lms.export import why_unsettled
from grader.results import AttemptSummary, Result
from grader.text import number_text, one_line
from grader.words import Words


def history_text(result: Result, attempts: Sequence[TimedAttempt], changes: Mapping[int, Change], words: Words) -> str:
    lines = [f"{result.student} {result.name}".strip() + f": {words.grade(result.grade)}"]
    if not result.is_settled:
        lines.append(words.say("history.unsettled", why=why_unsettled(result, words)))
    if attempts:
        lines += ["", words.say("history.attempts")]
    for summary, timed in zip(result.attempts, attempts, strict=True):
        lines += _attempt_lines(summary, timed, result, words)
    lines += ["", words.say("history.changes")]
    entries = list(changes.values())
    for before, change in zip([None, *entries], entries, strict=False):
        lines += _change_lines(change, before, changes.get(change.undoes or 0), words)
    return "\n".join(map(one_line, lines))


def _attempt_lines(attempt: AttemptSummary, timed: TimedAttempt, result: Result, words: Words) -> Iterator[str]:
    score = words.say(f"status-{attempt.status}")
    if attempt.score is not None:
        score = words.points(attempt.score, attempt.pending, result.max_score)
    counts = f"  ← {words.say(f'history.{result.counts_because}')}" if attempt.counts else ""
    yield f"  {attempt.number}. {attempt.file}: {score}{counts}"
    facts = [words.say("history.run", run=list(map(str, timed.hand_in.brought_by)), version=attempt.version or "-")]
    if attempt.submitted_at:
        facts.append(words.say("history.handed-in", time=attempt.submitted_at))
    if attempt.days_late:
        facts.append(words.say("days-late", days=attempt.days_late))
    yield f"     {'; '.join(facts)}"


def _change_lines(change: Change, before: Change | None, undone: Change | None, words: Words) -> Iterator[str]:
    result = change.result
    step = words.change(before.result.grade, result.grade) if before else words.grade(result.grade)
    yield f"  {change.at:%Y-%m-%d %H:%M %z}  {step}"
    reasons = [words.say(f"reason-{reason}") for reason in change.reasons]
    if undone:
        reasons = [words.say("reason-undo", at=f"{undone.at:%Y-%m-%d %H:%M %z}")]
    details = [
        words.say("history.why", reasons=reasons),
        words.say(
            "history.who",
            by=change.by or "-",
            grader=change.grader,
            rubric=f"{change.rubric} {change.rubric_version}".strip(),
        ),
        *_justification(result, words),
    ]
    if held := result.unaccepted:
        details.append(words.say("history.held", change=words.change(held.before, held.after)))
    if change.decision:
        details.append(words.say("history.decision") + f" {_inline(change.decision)}")
    if change.everyones_points:
        details.append(words.say("history.everyone") + f" {_inline(change.everyones_points)}")
    yield from (f"      {line}" for line in details)


def _justification(result: Result, words: Words) -> Iterator[str]:
    if attempt := result.counted_attempt:
        yield words.say("history.counted", number=attempt.number, file=attempt.file, student=result.student)
    if result.criteria:
        yield ", ".join(
            f"{part.id} {number_text(part.points)}/{number_text(part.max_points)}" for part in result.criteria
        )
    for finding in result.findings:
        if finding.points or finding.pending:
            kind = "points-lost" if finding.points else "points-pending"
            cost = words.say(kind, points=number_text(finding.points or finding.pending))
            yield f"{finding.id or finding.code} ({cost}): {finding.message}"
        elif finding.ruling:
            yield f"{finding.id} ({words.say(f'history.{finding.ruling}')})"
    if result.late_penalty:
        late = result.lateness
        dates = f" ({late.deadline} → {late.handed_in or '?'})" if late else ""
        yield (
            words.say("feedback-late", points=number_text(result.late_penalty), max=number_text(result.max_score))
            + dates
        )


def _inline(values: dict[str, object] | dict[str, float]) -> str:
    table = tomlkit.inline_table()
    table.update(values)
    return table.as_string()
