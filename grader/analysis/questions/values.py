"""The answer is shown: a number, a list, a table or a choice.

A long number proves itself wherever it stands. A short one, or a name, could be there by coincidence. It needs its
question's mark, the numbers that it was chosen by, or a run on other rows in which it changes as the solution's does.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np

from grader.analysis.questions.choices import by_its_working, conclusions, is_ranked_alike
from grader.analysis.questions.matches import (
    FEW,
    NO_COINCIDENCE,
    Match,
    chances_in,
    is_elsewhere,
    is_in_order,
    is_ordered,
    is_stated,
    is_telling,
    is_the_top,
    luck,
    matches_of,
    may_be_meant,
)
from grader.analysis.questions.names import other_names
from grader.analysis.questions.outputs import Output
from grader.analysis.questions.parts import AskedPart, Expected, Verdict
from grader.analysis.questions.work import Work
from grader.evidence import Display, Inputs
from grader.text import as_number

_WHOLE_DATE = len("2027/1/4")


def find(part: AskedPart, work: Work, resampled: Work | None, asked: Collection[AskedPart]) -> Verdict | None:
    """The verdict, if the solution's answer is there in any form."""
    expected = part.expected
    if expected.form == "other":
        return None
    if verdict := _shown(part, work, resampled, asked):
        return _under_its_labels(verdict, expected)
    for other in _by_their_labels(part, work):
        for match in (one for one in matches_of(other, work) if one.share == 1 and may_be_meant(one, other)):
            first = match.outputs[0]
            is_picked = all(one.inputs.rankings for one in match.outputs) or match.chance < 1e-3
            is_picked |= any(len(word) >= _WHOLE_DATE and re.search(r"\d{4}", word) for word in other.expected.words)
            is_meant = first.form == "value" if part.picks else is_picked
            is_meant &= part.expected.kind != "choice" or is_ranked_alike(first, expected, work)
            if is_meant and is_stated(match, other.expected):
                return match.verdict()
    if verdict := _by_the_names_of_its_rows(part, work):
        return verdict
    found = (_shown(other, work, None, asked) for other in _as_other_numbers(part, work))
    return next((verdict for verdict in found if verdict and verdict.outcome == "right"), None)


def _by_the_names_of_its_rows(part: AskedPart, work: Work) -> Verdict | None:
    """The ids or names of the rows that were to be found, and no others."""
    names = part.expected.first_column
    is_only_sorted = "sort" in part.expected.line and not re.search(r"sort.*(?:head|tail|\[ *:)", part.expected.line)
    if len(set(names)) != len(names) or len(names) < 2 or is_only_sorted:
        return None
    other = _as_a_list_of(part, names)
    whole = (match for match in matches_of(other, work) if match.share == 1 and match.chance < 1e-3)
    for match in whole:
        first = match.outputs[0]
        rows = first.displays[0].shape[:1] or [first.number_count if other.expected.values else first.word_count]
        if rows == [len(names)]:
            return match.verdict()
    return None


def _as_other_numbers(part: AskedPart, work: Work) -> Iterator[AskedPart]:
    expected = part.expected
    if others := dict(expected.alternatives):
        yield _instead(part, values=[others.get(value, value) for value in expected.values])
    if part.picks == "p-value" and expected.p_values:
        yield _instead(part, kind="number", form="value", values=expected.p_values, words=[], among=[])
    if is_telling(expected) and any(value % 1 for value in expected.values):  # In thousands, or in 万.
        for factor in {one.value for one in work.typed_numbers} & {1e3, 1e4, 1e6}:
            for scale in (factor, 1 / factor):
                yield _instead(part, values=[value * scale for value in expected.values], decimals=None, among=[])


def _instead(part: AskedPart, **fields: object) -> AskedPart:
    return replace(part, expected=part.expected.model_copy(update=fields), resampled=None)


def _as_a_list_of(part: AskedPart, names: list[str]) -> AskedPart:
    """Ids are compared as numbers."""
    ids = [number for number in map(as_number, names) if number is not None]
    return _instead(part, kind="list", form="value", values=ids, words=[] if ids else names)


