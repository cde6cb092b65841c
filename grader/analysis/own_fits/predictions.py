"""Finds the predictions that a notebook's own model made for rows of the data, and which rows those are."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.datasets.dataset import NEARLY_ALL, Bools, Floats, Ints
from grader.analysis.datasets.row_search import assign
from grader.analysis.own_fits.located import OwnData
from grader.analysis.own_fits.recorded import Origin
from grader.analysis.reported.scores import regression_score, regression_scores
from grader.evidence import Agreement, Snapshot

_FEWEST_ROWS, _MOST_WINDOWS, _MOST_TESTS = 8, 30, 60
_NO_COINCIDENCE, _ABOVE_CHANCE = 0.05, 0.2


@dataclass(frozen=True, eq=False)
class Test:
    rows: Ints
    predicted: Floats
    """Classes by their position, or amounts in the target's own unit."""
    origin: Origin


def row_sets(data: OwnData) -> list[tuple[Ints, Bools | None]]:
    """Each recorded sequence of rows, the latest first, with the rows that could stand in their places."""
    found = [(one.rows, one.possible) for one in reversed(data.tables)]
    found += [(rows, None) for rows in reversed(data.row_orders)]
    large = (one.rows for one in reversed(data.recorded.tables) if one.rows and not one.numbers.size)
    found += [(np.array(rows), None) for rows in large if 0 <= min(rows) <= max(rows) < data.dataset.size]
    unique: dict[bytes, tuple[Ints, Bools | None]] = {}
    for rows, possible in found:
        unique.setdefault(rows.tobytes(), (rows, possible))
    return [one for one in unique.values() if len(one[0]) >= _FEWEST_ROWS]


def name_only_the_whole_table(snapshots: list[Snapshot], test: Test, size: int) -> bool:
    """Whether these loops or functions have no table at hand that could be the training rows."""
    return {one for snapshot in snapshots for one in snapshot.sizes if len(test.rows) < one <= size} == {size}


def shuffled_apart(data: OwnData) -> Origin | None:
    """Where the labels got an order that no table has, if every prediction misses them as guesses would."""
    classes = data.dataset.classes
    tables = [one for one in data.tables if len(one.rows) == len(classes) and one.attributes(data.dataset)]
    vectors = (one for one in data.recorded.tables if one.is_a_vector and one.numbers.size == len(classes))
    labels = next((one for one in reversed(list(vectors)) if np.array_equal(np.sort(one.flat), np.sort(classes))), None)
    if not tables or not labels:
        return None
    first, last = labels.flat[:_FEWEST_ROWS].tolist(), labels.flat[-_FEWEST_ROWS:].tolist()
    scores = [
        np.mean(np.equal(one.first, one.second))
        for one in data.recorded.evidence.all(Agreement)
        if any(side[:_FEWEST_ROWS] == first or side[-_FEWEST_ROWS:] == last for side in (one.first, one.second))
    ]
    in_step = [np.mean(labels.flat == classes[rows]) for rows in (slice(None), *(one.rows for one in tables))]
    if scores and max(*scores, *in_step) < np.bincount(classes).max() / len(classes) + _ABOVE_CHANCE:
        return max(tables[-1].held.origin, labels.origin, key=lambda origin: origin.step)
    return None


def tests_in(data: OwnData) -> list[Test]:
    """The latest first."""
    found = _of_classes(data) if data.dataset.problem == "classification" else _of_amounts(data)
    unique: dict[bytes, Test] = {}
    for test in found:
        unique.setdefault(test.rows.tobytes() + test.predicted.tobytes(), test)
        if len(unique) == _MOST_TESTS:
            break
    return list(unique.values())


