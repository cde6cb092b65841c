"""Times a class with a mistake in every third notebook, with and without the trials that prove mends."""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
from workload import sources, write_class

MISTAKES = [
    ('y = df.pop("生存結果")', 'y = df["生存結果"]\ndf.drop(columns="生存結果")'),
    ("t.score(X, y)", "(t.predict(X) == y).sum() / 15"),
    ("filled=True", 'class_names=["生存", "死亡"], filled=True'),
    ('y = df.pop("生存結果")', 'df = df.head()\ny = df.pop("生存結果")'),
    ("confusion_matrix(y, t.predict(X))", "confusion_matrix(t.predict(X), y)"),
    ("display(X)", "dispaly(X)"),
    ("DecisionTreeClassifier(", "DecisionTreeClassifier(min_samples_leaf=15, "),
    ("71.2833", "17.2833"),
    ("pd.get_dummies(df, drop_first=True)", "pd.get_dummies(df, drop_first=True).sample(20, replace=True)"),
    ("t.score(X, y)", "(t.predict(X) == y).mean() ** 2"),  # No edit mends this one, so its trials are in vain.
]
LECTURES_CELLS = 7
GRADE = """\
import sys
from grader.cli.main import run
from grader.pipeline.notebook import mending
if sys.argv.pop(1) == "without":
    mending.TRIALS_FOR_A_MISTAKE = 0
sys.exit(run(sys.argv[1:]))"""


def with_a_mistake_in_every_third(number: int) -> list[str]:
    cells = sources(number)
    if number % 3 == 0:
        right, wrong = MISTAKES[number // 3 % len(MISTAKES)]
        at = next(at for at in range(LECTURES_CELLS, len(cells)) if right in cells[at])
        cells[at] = cells[at].replace(right, wrong)
    return cells


def seconds(folder: Path, trials: str) -> float:
    out, start = folder.with_name(trials), time.perf_counter()
    shutil.rmtree(out, ignore_errors=True)
    command = [sys.executable, "-c", GRADE, trials, "grade", str(folder), "--out", str(out)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


@click.command(help=__doc__)
@click.option("--size", default=100, show_default=True)
@click.option("--rounds", default=3, show_default=True)
def main(size: int, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "class")
        write_class(folder, size, cells_of=with_a_mistake_in_every_third)
        pairs = [(seconds(folder, "without"), seconds(folder, "with")) for _ in range(rounds)]
        students = json.loads(Path(temporary, "with/results.json").read_text("utf-8"))["students"]
    plain, proven = map(statistics.median, zip(*pairs, strict=True))
    mistaken = sum(student["score"] < student["max_score"] for student in students)
    mended = sum(any(finding["mend"] for finding in student["findings"]) for student in students)
    click.echo(f"{size} notebooks, {mistaken} with a mistake, {mended} with a proven mend")
    click.echo(f"without trials {plain:.1f} s, with them {proven:.1f} s: {proven / plain - 1:+.0%}")


if __name__ == "__main__":
    main()
