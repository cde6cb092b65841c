"""One run of `grade`: takes downloads in, grades what needs it, and publishes the class."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from grader import output_names
from grader.errors import UsageError
from grader.execution.executors import Executor
from grader.gradebook.class_history import note_rubric
from grader.gradebook.history import as_they_stood, confirm_typed_decisions
from grader.gradebook.previews import Preview, preview_of, with_the_preview_accepted
from grader.gradebook.standing import Standing
from grader.gradebook.store.contents import Assignment, Book, EarlierLists
from grader.gradebook.submissions.enrolment import assign, enrol
from grader.gradebook.submissions.timeline import latest, note_returns, tie_sheet_times
from grader.intake.scanner import Scanner
from grader.intake.shared_files import Private, find_shared_files
from grader.pipeline.classroom import guards, saved_options
from grader.pipeline.classroom.batch import Batch, Progress
from grader.pipeline.classroom.class_results import class_results
from grader.pipeline.classroom.output_folder import OutputFolder
from grader.pipeline.classroom.publishing import (
    current_decisions,
    decide_class,
    publish,
    remove_reports,
    update_students,
)
from grader.pipeline.classroom.receiving import take_in
from grader.pipeline.classroom.saved_options import rubric_path
from grader.pipeline.notebook.grading import Grader
from grader.pipeline.notebook.setup import with_overrides
from grader.reporting.preview import preview_lines
from grader.results import ClassResults
from grader.rubric.loading import Rubric
from grader.scoring.decisions import Decisions
from grader.storage import digest_of, replace_for_good
from grader.text import listing
from grader.version import exact_version
from grader.words import Words

_MOST_NAMED = 20
_USE_ANOTHER_FOLDER = "Grade another assignment into its own folder with --out. To add these all the same, add --yes."
_RENAME_THE_TABLES = "Check the roster, and rename any such tables first. If all is right, add --yes."


@dataclass(frozen=True)
class Outcome:
    """The class as a run would leave it. None of it is stored yet."""

    standings: list[Standing]
    decisions: Decisions
    stored: Book | None
    """The gradebook as it still is on disk."""
    news: list[str]

    @cached_property
    def preview(self) -> Preview:
        students = [standing.student for standing in self.standings]
        renamed = {name for one in students for name in one.former_ids} - {one.identity.student for one in students}
        # A student who is given a file takes over its result, so the stored one comes last, and counts.
        stored = self.stored.students if self.stored else []
        students += [one for one in stored if one.identity.student not in renamed]
        return preview_of({one.identity.student: one.result for one in students if one.result}, self.standings)


@dataclass(frozen=True)
class ClassRun:
    folder: OutputFolder
    sources: Sequence[Path]
    choices: saved_options.Choices
    executor: Executor
    progress: Progress
    confirm: Callable[[str], bool]
    by: str
    force: bool = False
    same_assignment: bool = False

    def run(self) -> ClassResults:
        outcome = self.grade()
        self._note_the_rubric(outcome)
        earlier = as_they_stood(outcome.standings, outcome.stored)
        results = publish(self.folder, outcome.standings, outcome.decisions, self.by, sweeps=True, earlier=earlier)
        self.folder.sweep_cache()
        results.news = [*outcome.news, *results.news]
        return results

    def dry_run(self) -> ClassResults:
        """Return the results that a run would give, with the preview as their news."""
        warnings: list[str] = []

        def go_on(warning: str) -> bool:
            warnings.append(warning)
            return True

        outcome = replace(self, confirm=go_on).grade()
        results = class_results(self.folder.book, outcome.standings, outcome.decisions)
        results.news = [*warnings, *outcome.news, *preview_lines(outcome.preview, Words(results.lang))]
        return results

    def save(self, outcome: Outcome, *, was_shown: bool, undoes: int | None = None) -> None:
        """Store an outcome, and leave its reports and sheets to the pages. `was_shown` accepts the grades that fall."""
        folder, standings = self.folder, outcome.standings
        if edit := self.choices.rubric_edit:
            replace_for_good(edit.path, edit.text.encode())
        self._note_the_rubric(outcome, undoes)
        earlier = as_they_stood(standings, outcome.stored)
        update_students(
            folder, with_the_preview_accepted(standings, outcome.preview) if was_shown else standings, self.by, earlier
        )
        remove_reports(folder, set(folder.book.reports) - {standing.result.report for standing in standings})
        folder.store.save(folder.book, sweeps=True)
        with folder.shared():
            folder.sweep_cache()

    def grade(self) -> Outcome:
        """Take the sources in, and grade what needs it. Changes to the book last only once it is saved."""
        folder, book = self.folder, self.folder.book
        if not self.sources and book.assignment is None:
            raise UsageError(f"{folder.path} holds no grades yet. Name the folders, zips or notebooks to grade.")
        lists = EarlierLists(run=book.runs + 1, roster=book.options.roster, listed=book.listed)
        last_assignment, last_file, revision = book.assignment, folder.decisions_file, folder.store.revision
        with folder.shared():
            rubric, news = self._settle_the_rubric()
        is_another_file = folder.decisions_file.resolve() != last_file.resolve()
        current_decisions(folder)  # A faulty file stops the run before any notebook does.
        with folder.shared():
            self._take_in_and_grade(rubric, last_assignment)
        if folder.store.revision != revision and (saved_meanwhile := folder.store.load()):
            book.students, book.reports = saved_meanwhile.students, saved_meanwhile.reports
            book.everyone, book.class_history = saved_meanwhile.everyone, saved_meanwhile.class_history
            enrol(book)
        stored, decisions = folder.store.load(), current_decisions(folder)
        confirm_typed_decisions(decide_class(folder, decisions, is_another_file=is_another_file), stored)
        standings = decide_class(folder, decisions, is_another_file=is_another_file)
        self._ask(guards.lowered_grades(standings))
        self._ask(guards.reassigned_ids(standings, stored.students if stored else []), _RENAME_THE_TABLES)
        if (lists.roster, lists.listed) != (book.options.roster, book.listed):
            book.earlier_lists = lists
        return Outcome(standings, decisions, stored, [*news, *self._about_arrivals()])

    def has_another_rubric(self, outcome: Outcome) -> bool:
        before, now = outcome.stored and outcome.stored.assignment, self.folder.book.assignment
        return bool(before and now and before.version not in ("", now.version))

    def _note_the_rubric(self, outcome: Outcome, undoes: int | None = None) -> None:
        stored, book = outcome.stored, self.folder.book
        if (
            stored
            and stored.assignment
            and book.assignment
            and book.assignment.source
            and self.has_another_rubric(outcome)
        ):
            old = stored.options.rubric
            is_the_same_file = old is None or self.folder.find(old).resolve() == rubric_path(self.folder).resolve()
            before = stored.assignment.source if is_the_same_file and book.options.rubric else None
            note_rubric(book, before, self.by, len(outcome.preview.changes), undoes)

    def _settle_the_rubric(self) -> tuple[Rubric, list[str]]:
        folder, book = self.folder, self.folder.book
        news = saved_options.update_options(folder, self.choices)
        rubric, more_news = saved_options.remembered_rubric(folder, self.choices, Private(self._private_paths()))
        assignment = saved_options.describe_assignment(folder, rubric)
        if not self.same_assignment:
            guards.require_same_assignment(folder, assignment, rubric.file)
        if book.assignment and book.assignment.deadline and not assignment.deadline:
            news.append(Words(book.options.lang).say("news-no-deadline"))
        book.assignment, book.runs = assignment, book.runs + 1
        return rubric, [*news, *more_news]

    def _take_in_and_grade(self, rubric: Rubric, last_assignment: Assignment | None) -> None:
        book, private = self.folder.book, self._private_paths()
        self.executor.hide([*private, *rubric.private_paths])
        handed_in = self._take_in(rubric)
        if not self.same_assignment:
            guards.require_same_work(last_assignment, book, self.folder.path)
        self._ask(guards.renumbered_students(book, is_roster_new=self.choices.roster is not None))
        self._ask(guards.named_for_another_week(book, rubric.assignment))
        self._grade(rubric, [*private, *handed_in])

    def _private_paths(self) -> list[Path]:
        """Return the paths that no notebook may read.

        They include earlier downloads, which may still lie in a folder that is given as data.
        """
        folder = self.folder
        earlier = {Path(hand_in.origin) for hand_in in folder.book.hand_ins.values() if hand_in.origin}
        return [*self.sources, *earlier, *self._roster_and_output(), folder.decisions_file]

    def _roster_and_output(self) -> list[Path]:
        folder = self.folder
        roster = filter(None, [folder.roster_file])
        return [*roster, folder.path, *(folder.path / name for name in output_names.ALL)]

    def _take_in(self, rubric: Rubric) -> list[Path]:
        folder, book = self.folder, self.folder.book
        paths: list[Path] = []
        for hand_in, student in self.choices.assigned.items():
            assign(book, hand_in, student)
        if self.sources:
            scanner = Scanner(folder.workspace, [*self._roster_and_output(), *rubric.data])
            paths = take_in(self.sources, scanner, rubric.assignment, book, folder.store)
        else:
            enrol(book)
        tie_sheet_times(book, is_sheet_new=self.choices.roster is not None)
        note_returns(book, is_sheet_new=self.choices.roster is not None)
        return paths

    def _grade(self, rubric: Rubric, private: list[Path]) -> None:
        folder, book, executor = self.folder, self.folder.book, self.executor
        assert book.assignment
        people = [student.identity for student in book.students]
        names = [[person.student, person.name, *person.ids.values()] for person in people]
        private = [*private, *filter(None, [rubric.file.references])]
        uploads = {name for hand_in in book.hand_ins.values() for name in hand_in.upload_names}
        shared = find_shared_files(rubric.data_files, Private(private, names, uploads), rubric.named_files)
        contents, limits = shared.read(), with_overrides(rubric.file.limits, book.options.limits)
        saved_options.keep_data(folder, shared, contents)
        data = {name: copy.file for name, copy in book.data_copies.items()}
        book.conditions = digest_of([data, limits.as_numbers(), executor.identity, *sorted(shared.on_request)])
        conditions = f"{book.conditions} {book.assignment.checks} {exact_version()}"
        batch = Batch(folder, executor, conditions, book.assignment.version, self.force)
        if groups := batch.without_a_record():
            batch.grade(groups, Grader(rubric, limits, contents, batch.cached(None), shared.on_request), self.progress)

    def _ask(self, warning: str | None, advice: str = _USE_ANOTHER_FOLDER) -> None:
        if warning and not self.confirm(warning):
            raise UsageError(f"{warning} Nothing was changed.\n{advice}")

    def _about_arrivals(self) -> list[str]:
        book, words = self.folder.book, Words(self.folder.book.options.lang)
        if not self.sources or book.runs == 1:
            return []
        new, superseded = [], []
        for student in book.students:
            hand_ins = book.hand_ins_of(student)
            if any(hand_in.run == book.runs for hand_in in hand_ins):
                new.append(student.identity.student)
            came_now = {hand_in.id for hand_in in hand_ins if book.runs in hand_in.brought_by}
            if came_now and came_now.isdisjoint(hand_in.id for hand_in in latest(hand_ins)):
                superseded.append(student.identity.student)
        news = [words.say("news-new", count=len(new), students=listing(new, _MOST_NAMED))]
        if superseded:
            news.append(words.say("news-superseded", students=listing(superseded, _MOST_NAMED)))
        return news
