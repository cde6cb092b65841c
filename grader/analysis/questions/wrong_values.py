"""Says what stands in the place of a shown answer that was not found."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from grader.analysis.questions.choices import conclusions
from grader.analysis.questions.matches import FEW, chances_in, is_telling, matches_of
from grader.analysis.questions.names import is_a_name_of_its_own
from grader.analysis.questions.outputs import Output
from grader.analysis.questions.own_results import described
from grader.analysis.questions.parts import AskedPart, Expected, Verdict
from grader.analysis.questions.work import Work, could_be_from, reads_the_same
from grader.analysis.reported.vocabulary import normalised
from grader.evidence import Display, Inputs


def explain(part: AskedPart, work: Work, taken: Collection[object]) -> Verdict:
    """For an answer that was not found. `taken` are the outputs that answer other parts."""
    expected = part.expected
    if saved := next(_saved_elsewhere(part, work), None):
        return saved
    if stated := conclusions(part, work, taken):
        is_unknown = is_a_name_of_its_own(stated[-1], expected, work)
        return replace(described(stated[-1]), outcome="unchecked") if is_unknown else _wrong(stated[-1], expected)
    free = [one for one in work.outputs if one not in taken and (one.readings or one.displays[0].words)]
    free = [one for one in free if one.form != "preview" or expected.form in ("preview", "rows")]
    if expected.inputs.uses_a_model:  # The shape of a table is no try at a model's result.
        free = [one for one in free if one.form != "overview" or one.inputs.uses_a_model]
    in_place = [one for one in free if one.question == part.criterion]
    if not in_place:
        unmarked = [one for one in free if not one.question or not work.marks(part.criterion)]
        in_place = [one for one in unmarked if one.is_computed and reads_the_same(one.inputs, expected.inputs)]
    partly = max(matches_of(part, work), key=lambda match: match.share * (match.chance < 1e-3), default=None)
    if partly and partly.chance < 1e-3 and partly.share >= 0.5:
        beside = (one for one in work.outputs if one.is_computed and one.cell in {own.cell for own in partly.outputs})
        has_others = sum(output.size for output in beside) >= len(partly.chances)
        return (
            partly.verdict("wrong", "partly")
            if has_others and expected.form != "rows"
            else partly.verdict("unchecked", "partly")
        )
    computed = [one for one in in_place if one.is_computed]
    if not computed:
        return (
            replace(described(in_place[-1]), outcome="typed", variant="other")
            if in_place and any(one.readings for one in in_place[-1:])
            else Verdict("missing")
        )
    likeliest = max(
        reversed(computed),
        key=lambda one: (
            _is_of_its_size(one, expected),
            could_be_from(one.inputs, expected.inputs),
            one.displays[0].shape[1:] == expected.shape[1:],
        ),
    )
    is_yes_or_no = {*expected.words} <= {"True", "False"} and not expected.values
    if is_yes_or_no and not any(map(likeliest.has_word, ("True", "False"))):  # It may be answered in words.
        return replace(described(likeliest), outcome="unchecked")
    is_alike = likeliest.form == expected.form and likeliest.displays[0].shape == expected.shape
    if expected.form in ("rows", "preview", "overview") and is_alike and likeliest.question:
        return replace(described(likeliest), outcome="unchecked")
    if (
        expected.kind == "choice"
        and likeliest.question
        and not _is_of_its_size(likeliest, expected)
        and not expected.among
    ):
        return replace(described(likeliest), outcome="unchecked")
    return _wrong(likeliest, expected)


def _is_of_its_size(output: Output, expected: Expected) -> bool:
    return 1 / FEW <= output.size / (len(expected.values) + len(expected.words)) <= FEW


def _wrong(output: Output, expected: Expected) -> Verdict:
    values, variant = expected.values, ""
    guesses = {
        "off-by-one": [
            [value + step for value in values] for step in (-1, 1) if not any(value % 1 for value in values)
        ],
        "squared": [[value**2 for value in values]],
        "root": [[abs(value) ** 0.5 for value in values]],
        "complement": [[1 - value for value in values]],
    }
    for name, lists in guesses.items():
        is_sure = name == "off-by-one" or is_telling(expected)
        if is_sure and any(one and not np.isnan(output.chances_of(one)).any() for one in lists):
            variant = variant or name
    return replace(described(output), outcome="wrong", variant=variant)


def _saved_elsewhere(part: AskedPart, work: Work) -> Iterator[Verdict]:
    """The student's own run showed the right answer. Another version of a library may be why this one did not."""
    own = {cell.number for cell in work.cells_of(part.criterion)}
    for cell in work.notebook.code_cells if is_telling(part.expected) else ():
        if (cell.number in own or not own) and cell.saved.text and cell.saved.ran_cleanly:
            saved = Output(
                [Display(cell=cell.number, text=cell.saved.text[-3000:], inputs=Inputs(is_incomplete=True))], ""
            )
            chances = chances_in(saved, part.expected)
            now = [one for one in work.outputs if one.cell == cell.number and one.is_computed]
            if now and np.prod(chances) < 1e-3 and not any(_has_all_of(one, part.expected) for one in now):
                yield Verdict("unchecked", cell.number, shown=normalised(saved.summary), variant="saved")


def _has_all_of(output: Output, expected: Expected) -> bool:
    """In whatever order or shape, which a saved text does not tell."""
    return not np.isnan(output.chances_of(expected.values)).any() and all(map(output.has_word, expected.words))
