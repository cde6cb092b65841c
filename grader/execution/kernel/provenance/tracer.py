"""Runs beside the rewritten statements, and keeps the provenance of every value that they compute.

A failure in here never reaches the notebook. The value's sources are then unknown, and it is not held against anyone.
"""

import io
import itertools
import operator
import sys
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from grader.execution.kernel.provenance import tables
from grader.execution.kernel.provenance.rewriting import Rewriter, Site, Variable
from grader.execution.kernel.provenance.rows import PANDAS, Input, length
from grader.execution.kernel.provenance.sources import (
    FILE,
    NOTHING,
    RESULTS,
    SIZE,
    UNKNOWN,
    Provenance,
    Source,
    Sources,
    has,
    numbers_of,
    only,
    union,
    without,
)

_QUIET_UNITS = 1000
"""After this many expressions without new code or a new result, loops and functions go on untraced."""
_RESTARTS = 30
_MOST_TYPED, _MOST_LISTED, _LARGEST_SUMMARY = 12, 60, 600
_NUMBERS = (int, float, np.integer, np.floating)
_ADDS_IN_PLACE = ("append", "extend", "insert", "add", "update", "setdefault")
_ROUNDS = ("round", "around", "int", "floor", "ceil", "trunc", "format")
_PICKS = ("max", "min", "float", "item", "get", "pop")


class Unit:
    """An expression or a statement while it is being evaluated."""

    __slots__ = ("depth", "inputs", "keys", "loads", "results", "returned", "site")

    def __init__(self, site: Site, depth: int, loads: int) -> None:
        self.site, self.depth, self.loads = site, depth, loads
        self.inputs: list[Input] = []
        self.keys: list[Any] = []
        self.results: list[Provenance] = []
        """What the probes recorded meanwhile, such as a prediction."""
        self.returned: Input | None = None


class _Keys:
    """`key[...]` returns what stands in its brackets, and notes it for the running unit."""

    def __init__(self, tracer: "Tracer") -> None:
        self._tracer = tracer

    def __getitem__(self, key: Any) -> Any:
        if unit := self._tracer.running:
            unit.keys.append(key)
        return key


