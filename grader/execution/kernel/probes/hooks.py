"""Wraps library functions so that the probe sees the notebook's calls and never changes their outcome."""

import contextlib
import functools
import importlib.util
import inspect
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType
from typing import Any

from grader.execution.kernel import compat

Observer = Callable[[dict[str, Any], Any], None]
"""Takes the call's arguments by name, and its result."""

# What these do with models is their own business: a forest's trees, cross-validation folds.
_INNER_WORK = (
    "sklearn.calibration", "sklearn.ensemble", "sklearn.feature_selection", "sklearn.impute", "sklearn.inspection",
    "sklearn.multiclass", "sklearn.multioutput", "sklearn.semi_supervised", *compat.INNER_WORK,
)  # fmt: skip


class _Depth(threading.local):
    value = 0


_depth = _Depth()


def _is_inner_work() -> bool:
    frame: FrameType | None = sys._getframe(2)
    while frame:
        if frame.f_globals.get("__name__", "").startswith(_INNER_WORK):
            return True
        frame = frame.f_back
    return False


def observed(function: Any, observer: Observer, *, hides_inner_calls: bool = True) -> Any:
    @functools.wraps(function)
    def wrapper(*args: Any, **options: Any) -> Any:
        if _depth.value or _is_inner_work():
            return function(*args, **options)
        _depth.value = int(hides_inner_calls)
        try:
            result = function(*args, **options)
            _depth.value = 1
            guarded(function.__qualname__, lambda: observer(arguments_by_name(function, args, options), result))
        finally:
            _depth.value = 0
        return result

    wrapper.is_observed = True  # type: ignore[attr-defined]
    return wrapper


_signature = functools.cache(inspect.signature)
on_probe_failure: list[Callable[[str], None]] = []
"""Told the name of the function whose call went unrecorded."""


def arguments_by_name(function: Any, args: tuple[Any, ...], options: dict[str, Any]) -> dict[str, Any]:
    arguments = _signature(function).bind(*args, **options)
    arguments.apply_defaults()
    return arguments.arguments


@contextlib.contextmanager
def unobserved() -> Iterator[None]:
    """For the probe's own calls of the library."""
    outside, _depth.value = _depth.value, 1
    try:
        yield
    finally:
        _depth.value = outside


def guarded(function_name: str, record: Callable[[], None]) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):
            record()
    except Exception:  # The probe's own failure must not become the student's.
        for report in on_probe_failure:
            report(function_name)


def replace_everywhere(function: Any, replacement: Any) -> None:
    """Replace a function in each module of its package that imported it by name."""
    package, own_name = function.__module__.partition(".")[0], function.__name__
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == package and vars(module).get(own_name) is function:
            setattr(module, own_name, replacement)


def when_imported(name: str, change: Callable[[ModuleType], None]) -> None:
    """Changes a module now or once it is imported, so that a notebook which does not use it need not wait for it."""
    if name in sys.modules:
        change(sys.modules[name])
    else:
        sys.meta_path.insert(0, _AfterImport(name, change))


class _AfterImport(MetaPathFinder):
    def __init__(self, name: str, change: Callable[[ModuleType], None]) -> None:
        self._name, self._change, self._is_searching = name, change, False

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != self._name or self._is_searching:
            return None
        self._is_searching = True
        spec = importlib.util.find_spec(name)
        self._is_searching = False
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_change(module: ModuleType) -> None:
                execute(module)
                self._change(module)

            spec.loader.exec_module = execute_and_change  # type: ignore[method-assign]
        return spec
