"""Grades one notebook into a record. The class, the self-check and CI all come through here."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from grader.analysis.notebook.traces import traces
from grader.analysis.questions.parts import AnswerKey
from grader.codes import Trait, has_trait
from grader.errors import UnreadableError
from grader.execution.executors import Executor
from grader.execution.job import Limits
from grader.families.reference import Reference
from grader.intake.own_files import not_named, offered_files
from grader.lms.links import is_a_share_link, links_in_cell
from grader.notebook import Notebook
from grader.observations import unreadable, unsure
from grader.pipeline.notebook.answer_key import load_key, runner_for
from grader.pipeline.notebook.assess import Assessment, assess
from grader.pipeline.notebook.details import answers_of, compared_models, details_of, shown_answers
from grader.pipeline.notebook.mending import Mender
from grader.pipeline.notebook.places import placed
from grader.pipeline.notebook.solution_files import SolutionFiles
from grader.pipeline.notebook.solutions import load_references
from grader.pipeline.notebook.summaries import metric_summaries, model_summary, summary_of_the_tree
from grader.records import Record, Terms
from grader.rubric.loading import Rubric
from grader.scoring.pricing import terms_of
from grader.scoring.recording import record_without_score
from grader.views import Details

_log = logging.getLogger("grader")
_LONGEST_ERROR = 500


@dataclass(frozen=True)
class Graded:
    record: Record
    details: Details
    is_repeatable: bool = True
    """Grading it again under the same conditions would give the same."""
    depends_on_the_points: bool = False
    """Under other points, another of the notebook's models might be graded."""


@dataclass(frozen=True)
class Grader:
    rubric: Rubric
    limits: Limits
    shared_files: Mapping[str, bytes]
    solutions_executor: Executor
    on_request: Collection[str] = ()
    """Those of the shared files that a notebook gets only by naming them."""

    @cached_property
    def solution_files(self) -> SolutionFiles:
        return SolutionFiles(self.rubric)

    @cached_property
    def references(self) -> Sequence[Reference]:
        return load_references(self.rubric, self.key, self.shared_files, self.solutions_executor)

    @cached_property
    def key(self) -> AnswerKey | None:
        return load_key(self.rubric, self.shared_files, self.solutions_executor)

    @cached_property
    def terms(self) -> Terms:
        return terms_of(self.rubric.file)

    def grade(
        self,
        notebook: Notebook,
        own_files: Mapping[str, Path],
        executor: Executor,
        *,
        shows_reference: bool = True,
        offers_mends: bool = True,
    ) -> Graded:
        files = offered_files(notebook, self.shared_files, own_files)
        files = {name: content for name, content in files.items() if not self.solution_files.include(name, content)}
        unnamed = not_named(notebook, files, [name for name in self.on_request if name not in own_files])
        runner = replace(runner_for(self.rubric, self.key, executor, self.limits), unnamed=unnamed)
        assessment = assess(notebook, files, self.rubric, runner)
        run, references = assessment.run, self.references if assessment.model else []
        graded = compared_models(assessment, references, shows_reference=shows_reference)
        details = details_of(assessment, graded, self.rubric, shows_reference=shows_reference)
        answers = answers_of(graded, details)
        advice = Mender(assessment, files, self.rubric, runner).advice(with_mends=offers_mends)
        record = Record(
            status="graded",
            terms=self.terms,
            findings=[
                placed(found, notebook, price, advice.get(at)) for at, (found, price) in enumerate(assessment.priced)
            ],
            tree=summary_of_the_tree(assessment.choices, run, {one.task.name: one.verdict for one in graded}),
            models=[model_summary(one.model, run, one.task.name, one.verdict) for one in graded],
            metrics=metric_summaries(run) if run.task else [],
            shown=shown_answers(run),
            answer=next(iter(answers), None),
            more_answers=answers[1:],
            traces=traces(notebook, self.rubric.task),
            share_links=[
                link for cell in notebook.cells for link in links_in_cell(cell.source) if is_a_share_link(link)
            ],
            lacking_files=_names_lacking(assessment, Trait.LACKS_A_FILE),
            files_to_supply=_files_to_supply(assessment),
            lacking_packages=_names_lacking(assessment, Trait.LACKS_A_PACKAGE),
        )
        # An instructor's own check may depend on anything, and the other two on how busy the machine was.
        is_repeatable = not (self.rubric.checks or run.is_abridged or run.evidence.notes("busy-machine"))
        return Graded(record, details, is_repeatable, assessment.depends_on_the_points)

    def refused(self, refusal: UnreadableError) -> Graded:
        return Graded(record_without_score(self.terms, "unreadable", unreadable(refusal)), Details())

    def failed(self, error: Exception) -> Graded:
        """The grader's own failure gives no score at all, never a zero."""
        _log.debug("grading failed", exc_info=error)
        described = f"{type(error).__name__}: {error}"[:_LONGEST_ERROR]
        record = record_without_score(self.terms, "error", unsure("grader-error"), described)
        return Graded(record, Details(), is_repeatable=False)


def _names_lacking(assessment: Assessment, trait: Trait) -> list[str]:
    return [str(found.details["name"]) for found in assessment.observations if has_trait(found.code, trait)]


def _files_to_supply(assessment: Assessment) -> list[str]:
    blocked = {found.cell for found in assessment.observations if found.might_be}
    lacking = (found for found in assessment.observations if has_trait(found.code, Trait.LACKS_A_FILE))
    return [str(found.details["name"]) for found in lacking if found.cell in blocked or found.variant == "doubt"]
