"""The values of one run, each with where and how it came about."""

import itertools
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.datasets.dataset import Floats
from grader.analysis.reported.numbers import Number, numbers_in
from grader.analysis.reported.reader import printed_texts
from grader.analysis.reported.vocabulary import normalised
from grader.evidence import Evidence, Fit, Literals, Method, Snapshot, SolverRun

HUGE = 1e30
"""No data is this large, so the loop that made such a number has run off."""
_ITERATED = 3
"""A variable that changed in so many rounds is what its loop works on."""
_MANY_ROUNDS = 20
_NEAR_NUMBERS, _MOST_SETS = 10, 3000
_MOST_SHOWN = 5000
_LIBRARY_SOLVERS = ("kmeans", "kmeans2")


@dataclass(frozen=True)
class Origin:
    cell: int
    step: int
    line: str = ""
    method: Method = "formula"
    rounds: int = 0
    is_typed: bool = False
    solver: SolverRun | None = None


@dataclass(frozen=True, eq=False)
class Held:
    """Some numbers that belong together: a table, a vector, or a few single variables."""

    name: str
    numbers: Floats
    """Rows by columns. Empty for a table that was too large to record."""
    origin: Origin
    size: int = 0
    """Its number of rows before any were left out, and 0 for a single number."""
    moment: str = "statement"
    names: list[str] = field(default_factory=list)
    words: list[list[str]] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)

    @property
    def flat(self) -> Floats:
        return self.numbers.ravel()

    @property
    def is_a_vector(self) -> bool:
        return self.size > 0 and min(self.numbers.shape) == 1 and not any(self.words)


@dataclass(frozen=True)
class Shown:
    number: Number
    cell: int
    step: int
    text: str
    """The line in which it stands."""


class ShownNumbers:
    """All that the outputs and the words of the plots show, from one step on."""

    def __init__(self, evidence: Evidence, start: int) -> None:
        texts = [one for one in printed_texts(evidence) if one[1] >= start and not one[2].startswith(("<fig", "[<"))]
        self.texts = [
            *texts,
            *((one.cell, one.step, normalised(one.title)) for one in evidence.plots if one.step >= start),
        ]
        lines = ((cell, step, line) for cell, step, text in metered(self.texts) for line in text.splitlines())
        found = (Shown(number, cell, step, line) for cell, step, line in lines for number in numbers_in(line))
        self.all: list[Shown] = list(itertools.islice(found, _MOST_SHOWN))
        self.values = np.array([one.number.value for one in self.all])
        self._slack = np.array([one.number.slack for one in self.all])
        # A whole number is a rounding only of what is all but equal to it.
        is_whole = [one.number.is_whole for one in self.all]
        self._slack = np.where(is_whole, np.minimum(self._slack, 1e-3 * np.abs(self.values) + 1e-9), self._slack)
        drawn = [points.y for plot in evidence.plots if plot.step >= start for points in (*plot.lines, *plot.dots)]
        drawn += [row for chart in evidence.charts if chart.step >= start for row in chart.values]
        self._drawn = np.array([height for heights in drawn for height in heights])

    def of(self, value: float) -> Shown | None:
        """The last that is a fair rounding of it."""
        near: list[int] = np.flatnonzero(np.abs(self.values - value) <= self._slack).tolist()
        return next((self.all[at] for at in reversed(near) if self.all[at].number.could_be(value)), None)

    def chance_of(self, value: float) -> float:
        """That some other value of its size would seem to be shown too. It is 1 for one that is not shown."""
        is_near = np.abs(self.values - value) <= np.maximum(abs(value) / 10, self._slack)
        return min(1, 10 * float(self._slack[is_near].sum()) / abs(value)) if value and self.of(value) else 1

    def has(self, value: float) -> bool:
        """As a number, or as the height of a point or a bar."""
        return self.of(value) is not None or bool(np.isclose(self._drawn, value, rtol=1e-6, atol=0).any())


