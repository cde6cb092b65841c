"""Turns observations into points."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.analysis.observations import Observation
from grader.scoring.rubric_file import RubricFile

_WITHOUT_A_TREE = ("no-tree", "wrong-estimator")
_WHAT_TELLS_CAUSES_APART = {
    "cell-error": "error",
    "data-altered": "attribute",
    "missing-feature": "attribute",
    "identifier-feature": "attribute",
    "metric-wrong": "metric",
    "metric-missing": "metric",
    "custom-check": "criterion",
}


@dataclass(frozen=True)
class Charge:
    observation: Observation
    criterion: str | None
    points: float


@dataclass(frozen=True)
class Tally:
    charges: list[Charge]
    points: dict[str, float]
    """By criterion, leaving out those that only a person scores."""

    @property
    def total(self) -> float:
        return sum(self.points.values())


def tally(observations: Sequence[Observation], rubric: RubricFile, *, is_blank: bool = False) -> Tally:
    """A criterion never goes below zero, and a cause is charged once however often it shows."""
    left = {name: criterion.points for name, criterion in rubric.criteria.items() if not criterion.manual}
    charges, causes = [], set()
    for observation in observations:
        name, cost = _price(observation, rubric)
        cause = observation.code, str(observation.details.get(_WHAT_TELLS_CAUSES_APART.get(observation.code, "")))
        if observation.only_if_charged and not cost:
            continue
        costs = {}
        if not observation.free and cause not in causes:
            causes.add(cause)
            costs = {name: cost} if name else {}
            if observation.code in _WITHOUT_A_TREE:
                costs |= {it: left[it] for it in left if is_blank or (rubric.criteria[it].needs_tree and it != name)}
        taken = {criterion: min(left[criterion], cost) for criterion, cost in costs.items()}
        left |= {criterion: round(left[criterion] - cost, 2) for criterion, cost in taken.items()}
        charges.append(Charge(observation, name, round(sum(taken.values()), 2)))
    return Tally(charges, left)


def _price(observation: Observation, rubric: RubricFile) -> tuple[str | None, float]:
    for name, criterion in rubric.criteria.items():
        if observation.code in criterion.deduct:
            return name, criterion.deduct[observation.code].of(criterion.points)
        if observation.code == "custom-check" and observation.details["criterion"] == name:
            return name, criterion.points
    return None, 0
