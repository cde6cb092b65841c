"""What the words beside a number say: which quantity it is, of which model, and on which rows."""

import functools
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from grader.analysis.reported.vocabulary import marked, other_words, pattern, says

Side = Literal["test", "training", "all"]
_SIDES: tuple[Side, ...] = ("test", "training", "all")

_ROWS = r"用?の?(?:データ(?:セット)?|セット|行)|用|時|[ _-]?(?:data(?:set)?|set|rows|samples)"
_COUNT = r"(?:全体|\s*の?\d+\s*[件人行名])?"
_LINK = r"(?:に対する|における|による|での|では|で|の)?(?:(?<=[のる])モデルの)?(?:予測|分類)?"
_PUNCTUATION = r"[^\w§]*"
_END = rf"{_PUNCTUATION}(?:は|is|was)?{_PUNCTUATION}約?$"
_RESULTS = r"§|評価|結果|性能|予測|[のをに]|results?|evaluation|performance|metrics|report|分類レポート|[^\w]"
_AN_ASIDE = re.compile(r"\([^()]*\)")


@dataclass(frozen=True)
class Label:
    names: tuple[str, ...] = ()
    """The quantities that it can mean. 精度 is used for both accuracy and precision."""
    text: str = ""
    """The words before the number, and any in brackets after it."""
    line: str = ""
    """The whole line, or a table's row and column."""
    heading: str = ""
    """The last line above it in the cell that has words and no result."""

    @cached_property
    def other_words(self) -> str:
        return other_words(self.text)

    @cached_property
    def names_another_quantity(self) -> bool:
        return says(marked(self.text), "other_quantity")

    @cached_property
    def is_under_another_subject(self) -> bool:
        return says(marked(self.heading), "other_quantity", "supposition", "cross_validation")

    @cached_property
    def side(self) -> Side | None:
        """The rows that the number is said to describe."""
        if says(f"{self.heading}\n{self.line}", "seen_rows", "bad_example"):
            return None
        if mentions_rows(self.text):
            return side_named(self.text)
        counts_the_rows = re.search(r"\d", _AN_ASIDE.sub("", marked(self.heading)))
        return "test" if not self.other_words and not counts_the_rows and heads_test_results(self.heading) else None


def _word(side: Side) -> re.Pattern[str]:
    return pattern(side, section="rows")


@functools.cache
def _forms(side: Side) -> re.Pattern[str]:
    """Only these forms count, because "学習" and "test" have many other uses."""
    word = _word(side).pattern
    forms = (
        rf"{word}(?:{_ROWS})?{_COUNT}[ _-]?{_LINK}\s*§",  # テストデータでの正解率, test_acc
        rf"{word}(?:{_ROWS}){_COUNT}{_PUNCTUATION}§?",  # テストデータ: 正解率
        rf"(?:^|[^\w\s]\s*|[\dル]\s*|\s\s){word}{_PUNCTUATION}§?",  # [test] accuracy, depth=3 test
        rf"§(?:{_PUNCTUATION}|_|\s+(?:of\s+(?:\w+\s+){{1,2}})?(?:on|for|of|in)\s+(?:the\s+)?){word}(?:{_ROWS})?{_COUNT}"
        r"(?: (?:of |for |by )?モデル(?: model)?)?",  # accuracy on the test set for SVM
    )
    return re.compile(rf"(?:{'|'.join(forms)}){_END}")


def mentions_rows(text: str) -> bool:
    return bool(pattern(*_SIDES, section="rows").search(_with_scores_marked(text) if "検証" in text else text))


def side_named(label: str) -> Side | None:
    text = _without_idle_asides(label)
    readings = () if _names_both(text) else (text, _AN_ASIDE.sub("", text))  # As in "未知のデータ(テスト)".
    return next((side for reading in readings for side in _SIDES if _forms(side).search(reading)), None)


def heads_test_results(heading: str) -> bool:
    text, word = _without_idle_asides(heading), _word("test").pattern
    form = rf"(?:{word}(?:{_ROWS}){_LINK}|^\W*{word}(?=\W*$|\W*の?§))(?:{_RESULTS})*$"
    return bool(re.search(form, text)) and not _names_both(text)


def without_rows(label: str) -> str:
    return pattern(*_SIDES, section="rows").sub("", label)


def _with_scores_marked(text: str) -> str:
    return pattern("score").sub("§", marked(text))


def _without_idle_asides(label: str) -> str:
    """With § for each metric, and without the asides that name no rows, such as "(depth 3)"."""
    kept = _AN_ASIDE.sub(lambda aside: aside[0] if mentions_rows(aside[0]) else "", label[-200:])
    return re.sub(r"§(?:[\s_]*§)+", "§", _with_scores_marked(kept)).strip()


def _names_both(text: str) -> bool:
    """As in "train / test: 1.0 / 0.8". A clause about how the model was trained may come first."""
    clause = re.split(r"[,、。]|した", text)[-1]
    return bool(_word("test").search(clause) and _word("training").search(_word("test").sub("", clause)))
