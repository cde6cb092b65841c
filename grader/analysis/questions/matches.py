"""Where a shown answer stands in a notebook's outputs, and how likely it is to stand there by coincidence."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from grader.analysis.datasets.dataset import Floats
from grader.analysis.questions.outputs import Output, digits_of, plain_words
from grader.analysis.questions.own_results import described
from grader.analysis.questions.parts import AskedPart, Expected, Verdict
from grader.analysis.questions.work import Work, could_be_from
from grader.text import as_number

NO_COINCIDENCE = 0.02
"""The chance of a match by luck, over all of a notebook's outputs, below which it is taken as the answer."""
FEW = 4
"""An output with up to this many things in it states something. A larger one only contains it."""
_TAKES_A_FEW = re.compile(r"\.(?:nlargest|nsmallest|head|tail)\(|\[: *\d+\]")


@dataclass(frozen=True)
class Match:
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


def matches_of(part: AskedPart, work: Work, *, typed: bool = False) -> list[Match]:
    """In one output, then in one cell, then under the question's mark, and then anywhere."""
    expected, found = part.expected, []
    plotted = work.plotted if len(expected.values) > 2 else []
    for output in (*work.outputs, *work.captions, *plotted):
        if not np.isnan(chances := chances_in(output, expected, part.tolerance, typed=typed)).all():
            found.append(Match([output], chances))
    found.sort(key=lambda match: (match.outputs[0].question != part.criterion, match.chance))
    pools: dict[tuple[str, int | str], list[Match]] = defaultdict(list)
    for match in found:
        output = match.outputs[0]
        pools["cell", output.cell].append(match)
        pools["mark", part.criterion] += [match] * (output.question == part.criterion)
        pools["anywhere", ""].append(Match([output], np.where(match.chances < 0.005, match.chances, np.nan)))
    together = (
        _joined(pool) for key, pool in sorted(pools.items(), key=lambda pair: pair[0][0] == "anywhere") if pool[1:]
    )
    return [*found, *(match for match in together if match.outputs and not is_ordered(expected))]


def _joined(matches: list[Match]) -> Match:
    chances = np.fmin.reduce([match.chances for match in matches])
    outputs = [match.outputs[0] for match in matches if (match.chances == chances).any()]
    return Match(sorted(outputs, key=lambda output: output.displays[0].step), np.minimum(1, chances * len(outputs)))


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
    if len(words) < len(expected.words) or (is_ordered(expected) and not is_in_order([output], expected)):
        words = np.full(len(expected.words), np.nan)
    if is_ordered(expected) and expected.values and not is_in_order([output], expected):
        numbers = np.full(len(numbers), np.nan)
    return np.concatenate([numbers, words])


def is_the_top(expected: Expected) -> bool:
    """The first few of a ranking."""
    return bool(expected.inputs.rankings and _TAKES_A_FEW.search(expected.line)) and expected.form in ("summary", "top")


def _has_its_rows(output: Output, expected: Expected) -> bool:
    """Where some rows or columns are to be picked or sorted, the whole table does not contain the answer."""
    first = output.displays[0]
    is_one_record = expected.shape[:1] == [1] and None in map(as_number, expected.leading[1:])
    if (expected.form == "rows" or is_one_record) and (".describe(" in first.line or output.is_drawn):
        # A summary's extremes and a box plot's outliers are values of some rows, but do not say of which.
        return False
    if is_the_top(expected) and first.shape and expected.shape and first.shape[0] > FEW * expected.shape[0]:
        return bool(output.inputs.rankings) or output.leads_with_numbers(expected.values[:1]) or output.is_drawn
    if expected.form not in ("rows", "preview") or len(expected.shape) != 2 or first.form not in ("rows", "preview"):
        return True
    (rows, columns), own_columns = expected.shape, (*first.shape, 1)[1]
    # The first cell is the row's label, which depends on how the index was set.
    starts_alike = {*first.leading[1:]} <= {*expected.leading} or {*expected.leading[1:]} <= {*first.leading}
    is_its_start = (starts_alike and first.shape[0] < rows) or (starts_alike and ".head()" in expected.line)
    has_its_order = starts_alike or not re.search("sort|largest|smallest", expected.line)
    has_its_columns = abs(own_columns - columns) <= 1 or expected.form == "rows"
    return (first.shape[0] == rows or is_its_start) and has_its_order and has_its_columns


def is_ordered(expected: Expected) -> bool:
    """Predicted classes come round again, so only their order says anything."""
    items = expected.words or expected.values
    return expected.kind == "list" and len(set(items)) < len(items)


def is_in_order(outputs: Sequence[Output], expected: Expected) -> bool:
    displays = [display for output in outputs for display in output.displays]
    if not expected.words:
        shown = " ".join(f"{value:g}" for display in displays for value in display.values)
        return " ".join(["", *(f"{value:g}" for value in expected.values), ""]) in f" {shown} "
    wanted = [plain_words(word).strip() for word in expected.words]
    known = re.compile("|".join(map(re.escape, sorted(set(wanted), key=len, reverse=True))))
    texts = (" ".join(one.words) if one.shape else one.text for one in displays)
    return known.findall(plain_words(" ".join(texts))) == wanted


def luck(match: Match, part: AskedPart, work: Work) -> float:
    """How many places there were for a coincidence. One under another question's mark is likelier still."""
    is_marked = all(output.question == part.criterion for output in match.outputs)
    places = (one for one in work.outputs if one.is_computed and (one.question == part.criterion or not is_marked))
    count = sum(could_be_from(one.inputs, part.expected.inputs) for one in places)
    return max(count, 1) * (10 if is_elsewhere(match, part, work) else 1)


def is_elsewhere(match: Match, part: AskedPart, work: Work) -> bool:
    has_its_own = any(one.question == part.criterion and one.is_computed for one in work.outputs)
    return has_its_own and any(output.question not in ("", part.criterion) for output in match.outputs)


def may_be_meant(match: Match, part: AskedPart) -> bool:
    """Unless it is beyond doubt, it must read what the solution's answer does, or stand under the question's mark."""
    inputs, first = part.expected.inputs, match.outputs[0]
    is_of_folds = first.inputs.uses_a_metric and not first.inputs.predictions and not first.inputs.is_incomplete
    if inputs.predictions and is_of_folds and first.size > FEW and match.chance >= 1e-3:
        return False  # A test score may equal one of a sweep's cross-validated ones.
    return match.chance < 1e-3 or all(
        output.question == part.criterion or could_be_from(output.inputs, inputs) for output in match.outputs
    )


def is_stated(match: Match, expected: Expected) -> bool:
    first = match.outputs[0]
    is_first = all(map(first.leads_with, expected.words)) and first.leads_with_numbers(expected.values)
    is_first = is_first and (bool(expected.words) or (expected.kind == "choice" and bool(first.inputs.rankings)))
    size = sum(output.word_count if expected.words else output.number_count for output in match.outputs)
    return is_first or size <= FEW * len(match.chances)
