"""What a solution's text asks for. Without question headings, it tells the assignment from the solution's extras."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.analysis.questions.parts import Expected
from grader.analysis.questions.results import OF_FITS
from grader.analysis.reported.vocabulary import normalised, quantities_in, says
from grader.notebook import Notebook
from grader.part_kinds import SHOWN_KINDS

_SHORTEST = 100
"""Less is only a title, and the solution's code is then all there is to go by."""
_ANY_PLOT = r"plot|\bdraw|\bgraph|\bchart|visuali[sz]|curve|図|グラフ|描|プロット|可視化|曲線"
_SCORING = r"scor|evaluat|perform|assess|validat|error|評価|性能|スコア|検証|誤差"
_CHANGES = (
    r"\b(?:drop|remove|delete|fill|impute|replace|convert|encode|merge|join|add|create)\b"
    r"|削除|除[いきく]|除[外去]|埋め|補完|置き?換|変換|結合|追加"
)
_RESULTS = (
    r"\b(?:show|print|display|view|output|report|give|list|how|what|which|find|calculate|compute|count|obtain|determine"
    r"|check|confirm|verify|describe|compare|sort|state\b|tell|evaluate|estimate|measure|tabulate)|\?"
    r"|示|出力|報告|答え|求め|計算|算出|数え|何|いくつ|どれ|調べ|確認|確かめ|比較|並べ|評価|推定|集計|表に"
)
_OF_THE_TRAINING_ROWS = re.compile(
    r"train(?:ing)?(?: (?:set|data|rows))?(?: and| vs| ?[&,/]| acc| score| err| loss| r| m[as]e)|and (?:the )?train"
    r"|(?:on|for) (?:the )?train[^.]*$|both|overfit"
    r"|(?:訓練|学習)用?(?:データ)?(?:[と・、の]|および|に対する|での|正解|誤差)"
    r"|と(?:訓練|学習)|両方|過学習"
)
_SPLITTING = re.compile(
    r"\b(?:split|divide)[^.]*?\btest\w*|train\w*.(?:and.)?test.split|(?:訓練|学習)[^。]{0,40}?に分[け割]"
)
SIZES = (
    r"(?:many|number of) (?:rows|columns|samples|records|observations)|shape|(?<!_)size|dimension"
    r"|[行列件]数|何[行列件]|形状|サイズ|大きさ"
)
_ENDS = {
    "lowest": r"\b(?:least|lowest|smallest|fewest)\b|最も(?:少|低|小)|最小|最少|最低",
    "highest": r"\b(?:most|more|highest|largest|biggest|mode)\b|最も|最大|最多|最高|最頻",
}
_PLOTS = {
    "histogram": r"histogram|ヒストグラム",
    "bars": r"\bbar\b|barplot|\bpie\b|棒グラフ|円グラフ",
    "dots": r"scatter|散布図",
    "line": r"line (?:plot|graph|chart)|curve|折れ線|曲線",
    "matrix": r"heat ?map|ヒートマップ",
    "box": r"box ?plot|箱ひげ",
    "violin": r"violin|バイオリン",
    "pairplot": r"pair ?plot|散布図行列",
    "scatter_matrix": r"scatter.matrix|散布図行列",
    "dendro": r"dendrogram|デンドログラム|樹形図",
    "tree": _ANY_PLOT,
}
_METRICS = {
    "balanced_accuracy": r"balanced(?![\"'”])(?:.accuracy)?|(?:バランス|均衡)[^、。と]{0,4}正解率",
    "average_precision": r"average.precision|平均適合率",
    "log_loss": r"log.?loss|cross.entropy|対数損失|交差エントロピー",
    "mape": r"mape|percentage error|パーセント誤差",
    "rmsle": r"rmsle",
    "explained_variance": r"explained.variance|variance.explained|寄与率",
}


