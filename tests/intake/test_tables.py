"""A file that is read a block at a time must come out as the `csv` module reads it whole."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import sheets
from grader.errors import UsageError
from grader.intake import shared_files, tables
from grader.intake.tables import Table, read_data, read_table, rows_of
from grader.storage import digest_of
from grader.text import as_number

NUMBERS = st.sampled_from(["1", "01", "-2.50", " 3 ", "1e3", "0.1234567890123456789"])
ODD = st.sampled_from(["", " ", "NA", "nan", "inf", "1_0", "１５", "0x1", "#", "男", "a,b", 'a"b', "a\nb", "a\r\n"])
ROWS = st.lists(
    st.one_of(
        *[st.lists(NUMBERS, min_size=3, max_size=3)] * 3,
        st.tuples(NUMBERS, NUMBERS, ODD),
        st.lists(NUMBERS | ODD, max_size=5),
    ),
    max_size=30,
)


@pytest.fixture(autouse=True)
def _nothing_remembered():
    yield
    tables.table_of.cache_clear()
    rows_of.cache_clear()


@settings(max_examples=400)
@given(ROWS, st.sampled_from([1, 12, 40, 1000]), st.sampled_from(["\n", "\r\n", "\r"]), st.booleans(), st.booleans())
def test_blocks_give_what_the_whole_file_does(rows, block_bytes, ending, ends_its_last_line, is_quoted):
    text = io.StringIO()
    quoting = csv.QUOTE_ALL if is_quoted else csv.QUOTE_MINIMAL
    csv.writer(text, lineterminator=ending, quoting=quoting).writerows([["a", "b", "c"], *rows])
    content = text.getvalue().removesuffix("" if ends_its_last_line else ending).encode()
    whole = sheets.parse_sheets(content, "")[0].rows
    expected = [[cell.strip() for cell in row] for row in whole if any(map(str.strip, row))]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tables, "_BLOCK_BYTES", block_bytes)
        table = Table(content)
        assert list(table.uneven_rows()) == expected
        assert table[::-1] == [(*row, "", "")[:3] for row in expected[::-1]]
        assert table.digest() == digest_of([[cell.strip() for cell in row] for row in whole if any(row)])
        assert len(table.columns) == max(map(len, expected))
        for at, column in enumerate(table.columns):
            cells = [row[at] if at < len(row) else "" for row in expected]
            assert column.cells == cells
            np.testing.assert_array_equal(column.numbers, np.array(list(map(as_number, cells)), float))
            assert list(column.words.elements()) == sorted(
                (cell for cell in cells if as_number(cell) is None), key=cells.index
            )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize("delimiter", ",;\t ")
def test_encodings_and_delimiters(encoding, delimiter):
    content = "性別,年齢\n男,20\n女,31\n".replace(",", delimiter).encode(encoding)
    assert list(rows_of(content)) == [("性別", "年齢"), ("男", "20"), ("女", "31")]


@pytest.mark.parametrize("content", [b"", b'a,b\n"1,2\n', b"PK\x03\x04 and no more"])
def test_a_file_that_is_no_table_has_no_rows(content):
    assert not rows_of(content)


@pytest.fixture
def path(tmp_path):
    pd.DataFrame(np.arange(300).reshape(100, 3)).add_prefix("x").to_csv(tmp_path / "data.csv", index=False)
    return tmp_path / "data.csv"


@pytest.mark.parametrize("line", ['"1,2', '"1"0,2'])
def test_a_stray_quotation_mark_is_named(path, monkeypatch, line):
    monkeypatch.setattr(tables, "_BLOCK_BYTES", 50)
    path.write_text(f"{path.read_text()}{line},3\n")
    with pytest.raises(UsageError, match=r"data\.csv is not valid CSV"):
        read_table(path)


def test_a_file_that_is_too_large_is_refused_unread(path, monkeypatch):
    with path.open("r+b") as file:
        file.truncate(500 * 2**20 + 1)
    monkeypatch.delattr(tables, "read_data")
    with pytest.raises(UsageError, match=r"data\.csv is larger than 500 MB"):
        read_table(path)


def test_too_many_values_are_refused_after_the_first_block(path, monkeypatch):
    monkeypatch.setattr(tables, "MOST_VALUES", 299)
    monkeypatch.setattr(tables, "_BLOCK_BYTES", 50)
    monkeypatch.delattr(Table, "_loaded")
    with pytest.raises(UsageError, match=r"data\.csv has more than 299 values.* 3 columns, that is 99 rows"):
        read_table(path)
    assert not rows_of(path.read_bytes())


def test_a_table_at_the_limit_is_read(path, monkeypatch):
    monkeypatch.setattr(tables, "MOST_VALUES", 300)
    assert len(read_table(path)) == 101


def test_one_very_wide_row_counts_for_every_row(path, monkeypatch):
    monkeypatch.setattr(tables, "MOST_VALUES", 1000)
    path.write_text(path.read_text() + "1," * 50)
    with pytest.raises(UsageError, match="more than 1,000 values"):
        read_table(path)


@pytest.mark.parametrize(("limit", "value", "cause"), [("MOST_ROWS", 50, "50 rows or more"), ("LARGEST_MB", 0, "0 MB")])
def test_a_workbook_is_refused_rather_than_cut_short(path, monkeypatch, limit, value, cause):
    pd.read_csv(path).to_excel(path.with_suffix(".xlsx"), index=False)
    monkeypatch.setattr(sheets, limit, value)
    with pytest.raises(UsageError, match=rf"data\.xlsx .*{cause}.* Save it as CSV"):
        read_table(path.with_suffix(".xlsx"))


def test_a_roster_keeps_its_lower_limit(path):
    with path.open("r+b") as file:
        file.truncate(50 * 2**20 + 1)
    with pytest.raises(UsageError, match="larger than 50 MB"):
        sheets.read_sheets(path)


def test_too_many_megabytes_of_files_name_the_largest(path):
    with path.with_name("huge.bin").open("wb") as file:
        file.truncate(1000 * 2**20)
    with pytest.raises(UsageError, match=r"more than 1,000 MB, and huge\.bin is the largest"):
        shared_files.read_shared_files([path, path.with_name("huge.bin")])


def test_a_large_file_is_in_memory_once_until_it_changes(path, monkeypatch):
    monkeypatch.setattr(tables, "_BLOCK_BYTES", 50)
    first = read_data(path)
    assert read_data(path) is first
    path.write_bytes(first.replace(b"299", b"300"))
    assert read_data(path) == path.read_bytes()
