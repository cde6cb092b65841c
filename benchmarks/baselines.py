"""Other ways to run the same notebooks. Each returns its seconds."""

import gc
import multiprocessing
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from IPython.core.interactiveshell import InteractiveShell
from nbconvert.preprocessors import ExecutePreprocessor
from traitlets.config import Config

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def timed(*command: object, **options) -> float:
    start = time.perf_counter()
    subprocess.run([str(part) for part in command], check=True, capture_output=True, **options)
    return time.perf_counter() - start


def _in_a_fresh_kernel(path: Path) -> None:
    ExecutePreprocessor(extra_arguments=["--log-level=ERROR"]).preprocess(nbformat.read(path, 4))


def fresh_kernels(notebooks: list[Path], jobs: int) -> float:
    """Execution only: no grading and no reports."""
    start = time.perf_counter()
    with ProcessPoolExecutor(jobs) as pool:
        list(pool.map(_in_a_fresh_kernel, notebooks))
    return time.perf_counter() - start


def nbgrader(program: Path, notebooks: list[Path], course: Path) -> float:
    """autograde, generate_feedback and export. nbgrader takes one notebook at a time."""
    for folder, notebook in [("source", notebooks[0]), *((f"submitted/{it.stem}", it) for it in notebooks)]:
        (course / folder / "task").mkdir(parents=True)
        shutil.copy(notebook, course / folder / "task/chapter11.ipynb")
    options = {"cwd": course, "env": os.environ | {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}}
    timed(program, "generate_assignment", "task", **options)
    return sum(
        timed(program, *step, **options) for step in (["autograde", "task"], ["generate_feedback", "task"], ["export"])
    )


def floor(folder: Path, jobs: int) -> float:
    """The cells alone, in forks of a process that has already run one such notebook. Its start is not counted."""
    done = subprocess.run(
        [sys.executable, __file__, folder, str(jobs)], check=True, capture_output=True, env=os.environ | ONE_THREAD
    )
    return float(done.stderr.split()[-1])


def _run_cells(sources: list[str]) -> None:
    for source in sources:
        InteractiveShell.instance().run_cell(source).raise_error()


def _run_floor(folder: Path, jobs: int) -> None:
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.enable_gui = lambda gui=None: None
    shell.enable_matplotlib("inline")
    shell.display_formatter.active_types = shell.display_formatter.format_types

    cells = (nbformat.read(path, 4).cells for path in sorted(folder.glob("*.ipynb")))
    notebooks = [[cell.source for cell in own if cell.cell_type == "code"] for own in cells]
    os.chdir(folder.parent)  # Any data files lie there.
    _run_cells(notebooks[0])
    gc.freeze()
    start = time.perf_counter()
    with multiprocessing.get_context("fork").Pool(jobs, maxtasksperchild=1) as pool:
        pool.map(_run_cells, notebooks, chunksize=1)
    print(time.perf_counter() - start, file=sys.stderr)


if __name__ == "__main__":
    import baselines  # The shell replaces __main__, so the pool must find its function under another name.

    baselines._run_floor(Path(sys.argv[1]), int(sys.argv[2]))
