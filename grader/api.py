"""The public functions. Each starts the notebook's process first and imports the rest while that warms up."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path

from grader.execution.executors import CachingExecutor, Executor, LocalExecutor, can_confine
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
    `for_student` leaves the reference tree out of the report, unless the rubric allows it in a self-check.
    """
    with local_executor(sandbox, hidden=[Path(path)]) as executor:
        from grader.pipeline.setup import build_grader
        from grader.pipeline.single import check_path
        from grader.rubric.loading import load_rubric

        grader = build_grader(load_rubric(rubric, as_paths(data)), executor, lang, limits)
        return check_path(Path(path), grader, for_student=for_student)


def inspect_notebook(
    path: PathArgument,
    *,
    data: Paths = (),
    lang: str = "ja",
    limits: Mapping[str, float] | None = None,
    sandbox: bool = True,
) -> Inspection:
    """Run a notebook without a rubric, and list its trees, metrics and failures. Raises UnreadableError."""
    with local_executor(sandbox, hidden=[Path(path)]) as executor:
        from grader.execution.job import Limits
        from grader.intake.notebook_file import read_notebook
        from grader.intake.own_files import files_beside, offered_files, without_class_lists
        from grader.intake.shared_files import read_shared_files
        from grader.pipeline.running import Runner
        from grader.pipeline.setup import with_overrides
        from grader.pipeline.single import inspect
        from grader.words import Words

        notebook = read_notebook(Path(path))
        beside = without_class_lists(notebook, files_beside(Path(path).resolve()))
        files = offered_files(notebook, read_shared_files(as_paths(data)), beside)
        return inspect(notebook, files, Runner(executor, with_overrides(Limits(), limits), None), Words(lang))


def grade_class(
    submissions: Paths,
    *,
    out: PathArgument = "grading",
    rubric: PathArgument | None = None,
    data: Paths = (),
    roster: PathArgument | None = None,
    id_pattern: str | None = None,
    decisions: PathArgument | None = None,
    lang: str = "ja",
    limits: Mapping[str, float] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    sandbox: bool = True,
    force: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> ClassResults:
    """Grade folders, zips or notebooks, and write the reports, overview, `grades.csv` and `results.json` to `out`."""
    from grader.intake.collect import collect
    from grader.intake.scanner import Scanner
    from grader.intake.shared_files import Private, find_shared_files
    from grader.lms.roster import read_roster
    from grader.pipeline.output_folder import claim
    from grader.rubric.loading import load_rubric
    from grader.scoring.decisions import DECISIONS, decisions_in, read_decisions

    sources = as_paths(submissions)
    private = [*sources, *(Path(path) for path in (out, roster, decisions) if path)]
    loaded = load_rubric(rubric, as_paths(data), Private(private))
    listed = read_roster(Path(roster)) if roster else None
    executor = _class_executor(scheduler, sandbox, jobs, hidden=[*private, *loaded.private_paths])
    with contextlib.closing(executor), claim(Path(out)) as folder:
        if isinstance(executor, LocalExecutor) and (force or not folder.evidence.exists()):
            executor.warm_up()
        from grader.pipeline.batch import Batch
        from grader.pipeline.setup import build_grader

        own_files = [folder.path, *as_paths(data), *([Path(roster)] if roster else [])]
        collected = collect(sources, Scanner(folder.workspace, own_files), loaded.assignment, id_pattern, listed)
        decided = read_decisions(Path(decisions), loaded.file) if decisions else decisions_in(folder.path, loaded.file)
        caching = CachingExecutor(executor, folder.evidence, force=force)
        private += [folder.path / DECISIONS, *collected.paths, *filter(None, [loaded.file.references])]
        shared = find_shared_files(loaded.data_files, Private(private, collected.ids_and_names))
        grader = build_grader(loaded, caching, lang, limits, shared)
        return Batch(grader, folder, decided).run(collected, shared, progress)


def _class_executor(scheduler: str | None, sandbox: bool, jobs: int | None, hidden: Sequence[Path]) -> Executor:
    if scheduler:
        from grader.execution.cluster import ClusterExecutor

        return ClusterExecutor(scheduler, confine=sandbox, parallelism=jobs)
    return LocalExecutor(confine=sandbox, parallelism=jobs, hidden=hidden, many_jobs=True)


@contextlib.contextmanager
def local_executor(sandbox: bool | None, hidden: Sequence[Path] = ()) -> Iterator[LocalExecutor]:
    executor = LocalExecutor(confine=can_confine() if sandbox is None else sandbox, hidden=hidden)
    with contextlib.closing(executor):
        executor.warm_up()
        yield executor


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | PathLike) else [Path(path) for path in paths]
