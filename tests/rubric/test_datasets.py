import numpy as np
import pytest

from grader.rubric.datasets import read_dataset
from grader.rubric.schema import DataTable

CLEAN = "kind,size,label\n" + "".join(f"{'ab'[row % 2]},{row}.5,{row % 3}\n" for row in range(12))


@pytest.fixture
def read(tmp_path):
    def dataset(text):
        (tmp_path / "data.csv").write_text(text, "utf-8")
        return read_dataset(DataTable(file="data.csv", target="label"), tmp_path / "data.csv")

    return dataset


@pytest.mark.parametrize("text", [CLEAN, f"Made-up data\n\n{CLEAN},,\n", CLEAN.replace("1.5", "１．５")])
def test_tables_as_people_save_them(read, text):
    kind, size = read(text).attributes
    assert ([level.name for level in kind.levels], size.values.tolist()) == (
        ["a", "b"],
        [row + 0.5 for row in range(12)],
    )


def test_a_gap(read):
    assert np.isnan(read(CLEAN.replace("0.5", "n/a", 1)).attributes[1].values[0])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("3.5", "about 3"), "'size' holds numbers, but .*about 3"),
        (CLEAN.replace(",", ";").replace(".", ","), "'size' holds numbers, but .*0,5"),
        (CLEAN.replace("a,0", "A,0"), "both 'A' and 'a'"),
        (CLEAN + "a,1,\n", "one in every row"),
    ],
)
def test_a_slip_in_the_table_is_named(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


@pytest.mark.parametrize("typed", ["(68)", "", "68 kg", "inf"])
def test_a_target_that_is_no_number_is_named_with_its_row(tmp_path, typed):
    (tmp_path / "data.csv").write_text(f"x,y\n1,5\n2,{typed}\n3,7\n")
    with pytest.raises(ValueError, match="row 2 of the data") as raised:
        read_dataset(DataTable(file="data.csv", target="y"), tmp_path / "data.csv", "regression")
    assert repr(typed) in str(raised.value)


def described(tmp_path, text, **keys):
    (tmp_path / "data.csv").write_text(text, "utf-8")
    return read_dataset(DataTable(file="data.csv", target="label", **keys), tmp_path / "data.csv")


def test_listed_marks_are_gaps(tmp_path):
    text = CLEAN.replace("3.5", "?").replace("4.5", "999.0") + "a,1,\n"
    dataset = described(tmp_path, text, columns={"size": {"gaps": ["?", 999]}, "label": {"gaps": [""]}})
    assert (np.flatnonzero(np.isnan(dataset.attributes[1].values)).tolist(), dataset.size) == ([3, 4], 12)


@pytest.mark.parametrize("keys", [{"thresholds": [1]}, {"classes": {"no": [0], "yes": [1, 2]}}])
def test_classes_are_made_from_the_targets_values(tmp_path, keys):
    assert described(tmp_path, CLEAN, **keys).classes.tolist() == [0, 1, 1] * 4


def test_a_value_in_no_class_is_named(tmp_path):
    with pytest.raises(ValueError, match="'2' must be in exactly one class"):
        described(tmp_path, CLEAN, classes={"no": [0], "yes": [1]})
