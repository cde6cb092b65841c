"""Reads a k-means: each row's cluster, or the centres, under whichever columns and unit leave them at rest."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.datasets.dataset import Floats, Ints
from grader.analysis.datasets.labels import has_the_same_groups
from grader.analysis.datasets.units import Scale
from grader.analysis.own_fits.found import Found, Reading, as_an_array, divergence, loss_history, mistake, unread_work
from grader.analysis.own_fits.located import OwnData, usual_scales
from grader.analysis.own_fits.recorded import Held, Origin
from grader.analysis.reported.scores import centres_of, squared_distances
from grader.analysis.task import Task
from grader.families.k_means import is_at_rest, nearest_centres
from grader.observations import Observation

_MOST_CLUSTERS, _MOST_TABLES, _MOST_CANDIDATES = 12, 12, 150
_FEW_CLUSTERS = 5


@dataclass(frozen=True, eq=False)
class Clustering:
    X: Floats
    attributes: set[str]
    clusters: Ints
    origin: Origin

    @cached_property
    def centres(self) -> Floats:
        return centres_of(self.X, self.clusters)

    @cached_property
    def moved(self) -> int:
        return int((nearest_centres(self.X, self.centres) != self.clusters).sum())


def read_clusters(data: OwnData, task: Task, start: int) -> Reading:
    recorded = data.recorded
    own = [
        one
        for one in recorded.tables
        if one.origin.step >= start and not one.origin.is_typed and one.origin.method != "library"
    ]
    labelled = list(itertools.islice(_labellings(recorded.tables, data.dataset.size, start), _MOST_CANDIDATES))
    solved = [
        Held("", np.array(run.result)[:, None], recorded.origin_in(run))
        for run in recorded.solvers
        if run.step >= start
    ]
    found, settling = list[Clustering](), list[Clustering]()
    for attributes, X in metered(_tables(data, task)):
        centres = list(itertools.islice(_centres([*own, *solved], X.shape[1]), _MOST_CANDIDATES))
        for clusters, origin in labelled:
            one = Clustering(X, attributes, clusters, origin)
            has_centres = any(_are_the_same(one.centres, held, 1e-6 * X.std(axis=0)) for held, _ in centres)
            if has_centres:  # Without them, any two groups that lie far apart would pass.
                (found if is_at_rest(X, clusters) else settling).append(one)
        for held, origin in centres:
            if (at_rest := _clusters_at_rest(X, held)) is not None:
                found.append(Clustering(X, attributes, at_rest, origin))
    found, settling = _without_columns(found, data), _without_columns(settling, data)
    if not found and not settling:
        diverged = divergence(recorded, start)
        return replace(diverged, variant="centres") if diverged else _typed_centres(data, task, start)
    wanted = task.required_settings.get("n_clusters")

    def suitability(one: Clustering) -> tuple[bool, bool, int, int]:
        has_its_columns = one.attributes == set(task.attributes or one.attributes)
        return has_its_columns, len(one.centres) == wanted, -one.moved, one.origin.step

    best = max(found or settling, key=suitability)
    fields = {"kinds": ["KMeans"], "learned": {"cluster_centers_": as_an_array(best.centres)}}
    fields |= {"settings": {"n_clusters": len(best.centres)}}
    losses = loss_history(recorded, best.origin, [float(squared_distances(best.X, best.clusters).sum())])
    origin = next((one.origin for one in solved if one.origin.step <= best.origin.step), best.origin)
    return Found(origin, best.X, list(map(str, best.clusters.tolist())), np.arange(len(best.X)), fields, losses)


def _without_columns(clusterings: list[Clustering], data: OwnData) -> list[Clustering]:
    """A column of the data, such as the species, is no clustering, unless a loop arrived at it."""
    known = [one.values.tolist() for one in data.dataset.attributes if one.is_discrete]
    return [
        one
        for one in clusterings
        if one.origin.method == "loop" or not any(has_the_same_groups(own, one.clusters.tolist()) for own in known)
    ]


def _typed_centres(data: OwnData, task: Task, start: int) -> Observation | None:
    typed = [one for one in data.recorded.tables if one.origin.is_typed and one.origin.step >= start]
    for _, X in _tables(data, task) if not unread_work(data.recorded, start) else ():
        for held, origin in _centres(typed, X.shape[1]):
            if _clusters_at_rest(X, held) is not None:
                return mistake("no-model", origin, "typed")
    return None


def _clusters_at_rest(X: Floats, centres: Floats) -> Ints | None:
    """Each row's nearest centre, if those centres are all but the means of their rows."""
    clusters = nearest_centres(X, centres)
    are_all_used = len(set(clusters.tolist())) == len(centres)
    return clusters if are_all_used and _are_the_same(centres_of(X, clusters), centres, 0.03 * X.std(axis=0)) else None