class Recorded:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.snapshots, self.literals = evidence, evidence.all(Snapshot), evidence.all(Literals)
        self.solvers = evidence.all(SolverRun)
        self._typed_at: dict[float, int] = {}
        for typed in reversed(self.literals):
            self._typed_at |= dict.fromkeys(map(_key, typed.values), typed.step)
        self._solved = {number: run for run in self.solvers for number in run.result if number not in run.start}
        systems = [fit for fit in evidence.all_fits if _solves_a_system(fit)]
        self.library_fits = [fit for fit in evidence.all_fits if not _solves_a_system(fit)]
        self._learned, self._of_systems = _learned_by(self.library_fits), _learned_by(systems)
        self._shown: dict[int, ShownNumbers] = {}
        self.values = list(self._values())
        self.tables = [one for one in self.values if one.size]

    def _values(self) -> Iterator[Held]:
        changes, has_a_loop = Counter[str](), False
        looped: dict[float, Origin] = {}  # A loop's results are handed on: returned, unpacked or put into a table.
        for snapshot in metered(self.snapshots):
            # A function that the loop calls may see each new value before the next round does.
            has_a_loop = (has_a_loop or snapshot.moment == "before") and snapshot.moment != "statement"
            changes.update(value.name for value in snapshot.values if has_a_loop)
            is_after_many = snapshot.moment == "loop" and snapshot.rounds >= _MANY_ROUNDS
            for value in snapshot.values:
                numbers = np.array(value.columns, float).T if value.columns else np.empty((0, 0))
                is_iterated = is_after_many or (snapshot.moment != "before" and changes[value.name] >= _ITERATED)
                is_ready_made = value.is_from_a_library and self._of_systems.isdisjoint(numbers.ravel()[:2].tolist())
                method: Method = "library" if is_ready_made else "loop" if is_iterated else "formula"
                origin = Origin(snapshot.cell, snapshot.step, snapshot.line, method, snapshot.rounds)
                origin = self.origin_of(numbers, origin)
                few = numbers.ravel().tolist() if 0 < numbers.size <= _NEAR_NUMBERS else []
                source = looped.get(few[-1]) if few and few[-1] and all(one in looped for one in few) else None
                if source and origin.method != "library" and (not origin.is_typed or source.cell == origin.cell):
                    origin = replace(source, step=origin.step)
                elif origin.method == "loop" and (len(few) > 1 or not origin.is_typed):
                    looped |= dict.fromkeys(few, origin)
                fields = value.size, snapshot.moment, value.names, value.words, value.rows
                yield Held(value.name, numbers, origin, *fields)
            if snapshot.moment == "statement":
                changes.clear()

    def origin_of(self, numbers: Floats, origin: Origin) -> Origin:
        """Whatever variable holds them, a solver's or a library's numbers are theirs."""
        some = numbers.ravel()[:50].tolist()
        run = next((self._solved[number] for number in some if number in self._solved), None)
        if run and run.step <= origin.step:
            return self.origin_in(run)
        if not self._learned.isdisjoint(some) and any(fit.step < origin.step for fit in self.evidence.all_fits):
            return replace(origin, method="library")
        return replace(origin, is_typed=True) if self.are_typed(some, origin.step) else origin

    @staticmethod
    def origin_in(run: SolverRun) -> Origin:
        return Origin(
            run.cell, run.step, run.line, "library" if run.function in _LIBRARY_SOLVERS else "solver", solver=run
        )

    def are_typed(self, numbers: Iterable[float], step: int) -> bool:
        """Whether each stands in the code that has run by then. A computed number has too many digits for that."""
        return all(not number or self._typed_at.get(_key(number), np.inf) <= step for number in numbers)

    def typed_in(self, number: float, step: int) -> Literals | None:
        """The last statement up to that step in which the number stands."""
        return next((one for one in reversed(self.literals) if one.step <= step and number in one.values), None)

    def start_of(self, step: int) -> int:
        """The step at which its statement began. A function's values are recorded only after it has shown them."""
        return max([0, *self._starts[: bisect_left(self._starts, step)][-1:]])

    @cached_property
    def _starts(self) -> list[int]:
        cells = itertools.pairwise(self.evidence.events)
        ends = [one.step for one in self.snapshots if one.moment == "statement"]
        return sorted([*ends, *(one.step for one, following in cells if one.cell != following.cell)])

    @cached_property
    def sorts(self) -> bool:
        """Whether any statement puts values in order, as a search for the nearest must."""
        return any(one.sorts for one in self.evidence.calculations)

    def shown_from(self, step: int) -> ShownNumbers:
        """Several readers ask for the same, and `grader new` tries each on many tables."""
        if step not in self._shown:
            self._shown[step] = ShownNumbers(self.evidence, step)
        return self._shown[step]

    def fits_from(self, step: int) -> list[Fit]:
        return [fit for fit in self.evidence.all_fits if fit.step >= step]

    def parameters(self, count: int, start: int, *, of_numbers: bool = True) -> list[Held]:
        """Every set of so many numbers that could be a model's weights, from that step on, as one column."""
        found = [Held("", np.array(run.result)[:, None], self.origin_in(run), len(run.result)) for run in self.solvers]
        found += (one for one in self._settled if one.is_a_vector)
        histories = (one for one in self._settled if one.numbers.shape[1] in (count, count + 1) and one.size > count)
        found += (replace(one, numbers=one.numbers[-1:, :count]) for one in histories if one.origin.method == "loop")
        solved = (
            one for one in self._settled if one.numbers.shape == (count, count + 1)
        )  # As elimination leaves them.
        found += (replace(one, numbers=one.numbers[:, -1:]) for one in solved)
        found += itertools.islice(self._from_several(count, start), _MOST_SETS) if of_numbers else ()
        unique: dict[bytes, Held] = {}
        for one in found:
            if one.numbers.size == count and one.origin.step >= start:
                unique.setdefault(one.flat.tobytes(), one)
        return list(unique.values())

    @cached_property
    def _settled(self) -> list[Held]:
        """Without the values that a variable held only during some round of a loop."""
        settled, waiting = [], dict[str, Held]()
        for one in self.values:
            if one.moment != "round":
                settled += [held for name, held in waiting.items() if name != one.name]
                waiting.clear()
                settled.append(one)
            else:
                waiting[one.name] = one
        return [*settled, *waiting.values()]

    def _from_several(self, count: int, start: int) -> Iterator[Held]:
        """Weights in variables of their own, or a vector of them beside its intercept. The latest come first."""
        small = [one for one in self._settled if 0 < one.numbers.size < count and min(one.numbers.shape) == 1]
        for end in metered(reversed(range(len(small)))):
            last, near = small[end], small[max(0, end - _NEAR_NUMBERS) : end]
            if last.origin.step < start:
                return
            groups = [[one, last] for one in near if one.numbers.size + last.numbers.size == count]
            if count > 2 and not last.size:
                alike = [one for one in near if not one.size and one.origin.method == last.origin.method]
                groups.append([*alike[1 - count :], last])
            for group in (group for group in groups if len({one.name for one in group}) == len(group)):
                yield _together(group)


