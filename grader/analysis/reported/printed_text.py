"""Reads labelled figures, such as "正解率：95.0%", out of what a notebook printed."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.analysis.budget import metered
from grader.analysis.reported.confusion import Matrix
from grader.evidence import Evidence
from grader.notebook import Cell

_LABELS = {
    "accuracy": r"(?<![不誤非])正(?:解|答)率|識別率|正確[さ度性率]|(?<!陽性)(?<!陰性)的中率|accuracy|acc",
    "precision": r"適合率|陽性的中率|precision",
    "recall": r"再現率|感度|真陽性率|recall|sensitivity|true positive rate|tpr",
    "f1": r"f1?[ _-]?(?:値|尺度|スコア|score|measure)|f1",
    "either": r"精度",
}
_LABEL = re.compile("|".join(f"(?<![a-z])(?P<{name}>{pattern})(?![a-z])" for name, pattern in _LABELS.items()))
_COUNT_LABELS = {
    "TP": "tp|真陽性|true positives?",
    "TN": "tn|真陰性|true negatives?",
    "FP": "fp|偽陽性|false positives?",
    "FN": "fn|偽陰性|false negatives?",
}
_COUNT_LABEL = re.compile(
    "|".join(f"(?<![a-z])(?P<{name}>{pattern})(?![a-z率])" for name, pattern in _COUNT_LABELS.items())
)
_NUMBER = re.compile(r"(?<![\da-z_.])(\d{1,12}(?:\.\d+)?|\.\d+)(?:\s*/\s*(\d{1,12})(?![\d.]))?\s*(%|パーセント)?")
_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")
_ASIDE = re.compile(r"\([^()]*\)")
_MATRIX = re.compile(
    r"(?:混同行列|混合行列|confusion[ _]matrix)\D{0,200}?\[\s{0,9}\[(\d+)[, ]+(\d+)\],?\s*\[ *(\d+)[, ]+(\d+)\]\s*\]"
)
_ABOUT_SOMETHING_ELSE = re.compile(
    r"平均|交差|分割検証|標準偏差|分散|ベースライン|基準|目標|以上|以下|未満|差|向上|改善|フォレスト|森|回帰|近傍|全員|ルール|ほど|なら|期待|コイン|ランダム|でたらめ|当てずっぽう"
    r"|(?<![a-z])(?:mean|average|avg|cv|cross|folds?|std|baseline|dummy|goal|gap|diff\w*|improve\w*|forest|rf|logistic"
    r"|knn|svm|svc|xgb\w*|oob|coin|chance|random|balanced|rule|dtype)(?![a-z])"
)
_PLAIN_WORDS = re.compile(
    r"決定木|モデル|訓練|学習|トレーニング|テスト|検証|評価|全体|全|データ|予測|分類|結果|手計算|計算|スコア|今回|この|に対する|における"
    r"|でした|です|約|用|[のはがでを]|(?<=['’])s(?![a-z])"
    r"|(?<![a-z])(?:the|a|my|of|on|for|is|was|by|hand|manual|decision|tree|dt|model|train|training|test|testing"
    r"|validation|data|set|score|overall|total|rate|classifier|classification|prediction)(?![a-z])|[\W\d_]"
)
_OUTPUT_WORDS = re.compile(r"混同行列|confusion[ _]matrix|array|support|macro|weighted|avg")
_A_SUPPOSITION = re.compile(r"場合|たら|仮に|もし|例|練習|(?<![a-z])(?:if|when|example|practice|suppose)(?![a-z])")
_ONE_MINUS = re.compile(r"(?<![\d.])1(?:\.0|00%?)?\s*[-−]\s*$")
_SPLIT_OF_A_TREE = re.compile(r"<=|\|--- ")
_COARSE_ROUNDING = re.compile(r"round\((?![^\n]{0,200},\s*[2-9]\s*\))|\.[01]f|\.[12][g}]|\bint\(")
_LONGEST_LINE = 500
_LONGEST_OUTPUT = 100_000


@dataclass(frozen=True)
class Shown:
    """A number as it was printed."""

    value: float
    digits: int
    is_percent: bool = False

    @property
    def fraction(self) -> float:
        return round(self.value / 100, self.digits + 2) if self.is_percent or self.value > 1 else self.value

    @property
    def is_precise(self) -> bool:
        """It has too many digits to equal another figure by chance."""
        return self.digits + 2 * self.is_percent >= 3

    @property
    def text(self) -> str:
        return f"{self.value:.{min(self.digits, 6)}f}{'%' if self.is_percent else ''}"

    def could_be_typed_for(self, expected: float) -> bool:
        """A person may round 0.83 to 0.8, but does not write 1.0 for less than perfect."""
        return self.could_be(expected, rounds_coarsely=self.value != 1)

    def could_be(self, expected: float, *, rounds_coarsely: bool = True) -> bool:
        """Rounded or cut off. "1.0" is taken as exact unless the code rounds that coarsely."""
        for scale in (100, 1) if self.is_percent or self.value > 1 else (1,):
            coarse = self.digits <= 1 and scale == 1
            unit = 0 if coarse and not rounds_coarsely else 10.0**-self.digits
            excess = expected * scale - self.value
            if -unit / 2 - 1e-5 * scale <= excess <= max(unit - 1e-9, 1e-5 * scale):
                return True
        return False


@dataclass(frozen=True)
class Printed:
    names: tuple[str, ...]
    """What the label can mean: 精度 is used for both accuracy and precision."""
    label: str
    numbers: tuple[Shown, ...] = ()
    matrix: Matrix | None = None
    context: str = ""
    """The line's words that do not merely restate "the tree's figure on these rows"."""
    is_about_something_else: bool = False
    line: str = ""
    is_prose: bool = False
    """The sentence goes on after the figure."""
    heading: str = ""
    """The last line above it in the cell that has words of its own and no figure."""

    @property
    def is_under_another_subject(self) -> bool:
        return bool(_ABOUT_SOMETHING_ELSE.search(self.heading) or _A_SUPPOSITION.search(self.heading))


