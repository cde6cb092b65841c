"""Times notebooks' cells in the grader's kernel with and without tracing, and compares what they print.

Name notebooks or folders, or none for the examples and reference solutions.
"""

import contextlib
import re
import statistics
from pathlib import Path

import click

from grader.evidence import Evidence
from grader.execution.executors import LocalExecutor, can_confine
from grader.execution.job import Job, Limits
from grader.intake.notebook_file import read_notebook

ROOT = Path(__file__).resolve().parents[1]
START = "import time as _time\n_start = _time.process_time()"
UNTRACED = "get_ipython()._traced = lambda statement, filename: statement\n"
END = "import time as _time\nprint(_time.process_time() - _start)"
LOOPS = {
    "a million scalar steps": "w = 0.0\nfor step in range(1_000_000):\n    slope = 2 * (w - 3)\n    w -= 1e-3 * slope",
    "the same, calling a function": "def slope(w):\n    return 2 * (w - 3)\nw = 0.0\n"
    "for step in range(1_000_000):\n    w -= 1e-3 * slope(w)",
    "100,000 steps in NumPy": "import numpy as np\nX, w = np.ones((50, 3)), np.zeros(3)\n"
    "for step in range(100_000):\n    w = w - 1e-3 * X.T @ (X @ w - 1)",
}


def printed(evidence: Evidence) -> list[tuple[int, str]]:
    """Each cell's output, without objects' addresses and the last cell's time."""
    texts: dict[int, str] = {}
    for output in evidence.outputs:
        texts[output.cell] = texts.get(output.cell, "") + re.sub("0x[0-9a-f]+", "", output.data.get("text/plain", ""))
    return list(texts.items())[:-1]


def compared(
    executor: LocalExecutor, cells: list[str], files: dict[str, bytes], rounds: int
) -> tuple[float, float, bool]:
    """The best processor seconds without and with tracing, and whether a traced run printed as an untraced one did."""
    runs: dict[str, list[Evidence]] = {UNTRACED: [], "": []}
    for _ in range(rounds):
        for switch, own in runs.items():
            own.append(executor.run(Job(list(enumerate([switch + START, *cells, END], 1)), Limits(), files)))
    plain, traced = (min(float(run.outputs[-1].data["text/plain"]) for run in own) for own in runs.values())
    is_steady = all(printed(run) == printed(runs[UNTRACED][0]) for run in runs[UNTRACED])
    return plain, traced, not is_steady or printed(runs[""][0]) == printed(runs[UNTRACED][0])


@click.command(help=__doc__)
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--data", multiple=True, type=click.Path(exists=True, path_type=Path), help="A file that they may read.")
@click.option("--rounds", default=3, show_default=True, help="Each time is the best of so many.")
def main(paths: tuple[Path, ...], data: tuple[Path, ...], rounds: int) -> None:
    paths = paths or (ROOT / "examples", ROOT / "reference")
    notebooks = [found for path in paths for found in (sorted(path.rglob("*.ipynb")) if path.is_dir() else [path])]
    files, times = {path.name: path.read_bytes() for path in data}, []
    with contextlib.closing(LocalExecutor(confine=can_confine(), many_jobs=True)) as executor:
        for name, code in LOOPS.items():
            plain, traced, _ = compared(executor, [code], {}, 2 * rounds)
            print(f"{name}: {plain:.3f} s, traced {traced / plain - 1:+.0%}", flush=True)
        for path in notebooks:
            try:
                plain, traced, is_same = compared(
                    executor, [one.source for one in read_notebook(path).code_cells], files, rounds
                )
            except Exception as error:  # It cannot be read, or it never reaches its last cell.
                print(f"left out: {path} ({type(error).__name__})")
                continue
            times.append((plain, traced))
            if not is_same:
                print(f"prints something else when traced: {path}")
    plain, traced = map(sum, zip(*times, strict=True))
    total, median = traced / plain - 1, statistics.median(after / before for before, after in times) - 1
    print(f"{len(times)} notebooks: {plain:.1f} s, traced {total:+.0%} in all and {median:+.0%} at the median")


if __name__ == "__main__":
    main()
