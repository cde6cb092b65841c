"""One run of `grade`: takes downloads in, grades what needs it, and publishes the class."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader import output_names
from grader.errors import UsageError
from grader.execution.executors import CachingExecutor, Executor
from grader.gradebook.history import confirm_typed_decisions
from grader.gradebook.store.contents import EarlierLists
from grader.gradebook.submissions.enrolment import enrol
from grader.gradebook.submissions.timeline import latest, note_returns, tie_sheet_times
from grader.intake.scanner import Scanner
from grader.intake.shared_files import Private, find_shared_files
from grader.pipeline.classroom import guards, saved_options
from grader.pipeline.classroom.batch import Batch, Progress
from grader.pipeline.classroom.output_folder import OutputFolder
from grader.pipeline.classroom.publishing import current_decisions, decide_class, publish
from grader.pipeline.classroom.receiving import take_in
from grader.pipeline.notebook.grading import Grader
from grader.pipeline.notebook.setup import with_overrides
from grader.results import ClassResults
from grader.rubric.loading import Rubric
from grader.storage import digest_of
from grader.text import listing
from grader.version import exact_version
from grader.words import Words

_MOST_NAMED = 20
_USE_ANOTHER_FOLDER = "Grade another assignment into its own folder with --out. To add these all the same, add --yes."
_RENAME_THE_TABLES = "Check the roster, and rename any such tables first. If all is right, add --yes."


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
        """Grade the class and return its results. Changes to the book last only once `publish` saves it."""
        folder, book = self.folder, self.folder.book
        if not self.sources and book.assignment is None:
            raise UsageError(f"{folder.path} holds no grades yet. Name the folders, zips or notebooks to grade.")
        students_before = book.students
        lists = EarlierLists(run=book.runs + 1, roster=book.options.roster, listed=book.listed)
        last_file = folder.decisions_file
        news = saved_options.update_options(folder, self.choices)
        is_another_file = folder.decisions_file.resolve() != last_file.resolve()
        private = self._private_paths()
        rubric, more_news = saved_options.remembered_rubric(folder, self.choices, Private(private))
        assignment = saved_options.describe_assignment(folder, rubric)
        if not self.same_assignment:
            guards.require_same_assignment(folder, assignment, rubric.file)
        if book.assignment and book.assignment.deadline and not assignment.deadline:
            news.append(Words(book.options.lang).say("news-no-deadline"))
        last_assignment, book.assignment, book.runs = book.assignment, assignment, book.runs + 1
        decisions = current_decisions(folder)
        self.executor.hide([*private, *rubric.private_paths])
        handed_in = self._take_in(rubric)
        if not self.same_assignment:
            guards.require_same_work(last_assignment, book, folder.path)
        self._ask(guards.renumbered_students(book, is_roster_new=self.choices.roster is not None))
        self._ask(guards.named_for_another_week(book, rubric.assignment))
        self._grade(rubric, [*private, *handed_in])
        confirm_typed_decisions(decide_class(folder, decisions, is_another_file=is_another_file), folder.store)
        standings = decide_class(folder, decisions, is_another_file=is_another_file)
        self._ask(guards.lowered_grades(standings))
        self._ask(guards.reassigned_ids(standings, students_before), _RENAME_THE_TABLES)
        if (lists.roster, lists.listed) != (book.options.roster, book.listed):
            book.earlier_lists = lists
        results = publish(folder, standings, decisions, self.by, sweeps=True)
        folder.sweep_cache()
        results.news = [*news, *more_news, *self._about_arrivals(), *results.news]
        return results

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
        batch = Batch(folder, executor, f"{book.conditions} {book.assignment.version} {exact_version()}", self.force)
        if groups := batch.without_a_record():
            solutions = CachingExecutor(executor, folder.evidence_of(None), force=self.force, keeps_failures=False)
            batch.grade(groups, Grader(rubric, limits, contents, solutions, shared.on_request), self.progress)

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
