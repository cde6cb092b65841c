"""Finds figures that are presented as test results although the model was fitted on those rows, and the reverse."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from grader.analysis.budget import metered
from grader.analysis.checks.split.scored_rows import ScoredRows
from grader.analysis.checks.split.seen_causes import at_its_cause
from grader.analysis.models import Model
from grader.analysis.notebook.announcements import admits_seen_rows, announces_a_bad_example
from grader.analysis.notebook.calls import names_test_rows
from grader.analysis.notebook.excerpts import line_matching
from grader.analysis.reported.evaluations import Evaluation, Measurement
from grader.analysis.reported.printed_text import is_bare, printed_texts, rounds_coarsely
from grader.analysis.reported.provenance import Provenance
from grader.analysis.reported.returned_figures import UNNAMED, ReturnedFigures
from grader.analysis.reported.row_claims import RowClaim, row_claims
from grader.analysis.reported.row_labels import without_rows
from grader.analysis.reported.typed_figures import may_be_an_earlier_test
from grader.analysis.task import Task
from grader.evidence import Evidence
from grader.notebook import Cell, Notebook
from grader.observations import Observation

_A_QUOTED_TEST = re.compile(r"""['"][^'"{},]*(?:テスト|検証|test|valid)""")
_A_QUOTED_TRAINING = re.compile(r"""['"][^'"{},]*(?:訓練|学習|train)""")
_MOST_EVALUATIONS = 400


