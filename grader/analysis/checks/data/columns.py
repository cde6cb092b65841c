"""What is wrong with the target, values or attributes that a model was fitted on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from grader.analysis.checks.data.lineage import Lineage
from grader.analysis.checks.data.typed_values import cell_that_types, rows_never_typed
from grader.analysis.datasets.dataset import Attribute, Floats, Ints
from grader.analysis.datasets.encodings import encoding_of, is_blended
from grader.analysis.datasets.matching import Match
from grader.analysis.models import Model
from grader.analysis.reported.evaluations import Evaluation
from grader.analysis.task import Task
from grader.evidence import Evidence
from grader.notebook import Notebook
from grader.observations import Detail, Observation, as_suspected, unchecked, unsure
from grader.text import number_text

_FEW_CODES, _MOST_NAMED = 20, 8


def check_target(model: Model) -> Observation | None:
    """The mistake, if any, that makes every model of this data invalid."""
    data, cell = model.data, model.fit.cell
    target = data.dataset.target.name
    if data.dataset.problem == "clustering":
        return None
    if model.has_one_class:
        return Observation("trivial-model", cell, {"target": target, "rows": str(len(data.rows))}, "one-class")
    if data.labelling.kind == "lecture":
        return Observation("wrong-target", cell, {"target": target}, "lecture")
    if data.labelling.attribute and data.labelling.attribute is data.dataset.ungrouped:
        # The rubric has the solution's classes. Only the instructor knows whether students were told to use them.
        return as_suspected(Observation("wrong-target", cell, {"target": target}, "grouping"))
    if data.labelling.kind == "other":
        if predicted := data.labelling.attribute:
            details: dict[str, Detail] = {"target": target, "attribute": predicted.label, "column": predicted.name}
            is_swapped = data.dataset.problem == "regression" and not data.attributes
            return Observation("wrong-target", cell, details, "swapped" if is_swapped else "")
        # An amount that is made from the target, such as a price per area, may be converted back afterwards.
        is_made_from_it = not model.is_classifier and any(name == target for _, name in model.fit.label_columns or ())
        found = Observation("wrong-target", cell, {"target": target}, "unknown")
        return as_suspected(found) if is_made_from_it else found
    if data.labelling.kind == "misaligned":
        return Observation("labels-misaligned", cell)
    if data.leaks and (data.mixing or len(data.leaks) == len(data.varying) > 2 or data.leaks[_MOST_NAMED:]):
        return Observation("target-leak", cell, {"column": target}, "mixed")
    if data.leaks:
        # In an array, the column that holds the target has no name of its own.
        names = [data.plain_names[at] if data.names[at] or data.encodings[at] else target for at in data.leaks]
        return Observation("target-leak", cell, {"column": list(dict.fromkeys(names))})
    return None


def check_data(model: Model, task: Task) -> Iterator[Observation]:
    data, cell = model.data, model.fit.cell
    count = len(np.unique(data.rows))
    # Dropping every row that has a gap is the student's choice, unless the rubric says how many are needed.
    is_a_third_of_those = task.min_rows is None and 3 * count >= data.rows_left_without_gaps
    sizes = Counter(model.fit.labels).values() if model.is_classifier else [1, 0]
    rarest = np.bincount(data.dataset.classes).min() if model.is_classifier else 0
    has_the_rare_class = max(sizes) <= 1.2 * min(sizes) and 2 * min(sizes) >= rarest >= _FEW_CODES
    is_balanced_on_purpose = task.min_rows is None and (model.fit.is_undersampled or has_the_rare_class)
    if count < task.least_rows and not model.has_one_class and not is_a_third_of_those and not is_balanced_on_purpose:
        details = {"rows": str(count), "size": str(data.dataset.size), "least": str(task.least_rows)}
        yield Observation("too-few-rows", cell, details)
    if model.has_enough_rows_to_tell:
        yield from () if model.fit.is_oversampled else _check_values(data, cell)
        yield from _check_identifiers(data, cell)
        yield from _check_fixed_attributes(data, task, cell) if task.attributes else _check_attributes(data, cell)
        yield from _check_spoiled_columns(data, cell)


def check_other_rows(
    model: Model, evaluations: Sequence[Evaluation], evidence: Evidence, notebook: Notebook, task: Task
) -> Iterator[Observation]:
    """The rows that the model was not fitted on may be mistyped too, or never have been typed at all."""
    data, cell = model.data, model.fit.cell
    if data.labelling.kind != "target" or not task.least_rows <= len(np.unique(data.rows)) < data.dataset.size:
        return
    lineage = Lineage(model, evidence.stages)
    whole = [stage for stage in lineage.of_both if stage.size >= data.dataset.size]
    scored = {row for one in evaluations if one.rows is not None for row in one.rows.tolist()}  # As from a file.
    if not whole and (rows := [row for row in rows_never_typed(data, notebook) if row not in scored]):
        yield Observation(
            "data-altered", cell, {"size": str(data.dataset.size), "row": str(rows[0] + 1)}, "rows-missing"
        )
    if whole and cell_that_types(data, notebook, cell):
        for attribute in (*data.attributes, data.dataset.target):
            # A slip that a later line mends, or a value that it changes on purpose, is not in every stage.
            by_stage = [lineage.altered_rows(attribute, stage) for stage in whole if lineage.holds(attribute, stage)]
            slips = set.intersection(*map(set, by_stage)) if by_stage else set()
            if slips and slips.isdisjoint(data.rows.tolist()):
                yield _altered(attribute, min(slips), len(slips), cell)


def _altered(attribute: Attribute, row: int, count: int, cell: int) -> Observation:
    value = attribute.values[row]
    right = attribute.levels[int(value)].name if attribute.levels else number_text(value)
    details = {"row": str(row), "value": right, "count": str(count), "column": attribute.name}
    return Observation("data-altered", cell, {"attribute": attribute.label, **details})


def _check_values(data: Match, cell: int) -> Iterator[Observation]:
    mistyped = [(encoding.attribute, encoding.mistyped.tolist()) for encoding in data.encodings if encoding]
    mistyped.append((data.dataset.target, list(data.labelling.mistyped)))
    doubtful = data.doubtful_positions
    sound_rows = {row for position, row in enumerate(data.rows.tolist()) if position not in doubtful}
    have_their_originals = all(data.rows[position] in sound_rows for position in doubtful)
    if doubtful and have_their_originals:
        yield unsure("rows-added", cell, count=str(len(doubtful)))
        return
    # In a part of the table that had to be searched for, a row may only have been taken for another.
    unproven = data.was_searched and len(data.rows) < data.dataset.size
    for attribute, positions in dict(pair for pair in mistyped if pair[1]).items():
        if unproven:
            yield unchecked("data-unclear", "data-altered", cell, attribute=attribute.label, column=attribute.name)
        else:
            yield _altered(attribute, int(data.rows[positions[0]]), len(positions), cell)


def _check_spoiled_columns(data: Match, cell: int) -> Iterator[Observation]:
    """Columns that still have an attribute's very name, but no longer follow its values."""
    columns = data.derived if data.labelling.kind == "target" and not data.was_searched else []
    for column, attribute in product(columns, data.dataset.attributes):
        name = data.names[column]
        if name and not attribute.is_discrete and attribute.is_called(name):
            spoiled = _spoiled_rows(data.X[:, column], attribute, data.compared_rows)
            yield from (_altered(attribute, int(row), len(spoiled), cell) for row in spoiled[:1])


