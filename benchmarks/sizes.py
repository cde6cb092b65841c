"""Times `grader new` and `grader check` on large and odd tables, against the same cells as a plain script.

Name the cases to run, or none for all. Memory is the peak of the whole process tree, with shared pages counted once.
"""

import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click
import nbformat
import numpy as np
import pandas as pd
import psutil
from nbformat.v4 import new_code_cell, new_notebook, new_output

GRADER = Path(sys.executable).with_name("grader")
POLL_SECONDS = 0.04
IMPORTS = "import pandas as pd\nfrom sklearn.model_selection import train_test_split\n"
READ = "df = pd.read_csv('table.csv')"
XY = "X, y = pd.get_dummies(df.drop(columns='label')), df.label"
SPLIT = "A, B, a, b = train_test_split(X, y, test_size=0.25, random_state=0)"
ACCURACY = "print('accuracy', model.score(B, b))"
LOGISTIC = "from sklearn.linear_model import LogisticRegression\nfrom sklearn.preprocessing import StandardScaler"


@dataclass(frozen=True)
class Case:
    table: Callable[[], pd.DataFrame]
    cells: list[str]
    mistaken: list[str] | None = None


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float
    status: int
    out: str
    err: str


def measurements(rows: int, columns: int) -> tuple[pd.DataFrame, pd.Series]:
    """With a score that follows from them."""
    random = np.random.default_rng(0)
    normal = random.normal(size=(rows, columns))
    values = normal * random.uniform(0.5, 9, columns) + random.uniform(-5, 20, columns)
    score = normal @ random.normal(size=columns) + random.normal(size=rows)
    return pd.DataFrame(values.round(4)).add_prefix("m"), pd.Series(score)


def classes(rows: int, columns: int, **levels: int) -> pd.DataFrame:
    """Beside the measurements, it has three counts, a column of words for each of `levels`, and the label."""
    table, score = measurements(rows, columns - len(levels) - 4)
    random = np.random.default_rng(1)
    table = table.assign(**{f"count{most}": random.integers(0, most, rows) for most in (5, 40, 1000)})
    words = {name: random.choice([f"{name}_{at}" for at in range(count)], rows) for name, count in levels.items()}
    return table.assign(**words, label=np.where(score > 0, "yes", "no"))


def amounts(rows: int, columns: int) -> pd.DataFrame:
    table, score = measurements(rows, columns - 1)
    return table.assign(label=(100 + 10 * score).round(2))


def texts(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("abcdefghiklmnoprstu"), 6)) for _ in range(3000)]
    shares, labels = random.dirichlet(np.ones(len(words)), 2), random.integers(0, 2, rows)
    written = [" ".join(words[at] for at in random.choice(len(words), 30, p=shares[label])) for label in labels]
    return pd.DataFrame({"text": written, "label": np.array(["ham", "spam"])[labels]})


def scaled(rows: int) -> Case:
    start = [IMPORTS + LOGISTIC, READ, XY, SPLIT, "scaler = StandardScaler()\nA = scaler.fit_transform(A)"]
    end = ["model = LogisticRegression().fit(A, a)", ACCURACY]
    table = partial(classes, rows, 70, colour=3, region=5)
    return Case(table, [*start, "B = scaler.transform(B)", *end], mistaken=[*start, *end])


def fitted(imports: str, *steps: str, xy: str = XY) -> list[str]:
    return [IMPORTS + imports, READ, xy, SPLIT, *steps]


CASES = {
    "50k": scaled(50_000),
    "100k": scaled(100_000),
    "200k": scaled(200_000),
    "regression": Case(
        partial(amounts, 28_000, 20),
        fitted(
            "from sklearn.linear_model import LinearRegression",
            "model = LinearRegression().fit(A, a)",
            "print('R2', model.score(B, b))",
        ),
    ),
    "one-hot": Case(
        partial(classes, 2000, 10, town=50),
        fitted(LOGISTIC, "model = LogisticRegression(solver='liblinear').fit(A, a)", ACCURACY),
    ),
    "texts": Case(
        partial(texts, 5000),
        fitted(
            "from sklearn.feature_extraction.text import CountVectorizer\n"
            "from sklearn.naive_bayes import MultinomialNB",
            "counter = CountVectorizer()\nA, B = counter.fit_transform(A), counter.transform(B)",
            "model = MultinomialNB().fit(A, a)",
            ACCURACY,
            xy="X, y = df.text, df.label",
        ),
    ),
    "search": Case(
        partial(classes, 400, 10),
        fitted(
            "from sklearn.model_selection import GridSearchCV\nfrom sklearn.tree import DecisionTreeClassifier",
            "grid = {'max_depth': range(1, 11), 'min_samples_leaf': range(1, 11)}",
            "model = GridSearchCV(DecisionTreeClassifier(random_state=0), grid, cv=5).fit(A, a)",
            ACCURACY,
        ),
    ),
}


