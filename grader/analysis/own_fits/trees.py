"""Reads a decision tree from the rows that each call of a recursive function received, whatever holds its nodes."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.datasets.dataset import Floats, Ints
from grader.analysis.datasets.labels import has_the_same_groups
from grader.analysis.own_fits.found import Found, Reading, class_names, mistake
from grader.analysis.own_fits.located import OwnData
from grader.analysis.own_fits.recorded import Origin
from grader.analysis.task import TREE
from grader.evidence import LEAF, Node, Settings, Snapshot, Tree, Value
from grader.families.tree.impurity import Constraints, Objective, best_gain
from grader.observations import Observation, unchecked

_CRITERIA = ("entropy", "gini")
_A_QUESTION = re.compile(r"[<>≤≦≥≧]|==|以[上下]|未満|[{→]|->|[├└]")


@dataclass(eq=False)
class Branch:
    rows: Ints
    """Positions in the root's table."""
    children: list["Branch"] = field(default_factory=list)

    @property
    def splits(self) -> Iterator["Branch"]:
        if self.children:
            yield self
        for child in self.children:
            yield from child.splits


@dataclass(frozen=True, eq=False)
class Grown:
    root: Branch
    X: Floats
    names: list[str]
    rows: Ints
    origin: Origin


def read_tree(data: OwnData) -> Reading:
    readings = [one for grown in _grown(data) if (one := _judged(grown[0], data) or _judged(grown[1], data))]
    return max(readings, key=lambda one: (-len(one.findings), one.origin.step), default=None)


def _grown(data: OwnData) -> Iterator[list[Grown]]:
    """Each tree without the target among its columns, and then with it."""
    recursions: dict[int, list[list[Snapshot]]] = defaultdict(list)
    for call in (one for one in data.recorded.snapshots if one.moment == "call"):
        own = recursions[call.place]
        if not call.depth or not own:
            own.append([])
        own[-1].append(call)
    for calls in metered(calls for own in recursions.values() for calls in own if len(calls) > 1):
        tables = [one for one in calls[0].values if one.columns and 3 * one.size >= data.dataset.size]
        origin = Origin(calls[0].cell, calls[0].step, calls[0].line, "loop")
        for table in sorted(tables, key=lambda one: -len(one.columns)):
            rows = _rows_in_the_data(table, tables, data)
            if rows is not None and (root := _branches(table, calls)).children:
                whole = np.array(table.columns).T, table.names or [""] * len(table.columns)
                yield [
                    Grown(root, X, names, rows, origin) for X, names in (_features(table, tables, rows, data), whole)
                ]
                break


def _is_a_list_of_rows(table: Value) -> bool:
    column = table.columns[0]
    return len(table.columns) == 1 and len(set(column)) == len(column) and all(one % 1 == 0 <= one for one in column)


def _rows_in_the_data(table: Value, beside: list[Value], data: OwnData) -> Ints | None:
    dataset = data.dataset
    if _is_a_list_of_rows(table):
        # The lecture's smaller table has its rows numbered from 0 too.
        rows = np.array(table.columns[0], np.intp)
        return rows if (table.size == dataset.size or rows.max() >= table.size) and rows.max() < dataset.size else None
    located = (one.rows for one in data.tables if np.array_equal(one.held.numbers, np.array(table.columns).T))
    columns = [column for one in beside if one.size == table.size for column in one.columns]
    for rows in (np.arange(table.size), np.array(table.rows, np.intp), *located) if len(table.columns) > 1 else ():
        is_in_range = len(rows) == table.size and 0 <= rows.min() <= rows.max() < dataset.size
        if is_in_range and any(has_the_same_groups(one, dataset.classes[rows].tolist()) for one in columns):
            return rows
    return next(iter(located), None)


def _features(table: Value, beside: list[Value], rows: Ints, data: OwnData) -> tuple[Floats, list[str]]:
    """The table's columns without the target. Where the labels are passed apart from it, it should not hold them."""
    dataset = data.dataset
    if _is_a_list_of_rows(table):
        return np.column_stack([data.values_of(one)[rows] for one in dataset.attributes]), [
            one.name for one in dataset.attributes
        ]
    classes = dataset.classes[rows].tolist()
    are_apart = any(
        len(one.columns) == 1 and one.size == table.size and has_the_same_groups(one.columns[0], classes)
        for one in beside
    )
    kept = [at for at, column in enumerate(table.columns) if are_apart or not has_the_same_groups(column, classes)]
    return np.array(table.columns).T[:, kept], [table.names[at] if table.names else "" for at in kept]


