"""Times the grader and its baselines in one run. docs/performance.md holds the current figures."""

import contextlib
import json
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import baselines
import click
import numpy as np
import psutil
from baselines import timed
from sklearn.tree import DecisionTreeClassifier
from workload import write_class

from grader.evidence import Tree
from grader.execution.executors import usable_cores
from grader.execution.kernel.probes.plain_models import labels_of, tree_fields, tree_nodes
from grader.families.tree.verification import verify

PROGRAMS = Path(sys.executable).parent
PARTS = ("kernels", "nbgrader", "scale", "check", "verify")
REPEATS = 5


def grade(folder: Path, *options: object, out: Path | None = None) -> tuple[float, float]:
    """Seconds for the whole command, and the main process's peak memory in MB."""
    out, peak, start = out or folder.with_name(f"{folder.name}-out"), 0, time.perf_counter()
    command = [str(part) for part in (PROGRAMS / "grader", "grade", folder, "--out", out, *options)]
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
    seconds = time.perf_counter() - start
    students = json.loads((out / "results.json").read_text("utf-8"))["students"]
    assert {student["score"] == student["max_score"] for student in students} == {True}
    return seconds, peak / 2**20


def one_round(root: Path, jobs: int) -> tuple[float, float, float, float, float]:
    """A cold run, a late notebook, a rescoring, the floor and the memory. They take turns: a machine's speed drifts."""
    shutil.rmtree(root / "class-out", ignore_errors=True)
    first, memory = grade(root / "class", "--jobs", jobs)
    late, _ = grade(root / "late", "--jobs", jobs, out=root / "class-out")
    again, _ = grade(root / "class", "--jobs", jobs, "--rubric", root / "points.toml", "--lang", "en")
    return first, late, again, baselines.floor(root / "class", jobs), memory


def verification_seconds(rows: int) -> float:
    """A full-depth tree on noisy labels and ten columns, most with few values."""
    random = np.random.default_rng(0)
    X = random.integers(0, [2, 2, 2, 2, 2, 3, 6, 7, 80, 250], (rows, 10)).astype(float)
    y = (random.random(rows) < 0.2 + 0.5 * X[:, 0]).astype(int)
    model = DecisionTreeClassifier(random_state=0).fit(X, y)
    tree, labels = Tree(nodes=tree_nodes(model), **tree_fields(model, y, None)), labels_of(y)
    assert verify(tree, X, labels) is None
    return min(timeit.repeat(lambda: verify(tree, X, labels), number=1, repeat=REPEATS))


def show(what: str, seconds: float, remark: str = "") -> None:
    click.echo(f"{what:<44}{seconds:9.2f} s   {remark}")


def compare_one_notebook(notebook: Path) -> None:
    plain = [PROGRAMS / "jupyter-nbconvert", "--execute", "--to", "notebook", "--stdout", notebook]
    pairs = [(timed(*plain), timed(PROGRAMS / "grader", "check", notebook)) for _ in range(REPEATS)]
    theirs, ours = map(statistics.median, zip(*pairs, strict=True))
    show("nbconvert --execute, one notebook", theirs)
    show("grader check, one notebook", ours, f"{ours / theirs:.2f} x nbconvert; first run {pairs[0][1]:.2f} s")


@click.command(help=__doc__)
@click.option("--size", default=100, show_default=True)
@click.option("--rounds", default=3, show_default=True)
@click.option("--jobs", default=usable_cores(), show_default=True)
@click.option("--nbgrader", default=shutil.which("nbgrader"), help="The nbgrader program, if it is not on PATH.")
@click.option("--skip", multiple=True, type=click.Choice(PARTS))
def main(size: int, rounds: int, jobs: int, nbgrader: str | None, skip: tuple[str, ...]) -> None:
    click.echo(f"{platform.platform()}, Python {platform.python_version()}, {jobs} at a time")
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        notebooks = write_class(root / "class", size)
        write_class(root / "late", 1, first=size)
        (root / "points.toml").write_text('format = 1\nextends = "chapter11"\ncriteria.figure.points = 8')
        measured = [one_round(root, jobs) for _ in range(rounds)]
        first, late, again, floor, memory = map(statistics.median, zip(*measured, strict=True))
        spread = ", ".join(f"{it[0]:.1f}" for it in measured)
        show(f"grader grade, {size} notebooks", first, f"median of {spread}; {memory:.0f} MB")
        show("one late notebook added", late, f"{late / first:.1%} of the first run")
        show("again, with other points and language", again, f"{again / first:.1%} of the first run")
        show("the cells alone", floor, f"the grader takes {first / floor:.2f} x")
        if "kernels" not in skip:
            fresh = baselines.fresh_kernels(notebooks, jobs)
            show("a fresh nbconvert kernel each", fresh, f"{fresh / first:.1f} x the grader")
        if "nbgrader" not in skip and nbgrader:
            theirs = baselines.nbgrader(Path(nbgrader), notebooks, root / "course")
            show("nbgrader", theirs, f"{theirs / first:.1f} x the grader")
        if "scale" not in skip:
            write_class(root / "large", 10 * size)
            large, memory = grade(root / "large", "--jobs", jobs)
            show(f"grader grade, {10 * size} notebooks", large, f"{large / first:.1f} x the first run, {memory:.0f} MB")
        if "check" not in skip:
            compare_one_notebook(notebooks[0])
    if "verify" not in skip:
        show("verifying a full-depth tree, 891 rows", small := verification_seconds(891))
        show("the same, 8,910 rows", large := verification_seconds(8910), f"{large / small:.1f} x")


if __name__ == "__main__":
    main()
