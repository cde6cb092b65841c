"""The answer is shown: a number, a list, a table or a choice.

A long number proves itself wherever it stands. A short one, or a name, could be there by coincidence. It needs its
question's mark, the numbers that it was chosen by, or a run on other rows in which it changes as the solution's does.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from grader.analysis.datasets.dataset import Floats
from grader.analysis.questions.outputs import TOLERANCE, Output, digits_of, plain_words
from grader.analysis.questions.own_results import described
from grader.analysis.questions.parts import AskedPart, Expected, Verdict
from grader.analysis.questions.work import Work, could_be_from, reads_the_same
from grader.analysis.reported.vocabulary import normalised
from grader.evidence import Display, Inputs

_NO_COINCIDENCE = 0.02
"""The chance of a match by luck, over all of a notebook's outputs, below which it is taken as the answer."""
_FEW = 4
"""An output with up to this many things in it states something. A larger one only contains it."""


@dataclass(frozen=True)
class _Match:
    outputs: list[Output]
    chances: Floats
    """For each of the answer's numbers and words."""

    @property
    def share(self) -> float:
        return float(np.mean(~np.isnan(self.chances)))

    @property
    def chance(self) -> float:
        return float(np.nanprod(self.chances))

    def verdict(self, outcome: str = "right", variant: str = "") -> Verdict:
        shown = " / ".join(output.summary for output in self.outputs[:3] if not output.is_drawn)
        fields = {"outcome": outcome, "variant": variant, "shown": shown, "used": tuple(self.outputs)}
        return replace(described(self.outputs[0]), **fields)  # type: ignore[arg-type]


def is_telling(expected: Expected) -> bool:
    """Whether the answer is too unusual to be matched by coincidence."""
    digits = sum(digits_of(value, 10.0 ** -(expected.decimals or 15)) for value in expected.values)
    return digits + sum(4 if " " in word else 1 for word in expected.words) >= 3.5


def find(part: AskedPart, work: Work, resampled: Work | None, asked: Collection[AskedPart]) -> Verdict | None:
    """The verdict, if the solution's answer is there in any form."""
    expected = part.expected
    if expected.form == "other":
        return None
    if verdict := _shown(part, work, resampled, asked):
        return verdict
    if label := expected.ends.get(part.picks):
        fields = {"kind": "choice", "form": "value", "values": [], "words": [label], "among": expected.values}
        choice = replace(part, expected=expected.model_copy(update=fields), resampled=None)
        stated = (
            one for one in _matches(choice, work) if one.outputs[0].form == "value" and _is_stated(one, choice.expected)
        )
        return next((match.verdict() for match in stated if _may_be_meant(match, choice)), None)
    return None


def _shown(part: AskedPart, work: Work, resampled: Work | None, asked: Collection[AskedPart]) -> Verdict | None:
    expected = part.expected
    matches = _matches(part, work)
    whole = [match for match in matches if match.share == 1]
    for match in whole:
        if match.chance * _luck(match, part, work) < _NO_COINCIDENCE and _may_be_meant(match, part):
            return match.verdict()
    if expected.form in ("overview", "rows", "preview", "top"):  # The question is about some part of it.
        for match in matches:
            is_enough = match.share >= 0.5 or all(one.question == part.criterion for one in match.outputs)
            if is_enough and match.chance * _luck(match, part, work) < _NO_COINCIDENCE / 4:
                return match.verdict()
    plausible = [match for match in whole if _may_be_meant(match, part)]
    if verdict := next((match.verdict() for match in plausible if _speaks_for_itself(match, part, work)), None):
        return verdict
    if verdict := _by_its_working(part, work, asked):
        return verdict
    plausible = [match for match in plausible if not _is_elsewhere(match, part, work) or _is_stated(match, expected)]
    is_contradicted = any(output.question for output in conclusions(part, work, ()))
    if not is_contradicted and (verdict := _by_experiment(plausible, part, resampled)):
        return verdict
    return _typed(part, work)