class Tracer:
    iter = iter
    """A notebook may have a variable of that name."""

    def __init__(self, variables: dict[str, Any], count_loads: Callable[[], int]) -> None:
        self._globals, self._count_loads = variables, count_loads
        self._sites: list[Site] = []
        self.rewriter, self.entries, self.key = Rewriter(self._sites), tables.Entries(), _Keys(self)
        self._stack: list[Unit] = []
        self._by_variable: dict[Variable, tuple[int, Provenance]] = {}
        self._by_identity: dict[int, tuple[weakref.ref[Any], Provenance]] = {}
        self._items: dict[Site, Provenance] = {}
        self._left_over = threading.local()
        self._thread = self._budget = self._restarts = self._entered_loads = 0
        self.is_on = False
        self.last: tuple[Site, Input] | None = None
        """The latest top-level expression with its value, which the cell may display."""
        self.range_lengths: dict[tuple[str, int], int] = {}
        """For each `for` loop over a range, by its file and line, the length of the latest."""
        self.before_print: list[Callable[[], None]] = []
        self.after_call: list[Callable[[Unit, Provenance], None]] = []
        self.after_value: Callable[[Unit, Any, Provenance], Provenance] | None = None
        """Sees every expression's value, and may give it further sources."""

    # For the shell and the probes

    def begin_statement(self) -> None:
        self._stack.clear()
        self._items.clear()
        self._thread, self._restarts, self.last = threading.get_ident(), _RESTARTS, None
        self.wake()

    def end_statement(self) -> None:
        """Lets go of the statement's values, which the notebook may be about to free."""
        self._stack.clear()
        self.last = None

    def wake(self) -> None:
        self._budget, self.is_on = _QUIET_UNITS, True

    def sleep(self) -> None:
        """For code that is about to be repeated many times, with the same sources."""
        self._budget, self.is_on = -1, False

    @property
    def running(self) -> Unit | None:
        return self._stack[-1] if self._stack and threading.get_ident() == self._thread else None

    @property
    def running_call(self) -> Unit | None:
        unit = self.running
        return unit if unit and unit.site.role == "call" else None

    def known(self, value: Any) -> Provenance | None:
        """The provenance of this very object, if it is a table, a model, or an argument of the running call."""
        if entry := self._by_identity.get(id(value)):
            if isinstance(value, PANDAS):
                tables.refresh(value, entry[1])
            return entry[1]
        return next((one for given, one in self._stack[-1].inputs if given is value), None) if self._stack else None

    def sources_of(self, name: str, value: Any) -> Sources:
        """Of the variable of this name, in any function, that holds this very object."""
        held = (one for (_, own), (key, one) in self._by_variable.items() if key == id(value) and own == name)
        return (self.known(value) or next(held, None) or Provenance()).sources

    def variables_being_bound(self) -> list[str]:
        """The names to which the running call's result is about to be assigned."""
        statement = self._stack[-2].site if self.running and len(self._stack) > 1 else None
        return [name for _, name in statement.variables] if statement and statement.name == "Assign" else []

    def remember(self, value: Any, provenance: Provenance) -> None:
        if type(value).__weakrefoffset__:
            key = id(value)
            self._by_identity[key] = weakref.ref(value, lambda _: self._by_identity.pop(key, None)), provenance

    def add_result(self, provenance: Provenance) -> None:
        """A probe recorded an event during the running call, so the call's value is that event's."""
        if unit := self.running:
            unit.results.append(provenance)
        self.wake()

    def add_step(self, estimator: Any, step: Source) -> None:
        """A preparation step was fitted. What it transforms from now on has it among its sources."""
        self.remember(estimator, Provenance(frozenset([step])))
        if unit := self.running:
            # The call's other inputs may still name the step's earlier fit.
            unit.inputs = [(value, Provenance() if value is estimator else one) for value, one in unit.inputs]
            unit.inputs.append((None, Provenance(frozenset([step]))))

    # For the rewritten code

    def open(self, number: int) -> Unit | None:
        if threading.get_ident() != self._thread:
            return None
        site = self._sites[number]
        self._budget -= 1
        if not site.has_run:
            site.has_run = True
            self.wake()
        elif self._budget < 0:
            self.is_on = False
        for observer in self.before_print if site.name == "print" else ():
            observer()
        self._stack.append(unit := Unit(site, len(self._stack), self._count_loads()))
        return unit

    def read(self, number: int, value: Any) -> Any:
        if unit := self.running:
            try:
                unit.inputs.append((value, self._of_variable(self._sites[number].variables[0], value)))
            except Exception:
                unit.inputs.append((value, Provenance(UNKNOWN)))
        return value

    def close(self, unit: Unit | None, value: Any) -> Any:
        if unit is None:
            return value
        del self._stack[unit.depth :]
        site = unit.site
        try:
            if site.deferred:
                unit.inputs += self._in_frame(site.deferred, sys._getframe(1))
            provenance = self._of_result(unit, value)
            if self.after_value:
                provenance = self.after_value(unit, value, provenance)
            for observer in self.after_call if site.role == "call" else ():
                observer(unit, provenance)
        except Exception:
            provenance = Provenance(UNKNOWN)
        if site.role == "condition":
            site.last = without(provenance.sources, "typed", "size")
        elif site.role == "statement":
            self.last = None if self._stack else (site, (value, provenance))
        elif self._stack and site.role == "return":
            self._stack[-1].returned = value, provenance
        elif self._stack:
            self._stack[-1].inputs.append((value, provenance))
        return value

    def begin(self, number: int) -> None:
        self.open(number)

    def bind(self, number: int, *values: Any) -> None:
        """After an assignment, with the objects that its variables now hold."""
        site = self._sites[number]
        unit = next((unit for unit in reversed(self._stack) if unit.site is site), None) if self.running else None
        if unit is None:
            return
        del self._stack[unit.depth :]
        try:
            self._assign(unit, values)
        except Exception:
            for variable, value in zip((*site.variables, *site.changed), values, strict=True):
                self._set(variable, value, Provenance(UNKNOWN))

    def items(self, unit: Unit | None, iterable: Any) -> Any:
        """Before a `for` loop, with what it runs over."""
        if unit is not None:
            del self._stack[unit.depth :]
            whole = unit.inputs[-1][1]
            if isinstance(iterable, range):
                self.range_lengths[unit.site.filename, unit.site.line] = rounds = len(iterable[: sys.maxsize])
                is_typed = not without(whole.sources, "typed")
                whole = Provenance(frozenset([Source("rounds", rounds)]) if is_typed else SIZE)
            self._items[unit.site] = whole
        return iterable

    def item(self, number: int, *values: Any) -> None:
        """At the start of each traced round of a `for` loop."""
        site = self._sites[number]
        self._budget -= 1
        self.is_on &= self._budget >= 0
        for variable, value in zip(site.variables, values, strict=True):
            self._set(variable, value, self._element(value, self._items.get(site) or Provenance(UNKNOWN)))

    def rounds(self, iterator: Iterator[Any]) -> Iterator[Any]:
        """The loop's items for as long as tracing is on. An error of the iterator gets no frame of the tracer's."""

        def while_tracing() -> Iterator[None]:
            while self.is_on:
                yield None
            self._left_over.items = iterator

        return map(operator.itemgetter(1), zip(while_tracing(), iterator, strict=False))

    def rest(self) -> Iterator[Any]:
        return vars(self._left_over).pop("items", iter(()))  # type: ignore[no-any-return]

    def after_loop(self, number: int) -> None:
        """A variable that the untraced rounds bound anew keeps its sources, and gains those of the loop's tests."""
        if threading.get_ident() != self._thread:
            return
        site, frame = self._sites[number], sys._getframe(1)
        tested = NOTHING.union(*(condition.last for condition in site.conditions))
        for variable in site.variables:
            value = (frame.f_locals if variable[0] else self._globals).get(variable[1])
            identity, before = self._by_variable.get(variable, (0, Provenance(UNKNOWN)))
            may_have_stayed_the_best = isinstance(value, int | str) and has(tested, "ranking")
            if (identity != id(value) or may_have_stayed_the_best) and id(value) not in self._by_identity:
                self._set(variable, value, _number_or_whole(value, before.sources | tested, ()))
        if not self.is_on and self._restarts:
            self._restarts -= 1
            self.wake()

    def enter(self, number: int, *values: Any) -> bool:
        """At the start of one of the notebook's functions, with its arguments."""
        self._budget -= 1
        self.is_on &= self._budget >= 0
        if caller := self.running:
            whole = Provenance(union(provenance for _, provenance in caller.inputs))
            for variable, value in zip(self._sites[number].variables, values, strict=True):
                given = next((one for argument, one in caller.inputs if argument is value), None)
                is_a_setting = (
                    given is None and isinstance(value, str | bool | None) and not has(whole.sources, "column")
                )
                self._set(
                    variable, value, given or (Provenance() if is_a_setting else self._argument(value, caller, whole))
                )
        return caller is not None

    # Inside

    def _argument(self, value: Any, caller: Unit, whole: Provenance) -> Provenance:
        """For one that was typed into the call, or that a library passed on, as `apply` does."""
        if isinstance(value, _NUMBERS) and (value in caller.site.typed or caller.site.name in self._globals):
            return _number_or_whole(value, frozenset([Source("typed", value)]), ())
        return self._element(value, whole)

    def _set(self, variable: Variable, value: Any, provenance: Provenance) -> None:
        self._by_variable[variable] = id(value), provenance

    def _of_variable(self, variable: Variable, value: Any) -> Provenance:
        if id(value) in self._by_identity and (known := self.known(value)):
            return known
        identity, provenance = self._by_variable.get(variable, (0, None))
        if provenance is not None and identity == id(value):
            return _with_its_name(provenance, variable[1], value) if isinstance(value, int | np.integer) else provenance
        is_data = isinstance(value, (*_NUMBERS, list, tuple, dict)) or length(value)
        return Provenance(UNKNOWN if is_data else FILE if isinstance(value, io.TextIOWrapper) else NOTHING)

    def _in_frame(self, variables: Sequence[Variable], frame: Any) -> list[Input]:
        scopes = (frame.f_locals if scope else self._globals for scope, _ in variables)
        held = ((variable, scope.get(variable[1])) for variable, scope in zip(variables, scopes, strict=True))
        return [(value, self._of_variable(variable, value)) for variable, value in held if value is not None]

    def _element(self, value: Any, whole: Provenance) -> Provenance:
        """Of something that was taken out of a larger value."""
        if entry := self._by_identity.get(id(value)):
            return entry[1]
        if whole.parts and id(value) in whole.parts:
            return whole.parts[id(value)]
        if isinstance(value, _NUMBERS):
            same = [sources for number, sources in whole.numbers if number == value]
            is_that_number = same and (isinstance(value, float) or not has(whole.sources, *RESULTS))
            own = only(whole.sources, "ranking").union(*same) if is_that_number else whole.sources
            return _number_or_whole(value, own, ())
        if isinstance(value, pd.Series | tuple) and whole.names is not None:  # A row keeps the sources of its columns.
            return Provenance(whole.sources, columns=whole.columns, names=whole.names)
        return Provenance(whole.sources, whole.numbers if not isinstance(value, str) else ())

    def _assign(self, unit: Unit, values: Sequence[Any]) -> None:
        site, (result, given) = unit.site, unit.inputs[0 if unit.site.name != "AugAssign" else -1]
        tested = _tested(site)
        # A generator that is being unpacked runs after its own expression has ended.
        if steps := only(union(one for _, one in unit.inputs[1:]), "step") if isinstance(result, Iterator) else NOTHING:
            given = Provenance(given.sources | steps)
        for variable, value in zip(site.variables, values, strict=False):
            provenance = given if value is result else self._element(value, given)
            if site.name == "AugAssign":
                before = self._by_variable.get(variable, (0, Provenance(UNKNOWN)))[1]
                sources = _capped(before.sources | given.sources | tested)
                provenance = _number_or_whole(value, sources, numbers_of([before, given]))
                provenance = replace(before, sources=sources) if length(value) else provenance
            elif tested and not length(value) and not has(provenance.sources, *RESULTS):
                provenance = _number_or_whole(value, provenance.sources | tested, provenance.numbers)
            self._set(variable, value, provenance)
            if length(value) and (site.name == "AugAssign" or id(value) not in self._by_identity):
                self.remember(value, provenance)
        more = tested | without(union(one for _, one in unit.inputs if one is not given), "typed", "size")
        for variable, value in zip(site.changed, values[len(site.variables) :], strict=True):
            entry = self._by_identity.get(id(value))
            provenance = entry[1] if entry else self._of_variable(variable, value)
            if provenance.columns is not None and np.ndim(value) == 2:
                tables.store(value, provenance, site, unit.keys, given, more)
            elif not isinstance(value, ModuleType) and not has(only(provenance.sources, "fit"), "fit"):
                provenance.sources = _capped(provenance.sources | given.sources | more)
            provenance.numbers = numbers_of([provenance, given])
            self._set(variable, value, provenance)

    def _of_result(self, unit: Unit, value: Any) -> Provenance:
        site, inputs = unit.site, unit.inputs
        if site.role in ("statement", "return", "condition"):
            return inputs[0][1]
        if unit.returned and unit.returned[0] is value:
            return unit.returned[1]
        if self._count_loads() > max(unit.loads, self._entered_loads) and (loaded := self._loaded(value)):
            return loaded
        if id(value) in self._by_identity and (known := self.known(value)):
            return known
        if site.role == "size":
            return _size(value, inputs[0] if inputs else (None, Provenance()))
        if site.role == "call" and unit.results:
            parts = {key: part for result in unit.results for key, part in (result.parts or {}).items()}
            table = pd.DataFrame() if isinstance(value, str) else None  # A library's report has no labels to check.
            return replace(
                _number_or_whole(value, union(unit.results), numbers_of(unit.results)), parts=parts, table=table
            )
        provenances = [*_typed(site), *(provenance for _, provenance in inputs), *unit.results]
        sources = _capped(union(provenances) | self._from_the_call(unit, value))
        if site.role == "call" and site.name in _ADDS_IN_PLACE and site.has_subject and value is None:
            changed = inputs[0][1]
            changed.sources, changed.numbers, changed.rows = sources | _tested(site), numbers_of(provenances), None
        if "inplace" in site.keywords and site.has_subject:
            whole = inputs[0][1].owner or inputs[0][1]
            whole.sources |= only(sources, "step")
        if size := length(value):
            provenance = self._table(unit, value, sources)
            is_a_summary = size <= _MOST_LISTED and getattr(value, "size", 0) <= _LARGEST_SUMMARY
            provenance.numbers = numbers_of(provenances) if is_a_summary else ()
            provenance.owner = inputs[0][1] if site.role == "selection" and isinstance(value, pd.Series) else None
            self.remember(value, provenance)
        else:
            provenance = self._single(unit, value, sources, provenances)
        if site.role in ("tuple", "value") and isinstance(value, tuple | list) and len(inputs) <= _MOST_LISTED:
            provenance.parts = {id(element): one for element, one in inputs}
        return provenance

    def _from_the_call(self, unit: Unit, value: Any) -> Sources:
        site = unit.site
        if site.role != "call":
            return NOTHING
        if unit.returned:
            return unit.returned[1].sources
        if site.name in ("open", "read_text"):
            return FILE
        if site.name in _ROUNDS and not (site.has_subject and isinstance(unit.inputs[0][0], str)):
            return frozenset(
                [Source("rounded", float(value) if isinstance(value, float) and 0 <= value <= 1 else None)]
            )
        function = None if site.has_subject else self._globals.get(site.name)
        is_untraced = isinstance(function, FunctionType) and function.__globals__ is self._globals
        return UNKNOWN if is_untraced and function.__name__ == "<lambda>" else NOTHING  # type: ignore[union-attr]

    def _table(self, unit: Unit, value: Any, sources: Sources) -> Provenance:
        if self.entries.are_new(value, unit.site, sources):
            return self.entries.own(value, sources)
        is_typed_by_column = isinstance(value, pd.DataFrame) and unit.site.name in ("DataFrame", "from_dict")
        has_no_table = not any(length(given) and type(given) is not list for given, _ in unit.inputs)
        if is_typed_by_column and has_no_table and len(value) > 3 and _is_only_own_data(sources):
            return self.entries.own(value, sources)
        return tables.derived(value, unit.site, unit.inputs, unit.keys, sources)

    def _single(self, unit: Unit, value: Any, sources: Sources, provenances: list[Provenance]) -> Provenance:
        """Of anything that is no table: a number, a text, a dictionary, an estimator."""
        site, inputs = unit.site, unit.inputs
        if site.role == "selection" and site.name == "columns":
            return Provenance(SIZE)  # Like a table's size, its names do not depend on what it holds.
        if site.role == "selection" and isinstance(inputs[0][0], pd.Index) and isinstance(value, str):
            sources = without(sources, "size")  # One name, taken by a typed position, is as good as typed.
        if site.name in ("iterrows", "itertuples"):
            return Provenance(sources, columns=inputs[0][1].columns, names=inputs[0][1].names)
        if site.role == "selection" and (length(inputs[0][0]) or inputs[0][1].names is not None):
            sources = tables.selection(value, site, inputs, unit.keys)[0]
        if isinstance(value, float) and (site.role == "selection" or site.name in _PICKS):
            return self._element(value, Provenance(sources, numbers_of(provenances)))
        provenance = _number_or_whole(value, sources, numbers_of(provenances))
        if isinstance(value, str) or type(value).__name__ == "Styler":
            frames = (given if isinstance(given, PANDAS) else one.table for given, one in inputs)
            provenance.table = next((frame for frame in frames if frame is not None), None)
        return provenance

    def _loaded(self, value: Any) -> Provenance | None:
        """Data entered during this expression: as one table, or as a loader's `(X, y)` or bunch."""
        members = {"": value}
        if isinstance(value, tuple) and len(value) == 2:
            members = dict(zip(("data", "target"), value, strict=True))
        elif isinstance(value, dict) and "data" in value:
            members = {name: value[name] for name in ("data", "images", "target", "frame") if name in value}
        members = {name: member for name, member in members.items() if length(member) and type(member) is not list}
        if not members:
            return None
        self._entered_loads = self._count_loads()
        entered = self.entries.loaded(members)
        for member, provenance in entered:
            self.remember(member, provenance)
        return entered[0][1] if "" in members else Provenance()


