"""Judges metrics that were computed by hand. A value is called wrong only when it can be nothing else."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice

from grader.analysis.budget import metered
from grader.analysis.models import Model
from grader.analysis.notebook.announcements import mentions_the_lecture
from grader.analysis.notebook.excerpts import line_matching
from grader.analysis.reported.claims import Claim, claim_of, evaluation_meant
from grader.analysis.reported.code_tracing import Source
from grader.analysis.reported.confusion import RATES, Value
from grader.analysis.reported.evaluations import Diagnosis, Evaluation, Measurement
from grader.analysis.reported.model_names import is_one_of, models_named, without_model_names
from grader.analysis.reported.printed_text import (
    Printed,
    find_matrices,
    find_rates,
    normalised,
    numbers_in,
    rounds_coarsely,
    texts_under_headings,
)
from grader.analysis.reported.provenance import Provenance
from grader.analysis.reported.returned_figures import TAKEN_FOR_ACCURACY, UNNAMED, ReturnedFigures
from grader.analysis.reported.typed_figures import is_a_typed_entry, is_surely_untrue
from grader.analysis.task import Task
from grader.evidence import Evidence
from grader.notebook import Cell

_USUAL_ORDER = re.compile(r"\btn\W{1,5}fp\W{1,7}fn\W{1,5}tp\W{0,4}=")
_PICKS_COUNTS = re.compile(
    r"(?<![a-z])(?:tn|fp|fn)\w*[^\n=()]{0,30}\)?\s*\+?=|\[[01](?:\]\[|, ?)[01]\]"
    r"|(?:true|false)_?(?:neg|pos)|[真偽][陰陽]性"
    r"|\w+, *\w+\W{1,5}\w+, *\w+\)? *=.*(?:ravel|flatten|confusion)|& *\(| and "
)
_CHOOSES_THE_POSITIVE = re.compile(r"[をが]\W?陽性|(?:as|is) (?:the )?positive")
_NAMES_ANOTHER = re.compile(r"auc|roc|r\^?2|決定係数")
_F1_FROM_ROUNDED_RATES = 0.006
_MOST_FIGURES = 500
_MOST_EVALUATIONS = 200
_MOST_NEIGHBOURS = 20
_LONGEST_SAVED_TEXT = 20_000

_Reading = Callable[[str], Value]
"""One way of counting, which gives each metric by its name."""


@dataclass(frozen=True)
class _Figure:
    printed: Printed
    cell: int
    step: int


def _counts_of(evaluation: Evaluation) -> object:
    counts = frozenset(evaluation.confusion.counts.items()) if evaluation.truth else len(evaluation.predicted)
    kind = evaluation.model.fit.estimator, evaluation.model.could_be_the_answer
    return counts, evaluation.variables, evaluation.prediction is None, kind


class PrintedMetrics:
    def __init__(
        self, evidence: Evidence, cells_as_run: list[Cell], evaluations: Sequence[Evaluation], task: Task | None
    ) -> None:
        self._evidence, self._task = evidence, task
        self._cells = {cell.number: cell for cell in cells_as_run}
        self._evaluations = evaluations
        self._rounds_coarsely = rounds_coarsely(cells_as_run)
        self._figures = sorted(islice(self._find(), _MOST_FIGURES), key=lambda figure: figure.step)
        self._label_counts = Counter((figure.cell, figure.printed.names) for figure in self._figures)
        self._returned = ReturnedFigures(evidence, evaluations)
        self._right: set[tuple[str, Model]] = set()
        self._by_hand: dict[int, list[Printed]] = defaultdict(list)

    @cached_property
    def _provenance(self) -> Provenance:
        return Provenance(list(self._cells.values()))

    def measure(self, called: Sequence[Measurement]) -> Iterator[Measurement]:
        """`called` holds what the library's functions reported."""
        self._right = {
            (measurement.name, measurement.evaluation.model)
            for measurement in called
            if measurement.diagnosis == "right"
        }
        # In these cells, the model that a figure describes may not have been recorded.
        capped = {note.cell for kind in ("evidence-capped", "unrecorded") for note in self._evidence.notes(kind)}
        figures = [
            figure
            for figure in metered(self._figures)
            if figure.cell not in capped and not self._repeats_a_call(figure)
        ]
        for figure in figures:
            self._by_hand[figure.cell].append(figure.printed)
        # Of evaluations with the same counts, the latest stands for all.
        distinct: dict[object, Evaluation] = {}
        waiting = deque(self._evaluations)
        for figure in metered(figures):
            while waiting and waiting[0].step < figure.step:
                evaluation = waiting.popleft()
                counts = _counts_of(evaluation)
                distinct.pop(counts, None)
                distinct[counts] = evaluation
            earlier = list(islice(reversed(distinct.values()), _MOST_EVALUATIONS))
            if earlier and (measurement := self._judge(*self._with_its_model(figure, earlier))):
                if measurement.diagnosis == "right":
                    self._right.add((measurement.name, measurement.evaluation.model))
                yield measurement

    def _find(self) -> Iterator[_Figure]:
        by_cell: dict[int, list[str]] = defaultdict(list)
        last_steps = {}
        for cell, step, text, heading in texts_under_headings(self._evidence):
            yield from (_Figure(printed, cell, step) for printed in find_rates(text, heading))
            by_cell[cell].append(text)
            last_steps[cell] = step
        for cell, texts in by_cell.items():
            yield from (_Figure(printed, cell, last_steps[cell]) for printed in find_matrices("\n".join(texts)))

    def _shows(self, printed: Printed, name: str, expected: Value) -> bool:
        if isinstance(expected, list):
            return printed.matrix == expected
        return any(
            number.could_be(expected, rounds_coarsely=self._rounds_coarsely)
            or (name == "f1" and abs(number.fraction - expected) < _F1_FROM_ROUNDED_RATES)
            for number in printed.numbers
        )

    def _repeats_a_call(self, figure: _Figure) -> bool:
        printed = figure.printed
        if printed.matrix and not printed.label:
            flat = [count for row in printed.matrix for count in row]
            return tuple(flat) in self._returned.matrices
        return self._was_returned(figure, printed.names)

    def _was_returned(self, figure: _Figure, names: Sequence[str]) -> bool:
        return any(
            self._shows(figure.printed, name, value)
            for name in names
            for number in figure.printed.numbers
            for value in self._returned.near(name, number, figure.step)
        )

    def _with_its_model(self, figure: _Figure, earlier: list[Evaluation]) -> tuple[_Figure, list[Evaluation]]:
        """A label that names a model which the assignment asks for is about that model, and says no more than that."""
        printed = figure.printed
        named = models_named(printed.line) or models_named(printed.heading)
        own = [one for one in earlier if one.model.is_asked_for and is_one_of(one.model.fit, named)]
        if len(named) != 1 or not own or (self._task and self._task.is_only_a_tree):
            return figure, earlier
        again = find_rates(without_model_names(printed.line), without_model_names(printed.heading))
        plain = next((one for one in again if one.numbers == printed.numbers), printed)
        others = [] if models_named(printed.line) else [one for one in earlier if one not in own]
        return replace(figure, printed=replace(plain, line=printed.line)), own + others

    def _judge(self, figure: _Figure, earlier: list[Evaluation]) -> Measurement | None:
        printed = figure.printed
        known = [evaluation for evaluation in earlier if evaluation.truth]
        if printed.is_about_something_else:
            return self._cross_validated_otherwise(figure, earlier[0])
        for evaluation in sorted(known, key=lambda candidate: candidate.prediction is None):
            for name in printed.names:
                for detail, expected in self._right_values(figure, name, evaluation):
                    if self._shows(printed, name, expected):
                        return self._measurement(figure, name, evaluation, "right", expected, detail)
        if self._was_returned(figure, [UNNAMED]):
            return None
        sources = self._provenance.of(figure.cell, printed)
        meant = evaluation_meant(sources, earlier)
        if meant is None or not meant.model.is_asked_for:
            return None
        if other := next((name for name in TAKEN_FOR_ACCURACY if self._was_returned(figure, [name])), None):
            return self._under_the_wrong_name(figure, sources, meant, other)
        claim = self._claim(figure, sources, meant)
        if claim is Claim.NONE:
            return None
        if not meant.truth:
            return self._measurement(figure, printed.names[0], meant, "unsure", None)
        if self._is_an_error_rate(printed, meant):
            return None
        return replace(self._diagnose(figure, meant, claim), is_typed=claim is Claim.TYPED)

    def _claim(self, figure: _Figure, sources: list[Source], meant: Evaluation) -> Claim:
        printed = figure.printed
        if mentions_the_lecture(printed.context) and not any(source.predictions for source in sources):
            return Claim.NONE
        if self._task and sources and all(source.predictions for source in sources):
            # "タイタニックの正解率" says no more than "正解率". A typed one may be quoted from elsewhere.
            printed = replace(printed, context=self._task.without_its_name(printed.context))
        claim = claim_of(printed, sources, meant, was_also_right=(printed.names[0], meant.model) in self._right)
        is_typed = claim is Claim.UNCLEAR and is_a_typed_entry(printed, self._cells[figure.cell].source)
        return Claim.TYPED if is_typed else claim

    def _cross_validated_otherwise(self, figure: _Figure, latest: Evaluation) -> Measurement | None:
        """A mean is not recomputed, but it may be that of another metric than its label says."""
        other = next((name for name in TAKEN_FOR_ACCURACY if self._was_returned(figure, [name])), None)
        is_unmistakable = figure.printed.numbers[-1].is_precise and not self._was_returned(figure, [UNNAMED])
        if (
            not other
            or not is_unmistakable
            or not latest.model.is_asked_for
            or _NAMES_ANOTHER.search(figure.printed.line)
        ):
            return None
        measurement = self._measurement(figure, figure.printed.names[0], latest, "other-metric", None)
        return replace(measurement, other_metric=other)

    def _under_the_wrong_name(
        self, figure: _Figure, sources: list[Source], meant: Evaluation, other: str
    ) -> Measurement | None:
        printed, name = figure.printed, figure.printed.names[0]
        is_own_formula = any(source.predictions and not source.is_untraced for source in sources)
        if (
            is_own_formula
            or _NAMES_ANOTHER.search(printed.line)
            or (printed.context and not printed.numbers[-1].is_precise)
            or printed.is_under_another_subject
            or _NAMES_ANOTHER.search(printed.heading)
        ):
            return None
        expected = meant.value(name) if meant.truth else None
        return replace(self._measurement(figure, name, meant, "other-metric", expected), other_metric=other)

    def _is_an_error_rate(self, printed: Printed, evaluation: Evaluation) -> bool:
        values = ((name, evaluation.value(name)) for name in printed.names if printed.context)
        return any(isinstance(value, float) and self._shows(printed, name, 1 - value) for name, value in values)

    def _right_values(self, figure: _Figure, name: str, evaluation: Evaluation) -> Iterator[tuple[str, Value]]:
        printed, confusion, order = figure.printed, evaluation.confusion, evaluation.order
        yield "", evaluation.value(name)
        if name in RATES:
            # Two classes have a usual positive one, so another reading needs a word that announces it.
            if len(order) > 2 or printed.context or self._is_repeated(figure):
                yield from ((label, confusion.rate(name, label)) for label in order)
                yield from ((kind, confusion.average(name, kind)) for kind in ("macro", "weighted", "micro"))
        elif (
            name == "confusion_matrix"
            and printed.label
            and _CHOOSES_THE_POSITIVE.search(self._cells[figure.cell].source)
        ):
            yield "layout", confusion.matrix(order[::-1])
        elif name == "confusion_matrix" and not printed.label:
            for layout in (confusion, confusion.swapped()):
                yield from (("layout", layout.matrix(labels)) for labels in (order, order[::-1]))

    def _is_repeated(self, figure: _Figure) -> bool:
        """The same label twice in a cell, as in a loop over the classes."""
        return self._label_counts[figure.cell, figure.printed.names] > 1

    def _diagnose(self, figure: _Figure, evaluation: Evaluation, claim: Claim) -> Measurement:
        printed, name = figure.printed, figure.printed.names[0]
        expected = evaluation.value(name)
        readings = self._misreadings(evaluation, claim)
        fitting = [kind for kind, reading in readings.items() if self._explains(reading, printed)]
        neighbours = self._by_hand[figure.cell][:_MOST_NEIGHBOURS]
        consistent = [
            kind for kind in fitting if all(self._explains(readings[kind], neighbour) for neighbour in neighbours)
        ]
        diagnosis: Diagnosis
        if "handout" in consistent or fitting == ["handout"]:
            diagnosis = "handout"
            name = next(name for name in printed.names if self._shows(printed, name, readings["handout"](name)))
            expected = evaluation.value(name)
        elif "exchanged" in fitting and self._follows_a_swapped_matrix(figure, evaluation):
            diagnosis = "swapped"
        elif printed.label == "precision" and self._was_returned(figure, ["accuracy"]):
            diagnosis = "mislabelled"  # 精度 translates to either word.
        elif "unsure" in consistent or not self._is_surely_about(figure, evaluation, claim):
            diagnosis = "unsure"
        elif claim is Claim.TYPED:
            diagnosis = "exchanged" if "exchanged" in consistent and printed.matrix else "typed"
        elif other := self._called_instead(figure, evaluation):
            return replace(self._measurement(figure, name, evaluation, "other-metric", expected), other_metric=other)
        else:
            diagnosis = "exchanged" if "exchanged" in consistent else self._slip(printed, name, evaluation)
        return self._measurement(figure, name, evaluation, diagnosis, expected)

    def _slip(self, printed: Printed, name: str, evaluation: Evaluation) -> Diagnosis:
        """The usual slips in working out an accuracy, each of which gives a value of its own."""
        if name != "accuracy":
            return "wrong"
        size, predicted, truth = len(evaluation.predicted), Counter(evaluation.predicted), Counter(evaluation.truth)
        pairs_alike = sum(count * truth[label] for label, count in predicted.items())
        if self._shows(printed, name, pairs_alike / size**2) or printed.numbers[-1].value == pairs_alike / size:
            return "broadcast"
        return "errors" if self._shows(printed, name, 1 - evaluation.confusion.accuracy) else "wrong"

    def _called_instead(self, figure: _Figure, evaluation: Evaluation) -> str:
        """The other metric whose function returned this figure, if the printing line calls no formula of its own."""
        others = (name for name in ("accuracy", *RATES) if name not in figure.printed.names)
        code = "\n".join(cell.source for cell in self._cells.values())
        for name in (name for name in others if f"{name}_score(" in code or name == "accuracy"):
            if self._was_returned(figure, [name]) and self._shows(figure.printed, name, evaluation.value(name)):
                return name
        return ""

    def _misreadings(self, evaluation: Evaluation, claim: Claim) -> dict[Diagnosis, _Reading]:
        confusion, order = evaluation.confusion, evaluation.order
        if len(order) != 2:
            return {}
        readings: dict[Diagnosis, _Reading] = {
            "exchanged": partial(confusion.swapped().value, order=order),
            "unsure": partial(confusion.value, order=order[::-1]),  # The other class may be meant as positive.
        }
        if self._task and self._task.handout_cells and (claim is not Claim.COMPUTED or self._picks_its_own_counts):
            readings["handout"] = partial(confusion.renamed(self._task.handout_cells, *order).value, order=order)
        return readings

    @cached_property
    def _picks_its_own_counts(self) -> bool:
        """A handout's labels can be followed only by code that says which cell of the matrix is which."""
        code = normalised("\n".join(cell.source for cell in self._cells.values()))
        return bool(_PICKS_COUNTS.search(_USUAL_ORDER.sub("", code)))

    def _explains(self, reading: _Reading, printed: Printed) -> bool:
        return any(self._shows(printed, name, reading(name)) for name in printed.names)

    def _follows_a_swapped_matrix(self, figure: _Figure, evaluation: Evaluation) -> bool:
        calls = (call for call in self._evidence.metric_calls if call.name == "confusion_matrix")
        return any(call.step < figure.step and call.first == evaluation.predicted for call in calls)

    def _is_surely_about(self, figure: _Figure, evaluation: Evaluation, claim: Claim) -> bool:
        fit = evaluation.model.fit
        if claim is Claim.TYPED:
            if figure.printed.matrix:
                return evaluation.model.is_reproducible
            return is_surely_untrue(figure.printed, evaluation.model, self._evaluations[-_MOST_EVALUATIONS:])
        if claim is Claim.COMPUTED and fit.after_chance and evaluation.scope != "training":
            saved = numbers_in(normalised(self._cells[figure.cell].saved.text[:_LONGEST_SAVED_TEXT]))
            return not all(number in saved for number in figure.printed.numbers)
        return claim is Claim.COMPUTED

    def _measurement(
        self,
        figure: _Figure,
        name: str,
        evaluation: Evaluation,
        diagnosis: Diagnosis,
        expected: Value | None,
        detail: str = "",
    ) -> Measurement:
        printed = figure.printed
        reported: Value = printed.matrix or printed.numbers[-1].fraction
        if detail == "layout":
            reported = expected = evaluation.confusion.matrix(evaluation.order)
        elif diagnosis == "right" and isinstance(expected, float):
            # A fraction may carry a percent sign.
            readings = (value for number in printed.numbers for value in (number.fraction, number.value))
            reported = min(readings, key=lambda value: abs(value - expected))
        source = self._cells[figure.cell].source if diagnosis != "right" and printed.label else ""
        return Measurement(
            name, reported, expected, diagnosis, figure.cell, figure.step, evaluation, detail.removeprefix("layout"),
            as_shown=printed.numbers[-1].text if diagnosis == "typed" and printed.numbers else "",
            line=line_matching(source, re.compile(re.escape(printed.label)), within="print|display"),
        )  # fmt: skip
