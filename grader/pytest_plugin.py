"""`pytest --rubric NAME NOTEBOOK`: one test per criterion. Without the option, nothing here runs or is imported."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("grader")
    group.addoption("--rubric", metavar="NAME|PATH", help="Grade each notebook against this rubric.")
    group.addoption("--rubric-data", action="append", default=[], metavar="PATH", help="Data that notebooks may read.")
    group.addoption("--rubric-lang", choices=["ja", "en"], default="ja", help="Language of the feedback.")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if parent.config.getoption("--rubric") and file_path.suffix.casefold() == ".ipynb":
        return NotebookFile.from_parent(parent, path=file_path)
    return None


class NotebookFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from grader.api import as_paths
        from grader.errors import UsageError
        from grader.rubric.loading import load_rubric

        try:
            rubric = load_rubric(self.config.getoption("--rubric"), as_paths(self.config.getoption("--rubric-data")))
        except UsageError as error:
            raise self.CollectError(str(error)) from None
        for name, criterion in rubric.file.criteria.items():
            if criterion.points:
                yield CriterionTest.from_parent(self, name=name)

    def setup(self) -> None:
        from grader.api import grade_notebook

        rubric, data, lang = map(self.config.getoption, ("--rubric", "--rubric-data", "--rubric-lang"))
        self.result = grade_notebook(self.path, rubric=rubric, data=data, lang=lang, sandbox=None, for_student=True)


class CriterionTest(pytest.Item):
    parent: NotebookFile

    def runtest(self) -> None:
        from grader.reporting.ci import criterion_feedback, criterion_outcome, ungraded_feedback
        from grader.words import Words

        result, words = self.parent.result, Words(self.config.getoption("--rubric-lang"))
        if result.score is None:
            pytest.fail(ungraded_feedback(result, words), pytrace=False)
        criterion = next(part for part in result.criteria if part.id == self.name)
        outcome = criterion_outcome(result, criterion)
        if outcome == "skipped":
            pytest.skip(criterion_feedback(result, criterion, words))
        if outcome == "failure":
            pytest.fail(criterion_feedback(result, criterion, words), pytrace=False)

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.name
