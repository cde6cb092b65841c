"""Loads the libraries once, then runs one notebook in the process (or in each fork of it)."""

import builtins
import getpass
import os
import signal
import sys
import tempfile
import warnings
from pathlib import Path
from typing import BinaryIO, NoReturn

import grader
from grader.execution.job import MEGABYTE, Job, Limits
from grader.execution.kernel.channel import Channel, Stream
from grader.execution.kernel.colab import Colab
from grader.execution.kernel.commands import Commands
from grader.execution.kernel.failures import CellTimeout, NeedsInput, SelfCheck
from grader.execution.kernel.files import Files
from grader.execution.sandbox import Sandbox

_REPEAT_TIMEOUT_SECONDS = 0.25


class Session:
    def __init__(self) -> None:
        self._channel = Channel()
        self._files = Files(software=[sys.prefix, sys.base_prefix, *filter(None, sys.path), *os.get_exec_path()])
        self._files.install()
        self._timing = False

        # These bring in NumPy and pandas, which must find `open` already replaced.
        import sklearn

        from grader.execution.kernel import hooks
        from grader.execution.kernel.chance import Chance
        from grader.execution.kernel.probe_metrics import MetricProbe
        from grader.execution.kernel.probe_models import ModelProbe
        from grader.execution.kernel.recorder import Recorder
        from grader.execution.kernel.shell import NotebookShell
        from grader.execution.kernel.survey import Survey

        sklearn.set_config(display="text")  # The diagram of an estimator needs styles that reports remove.
        self._chance = Chance()
        self._recorder = Recorder(self._channel, self._chance)
        self._shell = NotebookShell.start(self._channel, Commands(self._channel, self._files), self._chance)
        self._probes = ModelProbe(self._recorder), MetricProbe(self._recorder)
        self._start_survey = Survey
        hooks.on_probe_failure.append(lambda error: self._channel.note("evidence-capped", repr(error)[:200]))

    def watch(self) -> None:
        for probe in self._probes:
            probe.install()

    def run(self, requests: BinaryIO, events: BinaryIO, sandbox: Sandbox | None) -> NoReturn:
        """Read one job, run it, and end the process."""
        scratch = requests.readline().decode().removesuffix("\n")
        job = Job.from_json(requests.readline())
        requests.close()
        self._move_in(scratch, job)
        _limit_resources(job.limits)
        if sandbox:
            sandbox.enter(Path(scratch))
        self._channel.connect(events, job.limits, scratch)
        self._channel.send("ready")
        _discard_raw_output()
        sys.stdout, sys.stderr = Stream(self._channel, "stdout"), Stream(self._channel, "stderr")
        self._chance.reset()
        process, survey = os.getpid(), job.surveys_data and self._start_survey(self._channel)
        for number, source in job.cells:
            self._channel.begin_cell(number)
            if number in job.skipped:
                self._shell.skip_cell(source)
            else:
                self._run_cell(source, job.limits.cell_seconds)
            if os.getpid() != process:  # The cell forked; only the original goes on.
                os._exit(0)
            if survey:
                survey.look_at(self._shell.user_ns)
        self._channel.send("done")
        os._exit(0)

    def _move_in(self, scratch: str, job: Job) -> None:
        self._files.move_in(scratch, job.files)
        content, tempfile.tempdir = self._files.content, os.path.join(scratch, "tmp")
        os.environ.update(HOME=os.path.join(scratch, "root"), TMPDIR=tempfile.tempdir)
        os.environ.update(SEABORN_DATA=content, GRADER_CONTENT=content)
        sys.argv = ["ipykernel_launcher.py"]
        sys.path.insert(0, "")
        Colab(self._files, self._channel, job).install()
        builtins.input = getpass.getpass = self._refuse_input
        vars(grader).update(dict.fromkeys(grader.__all__, _skip_self_check))
        warnings.filterwarnings("ignore", "To exit: use")

    def _refuse_input(self, prompt: object = "", *args: object, **options: object) -> NoReturn:
        self._channel.note("asked-input")
        raise NeedsInput("nobody can type an answer during grading")

    def _run_cell(self, source: str, seconds: float) -> None:
        used_chance = self._chance.used
        try:
            self._set_timer(seconds)
            self._shell.run_notebook_cell(source)
            self._timing = False
        except (CellTimeout, MemoryError) as error:
            self._timing = False
            self._shell.report(error)
        self._set_timer(0)
        self._recorder.end_cell()
        if self._chance.used and not used_chance:
            self._channel.note("chance")
        if os.path.exists(os.path.join(self._files.scratch, "tmp", "missing-program-dot")):
            os.remove(os.path.join(self._files.scratch, "tmp", "missing-program-dot"))
            self._channel.note("missing-program", "dot")

    def _set_timer(self, seconds: float) -> None:
        """Without an alarm signal (Windows), the supervisor ends the process and runs the other cells again."""
        self._timing = seconds > 0
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGALRM, self._on_alarm)
            signal.setitimer(signal.ITIMER_REAL, seconds, _REPEAT_TIMEOUT_SECONDS)

    def _on_alarm(self, number: int, frame: object) -> None:
        if self._timing and not self._channel.busy:
            self._timing = False
            raise CellTimeout("the cell ran out of time")


def _skip_self_check(*args: object, **options: object) -> NoReturn:
    raise SelfCheck


def _limit_resources(limits: Limits) -> None:
    """Per-process limits, which fail the cell and spare the process. The supervisor watches the totals."""
    if sys.platform != "linux":
        return
    import resource

    libraries = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    for kind, limit in (
        (resource.RLIMIT_AS, libraries + limits.memory_mb * MEGABYTE),
        (resource.RLIMIT_FSIZE, limits.disk_mb * MEGABYTE),
        (resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(kind)[1]
        allowed = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
        resource.setrlimit(kind, (allowed, allowed))


def _discard_raw_output() -> None:
    """Colab does not show what bypasses `sys.stdout` either."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    os.close(nowhere)
