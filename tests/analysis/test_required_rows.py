"""What a rubric can require of the rows: whether some are held out, how many, shuffled, and how many are fitted on."""

import pytest

from grader.errors import UsageError
from grader.rubric.loading import load_rubric
from tests.notebooks import CORRECT, DRAW, FIT, NEW_TREE, PREPARE, SPLIT, START, charged, finding

FIT_TRAIN = f"t = {NEW_TREE}.fit(X_train, y_train)"
VALIDATION = "X_train, X_val, y_train, y_val = train_test_split(X_train, y_train, test_size=4, random_state=0)"
SHUFFLED = [*START, PREPARE, SPLIT, FIT_TRAIN, DRAW, "t.score(X_test, y_test)"]
IN_ORDER = [*START, PREPARE, SPLIT.replace("random_state=3", "shuffle=False"), FIT_TRAIN, DRAW]
SLICED = [*START, PREPARE, "X_train, y_train = X[:15], y[:15]", FIT_TRAIN, DRAW]
SAMPLED = [
    *START,
    PREPARE,
    "X_train = X.sample(14, random_state=0).sort_index()\ny_train = y[X_train.index]",
    FIT_TRAIN,
    DRAW,
]
OUTLIER_FIRST = [*START, "df = df[df['乗船料金'] < 70]", PREPARE, SPLIT.replace("0.3", "6"), FIT_TRAIN, DRAW]


@pytest.fixture
def requiring(tmp_path):
    def write(keys):
        path = tmp_path / "rubric.toml"
        path.write_text(f'format = 1\nextends = "chapter11"\n[requires]\n{keys}', "utf-8")
        return path

    return write


@pytest.mark.parametrize(
    ("keys", "cells"),
    [
        ("held_out = true", SHUFFLED),
        ("held_out = true", [*SHUFFLED, FIT, DRAW]),
        ("held_out = true", [*CORRECT, "cross_val_score(t, X, y)"]),
        ('held_out_rows = "30%"\nshuffled = true', [*SHUFFLED[:4], VALIDATION, *SHUFFLED[4:]]),
        ("held_out_rows = 6\nshuffled = false", [*IN_ORDER[:4], VALIDATION, *IN_ORDER[4:]]),
        ("held_out_rows = 6", [*SHUFFLED[:6], "[t.predict(X_test.iloc[[row]]) for row in range(6)]", FIT, DRAW]),
        ("held_out = false", CORRECT),
        ('held_out_rows = "30%"\nshuffled = true', SHUFFLED),
        ("held_out_rows = 6\nshuffled = true", SAMPLED),
        ("held_out_rows = 6", OUTLIER_FIRST),
        ("held_out_rows = 0.25\nshuffled = false", SLICED),
        ("held_out_rows = 15", [*START, PREPARE, SPLIT.replace("0.3", "15"), FIT_TRAIN, DRAW]),
        ("min_rows = 14", SHUFFLED),
    ],
)
def test_a_requirement_can_be_met_in_any_way(grade, requiring, keys, cells):
    assert grade(cells, rubric=requiring(keys)).score == 100


@pytest.mark.parametrize(
    ("keys", "cells", "code", "cell", "words"),
    [
        ("held_out = true", CORRECT, "wrong-split", 4, "fitted on all of them"),
        ("held_out = false", SHUFFLED, "wrong-split", 4, "but 6 are kept back"),
        ("held_out = false", SLICED, "wrong-split", 4, "but 5 are kept back"),
        ('held_out_rows = "20%"', SHUFFLED, "wrong-split", 4, "asks for 4 rows"),
        ("shuffled = true", IN_ORDER, "wrong-split", 4, "taken in order"),
        ("shuffled = true", SLICED, "wrong-split", 4, "taken in order"),
        ("shuffled = false", SHUFFLED, "wrong-split", 4, "they are shuffled"),
        ("shuffled = true", [*START, "df = df.sort_values('乗船料金')", *SLICED[2:]], "wrong-split", 5, "in order"),
        ("held_out_rows = 6", [cell.replace("0.3", "0.7") for cell in SHUFFLED], "wrong-split", 4, "changed places"),
        (
            "held_out_rows = 6",
            [cell.replace("(X_train, y_train)", "(X, y)") for cell in SHUFFLED],
            "test-rows-seen",
            5,
            "very rows",
        ),
        ("min_rows = 15", SHUFFLED, "too-few-rows", 4, "At least 15"),
    ],
)
def test_a_requirement_that_is_not_met_is_named(grade, requiring, keys, cells, code, cell, words):
    result = grade(cells, rubric=requiring(keys))
    assert (charged(result), finding(result, code).cell) == ([code], cell)
    assert words in finding(result, code).message


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("held_out = false\nshuffled = true", "cannot go with"),
        ('held_out_rows = "a third"', "a number of rows"),
        ("held_out_rows = 0", "a number of rows"),
        ("held_out_rows = 30", "only 0 are left"),
        ("held_out_rows = 6\nmin_rows = 15", "only 14 are left"),
        ('held_out = "no"', "requires.held_out"),
        ("held_out = false\n[criteria.data.deduct]\nwrong-split = false", "what wrong-split costs"),
    ],
)
def test_a_requirement_that_makes_no_sense_is_refused(requiring, keys, words):
    with pytest.raises(UsageError, match=words):
        load_rubric(requiring(keys))
