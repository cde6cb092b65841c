"""Tries the proposed edits, each by grading the edited notebook, and keeps those that mend a mistake."""

import itertools
import logging
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from grader.analysis.mends.causes import at_its_likely_cause
from grader.analysis.mends.edits import Quote
from grader.analysis.mends.mistake import Mistake
from grader.analysis.mends.program import Program
from grader.analysis.mends.proposals import FOLLOWS_A_FAILURE, Proposal, proposals
from grader.codes import MISTAKE_BEHIND, Trait, has_trait
from grader.observations import Observation, moved
from grader.pipeline.notebook.assess import Assessment, assess
from grader.pipeline.notebook.running import Runner
from grader.records import Price, ProvenMend
from grader.rubric.loading import Rubric
from grader.scoring.pricing import terms_of
from grader.scoring.tally import Tally, tally
from grader.text import value_text

_log = logging.getLogger("grader")
TRIALS_FOR_A_MISTAKE, TRIALS_FOR_A_NOTEBOOK = 6, 10
SECONDS_FOR_A_NOTEBOOK = 15
"""Of processor time, for all its trials. A notebook that takes longer by itself gets none."""
_GONE_ONCE_SAVED_AGAIN = ("saved-differs", "saved-tree", "outputs-missing")
"""A trial still has the old code's saved outputs. The student will run the cells and save."""
_WORTH_MENDING_FOR_FREE = (
    "by-hand", "feature-unclear", "metric-unchecked", "handout-labels", "percent-sign", "submission-file",
    "prepared-differently", "importance-names", "result-repeated",
)  # fmt: skip
"""Doubts and remarks that a slip may be behind. A mend never changes what a finding costs."""


@dataclass(frozen=True)
class Advice:
    found: Observation
    """The finding at the line to change."""
    mend: ProvenMend | None = None


