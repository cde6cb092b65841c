"""Says in words what an edit of a rubric changes."""

import contextlib
import difflib
import itertools
from collections.abc import Iterator
from pathlib import Path

from grader.errors import UsageError
from grader.rubric.loading import read_rubric_file
from grader.rubric.schema import Amount, Criterion, DeadlineTable, RubricFile
from grader.scoring.decisions import ALL, Everyone
from grader.text import number_text
from grader.words import Words

_MOST_LINES = 12


def changes_between(path: Path, before: str, after: str, words: Words) -> list[str]:
    """Return a line for each change. One that the rubric's page cannot make is given as the file's own lines."""
    try:
        old, new = read_rubric_file(path, before), read_rubric_file(path, after)
    except UsageError:
        return _changed_lines(before, after)
    lines = list(_described(old, new, words))
    return lines + (_changed_lines(before, after) if not lines or _the_rest(old) != _the_rest(new) else [])


def points_that_stay(path: Path, before: str, after: str, everyone: Everyone, words: Words) -> Iterator[str]:
    """Yield a line for each number of points that everyone was given in a criterion whose worth changes."""
    with contextlib.suppress(UsageError):
        old, new = (read_rubric_file(path, text).criteria for text in (before, after))
        for name, points in [*everyone.points.items(), *everyone.points_with_link.items()]:
            if points != ALL and name in old.keys() & new.keys() and old[name].points != new[name].points:
                yield words.say("rubric-change.stays", points=number_text(points), criterion=words.of(new[name].title))


def amount_text(amount: Amount) -> str:
    return number_text(amount.number) + "%" * amount.is_percent


def _described(old: RubricFile, new: RubricFile, words: Words) -> Iterator[str]:
    def line(what: str, before: str, after: str) -> Iterator[str]:
        nothing = words.say("rubric-change.nothing")
        if before != after:
            yield words.say("rubric-change", what=what, before=before or nothing, after=after or nothing)

    yield from line(words.say("rubric-page.title"), words.of(old.title), words.of(new.title))
    for name, criterion in (old.criteria | new.criteria).items():
        both = (_criterion_text(rubric.criteria.get(name), words) for rubric in (old, new))
        yield from line(words.of(criterion.title), *both)
        titles = (words.of(rubric.criteria.get(name, criterion).title) for rubric in (old, new))
        yield from line(words.say("rubric-page.new-title"), *titles)
    yield from line(words.say("rubric-page.pass-mark"), amount_text(old.pass_mark), amount_text(new.pass_mark))
    for model, key in itertools.product(old.models.keys() & new.models.keys() or [""], ("estimators", "attributes")):
        listed = (", ".join(getattr(rubric.requirements_of(model), key) or ()) for rubric in (old, new))
        yield from line(f"{words.say(f'rubric-page.{key}')} {model}".strip(), *listed)
    yield from line(words.say("rubric-page.deadline"), *(_deadline_text(one.deadline, words) for one in (old, new)))
    counts = (words.say(f"rubric-page.{rubric.attempts.counts}") for rubric in (old, new))
    yield from line(words.say("rubric-page.counts"), *counts)


def _criterion_text(criterion: Criterion | None, words: Words) -> str:
    if criterion is None:
        return ""
    parts = [words.say("review.points", points=number_text(criterion.points))]
    parts += [words.say("rubric-page.by-hand")] * criterion.manual
    parts += [words.say("rubric-change.free", what=words.say(f"freedom.{what}")) for what in criterion.free]
    return " · ".join(parts)


def _deadline_text(deadline: DeadlineTable | None, words: Words) -> str:
    if deadline is None:
        return ""
    at = f"{deadline.at:%Y-%m-%d %H:%M} {deadline.timezone.key}"
    message = "rubric-change.deadline-per-day" if deadline.per_day else "rubric-change.deadline"
    return words.say(message, at=at, penalty=amount_text(deadline.penalty))


def _the_rest(rubric: RubricFile) -> object:
    """Return the settings that `_described` says nothing of."""
    worded = {"title", "criteria", "deadline", "attempts", "pass_mark", "requires", "models"}
    requirements = [
        rubric.requirements_of(model).model_dump(exclude={"estimators", "attributes"})
        for model in rubric.models or [""]
    ]
    criteria = {
        name: (one.parts, one.check, one.lost_with, set(one.deduct))
        for name, one in rubric.criteria.items()
        if one.parts or not one.manual
    }
    return [getattr(rubric, key) for key in RubricFile.model_fields if key not in worded], requirements, criteria


def _changed_lines(before: str, after: str) -> list[str]:
    lines = difflib.unified_diff(before.splitlines(), after.splitlines(), n=0, lineterm="")
    changed = [
        f"{line[0]} {line[1:]}" for line in itertools.islice(lines, 2, None) if line[0] != "@" and line[1:].strip()
    ]
    return changed[:_MOST_LINES] + ["…"] * bool(changed[_MOST_LINES:])
