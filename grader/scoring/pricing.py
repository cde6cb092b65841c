"""What a rubric offers, and what it charges for each observation."""

import math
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
    sharing = _losing_the_shared_points(observations, rubric)
    priced_once: list[tuple[Observation, str | None, dict[str, float]]] = []
    for observation in observations:
        takes_shared = any(observation is one for one in sharing)
        criterion, costs = _costs(observation, rubric, is_blank=is_blank, takes_shared=takes_shared)
        is_a_repeat = observation.model and any(
            own == criterion and _is_the_same_mistake(observation, other) for other, own, _ in priced_once
        )
        if not is_a_repeat and (not observation.only_if_charged or any(costs.values())):
            priced_once.append((observation, criterion, costs))
    positions = {id(observation): position for position, (observation, _, _) in enumerate(priced_once)}
    pairs = []
    for observation, criterion, costs in priced_once:
        is_per_model = has_trait(observation.mistake, Trait.LEAVES_NO_MODEL) or (
            criterion and rubric.criteria[criterion].model
        )
        price = Price(
            criterion=criterion,
            costs={} if observation.free and not observation.might_be else costs,
            cause=_cause(observation) + (observation.model if is_per_model else ""),
            doubt="unchecked" if observation.might_be else "suspected" if observation.is_suspected else None,
            follows=positions.get(id(observation.caused_by)),
        )
        pairs.append((observation, price))
    return pairs


def _is_the_same_mistake(one: Observation, other: Observation) -> bool:
    """Return whether two observations are one mistake, as when two named models are fitted on one faulty table."""
    is_alike = (one.code, one.variant, one.cell, one.subject) == (other.code, other.variant, other.cell, other.subject)
    is_one_line = one.details.get("line") == other.details.get("line")
    return is_alike and is_one_line and not has_trait(one.mistake, Trait.LEAVES_NO_MODEL)


def _losing_the_shared_points(observations: Sequence[Observation], rubric: RubricFile) -> list[Observation]:
    """Return the observations of a missing model that are charged the points which need any model.

    Those points are lost only if all models are missing, and are pending as long as one of them may be there.
    """
    lacking = [one for one in observations if has_trait(one.mistake, Trait.LEAVES_NO_MODEL)]
    if not {one.model for one in lacking} >= rubric.models.keys():
        return []
    in_doubt = [one for one in lacking if one.might_be or one.is_suspected]
    return in_doubt if in_doubt and rubric.models else lacking


def _cause(observation: Observation) -> str:
    if has_trait(observation.mistake, Trait.ONE_CAUSE):
        return observation.mistake
    if observation.share:
        return f"{observation.code} {observation.subject} {observation.cell}"
    return f"{observation.mistake} {observation.subject or observation.details.get('error', '')}"


def _costs(
    observation: Observation, rubric: RubricFile, *, is_blank: bool, takes_shared: bool
) -> tuple[str | None, dict[str, float]]:
    """The criterion that the mistake belongs to, and its full price in each criterion."""
    code = observation.mistake
    leaves_no_model = has_trait(code, Trait.LEAVES_NO_MODEL)
    own, costs = None, {}
    for name, criterion in rubric.criteria.items():
        needs_it = criterion.model == observation.model if criterion.model else takes_shared
        if observation.details.get("criterion") == name:  # The criterion's own check, or some of its parts.
            # Rounded up, so that losing each third leaves nothing.
            own, costs[name] = name, math.ceil(round(100 * criterion.points * (observation.share or 1), 6)) / 100
        elif (amount := criterion.amount_for(code)) and name == rubric.criterion_for(code, observation.model):
            # If the model was not seen, nothing about it was checked.
            is_unseen = leaves_no_model and observation.might_be and (needs_it or not rubric.models)
            own, costs[name] = name, criterion.points if is_unseen else amount.of(criterion.points)
        elif leaves_no_model and criterion.depends_on_a_model and needs_it:
            own, costs[name] = own or (name if criterion.model else None), criterion.points
        elif code in criterion.lost_with and criterion.model in ("", observation.model):
            costs[name] = criterion.points
        if leaves_no_model and is_blank and not criterion.manual:
            costs[name] = criterion.points
    return own, {name: cost for name, cost in costs.items() if rubric.criteria[name].points}
