"""Judges the printed figures of regression and clustering.

Words such as "mean" and "squared error" have many other uses, so a figure that no model has is a mistake only where
its cause is known: a usual slip, the lecture's value, a typed number, or a plain formula over one model's predictions.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from statistics import fmean

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.notebook.announcements import announces_the_lecture
from grader.analysis.notebook.excerpts import line_matching
from grader.analysis.reported.claims import evaluation_meant
from grader.analysis.reported.code_tracing import Source
from grader.analysis.reported.evaluations import Diagnosis, Evaluation, Measurement
from grader.analysis.reported.model_names import is_one_of, models_named
from grader.analysis.reported.printed_quantities import Amount, Quantity, amounts_in, find_quantities
from grader.analysis.reported.printed_text import Printed, is_a_supposition, is_bare, texts_under_headings
from grader.analysis.reported.provenance import Provenance
from grader.analysis.reported.readings import TAKEN_FOR, readings
from grader.evidence import Evidence
from grader.notebook import Cell, Notebook
from grader.results import METRICS

_NOTHING = 1e-9
_SCORES = (*METRICS["regression"], *METRICS["clustering"])
_A_FUNCTION_OF_IT = re.compile(r"sqrt|root|squared?|half|平方根|ルート|乗|半分|倍|あたり|合計|総和")
_MOST_FIGURES = 1000
_MOST_EVALUATIONS = 60
_MOST_AMOUNTS = 12
_LONGEST_SAVED_TEXT = 20_000
_ANOTHER_START, _ANOTHER_SPLIT = 0.1, 0.5
"""How far from this run's figure that of other random numbers may be, as a share of it."""


@dataclass(frozen=True)
class _Figure:
    quantity: Quantity
    cell: int
    step: int
    heading: str


