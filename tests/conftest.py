import contextlib
import functools
import gc
import itertools
import os
import shutil
from dataclasses import dataclass

import pandas as pd
import pytest
from hypothesis import settings

from grader.cli.main import run as run_cli
from grader.execution.executors import LocalExecutor, can_confine
from grader.execution.job import Job, Limits
from grader.intake.notebook_file import parse_notebook
from grader.intake.own_files import offered_files
from grader.intake.shared_files import read_shared_files
from grader.pipeline.notebook import mending, single
from grader.pipeline.notebook.running import Runner
from grader.pipeline.notebook.setup import build_grader
from grader.rubric.loading import load_rubric
from grader.words import Words
from tests import kaggle_like, notebooks

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """The libraries and the tests stay in memory, so they need not be searched for garbage."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("GITHUB_STEP_SUMMARY", raising=False)
        patch.delenv("GITHUB_OUTPUT", raising=False)
        yield


@pytest.fixture(scope="session", autouse=True)
def _without_trials():
    """Most tests are about finding a mistake. Trying its mends would run each of their notebooks several times."""
    with pytest.MonkeyPatch.context() as patch:
        usual = mending.TRIALS_FOR_A_MISTAKE
        patch.setattr(mending, "TRIALS_FOR_A_MISTAKE", 0)
        yield usual


@pytest.fixture
def _with_trials(_without_trials, monkeypatch):
    monkeypatch.setattr(mending, "TRIALS_FOR_A_MISTAKE", _without_trials)


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright  # The tests that are repeated without root have no browser.

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=["--disable-background-networking"])


@pytest.fixture
def window(chromium):
    """Opens windows that share nothing. No script may fail, and no request may leave the server."""
    troubles = []

    def opened(url):
        page = chromium.new_page(viewport={"width": 1280, "height": 720})
        page.on("pageerror", troubles.append)
        page.on("request", lambda request: request.url.startswith((url, "data:")) or troubles.append(request.url))
        page.goto(url)
        return page

    yield opened
    for context in chromium.contexts:
        context.close()
    assert troubles == []


@pytest.fixture(scope="session")
def executor(_own_cache):
    with contextlib.closing(LocalExecutor(confine=can_confine(), many_jobs=True)) as shared:
        yield shared


@pytest.fixture
def run(executor):
    """Runs cells, and returns the evidence."""

    def run_cells(*cells, files=None, using=executor, **limits):
        return using.run(Job(list(enumerate(cells, 1)), Limits(**limits), files or {}))

    return run_cells


@pytest.fixture(scope="session")
def grade(executor, tmp_path_factory):
    """Grades cells as `grader check` does, in English."""
    folders = itertools.count()
    root = tmp_path_factory.mktemp("graded")

    @functools.cache
    def grader_for(rubric, data, lang, limits):
        grader = build_grader(load_rubric(rubric, data), executor, dict(limits))
        return single.Checker(grader, executor, Words(lang), for_student=False)

    def grade_cells(cells, rubric="chapter11", data=(), lang="en", **limits):
        path = notebooks.write(root / str(next(folders)) / "student.ipynb", cells)
        result = grader_for(rubric, tuple(data), lang, tuple(limits.items())).check(path)
        assert result.status == "graded", result.notices
        return result

    return grade_cells


@pytest.fixture
def inspect(executor):
    def inspect_cells(cells, data=(), **limits):
        notebook = parse_notebook(notebooks.as_bytes(cells))
        files = offered_files(notebook, read_shared_files(data), {})
        return single.inspect(notebook, files, Runner(executor, Limits(**limits), None), Words("en"))

    return inspect_cells


@dataclass
class Outcome:
    status: int
    out: str
    err: str


class Borrowed(LocalExecutor):
    """Lends the session's warm process to a command, and counts what it runs.

    Most commands run the same few notebooks, so a run without failures is made once and then repeated from memory.
    """

    shared = None
    jobs = ()
    remembered = None

    def warm_up(self):
        return self.shared.warm_up()

    def run(self, job):
        self.jobs.append(job)
        key = self.identity, job.to_json()
        evidence = self.remembered.get(key) or super().run(job)
        if not evidence.failures:
            self.remembered[key] = evidence
        return evidence


@pytest.fixture(scope="session")
def remembered_runs():
    return {}


@pytest.fixture
def cli(executor, remembered_runs, capfd, monkeypatch, tmp_path):
    """Runs the command line in this process, in an empty folder. `cli.jobs` holds what the last command executed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("grader.api.LocalExecutor", Borrowed)
    monkeypatch.setattr(Borrowed, "shared", executor)
    monkeypatch.setattr(Borrowed, "jobs", [])
    monkeypatch.setattr(Borrowed, "remembered", remembered_runs)

    def command(*arguments):
        Borrowed.jobs.clear()
        capfd.readouterr()
        status = run_cli([str(argument) for argument in arguments])
        return Outcome(status, *capfd.readouterr())

    command.jobs = Borrowed.jobs
    return command


def do_without(what):
    """Skips the test, except under `.ci/run`, where nothing may be skipped."""
    if os.environ.get("GRADER_TEST_EVERYTHING"):
        pytest.fail(f"this machine lacks {what}")
    pytest.skip(f"needs {what}")


def program(name):
    return shutil.which(name) or do_without(name)


@pytest.fixture(scope="session")
def kaggle_data(tmp_path_factory):
    """A made-up train.csv, or the real one if GRADER_TEST_TRAIN_CSV names it."""
    folder, real = tmp_path_factory.mktemp("data"), os.environ.get("GRADER_TEST_TRAIN_CSV")
    table = pd.read_csv(real) if real else kaggle_like.passengers()
    table.to_csv(folder / "train.csv", index=False)
    table.drop(columns="Survived").head(100).to_csv(folder / "test.csv", index=False)
    table.to_excel(folder / "train.xlsx", index=False)
    table.rename(columns=str.lower).assign(**{"class": "First", "deck": "A"}).to_csv(
        folder / "titanic.csv", index=False
    )
    return folder
