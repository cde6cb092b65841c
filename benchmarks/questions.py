"""Times `new` and a class for rubrics with questions. docs/performance.md holds the current figures."""

import statistics
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import baselines
import click
import nbformat
import numpy as np
import pandas as pd
from baselines import timed
from speed import PROGRAMS, grade, show
from workload import numbered, write_class

from grader.execution.executors import usable_cores

START = """\
import matplotlib.pyplot as plt, numpy as np, pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
df = pd.read_csv("shops.csv")
display(df.head())"""
EXPLORING = [
    "df.groupby('town').area.mean()",
    "(df.rent > 4700).sum()",
    "df.groupby('town').rent.mean().idxmax()",
    "plt.hist(df.area, bins=20)\nplt.show()",
    "plt.scatter(df.area, df.rent, c=df.closed)\nplt.show()",
]
MODELLING = [
    "A, B, a, b = train_test_split(df[['area', 'rent']], df.closed, random_state=0)\nprint(len(A), len(B))",
    "grid = {'kneighborsclassifier__n_neighbors': [1, 5, 15, 45]}\n"
    "search = GridSearchCV(make_pipeline(StandardScaler(), KNeighborsClassifier()), grid).fit(A, a)\n"
    "search.best_params_",
    "p = search.predict_proba(B)[:, 1]\nprint(roc_auc_score(b, p))",
    "plt.plot(*roc_curve(b, p)[:2])\nplt.show()",
]
FOREST = "RandomForestClassifier(4000, random_state=0).fit(A, a).score(B, b)"


def write_table(folder: Path, size: int = 2000) -> None:
    random = np.random.default_rng(0)
    towns = random.choice([f"town {number}" for number in range(12)], size)
    table = pd.DataFrame({"town": towns, "area": random.gamma(6, 12, size), "rent": random.normal(3000, 700, size)})
    table["closed"] = (table.rent / 700 - table.area / 30 + random.normal(0, 0.7, size) > 2).astype(int)
    table.round(1).to_csv(folder / "shops.csv", index=False)


def marked(answers: list[str]) -> list[str]:
    return [START, *(f"# Q{number}\n{code}" for number, code in enumerate(answers, 1))]


def new(folder: Path, answers: list[str]) -> float:
    """Writes the rubric to `folder`/task, and returns the seconds."""
    folder.mkdir()
    write_table(folder)
    cells = list(map(nbformat.v4.new_code_cell, marked(answers)))
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "solution.ipynb")
    return timed(PROGRAMS / "grader", "new", "task", "--reference", "solution.ipynb", cwd=folder)


def time_a_class(folder: Path, task: Path | str, cells_of: Callable[[int], list[str]], size: int, rounds: int) -> None:
    write_class(folder, size, cells_of=cells_of)
    options, pairs = ("--rubric", task), []
    for turn in range(rounds):
        seconds, _ = grade(folder, *options, out=folder.with_name(f"{folder.name}-{turn}"))
        pairs.append((seconds, baselines.floor(folder, usable_cores())))
    ours, plain = map(statistics.median, zip(*pairs, strict=True))
    show(f"{folder.name}, {size} notebooks", ours, f"{ours / plain:.2f} x the cells alone, which take {plain:.1f} s")


@click.command(help=__doc__)
@click.option("--size", default=100, show_default=True)
@click.option("--rounds", default=3, show_default=True)
def main(size: int, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        for name, answers in {"exploring": EXPLORING, "modelling": MODELLING}.items():
            show(f"grader new, {name}", new(root / name, answers))
            # Without marks, a short answer needs a second run on other rows.
            for kind, cells in {"marked": marked(answers), "unmarked": [START, *answers]}.items():
                folder = root / name / f"{name}, {kind}"
                time_a_class(folder, root / name / "task", partial(numbered, cells=cells), size, rounds)
        answers = [*EXPLORING, *MODELLING, FOREST]
        seconds = new(root / "slow", answers)
        script = "\n".join(["display = print", START, *answers]).replace("plt.show()", "")
        plain = timed(sys.executable, "-c", script, cwd=root / "slow")
        show("grader new, a slow solution", seconds, f"{seconds / plain:.1f} x its script, which takes {plain:.1f} s")


if __name__ == "__main__":
    main()
