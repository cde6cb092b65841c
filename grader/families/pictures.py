"""The pictures that suit any model of a problem, in the data's own units and words."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from grader.analysis.datasets.dataset import Floats, Ints
from grader.analysis.datasets.units import Scale, in_own_units, scale_of
from grader.analysis.models import Model
from grader.analysis.reported.evaluations import Evaluation, by_scope
from grader.analysis.reported.scores import centres_of
from grader.families.boundaries import in_the_order_of_weights, probabilities
from grader.text import Text, in_every_language
from grader.views import Bars, Marks, Parameters, Plot, Regions
from grader.words import worded

MOST_GROUPS = 20
_MOST_POINTS = 300
_MOST_BARS = 12
_MOST_COLUMNS = 6
_CURVE_POINTS = 80
_STEEP = 100


def marks(kind: Any, x: Floats, y: Floats, group: int | None = None) -> Marks:
    """Thinned out, and with no more digits than a picture needs."""
    points = np.column_stack([x, y])
    step = 2 if kind == "segments" else 1  # Their ends stay together.
    pieces = points.reshape(-1, step, 2)
    pieces = pieces[np.isfinite(pieces).all(axis=(1, 2))]
    kept = pieces[:: max(1, -(-len(pieces) // _MOST_POINTS))].reshape(-1, 2)
    across, up = ([float(f"{value:.6g}") for value in column] for column in kept.T)
    return Marks(kind=kind, x=across, y=up, group=group)


def column_label(model: Model, column: int) -> Text:
    if not (encoding := model.data.encodings[column]):
        target, values = model.data.dataset.target, model.data.X[:, column]
        is_the_target = not model.data.names[column] and np.array_equal(values, target.values[model.data.compared_rows])
        return target.label if is_the_target else in_every_language(model.data.name_of(column))
    attribute, marked = encoding.attribute, None if scale_of(encoding) else encoding.marked_value
    if marked is not None:
        level = attribute.levels[int(marked)].label if attribute.levels else in_every_language(f"{marked:g}")
        return {lang: f"{name} = {level[lang]}" for lang, name in attribute.label.items()}
    own_name = model.data.names[column]
    return in_every_language(own_name) if own_name and not scale_of(encoding) else attribute.label


def plot_of(model: Model, evaluations: Sequence[Evaluation]) -> Plot | None:
    if not model.data.varying:
        return None
    own = by_scope(model, evaluations)
    if model.fit.problem == "regression":
        return _regression_plot(model, own.get("training"), own.get("held-out"))
    return _class_plot(model, own.get("held-out")) if model.is_classifier else _cluster_plot(model)


def telling_columns(model: Model, groups: Ints) -> list[int]:
    """The one or two columns that set the groups furthest apart. Required ones come first, then measurements."""

    def separation(column: int) -> tuple[bool, bool, float]:
        values, encoding = np.nan_to_num(model.X[:, column]), model.data.encodings[column]
        means = np.bincount(groups, values) / np.maximum(np.bincount(groups), 1)
        is_required = encoding is not None and encoding.attribute.name in model.required
        return (
            is_required,
            len(np.unique(values)) > 2 * (groups.max() + 1),
            float(np.var(means[groups]) / np.var(values)),
        )

    return sorted(sorted(model.data.varying, key=separation, reverse=True)[:2])


def _groups_apart(model: Model, groups: Ints, columns: list[int]) -> tuple[Floats, Floats]:
    """With one column, each group gets a height of its own."""
    decoded = model.X_in_own_units
    return decoded[:, columns[0]], decoded[:, columns[1]] if columns[1:] else groups.astype(float)


def _class_plot(model: Model, tested: Evaluation | None) -> Plot | None:
    order = list(model.class_labels)
    if len(order) > MOST_GROUPS or not model.data.is_recognised_by_values:
        return None
    groups = np.array([order.index(label) for label in model.labels])
    columns = telling_columns(model, groups)
    if len(model.data.varying) > 2 and not all(one and scale_of(one) for one in model.data.encodings):
        return None  # Two measurements say little of a model that also goes by categories.
    x, y = _groups_apart(model, groups, columns)
    found = [marks("dots", x[groups == group], y[groups == group], group) for group in range(len(order))]
    about = ["picture-classes"]
    if regions := _regions(model, order) if len(columns) == 2 else None:
        about.append("picture-classes.regions")
    if tested and (places := places_of(model, tested, columns)) is not None and tested.truth:
        truth = np.array(tested.truth)
        for group, label in enumerate(order):
            found.append(marks("rings", places[truth == label, 0], places[truth == label, 1], group))
        found.append(marks("crosses", *places[truth != np.array(tested.predicted)].T))
        about.append("picture-classes.tested")
    return Plot(
        x_title=column_label(model, columns[0]),
        y_title=column_label(model, columns[1]) if columns[1:] else None,
        marks=found,
        regions=regions,
        legend=list(model.class_labels.values()),
        about=sentences(*about),
    )


def with_the_boundary(plot: Plot, model: Model, weights: Floats, intercept: float) -> Plot:
    """Between two classes: a line through two columns, or a curve of probabilities along one."""
    if model.X.shape[1] > 2 or not all(scale_of(one) for one in model.data.encodings) or not weights.any():
        return plot
    low, high = model.X.min(axis=0), model.X.max(axis=0)
    points = np.linspace(low - (high - low) / 10, high + (high - low) / 10, 3 * _CURVE_POINTS)
    if len(weights) == 1:
        along, place = in_own_units(model.data, points)[:, 0], in_own_units(model.data, -intercept / weights[None])[0]
        shares = probabilities(points @ weights + intercept)
        is_upper = list(model.class_labels)[-1] == in_the_order_of_weights(model.labels)[-1]
        added = [marks("line", along, shares if is_upper else 1 - shares)]
        added += (
            [marks("dashes", np.repeat(place, 2), np.array([0, 1]))] if along.min() < place[0] < along.max() else []
        )
    else:
        steep = int(np.abs(weights * (high - low)).argmax())  # Solved for this column, the line has no gaps.
        ends = points[[0, -1], steep]
        points[:, steep] = -(intercept + points[:, 1 - steep] * weights[1 - steep]) / weights[steep]
        inside = points[(ends[0] <= points[:, steep]) & (points[:, steep] <= ends[1])]
        added = [marks("line", *in_own_units(model.data, inside[[0, -1]]).T)] if len(inside) else []
    about = joined(plot.about, worded("picture-probability" if len(weights) == 1 else "picture-boundary"))
    return plot.model_copy(update={"marks": [*added, *plot.marks], "about": about}) if added else plot


def loss_plot(losses: Sequence[tuple[float, float]]) -> Plot | None:
    if not losses:
        return None
    steps, heights = np.transpose(losses)
    is_steep = heights.min() > 0 and heights.max() > _STEEP * heights.min()
    is_long = steps.max() >= 100_000  # So many digits would not fit under the axis.
    return Plot(
        x_title=worded("picture-losses.thousands" if is_long else "picture-losses.step"),
        y_title=worded("picture-losses.logarithm" if is_steep else "picture-losses.loss"),
        marks=[marks("line", steps / 1000 if is_long else steps, np.log10(heights) if is_steep else heights, 0)],
        about=worded("picture-losses"),
    )


def places_of(model: Model, evaluation: Evaluation, columns: list[int]) -> Floats | None:
    """Where its rows lie in a plot of these two columns, if that is known."""
    known = [encoding for column in columns if (encoding := model.data.encodings[column]) and scale_of(encoding)]
    if len(known) != 2 or evaluation.rows is None:
        return None
    return np.column_stack([encoding.attribute.values[evaluation.rows] for encoding in known])


def _regions(model: Model, order: list[str]) -> Regions | None:
    answers = model.response.regions if model.response else []
    side = round(len(answers) ** 0.5)
    is_straight = all((scale_of(encoding) or Scale()).curve is np.positive for encoding in model.data.encodings)
    if side < 2 or side**2 != len(answers) or not set(answers) <= set(order) or not is_straight:
        return None
    low, high = in_own_units(model.data, np.array([model.X.min(axis=0), model.X.max(axis=0)])).tolist()
    groups = np.reshape([order.index(answer) for answer in answers], (side, side))
    return Regions(x=(low[0], high[0]), y=(low[1], high[1]), groups=groups.tolist())


def _regression_plot(model: Model, trained: Evaluation | None, tested: Evaluation | None) -> Plot | None:
    data = model.data
    scale = scale_of(data.labelling.encoding)
    target = (data.labelling.attribute or data.dataset.target).label
    usable = [one for one in (trained, tested) if one and one.as_numbers]
    if not usable:
        return None
    column = next((column for column in data.varying if scale_of(data.encodings[column])), data.varying[0])
    has_one_input = len(data.varying) == 1 or (len(data.attributes) == 1 and not data.derived and not data.leaks)
    if not has_one_input or not trained:
        pairs = [one.as_numbers[-1] for one in usable]
        ends = np.array([min(truth.min() for truth, _ in pairs), max(truth.max() for truth, _ in pairs)])
        found = [marks("dots" if one is trained else "rings", *one.as_numbers[-1], 1) for one in usable]
        return Plot(
            x_title=worded("picture-actual", name=target),
            y_title=worded("picture-predicted", name=target),
            marks=[marks("dashes", ends, ends), *found],
            about=sentences("picture-agreement", *(["picture-line.tested"] if tested else [])),
        )
    x, (y, predicted) = model.X_in_own_units[:, column], trained.as_numbers[-1]
    along, heights = np.sort(x), predicted[np.argsort(x)]
    if model.curve is not None:
        along = np.linspace(x.min(), x.max(), _CURVE_POINTS)
        heights = (scale or Scale()).decoded(model.curve(along))
    residuals = marks("segments", np.repeat(x, 2), np.column_stack([y, predicted]).ravel())
    found = [residuals, marks("line", along, heights, 0), marks("dots", x, y, 1)]
    if tested in usable and tested and tested.rows is not None and data.attributes:
        found.append(marks("rings", data.attributes[0].values[tested.rows], tested.as_numbers[-1][0], 1))
    about = sentences("picture-line", *(["picture-line.tested"] if len(found) > 3 else []))
    return Plot(x_title=column_label(model, column), y_title=target, marks=found, about=about)


def leftmost_column(model: Model) -> int:
    """In the data's own order, which the reference has, whichever order the student chose."""
    known = model.data.dataset.attributes
    places = [
        known.index(one.attribute) if one and one.attribute in known else len(known) for one in model.data.encodings
    ]
    return int(np.argmin(places))


