"""Where jobs run: on this machine, with or without a cache in front."""

import contextlib
import hashlib
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from grader.errors import GraderError, Message, UsageError
from grader.evidence import Evidence
from grader.execution import environment
from grader.execution.gate import Gate
from grader.execution.job import Job
from grader.execution.kernel.shell.failures import OUTSIDE_CAUSES
from grader.execution.launchers import ForkLauncher, FreshLauncher, Launcher, can_fork
from grader.execution.readiness import why_unavailable
from grader.execution.supervisor import execute, load_could_explain
from grader.storage import write_whole


class Executor(Protocol):
    parallelism: int

    @property
    def identity(self) -> str:
        """Equal for two executors only if the same job gives the same evidence on both."""

    @property
    def is_closed(self) -> bool: ...

    def hide(self, paths: Sequence[Path]) -> None:
        """Closes these to notebooks, even inside a software folder. Call it before the first job."""

    def run(self, job: Job) -> Evidence: ...

    def close(self) -> None: ...


def can_confine() -> bool:
    return why_unavailable() is None


def require_confinement() -> None:
    if reason := why_unavailable():
        raise UsageError(
            Message(
                f"Notebooks cannot be confined on this machine. {reason}\n"
                "--no-sandbox goes on without confinement; notebooks can then read and change your files.",
                "no-sandbox",
                system=sys.platform,
            )
        )


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class LocalExecutor:
    """Safe to share between threads. Starts nothing until the first job, or `warm_up`."""

    def __init__(
        self,
        *,
        confine: bool,
        parallelism: int | None = None,
        many_jobs: bool = False,
        landlock_abi: int | None = None,
    ) -> None:
        if confine:
            require_confinement()
        self.parallelism = parallelism or usable_cores()
        self._confine, self._many_jobs, self._abi = confine, many_jobs, landlock_abi
        self._hidden: list[Path] = []
        self._lock, self._gate = threading.Lock(), Gate(self.parallelism)
        self._started: tuple[Launcher, Path] | None = None
        self.is_closed = False

    @property
    def identity(self) -> str:
        return f"{environment.fingerprint()} confined={self._confine}"

    def hide(self, paths: Sequence[Path]) -> None:
        self._hidden.extend(paths)

    def warm_up(self) -> tuple[Launcher, Path]:
        with self._lock:
            if self.is_closed:
                raise InterruptedError("grading was stopped")
            if self._started and not self._started[0].is_alive():
                _shut_down(*self._started)
                self._started = None
            if self._started is None:
                root = Path(tempfile.mkdtemp(prefix="grader-")).resolve()
                self._started = self._launcher(root), root
            return self._started

    def run(self, job: Job) -> Evidence:
        """A run that the machine may have spoiled is repeated with no other beside it. Raises GraderError."""
        with self._gate.together(), contextlib.suppress(GraderError):
            evidence = self._execute(job)
            if not load_could_explain(evidence, job):
                return evidence
        with self._gate.alone():
            return self._execute(job)

    def _execute(self, job: Job) -> Evidence:
        try:
            return execute(job, *self.warm_up())
        except OSError as error:
            raise GraderError(
                Message(
                    f"the notebook could not be run: {error}",
                    "cannot-run",
                    reason=error.strerror or type(error).__name__,
                )
            ) from error

    def close(self) -> None:
        with self._lock:
            started, self._started, self.is_closed = self._started, None, True
        if started:
            _shut_down(*started)

    def _launcher(self, root: Path) -> Launcher:
        if not can_fork():
            return FreshLauncher(root)
        return ForkLauncher(root, confine=self._confine, hidden=self._hidden, rehearse=self._many_jobs, abi=self._abi)


def _shut_down(launcher: Launcher, root: Path) -> None:
    launcher.close()
    shutil.rmtree(root, ignore_errors=True)


class CachingExecutor:
    """Keeps evidence on disk, under a key made of everything that could change it."""

    def __init__(
        self,
        inner: Executor,
        folder: Path,
        *,
        force: bool = False,
        keeps_failures: bool = True,
        only_reads: bool = False,
    ) -> None:
        """A solution's failure is not kept: one bad run must not block the rubric for good."""
        self._inner, self._folder, self._force, self._keeps_failures = inner, folder, force, keeps_failures
        self.parallelism, self._only_reads = inner.parallelism, only_reads

    @property
    def identity(self) -> str:
        return self._inner.identity

    @property
    def is_closed(self) -> bool:
        return self._inner.is_closed

    def hide(self, paths: Sequence[Path]) -> None:
        self._inner.hide(paths)

    def run(self, job: Job) -> Evidence:
        key = hashlib.sha256((self.identity + job.to_json()).encode()).hexdigest()
        path = self._folder / f"{key}.json"
        if not self._force:
            try:
                return Evidence.model_validate_json(path.read_bytes())
            except (FileNotFoundError, ValueError):
                pass
        evidence = self._inner.run(job)
        if self._only_reads:
            return evidence
        has_failed = any(failure.kind not in OUTSIDE_CAUSES for failure in evidence.failures)
        if evidence.notes("busy-machine") or (has_failed and not self._keeps_failures):
            path.unlink(missing_ok=True)
        else:
            write_whole(path, evidence.model_dump_json())
        return evidence

    def close(self) -> None:
        self._inner.close()
