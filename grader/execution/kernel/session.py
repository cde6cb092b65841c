"""Runs one notebook in a process that has loaded the libraries, or in each fork of it."""

import builtins
import contextlib
import getpass
import os
import signal
import site
import sys
import tempfile
import time
import warnings
from os import _exit
from pathlib import Path
from typing import BinaryIO, NoReturn

import pandas
import sklearn

import grader
from grader.execution.job import MEGABYTE, Job, Limits
from grader.execution.kernel.answers.functions import Functions
from grader.execution.kernel.answers.recording import record_answers
from grader.execution.kernel.answers.written_files import WrittenFiles
from grader.execution.kernel.channel import Channel, Stream
from grader.execution.kernel.colab import colab_ipython
from grader.execution.kernel.colab.commands import Commands
from grader.execution.kernel.colab.downloads import Downloads
from grader.execution.kernel.colab.fetchers import Fetchers
from grader.execution.kernel.colab.files import Files
from grader.execution.kernel.colab.google_colab import Colab
from grader.execution.kernel.colab.input_replay import InputReplay
from grader.execution.kernel.colab.missing_packages import MissingPackages
from grader.execution.kernel.colab.older_libraries import OlderLibraries
from grader.execution.kernel.colab.restarts import skip_restarts
from grader.execution.kernel.probes import hooks
from grader.execution.kernel.probes.charts import ChartProbe
from grader.execution.kernel.probes.cross_validation import CrossValidationProbe
from grader.execution.kernel.probes.least_squares import LeastSquaresProbe
from grader.execution.kernel.probes.loaders import LoaderProbe
from grader.execution.kernel.probes.metrics import MetricProbe
from grader.execution.kernel.probes.models import ModelProbe
from grader.execution.kernel.probes.own_steps import OwnStepsProbe
from grader.execution.kernel.probes.plots import PlotProbe
from grader.execution.kernel.probes.preparation import PreparationProbe
from grader.execution.kernel.probes.recorder import Recorder
from grader.execution.kernel.probes.survey import Survey
from grader.execution.kernel.provenance.rewriting import TRACER
from grader.execution.kernel.provenance.shown import ShownValues
from grader.execution.kernel.provenance.tracer import Tracer
from grader.execution.kernel.shell import figures, fonts, pools
from grader.execution.kernel.shell.failure_log import FailureLog
from grader.execution.kernel.shell.failures import CellTimeout, SelfCheck
from grader.execution.kernel.shell.interpreter import NotebookShell
from grader.execution.kernel.shell.randomness import Randomness
from grader.execution.kernel.values.solvers import SolverProbe
from grader.execution.kernel.values.watcher import Watcher
from grader.execution.sandbox import Sandbox


