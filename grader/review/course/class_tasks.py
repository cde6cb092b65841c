"""The tasks that change a gradebook."""

import contextlib
from collections.abc import Callable, Collection, Iterator

from filelock import FileLock

from grader.api import class_executor
from grader.errors import Message
from grader.pipeline.classroom.guards import nearly_nothing_done
from grader.pipeline.classroom.locking import claim, claim_graded
from grader.pipeline.classroom.saved_options import Choices
from grader.pipeline.commands.forget import forget_run
from grader.pipeline.commands.grade import ClassRun
from grader.review.course.tasks import Grade, Status, TakeBack
from grader.review.course.work import QuestionError, Work, require_unchanged
from grader.rubric.loading import RubricEdit


def grade(task: Grade, work: Work) -> Status:
    """Grade, and store the outcome. With another rubric than before, that waits until its preview is agreed to."""
    choices = Choices(
        roster=task.sheet,
        course_roster=task.course_roster,
        more_data=task.more_data,
        assigned=task.assigned,
        lang=task.feedback_lang,
        rubric_edit=RubricEdit(task.edit.path, task.edit.text) if task.edit else None,
    )
    with (
        _one_class_at_a_time(work),
        contextlib.closing(class_executor()) as executor,
        claim(work.assignment.out, backs_up=False) as folder,  # The pages make the backups, as they write the reports.
    ):
        work.step(Message("Reading…", "step-reading"))
        confirm, is_the_same = _asking(task.agreed), task.same_assignment or task.edit is not None
        run = ClassRun(folder, task.sources, choices, executor, work.progress, confirm, task.by, False, is_the_same)
        outcome = run.grade()
        if not task.agreed and (warning := nearly_nothing_done(outcome.standings)):
            confirm(warning)
        preview = outcome.preview  # Saving replaces the old results, from which it is made.
        needs_a_preview = task.edit is not None or run.has_another_rubric(outcome)
        if needs_a_preview and preview.stamp != task.stamp:
            return Status(state="preview", preview=preview)
        if task.edit:
            require_unchanged(task.edit)
        run.save(outcome, was_shown=needs_a_preview, undoes=task.edit.undoes if task.edit else None)
    return Status(state="done", preview=preview if outcome.stored else None)


def take_back(task: TakeBack, work: Work) -> Status:
    confirm = _asking(task.agreed)

    def confirm_the_falls(question: str) -> bool:
        return confirm(Message(question, "take-back-lowers", changes=question.splitlines()[1:]))

    with claim_graded(work.assignment.out) as folder:
        forget_run(folder, task.run, confirm_the_falls, task.by)
    return Status(state="done")


def _asking(agreed: Collection[str]) -> Callable[[str], bool]:
    """The job ends with its question, so that it holds nothing while it waits. What it has graded is kept."""

    def confirm(warning: str) -> bool:
        if warning not in agreed:
            raise QuestionError(warning)
        return True

    return confirm


@contextlib.contextmanager
def _one_class_at_a_time(work: Work) -> Iterator[None]:
    work.step(Message("Waiting…", "step-waiting"))
    with FileLock(work.assignment.work.parent / ".lock"):
        yield
