"""Load, pauses, kills and a full disk cost a student nothing, and are never cached."""

import contextlib
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest

from grader.errors import GraderError
from grader.evidence import Evidence, Failure, Note
from grader.execution import clock, executors, supervisor
from grader.execution.executors import CachingExecutor, LocalExecutor, can_confine
from grader.execution.job import Job, Limits, SavedRun
from tests.processes import eventually, printed

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and fork")
COMPUTES = "import time\nstart = time.process_time()\nwhile time.process_time() < start + {}: pass\nprint('done')"
SLEEPS = Job([(1, "!sleep 1.25"), (2, "print('done')")])


def test_notebooks_that_share_one_core_keep_their_time():
    job = Job([(1, COMPUTES.format(0.4))], Limits(cell_seconds=1, notebook_seconds=1))
    with contextlib.closing(LocalExecutor(confine=can_confine())) as executor, ThreadPoolExecutor(8) as pool:
        launcher, root = executor.warm_up()
        os.sched_setaffinity(launcher._server.pid, [min(os.sched_getaffinity(0))])
        runs = list(pool.map(lambda _: supervisor.execute(job, launcher, root), range(8)))
    assert [printed(evidence) for evidence in runs] == ["done\n"] * 8


def test_a_pause_uses_up_no_time(monkeypatch):
    moments = iter([0, 0, 35])
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=lambda: next(moments)))
    paused = clock.Clock()
    paused.start([])
    paused.tick([])
    assert (paused.cell.beyond(1) < 0, paused.was_disturbed) == (True, True)


def notebook_that_sleeps():
    with contextlib.suppress(psutil.Error):
        for process in psutil.Process().children(recursive=True):
            if process.cmdline() == ["sleep", "1.25"]:
                return psutil.Process(os.getpgid(process.pid))
    return None


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_notebook_that_is_killed_from_outside_runs_again(executor, how):
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(executor.run, SLEEPS)
        eventually(notebook_that_sleeps).send_signal(how)
    assert (running.result().failures, printed(running.result())) == ([], "done\n")


def test_a_notebook_runs_again_when_the_warm_process_is_killed():
    with contextlib.closing(LocalExecutor(confine=can_confine())) as executor, ThreadPoolExecutor(1) as pool:
        running = pool.submit(executor.run, SLEEPS)
        eventually(notebook_that_sleeps).parent().kill()
        assert (running.result().failures, printed(running.result())) == ([], "done\n")


def test_a_notebook_that_kills_itself_has_crashed(run):
    assert [it.kind for it in run("import os; os.kill(os.getpid(), 9)").failures] == ["crash"]


def test_a_disk_that_a_classmate_filled_for_a_while(executor, monkeypatch):
    free = iter([0])
    monkeypatch.setattr(supervisor.shutil, "disk_usage", lambda path: SimpleNamespace(free=next(free, 10**9)))
    assert printed(executor.run(Job([(1, "print('done')")]))) == "done\n"


def test_a_disk_that_stays_full_is_the_graders_failure_and_is_not_cached(executor, tmp_path):
    with pytest.raises(GraderError, match="disk"):
        CachingExecutor(executor, tmp_path).run(Job([(1, "raise OSError(28, 'No space left on device')")]))
    assert list(tmp_path.iterdir()) == []


TIMED_OUT = Evidence(events=[Failure(cell=1, kind="timeout")])
FINE = Evidence(events=[])


ON_A_BUSY_MACHINE = Evidence(events=[*TIMED_OUT.events, Note(cell=1, kind="busy-machine")])


@pytest.mark.parametrize(
    ("first", "saved_error", "outcome"),
    [
        (ON_A_BUSY_MACHINE, "", FINE),
        (ON_A_BUSY_MACHINE, "KeyboardInterrupt", ON_A_BUSY_MACHINE),
        (TIMED_OUT, "", TIMED_OUT),
    ],
    ids=["shared-its-processor", "stopped-on-colab-too", "had-a-core-of-its-own"],
)
def test_a_timeout_is_tried_again_alone_only_if_load_could_explain_it(monkeypatch, first, saved_error, outcome):
    both_running, running, seen = threading.Barrier(2), [], set()

    def execute(job, *args):
        if job.to_json() in seen:
            return TIMED_OUT if running else FINE
        seen.add(job.to_json())
        running.append(job)
        both_running.wait()
        running.pop()
        return first

    monkeypatch.setattr(executors, "execute", execute)
    monkeypatch.setattr(LocalExecutor, "warm_up", lambda self: ())
    jobs = [Job([(1, source)], saved={1: SavedRun(error=saved_error)}) for source in "ab"]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(LocalExecutor(confine=False).run, jobs)) == [outcome] * 2


@pytest.mark.parametrize(
    ("first", "is_a_solution", "second"),
    [
        (ON_A_BUSY_MACHINE, False, FINE),
        (Evidence(events=[Failure(cell=1, kind="crash")]), True, FINE),
        (TIMED_OUT, False, TIMED_OUT),
    ],
    ids=["busy-machine", "crashed-solution", "calm-machine"],
)
def test_what_is_cached(tmp_path, first, is_a_solution, second):
    outcomes = iter([first, FINE])
    inner = SimpleNamespace(parallelism=1, identity="", run=lambda job: next(outcomes))
    cache = CachingExecutor(inner, tmp_path, keeps_failures=not is_a_solution)
    assert [cache.run(Job([])), cache.run(Job([]))] == [first, second]
