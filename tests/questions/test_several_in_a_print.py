"""Each result in a solution's `print` is an answer of its own, which the question may or may not ask for."""

from pathlib import Path

import pytest

from tests.notebooks import charged, markdown, write
from tests.questions.course import LOGISTIC, SPLIT, START, outcome, points, question, shops

SCORES = "train, test = model.score(A, a), model.score(B, b)"
WAYS = [
    "print('train', train, 'test', test)",
    "print(f'test {test:.3f}, train {train:.3f}')",
    "print('train %.3f test %.3f' % (train, test))",
    "print('train {} test {}'.format(train, test))",
    "print(\n    train,\n    test,\n)",
    "test, train",
]


@pytest.mark.parametrize("shown", WAYS)
def test_only_the_value_that_is_asked_for_is_required(graded, shown):
    solution = question("Split into training and test rows. Show the test accuracy.", SPLIT, LOGISTIC, SCORES, shown)
    assert outcome(graded(solution, [SPLIT, LOGISTIC, "model.score(B, b)"])) == "right"
    assert outcome(graded(solution, [SPLIT, LOGISTIC, "model.score(A, a)"])) == "wrong"


def test_the_same_holds_without_questions(graded):
    text = markdown("データを訓練用とテスト用に分け、ロジスティック回帰のテストデータでの正解率を表示しなさい。" * 3)
    assert graded([text, SPLIT, LOGISTIC, SCORES, WAYS[0]], [SPLIT, LOGISTIC, "model.score(B, b)"]).score == 100


def test_each_value_that_is_asked_for_has_its_share(graded):
    solution = question("Show the mean area and the median sales.", "print(df.area.mean(), df.sales.median())")
    assert points(graded(solution, ["df.area.mean()"])) == {"q1": 5}


MODELS = "models = {{{!r}: svm.SVC(), {!r}: make_pipeline(StandardScaler(), linear_model.LogisticRegression())}}"
MEANS = "means = {name: cross_val_score(model, X, y).mean() for name, model in models.items()}"
LOOP = """\
for name, model in models.items():
    s = cross_val_score(model, X, y)
    print(name, s.round(3), '%.4f +/- %.4f' % (s.mean(), s.std()))"""


def test_a_loop_gives_a_list_for_each_value(graded):
    models = MODELS.format("svm", "logreg")
    assert (
        outcome(graded(question("Compute each model's mean accuracy.", models, LOOP), [models, MEANS, "means"]))
        == "right"
    )


@pytest.mark.parametrize(
    ("names", "pick", "expected"),
    [
        (("SVC", "ロジスティック回帰"), "max", "right"),
        (("SVC", "Logistic"), "min", "wrong"),
        ("PQ", "min", "unchecked"),
    ],
)
def test_the_best_model_may_have_another_name(graded, names, pick, expected):
    best = "best = max(means, key=means.get)\nprint(best, means[best])"
    solution = question("Print the name of the best model.", MODELS.format("svm", "logreg"), MEANS, best)
    assert outcome(graded(solution, [MODELS.format(*names), MEANS, f"# Q1\n{pick}(means, key=means.get)"])) == expected


def test_a_wrong_result_is_one_finding_with_its_unshown_working(graded):
    means = "p, q = df.area[y == 1].mean(), df.area[y == 0].mean()"
    solution = question("By how much is the mean area of closed shops smaller?", means, "print(p, q, 'gap', q - p)")
    assert outcome(graded(solution, [means, "q - p"])) == "right"
    result = graded(solution, [means, "# Q1\nq / p"])
    assert (result.score, charged(result)) == (0, ["answer-wrong"])


def test_a_file_whose_name_is_only_a_word_in_the_solution_is_not_copied(cli):
    shops().to_csv("shops.csv", index=False)
    Path("log").write_text("private")
    write(
        Path("solution.ipynb"), [START, *question("Draw a histogram of the rent.", "df.rent.hist()\nplt.yscale('log')")]
    )
    cli("new", "task", "--reference", "solution.ipynb")
    assert [len(list(Path("task").rglob(name))) for name in ("shops.csv", "log")] == [1, 0]
