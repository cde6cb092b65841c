"""Reads a vote of nearest neighbours. Some k explains most accuracies, so every single prediction must be explained."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.datasets.dataset import NEARLY_ALL, Attribute, Floats, Ints
from grader.analysis.datasets.labels import has_the_same_groups
from grader.analysis.own_fits.found import Found, Reading, class_names, mistake
from grader.analysis.own_fits.located import OwnData, usual_scales
from grader.analysis.own_fits.predictions import Test, name_only_the_whole_table, row_sets, shuffled_apart, tests_in
from grader.analysis.task import Task
from grader.observations import Observation, as_suspected

_MOST_NEIGHBOURS, _MOST_PAIRS, _MOST_SETS = 100, 2_000_000, 5
_MOST_TRIED, _MOST_UNMEASURED, _GRID, _USUAL_K = 4, 20, 40, 40


@dataclass(frozen=True, eq=False)
class Setup:
    attributes: list[Attribute]
    X: Floats
    """Of all the data's rows."""
    training: Ints
    power: int
    """2 for straight distances, and 1 for those along the axes."""

    def distances(self, points: Floats) -> Floats:
        distances: Floats = (np.abs(points[:, None] - self.X[self.training]) ** self.power).sum(axis=2) ** (
            1 / self.power
        )
        return distances


def _is_a_part(test: Test, whole: Test, setup: Setup) -> bool:
    """Some of the rows of a test that is explained already. On so few, another setup may agree by chance."""
    is_held_out = not np.isin(whole.rows, setup.training).any()
    return is_held_out and test.origin == whole.origin and set(test.rows.tolist()) < set(whole.rows.tolist())


