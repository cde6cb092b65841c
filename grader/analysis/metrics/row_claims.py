"""Reads which rows a printed figure says it describes, as in "テストデータの正解率: 0.83"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, cast

from grader.analysis.metrics.printed_tables import find_grids
from grader.analysis.metrics.printed_text import (
    Shown,
    figures_in,
    is_about_something_else,
    is_bare,
    names_in,
    printed_texts,
)
from grader.evidence import Evidence

Side = Literal["test", "training", "all"]
_Reading = tuple[Side, tuple[str, ...], Shown, str, bool]

_SIDE = re.compile(
    r"(?P<test>(?:学習|訓練)(?:には?使(?:って|用して|われて)|して)いない(?:データ)?|未(?:知|学習)の?(?:データ)?|汎化(?:性能)?"
    r"|(?<!動作)テスト(?!し|す)|(?:検証|評価)(?:用|データ|セット)|検証(?=正解率|精度|スコア)"
    r"|(?<![a-z])(?:test(?:ing)?|val(?:id(?:ation)?)?|h[eo]ld.?out|unseen)(?![a-z]))"
    r"|(?P<training>(?:訓練|トレーニング)(?![し済後])|学習に使った|(?<![過械])学習(?![しすさ済後率曲回結]|の結果)"
    r"|(?<![a-z])train(?:ing)?(?![a-z]))"
    r"|(?P<all>全(?:体|データ|員|件|部|て)|すべて|(?<![a-z])(?:all|whole|full|entire)(?![a-z]))"
)
# In a heading, "テスト" alone may only mean "let us try it".
_NAMES_ROWS = re.compile(r"データ|用|セット|data|set|^\W*(?:テスト|test)\W*$")
_HEDGE = re.compile(
    r"リーク|漏[洩れえ]|悪い|わざと|誤った|間違った|[よ良]くない|だめ|ダメ|参考|含ま|含む|済みの?データ|同じ|ではな|分けず|分割せず|なし"
    r"|(?<![a-z])(?:leak\w*|ng|bad|wrong|purpose|seen|includ\w+|same|not|no|without)(?![a-z])"
)
_AN_ASIDE = re.compile(r"\s*\((?:[^().%]|\.(?!\d))*\)")
_A_NEW_SUBJECT = re.compile(r"学習|モデル|決定木|model|tree")
_LONGEST_LINE = 500
_MOST_CLAIMS = 500


@dataclass(frozen=True)
class RowClaim:
    side: Side
    names: tuple[str, ...]
    """The metrics that it can be."""
    number: Shown
    line: str
    cell: int
    step: int
    is_plain: bool
    """Its label has no words of its own, such as those of a subgroup."""
    is_coarse: bool
    """The code may round to one decimal."""

    def is_for(self, value: float) -> bool:
        return self.number.could_be(value, rounds_coarsely=self.is_coarse)


def is_hedged(text: str) -> bool:
    """Whether the words admit that the rows were seen, as in a demonstration of a leak."""
    return bool(_HEDGE.search(text))


def row_claims(evidence: Evidence, *, is_coarse: bool) -> list[RowClaim]:
    found: list[RowClaim] = []
    headings: dict[int, str] = {}
    for cell, step, text in printed_texts(evidence):
        if len(found) > _MOST_CLAIMS or "samples =" in text:
            continue
        readings = list(_in_tables(text))
        for line in (line for line in text.splitlines() if line.strip() and len(line) <= _LONGEST_LINE):
            readings += _in_line(line, headings.get(cell, ""))
            headings[cell] = _heading_after(line, headings.get(cell, ""))
        found += [
            RowClaim(side, names, number, line, cell, step, is_plain, is_coarse)
            for side, names, number, line, is_plain in readings
        ]
    return found


def side_of(words: str) -> Side | None:
    sides = {found.lastgroup for found in _SIDE.finditer(words)}
    sides -= {"all"} if len(sides) > 1 else set()  # As in "テストデータ全体".
    return cast(Side, sides.pop()) if len(sides) == 1 else None


def _metrics_named(words: str) -> tuple[str, ...]:
    """A figure under no metric's name is the model's score, unless other words say what it is."""
    return names_in(words) or (("accuracy",) if is_bare(_SIDE.sub("", words)) else ())


def _heading_after(line: str, heading: str) -> str:
    if figures_in(line):
        return "" if _SIDE.search(line) else heading
    if _SIDE.search(line) and re.search(r"\d", _AN_ASIDE.sub("", line)):
        return ""  # It counts the rows.
    return line if _SIDE.search(line) or _A_NEW_SUBJECT.search(line) or not is_bare(line) else heading


def _in_line(line: str, heading: str) -> Iterator[_Reading]:
    if is_hedged(line) or (is_hedged(heading) and not names_in(heading)) or not (figures := _with_labels(line)):
        return
    if not _SIDE.search(line):
        words, number = figures[0]
        if len(figures) == 1 and is_bare(line) and _heads_test_rows(heading):
            yield "test", names_in(words) or names_in(heading) or ("accuracy",), number, line, True
        return
    side, names = None, names_in(figures[0][0]) or names_in(heading) or ("accuracy",)
    for words, number in figures:
        # In "テスト 正解率 0.8 再現率 1.0", a further metric is about the same rows.
        side = side_of(words) if _SIDE.search(words) or not names_in(words) else side
        is_plain = is_bare(_SIDE.sub("", re.split(r"\d", words)[-1]))  # A sweep's "depth=3" may stand before it.
        if side and (is_plain or names_in(words)) and not is_about_something_else(words):
            yield side, names_in(words) or names, number, line, is_plain


def _with_labels(line: str) -> list[tuple[str, Shown]]:
    """Each figure with the words before it, and those in brackets after it. Empty if labels follow their figures."""
    found, start = [], 0
    for number, begins, ends in figures_in(line):
        aside = _AN_ASIDE.match(line, ends)
        found.append((line[start:begins] + (aside[0] if aside else ""), number))
        start = aside.end() if aside else ends
    return [] if len(found) > 1 and _SIDE.search(line[start:]) and not _SIDE.search(found[0][0]) else found


def _heads_test_rows(heading: str) -> bool:
    return side_of(heading) == "test" and bool(_NAMES_ROWS.search(heading) or names_in(heading))


def _in_tables(text: str) -> Iterator[_Reading]:
    for grid in find_grids(text) if _SIDE.search(text) else ():
        for row, numbers in zip(grid.rows, grid.values, strict=True):
            for column, number in zip(grid.columns, numbers, strict=True):
                side, words = side_of(column) or side_of(row), f"{row} {column}"
                names = _metrics_named(column) if _SIDE.search(column) else names_in(column)
                if side and names and number.digits and not is_hedged(words) and not is_about_something_else(words):
                    yield side, names_in(row) or names, number, "", is_bare(_SIDE.sub("", words))