class SeenRows:
    def __init__(
        self,
        evidence: Evidence,
        notebook: Notebook,
        cells_as_run: list[Cell],
        evaluations: Sequence[Evaluation],
        measurements: Sequence[Measurement],
    ) -> None:
        self._evidence, self._notebook, self._cells = evidence, notebook, cells_as_run
        self._evaluations, self._measurements = evaluations, measurements
        self._claims = row_claims(evidence, is_coarse=rounds_coarsely(cells_as_run))
        self._scored = [ScoredRows(one, evidence, notebook) for one in evaluations if one.prediction and one.truth]

    def check(self, graded: Model, task: Task) -> Iterator[Observation]:
        """The first figure that does not describe the rows it claims."""
        for rows, cell in (*self._labelled_as_test(), *self._named_as_test()):
            if rows.evaluation.model.concerns(task) and not self._is_only_an_aside(rows.evaluation, cell, graded):
                yield self._finding(rows, cell)
                return
        for claim in (claim for claim in metered(self._claims) if claim.figure.side == "training"):
            behind = [rows for rows in self._behind(claim) if rows.evaluation.model.concerns(task)]
            if behind and all(self._passes_for_training(rows.evaluation, claim) for rows in behind):
                line = line_matching(self._notebook.cell(claim.cell).source, _A_QUOTED_TRAINING)
                name = claim.figure.names[0] if behind[-1].evaluation.model.is_classifier else "score"
                details = {"metric": name, "reported": claim.figure.number.text, "line": line}
                is_free = not behind[-1].evaluation.model.is_asked_for
                yield Observation("metric-wrong", claim.cell, details, "held-out", free=is_free)
                return

    def _labelled_as_test(self) -> Iterator[tuple[ScoredRows, int]]:
        for claim in (claim for claim in metered(self._claims) if claim.figure.side == "test"):
            behind = self._behind(claim)
            if not behind or not all(rows.seen_count for rows in behind):
                continue
            number, model = claim.figure.number, behind[-1].evaluation.model
            if not (self._is_typed(claim) and may_be_an_earlier_test(number, "accuracy", model, self._evaluations)):
                yield behind[-1], claim.cell

    def _named_as_test(self) -> Iterator[tuple[ScoredRows, int]]:
        """A figure for `X_test` is a test result, unless its label says otherwise."""
        first_of_each = {(one.evaluation.prediction, one.cell): one for one in reversed(self._measurements)}
        for measurement in metered(reversed(first_of_each.values())):
            evaluation, cell = measurement.evaluation, measurement.cell
            rows = ScoredRows(evaluation, self._evidence, self._notebook)
            if not evaluation.prediction or not evaluation.truth or not rows.are_meant_for_testing:
                continue
            if not rows.seen_count or rows.is_the_whole_table:
                continue
            labels = (claim.figure for claim in self._claims if claim.cell == cell and claim.is_given_by(evaluation))
            printed = [text for at, _, text in printed_texts(self._evidence) if at == cell]
            # Beside a sound test, words of its own tell the reader what this figure is.
            is_set_apart = self._sound_tests(evaluation.model) and not all(
                is_bare(without_rows(text)) for text in printed
            )
            if (
                all(label.side == "test" for label in labels)
                and not any(map(admits_seen_rows, printed))
                and not is_set_apart
            ):
                yield rows, cell

    def _behind(self, claim: RowClaim) -> list[ScoredRows]:
        """The predictions that the figure came from, as far as its value and the code tell."""
        earlier = [rows for rows in self._scored if rows.evaluation.step < claim.step][-_MOST_EVALUATIONS:]
        giving = [rows for rows in earlier if claim.is_given_by(rows.evaluation)]
        line = claim.figure.line
        tables = self._provenance.tables_behind(claim.cell, line) if giving and line else set()
        if tables and tables <= {code for rows in earlier for code in rows.comparable_codes}:
            return [rows for rows in giving if tables & rows.comparable_codes]
        is_only_its_value_known = claim.figure.is_plain and not any(map(names_test_rows, tables))
        return giving if giving and is_only_its_value_known and not self._is_another_figure(claim) else []

    def _is_another_figure(self, claim: RowClaim) -> bool:
        """Such as a score of cross-validation, or one for rows of the student's own."""
        own_rows = (one.reported for one in self._measurements if one.evaluation.scope == "unknown")
        values = [*self._returned.near(UNNAMED, claim.figure.number, claim.step), *own_rows]
        return any(isinstance(value, float) and claim.is_for(value) for value in values)

    def _is_typed(self, claim: RowClaim) -> bool:
        return claim.figure.number.text in self._notebook.cell(claim.cell).source

    def _passes_for_training(self, evaluation: Evaluation, claim: RowClaim) -> bool:
        """The same figure may hold for the training rows, though the notebook never worked it out."""
        own = (other for other in self._evaluations if other.model is evaluation.model and other.scope == "training")
        return evaluation.scope == "held-out" and claim.is_given_by(evaluation) and not any(map(claim.is_given_by, own))

    def _is_only_an_aside(self, evaluation: Evaluation, cell: int, graded: Model) -> bool:
        """Another model is soundly tested, and this one is either mended by it or announced as a bad example."""
        model = evaluation.model
        sound = self._sound_tests(model)
        is_mended = any(one.step > evaluation.step and one.cell != cell for one in sound)
        if is_mended and not graded.is_same_model_as(model):
            return True
        return bool(sound) and any(announces_a_bad_example(self._notebook, at) for at in (cell, model.fit.cell))

    def _sound_tests(self, other_than: Model) -> list[Measurement]:
        held_out = (one for one in self._measurements if one.evaluation.scope == "held-out")
        return [one for one in held_out if one.evaluation.model is not other_than]

    def _finding(self, rows: ScoredRows, cell: int) -> Observation:
        model = rows.evaluation.model
        line = line_matching(self._notebook.cell(cell).source, _A_QUOTED_TEST)
        details = {"count": str(rows.seen_count), "size": str(rows.size), "line": line}
        found = Observation("test-rows-seen", cell, details, free=not model.is_asked_for)
        tested = [one for one in self._evaluations if one.model is model and one.scope == "held-out"]
        claims = [claim for claim in self._claims if claim.cell == cell]
        as_training = (claim for claim in claims if claim.figure.side == "training")
        if any(self._passes_for_training(test, claim) for claim in as_training for test in tested):
            return replace(found, variant="exchanged")
        return at_its_cause(found, rows, is_only_mislabelled=bool(tested) or any(map(self._is_typed, claims)))

    @cached_property
    def _provenance(self) -> Provenance:
        return Provenance(self._cells)

    @cached_property
    def _returned(self) -> ReturnedFigures:
        return ReturnedFigures(self._evidence, [one for one in self._evaluations if one.scope == "held-out"])
