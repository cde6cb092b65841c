"""Reads which rows a label names. Only listed forms count, because "学習" and "test" have many other uses.

tests/analysis/test_row_labels.py has examples of both.
"""

import re
from typing import Literal

from grader.analysis.reported.printed_text import with_metrics_marked

Side = Literal["test", "training", "all"]

_WORDS: dict[Side, str] = {
    "test": (
        r"(?:学習|訓練)(?:には?使(?:って|用して|われて)|して)いない|未(?:知|学習)の?|汎化|テスト|検証(?=[用デセ§])|評価(?=[用デセ])"
        r"|(?<![a-z])(?:test(?:ing)?|val(?:id(?:ation)?)?|h[eo]ld.?out|unseen)"
    ),
    "training": r"訓練|トレーニング|学習に使った|(?<![過械未再])学習|(?<![a-z])train(?:ing)?",
    "all": r"全(?:体|員|件|部|て)?|すべて|(?<![a-z])(?:all|whole|full|entire)",
}
_ROWS = r"用?の?(?:データ(?:セット)?|セット|行)|用|時|[ _-]?(?:data(?:set)?|set|rows|samples)"
_COUNT = r"(?:全体|\s*の?\d+\s*[件人行名])?"
_LINK = r"(?:に対する|における|による|での|では|で|の)?(?:(?<=[のる])(?:決定木|モデル)の)?(?:予測|分類)?"
_PUNCTUATION = r"[^\w§]*"
_END = rf"{_PUNCTUATION}(?:は|is|was)?{_PUNCTUATION}約?$"
_RESULTS = r"§|評価|結果|性能|予測|[のをに]|results?|evaluation|performance|metrics|report|混同行列|分類レポート|[^\w]"
_AN_ASIDE = re.compile(r"\([^()]*\)")


def _forms(word: str) -> re.Pattern[str]:
    forms = (
        rf"(?:{word})(?:{_ROWS})?{_COUNT}[ _-]?{_LINK}\s*§",  # テストデータでの正解率, test_acc
        rf"(?:{word})(?:{_ROWS}){_COUNT}{_PUNCTUATION}§?",  # テストデータ: 正解率
        rf"(?:^|[^\w\s]\s*|[\d木]\s*|\s\s)(?:{word}){_PUNCTUATION}§?",  # [test] accuracy, depth=3 test
        rf"§(?:{_PUNCTUATION}|_|\s+(?:on|for|of)\s+(?:the\s+)?)(?:{word})(?:{_ROWS})?{_COUNT}",  # accuracy (test)
    )
    return re.compile(rf"(?:{'|'.join(forms)}){_END}")


_LABELS = {side: _forms(word) for side, word in _WORDS.items()}
_ANY_WORD = {side: re.compile(word) for side, word in _WORDS.items()}
_TEST_HEADING = re.compile(
    rf"(?:(?:{_WORDS['test']})(?:{_ROWS}){_LINK}|^\W*(?:{_WORDS['test']})(?=\W*$|\W*の?§))(?:{_RESULTS})*$"
)


def mentions_rows(text: str) -> bool:
    marked = with_metrics_marked(text) if "検証" in text else text
    return any(word.search(marked) for word in _ANY_WORD.values())


def side_named(label: str) -> Side | None:
    """The rows that the figure after this label is said to describe."""
    marked = _marked(label)
    if _names_both(marked):
        return None
    readings = (marked, _AN_ASIDE.sub("", marked))  # The aside may only repeat it, as in "未知のデータ(テスト)".
    return next((side for text in readings for side, forms in _LABELS.items() if forms.search(text)), None)


def heads_test_results(heading: str) -> bool:
    marked = _marked(heading)
    return bool(_TEST_HEADING.search(marked)) and not _names_both(marked)


def without_rows(label: str) -> str:
    for word in _ANY_WORD.values():
        label = word.sub("", label)
    return label


def _marked(label: str) -> str:
    """With § for each metric's name, and without the asides that name no rows, such as "(depth 3)"."""
    kept = _AN_ASIDE.sub(lambda aside: aside[0] if mentions_rows(aside[0]) else "", label[-200:])
    return re.sub(r"§(?:\s*§)+", "§", with_metrics_marked(kept)).strip()


def _names_both(marked: str) -> bool:
    """As in "train / test: 1.0 / 0.8". A clause about how the model was trained may come first."""
    clause = re.split(r"[,、。]|した", marked)[-1]
    return bool(_ANY_WORD["test"].search(clause) and _ANY_WORD["training"].search(_ANY_WORD["test"].sub("", clause)))
