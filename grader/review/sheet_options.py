"""Remembers the options that each uploaded sheet was last previewed with, so that Export can offer it again."""

from collections.abc import Mapping
from typing import Any
from weakref import WeakKeyDictionary

from grader.pipeline.classroom.open_gradebook import OpenGradebook
from grader.review.visit import AppState

_NAMES = ("column", "out_of", "no_feedback")
_by_assignment: WeakKeyDictionary[OpenGradebook, dict[str, dict[str, str]]] = WeakKeyDictionary()


def remember_options(app_state: AppState, key: str, arguments: Mapping[str, str]) -> None:
    known = _by_assignment.get(app_state.gradebook, {})
    kept = {other: options for other, options in known.items() if other in app_state.sheets}
    _by_assignment[app_state.gradebook] = kept | {
        key: {name: arguments[name] for name in _NAMES if arguments.get(name)}
    }


def options_of(app_state: AppState, key: str) -> dict[str, Any]:
    return _by_assignment.get(app_state.gradebook, {}).get(key, {})