class PrintedQuantities:
    def __init__(
        self, evidence: Evidence, notebook: Notebook, cells_as_run: list[Cell], evaluations: Sequence[Evaluation]
    ) -> None:
        self._evidence, self._notebook, self._cells = evidence, notebook, cells_as_run
        self._evaluations = [
            one
            for one in evaluations
            if not one.model.is_classifier and (one.scope == "training" or one.model.fit.problem == "regression")
        ]
        self._readings: dict[tuple[str, Evaluation], list[float]] = {}

    def measure(self, called: Sequence[Measurement]) -> Iterator[Measurement]:
        if not self._evaluations:
            return
        figures = list(islice(self._find(), _MOST_FIGURES))
        found = [(figure, list(self._judge(figure, called))) for figure in metered(figures)]
        shown_right = {(one.cell, one.name) for _, own in found for one in own if one.diagnosis == "right"}
        for _, own in found:
            # Beside the assignment's own figure, the lecture's is a comparison.
            yield from (one for one in own if one.diagnosis != "stale" or (one.cell, one.name) not in shown_right)

    def _find(self) -> Iterator[_Figure]:
        for cell, step, text, heading in texts_under_headings(self._evidence):
            quantities = list(islice(metered(find_quantities(text)), _MOST_FIGURES))
            amounts = amounts_in(text) if not quantities and len(text) < 30 else []
            if len(amounts) == 1 and amounts[0].text == text.strip():  # As from `model.inertia_` at a cell's end.
                quantities = [Quantity(_SCORES, "", (amounts[0],), "", "")]
            for quantity in quantities:
                above = text.partition(quantity.line)[0] if quantity.line else ""
                yield _Figure(quantity, cell, step, f"{heading}\n{above[-300:]}")

    def _values(self, name: str, evaluation: Evaluation) -> list[float]:
        if (name, evaluation) not in self._readings:
            self._readings[name, evaluation] = readings(name, evaluation)
        return self._readings[name, evaluation]

    def _gives(self, name: str, evaluation: Evaluation, amounts: Sequence[Amount]) -> bool:
        return all(any(map(amount.could_be, self._values(name, evaluation))) for amount in amounts)

    def _judge(self, figure: _Figure, called: Sequence[Measurement]) -> Iterator[Measurement]:
        quantity, amounts = figure.quantity, figure.quantity.amounts[:_MOST_AMOUNTS]
        earlier = [one for one in self._evaluations if one.step < figure.step][::-1][:_MOST_EVALUATIONS]
        kinds = models_named(quantity.line)
        named = [one for one in earlier if is_one_of(one.model.fit, kinds)]
        repeated = (one for one in called if one.step < figure.step and one.name in quantity.names)
        if not earlier or any(
            isinstance(one.reported, float) and amounts[0].could_be(one.reported) for one in repeated
        ):
            return
        own = [one for one in named or earlier if one.model.is_asked_for and not one.model.is_on_lecture_data]
        for evaluation in own if quantity.label or amounts[0].is_precise else ():
            for name in (name for name in quantity.names if self._gives(name, evaluation, amounts)):
                for amount in amounts:
                    expected = min(
                        self._values(name, evaluation), key=lambda value: abs(abs(value) - abs(amount.value))
                    )
                    reported = amount.value if amount.has_its_sign else float(np.copysign(amount.value, expected))
                    yield Measurement(name, reported, float(expected), "right", figure.cell, figure.step, evaluation)
                return
        if quantity.label and own and (named or own[0] is earlier[0]) and not self._is_no_claim(figure, own[0]):
            yield from filter(None, [self._mistake(figure, own, earlier)])

    def _is_no_claim(self, figure: _Figure, meant: Evaluation) -> bool:
        """It is supposed, is cross-validated, describes the data, or comes from a model that is not known."""
        amount, model = figure.quantity.amounts[0], meant.model
        folds = (score for one in self._evidence.cross_validations for score in (*one.scores, fmean(one.scores)))
        of_the_data = (value for statistic in (np.mean, np.std, np.var) for value in statistic(model.X, axis=0))
        capped = {note.cell for kind in ("evidence-capped", "unrecorded") for note in self._evidence.notes(kind)}
        return (
            is_a_supposition(f"{figure.heading} {figure.quantity.line}")
            or any(amount.could_be(value) for value in chain(folds, of_the_data))
            or model.fit.in_fold
            or any(model.fit.cell <= cell <= figure.cell for cell in capped)
        )

    def _mistake(self, figure: _Figure, own: list[Evaluation], earlier: list[Evaluation]) -> Measurement | None:
        quantity, amounts = figure.quantity, figure.quantity.amounts[:_MOST_AMOUNTS]
        of_the_model = [one for one in own if one.model is own[0].model]
        name = next((name for name in quantity.names for one in of_the_model if self._values(name, one)), None)
        if name is None:
            return None
        if all(amount.is_precise for amount in amounts) and not _A_FUNCTION_OF_IT.search(quantity.context):
            for other in TAKEN_FOR[name]:
                for evaluation in (one for one in of_the_model if self._gives(other, one, amounts)):
                    return replace(self._wrong(figure, name, evaluation, "other-metric"), other_metric=other)
            of_the_lecture = (one for one in earlier if one.model.is_on_lecture_data)
            if any(self._gives(name, one, amounts) for one in of_the_lecture):
                is_named_as_such = quantity.context or announces_the_lecture(self._notebook, figure.cell)
                return None if is_named_as_such else self._wrong(figure, name, own[0], "stale")
        if quantity.context or not quantity.line:
            return None
        least = min(self._values(name, own[0]), default=0)
        if name in ("sse", "mse", "mae") and 0 < abs(amounts[0].value) < _NOTHING * least:
            return self._wrong(figure, name, own[0], "formula")  # The errors were added up with their signs.
        if name == "silhouette" and self._is_of_other_groups(figure):
            return self._wrong(figure, name, own[0], "other-clusters")
        printed = Printed(quantity.names, quantity.label, line=quantity.line)
        sources = self._provenance.of(figure.cell, printed)
        meant = evaluation_meant(sources, [one for one in own if self._values(name, one)])
        diagnosis = meant and sources and self._diagnosis(figure, name, sources, meant, of_the_model)
        if not meant or not diagnosis:
            return None
        return replace(self._wrong(figure, name, meant, diagnosis), is_typed=diagnosis != "formula")

    def _is_of_other_groups(self, figure: _Figure) -> bool:
        """The notebook's only silhouette is not of any model's clusters. Beside theirs, it would be a comparison."""
        calls = [call for call in self._evidence.score_calls if call.name == "silhouette"]
        is_the_only_one = len(calls) == 1 and figure.quantity.amounts[0].could_be(calls[0].value)
        has_noise = any("-1" in one.predicted for one in self._evaluations)
        is_of_all_rows = is_the_only_one and len(calls[0].second) == len(self._evaluations[-1].predicted)
        return is_of_all_rows and not has_noise and is_bare(figure.heading)

    def _diagnosis(
        self, figure: _Figure, name: str, sources: list[Source], meant: Evaluation, of_the_model: list[Evaluation]
    ) -> Diagnosis | None:
        if any(source.is_part or source.is_untraced or len(source.predictions) > 1 for source in sources):
            return None
        if all(source.predictions and len(source.data) == 1 for source in sources):
            rows_asked = [one for one in of_the_model if one.prediction and len(one.predicted) > 1]
            return "formula" if name in METRICS["regression"] and all(one.truth for one in rows_asked) else None
        if any(source.predictions or source.data or source.loop_lengths for source in sources):
            return None
        amount, model = figure.quantity.amounts[0], meant.model
        code = self._line(figure) if name not in _SCORES else self._notebook.code  # A line may be guessed, and tried.
        if not any(amount.could_be(typed.value) for typed in amounts_in(code) if "." in typed.text or typed.is_precise):
            return None
        was_split = model.match and len(model.X) < model.data.dataset.size and name in METRICS["regression"]
        may_be_a_deleted_test = was_split and not any(one.scope == "held-out" for one in of_the_model)
        reach = _ANOTHER_SPLIT if was_split and model.fit.after_chance else _ANOTHER_START
        is_near = any(abs(amount.value - value) <= reach * abs(value) for value in self._values(name, meant))
        saved = (cell.saved.text[:_LONGEST_SAVED_TEXT] for cell in self._cells if cell.number != figure.cell)
        may_be_another_run = not model.is_reproducible and (
            is_near or any(amount.could_be(shown.value) for text in saved for shown in amounts_in(text))
        )
        return "unsure" if may_be_a_deleted_test or may_be_another_run else "typed"

    def _line(self, figure: _Figure) -> str:
        label = re.compile(re.escape(figure.quantity.label))
        return line_matching(self._notebook.cell(figure.cell).source, label, within="print|display")

    def _wrong(self, figure: _Figure, name: str, evaluation: Evaluation, diagnosis: Diagnosis) -> Measurement:
        amount, model = figure.quantity.amounts[0], evaluation.model
        values = model.parameters.get(name) or self._values(name, evaluation)[:1]
        # A variance shown as a deviation belongs to the component whose deviation is its root.
        power = {"deviation": 0.5, "variance": 2}.get(name) if diagnosis == "other-metric" else None
        meant = abs(amount.value) ** power if power else amount.value
        expected = min(values, key=lambda value: abs(value - meant), default=None)
        return Measurement(
            name, amount.value, expected and float(expected), diagnosis, figure.cell, figure.step, evaluation,
            line=self._line(figure),
        )  # fmt: skip

    @cached_property
    def _provenance(self) -> Provenance:
        return Provenance(self._cells)
