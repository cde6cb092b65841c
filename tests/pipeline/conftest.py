import json
from pathlib import Path

import pytest


@pytest.fixture
def grade_class(cli):
    """Grades into ./grading, in English, and returns results.json's students by id."""

    def run(*arguments):
        outcome = cli("grade", "--lang", "en", *(arguments or ["class"]))
        assert outcome.status == 0, outcome.err
        run.printed = outcome.out
        run.results = json.loads(Path("grading/results.json").read_text("utf-8"))
        return {student["student"]: student for student in run.results["students"]}

    return run
