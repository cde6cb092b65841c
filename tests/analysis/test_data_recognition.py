"""Data recognition on plain arrays, with no notebook involved."""

import numpy as np
import pytest

from grader.analysis.checks.data.columns import check_data, check_target
from grader.analysis.datasets.matching import match
from grader.analysis.models import Model
from grader.analysis.task import Task
from grader.evidence import Fit, Table
from grader.rubric.loading import load_rubric

TASK = load_rubric("chapter11").task
DATA = TASK.dataset
NAMES = ["階級", "性別", "年齢", "乗船料金"]
X = np.column_stack([attribute.values for attribute in DATA.attributes])
Y = DATA.classes
SHUFFLED = np.random.default_rng(0).permutation(DATA.size)


def recognised(columns, labels, hints=(), dataset=DATA):
    table = Table(cell=1, id=1, columns=np.asarray(columns, float).T.tolist())
    return match(table, [str(label) for label in labels], hints, dataset)


def names(found):
    return [encoding and encoding.attribute.name for encoding in found.encodings]


def observed(found):
    table = Table(cell=1, id=1, columns=found.X.T.tolist())
    fit = Fit(cell=1, id=2, estimator="Any", table=1, labels=[str(known) for known in found.dataset.classes])
    model = Model(fit, table, found)
    observations = [check_target(model), *check_data(model, Task(found.dataset))]
    return [observation for observation in observations if observation and not observation.free]


def mistakes(found):
    return [observation.code for observation in observed(found)]


@pytest.mark.parametrize(
    "encode",
    [
        pytest.param(lambda X: X, id="as-given"),
        pytest.param(lambda X: (X - X.mean(axis=0)) / X.std(axis=0), id="standardised"),
        pytest.param(lambda X: -X, id="negated"),
        pytest.param(np.log1p, id="logarithm"),
        pytest.param(np.round, id="rounded"),
    ],
)
def test_columns_are_recognised_in_any_encoding(encode):
    found = recognised(encode(X), Y)
    assert (names(found), found.rows.tolist(), mistakes(found)) == (NAMES, list(range(20)), [])


def test_the_order_of_columns_and_the_words_for_classes_do_not_matter():
    found = recognised(X[:, ::-1], np.where(Y, "alive", "dead"))
    assert (names(found), found.labelling.classes) == (NAMES[::-1], {"dead": 0, "alive": 1})


def test_dummy_columns_belong_to_their_attribute():
    dummies = X[:, :1] == [1, 2, 3]
    assert names(recognised(np.column_stack([dummies, X[:, 1:]]), Y)) == ["階級", "階級", *NAMES]


@pytest.mark.parametrize("count", [20, 14])
@pytest.mark.parametrize("has_an_index", [True, False])
def test_shuffled_rows_are_traced(count, has_an_index):
    rows = SHUFFLED[:count]
    found = recognised(X[rows], Y[rows], [rows.tolist()] if has_an_index else [])
    assert (found.rows.tolist(), found.was_searched) == (rows.tolist(), not has_an_index)


def test_held_out_rows_are_located_in_the_training_rows_encoding():
    fitted, held_out = SHUFFLED[:14], SHUFFLED[14:]
    found = recognised(X[fitted] * 10, Y[fitted], [fitted.tolist()])
    assert found.locate(X[held_out] * 10, []).tolist() == held_out.tolist()


def test_a_mistyped_value_is_found_in_its_row():
    slipped = X.copy()
    slipped[3, 2] *= 10
    [observation] = observed(recognised(slipped, Y))
    assert (observation.code, observation.details["row"]) == ("data-altered", "3")


@pytest.mark.parametrize(
    ("columns", "labels", "code"),
    [
        pytest.param(np.column_stack([X, 1 - Y]), Y, "target-leak", id="leak"),
        pytest.param(X, Y[SHUFFLED], "labels-misaligned", id="misaligned"),
        pytest.param(X[:, 1:], X[:, 0].astype(int), "wrong-target", id="another-target"),
        pytest.param(X[:, [0, 2, 3]], Y, "missing-feature", id="without-a-required-attribute"),
    ],
)
def test_mistakes_in_the_data(columns, labels, code):
    assert mistakes(recognised(columns, labels)) == [code]


def test_other_data_is_not_taken_for_the_assignments():
    random = np.random.default_rng(0)
    assert recognised(random.normal(size=(20, 4)), random.integers(0, 2, 20)) is None
    assert recognised(X, Y, dataset=TASK.lecture) is None
