"""Grades free-form scikit-learn notebooks. docs/api.md describes these names."""

import os
import sys
from importlib import import_module, invalidate_caches
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.api import accept, current_results, forget, grade_class, grade_notebook, inspect_notebook
    from grader.errors import GraderError, UnreadableError, UsageError
    from grader.results import ClassResults, Finding, Inspection, Result
    from grader.rubric.custom_checks import Problem, Work
    from grader.self_check import check

__all__ = [
    "ClassResults", "Finding", "GraderError", "Inspection", "Problem", "Result", "UnreadableError", "UsageError",
    "Work", "accept", "check", "current_results", "forget", "grade_class", "grade_notebook", "inspect_notebook",
]  # fmt: skip


_installed_at = os.stat(__file__).st_mtime_ns


def _forget_an_earlier_kit() -> None:
    """A Colab session may outlast a kit. The modules of two must not be mixed."""
    global _installed_at
    if _installed_at != (now := os.stat(__file__).st_mtime_ns):
        _installed_at = now
        for module in [module for module in sys.modules if module.startswith("grader.")]:
            del sys.modules[module]
            globals().pop(module.removeprefix("grader."), None)
        invalidate_caches()


def __getattr__(name: str) -> object:
    if name == "check":
        _forget_an_earlier_kit()
    # Loaded on first use: pytest and every notebook's process import this package, and need none of these.
    for module in ("errors", "results", "api", "self_check", "rubric.custom_checks") if name in __all__ else ():
        if hasattr(home := import_module(f"grader.{module}"), name):
            return getattr(home, name)
    raise AttributeError(f"module 'grader' has no attribute {name!r}")
