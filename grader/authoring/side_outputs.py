"""Tells what a question asks for from what its solution shows on the way, or on the side."""

import itertools
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from grader.analysis.questions.choices import holds
from grader.analysis.questions.matches import FEW
from grader.analysis.questions.metrics import OF_CLASSES, OF_NUMBERS
from grader.analysis.questions.parts import Expected
from grader.analysis.reported.vocabulary import normalised
from grader.authoring.assignment_text import SIZES, AssignmentText, asks_for_several, asks_only_for_a_plot
from grader.authoring.solution_code import SolutionCode, items_of_line
from grader.notebook import Notebook
from grader.part_kinds import SHOWN_KINDS

_COUNTS = r"how many|number|count|size|frequen|(?<![係変指関次])数|何[人件個行日回]|いくつ"
_SHARES = r"rate|share|proportion|percent|fraction|ratio|率|割合"
_CHANGE = r"differ|gap|gain|change|improve|[nd]e?crease|how much|many (?:more|fewer)|the range|[差増減]|どれ[だくほ]"
_EXTREME = r"\b(?!test|forest|interest|rest)\w+est\b|most|least|最|一番"
_QUANTITIES = [
    ("mean", r"\bmean\(|\baverage\(", rf"mean|average|平均|{_SHARES}"),
    ("median", r"\bmedian\(", r"median|中央値"),
    ("spread", r"\b(?:std|var)\(", r"deviation|\bstd|\bsd\b|varia|spread|偏差|分散|ばらつき"),
    ("maximum", r"\bmax\(", rf"max|range|範囲|{_EXTREME}"),
    ("minimum", r"\bmin\(", rf"min|range|範囲|{_EXTREME}"),
    ("sum", r"\bsum\(", r"sum|total|合計|総|和"),
    ("count", r"\b(?:value_counts|crosstab)\((?!.*normalize)|\b(?:len|size|count|nunique|sum)\(", _COUNTS),
    ("count", r"\.shape\b", SIZES),
    ("share", r"\bnormalize *=|_ratio_", _SHARES),
    ("coefficients", r"\.coef_", r"coef|weight|slope|param|equation|係数|重み|傾き|パラメータ|式"),
    ("intercept", r"\.intercept_", r"intercept|bias|param|equation|切片|定数|バイアス|パラメータ|式"),
    ("difference", r"[\w)] - [a-z]|\.diff\(", _CHANGE),
    ("first", r"^(?!.*sort).*\[ *: *\d+\]\)?$", r"first|top|head|sample|example|few|先頭|最初|はじめ|上位|例"),
    ("iterations", r"\.n_iter_", r"iteration|epoch|converge|反復|エポック|回数|収束"),
]
"""Each usual quantity, what computes it, and the words by which a question may ask for it."""
_CHOOSING = re.compile(
    rf"which|what|who|when|いつ|誰|how many|optim|choose|select|pick|ど[れのこ]|何|いくつ|選|良|{_EXTREME}"
)
_WORD = re.compile(r"[a-z]{4,}|[一-鿿]{2,}|[ァ-ー]{3,}")
_ITS_SCORE = re.compile(
    r"\b(?:its|their|that|and the(?: best| mean| corresponding)?) (?!test|model)(?:[\w-]+ ){0,2}"
    r"(?:score|accuracy|error|value|r\^?2|r?m[sa]e|f1|auc)|その(?:とき|時|際)の(?!テスト)|と、?その(?!モデル|テスト)"
)
_CHECKS = re.compile(r"should (?:be|equal)|sanity|\bcheck|verify|確認|検算|はず")
_SCORES = frozenset([*OF_CLASSES, *OF_NUMBERS])


@dataclass(frozen=True, eq=False)
class _Candidate:
    """A value that the solution shows, with the signs that its question asks for it."""

    answer: Expected
    quantities: frozenset[str]
    """What it is, such as a mean or a recall, as far as the question names that."""
    is_another: bool
    """It is a usual quantity that the question does not name."""
    has_its_name: bool
    """The question has a word of its label, or the name of its function."""
    closeness: int
    """Greater if it shares more words with the question, and if it rests on the question's own work."""
    calls: frozenset[str]