def _by_their_labels(part: AskedPart, work: Work) -> Iterator[AskedPart]:
    """The labels alone answer "which is the highest?" and "which are the top three?"."""
    expected, labelled = part.expected, part.expected.labelled
    if part.picks in ("highest", "lowest") and labelled:
        label = (max if part.picks == "highest" else min)(labelled, key=labelled.__getitem__)
        yield _instead(part, kind="choice", form="value", values=[], words=[label], among=expected.values)
    elif labelled and is_the_top(expected):
        yield _as_a_list_of(part, list(labelled))
    else:
        yield from (_instead(part, values=values, words=words) for values, words in other_names(expected, work))


def _under_its_labels(verdict: Verdict, expected: Expected) -> Verdict:
    """The right numbers beside each other's labels say something else."""
    wanted = expected.labelled
    for own in (one.labelled for one in verdict.used if isinstance(one, Output) and len(verdict.used) == 1):
        is_named = own.keys() == wanted.keys() and any(as_number(label) is None for label in own)
        if is_named and not expected.inputs.uses_a_model:
            values, goal = np.abs([own[label] for label in wanted]), np.abs(list(wanted.values()))
            if np.allclose(np.sort(values), np.sort(goal), 1e-3) and not np.allclose(values, goal, 2e-3):
                return replace(verdict, outcome="wrong", variant="labels")
    return verdict


def _shown(part: AskedPart, work: Work, resampled: Work | None, asked: Collection[AskedPart]) -> Verdict | None:
    expected = part.expected
    matches = matches_of(part, work)
    whole = [match for match in matches if match.share == 1]
    for match in whole:
        if match.chance * luck(match, part, work) < NO_COINCIDENCE and may_be_meant(match, part):
            return match.verdict()
    lists_names = expected.kind == "list" and not expected.values
    if expected.form in ("overview", "rows", "preview", "top") and not lists_names:  # Some part of it is meant.
        for match in matches:
            is_enough = match.share >= 0.5 or all(one.question == part.criterion for one in match.outputs)
            is_enough |= ".corr(" in expected.line and _is_one_pair_of(match.outputs[0], expected)
            is_enough |= expected.form == "rows" and match.outputs[0].displays[0].shape[:1] == expected.shape[:1]
            if is_enough and match.chance * luck(match, part, work) < NO_COINCIDENCE / 4:
                return match.verdict()
    plausible = [match for match in whole if may_be_meant(match, part)]
    if verdict := next((match.verdict() for match in plausible if _speaks_for_itself(match, part, work)), None):
        return verdict
    if verdict := by_its_working(part, work, asked):
        return verdict
    plausible = [match for match in plausible if not is_elsewhere(match, part, work) or is_stated(match, expected)]
    if expected.kind == "choice":  # Another question's table lists every name, and picks none.
        firsts = ((match, match.outputs[0]) for match in plausible)
        plausible = [match for match, one in firsts if one.question in ("", part.criterion) or one.inputs.rankings]
    is_contradicted = any(output.question for output in conclusions(part, work, ()))
    if part.resampled:  # The experiment also tells whether a value from other columns is the answer.
        stated = (one for one in whole if is_stated(one, expected) and not may_be_meant(one, part))
        plausible += [match for match in stated if not is_elsewhere(match, part, work)]
    if not is_contradicted and (verdict := _by_experiment(plausible, part, resampled)):
        return verdict
    return _typed(part, work)


def _is_one_pair_of(output: Output, matrix: Expected) -> bool:
    """A solution often shows all correlations for a question about one."""
    columns = set(output.inputs.columns)
    return output.size <= FEW and len(columns) in (0, 2) and columns <= set(matrix.inputs.columns)


def _speaks_for_itself(match: Match, part: AskedPart, work: Work) -> bool:
    expected, first = part.expected, match.outputs[0]
    is_marked = all(output.question == part.criterion for output in match.outputs)
    if expected.form == "overview" == first.form and expected.words:  # Such as the columns' types.
        return True
    if expected.kind != "choice":
        return is_marked and (is_stated(match, expected) or match.chance < 0.3 ** len(match.chances))
    if not first.inputs.rankings and conclusions(part, work, ()):  # It is the table from which another was picked.
        return False
    is_picked = bool(first.inputs.rankings) or "best_" in first.line or not expected.inputs.uses_a_model
    by_the_same = is_ranked_alike(first, expected, work)
    return is_stated(match, expected) and ((is_marked and is_picked) or by_the_same)


