"""Builds a grader from a caller's choices."""

import contextlib
import dataclasses
from collections.abc import Mapping
from typing import Any

import platformdirs

from grader.errors import UsageError
from grader.execution.executors import CachingExecutor, Executor
from grader.execution.job import Limits
from grader.intake.shared_files import find_shared_files
from grader.pipeline.notebook.grading import Grader
from grader.rubric.loading import Rubric


def with_overrides(limits: Limits, overrides: Mapping[str, float] | None) -> Limits:
    for name, value in (overrides or {}).items():
        if name not in dataclasses.asdict(limits) or not 0 < value < float("inf"):
            raise UsageError(f"{name}={value} is not a limit; give a positive {', '.join(dataclasses.asdict(limits))}.")
    changes: dict[str, Any] = dict(overrides or {})
    return dataclasses.replace(limits, **changes)


def with_solution_cache(executor: Executor) -> Executor:
    """The solutions' evidence is kept for the next check, where this user has a cache."""
    with contextlib.suppress(OSError):
        folder = platformdirs.user_cache_path("grader", ensure_exists=True) / "solutions"
        return CachingExecutor(executor, folder, keeps_failures=False)
    return executor


def build_grader(rubric: Rubric, executor: Executor, limits: Mapping[str, float] | None) -> Grader:
    """For a single notebook."""
    executor = with_solution_cache(executor)
    shared = find_shared_files(rubric.data_files, the_rubrics=rubric.named_files)
    return Grader(rubric, with_overrides(rubric.file.limits, limits), shared.read(), executor, shared.on_request)
