"""Starts, follows and stops an assignment's job.

A job runs in a process of its own, so that the pages stay quick. All that is known of it is on disk, so it goes on when
a tab is closed, and a server that is started again finds it.
"""

import contextlib
import shutil
import subprocess
import sys
import threading
import uuid
from pathlib import Path

import psutil

from grader.review.course.folders import AssignmentFolder
from grader.review.course.tasks import PROCESS, RESULT, STATUS, TASK, TASKS, UPLOADS, Grade, Status, Task
from grader.storage import PRIVATE, make_folder, write_whole

_SECONDS_TO_STOP = 20


class JobInTheWayError(Exception):
    """The assignment has a job that is running, or one whose uploads are not graded yet."""


class Job:
    def __init__(self, assignment: AssignmentFolder) -> None:
        self._assignment, self._folder = assignment, assignment.work / "job"
        self._child: subprocess.Popen[bytes] | None = None
        self._lock = threading.RLock()

    @property
    def task(self) -> Task | None:
        with contextlib.suppress(FileNotFoundError, ValueError):  # Another release may have written it.
            return TASKS.validate_json((self._folder / TASK).read_bytes())
        return None

    @property
    def status(self) -> Status | None:
        with self._lock, contextlib.suppress(FileNotFoundError, ValueError):
            is_running = self._process() is not None  # Asked first, since the job writes its outcome and then ends.
            status = Status.model_validate_json((self._folder / STATUS).read_bytes())
            return status if is_running or status.state != "running" else status.model_copy(update={"state": "stopped"})
        return None

    @property
    def result(self) -> Path:
        return self._folder / RESULT

    @property
    def is_in_the_way(self) -> bool:
        status, task = self.status, self.task
        is_unfinished = status is not None and status.state not in ("done", "failed")
        has_uploads = isinstance(task, Grade) and bool(task.sources or task.sheet)
        return is_unfinished and (has_uploads or (status is not None and status.state == "running"))

    def require_room(self) -> None:
        if self.is_in_the_way:
            raise JobInTheWayError
        make_folder(self._assignment.work.parent, PRIVATE)

    def new_upload_folder(self) -> Path:
        """Each upload gets a path of its own, since the grader takes files from one path for one download."""
        self.require_room()
        make_folder(folder := self._folder / UPLOADS / uuid.uuid4().hex, PRIVATE)
        return folder

    def begin(self, task: Task, status: Status | None = None) -> None:
        """Start the task in place of the last one. With a `status`, it waits in that state instead."""
        with self._lock:
            self.require_room()
            self._start(task, status)

    def go_on(self, task: Task) -> None:
        """Start the waiting task again, with what the instructor has answered."""
        with self._lock:
            if (status := self.status) and status.state != "running":
                self._start(task, None)

    def stop(self) -> None:
        """Stop the process. A run changes the gradebook in one step, so the grades are all old or all new."""
        if process := self._process():
            with contextlib.suppress(psutil.NoSuchProcess):
                process.terminate()
                for late in psutil.wait_procs([process], _SECONDS_TO_STOP)[1]:
                    late.kill()

    def discard(self) -> None:
        self.stop()
        with self._lock:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _start(self, task: Task, status: Status | None) -> None:
        self.stop()  # The last process may have given its outcome, and not have ended yet.
        self.result.unlink(missing_ok=True)
        write_whole(self._folder / TASK, task.model_dump_json(), PRIVATE)
        write_whole(self._folder / STATUS, (status or Status()).model_dump_json(), PRIVATE)
        if status is None:
            # -P keeps the current folder off the import path: no file in a course may be imported.
            command = [sys.executable, "-P", "-m", "grader.review.course.worker", *self._arguments]
            self._child = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, start_new_session=True
            )
            write_whole(self._folder / PROCESS, str(self._child.pid), PRIVATE)

    @property
    def _arguments(self) -> list[str]:
        return [str(self._assignment.course), self._assignment.name, str(self._folder)]

    def _process(self) -> psutil.Process | None:
        with contextlib.suppress(FileNotFoundError, ValueError, psutil.Error):
            process = psutil.Process(int((self._folder / PROCESS).read_text()))
            if self._child and self._child.pid == process.pid:
                return process if self._child.poll() is None else None
            # Since an earlier server started it, its number may have gone to another program.
            return process if process.cmdline()[-3:] == self._arguments else None
        return None
