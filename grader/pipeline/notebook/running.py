"""Runs a notebook from top to bottom, or in the order that its execution counts give."""

import contextlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from grader.analysis.answers.missing import FITTING_CALLS
from grader.analysis.budget import OutOfTimeError, limited_to
from grader.analysis.notebook.code import code_of
from grader.analysis.questions.grading import verdicts_on
from grader.analysis.questions.implied import Verdicts
from grader.analysis.questions.parts import AnswerKey
from grader.analysis.questions.work import Work
from grader.analysis.run import Run
from grader.analysis.task import Task
from grader.evidence import Evidence
from grader.execution.executors import Executor
from grader.execution.filenames import MAY_BE_TABLES, extension
from grader.execution.job import Job, Limits, Recording, Sample, SavedRun
from grader.notebook import Cell, Notebook
from grader.observations import Observation
from grader.pipeline.notebook.experiments import on_a_sample, run_experiment
from grader.pipeline.notebook.stand_ins import StandIns
from grader.questions import sections_in

_LONGEST_DIALOGUE = 100_000
_LEAST_ANALYSIS_SECONDS = 30
_MODELS_WHEN_SHORT_OF_TIME = 3

Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Runner:
    executor: Executor
    limits: Limits
    task: Task | None
    surveys_data: bool = False
    unnamed: Collection[str] = ()
    """Of the files, those that the notebook does not get, unless one turns out to be a table that it misses."""
    recording: Recording = field(default_factory=Recording)
    key: AnswerKey | None = None

    def top_to_bottom(self, notebook: Notebook, files: Mapping[str, bytes]) -> Run:
        return self._run(notebook, notebook.code_cells, files)

    def by_its_own_code(self, run: Run, files: Mapping[str, bytes]) -> Run:
        """With the fit that the notebook's own code made, in preference to a library's."""
        return self._run(run.notebook, run.cells_as_run, files, prefers_own_code=True)

    def in_saved_order(self, notebook: Notebook, files: Mapping[str, bytes]) -> Run | None:
        """None where that is the same order."""
        cells = notebook.in_saved_order()
        return None if cells == notebook.code_cells else self._run(notebook, cells, files)

    def analysed(self, run: Run, analyse: Callable[[Run], Outcome]) -> Outcome:
        """Where the analysis runs out of time, it starts again on less of the run."""
        seconds = max(_LEAST_ANALYSIS_SECONDS, self.limits.cell_seconds or 0)
        for most_models in (_MODELS_WHEN_SHORT_OF_TIME, 0):
            with contextlib.suppress(OutOfTimeError), limited_to(seconds, lambda: self.executor.is_closed):
                return analyse(run)
            run = run.abridged(most_models)
        return analyse(run)

    def _run(
        self, notebook: Notebook, cells: list[Cell], files: Mapping[str, bytes], *, prefers_own_code: bool = False
    ) -> Run:
        """Values cost time to record. Unless a fit by hand is likely, that waits until a run has shown no other."""
        sources, recording = [(cell.number, cell.source) for cell in cells], self.recording
        if self.task and (prefers_own_code or _is_likely_by_hand(notebook, self.task)):
            is_classification = self.task.dataset.problem == "classification"
            recording = replace(recording, values=True, comparisons=is_classification)
            recording = replace(recording, each_degree=recording.answers or not self.task.folds)
        reserve = {name: content for name, content in files.items() if name in self.unnamed}
        job = Job(
            sources, self.limits, {name: files[name] for name in files if name not in reserve}, _saved_runs(notebook),
            surveys_data=self.surveys_data, target=self.task.dataset.target.name if self.task else "",
            recording=recording,
        )  # fmt: skip
        if self.surveys_data:  # A rubric is written only from the very files that its solution names.
            return Run(notebook, cells, self.executor.run(job), self.task)
        task = self.task
        labels = {level.name: level.label["en"] for level in task.dataset.target.levels} if task else {}
        stand_ins = StandIns(job, notebook, self.executor, labels, reserve)
        evidence, substitutions = stand_ins.run()
        if task:
            contents = [files[one.given] for one in substitutions if extension(one.given) in MAY_BE_TABLES]
            contents += [frame.csv.encode() for frame in evidence.frames]
            task = task.with_the_loaded_copy(contents, evidence)
        run = Run(notebook, cells, evidence, task, substitutions)
        if job.recording.values:
            run = self.analysed(run, lambda run: run.with_own_work(even_beside_a_library=prefers_own_code))
        elif any(evidence.calculations) and self.analysed(run, lambda run: run.lacks_a_library_answer):
            return self._run(notebook, cells, files, prefers_own_code=True)
        wanted = self.analysed(run, Run.experiments) if run.may_need_experiments else []
        outcomes = [(experiment, run_experiment(experiment, stand_ins.job, self.executor)) for experiment in wanted]
        run = replace(run, outcomes=outcomes) if outcomes else run
        return replace(run, verdicts=self._verdicts(run, stand_ins.job, self.key)) if self.key else run

    def plainly(
        self, notebook: Notebook, files: Mapping[str, bytes], sample: Sample | None = None, seed: int = 0
    ) -> Evidence:
        """A solution's run, with the very files that it names."""
        sources = [(cell.number, cell.source) for cell in notebook.code_cells]
        job = Job(sources, self.limits, dict(files), _saved_runs(notebook), recording=self.recording, seed=seed)
        return self.executor.run(on_a_sample(job, sample) if sample else job)

    def _verdicts(self, run: Run, job: Job, key: AnswerKey) -> Verdicts:
        work = Work(run.notebook, run.evidence, sections_in(run.notebook), key.counts_own_tables)
        verdicts = verdicts_on(key.parts, work, run.incidents, {})
        samples = {part.sample for part, verdict in verdicts.items() if verdict.wants_the_sample and part.sample}
        resampled = {sample: replace(work, evidence=self.executor.run(on_a_sample(job, sample))) for sample in samples}
        return verdicts_on(key.parts, work, run.incidents, resampled) if resampled else verdicts