def _tables(data: OwnData, task: Task) -> Iterator[tuple[set[str], Floats]]:
    """The required columns and each set that a recorded table holds, in each usual unit and each that it has."""
    dataset = data.dataset
    sets = [[one for one in dataset.attributes if one.name in task.attributes]]
    sets += [[one for one in table.attributes(dataset) if not one.is_discrete] for table in reversed(data.tables)]
    unique = dict.fromkeys(tuple(one) for one in sets if len(one) >= min(2, len(dataset.attributes)))
    for attributes in list(unique)[:_MOST_TABLES]:
        columns = [data.values_of(one) for one in attributes]
        whitened = ([Scale(slope=1 / float(values.std())), *usual_scales(values)[1::2]] for values in columns)
        own = list(zip(*map(data.scales, attributes), strict=False))
        for scales in (*own, *(zip(*whitened, strict=True) if data.recorded.solvers or len(own) == 1 else ())):
            X = np.column_stack([scale.encoded(values) for values, scale in zip(columns, scales, strict=True)])
            if np.isfinite(X).all():
                yield {one.name for one in attributes}, X


def _labellings(tables: list[Held], size: int, start: int) -> Iterator[tuple[Ints, Origin]]:
    """The latest first."""
    for held in (one for one in reversed(tables) if len(one.numbers) == size and one.origin.step >= start):
        for column in held.numbers.T[-3:] if held.origin.method != "library" and not held.origin.solver else ():
            values, clusters = np.unique(column, return_inverse=True)
            if 1 < len(values) <= min(_MOST_CLUSTERS, size // 3):
                yield clusters, held.origin


def _centres(tables: list[Held], width: int) -> Iterator[tuple[Floats, Origin]]:
    """As a table, as one flat result, or as a list for each column or for each centre. The latest first."""
    single = list({one.name: one for one in tables if one.numbers.shape == (width, 1)}.values())
    runs = [(count, at) for count in range(2, _FEW_CLUSTERS + 1) for at in range(len(single) - count + 1)]
    for count, at in runs[-_MOST_CANDIDATES // 2 :]:
        if np.isfinite(centres := np.array([one.flat for one in single[at : at + count]])).all():
            yield centres, single[at].origin
    for at, held in reversed(list(enumerate(tables))):
        shapes = [held.numbers] if held.numbers.shape[1] == width else []
        if held.origin.solver and not held.numbers.size % width:
            shapes = [held.numbers.reshape(-1, width)]
        if held.is_a_vector and all(one.numbers.shape == held.numbers.shape for one in tables[at : at + width]):
            shapes += [np.column_stack([one.flat for one in tables[at : at + width]])]
        for centres in (one for shape in shapes for one in (shape, shape.T)):
            if centres.shape[1] == width and 1 < len(centres) <= _MOST_CLUSTERS and np.isfinite(centres).all():
                yield centres, held.origin


def _are_the_same(centres: Floats, others: Floats, slack: Floats) -> bool:
    return centres.shape == others.shape and bool((np.abs(centres - others) <= slack).all())