def clusters_in_order(model: Model) -> Ints:
    """Numbered from left to right, so that equal clusterings get equal colours. Rows of no cluster come last."""
    labels, groups = np.unique(model.labels, return_inverse=True)
    first = centres_of(np.nan_to_num(model.X), groups)[:, leftmost_column(model)]
    ranks: Ints = np.argsort(np.lexsort((first, labels == "-1")))[groups]
    return ranks


def _cluster_names(model: Model) -> list[Text]:
    has_noise, count = "-1" in model.fit.labels, len(set(model.fit.labels))
    names = [worded("picture-cluster", number=number) for number in range(1, count + 1 - has_noise)]
    return [*names, worded("picture-cluster.none")] if has_noise else names


def _cluster_plot(model: Model) -> Plot | None:
    if len(set(model.fit.labels)) > MOST_GROUPS:
        return None
    groups, names = clusters_in_order(model), _cluster_names(model)
    columns = telling_columns(model, groups)
    x, y = _groups_apart(model, groups, columns)
    found = [marks("dots", x[groups == group], y[groups == group], group) for group in range(len(names))]
    centres = centres_of(np.column_stack([x, y]), groups)[: len(names) - ("-1" in model.fit.labels)]
    return Plot(
        x_title=column_label(model, columns[0]),
        y_title=column_label(model, columns[1]) if columns[1:] else None,
        marks=[*found, marks("centres", *centres.T)],
        legend=names,
        about=sentences("picture-clusters"),
    )