@dataclass(frozen=True)
class Selection:
    on_the_side: list[Expected]
    alternatives: list[Expected]
    """The question asks for one of these, and its words do not tell which."""


class SideOutputs:
    def __init__(self, solution: Notebook, question: str, start: tuple[int, int] = (0, 0)) -> None:
        """With an empty `question`, only the code tells. `start` is the cell and line of its mark."""
        self._code, self._text, self._start = SolutionCode(solution), AssignmentText(normalised(question)), start

    def is_working(self, answer: Expected, others: Sequence[Expected]) -> bool:
        """Whether a later value is computed from it, or a choice made by it. Whoever gets that right has this too."""
        if answer.kind not in SHOWN_KINDS or (_is_a_name(answer) and _CHOOSING.search(self._text.text)):
            return False
        if _is_a_score_of(others, answer):
            return not _ITS_SCORE.search(self._text.text)
        is_a_metric = answer.kind == "number" and any(claim.name in self._text.metrics for claim in answer.claims)
        following = itertools.islice(itertools.dropwhile(lambda one: one is not answer, others), 1, None)
        later = (one for one in following if one.kind in SHOWN_KINDS and not (is_a_metric and one.claims))
        return any(self._code.leads_to(answer, one) and not _is_a_score_of([answer], one) for one in later)

    def of_a_question(self, answers: Sequence[Expected]) -> Selection:
        """A value is required only where the question's words speak for it, or where there is no other."""
        candidates, text = self._candidates(answers), self._text.text
        drawn, alternatives = [series.y for one in answers for series in one.series], list[_Candidate]()
        if not text:
            asked = candidates
        elif drawn and asks_only_for_a_plot(text):  # A metric that it names may be meant as a label on the plot.
            asked = [one for one in candidates if one.quantities and one.answer.claims]
            asked = [one for one in asked if not any(holds(one.answer.values, y) for y in drawn)]
        else:
            ends = [one for one in candidates if not one.is_another]
            working = [
                one
                for one in candidates
                if self.is_working(one.answer, [other.answer for other in candidates if other is one or other in ends])
            ]
            working = working if len(working) < len(candidates) else []
            asked, alternatives = _chosen([one for one in candidates if one not in working], asks_for_several(text))
            kept = [one.answer for one in asked]
            named = (one for one in working if one.quantities or one.has_its_name or _is_a_score_of(kept, one.answer))
            asked += [one for one in named if self.is_working(one.answer, [one.answer, *kept])]
        plots = [one for one in answers if one.kind == "plot"]
        of_training = [one for one in plots if self._text.passes_over_the_training_rows(one)]
        on_the_side = [*_without(answers, asked), *(of_training if len(of_training) < len(plots) else ())]
        return Selection(on_the_side, [one.answer for one in alternatives])

    def of_steps(self, answers: Sequence[Expected]) -> list[Expected]:
        """Those on the side. A whole assignment's text says less about each value, so an unnamed one counts."""
        candidates = self._candidates(answers)
        shown = [one.answer for one in candidates]

        def is_a_step(one: _Candidate) -> bool:
            is_on_the_way = len(one.answer.values) <= FEW and self.is_working(one.answer, shown)
            is_named = bool(one.quantities) or one.has_its_name
            return is_named or one is candidates[-1] or not (one.is_another or is_on_the_way)

        return _without(answers, [one for one in candidates if not self._text.text or is_a_step(one)])

    def _candidates(self, answers: Sequence[Expected]) -> list[_Candidate]:
        shown = [one for one in answers if one.kind in SHOWN_KINDS]
        left = [one for one in shown if not self._is_a_check(one)] or shown
        return [self._candidate(one) for one in left if not self._text.repeats(one, left)]

    def _candidate(self, answer: Expected) -> _Candidate:
        text, code = self._text.text, self._code.with_definitions(answer)
        named = self._quantities(answer, code)
        calls = frozenset(re.findall(r"(\w+)\(", code)) - {"print", "display", "round"}
        label = " ".join(label for label, _ in items_of_line(answer.line))
        names = _WORD.findall(normalised(" ".join([label, *re.findall(r"\.(\w+)\(", answer.line)])))
        shared = sum(word in text for word in set(_WORD.findall(normalised(code))) - {"print", "display"})
        reads_data = bool(answer.inputs.columns) or bool(re.search(SIZES, text))  # A bare size is often only a look.
        return _Candidate(
            answer, frozenset(name for name, is_named in named if is_named),
            is_another=bool(named) and not any(is_named for _, is_named in named),
            has_its_name=any(word in text for word in names) and not self._text.passes_over_the_training_rows(answer),
            closeness=shared + reads_data + 2 * self._code.uses_work_since(self._start, answer), calls=calls,
        )  # fmt: skip

    def _quantities(self, answer: Expected, code: str) -> list[tuple[str, bool]]:
        """What it is, each with whether the question names that."""
        text = self._text.text
        if answer.kind == "choice" or _is_a_name(answer):
            return [("choice", True)] if _CHOOSING.search(text) else []
        if answer.p_values and re.search(r"\bp.?(?:value|値)|有意確率", text, re.ASCII):
            return [("p-value", True)]
        if scores := [claim.name for claim in answer.claims if claim.name in _SCORES and not claim.picks]:
            if self._text.passes_over_the_training_rows(answer):
                return [(scores[0], False)]
            return [(name, name in self._text.metrics) for name in scores] if self._text.metrics & _SCORES else []
        return [(name, bool(re.search(words, text))) for name, call, words in _QUANTITIES if re.search(call, code)]

    def _is_a_check(self, answer: Expected) -> bool:
        return bool(_CHECKS.search(normalised(self._code.comments(answer)))) and not _CHECKS.search(self._text.text)


