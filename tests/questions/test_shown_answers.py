"""Numbers, tables and choices: right however they are written, and wrong or typed where they are."""

from pathlib import Path

import pytest

from grader import ClassResults
from tests.notebooks import Saved, finding, write
from tests.questions.course import outcome, points, question, shops

MEANS = question("Show the mean area in each town.", "df.groupby('town').area.mean()")
AREAS = shops().groupby("town").area.mean().round(2).tolist()
SHARE = question("Show the share of shops that closed.", "df.head()", "print('share', y.mean())")
COUNT = question("How many towns are there?", "df.town.nunique()")
LARGEST = question("Name the largest shop.", "print(df.loc[df.area.idxmax(), 'name'])")
NAME = shops().sort_values("area").name.iloc[-1]
BEST = question("Pick the town with the best sales.", "df.groupby('town').sales.mean().idxmax()")
TOWN = shops().groupby("town").sales.mean().idxmax()
COMMONEST = question("Which town has the most shops?", "df.town.value_counts()")
SORTED = question("Sort the large shops by rent.", "df[df.area > 120].sort_values('rent')")
ROUNDED = question("Show the mean number of staff.", "round(df.staff.mean())")
TYPES = question("Show the type of each column.", "df.dtypes")
TOP = question("Show the three shops with the best sales.", "df.groupby('id').sales.sum().nlargest(3)")
SPREAD = question("Show the standard deviation of the rent.", "df.rent.std()")
BY_HAND = """# Q1
import csv
with open('shops.csv') as f:
    rows = {}
n = 0
for r in rows:
    if {}:
        n += 1
print(n)"""
NO_STAFF = question("How many shops have one employee?", "(df.staff == 1).sum()")
ALSO_TYPED = f"\nother = [{(shops().staff == 1).sum()}, 1]"
FIVE = question(
    "Name the five best shops.", "s = df[:50].set_index('name').sales\nprint(s.sort_values().index[-5:].tolist())"
)
DATED = "s = df.set_index(pd.date_range('2026', periods=240)).sales\n"
MONTH = question("Which month sold most?", DATED + "s.resample('ME').sum().idxmax()")
BY_NUMBER = question("Which month sold most?", DATED + "s.groupby(s.index.month).sum().idxmax()")
WEEKDAY = question("Which weekday sells most?", DATED + "s.groupby(s.index.day_name()).mean().idxmax()")
NEAREST = "gaps = {{s: {} for s in (0.1, 0.5, 0.9)}}\nmin(gaps, key=gaps.get)"
WIDTH = question("How many columns are there?", "df.shape[1]")
NAMES = question("Show the names of the columns.", "df.columns")