def _spoiled_rows(column: Floats, attribute: Attribute, rows: Ints) -> Ints:
    """Those that differ, if the column was sorted by itself or had one value written over a part of it."""
    known = ~np.isnan(attribute.values[rows]) & ~np.isnan(column)
    given, right, rows = column[known], attribute.values[rows][known], rows[known]
    differs = ~np.isclose(given, right, rtol=1e-5)
    changed, kept = right[differs], right[~differs]
    has_its_values = (
        np.isin(given.round(3), attribute.distinct.round(3)).all() and len(set(given)) > len(set(right)) / 2
    )
    was_reordered = has_its_values and len(changed) > len(kept)
    # Replacing the largest or the smallest values, or one range of them, is a way to prepare data.
    is_scattered = _lie_among(kept, changed) and _lie_among(changed, kept)
    was_overwritten = len(set(given[differs])) == 1 and len(kept) >= len(right) / 5 and is_scattered
    spoiled: Ints = rows[differs] if was_reordered or was_overwritten else rows[:0]
    return spoiled


def _lie_among(values: Floats, others: Floats) -> bool:
    inside = (values > others.min(initial=np.inf)) & (values < others.max(initial=-np.inf))
    return bool(inside.sum() > len(values) / 3)


def _check_identifiers(data: Match, cell: int) -> Iterator[Observation]:
    identifiers = {
        encoding.attribute: data.name_of(column)
        for column, encoding in enumerate(data.encodings)
        if encoding and encoding.attribute.role == "identifier" and encoding.keeps_every_value
    }
    for attribute, name in identifiers.items():
        yield Observation("identifier-feature", cell, {"attribute": attribute.label, "column": name})
    for column in data.row_numbers[:1]:
        yield Observation("identifier-feature", cell, {"column": data.name_of(column)})


