"""Finds the lecture's entropy and gains in what a notebook printed.

Any table of numbers is likely to hold a 0.01 or a 0.97 somewhere. So a rounded figure counts only where it is labelled
as what it is, or stands among little else than the lecture's other figures.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from grader.analysis.datasets.dataset import Dataset
from grader.analysis.datasets.encodings import entropy
from grader.analysis.reported.numbers import Number, numbers_in
from grader.analysis.reported.vocabulary import marked
from grader.families.tree.gains import root_gains

_NAMES = {"entropy": re.compile(r"entropy|エントロピ|情報量"), "gain": re.compile(r"(?<!a)gain|利得|ゲイン")}
_ANOTHER_SUBJECT = re.compile(r"gini|ジニ|criterion|importance|重要度|corr|相関")
_SUMMARY_ROW = re.compile(r"\s*(?:count|mean|std|min|max|\d+%)\s")
_FRACTION = re.compile(r"(?<![\d.])\d+ ?/ ?\d+(?![\d.])")
_LONE_NUMBER = re.compile(r"\s*[\d.]+\s*")
_WORD = re.compile(r"[a-z]{3,}|[^\W\da-z_]+")
"""Shorter names, as in "H = 0.97" or "IG: 0.03", are symbols."""
_WRAPPING = re.compile(r"array|dtype|float")
_DIGITS_BEYOND_CHANCE = 6
_DIGITS_OF_ANY_FIGURE = 2
"""A time, a rate or a setting is often printed with so few."""


@dataclass
class _Passage:
    """Lines with figures, under the last line that had none."""

    heading: str
    lines: list[tuple[str, list[Number]]] = field(default_factory=list)


@cache
def right_values(lecture: Dataset) -> dict[str, list[float]]:
    gains = root_gains(lecture, np.arange(lecture.size))
    return {"entropy": [entropy(np.bincount(lecture.classes))], "gain": list(gains.values())}


@cache
def _all_values(lecture: Dataset) -> list[float]:
    """With the steps on the way: the entropy of each part of a split, and their weighted mean."""
    [whole], gains = right_values(lecture)["entropy"], right_values(lecture)["gain"]
    parts = [
        entropy(np.bincount(lecture.classes[attribute.values == value]))
        for attribute in lecture.attributes
        if attribute.is_discrete
        for value in attribute.distinct
    ]
    return [whole, *gains, *parts, *(whole - gain for gain in gains)]


def parts_shown(text: str, lecture: Dataset) -> Iterator[str]:
    """Yields "entropy" or "gain" wherever one normalised output shows it."""
    for passage in _passages(text):
        for line, figures in passage.lines:
            for part, values in right_values(lecture).items():
                digits = max((figure.digits for figure in figures if _is_among(figure, values)), default=0)
                if digits and _is_meant(part, digits, line, passage, lecture):
                    yield part


def _is_meant(part: str, digits: int, line: str, passage: _Passage, lecture: Dataset) -> bool:
    if digits >= _DIGITS_BEYOND_CHANCE:
        return True
    if _is_about_something_else(line):
        return False
    if _NAMES[part].search(line):
        return True
    if _SUMMARY_ROW.match(line) or _is_about_something_else(passage.heading):
        return False
    if _NAMES[part].search(passage.heading):
        return True
    has_other_words = _WORD.search(_WRAPPING.sub("", line)) and not any(
        column.mention_in(line) for column in (*lecture.attributes, lecture.target)
    )
    if digits <= _DIGITS_OF_ANY_FIGURE and has_other_words:
        return False
    known = [_is_among(figure, _all_values(lecture)) for _, figures in passage.lines for figure in figures]
    return sum(known) > len(known) / 2


def _is_about_something_else(text: str) -> bool:
    return "§" in marked(text) or bool(_ANOTHER_SUBJECT.search(text))


def _is_among(figure: Number, values: list[float]) -> bool:
    return figure.value < max(values) + 0.01 and not figure.is_percent and any(map(figure.could_be, values))


def _passages(text: str) -> Iterator[_Passage]:
    passage, was_alone = _Passage(""), False
    for line in filter(str.strip, text.splitlines()):
        numbers = [number for number in numbers_in(_FRACTION.sub("", line)) if number.digits]
        is_alone = bool(_LONE_NUMBER.fullmatch(line))
        if not numbers or (passage.lines and is_alone != was_alone):
            yield passage
            passage = _Passage("" if numbers else line)
        if numbers:  # 0.00 and 1.00 tell nothing either way.
            passage.lines.append((line, [number for number in numbers if number.digits >= 2 and number.value % 1]))
        was_alone = is_alone
    yield passage
