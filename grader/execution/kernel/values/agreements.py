"""Collects what the notebook compares with `==` or `!=`: whole arrays, or one pair of classes in each round."""

import contextlib
from collections import defaultdict
from typing import Any

import numpy as np

from grader.execution.kernel.channel import Channel
from grader.execution.kernel.values.plain_values import NUMBERS, as_an_array, coded

_FEWEST_PAIRS, _MOST_PAIRS, _MOST_ARRAYS = 5, 5000, 30
_LONGEST_ARRAY, _MOST_CLASSES = 50_000, 30
_MOST_SENT = 300


class Agreements:
    def __init__(self, channel: Channel) -> None:
        self._channel, self._sent = channel, 0
        self._left: dict[int, Any] = {}
        self._singles: dict[int, list[tuple[Any, Any]]] = defaultdict(list)
        self._arrays: dict[int, list[tuple[Any, Any]]] = defaultdict(list)

    def left(self, place: int, value: Any) -> Any:
        self._left[place] = value
        return value

    def right(self, place: int, value: Any) -> Any:
        left = self._left.pop(place, None)
        if isinstance(value, (*NUMBERS, str)):
            if isinstance(left, (*NUMBERS, str)) and len(pairs := self._singles[place]) < _MOST_PAIRS:
                pairs.append((left, value))
        elif len(pairs := self._arrays[place]) < _MOST_ARRAYS:
            with contextlib.suppress(Exception):  # Anything can be compared.
                if _FEWEST_PAIRS <= len(left) == len(value) <= _LONGEST_ARRAY:
                    pairs.append((np.array(as_an_array(left)).ravel(), np.array(as_an_array(value)).ravel()))
        return value

    def send(self) -> None:
        """After each top-level statement."""
        sides = [tuple(zip(*pairs, strict=True)) for pairs in self._singles.values() if len(pairs) >= _FEWEST_PAIRS]
        sides += [pair for pairs in self._arrays.values() for pair in pairs]
        self._singles.clear()
        self._arrays.clear()
        for first, second in (pair for pair in sides if len(pair[0]) == len(pair[1])):
            both = coded([*first, *second])[0]
            if 1 < len(np.unique(both)) <= _MOST_CLASSES and self._sent < _MOST_SENT:
                self._sent += 1
                self._channel.send_aside(
                    "agreement", first=both[: len(first)].tolist(), second=both[len(first) :].tolist()
                )