@dataclass
class Mender:
    original: Assessment
    files: Mapping[str, bytes]
    rubric: Rubric
    runner: Runner
    _proven: dict[int, Advice] = field(default_factory=dict)
    _tried: dict[Quote, Assessment] = field(default_factory=dict)

    def advice(self, *, with_mends: bool) -> dict[int, Advice]:
        """By the position of each mistake among the findings. A failure in here costs the student only the advice."""
        likely = {}
        try:
            likely = {position: Advice(at_its_likely_cause(mistake)) for position, mistake in self._mistakes.items()}
            for position, mistake in self._mistakes.items() if with_mends else ():
                for proposal in itertools.islice(proposals(mistake), TRIALS_FOR_A_MISTAKE):
                    if position in self._proven or (proposal.quote not in self._tried and not self._has_room):
                        break
                    self._try(proposal, position, likely)
        except Exception as error:
            if self.runner.executor.is_closed:
                raise
            _log.debug("the search for a mend failed", exc_info=error)
        return likely | self._proven

    @cached_property
    def _mistakes(self) -> dict[int, Mistake]:
        """By position, the costliest first. A failure goes before all, since others may follow from it."""
        original, charges = self.original, self.original.tally.charges
        found = {position: original.priced[position][0] for position in charges}
        # In Colab, a name can be left over from a deleted line. Its points are pending, yet the student can mend it.
        lack_a_name = {cell for cell, error in _failures(original) if error == "NameError"}
        stopped = {
            one.cell
            for position, one in found.items()
            if charges[position].lost or (charges[position].pending and one.cell in lack_a_name)
        }
        positions = [
            position
            for position, one in found.items()
            if not (one.free or one.is_suspected)
            or one.code in _WORTH_MENDING_FOR_FREE
            or (one.code == "cell-error" and one.cell in stopped)
        ]
        positions.sort(key=lambda position: (found[position].code != "cell-error", -charges[position].lost))
        program, answers = (
            Program(original.run.cells_as_run if positions else []),
            {one.task.name: one for one in original.choices},
        )
        return {
            position: Mistake(
                found[position], original.run, program, *answers.get(found[position].model, (original.run.task, None))
            )
            for position in positions
        }

    @property
    def _has_room(self) -> bool:
        spent = sum(trial.run.evidence.seconds for trial in self._tried.values())
        is_in_time = spent + self.original.run.evidence.seconds <= SECONDS_FOR_A_NOTEBOOK
        return is_in_time and len(self._tried) < TRIALS_FOR_A_NOTEBOOK

    def _try(self, proposal: Proposal, position: int, likely: Mapping[int, Advice]) -> None:
        quote = proposal.quote
        if quote not in self._tried:
            self._tried[quote] = self._graded_with(quote)
        trial = self._tried[quote]
        _log.debug("tried %s: %s", quote, [found.code for found in trial.observations])
        new = Counter(map(_identity, trial.observations)) - Counter(map(_identity, self.original.observations))
        remarks = {code for code, *_ in new} - {*_GONE_ONCE_SAVED_AGAIN}
        ignored = {code for code, *_ in new} & {*_GONE_ONCE_SAVED_AGAIN}
        prices = [Price() if found.code in ignored else price for found, price in trial.priced]
        if (
            self._is_worse(trial, prices)
            or not self._is_gone(position, trial)
            or not all(_was_only_hidden(code, trial) for code in remarks)
        ):
            return
        # An edit that brings a remark to light still shows where the mistake is, but it is not offered.
        mend = None if remarks else self._as_saved(quote, prices)
        for own in (one for one in self._mistakes if one not in self._proven and self._is_gone(one, trial)):
            found = replace(
                likely[own].found, seen_in=self._mistakes[own].found.seen_in, cell=self._mistakes[own].found.cell
            )
            found = found.with_details(mend_reason=proposal.reason, is_prepared_above="")
            self._proven[own] = Advice(moved(found, quote.cell, quote.first_line), mend)

    def _as_saved(self, quote: Quote, prices: list[Price]) -> ProvenMend:
        """With the file's own line breaks, so that `old` can be found in it."""
        line_break = self.original.run.notebook.cell(quote.cell).line_break
        old, new = (code.replace("\n", line_break) for code in (quote.old, quote.new))
        return ProvenMend(cell=quote.cell, old=old, new=new, score=self._tally(prices).earned, prices=prices)

    def _graded_with(self, quote: Quote) -> Assessment:
        notebook, limits = self.original.run.notebook, self.runner.limits
        cells = [
            replace(cell, source=cell.source.replace(quote.old, quote.new, 1)) if cell.number == quote.cell else cell
            for cell in notebook.cells
        ]
        seconds = min(SECONDS_FOR_A_NOTEBOOK, limits.notebook_seconds or SECONDS_FOR_A_NOTEBOOK)
        runner = replace(
            self.runner,
            limits=replace(limits, notebook_seconds=seconds),  # An edit can make a loop endless.
            recording=replace(self.runner.recording, pictures=False),
        )
        return assess(replace(notebook, cells=cells), self.files, self.rubric, runner)

    def _tally(self, prices: list[Price]) -> Tally:
        return tally(prices, terms_of(self.rubric.file))

    def _is_worse(self, trial: Assessment, prices: list[Price]) -> bool:
        """Whether fewer points are earned, more are pending, or a cell fails that did not."""
        after, before = self._tally(prices), self.original.tally
        is_lower = after.earned < before.earned or after.possible - after.earned > before.possible - before.earned
        return is_lower or bool(_failures(trial) - _failures(self.original))

    def _is_gone(self, position: int, trial: Assessment) -> bool:
        found = self.original.priced[position][0]
        # A failure also goes when the work that failed is left out, so what it blocked must go with it.
        beside = (one for one, _ in self.original.priced if one.cell == found.cell and found.code == "cell-error")
        blocked = (one for one in beside if one.variant in FOLLOWS_A_FAILURE)
        if {*map(_identity, (found, *blocked))} & {_identity(observation) for observation, _ in trial.priced}:
            return False
        # A wrong value also goes when the grader can no longer tell what it is, so a right one must stand in its place.
        before, after = (
            [one for one in own.run.measurements if one.name == found.subject] for own in (self.original, trial)
        )
        if not found.code.startswith("metric") or "expected" not in found.details or not before:
            return True
        right = [value_text(one.expected) for one in after if one.diagnosis == "right"]
        return found.details["expected"] in right or len(right) > sum(one.diagnosis == "right" for one in before)


def _identity(found: Observation) -> tuple[str, str, str, int | None]:
    """An edit may move a finding to another cell, and it is still the same finding. Failures differ by their cells."""
    return found.code, found.subject, found.model, found.cell if has_trait(found.code, Trait.STOPS_A_CELL) else None


def _was_only_hidden(code: str, trial: Assessment) -> bool:
    """Whether a new finding is a free remark, and not a milder form of some mistake."""
    is_free = all(found.free and not found.review for found in trial.observations if found.code == code)
    return is_free and code not in MISTAKE_BEHIND and not has_trait(code, Trait.CAN_COST)


def _failures(assessment: Assessment) -> set[tuple[int, str]]:
    return {(failure.cell, failure.name) for failure in assessment.run.evidence.failures}