def _together(group: list[Held]) -> Held:
    """Only what is wholly typed counts as typed, and only what is wholly iterated as a loop's result."""
    origins = [one.origin for one in group]
    methods = {one.method for one in origins if not one.is_typed}
    origin = max(origins, key=lambda one: (one.method == "library", not one.is_typed, one.step))
    if len(methods) > 1 and "library" not in methods:
        origin = replace(origin, method="formula", solver=None)
    # A loop updates all its weights, and a solver returns them all.
    if origin.method in ("loop", "solver") and any(one.is_typed for one in origins):
        origin = replace(origin, method="formula", solver=None)
    numbers = np.concatenate([one.flat for one in group])[:, None]
    return Held(", ".join(one.name for one in group), numbers, origin)


def _key(number: float) -> float:
    return float(f"{abs(number):.13g}")


def _learned_by(fits: list[Fit]) -> set[float]:
    return {number for fit in fits for array in fit.learned.values() for number in array.values if number % 1}


def _solves_a_system(fit: Fit) -> bool:
    """`lstsq` may be one step of a formula: on the normal equations, or with a penalty's rows of zeros added."""
    count = len(fit.learned["coef_"].values) if fit.estimator == "lstsq" else 0
    return count > 1 and (len(fit.labels) == count or (count > 2 and set(fit.labels[1 - count :]) == {"0"}))