def _matches(part: AskedPart, work: Work, *, typed: bool = False) -> list[_Match]:
    """In one output, then in one cell, then under the question's mark, and then anywhere."""
    expected, found = part.expected, []
    plotted = work.plotted if len(expected.values) > 2 else []
    for output in (*work.outputs, *work.captions, *plotted):
        if not np.isnan(chances := chances_in(output, expected, part.tolerance, typed=typed)).all():
            found.append(_Match([output], chances))
    found.sort(key=lambda match: (match.outputs[0].question != part.criterion, match.chance))
    pools: dict[tuple[str, int | str], list[_Match]] = defaultdict(list)
    for match in found:
        output = match.outputs[0]
        pools["cell", output.cell].append(match)
        pools["mark", part.criterion] += [match] * (output.question == part.criterion)
        pools["anywhere", ""].append(_Match([output], np.where(match.chances < 0.005, match.chances, np.nan)))
    together = (
        _joined(pool) for key, pool in sorted(pools.items(), key=lambda pair: pair[0][0] == "anywhere") if pool[1:]
    )
    return [*found, *(match for match in together if match.outputs and not _is_ordered(expected))]


def _joined(matches: list[_Match]) -> _Match:
    chances = np.fmin.reduce([match.chances for match in matches])
    outputs = [match.outputs[0] for match in matches if (match.chances == chances).any()]
    return _Match(sorted(outputs, key=lambda output: output.displays[0].step), np.minimum(1, chances * len(outputs)))


def chances_in(output: Output, expected: Expected, tolerance: float = 0, *, typed: bool = False) -> Floats:
    if output.form == "preview" and expected.form not in ("preview", "rows") and not typed:
        # The rows as they were loaded hold all sorts of values, and answer only how many there are.
        shape = output.displays[0].model_copy(
            update={"values": output.displays[0].shape, "words": [], "labels": [], "text": ""}
        )
        output = replace(output, displays=[shape])
    if not typed and not _has_its_rows(output, expected):
        return np.full(len(expected.values) + len(expected.words), np.nan)
    # Differences, coefficients and components are often shown by their size alone.
    compare = partial(output.chances_of, expected.values, typed=typed, any_sign=len(expected.values) > 1)
    numbers = compare(decimals=expected.decimals, tolerance=tolerance)
    if expected.decimals is not None:  # More digits than the solution shows make a match surer.
        numbers = np.fmin(numbers, compare())
    shares = np.array(expected.values)
    others = np.isclose(shares[:, None] + shares, 1, 0, 1e-9) & ~np.isnan(numbers) if len(shares) < 100 else None
    if others is not None:  # Of two shares that add up to one, either tells the other.
        numbers = np.where(np.isnan(numbers) & others.any(axis=1), 1, numbers)
    words = output.chances_of_words(expected.words if output.is_computed != typed else [])
    if len(words) < len(expected.words) or (_is_ordered(expected) and not _is_in_order([output], expected)):
        words = np.full(len(expected.words), np.nan)
    if _is_ordered(expected) and expected.values and not _is_in_order([output], expected):
        numbers = np.full(len(numbers), np.nan)
    return np.concatenate([numbers, words])


def _has_its_rows(output: Output, expected: Expected) -> bool:
    """Where some rows or columns are to be picked or sorted, the whole table does not contain the answer."""
    first = output.displays[0]
    if expected.form not in ("rows", "preview") or len(expected.shape) != 2 or first.form not in ("rows", "preview"):
        return True
    (rows, columns), own_columns = expected.shape, (*first.shape, 1)[1]
    # The first cell is the row's label, which depends on how the index was set.
    starts_alike = {*first.leading[1:]} <= {*expected.leading} or {*expected.leading[1:]} <= {*first.leading}
    is_its_start = (starts_alike and first.shape[0] < rows) or (starts_alike and ".head()" in expected.line)
    has_its_order = starts_alike or not re.search("sort|largest|smallest", expected.line)
    has_its_columns = abs(own_columns - columns) <= 1 or expected.form == "rows"
    return (first.shape[0] == rows or is_its_start) and has_its_order and has_its_columns


def _is_ordered(expected: Expected) -> bool:
    """Predicted classes come round again, so only their order says anything."""
    items = expected.words or expected.values
    return expected.kind == "list" and len(set(items)) < len(items)


def _is_in_order(outputs: Sequence[Output], expected: Expected) -> bool:
    displays = [display for output in outputs for display in output.displays]
    if not expected.words:
        shown = " ".join(f"{value:g}" for display in displays for value in display.values)
        return " ".join(["", *(f"{value:g}" for value in expected.values), ""]) in f" {shown} "
    wanted = [plain_words(word).strip() for word in expected.words]
    known = re.compile("|".join(map(re.escape, sorted(set(wanted), key=len, reverse=True))))
    texts = (" ".join(one.words) if one.shape else one.text for one in displays)
    return known.findall(plain_words(" ".join(texts))) == wanted


