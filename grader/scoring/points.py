"""Turns observations into points. Each point is earned, lost or pending."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.observations import Observation
from grader.rubric.schema import RubricFile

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
    criterion: str | None = None
    taken: dict[str, float] = field(default_factory=dict)
    """By criterion, the points that were not earned because of it."""

    @property
    def points(self) -> float:
        """Those that are lost."""
        return 0 if self.observation.is_in_doubt else round(sum(self.taken.values()), 2)

    @property
    def pending(self) -> float:
        return round(sum(self.taken.values()), 2) if self.observation.is_in_doubt else 0


@dataclass(frozen=True)
class Tally:
    charges: list[Charge]
    """The costliest first."""
    points: dict[str, float]
    """Those earned, by criterion. A criterion that only a person scores is left out."""

    @property
    def total(self) -> float:
        return round(sum(self.points.values()), 2)

    @property
    def possible(self) -> float:
        """The total, if every doubt goes the student's way."""
        return round(self.total + sum(charge.pending for charge in self.charges), 2)

    def pending(self, criterion: str) -> float:
        return round(sum(it.taken.get(criterion, 0) for it in self.charges if it.observation.is_in_doubt), 2)

    def unchecked(self, criterion: str) -> float:
        """The pending points that nothing speaks against."""
        return round(sum(it.taken.get(criterion, 0) for it in self.charges if it.observation.might_be), 2)


def tally(observations: Sequence[Observation], rubric: RubricFile, *, is_blank: bool = False) -> Tally:
    """A criterion never goes below zero, and a cause is charged once however often it shows."""
    left = {name: criterion.points for name, criterion in rubric.criteria.items() if not criterion.manual}
    charges: dict[int, Charge] = {}
    seen = set()
    paid: dict[int, float] = {}  # By a failure's identity, what it cost that no consequence has used up.
    for position in _in_order_of_pricing(observations):
        observation = observations[position]
        code = observation.might_be or observation.code
        name, costs = _costs(code, observation, rubric, is_blank=is_blank)
        if observation.only_if_charged and not any(costs.values()):
            continue
        cause = code, str(observation.details.get(_WHAT_TELLS_CAUSES_APART.get(code, "")))
        if (observation.free and not observation.might_be) or cause in seen:
            costs = {}
        if costs:
            seen.add(cause)
        taken = {criterion: min(left[criterion], cost) for criterion, cost in costs.items()}
        if observation.caused_by and name in taken:
            covered = min(taken[name], paid.get(id(observation.caused_by), 0))
            paid[id(observation.caused_by)] = paid.get(id(observation.caused_by), 0) - covered
            taken[name] -= covered
        if observation.caused_by and not any(taken.values()):
            continue
        left |= {criterion: round(left[criterion] - cost, 2) for criterion, cost in taken.items()}
        charges[position] = Charge(observation, name, taken)
        paid[id(observation)] = charges[position].points
    in_order = [charges[position] for position in sorted(charges)]
    return Tally(sorted(in_order, key=lambda it: (-it.points, -it.pending, not it.observation.review)), left)


def _in_order_of_pricing(observations: Sequence[Observation]) -> list[int]:
    """What is certain comes before what is in doubt.

    A failure with consequences comes after the other mistakes, so that it pays only what it adds to them.
    """
    with_consequences = {id(observation.caused_by) for observation in observations}

    def rank(position: int) -> tuple[bool, bool, bool]:
        observation = observations[position]
        return observation.is_in_doubt, observation.caused_by is not None, id(observation) in with_consequences

    return sorted(range(len(observations)), key=rank)


def _costs(
    code: str, observation: Observation, rubric: RubricFile, *, is_blank: bool
) -> tuple[str | None, dict[str, float]]:
    """The criterion that the mistake belongs to, and its full price in each criterion."""
    own, costs = None, {}
    for name, criterion in rubric.criteria.items():
        if code == "custom-check" and observation.details["criterion"] == name:
            own, costs[name] = name, criterion.points
        elif code in criterion.deduct:
            # Of a tree that was not seen, nothing was checked.
            is_unseen = observation.might_be == "no-tree"
            own, costs[name] = name, criterion.points if is_unseen else criterion.deduct[code].of(criterion.points)
        elif code in _WITHOUT_A_TREE and criterion.needs_tree:
            costs[name] = criterion.points
        if code in _WITHOUT_A_TREE and is_blank and not criterion.manual:
            costs[name] = criterion.points
    return own, costs