def tree_bytes(root: psutil.Process) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):
        for process in (root, *root.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
    return total


def measure(folder: Path, *command: object) -> Usage:
    """The grader's cache lies in the folder, so the user's own is neither used nor changed."""
    variables, peak, has_ended = os.environ | {"XDG_CACHE_HOME": str(folder.parent / "cache")}, 0, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not has_ended.wait(POLL_SECONDS):
            peak = max(peak, tree_bytes(process))

    start, pipes = time.perf_counter(), {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with psutil.Popen(list(map(str, command)), cwd=folder, env=variables, text=True, **pipes) as process:
        threading.Thread(target=watch, daemon=True).start()
        out, err = process.communicate()
        has_ended.set()
    return Usage(time.perf_counter() - start, peak / 2**20, process.returncode, out, err)


def median_of(rounds: int, run: Callable[[int], Usage]) -> Usage:
    runs = [run(turn) for turn in range(rounds)]
    seconds, megabytes = (statistics.median(getattr(one, key) for one in runs) for key in ("seconds", "megabytes"))
    return Usage(seconds, megabytes, runs[-1].status, runs[-1].out, runs[-1].err)


def as_a_script(folder: Path, name: str, cells: list[str], rounds: int) -> Usage:
    """Also saves the cells as a notebook, with the script's output under the last."""
    (folder / f"{name}.py").write_text("\n".join(cells))
    plain = median_of(rounds, lambda _: measure(folder, sys.executable, f"{name}.py"))
    assert plain.status == 0, plain.err
    saved = [new_code_cell(source, execution_count=count) for count, source in enumerate(cells, 1)]
    saved[-1].outputs = [new_output("stream", name="stdout", text=plain.out)]
    nbformat.write(new_notebook(cells=saved), folder / f"{name}.ipynb")
    return plain


def show(label: str, usage: Usage, plain: Usage, remark: str = "") -> None:
    seconds = f"{usage.seconds:6.1f} s {usage.seconds / plain.seconds:5.1f} x"
    memory = f"{usage.megabytes:6.0f} MB {usage.megabytes / plain.megabytes:4.1f} x"
    print(f"  {label:<24}{seconds}  {memory}  {remark}".rstrip(), flush=True)


def outcome(usage: Usage) -> str:
    try:
        result = json.loads(usage.out)
    except ValueError:
        return f"refused: {usage.err.strip()}"
    return " ".join([f"{result['score']} / {result['max_score']}", *(one["code"] for one in result["findings"])])


def run_case(folder: Path, case: Case, rounds: int) -> None:
    def without_solutions() -> None:
        for path in folder.parent.glob("cache/grader/solutions/*"):
            path.unlink()

    def new(turn: int) -> Usage:
        without_solutions()
        return measure(folder, GRADER, "new", f"rubric{turn}", "--reference", "correct.ipynb", "--data", "table.csv")

    def check(name: str, is_cold: bool, _: int) -> Usage:
        if is_cold:
            without_solutions()
        return measure(folder, GRADER, "check", f"{name}.ipynb", "--rubric", "rubric0", "--format", "json")

    case.table().to_csv(folder / "table.csv", index=False)
    notebooks = {"correct": case.cells} | ({"mistaken": case.mistaken} if case.mistaken else {})
    plain = {name: as_a_script(folder, name, cells, rounds) for name, cells in notebooks.items()}
    show("plain script", plain["correct"], plain["correct"], f"{(folder / 'table.csv').stat().st_size / 2**20:.1f} MB")
    written = median_of(rounds, new)
    show("new", written, plain["correct"], f"refused: {written.err.strip()}" if written.status else "")
    for name in () if written.status else notebooks:
        for cache in ("cold", "warm"):
            checked = median_of(rounds, partial(check, name, cache == "cold"))
            show(f"check, {name}, {cache}", checked, plain[name], outcome(checked))


@click.command(help=__doc__)
@click.argument("cases", nargs=-1, type=click.Choice(list(CASES)))
@click.option("--rounds", default=1, show_default=True, help="Each figure is the median of so many.")
def main(cases: tuple[str, ...], rounds: int) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        # The first run on a machine lists its fonts, which no case should pay for.
        measure(Path(tempfile.mkdtemp(dir=temporary)), GRADER, "validate", "chapter11")
        for name in cases or CASES:
            print(name, flush=True)
            run_case(Path(tempfile.mkdtemp(dir=temporary)), CASES[name], rounds)


if __name__ == "__main__":
    main()