def _check_fixed_attributes(data: Match, task: Task, cell: int) -> Iterator[Observation]:
    """Columns of the student's own making may stand beside the required ones, and may hide one of them."""
    if data.labelling.kind == "other":
        return
    wanted = [attribute for attribute in data.dataset.attributes if attribute.name in task.attributes]
    sure = {encoding.attribute for encoding in data.encodings if encoding and encoding.is_certain}
    used = [known for known in data.attributes_behind if data.mixing or known in sure or known in wanted]
    lacking = [known for known in wanted if known not in used and not _is_constant(known, data)]
    if set(used) - set(wanted) or (lacking and (data.mixing or not data.derived)):
        details: dict[str, Detail] = {"wanted": [one.label for one in wanted], "used": [one.label for one in used]}
        yield Observation("wrong-features", cell, details)
    elif lacking:
        yield unchecked("feature-unclear", "wrong-features", cell, attribute=lacking[0].label, column=lacking[0].name)


def _check_attributes(data: Match, cell: int) -> Iterator[Observation]:
    used = [*data.attributes, data.labelling.attribute]
    absent = [known for known in data.dataset.attributes if known not in used and not _is_constant(known, data)]
    absent = [known for known in absent if known.role != "required" or not _is_told_by_own_columns(known, data)]
    for attribute in (left_out for left_out in absent if left_out.role == "required"):
        if data.derived:
            yield unchecked(
                "feature-unclear", "missing-feature", cell, attribute=attribute.label, column=attribute.name
            )
        else:
            yield Observation("missing-feature", cell, {"attribute": attribute.label, "column": attribute.name})
    constant = [name for column, name in enumerate(data.names) if name and column not in data.varying]
    for attribute in [one for one in absent if one.role != "required" and any(map(one.is_called, constant))][:1]:
        absent.remove(attribute)
        yield Observation("missing-feature", cell, {"attribute": attribute.label, "column": attribute.name}, free=True)
    expected = [left_out for left_out in absent if left_out.role == "expected"]
    if expected and not data.derived and not data.leaks and data.labelling.kind != "other":
        labels, names = [known.label for known in expected], [known.name for known in expected]
        yield Observation("missing-feature", cell, {"attribute": labels, "column": names}, "optional", free=True)


def _is_constant(attribute: Attribute, data: Match) -> bool:
    """A split may leave an attribute with one value only, which no column can show."""
    values = attribute.values[data.rows]
    return bool((values == values[0]).all())


def _is_told_by_own_columns(attribute: Attribute, data: Match) -> bool:
    """As by dummies for each pair of sex and class. With many different rows, anything would be."""
    coded = [column for column in data.derived if len(np.unique(data.X[:, column])) <= _FEW_CODES]
    for column in coded:
        values = data.X[:, column]
        near = encoding_of(values, attribute, data.compared_rows)
        if near and is_blended(near, values, data.names[column], data.dataset, data.compared_rows):
            return True
    rows = [row.tobytes() for row in data.X[:, coded]]
    kinds = len(set(rows))
    return (
        1 < kinds <= len(rows) / 10 and len(set(zip(rows, attribute.values[data.compared_rows], strict=True))) == kinds
    )
