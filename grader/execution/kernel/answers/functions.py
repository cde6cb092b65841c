"""Calls the functions that a question names, after the last cell, with arguments that the notebook has not seen."""

import ast
import contextlib
import copy
import functools
import inspect
import io
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from grader.execution.kernel.probes.hooks import unobserved
from grader.execution.kernel.shell.failures import CellTimeout
from grader.execution.kernel.shell.interpreter import NotebookShell

_SHARES = (0.8, 0.6, 0.4)
"""Of a table's rows, for each call."""
_MOST_ROWS, _MOST_EXAMPLES = 200, 4
_LONGEST_JSON = 500_000


class Functions:
    def __init__(self, shell: NotebookShell, wanted: Mapping[str, list[str]]) -> None:
        self._shell, self._wanted = shell, wanted
        self._defined: dict[str, tuple[int, Callable[..., Any]]] = {}
        self._examples: dict[str, list[list[Any]]] = defaultdict(list)
        """The arguments of the solution's own first calls."""
        if wanted:
            shell.after_statement.append(self._look_at)

    def _look_at(self, statement: ast.stmt) -> None:
        """A beginner's `rmse = rmse(y, p)` would leave nothing to call at the end."""
        for name, calls in self._wanted.items():
            function = self._shell.user_ns.get(name)
            if callable(function) and function is not self._defined.get(name, (0, None))[1]:
                if not calls and inspect.isfunction(function):
                    function = self._shell.user_ns[name] = self._watched(name, function)
                self._defined[name] = self._shell.channel.cell, function

    def _watched(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def wrapper(*args: Any, **options: Any) -> Any:
            if len(self._examples[name]) < _MOST_EXAMPLES:
                given = inspect.signature(function).bind(*args, **options)
                given.apply_defaults() if given.kwargs else None
                self._examples[name].append(copy.deepcopy(list(given.args)))
            return function(*args, **options)

        return wrapper

    def call_all(self) -> None:
        self._shell.tracer.is_on = False
        for name, (cell, function) in self._defined.items():
            if not getattr(function, "__module__", "").startswith("__main__"):  # A library's, under that name.
                continue
            for fields in map(functools.partial(_called, function), self._wanted[name] or self._made_up(name)):
                self._shell.channel.send("function-call", cell=cell, name=name, **fields)
                if fields.get("was_stopped"):
                    return

    def _made_up(self, name: str) -> list[str]:
        function, examples = self._defined[name][1], list(self._examples[name])
        for example in examples[:1] or _guesses(function):
            with contextlib.suppress(TypeError):
                calls = [_call(_varied(example, share)) for share in _SHARES]
                calls += [_call(_varied(example, _SHARES[0]), _other_options(function, example))]
                calls += [_call(one) for own in examples or [example] for one in (own, list(map(_mirrored, own)))]
                calls = [one for one in dict.fromkeys(calls) if len(one) < _LONGEST_JSON]
                if working := [one for one in calls if "result" in _called(function, one)]:
                    return working
        return []


def _call(arguments: list[Any], options: Mapping[str, Any] = {}) -> str:
    return json.dumps(_plain([arguments, dict(options)]))


def _called(function: Callable[..., Any], arguments: str) -> dict[str, Any]:
    """The fields of an `evidence.FunctionCall`."""
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(io.StringIO()), unobserved():
            given, options = _live(json.loads(arguments))
            result = function(*given, **options)
        text = json.dumps(_plain(result))
        return {"arguments": arguments, **({"result": text} if len(text) < _LONGEST_JSON else {"was_stopped": True})}
    except (CellTimeout, MemoryError):
        return {"arguments": arguments, "was_stopped": True}
    except (Exception, SystemExit) as error:
        return {"arguments": arguments, "error": f"{type(error).__name__}: {error}"[:300]}


def _guesses(function: Callable[..., Any]) -> Iterator[list[Any]]:
    """For a function that the solution never calls. The first kind of arguments that it accepts is used."""
    parameters = inspect.signature(function).parameters.values()
    count, generator = sum(one.default is one.empty for one in parameters), np.random.default_rng(0)
    yield [generator.uniform(0.1, 0.9, 20) for _ in range(count)]
    yield [generator.uniform(0.1, 0.9, (20, 3)), *(generator.uniform(0.1, 0.9, 20) for _ in range(count - 1))]
    yield [float(generator.uniform(0.1, 0.9)) for _ in range(count)]
    yield [int(generator.integers(3, 12)) for _ in range(count)]


def _varied(arguments: list[Any], share: float) -> list[Any]:
    """Some rows of the longest tables. Other decimals are made smaller, which keeps a rate or a share within range."""
    sized = [len(one) for one in arguments if isinstance(one, pd.DataFrame | pd.Series | np.ndarray | list)]
    size = max(sized, default=0)
    rows = np.sort(np.random.default_rng(0).permutation(size)[: max(2, round(share * min(size, _MOST_ROWS)))])

    def varied(value: Any) -> Any:
        if _are_shares(value) and (np.ndim(value) == 1 or len(value) != size or size <= 8):
            flatter = np.power(value, share)
            flatter = flatter / np.sum(np.asarray(flatter), axis=-1, keepdims=flatter.ndim > 1)
            return flatter.tolist() if isinstance(value, list) else flatter
        if isinstance(value, pd.DataFrame | pd.Series | np.ndarray | list) and len(value) == size > 8:
            return [value[row] for row in rows] if isinstance(value, list) else value.take(rows, axis=0)
        if isinstance(value, int) and not isinstance(value, bool) and not sized:
            return round(value * share) + 1
        is_decimal = isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind == "f")
        return value * share if is_decimal else value

    return list(map(varied, arguments))