def printed_texts(evidence: Evidence) -> Iterator[tuple[int, int, str]]:
    """The cell, step and normalised text of each output. Cells that print piecemeal are joined up to a line end."""
    pending, pending_cell = "", 0
    for output in metered(evidence.outputs):
        text = normalised((output.data.get("text/markdown") or output.data.get("text/plain", ""))[:_LONGEST_OUTPUT])
        if output.kind == "stdout":
            text = (pending if pending_cell == output.cell else "") + text
            last_line = text.rstrip("\n").rpartition("\n")[2]
            # A label printed before the call that computes its figure.
            waiting = (
                len(last_line) <= _LONGEST_LINE
                and _LABEL.search(last_line)
                and not numbers_in(_LABEL.sub("", last_line))
            )
            pending, pending_cell = text[text.rfind(last_line) :] if waiting else "", output.cell
        if output.kind in ("stdout", "result", "display"):
            yield output.cell, output.step, text


def rounds_coarsely(cells: Sequence[Cell]) -> bool:
    """Whether the code may round to one decimal, so that a printed 1.0 need not be exact."""
    return any(_COARSE_ROUNDING.search(cell.source) for cell in cells)


def normalised(text: str) -> str:
    return _NUMPY_SCALAR.sub(r"\1", unicodedata.normalize("NFKC", text).casefold())


def numbers_in(text: str) -> list[Shown]:
    found = []
    for number, denominator, percent in _NUMBER.findall(text):
        if denominator and int(denominator):
            found.append(Shown(float(number) / int(denominator), 12))
        else:
            found.append(Shown(float(number), min(12, len(number.partition(".")[2])), bool(percent)))
    return found