def _is_a_name(answer: Expected) -> bool:
    return len(answer.words) == 1 and not answer.values and answer.words[0] not in ("True", "False")


def _is_a_score_of(choices: Sequence[Expected], answer: Expected) -> bool:
    return answer.kind == "number" and any(one.kind == "choice" and holds(one.among, answer.values) for one in choices)


def _chosen(candidates: list[_Candidate], several: str) -> tuple[list[_Candidate], list[_Candidate]]:
    """Those that count, and those of them of which one is enough. `several` is from `asks_for_several`."""
    groups = defaultdict(list)
    for one in candidates:
        if one.quantities or (one.has_its_name and (several or not any(other.quantities for other in candidates))):
            groups[one.quantities].append(one)
    if not groups:
        left = [one for one in candidates if not one.is_another or one is candidates[-1]]
        return left, left if left[1:] and not several else []
    asked, alternatives = list[_Candidate](), list[_Candidate]()
    for group in groups.values():
        closest = [one for one in group if one.closeness == max(other.closeness for other in group)]
        if several == "and":
            asked += group
        elif several == "each" and len({one.calls for one in closest}) == 1:
            asked += [one for one in group if one.calls == closest[0].calls]
        else:
            asked, alternatives = [*asked, *closest], closest if closest[1:] else alternatives
    last = candidates[-1]
    is_sure = any(one.answer.claims or one.answer.p_values for one in asked)
    if (
        last not in asked
        and not is_sure
        and not (last.is_another or last.quantities)
        and len(asked) == max(len(alternatives), 1)
    ):
        return [*asked, last], [*asked, last]  # A solution usually ends with its answer, and words may mislead.
    return asked, alternatives


def _without(answers: Sequence[Expected], asked: Sequence[_Candidate]) -> list[Expected]:
    return [one for one in answers if one.kind in SHOWN_KINDS and not any(one is other.answer for other in asked)]