class Session:
    def __init__(self, files: Files) -> None:
        self._channel, self._files, self._randomness = Channel(), files, Randomness()
        self._loaders = LoaderProbe(self._channel, files)
        self._fetchers = Fetchers(files, lambda: self._loaders.job.target)
        self._older_libraries = OlderLibraries(self._channel, self._fetchers)
        self._may_time_out_at: float | None = None
        self._shell = NotebookShell.start(self._channel, Commands(self._channel, files))
        self._shell.tracer = tracer = Tracer(self._shell.user_ns, lambda: self._loaders.loads)
        self._shell.shown = ShownValues(self._channel, tracer)
        setattr(builtins, TRACER, tracer)
        self._recorder = Recorder(self._channel, self._randomness, self._shell.user_ns, tracer, self._shell.shown)
        self._shell.stages = self._recorder.stages
        sklearn.set_config(display="text")  # The diagram of an estimator needs styles that reports remove.
        pandas.set_option("display.max_columns", 20)  # As on Colab. Without a kernel, it cuts tables to a terminal.
        colab_ipython.install(self._shell)
        figures.install(self._shell)
        fonts.install(files)
        hooks.on_probe_failure.append(lambda function: self._channel.note("unrecorded", function))

    def watch(self) -> None:
        models = ModelProbe(self._recorder)
        models.install()
        self._cross_validations = CrossValidationProbe(self._recorder, models)
        self._cross_validations.install()
        self._least_squares = LeastSquaresProbe(self._recorder)
        self._least_squares.install()
        for probe in (MetricProbe, PreparationProbe, OwnStepsProbe, ChartProbe, PlotProbe):
            probe(self._recorder).install()
        self._loaders.install()
        self._fetchers.install()
        self._older_libraries.install()
        pools.install()

    def run(self, requests: BinaryIO, events: BinaryIO, sandbox: Sandbox | None) -> NoReturn:
        """Read one job, run it, and end the process."""
        for kill in (signal.SIGINT, signal.SIGTERM):  # A kill from outside must not look like the notebook's error.
            signal.signal(kill, signal.SIG_DFL)
        scratch = requests.readline().decode().removesuffix("\n")
        job = Job.read(requests, lambda name, pieces: self._files.receive(scratch, name, pieces))
        requests.close()
        self._channel.connect(events, job.limits, _machine_paths(scratch))
        self._move_in(scratch, job)
        _limit_resources(job.limits)
        if sandbox:
            sandbox.enter(Path(scratch))
        self._channel.send("ready")
        _discard_raw_output()
        sys.stdout, sys.stderr = Stream(self._channel, "stdout"), Stream(self._channel, "stderr")
        self._randomness.reset(job.seed)
        process = os.getpid()
        if job.surveys_data:
            self._shell.after_statement.append(Survey(self._loaders, self._shell.user_ns).look_at)
        if not job.recording.pictures:
            figures.make_no_pictures(self._shell)
        if job.recording.answers:
            self._cross_validations.record_sweeps()
            record_answers(self._shell, self._recorder, job.recording)
        self._least_squares.records_each_degree = job.recording.each_degree
        if job.recording.values:
            self._recorder.has_fits = True  # Any statement may be one.
            SolverProbe(self._recorder, Watcher(self._shell, notes_comparisons=job.recording.comparisons)).install()
        functions = Functions(self._shell, job.recording.functions)
        written = WrittenFiles(self._channel, self._files, job.recording.files)
        for number, source in job.cells:
            self._channel.begin_cell(number)
            started = sum(os.times()[:4])
            self._files.makes_folders = job.saved_run(number).error not in ("FileNotFoundError", "OSError")
            if number in job.skipped:
                self._shell.failures.skipped(source)
            else:
                self._run_cell(source, job.cell_seconds(number))
            if os.getpid() != process:  # The cell forked; only the original goes on.
                _exit(0)
            hooks.guarded("files", written.send_new)
            self._channel.send("timing", seconds=sum(os.times()[:4]) - started)
        if job.recording.functions and job.cells:
            self._may_time_out_at = time.monotonic()
            with contextlib.suppress(CellTimeout):
                hooks.guarded("functions", functions.call_all)
        self._channel.send("done")
        _exit(0)

    def _move_in(self, scratch: str, job: Job) -> None:
        self._files.move_in(scratch, job.files)
        content, tempfile.tempdir = self._files.content, os.path.join(scratch, "tmp")
        os.environ.update(dict.fromkeys(("HOME", "USERPROFILE"), os.path.join(scratch, "root")))
        os.environ.update(dict.fromkeys(("TMPDIR", "TEMP", "TMP"), tempfile.tempdir))
        os.environ.update(SEABORN_DATA=content, GRADER_CONTENT=content)
        sys.argv = ["ipykernel_launcher.py"]
        sys.path[:0] = ["", content]
        Colab(self._files, self._channel, job).install()
        Downloads(self._files, self._channel, job).install(self._shell.commands)
        self._older_libraries.begin(job)
        self._loaders.begin(job)
        self._shell.tracer.entries.swap = job.swap
        answers = InputReplay(self._channel, job)
        builtins.input, getpass.getpass = answers.input, answers.refuse
        self._shell.failures = FailureLog(self._channel, self._randomness, job, answers)
        sys.meta_path.append(MissingPackages(self._shell.failures.used_stand_in))
        skip_restarts(self._shell, job)
        vars(grader).update(dict.fromkeys(grader.__all__, _skip_self_check))
        warnings.filterwarnings("ignore", "To exit: use")

    def _run_cell(self, source: str, seconds: float) -> None:
        # The supervisor keeps the time. Without this signal (Windows), it ends the process and reruns the other cells.
        if hasattr(signal, "SIGALRM"):
            signal.signal(signal.SIGALRM, self._on_alarm)
        try:
            self._may_time_out_at = time.monotonic() + seconds
            self._shell.run_notebook_cell(source)
            self._may_time_out_at = None
        except (CellTimeout, MemoryError) as error:
            self._may_time_out_at = None
            self._shell.report(error)
        hooks.guarded("", self._recorder.end_cell)
        if os.path.exists(os.path.join(self._files.scratch, "tmp", "missing-program-dot")):
            os.remove(os.path.join(self._files.scratch, "tmp", "missing-program-dot"))
            self._channel.note("missing-program", "dot")

    def _on_alarm(self, number: int, frame: object) -> None:
        """An alarm that comes too early was meant for the cell before."""
        if self._may_time_out_at and time.monotonic() >= self._may_time_out_at and not self._channel.busy:
            self._may_time_out_at = None
            raise CellTimeout("the cell ran out of time")


def _machine_paths(scratch: str) -> dict[str, str]:
    """This machine's folders, and what reports show instead. The scratch folder stands for Colab's root."""
    folders = [*sys.path, sys.prefix, sys.base_prefix, site.getuserbase(), os.environ["MPLCONFIGDIR"]]
    folders += [os.path.dirname(scratch), str(Path(grader.__file__).parents[1])]
    folders += [os.path.realpath(folder) for folder in folders if folder]
    is_telling = (folder for folder in folders if len(Path(folder).parts) > 2 and folder != "/usr/local")
    return dict.fromkeys(is_telling, "…") | {scratch: ""}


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