def _luck(match: _Match, part: AskedPart, work: Work) -> float:
    """How many places there were for a coincidence. One under another question's mark is likelier still."""
    is_marked = all(output.question == part.criterion for output in match.outputs)
    places = (one for one in work.outputs if one.is_computed and (one.question == part.criterion or not is_marked))
    count = sum(could_be_from(one.inputs, part.expected.inputs) for one in places)
    return max(count, 1) * (10 if _is_elsewhere(match, part, work) else 1)


def _is_elsewhere(match: _Match, part: AskedPart, work: Work) -> bool:
    has_its_own = any(one.question == part.criterion and one.is_computed for one in work.outputs)
    return has_its_own and any(output.question not in ("", part.criterion) for output in match.outputs)


def _may_be_meant(match: _Match, part: AskedPart) -> bool:
    """Unless it is beyond doubt, it must read what the solution's answer does, or stand under the question's mark."""
    inputs = part.expected.inputs
    return match.chance < 1e-3 or all(
        output.question == part.criterion or could_be_from(output.inputs, inputs) for output in match.outputs
    )


def _is_stated(match: _Match, expected: Expected) -> bool:
    first = match.outputs[0]
    is_first = all(map(first.leads_with, expected.words)) and first.leads_with_numbers(expected.values)
    is_first = is_first and (bool(expected.words) or (expected.kind == "choice" and bool(first.inputs.rankings)))
    size = sum(output.word_count if expected.words else output.number_count for output in match.outputs)
    return is_first or size <= _FEW * len(match.chances)


def _speaks_for_itself(match: _Match, part: AskedPart, work: Work) -> bool:
    expected, first = part.expected, match.outputs[0]
    is_marked = all(output.question == part.criterion for output in match.outputs)
    if expected.form == "overview" == first.form and expected.words:  # Such as the columns' types.
        return True
    if expected.kind != "choice":
        return is_marked and (_is_stated(match, expected) or match.chance < 0.3 ** len(match.chances))
    is_picked = bool(first.inputs.rankings) or "best_" in first.line or not expected.inputs.uses_a_model
    by_the_same = _is_ranked_alike(first, expected, work)
    return _is_stated(match, expected) and ((is_marked and is_picked) or by_the_same)


def _is_ranked_alike(output: Output, expected: Expected, work: Work) -> bool:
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


def _by_its_working(part: AskedPart, work: Work, asked: Collection[AskedPart]) -> Verdict | None:
    """The notebook shows what the solution picked or counted from, and draws no other conclusion. Or the reverse."""
    expected, others = part.expected, [one for one in asked if one is not part]
    if conclusions(part, work, ()):
        return None
    for output in (output for output in work.outputs if output.form == "summary"):  # It is sorted or marked by them.
        if _is_ranked_alike(output, expected, work) and not np.isnan(chances_in(output, expected)).any():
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
    working = replace(part, expected=Expected(kind="table", cell=0, values=among, inputs=expected.inputs))
    for match in _matches(working, work) if among else ():
        is_marked = all(output.question == part.criterion for output in match.outputs)
        is_shown = match.share >= 0.8 or (match.share * len(among) >= 3 and is_marked and _has_an_end(match, among))
        if is_shown and match.chance < _NO_COINCIDENCE and (is_marked or not is_asked_elsewhere):
            return match.verdict()
    return None


def _has_an_end(match: _Match, among: list[float]) -> bool:
    """The top of a sorted table is as good as all of it."""
    return any(not np.isnan(match.chances[int(pick(among))]) for pick in (np.argmax, np.argmin))


def conclusions(part: AskedPart, work: Work, taken: Collection[object]) -> list[Output]:
    """Short statements in the answer's place that say something else."""
    expected = part.expected

    def is_one(output: Output) -> bool:
        by_the_same = _is_ranked_alike(output, expected, work)
        is_in_place = output.question == part.criterion or (by_the_same and not work.marks(part.criterion))
        is_picked = bool(output.inputs.rankings) and output.size <= _FEW and output.form == "value"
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
    for match in _matches(part, work):
        is_marked = all(output.question == part.criterion for output in match.outputs)
        if match.chance < 1e-3 or (is_marked and match.share >= 0.5):
            return match.verdict()
    is_computed = any(holds(values, part.expected.values) for values in work.rankings.values())
    shows_others = any(
        one.question == part.criterion and one.is_computed and one.number_count > 1 for one in work.outputs
    )
    is_optional = not part.expected.claims and not part.expected.inputs.uses_a_model and not shows_others
    return Verdict("right") if is_computed or is_optional else None


