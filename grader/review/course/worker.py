"""A job's process. It does one task with the functions that the command line uses, always in the sandbox."""

import contextlib
import logging
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from grader.errors import GraderError, Message, UsageError, message_of
from grader.priority import lower_priority
from grader.process import own_process
from grader.review.course.class_tasks import grade, take_back
from grader.review.course.folders import AssignmentFolder
from grader.review.course.rubric_tasks import build, create, try_a_notebook, validate
from grader.review.course.tasks import TASK, TASKS, UPLOADS, Status, Task
from grader.review.course.work import QuestionError, Work
from grader.review.problems import in_every_language

_TASKS: dict[str, Callable[[Any, Work], Status]] = {
    "create": create,
    "validate": validate,
    "try": try_a_notebook,
    "kit": build,
    "grade": grade,
    "take-back": take_back,
}
_NICENESS = 10


def outcome_of(task: Task, work: Work) -> Status:
    try:
        return _TASKS[task.kind](task, work)
    except QuestionError as question:
        return Status(state="question", message=in_every_language(question), question=str(question))
    except (UsageError, GraderError, OSError) as error:
        message = message_of(error)
        if message and message.problem == "another-assignment":
            return Status(state="question", message=in_every_language(error), is_about_another_assignment=True)
        logging.getLogger("grader").warning("%s: %s", work.assignment.name, error)
        return Status(state="failed", message=in_every_language(error))
    except Exception as error:
        logging.getLogger("grader").exception("%s: the grader failed.", work.assignment.name)
        failure = Message(repr(error), "grader-failed", error=repr(error))
        return Status(state="failed", message=in_every_language(failure))


def do_the_job(course: str, name: str, folder: str) -> None:
    work = Work(AssignmentFolder(Path(course), name), Path(folder))
    status = outcome_of(TASKS.validate_json((work.folder / TASK).read_bytes()), work)
    if status.state in ("done", "failed"):
        shutil.rmtree(work.folder / UPLOADS, ignore_errors=True)
    work.report(status)


if __name__ == "__main__":
    lower_priority(_NICENESS)  # The pages come first. Notebooks are limited in processor time, so they lose nothing.
    with own_process(), contextlib.suppress(KeyboardInterrupt):
        do_the_job(*sys.argv[1:])
