"""Tells what a question asks for from what its solution shows on the way, or on the side."""

import ast
import itertools
import re
from collections.abc import Iterator, Sequence

from grader.analysis.questions.choices import holds
from grader.analysis.questions.items import items_in, statements_in
from grader.analysis.questions.matches import FEW
from grader.analysis.questions.metrics import OF_CLASSES, OF_NUMBERS
from grader.analysis.questions.parts import Expected
from grader.analysis.reported.vocabulary import normalised
from grader.authoring.assignment_text import AssignmentText, asks_for_one_thing, asks_only_for_a_plot
from grader.notebook import Notebook
from grader.part_kinds import SHOWN_KINDS

_COUNTS = r"how many|number|count|size|frequen|数|何[人件個行日回]|いくつ"
_SHARES = r"rate|share|proportion|percent|fraction|ratio|率|割合"
_QUANTITIES = {
    r"\bmean\(|\baverage\(": rf"mean|average|平均|{_SHARES}",
    r"\bmedian\(": r"median|中央値",
    r"\b(?:std|var)\(": r"deviation|\bstd|\bsd\b|varia|spread|偏差|分散|ばらつき",
    r"\bsum\(": rf"sum|total|合計|総|和|{_COUNTS}",
    r"\b(?:value_counts|crosstab)\((?!.*normalize)|\b(?:len|size|count|nunique)\(": _COUNTS,
    r"\bnormalize *=": _SHARES,
    r"\.coef_": r"coef|weight|slope|param|equation|係数|重み|傾き|パラメータ|式",
    r"\.intercept_": r"intercept|bias|param|equation|切片|定数|バイアス|パラメータ|式",
    r"^(?!.*sort).*\[ *: *\d+\]\)?$": r"first|top|head|sample|example|few|先頭|最初|はじめ|上位|例",
    r"\.n_iter_": r"iteration|epoch|converge|反復|エポック|回数|収束",
}
"""What computes each usual quantity, and the words by which a question may ask for it."""
_ITS_SCORE = re.compile(
    r"\b(?:its|their|that|and the(?: best| mean| corresponding)?) (?!test|model)(?:[\w-]+ ){0,2}"
    r"(?:score|accuracy|error|value|r\^?2|r?m[sa]e|f1|auc)|その(?:とき|時|際)の(?!テスト)|と、?その(?!モデル|テスト)"
)
_CHECKS = re.compile(r"should (?:be|equal)|sanity|\bcheck|verify|確認|検算|はず")
_ONLY_PRESENTS = ("round", "float", "int", "list", "tolist", "head", "sort_values")
_SCORES = frozenset([*OF_CLASSES, *OF_NUMBERS])