def figures_in(text: str) -> list[tuple[Shown, int, int]]:
    """The numbers with decimals or a percent sign, each with where it begins and ends. Counts are not figures."""
    found = ((numbers_in(match[0])[0], match.start(), match.end()) for match in _NUMBER.finditer(text))
    return [figure for figure in found if figure[0].digits or figure[0].is_percent]


def names_in(text: str) -> tuple[str, ...]:
    """The metrics that its last label can mean."""
    labels = _merged_labels(text[:_LONGEST_OUTPUT]) if _LABEL.search(text) else []
    return labels[-1].names if labels else ()


def texts_under_headings(evidence: Evidence) -> Iterator[tuple[int, int, str, str]]:
    """As `printed_texts`, each with the heading that the cell's earlier outputs ended on."""
    headings: dict[int, str] = {}
    for cell, step, text in printed_texts(evidence):
        yield cell, step, text, headings.get(cell, "")
        headings[cell] = next(filter(_is_a_heading, reversed(text.splitlines())), headings.get(cell, ""))


def _is_a_heading(line: str) -> bool:
    if len(line) > _LONGEST_LINE or line.startswith("<figure size"):  # That is all the text that a picture has.
        return False
    return not is_bare(line) and not (_LABEL.search(line) and numbers_in(line))


def find_rates(text: str, heading: str = "") -> Iterator[Printed]:
    if not has_a_label(text):
        return
    lines = [line for line in text.splitlines() if line.strip() and len(line) <= _LONGEST_LINE]
    for line, next_line in zip(lines, [*lines[1:], ""], strict=False):
        labels = _merged_labels(line)
        if not labels or _SPLIT_OF_A_TREE.search(line) or _is_a_menu(line, labels):
            heading = line if _is_a_heading(line) else heading
            continue
        ends = [label.start for label in labels[1:]] + [len(line)]
        tails = [line[label.end : end] for label, end in zip(labels, ends, strict=True)]
        values = [_values_in(tail) for tail in tails]
        if not any(values[:-1]):
            values = _spread_out(values, next_line)
        for label, tail, numbers in zip(labels, tails, values, strict=True):
            if numbers:
                around = _LABEL.sub("", line[: labels[0].start] + tail)
                context = _PLAIN_WORDS.sub("", _COUNT_LABEL.sub("", around))
                elsewhere = bool(_ABOUT_SOMETHING_ELSE.search(around))
                yield Printed(
                    label.names, line[label.start : label.end], tuple(numbers), None, context,
                    elsewhere or bool(_ONE_MINUS.search(line[: label.start])), line,
                    is_prose=not is_bare(re.split(r"\d", tail)[-1]), heading=heading,
                )  # fmt: skip


def is_about_something_else(words: str) -> bool:
    """Than one model's own figure: a mean, a difference, a baseline or a goal."""
    return bool(_ABOUT_SOMETHING_ELSE.search(words))


def is_a_supposition(words: str) -> bool:
    return bool(_A_SUPPOSITION.search(words))


def with_metrics_marked(text: str) -> str:
    """With § in place of each name of a metric, and of a word such as "score"."""
    return re.sub(r"スコア|性能|(?<![a-z])score", "§", _LABEL.sub("§", text))


def has_a_label(text: str) -> bool:
    return bool(_LABEL.search(text))


def names_a_matrix(text: str) -> bool:
    return bool(
        _COUNT_LABEL.search(text) or re.search(r"混同行列|混合行列|confusion_?matrix|(?:true|false)(?:pos|neg)", text)
    )


def is_bare(text: str) -> bool:
    """Whether it holds only figures, the names of metrics, and words that restate them."""
    return not other_words(text)


def other_words(text: str) -> str:
    return _PLAIN_WORDS.sub("", _OUTPUT_WORDS.sub("", _COUNT_LABEL.sub("", _LABEL.sub("", text))))


