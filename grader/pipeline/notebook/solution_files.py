"""Recognises a reference solution or a file of hidden labels among other files, under any name."""

import contextlib
import re
from pathlib import PurePosixPath

from grader.errors import UnreadableError
from grader.execution.filenames import name_key
from grader.intake.notebook_file import parse_notebook
from grader.intake.tables import read_data
from grader.rubric.loading import Rubric
from grader.rubric.packing import reference_files
from grader.text import decoded

_SHARE_OF_LINES = 0.9
"""The instructor's own copy may have been edited a little since the rubric was made."""
_CALLED_A_SOLUTION = re.compile(r"solution|answer|reference|解答|模範|正解", re.IGNORECASE)


class SolutionFiles:
    def __init__(self, rubric: Rubric) -> None:
        references = reference_files(rubric).items()
        self._solutions = [lines for name, content in references if (lines := _code_lines(name, content))]
        self._truths = {name_key(path.name): read_data(path) for path in rubric.truth_files}

    def include(self, name: str, content: bytes) -> bool:
        if name_key(name) in self._truths or content in self._truths.values():
            return True
        lines = _code_lines(name, content)
        return any(len(lines & solution) >= _SHARE_OF_LINES * len(solution) for solution in self._solutions)


def is_called_a_solution(name: str) -> bool:
    """For a notebook that merely lies beside another. It may be a solution that the rubric has no copy of."""
    path = PurePosixPath(name)
    return path.suffix.casefold() == ".ipynb" and bool(_CALLED_A_SOLUTION.search(path.stem))


def _code_lines(name: str, content: bytes) -> set[str]:
    code = ""
    if name.casefold().endswith(".py"):
        code = decoded(content)[0]
    elif name.casefold().endswith(".ipynb"):
        with contextlib.suppress(UnreadableError):
            code = parse_notebook(content).code
    lines = ("".join(line.split()) for line in code.splitlines())
    return {line for line in lines if line and not line.startswith(("#", "%", "!"))}
