"""Runs jobs on a Dask cluster. Each job carries its own data, so no disk is shared."""

import atexit
import io
import operator
import pkgutil
import threading
from collections.abc import Sequence
from pathlib import Path

from grader.errors import GraderError, UsageError
from grader.evidence import Evidence
from grader.execution.executors import LocalExecutor
from grader.execution.job import Job

_CONNECT_SECONDS = 15
_NO_WORKER_SECONDS = 120

_worker_lock = threading.Lock()
_worker_executors: dict[bool, LocalExecutor] = {}


def _worker_executor(confine: bool) -> LocalExecutor:
    with _worker_lock:
        if confine not in _worker_executors:
            _worker_executors[confine] = LocalExecutor(confine=confine, many_jobs=True)
            atexit.register(_worker_executors[confine].close)
        return _worker_executors[confine]


def _identify_worker(confine: bool) -> str:
    return _worker_executor(confine).identity


def _run_on_worker(job: bytes, confine: bool, identity: str) -> str:
    executor = _worker_executor(confine)
    if executor.identity != identity:
        raise GraderError("a worker that joined later has other packages than the rest of the cluster")
    return executor.run(Job.read(io.BytesIO(job))).model_dump_json()


class ClusterExecutor:
    def __init__(self, address: str, *, confine: bool, parallelism: int | None = None) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise UsageError('--scheduler needs Dask: install the grader with its "cluster" extra.') from error
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"No Dask scheduler answers at {address}: {error}") from error
        self._confine, self.is_closed = confine, False
        try:
            self._wait_for_a_worker()
            identities = set(self._client.run(_identify_worker, confine).values())
            if len(identities) > 1:
                raise UsageError("The cluster's workers have different packages, so their results could differ.")
        except BaseException:
            self.close()
            raise
        self.identity: str = identities.pop()
        self.parallelism: int = parallelism or 2 * sum(self._client.nthreads().values())

    def hide(self, paths: Sequence[Path]) -> None:
        """They are on this machine, not on the workers."""

    def run(self, job: Job) -> Evidence:
        # The scheduler unpickles each task. Only workers look the function up, so only they need the grader.
        function = self._client.submit(pkgutil.resolve_name, f"{__name__}:{_run_on_worker.__name__}", pure=False)
        job.write(packed := io.BytesIO())
        arguments = packed.getvalue(), self._confine, self.identity
        future = self._client.submit(operator.call, function, *arguments, pure=False, retries=1)
        while True:
            try:
                return Evidence.model_validate_json(future.result(timeout=_CONNECT_SECONDS))
            except TimeoutError:
                self._wait_for_a_worker()

    def close(self) -> None:
        self.is_closed = True
        self._client.close()

    def _wait_for_a_worker(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_NO_WORKER_SECONDS)
        except TimeoutError as error:
            raise GraderError(f"the cluster has had no worker for {_NO_WORKER_SECONDS} seconds") from error