def _spread_out(values: list[list[Shown]], next_line: str) -> list[list[Shown]]:
    """Labels in a row, with their figures after the last of them or on the line below."""
    below = [] if _LABEL.search(next_line) or re.search(r"[^\W\d_]{2}", next_line) else numbers_in(next_line)
    if not values[-1] and len(below) == len(values) + 1 and not below[0].digits:
        below = below[1:]  # A data frame's index.
    figures = values[-1] or below
    if len(figures) == len(values):
        return [[figure] for figure in figures]
    return values if len(values) == 1 else [[] for _ in values]


def _values_in(tail: str) -> list[Shown]:
    """Counts and settings, as in "(depth 3)", are not figures; a whole number is one only when it stands alone."""
    numbers = numbers_in(_ASIDE.sub("", tail)) or [
        number for number in numbers_in(tail) if number.digits or number.is_percent
    ]
    figures = [number for number in numbers if number.digits or number.is_percent]
    alone = len(numbers) == 1 and re.fullmatch(r"[^\w*/+×÷]*\d+[^\w*/+×÷]*", _ASIDE.sub("", tail))
    return [number for number in (figures or (numbers if alone else [])) if number.value <= 1000]


@dataclass(frozen=True)
class _Label:
    names: tuple[str, ...]
    start: int
    end: int


def _is_a_menu(line: str, labels: list[_Label]) -> bool:
    """As in "1. accuracy 2. recall"."""
    numbered = (
        re.search(rf"(?<![\d.]){number}\s*[.:)、=]\s*$", line[: label.start]) for number, label in enumerate(labels, 1)
    )
    return len(labels) > 1 and all(numbered)


def _merged_labels(line: str) -> list[_Label]:
    """ "精度 (Precision)" is one label, and its second word settles the first."""
    labels: list[_Label] = []
    for found in _LABEL.finditer(line):
        names = ("accuracy", "precision") if found.lastgroup == "either" else (str(found.lastgroup),)
        gap = line[labels[-1].end : found.start()] if labels else ""
        shared = tuple(name for name in names if labels and name in labels[-1].names)
        if labels and not re.search(r"\d", gap) and (shared or gap.strip() == "("):
            end = found.end() + line[found.end() :].startswith(")")
            labels[-1] = _Label(shared or labels[-1].names + names, labels[-1].start, end)
        else:
            labels.append(_Label(names, found.start(), found.end()))
    return labels


def find_matrices(text: str) -> Iterator[Printed]:
    """A bracketed matrix under its name, and the four counts under theirs."""
    for found in _MATRIX.finditer(text):
        a, b, c, d = map(int, found.groups())
        yield Printed(("confusion_matrix",), "", matrix=[[a, b], [c, d]])
    counts: dict[str, int] = {}
    for line in text.splitlines():
        counts |= _counts_in(line) if len(line) <= _LONGEST_LINE else {}
        if len(counts) == len(_COUNT_LABELS):
            matrix = [[counts["TN"], counts["FP"]], [counts["FN"], counts["TP"]]]
            yield Printed(("confusion_matrix",), "tp", matrix=matrix)
            counts = {}


def _counts_in(line: str) -> dict[str, int]:
    labels = list(_COUNT_LABEL.finditer(line))
    if not labels or _LABEL.search(line) or "+" in line:
        return {}
    names = list(dict.fromkeys(str(label.lastgroup) for label in labels))
    after_all = re.findall(r"\d+", line[labels[-1].end() :])
    if len(names) == len(after_all) > 1 and not re.search(r"\d", line[labels[0].end() : labels[-1].start()]):
        return dict(zip(names, map(int, after_all), strict=True))
    counts = {}
    for label in labels:
        if count := re.match(r"[\s:=)'\"]*(\d{1,9})(?:\.0)?(?![\d.%])", _ASIDE.sub("", line[label.end() :])):
            counts[str(label.lastgroup)] = int(count[1])
    return counts
