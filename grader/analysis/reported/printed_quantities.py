"""Reads the labelled figures of regression and clustering, such as "決定係数: 0.87", out of printed text."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from grader.analysis.reported.model_names import without_model_names
from grader.analysis.reported.printed_tables import find_grids
from grader.analysis.reported.printed_text import other_words, printed_texts
from grader.evidence import Evidence
from grader.results import METRICS

_SQUARED = "(?:二|2|自)乗"
# What each label can mean. A longer label comes before one that it holds.
_LABELS = {
    "rmse": rf"rmse|(?:√|sqrt ?|root )\(?mse\)?|mseの平方根|root[ _]mean[ _]squared?[ _]error"
    rf"|(?:平均)?{_SQUARED}(?:平均)?平方根誤差|平方根平均{_SQUARED}誤差"
    rf"|平均{_SQUARED}誤差の平方根",
    "mse": rf"mse|mean[ _]squared?[ _]error|平均{_SQUARED}誤差",
    "mae": r"mae|mean[ _]absolute[ _]error|平均絶対値?誤差",
    "inertia": rf"inertia|distortion|慣性|イナーシャ|wcss|クラスター?内の?(?:誤差)?(?:平方|{_SQUARED})和",
    "sse inertia": rf"sse|rss|(?:残差|誤差)の?(?:平方|{_SQUARED})和|{_SQUARED}和誤差|{_SQUARED}誤差の?(?:和|合計|総和)"
    r"|sum of squared (?:errors?|residuals|distances)|residual sum of squares",
    "sse mse inertia": rf"{_SQUARED}誤差|squared errors?",
    "r2": r"r ?(?:\^|\*\*|_)?2(?![\d.])|r[ _-]?squared?|決定係数|coefficient of determination",
    "silhouette": r"silhouette(?:[ _](?:score|coefficient))?|シルエット(?:係数|スコア|値)?",
    "slope": r"傾き|slope",
    "slope intercept": r"回帰係数|coef(?:ficient)?s?",
    "intercept": r"切片|intercept",
    "deviation": r"標準偏差|√分散|分散の平方根|standard deviations?|std|sd",
    "variance": r"共?分散|σ\^?2|(?:co)?variances?",
    "deviation variance": r"σ|sigma",
    "centre": r"中心点?|重心|セントロイド|cent(?:er|re|roid)s?|平均値?|means?|μ|mu",
    "weight": r"重み|混合(?:比率?|係数|率)|weights?|π",
}
_LABEL = re.compile("|".join(f"(?<![a-z])({pattern})(?![a-z])" for pattern in _LABELS.values()))
_NUMBER = re.compile(
    r"(?<![\w.])[-−]?(?:\d{1,18}(?:,\d{3})+(?:\.\d{1,30})?(?![\d,])|\d{1,18}(?:\.\d{0,30})?(?:e[-+]?\d{1,2})?)%?", re.A
)
_ONLY_NUMBERS = re.compile(rf"(?:[\s:=≈\[\](),'\"]|は|約|array|{_NUMBER.pattern})*+", re.A)
_PLAIN_WORDS = re.compile(
    r"分布|成分|クラスター?|グループ|番目|推定(?:された|値)?|共通|回帰|直線|各|座標|パラメータ|係数"
    r"|(?<![a-z])(?:components?|clusters?|estimated|shared|line|[a-z])(?![a-z])"
)
_ERRORS = ("mse", "rmse", "mae", "sse", "inertia")
"""These may be large enough to print without decimals."""
_A_COUNTER = re.compile(r"[件個行回人次分]|rows|samples|folds?|-")
_A_FORMULA = re.compile(
    rf"(?<![a-z])y ?= ?({_NUMBER.pattern}) ?[*×]? ?x ?([-+]) ?\(?({_NUMBER.pattern})(?! ?[*×]? ?x)", re.A
)
_LONGEST_LINE = 500
_MOST_LINES = 500
_MOST_ROWS = 30


@dataclass(frozen=True)
class Amount:
    """A number as it was printed."""

    value: float
    unit: float
    """What its last digit stands for."""
    text: str
    has_its_sign: bool = True

    @property
    def is_precise(self) -> bool:
        """It has too many digits to equal another figure by chance."""
        return abs(self.value) >= 100 * self.unit

    def could_be(self, expected: float) -> bool:
        """Rounded or cut off."""
        expected = expected if self.has_its_sign else abs(expected)
        slack = 1e-6 * abs(expected)
        excess = abs(expected) - abs(self.value)
        has_the_sign = self.value * expected >= 0
        return has_the_sign and -self.unit / 2 - slack <= excess < self.unit + slack


@dataclass(frozen=True)
class Quantity:
    names: tuple[str, ...]
    """What its label can mean."""
    label: str
    amounts: tuple[Amount, ...]
    line: str
    context: str
    """The words beside it that do not merely restate "the model's figure"."""


def amounts_in(text: str) -> list[Amount]:
    found = []
    for number in _NUMBER.findall(text):
        digits, _, exponent = number.replace("−", "-").replace(",", "").removesuffix("%").partition("e")
        scale = 10.0 ** (int(exponent or 0) - 2 * number.endswith("%"))
        found.append(Amount(float(digits) * scale, scale / 10 ** len(digits.partition(".")[2]), number))
    return found


def where_shown(value: float, evidence: Evidence, after_step: int) -> tuple[int, int] | None:
    """The cell and step of the first short line with this figure. In a table of many, it may stand by chance."""
    for cell, step, text in printed_texts(evidence):
        for line in text.splitlines()[:_MOST_ROWS] if step > after_step else ():
            amounts = amounts_in(line) if len(line) <= _LONGEST_LINE else []
            figures = (
                one for one in amounts if one.unit <= 0.01 or one.is_precise or (one.unit < 1 and one.value == value)
            )
            if len(amounts) <= 4 and any(replace(one, has_its_sign=False).could_be(value) for one in figures):
                return cell, step
    return None


def find_quantities(text: str) -> Iterator[Quantity]:
    """In normalised text."""
    for formula in itertools.islice(_A_FORMULA.finditer(text), _MOST_ROWS):
        slope, intercept = amounts_in(formula[1])[0], amounts_in(formula[3])[0]
        intercept = replace(intercept, value=-intercept.value) if formula[2] == "-" else intercept
        for name, amount in (("slope", slope), ("intercept", intercept)):
            yield Quantity((name,), "y", (amount,), formula[0], "a line that may be guessed")
    if not _LABEL.search(text):
        return
    lines = [line for line in text.splitlines()[:_MOST_LINES] if line.strip() and len(line) <= _LONGEST_LINE]
    for position, line in enumerate(lines):
        yield from _in_line(line, lines[position + 1 : position + _MOST_ROWS])
    yield from _in_tables(text)


def as_scores(text: str) -> str:
    """With a word that any metric may go by in place of each of these labels."""
    return _LABEL.sub(lambda found: "スコア" if _names(found)[0] in METRICS["regression"] else found[0], text)


def _names(found: re.Match[str]) -> tuple[str, ...]:
    return tuple(list(_LABELS)[(found.lastindex or 1) - 1].split())


def _context(words: str) -> str:
    return other_words(_PLAIN_WORDS.sub("", _LABEL.sub("", words)))


def _in_line(original: str, below: list[str]) -> Iterator[Quantity]:
    line = without_model_names(original)
    labels, start = list(_LABEL.finditer(line)), 0
    joined: list[re.Match[str]] = []
    for number, found in enumerate(labels):
        end = labels[number + 1].start() if number + 1 < len(labels) else len(line)
        tail = line[found.end() : end]
        joined.append(found)
        if tail.strip() in ("(", "", "の") and end < len(line):  # "平均二乗誤差 (mse)" is one label.
            continue
        first, names, joined = joined[0], tuple(name for one in joined for name in _names(one)), []
        aside = re.match(r"\)?(?:\s*\([^()\d]*\)|[^\d:=(\[-]{0,12}(?=[:=]))?", tail)
        run = _ONLY_NUMBERS.match(tail, aside.end() if aside else 0)
        amounts = _figures(run[0] if run else "")
        if not amounts and run and names[0] in _ERRORS and not _A_COUNTER.match(tail, run.end()):
            amounts = tuple(whole for whole in amounts_in(run[0])[-1:] if whole.value >= 10)
        if not amounts and first is labels[0] and found is labels[-1] and not re.search(r"\d", tail):
            amounts = _figures(" ".join(_numbers_below(below)))
        if amounts:
            words = line[start : first.start()] + (aside[0] if aside else "")
            yield Quantity(names, first[0], amounts, original, _context(words))
            start = found.end() + (run.end() if run else 0)


def _figures(run: str) -> tuple[Amount, ...]:
    """A whole number before them counts something, as in "中心 1: (5.0, 3.4)"."""
    return tuple(amount for amount in amounts_in(run) if "." in amount.text or "%" in amount.text)


def _numbers_below(lines: list[str]) -> Iterator[str]:
    """A number by itself, or the rows of one array."""
    depth = 0
    for line in lines:
        if not _ONLY_NUMBERS.fullmatch(line):
            return
        yield line
        depth += line.count("[") - line.count("]")
        if depth <= 0:
            return


def _in_tables(text: str) -> Iterator[Quantity]:
    for grid in find_grids(text):
        if "25%" in grid.rows:  # A summary of the data.
            continue
        for row, numbers in zip(grid.rows[:_MOST_ROWS], grid.values, strict=False):
            for column, number in zip(grid.columns, numbers, strict=True):
                words = without_model_names(f"{column} {row}")
                if number.digits and len(labels := list(_LABEL.finditer(words))) == 1:
                    unit = 10.0**-number.digits / (100 if number.is_percent else 1)
                    value = number.value / (100 if number.is_percent else 1)
                    amount = Amount(value, unit, number.text, has_its_sign=False)
                    yield Quantity(_names(labels[0]), labels[0][0], (amount,), "", _context(words))