def _cells(table: Value, names: list[str]) -> list[tuple[object, ...]]:
    """Each row in these columns. A call may have dropped the column that its parent split on."""
    positions = [table.names.index(name) for name in names] if names else range(len(table.columns))
    words = table.words or [[]] * len(table.columns)
    return list(
        zip(
            *([words[at][int(one)] if words[at] else one for one in table.columns[at]] for at in positions), strict=True
        )
    )


def _branches(table: Value, calls: list[Snapshot]) -> Branch:
    path = [root := Branch(np.arange(table.size))]
    for call in calls[1:]:
        own = next((one for one in call.values if one.name == table.name and one.columns), None)
        # A queue tells no depth, so every branch so far stays on the path, and the latest that fits is the parent.
        path = path if call.depth < 0 else path[: call.depth]
        parents = path[::-1] if call.depth < 0 else path[call.depth - 1 :]
        for parent, rows in ((one, _rows_among(own, table, one)) for one in parents if own):
            if rows is not None:
                is_a_part = len(rows) < len(parent.rows)  # Every row may answer a question alike.
                path.append(Branch(rows) if is_a_part else parent)
                parent.children += path[-1:] if is_a_part else []
                break
    for branch in list(root.splits):  # A side that is already pure may get no call of its own.
        if len(rest := np.setdiff1d(branch.rows, np.concatenate([one.rows for one in branch.children]))):
            branch.children.append(Branch(rest))
    return root


def _rows_among(own: Value, table: Value, parent: Branch) -> Ints | None:
    """Where a call's rows stand in the root's table, if the parent has them all and gave them to no other child."""
    names = [name for name in own.names if name in table.names]
    has_ids = own.rows and table.rows and len(own.columns) > 1
    keys, wanted = ([(row,) for row in one.rows] if has_ids else _cells(one, names) for one in (table, own))
    taken = {row for child in parent.children for row in child.rows.tolist()}
    free = [row for row in parent.rows.tolist() if row not in taken]
    # Without the columns that it was split on, a row may look like one of another branch.
    dropped = [name for name in table.names if name not in own.names]
    branch_of = _cells(table, dropped) if dropped and names else [()] * table.size
    groups = [[row for row in free if branch_of[row] == key] for key in {branch_of[row] for row in free}]
    for rows in (*(one for one in groups if len(one) == len(wanted)), free):
        by_key = defaultdict(list)
        for row in rows:
            by_key[keys[row]].append(row)
        if len(found := [by_key[key].pop() for key in wanted if by_key[key]]) == len(wanted):
            return np.array(found)
    return None


def _judged(grown: Grown, data: OwnData) -> Found | None:
    dataset, X = data.dataset, grown.X
    classes, splits = dataset.classes[grown.rows], list(grown.root.splits)
    columns = [_column_between([child.rows for child in branch.children], X) for branch in splits]
    if None in columns:
        return None
    # The function may be given columns that it is told not to use.
    used = sorted({at for at in columns if at is not None})
    choices = [(kept, criterion) for kept in (list(range(X.shape[1])), used) for criterion in _CRITERIA]
    shares = [_shares_of_the_best(splits, X[:, kept], classes, criterion) for kept, criterion in choices]
    at = next((at for at, own in enumerate(shares) if min(own) > 1 - 1e-9), None)
    kept, criterion = choices[at or 0]
    findings: list[Observation] = []
    if at is None and max(own[0] for own in shares[2:]) < 0.5:
        findings.append(mistake("wrong-result", grown.origin, "splits"))
    elif at is None:
        findings.append(unchecked("tree-unverified", "tree-invalid", grown.origin.cell, "own"))
    if not (is_shown := _is_shown(grown, data)):
        findings.append(mistake("no-figure", grown.origin, "own-tree"))
    builder = _NodeBuilder(X[:, kept], [grown.names[at] for at in kept], classes, len(dataset.target.levels))
    builder.add(grown.root.rows, grown.root.children)
    levels = [level.name for level in dataset.target.levels]
    tree = Tree(nodes=builder.nodes, classes=[levels], settings=Settings(criterion=criterion), seeded=True)
    names = builder.names if all(builder.names) else None
    labels = class_names(dataset, classes)
    return Found(
        grown.origin,
        builder.X,
        labels,
        grown.rows,
        {"tree": tree, "wraps": [TREE]},
        is_shown=is_shown,
        names=names,
        findings=findings,
    )


