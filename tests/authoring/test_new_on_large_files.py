"""What keeps `new` and `check` quick on a large file. The tables are made up."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from grader.analysis.datasets.copies import as_in
from grader.authoring import data_search
from grader.execution.job import TABLE_VALUES, Job
from grader.intake import tables
from grader.rubric.datasets import read_dataset
from grader.rubric.schema import DataTable
from tests.authoring.test_new import checked
from tests.authoring.test_new_for_any_model import IMPORTS, SPLIT
from tests.authoring.test_new_on_messy_data import FIT, READ, XY, homes, made, refusal


@pytest.fixture(autouse=True)
def _nothing_remembered(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    tables.table_of.cache_clear()


def test_a_table_past_the_limit_is_refused_before_the_solution_runs(cli, monkeypatch):
    monkeypatch.setattr(tables, "MOST_VALUES", 500)
    homes().to_csv("homes.csv", index=False)
    assert "homes.csv has more than 500 values" in refusal(cli, [READ, XY, SPLIT, FIT], "--data", "homes.csv")
    assert not cli.jobs


def test_a_rubrics_table_past_the_limit_is_refused(cli, monkeypatch):
    made(cli, homes(), [READ, XY, SPLIT, FIT])
    monkeypatch.setattr(tables, "LARGEST_TABLE_MB", 0)
    outcome = cli("check", "mine/solution.ipynb", "--rubric", "task")
    assert (outcome.status, "homes.csv is larger than 0 MB" in outcome.err) == (2, True)


def test_the_first_check_does_not_run_the_solution_again(cli):
    made(cli, homes(), [READ, XY, SPLIT, FIT])
    assert checked(cli, "task", [IMPORTS, READ, XY, SPLIT.replace("=0", "=7"), FIT]) == (100, [])
    assert len(cli.jobs) == 1


@pytest.mark.parametrize(("target", "fit"), [("moved", FIT), ("rent", "KernelRidge().fit(A, a)")])
def test_the_target_is_tried_before_columns_that_only_have_its_counts(cli, monkeypatch, target, fit):
    table, tried, match = homes(), [], data_search._match
    others = {f"other{at}": np.roll(table[target], at) for at in range(1, 6)}
    others = {name: values + 0.01 if target == "rent" else values for name, values in others.items()}
    monkeypatch.setattr(data_search, "_match", lambda *given: tried.append(given[1].target) or match(*given))
    made(cli, table.assign(**others), [READ, f"X, y = df[['age', 'kids']], df.{target}", SPLIT, fit])
    assert tried == [target]


@pytest.mark.parametrize(("options", "frames"), [("", 0), (", header=None", 1)])
def test_a_large_file_is_sent_back_only_if_pandas_was_told_its_format(executor, options, frames):
    files = {"large.csv": b"1,2,3,4,5\n" * (TABLE_VALUES // 5 + 2)}
    job = Job([(1, f"import pandas as pd\ndf = pd.read_csv('large.csv'{options})")], files=files, surveys_data=True)
    assert len(executor.run(job).frames) == frames


def test_a_jobs_files_travel_as_they_are_and_its_key_has_their_digests():
    job, stream = Job([(1, "1")], files={"b": b"\n\x00\xff" * 1000, "a": b""}), io.BytesIO()
    job.write(stream)
    assert Job.read(io.BytesIO(stream.getvalue())) == job
    assert len(job.to_json()) < 1000
    assert job.to_json() != Job(job.cells, files=job.files | {"b": b"\n\x00\xfe" * 1000}).to_json()


def test_a_copy_of_a_long_table_is_followed_in_every_row(tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(5000, 4)).round(4)).add_prefix("x")
    table = table.assign(rare=table.index == 7, rarer=table.index == 11, label=random.choice(["no", "yes"], 5000))
    table.astype({"rare": int, "rarer": int}).to_csv(path := Path(tmp_path, "data.csv"), index=False)
    dataset = read_dataset(DataTable(file=path, target="label"), path)
    table = pd.read_csv(path)
    table.loc[[3, 4001], "x2"] = 9
    copy = as_in(dataset, table.iloc[::-1, ::-1].to_csv(index=False).encode())
    assert [attribute.values.tolist() for attribute in copy.attributes] == table.iloc[:, :-1].T.to_numpy().tolist()
