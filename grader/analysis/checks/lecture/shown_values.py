"""Finds the lecture's entropy and gains in what a notebook printed.

Any table of numbers is likely to hold a 0.01 or a 0.97 somewhere. So a rounded number counts only where it is labelled
as what it is, or has its line to itself.
"""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np

from grader.analysis.datasets.dataset import Dataset
from grader.analysis.datasets.encodings import entropy
from grader.analysis.reported.numbers import Number, numbers_in
from grader.analysis.reported.vocabulary import marked
from grader.families.tree.gains import root_gains

_NAMES = {"entropy": re.compile(r"entropy|エントロピ|情報量"), "gain": re.compile(r"(?<!a)gain|利得|ゲイン")}
_ANOTHER_SUBJECT = re.compile(r"gini|ジニ|criterion|importance|重要度|corr|相関")
_WORD = re.compile(r"[a-z]{3,}|[^\W\da-z_]+")
"""Shorter names, as in "H = 0.97" or "IG: 0.03", are symbols."""
_WRAPPING = re.compile(r"array|dtype|float")
_FEWEST_DIGITS, _TELLING_DIGITS, _DIGITS_BEYOND_CHANCE = 2, 4, 6


@cache
def right_values(lecture: Dataset) -> dict[str, list[float]]:
    gains = root_gains(lecture, np.arange(lecture.size))
    return {"entropy": [entropy(np.bincount(lecture.classes))], "gain": list(gains.values())}


def parts_shown(text: str, lecture: Dataset) -> Iterator[str]:
    """Yields "entropy" or "gain" wherever one normalised output shows it."""
    for line in text.splitlines():
        shown = [number for number in numbers_in(line) if number.digits >= _FEWEST_DIGITS and not number.is_percent]
        for part, values in right_values(lecture).items():
            right = [one for one in shown if 0 < one.value < max(values) + 0.01 and any(map(one.could_be, values))]
            if right and _is_meant(part, right, len(shown), line, lecture):
                yield part


def _is_meant(part: str, right: list[Number], count: int, line: str, lecture: Dataset) -> bool:
    """`right` are those of the line's `count` numbers that could be this part's values."""
    digits = max(number.digits for number in right)
    if "§" in marked(line) or _ANOTHER_SUBJECT.search(line):
        return digits >= _DIGITS_BEYOND_CHANCE
    is_named = _NAMES[part].search(line) or any(one.mention_in(line) for one in (*lecture.attributes, lecture.target))
    has_other_words = digits == _FEWEST_DIGITS and _WORD.search(_WRAPPING.sub("", line))
    return digits >= _TELLING_DIGITS or bool(is_named) or (len(right) == count and not has_other_words)