CASES = {
    "distinct-columns": (WIDTH, ["# Q1\ndf.columns.nunique()"], "right"),
    "names-of-columns": (NAMES, ["# Q1\nprint(list(df))"], "right"),
    "names-as-a-list": (NAMES, ["df.columns.tolist()"], "right"),
    "names-by-a-loop": (NAMES, ["for name in df.columns:\n    print(name)"], "right"),
    "other-names": (NAMES, ["# Q1\nX.columns"], "wrong"),
    "name-by-position": (
        question("Which column varies most?", "X.std().idxmax()"),
        ["# Q1\nprint(X.columns[2])"],
        "typed",
    ),
    "names-counted": (
        question("How many column names start with s?", "df.columns.str.startswith('s').sum()"),
        ["# Q1\nsum(name[0] == 's' for name in df.columns)"],
        "right",
    ),
    "rounded-alike-elsewhere": (
        question("Which share is nearest?", NEAREST.format("abs(s - y.mean())")),
        ["round(0.54, 1)", "# Q1\n" + NEAREST.format("round(abs(s - y.mean()), 3)")],
        "right",
    ),
    "month-as-a-period": (BY_NUMBER, [DATED + "s.groupby(s.index.to_period('M')).sum().idxmax()"], "right"),
    "month-as-text": (BY_NUMBER, [DATED + "s.groupby(s.index.strftime('%Y/%m')).sum().nlargest(1)"], "right"),
    "other-period": (BY_NUMBER, [DATED + "# Q1\ns.groupby(s.index.to_period('M')).sum().idxmin()"], "wrong"),
    "weekday-in-short": (WEEKDAY, [DATED + "s.groupby(s.index.strftime('%a')).mean().idxmax()"], "right"),
    "weekday-by-number": (WEEKDAY, [DATED + "s.groupby(s.index.dayofweek).mean().idxmax()"], "right"),
    "a-row-is-not-in-a-summary": (
        question("Show the shops of the greatest area.", "df.loc[df.area == df.area.max(), ['town', 'area']]"),
        ["df.describe()"],
        "missing",
    ),
    "month-by-name": (MONTH, [DATED + "s.groupby(s.index.month_name()).sum().idxmax()"], "right"),
    "month-by-number": (MONTH, [DATED + "s.groupby(s.index.month).sum().idxmax()"], "right"),
    "other-month": (MONTH, [DATED + "s.groupby(s.index.month).sum().idxmin()"], "wrong"),
    "in-thousands": (SPREAD, ["print(f'{df.rent.std() / 1000:.4f} thousand')"], "right"),
    "the-top-with-its-values": (FIVE, ["# Q1\ndf[:50].set_index('name').sales.nlargest(5)"], "right"),
    "the-other-end": (FIVE, ["# Q1\ndf[:50].set_index('name').sales.nsmallest(5)"], "wrong"),
    "ids-of-the-top": (TOP, ["print(df.sort_values('sales', ascending=False).id[:3].tolist())"], "right"),
    "labels-of-the-top": (TOP, ["df.groupby('id').sales.sum().nlargest(3).index.tolist()"], "right"),
    "all-in-order": (TOP, ["df.groupby('id').sales.sum().sort_values(ascending=False)"], "right"),
    "other-top": (TOP, ["# Q1\ndf.groupby('id').sales.sum().nsmallest(3).index.tolist()"], "wrong"),
    "other-labels": (MEANS, ["df.groupby('town').area.mean().set_axis(['north', 'south', 'east'])"], "wrong"),
    "other-ddof": (SPREAD, ["np.std(df.rent.values)"], "right"),
    "variance": (SPREAD, ["df.rent.var()"], "wrong"),
    "csv-module": (
        NO_STAFF,
        [BY_HAND.format("list(csv.DictReader(f))", "r['staff'] == '1'"), ALSO_TYPED],
        "right",
    ),
    "lines-of-a-file": (
        NO_STAFF,
        [BY_HAND.format("[s.split(',') for s in f]", "r[4] == '1'"), ALSO_TYPED],
        "right",
    ),
    "counted-in-another-column": (NO_STAFF, ["df.rent.where(df.staff > 1).isna().sum()"], "right"),
    "loop": (MEANS, ["for t in set(df.town):\n    print(t, f'{df.area[df.town == t].mean():.2f}')"], "right"),
    "transposed": (MEANS, ["df.pivot_table('area', columns='town').round(1)"], "right"),
    "larger-table": (MEANS, ["df.groupby('town').describe()['area']"], "right"),
    "dictionary": (MEANS, ["print({t: np.mean(g.area) for t, g in df.groupby('town')})"], "right"),
    "in-main": (MEANS, ["def main():\n    display(df.groupby('town')[['area']].agg('mean'))\nmain()"], "right"),
    "as-bars": (MEANS, ["df.groupby('town').area.mean().plot.bar();"], "right"),
    "median": (MEANS, ["# Q1\ndf.groupby('town').area.median()"], "wrong"),
    "typed-table": (MEANS, [f"print({AREAS})"], "typed"),
    "never-shown": (MEANS, ["means = df.groupby('town').area.mean()"], "missing"),
    "only-a-look": (MEANS, ["df.head()"], "missing"),
    "per-cent": (SHARE, ["print(f'{len(df[df.closed == 1]) / len(df):.1%}')"], "right"),
    "beside-the-other-share": (SHARE, ["y.value_counts(normalize=True)"], "right"),
    "counted-by-hand": (SHARE, ["n = 0\nfor c in y:\n    if c:\n        n += 1\nprint(n / 240)"], "right"),
    "typed-through-a-variable": (SHARE, [f"# Q1\ns = {shops().closed.mean():.4f}\nprint(round(s, 3))"], "typed"),
    "count": (COUNT, ["len(set(df['town']))"], "right"),
    "listed-to-count": (COUNT, ["df.town.unique()"], "right"),
    "typed-count": (COUNT, ["# Q1\nprint(3)"], "typed"),
    "stray-count": (COUNT, ["df.head(30)", "df.describe()"], "missing"),
    "name-in-a-sentence": (LARGEST, ["print(f\"{df.sort_values('area').name.iloc[-1]} is the largest\")"], "right"),
    "name-in-a-row": (LARGEST, ["df.nlargest(1, 'area')"], "right"),
    "typed-name": (LARGEST, [f"print({NAME!r})"], "typed"),
    "smallest": (LARGEST, ["# Q1\ndf.name[df.area.idxmin()]"], "wrong"),
    "picked": (BEST, ["m = {t: g.sales.mean() for t, g in df.groupby('town')}\nprint(max(m, key=m.get))"], "right"),
    "read-off": (BEST, ["df.groupby('town').sales.mean()"], "right"),
    "other-conclusion": (BEST, ["# Q1\nm = df.groupby('town').sales.mean()\nprint(m)\nprint(m.idxmin())"], "wrong"),
    "typed-choice": (BEST, [f"# Q1\nprint({TOWN!r})"], "typed"),
    "only-the-top": (COMMONEST, ["print(df.town.mode()[0])"], "right"),
    "sorted": (SORTED, ["df.query('area > 120').sort_values(by=['rent'])[['name', 'area', 'rent']]"], "right"),
    "unsorted": (SORTED, ["# Q1\ndf[df.area > 120].sort_values('rent', ascending=False).head(3)"], "wrong"),
    "unrounded": (ROUNDED, ["print(f'{df.staff.mean():.2f}')"], "right"),
    "types": (TYPES, ["print(df.dtypes)"], "right"),
}


