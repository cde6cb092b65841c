"""Finds results that a text cell states and no model of the notebook has."""

import re
from collections.abc import Iterator, Sequence

from grader.analysis.budget import metered
from grader.analysis.datasets.dataset import Dataset, mentioned
from grader.analysis.reported.evaluations import Evaluation, Measurement
from grader.analysis.reported.printed_tables import figures_as_lines, find_grids
from grader.analysis.reported.printed_text import Printed, Shown, find_rates, normalised, numbers_in, printed_texts
from grader.evidence import Evidence
from grader.notebook import Notebook
from grader.observations import Observation

_SENTENCE_END = re.compile(r"[。!?\n]|\.(?:\s|$)")
_NOT_THIS_RUN = re.compile(
    r"はず|だろう|でしょう|かも|可能性|目標|目指|一般|たとえば|例えば|もし|仮に|講義|授業|例題|教科書|論文|前回|以前|予想|期待|ランダム"
    r"|当てずっぽう|とは|では?な[いかく]|[なら]らな|届か|上が|下が|低下|上昇|ポイント|高[いく]のは|ますか|のか|なかった|ません|思って|はじめは|最初は|そのとき|消した|kaggle"
    r"|(?<![a-z])(?:would|could|might|may|should|expect\w*|lecture|random\w*|guess\w*|chance"
    r"|usually|typical\w*|earlier|at first|not|never|means?)(?![a-z])"
)
_A_CONDITION = re.compile(
    r"場合|たら|なら|れば|ると|ないと|ても|でも|なる|なります|しまう|(?<![a-z])(?:if|when|can|will)(?![a-z])"
)
_HAPPENED = re.compile(
    r"(?:った|した|れた|きた|出た)\W*$|でした|ました|(?<![a-z])(?:was|were|got|achieved|reached)(?![a-z])"
)
_STATES_A_RESULT = re.compile(
    r"^[\s*`$)]*(?:$|[|(,、]|で|だ|と(?:な|高|低|いう)|に(?:な|達)|を(?:達成|記録|得)|が(?:得|出)|[a-z])"
)
_ROUGHLY = re.compile(r"約|およそ|ほぼ|程度|前後|くらい|ぐらい|近[いく]|about|around|roughly|nearly|almost|approx")
_A_PART = re.compile(r"葉|ノード|だけ|のみ|に限|グループ|(?<![a-z])(?:leaf|node|only|among|group)(?![a-z])")
_FIGURE_FIRST = re.compile(
    r"(?<![\d.])(\d{1,3}\.\d+ ?%?|\d{1,3} ?%)[\s*]*(?:という|もの|の)?(正解率|正答率|精度|accuracy)"
)
_ROUGH_MARGIN = 0.05
_LONGEST_TEXT = 20_000


def statements(notebook: Notebook, after_cell: int) -> Iterator[tuple[int, str]]:
    """The sentences of the text cells that report what happened, rather than suppose or explain."""
    for cell in metered(notebook.cells[after_cell:]):
        text = normalised(cell.source[:_LONGEST_TEXT]) if cell.kind == "markdown" else ""
        in_tables = [line for grid in find_grids(text.replace("*", "")) for line in figures_as_lines(grid)]
        sentences = [*_SENTENCE_END.split(text), *in_tables]
        for sentence in filter(None, map(str.strip, sentences)):
            is_supposed = _A_CONDITION.search(sentence) and not _HAPPENED.search(sentence)
            if not is_supposed and not _NOT_THIS_RUN.search(sentence):
                yield cell.number, sentence


def check_text_cells(
    evidence: Evidence, notebook: Notebook, evaluations: Sequence[Evaluation], measurements: Sequence[Measurement]
) -> Iterator[Observation]:
    own = [one for one in evaluations if one.truth and one.model.could_be_the_answer and one.model.is_classifier]
    if not own or evidence.notes("evidence-capped") or evidence.notes("unrecorded"):
        return
    stated = [
        (cell, sentence, printed)
        for cell, sentence in statements(notebook, min(one.model.fit.cell for one in own))
        for printed in find_rates(_name_first(sentence.replace("\\%", "%")))
        if _is_a_result(printed) and not _is_about_a_part(printed, own[-1].model.data.dataset)
    ]
    shown = _shown_figures(evidence, notebook, own[-1]) if stated else []
    shown += [one.reported for one in measurements if isinstance(one.reported, float)]
    for cell, sentence, printed in metered(stated):
        number, margin = printed.numbers[0], _ROUGH_MARGIN if _ROUGHLY.search(printed.line) else 0
        known = [
            *shown,
            *(
                value
                for one in metered(evaluations)
                if one.truth
                for name in printed.names
                for value in one.readings(name)
            ),
        ]
        if not any(number.could_be_typed_for(value) or abs(number.fraction - value) < margin for value in known):
            details = {"metric": printed.names[0], "reported": number.text, "line": sentence}
            yield Observation("text-differs", cell, details, free=True)
            return


def _name_first(sentence: str) -> str:
    """Turns "0.72という正解率" and "72% accuracy" round."""
    return sentence if any(find_rates(sentence)) else _FIGURE_FIRST.sub(r"\2 \1 ", sentence)


def _is_about_a_part(printed: Printed, dataset: Dataset) -> bool:
    subject = printed.line.partition(printed.label)[0]
    return bool(_A_PART.search(subject)) or any(mentioned(known.levels, subject) for known in dataset.attributes)


def _is_a_result(printed: Printed) -> bool:
    """The figure follows its name closely, and the sentence ends or goes on as a result's does."""
    after_label = printed.line.partition(printed.label)[2]
    found = re.match(r"(?:[^\d、,]|\([^()]*\)|(?<=[はが])[、,]){0,20}?(\d+\.\d+\s*%?|\d+\s*%)", after_label)
    if not found or numbers_in(found[1])[:1] != list(printed.numbers[:1]):
        return False
    rest = after_label[found.end() :]
    up_to_it = find_rates(printed.line.removesuffix(rest))
    return bool(_STATES_A_RESULT.match(rest)) and not any(part.is_about_something_else for part in up_to_it)


def _shown_figures(evidence: Evidence, notebook: Notebook, last: Evaluation) -> list[float]:
    """What the student may have read the result from, in this run or in their own."""
    texts = [text for _, _, text in printed_texts(evidence)]
    texts += [normalised(cell.saved.text[:_LONGEST_TEXT]) for cell in notebook.code_cells]
    figures: list[Shown] = []
    for text in (text for text in metered(texts) if "samples =" not in text):
        # A bare 1.0 is as often an entropy, but another random split may have scored it.
        least_digits = 2 if last.model.is_reproducible else 1
        figures += [number for number in numbers_in(text) if number.is_percent or least_digits <= number.digits]
        figures += [number for printed in find_rates(text) for number in printed.numbers]
    scores = [value for scores in evidence.other_scores for value in scores.values]
    return [*(number.fraction for number in figures if number.is_percent or number.value <= 1), *scores]