@dataclass(frozen=True)
class AssignmentText:
    text: str = ""

    @classmethod
    def of(cls, solution: Notebook) -> "AssignmentText":
        return cls(normalised("\n".join(cell.source for cell in solution.cells if cell.kind == "markdown")))

    @cached_property
    def metrics(self) -> frozenset[str]:
        """Those that it names."""
        others = re.sub("|".join(_METRICS.values()), " ", self.text)  # A balanced accuracy is no accuracy.
        named = {name for names, _, _ in quantities_in(others) for name in names}
        named |= {name for name, words in _METRICS.items() if re.search(words, self.text)}
        return frozenset(named - {"slope", "intercept", "deviation", "variance", "centre", "weight"})

    @property
    def is_spelled_out(self) -> bool:
        return len(self.text) >= _SHORTEST

    @property
    def asks_for_scores(self) -> bool:
        return not self.is_spelled_out or bool(self.metrics or re.search(_SCORING, self.text))

    def passes_over_the_training_rows(self, answer: Expected) -> bool:
        """Whether it is a score for those, while the text speaks only of a test."""
        is_of_training = all(
            claim.scope == "training" and (claim.count > 1) == (answer.kind == "plot") and claim.name not in OF_FITS
            for claim in answer.claims
        )
        is_about_a_test = re.search(r"test|validat|テスト|検証", self.text)
        is_about_both = _OF_THE_TRAINING_ROWS.search(_SPLITTING.sub(" ", self.text))
        return bool(answer.claims and is_of_training and is_about_a_test and not is_about_both)

    def repeats(self, answer: Expected, others: Sequence[Expected]) -> bool:
        """Whether it is a library's report, which the text does not ask for, beside the metrics that it does."""
        if (
            "_report(" not in answer.line
            or not self.metrics
            or re.search(r"(?:classification|a|the).report|レポート", self.text)
        ):
            return False
        shown = {claim.name for one in others if "_report(" not in one.line for claim in one.claims}
        return bool(shown) and {claim.name for claim in answer.claims} & self.metrics <= shown

    def asks_for(self, answer: Expected) -> bool:
        """Beside a model, a plot of the data counts if its kind is named, and a metric unless only others are."""
        if answer.form == "TF-IDF":  # Plain counts serve as well, unless it is named.
            return bool(re.search("tf.?idf", self.text))
        if not self.is_spelled_out:
            return True
        if answer.kind in (*SHOWN_KINDS, "plot") and self.passes_over_the_training_rows(answer):
            return False
        if answer.kind == "plot":
            form = next((name for name in _PLOTS if answer.form == "other" and name in answer.line), answer.form)
            words = _ANY_PLOT if answer.inputs.uses_a_model else _PLOTS.get(form)
            return bool(words and re.search(words, self.text))
        if answer.kind in SHOWN_KINDS and any(one.scope == "cross-validated" for one in answer.claims):
            return says(self.text, "cross_validation") and all(
                one.name in self.metrics or not self.metrics for one in answer.claims
            )
        if not (names := {claim.name for claim in answer.claims} if answer.kind in SHOWN_KINDS else set()):
            return True
        return self.asks_for_scores and (not self.metrics or bool(names & self.metrics) or "_report(" in answer.line)


def is_spelled_out(title: str, text: str) -> bool:
    """Whether the solution holds the question itself, and not only its number and a topic."""
    return len(text) >= 15 or len(title) > 40 or (text or title).endswith(("?", "？", "。"))


def asks_only_for_a_change(question: str) -> bool:
    """As in "Fill the gaps with the mean", after which nothing need be shown."""
    text = normalised(question)
    return bool(re.search(_CHANGES, text)) and not re.search(_RESULTS, text) and not mentions_a_plot(question)


def ends_with_a_change(question: str) -> bool:
    """As in "Count the gaps, and then fill them"."""
    rest = re.split(_RESULTS, normalised(question))[-1]
    changes = (
        re.search(rf"(?:[.;] |\b(?:and|then),? )(?:{_CHANGES})", rest) if rest.isascii() else re.search(_CHANGES, rest)
    )
    return bool(changes) and not mentions_a_plot(question)


def asks_only_for_a_plot(question: str) -> bool:
    text = re.sub(r"図示|(?:show|display)\w* (?:\w+ ){0,2}(?:as|in) an? ", " ", normalised(question))
    return mentions_a_plot(question) and not re.search(_RESULTS, text)


def asks_for_several(question: str) -> str:
    """It is "and" if it may ask for several results, "each" if for one result of several things, and else empty."""
    text = normalised(question).replace("?", " ")
    verbs = list(re.finditer(_RESULTS, text))
    if len(verbs) != 1:
        return "and"
    asked = (
        text[verbs[0].end() :]
        if verbs[0][0].isascii()
        else re.split(r"。|[いしてりめ]、", text[: verbs[0].start()])[-1]
    )
    if re.search(
        r"\b(?:and|its|their|also|together|along)\b|[,/&・、]|(?<![ごこあも])と(?![しすきない])|および|その", asked
    ):
        return "and"
    return (
        "each" if re.search(r"\b(?:each|every|all|both|two|three|four)\b|それぞれ|各|両|[2-9二三四]つ", asked) else ""
    )


def asks_for_one_line(question: str) -> bool:
    several = r"\b(?:and|with|together|both|each|two|by|per|compar\w+|against|versus|vs|over)\b"
    return not re.search(f"{several}|[と・別各両重比]|それぞれ|および", normalised(question))


def mentions_a_split(question: str) -> bool:
    return bool(re.search(r"\bsplit|hold out|分割(?!交差)|分け", normalised(question)))


def asks_only_for_a_p_value(question: str) -> bool:
    others = r"statistic\b|統計量|(?:\b[tfuz]|χ.?|二乗|2乗)[ -]?(?:値|value|score)|degrees of|自由度"
    return not re.search(others, normalised(question), re.ASCII)


def mentions_a_plot(question: str) -> bool:
    return bool(re.search("|".join([_ANY_PLOT, *_PLOTS.values()]), normalised(question)))


def end_asked_for(question: str) -> str:
    """Whether it asks which is the "highest" or the "lowest". Empty for any other question."""
    text = normalised(question)
    is_a_question = re.search(r"\b(?:which|what)\b|どれ|どの|何|どこ", text)
    return next((end for end, words in _ENDS.items() if is_a_question and re.search(words, text)), "")