def _column_between(parts: list[Ints], X: Floats) -> int | None:
    """One whose values tell the parts apart: by ranges, or else by one of its few values against the others."""
    by_value = None
    # Bins tell the parts apart just as the column does that they were made from.
    for at, column in sorted(enumerate(X.T), key=lambda pair: len(set(pair[1].tolist()))):
        ranges = sorted((column[rows].min(), column[rows].max()) for rows in parts)
        if all(low[1] < high[0] for low, high in itertools.pairwise(ranges)):
            return at
        values = [set(column[rows].tolist()) for rows in parts]
        are_apart = sum(map(len, values)) == len(set().union(*values)) and min(map(len, values)) == 1
        if by_value is None and are_apart and 2 * len(set(column.tolist())) < len(column):
            by_value = at
    return by_value


def _shares_of_the_best(splits: list[Branch], X: Floats, classes: Ints, criterion: str) -> list[float]:
    """Each split's gain, over that of the best threshold. A split into many parts may exceed 1."""
    objective = Objective.for_classes(criterion, [classes], [int(classes.max()) + 1], np.ones(len(classes)))
    smallest = Constraints(leaf_rows=min(len(child.rows) for branch in splits for child in branch.children))
    shares = []
    for branch in splits:
        before, *after = (
            float(objective.cost(objective.sums[one.rows].sum(axis=0))) for one in (branch, *branch.children)
        )
        best = best_gain(X, branch.rows, objective, smallest) or 0
        shares.append((before - sum(after)) / best if best > 1e-9 else 1)
    return shares


def _is_shown(grown: Grown, data: OwnData) -> bool:
    """As a picture, or as text that asks a question or names a column."""
    start, attributes = data.recorded.start_of(grown.origin.step), data.dataset.attributes
    for output in (
        one for one in data.recorded.evidence.outputs if one.step > start and one.kind not in ("stderr", "error")
    ):
        text = output.data.get("text/plain", "")
        is_a_picture = any(kind.startswith("image/") for kind in output.data)
        names_a_column = any(one.mention_in(text) for one in attributes) or any(
            name in text for name in grown.names if name
        )
        if is_a_picture or _A_QUESTION.search(text) or (names_a_column and "text/html" not in output.data):
            return True
    return False


class _NodeBuilder:
    """Lays the branches out as scikit-learn's nodes, which only know two sides of a threshold."""

    def __init__(self, X: Floats, names: list[str], classes: Ints, count: int) -> None:
        self.X, self.names, self._classes, self._count = X, names, classes, count
        self.nodes: list[Node] = []

    def add(self, rows: Ints, children: list[Branch]) -> int:
        if len(children) == 1:
            return self.add(rows, children[0].children)
        index, shares = len(self.nodes), np.bincount(self._classes[rows], minlength=self._count) / len(rows)
        leaf = Node(
            left=LEAF,
            right=LEAF,
            feature=-2,
            threshold=-2,
            missing_go_left=False,
            samples=len(rows),
            value=[shares.tolist()],
        )
        self.nodes.append(leaf)
        if children:
            column = self._ordering_column(children)
            first, *others = sorted(children, key=lambda one: self.X[one.rows, column].min())
            rest = np.concatenate([one.rows for one in others])
            threshold = float(self.X[first.rows, column].max() + self.X[rest, column].min()) / 2
            sides = {"left": self.add(first.rows, [first]), "right": self.add(rest, others)}
            self.nodes[index] = leaf.model_copy(update={"feature": column, "threshold": threshold, **sides})
        return index

    def _ordering_column(self, children: list[Branch]) -> int:
        """A question for one middle value gets a dummy column."""
        column = _column_between([one.rows for one in children], self.X) or 0
        values = sorted((self.X[one.rows, column] for one in children), key=np.min)
        if values[0].max() < values[1].min():
            return column
        single = next(one[0] for one in values if not np.ptp(one))
        self.X = np.column_stack([self.X, self.X[:, column] == single])
        self.names = [*self.names, self.names[column] and f"{self.names[column]}_{single:g}"]
        return len(self.names) - 1