def _compared(data: OwnData) -> Iterator[tuple[Floats, Floats, Origin]]:
    """Pairs of columns of classes: those that were compared, and then any that merely have one length."""
    recorded = data.recorded
    lines = {one.step: one for one in recorded.snapshots if one.moment == "statement"}
    for one in reversed(recorded.evidence.all(Agreement)):
        statement = lines.get(recorded.start_of(one.step))
        step = statement.step if statement and statement.cell == one.cell else one.step
        yield (
            np.array(one.first),
            np.array(one.second),
            Origin(one.cell, step, statement.line if statement and statement.cell == one.cell else "", "loop"),
        )
    for call in reversed(recorded.evidence.metric_calls):
        first, second = np.unique([call.first, call.second], return_inverse=True)[1].reshape(2, -1).astype(float)
        yield first, second, Origin(call.cell, call.step - 1, call.site.line, "loop")
    count = len(data.dataset.target.levels)
    tables = (
        one for one in recorded.tables if one.moment not in ("round", "call") and len(one.numbers) >= _FEWEST_ROWS
    )
    columns = [
        (column, one.origin) for one in tables for column in one.numbers.T[-3:] if len(set(column.tolist())) <= count
    ]
    for (first, _), (second, origin) in itertools.combinations(columns[-12:], 2):
        if len(first) == len(second) and 0.5 < np.mean(first == second) < 1:
            yield first, second, origin


def _of_classes(data: OwnData) -> Iterator[Test]:
    sets, classes = row_sets(data), data.dataset.classes
    for first, second, origin in metered(_compared(data)):
        for rows, possible in (block for one in sets for block in _blocks(*one, len(first))):
            starts = [*range(0, len(first) - len(rows) + 1, len(rows))[:_MOST_WINDOWS], len(first) - len(rows)]
            for start, (truth, predicted) in itertools.product(
                sorted(set(starts), reverse=True), ((first, second), (second, first))
            ):
                window = slice(start, start + len(rows))
                if meaning := _meaning(
                    truth[window], predicted[window], classes[rows], len(data.dataset.target.levels)
                ):
                    own = np.array([meaning[code] for code in truth[window].tolist()])
                    # Equal rows of two classes may have been taken for each other.
                    placed = rows if possible is None else assign(possible & (own[:, None] == classes))
                    if (classes[placed] == own).all():
                        yield Test(
                            placed, np.array([meaning[code] for code in predicted[window].tolist()], float), origin
                        )


def _blocks(rows: Ints, possible: Bools | None, count: int) -> Iterator[tuple[Ints, Bools | None]]:
    """The test rows may be all of a table, or be cut from either end of it where they are used."""
    if len(rows) <= count:
        yield rows, possible
    for size in {count, count // 2, count // 3, len(rows) // 3} if count >= _FEWEST_ROWS else ():
        for block in (slice(-size, None), slice(size)) if _FEWEST_ROWS <= size < len(rows) and not count % size else ():
            yield rows[block], None if possible is None else possible[block]


def _meaning(truth: Floats, predicted: Floats, classes: Ints, count: int) -> dict[float, int] | None:
    """The class that each of the notebook's codes stands for, if its true values follow these classes."""
    pairs, meaning = Counter(zip(truth.tolist(), classes.tolist(), strict=True)).most_common(), dict[float, int]()
    for (code, true_class), _ in pairs:
        if code not in meaning and true_class not in meaning.values():
            meaning[code] = true_class
    agreeing = sum(times for (code, true_class), times in pairs if meaning.get(code) == true_class)
    if agreeing < (1 + NEARLY_ALL) / 2 * len(truth):
        return None
    free = [one for one in range(count) if one not in meaning.values()]
    for code in sorted({*predicted.tolist(), *truth.tolist()} - meaning.keys()):
        if not free:
            return None
        meaning[code] = free.pop(free.index(int(code)) if code in free else -1)
    return meaning


def _of_amounts(data: OwnData) -> Iterator[Test]:
    """Many vectors follow the target. The predictions are one whose error the notebook shows."""
    recorded, target = data.recorded, data.dataset.target
    vectors = [(one.flat, one.origin) for one in reversed(recorded.tables) if one.is_a_vector and one.moment != "round"]
    vectors += [
        (np.array(call.second), Origin(call.cell, call.step - 1)) for call in reversed(recorded.evidence.score_calls)
    ]
    shown, scales = recorded.shown_from(0), data.scales(target)
    for (values, origin), (rows, _) in metered(itertools.product(vectors, row_sets(data))):
        for scale in scales if len(values) == len(rows) and origin.method != "library" else ():
            truth, predicted = target.values[rows], scale.decoded(values)
            if 0 < regression_score("r2", truth, predicted) < 1 - 1e-9:
                sides = ((truth, predicted), (scale.encoded(truth), values))
                scores = (score for pair in sides for score in regression_scores(*pair).values())
                if min(shown.chance_of(float(score)) for score in scores) < _NO_COINCIDENCE:
                    yield Test(rows, predicted, origin)
