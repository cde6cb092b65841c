"""Names the slip behind a wrong rate or count. Each usual slip gives a value of its own."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from grader.analysis.reported.confusion import RATES, Confusion
from grader.analysis.reported.evaluations import Diagnosis, Evaluation
from grader.analysis.reported.reader import ShownValue
from grader.analysis.reported.readings import readings
from grader.analysis.reported.subjects import Subjects
from grader.analysis.reported.vocabulary import COUNTS, quantities_in
from grader.analysis.task import Task
from grader.evidence import Sources

_MOST_NEIGHBOURS = 20
Misreading = tuple[Confusion, list[str]]
"""The counts that someone has in mind, and their order of the classes."""


def misreadings(evaluation: Evaluation, sources: Sources | None, task: Task | None) -> dict[Diagnosis, Misreading]:
    confusion, order = evaluation.confusion, evaluation.order
    if len(order) != 2:
        return {}
    found: dict[Diagnosis, Misreading] = {
        "exchanged": (confusion.swapped(), order),
        "unsure": (confusion, order[::-1]),  # The other class may be meant as the positive one.
    }
    if task and task.handout_cells and not _has_the_usual_counts(sources, evaluation):
        found["handout"] = confusion.renamed(task.handout_cells, *order), order
    return found


def _has_the_usual_counts(sources: Sources | None, evaluation: Evaluation) -> bool:
    """Whether it was worked out from variables such as `fp`, and they hold what those names usually mean."""
    right = dict(
        zip(COUNTS, (count for row in evaluation.confusion.matrix(evaluation.order) for count in row), strict=True)
    )
    variables = sources.variables.items() if sources else ()
    named = [(names[0], count) for name, count in variables for names, _, _ in quantities_in(name.casefold())]
    counts = [right[name] == count for name, count in named if name in right]
    return bool(counts) and all(counts)


def explains(misreading: Misreading, value: ShownValue) -> bool:
    confusion, order = misreading
    counts = dict(zip(COUNTS, (count for row in confusion.matrix(order) for count in row), strict=True))
    rates = (confusion.value(name, order) for name in value.label.names if name in ("accuracy", *RATES))
    is_a_count = any(counts.get(name) == value.number.value for name in value.label.names)
    return is_a_count or any(isinstance(rate, float) and value.could_be(rate) for rate in rates)


def misreading_behind(
    fits: Callable[[Misreading], bool], candidates: dict[Diagnosis, Misreading], in_the_cell: Sequence[ShownValue]
) -> tuple[list[Diagnosis], list[Diagnosis]]:
    """The misreadings that give this value, and those of them that give the cell's other values too."""
    neighbours = [one for one in in_the_cell if not {"accuracy", *RATES, *COUNTS}.isdisjoint(one.label.names)]
    fitting = [kind for kind, misreading in candidates.items() if fits(misreading)]
    return fitting, [
        kind for kind in fitting if all(explains(candidates[kind], one) for one in neighbours[:_MOST_NEIGHBOURS])
    ]


def diagnosis_of(
    value: ShownValue, evaluation: Evaluation, in_the_cell: Sequence[ShownValue], subjects: Subjects, task: Task | None
) -> Diagnosis:
    by_hand = [one for one in in_the_cell if not subjects.returned_as(one)]
    candidates = misreadings(evaluation, value.sources, task)
    fitting, consistent = misreading_behind(lambda misreading: explains(misreading, value), candidates, by_hand)
    if named := common_diagnosis(fitting, consistent, evaluation, subjects):
        return named
    if value.label.names[0] != "accuracy":
        return "wrong"
    size, predicted, truth = len(evaluation.predicted), Counter(evaluation.predicted), Counter(evaluation.truth)
    pairs_alike = sum(count * truth[label] for label, count in predicted.items())
    if value.could_be(pairs_alike / size**2) or value.number.value == pairs_alike / size:
        return "broadcast"
    return "errors" if value.could_be(1 - evaluation.confusion.accuracy) else "wrong"


def common_diagnosis(
    fitting: list[Diagnosis], consistent: list[Diagnosis], evaluation: Evaluation, subjects: Subjects
) -> Diagnosis | None:
    if "handout" in consistent or fitting == ["handout"]:
        return "handout"
    swapped = (one for one in subjects.called if (one.name, one.diagnosis) == ("confusion_matrix", "swapped"))
    if "exchanged" in fitting and any(one.evaluation.predicted == evaluation.predicted for one in swapped):
        return "swapped"
    return "unsure" if "unsure" in consistent else "exchanged" if "exchanged" in consistent else None


def other_rates(evaluation: Evaluation) -> Iterator[float]:
    """What a label with words of its own may rightly mean, such as "accuracy for class 0" or "accuracy missed"."""
    for name in ("accuracy", *RATES):
        for _, rate in readings(name, evaluation, of_any_class=True):
            yield from (rate, 1 - rate)


def nearest(name: str, evaluation: Evaluation, shown: float) -> float | None:
    """The right value for one that is another quantity. A variance belongs to the deviation that is its root."""
    values = evaluation.model.parameters.get(name) or [value for _, value in readings(name, evaluation)[:1]]
    meant = abs(shown) ** power if (power := {"deviation": 0.5, "variance": 2}.get(name)) else shown
    return min(map(float, values), key=lambda value: abs(value - meant), default=None)
