"""Other ways to name the same date, month, weekday or model."""

import calendar
import itertools
import re
from collections.abc import Iterator
from datetime import date, timedelta

from grader.analysis.questions.outputs import Output
from grader.analysis.questions.parts import Expected
from grader.analysis.questions.work import Work
from grader.analysis.reported.vocabulary import models_named, normalised

_DATE = re.compile(r"\d{4}-\d\d-\d\d 00:00:00")
_WEEKDAYS = [
    (name, name[:3], f"{letter}曜日", f"{letter}曜", letter, str(number))
    for number, (name, letter) in enumerate(zip(calendar.day_name, "月火水木金土日", strict=True))
]


def other_names(expected: Expected, work: Work) -> Iterator[tuple[list[float], list[str]]]:
    """As values or as words. A choice counts only if picked by the solution's numbers, so a 6 may be tried as June."""
    if expected.words and all(map(_DATE.fullmatch, expected.words)):
        spellings = list(zip(*map(_names_of_a_date, expected.words), strict=False))
    else:
        written = [*expected.words, *(f"{value:g}" for value in expected.values)]
        is_one_choice = expected.kind == "choice" and len(written) == 1
        spellings = [(name,) for name in dict.fromkeys(_names_of(written[0], work))] if is_one_choice else []
    for names in spellings:
        numbers = [float(name) for name in names if name.isdecimal()]
        yield numbers, [] if numbers else list(names)


def _names_of(answer: str, work: Work) -> Iterator[str]:
    picked = [output for output in work.outputs if output.inputs.rankings]
    for month in range(1, 13):
        names = [calendar.month_name[month], calendar.month_abbr[month], str(month)]
        if answer in names or re.fullmatch(rf"\d{{4}}[-/]{month:02}", answer):
            yield from names
            yield from (found for one in picked for found in re.findall(rf"\b\d{{4}} 0?{month}\b", one.words))
    yield from (name for names in _WEEKDAYS if answer in names for name in names)
    if model := models_named(normalised(answer)):
        words = (word for one in picked for word in (*one.displays[0].words, *one.displays[0].leading))
        yield from (word for word in words if models_named(normalised(word)) == model)


def _names_of_a_date(text: str) -> list[str]:
    """pandas labels a month or a year with its first or last day."""
    day = date.fromisoformat(text[:10])
    following = day + timedelta(1)
    month = [f"{day:%Y-%m}", f"{day:%B}", f"{day:%b}", str(day.month)] if 1 in (day.day, following.day) else []
    is_a_year = (1, 1) in ((one.month, one.day) for one in (day, following))
    whole = [
        str(day),
        f"{day.year}/{day.month}/{day.day}",
        f"{day.year}年{day.month}月{day.day}日",
        f"{day:%Y年%m月%d日}",
    ]
    for name, number in itertools.product((f"{day:%B}", f"{day:%b}"), (f"{day:%d}", day.day)):
        whole += [f"{number} {name} {day.year}", f"{name} {number} {day.year}"]
    return [*whole, *month, *[str(day.year)] * is_a_year]


def is_a_name_of_its_own(output: Output, expected: Expected, work: Work) -> bool:
    """The notebook calls its models by names that it typed, and that do not say which model each is."""
    words = list(map(normalised, output.displays[0].words))
    is_unknown = bool(words) and all(word in work.code and not models_named(word) for word in words)
    has_the_solutions = any(re.search(rf"[\"']{re.escape(normalised(one))}[\"']", work.code) for one in expected.words)
    is_of_models = expected.kind == "choice" and expected.inputs.uses_a_metric and not expected.values
    return is_of_models and is_unknown and not has_the_solutions