def cluster_table(model: Model) -> Parameters | None:
    if len(set(model.fit.labels)) > MOST_GROUPS:
        return None
    groups, columns = clusters_in_order(model), model.data.varying[:_MOST_COLUMNS]
    centres = centres_of(np.nan_to_num(model.X_in_own_units[:, columns]), groups)
    rows = zip(_cluster_names(model), np.bincount(groups).tolist(), centres.tolist(), strict=True)
    return Parameters(
        columns=[worded("picture-size"), *(column_label(model, column) for column in columns)],
        rows=[(name, [size, *centre]) for name, size, centre in rows],
    )


def importance_bars(model: Model, importances: Sequence[float]) -> Bars:
    """The dummy columns of one attribute count together."""
    labels: dict[object, Text] = {}
    totals: dict[object, float] = defaultdict(float)
    for column, (encoding, importance) in enumerate(zip(model.data.encodings, importances, strict=True)):
        key = encoding.attribute if encoding else column
        labels[key] = encoding.attribute.label if encoding else column_label(model, column)
        totals[key] += importance
    return bars(worded("picture-importances"), list(labels.values()), np.array(list(totals.values())))


def bars(title: Text, labels: list[Text], values: Floats) -> Bars:
    longest = np.argsort(-np.abs(np.nan_to_num(values)), kind="stable")[:_MOST_BARS]
    return Bars(title=title, labels=[labels[at] for at in longest], values=np.nan_to_num(values[longest]).tolist())


def sentences(*message_ids: str) -> Text:
    return joined(*map(worded, message_ids))


def joined(*parts: Text) -> Text:
    return {lang: ("" if lang == "ja" else " ").join(part[lang] for part in parts) for lang in parts[0]}