def _other_options(function: Callable[..., Any], example: list[Any]) -> dict[str, float]:
    """A function that ignores an optional factor is right only for its default. A tiny one only guards a division."""
    optional = list(inspect.signature(function).parameters.values())[len(example) :]
    halves = {one.name: one.default / 2 for one in optional if isinstance(one.default, float) and one.default >= 0.01}
    return halves | {one.name: one.default // 2 for one in optional if type(one.default) is int and one.default > 2}


def _mirrored(value: Any) -> Any:
    """Within the same range, so that what lay at the upper end of the data now lies at the lower."""
    is_a_column = isinstance(value, pd.Series | np.ndarray) and value.ndim == 1 and value.dtype.kind == "f"
    if not is_a_column or len(value) < 2 or _are_shares(value) or pd.Series(value).is_monotonic_increasing:
        return value
    return np.nanmin(value) + np.nanmax(value) - value


def _are_shares(value: Any) -> bool:
    """Right functions may differ on probabilities that do not add up to one."""
    is_a_list = isinstance(value, list) and all(isinstance(item, float) for item in value)
    if not is_a_list and not (isinstance(value, pd.Series | np.ndarray) and value.dtype.kind == "f" and value.ndim):
        return False
    return bool(np.allclose(np.asarray(value).sum(axis=-1), 1) and np.min(value) >= 0)


def _plain(value: Any) -> Any:
    """As JSON can hold it, with what `_live` needs to make it again. Raises TypeError for a model or a figure."""
    if isinstance(value, pd.DataFrame):
        columns = [_plain(column.tolist()) for _, column in value.items()]
        return {"frame": columns, "names": _plain(value.columns.tolist()), "index": _plain(value.index.tolist())}
    if isinstance(value, pd.Series):
        return {"series": _plain(value.tolist()), "index": _plain(value.index.tolist()), "name": _plain(value.name)}
    if isinstance(value, np.ndarray):
        return {"array": _plain(value.tolist())}
    if isinstance(value, dict):
        return {"keys": _plain(list(value)), "items": _plain(list(value.values()))}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or isinstance(value, str | int | float):
        return value
    raise TypeError(f"a {type(value).__name__} cannot be compared")


def _live(plain: Any) -> Any:
    match plain:
        case {"frame": columns, "names": names, "index": index}:
            return pd.DataFrame(dict(enumerate(columns)), index=index).set_axis(names, axis=1)
        case {"series": values, "index": index, "name": name}:
            return pd.Series(values, index=index, name=name)
        case {"array": values}:
            return np.array(values)
        case {"keys": keys, "items": items}:
            return dict(zip(keys, _live(items), strict=True))
        case list():
            return [_live(item) for item in plain]
    return plain
