"""An answer that is picked or counted: the numbers that it comes from, and what the notebook concludes from them."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from grader.analysis.questions.matches import (
    FEW,
    NO_COINCIDENCE,
    Match,
    chances_in,
    matches_of,
)
from grader.analysis.questions.outputs import EXACT, TOLERANCE, Output, decimals_of, digits_of
from grader.analysis.questions.own_results import described
from grader.analysis.questions.parts import AskedPart, Expected, Verdict
from grader.analysis.questions.work import Work, reads_the_same


def is_ranked_alike(output: Output, expected: Expected, work: Work) -> bool:
    """Whether it was picked by the same numbers as the solution's answer."""
    return any(holds(work.rankings.get(ranking, []), expected.among) for ranking in output.inputs.rankings)


def holds(values: Sequence[float], wanted: Sequence[float]) -> bool:
    """Whether most of the wanted numbers are among them. Zeros are among everything."""
    distinct = np.unique(np.abs([one for one in wanted if one]))
    if not len(values) or not len(distinct):
        return False
    return bool(np.isclose(distinct[:, None], np.abs(values), TOLERANCE, 0).any(axis=1).mean() >= 0.8)


def is_working_for(shown: Expected, answer: Expected) -> bool:
    """Whether the answer was picked or counted from these numbers, which either may have rounded."""
    own, among = np.abs([one for one in shown.values if one]), np.abs(answer.among)
    return bool(len(own) and len(among) and np.isclose(own[:, None], among, 0.01, 0.005).any(axis=1).mean() >= 0.5)


def by_its_working(part: AskedPart, work: Work, asked: Collection[AskedPart]) -> Verdict | None:
    """The notebook shows what the solution picked or counted from, and draws no other conclusion. Or the reverse."""
    expected, others = part.expected, [one for one in asked if one is not part]
    if conclusions(part, work, ()):
        return None
    for output in (output for output in work.outputs if output.form == "summary"):  # It is sorted or marked by them.
        if is_ranked_alike(output, expected, work) and not np.isnan(chances_in(output, expected)).any():
            return described(output)
    if expected.kind == "number" and not expected.inputs.uses_a_model:  # It lists the things that are to be counted.
        for output in work.outputs:
            is_meant = output.question == part.criterion or reads_the_same(output.inputs, expected.inputs)
            if is_meant and output.is_computed and output.displays[0].shape[:1] == expected.values:
                return described(output)
    drawn = [series.y for one in others if one.criterion != part.criterion for series in one.expected.series]
    shown = [one.expected.values for one in others if one.criterion != part.criterion]
    is_asked_elsewhere = any(holds(values, expected.among) for values in (*drawn, *shown))
    among = list(dict.fromkeys(value for value in expected.among if value))
    decimals = max(map(decimals_of, among), default=0)  # The solution may have rounded them before it picked.
    kept = max(decimals, 3) if 0 < decimals < EXACT else None
    table = Expected(kind="table", cell=0, values=among, decimals=kept, inputs=expected.inputs)
    working = replace(part, expected=table)
    for match in matches_of(working, work) if among else ():
        is_marked = all(output.question == part.criterion for output in match.outputs)
        names_it = all(any(output.has_word(word) for output in match.outputs) for word in expected.words)
        is_its_end = match.share * len(among) >= 3 and is_marked and names_it and _has_an_end(match, among)
        is_shown = match.share >= 0.8 or is_its_end
        is_no_coincidence = match.chance < NO_COINCIDENCE * (5 if is_marked else 1)
        if is_shown and is_no_coincidence and (is_marked or not is_asked_elsewhere):
            return match.verdict()
    return None


def _has_an_end(match: Match, among: list[float]) -> bool:
    """The top of a sorted table is as good as all of it."""
    return any(not np.isnan(match.chances[int(pick(among))]) for pick in (np.argmax, np.argmin))


def conclusions(part: AskedPart, work: Work, taken: Collection[object]) -> list[Output]:
    """Short statements in the answer's place that say something else."""
    expected = part.expected

    def is_one(output: Output) -> bool:
        by_the_same = is_ranked_alike(output, expected, work)
        is_in_place = output.question == part.criterion or (by_the_same and not work.marks(part.criterion))
        is_picked = bool(output.inputs.rankings) and output.size <= FEW and output.form == "value"
        values = [one.value for one in output.readings if not one.is_typed and not one.is_a_rounding]
        is_working = bool(values and expected.among) and all(_is_one_of(value, expected.among) for value in values)
        is_alike = bool(output.displays[0].words) if expected.words else bool(values)
        is_a_conclusion = is_in_place and is_picked and is_alike and not is_working
        return is_a_conclusion and bool(np.isnan(chances_in(output, expected)).any())

    return [output for output in work.outputs if output not in taken and is_one(output)]


def _is_one_of(value: float, scores: Sequence[float]) -> bool:
    """A setting such as 0.01 may equal a rounded score, so only a long number or a zero counts."""
    is_near = bool(np.isclose(abs(value), np.abs(scores), 0.01, 0).any())
    return is_near and (not value or digits_of(value) > 2 or value in (min(scores), max(scores)))


def shows_some(part: AskedPart, work: Work) -> Verdict | None:
    """For the working behind a choice: the notebook computed it, or shows the part of it that matters."""
    for match in matches_of(part, work):
        is_marked = all(output.question == part.criterion for output in match.outputs)
        if match.chance < 1e-3 or (is_marked and match.share >= 0.5):
            return match.verdict()
    is_computed = any(holds(values, part.expected.values) for values in work.rankings.values())
    shows_others = any(
        one.question == part.criterion and one.is_computed and one.number_count > 1 for one in work.outputs
    )
    is_optional = not part.expected.claims and not part.expected.inputs.uses_a_model and not shows_others
    return Verdict("right") if is_computed or is_optional else None