class SideOutputs:
    def __init__(self, solution: Notebook, question: str) -> None:
        """With an empty `question`, only the code tells."""
        self._solution, self._text = solution, AssignmentText(normalised(question))
        self._statements = [
            ((cell.number, one.end_lineno or 0), one)
            for cell in solution.code_cells
            for one in statements_in(cell.source)
        ]

    def is_working(self, answer: Expected, others: Sequence[Expected]) -> bool:
        """Whether a later value is computed from it, or a choice made by it. Whoever gets that right has this too."""
        if answer.kind not in SHOWN_KINDS:
            return False
        if answer.kind == "number" and any(one.kind == "choice" and holds(one.among, answer.values) for one in others):
            return not _ITS_SCORE.search(self._text.text)
        names = {_variable_in(one) for one in _shown_by(answer.line)}
        is_a_metric = answer.kind == "number" and any(claim.name in self._text.metrics for claim in answer.claims)
        following = itertools.islice(itertools.dropwhile(lambda one: one is not answer, others), 1, None)
        later = (one for one in following if one.kind in SHOWN_KINDS and not (is_a_metric and one.claims))
        return bool(names) and any(names <= self._read_between(answer, one) for one in later)

    def among(self, answers: Sequence[Expected], *, are_steps: bool = False) -> list[Expected]:
        """The values that the question does not ask for. The last one is the answer, unless it is another metric."""
        shown = [one for one in answers if one.kind in SHOWN_KINDS]
        left = [one for one in shown if not self._is_a_check(one)] or shown
        left = [one for one in left if not self._text.repeats(one, left)]
        named = {id(one): self._is_named(one) if self._text.text else None for one in left}
        text, drawn = "" if are_steps else self._text.text, [series.y for one in answers for series in one.series]
        if drawn and asks_only_for_a_plot(text):  # A metric that it names may be meant as a label on the plot.
            is_wanted = {id(one): one.claims and not any(holds(one.values, y) for y in drawn) for one in left}
            return [one for one in shown if not (named.get(id(one)) and is_wanted[id(one)])]
        if asks_for_one_thing(text) and any(named.values()):
            left = [one for one in left if named[id(one)] or one is left[-1]]

        def is_asked(one: Expected) -> bool:
            if one is left[-1] and named[id(one)] is False:
                rivals = (other for other in left if other.claims or self._index(other) == self._index(one))
                return not any(named[id(other)] for other in rivals)
            if one is left[-1] or named[id(one)] is not None:
                return named[id(one)] is not False
            is_a_step = are_steps and len(one.values) > FEW
            return is_a_step or not self._text.text or not self.is_working(one, left)

        asked = list(filter(is_asked, left))
        return [one for one in shown if not any(one is other for other in asked)]

    def _is_named(self, answer: Expected) -> bool | None:
        """None where neither its label nor what computes it says."""
        text, metrics = self._text.text, self._text.metrics
        if answer.kind == "choice":
            return True
        if scores := [claim for claim in answer.claims if claim.name in _SCORES and not claim.picks]:
            if self._text.passes_over_the_training_rows(answer):
                return False
            return any(claim.name in metrics for claim in scores) if metrics & _SCORES else None
        labels = normalised(" ".join(re.findall(r"[\"']([^\"'{]*)", answer.line.partition("[")[0])))
        if any(word in text for word in re.findall(r"[a-z]{4,}|[一-鿿]{2,}|[ァ-ー]{3,}", labels)):
            return True
        code = "\n".join([answer.line, *self._definitions(answer)])
        found = [bool(re.search(words, text)) for call, words in _QUANTITIES.items() if re.search(call, code)]
        return any(found) if found else None

    def _is_a_check(self, answer: Expected) -> bool:
        lines = self._solution.cell(answer.cell).source.lstrip("\n").split("\n")
        above = lines[answer.position - 2] if 1 < answer.position <= len(lines) else ""
        comments = normalised(
            lines[min(answer.position, len(lines)) - 1].partition("#")[2] + above * above.startswith("#")
        )
        return bool(_CHECKS.search(comments)) and not _CHECKS.search(self._text.text)

    def _index(self, answer: Expected) -> int:
        return sum(end < (answer.cell, answer.position) for end, _ in self._statements)

    def _definitions(self, answer: Expected) -> Iterator[str]:
        for name in filter(None, map(_variable_in, _shown_by(answer.line))):
            earlier = (one for _, one in reversed(self._statements[: self._index(answer)]))
            yield next((ast.unparse(one) for one in earlier if name in _names(one, ast.Store)), "")

    def _read_between(self, first: Expected, last: Expected) -> set[str]:
        """The variables that `last` depends on, as they stood at `first`."""
        start, end = self._index(first), self._index(last)
        shown: Sequence[ast.AST] = _shown_by(last.line) or [one for _, one in self._statements[end : end + 1]]
        needed = set[str]().union(*(_names(one, ast.Load) for one in shown))
        for at, (_, statement) in reversed(list(enumerate(self._statements[:end]))):
            bound = _names(statement, ast.Store)
            if (bound | _changed_by(statement)) & needed:
                is_replaced = isinstance(statement, ast.Assign) and at > start
                needed = (needed - bound if is_replaced else needed) | _names(statement, ast.Load)
        return needed


def _names(node: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {one.id for one in ast.walk(node) if isinstance(one, ast.Name) and isinstance(one.ctx, use)}


def _changed_by(statement: ast.stmt) -> set[str]:
    """As in `df["a"] = …` or `scores.append(…)`."""
    changed: set[str] = set()
    for node in ast.walk(statement):
        match node:
            case ast.Subscript(subject, _, ast.Store()) | ast.Expr(ast.Call(ast.Attribute(subject))):
                changed |= _names(subject, ast.Load)
    return changed


def _shown_by(line: str) -> list[ast.expr]:
    """The expressions that a line prints or ends with."""
    last = next(reversed(statements_in(line)), None)
    return [code for _, code in items_in(last.value)] if isinstance(last, ast.Expr) else []


def _variable_in(shown: ast.expr) -> str:
    """Its name, if the expression only presents a variable."""
    match shown:
        case ast.Name(name):
            return name
        case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("np"), name), [first, *_]) if name in _ONLY_PRESENTS:
            return _variable_in(first)
        case ast.Call(ast.Attribute(subject, name)) if name in _ONLY_PRESENTS:
            return _variable_in(subject)
    return ""