def _by_experiment(matches: list[Match], part: AskedPart, resampled: Work | None) -> Verdict | None:
    if not matches:
        return None
    stated = [match for match in matches if is_stated(match, part.expected)]
    first = (stated or matches)[0]
    if part.resampled is not None and resampled is None:
        return replace(first.verdict("unchecked", "coincidence"), wants_the_sample=True)
    if part.resampled is not None and resampled is not None:
        again = {_place(output): output for output in resampled.outputs}
        ran = [match for match in matches if all(_place(output) in again for output in match.outputs)]
        for match in ran:
            # A count that stays at its typed zero has changed too.
            chances = [
                chances_in(again[_place(output)], part.resampled, typed=typed)
                for output in match.outputs
                for typed in (False, True)
            ]
            # A large table, such as that of a sweep, holds every candidate whichever is best.
            is_there_anyway = not any(np.isnan(chances_in(one, part.resampled)).any() for one in match.outputs)
            twice = match.chance * np.prod(np.fmin.reduce(chances))
            if (twice < NO_COINCIDENCE or (twice <= 1 and is_stated(match, part.expected))) and not is_there_anyway:
                return match.verdict()
            if twice <= 1 and match.outputs[0].labelled and _moves_with(match.outputs[0], again, part):
                return match.verdict()
        if len(ran) == len(matches):
            return None
        if not any(may_be_meant(match, part) for match in matches):
            return first.verdict("unchecked", "coincidence")
    if stated and part.expected.kind != "choice" and not first.outputs[0].question:
        return first.verdict()
    is_plausible = stated or first.chance < 0.3 or first.outputs[0].question == part.criterion
    return first.verdict("unchecked", "coincidence") if is_plausible else None


def _moves_with(output: Output, again: Mapping[tuple[int, int, str], Output], part: AskedPart) -> bool:
    """One entry of a table is the solution's number in both runs."""
    assert part.resampled
    other, pair = again[_place(output)].labelled, [*part.expected.values, *part.resampled.values]
    is_about_it = part.expected.kind == "number" and not part.expected.inputs.uses_a_model
    return is_about_it and any([value, other.get(label)] == pair for label, value in output.labelled.items())


def _place(output: Output) -> tuple[int, int, str]:
    return output.cell, output.displays[0].position, output.line


def _typed(part: AskedPart, work: Work) -> Verdict | None:
    """Only where the value stands in the code. Whatever else has no source was made where the tracer did not look."""
    expected = part.expected
    candidates = matches_of(part, work, typed=True)
    if is_ordered(expected):
        lines = [one for one in work.outputs if not one.is_computed and one.question in ("", part.criterion)]
        candidates += [Match(lines, np.zeros(1))] if lines and is_in_order(lines, expected) else []
    for match in (match for match in candidates if match.share == 1):
        is_marked = all(output.question == part.criterion for output in match.outputs)
        is_alone = sum(one.is_typed for output in match.outputs for one in output.readings) <= FEW * len(match.chances)
        if not (is_marked and is_alone) and match.chance * len(work.outputs) > NO_COINCIDENCE:
            continue
        if expected.kind == "choice" and any(one.is_computed and one.displays[1:] for one in match.outputs):
            return match.verdict("unchecked", "coincidence")  # A sweep prints each of its typed settings.
        code = Output([Display(cell=0, text=work.code[:100_000], inputs=Inputs())], "")
        is_in_the_code = not np.isnan(chances_in(code, expected.model_copy(update={"kind": "table"}), typed=True)).any()
        is_needless = not (expected.inputs.is_known_to_be_computed or expected.inputs.uses_own_table)
        return match.verdict("typed" if is_in_the_code and not is_needless else "right")
    return None