def _typed(site: Site) -> list[Provenance]:
    if not site.typed or len(site.typed) > _MOST_LISTED:
        return []
    numbers = tuple((number, frozenset([Source("typed", number)])) for number in site.typed)
    is_text = bool(site.words) and site.role != "selection"
    return [Provenance(NOTHING if is_text else NOTHING.union(*(sources for _, sources in numbers)), numbers)]


def _with_its_name(count: Provenance, name: str, value: Any) -> Provenance:
    """A formula over `tp` and `fp` can then be told from one over counts that have the wrong names."""
    if not has(count.sources, *RESULTS):
        return count
    sources = without(count.sources, "variable") | {Source("variable", (name, int(value)))}
    return Provenance(sources, count.numbers)


def _capped(sources: Sources) -> Sources:
    """A long list of typed numbers is data, and no formula."""
    if len(sources) <= _MOST_TYPED or len(typed := only(sources, "typed")) <= _MOST_TYPED:
        return sources
    return (sources - typed).union(itertools.islice(typed, _MOST_TYPED))


def _tested(site: Site) -> Sources:
    return NOTHING.union(*(condition.last for condition in site.conditions))


def _number_or_whole(value: Any, sources: Sources, numbers: tuple[tuple[float, Sources], ...]) -> Provenance:
    is_a_number = isinstance(value, _NUMBERS) and -sys.float_info.max < value < sys.float_info.max
    return Provenance(sources, ((float(value), sources),) if is_a_number else numbers)


def _size(value: Any, subject: Input) -> Provenance:
    """How many rows a table has does not depend on what they hold, unless a result picked them."""
    sources = subject[1].sources
    chosen = only(sources, "filter") if subject[1].rows is not None or subject[1].columns else sources
    is_a_count = any(source.kind in RESULTS or _is_picked_by_a_result(source) for source in chosen)
    return _number_or_whole(value, (chosen if is_a_count else only(sources, "ranking")) | SIZE, ())


def _is_picked_by_a_result(source: Source) -> bool:
    return isinstance(source.key, Source) and source.key.kind in RESULTS


def _is_only_own_data(sources: Sources) -> bool:
    columns = (source.key for source in sources if source.kind == "column")
    return not has(sources, "unknown", "step", "ranking", *RESULTS) and all(key[0] < 0 for key in columns)  # type: ignore[index]