class NeighbourReader:
    def __init__(self, data: OwnData, task: Task) -> None:
        self._data, self._task, self._dataset, self._recorded = data, task, data.dataset, data.recorded
        self._count, self._row_sets = len(data.dataset.target.levels), row_sets(data)
        self._shown = data.recorded.shown_from(0)

    def read(self) -> Reading:
        explained: list[tuple[Test, Setup, int]] = []
        contradicted = None
        for tried, test in enumerate(metered(tests_in(self._data))):
            if any(_is_a_part(test, whole, setup) for whole, setup, _ in explained):
                continue
            # Once some predictions are explained, only those with the required columns could be better.
            setups = list(self._setups(test, only_as_required=bool(explained or tried > _MOST_TRIED)))
            measured = [one for one in setups if self._has_its_distances(test, one)]
            for setup in measured or (setups if tried < _MOST_UNMEASURED and self._may_be_a_vote(test) else []):
                shares = self._agreement(test, setup)
                if k := self._likeliest_k(shares, is_measured=bool(measured)):
                    explained.append((test, setup, k))
                    break
                if measured and shares.max() < NEARLY_ALL:
                    contradicted = contradicted or mistake("wrong-result", test.origin, "votes")
            if explained and all(self._suitability(explained[-1])):
                break
        best = max(explained, key=self._suitability, default=None)
        if not contradicted and not (best and self._suitability(best)[0]) and (origin := shuffled_apart(self._data)):
            return mistake("labels-misaligned", origin)
        return self._found(*best) if best else contradicted

    def _suitability(self, reading: tuple[Test, Setup, int]) -> tuple[bool, ...]:
        test, setup, _ = reading
        names, wanted = {one.name for one in setup.attributes}, self._task.split.rows or 0
        accuracy = float(np.mean(test.predicted == self._dataset.classes[test.rows]))
        return (
            names == set(self._task.attributes or names),
            wanted < 1 or len(test.rows) == wanted,
            not np.isin(test.rows, setup.training).any(),
            self._shown.has(accuracy) or self._shown.has(100 * accuracy),
        )

    def _may_be_a_vote(self, test: Test) -> bool:
        """Other models give the same predictions on easy data. Neighbours are sorted, and mostly agree."""
        own, is_right = test.predicted.tolist(), test.predicted == self._dataset.classes[test.rows]
        given = (one.labels for one in self._recorded.evidence.predictions if len(one.labels) == len(own))
        is_plausible = is_right.mean() > 1.5 / self._count or len(set(self._dataset.classes[test.rows].tolist())) == 1
        return is_plausible and self._recorded.sorts and not any(has_the_same_groups(one, own) for one in given)

    def _setups(self, test: Test, *, only_as_required: bool) -> Iterator[Setup]:
        """The likeliest first: the required columns, as they are, with all other rows to vote."""
        dataset = self._dataset
        tables = [one for one in self._data.tables if one.held.origin.step <= test.origin.step]
        sets = [[own for own in one.attributes(dataset) if not own.is_discrete] for one in reversed(tables)]
        wanted = [one for one in dataset.attributes if one.name in self._task.attributes]
        unique = {tuple(one): one for one in (wanted, *(one for one in sets if len(one) > 1)) if one}
        for attributes, training in itertools.product(
            list(unique.values())[: 1 if only_as_required else _MOST_SETS], self._voters(test)
        ):
            raw = np.column_stack([self._data.values_of(one) for one in attributes])
            by_column = [[*usual_scales(column[training]), *usual_scales(column)[1:]] for column in raw.T]
            for scales, power in itertools.product(zip(*by_column, strict=True), (2, 1)):
                X = np.column_stack([scale.encoded(column) for scale, column in zip(scales, raw.T, strict=True)])
                yield Setup(attributes, X, training, power)

    def _voters(self, test: Test) -> list[Ints]:
        """No table holds all the test rows by chance. One that does is the training table, scored on itself."""
        everything, held = np.arange(self._dataset.size), [rows for rows, _ in self._row_sets]
        around = [
            rows
            for rows in held
            if len(everything) / 2 < len(rows) < len(everything) and np.isin(test.rows, rows).all()
        ]
        apart = [rows for rows in held if not np.isin(rows, test.rows).any()]
        voters = [*around[:1], np.setdiff1d(everything, test.rows), *apart[:2], everything]
        unique = {np.sort(rows).tobytes(): rows for rows in voters if 0 < len(rows) * len(test.rows) <= _MOST_PAIRS}
        return list(unique.values())

    @cached_property
    def _sorted_series(self) -> dict[int, Floats]:
        """By their length, the recorded columns and first rows that could be one row's distances."""
        found: dict[int, list[Floats]] = {}
        for held in (one for one in self._recorded.tables if one.numbers.size and one.moment != "call"):
            for series in (*held.numbers.T[:3], *held.numbers.T[-1:], held.numbers[0]):
                found.setdefault(len(series), []).append(np.sort(series))
        return {size: np.array(series) for size, series in found.items()}

    def _has_its_distances(self, test: Test, setup: Setup) -> bool:
        if (held := self._sorted_series.get(len(setup.training))) is None:
            return False
        own = np.sort(setup.distances(setup.X[test.rows[[0, -1]]]))
        return any((np.abs(held - row).max(axis=1) <= 1e-6 * row[-1]).any() for row in (*own, *own**2))

    def _agreement(self, test: Test, setup: Setup) -> Floats:
        """For each k from 1, the share of the predictions that a vote can give, however it breaks ties."""
        distances = setup.distances(setup.X[test.rows]).round(9)
        order = np.argsort(distances, axis=1)
        distances = np.take_along_axis(distances, order, axis=1)
        votes = self._dataset.classes[setup.training][order][:, :, None] == np.arange(self._count)
        tally = np.concatenate([np.zeros((len(order), 1, self._count)), votes.cumsum(axis=1)], axis=1)
        ks = np.arange(1, min(_MOST_NEIGHBOURS, len(setup.training)) + 1)
        # For each k, how many are nearer than the k-th, and how many are no further.
        is_new, places = np.diff(distances, prepend=-1, append=np.inf) > 0, np.arange(distances.shape[1] + 1)
        nearer = np.maximum.accumulate(places * is_new, axis=1)[:, ks - 1]
        tied = np.minimum.accumulate(np.where(is_new, places, places[-1])[:, ::-1], axis=1)[:, ::-1][:, ks]
        rows, predicted = np.arange(len(order))[:, None], test.predicted.astype(int)[:, None]
        sure = tally[rows, nearer]
        at_best = np.minimum(tally[rows, tied, predicted], tally[rows, nearer, predicted] + ks - nearer)
        wins = (at_best >= sure.max(axis=2)) & (at_best * self._count >= ks)
        weighted = (votes / (distances[:, :, None] + 1e-9)).cumsum(axis=1)[:, ks - 1].argmax(axis=2) == predicted
        shares: Floats = np.maximum(wins.mean(axis=0), weighted.mean(axis=0))
        return shares

    def _likeliest_k(self, shares: Floats, *, is_measured: bool) -> int | None:
        """Without the distances to go by, k must stand in the code."""
        fitting = (np.flatnonzero(shares == 1) + 1).tolist()
        held = [
            one.flat[0]
            for one in reversed(self._recorded.values)
            if not one.size and one.name.split(".")[-1].lower() in ("k", "n_neighbors")
        ]
        # A larger number in the code is a count of rows, with which a vote by distance would agree too.
        typed = [number for one in reversed(self._recorded.literals) for number in one.values if 2 < number < _USUAL_K]
        wanted = self._task.required_settings.get("n_neighbors", 0)
        return next((int(k) for k in (wanted, *held, *typed, *(fitting if is_measured else [1])) if k in fitting), None)

    def _found(self, test: Test, setup: Setup, k: int) -> Found:
        X, dataset = setup.X[setup.training], self._dataset

        def vote(points: Floats) -> list[str]:
            nearest = dataset.classes[setup.training][np.argsort(setup.distances(points), axis=1)[:, :k]]
            return class_names(dataset, (nearest[:, :, None] == np.arange(self._count)).sum(axis=1).argmax(axis=1))

        response = None
        if X.shape[1] == 2 and len(X) * max(len(X), _GRID**2) <= _MOST_PAIRS:
            across, up = np.meshgrid(*(np.linspace(column.min(), column.max(), _GRID) for column in X.T))
            response = {"predicted": vote(X), "regions": vote(np.column_stack([across.ravel(), up.ravel()]))}
        fields = {"kinds": ["KNeighborsClassifier"], "settings": {"n_neighbors": k, "weights": "uniform"}}
        predicted = setup.X[test.rows], test.rows, class_names(dataset, test.predicted.astype(np.intp))
        labels = class_names(dataset, dataset.classes[setup.training])
        findings = list(self._doubts(test, setup, k))
        return Found(
            test.origin, X, labels, setup.training, fields, test=predicted, response=response, findings=findings
        )

    def _doubts(self, test: Test, setup: Setup, k: int) -> Iterator[Observation]:
        """On easy data, a vote among all the rows can give the same predictions as a sound one."""
        steps, size = range(self._recorded.start_of(test.origin.step), test.origin.step + 1), self._dataset.size
        calls = [one for one in self._recorded.snapshots if one.step in steps and one.moment == "return"]
        if len(setup.training) < size and np.isin(test.rows, setup.training).all():
            yield mistake("test-rows-seen", test.origin, "own-rows")
            return
        if len(setup.training) == size or not name_only_the_whole_table(calls, test, size):
            return
        among_all = self._agreement(test, replace(setup, training=np.arange(size)))
        if among_all[k - 1] == 1 and not self._has_its_distances(test, setup):
            yield as_suspected(mistake("test-rows-seen", test.origin, "neighbours"))
