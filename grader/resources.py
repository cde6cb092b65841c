"""What ships with the grader. Rubrics and the action lie inside an installed package, or beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
_HOME = PACKAGE if (PACKAGE / "rubrics").is_dir() else PACKAGE.parent

LANGUAGES = ("ja", "en")
RUBRICS = _HOME / "rubrics"
DEFAULT_RUBRIC = RUBRICS / "DEFAULT"
"""A file that holds the default rubric's name."""
INSTRUCTORS_LIBRARIES = RUBRICS / "LIBRARIES"
"""Only in a kit: the versions that it was built with, as JSON."""
ACTION = _HOME / "action.yml"
