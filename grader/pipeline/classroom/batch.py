"""Gives every attempt in the gradebook a record. One that was made under the same conditions is kept."""

import importlib
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass

from grader.errors import UnreadableError, is_a_full_disk
from grader.execution.executors import CachingExecutor, Executor
from grader.gradebook.store.contents import Attempt
from grader.intake.notebook_file import parse_notebook
from grader.pipeline.classroom.output_folder import OutputFolder
from grader.pipeline.notebook.grading import Graded, Grader
from grader.reporting.pages import load_templates
from grader.storage import digest_of

Progress = Callable[[int, int], None]
"""A callback that gets the number of notebooks done, and their total."""


@dataclass(frozen=True)
class Batch:
    folder: OutputFolder
    executor: Executor
    conditions: str
    """A digest of everything but the attempt and the rubric's points that could change a record."""
    rubric_version: str
    force: bool

    def without_a_record(self) -> list[list[Attempt]]:
        """Give attempts their reusable records, and return the rest in groups that each need grading only once."""
        alike = defaultdict(list)
        for attempt in (attempt for attempt in self.folder.book.attempts if not attempt.is_imported):
            key = self._record_key(attempt)
            stored = map(self.folder.store.find_record, () if self.force else (key, self._for_these_points(key)))
            attempt.record = next(filter(None, stored), None)
            if attempt.record is None:
                alike[key].append(attempt)
        return list(alike.values())

    def grade(self, groups: list[list[Attempt]], grader: Grader, progress: Progress) -> None:
        # Load these while the notebooks' process starts. At the end, every other core would wait for them.
        load_templates()
        importlib.import_module("openpyxl")
        _ = grader.key, grader.references  # An unusable rubric stops the run here, before any student.
        # One more than can run, so that a notebook is ready to start while another is analysed.
        pool = ThreadPoolExecutor(self.executor.parallelism + 1)
        try:
            futures = [pool.submit(self._record, attempts, grader) for attempts in groups]
            progress(0, len(futures))
            for done, future in enumerate(as_completed(futures), 1):
                future.result()
                progress(done, len(futures))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            self.executor.close()
            pool.shutdown()

    def _record_key(self, attempt: Attempt) -> str:
        """Return the key under which an attempt's record is reused.

        It includes the notebook's file: traces of copying lie in its metadata, which an attempt's key leaves out.
        """
        return digest_of([attempt.key, attempt.notebook, self.conditions])

    def _for_these_points(self, key: str) -> str:
        return digest_of([key, self.rubric_version])

    def cached(self, attempt: Attempt | None) -> Executor:
        """Return an executor that keeps the evidence of an attempt or, for None, that of the rubric's solutions."""
        return CachingExecutor(
            self.executor,
            self.folder.evidence_of(attempt),
            force=self.force,
            keeps_failures=attempt is not None,
            only_reads=self.folder.is_read_only,
        )

    def _record(self, attempts: list[Attempt], grader: Grader) -> None:
        try:
            graded = self._graded(attempts[0], grader)
        except Exception as error:
            if is_a_full_disk(error) or self.executor.is_closed:
                raise
            graded = grader.failed(error)
        key = self._record_key(attempts[0])
        key = self._for_these_points(key) if graded.depends_on_the_points else key
        number = self.folder.store.add_record(graded.record, graded.details, key if graded.is_repeatable else None)
        for attempt in attempts:
            attempt.record = number

    def _graded(self, attempt: Attempt, grader: Grader) -> Graded:
        if attempt.refusal or attempt.notebook is None:
            return grader.refused(UnreadableError(*attempt.refusal or ["not-notebook"]))
        notebook = parse_notebook(self.folder.store.file(attempt.notebook))
        files = {name: self.folder.unpack(digest, f"own/{digest}") for name, digest in attempt.files.items()}
        return grader.grade(notebook, files, self.cached(attempt))
