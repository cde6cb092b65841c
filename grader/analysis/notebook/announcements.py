"""Words by which a student says that what looks like a mistake is meant."""

import re

from grader.analysis.reported.printed_text import normalised
from grader.notebook import Notebook

_A_BAD_EXAMPLE = (
    r"リーク(?!を[防避])|漏洩|悪い例|わざと|あえて|誤った|間違った|[よ良]くない|やってはいけ|ng例|参考"
    r"|(?<![a-z])(?:leak\w*|on purpose|bad|wrong)(?![a-z])"
)
_ADMITS_SEEN_ROWS = re.compile(
    rf"{_A_BAD_EXAMPLE}|含ま|含む|楽観|済みの?データ|同じ(?:データ|行|もの)|分けず|分割せず|(?:データ|分割)なし"
    r"|(?<![a-z])(?:seen|includ\w+|same (?:data|rows)|(?:no|without) (?:\w+ )?(?:split|test))(?![a-z])"
)
_A_WHAT_IF = re.compile(
    r"もし|だったら|にしたら|仮に|[たの]場合|反転|逆に[しす]|入れ替え|ノイズ|倍に|感度|頑健|どうなる|変えても|直しても"
    r"|what.?if|counterfactual|flip|swap|noise|sensitivity|perturb|robust"
)
_A_DEMONSTRATION = re.compile(rf"{_A_BAD_EXAMPLE}|しないと|忘れると|間違えると|(?:学習|訓練)に(?:も)?含まれ|楽観")
_ANOTHER_SOURCE = re.compile(r"kaggle|提出(?:した)?結果|リーダーボード|論文|目標|leaderboard|paper|goal")
_HEADING = re.compile(r"^#+ .*", re.M)
_THE_ASSIGNMENT = re.compile(r"課題|宿題|今回|assignment|homework")
_THE_LECTURE = re.compile(r"講義|授業|例題|lecture|example")


def admits_seen_rows(printed: str) -> bool:
    return bool(_ADMITS_SEEN_ROWS.search(printed))


def announces_a_bad_example(notebook: Notebook, cell: int) -> bool:
    return bool(_A_DEMONSTRATION.search(_words_around(notebook, cell)))


def announces_a_what_if(notebook: Notebook, cell: int) -> bool:
    return bool(_A_WHAT_IF.search(_words_around(notebook, cell)))


def announces_another_source(notebook: Notebook, cell: int) -> bool:
    """Of a figure, such as a leaderboard or a goal."""
    return bool(_ANOTHER_SOURCE.search(_words_around(notebook, cell)))


def names_another_source(line: str) -> bool:
    return bool(_ANOTHER_SOURCE.search(line.casefold()))


def mentions_the_lecture(text: str) -> bool:
    return bool(_THE_LECTURE.search(text))


def announces_the_lecture(notebook: Notebook, cell: int) -> bool:
    return mentions_the_lecture(_words_around(notebook, cell))


def section_of(notebook: Notebook, cell: int) -> str:
    """ "lecture" or "assignment", by the nearest heading above that names one of them. Otherwise empty."""
    for above in reversed(notebook.cells[:cell]):
        for heading in reversed(_HEADING.findall(normalised(above.source)) if above.kind == "markdown" else []):
            if names_the_assignment(heading):
                return "assignment"
            if mentions_the_lecture(heading):
                return "lecture"
    return ""


def names_the_assignment(text: str) -> bool:
    return bool(_THE_ASSIGNMENT.search(text))


def _words_around(notebook: Notebook, cell: int) -> str:
    """The cell, and the text cell directly above it."""
    above = [one.source for one in notebook.cells[: cell - 1][-1:] if one.kind != "code"]
    return normalised("\n".join([*above, notebook.cell(cell).source]))
