"""What a rubric offers, and what it charges for each observation."""

from collections.abc import Sequence

from grader.codes import Trait, has_trait
from grader.observations import Observation
from grader.records import CriterionTerms, Level, Price, Terms
from grader.rubric.schema import Criterion, RubricFile
from grader.scoring.lateness import Deadline


def terms_of(rubric: RubricFile) -> Terms:
    criteria = [_criterion_terms(name, table) for name, table in rubric.criteria.items() if table.points]
    return Terms(criteria=criteria, max_score=rubric.max_score, pass_mark=rubric.pass_mark.of(rubric.max_score))


def _criterion_terms(name: str, table: Criterion) -> CriterionTerms:
    return CriterionTerms(
        id=name,
        title=table.title,
        description=table.description,
        points=table.points,
        is_manual=table.manual,
        show=list(table.show),
        levels=[Level(title=level.title, points=round(level.points.of(table.points), 2)) for level in table.levels],
    )


def deadline_of(rubric: RubricFile) -> Deadline | None:
    if (table := rubric.deadline) is None:
        return None
    return Deadline(
        at=table.at,
        timezone=table.timezone.key,
        penalty=table.penalty.of(rubric.max_score),
        per_day=table.per_day,
        max_penalty=table.max_penalty.of(rubric.max_score) if table.max_penalty else None,
    )


def priced(
    observations: Sequence[Observation], rubric: RubricFile, *, is_blank: bool = False
) -> list[tuple[Observation, Price]]:
    """Each observation that is worth showing, with its price. A blank notebook loses even the points for running."""
    shown = [
        observation
        for observation in observations
        if not observation.only_if_charged or any(_costs(observation, rubric, is_blank=is_blank)[1].values())
    ]
    positions = {id(observation): position for position, observation in enumerate(shown)}
    pairs = []
    for observation in shown:
        criterion, costs = _costs(observation, rubric, is_blank=is_blank)
        price = Price(
            criterion=criterion,
            costs={} if observation.free and not observation.might_be else costs,
            cause=_cause(observation),
            doubt="unchecked" if observation.might_be else "suspected" if observation.is_suspected else None,
            follows=positions.get(id(observation.caused_by)),
        )
        pairs.append((observation, price))
    return pairs


def _cause(observation: Observation) -> str:
    if has_trait(observation.mistake, Trait.ONE_CAUSE):
        return observation.mistake
    return f"{observation.mistake} {observation.subject or observation.details.get('error', '')}"


def _costs(observation: Observation, rubric: RubricFile, *, is_blank: bool) -> tuple[str | None, dict[str, float]]:
    """The criterion that the mistake belongs to, and its full price in each criterion."""
    code = observation.mistake
    leaves_no_model = has_trait(code, Trait.LEAVES_NO_MODEL)
    own, costs = None, {}
    for name, criterion in rubric.criteria.items():
        if observation.details.get("criterion") == name:  # The criterion's own check.
            own, costs[name] = name, criterion.points
        elif code in criterion.deduct:
            # Of a model that was not seen, nothing was checked.
            is_unseen = leaves_no_model and observation.might_be
            own, costs[name] = name, criterion.points if is_unseen else criterion.deduct[code].of(criterion.points)
        elif leaves_no_model and criterion.needs_tree:
            costs[name] = criterion.points
        if leaves_no_model and is_blank and not criterion.manual:
            costs[name] = criterion.points
    return own, {name: cost for name, cost in costs.items() if rubric.criteria[name].points}
