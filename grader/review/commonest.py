"""The class's commonest mistakes and answers, each with the students who have it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from grader.codes import Trait, has_trait
from grader.gradebook.standing import Standing
from grader.records import Answer
from grader.scoring.treatments import answer_name, mistake_name, model_name

_MOST_ANSWERS, _MOST_MODELS = 5, 6


@dataclass
class Shared:
    """One mistake or answer."""

    entry: str
    """The entry of the decisions about everyone that would treat it."""
    criterion: str = ""
    students: list[Standing] = field(default_factory=list)
    costs: set[float] = field(default_factory=set)
    """The different amounts that these students lose for it."""
    is_pending: bool = False
    model: Answer | None = None


def mistakes_of(standings: Iterable[Standing]) -> list[Shared]:
    found: dict[str, Shared] = {}
    for standing in standings:
        costs: dict[str, float] = defaultdict(float)
        for finding in standing.result.findings:
            if has_trait(finding.code, Trait.WORTH_TEACHING):
                name = f"mistakes.{mistake_name(finding)}"
                found.setdefault(name, Shared(name, finding.criterion or "")).is_pending |= bool(finding.pending)
                costs[name] += finding.points
        for name, cost in costs.items():
            found[name].students.append(standing)
            found[name].costs.add(round(cost, 2))
    return sorted(found.values(), key=lambda one: (not any(one.costs), -len(one.students)))


def answers_of(standings: Iterable[Standing]) -> dict[str, list[Shared]]:
    """Return the commonest values that were shown, by criterion."""
    found: dict[str, dict[str, Shared]] = defaultdict(dict)
    for standing in standings:
        for criterion in (one for one in standing.result.criteria if one.answers):
            if name := answer_name(criterion.id, criterion.answers):
                shared = found[criterion.id].setdefault(name, Shared(f"answers.{name}", criterion.id))
                shared.students.append(standing)
                shared.costs.add(round(criterion.max_points - criterion.points - criterion.pending, 2))
                shared.is_pending |= criterion.is_in_doubt
    return {criterion: _commonest(shared.values(), _MOST_ANSWERS) for criterion, shared in found.items()}


def models_of(standings: Iterable[Standing]) -> list[Shared]:
    found: dict[str, Shared] = {}
    for standing in standings:
        for answer in standing.record.answers:
            if answer.group not in found:
                found[answer.group] = Shared(f"answers.{model_name(answer)}", model=answer)
            found[answer.group].students.append(standing)
    return _commonest(found.values(), _MOST_MODELS)


def _commonest(shared: Iterable[Shared], most: int) -> list[Shared]:
    return sorted(shared, key=lambda one: -len(one.students))[:most]
