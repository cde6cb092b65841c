import itertools

import pytest

from grader.authoring.new_rubric import Choices, write_rubric
from tests.notebooks import write
from tests.questions.course import START, shops


@pytest.fixture(scope="session")
def rubric_from(executor, tmp_path_factory):
    """Writes the rubric for a solution once, as `grader new` does."""
    root, folders, written = tmp_path_factory.mktemp("rubrics"), itertools.count(), {}
    shops().to_csv(root / "shops.csv", index=False)

    def rubric(cells, *free, start=(START,)):
        if (key := repr((cells, free, start))) not in written:
            folder = root / str(next(folders))
            solution = write(folder / "solution.ipynb", [*start, *cells])
            choices = Choices([root / "shops.csv"], free, {})
            written[key] = write_rubric(folder / "task", solution, choices, executor, lambda step: None)[0]
        return written[key]

    return rubric


@pytest.fixture
def graded(rubric_from, grade):
    """Grades cells, which follow the usual start, by the rubric for a solution."""
    return lambda solution, cells, *free: grade([START, *cells], rubric_from(solution, *free))