@pytest.mark.parametrize("name", CASES)
def test_an_answer(graded, name):
    solution, cells, expected = CASES[name]
    assert outcome(graded(solution, cells)) == expected


def test_a_short_answer_that_is_there_by_coincidence_does_not_follow_the_data(graded):
    count = int((shops().staff == 1).sum())
    solution = question("How many shops have one employee?", "(df.staff == 1).sum()")
    assert outcome(graded(solution, ["len([n for n in df.staff if n < 2])"])) == "right"
    assert outcome(graded(solution, [f"len(df.staff.head({count}))"])) == "missing"


def test_the_report_has_the_students_value_and_the_line_to_change(graded):
    solution = question("Show how many shops have no more than 3 staff.", "(df.staff <= 3).sum()")
    result = graded(solution, ["x = 1", "# Q1\nn = (df.staff <= 3).sum()\nprint('shops:', n - 1)"])
    found = finding(result, "answer-wrong")
    assert (found.cell, found.line, "off by one" in found.message) == (3, "print('shops:', n - 1)", True)
    assert [(one.cell, one.value) for one in result.criteria[0].answers] == [
        (3, f"shops: {(shops().staff <= 3).sum() - 1}")
    ]


def test_each_part_has_its_share_and_a_step_towards_a_number_has_none(graded):
    both = question("Show the mean area and rent.", "print(df.area.mean())\nprint(df.rent.mean())")
    assert points(graded(both, ["df.rent.mean()"])) == {"q1": 5}
    working = question("Sum the means.", "m = df.groupby('town').area.mean()\nm", "m.sum()")
    assert points(graded(working, ["sum(g.area.mean() for _, g in df.groupby('town'))"])) == {"q1": 10}


def test_a_question_that_shows_nothing_asks_for_the_table_that_it_makes(graded):
    solution = question("Add the rent for each square metre.", "df['unit'] = df.rent / df.area")
    assert outcome(graded(solution, ["per = df.rent.values / df.area.values"])) == "right"
    assert outcome(graded(solution, ["# Q1\ndf['unit'] = df.area / df.rent"])) == "wrong"


def test_the_graders_own_failure_leaves_the_points_pending(graded):
    lacking = Saved("# Q1\nother = pd.read_csv('my-own-copy.parquet')\nother.area.mean()")
    result = graded(SHARE, [lacking])
    assert (result.score, result.pending) == (0, 10)


def test_an_error_of_the_students_is_named_as_the_cause(graded):
    result = graded(SHARE, [Saved("# Q1\nprint(df.Closed.mean())", error="AttributeError")])
    assert (outcome(result), finding(result, "answer-missing").line) == ("missing", "print(df.Closed.mean())")


def test_what_the_solution_draws_unseeded_is_not_required_as_it_is(graded):
    solution = question("Show the mean rent of 50 shops at random.", "df.sample(50).rent.mean()")
    assert outcome(graded(solution, ["df.sample(50, random_state=9).rent.mean()"])) == "right"


def test_a_table_without_an_extension_stands_in_for_the_students_own(cli):
    shops().to_csv("Shop Sales", index=False)
    mean = "import pandas as pd\npd.read_csv({!r}).rent.mean()"
    write(Path("solution.ipynb"), question("Show the mean rent.", mean.format("Shop Sales")))
    write(Path("class/a1.ipynb"), [mean.format("Shop Sales.csv")])
    cli("new", "task", "--reference", "solution.ipynb", "--data", "Shop Sales")
    cli("grade", "class", "--rubric", "task")
    assert ClassResults.load(Path("grading")).students[0].score == 10


def test_a_saved_output_that_the_rerun_repeats_is_not_called_another_result(graded):
    solution = question("Sort the first shops by falling rent.", "df[:8].sort_values('rent', ascending=False)")
    saved = Saved("# Q1\ndf[:8].sort_values('rent')", text=shops()[:8].sort_values("rent").to_string())
    assert "saved output" not in finding(graded(solution, [saved]), "answer-unchecked").message
