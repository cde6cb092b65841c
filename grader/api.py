"""The public functions. Each starts the notebook's process first and imports the rest while that warms up."""

import contextlib
import getpass
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path

from grader.execution.executors import Executor, LocalExecutor, can_confine
from grader.results import ClassResults, Inspection, Result

PathArgument = str | PathLike[str]
Paths = PathArgument | Sequence[PathArgument]


def grade_notebook(
    path: PathArgument,
    *,
    rubric: PathArgument | None = None,
    data: Paths = (),
    lang: str = "ja",
    limits: Mapping[str, float] | None = None,
    sandbox: bool | None = True,
    for_student: bool = False,
) -> Result:
    """Grade one notebook, or the folder that holds it.

    `sandbox=None` confines the notebook where this machine can, and runs it anyway where it cannot.
    `for_student` makes it a self-check, which shows the reference and mends only where the rubric allows that.
    """
    with local_executor(sandbox, hidden=[Path(path)]) as executor:
        from grader.pipeline.notebook.setup import build_grader
        from grader.pipeline.notebook.single import Checker
        from grader.rubric.loading import load_rubric
        from grader.words import Words

        grader = build_grader(load_rubric(rubric, as_paths(data)), executor, limits)
        return Checker(grader, executor, Words(lang), for_student).check(Path(path))


def inspect_notebook(
    path: PathArgument,
    *,
    data: Paths = (),
    lang: str = "ja",
    limits: Mapping[str, float] | None = None,
    sandbox: bool = True,
) -> Inspection:
    """Run a notebook without a rubric, and list its models, metrics and failures. Raises UnreadableError."""
    with local_executor(sandbox, hidden=[Path(path)]) as executor:
        from grader.execution.job import Limits
        from grader.intake.notebook_file import read_notebook
        from grader.intake.own_files import files_beside, not_named, offered_files
        from grader.intake.shared_files import find_shared_files
        from grader.pipeline.notebook.running import Runner
        from grader.pipeline.notebook.setup import with_overrides
        from grader.pipeline.notebook.single import harmless_among, inspect
        from grader.words import Words

        notebook = read_notebook(Path(path))
        shared = find_shared_files(as_paths(data))
        files = offered_files(notebook, shared.read(), harmless_among(notebook, files_beside(Path(path).resolve())))
        unnamed = not_named(notebook, files, shared.on_request)
        runner = Runner(executor, with_overrides(Limits(), limits), None, unnamed=unnamed)
        return inspect(notebook, files, runner, Words(lang))


def grade_class(
    submissions: Paths = (),
    *,
    out: PathArgument = "grading",
    rubric: PathArgument | None = None,
    data: Paths = (),
    roster: PathArgument | None = None,
    id_pattern: str | None = None,
    decisions: PathArgument | None = None,
    lang: str | None = None,
    limits: Mapping[str, float] | None = None,
    reset: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    sandbox: bool = True,
    force: bool = False,
    dry_run: bool = False,
    same_assignment: bool = False,
    yes: bool | Callable[[str], bool] = False,
    by: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> ClassResults:
    """Add folders, zips or notebooks to the gradebook in `out`, grade what needs it, and write the reports and sheets.

    The folder remembers `rubric` to `limits`. `yes` answers, or is asked, whether to take in a doubtful download.
    With `dry_run`, nothing is stored, and the results' `news` says who would change.
    """
    with contextlib.closing(class_executor(scheduler, sandbox, jobs)) as executor:
        sources = as_paths(submissions)
        if isinstance(executor, LocalExecutor) and (sources or force):
            executor.warm_up()
        from grader.pipeline.classroom.locking import claim, draft_of
        from grader.pipeline.classroom.saved_options import Choices
        from grader.pipeline.commands.grade import ClassRun

        choices = Choices(
            rubric=os.fspath(rubric) if rubric else None,
            data=as_paths(data),
            roster=Path(roster) if roster else None,
            id_pattern=id_pattern,
            decisions=Path(decisions) if decisions else None,
            lang=lang,
            limits=limits or {},
            reset=reset,
        )
        with (draft_of if dry_run else claim)(Path(out)) as folder:
            run = ClassRun(folder, sources, choices, executor, progress, _asked(yes), who(by), force, same_assignment)
            return run.dry_run() if dry_run else run.run()


def current_results(results: PathArgument = "grading", *, by: str | None = None) -> ClassResults:
    """The gradebook's results under the decisions as they now stand. Reports and sheets follow; nothing is executed."""
    from grader.pipeline.classroom.locking import claim_graded
    from grader.pipeline.classroom.publishing import refresh

    with claim_graded(Path(results), may_be_read_only=True) as folder:
        return refresh(folder, who(by))


def accept(
    students: str | Sequence[str] = (),
    *,
    results: PathArgument = "grading",
    yes: bool | Callable[[str], bool] = False,
    by: str | None = None,
) -> ClassResults:
    """Accept the held changes of these students' grades, or of all. `yes` answers, or is shown old and new."""
    from grader.pipeline.classroom.locking import claim_graded
    from grader.pipeline.commands.accept import accept_changes

    with claim_graded(Path(results)) as folder:
        return accept_changes(folder, [students] if isinstance(students, str) else students, _asked(yes), who(by))


def forget(students: str | Sequence[str], *, results: PathArgument = "grading", by: str | None = None) -> ClassResults:
    """Remove students from the gradebook, with their files, reports, decisions and history."""
    from grader.pipeline.classroom.locking import claim_graded
    from grader.pipeline.commands.forget import forget_students

    with claim_graded(Path(results)) as folder:
        return forget_students(folder, [students] if isinstance(students, str) else students, who(by))


def who(by: str | None) -> str:
    """The name that the history gives for a change."""
    with contextlib.suppress(KeyError, OSError):  # In a container, the user may have no name.
        return by or os.environ.get("GRADER_USER") or getpass.getuser()
    return ""


def _asked(yes: bool | Callable[[str], bool]) -> Callable[[str], bool]:
    return yes if callable(yes) else lambda question: yes


def class_executor(scheduler: str | None = None, sandbox: bool = True, jobs: int | None = None) -> Executor:
    if scheduler:
        from grader.execution.cluster import ClusterExecutor

        return ClusterExecutor(scheduler, confine=sandbox, parallelism=jobs)
    return LocalExecutor(confine=sandbox, parallelism=jobs, many_jobs=True)


@contextlib.contextmanager
def local_executor(sandbox: bool | None, hidden: Sequence[Path] = ()) -> Iterator[LocalExecutor]:
    executor = LocalExecutor(confine=can_confine() if sandbox is None else sandbox)
    executor.hide(hidden)
    with contextlib.closing(executor):
        executor.warm_up()
        yield executor


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | PathLike) else [Path(path) for path in paths]