def _by_experiment(matches: list[_Match], part: AskedPart, resampled: Work | None) -> Verdict | None:
    if not matches:
        return None
    stated = [match for match in matches if _is_stated(match, part.expected)]
    first = (stated or matches)[0]
    if part.resampled is not None and resampled is None:
        return replace(first.verdict("unchecked", "coincidence"), wants_the_sample=True)
    if part.resampled is not None and resampled is not None:
        again = {_place(output): output for output in resampled.outputs}
        ran = [match for match in matches if all(_place(output) in again for output in match.outputs)]
        for match in ran:
            chances = [chances_in(again[_place(output)], part.resampled) for output in match.outputs]
            # A large table, such as that of a sweep, holds every candidate whichever is best.
            is_there_anyway = not any(np.isnan(chances_in(one, part.resampled)).any() for one in match.outputs)
            twice = match.chance * np.prod(np.fmin.reduce(chances))
            if (twice < _NO_COINCIDENCE or (twice <= 1 and _is_stated(match, part.expected))) and not is_there_anyway:
                return match.verdict()
        if len(ran) == len(matches):
            return None
    if stated and part.expected.kind != "choice" and not first.outputs[0].question:
        return first.verdict()
    is_plausible = stated or first.chance < 0.3 or first.outputs[0].question == part.criterion
    return first.verdict("unchecked", "coincidence") if is_plausible else None


def _place(output: Output) -> tuple[int, int, str]:
    return output.cell, output.displays[0].position, output.line


def _typed(part: AskedPart, work: Work) -> Verdict | None:
    """Only where the value stands in the code. Whatever else has no source was made where the tracer did not look."""
    expected = part.expected
    candidates = _matches(part, work, typed=True)
    if _is_ordered(expected):
        lines = [one for one in work.outputs if not one.is_computed and one.question in ("", part.criterion)]
        candidates += [_Match(lines, np.zeros(1))] if lines and _is_in_order(lines, expected) else []
    for match in (match for match in candidates if match.share == 1):
        is_marked = all(output.question == part.criterion for output in match.outputs)
        is_alone = sum(one.is_typed for output in match.outputs for one in output.readings) <= _FEW * len(match.chances)
        if not (is_marked and is_alone) and match.chance * len(work.outputs) > _NO_COINCIDENCE:
            continue
        code = Output([Display(cell=0, text=work.code[:100_000], inputs=Inputs())], "")
        is_in_the_code = not np.isnan(chances_in(code, expected.model_copy(update={"kind": "table"}), typed=True)).any()
        is_needless = not (expected.inputs.is_known_to_be_computed or expected.inputs.uses_own_table)
        return match.verdict("typed" if is_in_the_code and not is_needless else "right")
    return None


def explain(part: AskedPart, work: Work, taken: Collection[object]) -> Verdict:
    """For an answer that was not found. `taken` are the outputs that answer other parts."""
    expected = part.expected
    if saved := next(_saved_elsewhere(part, work), None):
        return saved
    if stated := conclusions(part, work, taken):
        return _wrong(stated[-1], expected)
    free = [one for one in work.outputs if one not in taken and (one.readings or one.displays[0].words)]
    free = [one for one in free if one.form != "preview" or expected.form in ("preview", "rows")]
    in_place = [one for one in free if one.question == part.criterion]
    if not in_place:
        unmarked = [one for one in free if not one.question or not work.marks(part.criterion)]
        in_place = [one for one in unmarked if one.is_computed and reads_the_same(one.inputs, expected.inputs)]
    partly = max(_matches(part, work), key=lambda match: match.share * (match.chance < 1e-3), default=None)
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
        reversed(computed), key=lambda one: (_is_of_its_size(one, expected), could_be_from(one.inputs, expected.inputs))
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
    return 1 / _FEW <= output.size / (len(expected.values) + len(expected.words)) <= _FEW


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
    for cell in work.notebook.code_cells if is_telling(part.expected) else ():
        if cell.saved.text and cell.saved.ran_cleanly:
            saved = Output(
                [Display(cell=cell.number, text=cell.saved.text[-3000:], inputs=Inputs(is_incomplete=True))], ""
            )
            chances = chances_in(saved, part.expected)
            shows_now = any(one.cell == cell.number and one.is_computed for one in work.outputs)
            if shows_now and not np.isnan(chances).any() and np.prod(chances) < 1e-3:
                yield Verdict("unchecked", cell.number, shown=normalised(saved.summary), variant="saved")