def _is_likely_by_hand(notebook: Notebook, task: Task) -> bool:
    calls_a_fit = any(code_of(cell.source).calls & FITTING_CALLS for cell in notebook.code_cells)
    return not calls_a_fit or any(one.expects_own_code for one in task.models)


def _saved_runs(notebook: Notebook) -> dict[int, SavedRun]:
    uploads, downloads, finished = notebook.uploads, notebook.downloads, notebook.finished_cells
    may_ask = "input" in notebook.code
    return {
        cell.number: SavedRun(
            was_clean=cell.saved.ran_cleanly,
            has_finished=cell.number in finished,
            error=cell.saved.error,
            stdout=cell.saved.stdout[:_LONGEST_DIALOGUE] if may_ask else "",
            uploads=uploads.get(cell.number, []),
            downloads=downloads.get(cell.number, []),
        )
        for cell in notebook.code_cells
    }


def out_of_order(top_to_bottom: Run, saved_order: Run) -> Observation:
    """Points at the first cell that works only in the saved order, or else at the first that stands too early.

    Where only a library's errors tell the two orders apart, the student's own version may have accepted both.
    """
    still_failing = {failure.cell for failure in saved_order.evidence.failures}
    failures = top_to_bottom.evidence.failures
    mended = [failure for failure in failures if failure.cell not in still_failing and failure.cause is None]
    if mended and all(failure.kind == "library" for failure in mended):
        details = {"call": mended[0].call, "line": mended[0].line}
        return Observation("ran-on-colab", mended[0].cell, details, "saved-order", free=True)
    failing = (failure.cell for failure in mended if failure.kind != "library")
    order = [cell.number for cell in saved_order.cells_as_run]
    early = (
        cell.number for cell, number in zip(top_to_bottom.cells_as_run, order, strict=True) if cell.number != number
    )
    return Observation("out-of-order", next(failing, None) or next(early), {"order": _as_ranges(order)})


def _as_ranges(numbers: list[int]) -> str:
    rank = {number: position for position, number in enumerate(sorted(numbers))}
    stretches = [[numbers[0]]]
    for number in numbers[1:]:
        if rank[number] != rank[stretches[-1][-1]] + 1:
            stretches.append([])
        stretches[-1].append(number)
    return " → ".join(f"{stretch[0]}–{stretch[-1]}" if len(stretch) > 1 else str(stretch[0]) for stretch in stretches)
